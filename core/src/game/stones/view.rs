//! The board as one side sees it.

use core::marker::PhantomData;

use super::Rules;
use crate::primitives::SquareSet;

/// The board as one side sees it, whoever is to move. A blocked square is in none of the sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View<R> {
    /// Its stones.
    pub own: SquareSet,
    /// The other side's.
    pub enemy: SquareSet,
    /// The empty squares.
    pub empty: SquareSet,
    rules: PhantomData<R>,
}

impl<R: Rules> View<R> {
    /// Every square of the board.
    pub const BOARD: SquareSet = {
        let rank = (1 << R::SIZE) - 1;
        SquareSet::from_bits((rank * 0x0101_0101_0101_0101) >> (8 * (8 - R::SIZE)))
    };

    #[inline(always)]
    pub(crate) fn new(own: SquareSet, enemy: SquareSet, empty: SquareSet) -> Self {
        Self { own, enemy, empty, rules: PhantomData }
    }

    /// The same board as the other side sees it.
    #[inline(always)]
    #[must_use]
    pub fn opposite(self) -> Self {
        Self { own: self.enemy, enemy: self.own, ..self }
    }

    /// The empty squares that are `steps` from its nearest stone, by way of empty squares.
    #[inline(always)]
    pub fn ring(self, steps: usize) -> SquareSet {
        self.own.ring(steps, self.empty)
    }

    /// The squares that it could take with a move.
    #[inline(always)]
    pub fn targets(self) -> SquareSet {
        R::targets(self)
    }
}
