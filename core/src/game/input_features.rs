//! What a network sees of a position.

use crate::primitives::{Side, Square, SquareSet};

/// The pieces of a position, in a form that is the same for every game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputFeatures {
    /// Four bits for each square: whether its piece is the second side's, and then its kind.
    planes: [SquareSet; 4],
    /// For each side, the corner that it sees as a1.
    corners: [Square; 2],
    mover: Side,
    bucket: u8,
}

impl InputFeatures {
    /// The number of output buckets.
    pub const BUCKETS: usize = 8;

    /// A scene in which each of the three `piece_types` holds the pieces that have that bit set in their
    /// kind, from 1 to [`PIECE_TYPES`](crate::game::Game::PIECE_TYPES). The second side owns those of `second`.
    #[inline(always)]
    pub fn new(mover: Side, second: SquareSet, piece_types: [SquareSet; 3]) -> Self {
        let planes = [second, piece_types[0], piece_types[1], piece_types[2]];
        Self { planes, corners: [Square::from_index(0); 2], mover, bucket: 0 }
    }

    /// The same, with the board flipped for each side so that one of `corners` becomes a1.
    #[inline(always)]
    #[must_use]
    pub fn with_orientation(self, corners: [Square; 2]) -> Self {
        Self { corners, ..self }
    }

    /// The same, at a stage of the game below [`Self::BUCKETS`].
    #[inline(always)]
    #[must_use]
    pub fn with_bucket(self, bucket: usize) -> Self {
        Self { bucket: bucket.min(Self::BUCKETS - 1) as u8, ..self }
    }

    /// The side to move.
    #[inline(always)]
    pub fn mover(&self) -> Side {
        self.mover
    }

    /// The stage of the game.
    #[inline(always)]
    pub fn bucket(&self) -> usize {
        self.bucket.into()
    }

    /// The squares that hold a piece.
    #[inline(always)]
    pub fn occupied(&self) -> SquareSet {
        self.planes[1] | self.planes[2] | self.planes[3]
    }

    /// The input that the piece on `square` is to the first side, and to the second.
    #[inline(always)]
    pub fn input(&self, square: Square) -> [usize; 2] {
        let bit = |plane: usize| usize::from(self.planes[plane].contains(square)) << plane;
        let piece = (bit(0) | bit(1) | bit(2) | bit(3)) - 2;
        let index =
            |side: usize| 64 * (piece ^ side) + (square.index() ^ self.corners[side].index());
        [index(0), index(1)]
    }

    /// The squares whose pieces differ from those of `other`.
    #[inline(always)]
    pub(crate) fn changes_from(&self, other: &Self) -> SquareSet {
        let differs = |plane: usize| self.planes[plane] ^ other.planes[plane];
        differs(0) | differs(1) | differs(2) | differs(3)
    }

    #[inline(always)]
    pub(crate) fn corner(&self, side: Side) -> Square {
        self.corners[side.index()]
    }

    pub(crate) fn empty() -> Self {
        Self::new(Side::First, SquareSet::EMPTY, [SquareSet::EMPTY; 3])
    }
}
