//! The replay buffer: the quiet positions of recent games, each with its TD(λ) target.

use std::collections::VecDeque;
use std::ops::Range;

use broodmate_core::Random;
use broodmate_core::species::{Feature, Slot};
use broodmate_model::{AnySpecies, Outcome};

use crate::td_target::{TdTarget, targets};

/// Limits the buffer to about 150 MB, whatever the settings.
const MAX_FEATURES: usize = 32 << 20;

/// One non-zero feature: the first side's count minus the second side's.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub slot: Slot,
    pub count: i16,
}

/// A training position: sparse features, the weights of the two game phases, and the target.
#[derive(Clone, Copy)]
pub(crate) struct Sample<'a> {
    pub terms: &'a [Term],
    pub blend: [f32; 2],
    pub target: f32,
}

/// Prefetches `batch` by reading each of its cache lines. The loop is short enough for the cache
/// misses to overlap.
pub(crate) fn prefetch(batch: &[Sample<'_>]) {
    const TERMS_PER_CACHE_LINE: usize = 64 / size_of::<Term>();
    let mut touched = 0;
    for sample in batch {
        for term in sample.terms.iter().step_by(TERMS_PER_CACHE_LINE).chain(sample.terms.last()) {
            touched ^= term.count;
        }
    }
    std::hint::black_box(touched);
}

struct Position {
    terms: Range<u32>,
    blend: [f32; 2],
    target: f32,
}

/// The positions of one step.
#[derive(Default)]
struct Chunk {
    positions: Vec<Position>,
    terms: Vec<Term>,
}

/// The positions of the last few steps, oldest first.
#[derive(Default)]
pub struct ReplayBuffer(VecDeque<Chunk>);

impl ReplayBuffer {
    /// The number of steps in the buffer.
    pub fn steps(&self) -> usize {
        self.0.len()
    }

    /// Adds the quiet positions of a step, and returns how many there were.
    pub fn push(
        &mut self,
        species: AnySpecies,
        outcomes: &[Outcome],
        td_target: TdTarget,
    ) -> usize {
        let (mut chunk, mut counts) = (Chunk::default(), vec![0; 1 << u16::BITS]);
        for outcome in outcomes {
            let targets = targets(outcome, td_target);
            species.quiet_positions(outcome, &mut |ply, features, blend| {
                if let Some(&Some(target)) = targets.get(ply) {
                    chunk.push(features, blend, target, &mut counts);
                }
            });
        }
        chunk.terms.shrink_to_fit();
        let added = chunk.positions.len();
        self.0.push_back(chunk);
        added
    }

    /// Drops the oldest steps until at most `steps` remain and they fit the limit on memory.
    pub fn truncate(&mut self, steps: usize) {
        let mut features: usize = self.0.iter().map(|chunk| chunk.terms.len()).sum();
        while self.0.len() > steps || self.0.len() > 1 && features > MAX_FEATURES {
            features -= self.0.pop_front().map_or(0, |chunk| chunk.terms.len());
        }
    }

    /// A random position of a random step, or `None` if that step has no positions.
    pub(crate) fn sample(&self, random: &mut Random) -> Option<Sample<'_>> {
        let chunk = self.0.get(random.below(self.0.len()))?;
        let Position { terms, blend, target } = random.pick(&chunk.positions)?;
        let terms = &chunk.terms[terms.start as usize..terms.end as usize];
        Some(Sample { terms, blend: *blend, target: *target })
    }
}

impl Chunk {
    /// `counts` is scratch space with one entry for each slot. It is all zeros before and after.
    fn push(&mut self, features: &[Feature], blend: [f32; 2], target: f32, counts: &mut [i16]) {
        let start = self.terms.len() as u32;
        // Features that both sides have cancel out.
        for &Feature { side, slot, count } in features {
            let sum = &mut counts[slot.index()];
            *sum = sum.saturating_add(count * side.sign() as i16);
        }
        let terms = features.iter().map(|&Feature { slot, .. }| Term {
            slot,
            count: std::mem::take(&mut counts[slot.index()]),
        });
        self.terms.extend(terms.filter(|term| term.count != 0));
        self.positions.push(Position { terms: start..self.terms.len() as u32, blend, target });
    }
}
