//! A player with all that it needs to move on a device.

use core::fmt;
use core::time::Duration;

use bytemuck::Pod;

use super::image::{Fault, Stored};
use super::{GameState, LoadedPlayer, Thinking};
use crate::game::Game;
use crate::game::chess::Chess;
use crate::nnue::{self, Shape};
use crate::primitives::Seed;
use crate::primitives::cpu::ON_MCU;
use crate::search::{Evaluator, Level, Limits, Memory};
use crate::species::Species;
use crate::species::hybrid::Hybrid;

/// The most stack that a search may take, beside what the caller's clock, callback and interrupts
/// take. On an MCU the search watches the stack pointer, and ends a line where the budget does.
/// A ply takes about 500 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct StackBudget(usize);

impl StackBudget {
    /// The least for this build, most of which is for the root and for a network's accumulators.
    pub const MIN: Self = Self::bytes(8192 + if nnue::ENABLED { 16 * Shape::MAX_WIDTH } else { 0 });

    /// What the last ply, an evaluation and the checks of the clock take below the limit.
    const LEAF_BYTES: usize = if nnue::HANDCRAFTED_ENABLED { 4608 } else { 3072 };

    /// A budget in bytes.
    pub const fn bytes(bytes: usize) -> Self {
        Self(bytes)
    }

    /// A budget in KiB.
    pub const fn kib(kibibytes: usize) -> Self {
        Self(kibibytes.saturating_mul(1024))
    }
}

/// Why an [`Engine`] could not be loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes are not a player that this build can run.
    Player(Fault),
    /// The memory has fewer words than this.
    Memory(usize),
    /// The stack budget is below [`StackBudget::MIN`].
    Stack,
    /// The build is for an MCU and has `opt-level = 0`, whose stack frames would not fit.
    Unoptimised,
}

impl From<Fault> for LoadError {
    fn from(fault: Fault) -> Self {
        Self::Player(fault)
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player(fault) => write!(out, "{fault}; write it with `broodmate export --embed`"),
            Self::Memory(words) => write!(out, "the memory is too small; give it {words} words"),
            Self::Stack => {
                write!(out, "the stack budget is too small; give it {} bytes", StackBudget::MIN.0)
            }
            Self::Unoptimised => out.write_str("the build is not optimised; set `opt-level = 2`"),
        }
    }
}

impl core::error::Error for LoadError {}

/// A player with its memory, its stack budget and a real clock `C`. The [module](super) has an
/// example.
pub struct Engine<'a, C, G = Chess> {
    /// How well it plays; at full strength, by default.
    pub level: Level,
    /// How long it may think; three seconds a move, by default. A low level needs far less.
    pub limits: Limits,
    /// What decides its book moves and a level's mistakes. By default that is the clock's reading
    /// at each move, and so the user's timing. Set it anew for each game from a source of entropy,
    /// or fix it to repeat a game.
    pub seed: Option<Seed>,
    /// The player. Replace its book with an empty one to play without.
    pub player: LoadedPlayer<'a, G>,
    pub(super) words: &'a mut [u64],
    /// The stack that a search may take before its lines end.
    pub(super) stack_bytes: usize,
    pub(super) clock: C,
}

impl<'a, C: FnMut() -> Duration> Engine<'a, C> {
    /// Loads a chess player of the default species, with its network and its book.
    ///
    /// - `player` is what `broodmate export --embed` wrote, at any alignment. It is read in place,
    ///   except that 3.2 KB are copied to `memory` unless its address is a multiple of 4.
    /// - `memory` is for the search: 4 KiB besides that copy, or more for more strength.
    /// - `clock` gives the time since any fixed moment.
    pub fn load(
        player: &'a [u8],
        memory: &'a mut [u64],
        stack: StackBudget,
        clock: C,
    ) -> Result<Self, LoadError> {
        Self::new(load_hybrid(player, memory)?, stack, clock)
    }
}

impl<'a, C: FnMut() -> Duration, G: Game> Engine<'a, C, G> {
    /// As [`load`](Engine::load), for a player of species `S`. That can be any but `classic`.
    pub fn load_as<S: Species<Game = G, Phenotype: Pod + Evaluator>>(
        player: &'a [u8],
        memory: &'a mut [u64],
        stack: StackBudget,
        clock: C,
    ) -> Result<Self, LoadError> {
        Self::new(load::<S>(player, memory)?, stack, clock)
    }

    fn new(
        (player, words): Loaded<'a, G>,
        stack: StackBudget,
        clock: C,
    ) -> Result<Self, LoadError> {
        if ON_MCU && cfg!(unoptimised) {
            return Err(LoadError::Unoptimised);
        } else if stack < StackBudget::MIN {
            return Err(LoadError::Stack);
        }
        words.fill(0);
        let limits = Limits::move_time(Duration::from_secs(3));
        let stack_bytes = stack.0 - StackBudget::LEAF_BYTES;
        Ok(Self { level: Level::FULL, limits, seed: None, player, words, stack_bytes, clock })
    }

    /// Prepares to choose a move in `game`, at the engine's level.
    pub fn think<'t>(&'t mut self, game: &'t GameState<G>) -> Thinking<'t, 'a, C, G> {
        Thinking { level: self.level, engine: self, game }
    }

    /// The same, at full strength.
    pub fn hint<'t>(&'t mut self, game: &'t GameState<G>) -> Thinking<'t, 'a, C, G> {
        Thinking { level: Level::FULL, engine: self, game }
    }
}

/// A player, and the memory that is left for its search.
type Loaded<'a, G> = (LoadedPlayer<'a, G>, &'a mut [u64]);

/// On an MCU the search is compiled here, with the optimisation that `build.rs` saw. On a desktop
/// it is compiled only if it is used.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline)]
fn load_hybrid<'a>(image: &'a [u8], memory: &'a mut [u64]) -> Result<Loaded<'a, Chess>, LoadError> {
    load::<Hybrid>(image, memory)
}

fn load<'a, S: Species<Phenotype: Pod>>(
    image: &'a [u8],
    memory: &'a mut [u64],
) -> Result<Loaded<'a, S::Game>, LoadError> {
    let stored = Stored::read(image)?;
    let mut phenotype = stored.phenotype::<S>()?;
    let is_aligned = phenotype.as_ptr().cast::<S::Phenotype>().is_aligned();
    let copied_words = if is_aligned { 0 } else { phenotype.len().div_ceil(size_of::<u64>()) };
    if memory.len() < Memory::MIN_WORDS + copied_words {
        return Err(LoadError::Memory(Memory::MIN_WORDS + copied_words));
    }
    let (copy, words) = memory.split_at_mut(copied_words);
    if !is_aligned {
        let copy = &mut bytemuck::cast_slice_mut(copy)[..phenotype.len()];
        copy.copy_from_slice(phenotype);
        phenotype = copy;
    }
    Ok((stored.load_from::<S>(phenotype)?, words))
}
