//! The evaluation is written once against [`FeatureSink`]. The search's sink sums integer weights,
//! and the learner's lists the features.

use bytemuck::{Pod, Zeroable};

use super::genes::{KNIGHT_MOVES, SLOTS};
use crate::nnue::{InputSink, Shape};
use crate::primitives::cpu::ON_MCU;
use crate::primitives::{Side, SquareSet};
use crate::species::{Feature, Slot};

pub trait FeatureSink {
    /// `side` has the feature of `slot`, `count` times.
    fn add(&mut self, side: Side, slot: Slot, count: usize);

    /// Adds the feature once for each of `squares`, which is usually empty.
    #[inline(always)]
    fn add_each(&mut self, side: Side, slot: Slot, squares: SquareSet) {
        self.add_each_times(side, slot, squares, 1);
    }

    /// The same, `count` times on each.
    #[inline(always)]
    fn add_each_times(&mut self, side: Side, slot: Slot, squares: SquareSet, count: usize) {
        if ON_MCU {
            for _ in squares {
                self.add(side, slot, count);
            }
        } else {
            self.add(side, slot, squares.len() * count);
        }
    }
}

/// A middlegame weight in the low half and an endgame weight in the high, so that one addition or
/// multiplication serves both. Extreme genomes wrap, and only play badly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PackedScore(pub i32);

impl PackedScore {
    pub fn rounded(weights: [f32; 2]) -> Self {
        let [middlegame, endgame] = weights.map(|weight| i32::from(libm::roundf(weight) as i16));
        Self((endgame << 16).wrapping_add(middlegame))
    }

    #[inline(always)]
    pub fn plus(self, other: Self, times: i32) -> Self {
        Self(self.0.wrapping_add(other.0.wrapping_mul(times)))
    }

    #[inline(always)]
    pub fn halves(self) -> [i32; 2] {
        // Rounding returns the borrow of a negative low half.
        [i32::from(self.0 as i16), self.0.wrapping_add(0x8000) >> 16]
    }
}

/// Adds up the first side's score.
pub struct Sum<'a> {
    pub weights: &'a [PackedScore; SLOTS],
    pub total: PackedScore,
}

impl FeatureSink for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, side: Side, slot: Slot, count: usize) {
        self.total = self.total.plus(self.weights[slot.index()], side.sign() * count as i32);
    }
}

/// Adds up the score, and passes each feature on as a hand-crafted input of a network.
pub struct SumWithInputs<'a, 'w, I>(pub &'a mut Sum<'w>, pub &'a mut I);

impl<I: InputSink> FeatureSink for SumWithInputs<'_, '_, I> {
    #[inline(always)]
    fn add(&mut self, side: Side, slot: Slot, count: usize) {
        // The slots after the piece-square tables differ in their low bytes.
        const { assert!(SLOTS - KNIGHT_MOVES.index() <= Shape::COUNT_INPUTS) };
        self.0.add(side, slot, count);
        self.1.add(side, slot.0 as u8, count as i16);
    }
}

/// Reports each feature that is present.
pub struct FeatureList<'a>(pub &'a mut dyn FnMut(Feature));

impl FeatureSink for FeatureList<'_> {
    #[inline(always)]
    fn add(&mut self, side: Side, slot: Slot, count: usize) {
        if count > 0 {
            self.0(Feature { side, slot, count: count as i16 });
        }
    }
}
