//! The history heuristic for quiet moves.

use crate::game::Move;
use crate::primitives::Side;

/// Every history entry stays within ± this.
pub(super) const MAX_HISTORY: i32 = 1 << 14;

/// History gravity: `entry += bonus - entry * |bonus| / MAX_HISTORY`.
#[inline(always)]
pub(super) fn apply_bonus(entry: &mut i16, bonus: i32) {
    *entry += (bonus - i32::from(*entry) * bonus.abs() / MAX_HISTORY) as i16;
}

/// Quiet-move history by side, tag (the piece, in chess) and destination. Its length is a power of
/// two; in a small memory, tags share entries.
pub(super) struct History<'a>(pub &'a mut [i16]);

impl History<'_> {
    /// The size at which no two moves share an entry.
    pub const MAX_WORDS: usize = 2 * 16 * 64 / 4;

    #[inline(always)]
    fn index(&self, side: Side, mv: Move) -> usize {
        (usize::from(mv.bits() >> 6) * 2 + side.index()) & (self.0.len() - 1)
    }

    #[inline(always)]
    pub fn get(&self, side: Side, mv: Move) -> i32 {
        self.0[self.index(side, mv)].into()
    }

    #[inline(always)]
    pub fn update(&mut self, side: Side, mv: Move, bonus: i32) {
        apply_bonus(&mut self.0[self.index(side, mv)], bonus);
    }
}
