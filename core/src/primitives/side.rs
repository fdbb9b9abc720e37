//! The two sides of a game.

use core::ops::Not;

/// One of the two sides, named by who starts: White is [`Side::First`] in chess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Side {
    /// The side that moves first.
    First,
    /// The side that replies.
    Second,
}

impl Side {
    /// Both sides, in order of play.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The side's place in a pair of values.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The factor that turns the first side's view of a score into this side's.
    #[inline(always)]
    pub const fn sign(self) -> i32 {
        1 - 2 * self as i32
    }
}

impl Not for Side {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}
