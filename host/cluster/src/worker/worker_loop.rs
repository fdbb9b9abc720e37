//! The worker's loop.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use async_nats::{Message, StatusCode};
use broodmate_base::{Error, Result, Stop};
use broodmate_model::SpeciesCatalogue;

use super::Worker;
use super::active_batches::ActiveBatches;
use super::asset_cache::AssetCache;
use super::run_client::RunClient;
use crate::Cluster;
use crate::connection::Connection;
use crate::log::{Log, sanitise};
use crate::messages::{self, HELLO, Hello, HelloAnswer, Id, NEWS, News, RunInfo, Topic};
use crate::queue::{Ack, Queue};

const TICK: Duration = Duration::from_millis(25);
const HELLO_INTERVAL: Duration = Duration::from_secs(1);
/// A run that leaves more than this many hellos unanswered has gone.
const MAX_UNANSWERED: u32 = 10;

pub(crate) struct WorkerLoop<'a> {
    connection: Connection,
    log: &'a Log,
    catalogue: &'a SpeciesCatalogue,
    hello: Hello,
    next_hello: Instant,
    clients: BTreeMap<Id, RunClient>,
    /// The runs that it does not serve, each with its last answer's time, so that the reason is
    /// logged once.
    declined: BTreeMap<Id, Instant>,
    cache: AssetCache,
    batches: ActiveBatches,
}

impl<'a> WorkerLoop<'a> {
    pub fn start(
        worker: &Worker,
        mut connection: Connection,
        hello: Hello,
        cluster: &'a Cluster,
        catalogue: &'a SpeciesCatalogue,
    ) -> Result<Self> {
        connection.subscribe(NEWS.into())?;
        connection.subscribe(Topic::Answers.of(hello.worker))?;
        for topic in [Topic::Pieces, Topic::Pulls] {
            connection.subscribe(format!("{}.*", topic.of(hello.worker)))?;
        }
        let [cache_bytes, game_bytes] = worker.budgets();
        let batches = ActiveBatches::new(hello.worker, &connection, worker.threads, game_bytes)?;
        cluster.log.info(format_args!("Connected to {}; waiting for runs.", cluster.address));
        Ok(Self {
            connection,
            log: &cluster.log,
            catalogue,
            hello,
            next_hello: Instant::now(),
            clients: BTreeMap::new(),
            declined: BTreeMap::new(),
            cache: AssetCache::new(cache_bytes),
            batches,
        })
    }

    /// Runs until stopped, and returns how many games it played.
    pub fn run(mut self, stop: &Stop) -> u64 {
        while !stop.is_raised() {
            self.send_hello_if_due();
            self.serve_clients();
            if let Some(message) = self.connection.receive(TICK) {
                self.handle(&message);
            }
        }
        self.leave()
    }

    fn send_hello_if_due(&mut self) {
        if Instant::now() < self.next_hello || !self.connection.is_connected() {
            return;
        }
        self.connection.send(HELLO, messages::to_json(&self.hello));
        self.next_hello = Instant::now() + HELLO_INTERVAL;
        self.declined.retain(|_, last_seen| last_seen.elapsed() < MAX_UNANSWERED * HELLO_INTERVAL);
        self.clients.values_mut().for_each(|client| client.unanswered += 1);
        let silent = self.clients.iter().filter(|(_, client)| client.unanswered > MAX_UNANSWERED);
        for run in Vec::from_iter(silent.map(|(&run, _)| run)) {
            self.log.info(format_args!("Run {run} does not answer any more."));
            self.drop_client(run);
        }
    }

    fn serve_clients(&mut self) {
        let Self { connection, batches, log, .. } = self;
        batches.report(connection);
        for (&run, client) in &mut self.clients {
            for delivery in client.take_ready() {
                let numbers = &delivery.batch.numbers;
                let is_closed = numbers.iter().all(|&number| number < client.first_open);
                if is_closed || batches.holds(run, numbers) {
                    Queue(run).ack(connection, &delivery.receipt, Ack::Done);
                } else if let Err(error) = batches.play(run, client.game, &delivery) {
                    log.ignored("a batch", error);
                    Queue(run).ack(connection, &delivery.receipt, Ack::Terminate);
                }
            }
            if client.is_due_to_keep_alive() {
                batches.keep_alive(connection, run);
                client.ack_waiting(connection, Ack::InProgress);
            }
            client.retry_requests_if_due(connection);
            client.pull(connection, batches.games_wanted());
        }
    }

    fn handle(&mut self, message: &Message) {
        let bytes = &message.payload[..];
        let (what, handled) = match Topic::read(&message.subject) {
            Some((Topic::Jobs, run)) => ("a batch", self.handle_batch(run, message)),
            Some((Topic::Pieces, run)) => ("a genome", self.handle_piece(run, bytes)),
            Some((Topic::Pulls, run)) => {
                let expired = message.status == Some(StatusCode::TIMEOUT);
                return self
                    .clients
                    .get_mut(&run)
                    .into_iter()
                    .for_each(|client| client.end_pull(expired));
            }
            Some(_) => {
                ("an answer", messages::from_json(bytes).map(|answer| self.handle_answer(answer)))
            }
            None => ("news", messages::from_json(bytes).map(|news| self.handle_news(&news))),
        };
        if let Err(error) = handled {
            self.log.ignored(what, error);
        }
    }

    fn handle_batch(&mut self, run: Id, message: &Message) -> Result<()> {
        let receipt = message.reply.as_deref().unwrap_or_default();
        let Some(client) = self.clients.get_mut(&run) else {
            Queue(run).ack(&self.connection, receipt, Ack::Nak);
            return Ok(());
        };
        client
            .receive_batch(
                &self.connection,
                (receipt, &message.payload),
                &mut self.cache,
                self.catalogue,
            )
            .inspect_err(|_| Queue(run).ack(&self.connection, receipt, Ack::Terminate))
    }

    fn handle_piece(&mut self, run: Id, bytes: &[u8]) -> Result<()> {
        let Some(client) = self.clients.get_mut(&run) else { return Ok(()) };
        client.add_piece(&self.connection, messages::decode(bytes)?, &mut self.cache)
    }

    fn handle_answer(&mut self, HelloAnswer { run, terms }: HelloAnswer) {
        match terms.map_err(Error::new).and_then(|terms| self.accept(run, &terms)) {
            Ok(client) => {
                if !self.clients.contains_key(&run) {
                    self.log.info(format_args!("Playing {} for run {run}.", client.game));
                }
                self.clients.entry(run).or_insert(client).unanswered = 0;
            }
            Err(why) => {
                self.drop_client(run);
                if self.declined.insert(run, Instant::now()).is_none() {
                    let why = sanitise(&why.to_string());
                    self.log.info(format_args!("This worker gets no jobs from run {run}: {why}."));
                }
            }
        }
    }

    fn accept(&self, run: Id, terms: &RunInfo) -> Result<RunClient> {
        Ok(RunClient::new(
            run,
            self.hello.worker,
            self.catalogue.game(&terms.game)?,
            terms.ack_wait,
        ))
    }

    fn handle_news(&mut self, &News { run, first_open }: &News) {
        match (self.clients.get_mut(&run), first_open) {
            (Some(client), Some(first_open)) => {
                client.first_open = first_open;
                self.batches.drop_closed(&self.connection, run, first_open);
            }
            (Some(_), None) => {
                self.log.info(format_args!("Run {run} is over."));
                self.batches.drop_closed(&self.connection, run, u64::MAX);
                self.drop_client(run);
            }
            (None, Some(_)) if !self.declined.contains_key(&run) => {
                self.next_hello = Instant::now()
            }
            (None, _) => {}
        }
    }

    fn drop_client(&mut self, run: Id) {
        if let Some(client) = self.clients.remove(&run) {
            self.batches.return_batches(&self.connection, run);
            client.ack_waiting(&self.connection, Ack::Nak);
        }
    }

    fn leave(mut self) -> u64 {
        // Unsubscribe first, or a returned batch might be redelivered to this worker.
        self.connection.unsubscribe_all();
        while let Some(&run) = self.clients.keys().next() {
            self.drop_client(run);
        }
        self.hello.threads = 0;
        self.connection.send(HELLO, messages::to_json(&self.hello));
        // A flush: the server says that nobody listens here only after it has read all the above.
        let _ = self.connection.request(Topic::Ping.of(self.hello.worker), Vec::new());
        self.batches.games_reported
    }
}
