//! `eigenrank`: the breeding that Peter Cowling proposes in "Board Evaluation For The Virus Game".
//!
//! Only a few of the possible pairings are played, each with both colours. Eigenrank weights each
//! result by the strength of the opponent. It picks the elite, and gives the weights for roulette
//! selection of parents.

use broodmate_base::Result;
use broodmate_core::Random;
use broodmate_model::{Individual, Outcome, Step};
use broodmate_play::Job;
use broodmate_rating::Results;
use broodmate_store::Archive;
use serde::{Deserialize, Serialize};

use super::reproduction::Reproduction;
use super::{Breeder, Pairing, Stream, ids, load_members};
use crate::{Scheme, Setup, decode, encode};

pub(crate) struct Eigenrank {
    breeder: Breeder,
    size: usize,
    rounds: usize,
    elite: usize,
    /// A member's roulette weight is its eigenrank to this power.
    power: f64,
    reproduction: Reproduction,
    /// The best of the last generation comes first.
    members: Vec<Individual>,
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct State {
    members: Vec<u64>,
    next_id: u64,
}

impl Eigenrank {
    fn pairings(&self, step: Step) -> Vec<Pairing> {
        self.breeder.random_pairings(step, self.size, self.rounds)
    }

    fn ranks(&self, step: Step, outcomes: &[Outcome]) -> Vec<f64> {
        let games =
            self.pairings(step).into_iter().flat_map(|[one, other]| [[one, other], [other, one]]);
        let mut results = Results::default();
        for (players, Outcome { verdict, .. }) in games.zip(outcomes) {
            results.add(players, verdict.winner, verdict.margin);
        }
        results.eigenrank()
    }
}

/// Roulette selection: draws an index other than `excluded`, in proportion to its weight.
fn roulette(weights: &[f64], excluded: Option<usize>, random: &mut Random) -> usize {
    let candidates = || weights.iter().enumerate().filter(|&(index, _)| Some(index) != excluded);
    let mut left =
        f64::from(random.fraction()) * candidates().map(|(_, weight)| weight).sum::<f64>();
    let hit = candidates().find(|&(_, weight)| {
        left -= weight;
        left < 0.0
    });
    hit.or(candidates().next_back()).map_or(0, |(index, _)| index)
}

impl Scheme for Eigenrank {
    fn new(mut setup: Setup<'_>) -> Result<Self> {
        let (breeder, settings) = (Breeder::new(&mut setup)?, setup.settings);
        let size = settings.number("population", 40, 3..=10_000)?;
        Ok(Self {
            breeder,
            size,
            rounds: settings
                .number("opponents", 4, 1..=200)
                .map(|count: usize| count.div_ceil(2))?,
            elite: settings.number("elite", size.div_ceil(10), 1..=size - 1)?,
            power: settings.number("roulette power", 3.0, 0.0..=20.0)?,
            reproduction: Reproduction::read(settings)?,
            members: Vec::new(),
        })
    }

    fn found(&mut self, archive: &Archive) -> Result<()> {
        self.members = self.breeder.founders(self.size, archive)?;
        Ok(())
    }

    fn jobs(&self, step: Step) -> Vec<Job> {
        let jobs = self.breeder.jobs(step, &self.members, &self.pairings(step));
        jobs.into_iter().flat_map(|job| [job.clone(), job.reversed()]).collect()
    }

    fn breed(&mut self, step: Step, outcomes: &[Outcome], archive: &Archive) -> Result<()> {
        let (ranks, mut random) =
            (self.ranks(step, outcomes), self.breeder.random(step, Stream::Breeding));
        let mut indices = Vec::from_iter(0..self.size);
        indices.sort_by(|&a, &b| ranks[b].total_cmp(&ranks[a]));
        let mut next: Vec<_> =
            indices[..self.elite].iter().map(|&index| self.members[index].clone()).collect();

        let weights: Vec<f64> = ranks.iter().map(|&rank| libm::pow(rank, self.power)).collect();
        while next.len() < self.size {
            let mother = roulette(&weights, None, &mut random);
            let parents = [mother, roulette(&weights, Some(mother), &mut random)]
                .map(|index| &self.members[index]);
            let genome = self.reproduction.child(parents, &self.breeder.space, &mut random);
            next.push(self.breeder.add_member(genome, Some(parents), archive)?);
        }
        self.members = next;
        Ok(())
    }

    fn champion(&self) -> Individual {
        self.members[0].clone()
    }

    fn population(&self) -> Vec<Vec<Individual>> {
        vec![self.members.clone()]
    }

    fn checkpoint(&self) -> Result<Vec<u8>> {
        encode(&State { members: ids(&self.members), next_id: self.breeder.next_id })
    }

    fn restore(&mut self, checkpoint: &[u8], _: Step, archive: &Archive) -> Result<()> {
        let State { members, next_id } = decode(checkpoint)?;
        (self.members, self.breeder.next_id) =
            (load_members(&members, self.size, archive)?, next_id);
        Ok(())
    }
}
