//! How well each quiet move has done lately, wherever it was played.

use crate::Side;
use crate::game::Move;

/// Merit by side, tag and destination. In a small memory, tags share entries.
pub(super) struct History<'a>(&'a mut [i16]);

impl<'a> History<'a> {
    /// The words in which no two moves share an entry.
    pub const MAX_WORDS: usize = 2 * 16 * 64 / 4;
    /// Merit stays within this, either way.
    pub const LIMIT: i32 = 1 << 14;

    /// `entries` must number a power of two.
    pub fn new(entries: &'a mut [i16]) -> Self {
        Self(entries)
    }

    #[inline(always)]
    fn index(&self, side: Side, mv: Move) -> usize {
        (usize::from(mv.bits() >> 6) * 2 + side.index()) & (self.0.len() - 1)
    }

    #[inline(always)]
    pub fn merit(&self, side: Side, mv: Move) -> i32 {
        self.0[self.index(side, mv)].into()
    }

    #[inline(always)]
    pub fn reward(&mut self, side: Side, mv: Move, bonus: i32) {
        nudge(&mut self.0[self.index(side, mv)], bonus);
    }
}

/// Moves a merit towards its limit by a share of the distance, so that old news fades.
#[inline(always)]
pub(super) fn nudge(merit: &mut i16, bonus: i32) {
    *merit += (bonus - i32::from(*merit) * bonus.abs() / History::LIMIT) as i16;
}
