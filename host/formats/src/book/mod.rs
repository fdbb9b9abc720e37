//! Opening books, in the file format of Fabien Letouzey's Polyglot.
//!
//! The file holds keys, moves and weights, and knows no game. [`encoding`] maps positions and
//! moves to those numbers.

mod builder;
mod encoding;
mod file;
mod polyglot;

use std::path::Path;

use broodmate_base::output::{self, FileKind};
use broodmate_base::{Digest, Result, fresh_seed};
use broodmate_core::Random;
use broodmate_core::game::Move;
use broodmate_model::{AnyGame, AnyRecord, OpeningBook, Position};

pub use builder::BookBuilder;

use file::Entries;

/// A book, read into memory.
pub struct Book {
    entries: Entries,
}

impl Book {
    /// Recognises a book. Text can pass for entries, so a zero byte is required too.
    pub const FILE_KIND: FileKind = FileKind {
        name: "a Polyglot book",
        matches: |path| output::head(path).contains(&0) && Entries::read(path).is_ok(),
    };

    /// Reads and validates a book.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { entries: Entries::read(path)? })
    }

    /// The digest of the file's content.
    pub fn digest(&self) -> Digest {
        self.entries.digest()
    }

    /// The book's legal moves for a position, with their weights. Moves of weight 0 are left out.
    pub fn moves(&self, position: &Position) -> Vec<(Move, u16)> {
        let legal = position.legal_moves();
        let decode =
            |code| legal.iter().copied().find(|&mv| encoding::encode_move(position, mv) == code);
        let with_key = |key| -> Vec<(Move, u16)> {
            let entries = self.entries.with_key(key).filter(|entry| entry.weight > 0);
            entries.filter_map(|entry| Some((decode(entry.mv)?, entry.weight))).collect()
        };
        let mut found = encoding::keys(position).into_iter().map(with_key);
        found.find(|moves| !moves.is_empty()).unwrap_or_default()
    }

    /// A random book line of up to `plies` moves, which does not end the game.
    pub fn line(&self, game: AnyGame, plies: usize, random: &mut Random) -> Vec<Move> {
        let mut record = AnyRecord::new(&game.start(), &[]);
        let next = || {
            let mv = weighted_choice(&self.moves(record.position()), random)?;
            record.play(mv);
            record.verdict().is_none().then_some(mv)
        };
        std::iter::from_fn(next).take(plies).collect()
    }
}

impl OpeningBook for Book {
    /// The choice differs from game to game, since a GUI gives no seed.
    fn pick(&self, position: &Position, allowed: &[Move]) -> Option<Move> {
        let mut moves = self.moves(position);
        moves.retain(|(mv, _)| allowed.contains(mv));
        weighted_choice(&moves, &mut Random::new(fresh_seed()))
    }
}

/// One of `moves`, in proportion to its weight.
fn weighted_choice(moves: &[(Move, u16)], random: &mut Random) -> Option<Move> {
    let mut sample = random.below(moves.iter().map(|&(_, weight)| usize::from(weight)).sum());
    for &(mv, weight) in moves {
        match sample.checked_sub(weight.into()) {
            Some(rest) => sample = rest,
            None => return Some(mv),
        }
    }
    None
}
