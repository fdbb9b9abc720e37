//! The score of a match so far.

use broodmate_core::Side;
use broodmate_core::game::Reason;
use broodmate_play::{Novelty, PlayedGame, SeenGames};
use broodmate_rating::Pentanomial;

/// The results of distinct pairs, from the view of the first player in a lineup of two.
#[derive(Default)]
pub struct Standings {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// The pairs by their points.
    pub pairs: Pentanomial,
    /// For each player, the games in which it ran out of time.
    pub time_losses: [u64; 2],
    /// For each player, the games it gave up by crashing, hanging or moving illegally.
    pub forfeits: [u64; 2],
    /// The games that are left out, as their pairs repeat earlier games.
    pub repeated: u64,
    /// Whether the players still produce new games.
    pub novelty: Novelty,
    seen: SeenGames,
}

impl Standings {
    /// Counts a pair, unless it repeats an earlier game.
    pub fn add(&mut self, pair: &[PlayedGame; 2]) {
        let is_repeat = self.seen.repeats_pair(pair);
        self.novelty.add(is_repeat);
        if is_repeat {
            self.repeated += 2;
            return;
        }
        let mut half_points = 0;
        for game in pair {
            let verdict = game.outcome.verdict;
            let earned = verdict.half_points(Side::BOTH[game.player(Side::First)]);
            half_points += earned;
            *[&mut self.losses, &mut self.draws, &mut self.wins][usize::from(earned)] += 1;
            if let Some(side) = game.outcome.flagged {
                self.time_losses[game.player(side)] += 1;
            }
            if let (Reason::Forfeit, Some(winner)) = (verdict.reason, verdict.winner) {
                self.forfeits[game.player(!winner)] += 1;
            }
        }
        self.pairs.add(half_points);
    }

    /// The pairs that were played, repeats included.
    pub fn rounds(&self) -> u64 {
        self.pairs.count() + self.repeated / 2
    }

    /// The games that count.
    pub fn games(&self) -> u64 {
        2 * self.pairs.count()
    }
}
