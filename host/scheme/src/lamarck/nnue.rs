//! NNUE training. The network learns the residual: what the linear evaluation misses.
//!
//! The linear weights still learn the whole score, so they can play alone where a network does not
//! fit. Every step trains on a few batches, while the next step's games are played. The arithmetic
//! is in `broodmate_trainer`.
//!
//! The trainer's state is large, so it is stored only at the end of a round of steps. A resumed
//! run trains the steps since then again, from their stored games.

use std::num::NonZeroUsize;

use broodmate_base::Result;
use broodmate_core::{Random, Seed};
use broodmate_model::{Individual, Outcome, Step, Weights};
use broodmate_store::{Archive, damaged};
use broodmate_trainer::{BatchTrainer, FloatNetwork, GameBuffer};

use super::nnue_schedule::Schedule;
use super::{Stream, nnue_state};
use crate::{Setup, Start};

pub(crate) struct NnueTrainer {
    schedule: Schedule,
    seed: Seed,
    pub buffer: GameBuffer,
    /// `None` until training begins.
    trainer: Option<BatchTrainer>,
    /// The quantised network that plays.
    pub network: Option<Weights>,
    pub threads: NonZeroUsize,
}

impl NnueTrainer {
    /// Reads the settings. Returns `None` if the network's width is 0, or if it is frozen. If the
    /// settings rule out the origin's network, that is removed from `start`.
    pub fn new(
        setup: &mut Setup<'_>,
        start: &mut Start,
        games_per_step: u64,
    ) -> Result<Option<Self>> {
        if start.freezes_network {
            return Ok(None);
        }
        let inherited = start.network();
        let schedule = Schedule::read(setup, inherited.as_ref(), games_per_step)?;
        let network = inherited.filter(|_| schedule.as_ref().is_some_and(Schedule::inherits));
        start.origin = start.origin.take().map(|origin| origin.with_network(network.clone()));
        Ok(schedule.map(|schedule| Self {
            seed: setup.seed,
            buffer: GameBuffer::new(setup.species, schedule.td_target),
            schedule,
            trainer: None,
            network,
            threads: NonZeroUsize::MIN,
        }))
    }

    /// Whether training has begun.
    pub fn is_training(&self) -> bool {
        self.trainer.is_some()
    }

    /// Trains at `step`, whose games were played with the linear weights of `parent`. Returns
    /// whether there is a new [`network`](Self::network). At the end of a round, `save` gets the
    /// state.
    pub fn train(
        &mut self,
        step: Step,
        outcomes: &[Outcome],
        parent: &Individual,
        save: &mut dyn FnMut(Vec<u8>) -> Result<()>,
    ) -> Result<bool> {
        self.push(step, outcomes);
        let random = &mut Random::new(Stream::NetworkWeights.seed(self.seed, step));
        let (shape, is_first) = (self.schedule.shape(step), self.trainer.is_none());
        if is_first && self.schedule.has_begun(step) {
            let patterns = &self.schedule.architecture.patterns;
            let first = match &self.network {
                Some(inherited) => FloatNetwork::from_quantised(inherited, patterns),
                None => FloatNetwork::new(shape, patterns, random),
            };
            self.trainer = Some(BatchTrainer::new(first));
        }
        self.run_batches(step, parent)?;

        let ends_round = is_first || self.schedule.ends_round(step);
        let Some(trainer) = self.trainer.take_if(|_| ends_round) else { return Ok(false) };
        let mut network = trainer.into_network();
        let last_games = self.network.as_ref().map_or(0, |weights| weights.network().games());
        let is_new = self.schedule.replaces_network(step, last_games);
        if is_new {
            self.network = Weights::new(&network.quantised_average(self.schedule.games(step)));
        }
        if network.shape() != shape {
            network = network.grown(shape, random);
        }
        save(nnue_state::write(&network, Step(step.0 + 1))?)?;
        self.trainer = Some(BatchTrainer::new(network));
        Ok(is_new)
    }

    /// Adds the games of `step` to the replay buffer.
    pub fn push(&mut self, step: Step, outcomes: &[Outcome]) {
        self.buffer.push(outcomes, self.schedule.buffered(step).count());
    }

    /// The network as it is after the steps before `next`, if one would play by then.
    pub fn into_network(self, next: Step) -> Option<Weights> {
        let trainer = self.trainer.filter(|_| self.schedule.replaces_network(next, 0));
        let block =
            trainer.map(|own| own.into_network().quantised_average(self.schedule.games(next)));
        block.and_then(|block| Weights::new(&block)).or(self.network)
    }

    /// Takes a saved state. Returns the first step that it has not been trained at.
    pub fn load(&mut self, state: &[u8]) -> Result<Step> {
        let (network, untrained) = nnue_state::read(state, &self.schedule.architecture)?;
        self.trainer = Some(BatchTrainer::new(network));
        Ok(untrained)
    }

    pub fn first_needed_step(&self, next: Step) -> Step {
        Step(self.schedule.buffered(self.schedule.earliest_round_start(next)).start)
    }

    fn run_batches(&mut self, step: Step, parent: &Individual) -> Result<()> {
        let Some(trainer) = &mut self.trainer else { return Ok(()) };
        let evaluator = parent.clone().with_network(None).searcher(parent.species().game())?;
        let seed = Stream::NetworkBatches.seed(self.seed, step);
        let rates = self.schedule.rates(step);
        for batch in 0..self.schedule.batches(step) {
            trainer.train(&self.buffer, &evaluator, seed.branch(batch), rates, self.threads);
        }
        Ok(())
    }

    /// Returns to the state before `next`, when the newest parent had `network`.
    pub fn restore(
        &mut self,
        network: Option<Weights>,
        next: Step,
        archive: &Archive,
    ) -> Result<()> {
        self.network = network;
        let loaded = archive.trainer_state()?.map(|state| self.load(&state)).transpose()?;
        let untrained = loaded.map_or(next, |first| first.min(next));
        for step in (self.schedule.buffered(untrained).start..next.0).map(Step) {
            let games = archive.games(step)?;
            let player = games.first().and_then(|game| game.players[0]);
            let outcomes: Vec<_> = games.into_iter().map(|game| game.outcome).collect();
            self.push(step, &outcomes);
            if step >= untrained {
                // A variant has its parent's linear weights.
                let player = player.ok_or_else(|| damaged(format_args!("step {step}")))?;
                self.run_batches(step, &archive.individual(player)?)?;
            }
        }
        Ok(())
    }
}
