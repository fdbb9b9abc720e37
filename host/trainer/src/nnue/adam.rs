//! The network's float weights, and their optimiser: Adam with decoupled weight decay (AdamW) and
//! Polyak averaging.

use std::collections::VecDeque;
use std::num::NonZeroUsize;

use broodmate_base::parallel_map;
use broodmate_core::Random;
use broodmate_core::cpu::CpuPath;
use broodmate_core::nnue::{Lanes, MAX_OUTPUT, ONE, Shape};
use broodmate_model::CacheLine;
use bytemuck::Zeroable;
use serde::{Deserialize, Serialize};

use super::backprop::{self, Gradient};
use super::examples::Example;

const BATCH_SIZE: usize = 4096;
/// Adam's `1 - β₁`.
const MOMENTUM_RATE: f32 = 0.1;
/// Adam's `1 - β₂`.
const MEAN_SQUARE_RATE: f32 = 0.002;
/// Polyak averaging: `average += AVERAGING / (batches + AVERAGING) * (weight - average)`. The
/// average covers roughly the last `1 / AVERAGING` of the batches.
const AVERAGING: f32 = 10.0;
/// Decoupled weight decay: each step subtracts `rate * WEIGHT_DECAY * weight`.
const WEIGHT_DECAY: f32 = 0.0015;
/// Adam's ε. It is large, so that a rare input does not take full steps on little evidence.
const EPSILON: f32 = 100.0;
/// Weights are clipped to this, so that an accumulator of 64 pieces fits 16 bits.
const MAX_WEIGHT: f32 = 500.0;

type FloatLanes = [f32; 32];

/// A network in training. Each vector has the layout and the units of a quantised network.
#[derive(Serialize, Deserialize)]
pub struct FloatNetwork {
    weights: Vec<FloatLanes>,
    /// The Polyak average, which is what plays. It is less noisy than the weights, and reflects
    /// more games than the replay buffer holds.
    average: Vec<FloatLanes>,
    /// Adam's second moment. The first moment starts from zero in each training round.
    mean_squares: Vec<FloatLanes>,
    batches: u64,
}

/// The rates for one batch.
#[derive(Clone, Copy)]
struct Rates {
    learning: f32,
    mean_square: f32,
    averaging: f32,
}

impl FloatNetwork {
    /// Random initialisation. Positive biases make the units start active, and small output weights
    /// leave the evaluation almost unchanged.
    pub fn new(shape: Shape, random: &mut Random) -> Self {
        let mut weights = vec![[0.0; 32]; shape.size()];
        for (index, weights) in weights.iter_mut().enumerate() {
            let size = if index < shape.outputs(0).start { 12.0 } else { 2.0 };
            weights.fill_with(|| random.laplace(size));
        }
        weights[shape.biases()].fill([f32::from(ONE) / 4.0; 32]);
        Self {
            average: weights.clone(),
            mean_squares: vec![[0.0; 32]; shape.size()],
            weights,
            batches: 0,
        }
    }

    /// Whether it is a network of this shape.
    pub fn has_shape(&self, shape: Shape) -> bool {
        [&self.weights, &self.average, &self.mean_squares]
            .iter()
            .all(|vector| vector.len() == shape.size())
    }

    /// The network that plays, with `games` in its header.
    pub fn quantised_average(&self, shape: Shape, games: u32) -> Vec<Lanes> {
        let mut block: Vec<Lanes> = self.average.iter().map(quantised).collect();
        block[0] = shape.header(games);
        block
    }

    /// Trains on about `count` examples, each a random one of a random shard.
    pub fn train(
        &mut self,
        shape: Shape,
        shards: &VecDeque<Vec<Example>>,
        count: usize,
        random: &mut Random,
        rate: f32,
        threads: NonZeroUsize,
    ) {
        let mut draw = || {
            let shard = shards.get(random.below(shards.len()))?;
            random.pick(shard)
        };
        // With smaller chunks, summing the threads' gradients would cost more than the threads
        // save.
        let chunk_size = BATCH_SIZE.div_ceil(threads.get()).max(512);
        let mut gradients =
            vec![vec![Gradient::zeroed(); shape.size()]; BATCH_SIZE.div_ceil(chunk_size)];
        let mut block: Vec<CacheLine> =
            self.weights.iter().map(|lanes| CacheLine(quantised(lanes))).collect();
        block[0].0 = shape.header(0);
        let (mut batch, mut momentum) = (Vec::new(), vec![[0.0; 32]; shape.size()]);
        for _ in 0..count.div_ceil(BATCH_SIZE) {
            batch.clear();
            // Copying in a separate loop lets the cache misses overlap.
            let drawn: Vec<&Example> = (0..BATCH_SIZE).filter_map(|_| draw()).collect();
            batch.extend(drawn.into_iter().copied());
            parallel_map(batch.chunks(chunk_size).zip(&mut gradients), |(batch, gradient)| {
                backprop::add_gradient(bytemuck::cast_slice(&block), batch, gradient);
            });

            self.batches += 1;
            let age = self.batches as f32;

            let rates = Rates {
                learning: rate,
                // Bias correction: a plain mean until there have been enough batches.
                mean_square: MEAN_SQUARE_RATE.max(1.0 / age),
                averaging: AVERAGING / (age + AVERAGING),
            };
            CpuPath::best().enable(
                #[inline(always)]
                || {
                    for index in shape.biases().start..shape.size() {
                        let mut total = Gradient::zeroed();
                        for gradient in &mut gradients {
                            total = total
                                .plus(std::mem::replace(&mut gradient[index], Gradient::zeroed()));
                        }
                        let limit = if index < shape.outputs(0).start {
                            MAX_WEIGHT
                        } else {
                            MAX_OUTPUT.into()
                        };
                        block[index].0 =
                            self.adam_step(index, total, &mut momentum[index], rates, limit);
                    }
                },
            );
        }
    }

    /// Updates one group of weights and returns them quantised:
    /// `weight -= rate * (momentum / (sqrt(mean_square) + ε) + WEIGHT_DECAY * weight)`.
    #[inline(always)]
    fn adam_step(
        &mut self,
        index: usize,
        Gradient(gradients): Gradient,
        momentum: &mut FloatLanes,
        rates: Rates,
        limit: f32,
    ) -> Lanes {
        let (mut weights, mut average, mut mean_squares) =
            (self.weights[index], self.average[index], self.mean_squares[index]);
        for lane in 0..32 {
            // The offset keeps both moments from decaying into subnormal numbers, which are slow.
            let gradient = gradients[lane] as f32 + 1e-6;
            momentum[lane] += MOMENTUM_RATE * (gradient - momentum[lane]);
            mean_squares[lane] += rates.mean_square * (gradient * gradient - mean_squares[lane]);
            let update = momentum[lane] / (mean_squares[lane].sqrt() + EPSILON)
                + WEIGHT_DECAY * weights[lane];
            weights[lane] = (weights[lane] - rates.learning * update).clamp(-limit, limit);
            average[lane] += rates.averaging * (weights[lane] - average[lane]);
        }
        (self.weights[index], self.average[index], self.mean_squares[index]) =
            (weights, average, mean_squares);
        quantised(&weights)
    }
}

/// Rounds to integers. Adding 1.5 × 2²³ leaves the nearest integer in the low bits, and unlike a
/// cast it vectorises.
#[inline(always)]
fn quantised(weights: &FloatLanes) -> Lanes {
    let mut lanes = [0; 32];
    for lane in 0..32 {
        lanes[lane] = (weights[lane] + 12_582_912.0).to_bits() as i16;
    }
    lanes
}
