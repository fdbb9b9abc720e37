//! The solver's transposition table. It keeps whole positions, so no collision can spoil a proof.

use bytemuck::{Pod, Zeroable};

use super::discs::Discs;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    discs: [u64; 2],
    /// The bounds on the margin.
    pub lower: i16,
    pub upper: i16,
    /// The square of the best move.
    pub best: u16,
    empties: u16,
}

/// Buckets of two: the deeper entry, and the latest.
pub(super) struct Table<'a>(pub &'a mut [[Entry; 2]]);

impl Table<'_> {
    #[inline(always)]
    fn index(&self, discs: Discs) -> usize {
        (((discs.hash() >> 32) * self.0.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn probe(&self, discs: Discs) -> Option<Entry> {
        self.0[self.index(discs)].into_iter().find(|entry| entry.discs == [discs.own, discs.enemy])
    }

    #[inline(always)]
    pub fn store(&mut self, discs: Discs, [lower, upper]: [i32; 2], best: u32) {
        let (lower, upper, best) = (lower as i16, upper as i16, best as u16);
        let empties = discs.empty().count_ones() as u16;
        let new = Entry { discs: [discs.own, discs.enemy], lower, upper, best, empties };
        let bucket = &mut self.0[self.index(discs)];
        if let Some(old) = bucket.iter_mut().find(|old| old.discs == new.discs) {
            // The move belongs to the lower bound.
            let best = if lower >= old.lower { best } else { old.best };
            *old = Entry { lower: lower.max(old.lower), upper: upper.min(old.upper), best, ..new };
        } else if empties >= bucket[0].empties {
            *bucket = [new, bucket[0]];
        } else {
            bucket[1] = new;
        }
    }
}
