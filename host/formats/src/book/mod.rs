//! Opening books, in the file format of Fabien Letouzey's Polyglot.
//!
//! The file holds keys, moves and weights, and knows no game. [`code`] says what number
//! stands for a position or a move.

mod builder;
mod code;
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
    /// Sixteen bytes of text would pass for an entry, but a real book has a zero byte.
    pub const FILE_KIND: FileKind = FileKind {
        name: "a Polyglot book",
        matches: |path| output::head(path).contains(&0) && Entries::read(path).is_ok(),
    };

    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { entries: Entries::read(path)? })
    }

    pub fn digest(&self) -> Digest {
        self.entries.digest()
    }

    /// The legal moves that it has for a position, with their weights. A weight of 0 bars a move.
    pub fn moves(&self, position: &Position) -> Vec<(Move, u16)> {
        let legal = position.legal_moves();
        let decode = |code| legal.iter().copied().find(|&mv| code::of_move(position, mv) == code);
        let under = |key| -> Vec<(Move, u16)> {
            let entries = self.entries.under(key).filter(|entry| entry.weight > 0);
            entries.filter_map(|entry| Some((decode(entry.mv)?, entry.weight))).collect()
        };
        let mut found = code::keys(position).into_iter().map(under);
        found.find(|moves| !moves.is_empty()).unwrap_or_default()
    }

    /// Draws up to `plies` moves from the start, which never end the game.
    pub fn line(&self, game: AnyGame, plies: usize, random: &mut Random) -> Vec<Move> {
        let mut record = AnyRecord::new(&game.start(), &[]);
        let next = || {
            let mv = draw(&self.moves(record.position()), random)?;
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
        draw(&moves, &mut Random::new(fresh_seed()))
    }
}

/// One of `moves`, in proportion to its weight.
fn draw(moves: &[(Move, u16)], random: &mut Random) -> Option<Move> {
    let mut ticket = random.below(moves.iter().map(|&(_, weight)| usize::from(weight)).sum());
    for &(mv, weight) in moves {
        match ticket.checked_sub(weight.into()) {
            Some(rest) => ticket = rest,
            None => return Some(mv),
        }
    }
    None
}
