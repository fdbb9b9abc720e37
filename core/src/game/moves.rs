//! The move type, and sinks for move generation.

use core::fmt;

use bytemuck::{Pod, Zeroable};

use crate::primitives::{Square, SquareSet};

/// The most moves any game may offer in one position.
pub const MAX_MOVES: usize = 256;

/// All the legal moves of a position.
pub type MoveList = heapless::Vec<Move, MAX_MOVES>;

/// A move of any game: two squares and a four-bit tag that the game defines.
///
/// With one type for all games, the search tables, schemes and run store need not know the game.
/// The all-zero move is reserved, and no game may use it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Move(u16);

impl Move {
    /// The empty entry of the search's tables.
    pub(crate) const NONE: Self = Self(0);

    /// A move with the low four bits of `tag`.
    #[inline(always)]
    pub const fn new(from: Square, to: Square, tag: u8) -> Self {
        Self(from.index() as u16 | (to.index() as u16) << 6 | (tag as u16) << 12)
    }

    /// The inverse of [`bits`](Self::bits). Check the result with
    /// [`Game::is_legal`](super::Game::is_legal) before playing it.
    #[inline(always)]
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The stored form: origin in bits 0 to 5, destination in 6 to 11, tag in 12 to 15.
    #[inline(always)]
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// Where the move starts.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.0 as usize)
    }

    /// Where it ends.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index(self.0 as usize >> 6)
    }

    /// The four bits that the game defines.
    #[inline(always)]
    pub const fn tag(self) -> u8 {
        (self.0 >> 12) as u8
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}/{}", self.from(), self.to(), self.tag())
    }
}

/// Which of the legal moves to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// All moves.
    All,
    /// The moves of quiescence search: captures and queen promotions in chess.
    Noisy,
    /// The rest.
    Quiet,
}

/// Receives moves a bitboard at a time, so that counting them needs no loop.
///
/// Any `FnMut(Move)` is a sink.
pub trait MoveSink {
    /// Takes one move.
    fn one(&mut self, mv: Move);

    /// Takes a move from one square to each of `targets`.
    #[inline(always)]
    fn fan(&mut self, from: Square, targets: SquareSet, tag: u8) {
        for to in targets {
            self.one(Move::new(from, to, tag));
        }
    }

    /// Takes a move to each of `targets`, from the square `target - step`.
    #[inline(always)]
    fn parallel(&mut self, step: i8, targets: SquareSet, tag: u8) {
        for to in targets {
            self.one(Move::new(to.offset(-step), to, tag));
        }
    }
}

impl<F: FnMut(Move)> MoveSink for F {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self(mv);
    }
}

/// Counts moves by popcount.
#[derive(Default)]
pub(crate) struct MoveCount(pub usize);

impl MoveSink for MoveCount {
    #[inline(always)]
    fn one(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn fan(&mut self, _: Square, targets: SquareSet, _: u8) {
        self.0 += targets.len();
    }

    #[inline(always)]
    fn parallel(&mut self, _: i8, targets: SquareSet, _: u8) {
        self.0 += targets.len();
    }
}
