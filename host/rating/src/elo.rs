//! Elo ratings with error bars, and the cases in which results cannot fix them.

use std::f64::consts::LN_10;

use crate::fit::{self, Link, expected};
use crate::partition::Partition;
use crate::results::{Results, Wdl};
use crate::stats::{Elo, Z_95};

const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;
/// The points that the fit takes from a perfect score, to give it a place in the table.
const CONCESSION: f64 = 0.25;
/// An end that is more than this many log-odds away, about 3500 Elo, is open.
const FARTHEST: f64 = 20.0;

pub struct Ratings {
    /// Each player's rating. Those of a group have a mean of 0. Only the ends can be infinite.
    pub elos: Vec<Elo>,
    /// Players that are linked by games. Between groups, ratings say nothing.
    pub groups: Partition,
    /// Players that are linked by points, taken both ways. Between tiers every score is perfect,
    /// so that any wider gap would fit as well.
    pub tiers: Partition,
    /// For each tier, its games against other tiers.
    pub sweeps: Vec<Wdl>,
}

impl Ratings {
    pub fn of(results: &Results) -> Self {
        let groups = Partition::by(results, |_| true);
        let tiers = Partition::by(results, |tally| tally.points() > 0.0);
        let mut sweeps = vec![Wdl::default(); tiers.sets.len()];
        for (players, tally) in results.directed_pairings() {
            let [own, other] = players.map(|player| tiers.set_of[player]);
            if own != other {
                sweeps[own] += tally;
            }
        }
        let link = |(players, tally): ([usize; 2], Wdl)| {
            let [own, other] = players.map(|player| tiers.set_of[player]);
            let games = tally.games() as f64;
            let swept = sweeps[own].games().min(sweeps[other].games());
            let least = if own == other { 0.0 } else { CONCESSION * games / swept as f64 };
            Link { players, games, points: tally.points().clamp(least, games - least) }
        };

        let links: Vec<Link> = results.meetings().map(link).collect();
        let mut strengths = fit::strengths(results.players(), &links);
        for group in &groups.sets {
            let sum: f64 = group.iter().map(|&player| strengths[player]).sum();
            group.iter().for_each(|&player| strengths[player] -= sum / group.len() as f64);
        }

        let mut careers = vec![Career::default(); results.players()];
        for view @ ([player, opponent], tally) in results.directed_pairings() {
            careers[player].points += link(view).points;
            careers[player].meetings.push((strengths[opponent], tally));
        }
        let elos = careers.iter().zip(strengths).map(|(career, own)| career.elo(own)).collect();
        Self { elos, groups, tiers, sweeps }
    }
}

/// One player's games.
#[derive(Clone, Default)]
struct Career {
    points: f64,
    /// Each opponent's strength, and how the player fared.
    meetings: Vec<(f64, Wdl)>,
}

impl Career {
    /// Wilson's interval. As in EloStat, it takes the opponents' ratings as known.
    fn elo(&self, strength: f64) -> Elo {
        let dispersion = self.dispersion(strength);
        let is_plausible = |strength| {
            let (mean, variance) = self.expectation(strength);
            (self.points - mean).powi(2) < Z_95 * Z_95 * dispersion * variance
        };
        let limit = |reach: f64| {
            let widen = |limit: f64, halvings| {
                let farther = limit + reach * 0.5f64.powi(halvings);
                if is_plausible(farther) { farther } else { limit }
            };
            if is_plausible(strength + reach) {
                reach * f64::INFINITY
            } else {
                (1..=24).fold(strength, widen)
            }
        };
        // A perfect score sets no limit on its own side.
        let ever = |count: fn(Wdl) -> u64| self.meetings.iter().any(|&(_, all)| count(all) > 0);
        let low = if ever(|all| all.wins + all.draws) { limit(-FARTHEST) } else { -f64::INFINITY };
        let high = if ever(|all| all.losses + all.draws) { limit(FARTHEST) } else { f64::INFINITY };
        let [value, low, high] = [strength, low, high].map(|odds| odds * ELO_PER_LOG_ODDS);
        Elo { value, low, high }
    }

    /// The mean and the variance of the points at `strength`, if there were no draws.
    fn expectation(&self, strength: f64) -> (f64, f64) {
        self.meetings.iter().fold((0.0, 0.0), |(mean, variance), (opponent, tally)| {
            let (games, share) = (tally.games() as f64, expected(strength - opponent));
            (mean + games * share, variance + games * share * (1.0 - share))
        })
    }

    /// The share of that variance which the games showed. Some is added to both sides, so that a
    /// few draws do not pass for certainty.
    fn dispersion(&self, strength: f64) -> f64 {
        let squares = |&(opponent, Wdl { wins, draws, losses, .. }): &(f64, Wdl)| {
            let miss = |points: f64| (points - expected(strength - opponent)).powi(2);
            wins as f64 * miss(1.0) + draws as f64 * miss(0.5) + losses as f64 * miss(0.0)
        };
        (self.meetings.iter().map(squares).sum::<f64>() + 1.0)
            / (self.expectation(strength).1 + 1.0)
    }
}

#[cfg(test)]
mod tests {
    use broodmate_core::{Random, Seed, Side};

    use super::*;

    fn values(rows: &[([usize; 2], [usize; 3])]) -> Vec<f64> {
        Ratings::of(&Results::of(rows)).elos.iter().map(|elo| elo.value).collect()
    }

    #[test]
    fn odds_multiply_along_a_chain_however_long() {
        let rows: Vec<_> = (0..2000).map(|player| ([player, player + 1], [3, 0, 1])).collect();
        for (player, value) in values(&rows).into_iter().enumerate() {
            let exact = (1000.0 - player as f64) * 400.0 * 3f64.log10();
            assert!((value - exact).abs() < 0.1, "{player}: {value}, not {exact}");
        }
    }

    #[test]
    fn a_sweep_is_placed_as_if_it_had_conceded_a_quarter_point() {
        let [winner, loser] = values(&[([0, 1], [20, 0, 0])])[..] else { panic!() };
        assert!((winner - loser - 400.0 * (19.75f64 / 0.25).log10()).abs() < 0.01);
    }

    #[test]
    fn the_interval_holds_the_truth_nineteen_times_in_twenty() {
        let mut random = Random::new(Seed(1));
        let truth = |player: usize| 20.0 * (player as f64 - 9.5);
        let mut covered = 0;
        for _ in 0..50 {
            let mut results = Results::default();
            for players @ [a, b] in (0..800).map(|game| [game % 20, game / 20 % 20]) {
                // The mean of two tosses: a draw when they differ.
                let chance = expected((truth(a) - truth(b)) / ELO_PER_LOG_ODDS) as f32;
                let heads = (0..2).filter(|_| random.chance(chance)).count();
                results.add(players, [Some(Side::Second), None, Some(Side::First)][heads], 0);
            }
            let elos = Ratings::of(&results).elos.into_iter().enumerate();
            covered += elos.filter(|(own, elo)| (elo.low..elo.high).contains(&truth(*own))).count();
        }
        assert!((930..=975).contains(&covered), "{covered} of 1000");
    }
}
