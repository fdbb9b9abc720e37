//! The genomes that a run's settings name. The run records the digest of each and keeps a copy in
//! its folder, so that it goes on the same when the original changes or is gone.

use std::path::{Path, PathBuf};

use broodmate_base::output::{FileKind, OutputFile};
use broodmate_base::{Error, Result};
use broodmate_model::{Individual, Settings, SpeciesCatalogue};
use broodmate_store::{find_genome, provenance};

/// A copy is written once, and never over an existing file.
const COPY: FileKind = FileKind { name: "the run's copy of a genome", matches: |_| false };

/// What a genome is to a run.
#[derive(Clone, Copy)]
pub(crate) struct Role {
    noun: &'static str,
    /// The setting that records its digest.
    pub digest: &'static str,
}

pub(crate) const ORIGIN: Role = Role { noun: "origin", digest: "origin digest" };
pub(crate) const OPPONENT: Role = Role { noun: "opponent", digest: "opponent digest" };

/// A genome, with the comments that say how it was bred.
#[derive(Clone)]
pub(crate) struct Pinned {
    pub genome: Individual,
    pub provenance: Vec<String>,
}

/// A run's pinned genomes.
#[derive(Clone, Default)]
pub(crate) struct Genomes {
    pub origin: Option<Pinned>,
    pub opponent: Option<Pinned>,
}

impl Pinned {
    pub fn find(name: &str, catalogue: &SpeciesCatalogue) -> Result<Self> {
        Ok(Self { genome: find_genome(name, catalogue)?, provenance: provenance(name, catalogue)? })
    }
}

impl Role {
    /// The run's copy, if it is being resumed and has one.
    pub fn read_copy(
        self,
        folder: &Path,
        settings: &Settings,
        catalogue: &SpeciesCatalogue,
    ) -> Result<Option<Pinned>> {
        let path = settings.stored(self.digest).map(|digest| self.path(folder, digest));
        let found = path.filter(|path| path.is_file());
        found.map(|path| Pinned::find(&path.to_string_lossy(), catalogue)).transpose()
    }

    /// Records the genome's digest, or checks it against the one that was given or stored.
    pub fn record(self, pinned: &Pinned, folder: &Path, settings: &mut Settings) -> Result<()> {
        let digest = pinned.genome.digest().to_string();
        let help = match settings.stored(self.digest) {
            Some(stored) => format!("put back {}", self.path(folder, stored).display()),
            None => format!("name that genome, or leave out the setting `{}`", self.digest),
        };
        if settings.word(self.digest, &digest, |given| Ok(given == digest))? {
            return Ok(());
        }
        Err(Error::new(format!("this is not the {} that the run was bred with", self.noun))
            .help(help))
    }

    pub fn path_of(self, pinned: &Pinned, folder: &Path) -> PathBuf {
        self.path(folder, &pinned.genome.digest().to_string())
    }

    fn path(self, folder: &Path, digest: &str) -> PathBuf {
        folder.join(format!("{}-{digest}.txt", self.noun))
    }
}

impl Genomes {
    /// Writes each copy that `folder` lacks.
    pub fn keep_copies(&self, folder: &Path) -> Result<()> {
        for (role, pinned) in [(ORIGIN, &self.origin), (OPPONENT, &self.opponent)] {
            let Some(pinned) = pinned.as_ref().filter(|own| !role.path_of(own, folder).exists())
            else {
                continue;
            };
            OutputFile::new(&role.path_of(pinned, folder), COPY, &[])?.write(|out| {
                pinned.provenance.iter().try_for_each(|line| writeln!(out, "# {line}"))?;
                Ok(write!(out, "{}", pinned.genome.text())?)
            })?;
        }
        Ok(())
    }
}
