//! The games that a book is made from: a PGN file, a run or a league.

use std::path::Path;

use broodmate_base::{Error, Result};
use broodmate_core::Side;
use broodmate_core::game::Move;
use broodmate_formats::pgn::{GameResult, LegalGames, Mainline, Reader};
use broodmate_model::{AnyGame, Position, SpeciesCatalogue, Step};

use crate::league::LeagueStore;
use crate::run::{RunStore, run_store_path};

/// Takes the start of a game, its moves up to any null move, and its winner.
type Visit<'a> = &'a mut dyn FnMut(&Position, &[Move], Option<Side>) -> Result<()>;

/// A file or a folder of games.
pub enum GameSource {
    /// A PGN file.
    Pgn(Box<Reader>),
    /// The games of a run.
    Run(Box<RunStore>),
    /// The games of a league, and the game that it plays.
    League(Box<LeagueStore>, AnyGame),
}

impl GameSource {
    /// Opens `path` as a run or a league if it is a folder, and otherwise as PGN.
    pub fn open(path: &Path, catalogue: &SpeciesCatalogue) -> Result<Self> {
        if !path.is_dir() {
            Ok(Self::Pgn(Reader::open(path)?.into()))
        } else if run_store_path(path).exists() {
            let run = RunStore::read(path, catalogue);
            Ok(Self::Run(run.map_err(|error| error.at(run_store_path(path).display()))?.into()))
        } else if LeagueStore::is_in(path) {
            let league = LeagueStore::read(path)?;
            let game = catalogue.game(&league.game()?).map_err(|error| error.at(path.display()))?;
            Ok(Self::League(league.into(), game))
        } else {
            let error = Error::new("this folder holds no run and no league").at(path.display());
            Err(error.help("name one that does, or a PGN file"))
        }
    }

    /// The game of a folder, or of a file's first records.
    pub fn game(&mut self, catalogue: &SpeciesCatalogue) -> Result<Option<AnyGame>> {
        if let Self::Pgn(reader) = self { reader.game(catalogue) } else { Ok(self.stored_game()) }
    }

    /// A file may mix several games.
    fn stored_game(&self) -> Option<AnyGame> {
        match self {
            Self::Pgn(_) => None,
            Self::Run(run) => Some(run.species().game()),
            Self::League(_, game) => Some(*game),
        }
    }

    /// Passes `visit` the start, the moves up to any null move, and the winner of each record of
    /// `game`. Returns the number of records skipped: bad ones, and a run's restarts.
    pub fn read(self, game: AnyGame, warn: &dyn Fn(String), visit: Visit<'_>) -> Result<u64> {
        if let Some(stored) = self.stored_game().filter(|&stored| stored != game) {
            let error = Error::new(format!("these games are of {stored}, not {game}"));
            return Err(error.help("make a book for each game"));
        }
        match self {
            Self::Pgn(reader) => {
                let mut games = LegalGames::new(*reader, warn);
                while let Some((raw_game, Mainline { start, moves, .. })) = games.next_game(game)? {
                    let moves: Vec<_> = moves.into_iter().map_while(|mv| mv).collect();
                    let is_winner = |&side: &Side| raw_game.result() == GameResult::Win(side);
                    visit(&start, &moves, Side::BOTH.into_iter().find(is_winner))?;
                }
                return Ok(games.skipped());
            }
            Self::Run(run) => {
                let (has_openings, mut restarts) = (run.has_openings()?, 0);
                for step in (0..run.progress()?.next_step.0).map(Step) {
                    for outcome in run.archive().outcomes(step)? {
                        if outcome.start.is_some() && !has_openings {
                            restarts += 1;
                        } else {
                            visit(&outcome.start_in(game), &outcome.moves, outcome.verdict.winner)?;
                        }
                    }
                }
                return Ok(restarts);
            }
            Self::League(league, _) => league.each_game(|stored| {
                let outcome = &stored.outcome;
                visit(&league.start_of(game, &stored)?, &outcome.moves, outcome.verdict.winner)
            })?,
        }
        Ok(0)
    }
}
