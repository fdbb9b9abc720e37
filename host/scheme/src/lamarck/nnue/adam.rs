//! A network in reals, and its steps of Adam.

use std::num::NonZeroUsize;

use broodmate_base::parallel_map;
use broodmate_core::Random;
use broodmate_core::cpu::CpuPath;
use broodmate_core::nnue::{Lanes, MAX_OUTPUT, ONE, Shape};
use broodmate_model::CacheLine;
use bytemuck::Zeroable;
use serde::{Deserialize, Serialize};

use super::backprop::{self, Slopes};
use super::examples::Example;

const BATCH: usize = 4096;
/// How much of the mean gradient one batch replaces, and how much of its mean square.
const FORGETTING: [f32; 2] = [0.1, 0.002];
/// The network that plays averages about the last part in this many of the batches.
const AVERAGING: f32 = 10.0;
/// The pull of a weight towards zero, in strides for each unit of its size.
const DECAY: f32 = 0.0015;
/// Keeps a rarely seen input from taking full strides on slight evidence.
const SOFTENING: f32 = 100.0;
/// A weight of 64 pieces together still fits 16 bits.
const MAX_WEIGHT: f32 = 500.0;

type Reals = [f32; 32];

/// Each vector is laid out as a network's block, and in its units.
#[derive(Serialize, Deserialize)]
pub struct FloatNetwork {
    weights: Vec<Reals>,
    /// What plays: it is smoother than the weights, and remembers more games than the buffer holds.
    average: Vec<Reals>,
    squares: Vec<Reals>,
    batches: u64,
}

/// What one batch does to every weight.
#[derive(Clone, Copy)]
struct Stride {
    rate: f32,
    forgetting: f32,
    averaging: f32,
}

impl FloatNetwork {
    /// Its units differ at random and are a little on, and its outputs are too small to matter.
    pub fn new(shape: Shape, random: &mut Random) -> Self {
        let mut weights = vec![[0.0; 32]; shape.size()];
        for (place, weights) in weights.iter_mut().enumerate() {
            let size = if place < shape.outputs(0).start { 12.0 } else { 2.0 };
            weights.fill_with(|| random.laplace(size));
        }
        weights[shape.biases()].fill([f32::from(ONE) / 4.0; 32]);
        Self {
            average: weights.clone(),
            squares: vec![[0.0; 32]; shape.size()],
            weights,
            batches: 0,
        }
    }

    pub fn has_shape(&self, shape: Shape) -> bool {
        [&self.weights, &self.average, &self.squares].iter().all(|own| own.len() == shape.size())
    }

    /// The block that plays.
    pub fn network(&self, shape: Shape, games: u32) -> Vec<Lanes> {
        let mut block: Vec<Lanes> = self.average.iter().map(quantised).collect();
        block[0] = shape.header(games);
        block
    }

    /// Descends on about `count` examples from `draw`.
    pub fn study<'a>(
        &mut self,
        shape: Shape,
        count: usize,
        mut draw: impl FnMut() -> Option<&'a Example>,
        rate: f32,
        threads: NonZeroUsize,
    ) {
        // A smaller share would cost more to add up than it saves.
        let share = BATCH.div_ceil(threads.get()).max(512);
        let mut gradients = vec![vec![Slopes::zeroed(); shape.size()]; BATCH.div_ceil(share)];
        let mut block: Vec<CacheLine> =
            self.weights.iter().map(|own| CacheLine(quantised(own))).collect();
        block[0].0 = shape.header(0);
        let (mut batch, mut momenta) = (Vec::new(), vec![[0.0; 32]; shape.size()]);
        for _ in 0..count.div_ceil(BATCH) {
            batch.clear();
            // Copied in a loop of their own, the examples are fetched from memory many at a time.
            let drawn: Vec<&Example> = (0..BATCH).filter_map(|_| draw()).collect();
            batch.extend(drawn.into_iter().copied());
            parallel_map(batch.chunks(share).zip(&mut gradients), |(batch, gradient)| {
                backprop::add(bytemuck::cast_slice(&block), batch, gradient);
            });

            self.batches += 1;
            let age = self.batches as f32;

            let stride = Stride {
                rate,
                forgetting: FORGETTING[1].max(1.0 / age),
                averaging: AVERAGING / (age + AVERAGING),
            };
            CpuPath::best().enable(
                #[inline(always)]
                || {
                    for place in shape.biases().start..shape.size() {
                        let mut total = Slopes::zeroed();
                        for gradient in &mut gradients {
                            total = total
                                .plus(std::mem::replace(&mut gradient[place], Slopes::zeroed()));
                        }
                        let limit = if place < shape.outputs(0).start {
                            MAX_WEIGHT
                        } else {
                            MAX_OUTPUT.into()
                        };
                        block[place].0 =
                            self.descend(place, total, &mut momenta[place], stride, limit);
                    }
                },
            );
        }
    }

    #[inline(always)]
    fn descend(
        &mut self,
        place: usize,
        Slopes(slopes): Slopes,
        momenta: &mut Reals,
        stride: Stride,
        limit: f32,
    ) -> Lanes {
        let (mut weights, mut average, mut squares) =
            (self.weights[place], self.average[place], self.squares[place]);
        for lane in 0..32 {
            // Neither mean may decay into the subnormal numbers, which are slow.
            let slope = slopes[lane] as f32 + 1e-6;
            momenta[lane] += FORGETTING[0] * (slope - momenta[lane]);
            squares[lane] += stride.forgetting * (slope * slope - squares[lane]);
            let pull = momenta[lane] / (squares[lane].sqrt() + SOFTENING) + DECAY * weights[lane];
            weights[lane] = (weights[lane] - stride.rate * pull).clamp(-limit, limit);
            average[lane] += stride.averaging * (weights[lane] - average[lane]);
        }
        (self.weights[place], self.average[place], self.squares[place]) =
            (weights, average, squares);
        quantised(&weights)
    }
}

/// Adding 1.5 × 2²³ leaves the nearest integer in the low bits, and vectorises where a cast does not.
#[inline(always)]
fn quantised(weights: &Reals) -> Lanes {
    let mut lanes = [0; 32];
    for lane in 0..32 {
        lanes[lane] = (weights[lane] + 12_582_912.0).to_bits() as i16;
    }
    lanes
}
