//! The executor that has its games played by workers.

pub(super) mod audit;
mod dispatcher;
mod inbox;
mod ledger;
mod pace;
mod roster;
mod shelf;

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

pub use roster::Credit;

use super::Cluster;
use super::link::{Bell, Link};
use crate::executor::Executor;
use crate::{AnySpecies, Job, Outcome, Result, Stop};
use dispatcher::Dispatcher;

/// A raised `Stop` wakes nobody.
const STOP_CHECK: Duration = Duration::from_millis(50);

/// A step's games, and everyone's credit once they are counted.
type Closed = (Vec<(Job, Outcome)>, Vec<Credit>);

/// The near end of a [`Dispatcher`], which has a thread of its own so that workers are served while
/// a step is bred.
pub struct Coordinator {
    /// Dropping this ends the dispatcher.
    steps: Option<Sender<Vec<Job>>>,
    closed: Receiver<Closed>,
    open_steps: usize,
    credits: Vec<Credit>,
    bell: Bell,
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
        let ((steps, opened), (close, closed)) = (channel(), channel());
        let (mut bell, mut thread) = Default::default();
        if let Some(link) = Link::open(cluster, "broodmate coordinator", &stop)? {
            bell = link.bell();
            let dispatcher = Dispatcher::new(link, cluster.clone(), species, threads, earlier)?;
            let builder = thread::Builder::new().name("dispatcher".into());
            thread = Some(builder.spawn(move || dispatcher.run(&opened, &close))?);
        }
        let credits = earlier.into();
        Ok(Self { steps: Some(steps), closed, open_steps: 0, credits, bell, stop, thread })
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
        self.open_steps = self.open_steps.checked_sub(1)?;
        while !self.stop.is_raised() {
            match self.closed.recv_timeout(STOP_CHECK) {
                Ok((games, credits)) => {
                    self.credits = credits;
                    return Some(games);
                }
                Err(RecvTimeoutError::Timeout) => {}
                // A user's species may panic; that belongs on the collecting thread.
                Err(RecvTimeoutError::Disconnected) => {
                    resume_unwind(self.thread.take()?.join().err()?)
                }
            }
        }
        None
    }

    fn credits(&self) -> &[Credit] {
        &self.credits
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        self.steps = None;
        self.bell.ring();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
