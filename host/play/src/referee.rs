//! Playing one game between two players, by the rules and the clock.

use std::time::{Duration, Instant};

use broodmate_base::Stop;
use broodmate_core::game::{Move, Reason, Verdict};
use broodmate_core::search::{Board, Clock, Iteration, Monitor, Score, Timer};
use broodmate_core::uci::DEFAULT_OVERHEAD;
use broodmate_core::{Seed, Side};
use broodmate_model::{AnyRecord, Control, Outcome, Position, SearchRequest, Searcher};

use crate::adjudication::adjudicate;

/// A player as the referee sees it: local, an outside engine or a human.
pub trait GamePlayer {
    /// Gets ready for a game from `start`. This is off the clock.
    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit>;

    /// Returns a legal move.
    fn reply(&mut self, turn: &Turn<'_>) -> Result<MoveReply, Forfeit>;

    /// Receives the result of the game.
    fn game_over(&mut self, _verdict: Verdict) {}
}

/// What a player is told when it is to move.
pub struct Turn<'a> {
    /// The conditions of the game.
    pub setup: &'a GameSetup<'a>,
    /// Every move since the starting position.
    pub moves: &'a [Move],
    /// The current position, with the history that the rules need.
    pub record: &'a AnyRecord,
    /// The clocks of the first side and the second, if the game is timed.
    pub clocks: Option<[Clock; 2]>,
}

impl Turn<'_> {
    /// The clock of the side to move.
    pub fn mover_clock(&self) -> Option<Clock> {
        self.clocks.map(|clocks| clocks[self.record.position().side_to_move().index()])
    }

    /// Each move so far, with the position that it was played in.
    pub fn history(&self) -> impl Iterator<Item = (Position, Move)> {
        self.moves.iter().scan(self.setup.start.clone(), |position, &mv| {
            let next = position.play(mv);
            Some((std::mem::replace(position, next), mv))
        })
    }
}

/// A player's move, and what it knows of its search.
pub struct MoveReply {
    /// The move.
    pub mv: Move,
    /// The score for the side that moves.
    pub score: Option<Score>,
    /// The principal variation after the move, all legal.
    pub line: Vec<Move>,
    /// The nodes searched.
    pub nodes: u64,
    /// The time to take off the clock.
    pub spent: Duration,
}

impl MoveReply {
    /// A move with no search information.
    pub fn plain(mv: Move, spent: Duration) -> Self {
        Self { mv, score: None, line: Vec::new(), nodes: 0, spent }
    }
}

/// Why a player gave no move.
pub enum Forfeit {
    /// Its clock ran out.
    OutOfTime,
    /// It resigned.
    Resigned,
    /// It crashed, hung or broke the rules. The text reads after "it".
    Fault(String),
}

/// A game that is to be played.
pub struct GameSetup<'a> {
    /// The starting position.
    pub start: Position,
    /// The opening moves, played before the players take over.
    pub opening: &'a [Move],
    /// The clock and the search limits.
    pub control: Control,
    /// Breaks ties between moves.
    pub seed: Seed,
    /// Whether the outcome keeps each move's principal variation.
    pub wants_lines: bool,
    /// Ends the game unfinished.
    pub stop: &'a Stop,
}

impl GameSetup<'_> {
    /// Plays the game to its end, unless it is stopped.
    pub fn play(&self, players: [&mut dyn GamePlayer; 2]) -> Option<Outcome> {
        self.play_watched(players, &mut |_| {})
    }

    /// Plays the game like [`play`](Self::play), and passes each move to `spectator`.
    pub fn play_watched(
        &self,
        mut players: [&mut dyn GamePlayer; 2],
        spectator: &mut dyn FnMut(Move),
    ) -> Option<Outcome> {
        let mut record = AnyRecord::new(&self.start, self.opening);
        let mut outcome = Outcome::after_opening(self.opening);
        let ending = self.play_out(&mut players, &mut record, &mut outcome, spectator);
        outcome.verdict = match ending {
            _ if self.stop.is_raised() => return None,
            Ok(verdict) => verdict,
            Err((loser, Forfeit::Fault(remark))) => {
                outcome.remark = Some(remark);
                Verdict::win(!loser, Reason::Forfeit)
            }
            Err((loser, Forfeit::Resigned)) => Verdict::win(!loser, Reason::Resignation),
            Err((loser, Forfeit::OutOfTime)) => {
                outcome.flagged = Some(loser);
                let could_win = record.position().can_win(!loser);
                if could_win {
                    Verdict::win(!loser, Reason::Time)
                } else {
                    Verdict::draw(Reason::Time)
                }
            }
        };
        players.iter_mut().for_each(|player| player.game_over(outcome.verdict));
        Some(outcome)
    }

    fn play_out(
        &self,
        players: &mut [&mut dyn GamePlayer; 2],
        record: &mut AnyRecord,
        outcome: &mut Outcome,
        spectator: &mut dyn FnMut(Move),
    ) -> Result<Verdict, (Side, Forfeit)> {
        for side in Side::BOTH {
            players[side.index()].new_game(&self.start).map_err(|forfeit| (side, forfeit))?;
        }
        let mut clocks = self.control.clock.map(|control| [control.start(); 2]);
        loop {
            let side = record.position().side_to_move();
            if let Some(verdict) = record.verdict() {
                return Ok(verdict);
            } else if self.control.adjudicates
                && let Some(verdict) = adjudicate(record.position(), &outcome.scores)
            {
                return Ok(verdict);
            } else if self.stop.is_raised() {
                return Err((side, Forfeit::OutOfTime));
            }
            let turn = Turn { setup: self, moves: &outcome.moves, record, clocks };
            let reply = players[side.index()].reply(&turn).map_err(|forfeit| (side, forfeit))?;
            if let (Some(control), Some(clocks)) = (self.control.clock, &mut clocks) {
                let clock = &mut clocks[side.index()];
                *clock =
                    control.after_move(*clock, reply.spent).ok_or((side, Forfeit::OutOfTime))?;
            }
            if self.wants_lines {
                outcome.lines.resize(outcome.moves.len(), Vec::new());
                outcome.lines.push(reply.line);
            }
            spectator(reply.mv);
            record.play(reply.mv);
            outcome.moves.push(reply.mv);
            outcome
                .scores
                .push(reply.score.map(|score| if side == Side::First { score } else { -score }));
            outcome.nodes += reply.nodes;
        }
    }
}

/// A player that searches in this process.
pub struct LocalPlayer<'a> {
    /// The search and the evaluation.
    pub searcher: &'a Searcher,
    /// The search's memory, which is cleared for each game.
    pub memory: &'a mut [u64],
    /// The board whose memory size and work costs it has.
    pub board: Option<&'static Board>,
}

impl GamePlayer for LocalPlayer<'_> {
    fn new_game(&mut self, _: &Position) -> Result<(), Forfeit> {
        bytemuck::fill_zeroes(self.memory);
        Ok(())
    }

    fn reply(&mut self, turn: &Turn<'_>) -> Result<MoveReply, Forfeit> {
        let GameSetup { control, seed, wants_lines, stop, .. } = *turn.setup;
        let mut request = SearchRequest {
            limits: control.each_move,
            timer: control.timer,
            seed,
            board: self.board,
            multi_pv: None,
        };
        request.limits.clock = turn.mover_clock().map(|clock| {
            // Keep time in hand against scheduling delays, but at most a tenth of the clock.
            let affordable = control.clock.map_or(Duration::ZERO, |whole| whole.time / 10);
            if control.timer == Timer::Real {
                clock.minus_overhead(DEFAULT_OVERHEAD.min(affordable))
            } else {
                clock
            }
        });

        let mut monitor =
            MoveMonitor { started: Instant::now(), stop, wants_lines, line: Vec::new() };
        let choice = turn.record.search(self.searcher, &request, self.memory, &mut monitor);
        let spent = match control.timer {
            Timer::Work(rate) => rate.time(choice.ticks),
            _ => monitor.elapsed(),
        };
        let mv = choice.best.ok_or_else(|| Forfeit::Fault("gave no move".into()))?;
        let line = monitor.line.strip_prefix(&[mv]).unwrap_or_default().into();
        Ok(MoveReply { mv, score: choice.score, line, nodes: choice.nodes, spent })
    }
}

struct MoveMonitor<'a> {
    started: Instant,
    stop: &'a Stop,
    wants_lines: bool,
    /// The last principal variation reported.
    line: Vec<Move>,
}

impl Monitor for MoveMonitor<'_> {
    fn elapsed(&mut self) -> Duration {
        self.started.elapsed()
    }

    fn interrupted(&mut self) -> bool {
        self.stop.is_raised()
    }

    fn wants_reports(&self) -> bool {
        self.wants_lines
    }

    fn report(&mut self, iteration: &Iteration<'_>) {
        iteration.pv.clone_into(&mut self.line);
    }
}
