//! Scores, mate distances and alpha-beta windows.

use core::ops::{Add, Neg, Sub};

use super::MAX_PLIES;
use crate::game::Verdict;
use crate::primitives::Side;

/// A score for the side to move: an evaluation in the evaluator's units, or a mate score. It fits
/// 16 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Score(i32);

impl Score {
    /// A draw, or a level position.
    pub const DRAW: Self = Self(0);
    pub(super) const INFINITE: Self = Self(32_001);
    const WIN: Self = Self(32_000);
    /// Every score beyond this is a mate score.
    const MAX_EVAL: i32 = Self::WIN.0 - 2 * MAX_PLIES as i32;

    /// An evaluation, clamped short of the mate scores.
    #[inline(always)]
    pub fn of_position(value: i32) -> Self {
        Self(value.clamp(-Self::MAX_EVAL, Self::MAX_EVAL))
    }

    /// The inverse of [`to_bits`](Self::to_bits).
    #[inline(always)]
    pub const fn from_bits(bits: i16) -> Self {
        Self(bits as i32)
    }

    /// The score as a number. A win in *n* plies is 32,000 - *n*.
    #[inline(always)]
    pub const fn to_bits(self) -> i16 {
        self.0 as i16
    }

    /// The moves to mate: positive for a win, negative for a loss.
    pub const fn mate_in(self) -> Option<i32> {
        let plies = Self::WIN.0 - self.0.abs();
        if self.is_decisive() { Some((plies + 1) / 2 * self.0.signum()) } else { None }
    }

    #[inline(always)]
    pub(crate) const fn win_in(ply: usize) -> Self {
        Self(Self::WIN.0 - ply as i32)
    }

    #[inline(always)]
    pub(crate) fn from_verdict(verdict: Verdict, side: Side, ply: usize) -> Self {
        match verdict.winner {
            None => Self::DRAW,
            Some(winner) if winner == side => Self::win_in(ply),
            Some(_) => -Self::win_in(ply),
        }
    }

    #[inline(always)]
    pub(super) const fn is_decisive(self) -> bool {
        self.0.abs() > Self::MAX_EVAL
    }

    #[inline(always)]
    pub(super) const fn is_loss(self) -> bool {
        self.0 < -Self::MAX_EVAL
    }

    /// Counts a mate's distance from `plies` further down the tree, as the TT stores it.
    #[inline(always)]
    pub(super) const fn shift_mate_distance(self, plies: i32) -> Self {
        if self.is_decisive() { Self(self.0 + plies * self.0.signum()) } else { self }
    }

    /// Adds `noise` to an evaluation, and leaves a mate score alone.
    #[inline(always)]
    pub(super) fn with_noise(self, noise: i32) -> Self {
        if self.is_decisive() { self } else { Self::of_position(self.0 + noise) }
    }

    /// `self - other`.
    #[inline(always)]
    pub(super) const fn above(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

/// An alpha-beta window.
#[derive(Clone, Copy)]
pub(crate) struct Window<S = Score> {
    pub alpha: S,
    pub beta: S,
}

impl Window {
    pub const FULL: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// An aspiration window, `delta` each side of `score`; the full window for a mate score.
    #[inline(always)]
    pub fn around(score: Score, delta: i32) -> Self {
        if score.is_decisive() {
            return Self::FULL;
        }
        Self {
            alpha: Self::FULL.alpha.max(score - delta),
            beta: Self::FULL.beta.min(score + delta),
        }
    }

    /// `(alpha, alpha + 1)`.
    #[inline(always)]
    pub fn null_window(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// Mate distance pruning: the part of it that a node at `ply` can reach, which may be empty.
    #[inline(always)]
    pub fn within_mate_distance(self, ply: usize) -> Self {
        Self {
            alpha: self.alpha.max(-Score::win_in(ply)),
            beta: self.beta.min(Score::win_in(ply + 1)),
        }
    }

    /// Whether it is wider than a null window, as at PV nodes.
    #[inline(always)]
    pub fn is_pv(self) -> bool {
        self.beta.above(self.alpha) > 1
    }
}

impl<S: Neg<Output = S>> Neg for Window<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}
