//! Hand-crafted inputs: counts that an evaluator has worked out anyway, such as mobility and threats.
//!
//! Most change with every move, so they are summed afresh at each evaluation, and feed only the
//! first [`HANDCRAFTED_UNITS`] hidden units of each perspective. A network of patterns has one
//! perspective, and they feed its first 32 units.

use bytemuck::Zeroable;

use super::{HANDCRAFTED_ENABLED, Lanes, Shape, UnalignedLanes};
use crate::primitives::Side;

/// The hidden units that hand-crafted inputs feed. An input's row has this many weights for its
/// owner's perspective, and then as many for the other.
pub const HANDCRAFTED_UNITS: usize = 16;

/// Any `u8` is an index.
const CAPACITY: usize = if HANDCRAFTED_ENABLED { 256 } else { 0 };

/// The hand-crafted inputs of a position: up to 255 for each side.
#[derive(Zeroable)]
pub struct HandcraftedInputs {
    entries: [[(u8, i16); CAPACITY]; 2],
    lengths: [u8; 2],
}

impl Default for HandcraftedInputs {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl HandcraftedInputs {
    /// Records that `side` has `input`, `count` times. Whether that is zero is hard to predict, so
    /// it is left out without a branch.
    #[inline(always)]
    pub fn add(&mut self, side: Side, input: u8, count: i16) {
        let length = self.lengths[side.index()];
        if let Some(entry) = self.entries[side.index()].get_mut(usize::from(length)) {
            *entry = (input, count);
            self.lengths[side.index()] = length.wrapping_add((count != 0).into());
        }
    }

    /// Each input of `side`, with its count.
    #[inline(always)]
    pub fn of(&self, side: Side) -> &[(u8, i16)] {
        &self.entries[side.index()][..self.lengths[side.index()].into()]
    }

    /// Removes them all.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.lengths = [0; 2];
    }

    /// What they add to the first lanes of each perspective's accumulator.
    #[inline(always)]
    pub(super) fn sums(&self, rows: &[UnalignedLanes; Shape::HANDCRAFTED_INPUTS]) -> [Lanes; 2] {
        let (first, second) = (self.sum(Side::First, rows), self.sum(Side::Second, rows));
        let mut sums = [[0; 32]; 2];
        for unit in 0..HANDCRAFTED_UNITS {
            sums[0][unit] = first[unit].wrapping_add(second[HANDCRAFTED_UNITS + unit]);
            sums[1][unit] = second[unit].wrapping_add(first[HANDCRAFTED_UNITS + unit]);
        }
        sums
    }

    /// What those of `side` add up to.
    #[inline(always)]
    pub(super) fn sum(
        &self,
        side: Side,
        rows: &[UnalignedLanes; Shape::HANDCRAFTED_INPUTS],
    ) -> Lanes {
        let mut sum: Lanes = [0; 32];
        for &(input, count) in self.of(side) {
            // No count is zero. The exit makes the compiler vectorise each row, not across rows.
            if count == 0 {
                break;
            }
            let row = rows[usize::from(input)].0;
            for lane in 0..sum.len() {
                sum[lane] = sum[lane].wrapping_add(row[lane].wrapping_mul(count));
            }
        }
        sum
    }
}
