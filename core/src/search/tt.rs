//! The transposition table (TT).

use super::{Score, Window};
use crate::game::{Move, PositionHash};
use crate::primitives::cpu::Cpu;

pub(super) use word::{Word, share};

/// An entry is one atomic word, so threads share the table without locks or torn reads.
#[cfg(target_pointer_width = "64")]
mod word {
    use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

    #[repr(transparent)]
    pub struct Word(AtomicU64);

    impl Word {
        #[inline(always)]
        pub fn get(&self) -> u64 {
            self.0.load(Relaxed)
        }

        #[inline(always)]
        pub fn set(&self, bits: u64) {
            self.0.store(bits, Relaxed);
        }
    }

    #[expect(unsafe_code, reason = "`AtomicU64::from_mut_slice` is not yet stable")]
    pub fn share(words: &mut [u64]) -> &[Word] {
        const { assert!(align_of::<Word>() == align_of::<u64>()) };
        // SAFETY: the two have one layout, and the borrow keeps out all access but the atomic.
        unsafe { &*(core::ptr::from_mut(words) as *const [Word]) }
    }
}

#[cfg(not(target_pointer_width = "64"))]
mod word {
    pub type Word = core::cell::Cell<u64>;

    pub fn share(words: &mut [u64]) -> &[Word] {
        core::cell::Cell::from_mut(words).as_slice_of_cells()
    }
}

/// The kind of bound that a stored score is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

/// From the low end: 16 bits of hash, 16 of move, 16 of score, 7 of depth, the PV flag, 2 of bound
/// (zero if the entry is empty) and 6 of age.
#[derive(Clone, Copy)]
pub(super) struct TtEntry(u64);

impl TtEntry {
    pub const MAX_DEPTH: i32 = 0x7F;

    /// An entry of age 0.
    #[inline(always)]
    pub fn new(hash: PositionHash, best: Move, score: Score, depth: i32, bound: Bound) -> Self {
        Self(
            u64::from(hash.0 as u16)
                | u64::from(best.bits()) << 16
                | u64::from(score.to_bits().cast_unsigned()) << 32
                | (depth.min(Self::MAX_DEPTH) as u64) << 48
                | (bound as u64) << 56,
        )
    }

    #[inline(always)]
    pub fn with_pv(self, was_pv: bool) -> Self {
        Self(self.0 | u64::from(was_pv) << 55)
    }

    /// Whether the position has been a PV node.
    #[inline(always)]
    pub fn was_pv(self) -> bool {
        self.0 >> 55 & 1 != 0
    }

    #[inline(always)]
    pub fn best(self) -> Move {
        Move::from_bits((self.0 >> 16) as u16)
    }

    #[inline(always)]
    pub fn score(self, ply: usize) -> Score {
        Score::from_bits((self.0 >> 32) as i16).shift_mate_distance(-(ply as i32))
    }

    #[inline(always)]
    pub fn depth(self) -> i32 {
        (self.0 >> 48) as i32 & Self::MAX_DEPTH
    }

    /// Whether the bound shows the stored score to be a better estimate than `guess`.
    #[inline(always)]
    pub fn is_better_than(self, guess: Score, ply: usize) -> bool {
        self.has(if self.score(ply) > guess { Bound::Lower } else { Bound::Upper })
    }

    /// Whether the bound decides a null window.
    #[inline(always)]
    pub fn causes_cutoff(self, window: Window, ply: usize) -> bool {
        self.is_better_than(window.alpha, ply)
    }

    /// Whether its bound includes `bound`; an exact score is both.
    #[inline(always)]
    pub fn has(self, bound: Bound) -> bool {
        (self.0 >> 56) as u8 & bound as u8 != 0
    }

    #[inline(always)]
    fn is_of(self, hash: PositionHash) -> bool {
        self.0 as u16 == hash.0 as u16 && self.has(Bound::Exact)
    }

    #[inline(always)]
    fn age(self) -> u64 {
        self.0 >> 58
    }
}

/// Buckets of two entries: depth-preferred (within one search), then always-replace.
pub(super) struct TranspositionTable<'a> {
    buckets: &'a [[Word; 2]],
    age: u64,
}

impl<'a> TranspositionTable<'a> {
    pub fn new(words: &'a [Word], game_ply: usize) -> Self {
        Self { buckets: words.as_chunks().0, age: game_ply as u64 % 64 }
    }

    /// The thousandths of the entries that this search wrote, among the first thousand.
    pub fn hashfull(&self) -> u16 {
        let sample = self.buckets[..self.buckets.len().min(500)].as_flattened();
        let entries = sample.iter().map(|word| TtEntry(word.get()));
        let fresh = entries.filter(|entry| entry.has(Bound::Exact) && entry.age() == self.age);
        (1000 * fresh.count() / sample.len()) as u16
    }

    #[inline(always)]
    fn index(&self, hash: PositionHash) -> usize {
        ((hash.0 >> 32).wrapping_mul(self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, cpu: impl Cpu, hash: PositionHash) {
        cpu.prefetch(&self.buckets[self.index(hash)][0]);
    }

    #[inline(always)]
    pub fn probe(&self, hash: PositionHash) -> Option<TtEntry> {
        let bucket = &self.buckets[self.index(hash)];
        let (deep, latest) = (TtEntry(bucket[0].get()), TtEntry(bucket[1].get()));
        let entry = if latest.is_of(hash) { latest } else { deep };
        entry.is_of(hash).then_some(entry)
    }

    #[inline(always)]
    pub fn store(
        &mut self,
        hash: PositionHash,
        best: Move,
        score: Score,
        depth: i32,
        bound: Bound,
    ) {
        let bucket = &self.buckets[self.index(hash)];
        let (deep, latest) = (TtEntry(bucket[0].get()), TtEntry(bucket[1].get()));
        let displaces = deep.is_of(hash) || deep.age() != self.age || depth >= deep.depth();
        let entry = TtEntry::new(hash, best, score, depth, bound);
        bucket[usize::from(latest.is_of(hash) || !displaces)].set(entry.0 | self.age << 58);
    }

    /// The desktop's replacement scheme. A position's own entry stays if it is from this search and
    /// more than `slack` plies deeper. A new position replaces the shallower or older entry.
    #[inline(always)]
    pub fn store_by_depth(&mut self, hash: PositionHash, entry: TtEntry, slack: i32) {
        let bucket = &self.buckets[self.index(hash)];
        let both = [TtEntry(bucket[0].get()), TtEntry(bucket[1].get())];
        let worth = |old: TtEntry| match old.is_of(hash) {
            true => i32::MIN,
            false => old.depth() - (self.age.wrapping_sub(old.age()) % 64) as i32,
        };
        let place = usize::from(worth(both[1]) < worth(both[0]));
        let old = both[place];
        let stays =
            old.is_of(hash) & (old.age() == self.age) & (old.depth() > entry.depth() + slack);
        bucket[place].set(if stays { old.0 } else { entry.0 | self.age << 58 });
    }
}
