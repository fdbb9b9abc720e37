//! Castling by the rules of Chess960, of which standard castling is a special case.

use super::piece::tag;
use super::{Chess, Piece, attacks};
use crate::game::Move;
use crate::primitives::cpu::Cpu;
use crate::primitives::{File, Rank, Side, Square, SquareSet};

/// A side of the board to castle on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Wing {
    /// Towards the h-file.
    King,
    /// Towards the a-file.
    Queen,
}

impl Wing {
    #[inline(always)]
    pub(crate) fn of(king: Square, rook: Square) -> Self {
        if rook > king { Self::King } else { Self::Queen }
    }

    /// Where the king and the rook end up.
    #[inline(always)]
    pub(super) fn destinations(self, rank: Rank) -> (Square, Square) {
        let (king, rook) = match self {
            Self::King => (6, 5),
            Self::Queen => (2, 3),
        };
        (Square::new(File::from_index(king), rank), Square::new(File::from_index(rook), rank))
    }
}

/// The rank that a side's pieces start on.
#[inline(always)]
pub(super) fn home_rank(side: Side) -> SquareSet {
    SquareSet::rank(Rank::from_index(0)).relative_to(side)
}

impl Chess {
    /// The rooks that `side` may still castle with.
    #[inline(always)]
    pub fn castling_rooks(&self, side: Side) -> SquareSet {
        self.castling_rooks & home_rank(side)
    }

    /// The wing on which `side` has castled, if the moves since the FEN show that.
    pub fn castled(&self, side: Side) -> Option<Wing> {
        self.castled[side.index()]
    }

    /// The castling move with one of the [`castling_rooks`](Self::castling_rooks), if the path is
    /// empty and not attacked. The king must not be in check.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn castle_with(&self, cpu: impl Cpu, side: Side, rook: Square) -> Option<Move> {
        let king = self.king(side);
        let (king_to, rook_to) = Wing::of(king, rook).destinations(king.rank());
        let others = self.occupied() - king - rook;
        if others.intersects(SquareSet::of(king_to) | rook_to) {
            return None;
        }
        let span = |from, to| attacks::between(from, to) & home_rank(side) | to;
        let walk = span(king, king_to);
        let clear = !others.intersects(walk | span(rook, rook_to));
        (clear && self.attacked(cpu, !side, walk, others).is_empty()).then_some(Move::new(
            king,
            rook,
            tag::CASTLING,
        ))
    }

    /// Whether every castling right is one of standard chess.
    pub(super) fn castles_as_usual(&self) -> bool {
        Side::BOTH.into_iter().all(|side| {
            let mut rooks = self.castling_rooks(side).into_iter();
            rooks.all(|rook| is_usual(self.king(side), rook))
        })
    }

    /// The rooks of `side` on its back rank on one wing of the king; empty if the king has left
    /// that rank.
    pub(super) fn rooks_at_home(&self, side: Side, wing: Wing) -> SquareSet {
        let king = self.king(side);
        let rooks = self.pieces(side, Piece::Rook) & home_rank(side);
        let king_at_home = home_rank(side).contains(king);
        rooks.into_iter().filter(|&rook| king_at_home && Wing::of(king, rook) == wing).collect()
    }
}

/// Whether a king and a rook stand on the files where they start in ordinary chess.
pub(super) fn is_usual(king: Square, rook: Square) -> bool {
    king.file().index() == 4 && matches!(rook.file().index(), 0 | 7)
}
