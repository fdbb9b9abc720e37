//! Where each pair of games starts.

use std::path::Path;

use broodmate_core::game::{Game, Move, Record};
use broodmate_core::player::{Greedy, Player, Request};
use broodmate_core::search::{Limits, Memory, Score, Unwatched};
use broodmate_core::{Random, Seed};

use crate::book::Book;
use crate::files::Digest;
use crate::files::openings::{self, Opening};
use crate::referee::random_opening;
use crate::{Error, Result};

const RANDOM_PLIES: usize = 8;
/// How hard a random opening is searched for hanging material.
const VETTING_NODES: u64 = 1000;
const MAX_TRIES: u64 = 100;

/// A source of varied openings.
pub enum Openings<G> {
    /// So many random moves, which leave material level.
    Random(usize),
    /// These, in turn.
    Listed(Vec<Opening<G>>),
    /// Up to so many moves, drawn from a book.
    Book(Book<G>, usize),
}

impl<G: Game> Openings<G> {
    pub fn random(plies: Option<usize>) -> Self {
        Self::Random(plies.unwrap_or(RANDOM_PLIES))
    }

    /// Those of a book, if the name ends in `.bin`; or else of an EPD or PGN file, in an order that
    /// `seed` fixes.
    pub fn read(
        path: &Path,
        plies: Option<usize>,
        seed: Seed,
        warn: &dyn Fn(String),
    ) -> Result<Self> {
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("bin")) {
            return Self::of_book(path, plies);
        }
        let mut openings = openings::from_file(path, plies.unwrap_or(usize::MAX), warn)?;
        Random::new(seed).shuffle(&mut openings);
        Ok(Self::Listed(openings))
    }

    pub fn of_book(path: &Path, plies: Option<usize>) -> Result<Self> {
        let book = Book::read(path)?;
        if book.moves(&G::start()).is_empty() {
            let error = Error::new(format!("this book has no first move of {}", G::NAME));
            return Err(error.at(path.display()).mend("build it from games with the usual start"));
        }
        Ok(Self::Book(book, plies.unwrap_or(usize::MAX)))
    }

    /// The `number`th opening. `seed` is for the choices that it takes.
    pub fn get(&self, number: u64, seed: Seed) -> Opening<G> {
        let moves = match *self {
            Self::Listed(ref all) => return all[(number % all.len() as u64) as usize].clone(),
            Self::Book(ref book, plies) => book.line(plies, &mut Random::new(seed)),
            Self::Random(plies) => {
                let attempt = |attempt| random_opening::<G>(plies, seed.branch(attempt));
                let level = (0..MAX_TRIES).map(attempt).find(|moves| is_level::<G>(moves));
                level.unwrap_or_else(|| attempt(0))
            }
        };
        Opening { start: G::start(), moves }
    }

    /// Words that change if the openings do, wherever their file may be.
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

fn is_level<G: Game>(moves: &[Move]) -> bool {
    let mut record = Record::new(G::start());
    moves.iter().for_each(|&mv| record.play(mv));
    let (request, mut words) =
        (Request::new(&record, Limits::nodes(VETTING_NODES)), [0; Memory::MIN_WORDS]);
    Greedy::default().choose(&request, Memory::new(&mut words), &mut Unwatched).score
        == Some(Score::DRAW)
}
