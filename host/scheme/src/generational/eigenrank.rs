//! `eigenrank`: the breeding that Peter Cowling proposes in "Board Evaluation For The Virus Game".
//!
//! Only a small share of the pairings is played, each with both colours. Eigenrank, which weighs a
//! result by the opponent, then picks an elite and sets the odds of a roulette for parents.

use broodmate_base::Result;
use broodmate_core::Random;
use broodmate_model::{Individual, Outcome, Step};
use broodmate_play::Job;
use broodmate_rating::Results;
use broodmate_store::Archive;
use serde::{Deserialize, Serialize};

use super::variation::Variation;
use super::{Farm, Pairing, Stream, ids, recall};
use crate::{Scheme, Setup, decode, encode};

pub struct Eigenrank {
    farm: Farm,
    size: usize,
    rounds: usize,
    elite: usize,
    /// A member's share of the wheel is its eigenrank to this power.
    power: f64,
    variation: Variation,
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
        self.farm.tournament(step, self.size, self.rounds)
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

/// Draws a place in proportion to its slice of the wheel, leaving out any that is `taken`.
fn spin(slices: &[f64], taken: Option<usize>, random: &mut Random) -> usize {
    let open = || slices.iter().enumerate().filter(|&(place, _)| Some(place) != taken);
    let mut left = f64::from(random.fraction()) * open().map(|(_, slice)| slice).sum::<f64>();
    let hit = open().find(|&(_, slice)| {
        left -= slice;
        left < 0.0
    });
    hit.or(open().next_back()).map_or(0, |(place, _)| place)
}

impl Scheme for Eigenrank {
    fn new(mut setup: Setup<'_>) -> Result<Self> {
        let (farm, settings) = (Farm::new(&mut setup)?, setup.settings);
        let size = settings.number("population", 40, 3..=10_000)?;
        Ok(Self {
            farm,
            size,
            rounds: settings
                .number("opponents", 4, 1..=200)
                .map(|count: usize| count.div_ceil(2))?,
            elite: settings.number("elite", size.div_ceil(10), 1..=size - 1)?,
            power: settings.number("roulette power", 3.0, 0.0..=20.0)?,
            variation: Variation::read(settings)?,
            members: Vec::new(),
        })
    }

    fn found(&mut self, archive: &Archive) -> Result<()> {
        self.members = self.farm.founders(self.size, archive)?;
        Ok(())
    }

    fn jobs(&self, step: Step) -> Vec<Job> {
        let jobs = self.farm.jobs(step, &self.members, &self.pairings(step));
        jobs.into_iter().flat_map(|job| [job.clone(), job.reversed()]).collect()
    }

    fn breed(&mut self, step: Step, outcomes: &[Outcome], archive: &Archive) -> Result<()> {
        let (ranks, mut random) =
            (self.ranks(step, outcomes), self.farm.random(step, Stream::Breeding));
        let mut places = Vec::from_iter(0..self.size);
        places.sort_by(|&a, &b| ranks[b].total_cmp(&ranks[a]));
        let mut next: Vec<_> =
            places[..self.elite].iter().map(|&place| self.members[place].clone()).collect();

        let slices: Vec<f64> = ranks.iter().map(|&rank| libm::pow(rank, self.power)).collect();
        while next.len() < self.size {
            let mother = spin(&slices, None, &mut random);
            let parents = [mother, spin(&slices, Some(mother), &mut random)]
                .map(|place| &self.members[place]);
            let genome = self.variation.child(parents, &self.farm.spans, &mut random);
            next.push(self.farm.bear(genome, Some(parents), archive)?);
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
        encode(&State { members: ids(&self.members), next_id: self.farm.next_id })
    }

    fn restore(&mut self, checkpoint: &[u8], _: Step, archive: &Archive) -> Result<()> {
        let State { members, next_id } = decode(checkpoint)?;
        (self.members, self.farm.next_id) = (recall(&members, self.size, archive)?, next_id);
        Ok(())
    }
}
