//! Playing batches of jobs, and returning their outcomes in order.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::job::Workbench;
use crate::{AnySpecies, Credit, Job, Outcome, Result, Stop};

/// Plays jobs, wherever and in whatever order it likes.
pub trait Executor {
    /// Starts on a batch.
    fn submit(&mut self, jobs: Vec<Job>);

    /// Waits for the oldest batch, and returns its games in the order submitted. Returns nothing if
    /// there is none, or if the work was stopped.
    fn collect(&mut self) -> Option<Vec<(Job, Outcome)>>;

    /// What other machines have done, up to the last batch collected.
    fn credits(&self) -> &[Credit] {
        &[]
    }

    /// For each game of that batch, the worker who played it if nobody replayed it. May be empty.
    fn unchecked(&self) -> &[Option<String>] {
        &[]
    }

    /// Waits until the oldest batch can be collected, or a worker is caught, and says if one was.
    fn has_caught_worker(&mut self) -> bool {
        false
    }

    /// Ends the work, and returns the [`credits`](Self::credits) with every worker caught so far.
    fn finish(self: Box<Self>) -> Vec<Credit> {
        Vec::new()
    }
}

/// Plays on this machine. The thread that collects is one of the players, so breeding and playing
/// together never use more threads than were asked for.
pub struct Threads {
    shared: Arc<Shared>,
    batches: VecDeque<Vec<Job>>,
    workbench: Workbench,
    stop: Stop,
    workers: Vec<JoinHandle<()>>,
}

struct Shared {
    species: AnySpecies,
    queue: Mutex<Queue>,
    changed: Condvar,
    /// Raised when the executor is dropped.
    closed: Stop,
}

#[derive(Default)]
struct Queue {
    /// Jobs that nobody has started, each with its number among all jobs.
    waiting: VecDeque<(usize, Job)>,
    /// A place for the result of every job that has not been collected.
    results: VecDeque<Option<thread::Result<Outcome>>>,
    collected: usize,
}

impl Threads {
    pub fn start(species: AnySpecies, threads: NonZeroUsize, stop: Stop) -> Result<Self> {
        let (queue, changed, closed) = Default::default();
        let shared = Arc::new(Shared { species, queue, changed, closed });
        let workbench = Workbench::new(stop.clone());
        let mut executor =
            Self { shared, batches: VecDeque::new(), workbench, stop, workers: Vec::new() };
        for _ in 1..threads.get() {
            let shared = Arc::clone(&executor.shared);
            executor.workers.push(thread::Builder::new().spawn(move || shared.work())?);
        }
        Ok(executor)
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut workbench = Workbench::new(self.closed.clone());
        while !self.closed.is_raised() {
            self.play_or_wait(self.lock(), &mut workbench);
        }
    }

    /// Plays the next waiting job or, with none, waits a moment for news.
    fn play_or_wait(&self, mut queue: MutexGuard<'_, Queue>, workbench: &mut Workbench) {
        let Some((number, job)) = queue.waiting.pop_front() else {
            // A raised `Stop` wakes nobody, hence the time limit.
            drop(self.changed.wait_timeout(queue, Duration::from_millis(50)));
            return;
        };
        drop(queue);
        // A user's species may panic; that belongs on the collecting thread, not in a hang.
        let result = catch_unwind(AssertUnwindSafe(|| workbench.play(self.species.game(), &job)));
        let mut queue = self.lock();
        let place = number - queue.collected;
        queue.results[place] = result.transpose();
        self.changed.notify_all();
    }
}

impl Executor for Threads {
    fn submit(&mut self, jobs: Vec<Job>) {
        let mut queue = self.shared.lock();
        for job in &jobs {
            let number = queue.collected + queue.results.len();
            queue.waiting.push_back((number, job.clone()));
            queue.results.push_back(None);
        }
        self.batches.push_back(jobs);
        self.shared.changed.notify_all();
    }

    fn collect(&mut self) -> Option<Vec<(Job, Outcome)>> {
        let jobs = self.batches.pop_front()?;
        while !self.stop.is_raised() {
            let mut queue = self.shared.lock();
            if queue.results.iter().take(jobs.len()).all(Option::is_some) {
                queue.collected += jobs.len();
                let results = queue.results.drain(..jobs.len()).flatten();
                let outcomes =
                    results.map(|result| result.unwrap_or_else(|panic| resume_unwind(panic)));
                return Some(jobs.into_iter().zip(outcomes).collect());
            }
            self.shared.play_or_wait(queue, &mut self.workbench);
        }
        None
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.shared.closed.raise();
        self.shared.changed.notify_all();
        for worker in self.workers.drain(..) {
            // A worker catches its jobs' panics, so there is nothing to learn from joining it.
            let _ = worker.join();
        }
    }
}
