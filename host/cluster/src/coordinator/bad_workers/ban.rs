//! Banning a worker.
//!
//! The ban is by name. It is recorded with the worker's game counts, so a resumed run keeps it.

use crate::coordinator::Event;
use crate::coordinator::dispatcher::Dispatcher;
use crate::coordinator::registry::WorkerIndex;

impl Dispatcher {
    /// Bans a worker, offers its unchecked games in open steps again, and tells the worker and the
    /// executor. `offence` completes "it sent ...".
    pub fn ban(&mut self, worker_index: WorkerIndex, offence: &str) {
        let Some(processes) = self.registry.ban(worker_index, offence) else { return };
        let (discarded, name) =
            (self.job_table.discard_unchecked(worker_index), self.registry.name(worker_index));
        self.cluster.log.info(format_args!(
            "Worker {name} is banned: it sent {offence}. \
             Unchecked games to play again: {discarded}."
        ));
        processes.into_iter().for_each(|worker| self.answer(worker, Err(ban_message(offence))));
        let _ = self.events.send(Event::Caught(self.registry.credits()));
        self.count_workers();
    }
}

/// The answer to every hello from a banned worker.
pub(crate) fn ban_message(offence: &str) -> String {
    format!("it is banned, since it sent {offence}")
}
