//! The searches that a session runs between commands.

use std::time::Duration;

use broodmate_core::game::{Game, Move, Reason, Record};
use broodmate_core::search::{Choice, Limits, Memory, Player, Request, Timer};

use super::monitor::{Purpose, SearchMonitor};
use super::session::{Mode, Session};
use super::{Port, move_text, result_text};

const HINT_TIME: Duration = Duration::from_millis(200);

/// What a search needs besides the session.
struct SearchContext<'a, G, P> {
    player: &'a dyn Player<G>,
    memory: &'a mut [u64],
    port: &'a mut P,
}

/// A search that ran to its end.
struct SearchResult {
    choice: Choice,
    /// The reply that it expects.
    reply: Option<Move>,
    elapsed: Duration,
}

impl<G: Game> Session<G> {
    /// Gives any hint or move that is due, and then ponders or analyses until a command arrives.
    pub fn think(&mut self, player: &dyn Player<G>, memory: &mut [u64], port: &mut impl Port) {
        let context = &mut SearchContext { player, memory, port };
        let hint_pending = std::mem::take(&mut self.hint_pending);
        if self.is_being_set_up() {
            return;
        }
        if hint_pending {
            self.hint(context);
        }
        if self.mode == Mode::ToMove {
            self.mode = Mode::Waiting;
            self.make_move(context);
        }
        if !self.idle_search_done {
            self.idle_search_done = self.use_idle_time(context).is_some();
        }
    }

    /// In place of [`think`](Self::think), when there is no player: says why, and resigns if a
    /// move is due, so that the GUI does not wait for one.
    pub fn decline(&mut self, reason: &str, port: &mut impl Port) {
        let is_busy = matches!(self.mode, Mode::ToMove | Mode::Analysing);
        if std::mem::take(&mut self.hint_pending) || is_busy {
            port.send(format_args!("tellusererror {reason}"));
        }
        if self.mode == Mode::ToMove {
            port.send(format_args!("resign"));
        }
        if is_busy {
            self.mode = Mode::Forced;
        }
    }

    fn hint(&mut self, context: &mut SearchContext<'_, G, impl Port>) -> Option<()> {
        let (record, mut limits) = (self.game.as_ref()?.record.clone(), Limits::default());
        (limits.move_time, limits.depth) = (Some(HINT_TIME), self.time.depth);
        let mv = match self.expected {
            Some(mv) => mv,
            None => self.search(&record, limits, Purpose::Hint, context)?.choice.best?,
        };
        let text = move_text(record.position(), mv, self.reporter.notation);
        context.port.send(format_args!("Hint: {text}"));
        Some(())
    }

    fn make_move(&mut self, context: &mut SearchContext<'_, G, impl Port>) -> Option<()> {
        let (record, ply) = self.game.as_ref().map(|game| (game.record.clone(), game.plies()))?;
        let result = self.search(&record, self.time.limits(ply), Purpose::Move, context)?;
        self.time.charge(ply, result.elapsed, result.choice.nodes);

        let game = self.game.as_mut()?;
        if let Some(mv) = result.choice.best {
            game.play(mv);
            // A claim that follows the move could cross with the opponent's reply.
            let reason = game.record.verdict().map(|verdict| verdict.reason);
            if matches!(reason, Some(Reason::Repetition | Reason::MoveLimit)) {
                context.port.send(format_args!("offer draw"));
            }
            let text = move_text(record.position(), mv, self.reporter.notation);
            context.port.send(format_args!("move {text}"));
        }
        let verdict = game.record.verdict();
        self.expected = result.reply.filter(|_| verdict.is_none());
        context.port.send(format_args!("{}", result_text(verdict?, G::SIDES)));
        Some(())
    }

    /// Pondering searches the expected position, and leaves what it finds in the search's memory.
    fn use_idle_time(
        &mut self,
        context: &mut SearchContext<'_, G, impl Port>,
    ) -> Option<SearchResult> {
        let mut record = self.game.as_ref()?.record.clone();
        let purpose = match self.mode {
            Mode::Analysing => Purpose::Analysis,
            Mode::Waiting if self.ponders && self.time.node_rate.is_none() => {
                record.play(self.expected?);
                Purpose::Pondering
            }
            _ => return None,
        };
        self.search(&record, Limits::default(), purpose, context)
    }

    /// Searches. Returns `None` if a command cancels the search.
    fn search(
        &mut self,
        record: &Record<G>,
        limits: Limits,
        purpose: Purpose,
        context: &mut SearchContext<'_, G, impl Port>,
    ) -> Option<SearchResult> {
        let mut request = Request::new(record, limits);
        (request.timer, request.seed) = (Timer::Real, self.seed.unwrap_or_default());
        if purpose != Purpose::Pondering {
            request.candidates = &self.game.as_ref()?.candidates;
        }
        let mut monitor =
            SearchMonitor::start(context.port, &mut self.reporter, *record.position(), purpose);
        let choice = context.player.choose(&request, Memory::new(context.memory), &mut monitor);
        let (line, elapsed) = monitor.finish()?;
        let reply = line.get(1).copied().filter(|_| line.first() == choice.best.as_ref());
        Some(SearchResult { choice, reply, elapsed })
    }
}
