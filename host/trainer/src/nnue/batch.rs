//! Mini-batches: examples from the replay buffer, backpropagation, and then a step of Adam.

use std::num::NonZeroUsize;

use broodmate_base::parallel_map;
use broodmate_core::Seed;
use broodmate_model::{CacheLine, Searcher};
use bytemuck::Zeroable;

use super::adam::{Adam, Rates};
use super::backprop::{Gradient, Pass};
use super::float_network::FloatNetwork;
use super::game_buffer::{GameBuffer, STRIDE};

/// The games that a batch draws. In chess that is about 5,000 examples.
const BATCH_GAMES: u64 = 512;
/// With more threads, summing their gradients would cost more than they save.
const MAX_THREADS: usize = 8;

/// The number of batches that have as many examples as `games` games have, rounded up.
pub fn batches_for(games: u64) -> u64 {
    (games * STRIDE as u64).div_ceil(BATCH_GAMES)
}

/// Trains a [`FloatNetwork`]. The result does not depend on the number of threads.
pub struct BatchTrainer {
    network: FloatNetwork,
    adam: Adam,
    /// The quantised weights, for the forward pass.
    block: Vec<CacheLine>,
    /// One for each thread.
    gradients: Vec<Vec<Gradient>>,
}

impl BatchTrainer {
    /// A trainer whose momentum starts from zero.
    pub fn new(network: FloatNetwork) -> Self {
        let block = network.block(&network.weights, 0).into_iter().map(CacheLine).collect();
        Self { adam: Adam::new(&network), network, block, gradients: Vec::new() }
    }

    /// Ends the training.
    pub fn into_network(self) -> FloatNetwork {
        self.network
    }

    /// Trains on one batch. The network learns what the linear `evaluator` misses.
    pub fn train(
        &mut self,
        buffer: &GameBuffer,
        evaluator: &Searcher,
        seed: Seed,
        rates: Rates,
        threads: NonZeroUsize,
    ) {
        let (threads, block) = (threads.get().min(MAX_THREADS), bytemuck::cast_slice(&self.block));
        let shape = self.network.shape;
        self.gradients.resize_with(threads, || vec![Gradient::zeroed(); block.len()]);
        parallel_map((0..).zip(&mut self.gradients), |(thread, gradient)| {
            let mut pass = Pass::new(block, gradient, rates.max_error);
            for draw in (thread..BATCH_GAMES).step_by(threads) {
                buffer.draw(seed.branch(draw), evaluator, shape, |example, target| {
                    pass.add_example(example, target);
                });
            }
            pass.finish();
        });
        let (total, others) = self.gradients.split_first_mut().expect("there is a thread");
        for other in others {
            for (total, part) in total.iter_mut().zip(other) {
                *total = total.plus(std::mem::replace(part, Gradient::zeroed()), 1);
            }
        }
        self.adam.step(&mut self.network, total, rates, &mut self.block);
    }
}
