//! Measuring a run's champion against a fixed reference. No scheme ever sees these games.

use broodmate_core::search::Limits;
use broodmate_core::{Seed, Side};

use crate::job::Workbench;
use crate::stats::{Elo, Pairs};
use crate::{Control, Entrant, Individual, Job, Stop};

/// One pair for this many of the run's games, but at most one a step: some 3% of its time.
const GAMES_PER_PAIR: u64 = 64;
const NODES: u64 = 200;
const OPENING_PLIES: usize = 6;

/// The champion's results against `greedy`: its half points in each pair, oldest first.
pub struct Gauge {
    seed: Seed,
    results: Vec<u8>,
    workbench: Workbench,
}

impl Gauge {
    pub fn new(seed: Seed, results: Vec<u8>) -> Self {
        // A pair takes milliseconds, so it need not be stoppable.
        Self { seed, results, workbench: Workbench::new(Stop::default()) }
    }

    /// Plays a pair if one is due, now that the run has `games`.
    pub fn measure(&mut self, champion: &Individual, games: u64) -> Option<u8> {
        let played = self.results.len() as u64;
        if games < (played + 1) * GAMES_PER_PAIR {
            return None;
        }
        let players = [Entrant::Member(champion.clone()), Entrant::Greedy];
        let (control, seed) = (Control::each_move(Limits::nodes(NODES)), self.seed.branch(played));
        let job = Job { opening_plies: OPENING_PLIES, ..Job::between(players, control, seed) };
        let mut half_points = 0;
        for (side, job) in [(Side::Second, job.reversed()), (Side::First, job)] {
            half_points +=
                self.workbench.play(champion.species().game(), &job)?.verdict.half_points(side);
        }
        self.results.push(half_points);
        Some(half_points)
    }

    /// The strength over the last third of the run, which trades freshness against error.
    pub fn strength(&self) -> Option<Elo> {
        let recent = self.results.iter().rev().take(self.results.len().div_ceil(3).max(8));
        recent.copied().collect::<Pairs>().elo()
    }
}
