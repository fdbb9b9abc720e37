//! Running a search so that the device stays responsive.

use core::future::poll_fn;
use core::ops::ControlFlow;
use core::pin::pin;
use core::task::{Context, Poll};
use core::time::Duration;

use super::{Engine, GameState};
use crate::game::{Game, Move};
use crate::primitives::{Random, Seed};
use crate::search::{Level, Memory, Monitor, Player, Request, Timer};

/// A search that has yet to run. Each way to run it gives a legal move, even if it is stopped at
/// once, and `None` only if the game is over.
#[must_use = "it does nothing until it is run"]
pub struct Thinking<'t, 'a, C, G> {
    pub(super) engine: &'t mut Engine<'a, C, G>,
    pub(super) game: &'t GameState<G>,
    pub(super) level: Level,
}

impl<C: FnMut() -> Duration, G: Game> Thinking<'_, '_, C, G> {
    /// Searches to the engine's limits.
    pub fn run(self) -> Option<Move> {
        self.run_with(|| ControlFlow::Continue(()))
    }

    /// Calls `poll` about every 50 nodes, which is 2 ms on a Cortex-M4, so that it can serve a
    /// display and buttons. `Break` stops the search.
    pub fn run_with(self, mut poll: impl FnMut() -> ControlFlow<()>) -> Option<Move> {
        let Self { engine, game, level } = self;
        if game.verdict().is_some() {
            return None;
        }
        let started = (engine.clock)();
        let seed = engine.seed.unwrap_or(Seed(started.as_nanos() as u64));
        let random = &mut Random::new(seed.branch(game.position().ply() as u64));
        engine.player.book.pick(game.position(), random).or_else(|| {
            let mut request = Request::new(game.record(), engine.limits);
            (request.timer, request.level, request.seed) = (Timer::Real, level, seed);
            let monitor = &mut Polling { clock: &mut engine.clock, started, poll: &mut poll };
            let memory = Memory::with_stack(engine.words, engine.stack_bytes);
            engine.player.choose(&request, memory, monitor).best
        })
    }

    /// Polls `other` as often as [`run_with`](Self::run_with) calls back. If it finishes, the search
    /// stops and its output is returned too. Otherwise it is dropped; pass it pinned by reference
    /// to keep it.
    ///
    /// The search is recursive, so it cannot return to the executor. Join into `other` whatever must
    /// go on meanwhile, or run that on an interrupt executor.
    pub async fn run_beside<F: Future>(self, other: F) -> (Option<Move>, Option<F::Output>) {
        let waker = poll_fn(|context| Poll::Ready(context.waker().clone())).await;
        let (mut other, mut output) = (pin!(other), None);
        let best = self.run_with(|| {
            if output.is_none()
                && let Poll::Ready(value) = other.as_mut().poll(&mut Context::from_waker(&waker))
            {
                output = Some(value);
            }
            if output.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        (best, output)
    }
}

struct Polling<'a> {
    clock: &'a mut dyn FnMut() -> Duration,
    started: Duration,
    poll: &'a mut dyn FnMut() -> ControlFlow<()>,
}

impl Monitor for Polling<'_> {
    fn elapsed(&mut self) -> Duration {
        (self.clock)().saturating_sub(self.started)
    }

    fn interrupted(&mut self) -> bool {
        (self.poll)().is_break()
    }
}
