//! `elitist`: the plain genetic algorithm of Rahul A R's Phoenix.
//!
//! The best few members pass unchanged (elitism). The rest are bred from parents chosen by
//! truncation selection or roulette selection.

use broodmate_base::Result;
use broodmate_core::Random;
use broodmate_model::{Individual, Outcome, Step};
use broodmate_play::Job;
use broodmate_store::Archive;
use serde::{Deserialize, Serialize};

use super::reproduction::Reproduction;
use super::{Breeder, Pairing, Stream, half_points, ids, load_members, ranking};
use crate::{Scheme, Setup, decode, encode};

/// The best member counts as still if its values moved, on average, by less than this fraction of
/// their intervals.
const STILL_THRESHOLD: f32 = 0.01;

#[derive(Clone, Copy)]
enum Selection {
    /// Truncation selection: uniform among the leaders outside the elite.
    Leaders,
    /// Roulette selection: among all members, in proportion to their points.
    Roulette,
}

/// Counts for the stopping rules: all generations, and the current streaks with the same best
/// member and with a still one.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Counts {
    all: u64,
    same_best: u64,
    still_best: u64,
}

pub(crate) struct Elitist {
    breeder: Breeder,
    size: usize,
    rounds: usize,
    elite: usize,
    leaders: usize,
    selection: Selection,
    reproduction: Reproduction,
    /// The value at which each count ends the run, or 0 for no limit.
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
        self.breeder.random_pairings(step, self.size, self.rounds)
    }

    /// Selects two parents, which differ if there is a choice.
    fn select_parents(&self, points: &[u32], ranks: &[usize], random: &mut Random) -> [usize; 2] {
        let mut tickets: Vec<usize> = match self.selection {
            Selection::Leaders => ranks[self.elite..self.leaders].into(),
            Selection::Roulette => (0..self.size)
                .flat_map(|index| std::iter::repeat_n(index, points[index] as usize))
                .collect(),
        };
        let mother = tickets[random.below(tickets.len())];
        tickets.retain(|&index| index != mother);
        [mother, *random.pick(&tickets).unwrap_or(&mother)]
    }

    fn update_counts(&mut self, best: usize) {
        let (old, new) = (self.members[0].genome().values(), self.members[best].genome().values());
        let dimensions = &self.breeder.space.dimensions;
        let moved: f32 = dimensions
            .iter()
            .map(|dimension| {
                (new[dimension.index] - old[dimension.index]).abs() / dimension.width()
            })
            .sum();
        let Counts { all, same_best, still_best } = self.counts;
        let streak = |count: u64, continues: bool| if continues && all > 0 { count + 1 } else { 0 };
        self.counts = Counts {
            all: all + 1,
            same_best: streak(same_best, best == 0),
            still_best: streak(still_best, moved < STILL_THRESHOLD * dimensions.len() as f32),
        };
    }
}

impl Scheme for Elitist {
    fn new(mut setup: Setup<'_>) -> Result<Self> {
        let (breeder, settings) = (Breeder::new(&mut setup)?, setup.settings);
        let size = settings.number("population", 40, 3..=10_000)?;
        let elite = settings.number("elite", 2.min(size - 2), 1..=size - 2)?;
        Ok(Self {
            breeder,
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
            reproduction: Reproduction::read(settings)?,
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
        self.members = self.breeder.founders(self.size, archive)?;
        Ok(())
    }

    fn jobs(&self, step: Step) -> Vec<Job> {
        self.breeder.jobs(step, &self.members, &self.pairings(step))
    }

    fn breed(&mut self, step: Step, outcomes: &[Outcome], archive: &Archive) -> Result<()> {
        let points = half_points(self.size, &self.pairings(step), outcomes);
        let (ranks, mut random) = (ranking(&points), self.breeder.random(step, Stream::Breeding));
        self.update_counts(ranks[0]);
        let mut next: Vec<_> =
            ranks[..self.elite].iter().map(|&index| self.members[index].clone()).collect();
        while next.len() < self.size {
            let parents =
                self.select_parents(&points, &ranks, &mut random).map(|index| &self.members[index]);
            let genome = self.reproduction.child(parents, &self.breeder.space, &mut random);
            next.push(self.breeder.add_member(genome, Some(parents), archive)?);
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
            next_id: self.breeder.next_id,
        })
    }

    fn restore(&mut self, checkpoint: &[u8], _: Step, archive: &Archive) -> Result<()> {
        let State { members, counts, next_id } = decode(checkpoint)?;
        self.members = load_members(&members, self.size, archive)?;
        (self.counts, self.breeder.next_id) = (counts, next_id);
        Ok(())
    }
}
