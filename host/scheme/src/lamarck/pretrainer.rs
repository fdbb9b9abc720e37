//! Learning from a file of positions, with the trainers of `lamarck`, before a run plays any game.

use std::num::NonZeroUsize;

use broodmate_base::{Error, Result};
use broodmate_core::game::{Reason, Verdict};
use broodmate_core::genome::GenomeId;
use broodmate_core::search::{Board, Timer};
use broodmate_core::{Random, Seed, Side};
use broodmate_formats::training::Example;
use broodmate_model::{AnySpecies, Individual, Outcome, Settings, Step};
use broodmate_trainer::ScoreScale;

use super::linear::{LinearState, LinearTrainer};
use super::nnue::NnueTrainer;
use super::nnue_shape::Architecture;
use super::{Stream, update_average};
use crate::{Founders, Setup, Start, decode, encode};

/// A step's examples count as this many games.
const GAMES_PER_STEP: u64 = 32;
/// The result's share of a target. The score has the rest.
const RESULT_SHARE: f32 = 0.2;
/// The network's replay buffer, in games: half a million positions.
const BUFFER_GAMES: u64 = 8192;

/// The next step, the values, their average, the linear trainer's state and the network trainer's.
type Checkpoint = (u64, Vec<f32>, Vec<f32>, LinearState, Option<Vec<u8>>);

/// Trains one genome on a stream of examples, in bounded memory.
pub struct Pretrainer {
    species: AnySpecies,
    seed: Seed,
    start: Start,
    scale: ScoreScale,
    linear: LinearTrainer,
    nnue: Option<NnueTrainer>,
    values: Vec<f32>,
    average: Vec<f32>,
    step: Step,
    /// A checkpoint, until the steps before it have refilled the buffers.
    pending: Option<Checkpoint>,
}

impl Pretrainer {
    /// The examples of one [`learn`](Self::learn).
    pub const STEP_EXAMPLES: usize = 2048;

    /// The number of games that `examples` count as.
    pub fn games_in(examples: u64) -> u64 {
        examples * GAMES_PER_STEP / Self::STEP_EXAMPLES as u64
    }

    /// A trainer that begins with `start`. Of `run_settings` it takes those of the network's shape.
    pub fn new(
        species: AnySpecies,
        seed: Seed,
        board: Option<&'static Board>,
        mut start: Start,
        run_settings: &Settings,
    ) -> Result<Self> {
        if species.basis_terms().is_empty() {
            let error = Error::new(format!("{species:?} cannot learn from positions"));
            return Err(error.help("leave out --data, or choose the game's default species"));
        }
        let settings = &mut Settings::default();
        for name in Architecture::SETTINGS {
            run_settings.peek(name).into_iter().for_each(|value| settings.set(name, value));
        }
        // In a game of one ply, λ is the weight of the result.
        ["lambda", "network lambda"].into_iter().for_each(|name| settings.set(name, RESULT_SHARE));
        settings.set("network buffer", BUFFER_GAMES);
        let mut linear = LinearTrainer::new(species, &start.frozen, settings)?;
        linear.earlier_steps = start.games / GAMES_PER_STEP;
        let (timer, founders, blank) =
            (Timer::default(), Founders::default(), &mut Start::default());
        let setup = &mut Setup { species, seed, timer, board, settings, founders, start: blank };
        let mut nnue = NnueTrainer::new(setup, &mut start, GAMES_PER_STEP)?;
        nnue.iter_mut().for_each(|nnue| nnue.buffer.holds_positions = true);
        let values = start.genome(species).values().to_vec();
        let (scale, step, pending, average) =
            (ScoreScale::default(), Step(0), None, values.clone());
        Ok(Self { species, seed, start, scale, linear, nnue, values, average, step, pending })
    }

    /// Goes on from a checkpoint. The same examples must then be given again from the first.
    pub fn resume(&mut self, checkpoint: &[u8]) {
        self.pending = decode(checkpoint).ok();
    }

    /// Learns from the next step's examples. Now and then it returns a checkpoint.
    pub fn learn(
        &mut self,
        examples: Vec<Example>,
        threads: NonZeroUsize,
    ) -> Result<Option<Vec<u8>>> {
        const STEPS_PER_CHECKPOINT: u64 = 64;
        let (step, outcomes) = (self.step, self.outcomes(examples));
        self.step.0 += 1;
        if self.pending.is_some() {
            self.linear.buffer(step, &outcomes);
            self.nnue.iter_mut().for_each(|nnue| nnue.push(step, &outcomes));
            if let Some((_, values, average, linear, nnue)) =
                self.pending.take_if(|own| own.0 == self.step.0)
            {
                (self.values, self.average, self.linear.state) = (values, average, linear);
                self.nnue
                    .as_mut()
                    .zip(nnue)
                    .map(|(trainer, state)| trainer.load(&state))
                    .transpose()?;
            }
            return Ok(None);
        }
        let random = Random::new(Stream::Batches.seed(self.seed, step));
        self.linear.train(step, &outcomes, &mut self.values, random);
        update_average(&mut self.average, &self.values, Step(step.0 + self.linear.earlier_steps));
        let (linear, mut state) = (self.linear_player(), None);
        if let Some(nnue) = &mut self.nnue {
            nnue.threads = threads;
            nnue.train(step, &outcomes, &linear, &mut |saved| {
                state = Some(saved);
                Ok(())
            })?;
        }
        let is_due =
            state.is_some() || self.nnue.is_none() && step.0.is_multiple_of(STEPS_PER_CHECKPOINT);
        let checkpoint = (self.step.0, &self.values, &self.average, &self.linear.state, state);
        is_due.then(|| encode(&checkpoint)).transpose()
    }

    /// The genome that it has learned.
    pub fn finish(self) -> Individual {
        let linear = self.linear_player();
        let network =
            self.nnue.map_or_else(|| self.start.network(), |nnue| nnue.into_network(self.step));
        linear.with_network(network)
    }

    fn linear_player(&self) -> Individual {
        let mut genome = self.species.blank();
        genome.values_mut().copy_from_slice(&self.average);
        genome.settle();
        Individual::new(GenomeId(0), self.species, genome)
    }

    /// Each example as a game of one quiet move. One with no score is scored by its result.
    fn outcomes(&mut self, examples: Vec<Example>) -> Vec<Outcome> {
        let points =
            |example: &Example| example.winner.map_or(0.5, |side| f32::from(side == Side::First));
        self.scale
            .fit(examples.iter().filter_map(|example| Some((example.score?, points(example)))));
        let outcome = |Example { position, score, winner }| {
            let quiet = position.legal_moves().into_iter().find(|&mv| !position.is_noisy(mv))?;
            let score =
                score.unwrap_or(winner.map_or(0.0, |side: Side| side.sign() as f32 * f32::MAX));
            let mut verdict = Verdict::draw(Reason::Adjudication);
            verdict.winner = winner;
            let game = Outcome::new(vec![quiet], vec![Some(self.scale.convert(score))], verdict, 0);
            Some(Outcome { start: Some(position), ..game })
        };
        examples.into_iter().filter_map(outcome).collect()
    }
}
