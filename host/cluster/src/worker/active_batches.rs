//! The batches that a worker is playing.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use broodmate_base::{Error, Result, Stop};
use broodmate_model::AnyGame;

use super::client::Delivery;
use crate::connection::Connection;
use crate::game_pool::{self, GamePool};
use crate::queue::{Ack, Queue};
use crate::wire::{self, Id, Played, Report, Topic};

/// While games are shorter than this, a worker holds a few more than it has threads, so that none
/// waits for the network. A long game is better left for a worker that is idle.
const SHORT_GAME: Duration = Duration::from_millis(50);

struct Held {
    run: Id,
    receipt: String,
    numbers: Vec<u64>,
    played: Vec<Played>,
    stop: Stop,
}

pub struct ActiveBatches {
    worker: Id,
    /// By the tag of the first game; the others' follow.
    batches: BTreeMap<u64, Held>,
    next_tag: u64,
    pool: GamePool,
    threads: usize,
    budget: usize,
    /// The memory that the last game needed.
    game_bytes: usize,
    /// The games that the pool has yet to return.
    playing: usize,
    game_time: Duration,
    pub games_reported: u64,
}

impl ActiveBatches {
    pub fn new(
        worker: Id,
        link: &Connection,
        threads: NonZeroUsize,
        budget: usize,
    ) -> Result<Self> {
        Ok(Self {
            worker,
            batches: BTreeMap::new(),
            next_tag: 0,
            pool: game_pool::start(threads, budget, link.bell())?,
            threads: threads.get(),
            budget,
            game_bytes: 1,
            playing: 0,
            game_time: Duration::MAX,
            games_reported: 0,
        })
    }

    /// How many more games it should be given.
    pub fn hunger(&self) -> usize {
        let threads = self.threads.min(self.budget / self.game_bytes).max(1);
        let ahead = if self.game_time < SHORT_GAME { threads.div_ceil(2) } else { 0 };
        (threads + ahead).saturating_sub(self.playing)
    }

    /// Whether it is already playing all of these jobs.
    pub fn holds(&self, run: Id, numbers: &[u64]) -> bool {
        let of_run = || self.batches.values().filter(|held| held.run == run);
        numbers.iter().all(|number| of_run().any(|held| held.numbers.contains(number)))
    }

    pub fn play(&mut self, run: Id, game: AnyGame, delivery: &Delivery) -> Result<()> {
        let jobs = delivery.batch.unpack(game, &delivery.genomes())?;
        if jobs.iter().any(|job| job.memory_bytes() > self.budget) {
            return Err(Error::new("it needs more memory than this worker may use"));
        }
        let (receipt, numbers) = (delivery.receipt.clone(), delivery.batch.numbers.clone());
        let (stop, played) = (Stop::default(), Vec::new());
        self.batches
            .insert(self.next_tag, Held { run, receipt, numbers, played, stop: stop.clone() });
        for job in jobs {
            self.game_bytes = job.memory_bytes().max(1);
            self.pool.submit_sized(self.next_tag, (game, job, stop.clone()), self.game_bytes);
            self.next_tag += 1;
            self.playing += 1;
        }
        Ok(())
    }

    /// Reports each batch that is over. Without a server, they keep.
    pub fn report(&mut self, link: &Connection) {
        self.gather();
        let is_over =
            |_: &u64, held: &mut Held| held.played.len() == held.numbers.len() && link.is_up();
        for (_, held) in Vec::from_iter(self.batches.extract_if(.., is_over)) {
            self.send(link, &held, Some(&held.receipt));
        }
    }

    fn gather(&mut self) {
        for (tag, result) in self.pool.take_finished(Duration::ZERO) {
            self.playing -= 1;
            if let Some((first, held)) = self.batches.range_mut(..=tag).next_back()
                && let Some(&number) = held.numbers.get((tag - first) as usize)
            {
                // A game that panicked is left to the coordinator, whose job it is.
                let (outcome, took) = result.unwrap_or_default();
                held.played.push(Played::new(number, took, outcome));
                self.game_time = took;
            }
        }
    }

    fn send(&mut self, link: &Connection, held: &Held, receipt: Option<&str>) {
        let pack = |games: &[Played]| {
            let is_last = games.as_ptr_range().end == held.played.as_ptr_range().end;
            let receipt = receipt.filter(|_| is_last).map(String::from);
            wire::encode(&Report { worker: self.worker, receipt, games: games.into() })
        };
        for (games, message) in wire::to_fit(&held.played, link.room(), &mut &pack) {
            let message = message.unwrap_or_else(|| {
                let games = vec![Played { outcome: None, ..games[0] }];
                wire::encode(&Report {
                    worker: self.worker,
                    receipt: receipt.map(String::from),
                    games,
                })
            });
            link.send(&Topic::Reports.of(held.run), message);
        }
        self.games_reported += held.played.len() as u64;
    }

    /// Tells JetStream that the batches of `run` are still being played.
    pub fn keep_alive(&self, link: &Connection, run: Id) {
        for held in self.batches.values().filter(|held| held.run == run) {
            Queue(run).ack(link, &held.receipt, Ack::StillPlaying);
        }
    }

    /// Stops the batches of `run` that have no job from `first_open` on.
    pub fn drop_closed(&mut self, link: &Connection, run: Id, first_open: u64) {
        let is_closed = |_: &u64, held: &mut Held| {
            held.run == run && held.numbers.iter().all(|&number| number < first_open)
        };
        for (_, held) in self.batches.extract_if(.., is_closed) {
            held.stop.raise();
            Queue(run).ack(link, &held.receipt, Ack::Done);
        }
    }

    /// Reports what is finished of the batches of `run`, and gives them back.
    pub fn hand_back(&mut self, link: &Connection, run: Id) {
        self.report(link);
        for (_, held) in Vec::from_iter(self.batches.extract_if(.., |_, held| held.run == run)) {
            held.stop.raise();
            if !held.played.is_empty() {
                self.send(link, &held, None);
            }
            Queue(run).ack(link, &held.receipt, Ack::HandedBack);
        }
    }
}

impl Drop for ActiveBatches {
    fn drop(&mut self) {
        self.batches.values().for_each(|held| held.stop.raise());
    }
}
