//! The batches that a worker is playing.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use broodmate_base::{Error, Result, Stop};
use broodmate_model::AnyGame;

use super::run_client::Delivery;
use crate::connection::Connection;
use crate::game_pool::{self, GamePool};
use crate::messages::{self, GameReport, Id, Report, Topic};
use crate::queue::{Ack, Queue};

/// While games are shorter than this, a worker prefetches a few, so that no thread waits for the
/// network. Longer games are left for idle workers.
const SHORT_GAME: Duration = Duration::from_millis(50);

struct ActiveBatch {
    run: Id,
    receipt: String,
    numbers: Vec<u64>,
    played: Vec<GameReport>,
    stop: Stop,
}

pub(crate) struct ActiveBatches {
    worker: Id,
    /// Keyed by the tag of the first game. The other games have the tags that follow.
    batches: BTreeMap<u64, ActiveBatch>,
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
        connection: &Connection,
        threads: NonZeroUsize,
        budget: usize,
    ) -> Result<Self> {
        Ok(Self {
            worker,
            batches: BTreeMap::new(),
            next_tag: 0,
            pool: game_pool::start(threads, budget, connection.waker())?,
            threads: threads.get(),
            budget,
            game_bytes: 1,
            playing: 0,
            game_time: Duration::MAX,
            games_reported: 0,
        })
    }

    /// How many more games it should be given.
    pub fn games_wanted(&self) -> usize {
        let threads = self.threads.min(self.budget / self.game_bytes).max(1);
        let ahead = if self.game_time < SHORT_GAME { threads.div_ceil(2) } else { 0 };
        (threads + ahead).saturating_sub(self.playing)
    }

    /// Whether it is already playing all of these jobs.
    pub fn holds(&self, run: Id, numbers: &[u64]) -> bool {
        let of_run = || self.batches.values().filter(|batch| batch.run == run);
        numbers.iter().all(|number| of_run().any(|batch| batch.numbers.contains(number)))
    }

    pub fn play(&mut self, run: Id, game: AnyGame, delivery: &Delivery) -> Result<()> {
        let jobs = delivery.batch.unpack(game, &delivery.assets())?;
        if jobs.iter().any(|job| job.memory_bytes() > self.budget) {
            return Err(Error::new("it needs more memory than this worker may use"));
        }
        let (receipt, numbers) = (delivery.receipt.clone(), delivery.batch.numbers.clone());
        let (stop, played) = (Stop::default(), Vec::new());
        self.batches.insert(
            self.next_tag,
            ActiveBatch { run, receipt, numbers, played, stop: stop.clone() },
        );
        for job in jobs {
            self.game_bytes = job.memory_bytes().max(1);
            self.pool.submit_sized(self.next_tag, (game, job, stop.clone()), self.game_bytes);
            self.next_tag += 1;
            self.playing += 1;
        }
        Ok(())
    }

    /// Reports each finished batch. While the connection is down, they wait.
    pub fn report(&mut self, connection: &Connection) {
        self.collect_finished();
        let is_over = |_: &u64, batch: &mut ActiveBatch| {
            batch.played.len() == batch.numbers.len() && connection.is_connected()
        };
        for (_, batch) in Vec::from_iter(self.batches.extract_if(.., is_over)) {
            self.send(connection, &batch, Some(&batch.receipt));
        }
    }

    fn collect_finished(&mut self) {
        for (tag, result) in self.pool.take_finished(Duration::ZERO) {
            self.playing -= 1;
            if let Some((first, batch)) = self.batches.range_mut(..=tag).next_back()
                && let Some(&number) = batch.numbers.get((tag - first) as usize)
            {
                // A game that panicked is reported with no outcome, so the coordinator plays it.
                let (outcome, took) = result.unwrap_or_default();
                batch.played.push(GameReport::new(number, took, outcome));
                self.game_time = took;
            }
        }
    }

    fn send(&mut self, connection: &Connection, batch: &ActiveBatch, receipt: Option<&str>) {
        let pack = |games: &[GameReport]| {
            let is_last = games.as_ptr_range().end == batch.played.as_ptr_range().end;
            let receipt = receipt.filter(|_| is_last).map(String::from);
            messages::encode(&Report { worker: self.worker, receipt, games: games.into() })
        };
        for (games, message) in
            messages::encode_to_fit(&batch.played, connection.max_payload(), &mut &pack)
        {
            let message = message.unwrap_or_else(|| {
                let games = vec![GameReport { outcome: None, ..games[0] }];
                messages::encode(&Report {
                    worker: self.worker,
                    receipt: receipt.map(String::from),
                    games,
                })
            });
            connection.send(&Topic::Reports.of(batch.run), message);
        }
        self.games_reported += batch.played.len() as u64;
    }

    /// Tells JetStream that the batches of `run` are still being played.
    pub fn keep_alive(&self, connection: &Connection, run: Id) {
        for batch in self.batches.values().filter(|batch| batch.run == run) {
            Queue(run).ack(connection, &batch.receipt, Ack::InProgress);
        }
    }

    /// Stops the batches of `run` that have no job from `first_open` on.
    pub fn drop_closed(&mut self, connection: &Connection, run: Id, first_open: u64) {
        let is_closed = |_: &u64, batch: &mut ActiveBatch| {
            batch.run == run && batch.numbers.iter().all(|&number| number < first_open)
        };
        for (_, batch) in self.batches.extract_if(.., is_closed) {
            batch.stop.raise();
            Queue(run).ack(connection, &batch.receipt, Ack::Done);
        }
    }

    /// Reports what is finished of the batches of `run`, and gives them back.
    pub fn return_batches(&mut self, connection: &Connection, run: Id) {
        self.report(connection);
        for (_, batch) in Vec::from_iter(self.batches.extract_if(.., |_, batch| batch.run == run)) {
            batch.stop.raise();
            if !batch.played.is_empty() {
                self.send(connection, &batch, None);
            }
            Queue(run).ack(connection, &batch.receipt, Ack::Nak);
        }
    }
}

impl Drop for ActiveBatches {
    fn drop(&mut self) {
        self.batches.values().for_each(|batch| batch.stop.raise());
    }
}
