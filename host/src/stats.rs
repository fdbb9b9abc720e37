//! What pairs of games say about strength.
//!
//! The two games of a pair share an opening, so they are not independent. Counting a pair as one
//! trial with five possible results (the pentanomial model) gives honest error bars.

use std::fmt;

/// Standard deviations to either side of a 95% interval.
pub const Z: f64 = 1.959_964;

/// A difference in strength, with its 95% interval. It is always finite: no score is taken to be
/// nearer to perfect than half a draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Elo {
    /// The estimate.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl fmt::Display for Elo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [value, low, high] = [self.value, self.low, self.high].map(|elo| elo.round() as i64);
        // After a clean sweep, one end of the interval is only the limit of what can be measured.
        match (self.value == self.high, self.value == self.low) {
            (true, _) => write!(out, "at least {low:+} Elo"),
            (_, true) => write!(out, "at most {high:+} Elo"),
            _ => write!(out, "{value:+} Elo [{low:+}, {high:+}]"),
        }
    }
}

/// How many pairs gave a player 0, 1, 2, 3 and 4 half points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pairs(pub [u64; 5]);

impl Pairs {
    pub fn add(&mut self, half_points: u8) {
        self.0[usize::from(half_points)] += 1;
    }

    pub fn count(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The strength, unless there are no pairs.
    pub fn elo(&self) -> Option<Elo> {
        let (pairs, score) = (self.count() as f64, self.score()?);
        let nearest = 1.0 / (8.0 * pairs);
        let elo = |score: f64| {
            400.0
                * libm::log10(
                    score.clamp(nearest, 1.0 - nearest)
                        / (1.0 - score).clamp(nearest, 1.0 - nearest),
                )
        };

        // Wilson's interval, which stays sound near a perfect score, over as many coin tosses as
        // would be equally uncertain.
        let (mean, variance) = self.smoothed_moments();
        let spread = Z * Z * variance / (pairs * mean * (1.0 - mean));
        let centre = (score + spread / 2.0) / (1.0 + spread);
        let radius =
            (spread * score * (1.0 - score) + spread * spread / 4.0).sqrt() / (1.0 + spread);
        Some(Elo { value: elo(score), low: elo(centre - radius), high: elo(centre + radius) })
    }

    /// The share of the points, unless there are no pairs.
    pub fn score(&self) -> Option<f64> {
        (self.count() > 0).then(|| moments(self.0.map(|count| count as f64)).0)
    }

    /// The moments after adding one pair spread over all results, so that a few equal results do
    /// not pass for certainty.
    fn smoothed_moments(&self) -> (f64, f64) {
        moments(self.0.map(|count| count as f64 + 0.2))
    }
}

/// The mean and the variance of a pair's share of the points.
fn moments(counts: [f64; 5]) -> (f64, f64) {
    let total: f64 = counts.iter().sum();
    let mean_of = |power: i32| {
        let shares = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share: f64| share.powi(power));
        shares.iter().zip(counts).map(|(share, count)| share * count).sum::<f64>() / total
    };
    (mean_of(1), mean_of(2) - mean_of(1) * mean_of(1))
}

impl FromIterator<u8> for Pairs {
    fn from_iter<I: IntoIterator<Item = u8>>(results: I) -> Self {
        let mut pairs = Self::default();
        results.into_iter().for_each(|half_points| pairs.add(half_points));
        pairs
    }
}

/// A sequential probability ratio test of two hypotheses about the difference in Elo, which errs
/// one time in twenty either way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

/// The hypothesis that a test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    /// The lower difference.
    H0,
    /// The higher.
    H1,
}

impl Sprt {
    /// The log-likelihood ratio that ends the test: ln(0.95 / 0.05).
    pub const BOUND: f64 = 2.944_439;

    /// The log-likelihood ratio, in the normal approximation.
    pub fn llr(&self, pairs: &Pairs) -> f64 {
        let [score0, score1] = [self.elo0, self.elo1].map(expected_score);
        let (mean, variance) = pairs.smoothed_moments();
        pairs.count() as f64 * (score1 - score0) * (2.0 * mean - score0 - score1) / (2.0 * variance)
    }

    pub fn decision(&self, pairs: &Pairs) -> Option<Hypothesis> {
        let llr = self.llr(pairs);
        (llr.abs() >= Self::BOUND).then_some(if llr > 0.0 {
            Hypothesis::H1
        } else {
            Hypothesis::H0
        })
    }
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::pow(10.0, -elo / 400.0))
}

#[cfg(test)]
mod tests {
    use broodmate_core::{Random, Seed};

    use super::*;

    /// A pair of independent games, 40% of them drawn, between players `elo` apart.
    fn simulated_pair(elo: f64, random: &mut Random) -> u8 {
        let win = (expected_score(elo) as f32 - 0.2) / 0.6;
        (0..2).map(|_| if random.chance(0.4) { 1 } else { 2 * u8::from(random.chance(win)) }).sum()
    }

    #[test]
    fn three_quarters_of_the_points_are_191_elo() {
        let elo = Pairs([0, 0, 250, 500, 250]).elo().unwrap();
        // The standard error is sqrt(1/32 / 1000) of a point, at 926.5 Elo to the point.
        assert!((elo.value - 190.85).abs() < 0.01);
        assert!(((elo.high - elo.low) / 2.0 - 10.15).abs() < 0.1, "{elo}");
    }

    #[test]
    fn one_sided_and_tiny_matches_have_finite_figures() {
        assert_eq!(Pairs::default().elo(), None);
        for counts in [[0, 0, 0, 0, 50], [50, 0, 0, 0, 0], [0, 0, 9, 0, 0], [0, 0, 0, 0, 1]] {
            let Elo { value, low, high } = Pairs(counts).elo().unwrap();
            assert!(
                low.is_finite() && high.is_finite() && low <= value && value <= high && low < high
            );
        }
    }

    #[test]
    fn a_clean_sweep_is_shown_as_a_bound() {
        let shown = |counts| Pairs(counts).elo().unwrap().to_string();
        assert!(shown([0, 0, 0, 0, 50]).starts_with("at least +"));
        assert!(shown([50, 0, 0, 0, 0]).starts_with("at most -"));
    }

    #[test]
    fn the_interval_holds_the_truth_nineteen_times_in_twenty() {
        let mut random = Random::new(Seed(1));
        let covers = |_: &i32| {
            let pairs: Pairs = (0..100).map(|_| simulated_pair(100.0, &mut random)).collect();
            pairs.elo().is_some_and(|elo| (elo.low..elo.high).contains(&100.0))
        };
        let covered = (0..2000).filter(covers).count();
        assert!((1870..=1930).contains(&covered), "{covered} of 2000");
    }

    #[test]
    fn the_sequential_test_errs_one_time_in_twenty() {
        let (sprt, mut random) = (Sprt { elo0: 0.0, elo1: 20.0 }, Random::new(Seed(2)));
        for (elo, wrong) in [(0.0, Hypothesis::H1), (20.0, Hypothesis::H0)] {
            let errs = |_: &i32| {
                let mut pairs = Pairs::default();
                while sprt.decision(&pairs).is_none() {
                    pairs.add(simulated_pair(elo, &mut random));
                }
                sprt.decision(&pairs) == Some(wrong)
            };
            let errors = (0..600).filter(errs).count();
            assert!((15..=45).contains(&errors), "{errors} of 600");
        }
    }
}
