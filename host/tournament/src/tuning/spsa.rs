//! SPSA as Fishtest and OpenBench run it.
//!
//! In pair `k` of `N`, `θ + c Δ` plays `θ - c Δ`, where each entry of `Δ` is ±1 at random. Then
//! `θ += a / c * (wins - losses) * Δ`. The gains fall as `c = c_end * (N / k)^γ` and
//! `a = r_end * c_end² * ((A + N) / (A + k))^α`.

use std::collections::VecDeque;

use broodmate_core::{Random, Seed};
use broodmate_formats::parameters::{NumberKind, Parameter};

const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// `A / N`.
const STABILITY: f64 = 0.1;
/// About how many points of its path are kept, for plots.
const PATH_POINTS: u64 = 400;

pub(super) struct Spsa {
    pub parameters: Vec<Parameter>,
    pub pairs: u64,
    pub lag: usize,
    seed: Seed,
    /// The pairs that it has learned from.
    pub updates: u64,
    /// `θ` after each of the last `lag` numbers of updates, the newest first.
    recent: VecDeque<Vec<f64>>,
    /// `θ` after some numbers of updates.
    pub path: Vec<(u64, Vec<f64>)>,
}

impl Spsa {
    pub fn new(parameters: Vec<Parameter>, pairs: u64, lag: usize, seed: Seed) -> Self {
        let start: Vec<f64> = parameters.iter().map(|parameter| parameter.value).collect();
        let (recent, path) = ([start.clone()].into(), vec![(0, start)]);
        Self { parameters, pairs, lag, seed, updates: 0, recent, path }
    }

    /// Forgets every update.
    pub fn restart(&mut self) {
        *self = Self::new(std::mem::take(&mut self.parameters), self.pairs, self.lag, self.seed);
    }

    pub fn values(&self) -> &[f64] {
        &self.recent[0]
    }

    /// `c Δ` of a round, from 0. An integer moves by at least a half.
    fn perturbation(&self, round: u64) -> impl Iterator<Item = f64> {
        let factor = libm::pow(self.pairs as f64 / (round + 1) as f64, GAMMA);
        let mut random = Random::new(self.seed.branch(round));
        self.parameters.iter().map(move |parameter| {
            let least = if parameter.kind == NumberKind::Int { 0.5 } else { 0.0 };
            let size = (parameter.c_end * factor).max(least);
            if random.coin() { size } else { -size }
        })
    }

    /// The values of the two players of a round. They come from `θ` as it was `lag` pairs earlier,
    /// however many have finished since, so that the threads do not change the result.
    pub fn variants(&self, round: u64) -> [Vec<f64>; 2] {
        let age = self.updates.saturating_sub((round + 1).saturating_sub(self.lag as u64));
        let centre = &self.recent[(age as usize).min(self.recent.len() - 1)];
        [1.0, -1.0].map(|sign| {
            // Stochastic rounding, with the same draw for both players.
            let mut random = Random::new(self.seed.branch(round).branch(0));
            let entries = self.parameters.iter().zip(centre).zip(self.perturbation(round));
            let value = |((parameter, centre), shift): ((&Parameter, &f64), f64)| {
                let value = (centre + sign * shift).clamp(parameter.min, parameter.max);
                match parameter.kind {
                    NumberKind::Int => (value + f64::from(random.fraction())).floor(),
                    NumberKind::Float => value,
                }
            };
            entries.map(value).collect()
        })
    }

    /// Learns from a round in which the first player had `lead` more wins than losses.
    pub fn update(&mut self, round: u64, lead: f64) {
        let (pairs, stability) = (self.pairs as f64, STABILITY * self.pairs as f64);
        let factor = libm::pow((stability + pairs) / (stability + (round + 1) as f64), ALPHA);
        let entries = self.parameters.iter().zip(self.values()).zip(self.perturbation(round));
        let moved = entries.map(|((parameter, value), shift)| {
            let gain = parameter.r_end * parameter.c_end.powi(2) * factor;
            (value + gain / shift * lead).clamp(parameter.min, parameter.max)
        });
        let values: Vec<f64> = moved.collect();
        self.updates += 1;
        if self.updates.is_multiple_of(self.pairs.div_ceil(PATH_POINTS)) {
            self.path.push((self.updates, values.clone()));
        }
        self.recent.push_front(values);
        self.recent.truncate(self.lag);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parameter(kind: NumberKind, value: f64) -> Parameter {
        let name = String::new();
        Parameter { name, kind, value, min: 0.0, max: 100.0, c_end: 4.0, r_end: 0.02, line: 1 }
    }

    #[test]
    fn the_last_pair_has_the_gains_that_were_given() {
        let mut spsa = Spsa::new(vec![parameter(NumberKind::Float, 50.0)], 10, 1, Seed(1));
        let [plus, minus] = spsa.variants(9).map(|values| values[0]);
        assert_eq!((plus - minus).abs(), 8.0);
        spsa.update(9, 2.0);
        assert!((spsa.values()[0] - 50.0 - 0.02 * (plus - 50.0) * 2.0).abs() < 1e-12);
    }

    #[test]
    fn it_climbs_a_noisy_hill() {
        let parameters = vec![parameter(NumberKind::Int, 10.0), parameter(NumberKind::Float, 95.0)];
        let (mut spsa, mut random) =
            (Spsa::new(parameters, 20_000, 16, Seed(1)), Random::new(Seed(2)));
        let height = |at: &Vec<f64>| -(at[0] - 40.0).powi(2) - (at[1] - 70.0).powi(2);
        for round in 0..spsa.pairs {
            let [plus, minus] = spsa.variants(round);
            assert_eq!(plus[0].fract(), 0.0);
            let chance = 0.5 + (height(&plus) - height(&minus)) as f32 / 4000.0;
            spsa.update(round, if random.chance(chance) { 1.0 } else { -1.0 });
        }
        assert!(height(&spsa.values().into()) > -25.0, "{:?}", spsa.values());
    }
}
