//! The positions of recent games, each with the score it turned out to deserve.

use std::collections::VecDeque;
use std::ops::Range;

use broodmate_core::search::Score;
use broodmate_core::species::{Feature, Slot};
use broodmate_core::{Random, Side};
use broodmate_model::{AnySpecies, Outcome};

/// The score that means odds of e to 1. It fixes the scale of the weights.
const SCORE_SCALE: f32 = 450.0;
/// Bounds the memory of a run, whatever its settings: some 150 MB.
const MAX_FEATURES: usize = 32 << 20;

/// The first side's expected share of the points.
pub fn expectation(score: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-score / SCORE_SCALE))
}

/// A feature, counted from the first side's view.
#[derive(Clone, Copy)]
pub struct Term {
    pub slot: Slot,
    pub count: i16,
}

/// A position as the learner sees it.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub terms: &'a [Term],
    pub blend: [f32; 2],
    pub target: f32,
}

/// Reads each line of cache in `batch`. In a loop this short, many are on their way from memory at once.
pub fn fetch(batch: &[Sample<'_>]) {
    const TERMS_IN_A_LINE: usize = 64 / size_of::<Term>();
    let mut touched = 0;
    for sample in batch {
        for term in sample.terms.iter().step_by(TERMS_IN_A_LINE).chain(sample.terms.last()) {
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

/// The last few steps, oldest first.
#[derive(Default)]
pub struct Buffer(VecDeque<Chunk>);

impl Buffer {
    /// How many steps it holds.
    pub fn steps(&self) -> usize {
        self.0.len()
    }

    /// Adds the quiet positions of a step, and counts them.
    pub fn push(
        &mut self,
        species: AnySpecies,
        outcomes: &[Outcome],
        hindsight: TdTarget,
    ) -> usize {
        let (mut chunk, mut counts) = (Chunk::default(), vec![0; 1 << u16::BITS]);
        for outcome in outcomes {
            let targets = targets(outcome, hindsight);
            species.quiet_positions(outcome, |ply, features, blend| {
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

    /// Forgets all but the last `steps`, and more if memory demands it.
    pub fn keep(&mut self, steps: usize) {
        let mut features: usize = self.0.iter().map(|chunk| chunk.terms.len()).sum();
        while self.0.len() > steps || self.0.len() > 1 && features > MAX_FEATURES {
            features -= self.0.pop_front().map_or(0, |chunk| chunk.terms.len());
        }
    }

    /// A random position of a random step, unless that step had none.
    pub fn sample(&self, random: &mut Random) -> Option<Sample<'_>> {
        let chunk = self.0.get(random.below(self.0.len()))?;
        let Position { terms, blend, target } = random.pick(&chunk.positions)?;
        let terms = &chunk.terms[terms.start as usize..terms.end as usize];
        Some(Sample { terms, blend: *blend, target: *target })
    }
}

impl Chunk {
    /// `counts` is room for one of each slot, and is all zeros before and after.
    fn push(&mut self, features: &[Feature], blend: [f32; 2], target: f32, counts: &mut [i16]) {
        let start = self.terms.len() as u32;
        // The two sides have many features alike, which cancel.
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

/// How much of what came after a position goes into its target.
#[derive(Clone, Copy)]
pub struct TdTarget {
    /// The λ of TD(λ).
    pub lambda: f32,
    /// The share of the game's result, which anchors the scale of the scores.
    pub result_share: f32,
}

/// For each ply that was searched, its own score blended with all that came after it.
pub fn targets(outcome: &Outcome, TdTarget { lambda, result_share }: TdTarget) -> Vec<Option<f32>> {
    let result = f32::from(outcome.verdict.half_points(Side::First)) / 2.0;
    let mut future = result;
    let mut look_back = |score: Score| {
        future = (1.0 - lambda) * expectation(score.to_bits().into()) + lambda * future;
        (1.0 - result_share) * future + result_share * result
    };
    let mut targets: Vec<_> =
        outcome.scores.iter().rev().map(|score| score.map(&mut look_back)).collect();
    targets.reverse();
    targets
}

#[cfg(test)]
mod tests {
    use broodmate_core::game::{Reason, Verdict};

    use super::*;

    #[test]
    fn a_win_fades_backwards_through_level_scores() {
        let scores = vec![None, Some(Score::DRAW), Some(Score::DRAW)];
        let outcome =
            Outcome::new(Vec::new(), scores, Verdict::win(Side::First, Reason::Checkmate), 0);
        let [None, Some(earlier), Some(later)] =
            targets(&outcome, TdTarget { lambda: 0.5, result_share: 0.02 })[..]
        else {
            panic!()
        };
        assert!((later - (0.98 * 0.75 + 0.02)).abs() < 1e-6);
        assert!((earlier - (0.98 * 0.625 + 0.02)).abs() < 1e-6);
    }
}
