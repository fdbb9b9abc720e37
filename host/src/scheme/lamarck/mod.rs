//! `lamarck`: children inherit what their parent learned.
//!
//! Each step, pairs of mirrored variants of one parent play each other with both colours. The
//! parent's weights are then fitted to the run's recent games by gradient descent, and its genes
//! without a gradient move towards the variants that won. The champion is a running average.

mod buffer;
mod descent;

use broodmate_core::genome::GenomeId;
use broodmate_core::{Random, Seed, Side};
use serde::{Deserialize, Serialize};

use super::recipe::Variation;
use super::{Archive, Recipe, Scheme, Setup, Step, decode, encode};
use crate::store::damaged;
use crate::{AnySpecies, Control, Genome, Individual, Job, Outcome, Result, TimeControl};
use buffer::Buffer;
use descent::Descent;

/// A step plays while the one before it is learned.
const LAG: usize = 1;
const BATCH: usize = 256;
/// The buffer gains room for one more step in this many.
const BUFFER_GROWTH: u64 = 5;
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
}

struct Config {
    pairs: usize,
    control: Control,
    opening_plies: usize,
    lambda: f32,
    reuse: usize,
    buffer_steps: usize,
    learning_rate: f32,
    selection_rate: f32,
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct State {
    values: Vec<f32>,
    squares: Vec<f32>,
    average: Vec<f32>,
    /// The parents of the next steps, each at its step's number modulo their count.
    parents: [u64; LAG + 1],
    champion: u64,
    next_id: u64,
    buffered_steps: u64,
}

pub struct Lamarck {
    species: AnySpecies,
    seed: Seed,
    config: Config,
    state: State,
    /// The individuals that `state.parents` names.
    parents: [Individual; LAG + 1],
    buffer: Buffer,
    descent: Descent,
    variation: Variation,
}

impl Scheme for Lamarck {
    fn new(Setup { species, seed, timer, settings, .. }: Setup<'_>) -> Result<Self> {
        let time = settings.seconds("game time", 0.001, 0.00001)?;
        let increment = settings.seconds("time per move", 0.000_05, 0.0)?;
        // Search constants that win games this short lose longer ones, so where gradients do the
        // main work, selection is kept gentle.
        let selection_rate = if species.links().is_empty() { 0.1 } else { 0.003 };
        let config = Config {
            control: Control::clocked(TimeControl::new(time, increment), timer),
            pairs: settings.number("pairs per step", 16, 1..=1024)?,
            opening_plies: settings.number("opening plies", 8, 0..=40)?,
            lambda: settings.number("lambda", 0.5, 0.0..=1.0)?,
            reuse: settings.number("position reuse", 24, 0..=1000)?,
            buffer_steps: settings.number("buffer steps", 128, 1..=10_000)?,
            learning_rate: settings.number("learning rate", 0.2, 0.0..=10.0)?,
            selection_rate: settings.number("selection rate", selection_rate, 0.0..=1.0)?,
        };
        let descent = Descent::new(species, settings.number("weight decay", 0.00005, 0.0..=1.0)?);
        let blank = species.blank();
        let state = State {
            values: blank.values().into(),
            squares: vec![0.0; blank.values().len()],
            average: blank.values().into(),
            parents: [0; LAG + 1],
            champion: 0,
            next_id: 0,
            buffered_steps: 0,
        };
        let founder = Individual::new(GenomeId(0), species, blank);
        let parents = std::array::from_fn(|_| founder.clone());
        let (buffer, variation) = (Buffer::default(), Variation::of(species));
        Ok(Self { species, seed, config, state, parents, buffer, descent, variation })
    }

    fn found(&mut self, archive: &Archive) -> Result<()> {
        (0..=self.lag()).try_for_each(|step| self.appoint_parent(Step(step), archive))
    }

    fn lag(&self) -> u64 {
        LAG as u64
    }

    fn jobs(&self, step: Step) -> Vec<Job> {
        let pair = |pair: usize| {
            let variants = [false, true].map(|mirrored| {
                let (id, seed) = self.variant(step, pair, mirrored);
                let genome = self.variation.apply(self.parent(step).genome(), seed, mirrored);
                Individual::new(id, self.species, genome)
            });
            let seed = self.seed(step, Stream::Games).branch(pair as u64);
            let mut job = Job::new(variants, self.config.control, seed);
            (job.opening_plies, job.wants_scores) = (self.config.opening_plies, true);
            let reversed = job.reversed();
            [job, reversed]
        };
        (0..self.config.pairs).flat_map(pair).collect()
    }

    fn breed(&mut self, step: Step, outcomes: &[Outcome], archive: &Archive) -> Result<()> {
        self.learn(step, outcomes);
        self.select(step, outcomes);

        let share = AVERAGING / (step.0 as f32 + AVERAGING);
        for (average, value) in self.state.average.iter_mut().zip(&self.state.values) {
            *average += share * (value - *average);
        }
        self.state.champion = self.new_ids(1).0;
        if step.0.is_multiple_of(KEPT_CHAMPIONS) {
            archive.keep(&self.champion())?;
        }
        self.appoint_parent(Step(step.0 + self.lag() + 1), archive)
    }

    fn champion(&self) -> Individual {
        Individual::new(
            GenomeId(self.state.champion),
            self.species,
            self.settled(&self.state.average),
        )
    }

    fn population(&self) -> Vec<Vec<Individual>> {
        let mut parents = self.parents.to_vec();
        parents.sort_by_key(|parent| parent.id);
        vec![parents]
    }

    fn checkpoint(&self) -> Result<Vec<u8>> {
        encode(&self.state)
    }

    fn restore(&mut self, checkpoint: &[u8], next: Step, archive: &Archive) -> Result<()> {
        let state: State = decode(checkpoint)?;
        let vectors = [&state.values, &state.squares, &state.average];
        if vectors.iter().any(|vector| vector.len() != self.species.blueprint().size()) {
            return Err(damaged("its checkpoint"));
        }
        for (parent, id) in self.parents.iter_mut().zip(state.parents) {
            *parent = archive.individual(GenomeId(id))?;
        }
        for step in next.0.saturating_sub(state.buffered_steps)..next.0 {
            self.buffer.push(self.species, &archive.outcomes(Step(step))?, self.config.lambda);
        }
        self.state = state;
        Ok(())
    }
}

/// The share of the learning and selection rates that is left by `step`.
fn cooling(step: Step) -> f32 {
    1.0 / (1.0 + step.0 as f32 / COOLING_STEPS).sqrt()
}

impl Lamarck {
    /// Fits the weights to the recent games.
    fn learn(&mut self, step: Step, outcomes: &[Outcome]) {
        let Config { lambda, reuse, buffer_steps, learning_rate, .. } = self.config;
        let added = self.buffer.push(self.species, outcomes, lambda);
        // Early games go stale quickly, as their players knew next to nothing.
        self.buffer.keep(buffer_steps.min(1 + (step.0 / BUFFER_GROWTH) as usize));
        self.state.buffered_steps = self.buffer.steps() as u64;

        let rate = learning_rate * cooling(step);
        let mut random = Random::new(self.seed(step, Stream::Batches));
        let mut batch = Vec::with_capacity(BATCH);
        for _ in 0..(added * reuse).div_ceil(BATCH) {
            batch.clear();
            batch.extend((0..BATCH).filter_map(|_| self.buffer.sample(&mut random)));
            self.descent.step(&batch, &mut self.state.values, &mut self.state.squares, rate);
        }
    }

    /// Moves the genes without a gradient towards the winner of each pair.
    fn select(&mut self, step: Step, outcomes: &[Outcome]) {
        for (pair, [first, second]) in outcomes.as_chunks().0.iter().enumerate() {
            let half_points =
                first.verdict.half_points(Side::First) + second.verdict.half_points(Side::Second);
            let lead = f32::from(half_points) / 2.0 - 1.0;
            let (_, seed) = self.variant(step, pair, false);
            self.variation.shift(
                &mut self.state.values,
                seed,
                lead * self.config.selection_rate * cooling(step),
            );
        }
    }

    /// Makes the values as they stand the parent of `step`, and records it and its variants.
    fn appoint_parent(&mut self, step: Step, archive: &Archive) -> Result<()> {
        let base = self.new_ids(1 + 2 * self.config.pairs);
        let parent = Individual::new(base, self.species, self.settled(&self.state.values));
        archive.keep(&parent)?;
        let place = step.0 as usize % self.parents.len();
        (self.parents[place], self.state.parents[place]) = (parent, base.0);
        for pair in 0..self.config.pairs {
            for mirrored in [false, true] {
                let (id, seed) = self.variant(step, pair, mirrored);
                archive.add(id, Recipe::Variant { base, seed, mirrored })?;
            }
        }
        Ok(())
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

    fn settled(&self, values: &[f32]) -> Genome {
        let mut genome = self.parents[0].genome().clone();
        genome.values_mut().copy_from_slice(values);
        genome.settle();
        genome
    }
}
