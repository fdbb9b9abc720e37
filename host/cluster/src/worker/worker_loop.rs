//! The worker's loop.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use async_nats::{Message, StatusCode};
use broodmate_base::{Error, Result, Stop};
use broodmate_model::SpeciesCatalogue;

use super::Worker;
use super::active_batches::ActiveBatches;
use super::client::Client;
use super::genome_cache::GenomeCache;
use crate::Cluster;
use crate::connection::Connection;
use crate::log::{Log, tame};
use crate::queue::{Ack, Queue};
use crate::wire::{self, Answer, HELLO, Hello, Id, NEWS, News, Terms, Topic};

const TICK: Duration = Duration::from_millis(25);
const HELLO_INTERVAL: Duration = Duration::from_secs(1);
/// A run that leaves so many hellos unanswered has gone.
const MOST_UNANSWERED: u32 = 10;

pub struct WorkerLoop<'a> {
    link: Connection,
    log: &'a Log,
    catalogue: &'a SpeciesCatalogue,
    hello: Hello,
    next_hello: Instant,
    clients: BTreeMap<Id, Client>,
    /// The runs that it does not serve, and has said why.
    declined: BTreeMap<Id, Instant>,
    library: GenomeCache,
    hand: ActiveBatches,
}

impl<'a> WorkerLoop<'a> {
    pub fn start(
        worker: &Worker,
        mut link: Connection,
        hello: Hello,
        cluster: &'a Cluster,
        catalogue: &'a SpeciesCatalogue,
    ) -> Result<Self> {
        link.listen(NEWS.into())?;
        link.listen(Topic::Answers.of(hello.worker))?;
        for topic in [Topic::Pieces, Topic::Pulls] {
            link.listen(format!("{}.*", topic.of(hello.worker)))?;
        }
        let [library_bytes, game_bytes] = worker.budgets();
        let hand = ActiveBatches::new(hello.worker, &link, worker.threads, game_bytes)?;
        cluster.log.say(format_args!("Connected to {}; waiting for runs.", cluster.address));
        Ok(Self {
            link,
            log: &cluster.log,
            catalogue,
            hello,
            next_hello: Instant::now(),
            clients: BTreeMap::new(),
            declined: BTreeMap::new(),
            library: GenomeCache::new(library_bytes),
            hand,
        })
    }

    /// Returns how many games it played.
    pub fn work(mut self, stop: &Stop) -> u64 {
        while !stop.is_raised() {
            self.greet_if_due();
            self.serve_clients();
            if let Some(message) = self.link.receive(TICK) {
                self.hear(&message);
            }
        }
        self.leave()
    }

    fn greet_if_due(&mut self) {
        if Instant::now() < self.next_hello || !self.link.is_up() {
            return;
        }
        self.link.send(HELLO, wire::to_json(&self.hello));
        self.next_hello = Instant::now() + HELLO_INTERVAL;
        self.declined.retain(|_, heard| heard.elapsed() < MOST_UNANSWERED * HELLO_INTERVAL);
        self.clients.values_mut().for_each(|client| client.unanswered += 1);
        let silent = self.clients.iter().filter(|(_, client)| client.unanswered > MOST_UNANSWERED);
        for run in Vec::from_iter(silent.map(|(&run, _)| run)) {
            self.log.say(format_args!("Run {run} does not answer any more."));
            self.dismiss(run);
        }
    }

    fn serve_clients(&mut self) {
        let Self { link, hand, log, .. } = self;
        hand.report(link);
        for (&run, client) in &mut self.clients {
            for delivery in client.ready() {
                let numbers = &delivery.batch.numbers;
                let is_closed = numbers.iter().all(|&number| number < client.first_open);
                if is_closed || hand.holds(run, numbers) {
                    Queue(run).ack(link, &delivery.receipt, Ack::Done);
                } else if let Err(error) = hand.play(run, client.game, &delivery) {
                    log.set_aside("a batch", error);
                    Queue(run).ack(link, &delivery.receipt, Ack::SetAside);
                }
            }
            if client.is_due_to_keep_alive() {
                hand.keep_alive(link, run);
                client.ack_waiting(link, Ack::StillPlaying);
            }
            client.ask_again_if_due(link);
            client.pull(link, hand.hunger());
        }
    }

    fn hear(&mut self, message: &Message) {
        let bytes = &message.payload[..];
        let (what, heard) = match Topic::read(&message.subject) {
            Some((Topic::Jobs, run)) => ("a batch", self.hear_batch(run, message)),
            Some((Topic::Pieces, run)) => ("a genome", self.hear_piece(run, bytes)),
            Some((Topic::Pulls, run)) => {
                let expired = message.status == Some(StatusCode::TIMEOUT);
                return self
                    .clients
                    .get_mut(&run)
                    .into_iter()
                    .for_each(|own| own.end_pull(expired));
            }
            Some(_) => ("an answer", wire::from_json(bytes).map(|answer| self.hear_answer(answer))),
            None => ("news", wire::from_json(bytes).map(|news| self.hear_news(&news))),
        };
        if let Err(error) = heard {
            self.log.set_aside(what, error);
        }
    }

    fn hear_batch(&mut self, run: Id, message: &Message) -> Result<()> {
        let receipt = message.reply.as_deref().unwrap_or_default();
        let Some(client) = self.clients.get_mut(&run) else {
            Queue(run).ack(&self.link, receipt, Ack::HandedBack);
            return Ok(());
        };
        client
            .take(&self.link, (receipt, &message.payload), &mut self.library, self.catalogue)
            .inspect_err(|_| Queue(run).ack(&self.link, receipt, Ack::SetAside))
    }

    fn hear_piece(&mut self, run: Id, bytes: &[u8]) -> Result<()> {
        let Some(client) = self.clients.get_mut(&run) else { return Ok(()) };
        client.add_piece(&self.link, wire::decode(bytes)?, &mut self.library)
    }

    fn hear_answer(&mut self, Answer { run, terms }: Answer) {
        match terms.map_err(Error::new).and_then(|terms| self.accept(run, &terms)) {
            Ok(client) => {
                if !self.clients.contains_key(&run) {
                    self.log.say(format_args!("Playing {} for run {run}.", client.game));
                }
                self.clients.entry(run).or_insert(client).unanswered = 0;
            }
            Err(why) => {
                self.dismiss(run);
                if self.declined.insert(run, Instant::now()).is_none() {
                    let why = tame(&why.to_string());
                    self.log.say(format_args!("This worker gets no jobs from run {run}: {why}."));
                }
            }
        }
    }

    fn accept(&self, run: Id, terms: &Terms) -> Result<Client> {
        Ok(Client::new(run, self.hello.worker, self.catalogue.game(&terms.game)?, terms.ack_wait))
    }

    fn hear_news(&mut self, &News { run, first_open }: &News) {
        match (self.clients.get_mut(&run), first_open) {
            (Some(client), Some(first_open)) => {
                client.first_open = first_open;
                self.hand.drop_closed(&self.link, run, first_open);
            }
            (Some(_), None) => {
                self.log.say(format_args!("Run {run} is over."));
                self.hand.drop_closed(&self.link, run, u64::MAX);
                self.dismiss(run);
            }
            (None, Some(_)) if !self.declined.contains_key(&run) => {
                self.next_hello = Instant::now()
            }
            (None, _) => {}
        }
    }

    fn dismiss(&mut self, run: Id) {
        if let Some(client) = self.clients.remove(&run) {
            self.hand.hand_back(&self.link, run);
            client.ack_waiting(&self.link, Ack::HandedBack);
        }
    }

    fn leave(mut self) -> u64 {
        // First, or what is handed back might answer this worker's own pull.
        self.link.stop_listening();
        while let Some(&run) = self.clients.keys().next() {
            self.dismiss(run);
        }
        self.hello.threads = 0;
        self.link.send(HELLO, wire::to_json(&self.hello));
        // Nobody answers this, and the server says so only once it has read all the above.
        let _ = self.link.ask(Topic::Ping.of(self.hello.worker), Vec::new());
        self.hand.games_reported
    }
}
