//! The search monitor of a UCI session: the clock, `stop`, pondering and `info` lines.

use core::time::Duration;

use super::{Go, Interrupt, Port, wdl};
use crate::game::{Game, Move, Notation};
use crate::primitives::cpu::ON_MCU;
use crate::search::{Iteration, Monitor};

pub(super) struct UciMonitor<'a, G, P: ?Sized> {
    port: &'a mut P,
    position: G,
    notation: Notation,
    started: Duration,
    /// When our clock started; `None` while pondering.
    on_clock_since: Option<Duration>,
    infinite: bool,
    stopped: bool,
    /// The first two moves of the last PV, for `ponder`.
    expected: Option<[Move; 2]>,
    /// A board's `info` lines have none.
    pub details: Option<Details>,
}

/// What a desktop adds to its `info` lines, besides `seldepth` and `hashfull`.
#[derive(Clone, Copy)]
pub(super) struct Details {
    pub is_multi_pv: bool,
    pub shows_wdl: bool,
}

impl<'a, G: Game, P: Port + ?Sized> UciMonitor<'a, G, P> {
    pub fn start(port: &'a mut P, position: G, notation: Notation, go: &Go) -> Self {
        let started = port.now();
        let on_clock_since = (!go.ponder).then_some(started);
        let infinite = go.infinite;
        Self {
            port,
            position,
            notation,
            started,
            on_clock_since,
            infinite,
            stopped: false,
            expected: None,
            details: None,
        }
    }

    /// Sends `bestmove`, as soon as the protocol allows.
    // Out of line, so that its positions are not on the stack during the search.
    #[inline(never)]
    pub fn send_best_move(mut self, best: Option<Move>) {
        // `interrupted` may read the `ponderhit` that ends the wait, hence the second check.
        while self.awaits_gui() && !self.interrupted() && self.awaits_gui() {
            self.port.idle();
        }
        let Some(best) = best else {
            let verdict = self.position.verdict_without_moves();
            let is_lost = verdict.winner == Some(!self.position.side_to_move());
            let unit = if is_lost { "mate" } else { "cp" };
            self.port.send(format_args!("info depth 0 score {unit} 0"));
            return self.port.send(format_args!("{}", super::NO_MOVE));
        };
        let shown = self.position.show_move(best, self.notation);
        match self.expected {
            Some([first, reply]) if first == best => {
                let next = self.position.play(best);
                let reply = next.show_move(reply, self.notation);
                self.port.send(format_args!("bestmove {shown} ponder {reply}"));
            }
            _ => self.port.send(format_args!("bestmove {shown}")),
        }
    }

    /// Whether only the GUI can end this search.
    fn awaits_gui(&self) -> bool {
        self.infinite || self.on_clock_since.is_none()
    }
}

impl<G: Game, P: Port + ?Sized> Monitor for UciMonitor<'_, G, P> {
    fn elapsed(&mut self) -> Duration {
        self.on_clock_since.map_or(Duration::ZERO, |since| self.port.now().saturating_sub(since))
    }

    fn interrupted(&mut self) -> bool {
        while !self.stopped
            && let Some(interrupt) = self.port.interrupt()
        {
            match interrupt {
                Interrupt::IsReady => self.port.send(format_args!("readyok")),
                Interrupt::PonderHit => {
                    self.on_clock_since = self.on_clock_since.or(Some(self.port.now()))
                }
                Interrupt::Stop | Interrupt::Quit => self.stopped = true,
                Interrupt::Superseded => {
                    self.stopped = self.awaits_gui();
                    break;
                }
            }
        }
        self.stopped
    }

    fn wants_reports(&self) -> bool {
        true
    }

    fn report(&mut self, iteration: &Iteration<'_>) {
        let Iteration { depth, seldepth, hashfull, rank, nodes, pv: line, .. } = *iteration;
        if rank == 0 {
            self.expected = line.first_chunk().copied();
        }
        // A function, so that firmware drops the code in each closure below.
        let details = self.details;
        let details = || details.filter(|_| !ON_MCU);
        let depth = core::fmt::from_fn(|out| match details() {
            Some(Details { is_multi_pv: true, .. }) => write!(out, "{depth} multipv {}", rank + 1),
            _ => write!(out, "{depth}"),
        });
        let micros = self.port.now().saturating_sub(self.started).as_micros() as u64;
        let (time, speed) = (micros / 1000, nodes.saturating_mul(1_000_000) / micros.max(1));
        let (unit, score) = match iteration.score.mate_in() {
            Some(moves) => ("mate", moves),
            None => ("cp", iteration.centipawns),
        };
        let (start, notation) = (self.position, self.notation);
        let score = core::fmt::from_fn(|out| {
            write!(out, "{score}")?;
            if details().is_some_and(|details| details.shows_wdl) {
                let pieces = start.input_features().occupied().len();
                let [won, drawn, lost] = wdl::odds(iteration.score, iteration.centipawns, pieces);
                write!(out, " wdl {won} {drawn} {lost}")?;
            }
            Ok(())
        });
        let speed = core::fmt::from_fn(|out| match details() {
            Some(_) => write!(out, "{speed} seldepth {seldepth} hashfull {hashfull}"),
            None => write!(out, "{speed}"),
        });
        let line = core::fmt::from_fn(|out| {
            let mut position = start;
            line.iter().try_for_each(|&mv| {
                let before = position;
                position = before.play(mv);
                write!(out, " {}", before.show_move(mv, notation))
            })
        });
        self.port.send(format_args!(
            "info depth {depth} score {unit} {score} nodes {nodes} nps {speed} time {time} pv{line}"
        ));
    }
}
