//! Threads that play single games within a budget of memory, and ring when one is over.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::link::Bell;
use crate::job::Workbench;
use crate::{AnyGame, Job, Outcome, Result, Stop};

pub struct Task {
    /// Whatever tells it from the owner's others.
    pub tag: u64,
    pub game: AnyGame,
    /// Its memory must be within the crew's budget.
    pub job: Job,
    pub stop: Stop,
}

pub struct Finished {
    pub tag: u64,
    /// Nothing, if it was stopped.
    pub outcome: thread::Result<Option<Outcome>>,
    pub took: Duration,
}

/// Dropping it waits for the games in play, so stop them first.
pub struct Crew {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    bell: Bell,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Task>,
    finished: Vec<Finished>,
    spare_bytes: usize,
    closed: bool,
}

impl Crew {
    pub fn start(threads: NonZeroUsize, bytes: usize, bell: Bell) -> Result<Self> {
        let state = Mutex::new(State { spare_bytes: bytes, ..State::default() });
        let shared = Arc::new(Shared { state, changed: Condvar::new(), bell });
        let mut crew = Self { shared, threads: Vec::new() };
        for _ in 0..threads.get() {
            let shared = Arc::clone(&crew.shared);
            crew.threads.push(thread::Builder::new().spawn(move || shared.work())?);
        }
        Ok(crew)
    }

    pub fn add(&self, task: Task) {
        self.shared.lock().waiting.push_back(task);
        self.shared.changed.notify_one();
    }

    /// The tasks that have ended since the last call.
    pub fn finished(&self) -> Vec<Finished> {
        std::mem::take(&mut self.shared.lock().finished)
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let (mut workbench, mut state) = (Workbench::new(Stop::default()), self.lock());
        while !state.closed {
            let spare = state.spare_bytes;
            let next = state.waiting.pop_front_if(|task| task.job.memory_bytes() <= spare);
            let bytes = next.as_ref().map_or(0, |task| task.job.memory_bytes());
            // Memory is kept only for a game of the same size that follows at once.
            if bytes != workbench.memory_bytes() {
                workbench = Workbench::new(Stop::default());
            }
            let Some(Task { tag, game, job, stop }) = next else {
                state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            state.spare_bytes -= bytes;
            if !state.waiting.is_empty() {
                self.changed.notify_one();
            }
            drop(state);

            workbench.stop = stop;
            let started = Instant::now();
            let outcome = catch_unwind(AssertUnwindSafe(|| workbench.play(game, &job)));
            state = self.lock();
            state.spare_bytes += bytes;
            state.finished.push(Finished { tag, outcome, took: started.elapsed() });
            self.bell.ring();
        }
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.shared.lock().closed = true;
        self.shared.changed.notify_all();
        for thread in self.threads.drain(..) {
            // A thread catches its games' panics, so there is nothing to learn from joining it.
            let _ = thread.join();
        }
    }
}
