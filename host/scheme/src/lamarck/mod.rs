//! `es` and `lamarck`: one parent, steered by games between its mirrored variants.
//!
//! Each step, pairs of mirrored variants of the parent play each other with both colours, and the
//! parent moves towards the variants that won. That is all of `es`. Under `lamarck`, children also
//! inherit what their parent learned: its weights are fitted to the run's recent games by gradient
//! descent, and only the genes without a gradient are varied. The champion is a running average.
//! A long run also grows a network, which all of its players share.

mod buffer;
mod linear;
mod nnue;

use std::num::NonZeroUsize;

use broodmate_base::Result;
use broodmate_core::genome::GenomeId;
use broodmate_core::{Random, Seed, Side};
use broodmate_model::{AnySpecies, Individual, Outcome, Recipe, Step, Variation};
use broodmate_play::Job;
use broodmate_store::{Archive, damaged};
use serde::{Deserialize, Serialize};

use crate::conditions::Conditions;
use crate::{Scheme, Setup, decode, encode};
use linear::{Learner, Memory};
use nnue::NnueTrainer;

/// A step plays while the one before it is learned.
const LAG: usize = 1;
const OPENING_PLIES: usize = 8;
/// The champion averages about the last part in this many of the run.
const AVERAGING: f32 = 6.0;
/// One step in this many keeps its champion, which has no recipe and so costs a whole copy.
const KEPT_CHAMPIONS: u64 = 8;
/// The rates have halved after three times this many steps.
const COOLING_STEPS: f32 = 30.0;

/// The branches of a step's seed.
enum Stream {
    Games,
    Variants,
    Batches,
    Lesson,
}

/// How far the variants stray, and how far their results move the parent.
struct Steering {
    variation: Variation,
    /// In mutation steps.
    stride: f32,
    /// In strides, for each pair won 2-0.
    rate: f32,
}

/// What a checkpoint holds, besides the learner's memory.
#[derive(Serialize, Deserialize)]
struct State {
    values: Vec<f32>,
    average: Vec<f32>,
    /// The parents of the next steps, each at its step's number modulo their count.
    parents: [u64; LAG + 1],
    champion: u64,
    next_id: u64,
}

pub struct Spsa {
    species: AnySpecies,
    seed: Seed,
    conditions: Conditions,
    pairs: usize,
    steering: Steering,
    /// Only `lamarck` has one.
    learner: Option<Learner>,
    /// Only `lamarck` has one, and only for a network of some width.
    tutor: Option<NnueTrainer>,
    /// The games after which the clock is twice as long; 0, if it stays as it is.
    time_doubling: u64,
    state: State,
    /// The individuals that `state.parents` names.
    parents: [Individual; LAG + 1],
}

impl Spsa {
    pub fn es(mut setup: Setup<'_>) -> Result<Self> {
        let steering = Steering {
            variation: Variation::of_weights(setup.species),
            stride: setup.settings.number("perturbation", 1.0, 0.001..=100.0)?,
            rate: setup.settings.number("selection rate", 0.15, 0.0..=1.0)?,
        };
        Self::with(steering, None, &mut setup)
    }

    fn with(steering: Steering, learner: Option<Learner>, setup: &mut Setup<'_>) -> Result<Self> {
        let Setup { species, seed, timer, ref mut settings, .. } = *setup;
        let conditions = Conditions::read(settings, timer, OPENING_PLIES)?;
        let pairs = settings.number("pairs per step", 16, 1..=1024)?;
        let blank = species.blank();
        let (values, average) = (blank.values().into(), blank.values().into());
        let state = State { values, average, parents: [0; LAG + 1], champion: 0, next_id: 0 };
        let founder = Individual::new(GenomeId(0), species, blank);
        let parents = std::array::from_fn(|_| founder.clone());
        Ok(Self {
            species,
            seed,
            conditions,
            pairs,
            steering,
            learner,
            tutor: None,
            time_doubling: 0,
            state,
            parents,
        })
    }
}

impl Scheme for Spsa {
    /// `lamarck`.
    fn new(mut setup: Setup<'_>) -> Result<Self> {
        // Search constants that win games this short lose longer ones, so where gradients do the
        // main work, selection is kept gentle.
        let usual = if setup.species.basis_terms().is_empty() { 0.1 } else { 0.003 };
        let rate = setup.settings.number("selection rate", usual, 0.0..=1.0)?;
        let steering =
            Steering { variation: Variation::without_gradient(setup.species), stride: 1.0, rate };
        let learner = Learner::new(setup.species, setup.settings)?;
        let mut scheme = Self::with(steering, Some(learner), &mut setup)?;
        scheme.time_doubling = setup.settings.number("time doubling", 400_000, 0..=1 << 40)?;
        scheme.tutor = NnueTrainer::new(&mut setup, scheme.games_before(Step(1)))?;
        Ok(scheme)
    }

    fn use_threads(&mut self, threads: NonZeroUsize) {
        self.tutor.iter_mut().for_each(|tutor| tutor.threads = threads);
    }

    fn found(&mut self, archive: &Archive) -> Result<()> {
        (0..=self.lag()).try_for_each(|step| self.appoint_parent(Step(step), archive))
    }

    fn lag(&self) -> u64 {
        LAG as u64
    }

    fn jobs(&self, step: Step) -> Vec<Job> {
        let conditions = self.conditions.slower(self.slowing(step));
        let pair = |pair: usize| {
            let variants = [false, true].map(|mirrored| {
                let (id, recipe) = self.recipe(step, pair, mirrored);
                self.parent(step).varied(id, recipe)
            });
            let mut job =
                conditions.job(variants, self.seed(step, Stream::Games).branch(pair as u64));
            job.wants_scores = self.learner.is_some();
            let reversed = job.reversed();
            [job, reversed]
        };
        (0..self.pairs).flat_map(pair).collect()
    }

    fn breed(&mut self, step: Step, outcomes: &[Outcome], archive: &Archive) -> Result<()> {
        let random = Random::new(self.seed(step, Stream::Batches));
        if let Some(learner) = &mut self.learner {
            learner.learn(step, outcomes, &mut self.state.values, random);
        }
        self.select(step, outcomes);

        let share = AVERAGING / (step.0 as f32 + AVERAGING);
        for (average, value) in self.state.average.iter_mut().zip(&self.state.values) {
            *average += share * (value - *average);
        }
        self.state.champion = self.new_ids(1).0;
        let has_lesson = self.tutor.as_ref().is_some_and(|tutor| tutor.is_due(step));
        if has_lesson {
            let (champion, seed) = (self.champion(), self.seed(step, Stream::Lesson));
            self.tutor
                .iter_mut()
                .try_for_each(|tutor| tutor.teach(step, &champion, seed, archive))?;
        }
        if has_lesson || step.0.is_multiple_of(KEPT_CHAMPIONS) {
            archive.keep(&self.champion())?;
        }
        self.appoint_parent(Step(step.0 + self.lag() + 1), archive)
    }

    fn champion(&self) -> Individual {
        self.individual(GenomeId(self.state.champion), &self.state.average)
    }

    fn population(&self) -> Vec<Vec<Individual>> {
        let mut parents = self.parents.to_vec();
        parents.sort_by_key(|parent| parent.id);
        vec![parents]
    }

    fn checkpoint(&self) -> Result<Vec<u8>> {
        encode(&(&self.state, self.learner.as_ref().map(|learner| &learner.memory)))
    }

    fn restore(&mut self, checkpoint: &[u8], next: Step, archive: &Archive) -> Result<()> {
        let (mut state, memory): (State, Option<Memory>) = decode(checkpoint)?;
        let stored_size = state.values.len();
        for vector in [&mut state.values, &mut state.average] {
            let genome = archive.stored_genome(std::mem::take(vector));
            *vector = genome.ok_or_else(|| damaged("its checkpoint"))?.values().into();
        }
        self.tutor.iter_mut().try_for_each(|tutor| tutor.restore(archive))?;
        for (parent, id) in self.parents.iter_mut().zip(state.parents) {
            *parent = archive.individual(GenomeId(id))?;
        }
        self.state = state;
        self.learner
            .as_mut()
            .map_or(Ok(()), |learner| learner.restore(memory, stored_size, next, archive))
    }
}

/// The share of the learning and selection rates that is left by `step`.
fn cooling(step: Step) -> f32 {
    1.0 / (1.0 + step.0 as f32 / COOLING_STEPS).sqrt()
}

impl Spsa {
    /// Moves the varied genes towards the winner of each pair.
    fn select(&mut self, step: Step, outcomes: &[Outcome]) {
        for (pair, [first, second]) in outcomes.as_chunks().0.iter().enumerate() {
            let half_points =
                first.verdict.half_points(Side::First) + second.verdict.half_points(Side::Second);
            let lead = f32::from(half_points) / 2.0 - 1.0;
            let (_, seed) = self.variant(step, pair, false);
            let Steering { ref variation, stride, rate } = self.steering;
            variation.perturb(&mut self.state.values, seed, lead * rate * cooling(step) * stride);
        }
    }

    /// Makes the parent of `step`, and records it and its variants.
    fn appoint_parent(&mut self, step: Step, archive: &Archive) -> Result<()> {
        let base = self.new_ids(1 + 2 * self.pairs);
        let parent = self.individual(base, &self.playing_values());
        archive.keep(&parent)?;
        let place = step.0 as usize % self.parents.len();
        (self.parents[place], self.state.parents[place]) = (parent, base.0);
        for pair in 0..self.pairs {
            for mirrored in [false, true] {
                let (id, recipe) = self.recipe(step, pair, mirrored);
                archive.add(id, recipe)?;
            }
        }
        Ok(())
    }

    /// The values as they stand; but beside a network, the champion's weights, which it is fitted to.
    fn playing_values(&self) -> Vec<f32> {
        let State { values, average, .. } = &self.state;
        if self.tutor.as_ref().is_none_or(|tutor| tutor.network.is_none()) {
            return values.clone();
        }
        let sources = self
            .species
            .has_gradient()
            .into_iter()
            .map(|is_weight| if is_weight { average } else { values });
        sources.enumerate().map(|(place, source)| source[place]).collect()
    }

    fn recipe(&self, step: Step, pair: usize, mirrored: bool) -> (GenomeId, Recipe) {
        let ((id, seed), base) = (self.variant(step, pair, mirrored), self.parent(step).id);
        let steps = if mirrored { -self.steering.stride } else { self.steering.stride };
        match self.learner {
            Some(_) => (id, Recipe::Variant { base, seed, mirrored }),
            None => (id, Recipe::Perturbed { base, seed, steps }),
        }
    }

    fn parent(&self, step: Step) -> &Individual {
        &self.parents[step.0 as usize % self.parents.len()]
    }

    /// The ID of a variant, which follows its parent's, and the seed it shares with its mirror.
    fn variant(&self, step: Step, pair: usize, mirrored: bool) -> (GenomeId, Seed) {
        let id = GenomeId(self.parent(step).id.0 + 1 + 2 * pair as u64 + u64::from(mirrored));
        (id, self.seed(step, Stream::Variants).branch(pair as u64))
    }

    /// Takes `count` IDs, and returns the first.
    fn new_ids(&mut self, count: usize) -> GenomeId {
        self.state.next_id += count as u64;
        GenomeId(self.state.next_id - count as u64)
    }

    fn seed(&self, step: Step, stream: Stream) -> Seed {
        self.seed.branch(step.0).branch(stream as u64)
    }

    fn games_before(&self, step: Step) -> u64 {
        step.0 * 2 * self.pairs as u64
    }

    /// How many times the first clock `step` plays at.
    fn slowing(&self, step: Step) -> f64 {
        const MOST: f64 = 8.0;
        let doublings = self.games_before(step) as f64 / self.time_doubling as f64;
        let factor = if self.time_doubling == 0 { 1.0 } else { (1.0 + 3.0 * doublings).sqrt() };
        // In tenths, so that the clocks in a run's games are round and few.
        (10.0 * factor.min(MOST)).floor() / 10.0
    }

    /// A genome of these values, with the latest network.
    fn individual(&self, id: GenomeId, values: &[f32]) -> Individual {
        let mut genome = self.parents[0].genome().clone();
        genome.values_mut().copy_from_slice(values);
        genome.settle();
        let network = self.tutor.as_ref().and_then(|tutor| tutor.network.clone());
        Individual::new(id, self.species, genome).with_network(network)
    }
}
