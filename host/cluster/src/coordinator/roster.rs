//! The workers that a coordinator knows, and what each has done.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Duration, Instant};

use broodmate_play::Credit;

use crate::wire::{Hello, Id};

/// A worker that is silent for this long has gone.
const ABSENCE: Duration = Duration::from_secs(5);
/// Speeds are taken over one to two of these.
const WINDOW: Duration = Duration::from_secs(10);
/// Bounds the memory that strangers can make a coordinator spend.
const MOST_WORKERS: usize = 10_000;

/// A name's place in the roster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat(usize);

struct Member {
    credit: Credit,
    /// Two earlier times, each with the games credited by then.
    marks: [(Instant, u64); 2],
    /// A running mean.
    game_time: Option<Duration>,
}

struct Process {
    seat: Seat,
    threads: usize,
    heard: Instant,
}

/// The processes that are there to play.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub threads: usize,
    pub fewest_threads: usize,
    /// On the fastest of them, once one has played.
    pub game_time: Option<Duration>,
}

#[derive(Default)]
pub struct Roster {
    members: Vec<Member>,
    seats: BTreeMap<String, Seat>,
    processes: HashMap<Id, Process>,
    refused: HashSet<Id>,
}

impl Roster {
    /// Goes on from the credits of earlier calls.
    pub fn new(earlier: &[Credit]) -> Self {
        let mut roster = Self::default();
        for credit in earlier {
            roster.add(credit.clone());
        }
        roster
    }

    fn add(&mut self, credit: Credit) -> Seat {
        let (seat, mark) = (Seat(self.members.len()), (Instant::now(), credit.games));
        self.seats.insert(credit.name.clone(), seat);
        self.members.push(Member { credit, marks: [mark; 2], game_time: None });
        seat
    }

    /// Notes that a worker is there, or is leaving. Returns whether that is news, or else why it is
    /// not let in.
    pub fn greet(&mut self, hello: &Hello) -> Result<bool, String> {
        let (name, threads) = (hello.name.to_string(), usize::from(hello.threads));
        if self.processes.len() >= MOST_WORKERS {
            self.processes.retain(|_, process| process.is_present());
        }
        let is_full = self.processes.len().max(self.members.len()) >= MOST_WORKERS;
        if is_full && !self.processes.contains_key(&hello.worker) {
            return Err("the run has too many workers".into());
        }
        let known = self.seats.get(&name).copied();
        let seat = known.unwrap_or_else(|| {
            self.add(Credit { name, threads: 0, games: 0, speed: 0.0, caught: None })
        });
        if let Some(flaw) = &self.members[seat.0].credit.caught {
            return Err(shut_out_for(flaw));
        }
        let process = Process { seat, threads, heard: Instant::now() };
        let before = self.processes.insert(hello.worker, process);
        Ok(before.is_some_and(|process| process.is_present()) != (threads > 0))
    }

    /// The seat of a process that was let in, unless it has since been shut out.
    pub fn seat(&self, worker: Id) -> Option<Seat> {
        self.processes.get(&worker).map(|process| process.seat)
    }

    pub fn name(&self, seat: Seat) -> &str {
        &self.members[seat.0].credit.name
    }

    /// Returns whether this is its first game of this call.
    pub fn time_game(&mut self, seat: Seat, took: Duration) -> bool {
        let (mean, took) =
            (&mut self.members[seat.0].game_time, took.min(Duration::from_hours(24)));
        mean.replace(mean.map_or(took, |mean| (7 * mean + took) / 8)).is_none()
    }

    pub fn credit(&mut self, seat: Seat) {
        self.members[seat.0].credit.games += 1;
    }

    /// Returns its processes, unless it was out already.
    pub fn shut_out(&mut self, seat: Seat, flaw: &str) -> Option<Vec<Id>> {
        let caught = &mut self.members[seat.0].credit.caught;
        caught.is_none().then(|| *caught = Some(flaw.into()))?;
        let processes = self.processes.extract_if(|_, process| process.seat == seat);
        Some(processes.map(|(worker, _)| worker).collect())
    }

    /// Whether this process has not been turned away before.
    pub fn is_first_refusal(&mut self, worker: Id) -> bool {
        self.refused.len() < MOST_WORKERS && self.refused.insert(worker)
    }

    pub fn capacity(&self) -> Option<Capacity> {
        let game_time = |process: &Process| self.members[process.seat.0].game_time;
        Some(Capacity {
            threads: self.present().map(|process| process.threads).sum(),
            fewest_threads: self.present().map(|process| process.threads).min()?,
            game_time: self.present().filter_map(game_time).min(),
        })
    }

    /// Everyone's, by name.
    pub fn credits(&mut self) -> Vec<Credit> {
        let (now, mut threads) = (Instant::now(), vec![0; self.members.len()]);
        self.present().for_each(|process| threads[process.seat.0] += process.threads);
        for (Member { credit, marks, .. }, threads) in self.members.iter_mut().zip(threads) {
            if now - marks[1].0 > WINDOW {
                *marks = [marks[1], (now, credit.games)];
            }
            let (since, games) = marks[0];
            credit.speed = (credit.games - games) as f64 / (now - since).as_secs_f64().max(1e-3);
            credit.threads = threads;
        }
        self.seats.values().map(|seat| self.members[seat.0].credit.clone()).collect()
    }

    fn present(&self) -> impl Iterator<Item = &Process> {
        self.processes.values().filter(|process| process.is_present())
    }
}

pub fn shut_out_for(flaw: &str) -> String {
    format!("it is shut out, since it sent {flaw}")
}

impl Process {
    fn is_present(&self) -> bool {
        self.threads > 0 && self.heard.elapsed() < ABSENCE
    }
}
