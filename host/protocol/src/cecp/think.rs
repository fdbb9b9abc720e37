//! The searches that a session runs between commands.

use std::time::Duration;

use broodmate_core::game::{Game, Move, Reason, Record};
use broodmate_core::search::{Choice, Limits, Memory, Player, Request, Timer};

use super::session::{Mode, Session};
use super::watch::{Purpose, Watch};
use super::{Port, move_text, result_text};

const HINT_TIME: Duration = Duration::from_millis(200);

/// What a search needs besides the session.
struct Means<'a, G, P> {
    player: &'a dyn Player<G>,
    memory: &'a mut [u64],
    port: &'a mut P,
}

/// A search that ran to its end.
struct Thought {
    choice: Choice,
    /// The reply that it expects.
    reply: Option<Move>,
    elapsed: Duration,
}

impl<G: Game> Session<G> {
    /// Gives any hint or move that is due, and then ponders or analyses until the GUI speaks.
    pub fn think(&mut self, player: &dyn Player<G>, memory: &mut [u64], port: &mut impl Port) {
        let means = &mut Means { player, memory, port };
        let owes_hint = std::mem::take(&mut self.owes_hint);
        if self.is_unsettled() {
            return;
        }
        if owes_hint {
            self.hint(means);
        }
        if self.mode == Mode::ToMove {
            self.mode = Mode::Waiting;
            self.make_move(means);
        }
        if !self.has_thought_enough {
            self.has_thought_enough = self.use_idle_time(means).is_some();
        }
    }

    /// In place of [`think`](Self::think), when there is no player: says why, and resigns if a
    /// move is due, so that the GUI does not wait for one.
    pub fn decline(&mut self, reason: &str, port: &mut impl Port) {
        let is_busy = matches!(self.mode, Mode::ToMove | Mode::Analysing);
        if std::mem::take(&mut self.owes_hint) || is_busy {
            port.send(format_args!("tellusererror {reason}"));
        }
        if self.mode == Mode::ToMove {
            port.send(format_args!("resign"));
        }
        if is_busy {
            self.mode = Mode::Forced;
        }
    }

    fn hint(&mut self, means: &mut Means<'_, G, impl Port>) -> Option<()> {
        let (record, mut limits) = (self.course.as_ref()?.record.clone(), Limits::default());
        (limits.move_time, limits.depth) = (Some(HINT_TIME), self.pace.depth);
        let mv = match self.expected {
            Some(mv) => mv,
            None => self.search(&record, limits, Purpose::Hint, means)?.choice.best?,
        };
        let text = move_text(record.position(), mv, self.reporter.notation);
        means.port.send(format_args!("Hint: {text}"));
        Some(())
    }

    fn make_move(&mut self, means: &mut Means<'_, G, impl Port>) -> Option<()> {
        let (record, ply) = self.course.as_ref().map(|own| (own.record.clone(), own.plies()))?;
        let thought = self.search(&record, self.pace.limits(ply), Purpose::Move, means)?;
        self.pace.charge(ply, thought.elapsed, thought.choice.nodes);

        let course = self.course.as_mut()?;
        if let Some(mv) = thought.choice.best {
            course.play(mv);
            // A claim that follows the move could cross with the opponent's reply.
            let reason = course.record.verdict().map(|verdict| verdict.reason);
            if matches!(reason, Some(Reason::Repetition | Reason::MoveLimit)) {
                means.port.send(format_args!("offer draw"));
            }
            let text = move_text(record.position(), mv, self.reporter.notation);
            means.port.send(format_args!("move {text}"));
        }
        let verdict = course.record.verdict();
        self.expected = thought.reply.filter(|_| verdict.is_none());
        means.port.send(format_args!("{}", result_text(verdict?, G::SIDES)));
        Some(())
    }

    /// Pondering searches the expected position, and leaves what it finds in the search's memory.
    fn use_idle_time(&mut self, means: &mut Means<'_, G, impl Port>) -> Option<Thought> {
        let mut record = self.course.as_ref()?.record.clone();
        let purpose = match self.mode {
            Mode::Analysing => Purpose::Analysis,
            Mode::Waiting if self.ponders && self.pace.node_rate.is_none() => {
                record.play(self.expected?);
                Purpose::Pondering
            }
            _ => return None,
        };
        self.search(&record, Limits::default(), purpose, means)
    }

    /// Searches, unless the GUI calls it off.
    fn search(
        &mut self,
        record: &Record<G>,
        limits: Limits,
        purpose: Purpose,
        means: &mut Means<'_, G, impl Port>,
    ) -> Option<Thought> {
        let mut request = Request::new(record, limits);
        (request.timer, request.seed) = (Timer::Real, self.seed.unwrap_or_default());
        if purpose != Purpose::Pondering {
            request.candidates = &self.course.as_ref()?.candidates;
        }
        let mut watch = Watch::start(means.port, &mut self.reporter, *record.position(), purpose);
        let choice = means.player.choose(&request, Memory::new(means.memory), &mut watch);
        let (line, elapsed) = watch.finish()?;
        let reply = line.get(1).copied().filter(|_| line.first() == choice.best.as_ref());
        Some(Thought { choice, reply, elapsed })
    }
}
