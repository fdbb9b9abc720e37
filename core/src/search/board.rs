//! The resources of a microcontroller board, shared by its firmware and its twin on the host.

use super::{TickRate, Ticks};
use crate::nnue::Network;

/// A microcontroller board. The boards that `broodmate flash` knows are described in
/// `firmware-example/Cargo.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Board {
    /// Its name on the command line.
    pub name: &'static str,
    /// The size of the search memory. Most of the other RAM is stack.
    pub memory_words: usize,
    /// The longest line that is searched. `broodmate flash` checks that the stack has room for it.
    pub plies: usize,
    /// Its speed in ticks a second, estimated from the instruction count of a `hybrid` search.
    pub rate: TickRate,
    /// The cost of an evaluation relative to the rest of the search, in percent of a desktop's.
    pub evaluation_percent: u32,
    /// The size of the evaluation cache: a power of two, up to a third of the memory. A board
    /// searches too few nodes to fill a larger transposition table, so it gains more from this.
    pub eval_cache_words: usize,
    /// The widest network that fits its flash and gains strength; 0 for none.
    pub network_width: usize,
    /// What each hidden unit adds to the cost of an evaluation.
    pub nnue_unit_cost: Ticks,
}

impl Board {
    /// A board that takes no network, and has a desktop's relative costs.
    pub const fn new(
        name: &'static str,
        memory_words: usize,
        plies: usize,
        rate: TickRate,
    ) -> Self {
        Self {
            name,
            memory_words,
            plies,
            rate,
            evaluation_percent: 100,
            eval_cache_words: 1 << (memory_words / 16).ilog2(),
            network_width: 0,
            nnue_unit_cost: Ticks(0),
        }
    }

    /// Whether it uses `network`. If not, it plays by the linear genes alone.
    pub fn takes(&self, network: &Network<'_>) -> bool {
        network.shape().width() <= self.network_width && network.shape().has_only_pieces()
    }

    /// Its cost for an evaluation that costs a desktop `usual`.
    pub(crate) fn eval_cost(&self, usual: Ticks) -> Ticks {
        Ticks((usual.0 as u32 * self.evaluation_percent / 100).into())
    }
}
