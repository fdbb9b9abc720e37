//! Material and square tables: the part of the score that is updated move by move.

use super::genes::{SQUARE, TABLE_STRIDE};
use super::tally::Tally;
use crate::chess::{Chess, Piece};
use crate::species::Slot;
use crate::{Side, Square};

/// The phase of the starting position; a pawn ending has phase 0.
pub const OPENING_PHASE: i32 = 24;

/// What a piece adds to the phase.
#[inline(always)]
pub fn phase_of(piece: Piece) -> i32 {
    const PHASES: &[i32; 6] = &[0, 1, 1, 2, 4, 0];
    PHASES[piece.index()]
}

pub fn phase(position: &Chess) -> i32 {
    Piece::ALL.into_iter().map(|piece| phase_of(piece) * position.all(piece).len() as i32).sum()
}

/// How a side sees the board: from its own end, with its king on the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View(u8);

impl View {
    #[inline(always)]
    pub fn of(position: &Chess, side: Side) -> Self {
        Self(position.corner(side).index() as u8)
    }

    #[inline(always)]
    pub fn slot(self, piece: Piece, square: Square) -> Slot {
        SQUARE.at(piece.index() * TABLE_STRIDE + (square.index() ^ usize::from(self.0)) % 64)
    }
}

#[inline(always)]
pub fn tally(position: &Chess, tally: &mut impl Tally) {
    for side in Side::BOTH {
        let view = View::of(position, side);
        for piece in Piece::ALL {
            for square in position.pieces(side, piece) {
                tally.add(side, view.slot(piece, square), 1);
            }
        }
    }
}
