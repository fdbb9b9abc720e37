//! The move stack, which holds the scored move lists of all plies, and its selection sort.

use core::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice};

use crate::game::{Game, Move, MoveSink, Selection};
use crate::primitives::cpu::{Cpu, ON_MCU};

/// A move in the low half and its ordering score in the high, so that the best is the largest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct ScoredMove(u32);

impl ScoredMove {
    #[inline(always)]
    pub fn new(mv: Move, score: u16) -> Self {
        Self(u32::from(score) << 16 | u32::from(mv.bits()))
    }

    #[inline(always)]
    pub fn mv(self) -> Move {
        Move::from_bits(self.0 as u16)
    }

    /// The inverse of [`signed`](Self::signed).
    #[inline(always)]
    pub fn signed_score(self) -> i32 {
        (self.0 >> 16) as i32 - (1 << 15)
    }

    /// `score` must fit an `i16`.
    #[inline(always)]
    pub fn signed(mv: Move, score: i32) -> Self {
        Self::new(mv, (score + (1 << 15)) as u16)
    }
}

/// Lengths that noisy and quiet move lists seldom exceed.
pub(super) const TYPICAL_NOISY: usize = 8;
pub(super) const TYPICAL_QUIET: usize = 32;

/// One step of selection sort: swaps the best of `range` to its front, and removes it from the
/// range. Branchless for up to `LIKELY` moves.
#[inline(always)]
pub(super) fn pick_best<const LIKELY: usize>(
    cpu: impl Cpu,
    stack: &mut [ScoredMove],
    range: &mut Range<usize>,
) -> Option<ScoredMove> {
    let (count, first) = (range.len(), range.next()?);
    let moves = &mut stack[first..];
    let place = match cpu.argmax::<LIKELY>(cast_slice(moves), count) {
        Some(place) => place,
        None if ON_MCU && count < 2 => 0,
        None if ON_MCU => best_index(&moves[..count]),
        // Out of line, or its vector constants are spilled around every recursive call.
        None => cpu.enable(
            #[inline(always)]
            || best_index(&moves[..count]),
        ),
    };
    let best = moves[place];
    moves.swap(0, place);
    Some(best)
}

/// The index of the last maximum, ignoring the low bytes.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
fn best_index(moves: &[ScoredMove]) -> usize {
    if !ON_MCU {
        // With the index in the low byte, a vectorised maximum finds it.
        let mut key = 0;
        for (place, entry) in moves.iter().enumerate() {
            key = key.max(entry.0 & !0xFF | place as u32);
        }
        return key as usize & 0xFF;
    }
    let (mut bar, mut best) = (0, 0);
    for (place, entry) in moves.iter().enumerate() {
        if entry.0 >= bar {
            (bar, best) = (entry.0 & !0xFF, place);
        }
    }
    best
}

/// Generates moves into `free`, and returns the part that they fill.
#[inline(always)]
pub(super) fn push<'a, G: Game>(
    cpu: impl Cpu,
    position: &G,
    selection: Selection,
    free: &'a mut [ScoredMove],
) -> &'a mut [ScoredMove] {
    let mut sink = StackSink { free, count: 0 };
    position.generate(cpu, selection, &mut sink);
    &mut sink.free[..sink.count]
}

struct StackSink<'a> {
    free: &'a mut [ScoredMove],
    count: usize,
}

impl MoveSink for StackSink<'_> {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self.free[self.count] = ScoredMove::new(mv, 0);
        self.count += 1;
    }
}

/// Out of line, as it is large.
pub(super) fn is_legal<G: Game>(cpu: impl Cpu, position: &G, mv: Move) -> bool {
    cpu.enable(
        #[inline(always)]
        move || position.is_legal_on(cpu, mv),
    )
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;
    use crate::primitives::cpu::{CpuPath, Task};
    use crate::primitives::{Random, Seed};

    /// Picks from the first `.1` moves until none is left.
    struct Drain(Vec<ScoredMove>, usize);

    impl Task for Drain {
        type Output = Vec<u32>;

        fn run<C: Cpu>(mut self, cpu: C) -> Vec<u32> {
            let mut range = 0..self.1;
            core::iter::from_fn(|| {
                Some(pick_best::<TYPICAL_QUIET>(cpu, &mut self.0, &mut range)?.0)
            })
            .collect()
        }
    }

    #[test]
    fn every_path_takes_moves_best_first_and_breaks_ties_alike() {
        let mut random = Random::new(Seed(1));
        for count in 0..2 * TYPICAL_QUIET {
            let mut entry = |_| ScoredMove((random.below(4) << 30 | random.below(512)) as u32);
            let stack: Vec<_> = (0..count + count % 3 * TYPICAL_QUIET).map(&mut entry).collect();
            let order = CpuPath::PORTABLE.run(Drain(stack.clone(), count));
            assert!(order.len() == count && order.is_sorted_by(|one, next| one >> 8 >= next >> 8));
            for path in CpuPath::available() {
                assert_eq!(path.run(Drain(stack.clone(), count)), order, "{path}");
            }
        }
    }
}
