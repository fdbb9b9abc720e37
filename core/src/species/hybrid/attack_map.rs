//! The squares that one side attacks.

use crate::game::chess::Piece;
use crate::primitives::SquareSet;

pub struct AttackMap {
    pub by_piece: [SquareSet; 6],
    pub all: SquareSet,
    pub twice: SquareSet,
}

impl AttackMap {
    pub const EMPTY: Self =
        Self { by_piece: [SquareSet::EMPTY; 6], all: SquareSet::EMPTY, twice: SquareSet::EMPTY };

    #[inline(always)]
    pub fn by(&self, piece: Piece) -> SquareSet {
        self.by_piece[piece.index()]
    }

    #[inline(always)]
    pub fn by_minor(&self) -> SquareSet {
        self.by(Piece::Knight) | self.by(Piece::Bishop)
    }

    #[inline(always)]
    pub fn include(&mut self, piece: Piece, squares: SquareSet) {
        self.by_piece[piece.index()] |= squares;
        self.twice |= self.all & squares;
        self.all |= squares;
    }

    /// The squares next to the king that nothing else guards.
    #[inline(always)]
    pub fn by_king_alone(&self) -> SquareSet {
        self.by(Piece::King) - self.twice
    }

    /// The squares on which this side's pieces could not be taken.
    #[inline(always)]
    pub fn safe_from(&self, theirs: &Self) -> SquareSet {
        !theirs.all | theirs.by_king_alone() & self.twice
    }
}
