//! Playing the pairs of a contest on the workers of a cluster.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use broodmate_base::{Error, Result};
use broodmate_cluster::{Cluster, Coordinator};
use broodmate_model::{AnySpecies, Individual};
use broodmate_play::{Credit, Executor, Job, Opening, PlayedGame};

use super::lineup::Lineup;
use super::{Contest, Pairing};

/// The batches in play at once, each with a game for every thread of the cluster.
const OPEN_STEPS: usize = 16;
const MIN_PAIRS_PER_STEP: usize = 4;

/// A cluster that plays a contest's games.
pub struct ClusterPlay {
    cluster: Cluster,
    species: Vec<AnySpecies>,
    credits: Credits,
}

/// What the workers have done so far. Clones share it.
#[derive(Clone, Default)]
pub struct Credits(Arc<Mutex<Vec<Credit>>>);

impl Credits {
    /// The credits as of the last batch.
    pub fn get(&self) -> Vec<Credit> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn set(&self, credits: Vec<Credit>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = credits;
    }
}

impl Contest {
    /// A live view of the workers' credits, which is empty without a cluster.
    pub fn credits(&self) -> Credits {
        self.remote.as_ref().map(|remote| remote.credits.clone()).unwrap_or_default()
    }
}

impl ClusterPlay {
    /// Fails unless every player is local. Workers are also tested with the game's `usual` species,
    /// which checks their rules and built-in players.
    pub fn new(cluster: Cluster, lineup: &Lineup, usual: AnySpecies) -> Result<Self> {
        if let Some(player) = lineup.players.iter().find(|player| !player.spec.is_local()) {
            return Err(Error::new(
                "a worker runs no commands, and cannot play for a human or a board",
            )
            .at(&player.name)
            .help("leave out --nats, or name a genome or a built-in player"));
        }
        let genomes = lineup.players.iter().filter_map(|player| player.spec.genome());
        let species = [usual].into_iter().chain(genomes.map(Individual::species)).collect();
        Ok(Self { cluster, species, credits: Credits::default() })
    }

    pub(crate) fn coordinator(&self, contest: &Contest) -> Result<Coordinator> {
        let (species, stop) = (self.species.clone(), contest.lineup.stop.clone());
        Coordinator::start(&self.cluster, species, contest.threads, &self.credits.get(), stop)
    }

    /// Implements [`Contest::play`]. It returns early when a worker is caught, and the credits then
    /// show which.
    pub(super) fn play(
        &self,
        contest: &Contest,
        pairings: &mut dyn Iterator<Item = Pairing>,
        on_pair: &mut dyn FnMut([PlayedGame; 2]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut workers = Box::new(self.coordinator(contest)?);
        let result = self.play_on(&mut *workers, contest, pairings, on_pair);
        self.credits.set(workers.finish());
        result
    }

    fn play_on(
        &self,
        workers: &mut dyn Executor,
        contest: &Contest,
        pairings: &mut dyn Iterator<Item = Pairing>,
        on_pair: &mut dyn FnMut([PlayedGame; 2]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut open = VecDeque::new();
        loop {
            let threads: usize = workers.credits().iter().map(|credit| credit.threads).sum();
            let most = contest.pairs_in_play(OPEN_STEPS * MIN_PAIRS_PER_STEP.max(threads / 2));
            while open.len() < OPEN_STEPS {
                let room = most.saturating_sub(open.iter().map(Vec::len).sum());
                let step = Vec::from_iter(pairings.take(most.div_ceil(OPEN_STEPS).min(room)));
                if step.is_empty() {
                    break;
                }
                workers
                    .submit(step.iter().flat_map(|&pairing| self.jobs(contest, pairing)).collect());
                open.push_back(step);
            }
            if workers.has_caught_worker() {
                return Ok(());
            }
            let Some((step, games)) = open.pop_front().zip(workers.collect()) else {
                return Ok(());
            };
            self.credits.set(workers.credits().into());
            for (index, Pairing { players: [a, b], round, .. }) in step.into_iter().enumerate() {
                let played = |players, index: usize| {
                    let outcome = games[index].1.clone();
                    let start = outcome.start_in(contest.game);
                    let unchecked_worker = workers.unchecked().get(index).cloned().flatten();
                    let clocks = contest.controls(players).map(|control| control.clock);
                    PlayedGame { players, round, start, outcome, clocks, unchecked_worker }
                };
                if on_pair([played([a, b], 2 * index), played([b, a], 2 * index + 1)])?.is_break() {
                    return Ok(());
                }
            }
        }
    }

    fn jobs(&self, contest: &Contest, Pairing { players, round, opening }: Pairing) -> [Job; 2] {
        let variants = contest.variants.as_ref().map(|variants| variants.players(round));
        let specs = players.map(|index| match &variants {
            Some(variants) => variants[index].clone(),
            None => contest.lineup.players[index].spec.clone(),
        });
        let [first, second] = contest.controls(players);
        let mut job = Job::between(specs, first, contest.seed.branch(opening));
        (job.second_control, job.adjudication) = (Some(second), contest.adjudication);
        let Opening { start, moves } = contest.openings.get(contest.game, opening, job.seed);
        (job.start, job.opening) = (Some(start), moves);
        job.memory_words = Some(contest.lineup.hash_words());
        job.wants_notes = true;
        let reversed = job.reversed();
        [job, reversed]
    }
}
