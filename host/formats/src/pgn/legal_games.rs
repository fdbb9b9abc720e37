//! Reads the legal games of a PGN file, with a warning for each of the others.

use std::path::Path;

use broodmate_base::{Error, Result};
use broodmate_model::{AnyGame, SpeciesCatalogue};

use super::raw_game::RawGame;
use super::read::Reader;
use super::replay::{Mainline, Replayed};
use crate::skipped::Skipped;

/// The legal games of a PGN file.
pub struct LegalGames<'a> {
    reader: Reader,
    skipped: Skipped<'a>,
}

impl<'a> LegalGames<'a> {
    /// Opens a PGN file. `warn` gets a message for each skipped game.
    pub fn open(path: &Path, warn: &'a dyn Fn(String)) -> Result<Self> {
        Ok(Self::new(Reader::open(path)?, warn))
    }

    /// The same for the games of `reader`.
    pub fn new(reader: Reader, warn: &'a dyn Fn(String)) -> Self {
        Self { reader, skipped: Skipped::new("game", warn) }
    }

    /// See [`Reader::game`].
    pub fn game(&mut self, catalogue: &SpeciesCatalogue) -> Result<Option<AnyGame>> {
        self.reader.game(catalogue)
    }

    /// The number of games skipped so far.
    pub fn skipped(&self) -> u64 {
        self.skipped.count
    }

    /// The next legal game under the rules of `game`.
    pub fn next_game(&mut self, game: AnyGame) -> Result<Option<(RawGame, Mainline)>> {
        while let Some(raw_game) = self.reader.next_game()? {
            match raw_game.and_then(|raw_game| Ok((raw_game.replay(game)?, raw_game))) {
                Ok((Replayed::Game(replay), raw_game)) => return Ok(Some((raw_game, replay))),
                Ok((Replayed::Skipped(warning), _)) => self.skipped.add_warning(warning),
                Err(error) => self.skipped.add(error),
            }
        }
        Ok(None)
    }

    /// Counts a game from [`next_game`](Self::next_game) as skipped, and warns of `error`.
    pub fn reject(&mut self, raw_game: &RawGame, error: Error) {
        self.skipped.add(error.at(raw_game.location(raw_game.line)));
    }
}

/// The error for files that gave no game at all.
pub fn no_usable_game(game: AnyGame, paths: &[impl AsRef<Path>]) -> Error {
    let names: Vec<_> = paths.iter().map(|path| path.as_ref().to_string_lossy()).collect();
    let error = Error::new(format!("there is no usable game of {game} here"));
    error.at(names.join(", ")).help("name a file of such games in PGN, or another --game")
}
