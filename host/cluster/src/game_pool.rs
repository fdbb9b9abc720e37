//! A thread pool for single games, with a memory limit. Both ends of a cluster use it.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use broodmate_base::{Result, Stop, ThreadPool};
use broodmate_model::{AnyGame, Outcome};
use broodmate_play::{Job, JobRunner};

use crate::connection::Waker;

/// Returns each game's outcome, unless it was stopped, and how long it took.
pub(crate) type GamePool = ThreadPool<(AnyGame, Job, Stop), (Option<Outcome>, Duration)>;

/// Starts a pool that wakes the message loop after each game.
pub(crate) fn start(threads: NonZeroUsize, bytes: usize, waker: Waker) -> Result<GamePool> {
    let play = |(game, job, stop)| {
        // Each game frees its memory, so idle threads hold none of the limit.
        let started = Instant::now();
        (JobRunner::new(stop).play(game, &job), started.elapsed())
    };
    let pool = ThreadPool::start(threads.get(), move |queue| {
        while queue.run_next(play) {
            waker.wake();
        }
    });
    Ok(pool?.with_memory_limit(bytes))
}
