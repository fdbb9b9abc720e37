//! Several threads on one position. Each searches all of it, and they help one another only through
//! the table that they share, so a team's moves differ from run to run.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use broodmate_base::Stop;
use broodmate_core::game::Game;
use broodmate_core::search::{Choice, Iteration, Limits, Memory, Monitor, Player, Request};

use crate::species::SharedPlayer;

/// A player on so many threads. The first keeps the time, reports and chooses.
pub struct LazySmp<G> {
    pub player: SharedPlayer<G>,
    pub threads: usize,
}

impl<G: Game> Player<G> for LazySmp<G> {
    fn choose(
        &self,
        request: &Request<'_, G>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        let mut memories = memory.split(self.threads);
        let own = memories.next().expect("there is memory for one thread");
        let (done, nodes) = (Stop::default(), AtomicU64::new(0));
        thread::scope(|scope| {
            // Elsewhere there is one memory, and it cannot go to another thread.
            #[cfg(target_pointer_width = "64")]
            for (number, memory) in (1..).zip(memories) {
                let mut request = *request;
                (request.limits, request.seed) = (Limits::default(), request.seed.branch(number));
                let mut helper = Helper { done: &done, nodes: &nodes, counted: 0 };
                // If the system has no more threads, the team is that much smaller.
                let _ = thread::Builder::new()
                    .spawn_scoped(scope, move || self.player.choose(&request, memory, &mut helper));
            }
            let choice =
                self.player.choose(request, own, &mut Leader { monitor, others_nodes: &nodes });
            done.raise();
            choice
        })
    }
}

/// Adds the helpers' nodes to what is reported.
struct Leader<'a> {
    monitor: &'a mut dyn Monitor,
    others_nodes: &'a AtomicU64,
}

impl Monitor for Leader<'_> {
    fn elapsed(&mut self) -> Duration {
        self.monitor.elapsed()
    }

    fn interrupted(&mut self) -> bool {
        self.monitor.interrupted()
    }

    fn wants_reports(&self) -> bool {
        self.monitor.wants_reports()
    }

    fn report(&mut self, iteration: &Iteration<'_>) {
        let mut iteration = *iteration;
        iteration.nodes += self.others_nodes.load(Relaxed);
        self.monitor.report(&iteration);
    }
}

/// Searches until the leader is done, and counts its nodes after each iteration.
struct Helper<'a> {
    done: &'a Stop,
    nodes: &'a AtomicU64,
    counted: u64,
}

impl Monitor for Helper<'_> {
    fn elapsed(&mut self) -> Duration {
        Duration::ZERO
    }

    fn interrupted(&mut self) -> bool {
        self.done.is_raised()
    }

    fn wants_reports(&self) -> bool {
        true
    }

    fn report(&mut self, iteration: &Iteration<'_>) {
        self.nodes.fetch_add(iteration.nodes - self.counted, Relaxed);
        self.counted = iteration.nodes;
    }
}
