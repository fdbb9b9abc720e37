//! A finished game of a match or a league.

use broodmate_core::Side;
use broodmate_model::{Outcome, Position, TimeControl};

/// A finished game.
pub struct PlayedGame {
    /// The lineup indices of the first side and the second.
    pub players: [usize; 2],
    /// Numbers the pairs of these two players, from 0.
    pub round: u64,
    /// The starting position.
    pub start: Position,
    /// The moves and the result.
    pub outcome: Outcome,
    /// The clocks of the first side and the second.
    pub clocks: [Option<TimeControl>; 2],
    /// The cluster worker that played it, if the coordinator did not replay it.
    pub unchecked_worker: Option<String>,
}

impl PlayedGame {
    /// Which player had `side`.
    pub fn player(&self, side: Side) -> usize {
        self.players[side.index()]
    }
}
