//! The executor that has its games played by workers.

mod audit;
mod dispatcher;
mod genome_cache;
mod inbox;
mod ledger;
mod pace;
mod roster;

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use broodmate_base::{Result, Stop};
use broodmate_model::{AnySpecies, Outcome};
use broodmate_play::{Credit, Executor, Job};

pub use audit::audit;

use crate::Cluster;
use crate::connection::{Connection, Waker};
use dispatcher::Dispatcher;

/// A raised `Stop` wakes nobody.
const STOP_CHECK: Duration = Duration::from_millis(50);

/// A step whose games are all played.
struct Closed {
    games: Vec<(Job, Outcome)>,
    /// For each, the worker who played it if nobody replayed it.
    unchecked: Vec<Option<String>>,
}

/// What the dispatcher tells, in the order that it happens. Each comes with everyone's credit.
enum Event {
    Closed(Closed, Vec<Credit>),
    /// A worker is shut out. No later step has an unchecked game of it.
    Caught(Vec<Credit>),
}

/// The near end of a [`Dispatcher`], which has a thread of its own so that workers are served while
/// a step is bred.
pub struct Coordinator {
    /// Dropping this ends the dispatcher.
    steps: Option<Sender<Vec<Job>>>,
    events: Receiver<Event>,
    /// The oldest step, between its arrival and its collection.
    ready: Option<(Closed, Vec<Credit>)>,
    unchecked: Vec<Option<String>>,
    open_steps: usize,
    credits: Vec<Credit>,
    bell: Waker,
    stop: Stop,
    thread: Option<JoinHandle<()>>,
}

impl Coordinator {
    /// Waits for the server. Workers must play all these `species` as we do; there is at least one,
    /// and all are of one game. Our own `threads` only replay. The `earlier` credits are added to.
    pub fn start(
        cluster: &Cluster,
        species: Vec<AnySpecies>,
        threads: NonZeroUsize,
        earlier: &[Credit],
        stop: Stop,
    ) -> Result<Self> {
        let ((steps, opened), (tell, events)) = (channel(), channel());
        let (mut bell, mut thread) = Default::default();
        if let Some(link) = Connection::open(cluster, "broodmate coordinator", &stop)? {
            bell = link.bell();
            let dispatcher =
                Dispatcher::new(link, cluster.clone(), species, threads, earlier, tell)?;
            let builder = thread::Builder::new().name("dispatcher".into());
            thread = Some(builder.spawn(move || dispatcher.run(&opened))?);
        }
        let (steps, credits, ready, unchecked) = (Some(steps), earlier.into(), None, Vec::new());
        Ok(Self { steps, events, ready, unchecked, open_steps: 0, credits, bell, stop, thread })
    }

    fn end_dispatcher(&mut self) {
        self.steps = None;
        self.bell.ring();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Executor for Coordinator {
    fn submit(&mut self, jobs: Vec<Job>) {
        // If the dispatcher has gone, collecting will tell why.
        let _ = self.steps.as_ref().map(|steps| steps.send(jobs));
        self.open_steps += 1;
        self.bell.ring();
    }

    fn collect(&mut self) -> Option<Vec<(Job, Outcome)>> {
        while self.has_caught_worker() {}
        self.open_steps = self.open_steps.checked_sub(1)?;
        let (Closed { games, unchecked }, credits) = self.ready.take()?;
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
            match self.events.recv_timeout(STOP_CHECK) {
                Ok(Event::Closed(step, credits)) => self.ready = Some((step, credits)),
                Ok(Event::Caught(credits)) => {
                    self.credits = credits;
                    return true;
                }
                Err(RecvTimeoutError::Timeout) => {}
                // A user's species may panic; that belongs on the collecting thread.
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
        // The games of steps that were never collected earn no credit, but a catch stands.
        let mut credits = std::mem::take(&mut self.credits);
        for event in self.events.try_iter() {
            let Event::Caught(later) = event else { continue };
            for caught in later.into_iter().filter(|credit| credit.caught.is_some()) {
                match credits.iter_mut().find(|own| own.name == caught.name) {
                    Some(own) => own.caught = caught.caught,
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
