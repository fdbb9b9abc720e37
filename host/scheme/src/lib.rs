//! Breeding schemes: who plays whom, and what is bred from the results.
//!
//! | Module | Schemes | Techniques |
//! |---|---|---|
//! | `lamarck` | `lamarck` | SPSA, Texel-style tuning on TD(λ) targets, NNUE training |
//! | `es` | `es` | An evolution strategy: SPSA alone |
//! | `pool` | `pool` | An island-model genetic algorithm with binary tournament selection |
//! | `generational` | `ffa`, `rps`, `elitist` | Truncation or roulette selection |
//! | `generational` | `crowding`, `eigenrank` | Crowding; roulette selection by eigenrank |

mod against;
mod archetype;
mod conditions;
mod es;
mod founders;
mod generational;
mod lamarck;
mod pool;
mod start;

use std::num::NonZeroUsize;

use broodmate_base::{Error, Result};
use broodmate_core::Seed;
use broodmate_core::search::{Board, Timer};
use broodmate_model::{AnySpecies, Individual, Outcome, Settings, Step};
use broodmate_play::Job;
use broodmate_store::{Archive, damaged};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use against::Against;
pub use archetype::archetype;
pub use founders::Founders;
pub use lamarck::Pretrainer;
pub use start::Start;

use generational::{Crowding, Eigenrank, Elitist, Ffa};
use lamarck::Lamarck;
use pool::Pool;

/// What a scheme is made from.
pub struct Setup<'a> {
    /// The species to breed.
    pub species: AnySpecies,
    /// The root of all the scheme's randomness.
    pub seed: Seed,
    /// How the scheme's games measure time.
    pub timer: Timer,
    /// The microcontroller board to breed for, if any.
    pub board: Option<&'static Board>,
    /// The run's settings, from which the scheme reads its own.
    pub settings: &'a mut Settings,
    /// What a new run of `pool` starts from.
    pub founders: Founders,
    /// See [`take_start`](Self::take_start).
    pub start: &'a mut Start,
}

impl Setup<'_> {
    /// The origin and the frozen genes. A scheme that does not take them refuses `from` and `freeze`.
    pub fn take_start(&mut self) -> Start {
        std::mem::take(self.start)
    }
}

/// A training algorithm.
///
/// A scheme must be a pure function of its setup and of the outcomes it is given. That makes a run
/// the same on any number of threads, and a resumed run equal to an unbroken one.
pub trait Scheme {
    /// Reads the scheme's settings. Either [`found`](Self::found) or [`restore`](Self::restore) is
    /// called next.
    fn new(setup: Setup<'_>) -> Result<Self>
    where
        Self: Sized;

    /// Makes the first population of a new run.
    fn found(&mut self, archive: &Archive) -> Result<()>;

    /// How many steps may be playing while the next one is bred. It may grow during a run.
    fn lag(&self) -> u64 {
        0
    }

    /// Sets how many threads [`breed`](Self::breed) may use. This must not change what it breeds.
    fn use_threads(&mut self, _threads: NonZeroUsize) {}

    /// The games of `step`, which is the next to be bred or up to [`lag`](Self::lag) after it. The
    /// answer must not depend on which of those it is.
    fn jobs(&self, step: Step) -> Vec<Job>;

    /// Breeds from the outcomes of `step`, which are in the order of its jobs.
    fn breed(&mut self, step: Step, outcomes: &[Outcome], archive: &Archive) -> Result<()>;

    /// Whether it learns from the positions of its games, and not only from who won.
    fn learns_from_positions(&self) -> bool {
        false
    }

    /// The first step whose games [`restore`](Self::restore) would read, when `next` is the step to
    /// be bred. `prune` may drop the games of earlier steps.
    fn first_needed_step(&self, next: Step) -> Step {
        next
    }

    /// The best player so far.
    fn champion(&self) -> Individual;

    /// Several strong players that differ from each other, if the scheme keeps any.
    fn collection(&self) -> Vec<Individual> {
        Vec::new()
    }

    /// Whether the scheme keeps a [`collection`](Self::collection). Called before
    /// [`found`](Self::found).
    fn has_collection(&self) -> bool {
        false
    }

    /// Why the run is over, once one of the scheme's own rules has ended it.
    fn conclusion(&self) -> Option<String> {
        None
    }

    /// The current members of each pool. Each must be in the archive.
    fn population(&self) -> Vec<Vec<Individual>>;

    /// A human-readable table of what the last [`breed`](Self::breed) did, if the scheme makes one.
    fn bulletin(&self) -> Option<String> {
        None
    }

    /// All the state that [`restore`](Self::restore) cannot get from the archive.
    fn checkpoint(&self) -> Result<Vec<u8>>;

    /// Restores a checkpoint that was taken when `next` was the step to be bred.
    fn restore(&mut self, checkpoint: &[u8], next: Step, archive: &Archive) -> Result<()>;
}

/// Makes a scheme from its settings.
pub type Constructor = fn(Setup<'_>) -> Result<Box<dyn Scheme>>;

/// The [`Constructor`] of `S`.
pub fn construct<S: Scheme + 'static>(setup: Setup<'_>) -> Result<Box<dyn Scheme>> {
    Ok(Box::new(S::new(setup)?))
}

/// The built-in schemes by name. The first is the default.
pub static SCHEMES: [(&str, Constructor); 8] = [
    ("lamarck", construct::<Lamarck>),
    ("es", es::construct),
    ("pool", construct::<Pool>),
    ("ffa", construct::<Ffa>),
    ("rps", |setup| Ok(Box::new(Ffa::rps(setup)?))),
    ("elitist", construct::<Elitist>),
    ("crowding", construct::<Crowding>),
    ("eigenrank", construct::<Eigenrank>),
];

fn encode(state: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_stdvec(state).map_err(Error::new)
}

fn decode<T: DeserializeOwned>(checkpoint: &[u8]) -> Result<T> {
    postcard::from_bytes(checkpoint).map_err(|_| damaged("its checkpoint"))
}
