//! Lazy SMP: every thread searches the same position, and they share only the transposition table.
//! The result is not deterministic.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use broodmate_base::Stop;
use broodmate_core::game::Game;
use broodmate_core::search::{Choice, Iteration, Limits, Memory, Monitor, Player, Request};

use crate::species::SharedPlayer;

/// A player on several threads. The main thread manages time, reports and picks the move.
pub(crate) struct LazySmp<G> {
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
        let mut memories = memory.split(if request.level.is_limited() { 1 } else { self.threads });
        let main_memory = memories.next().expect("there is memory for one thread");
        let (done, nodes) = (Stop::default(), AtomicU64::new(0));
        thread::scope(|scope| {
            // Only on 64-bit targets can the table be shared between threads.
            #[cfg(target_pointer_width = "64")]
            for (index, memory) in (1..).zip(memories) {
                let mut request = *request;
                (request.limits, request.seed) = (Limits::default(), request.seed.branch(index));
                let mut helper = HelperMonitor { done: &done, nodes: &nodes, counted: 0 };
                // If a thread cannot be started, the search runs with fewer.
                let _ = thread::Builder::new()
                    .spawn_scoped(scope, move || self.player.choose(&request, memory, &mut helper));
            }
            let choice = self.player.choose(
                request,
                main_memory,
                &mut MainMonitor { monitor, helper_nodes: &nodes },
            );
            done.raise();
            choice
        })
    }
}

/// Adds the helpers' nodes to what is reported.
struct MainMonitor<'a> {
    monitor: &'a mut dyn Monitor,
    helper_nodes: &'a AtomicU64,
}

impl Monitor for MainMonitor<'_> {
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
        iteration.nodes += self.helper_nodes.load(Relaxed);
        self.monitor.report(&iteration);
    }
}

/// Stops a helper when the main thread is done, and counts its nodes after each iteration.
struct HelperMonitor<'a> {
    done: &'a Stop,
    nodes: &'a AtomicU64,
    counted: u64,
}

impl Monitor for HelperMonitor<'_> {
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
