//! A finished game of a match or a league.

use broodmate_core::Side;
use broodmate_model::{Outcome, Position};

/// A finished game.
pub struct PlayedGame {
    /// The places in the lineup of the first side and the second.
    pub players: [usize; 2],
    pub round: u64,
    pub start: Position,
    pub outcome: Outcome,
    /// The cluster worker that played it, if the coordinator did not replay it.
    pub unchecked_worker: Option<String>,
}

impl PlayedGame {
    /// Which player had `side`.
    pub fn player(&self, side: Side) -> usize {
        self.players[side.index()]
    }
}
