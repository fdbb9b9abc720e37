//! The file of openings that a run's games start from, whatever its scheme.
//!
//! A run identifies its openings by their digest, and keeps a copy of the file in its folder.

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use broodmate_base::input::has_ending;
use broodmate_base::output::{FileKind, OutputFile};
use broodmate_base::{Digest, Error, Result, candidate_paths};
use broodmate_core::Seed;
use broodmate_model::{AnyGame, Settings};

use super::Openings;
use super::file::Opening;
use crate::job::Job;

/// The setting that names the file.
pub const OPENINGS: &str = "openings";
/// The setting that records the file's digest.
pub const OPENINGS_DIGEST: &str = "openings digest";

/// The run's copy is written once, and never over an existing file.
const COPY: FileKind = FileKind { name: "the run's copy of its openings", matches: |_| false };

/// The file as a run's settings describe it.
pub struct OpeningsSetting {
    game: AnyGame,
    path: PathBuf,
    /// Whether a resume gave a new path, which must then hold the run's openings.
    is_moved: bool,
    plies: usize,
    digest: String,
}

/// The openings that a run has read from its file.
pub struct OpeningFile {
    game: AnyGame,
    openings: Openings,
    /// Warnings about skipped games, and about the file itself.
    pub warnings: Vec<String>,
}

impl OpeningsSetting {
    /// The file, if the settings name one. Only for a new run is it read here, so that the settings
    /// of an old one can be checked and changed from anywhere.
    pub fn ask(game: AnyGame, settings: &mut Settings) -> Result<Option<Self>> {
        let given = settings.peek(OPENINGS).map(String::from);
        if let Some(stored) = settings.stored(OPENINGS).map(String::from) {
            settings.set(OPENINGS, stored);
        }
        let Some(recorded) = settings.text(OPENINGS)? else { return Ok(None) };
        let moved = given.filter(|given| *given != recorded);
        let (is_moved, path) = (moved.is_some(), PathBuf::from(moved.unwrap_or(recorded)));
        let plies = settings.number("openings depth", 16, 1..=255)?;
        let digest = match settings.stored(OPENINGS_DIGEST) {
            Some(stored) => stored.to_owned(),
            None => OpeningFile::read(game, &path, plies)?.digest(),
        };
        if !settings.word(OPENINGS_DIGEST, &digest, |given| Ok(given == digest))? {
            let help = format!("restore the file, or leave out the setting `{OPENINGS_DIGEST}`");
            return Err(changed(&path).help(help));
        }
        if !settings.is_resuming() && !path.is_file() {
            let error = Error::new("a run cannot take its openings from a pipe").at(path.display());
            return Err(error.help("save them in a file"));
        }
        Ok(Some(Self { game, path, is_moved, plies, digest }))
    }

    /// Reads the openings of the run in `folder`, and keeps a copy there if it has none.
    pub fn read(&self, folder: &Path) -> Result<OpeningFile> {
        let (path, mut file) = self.find(folder).ok_or_else(|| self.not_found())?;
        if self.copies(folder).all(|copy| !copy.exists()) {
            let copy = OutputFile::new(&self.copy_in(folder, ending_of(&path)), COPY, &[])?;
            copy.write(|out| Ok(io::copy(&mut File::open(&path)?, out)?))?;
        }
        if path != self.path && self.path.exists() {
            let (named, used) = (self.path.display(), path.display());
            let warning =
                format!("{named} is not the run's file of openings; it goes on with {used}");
            file.warnings.push(warning);
        }
        Ok(file)
    }

    /// The absolute path of a file with the run's openings, unless the stored path leads to one.
    pub fn path_for_export(&self, folder: &Path) -> Option<PathBuf> {
        let (path, _) = self.find(folder).filter(|(path, _)| *path != self.path)?;
        std::path::absolute(path).ok()
    }

    /// The first file that has the run's openings.
    fn find(&self, folder: &Path) -> Option<(PathBuf, OpeningFile)> {
        let mut candidates = candidate_paths(&self.path, folder);
        if self.is_moved {
            candidates.truncate(1);
        } else {
            candidates.splice(1..1, self.copies(folder));
        }
        candidates.into_iter().filter(|path| path.is_file()).find_map(|path| {
            let file = OpeningFile::read(self.game, &path, self.plies).ok()?;
            (file.digest() == self.digest).then_some((path, file))
        })
    }

    fn not_found(&self) -> Error {
        if self.path.exists() {
            changed(&self.path)
                .help("name the run's own file, or choose another --out for a new run")
        } else {
            let error = Error::new("this run's file of openings is missing");
            error.at(self.path.display()).help("put it back, or say where it is with --openings")
        }
    }

    fn copies(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        ["bin", "pgn", "txt"].into_iter().map(move |ending| self.copy_in(folder, ending))
    }

    fn copy_in(&self, folder: &Path, ending: &str) -> PathBuf {
        folder.join(format!("openings-{}.{ending}", self.digest))
    }
}

/// An ending with which a copy is read as `path` is: `.bin` and `.pgn` by name, others by content.
fn ending_of(path: &Path) -> &'static str {
    ["bin", "pgn"].into_iter().find(|ending| has_ending(path, ending)).unwrap_or("txt")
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
        (job.start, job.opening) = (Some(start).filter(|start| *start != self.game.start()), moves);
    }
}
