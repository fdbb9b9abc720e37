//! The workers that a coordinator knows, and what each has done. Processes that share a name count
//! as one worker.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Duration, Instant};

use broodmate_play::Credit;

use super::bad_workers::ban_message;
use crate::messages::{Hello, Id};

/// A worker that is silent for this long has gone.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(5);
/// Speeds are measured over one to two windows of this length.
const SPEED_WINDOW: Duration = Duration::from_secs(10);
/// Bounds the memory that untrusted hellos can make a coordinator use.
const MAX_WORKERS: usize = 10_000;

/// The index of a worker's name in the registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WorkerIndex(usize);

struct Entry {
    credit: Credit,
    /// Two earlier times, each with the games credited by then.
    samples: [(Instant, u64); 2],
    /// An exponential moving average of the duration of its games.
    game_time: Option<Duration>,
}

struct Process {
    worker_index: WorkerIndex,
    threads: usize,
    last_seen: Instant,
}

/// The capacity of the worker processes that are present.
#[derive(Clone, Copy)]
pub(crate) struct Capacity {
    pub threads: usize,
    pub min_threads: usize,
    /// The duration of a game on the fastest worker, once one has played.
    pub game_time: Option<Duration>,
}

#[derive(Default)]
pub(crate) struct Registry {
    entries: Vec<Entry>,
    indices: BTreeMap<String, WorkerIndex>,
    processes: HashMap<Id, Process>,
    refused: HashSet<Id>,
}

impl Registry {
    /// Continues from the credits of earlier calls.
    pub fn new(earlier: &[Credit]) -> Self {
        let mut registry = Self::default();
        for credit in earlier {
            registry.add(credit.clone());
        }
        registry
    }

    fn add(&mut self, credit: Credit) -> WorkerIndex {
        let (worker_index, sample) =
            (WorkerIndex(self.entries.len()), (Instant::now(), credit.games));
        self.indices.insert(credit.name.clone(), worker_index);
        self.entries.push(Entry { credit, samples: [sample; 2], game_time: None });
        worker_index
    }

    /// Records a hello. Returns whether the worker has just joined or left, or else why it is
    /// refused.
    pub fn greet(&mut self, hello: &Hello) -> Result<bool, String> {
        let (name, threads) = (hello.name.to_string(), usize::from(hello.threads));
        if self.processes.len() >= MAX_WORKERS {
            self.processes.retain(|_, process| process.is_present());
        }
        let is_full = self.processes.len().max(self.entries.len()) >= MAX_WORKERS;
        if is_full && !self.processes.contains_key(&hello.worker) {
            return Err("the run has too many workers".into());
        }
        let known = self.indices.get(&name).copied();
        let worker_index = known.unwrap_or_else(|| {
            self.add(Credit { name, threads: 0, games: 0, speed: 0.0, caught: None })
        });
        if let Some(offence) = &self.entries[worker_index.0].credit.caught {
            return Err(ban_message(offence));
        }
        let process = Process { worker_index, threads, last_seen: Instant::now() };
        let before = self.processes.insert(hello.worker, process);
        Ok(before.is_some_and(|process| process.is_present()) != (threads > 0))
    }

    /// The index of an admitted process, unless it has since been banned.
    pub fn worker_index(&self, worker: Id) -> Option<WorkerIndex> {
        self.processes.get(&worker).map(|process| process.worker_index)
    }

    pub fn name(&self, worker_index: WorkerIndex) -> &str {
        &self.entries[worker_index.0].credit.name
    }

    /// Records the duration of a game. Returns whether it is the worker's first for this
    /// coordinator.
    pub fn time_game(&mut self, worker_index: WorkerIndex, took: Duration) -> bool {
        let (mean, took) =
            (&mut self.entries[worker_index.0].game_time, took.min(Duration::from_hours(24)));
        mean.replace(mean.map_or(took, |mean| (7 * mean + took) / 8)).is_none()
    }

    pub fn credit(&mut self, worker_index: WorkerIndex) {
        self.entries[worker_index.0].credit.games += 1;
    }

    /// Bans a worker, and returns its processes; or `None`, if it was already banned.
    pub fn ban(&mut self, worker_index: WorkerIndex, offence: &str) -> Option<Vec<Id>> {
        let caught = &mut self.entries[worker_index.0].credit.caught;
        caught.is_none().then(|| *caught = Some(offence.into()))?;
        let processes =
            self.processes.extract_if(|_, process| process.worker_index == worker_index);
        Some(processes.map(|(worker, _)| worker).collect())
    }

    /// Records a refusal, and returns whether it is the first for this process.
    pub fn is_first_refusal(&mut self, worker: Id) -> bool {
        self.refused.len() < MAX_WORKERS && self.refused.insert(worker)
    }

    pub fn capacity(&self) -> Option<Capacity> {
        let game_time = |process: &Process| self.entries[process.worker_index.0].game_time;
        Some(Capacity {
            threads: self.present().map(|process| process.threads).sum(),
            min_threads: self.present().map(|process| process.threads).min()?,
            game_time: self.present().filter_map(game_time).min(),
        })
    }

    /// Every worker's credit, in order of name.
    pub fn credits(&mut self) -> Vec<Credit> {
        let (now, mut threads) = (Instant::now(), vec![0; self.entries.len()]);
        self.present().for_each(|process| threads[process.worker_index.0] += process.threads);
        for (Entry { credit, samples, .. }, threads) in self.entries.iter_mut().zip(threads) {
            if now - samples[1].0 > SPEED_WINDOW {
                *samples = [samples[1], (now, credit.games)];
            }
            let (since, games) = samples[0];
            credit.speed = (credit.games - games) as f64 / (now - since).as_secs_f64().max(1e-3);
            credit.threads = threads;
        }
        self.indices
            .values()
            .map(|worker_index| self.entries[worker_index.0].credit.clone())
            .collect()
    }

    fn present(&self) -> impl Iterator<Item = &Process> {
        self.processes.values().filter(|process| process.is_present())
    }
}

impl Process {
    fn is_present(&self) -> bool {
        self.threads > 0 && self.last_seen.elapsed() < SILENCE_TIMEOUT
    }
}
