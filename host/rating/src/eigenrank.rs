//! Eigenrank, from Peter Cowling's "Board Evaluation For The Virus Game". As in PageRank, each
//! player passes its rank to its opponents, in proportion to the points they earned against it.

use crate::results::{Results, Wdl};

/// The points for a win, to which its margin is added. Chess has no margin.
const WIN: u64 = 64;
const DRAW: u64 = 32;
/// PageRank's damping factor: the share of a rank that is passed on.
const DAMPING: f64 = 0.85;
/// Steps of power iteration. Each multiplies the error by [`DAMPING`], which leaves about 10⁻¹⁴.
const ITERATIONS: usize = 200;

impl Results {
    /// Each player's eigenrank: positive, 1 on average, and the same on every machine.
    pub fn eigenrank(&self) -> Vec<f64> {
        self.damped_eigenrank(DAMPING)
    }

    fn damped_eigenrank(&self, damping: f64) -> Vec<f64> {
        let totals = self.totals();
        let share = |wdl: Wdl, of: Wdl| earned(wdl.reversed()) / earned(of.reversed());
        let flows: Vec<([usize; 2], f64)> = (self.directed_pairings())
            .filter(|(_, wdl)| wdl.wins < wdl.games())
            .map(|([from, to], wdl)| ([from, to], damping * share(wdl, totals[from])))
            .collect();
        // The teleport vector shares out the damped rank, and that of unbeaten players, by points
        // earned. A uniform one would rank two players equally whatever their score.
        let teleport = normalised(1.0, totals.iter().map(|&total| earned(total) + DRAW as f64));

        let mut ranks = teleport.clone();
        for _ in 0..ITERATIONS {
            let mut next = vec![0.0; ranks.len()];
            flows.iter().for_each(|&([from, to], share)| next[to] += ranks[from] * share);
            let remainder = 1.0 - next.iter().sum::<f64>();
            ranks =
                next.iter().zip(&teleport).map(|(rank, share)| rank + remainder * share).collect();
        }
        // Divide by games played, or the hub of a gauntlet would lead whatever its results.
        let by_game =
            ranks.iter().zip(&totals).map(|(rank, total)| rank / total.games().max(1) as f64);
        normalised(ranks.len() as f64, by_game)
    }
}

fn earned(wdl: Wdl) -> f64 {
    (WIN * wdl.wins + wdl.margins[0] + DRAW * wdl.draws) as f64
}

fn normalised(total: f64, values: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
    let scale = total / values.clone().sum::<f64>();
    values.map(|value| value * scale).collect()
}

#[cfg(test)]
mod tests {
    use broodmate_core::Side;

    use super::*;

    #[test]
    fn undamped_it_is_the_papers_eigenvector() {
        let mut results = Results::new(3);
        for (players, margin) in [([0, 1], 32), ([1, 0], 0), ([0, 2], 0), ([1, 2], 0), ([2, 1], 32)]
        {
            results.add(players, Some(Side::First), margin);
        }
        results.add([2, 0], None, 0);
        // The rows are (0, 64, 32), (96, 0, 96) and (96, 64, 0); xM = x then gives 6 : 6 : 5.
        for (rank, part) in results.damped_eigenrank(1.0).into_iter().zip([6.0, 6.0, 5.0]) {
            assert!((rank - 3.0 * part / 17.0).abs() < 1e-9, "{rank}");
        }
    }

    #[test]
    fn awkward_results_are_ranked_in_the_plain_order() {
        let sweep = [2, 0, 0];
        for (case, rows) in [
            ("two players", &[([0, 1], [422, 250, 328])][..]),
            ("unbeaten", &[([0, 1], sweep), ([0, 2], sweep), ([1, 2], sweep)]),
            ("a chain", &[([0, 1], sweep), ([1, 2], sweep), ([2, 3], sweep)]),
            ("a weak hub", &[([0, 2], [19, 0, 1]), ([1, 2], [18, 0, 2])]),
            ("apart", &[([0, 3], [9, 0, 1]), ([1, 2], [6, 0, 4])]),
        ] {
            let ranks = Results::of(rows).eigenrank();
            assert!(ranks.is_sorted_by(|a, b| a > b && *b > 0.0), "{case}: {ranks:?}");
            assert!((ranks.iter().sum::<f64>() - ranks.len() as f64).abs() < 1e-9, "{case}");
        }
    }

    #[test]
    fn a_cycle_and_no_games_leave_everyone_level() {
        let cycle = Results::of(&[[0, 1], [1, 2], [2, 0]].map(|players| (players, [2, 0, 0])));
        for results in [cycle, Results::new(3)] {
            assert!(results.eigenrank().iter().all(|rank| (rank - 1.0).abs() < 1e-9));
        }
    }
}
