//! The game phase, and how closed the centre is.

use crate::game::chess::{BLACK, Chess, Piece, WHITE};
use crate::primitives::SquareSet;

/// The highest closedness.
pub const CLOSED: i32 = 24;

/// Files b to g of ranks 3 to 6.
const CENTER: SquareSet = SquareSet::from_bits(0x0000_7E7E_7E7E_0000);
/// Both sides' non-pawn material at the start, at 3, 3, 5 and 9 pawns a piece.
const START_MATERIAL: i32 = 62;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Opening,
    Middle,
    End,
}

pub struct Metagame {
    pub phase: Phase,
    /// The non-pawn material that has left the board, in pawns.
    pub traded: i32,
    /// From 0 to [`CLOSED`].
    pub closedness: i32,
}

impl Metagame {
    #[inline(always)]
    pub fn of(position: &Chess) -> Self {
        let count = |piece| position.by_piece(piece).len() as i32;
        let non_pawn = 3 * (count(Piece::Knight) + count(Piece::Bishop))
            + 5 * count(Piece::Rook)
            + 9 * count(Piece::Queen);
        let phase = match non_pawn {
            56.. => Phase::Opening,
            27.. => Phase::Middle,
            _ => Phase::End,
        };
        let locked = position.pieces(WHITE, Piece::Pawn).forward(WHITE)
            & position.pieces(BLACK, Piece::Pawn);
        let crowd = 2 * (position.occupied() & CENTER).len() + 4 * (locked & CENTER).len();
        // Up to six pieces in the centre, with no blocked pawns, count as fully open.
        let closedness = (crowd as i32 - 12).clamp(0, CLOSED);
        Self { phase, traded: (START_MATERIAL - non_pawn).max(0), closedness }
    }
}
