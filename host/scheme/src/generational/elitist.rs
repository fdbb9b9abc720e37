//! `elitist`: the plain genetic algorithm of Rahul A R's Phoenix.
//!
//! The best few pass unchanged, and the rest of the leaders breed everyone else.

use broodmate_base::Result;
use broodmate_core::Random;
use broodmate_model::{Individual, Outcome, Step};
use broodmate_play::Job;
use broodmate_store::Archive;
use serde::{Deserialize, Serialize};

use super::variation::Variation;
use super::{Farm, Pairing, Stream, half_points, ids, ranking, recall};
use crate::{Scheme, Setup, decode, encode};

/// The best has hardly changed if its values moved by less than this share of their spans, on average.
const HARDLY: f32 = 0.01;

#[derive(Clone, Copy)]
enum Selection {
    /// Evenly among the leaders that are not of the elite.
    Leaders,
    /// Among everyone, in proportion to their points.
    Roulette,
}

/// Counts of generations: in all, with the same best, and with a best that has hardly changed.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Counts {
    all: u64,
    same_best: u64,
    still_best: u64,
}

pub struct Elitist {
    farm: Farm,
    size: usize,
    rounds: usize,
    elite: usize,
    leaders: usize,
    selection: Selection,
    variation: Variation,
    /// Where each count ends the run; 0 for never.
    limits: Counts,
    counts: Counts,
    /// The best of the last generation comes first.
    members: Vec<Individual>,
}

/// What a checkpoint holds.
#[derive(Serialize, Deserialize)]
struct State {
    members: Vec<u64>,
    counts: Counts,
    next_id: u64,
}

impl Elitist {
    fn pairings(&self, step: Step) -> Vec<Pairing> {
        self.farm.tournament(step, self.size, self.rounds)
    }

    /// Two different members.
    fn couple(&self, points: &[u32], ranks: &[usize], random: &mut Random) -> [usize; 2] {
        let mut tickets: Vec<usize> = match self.selection {
            Selection::Leaders => ranks[self.elite..self.leaders].into(),
            Selection::Roulette => (0..self.size)
                .flat_map(|place| std::iter::repeat_n(place, points[place] as usize))
                .collect(),
        };
        let mother = tickets[random.below(tickets.len())];
        tickets.retain(|&place| place != mother);
        [mother, *random.pick(&tickets).unwrap_or(&mother)]
    }

    fn note_best(&mut self, best: usize) {
        let (old, new) = (self.members[0].genome().values(), self.members[best].genome().values());
        let spans = &self.farm.spans.bred;
        let moved: f32 =
            spans.iter().map(|span| (new[span.place] - old[span.place]).abs() / span.width()).sum();
        let Counts { all, same_best, still_best } = self.counts;
        let streak = |count: u64, goes_on: bool| if goes_on && all > 0 { count + 1 } else { 0 };
        self.counts = Counts {
            all: all + 1,
            same_best: streak(same_best, best == 0),
            still_best: streak(still_best, moved < HARDLY * spans.len() as f32),
        };
    }
}

impl Scheme for Elitist {
    fn new(mut setup: Setup<'_>) -> Result<Self> {
        let (farm, settings) = (Farm::new(&mut setup)?, setup.settings);
        let size = settings.number("population", 40, 3..=10_000)?;
        let elite = settings.number("elite", 2.min(size - 2), 1..=size - 2)?;
        Ok(Self {
            farm,
            size,
            rounds: settings
                .number("games each", 8, 1..=200)
                .map(|games: usize| games.div_ceil(2))?,
            elite,
            leaders: settings.number("leaders", (size / 2).max(elite + 2), elite + 2..=size)?,
            selection: settings.choice(
                "selection",
                &[("leaders", Selection::Leaders), ("roulette", Selection::Roulette)],
            )?,
            variation: Variation::read(settings)?,
            limits: Counts {
                all: settings.number("stop after generations", 0, 0..=1_000_000_000)?,
                same_best: settings.number("stop after same best", 0, 0..=1_000_000)?,
                still_best: settings.number("stop after still best", 0, 0..=1_000_000)?,
            },
            counts: Counts::default(),
            members: Vec::new(),
        })
    }

    fn found(&mut self, archive: &Archive) -> Result<()> {
        self.members = self.farm.founders(self.size, archive)?;
        Ok(())
    }

    fn jobs(&self, step: Step) -> Vec<Job> {
        self.farm.jobs(step, &self.members, &self.pairings(step))
    }

    fn breed(&mut self, step: Step, outcomes: &[Outcome], archive: &Archive) -> Result<()> {
        let points = half_points(self.size, &self.pairings(step), outcomes);
        let (ranks, mut random) = (ranking(&points), self.farm.random(step, Stream::Breeding));
        self.note_best(ranks[0]);
        let mut next: Vec<_> =
            ranks[..self.elite].iter().map(|&place| self.members[place].clone()).collect();
        while next.len() < self.size {
            let parents =
                self.couple(&points, &ranks, &mut random).map(|place| &self.members[place]);
            let genome = self.variation.child(parents, &self.farm.spans, &mut random);
            next.push(self.farm.bear(genome, Some(parents), archive)?);
        }
        self.members = next;
        Ok(())
    }

    fn conclusion(&self) -> Option<String> {
        let (counts, limits) = (self.counts, self.limits);
        let rules = [
            (counts.all, limits.all, "it has had"),
            (counts.same_best, limits.same_best, "the best has been the same for"),
            (counts.still_best, limits.still_best, "the best has changed by under 1% for"),
        ];
        let met = rules.into_iter().find(|&(count, limit, _)| (1..=count).contains(&limit));
        met.map(|(count, _, rule)| format!("{rule} {count} generations"))
    }

    fn champion(&self) -> Individual {
        self.members[0].clone()
    }

    fn population(&self) -> Vec<Vec<Individual>> {
        vec![self.members.clone()]
    }

    fn checkpoint(&self) -> Result<Vec<u8>> {
        encode(&State {
            members: ids(&self.members),
            counts: self.counts,
            next_id: self.farm.next_id,
        })
    }

    fn restore(&mut self, checkpoint: &[u8], _: Step, archive: &Archive) -> Result<()> {
        let State { members, counts, next_id } = decode(checkpoint)?;
        self.members = recall(&members, self.size, archive)?;
        (self.counts, self.farm.next_id) = (counts, next_id);
        Ok(())
    }
}
