//! Spot checks: the coordinator replays a secret random sample of the games, and compares outcomes.
//!
//! A worker that forges `n` legal games escapes with probability `(1 - replay_share)^n`.

use std::panic::resume_unwind;
use std::time::Duration;

use broodmate_core::search::Timer;
use broodmate_model::{Control, Outcome};

use crate::coordinator::dispatcher::Dispatcher;
use crate::coordinator::registry::WorkerIndex;

impl Dispatcher {
    /// Whether to replay a game. A worker's first is picked, to catch a broken build at once.
    pub(super) fn picks_for_spot_check(&mut self, is_first: bool) -> bool {
        let share = self.cluster.replay_share;
        share >= 1.0 || share > 0.0 && (is_first || self.spot_check_random.chance(share as f32))
    }

    /// Plays a job locally: to check a worker's `claim`, or because no worker can play it.
    pub fn replay(&mut self, number: u64, claim: Option<(WorkerIndex, Outcome)>) {
        if let Some(job) = self.job_table.replay(number, claim) {
            self.replays.submit(number, (self.game(), job, self.ended.clone()));
        }
    }

    /// Records the finished replays, and bans any worker whose claim differs.
    pub fn finish_replays(&mut self) {
        for (tag, result) in self.replays.take_finished(Duration::ZERO) {
            let (outcome, _) = result.unwrap_or_else(|panic| resume_unwind(panic));
            if let Some(forger) = outcome.and_then(|outcome| self.job_table.replayed(tag, outcome))
            {
                self.ban(forger, "a game that went otherwise when it was replayed");
            }
        }
    }
}

/// Whether a game is deterministic. It is, unless a real clock limits the search.
pub(super) fn is_repeatable(&Control { clock, each_move, timer, .. }: &Control) -> bool {
    timer != Timer::Real
        || clock.is_none() && each_move.move_time.is_none() && each_move.clock.is_none()
}
