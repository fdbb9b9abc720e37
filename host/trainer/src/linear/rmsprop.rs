//! RMSprop for the linear evaluation weights.
//!
//! Every sum is taken in a fixed order, so the result is the same on any machine.

use broodmate_core::Random;
use broodmate_core::genome::Parameter;
use broodmate_core::species::BasisTerm;
use broodmate_model::{AnySpecies, Frozen};

use super::replay_buffer::{ReplayBuffer, Sample, Term, prefetch};
use crate::td_target::expected_score;

const BATCH_SIZE: usize = 256;
/// RMSprop's `1 - β`: `mean_square += MEAN_SQUARE_RATE * (gradient² - mean_square)`.
const MEAN_SQUARE_RATE: f32 = 0.002;
/// RMSprop's ε. It is large, so that a rare feature does not take full steps on little evidence.
const EPSILON: f32 = 1e-4;

/// The optimiser of one species' linear weights.
pub struct RmsProp {
    /// The linear map from genome values to feature weights.
    basis: Vec<BasisTerm>,
    /// The index and the parameter of each value that has a gradient.
    trained: Vec<(usize, &'static Parameter)>,
    /// L2 regularisation: adds `weight_decay * value / mutation_step²` to the gradient.
    weight_decay: f32,
    max_error: f32,
    /// The weight of each feature slot, in each of the two game phases.
    weights: Vec<[f32; 2]>,
    slot_gradient: Vec<[f32; 2]>,
    value_gradient: Vec<[f32; 2]>,
}

impl RmsProp {
    /// An optimiser with this L2 `weight_decay`, which leaves the `frozen` values alone.
    pub fn new(species: AnySpecies, weight_decay: f32, frozen: &Frozen) -> Self {
        let (basis, has_gradient) = (species.basis_terms(), species.has_gradient());
        let loci = species.blueprint().loci().enumerate();
        let trained =
            loci.filter(|&(index, _)| has_gradient[index] && !frozen.contains(index)).collect();
        let slots = basis.iter().map(|term| term.from.0.max(term.to.0)).max();
        let zeros = vec![[0.0; 2]; slots.map_or(0, |last| usize::from(last) + 1)];
        Self {
            basis,
            trained,
            weight_decay,
            max_error: species.learning().max_error,
            weights: zeros.clone(),
            slot_gradient: zeros.clone(),
            value_gradient: zeros,
        }
    }

    /// Trains `values` on about `count` samples of `buffer`.
    pub fn train(
        &mut self,
        buffer: &ReplayBuffer,
        count: usize,
        values: &mut [f32],
        mean_squares: &mut [f32],
        rate: f32,
        random: &mut Random,
    ) {
        let mut batch = Vec::with_capacity(BATCH_SIZE);
        for _ in 0..count.div_ceil(BATCH_SIZE) {
            batch.clear();
            batch.extend((0..BATCH_SIZE).filter_map(|_| buffer.sample(random)));
            prefetch(&batch);
            self.step(&batch, values, mean_squares, rate);
        }
    }

    /// One RMSprop step on the batch's cross-entropy:
    /// `value -= rate * mutation_step * clamp(gradient / (sqrt(mean_square) + ε), -3, 3)`.
    fn step(
        &mut self,
        batch: &[Sample<'_>],
        values: &mut [f32],
        mean_squares: &mut [f32],
        rate: f32,
    ) {
        self.compute_gradient(batch, values);
        for &(index, parameter) in &self.trained {
            let gradient = self.value_gradient.as_flattened()[index] / batch.len().max(1) as f32
                + self.weight_decay * values[index] / (parameter.step * parameter.step);
            let mean_square = &mut mean_squares[index];
            *mean_square += MEAN_SQUARE_RATE * (gradient * gradient - *mean_square);
            let update = (gradient / (mean_square.sqrt() + EPSILON)).clamp(-3.0, 3.0);
            values[index] = (values[index] - rate * parameter.step * update)
                .clamp(parameter.min, parameter.max);
        }
    }

    /// Sums the gradient of the cross-entropy over `batch` into `value_gradient`.
    fn compute_gradient(&mut self, batch: &[Sample<'_>], values: &[f32]) {
        self.weights.fill([0.0; 2]);
        let (pairs, _) = values.as_chunks();
        for term in &self.basis {
            add_scaled(&mut self.weights[term.to.index()], pairs[term.from.index()], term.factor);
        }

        self.slot_gradient.fill([0.0; 2]);
        for sample in batch {
            let error = expected_score(self.score(sample)) - sample.target;
            let error = error.clamp(-self.max_error, self.max_error);
            let gradient = sample.blend.map(|share| share * error);
            for term in sample.terms {
                add_scaled(&mut self.slot_gradient[term.slot.index()], gradient, term.count.into());
            }
        }

        self.value_gradient.fill([0.0; 2]);
        for term in &self.basis {
            add_scaled(
                &mut self.value_gradient[term.from.index()],
                self.slot_gradient[term.to.index()],
                term.factor,
            );
        }
    }

    fn score(&self, sample: &Sample<'_>) -> f32 {
        // Four independent accumulators let the loop vectorise and pipeline.
        let (mut sums, (fours, rest)) = ([[0.0; 2]; 4], sample.terms.as_chunks::<4>());
        let mut include = |terms: &[Term]| {
            for (sum, term) in sums.iter_mut().zip(terms) {
                add_scaled(sum, self.weights[term.slot.index()], term.count.into());
            }
        };
        fours.iter().for_each(|four| include(four));
        include(rest);
        let sum = [0, 1].map(|phase| sums.iter().map(|sum| sum[phase]).sum::<f32>());
        sum[0] * sample.blend[0] + sum[1] * sample.blend[1]
    }
}

#[inline]
fn add_scaled(sum: &mut [f32; 2], pair: [f32; 2], factor: f32) {
    *sum = [sum[0] + pair[0] * factor, sum[1] + pair[1] * factor];
}
