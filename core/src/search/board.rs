//! The resources of each microcontroller board, shared by its firmware and its twin on the host.

use core::num::NonZeroU32;

use super::{TickRate, Ticks};
use crate::nnue::Network;

/// A microcontroller board.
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
    /// The size of the evaluation cache; a power of two. A board searches too few nodes to fill a
    /// larger transposition table, so it gains more from this cache.
    pub(crate) eval_cache_words: usize,
    /// The widest network that fits its flash and gains strength; 0 for none.
    pub network_width: usize,
    /// What each hidden unit adds to the cost of an evaluation.
    pub(crate) nnue_unit_cost: Ticks,
}

const KIB: usize = 1024 / size_of::<u64>();

const fn rate(ticks_a_second: u32) -> TickRate {
    TickRate(NonZeroU32::new(ticks_a_second).unwrap())
}

impl Board {
    /// A Cortex-M4 at 168 MHz, with 128 KiB of main RAM.
    pub const STM32F405: Self = Self {
        name: "stm32f405",
        memory_words: 96 * KIB,
        plies: 56,
        rate: rate(9_300_000),
        evaluation_percent: 90,
        eval_cache_words: 32 * KIB,
        network_width: 32,
        nnue_unit_cost: Ticks(5),
    };

    /// The first BBC micro:bit: a Cortex-M0 at 16 MHz, with 16 KiB of RAM.
    pub const MICROBIT: Self = Self {
        name: "microbit",
        memory_words: 4 * KIB,
        plies: 15,
        rate: rate(550_000),
        evaluation_percent: 150,
        eval_cache_words: KIB / 4,
        network_width: 0,
        nnue_unit_cost: Ticks(0),
    };

    /// The Raspberry Pi Pico: a Cortex-M0+ at 125 MHz, with 264 KiB of RAM.
    pub const PICO: Self = Self {
        name: "pico",
        memory_words: 208 * KIB,
        plies: 56,
        rate: rate(4_300_000),
        evaluation_percent: 150,
        eval_cache_words: 64 * KIB,
        network_width: 0,
        nnue_unit_cost: Ticks(0),
    };

    /// Whether it uses `network`. If not, it plays by the linear genes alone.
    pub fn takes(&self, network: &Network<'_>) -> bool {
        network.shape().width() <= self.network_width && !network.shape().has_handcrafted()
    }

    /// Its cost for an evaluation that costs a desktop `usual`.
    pub(crate) fn eval_cost(&self, usual: Ticks) -> Ticks {
        Ticks((usual.0 as u32 * self.evaluation_percent / 100).into())
    }
}
