//! The pawn hash table and the evaluation cache, both small enough to stay in the CPU's caches.

use super::Score;
use crate::game::PositionHash;
use crate::primitives::cpu::Cpu;

/// A hash table for the slow, rarely changing part of an evaluation, such as pawn structure. Its
/// length is a power of two.
pub struct Cache<'a>(pub(super) &'a mut [u64]);

impl Cache<'_> {
    pub(super) const MAX_WORDS: usize = 1 << 13;

    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        (key >> 32) as usize & (self.0.len() - 1)
    }

    /// Hints that `key` will be looked up soon.
    #[inline(always)]
    pub fn prefetch(&self, cpu: impl Cpu, key: u64) {
        cpu.prefetch(&self.0[self.index(key)]);
    }

    /// The value cached for `key`, which must be a good hash; on a miss, that of `compute`.
    #[inline(always)]
    pub fn get_or(&mut self, key: u64, compute: impl FnOnce() -> i32) -> i32 {
        let entry = &mut self.0[self.index(key)];
        // The set bit keeps a zeroed entry from matching.
        let check = key as u32 | 1;
        if *entry as u32 != check {
            *entry = u64::from(compute().cast_unsigned()) << 32 | u64::from(check);
        }
        (*entry >> 32) as i32
    }
}

/// The evaluation cache: 16 bits of score and 16 of hash in each entry. Its length is a power of
/// two.
pub(super) struct EvalCache<'a>(pub &'a mut [u32]);

impl EvalCache<'_> {
    pub const MAX_WORDS: usize = 1 << 14;

    /// An entry's index and check bits.
    #[inline(always)]
    fn locate(&self, hash: PositionHash) -> (usize, u16) {
        ((hash.0 >> 16) as usize & (self.0.len() - 1), hash.0 as u16 | 1)
    }

    #[inline(always)]
    pub fn prefetch(&self, cpu: impl Cpu, hash: PositionHash) {
        cpu.prefetch(&self.0[self.locate(hash).0]);
    }

    #[inline(always)]
    pub fn get(&self, hash: PositionHash) -> Option<Score> {
        let (place, check) = self.locate(hash);
        let entry = self.0[place];
        (entry as u16 == check).then_some(Score::from_bits((entry >> 16) as i16))
    }

    #[inline(always)]
    pub fn put(&mut self, hash: PositionHash, score: Score) {
        let (place, check) = self.locate(hash);
        self.0[place] = u32::from(score.to_bits().cast_unsigned()) << 16 | u32::from(check);
    }
}
