//! The file of openings that a run's games start from, whatever its scheme.

use std::cell::RefCell;
use std::path::Path;

use broodmate_core::Seed;

use crate::files::Digest;
use crate::files::openings::Opening;
use crate::matches::Openings;
use crate::{AnyGame, Error, Job, Result, Settings};

/// The setting that names the file.
pub const OPENINGS: &str = "openings";
/// The setting that records what was in it.
pub const DIGEST: &str = "openings digest";

pub struct OpeningFile {
    game: AnyGame,
    openings: Openings,
    /// Of the games in it that were skipped.
    pub warnings: Vec<String>,
}

impl OpeningFile {
    /// Reads the file, if the settings name one. A run knows it by its content, so on a resume it
    /// may be given by another path, but it may not have changed.
    pub fn read(game: AnyGame, settings: &mut Settings) -> Result<Option<Self>> {
        let moved = settings.peek(OPENINGS).map(String::from);
        if let Some(stored) = settings.stored(OPENINGS).map(String::from) {
            settings.set(OPENINGS, stored);
        }
        let Some(path) = settings.text(OPENINGS)?.map(|own| moved.unwrap_or(own)) else {
            return Ok(None);
        };
        let (path, is_resuming) = (Path::new(&path), settings.is_resuming());
        if is_resuming && !path.exists() {
            let error = Error::new("this run's file of openings is missing").at(path.display());
            return Err(error.mend("put it back, or say where it is with --openings"));
        }

        let (plies, warnings) =
            (settings.number("openings depth", 16, 1..=255)?, RefCell::default());
        let warn = |warning| Vec::push(&mut warnings.borrow_mut(), warning);
        let openings = Openings::read(game, path, Some(plies), Seed::default(), &warn)?;
        let digest = Digest::default().with(openings.description()).to_string();
        if !settings.word(DIGEST, &digest, |recorded| Ok(recorded == digest))? {
            let error = Error::new("these are not the openings that the run was bred with");
            return Err(error.at(path.display()).mend(match is_resuming {
                true => "restore the file, or choose another --out for a new run".into(),
                false => format!("restore the file, or leave out the setting `{DIGEST}`"),
            }));
        }
        Ok(Some(Self { game, openings, warnings: warnings.into_inner() }))
    }

    /// Gives a job the opening that its seed picks, so the two games of a pair get the same.
    pub fn open(&self, job: &mut Job) {
        let seed = job.seed.branch(0);
        let Opening { start, moves } = self.openings.get(self.game, seed.0, seed);
        (job.start, job.opening) = (Some(start).filter(|own| *own != self.game.start()), moves);
    }
}
