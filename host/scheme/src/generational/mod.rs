//! Schemes in which a whole population plays, and is then bred from: a step is a generation.

mod crowding;
mod eigenrank;
mod elitist;
mod ffa;
mod genetics;
mod overrides;
mod schedule;
mod spans;
#[cfg(test)]
mod tests;
mod variation;

use broodmate_base::Result;
use broodmate_core::genome::GenomeId;
use broodmate_core::{Random, Seed, Side};
use broodmate_model::{AnySpecies, Genome, Individual, Outcome, Step};
use broodmate_play::Job;
use broodmate_store::{Archive, damaged};

pub use crowding::Crowding;
pub use eigenrank::Eigenrank;
pub use elitist::Elitist;
pub use ffa::Ffa;

use crate::Setup;
use crate::conditions::Conditions;
use spans::Spans;

const OPENING_PLIES: usize = 4;

/// The branches of a step's seed.
enum Stream {
    Founders,
    Pairings,
    Games,
    Breeding,
}

/// What these schemes have in common: how members are born, and how they are set to play.
struct Farm {
    species: AnySpecies,
    seed: Seed,
    conditions: Conditions,
    spans: Spans,
    next_id: u64,
}

/// The places in a population of the first side and the second.
type Pairing = [usize; 2];

impl Farm {
    fn new(setup: &mut Setup<'_>) -> Result<Self> {
        let Setup { species, seed, timer, .. } = *setup;
        let conditions = Conditions::read(setup.settings, timer, OPENING_PLIES)?;
        Ok(Self {
            species,
            seed,
            conditions,
            spans: Spans::read(species, setup.settings)?,
            next_id: 0,
        })
    }

    fn random(&self, step: Step, stream: Stream) -> Random {
        Random::new(self.seed.branch(step.0).branch(stream as u64))
    }

    fn founders(&mut self, count: usize, archive: &Archive) -> Result<Vec<Individual>> {
        let mut random = self.random(Step(0), Stream::Founders);
        (0..count)
            .map(|_| self.bear(self.spans.random_genome(&mut random), None, archive))
            .collect()
    }

    fn bear(
        &mut self,
        genome: Genome,
        parents: Option<[&Individual; 2]>,
        archive: &Archive,
    ) -> Result<Individual> {
        let child = Individual::new(GenomeId(self.next_id), self.species, genome);
        self.next_id += 1;
        archive.keep_bred(&child, parents.map(|parents| parents.map(|parent| parent.id)))?;
        Ok(child)
    }

    /// In each of the `rounds`, each of `count` members has the first side against a random other
    /// and the second against one more. So all play equally often, and with both sides.
    fn tournament(&self, step: Step, count: usize, rounds: usize) -> Vec<Pairing> {
        let (mut random, mut ring) =
            (self.random(step, Stream::Pairings), Vec::from_iter(0..count));
        let mut pairings = Vec::new();
        for _ in 0..rounds {
            random.shuffle(&mut ring);
            pairings.extend((0..count).map(|place| [ring[place], ring[(place + 1) % count]]));
        }
        pairings
    }

    fn jobs(&self, step: Step, members: &[Individual], pairings: &[Pairing]) -> Vec<Job> {
        let mut random = self.random(step, Stream::Games);
        let job = |pairing: &Pairing| {
            self.conditions.job(pairing.map(|place| members[place].clone()), random.seed())
        };
        pairings.iter().map(job).collect()
    }
}

/// Each member's half points.
fn half_points(members: usize, pairings: &[Pairing], outcomes: &[Outcome]) -> Vec<u32> {
    let mut points = vec![0; members];
    for (pairing, outcome) in pairings.iter().zip(outcomes) {
        for side in Side::BOTH {
            points[pairing[side.index()]] += u32::from(outcome.verdict.half_points(side));
        }
    }
    points
}

/// The places of the members, best first. Of equals, the earlier comes first.
fn ranking(points: &[u32]) -> Vec<usize> {
    let mut places = Vec::from_iter(0..points.len());
    places.sort_by_key(|&place| std::cmp::Reverse(points[place]));
    places
}

fn ids(members: &[Individual]) -> Vec<u64> {
    members.iter().map(|member| member.id.0).collect()
}

/// The `count` members that a checkpoint names.
fn recall(ids: &[u64], count: usize, archive: &Archive) -> Result<Vec<Individual>> {
    if ids.len() != count {
        return Err(damaged("its checkpoint"));
    }
    archive.individuals(ids.iter().copied().map(GenomeId))
}
