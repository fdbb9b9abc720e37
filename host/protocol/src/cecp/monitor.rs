//! The search monitor of a session: it keeps time, polls for commands and sends thinking output.

use std::sync::mpsc::TryRecvError;
use std::time::{Duration, Instant};

use broodmate_core::game::{Game, Move};
use broodmate_core::search::{Iteration, Monitor};

use super::Port;
use super::command::Command;
use super::report::Reporter;

/// How much longer a move may take once the GUI has disconnected, or has queued a change of
/// position.
const FINISH_WITHIN: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Move,
    Hint,
    Pondering,
    Analysis,
}

pub(crate) struct SearchMonitor<'a, G, P> {
    port: &'a mut P,
    reporter: &'a mut Reporter,
    position: G,
    purpose: Purpose,
    started: Instant,
    line: Vec<Move>,
    /// How many waiting lines have been examined and left for after the search.
    examined: usize,
    /// Whether one of those lines needs the move to be made first.
    move_is_awaited: bool,
    deadline: Option<Instant>,
    cancelled: bool,
}

impl<'a, G: Game, P: Port> SearchMonitor<'a, G, P> {
    pub fn start(
        port: &'a mut P,
        reporter: &'a mut Reporter,
        position: G,
        purpose: Purpose,
    ) -> Self {
        if purpose.is_shown() {
            reporter.begin(&position);
        }
        Self {
            port,
            reporter,
            position,
            purpose,
            started: Instant::now(),
            line: Vec::new(),
            examined: 0,
            move_is_awaited: false,
            deadline: None,
            cancelled: false,
        }
    }

    /// The principal variation and the time taken, unless the search was cancelled.
    pub fn finish(self) -> Option<(Vec<Move>, Duration)> {
        (!self.cancelled).then(|| (self.line, self.started.elapsed()))
    }

    fn move_within(&mut self, time: Duration) {
        self.deadline = self.deadline.into_iter().chain([Instant::now() + time]).min();
    }

    /// Most commands wait for the move, and keep their order.
    fn poll_on_move(&mut self) {
        while !self.cancelled {
            let command = match self.port.peek(self.examined) {
                Ok(line) => Command::parse(line).unwrap_or(Command::Ignored),
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => return self.move_within(FINISH_WITHIN),
            };
            match command {
                Command::MoveNow => self.move_within(Duration::ZERO),
                Command::Post(posts) if !self.move_is_awaited => self.reporter.posts = posts,
                Command::Ping(_) | Command::UserMove(_) | Command::Other(_) | Command::Go => {
                    self.move_is_awaited = true;
                }
                _ if !command.ends_turn() => {}
                _ if self.move_is_awaited => self.move_within(FINISH_WITHIN),
                _ => self.cancelled = true,
            }
            self.examined += 1;
        }
    }

    /// Any command but `.` and `ping` ends the search, which starts again if it is still wanted.
    fn poll_while_idle(&mut self) {
        while !self.cancelled {
            match self.port.peek(0).map(Command::parse) {
                Err(TryRecvError::Empty) => return,
                Ok(Ok(Command::Status)) if self.purpose == Purpose::Analysis => {
                    self.reporter.send_status(self.port);
                }
                Ok(Ok(Command::Ping(number))) => {
                    let answer = format!("pong {number}");
                    self.port.send(format_args!("{answer}"));
                }
                _ => return self.cancelled = true,
            }
            self.port.discard(0);
        }
    }
}

impl Purpose {
    fn is_shown(self) -> bool {
        matches!(self, Self::Move | Self::Analysis)
    }
}

impl<G: Game, P: Port> Monitor for SearchMonitor<'_, G, P> {
    fn elapsed(&mut self) -> Duration {
        self.started.elapsed()
    }

    fn interrupted(&mut self) -> bool {
        match self.purpose {
            Purpose::Move => self.poll_on_move(),
            Purpose::Pondering | Purpose::Analysis => self.poll_while_idle(),
            Purpose::Hint => {}
        }
        self.cancelled || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn wants_reports(&self) -> bool {
        self.purpose.is_shown()
    }

    fn report(&mut self, iteration: &Iteration<'_>) {
        if self.purpose.is_shown() && !self.cancelled {
            iteration.pv.clone_into(&mut self.line);
            self.reporter.report_iteration(&self.position, iteration, self.port);
        }
    }
}
