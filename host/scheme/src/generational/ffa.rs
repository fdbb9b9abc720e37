//! `ffa` and `rps`: the genetic algorithms of Schreiber and Bramstång's Agent.
//!
//! Both use truncation selection: the worst share of a population is removed, and random pairs of
//! survivors refill it. In `ffa` (free for all), one population plays itself. In `rps` (rock,
//! paper, scissors), three populations coevolve, and each scores only against the next, its prey.

use broodmate_base::{Error, Result};
use broodmate_core::{Random, Side};
use broodmate_model::{Genome, Individual, Outcome, Step};
use broodmate_play::Job;
use broodmate_store::Archive;
use serde::{Deserialize, Serialize};

use super::schedule::SettingSchedule;
use super::{Breeder, Pairing, Stream, ids, load_members, ranking};
use crate::{Scheme, Setup, decode, encode};

/// The setting that locks each population of `rps`. Each population preys on the next.
const LOCKS: [&str; 3] = ["lock rock until", "lock scissors until", "lock paper until"];

/// The points for a draw. A decisive game shares out twice as many, and under `by length` the loser
/// gets one for each ply.
const DRAW: u32 = 400;
/// The most plies that earn the loser points.
const LONG_GAME: usize = DRAW as usize / 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scoring {
    Plain,
    ByLength,
}

impl Scoring {
    pub fn points(self, outcome: &Outcome, side: Side) -> u32 {
        let loser_points = match self {
            Self::Plain => 0,
            Self::ByLength => outcome.moves.len().min(LONG_GAME) as u32,
        };
        [loser_points, DRAW, 2 * DRAW - loser_points]
            [usize::from(outcome.verdict.half_points(side))]
    }
}

pub(crate) struct Ffa {
    breeder: Breeder,
    size: usize,
    /// For each population, the last generation in which it does not breed.
    locks: Vec<u64>,
    scoring: Scoring,
    matchups: SettingSchedule<usize>,
    removal: SettingSchedule<f32>,
    mutation_chance: SettingSchedule<f32>,
    mutation_range: SettingSchedule<f32>,
    /// The populations, concatenated.
    members: Vec<Individual>,
    champion: usize,
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct State {
    members: Vec<u64>,
    champion: usize,
    next_id: u64,
}

impl Ffa {
    pub fn rps(setup: Setup<'_>) -> Result<Self> {
        let locks = LOCKS.map(|name| setup.settings.number(name, 0, 0..=1_000_000));
        Self::with_locks(locks.into_iter().collect::<Result<_>>()?, setup)
    }

    fn with_locks(locks: Vec<u64>, mut setup: Setup<'_>) -> Result<Self> {
        let (breeder, settings) = (Breeder::new(&mut setup)?, setup.settings);
        let [size, matchups] = if locks.len() == 1 { [48, 6] } else { [20, 8] };
        let scheme = Self {
            breeder,
            size: settings.number("population", size, 3..=10_000)?,
            locks,
            scoring: settings.choice(
                "scoring",
                &[("by length", Scoring::ByLength), ("plain", Scoring::Plain)],
            )?,
            matchups: SettingSchedule::read(settings, "matchups", matchups, 1..=100)?,
            removal: SettingSchedule::read(settings, "share removed", 0.6, 0.0..=1.0)?,
            mutation_chance: SettingSchedule::read(settings, "mutation chance", 0.3, 0.0..=1.0)?,
            mutation_range: SettingSchedule::read(settings, "mutation range", 0.2, 0.0..=1.0)?,
            members: Vec::new(),
            champion: 0,
        };
        let size = scheme.size;
        let Some(share) =
            scheme.removal.values().find(|&share| !(2..size).contains(&survivors(size, share)))
        else {
            return Ok(scheme);
        };
        let error =
            Error::new(format!("removing {share} of {size} leaves {}", survivors(size, share)));
        let [least, most] = [1, size - 2].map(|removed| removed as f32 / size as f32);
        let help = format!(
            "two must survive to mate, and one must go: remove from {least:.4} to {most:.4}"
        );
        Err(settings
            .locate_error("population", settings.locate_error("share removed", error.help(help))))
    }

    fn pairings(&self, step: Step) -> Vec<Pairing> {
        let (size, count, rounds) = (self.size, self.members.len(), self.matchups.at(step));
        if count == size {
            return self.breeder.random_pairings(step, count, rounds);
        }
        let (mut random, mut prey) =
            (self.breeder.random(step, Stream::Pairings), Vec::from_iter(0..size));
        let mut pairings = Vec::new();
        for round in 0..rounds {
            random.shuffle(&mut prey);
            for hunter in 0..count {
                let mut pairing =
                    [hunter, (hunter / size + 1) * size % count + prey[hunter % size]];
                pairing.rotate_left(round % 2);
                pairings.push(pairing);
            }
        }
        pairings
    }

    fn points(&self, step: Step, outcomes: &[Outcome]) -> Vec<u32> {
        let mut points = vec![0; self.members.len()];
        for (pairing, outcome) in self.pairings(step).iter().zip(outcomes) {
            for side in Side::BOTH {
                let (member, other) = (pairing[side.index()], pairing[(!side).index()]);
                // A lone population is its own prey.
                if (member / self.size + 1) % self.locks.len() == other / self.size {
                    points[member] += self.scoring.points(outcome, side);
                }
            }
        }
        points
    }

    fn child(&self, step: Step, parents: [&Individual; 2], random: &mut Random) -> Genome {
        let (space, chance, range) =
            (&self.breeder.space, self.mutation_chance.at(step), self.mutation_range.at(step));
        let mut child = space.uniform_crossover(parents.map(Individual::genome), random);
        match (random.chance(chance), random.coin()) {
            (true, true) => space.mutate_each(&mut child, chance, range, random),
            (true, false) => space.mutate_some(&mut child, 1, range, random),
            (false, _) => {}
        }
        child
    }
}

fn survivors(size: usize, share_removed: f32) -> usize {
    size - (size as f32 * share_removed).round() as usize
}

impl Scheme for Ffa {
    fn new(setup: Setup<'_>) -> Result<Self> {
        Self::with_locks(vec![0], setup)
    }

    fn found(&mut self, archive: &Archive) -> Result<()> {
        self.members = self.breeder.founders(self.locks.len() * self.size, archive)?;
        Ok(())
    }

    fn jobs(&self, step: Step) -> Vec<Job> {
        self.breeder.jobs(step, &self.members, &self.pairings(step))
    }

    fn breed(&mut self, step: Step, outcomes: &[Outcome], archive: &Archive) -> Result<()> {
        let (points, mut random) =
            (self.points(step, outcomes), self.breeder.random(step, Stream::Breeding));
        let (mut next, mut leaders) = (Vec::new(), Vec::new());
        for (population, points) in points.chunks(self.size).enumerate() {
            let (start, ranks) = (next.len(), ranking(points));
            let breeds = step.0 >= self.locks[population];
            leaders.push((breeds, points[ranks[0]], start));
            let kept = if breeds { survivors(self.size, self.removal.at(step)) } else { self.size };
            next.extend(ranks[..kept].iter().map(|index| self.members[start + index].clone()));
            for _ in kept..self.size {
                let mother = random.below(kept);
                let father = (mother + 1 + random.below(kept - 1)) % kept;
                let parents = [&next[start + mother], &next[start + father]];
                let genome = self.child(step, parents, &mut random);
                next.push(self.breeder.add_member(genome, Some(parents), archive)?);
            }
        }
        self.champion = leaders.into_iter().max().map_or(0, |(_, _, index)| index);
        self.members = next;
        Ok(())
    }

    /// The best scorer of the last generation, in a population that breeds if any does.
    fn champion(&self) -> Individual {
        self.members[self.champion % self.members.len()].clone()
    }

    fn population(&self) -> Vec<Vec<Individual>> {
        self.members.chunks(self.size).map(Vec::from).collect()
    }

    fn checkpoint(&self) -> Result<Vec<u8>> {
        encode(&State {
            members: ids(&self.members),
            champion: self.champion,
            next_id: self.breeder.next_id,
        })
    }

    fn restore(&mut self, checkpoint: &[u8], _: Step, archive: &Archive) -> Result<()> {
        let State { members, champion, next_id } = decode(checkpoint)?;
        self.members = load_members(&members, self.locks.len() * self.size, archive)?;
        (self.champion, self.breeder.next_id) = (champion, next_id);
        Ok(())
    }
}
