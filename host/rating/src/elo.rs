//! Bradley-Terry Elo ratings with error bars, including disconnected groups and perfect scores.

use std::f64::consts::LN_10;

use crate::bradley_terry::{self, Pairing, expected_score};
use crate::components::Components;
use crate::pentanomial::{Elo, Z_95};
use crate::results::{Results, Wdl};

const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;
/// The points taken from a perfect score, to make its rating finite.
const PERFECT_SCORE_DISCOUNT: f64 = 0.25;
/// An end of an interval that is further than this in log-odds, about 3500 Elo, is open.
const MAX_INTERVAL: f64 = 20.0;

pub(crate) struct Ratings {
    /// Each player's rating, with a mean of 0 in each group. Only an interval can be infinite.
    pub elos: Vec<Elo>,
    /// Players connected by games. Ratings of different groups cannot be compared.
    pub groups: Components,
    /// Players strongly connected by points scored. Between tiers every score is perfect, so the
    /// likelihood has no finite maximum.
    pub tiers: Components,
    /// For each tier, its games against other tiers.
    pub sweeps: Vec<Wdl>,
}

impl Ratings {
    pub fn of(results: &Results) -> Self {
        let groups = Components::by(results, |_| true);
        let tiers = Components::by(results, |wdl| wdl.points() > 0.0);
        let mut sweeps = vec![Wdl::default(); tiers.sets.len()];
        for (players, wdl) in results.directed_pairings() {
            let [tier, other_tier] = players.map(|player| tiers.set_of[player]);
            if tier != other_tier {
                sweeps[tier] += wdl;
            }
        }
        let pairing = |(players, wdl): ([usize; 2], Wdl)| {
            let [tier, other_tier] = players.map(|player| tiers.set_of[player]);
            let games = wdl.games() as f64;
            let sweep_games = sweeps[tier].games().min(sweeps[other_tier].games());
            let discount = if tier == other_tier {
                0.0
            } else {
                PERFECT_SCORE_DISCOUNT * games / sweep_games as f64
            };
            Pairing { players, games, points: wdl.points().clamp(discount, games - discount) }
        };

        let pairings: Vec<Pairing> = results.pairings().map(pairing).collect();
        let mut strengths = bradley_terry::strengths(results.players(), &pairings);
        for group in &groups.sets {
            let sum: f64 = group.iter().map(|&player| strengths[player]).sum();
            group.iter().for_each(|&player| strengths[player] -= sum / group.len() as f64);
        }

        let mut by_player = vec![PlayerResults::default(); results.players()];
        for entry @ ([player, opponent], wdl) in results.directed_pairings() {
            by_player[player].points += pairing(entry).points;
            by_player[player].pairings.push((strengths[opponent], wdl));
        }
        let elos =
            by_player.iter().zip(strengths).map(|(games, strength)| games.elo(strength)).collect();
        Self { elos, groups, tiers, sweeps }
    }
}

/// One player's games.
#[derive(Clone, Default)]
struct PlayerResults {
    points: f64,
    /// Each opponent's strength, and the player's results against it.
    pairings: Vec<(f64, Wdl)>,
}

impl PlayerResults {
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
        let ever = |count: fn(Wdl) -> u64| self.pairings.iter().any(|&(_, wdl)| count(wdl) > 0);
        let low =
            if ever(|wdl| wdl.wins + wdl.draws) { limit(-MAX_INTERVAL) } else { -f64::INFINITY };
        let high =
            if ever(|wdl| wdl.losses + wdl.draws) { limit(MAX_INTERVAL) } else { f64::INFINITY };
        let [value, low, high] = [strength, low, high].map(|odds| odds * ELO_PER_LOG_ODDS);
        Elo { value, low, high }
    }

    /// The mean and the variance of the points at `strength`, if there were no draws.
    fn expectation(&self, strength: f64) -> (f64, f64) {
        self.pairings.iter().fold((0.0, 0.0), |(mean, variance), (opponent, wdl)| {
            let (games, score) = (wdl.games() as f64, expected_score(strength - opponent));
            (mean + games * score, variance + games * score * (1.0 - score))
        })
    }

    /// The observed variance over the expected one. Adding 1 to both keeps it above 0 when every
    /// game is drawn.
    fn dispersion(&self, strength: f64) -> f64 {
        let squares = |&(opponent, Wdl { wins, draws, losses, .. }): &(f64, Wdl)| {
            let squared_error =
                |points: f64| (points - expected_score(strength - opponent)).powi(2);
            wins as f64 * squared_error(1.0)
                + draws as f64 * squared_error(0.5)
                + losses as f64 * squared_error(0.0)
        };
        (self.pairings.iter().map(squares).sum::<f64>() + 1.0)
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
                let chance = expected_score((truth(a) - truth(b)) / ELO_PER_LOG_ODDS) as f32;
                let heads = (0..2).filter(|_| random.chance(chance)).count();
                results.add(players, [Some(Side::Second), None, Some(Side::First)][heads], 0);
            }
            let elos = Ratings::of(&results).elos.into_iter().enumerate();
            covered +=
                elos.filter(|(player, elo)| (elo.low..elo.high).contains(&truth(*player))).count();
        }
        assert!((930..=975).contains(&covered), "{covered} of 1000");
    }
}
