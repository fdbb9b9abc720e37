//! The NNUE inputs of a position.

use crate::primitives::{Side, Square, SquareSet};

/// A position's pieces as NNUE inputs, in one form for every game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputFeatures {
    /// Bit planes of a four-bit code for each square: the side, then the piece type.
    planes: [SquareSet; 4],
    /// For each perspective, the square to XOR with.
    corners: [Square; 2],
    mover: Side,
    bucket: u8,
}

impl InputFeatures {
    /// The number of output buckets.
    pub const BUCKETS: usize = 8;

    /// `piece_types` are the bit planes of each piece's type, from 1 to
    /// [`PIECE_TYPES`](super::Game::PIECE_TYPES). `second` holds the second side's pieces.
    #[inline(always)]
    pub fn new(mover: Side, second: SquareSet, piece_types: [SquareSet; 3]) -> Self {
        let planes = [second, piece_types[0], piece_types[1], piece_types[2]];
        Self { planes, corners: [Square::from_index(0); 2], mover, bucket: 0 }
    }

    /// Flips each side's perspective so that its entry of `corners` becomes a1.
    #[inline(always)]
    #[must_use]
    pub fn with_orientation(self, corners: [Square; 2]) -> Self {
        Self { corners, ..self }
    }

    /// Selects an output bucket, capped below [`BUCKETS`](Self::BUCKETS).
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

    /// The output bucket.
    #[inline(always)]
    pub fn bucket(&self) -> usize {
        self.bucket.into()
    }

    /// The squares that hold a piece.
    #[inline(always)]
    pub fn occupied(&self) -> SquareSet {
        self.planes[1] | self.planes[2] | self.planes[3]
    }

    /// The squares that hold a piece of the second side.
    #[inline(always)]
    pub fn second_side(&self) -> SquareSet {
        self.planes[0]
    }

    /// The input index of the piece on `square`, from the perspective of each side.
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
    pub fn changes_from(&self, other: &Self) -> SquareSet {
        let differs = |plane: usize| self.planes[plane] ^ other.planes[plane];
        differs(0) | differs(1) | differs(2) | differs(3)
    }

    /// The square that is a1 from the perspective of `side`.
    #[inline(always)]
    pub fn corner(&self, side: Side) -> Square {
        self.corners[side.index()]
    }

    /// An empty board.
    pub fn empty() -> Self {
        Self::new(Side::First, SquareSet::EMPTY, [SquareSet::EMPTY; 3])
    }
}
