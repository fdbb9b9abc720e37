//! Opening books, in the file format of Fabien Letouzey's Polyglot.
//!
//! The file holds keys, moves and weights, and knows no game. A [`Code`] says what number
//! stands for a position or a move.

mod builder;
mod code;
mod file;
mod player;
mod polyglot;

use std::path::Path;

use broodmate_core::Random;
use broodmate_core::game::{Game, Move, Record};

pub use builder::Builder;
pub use player::Booked;

use crate::Result;
use crate::files::Digest;
use code::Code;
use file::Entries;

/// A book of `G`, read into memory.
pub struct Book<G> {
    entries: Entries,
    code: Code<G>,
}

impl<G: Game> Book<G> {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { entries: Entries::read(path)?, code: Code::of_game() })
    }

    pub fn digest(&self) -> Digest {
        self.entries.digest()
    }

    /// The legal moves that it has for a position, with their weights. A weight of 0 bars a move.
    pub fn moves(&self, position: &G) -> Vec<(Move, u16)> {
        let legal = position.legal_moves();
        let decode = |code| legal.iter().copied().find(|&mv| (self.code.mv)(position, mv) == code);
        let under = |key| -> Vec<(Move, u16)> {
            let entries = self.entries.under(key).filter(|entry| entry.weight > 0);
            entries.filter_map(|entry| Some((decode(entry.mv)?, entry.weight))).collect()
        };
        let mut found = (self.code.keys)(position).into_iter().map(under);
        found.find(|moves| !moves.is_empty()).unwrap_or_default()
    }

    /// Draws up to `plies` moves from the start, which never end the game.
    pub fn line(&self, plies: usize, random: &mut Random) -> Vec<Move> {
        let mut record = Record::new(G::start());
        let next = || {
            let mv = draw(&self.moves(record.position()), random)?;
            record.play(mv);
            record.verdict().is_none().then_some(mv)
        };
        std::iter::from_fn(next).take(plies).collect()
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
