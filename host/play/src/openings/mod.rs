//! Where each pair of games starts.

mod file;
mod setting;

use std::path::Path;

use broodmate_base::input::has_ending;
use broodmate_base::{Digest, Error, Result};
use broodmate_core::game::Move;
use broodmate_core::search::{Limits, Memory, NoMonitor, Score};
use broodmate_core::{Random, Seed};
use broodmate_formats::Book;
use broodmate_model::{AnyGame, AnyRecord, BuiltIn, Position, SearchRequest};

pub use file::{Opening, game_of_openings, read_openings};
pub use setting::{OPENINGS, OPENINGS_DIGEST, OpeningFile, OpeningsSetting};

const RANDOM_PLIES: usize = 8;
/// The nodes of the search that checks a random opening for hanging material.
const BALANCE_CHECK_NODES: u64 = 1000;
const MAX_TRIES: u64 = 100;

/// A source of varied openings.
pub enum Openings {
    /// This many random plies, which leave material equal.
    Random(usize),
    /// A list, used in turn.
    Listed(Vec<Opening>),
    /// Up to this many plies, drawn from a book.
    Book(Book, usize),
}

impl Openings {
    /// Random openings of `plies` moves, or of the default length.
    pub fn random(plies: Option<usize>) -> Self {
        Self::Random(plies.unwrap_or(RANDOM_PLIES))
    }

    /// Reads a Polyglot book if the name ends in `.bin`. Otherwise reads an EPD or PGN file,
    /// shuffled by `seed`.
    pub fn read(
        game: AnyGame,
        path: &Path,
        plies: Option<usize>,
        seed: Seed,
        warn: &dyn Fn(String),
    ) -> Result<Self> {
        if has_ending(path, "bin") {
            return Self::of_book(game, path, plies);
        }
        let mut openings = read_openings(game, path, plies.unwrap_or(usize::MAX), warn)?;
        Random::new(seed).shuffle(&mut openings);
        Ok(Self::Listed(openings))
    }

    /// Openings of up to `plies` moves from the Polyglot book at `path`.
    pub fn of_book(game: AnyGame, path: &Path, plies: Option<usize>) -> Result<Self> {
        let book = Book::read(path)?;
        if book.moves(&game.start()).is_empty() {
            let error = Error::new(format!("this book has no first move of {game}"));
            return Err(error.at(path.display()).help("build it from games with the usual start"));
        }
        Ok(Self::Book(book, plies.unwrap_or(usize::MAX)))
    }

    /// Opening `number` of a list, or the random or book opening that `seed` picks.
    pub fn get(&self, game: AnyGame, number: u64, seed: Seed) -> Opening {
        let moves = match *self {
            Self::Listed(ref all) => return all[(number % all.len() as u64) as usize].clone(),
            Self::Book(ref book, plies) => book.line(game, plies, &mut Random::new(seed)),
            Self::Random(plies) => {
                let attempt = |attempt| game.random_opening(plies, seed.branch(attempt));
                let balanced = (0..MAX_TRIES).map(attempt).find(|moves| is_balanced(game, moves));
                balanced.unwrap_or_else(|| attempt(0))
            }
        };
        Opening { start: game.start(), moves }
    }

    /// The positions that a list starts from. Other openings have only the usual start.
    pub fn starts(&self) -> Vec<Position> {
        match self {
            Self::Listed(all) => all.iter().map(|opening| opening.start.clone()).collect(),
            _ => Vec::new(),
        }
    }

    /// A text that identifies the openings by content, not by path. Stores record it, so it must
    /// not change.
    pub fn description(&self) -> String {
        match self {
            Self::Random(plies) => format!("{plies} random plies"),
            Self::Book(book, usize::MAX) => format!("the book {}", book.digest()),
            Self::Book(book, plies) => format!("{plies} plies of the book {}", book.digest()),
            Self::Listed(all) => {
                let digest = all.iter().fold(Digest::default(), |digest, opening| {
                    let moves = opening.moves.iter().flat_map(|mv| mv.bits().to_le_bytes());
                    digest.with(opening.start.to_string()).with(moves.collect::<Vec<u8>>())
                });
                format!("the list {digest} of {}", all.len())
            }
        }
    }
}

fn is_balanced(game: AnyGame, moves: &[Move]) -> bool {
    let (record, mut words) = (AnyRecord::new(&game.start(), moves), [0; Memory::MIN_WORDS]);
    let request =
        SearchRequest { limits: Limits::nodes(BALANCE_CHECK_NODES), ..SearchRequest::default() };
    let score = |greedy| record.search(&greedy, &request, &mut words, &mut NoMonitor).score;
    game.built_in(BuiltIn::Greedy).ok().and_then(score) == Some(Score::DRAW)
}
