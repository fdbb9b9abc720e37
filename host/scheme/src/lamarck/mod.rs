//! `lamarck`: one parent genome, trained on the games between its perturbed variants.
//!
//! Each step has these parts:
//!
//! 1. [`linear`] fits the evaluation weights to the TD(λ) targets of recent games.
//! 2. [`spsa`] tunes the parameters that have no gradient, such as the search constants.
//! 3. The champion, a Polyak average of the parent, is updated.
//! 4. [`nnue`] trains the network that all players share.
//!
//! The name is for Lamarckian inheritance: children inherit what their parent learned.
//! [`es`](crate::es) is the same loop with only parts 2 and 3.

mod checkpoint;
mod linear;
mod nnue;
mod nnue_schedule;
mod nnue_shape;
mod nnue_state;
mod pretrainer;
mod restarts;
mod spsa;

use std::collections::VecDeque;
use std::num::NonZeroUsize;

use broodmate_base::Result;
use broodmate_core::genome::GenomeId;
use broodmate_core::{Random, Seed};
use broodmate_model::{AnySpecies, Individual, Outcome, Recipe, Step, Variation};
use broodmate_play::{Adjudication, Job};
use broodmate_store::{Archive, damaged};

use crate::conditions::Conditions;
use crate::{Scheme, Setup, Start};
use checkpoint::{Checkpoint, State};
use linear::LinearTrainer;
use nnue::NnueTrainer;
pub use pretrainer::Pretrainer;
use restarts::Restarts;
pub(crate) use spsa::Spsa;

/// The lag is one step for each this many that have been bred, so players are never much out of date.
const STEPS_PER_LAG: u64 = 512;
/// It stops growing once this many games are in play, which is enough for over 100 cores.
const MAX_GAMES_IN_PLAY: u64 = 512;
const OPENING_PLIES: usize = 8;
/// Polyak averaging: `average += AVERAGING / (step + AVERAGING) * (value - average)`. The champion
/// covers roughly the last `1 / AVERAGING` of the run.
const AVERAGING: f32 = 6.0;
/// The champion is stored every this many steps. It has no recipe, so each costs a full copy.
const CHAMPION_INTERVAL: u64 = 8;
/// Learning-rate decay: `rate / sqrt(1 + step / DECAY_STEPS)`.
const DECAY_STEPS: f32 = 30.0;
/// No game before this one is adjudicated, as the scores have yet to find their scale.
const ADJUDICATION_START: u64 = 2048;

/// The branches of a step's seed.
enum Stream {
    Games,
    Variants,
    Batches,
    NetworkWeights,
    NetworkBatches,
    Restarts,
}

impl Stream {
    fn seed(self, run: Seed, step: Step) -> Seed {
        run.branch(step.0).branch(self as u64)
    }
}

pub(crate) struct Lamarck {
    species: AnySpecies,
    seed: Seed,
    conditions: Conditions,
    pairs: usize,
    /// Without [`nnue`](Self::nnue), every member has the origin's network.
    start: Start,
    spsa: Spsa,
    /// `None` under `es`.
    linear: Option<LinearTrainer>,
    /// `None` under `es`, or if the network's width is 0.
    nnue: Option<NnueTrainer>,
    /// The number of games after which the clock has doubled, or 0 for a constant clock.
    time_doubling: u64,
    /// The share of the games that are adjudicated, after [`ADJUDICATION_START`].
    adjudicated: f32,
    restarts: Restarts,
    state: State,
    /// The step to be bred.
    next: Step,
    /// The parents of that step and of the later ones that may be in play.
    parents: VecDeque<Individual>,
}

impl Lamarck {
    /// The default clock is `clock_factor` times the usual one.
    pub fn with(spsa: Spsa, clock_factor: f64, setup: &mut Setup<'_>) -> Result<Self> {
        let start = setup.take_start();
        let Setup { species, seed, timer, ref mut settings, .. } = *setup;
        let conditions = Conditions::read_with_clock(settings, timer, OPENING_PLIES, clock_factor)?;
        let pairs = settings.number("pairs per step", 16, 1..=1024)?;
        let first = start.genome(species);
        let (values, average) = (first.values().into(), first.values().into());
        let state = State { values, average, champion: 0, next_id: 0 };
        Ok(Self {
            species,
            seed,
            conditions,
            pairs,
            start,
            spsa,
            linear: None,
            nnue: None,
            time_doubling: 0,
            adjudicated: 0.0,
            restarts: Restarts::new(species.game(), max_lag(pairs)),
            state,
            next: Step(0),
            parents: VecDeque::new(),
        })
    }
}

impl Scheme for Lamarck {
    fn new(mut setup: Setup<'_>) -> Result<Self> {
        let learning = setup.species.learning();
        // With no gradient, SPSA does all the work.
        let default =
            if setup.species.basis_terms().is_empty() { 0.1 } else { learning.selection_rate };
        let rate = setup.settings.number("selection rate", default, 0.0..=1.0)?;
        let spsa =
            Spsa { variation: Variation::without_gradient(setup.species), perturbation: 1.0, rate };
        let mut linear = LinearTrainer::new(setup.species, &setup.start.frozen, setup.settings)?;
        let mut scheme = Self::with(spsa, learning.clock_factor, &mut setup)?;
        scheme.time_doubling =
            setup.settings.number("time doubling", learning.time_doubling, 0..=1 << 40)?;
        scheme.adjudicated =
            setup.settings.number("adjudicated share", learning.adjudicated_share, 0.0..=1.0)?;
        scheme.restarts.read_share(&mut setup, learning.restart_share)?;
        let games_per_step = scheme.games_before(Step(1));
        scheme.nnue = NnueTrainer::new(&mut setup, &mut scheme.start, games_per_step)?;
        (linear.thins_games, linear.earlier_steps) =
            (scheme.nnue.is_some(), scheme.aged(Step(0)).0);
        scheme.linear = Some(linear);
        Ok(scheme)
    }

    fn use_threads(&mut self, threads: NonZeroUsize) {
        self.nnue.iter_mut().for_each(|nnue| nnue.threads = threads);
    }

    fn found(&mut self, archive: &Archive) -> Result<()> {
        self.create_parents(archive)
    }

    fn lag(&self) -> u64 {
        self.parents.len().saturating_sub(1) as u64
    }

    fn jobs(&self, step: Step) -> Vec<Job> {
        let conditions = self.conditions.scale_clock(self.clock_factor(step));
        let pair = |pair: usize| {
            let variants = [false, true].map(|mirrored| {
                let (id, recipe) = self.recipe(step, pair, mirrored);
                let (variant, frozen) = (self.parent(step).varied(id, recipe), &self.start.frozen);
                if frozen.is_empty() { variant } else { variant.edited(|all| frozen.apply(all)) }
            });
            let seed = self.seed(step, Stream::Games).branch(pair as u64);
            let mut job = conditions.job(variants, seed);
            job.wants_scores = self.linear.is_some();
            if self.has_score_scale(step) && Random::new(seed.branch(0)).chance(self.adjudicated) {
                job.adjudication = match self.species.learning().adjudicates_by_score {
                    true => Adjudication::BREEDING,
                    false => Adjudication::STALLED,
                };
            }
            let mut reversed = job.reversed();
            if self.spsa.rate == 0.0 {
                // Nothing compares the two games, and another opening teaches more.
                reversed.seed = seed.branch(1);
            }
            let second = 2 * pair + usize::from(self.spsa.rate == 0.0);
            [(job, 2 * pair), (reversed, second)].map(|(job, index)| {
                match self.restarts.start(step.0 - self.next.0, index) {
                    Some(start) => Job { start: Some(start), opening_plies: 0, ..job },
                    None => job,
                }
            })
        };
        (0..self.pairs).flat_map(pair).collect()
    }

    fn breed(&mut self, step: Step, outcomes: &[Outcome], archive: &Archive) -> Result<()> {
        let random = Random::new(self.seed(step, Stream::Batches));
        if let Some(linear) = &mut self.linear {
            linear.train(step, outcomes, &mut self.state.values, random);
        }
        for (pair, games) in outcomes.as_chunks().0.iter().enumerate() {
            let (_, seed) = self.variant(step, pair, false);
            let decay = rate_decay(self.aged(step));
            self.spsa.update(&mut self.state.values, seed, games, decay);
        }
        self.start.frozen.apply(&mut self.state.values);
        self.push_restarts(step, outcomes);

        let aged = self.aged(step);
        update_average(&mut self.state.average, &self.state.values, aged);
        self.state.champion = self.new_ids(1).0;
        let parent = self.parent(step).clone();
        let has_new_network = match &mut self.nnue {
            Some(nnue) => {
                nnue.train(step, outcomes, &parent, &mut |state| archive.set_trainer_state(&state))?
            }
            None => false,
        };
        if has_new_network || step.0.is_multiple_of(CHAMPION_INTERVAL) {
            archive.keep(&self.champion())?;
        }
        self.parents.pop_front();
        self.next = Step(step.0 + 1);
        self.create_parents(archive)
    }

    fn learns_from_positions(&self) -> bool {
        self.linear.is_some()
    }

    fn first_needed_step(&self, next: Step) -> Step {
        let linear = self.linear.as_ref().map(|linear| linear.first_needed_step(next));
        let nnue = self.nnue.as_ref().map(|nnue| nnue.first_needed_step(next));
        linear.into_iter().chain(nnue).fold(self.restarts.first_needed_step(next), Step::min)
    }

    fn champion(&self) -> Individual {
        self.individual(GenomeId(self.state.champion), &self.state.average)
    }

    fn population(&self) -> Vec<Vec<Individual>> {
        vec![self.parents.clone().into()]
    }

    fn checkpoint(&self) -> Result<Vec<u8>> {
        let parents = self.parents.iter().map(|parent| parent.id).collect();
        let linear = self.linear.as_ref().map(|linear| linear.state.clone());
        Checkpoint { state: self.state.clone(), parents, linear }.write(self.next)
    }

    fn restore(&mut self, checkpoint: &[u8], next: Step, archive: &Archive) -> Result<()> {
        let Checkpoint { mut state, parents, linear: linear_state } =
            Checkpoint::read(checkpoint, next)?;
        let stored_size = state.values.len();
        for vector in [&mut state.values, &mut state.average] {
            let genome = archive.stored_genome(std::mem::take(vector));
            *vector = genome.ok_or_else(|| damaged("its checkpoint"))?.values().into();
        }
        self.parents =
            parents.into_iter().map(|id| archive.individual(id)).collect::<Result<_>>()?;
        (self.state, self.next) = (state, next);
        for step in (self.restarts.first_needed_step(next).0..next.0).map(Step) {
            self.push_restarts(step, &archive.outcomes(step)?);
        }
        let network = self.parents.back().and_then(Individual::weights).cloned();
        if let Some(nnue) = &mut self.nnue {
            nnue.restore(network, next, archive)?;
        }
        self.linear
            .as_mut()
            .map_or(Ok(()), |linear| linear.restore(linear_state, stored_size, next, archive))
    }
}

/// The lag that puts [`MAX_GAMES_IN_PLAY`] games in play, with `pairs` in a step.
fn max_lag(pairs: usize) -> u64 {
    (MAX_GAMES_IN_PLAY / (2 * pairs as u64)).saturating_sub(1).max(1)
}

/// The factor on the learning rate and the SPSA rate at `step`. See [`DECAY_STEPS`].
fn rate_decay(step: Step) -> f32 {
    1.0 / (1.0 + step.0 as f32 / DECAY_STEPS).sqrt()
}

/// Polyak averaging: see [`AVERAGING`].
fn update_average(average: &mut [f32], values: &[f32], step: Step) {
    let share = AVERAGING / (step.0 as f32 + AVERAGING);
    for (average, value) in average.iter_mut().zip(values) {
        *average += share * (value - *average);
    }
}

impl Lamarck {
    /// `step`, as if the origin's games had been the first of this run.
    fn aged(&self, step: Step) -> Step {
        Step(step.0 + self.start.games / self.games_before(Step(1)))
    }

    /// Whether the scores at `step` are good enough to adjudicate and restart games by.
    fn has_score_scale(&self, step: Step) -> bool {
        self.games_before(self.aged(step)) >= ADJUDICATION_START
    }

    fn push_restarts(&mut self, step: Step, outcomes: &[Outcome]) {
        let games = if self.has_score_scale(step) { outcomes } else { &[] };
        self.restarts.push(games, self.seed(step, Stream::Restarts));
    }

    /// Makes parents until there is one for each step within the lag.
    fn create_parents(&mut self, archive: &Archive) -> Result<()> {
        let lag = (self.next.0 / STEPS_PER_LAG).clamp(1, max_lag(self.pairs));
        (self.parents.len() as u64..=lag).try_for_each(|_| self.create_parent(archive))
    }

    /// Makes the parent of one more step, and records it and its variants.
    fn create_parent(&mut self, archive: &Archive) -> Result<()> {
        let step = Step(self.next.0 + self.parents.len() as u64);
        let base = self.new_ids(1 + 2 * self.pairs);
        let parent = self.individual(base, &self.playing_values());
        archive.keep(&parent)?;
        self.parents.push_back(parent);
        for pair in 0..self.pairs {
            for mirrored in [false, true] {
                let (id, recipe) = self.recipe(step, pair, mirrored);
                archive.add(id, recipe)?;
            }
        }
        Ok(())
    }

    /// The next parent's values. With a network, the linear weights are the champion's, because the
    /// network learns their residual. With newer ones, each change would count twice.
    fn playing_values(&self) -> Vec<f32> {
        let State { values, average, .. } = &self.state;
        if !self.nnue.as_ref().is_some_and(NnueTrainer::is_training) {
            return values.clone();
        }
        let sources = self
            .species
            .has_gradient()
            .into_iter()
            .map(|is_weight| if is_weight { average } else { values });
        sources.enumerate().map(|(index, source)| source[index]).collect()
    }

    fn recipe(&self, step: Step, pair: usize, mirrored: bool) -> (GenomeId, Recipe) {
        let ((id, seed), base) = (self.variant(step, pair, mirrored), self.parent(step).id);
        let steps = if mirrored { -self.spsa.perturbation } else { self.spsa.perturbation };
        match self.linear {
            Some(_) => (id, Recipe::Variant { base, seed, mirrored }),
            None => (id, Recipe::Perturbed { base, seed, steps }),
        }
    }

    fn parent(&self, step: Step) -> &Individual {
        &self.parents[(step.0 - self.next.0) as usize]
    }

    /// A variant's ID, which follows its parent's, and the seed that it shares with its mirror
    /// image.
    fn variant(&self, step: Step, pair: usize, mirrored: bool) -> (GenomeId, Seed) {
        let id = GenomeId(self.parent(step).id.0 + 1 + 2 * pair as u64 + u64::from(mirrored));
        (id, self.seed(step, Stream::Variants).branch(pair as u64))
    }

    /// Allocates `count` IDs, and returns the first.
    fn new_ids(&mut self, count: usize) -> GenomeId {
        self.state.next_id += count as u64;
        GenomeId(self.state.next_id - count as u64)
    }

    fn seed(&self, step: Step, stream: Stream) -> Seed {
        stream.seed(self.seed, step)
    }

    fn games_before(&self, step: Step) -> u64 {
        step.0 * 2 * self.pairs as u64
    }

    /// The factor on the clock at `step`: `sqrt(1 + 3 * games / time_doubling)`, up to 8.
    fn clock_factor(&self, step: Step) -> f64 {
        const MAX_FACTOR: f64 = 8.0;
        let doublings = self.games_before(self.aged(step)) as f64 / self.time_doubling as f64;
        let factor = if self.time_doubling == 0 { 1.0 } else { (1.0 + 3.0 * doublings).sqrt() };
        // Rounded down to tenths, so that a run uses few different clocks.
        (10.0 * factor.min(MAX_FACTOR)).floor() / 10.0
    }

    /// A genome of these values, with the latest network.
    fn individual(&self, id: GenomeId, values: &[f32]) -> Individual {
        let mut genome = self.species.blank();
        genome.values_mut().copy_from_slice(values);
        genome.settle();
        let network =
            self.nnue.as_ref().map_or_else(|| self.start.network(), |nnue| nnue.network.clone());
        Individual::new(id, self.species, genome).with_network(network)
    }
}
