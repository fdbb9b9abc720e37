//! The optimiser: Adam with decoupled weight decay (AdamW) and Polyak averaging, over the weights
//! and their [factors](super::factoriser).

use broodmate_core::cpu::CpuPath;
use broodmate_model::CacheLine;
use bytemuck::Zeroable;

use super::backprop::Gradient;
use super::factoriser::{self, Group};
use super::float_network::{FloatLanes, FloatNetwork, quantised};

/// Adam's `1 - β₁`.
const MOMENTUM_RATE: f32 = 0.1;
/// Adam's `1 - β₂`.
const MEAN_SQUARE_RATE: f32 = 0.002;
/// Polyak averaging: `average += AVERAGING / (batches + AVERAGING) * (weight - average)`. The
/// average covers roughly the last `1 / AVERAGING` of the batches.
const AVERAGING: f32 = 10.0;
/// Adam's ε. It is large, so that a rare input does not take full steps on little evidence.
const EPSILON: f32 = 300.0;

/// The hyperparameters of one step.
#[derive(Clone, Copy)]
pub struct Rates {
    /// The learning rate.
    pub learning: f32,
    /// Decoupled weight decay: the step subtracts `learning * weight_decay * weight`.
    pub weight_decay: f32,
    /// Errors in the expected score are clipped to this, as in the Huber loss.
    pub max_error: f32,
    /// The batches behind the weights that training began with. They slow the Polyak average.
    pub earlier_batches: u64,
}

/// The part of Adam's state that is not stored.
pub(crate) struct Adam {
    groups: Vec<Group>,
    /// The first moment: of each weight, and then of each factor.
    momentum: Vec<FloatLanes>,
    factor_rates: Vec<f32>,
    factor_gradients: Vec<Gradient>,
    factor_updates: Vec<FloatLanes>,
}

impl Adam {
    pub fn new(FloatNetwork { shape, patterns, mean_squares, .. }: &FloatNetwork) -> Self {
        let factors = factoriser::factor_lanes(*shape, patterns);
        Self {
            groups: factoriser::groups(*shape, patterns),
            momentum: vec![[0.0; 32]; mean_squares.len()],
            factor_rates: factoriser::factor_rates(*shape, patterns),
            factor_gradients: vec![Gradient::zeroed(); factors],
            factor_updates: vec![[0.0; 32]; factors],
        }
    }

    /// Takes one step, zeroes `gradient`, and writes the quantised weights to `block`.
    pub fn step(
        &mut self,
        network: &mut FloatNetwork,
        gradient: &mut [Gradient],
        Rates { learning: rate, weight_decay, earlier_batches, .. }: Rates,
        block: &mut [CacheLine],
    ) {
        network.batches += 1;
        let (age, size) = (network.batches as f32, network.weights.len());
        // Bias correction: a plain mean until there have been enough batches.
        let mean_square_rate = MEAN_SQUARE_RATE.max(1.0 / age);
        let averaging = AVERAGING / (age + earlier_batches as f32 + AVERAGING);
        CpuPath::best().enable(
            #[inline(always)]
            || {
                for (group, &gradient) in self.groups.iter().zip(&*gradient) {
                    for &factor in &group.factors {
                        self.factor_gradients[factor] =
                            self.factor_gradients[factor].plus(gradient, 1);
                    }
                }
                for factor in 0..self.factor_updates.len() {
                    self.factor_updates[factor] = adam_update(
                        &mut self.factor_gradients[factor],
                        &mut self.momentum[size + factor],
                        &mut network.mean_squares[size + factor],
                        mean_square_rate,
                        self.factor_rates[factor],
                    );
                }
                for (index, group) in self.groups.iter().enumerate().skip(1) {
                    let mut update = adam_update(
                        &mut gradient[index],
                        &mut self.momentum[index],
                        &mut network.mean_squares[index],
                        mean_square_rate,
                        group.rate,
                    );
                    for &factor in &group.factors {
                        let shared = self.factor_updates[factor];
                        for lane in 0..32 {
                            update[lane] += shared[lane];
                        }
                    }
                    let (mut weights, mut average) =
                        (network.weights[index], network.average[index]);
                    for lane in 0..32 {
                        let weight =
                            weights[lane] - rate * (update[lane] + weight_decay * weights[lane]);
                        weights[lane] = weight.max(-group.limit).min(group.limit);
                        average[lane] += averaging * (weights[lane] - average[lane]);
                    }
                    (network.weights[index], network.average[index]) = (weights, average);
                    block[index].0 = quantised(&weights);
                }
            },
        );
    }
}

/// Moves `gradient` into both moments, and returns `scale * momentum / (sqrt(mean_square) + ε)`.
#[inline(always)]
fn adam_update(
    gradient: &mut Gradient,
    momentum: &mut FloatLanes,
    mean_squares: &mut FloatLanes,
    mean_square_rate: f32,
    scale: f32,
) -> FloatLanes {
    let Gradient(gradients) = std::mem::replace(gradient, Gradient::zeroed());
    let (mut first, mut second, mut update) = (*momentum, *mean_squares, [0.0; 32]);
    for lane in 0..32 {
        // The offset keeps both moments from decaying into subnormal numbers, which are slow.
        let gradient = gradients[lane] as f32 + 1e-6;
        first[lane] += MOMENTUM_RATE * (gradient - first[lane]);
        second[lane] += mean_square_rate * (gradient * gradient - second[lane]);
        update[lane] = scale * first[lane] / (second[lane].sqrt() + EPSILON);
    }
    (*momentum, *mean_squares) = (first, second);
    update
}
