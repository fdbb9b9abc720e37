//! The file of openings that a run's games start from, whatever its scheme.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use broodmate_core::Seed;

use crate::files::Digest;
use crate::files::openings::Opening;
use crate::matches::Openings;
use crate::{AnyGame, Error, Job, Result, Settings};

/// The setting that names the file.
pub const OPENINGS: &str = "openings";
/// The setting that records what was in it.
pub const DIGEST: &str = "openings digest";

/// The file as a run's settings describe it. The run knows it by its content, so on a resume it may
/// be given by another path, but it may not have changed.
pub struct NamedFile {
    game: AnyGame,
    path: PathBuf,
    plies: usize,
    digest: String,
}

pub struct OpeningFile {
    game: AnyGame,
    openings: Openings,
    /// Of the games in it that were skipped.
    pub warnings: Vec<String>,
}

impl NamedFile {
    /// The file, if the settings name one. Only for a new run is it read here, so that the settings
    /// of an old one can be checked and changed from anywhere.
    pub fn ask(game: AnyGame, settings: &mut Settings) -> Result<Option<Self>> {
        let moved = settings.peek(OPENINGS).map(String::from);
        if let Some(stored) = settings.stored(OPENINGS).map(String::from) {
            settings.set(OPENINGS, stored);
        }
        let Some(path) = settings.text(OPENINGS)?.map(|own| moved.unwrap_or(own)) else {
            return Ok(None);
        };
        let (path, plies) = (PathBuf::from(path), settings.number("openings depth", 16, 1..=255)?);
        let digest = match settings.stored(DIGEST) {
            Some(stored) => stored.to_owned(),
            None => OpeningFile::read(game, &path, plies)?.digest(),
        };
        if !settings.word(DIGEST, &digest, |given| Ok(given == digest))? {
            let mend = format!("restore the file, or leave out the setting `{DIGEST}`");
            return Err(changed(&path).mend(mend));
        }
        Ok(Some(Self { game, path, plies, digest }))
    }

    pub fn read(&self) -> Result<OpeningFile> {
        if !self.path.exists() {
            let error =
                Error::new("this run's file of openings is missing").at(self.path.display());
            return Err(error.mend("put it back, or say where it is with --openings"));
        }
        let file = OpeningFile::read(self.game, &self.path, self.plies)?;
        if file.digest() != self.digest {
            let mend = "restore the file, or choose another --out for a new run";
            return Err(changed(&self.path).mend(mend));
        }
        Ok(file)
    }
}

fn changed(path: &Path) -> Error {
    Error::new("these are not the openings that the run was bred with").at(path.display())
}

impl OpeningFile {
    fn read(game: AnyGame, path: &Path, plies: usize) -> Result<Self> {
        let warnings = RefCell::new(Vec::new());
        let warn = |warning| warnings.borrow_mut().push(warning);
        let openings = Openings::read(game, path, Some(plies), Seed::default(), &warn)?;
        Ok(Self { game, openings, warnings: warnings.into_inner() })
    }

    fn digest(&self) -> String {
        Digest::default().with(self.openings.description()).to_string()
    }

    /// Gives a job the opening that its seed picks, so the two games of a pair get the same.
    pub fn open(&self, job: &mut Job) {
        let seed = job.seed.branch(0);
        let Opening { start, moves } = self.openings.get(self.game, seed.0, seed);
        (job.start, job.opening) = (Some(start).filter(|own| *own != self.game.start()), moves);
    }
}
