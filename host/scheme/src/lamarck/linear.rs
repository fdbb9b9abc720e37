//! Texel-style tuning of the linear evaluation weights.
//!
//! The loss is the cross-entropy between `sigmoid(evaluation)` and a TD(λ) target. Mini-batches are
//! drawn from a replay buffer of recent games, and the optimiser is RMSprop. The arithmetic is in
//! `broodmate_trainer`.

use broodmate_base::Result;
use broodmate_core::Random;
use broodmate_model::{AnySpecies, Frozen, Outcome, Settings, Step};
use broodmate_store::{Archive, damaged};
use broodmate_trainer::{ReplayBuffer, RmsProp, TdTarget};
use serde::{Deserialize, Serialize};

/// See [`TdTarget::result_share`].
const RESULT_SHARE: f32 = 0.02;
/// The replay buffer grows by one step every this many steps, up to `buffer steps`.
const BUFFER_GROWTH: u64 = 5;
/// Beside a network, only one game in `1 + games / THINNING_GAMES` is used, down to one in
/// [`MAX_THINNING`]. By then so few weights have data enough, and this trainer has only one thread.
const THINNING_GAMES: usize = 1 << 16;
const MAX_THINNING: usize = 8;

/// The part of a [`LinearTrainer`] that goes in a checkpoint.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct LinearState {
    /// RMSprop's running mean of each value's squared gradient.
    mean_squares: Vec<f32>,
    buffered_steps: u64,
}

pub(crate) struct LinearTrainer {
    species: AnySpecies,
    td_target: TdTarget,
    /// The number of samples drawn for each new position.
    reuse: usize,
    buffer_steps: usize,
    rate: f32,
    buffer: ReplayBuffer,
    optimiser: RmsProp,
    /// See [`THINNING_GAMES`].
    pub thins_games: bool,
    /// The steps that the first values have learned from.
    pub earlier_steps: u64,
    pub state: LinearState,
}

impl LinearTrainer {
    pub fn new(species: AnySpecies, frozen: &Frozen, settings: &mut Settings) -> Result<Self> {
        let learning = species.learning();
        Ok(Self {
            species,
            td_target: TdTarget {
                lambda: settings.number("lambda", learning.lambda, 0.0..=1.0)?,
                result_share: RESULT_SHARE,
            },
            reuse: settings.number("position reuse", learning.reuse, 0..=1000)?,
            buffer_steps: settings.number("buffer steps", learning.buffer_steps, 1..=10_000)?,
            rate: settings.number("learning rate", learning.rate, 0.0..=10.0)?,
            buffer: ReplayBuffer::default(),
            optimiser: RmsProp::new(
                species,
                settings.number("weight decay", learning.weight_decay, 0.0..=1.0)?,
                frozen,
            ),
            thins_games: false,
            earlier_steps: 0,
            state: LinearState {
                mean_squares: vec![0.0; species.blueprint().size()],
                buffered_steps: 0,
            },
        })
    }

    /// Adds the games of `step` to the replay buffer, and trains `values` on it.
    pub fn train(
        &mut self,
        step: Step,
        outcomes: &[Outcome],
        values: &mut [f32],
        mut random: Random,
    ) {
        let added = self.buffer(step, outcomes);
        let rate = self.rate * super::rate_decay(Step(step.0 + self.earlier_steps));
        self.optimiser.train(
            &self.buffer,
            added * self.reuse,
            values,
            &mut self.state.mean_squares,
            rate,
            &mut random,
        );
    }

    /// Adds the games of `step` to the replay buffer, and drops the oldest. Returns the number of
    /// new positions.
    pub fn buffer(&mut self, step: Step, outcomes: &[Outcome]) -> usize {
        let (added, age) = (self.push(step, outcomes), step.0 + self.earlier_steps);
        // The buffer starts small, because the weak games at the start of a run soon go stale.
        self.buffer.truncate(self.buffer_steps.min(1 + (age / BUFFER_GROWTH) as usize));
        self.state.buffered_steps = self.buffer.steps() as u64;
        added
    }

    pub fn first_needed_step(&self, next: Step) -> Step {
        Step(next.0.saturating_sub(self.state.buffered_steps))
    }

    /// Adds games of `step` to the replay buffer, and returns the number of their positions.
    fn push(&mut self, step: Step, outcomes: &[Outcome]) -> usize {
        let age = (step.0 + self.earlier_steps) as usize;
        let thinning = (1 + age * outcomes.len() / THINNING_GAMES).min(MAX_THINNING);
        let used = outcomes.len().div_ceil(if self.thins_games { thinning } else { 1 });
        self.buffer.push(self.species, &outcomes[..used], self.td_target)
    }

    /// Restores `state`, which was saved for a genome of `size` values, and refills the replay
    /// buffer from the stored games before `next`.
    pub fn restore(
        &mut self,
        state: Option<LinearState>,
        size: usize,
        next: Step,
        archive: &Archive,
    ) -> Result<()> {
        let fits = |state: &LinearState| state.mean_squares.len() == size;
        self.state = state.filter(fits).ok_or_else(|| damaged("its checkpoint"))?;
        self.state.mean_squares.resize(self.species.blueprint().size(), 0.0);
        for step in self.first_needed_step(next).0..next.0 {
            self.push(Step(step), &archive.outcomes(Step(step))?);
        }
        Ok(())
    }
}
