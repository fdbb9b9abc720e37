//! Playing one game between two players, by the rules and the clock.

use std::time::Duration;

use broodmate_base::Stop;
use broodmate_core::game::{Move, Reason, Verdict};
use broodmate_core::search::{Clock, Score};
use broodmate_core::{Seed, Side};
use broodmate_model::{AnyRecord, Control, MoveNote, Outcome, Position, TimeControl};

use crate::adjudication::Adjudication;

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
    /// The clocks of the first side and the second, if the side to move has one. If the other has
    /// none, it is given as the same.
    pub clocks: Option<[Clock; 2]>,
}

impl Turn<'_> {
    /// The limits of the side to move.
    pub fn control(&self) -> Control {
        self.setup.controls[self.record.position().side_to_move().index()]
    }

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
    /// The score for the side that moves: in centipawns, if the game wants notes.
    pub score: Option<Score>,
    /// The depth searched, or 0 if that is not known.
    pub depth: u8,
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
        Self { mv, score: None, depth: 0, line: Vec::new(), nodes: 0, spent }
    }
}

/// Why a player gave no move.
pub enum Forfeit {
    /// Its clock ran out.
    OutOfTime,
    /// It resigned.
    Resigned,
    /// A person takes back the moves from this ply on, and the game continues.
    TakeBack(usize),
    /// It crashed, hung or broke the rules. The text reads after "it".
    Fault(String),
}

/// A game that is to be played.
pub struct GameSetup<'a> {
    /// The starting position.
    pub start: Position,
    /// The opening moves, played before the players take over.
    pub opening: &'a [Move],
    /// The clock and the search limits of the first side and the second.
    pub controls: [Control; 2],
    /// The rules that may end the game early.
    pub adjudication: Adjudication,
    /// Breaks ties between moves.
    pub seed: Seed,
    /// Whether the outcome keeps each move's principal variation.
    pub wants_lines: bool,
    /// Whether the outcome keeps each move's depth and time, with its scores in centipawns.
    pub wants_notes: bool,
    /// Ends the game unfinished.
    pub stop: &'a Stop,
}

impl<'a> GameSetup<'a> {
    /// A game with the same limits for both sides, which is played to its end.
    pub fn new(
        start: Position,
        opening: &'a [Move],
        control: Control,
        seed: Seed,
        stop: &'a Stop,
    ) -> Self {
        let (controls, (adjudication, wants_lines, wants_notes)) =
            ([control; 2], Default::default());
        Self { start, opening, controls, adjudication, seed, wants_lines, wants_notes, stop }
    }

    /// Plays the game to its end, unless it is stopped.
    pub fn play(&self, players: [&mut dyn GamePlayer; 2]) -> Option<Outcome> {
        self.play_watched(players, &mut |_| {})
    }

    /// Plays the game like [`play`](Self::play), and passes its moves to `spectator` whenever
    /// they change.
    pub fn play_watched(
        &self,
        mut players: [&mut dyn GamePlayer; 2],
        spectator: &mut dyn FnMut(&[Move]),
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
            Err((loser, Forfeit::Resigned | Forfeit::TakeBack(_))) => {
                Verdict::win(!loser, Reason::Resignation)
            }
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

    fn prepare(&self, players: &mut [&mut dyn GamePlayer; 2]) -> Result<(), (Side, Forfeit)> {
        let prepare =
            |side: Side| players[side.index()].new_game(&self.start).map_err(|own| (side, own));
        Side::BOTH.into_iter().try_for_each(prepare)
    }

    fn play_out(
        &self,
        players: &mut [&mut dyn GamePlayer; 2],
        record: &mut AnyRecord,
        outcome: &mut Outcome,
        spectator: &mut dyn FnMut(&[Move]),
    ) -> Result<Verdict, (Side, Forfeit)> {
        self.prepare(players)?;
        let mut clocks = self.controls.map(|control| control.clock.map(TimeControl::start));
        loop {
            let side = record.position().side_to_move();
            if let Some(verdict) = record.verdict() {
                return Ok(verdict);
            } else if let Some(verdict) =
                self.adjudication.verdict(record.position(), outcome.moves.len(), &outcome.scores)
            {
                return Ok(verdict);
            } else if self.stop.is_raised() {
                return Err((side, Forfeit::OutOfTime));
            }
            let shown = clocks[side.index()].map(|own| clocks.map(|clock| clock.unwrap_or(own)));
            let turn = Turn { setup: self, moves: &outcome.moves, record, clocks: shown };
            let reply = match players[side.index()].reply(&turn) {
                Err(Forfeit::TakeBack(ply)) => {
                    outcome.truncate(ply);
                    *record = AnyRecord::new(&self.start, &outcome.moves);
                    spectator(&outcome.moves);
                    // An outside engine is told the game anew.
                    self.prepare(players)?;
                    continue;
                }
                reply => reply.map_err(|forfeit| (side, forfeit))?,
            };
            if let Some(control) = self.controls[side.index()].clock
                && let Some(clock) = &mut clocks[side.index()]
            {
                *clock =
                    control.after_move(*clock, reply.spent).ok_or((side, Forfeit::OutOfTime))?;
            }
            if self.wants_lines {
                outcome.lines.resize(outcome.moves.len(), Vec::new());
                outcome.lines.push(reply.line);
            }
            if self.wants_notes {
                outcome.notes.resize(outcome.moves.len(), None);
                outcome.notes.push(Some(MoveNote { depth: reply.depth, spent: reply.spent }));
            }
            record.play(reply.mv);
            outcome.moves.push(reply.mv);
            spectator(&outcome.moves);
            outcome
                .scores
                .push(reply.score.map(|score| if side == Side::First { score } else { -score }));
            outcome.nodes += reply.nodes;
        }
    }
}
