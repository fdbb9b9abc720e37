//! The coordinator's loop: it keeps the queue filled, and closes a step once all its games are in.

use std::num::NonZeroUsize;
use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};

use broodmate_base::{Error, Result, Stop, fresh_seed};
use broodmate_core::Random;
use broodmate_model::{AnyGame, AnySpecies};
use broodmate_play::{Credit, Job};

use super::asset_cache::AssetCache;
use super::job_table::JobTable;
use super::registry::{Capacity, Registry};
use super::{ClosedStep, Event};
use crate::Cluster;
use crate::connection::{Connection, RequestError};
use crate::game_pool::{self, GamePool};
use crate::messages::{self, Batch, HELLO, Id, NEWS, News, Topic};
use crate::queue::{Backlog, Queue, QueueError};

/// The queue is polled more often once no report has come for this long.
const IDLE_TIME: Duration = Duration::from_millis(25);
/// The longest time between polls of the queue.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// How long workers get to join before the log says that there are none.
const JOIN_TIME: Duration = Duration::from_millis(300);

pub(crate) struct Dispatcher {
    pub(super) connection: Connection,
    pub(super) cluster: Cluster,
    pub(super) run: Id,
    pub(super) species: Vec<AnySpecies>,
    pub(super) job_table: JobTable,
    pub(super) registry: Registry,
    pub(super) assets: AssetCache,
    pub(super) game_bytes: usize,
    /// Chooses the games to replay. Workers cannot know its seed.
    pub(super) spot_check_random: Random,
    pub(super) last_report: Instant,
    /// The workers' capacity, as of the last poll, join or departure.
    pub(super) capacity: Option<Capacity>,
    has_queue: bool,
    last_poll: Instant,
    /// When the queue last had a batch that nobody had taken.
    last_backlog: Instant,
    /// Whether some worker may be playing a game that another has finished.
    has_duplicates: bool,
    /// When the run was left without workers. Cleared once that has been logged.
    no_workers_since: Option<Instant>,
    pub(super) replays: GamePool,
    pub(super) events: Sender<Event>,
    pub(super) ended: Stop,
}

impl Dispatcher {
    pub(super) fn new(
        mut connection: Connection,
        cluster: Cluster,
        species: Vec<AnySpecies>,
        threads: NonZeroUsize,
        earlier: &[Credit],
        events: Sender<Event>,
    ) -> Result<Self> {
        let (run, now) = (Id::fresh(), Instant::now());
        connection.subscribe(HELLO.into())?;
        connection.echo(Topic::Ping.of(run))?;
        for topic in [Topic::Reports, Topic::Wanted] {
            connection.subscribe(topic.of(run))?;
        }
        let replays = game_pool::start(threads, usize::MAX, connection.waker())?;
        let refusal = |cause: String| Error::new(cause).at(&cluster.address);
        let has_queue = match Queue(run).create(&connection, cluster.ack_wait) {
            Err(QueueError::Request(RequestError::NoResponders)) => {
                let error = refusal("this NATS server has no JetStream".into());
                return Err(error.help("start it as `nats-server -js`"));
            }
            Err(QueueError::Refused(why)) => {
                let _ = Queue(run).delete(&connection);
                let error = refusal(format!("JetStream refused a queue: {why}"));
                return Err(error.help("allow this account a stream in memory, with one consumer"));
            }
            created => created.is_ok(),
        };
        Ok(Self {
            connection,
            cluster,
            run,
            species,
            job_table: JobTable::default(),
            registry: Registry::new(earlier),
            assets: AssetCache::default(),
            game_bytes: 0,
            spot_check_random: Random::new(fresh_seed()),
            last_report: now,
            capacity: None,
            has_queue,
            last_poll: now,
            last_backlog: now,
            has_duplicates: false,
            no_workers_since: Some(now),
            replays,
            events,
            ended: Stop::default(),
        })
    }

    pub(super) fn game(&self) -> AnyGame {
        self.species[0].game()
    }

    /// Runs until the sender of `opened` is dropped.
    pub fn run(mut self, opened: &Receiver<Vec<Job>>) {
        self.delete_stale_queues();
        self.announce(Some(0));
        while self.open_steps(opened) {
            self.finish_replays();
            self.close_steps();
            self.poll_queue();
            self.offer();
            if let Some(message) = self.connection.receive(IDLE_TIME) {
                self.handle(&message);
            }
        }
    }

    /// Deletes the queues that killed coordinators left. A coordinator that was only disconnected
    /// recreates its queue.
    fn delete_stale_queues(&self) {
        for queue in Queue::all(&self.connection).unwrap_or_default() {
            if queue.0 != self.run
                && self.connection.request(Topic::Ping.of(queue.0), Vec::new()).is_err()
            {
                let _ = queue.delete(&self.connection);
                self.connection
                    .send(NEWS, messages::to_json(&News { run: queue.0, first_open: None }));
            }
        }
    }

    fn announce(&self, first_open: Option<u64>) {
        self.connection.send(NEWS, messages::to_json(&News { run: self.run, first_open }));
    }

    /// Opens the steps that have been submitted. Returns whether more may come.
    fn open_steps(&mut self, opened: &Receiver<Vec<Job>>) -> bool {
        loop {
            match opened.try_recv() {
                Ok(jobs) => {
                    self.game_bytes =
                        jobs.iter().map(Job::memory_bytes).fold(self.game_bytes, usize::max);
                    let numbered = (self.job_table.next_number()..).zip(&jobs);
                    let local = numbered.filter(|(_, job)| !Batch::can_carry(job));
                    let local = Vec::from_iter(local.map(|(number, _)| number));
                    self.job_table.open(jobs);
                    local.into_iter().for_each(|number| self.replay(number, None));
                }
                Err(error) => return error == TryRecvError::Empty,
            }
        }
    }

    fn close_steps(&mut self) {
        while let Some(step) =
            self.job_table.close(|worker_index| self.registry.credit(worker_index))
        {
            let name = |worker_index| self.registry.name(worker_index).to_owned();
            let (games, unchecked) = step
                .into_iter()
                .map(|(job, game, worker_index)| ((job, game), worker_index.map(name)))
                .unzip();
            let closed = ClosedStep { games, unchecked };
            let _ = self.events.send(Event::Closed(closed, self.registry.credits()));
            self.assets.clear_before(self.job_table.first_open());
            if self.has_duplicates {
                self.announce(Some(self.job_table.first_open()));
                self.has_duplicates = self.job_table.has_duplicates();
            }
        }
    }

    pub(super) fn count_workers(&mut self) {
        let had_some = self.capacity.is_some();
        self.capacity = self.registry.capacity();
        if self.capacity.is_some() {
            self.no_workers_since = None;
        } else if had_some {
            self.no_workers_since = Some(Instant::now());
        } else if self.no_workers_since.take_if(|since| since.elapsed() > JOIN_TIME).is_some() {
            self.cluster.log.info(format_args!(
                "Waiting for workers. On each machine, run `broodmate worker --nats {}`.",
                self.cluster.address
            ));
        }
    }

    /// Recreates the queue if the server lost it, and offers overdue jobs to idle workers. That
    /// also recovers from any lost message.
    fn poll_queue(&mut self) {
        let idle_interval = self
            .capacity
            .map_or(POLL_INTERVAL, |capacity| (capacity.timeout(1) / 3).min(POLL_INTERVAL));
        let is_quiet = !self.job_table.is_empty() && self.last_report.elapsed() > IDLE_TIME;
        if self.last_poll.elapsed() < if is_quiet { idle_interval } else { POLL_INTERVAL }
            || !self.connection.is_connected()
        {
            return;
        }
        self.count_workers();
        let queue = Queue(self.run);
        match (queue.backlog(&self.connection), self.capacity) {
            (Ok(Backlog { batches: 1.., .. }), _) => self.last_backlog = Instant::now(),
            (Ok(Backlog { pulls: 1.., .. }), Some(capacity)) => {
                self.has_queue = true;
                let timeout = |games| capacity.timeout(games);
                self.has_duplicates |= self.job_table.requeue_overdue(self.last_backlog, timeout);
            }
            (Ok(_), _) => self.has_queue = true,
            (Err(QueueError::Missing), _) => self.recreate_queue(),
            (Err(error), _) => self.log_queue_error(&error),
        }
        self.last_poll = Instant::now();
    }

    fn recreate_queue(&mut self) {
        let created = Queue(self.run).create(&self.connection, self.cluster.ack_wait);
        self.has_queue = created.is_ok();
        match created {
            Ok(()) => self.cluster.log.info("The NATS server lost the queue; it is filled again."),
            Err(error) => self.log_queue_error(&error),
        }
        self.job_table.requeue_all();
        self.announce(Some(self.job_table.first_open()));
    }

    fn log_queue_error(&self, error: &QueueError) {
        let why = if let QueueError::Refused(why) = error { why } else { "it does not answer" };
        if self.connection.is_connected() {
            self.cluster.log.info(format_args!("Waiting for JetStream: {why}."));
        }
    }

    /// Sends the waiting jobs to the queue. They wait for a first worker, since batch sizes depend
    /// on the workers.
    fn offer(&mut self) {
        let is_ready =
            self.job_table.has_offers() && self.has_queue && self.connection.is_connected();
        let Some(capacity) = self.capacity.filter(|_| is_ready) else { return };
        let (subject, mut oversized) = (Topic::Jobs.of(self.run), Vec::new());
        let mut pack = |jobs: &[(u64, &Job)]| {
            let last = jobs.last().map_or(0, |&(number, _)| number);
            messages::encode(&Batch::new(jobs, &mut |asset| self.assets.insert(asset, last)))
        };
        for batch in self.job_table.offer(|all, left| capacity.next_batch(all, left)) {
            for (jobs, message) in
                messages::encode_to_fit(&batch, self.connection.max_payload(), &mut pack)
            {
                match message {
                    Some(message) => self.connection.send(&subject, message),
                    None => oversized.push(jobs[0].0),
                }
            }
        }
        for number in oversized {
            self.cluster.log.info("A job is oversized for the NATS server, so it is played here.");
            self.replay(number, None);
        }
    }
}

impl Drop for Dispatcher {
    fn drop(&mut self) {
        self.ended.raise();
        self.announce(None);
        let _ = Queue(self.run).delete(&self.connection);
    }
}
