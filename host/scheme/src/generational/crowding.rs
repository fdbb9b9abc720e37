//! `crowding`: the multi-niche crowding of Rahul A R's Phoenix.
//!
//! Each member mates with the most similar of a random sample (crowding selection). A child
//! replaces the weakest of several members that are similar to it (worst among most similar). So
//! several niches survive side by side. Distance is behavioural: the Euclidean distance between two
//! players' scores of the same positions.

use broodmate_base::Result;
use broodmate_core::Random;
use broodmate_model::{Individual, Outcome, Step};
use broodmate_play::Job;
use broodmate_store::Archive;
use serde::{Deserialize, Serialize};

use super::reproduction::Reproduction;
use super::{Breeder, Pairing, Stream, half_points, load_members};
use crate::{Scheme, Setup, decode, encode};

/// Two members share a niche if their distance is below this fraction of the mean distance.
const NICHE_RADIUS: f32 = 0.25;
/// A record is multiplied by this each generation, because the opposition improves.
const RECORD_DECAY: f32 = 0.8;

#[derive(Clone)]
struct Member {
    individual: Individual,
    behaviour: Vec<f32>,
    record: Record,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Record {
    /// Half points above an even score.
    lead: f32,
    games: f32,
}

impl Member {
    fn new(individual: Individual, record: Record) -> Self {
        Self { behaviour: individual.behaviour(), individual, record }
    }

    fn distance(&self, other: &Self) -> f32 {
        self.behaviour
            .iter()
            .zip(&other.behaviour)
            .map(|(a, b)| (a - b) * (a - b))
            .sum::<f32>()
            .sqrt()
    }

    /// The mean lead per game, shrunk towards zero by a prior of 8 drawn games, so that one lucky
    /// generation does not outrank a long record.
    fn fitness(&self) -> f32 {
        self.record.lead / (self.record.games + 8.0)
    }
}

pub(crate) struct Crowding {
    breeder: Breeder,
    size: usize,
    rounds: usize,
    /// The sample from which a mate is chosen: Cs in the thesis.
    selection_size: usize,
    /// The number of groups that each offer a member for replacement: Cf.
    crowding_factor: usize,
    /// The size of each group: s.
    group_size: usize,
    niches: usize,
    reproduction: Reproduction,
    /// The population, and then its children, who play a generation before they replace anyone.
    members: Vec<Member>,
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct State {
    members: Vec<(u64, Record)>,
    next_id: u64,
}

impl Crowding {
    fn pairings(&self, step: Step) -> Vec<Pairing> {
        self.breeder.random_pairings(step, self.members.len(), self.rounds)
    }

    /// The index of the nearest to `member` among `count` members sampled with replacement.
    fn most_similar(&self, member: &Member, count: usize, random: &mut Random) -> usize {
        let draws = (0..count).map(|_| random.below(self.size));
        let distances = draws.map(|index| (member.distance(&self.members[index]), index));
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, index)| index)
    }

    /// Breeds one child from each member.
    fn mate(&mut self, random: &mut Random, archive: &Archive) -> Result<()> {
        for mother in 0..self.size {
            let father = self.most_similar(&self.members[mother], self.selection_size, random);
            let parents = [mother, father].map(|index| &self.members[index].individual);
            let genome = self.reproduction.child(parents, &self.breeder.space, random);
            let child = self.breeder.add_member(genome, Some(parents), archive)?;
            self.members.push(Member::new(child, Record::default()));
        }
        Ok(())
    }

    /// The population, fittest first.
    fn ranked(&self) -> Vec<&Member> {
        let mut ranked = Vec::from_iter(&self.members[..self.size]);
        ranked.sort_by(|a, b| b.fitness().total_cmp(&a.fitness()));
        ranked
    }
}

impl Scheme for Crowding {
    fn new(mut setup: Setup<'_>) -> Result<Self> {
        let (breeder, settings) = (Breeder::new(&mut setup)?, setup.settings);
        Ok(Self {
            breeder,
            size: settings.number("population", 20, 2..=1000)?,
            rounds: settings
                .number("games each", 6, 1..=200)
                .map(|games: usize| games.div_ceil(2))?,
            selection_size: settings.number("crowding selection size", 2, 1..=1000)?,
            crowding_factor: settings.number("crowding factor", 6, 1..=1000)?,
            group_size: settings.number("crowding group size", 3, 1..=1000)?,
            niches: settings.number("niches", 5, 1..=1000)?,
            reproduction: Reproduction::read(settings)?,
            members: Vec::new(),
        })
    }

    fn found(&mut self, archive: &Archive) -> Result<()> {
        let founders = self.breeder.founders(2 * self.size, archive)?.into_iter();
        self.members = founders.map(|founder| Member::new(founder, Record::default())).collect();
        Ok(())
    }

    fn jobs(&self, step: Step) -> Vec<Job> {
        let members: Vec<_> = self.members.iter().map(|member| member.individual.clone()).collect();
        self.breeder.jobs(step, &members, &self.pairings(step))
    }

    fn breed(&mut self, step: Step, outcomes: &[Outcome], archive: &Archive) -> Result<()> {
        let (points, games) = (
            half_points(self.members.len(), &self.pairings(step), outcomes),
            2.0 * self.rounds as f32,
        );
        for (Member { record, .. }, points) in self.members.iter_mut().zip(points) {
            *record = Record {
                lead: RECORD_DECAY * record.lead + points as f32 - games,
                games: RECORD_DECAY * record.games + games,
            };
        }

        let mut random = self.breeder.random(step, Stream::Breeding);
        for child in self.members.split_off(self.size) {
            let rivals = (0..self.crowding_factor)
                .map(|_| self.most_similar(&child, self.group_size, &mut random));
            let fitness = |index: &usize| self.members[*index].fitness();
            let weakest = rivals.min_by(|a, b| fitness(a).total_cmp(&fitness(b))).unwrap_or(0);
            self.members[weakest] = child;
        }
        self.mate(&mut random, archive)
    }

    fn champion(&self) -> Individual {
        self.ranked()[0].individual.clone()
    }

    fn has_collection(&self) -> bool {
        true
    }

    /// The fittest of each niche.
    fn collection(&self) -> Vec<Individual> {
        let ranked = self.ranked();
        let total: f32 = ranked.iter().flat_map(|a| ranked.iter().map(|b| a.distance(b))).sum();
        let radius = NICHE_RADIUS * total / (self.size * (self.size - 1)) as f32;
        let mut leaders: Vec<&Member> = Vec::new();
        for member in ranked {
            if leaders.iter().all(|leader| leader.distance(member) > radius) {
                leaders.push(member);
            }
        }
        leaders.into_iter().take(self.niches).map(|leader| leader.individual.clone()).collect()
    }

    fn population(&self) -> Vec<Vec<Individual>> {
        vec![self.members[..self.size].iter().map(|member| member.individual.clone()).collect()]
    }

    fn checkpoint(&self) -> Result<Vec<u8>> {
        let members =
            self.members.iter().map(|member| (member.individual.id.0, member.record)).collect();
        encode(&State { members, next_id: self.breeder.next_id })
    }

    fn restore(&mut self, checkpoint: &[u8], _: Step, archive: &Archive) -> Result<()> {
        let State { members, next_id } = decode(checkpoint)?;
        let (ids, records): (Vec<u64>, Vec<Record>) = members.into_iter().unzip();
        let individuals = load_members(&ids, 2 * self.size, archive)?.into_iter();
        self.members =
            individuals.zip(records).map(|(each, record)| Member::new(each, record)).collect();
        self.breeder.next_id = next_id;
        Ok(())
    }
}
