//! The record of a finished game.

use std::time::Duration;

use broodmate_core::Side;
use broodmate_core::game::{Move, Reason, Verdict};
use broodmate_core::search::Score;

use crate::game::{AnyGame, Position};

/// A finished game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The starting position, unless it is the game's usual one.
    pub start: Option<Position>,
    /// Every move, those of the opening included.
    pub moves: Vec<Move>,
    /// For each move, the score of the search that chose it, from the first side's view. Empty
    /// unless the job asked.
    pub scores: Vec<Option<Score>>,
    /// For each move, the rest of its principal variation. Empty unless the job asked.
    pub lines: Vec<Vec<Move>>,
    /// For each move that a player chose, its depth and time. Empty unless the job asked, and then
    /// the scores are in centipawns.
    pub notes: Vec<Option<MoveNote>>,
    /// How the game ended.
    pub verdict: Verdict,
    /// The nodes that both players searched.
    pub nodes: u64,
    /// The side that ran out of time, even if the verdict is a draw.
    pub flagged: Option<Side>,
    /// What a player did to forfeit.
    pub remark: Option<String>,
}

/// What a move's search took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveNote {
    /// The depth in plies, or 0 if the player did not say.
    pub depth: u8,
    /// The time.
    pub spent: Duration,
}

impl Outcome {
    /// Drops the moves after the first `plies`, and all that is known of them.
    pub fn truncate(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.scores.truncate(plies);
        self.lines.truncate(plies);
        self.notes.truncate(plies);
    }

    /// A game from the usual starting position.
    pub fn new(moves: Vec<Move>, scores: Vec<Option<Score>>, verdict: Verdict, nodes: u64) -> Self {
        let (start, lines, notes) = (None, Vec::new(), Vec::new());
        Self { start, moves, scores, lines, notes, verdict, nodes, flagged: None, remark: None }
    }

    /// Whether `other` is the same but for its notes, whose times a real clock does not repeat.
    pub fn is_same_game(&self, other: &Self) -> bool {
        *self == Self { notes: self.notes.clone(), ..other.clone() }
    }

    /// The starting position, given the `game` that was played.
    pub fn start_in(&self, game: AnyGame) -> Position {
        self.start.clone().unwrap_or_else(|| game.start())
    }

    /// The record of a game so far, whose verdict the referee has yet to fill in.
    pub fn after_opening(opening: &[Move]) -> Self {
        Self::new(opening.into(), vec![None; opening.len()], Verdict::draw(Reason::Forfeit), 0)
    }
}
