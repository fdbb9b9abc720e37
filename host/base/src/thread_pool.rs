//! The thread pool, and a parallel map for work that borrows.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::error::Result;
use crate::stop::Stop;

/// How often a wait polls its [`Stop`], as raising one wakes no thread.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Threads that turn tasks `T` into results `R`, first in, first out. The caller tags each task.
///
/// Dropping the pool discards the waiting tasks and waits for the running ones, so stop those first.
///
/// ```
/// use broodmate_base::{Stop, ThreadPool};
///
/// let pool = ThreadPool::start(2, |queue| while queue.run_next(|number: u64| number * number) {})?;
/// (0..10).for_each(|number| pool.submit(number, number));
/// assert_eq!(pool.wait_for(7, &Stop::default(), None), Some(49));
/// # Ok::<(), broodmate_base::Error>(())
/// ```
pub struct ThreadPool<T, R> {
    queue: Arc<TaskQueue<T, R>>,
    threads: Vec<JoinHandle<()>>,
}

/// The threads' side of a [`ThreadPool`].
pub struct TaskQueue<T, R> {
    state: Mutex<State<T, R>>,
    task_ready: Condvar,
    result_ready: Condvar,
}

struct State<T, R> {
    waiting: VecDeque<Task<T>>,
    finished: VecDeque<(u64, thread::Result<R>)>,
    /// The memory limit, less what the running tasks use.
    free_bytes: usize,
    closed: bool,
}

struct Task<T> {
    tag: u64,
    bytes: usize,
    input: T,
}

impl<T: Send + 'static, R: Send + 'static> ThreadPool<T, R> {
    /// Runs `main` on each thread. It sets up any state, then loops on [`TaskQueue::run_next`].
    pub fn start(
        threads: usize,
        main: impl Fn(&TaskQueue<T, R>) + Send + Sync + 'static,
    ) -> Result<Self> {
        let (waiting, finished, task_ready, result_ready) = Default::default();
        let state = Mutex::new(State { waiting, finished, free_bytes: usize::MAX, closed: false });
        let queue = Arc::new(TaskQueue { state, task_ready, result_ready });
        let (mut pool, main) = (Self { queue, threads: Vec::new() }, Arc::new(main));
        for _ in 0..threads {
            let (queue, main) = (Arc::clone(&pool.queue), Arc::clone(&main));
            pool.threads.push(thread::Builder::new().spawn(move || main(&queue))?);
        }
        Ok(pool)
    }

    /// Limits the total size of the tasks that run at once. No one task may be larger.
    #[must_use]
    pub fn with_memory_limit(self, bytes: usize) -> Self {
        self.queue.lock().free_bytes = bytes;
        self
    }

    /// Queues a task.
    pub fn submit(&self, tag: u64, input: T) {
        self.submit_sized(tag, input, 0);
    }

    /// Queues a task that takes `bytes` of the memory limit while it runs.
    pub fn submit_sized(&self, tag: u64, input: T, bytes: usize) {
        self.queue.lock().waiting.push_back(Task { tag, bytes, input });
        self.queue.task_ready.notify_one();
    }

    /// Waits for one task's result, or for `stop`. Meanwhile `helper` runs tasks on this thread.
    /// If the task panicked, so does this.
    pub fn wait_for(
        &self,
        tag: u64,
        stop: &Stop,
        mut helper: Option<&mut dyn FnMut(T) -> R>,
    ) -> Option<R> {
        loop {
            let mut state = self.queue.lock();
            if let Some(index) = state.finished.iter().position(|&(other, _)| other == tag) {
                let (_, result) = state.finished.remove(index)?;
                return Some(result.unwrap_or_else(|panic| resume_unwind(panic)));
            } else if stop.is_raised() {
                return None;
            } else if let Some(helper) = &mut helper
                && let Some(task) = state.take_task()
            {
                drop(state);
                self.queue.run(task, helper);
            } else {
                drop(self.queue.result_ready.wait_timeout(state, POLL_INTERVAL));
            }
        }
    }

    /// Takes every result so far, with its tag. If there is none, it waits up to `timeout` for one.
    pub fn take_finished(&self, timeout: Duration) -> VecDeque<(u64, thread::Result<R>)> {
        let is_empty = |state: &mut State<T, R>| state.finished.is_empty();
        let waited =
            self.queue.result_ready.wait_timeout_while(self.queue.lock(), timeout, is_empty);
        std::mem::take(&mut waited.unwrap_or_else(PoisonError::into_inner).0.finished)
    }
}

impl<T, R> Drop for ThreadPool<T, R> {
    fn drop(&mut self) {
        self.queue.lock().closed = true;
        self.queue.task_ready.notify_all();
        // A task's panic is part of its result, so joining has nothing to report.
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl<T, R> TaskQueue<T, R> {
    /// Waits for a task and runs `work` on it. Returns false once the pool is dropped.
    pub fn run_next(&self, work: impl FnOnce(T) -> R) -> bool {
        let mut state = self.lock();
        while !state.closed {
            if let Some(task) = state.take_task() {
                drop(state);
                self.run(task, work);
                return true;
            }
            state = self.task_ready.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        false
    }

    fn run(&self, Task { tag, bytes, input }: Task<T>, work: impl FnOnce(T) -> R) {
        // A user's species may panic, which must not leave the caller waiting for ever.
        let result = catch_unwind(AssertUnwindSafe(|| work(input)));
        let mut state = self.lock();
        state.free_bytes += bytes;
        state.finished.push_back((tag, result));
        self.result_ready.notify_all();
        if bytes > 0 && !state.waiting.is_empty() {
            self.task_ready.notify_all();
        }
    }

    fn lock(&self) -> MutexGuard<'_, State<T, R>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T, R> State<T, R> {
    fn take_task(&mut self) -> Option<Task<T>> {
        let task = self.waiting.pop_front_if(|task| task.bytes <= self.free_bytes)?;
        self.free_bytes -= task.bytes;
        Some(task)
    }
}

/// The number of threads that this machine runs at once.
pub fn all_cores() -> NonZeroUsize {
    thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// Runs `work` on each of `parts` at once, the first on this thread. The results are in order.
pub fn parallel_map<T: Send, R: Send>(
    mut parts: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    thread::scope(|scope| {
        let first = parts.next();
        let others: Vec<_> = parts.map(|part| scope.spawn(|| work(part))).collect();
        let others = others
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
        first.map(&work).into_iter().chain(others).collect()
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn running_tasks_stay_within_the_memory_limit() {
        static IN_USE: AtomicUsize = AtomicUsize::new(0);
        let work = |bytes: usize| {
            let total = IN_USE.fetch_add(bytes, SeqCst) + bytes;
            thread::yield_now();
            IN_USE.fetch_sub(bytes, SeqCst);
            total
        };
        let pool = ThreadPool::start(8, move |queue| while queue.run_next(work) {}).unwrap();
        let pool = pool.with_memory_limit(10);
        (0..200)
            .for_each(|tag| pool.submit_sized(tag, 1 + tag as usize % 10, 1 + tag as usize % 10));
        let totals = (0..200).map(|tag| pool.wait_for(tag, &Stop::default(), None).unwrap());
        assert_eq!(totals.max(), Some(10));
    }

    #[test]
    fn a_pool_of_no_threads_runs_on_the_caller() {
        let pool = ThreadPool::start(0, |_| {}).unwrap();
        pool.submit(5, 1);
        assert_eq!(pool.wait_for(5, &Stop::default(), Some(&mut |input| input + 1)), Some(2));
    }

    #[test]
    #[should_panic = "in a task"]
    fn a_panic_reaches_the_caller() {
        let pool: ThreadPool<(), ()> =
            ThreadPool::start(1, |queue| while queue.run_next(|()| panic!("in a task")) {})
                .unwrap();
        pool.submit(0, ());
        pool.wait_for(0, &Stop::default(), None);
    }
}
