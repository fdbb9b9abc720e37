//! Material and piece-square tables (PSQT), which are updated incrementally.

use super::genes::{SQUARE, TABLE_STRIDE};
use super::sink::FeatureSink;
use crate::game::chess::{Chess, Piece};
use crate::primitives::{Side, Square};
use crate::species::Slot;

/// The phase of the starting position; a pawn ending has phase 0.
pub const OPENING_PHASE: i32 = 24;

/// What a piece adds to the phase.
#[inline(always)]
pub fn phase_of(piece: Piece) -> i32 {
    const PHASES: &[i32; 6] = &[0, 1, 1, 2, 4, 0];
    PHASES[piece.index()]
}

pub fn phase(position: &Chess) -> i32 {
    Piece::ALL
        .into_iter()
        .map(|piece| phase_of(piece) * position.by_piece(piece).len() as i32)
        .sum()
}

/// An XOR mask for squares that puts a side's back rank first and its king on files e to h.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation(u8);

impl Orientation {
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
pub fn tally(position: &Chess, sink: &mut impl FeatureSink) {
    for side in Side::BOTH {
        let orientation = Orientation::of(position, side);
        for piece in Piece::ALL {
            for square in position.pieces(side, piece) {
                sink.add(side, orientation.slot(piece, square), 1);
            }
        }
    }
}
