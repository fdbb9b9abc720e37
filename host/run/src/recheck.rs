//! Removing the forged games of a cluster worker that was caught.
//!
//! The run rewinds to that worker's first unchecked game, and breeds forward again. The worker's
//! unchecked games are replayed, and all others are taken from the store. Once a replay differs
//! from the stored game, the stored games of later steps are discarded, since their players may
//! differ.

use std::collections::{HashSet, VecDeque};

use broodmate_base::{Error, Result};
use broodmate_model::Outcome;
use broodmate_play::{Credit, Job};
use broodmate_store::{RewoundGame, RunStore};

use crate::Run;

/// A step's games in order. An unchecked game has the name of the worker that played it.
pub(super) type Games = Vec<(Job, Outcome, Option<String>)>;

/// Where the outcome of a job comes from.
enum Source {
    Executor,
    /// From the executor, to be compared with what a caught worker claimed.
    Recheck(Outcome),
    Store(Box<Job>, Outcome, Option<String>),
}

/// Supplies from the store the games that need no replay, and passes the rest to the executor.
#[derive(Default)]
pub(super) struct Recheck {
    /// For each step in play, oldest first.
    steps: VecDeque<Vec<Source>>,
}

impl Recheck {
    /// Opens a step whose games are numbered from `first`. Returns the jobs that must be played.
    pub fn open(
        &mut self,
        jobs: Vec<Job>,
        first: u64,
        credits: &[Credit],
        store: &RunStore,
    ) -> Result<Vec<Job>> {
        let is_caught = |name: &String| {
            credits.iter().any(|credit| credit.name == *name && credit.caught.is_some())
        };
        let mut stored = store.rewound_games(first..first + jobs.len() as u64)?.into_iter();
        let (mut sources, mut unplayed) = (Vec::new(), Vec::new());
        for (number, job) in (first..).zip(jobs) {
            let ids = job.players.each_ref().map(|player| player.id());
            let source = match stored.next() {
                Some(RewoundGame { game, worker })
                    if (game.number, game.players) == (number, ids) =>
                {
                    if !worker.as_ref().is_some_and(is_caught) {
                        sources.push(Source::Store(job.into(), game.outcome, worker));
                        continue;
                    }
                    Source::Recheck(game.outcome)
                }
                Some(_) => {
                    store.discard_rewound_games();
                    Source::Executor
                }
                None => Source::Executor,
            };
            sources.push(source);
            unplayed.push(job);
        }
        self.steps.push_back(sources);
        Ok(unplayed)
    }

    /// Closes the oldest step, given the games that were `played` for it.
    pub fn close(&mut self, played: Games, store: &RunStore) -> Games {
        let mut played = played.into_iter();
        let game = |source| match source {
            Source::Executor => played.next(),
            Source::Store(job, outcome, worker) => Some((*job, outcome, worker)),
            Source::Recheck(claim) => played.next().inspect(|(_, outcome, _)| {
                // The store does not keep `flagged`, which follows from the moves and the verdict.
                if *outcome != (Outcome { flagged: outcome.flagged, ..claim }) {
                    store.discard_rewound_games();
                }
            }),
        };
        self.steps.pop_front().into_iter().flatten().filter_map(game).collect()
    }
}

impl Run {
    /// Records which of the next step's `games` are unchecked. Call it before breeding from them.
    pub(super) fn record_unchecked(&mut self, games: &Games) -> Result<()> {
        let workers = games.iter().filter_map(|(.., worker)| worker.as_ref());
        let new: HashSet<String> =
            workers.filter(|&worker| !self.unchecked_workers.contains(worker)).cloned().collect();
        if !new.is_empty() {
            self.commit()?;
            self.store.add_snapshot(self.progress.next_step, &new)?;
            self.unchecked_workers.extend(new);
        }
        for (number, (.., worker)) in (self.progress.games..).zip(games) {
            worker.iter().try_for_each(|worker| self.store.add_unchecked(number, worker))?;
        }
        Ok(())
    }

    /// Rewinds to before the first unchecked game of any caught worker. Call it just after a
    /// commit.
    pub(super) fn rewind_past_caught_workers(mut self) -> Result<Self> {
        let Some((step, worker)) = self.store.first_suspect_step()? else { return Ok(self) };
        Error::new(format!(
            "worker {worker} was caught, so the run goes back to step {step} to check all its games"
        ))
        .warn();
        // Truncate the files first: after a kill between the two, the next start completes them
        // again.
        self.mirror.iter().try_for_each(|mirror| mirror.rewind(step, &self.store))?;
        self.store.rewind(step)?;
        Self::resume(&self.folder, self.store, self.given_settings, &self.catalogue)
    }
}
