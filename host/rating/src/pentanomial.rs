//! Pentanomial statistics: an Elo estimate from game pairs.
//!
//! The two games of a pair share an opening, so they are not independent. The pentanomial model
//! counts a pair as one trial with five possible results.

use std::fmt;

/// The z-score of a two-sided 95% interval.
pub const Z_95: f64 = 1.959_964;

/// A difference in logistic Elo, with its 95% interval.
///
/// An open end is infinite, and so is the estimate after a perfect score. JSON gives both as null.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Elo {
    /// The estimate.
    pub value: f64,
    /// The lower end of the interval; negative infinity if it is open.
    pub low: f64,
    /// The upper end; infinity if it is open.
    pub high: f64,
}

impl fmt::Display for Elo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [value, low, high] = [self.value, self.low, self.high].map(|elo| elo.round() as i64);
        match (self.low.is_finite(), self.high.is_finite()) {
            (true, true) => write!(out, "{value:+} Elo [{low:+}, {high:+}]"),
            (true, false) => write!(out, "at least {low:+} Elo"),
            (false, _) => write!(out, "at most {high:+} Elo"),
        }
    }
}

/// The score, from 0 to 1, of each of a pair's five results.
pub(crate) const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How many pairs gave a player 0, 1, 2, 3 and 4 half points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    /// Counts a pair that scored 0 to 4 half points.
    pub fn add(&mut self, half_points: u8) {
        self.0[usize::from(half_points)] += 1;
    }

    /// The number of pairs.
    pub fn count(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The Elo difference, unless there are no pairs.
    pub fn elo(&self) -> Option<Elo> {
        let (pairs, score) = (self.count() as f64, self.score()?);
        let elo = |score: f64| 400.0 * libm::log10(score / (1.0 - score));

        // Wilson's interval, with the sample size scaled by the variance that the pairs show.
        let (mean, variance) = self.smoothed_moments();
        let spread = Z_95 * Z_95 * variance / (pairs * mean * (1.0 - mean));
        let centre = (score + spread / 2.0) / (1.0 + spread);
        let radius =
            (spread * score * (1.0 - score) + spread * spread / 4.0).sqrt() / (1.0 + spread);
        let low = if score > 0.0 { centre - radius } else { 0.0 };
        let high = if score < 1.0 { centre + radius } else { 1.0 };
        Some(Elo { value: elo(score), low: elo(low), high: elo(high) })
    }

    /// The mean score from 0 to 1, unless there are no pairs.
    pub fn score(&self) -> Option<f64> {
        (self.count() > 0).then(|| moments(self.0.map(|count| count as f64)).0)
    }

    /// The moments with a uniform prior of one pair, so that equal results have a variance above 0.
    fn smoothed_moments(&self) -> (f64, f64) {
        moments(self.0.map(|count| count as f64 + 0.2))
    }
}

/// The mean and the variance of a pair's score.
pub(crate) fn moments(counts: [f64; 5]) -> (f64, f64) {
    let total: f64 = counts.iter().sum();
    let mean_of = |power: i32| {
        let powers = PAIR_SCORES.map(|score| score.powi(power));
        powers.iter().zip(counts).map(|(score, count)| score * count).sum::<f64>() / total
    };
    (mean_of(1), mean_of(2) - mean_of(1) * mean_of(1))
}

impl FromIterator<u8> for Pentanomial {
    fn from_iter<I: IntoIterator<Item = u8>>(results: I) -> Self {
        let mut pairs = Self::default();
        results.into_iter().for_each(|half_points| pairs.add(half_points));
        pairs
    }
}

#[cfg(test)]
mod tests {
    use broodmate_core::{Random, Seed};

    use super::*;
    use crate::{EloModel, Hypothesis, Sprt};

    fn expected_score(elo: f64) -> f64 {
        1.0 / (1.0 + libm::pow(10.0, -elo / 400.0))
    }

    /// For small differences the LLR is near `N / 2 * ln((1 + (t - t0)²) / (1 + (t - t1)²))`.
    #[test]
    fn the_normalised_ratio_is_near_its_closed_form() {
        let pairs = Pentanomial([365, 16618, 36229, 16974, 390]);
        let (mean, variance) = moments(pairs.0.map(|count| count as f64));
        let miss =
            |elo: f64| 1.0 + ((mean - 0.5) / variance.sqrt() - elo * 2f64.sqrt() / 347.436).powi(2);
        let near = pairs.count() as f64 / 2.0 * (miss(0.0) / miss(2.0)).ln();
        let found = Sprt { model: EloModel::Normalized, ..Sprt::new(0.0, 2.0) }.llr(&pairs);
        assert!((found - near).abs() < 0.01 && found > 2.0, "{found}, not {near}");
    }

    #[test]
    fn unequal_error_rates_give_walds_bounds() {
        let [lower, upper] = Sprt { beta: 0.1, ..Sprt::new(0.0, 2.0) }.bounds();
        assert!((lower + 2.2513).abs() < 1e-4 && (upper - 2.8904).abs() < 1e-4);
    }

    /// A pair of independent games, 40% of them drawn, between players `elo` apart.
    fn simulated_pair(elo: f64, random: &mut Random) -> u8 {
        let win = (expected_score(elo) as f32 - 0.2) / 0.6;
        (0..2).map(|_| if random.chance(0.4) { 1 } else { 2 * u8::from(random.chance(win)) }).sum()
    }

    #[test]
    fn three_quarters_of_the_points_are_191_elo() {
        let elo = Pentanomial([0, 0, 250, 500, 250]).elo().unwrap();
        // The standard error is sqrt(1/32 / 1000) of a point, at 926.5 Elo to the point.
        assert!((elo.value - 190.85).abs() < 0.01);
        assert!(((elo.high - elo.low) / 2.0 - 10.15).abs() < 0.1, "{elo}");
    }

    #[test]
    fn only_a_perfect_score_has_an_open_end() {
        assert_eq!(Pentanomial::default().elo(), None);
        for (counts, open) in [
            ([0, 0, 0, 0, 50], [false, true]),
            ([0, 0, 0, 0, 1], [false, true]),
            ([50, 0, 0, 0, 0], [true, false]),
            ([0, 0, 9, 0, 0], [false, false]),
            ([0, 0, 0, 1, 9], [false, false]),
        ] {
            let Elo { value, low, high } = Pentanomial(counts).elo().unwrap();
            assert_eq!([low, high].map(f64::is_infinite), open, "{counts:?}");
            assert!(low <= value && value <= high && low < high, "{counts:?}");
        }
    }

    #[test]
    fn an_interval_near_a_perfect_score_is_not_clamped() {
        // Wilson's interval is symmetric in log-odds.
        let Elo { value, low, high } = Pentanomial([0, 0, 0, 1, 9]).elo().unwrap();
        assert!(((high - value) - (value - low)).abs() < 1e-6, "{low} {value} {high}");
    }

    /// The answers are from SciPy's SLSQP, which maximised each constrained likelihood directly.
    #[test]
    fn the_likelihood_ratio_is_exact() {
        for (counts, elo0, elo1, llr) in [
            ([0, 0, 0, 0, 0], 0.0, 10.0, 0.0),
            ([0, 0, 0, 0, 13], 0.0, 10.0, 0.36884),
            ([0, 0, 0, 0, 103], 0.0, 10.0, 2.92198),
            ([0, 0, 0, 0, 104], 0.0, 10.0, 2.95034),
            ([20, 0, 0, 0, 0], 0.0, 50.0, -3.08495),
            ([0, 0, 40, 0, 0], 0.0, 10.0, -1.1603),
            ([1, 2, 3, 9, 5], 0.0, 10.0, 0.43361),
            ([141, 593, 1005, 672, 189], -5.0, 5.0, 10.13131),
            ([223, 9863, 20279, 10037, 246], 0.5, 2.5, -2.81479),
        ] {
            let found = Sprt::new(elo0, elo1).llr(&Pentanomial(counts));
            assert!((found - llr).abs() < 1e-4, "{counts:?}: {found}, not {llr}");
        }
    }

    #[test]
    fn a_clean_sweep_is_shown_as_a_bound() {
        let shown = |counts| Pentanomial(counts).elo().unwrap().to_string();
        assert!(shown([0, 0, 0, 0, 50]).starts_with("at least +"));
        assert!(shown([50, 0, 0, 0, 0]).starts_with("at most -"));
    }

    #[test]
    fn the_interval_holds_the_truth_nineteen_times_in_twenty() {
        let mut random = Random::new(Seed(1));
        let covers = |_: &i32| {
            let pairs: Pentanomial = (0..100).map(|_| simulated_pair(100.0, &mut random)).collect();
            pairs.elo().is_some_and(|elo| (elo.low..elo.high).contains(&100.0))
        };
        let covered = (0..2000).filter(covers).count();
        assert!((1870..=1930).contains(&covered), "{covered} of 2000");
    }

    #[test]
    fn the_sequential_test_errs_one_time_in_twenty() {
        let (sprt, mut random) = (Sprt::new(0.0, 40.0), Random::new(Seed(2)));
        for (elo, wrong) in [(0.0, Hypothesis::H1), (40.0, Hypothesis::H0)] {
            let errs = |_: &i32| {
                let mut pairs = Pentanomial::default();
                while sprt.decision(&pairs).is_none() {
                    pairs.add(simulated_pair(elo, &mut random));
                }
                sprt.decision(&pairs) == Some(wrong)
            };
            let errors = (0..600).filter(errs).count();
            assert!((10..=45).contains(&errors), "{errors} of 600");
        }
    }
}
