//! Finding games that were played before. Deterministic players repeat a game whenever its opening
//! comes again, and the copy is no evidence of their strength.

use std::collections::HashSet;

use broodmate_base::Digest;
use broodmate_core::Side;
use broodmate_core::game::Move;
use broodmate_formats::blobs;

use crate::played::PlayedGame;

/// Bounds on the repeated pairs in a row after which two players stop. Within them the limit is
/// their number of distinct pairs, so that nearly all randomly drawn openings come up first.
const REPEAT_LIMITS: [u64; 2] = [10, 100];

/// The games seen so far.
#[derive(Default)]
pub struct SeenGames(HashSet<Digest>);

impl SeenGames {
    /// Records a game, and returns whether these players have played it before: on the same sides,
    /// from the same `start`, move for move and with the same result. `start` is a FEN, or empty
    /// for the usual one.
    pub fn repeats(
        &mut self,
        players: [usize; 2],
        start: &str,
        moves: &[Move],
        winner: Option<Side>,
    ) -> bool {
        let moves = blobs::from_moves(moves);
        let numbers =
            [players[0], players[1], winner.map_or(2, Side::index)].map(usize::to_le_bytes);
        !self.0.insert(Digest::default().with(numbers.as_flattened()).with(start).with(moves))
    }

    /// Records both games of a pair, and returns whether either is a repeat.
    pub fn repeats_pair(&mut self, pair: &[PlayedGame; 2]) -> bool {
        let start = &pair[0].start;
        let start = if *start == start.game().start() { String::new() } else { start.to_string() };
        let repeats = pair.each_ref().map(|PlayedGame { players, outcome, .. }| {
            self.repeats(*players, &start, &outcome.moves, outcome.verdict.winner)
        });
        repeats.contains(&true)
    }
}

/// Tells when two players have nothing new left to play.
#[derive(Clone, Copy, Default)]
pub struct Novelty {
    distinct: u64,
    repeats_in_a_row: u64,
}

impl Novelty {
    /// Counts the two players' next pair.
    pub fn add(&mut self, is_repeat: bool) {
        self.distinct += u64::from(!is_repeat);
        self.repeats_in_a_row = if is_repeat { self.repeats_in_a_row + 1 } else { 0 };
    }

    /// Whether so many pairs in a row were repeats that the two should stop.
    pub fn is_exhausted(self) -> bool {
        self.repeats_in_a_row >= self.distinct.clamp(REPEAT_LIMITS[0], REPEAT_LIMITS[1])
    }
}
