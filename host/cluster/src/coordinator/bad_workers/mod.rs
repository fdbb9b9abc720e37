//! What stops a bad worker: every game gets a [`rule_check`], a random sample gets a [`spot_check`]
//! by replay, and a worker that fails either gets a [`ban`].

mod ban;
mod rule_check;
mod spot_check;

pub(crate) use ban::ban_message;
pub(crate) use rule_check::check_rules;

use super::dispatcher::Dispatcher;
use super::registry::WorkerIndex;
use crate::messages::GameReport;
use spot_check::is_repeatable;

impl Dispatcher {
    /// Checks one reported game, and either accepts it or starts to replay it. An error is the
    /// offence for which the worker must be banned.
    pub fn verify(
        &mut self,
        worker_index: WorkerIndex,
        report: GameReport,
    ) -> Result<(), &'static str> {
        let (GameReport { number, took, outcome }, game) = (report, self.game());
        let Some(job) = self.job_table.awaited(number) else { return Ok(()) };
        let Some(outcome) = outcome else {
            let name = self.registry.name(worker_index);
            self.cluster.log.info(format_args!("Worker {name} left a game to be played here."));
            self.replay(number, None);
            return Ok(());
        };
        let outcome = outcome.unpack(job).ok_or("an ending that no game has")?;
        check_rules(game, job, &outcome)?;

        let is_first = self.registry.time_game(worker_index, took);
        let can_replay = job.controls().iter().all(is_repeatable);
        if can_replay && self.picks_for_spot_check(is_first) {
            self.replay(number, Some((worker_index, outcome)));
        } else {
            self.job_table.trust(number, worker_index, outcome);
        }
        if is_first {
            self.count_workers();
            if !can_replay && self.cluster.replay_share > 0.0 {
                self.cluster
                    .log
                    .info("Games on a real clock are checked for legality, but not replayed.");
            }
        }
        Ok(())
    }
}
