//! Gradient descent on a linear score, by RMSprop.
//!
//! Every sum is taken in one fixed order, so the result is the same on any machine.

use broodmate_core::genome::Parameter;
use broodmate_core::species::BasisTerm;
use broodmate_model::AnySpecies;

use crate::lamarck::buffer::{Sample, Term, expectation};

/// How much of the mean squared gradient one batch replaces.
const FORGETTING: f32 = 0.002;
/// Keeps a rarely seen feature from taking full strides on slight evidence.
const SOFTENING: f32 = 1e-4;

pub struct Descent {
    links: Vec<BasisTerm>,
    /// For each pair of values that starts a link, its place and its parameter.
    sources: Vec<(usize, &'static Parameter)>,
    /// The pull towards zero, in gradient for each mutation step of distance.
    decay: f32,
    weights: Vec<[f32; 2]>,
    by_slot: Vec<[f32; 2]>,
    by_value: Vec<[f32; 2]>,
}

impl Descent {
    pub fn new(species: AnySpecies, decay: f32) -> Self {
        let (links, has_gradient) = (species.basis_terms(), species.has_gradient());
        let loci = species.blueprint().loci().enumerate();
        let sources = loci.filter(|&(place, _)| has_gradient[place]).collect();
        let slots = links.iter().map(|link| link.from.0.max(link.to.0)).max();
        let zeros = vec![[0.0; 2]; slots.map_or(0, |last| usize::from(last) + 1)];
        Self {
            links,
            sources,
            decay,
            weights: zeros.clone(),
            by_slot: zeros.clone(),
            by_value: zeros,
        }
    }

    /// Takes one step down the batch's cross-entropy. Each value moves by about `rate` times its
    /// mutation step; `squares` is the running mean of each one's squared gradient.
    pub fn step(
        &mut self,
        batch: &[Sample<'_>],
        values: &mut [f32],
        squares: &mut [f32],
        rate: f32,
    ) {
        self.find_gradient(batch, values);
        for &(place, parameter) in &self.sources {
            let gradient = self.by_value.as_flattened()[place] / batch.len().max(1) as f32
                + self.decay * values[place] / (parameter.step * parameter.step);
            let square = &mut squares[place];
            *square += FORGETTING * (gradient * gradient - *square);
            let stride = (gradient / (square.sqrt() + SOFTENING)).clamp(-3.0, 3.0);
            values[place] = (values[place] - rate * parameter.step * stride)
                .clamp(parameter.min, parameter.max);
        }
    }

    fn find_gradient(&mut self, batch: &[Sample<'_>], values: &[f32]) {
        self.weights.fill([0.0; 2]);
        let (pairs, _) = values.as_chunks();
        for link in &self.links {
            add(&mut self.weights[link.to.index()], pairs[link.from.index()], link.factor);
        }

        self.by_slot.fill([0.0; 2]);
        for sample in batch {
            let error = expectation(self.score(sample)) - sample.target;
            let pull = sample.blend.map(|share| share * error);
            for term in sample.terms {
                add(&mut self.by_slot[term.slot.index()], pull, term.count.into());
            }
        }

        self.by_value.fill([0.0; 2]);
        for link in &self.links {
            add(&mut self.by_value[link.from.index()], self.by_slot[link.to.index()], link.factor);
        }
    }

    fn score(&self, sample: &Sample<'_>) -> f32 {
        // Four sums side by side fill two vectors, and do not wait for each other.
        let (mut sums, (fours, rest)) = ([[0.0; 2]; 4], sample.terms.as_chunks::<4>());
        let mut include = |terms: &[Term]| {
            for (sum, term) in sums.iter_mut().zip(terms) {
                add(sum, self.weights[term.slot.index()], term.count.into());
            }
        };
        fours.iter().for_each(|four| include(four));
        include(rest);
        let sum = [0, 1].map(|stage| sums.iter().map(|sum| sum[stage]).sum::<f32>());
        sum[0] * sample.blend[0] + sum[1] * sample.blend[1]
    }
}

#[inline]
fn add(sum: &mut [f32; 2], pair: [f32; 2], times: f32) {
    *sum = [sum[0] + pair[0] * times, sum[1] + pair[1] * times];
}
