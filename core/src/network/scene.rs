//! What a network sees of a position.

use super::Shape;
use crate::{Side, Square, SquareSet};

/// The pieces of a position, in a form that is the same for every game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scene {
    /// Four bits for each square: whether its piece is the second side's, and then its kind.
    layers: [SquareSet; 4],
    /// For each side, the corner that it sees as a1.
    corners: [Square; 2],
    mover: Side,
    stage: u8,
}

impl Scene {
    /// A scene in which each of the three `kinds` holds the pieces that have that bit set in their
    /// kind, from 1 to [`KINDS`](crate::game::Game::KINDS). The second side owns those of `second`.
    #[inline(always)]
    pub fn new(mover: Side, second: SquareSet, kinds: [SquareSet; 3]) -> Self {
        let layers = [second, kinds[0], kinds[1], kinds[2]];
        Self { layers, corners: [Square::from_index(0); 2], mover, stage: 0 }
    }

    /// The same, with the board flipped for each side so that one of `corners` becomes a1.
    #[inline(always)]
    #[must_use]
    pub fn seen_from(self, corners: [Square; 2]) -> Self {
        Self { corners, ..self }
    }

    /// The same, at a stage of the game below [`Shape::STAGES`].
    #[inline(always)]
    #[must_use]
    pub fn at_stage(self, stage: usize) -> Self {
        Self { stage: stage.min(Shape::STAGES - 1) as u8, ..self }
    }

    /// The side to move.
    #[inline(always)]
    pub fn mover(&self) -> Side {
        self.mover
    }

    /// The stage of the game.
    #[inline(always)]
    pub fn stage(&self) -> usize {
        self.stage.into()
    }

    /// The squares that hold a piece.
    #[inline(always)]
    pub fn occupied(&self) -> SquareSet {
        self.layers[1] | self.layers[2] | self.layers[3]
    }

    /// The input that the piece on `square` is to the first side, and to the second.
    #[inline(always)]
    pub fn input(&self, square: Square) -> [usize; 2] {
        let bit = |layer: usize| usize::from(self.layers[layer].contains(square)) << layer;
        let piece = (bit(0) | bit(1) | bit(2) | bit(3)) - 2;
        let seen =
            |side: usize| 64 * (piece ^ side) + (square.index() ^ self.corners[side].index());
        [seen(0), seen(1)]
    }

    /// The squares whose pieces differ from those of `other`.
    #[inline(always)]
    pub(super) fn changes_from(&self, other: &Self) -> SquareSet {
        let differs = |layer: usize| self.layers[layer] ^ other.layers[layer];
        differs(0) | differs(1) | differs(2) | differs(3)
    }

    #[inline(always)]
    pub(super) fn corner(&self, side: Side) -> Square {
        self.corners[side.index()]
    }

    pub(super) fn empty() -> Self {
        Self::new(Side::First, SquareSet::EMPTY, [SquareSet::EMPTY; 3])
    }
}
