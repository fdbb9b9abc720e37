//! A performance rating: one player's rating from its results against opponents of known ratings.

use std::f64::consts::LN_10;

use crate::pentanomial::{Elo, Z_95};

/// The maximum-likelihood rating, from each pair's opponent's rating and the 0 to 4 half points
/// scored. One drawn game against the mean opponent is added, so that it is always finite.
pub fn performance(pairs: impl IntoIterator<Item = (f64, u8)>) -> Option<Elo> {
    // Each result's opponent, games and points.
    let mut results: Vec<_> =
        pairs.into_iter().map(|(rating, half)| (rating, 2.0, f64::from(half) / 2.0)).collect();
    let mean = results.iter().map(|result| result.0).reduce(|a, b| a + b)? / results.len() as f64;
    results.push((mean, 1.0, 0.5));
    let sum = |rating: f64, term: fn(f64, f64, f64) -> f64| -> f64 {
        let expected = |opponent: f64| 1.0 / (1.0 + libm::pow(10.0, (opponent - rating) / 400.0));
        results
            .iter()
            .map(|&(opponent, games, points)| term(expected(opponent), games, points))
            .sum()
    };
    let (mut low, mut high) = (mean - 4000.0, mean + 4000.0);
    for _ in 0..24 {
        let rating = f64::midpoint(low, high);
        let surplus = sum(rating, |expected, games, points| points - games * expected);
        *(if surplus > 0.0 { &mut low } else { &mut high }) = rating;
    }
    // The Fisher information of games without draws, which makes the interval a little wide.
    let information = sum(low, |expected, games, _| games * expected * (1.0 - expected));
    let radius = Z_95 * 400.0 / LN_10 / information.sqrt();
    Some(Elo { value: low, low: low - radius, high: low + radius })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_points_in_four_are_191_above_the_opponent() {
        let elo = performance([(1500.0, 3); 1000]).unwrap();
        assert!((elo.value - 1690.8).abs() < 0.3 && (elo.high - elo.value - 17.6).abs() < 0.1);
        let between = performance([(1000.0, 4), (2000.0, 0)]).unwrap();
        assert!((between.value - 1500.0).abs() < 0.01 && performance([]).is_none());
    }
}
