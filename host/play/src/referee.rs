//! Playing one game between two contestants, by the rules and the clock.

use std::time::{Duration, Instant};

use broodmate_base::Stop;
use broodmate_core::game::{Move, Reason, Verdict};
use broodmate_core::search::{Board, Clock, Iteration, Monitor, Score, Timer};
use broodmate_core::uci::DEFAULT_OVERHEAD;
use broodmate_core::{Seed, Side};
use broodmate_model::{AnyRecord, Control, Outcome, Position, SearchRequest, Searcher};

/// One seat at the board.
pub trait GamePlayer {
    /// Gets ready for a game from `start`. This is off the clock.
    fn new_game(&mut self, start: &Position) -> Result<(), Forfeit>;

    /// Returns a legal move.
    fn reply(&mut self, turn: &Turn<'_>) -> Result<Reply, Forfeit>;

    /// Hears how the game ended.
    fn game_over(&mut self, _verdict: Verdict) {}
}

/// What a contestant is told when it is to move.
pub struct Turn<'a> {
    pub fixture: &'a GameSetup<'a>,
    /// Every move since the fixture's start.
    pub moves: &'a [Move],
    pub record: &'a AnyRecord,
    pub clocks: Option<[Clock; 2]>,
}

impl Turn<'_> {
    /// The clock of the side to move.
    pub fn own_clock(&self) -> Option<Clock> {
        self.clocks.map(|clocks| clocks[self.record.position().side_to_move().index()])
    }

    /// Each move so far, with the position that it was played in.
    pub fn history(&self) -> impl Iterator<Item = (Position, Move)> {
        self.moves.iter().scan(self.fixture.start.clone(), |position, &mv| {
            let next = position.play(mv);
            Some((std::mem::replace(position, next), mv))
        })
    }
}

pub struct Reply {
    pub mv: Move,
    pub score: Option<Score>,
    /// The moves that it expects to follow, all legal.
    pub line: Vec<Move>,
    pub nodes: u64,
    pub spent: Duration,
}

impl Reply {
    /// A move from a player whose thoughts are unknown.
    pub fn plain(mv: Move, spent: Duration) -> Self {
        Self { mv, score: None, line: Vec::new(), nodes: 0, spent }
    }
}

/// Why a contestant gave no move.
pub enum Forfeit {
    OutOfTime,
    Resigned,
    Fault(String),
}

/// A game that is to be played.
pub struct GameSetup<'a> {
    pub start: Position,
    /// Moves that are played for the contestants.
    pub opening: &'a [Move],
    pub control: Control,
    pub seed: Seed,
    /// Whether the outcome should keep the line that each move expected.
    pub wants_lines: bool,
    pub stop: &'a Stop,
}

impl GameSetup<'_> {
    /// Plays the game to its end, unless it is stopped.
    pub fn play(&self, seats: [&mut dyn GamePlayer; 2]) -> Option<Outcome> {
        self.play_watched(seats, &mut |_| {})
    }

    /// The same, and shows `spectator` each move as it is made.
    pub fn play_watched(
        &self,
        mut seats: [&mut dyn GamePlayer; 2],
        spectator: &mut dyn FnMut(Move),
    ) -> Option<Outcome> {
        let mut record = AnyRecord::new(&self.start, self.opening);
        let mut outcome = Outcome::after_opening(self.opening);
        let ending = self.play_out(&mut seats, &mut record, &mut outcome, spectator);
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
        seats.iter_mut().for_each(|seat| seat.game_over(outcome.verdict));
        Some(outcome)
    }

    fn play_out(
        &self,
        seats: &mut [&mut dyn GamePlayer; 2],
        record: &mut AnyRecord,
        outcome: &mut Outcome,
        spectator: &mut dyn FnMut(Move),
    ) -> Result<Verdict, (Side, Forfeit)> {
        for side in Side::BOTH {
            seats[side.index()].new_game(&self.start).map_err(|forfeit| (side, forfeit))?;
        }
        let mut clocks = self.control.clock.map(|control| [control.start(); 2]);
        loop {
            let side = record.position().side_to_move();
            if let Some(verdict) = record.verdict() {
                return Ok(verdict);
            } else if self.stop.is_raised() {
                return Err((side, Forfeit::OutOfTime));
            }
            let turn = Turn { fixture: self, moves: &outcome.moves, record, clocks };
            let reply = seats[side.index()].reply(&turn).map_err(|forfeit| (side, forfeit))?;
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
                .push(reply.score.map(|own| if side == Side::First { own } else { -own }));
            outcome.nodes += reply.nodes;
        }
    }
}

/// A contestant that thinks in this process.
pub struct LocalPlayer<'a> {
    pub searcher: &'a Searcher,
    pub memory: &'a mut [u64],
    /// The board whose memory and prices it has.
    pub board: Option<&'static Board>,
}

impl GamePlayer for LocalPlayer<'_> {
    fn new_game(&mut self, _: &Position) -> Result<(), Forfeit> {
        self.memory.fill(0);
        Ok(())
    }

    fn reply(&mut self, turn: &Turn<'_>) -> Result<Reply, Forfeit> {
        let GameSetup { control, seed, wants_lines, stop, .. } = *turn.fixture;
        let mut question = SearchRequest {
            limits: control.each_move,
            timer: control.timer,
            seed,
            board: self.board,
        };
        question.limits.clock = turn.own_clock().map(|clock| {
            // The operating system may stall any move. A tiny clock cannot spare as much for that.
            let affordable = control.clock.map_or(Duration::ZERO, |whole| whole.time / 10);
            if control.timer == Timer::Real {
                clock.minus_overhead(DEFAULT_OVERHEAD.min(affordable))
            } else {
                clock
            }
        });

        let mut stopwatch =
            Stopwatch { started: Instant::now(), stop, wants_lines, line: Vec::new() };
        let choice = turn.record.search(self.searcher, &question, self.memory, &mut stopwatch);
        let spent = match control.timer {
            Timer::Work(rate) => rate.time(choice.ticks),
            _ => stopwatch.elapsed(),
        };
        let mv = choice.best.ok_or_else(|| Forfeit::Fault("gave no move".into()))?;
        let line = stopwatch.line.strip_prefix(&[mv]).unwrap_or_default().into();
        Ok(Reply { mv, score: choice.score, line, nodes: choice.nodes, spent })
    }
}

struct Stopwatch<'a> {
    started: Instant,
    stop: &'a Stop,
    wants_lines: bool,
    /// The last line reported.
    line: Vec<Move>,
}

impl Monitor for Stopwatch<'_> {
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
