//! Generational genetic algorithms: the whole population plays, and the next one is bred from it. A
//! step is a generation.

mod crowding;
mod eigenrank;
mod elitist;
mod ffa;
mod operators;
mod overrides;
mod reproduction;
mod schedule;
mod search_space;
#[cfg(test)]
mod tests;

use broodmate_base::Result;
use broodmate_core::genome::GenomeId;
use broodmate_core::{Random, Seed, Side};
use broodmate_model::{AnySpecies, Genome, Individual, Outcome, Step};
use broodmate_play::Job;
use broodmate_store::{Archive, damaged};

pub(crate) use crowding::Crowding;
pub(crate) use eigenrank::Eigenrank;
pub(crate) use elitist::Elitist;
pub(crate) use ffa::Ffa;

use crate::conditions::Conditions;
use crate::{Setup, Start};
use search_space::SearchSpace;

const OPENING_PLIES: usize = 4;

/// The branches of a step's seed.
enum Stream {
    Founders,
    Pairings,
    Games,
    Breeding,
}

/// What these schemes share: creating members, pairing them and making their jobs.
struct Breeder {
    species: AnySpecies,
    seed: Seed,
    conditions: Conditions,
    start: Start,
    space: SearchSpace,
    next_id: u64,
}

/// The population indices of the first side and the second.
type Pairing = [usize; 2];

impl Breeder {
    fn new(setup: &mut Setup<'_>) -> Result<Self> {
        let Setup { species, seed, timer, .. } = *setup;
        let conditions = Conditions::read(setup.settings, timer, OPENING_PLIES)?;
        let start = setup.take_start();
        Ok(Self {
            species,
            seed,
            conditions,
            space: SearchSpace::read(species, &start, setup.settings)?,
            start,
            next_id: 0,
        })
    }

    fn random(&self, step: Step, stream: Stream) -> Random {
        Random::new(self.seed.branch(step.0).branch(stream as u64))
    }

    fn founders(&mut self, count: usize, archive: &Archive) -> Result<Vec<Individual>> {
        let mut random = self.random(Step(0), Stream::Founders);
        (0..count)
            .map(|_| self.add_member(self.space.first_genome(&mut random), None, archive))
            .collect()
    }

    fn add_member(
        &mut self,
        genome: Genome,
        parents: Option<[&Individual; 2]>,
        archive: &Archive,
    ) -> Result<Individual> {
        let child = self.start.member(GenomeId(self.next_id), self.species, genome);
        self.next_id += 1;
        archive.keep_bred(&child, parents.map(|parents| parents.map(|parent| parent.id)))?;
        Ok(child)
    }

    /// Each round shuffles the `count` members into a ring, and each plays both neighbours, once
    /// with each side. So all play equally often.
    fn random_pairings(&self, step: Step, count: usize, rounds: usize) -> Vec<Pairing> {
        let (mut random, mut ring) =
            (self.random(step, Stream::Pairings), Vec::from_iter(0..count));
        let mut pairings = Vec::new();
        for _ in 0..rounds {
            random.shuffle(&mut ring);
            pairings.extend((0..count).map(|index| [ring[index], ring[(index + 1) % count]]));
        }
        pairings
    }

    fn jobs(&self, step: Step, members: &[Individual], pairings: &[Pairing]) -> Vec<Job> {
        let mut random = self.random(step, Stream::Games);
        let job = |pairing: &Pairing| {
            self.conditions.job(pairing.map(|index| members[index].clone()), random.seed())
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

/// The members' indices, best first. Ties keep their order.
fn ranking(points: &[u32]) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..points.len());
    indices.sort_by_key(|&index| std::cmp::Reverse(points[index]));
    indices
}

fn ids(members: &[Individual]) -> Vec<u64> {
    members.iter().map(|member| member.id.0).collect()
}

/// Loads the members that a checkpoint names, of which there must be `count`.
fn load_members(ids: &[u64], count: usize, archive: &Archive) -> Result<Vec<Individual>> {
    if ids.len() != count {
        return Err(damaged("its checkpoint"));
    }
    archive.individuals(ids.iter().copied().map(GenomeId))
}
