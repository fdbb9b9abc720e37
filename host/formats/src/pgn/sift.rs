//! Taking the sound games from a file, and naming the rest.

use std::path::Path;

use broodmate_base::{Error, Result};
use broodmate_model::AnyGame;

use super::read::Reader;
use super::replay::{Mainline, Replayed};
use super::sheet::RawGame;

/// Beyond this many, skipped games are only counted.
const MOST_NAMED: u64 = 100;

/// Passes on the legal games of a PGN file, and warns of each of the others.
pub struct LegalGames<'a> {
    reader: Reader,
    warn: &'a dyn Fn(String),

    pub skipped: u64,
}

impl<'a> LegalGames<'a> {
    pub fn open(path: &Path, warn: &'a dyn Fn(String)) -> Result<Self> {
        Ok(Self { reader: Reader::open(path)?, warn, skipped: 0 })
    }

    /// The next legal game of this kind.
    pub fn next_game(&mut self, game: AnyGame) -> Result<Option<(RawGame, Mainline)>> {
        while let Some(sheet) = self.reader.next_game()? {
            match sheet.and_then(|sheet| Ok((sheet.replay(game)?, sheet))) {
                Ok((Replayed::Game(replay), sheet)) => return Ok(Some((sheet, replay))),
                Ok((Replayed::Skipped(warning), _)) => self.skip(warning),
                Err(fault) => self.skip(skipping(fault)),
            }
        }
        Ok(None)
    }

    /// Skips the game that was last passed on, after all.
    pub fn reject(&mut self, sheet: &RawGame, fault: Error) {
        self.skip(skipping(fault.at(sheet.location(sheet.line))));
    }

    fn skip(&mut self, warning: String) {
        self.skipped += 1;
        if self.skipped <= MOST_NAMED {
            (self.warn)(warning);
        } else if self.skipped == MOST_NAMED + 1 {
            (self.warn)("more games are skipped, and will not be named".into());
        }
    }
}

/// The error for files that gave no game at all.
pub fn no_usable_game(game: AnyGame, paths: &[impl AsRef<Path>]) -> Error {
    let names: Vec<_> = paths.iter().map(|path| path.as_ref().to_string_lossy()).collect();
    let error = Error::new(format!("there is no usable game of {game} here"));
    error.at(names.join(", ")).help("name a file of such games in PGN")
}

fn skipping(fault: Error) -> String {
    fault.because("skipped a game").to_string()
}

/// The `Variant` tag of a file's first game. A pipe is left alone, as it can be read only once.
pub fn variant(path: &Path) -> Option<String> {
    let reader = Reader::open(path.is_file().then_some(path)?).ok()?;
    let first = reader.tags_only().flatten().find(|sheet| !sheet.tags.is_empty())?;
    first.tag("Variant").map(String::from)
}
