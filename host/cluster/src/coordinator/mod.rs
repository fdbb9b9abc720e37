//! The coordinator: an executor whose games are played by workers.

mod asset_cache;
mod bad_workers;
mod batching;
mod dispatcher;
mod handlers;
mod job_table;
mod registry;

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use broodmate_base::{Result, Stop};
use broodmate_model::{AnySpecies, Outcome};
use broodmate_play::{Credit, Executor, Job};

pub(crate) use bad_workers::check_rules;

use crate::Cluster;
use crate::connection::{Connection, Waker};
use dispatcher::Dispatcher;

/// How often to check the `Stop`, which cannot wake a waiting thread.
const STOP_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A step whose games are all played.
struct ClosedStep {
    games: Vec<(Job, Outcome)>,
    /// For each game, the worker that played it, or `None` if the coordinator played or replayed
    /// it.
    unchecked: Vec<Option<String>>,
}

/// What the dispatcher reports, in order. Each event carries every worker's credit.
enum Event {
    Closed(ClosedStep, Vec<Credit>),
    /// A worker was banned. No later step has an unchecked game from it.
    Caught(Vec<Credit>),
}

/// An [`Executor`] whose games are played by the workers of a [`Cluster`]. A background thread
/// serves them, even while the caller breeds.
pub struct Coordinator {
    /// Dropping this ends the dispatcher.
    steps: Option<Sender<Vec<Job>>>,
    events: Receiver<Event>,
    /// The oldest step, between its arrival and its collection.
    ready: Option<(ClosedStep, Vec<Credit>)>,
    unchecked: Vec<Option<String>>,
    open_steps: usize,
    credits: Vec<Credit>,
    waker: Waker,
    stop: Stop,
    thread: Option<JoinHandle<()>>,
}

impl Coordinator {
    /// Connects, waiting for the server if necessary.
    ///
    /// `species` must be non-empty and all of one game; only workers that play them identically get
    /// jobs. The local `threads` replay games. Credits continue from the `earlier` ones.
    pub fn start(
        cluster: &Cluster,
        species: Vec<AnySpecies>,
        threads: NonZeroUsize,
        earlier: &[Credit],
        stop: Stop,
    ) -> Result<Self> {
        let ((steps, opened), (event_sender, events)) = (channel(), channel());
        let (mut waker, mut thread) = Default::default();
        if let Some(connection) = Connection::open(cluster, "broodmate coordinator", &stop)? {
            waker = connection.waker();
            let dispatcher = Dispatcher::new(
                connection,
                cluster.clone(),
                species,
                threads,
                earlier,
                event_sender,
            )?;
            let builder = thread::Builder::new().name("dispatcher".into());
            thread = Some(builder.spawn(move || dispatcher.run(&opened))?);
        }
        let (steps, credits, ready, unchecked) = (Some(steps), earlier.into(), None, Vec::new());
        Ok(Self { steps, events, ready, unchecked, open_steps: 0, credits, waker, stop, thread })
    }

    fn end_dispatcher(&mut self) {
        self.steps = None;
        self.waker.wake();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Executor for Coordinator {
    fn submit(&mut self, jobs: Vec<Job>) {
        // If the dispatcher has gone, collecting will tell why.
        let _ = self.steps.as_ref().map(|steps| steps.send(jobs));
        self.open_steps += 1;
        self.waker.wake();
    }

    fn collect(&mut self) -> Option<Vec<(Job, Outcome)>> {
        while self.has_caught_worker() {}
        self.open_steps = self.open_steps.checked_sub(1)?;
        let (ClosedStep { games, unchecked }, credits) = self.ready.take()?;
        (self.unchecked, self.credits) = (unchecked, credits);
        Some(games)
    }

    fn credits(&self) -> &[Credit] {
        &self.credits
    }

    fn unchecked(&self) -> &[Option<String>] {
        &self.unchecked
    }

    fn has_caught_worker(&mut self) -> bool {
        while self.ready.is_none() && self.open_steps > 0 && !self.stop.is_raised() {
            match self.events.recv_timeout(STOP_POLL_INTERVAL) {
                Ok(Event::Closed(step, credits)) => self.ready = Some((step, credits)),
                Ok(Event::Caught(credits)) => {
                    self.credits = credits;
                    return true;
                }
                Err(RecvTimeoutError::Timeout) => {}
                // A user's species may panic. Resume that panic on the caller's thread.
                Err(RecvTimeoutError::Disconnected) => {
                    match self.thread.take().map(JoinHandle::join) {
                        Some(Err(panic)) => resume_unwind(panic),
                        _ => break,
                    }
                }
            }
        }
        false
    }

    fn finish(mut self: Box<Self>) -> Vec<Credit> {
        self.end_dispatcher();
        // The games of steps that were never collected earn no credit, but bans are kept.
        let mut credits = std::mem::take(&mut self.credits);
        for event in self.events.try_iter() {
            let Event::Caught(later) = event else { continue };
            for caught in later.into_iter().filter(|credit| credit.caught.is_some()) {
                match credits.iter_mut().find(|credit| credit.name == caught.name) {
                    Some(credit) => credit.caught = caught.caught,
                    None => credits.push(Credit { games: 0, ..caught }),
                }
            }
        }
        credits
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        self.end_dispatcher();
    }
}
