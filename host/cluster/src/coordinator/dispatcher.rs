//! The coordinator's loop: it keeps the queue alive and filled, and closes steps.

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};

use broodmate_base::{Error, Result, Stop, fresh_seed};
use broodmate_core::Random;
use broodmate_model::{AnyGame, AnySpecies, Outcome};
use broodmate_play::{Credit, Job};

use super::genome_cache::GenomeCache;
use super::ledger::Ledger;
use super::roster::{Capacity, Roster, Seat, shut_out_for};
use super::{Closed, Event};
use crate::Cluster;
use crate::connection::{Connection, Silence};
use crate::game_pool::{self, GamePool};
use crate::queue::{Backlog, Queue, Trouble};
use crate::wire::{self, Batch, HELLO, Id, NEWS, News, Topic};

/// When no report comes for this long, the queue is looked at.
const LULL: Duration = Duration::from_millis(25);
/// It is looked at this often in any case.
const ROUND: Duration = Duration::from_millis(500);
/// Workers that are there have greeted a new run by this time.
const MUSTER: Duration = Duration::from_millis(300);

pub struct Dispatcher {
    pub(super) link: Connection,
    pub(super) cluster: Cluster,
    pub(super) run: Id,
    pub(super) species: Vec<AnySpecies>,
    pub(super) ledger: Ledger,
    pub(super) roster: Roster,
    pub(super) shelf: GenomeCache,
    pub(super) game_bytes: usize,
    /// Chooses the games to replay. Workers cannot know its seed.
    pub(super) lottery: Random,
    pub(super) last_report: Instant,
    /// As of the last look, or the last arrival or departure.
    pub(super) capacity: Option<Capacity>,
    has_queue: bool,
    last_look: Instant,
    /// When the queue last had a batch that nobody had taken.
    last_backlog: Instant,
    /// Whether some worker may be playing a game that another has finished.
    has_doubles: bool,
    /// Since when there have been no workers, until that has been said.
    lonely_since: Option<Instant>,
    replays: GamePool,
    events: Sender<Event>,
    ended: Stop,
}

impl Dispatcher {
    pub(super) fn new(
        mut link: Connection,
        cluster: Cluster,
        species: Vec<AnySpecies>,
        threads: NonZeroUsize,
        earlier: &[Credit],
        events: Sender<Event>,
    ) -> Result<Self> {
        let (run, now) = (Id::fresh(), Instant::now());
        link.listen(HELLO.into())?;
        link.echo(Topic::Ping.of(run))?;
        for topic in [Topic::Reports, Topic::Wanted] {
            link.listen(topic.of(run))?;
        }
        let replays = game_pool::start(threads, usize::MAX, link.bell())?;
        let refusal = |cause: String| Error::new(cause).at(&cluster.address);
        let has_queue = match Queue(run).create(&link, cluster.ack_wait) {
            Err(Trouble::Silence(Silence::NobodyListens)) => {
                let error = refusal("this NATS server has no JetStream".into());
                return Err(error.help("start it as `nats-server -js`"));
            }
            Err(Trouble::Refused(why)) => {
                let _ = Queue(run).delete(&link);
                let error = refusal(format!("JetStream refused a queue: {why}"));
                return Err(error.help("allow this account a stream in memory, with one consumer"));
            }
            created => created.is_ok(),
        };
        Ok(Self {
            link,
            cluster,
            run,
            species,
            ledger: Ledger::default(),
            roster: Roster::new(earlier),
            shelf: GenomeCache::default(),
            game_bytes: 0,
            lottery: Random::new(fresh_seed()),
            last_report: now,
            capacity: None,
            has_queue,
            last_look: now,
            last_backlog: now,
            has_doubles: false,
            lonely_since: Some(now),
            replays,
            events,
            ended: Stop::default(),
        })
    }

    pub(super) fn game(&self) -> AnyGame {
        self.species[0].game()
    }

    /// Serves until nobody can send it steps any more.
    pub fn run(mut self, opened: &Receiver<Vec<Job>>) {
        self.sweep();
        self.announce(Some(0));
        while self.open_steps(opened) {
            self.settle_replays();
            self.close_steps();
            self.look_at_queue();
            self.offer();
            if let Some(message) = self.link.receive(LULL) {
                self.hear(&message);
            }
        }
    }

    /// Deletes the queues that killed coordinators left. One that is only cut off makes a new one.
    fn sweep(&self) {
        for queue in Queue::all(&self.link).unwrap_or_default() {
            if queue.0 != self.run && self.link.ask(Topic::Ping.of(queue.0), Vec::new()).is_err() {
                let _ = queue.delete(&self.link);
                self.link.send(NEWS, wire::to_json(&News { run: queue.0, first_open: None }));
            }
        }
    }

    fn announce(&self, first_open: Option<u64>) {
        self.link.send(NEWS, wire::to_json(&News { run: self.run, first_open }));
    }

    /// Returns whether more may come.
    fn open_steps(&mut self, opened: &Receiver<Vec<Job>>) -> bool {
        loop {
            match opened.try_recv() {
                Ok(jobs) => {
                    self.game_bytes =
                        jobs.iter().map(Job::memory_bytes).fold(self.game_bytes, usize::max);
                    let numbered = (self.ledger.next_number()..).zip(&jobs);
                    let homebound = numbered.filter(|(_, job)| !Batch::can_carry(job));
                    let homebound = Vec::from_iter(homebound.map(|(number, _)| number));
                    self.ledger.open(jobs);
                    homebound.into_iter().for_each(|number| self.replay(number, None));
                }
                Err(error) => return error == TryRecvError::Empty,
            }
        }
    }

    fn close_steps(&mut self) {
        while let Some(step) = self.ledger.close(|seat| self.roster.credit(seat)) {
            let name = |seat| self.roster.name(seat).to_owned();
            let (games, unchecked) =
                step.into_iter().map(|(job, game, seat)| ((job, game), seat.map(name))).unzip();
            let closed = Closed { games, unchecked };
            let _ = self.events.send(Event::Closed(closed, self.roster.credits()));
            self.shelf.clear_before(self.ledger.first_open());
            if self.has_doubles {
                self.announce(Some(self.ledger.first_open()));
                self.has_doubles = self.ledger.has_doubles();
            }
        }
    }

    pub(super) fn replay(&mut self, number: u64, claim: Option<(Seat, Outcome)>) {
        if let Some(job) = self.ledger.replay(number, claim) {
            self.replays.submit(number, (self.game(), job, self.ended.clone()));
        }
    }

    fn settle_replays(&mut self) {
        for (tag, result) in self.replays.take_finished(Duration::ZERO) {
            let (truth, _) = result.unwrap_or_else(|panic| resume_unwind(panic));
            if let Some(liar) = truth.and_then(|truth| self.ledger.replayed(tag, truth)) {
                self.shut_out(liar, "a game that went otherwise when it was replayed");
            }
        }
    }

    pub(super) fn shut_out(&mut self, seat: Seat, flaw: &str) {
        let Some(processes) = self.roster.shut_out(seat, flaw) else { return };
        let (void, name) = (self.ledger.distrust(seat), self.roster.name(seat));
        self.cluster.log.say(format_args!(
            "Worker {name} is shut out: it sent {flaw}. Unchecked games to play again: {void}."
        ));
        processes.into_iter().for_each(|worker| self.answer(worker, Err(shut_out_for(flaw))));
        let _ = self.events.send(Event::Caught(self.roster.credits()));
        self.count_workers();
    }

    pub(super) fn count_workers(&mut self) {
        let had_some = self.capacity.is_some();
        self.capacity = self.roster.capacity();
        if self.capacity.is_some() {
            self.lonely_since = None;
        } else if had_some {
            self.lonely_since = Some(Instant::now());
        } else if self.lonely_since.take_if(|since| since.elapsed() > MUSTER).is_some() {
            self.cluster.log.say(format_args!(
                "Waiting for workers. On each machine, run `broodmate worker --nats {}`.",
                self.cluster.address
            ));
        }
    }

    /// Makes the queue again if the server lost it, and gives idle workers what others are slow
    /// with. That also mends any lost message.
    fn look_at_queue(&mut self) {
        let lull = self.capacity.map_or(ROUND, |capacity| (capacity.patience(1) / 3).min(ROUND));
        let is_quiet = !self.ledger.is_empty() && self.last_report.elapsed() > LULL;
        if self.last_look.elapsed() < if is_quiet { lull } else { ROUND } || !self.link.is_up() {
            return;
        }
        self.count_workers();
        let queue = Queue(self.run);
        match (queue.backlog(&self.link), self.capacity) {
            (Ok(Backlog { batches: 1.., .. }), _) => self.last_backlog = Instant::now(),
            (Ok(Backlog { pulls: 1.., .. }), Some(capacity)) => {
                self.has_queue = true;
                let patience = |games| capacity.patience(games);
                self.has_doubles |= self.ledger.recall_overdue(self.last_backlog, patience);
            }
            (Ok(_), _) => self.has_queue = true,
            (Err(Trouble::Missing), _) => self.remake_queue(),
            (Err(trouble), _) => self.complain(&trouble),
        }
        self.last_look = Instant::now();
    }

    fn remake_queue(&mut self) {
        let created = Queue(self.run).create(&self.link, self.cluster.ack_wait);
        self.has_queue = created.is_ok();
        match created {
            Ok(()) => self.cluster.log.say("The NATS server lost the queue; it is filled again."),
            Err(trouble) => self.complain(&trouble),
        }
        self.ledger.recall_all();
        self.announce(Some(self.ledger.first_open()));
    }

    fn complain(&self, trouble: &Trouble) {
        let why = if let Trouble::Refused(why) = trouble { why } else { "it does not answer" };
        if self.link.is_up() {
            self.cluster.log.say(format_args!("Waiting for JetStream: {why}."));
        }
    }

    /// Jobs wait here for a first worker, since the size of a batch depends on who is there.
    fn offer(&mut self) {
        let is_ready = self.ledger.has_offers() && self.has_queue && self.link.is_up();
        let Some(capacity) = self.capacity.filter(|_| is_ready) else { return };
        let (subject, mut oversized) = (Topic::Jobs.of(self.run), Vec::new());
        let mut pack = |jobs: &[(u64, &Job)]| {
            let last = jobs.last().map_or(0, |&(number, _)| number);
            wire::encode(&Batch::new(jobs, &mut |member| self.shelf.keep(member, last)))
        };
        for batch in self.ledger.offer(|all, left| capacity.cut(all, left)) {
            for (jobs, message) in wire::to_fit(&batch, self.link.room(), &mut pack) {
                match message {
                    Some(message) => self.link.send(&subject, message),
                    None => oversized.push(jobs[0].0),
                }
            }
        }
        for number in oversized {
            self.cluster.log.say("A job is oversized for the NATS server, so it is played here.");
            self.replay(number, None);
        }
    }
}

impl Drop for Dispatcher {
    fn drop(&mut self) {
        self.ended.raise();
        self.announce(None);
        let _ = Queue(self.run).delete(&self.link);
    }
}
