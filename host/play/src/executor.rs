//! Playing batches of jobs, and returning their outcomes in order.

use std::collections::VecDeque;
use std::num::NonZeroUsize;

use broodmate_base::{Result, Stop, ThreadPool};
use broodmate_model::{AnyGame, Outcome};

use crate::job::{Job, JobRunner, OutsidePlayer};

/// Plays jobs, wherever and in whatever order it likes.
pub trait Executor {
    /// Starts on a batch.
    fn submit(&mut self, jobs: Vec<Job>);

    /// Waits for the oldest batch, and returns its games in the order submitted. Returns nothing if
    /// there is none, or if the work was stopped.
    fn collect(&mut self) -> Option<Vec<(Job, Outcome)>>;

    /// What each cluster worker has done, up to the last batch collected.
    fn credits(&self) -> &[Credit] {
        &[]
    }

    /// For each game of the last batch collected, the worker that played it if it was not replayed.
    /// Empty if there are no workers.
    fn unchecked(&self) -> &[Option<String>] {
        &[]
    }

    /// Waits until the oldest batch can be collected or a worker is caught. Returns whether one
    /// was.
    fn has_caught_worker(&mut self) -> bool {
        false
    }

    /// Ends the work, and returns the [`credits`](Self::credits) with every worker caught so far.
    fn finish(self: Box<Self>) -> Vec<Credit> {
        Vec::new()
    }
}

/// What the workers of one name have done for a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Credit {
    /// The workers' name.
    pub name: String,
    /// Their total threads, or 0 once they have disconnected.
    pub threads: usize,
    /// Their games that the run has bred from. Once they are caught, only those that were replayed.
    pub games: u64,
    /// Credited games a second, averaged over the last few seconds.
    pub speed: f64,
    /// Why they are banned, if they are.
    pub caught: Option<String>,
}

impl Credit {
    /// This credit with no worker connected.
    #[must_use]
    pub fn absent(self) -> Self {
        Self { threads: 0, speed: 0.0, ..self }
    }
}

/// Plays on this machine. The thread that collects plays too, so that breeding and playing together
/// use no more threads than were asked for.
pub struct LocalExecutor {
    game: AnyGame,
    pool: ThreadPool<Job, Option<Outcome>>,
    batches: VecDeque<Vec<Job>>,
    submitted: u64,
    collected: u64,
    /// Plays jobs on the collecting thread.
    runner: JobRunner,
    stop: Stop,
    /// Ends the pool's games when the executor is dropped.
    closed: Stop,
}

impl LocalExecutor {
    /// Starts an executor for jobs of `game`.
    pub fn start(game: AnyGame, threads: NonZeroUsize, stop: Stop) -> Result<Self> {
        Self::with_outside(game, threads, stop, None)
    }

    /// The same, for jobs in which one side may be the `outside` engine.
    pub fn with_outside(
        game: AnyGame,
        threads: NonZeroUsize,
        stop: Stop,
        outside: Option<OutsidePlayer>,
    ) -> Result<Self> {
        let runner = JobRunner::with_outside(stop.clone(), outside.as_ref());
        let closed = Stop::default();
        let pool = ThreadPool::start(threads.get() - 1, {
            let closed = closed.clone();
            move |queue| {
                let mut runner = JobRunner::with_outside(closed.clone(), outside.as_ref());
                while queue.run_next(|job| runner.play(game, &job)) {}
            }
        })?;
        let batches = VecDeque::new();
        Ok(Self { game, pool, batches, submitted: 0, collected: 0, runner, stop, closed })
    }
}

impl Executor for LocalExecutor {
    fn submit(&mut self, jobs: Vec<Job>) {
        for job in &jobs {
            self.pool.submit(self.submitted, job.clone());
            self.submitted += 1;
        }
        self.batches.push_back(jobs);
    }

    fn collect(&mut self) -> Option<Vec<(Job, Outcome)>> {
        let jobs = self.batches.pop_front().filter(|_| !self.stop.is_raised())?;
        let mut play = |job| self.runner.play(self.game, &job);
        let mut games = Vec::new();
        for job in jobs {
            games.push((job, self.pool.wait_for(self.collected, &self.stop, Some(&mut play))??));
            self.collected += 1;
        }
        Some(games)
    }
}

impl Drop for LocalExecutor {
    fn drop(&mut self) {
        self.closed.raise();
    }
}
