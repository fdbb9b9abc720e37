//! Finding games that were played before. Deterministic players repeat a game whenever its opening
//! comes again, and the copy is no evidence of their strength.

use std::collections::HashSet;

use broodmate_base::Digest;
use broodmate_core::Side;
use broodmate_core::game::Move;

use crate::played::PlayedGame;

/// The least and the most repeated pairs in a row after which two players stop. Between these it is
/// the number of their distinct pairs, so that openings drawn at random are nearly all seen first.
const PATIENCE: [u64; 2] = [10, 100];

/// The games seen so far.
#[derive(Default)]
pub struct SeenGames(HashSet<Digest>);

impl SeenGames {
    /// Notes a game, and says whether these players had it before: on the same sides, from the same
    /// `start`, move for move and with the same result. The usual start is the empty text.
    pub fn repeats(
        &mut self,
        players: [usize; 2],
        start: &str,
        moves: impl IntoIterator<Item = Move>,
        winner: Option<Side>,
    ) -> bool {
        let moves: Vec<u8> = moves.into_iter().flat_map(|mv| mv.bits().to_le_bytes()).collect();
        let numbers =
            [players[0], players[1], winner.map_or(2, Side::index)].map(usize::to_le_bytes);
        !self.0.insert(Digest::default().with(numbers.as_flattened()).with(start).with(moves))
    }

    /// The same for both games of a pair, which is a repeat if either of them is.
    pub fn repeats_pair(&mut self, pair: &[PlayedGame; 2]) -> bool {
        let start = &pair[0].start;
        let start = if *start == start.game().start() { String::new() } else { start.to_string() };
        let repeats = pair.each_ref().map(|PlayedGame { players, outcome, .. }| {
            self.repeats(*players, &start, outcome.moves.iter().copied(), outcome.verdict.winner)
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
    /// Counts their next pair.
    pub fn add(&mut self, is_repeat: bool) {
        self.distinct += u64::from(!is_repeat);
        self.repeats_in_a_row = if is_repeat { self.repeats_in_a_row + 1 } else { 0 };
    }

    pub fn is_exhausted(self) -> bool {
        self.repeats_in_a_row >= self.distinct.clamp(PATIENCE[0], PATIENCE[1])
    }
}
