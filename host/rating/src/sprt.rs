//! The generalised sequential probability ratio test (GSPRT) on pairs of games.
//!
//! The mathematics is that of Michel Van den Bergh's notes on Fishtest and on normalised Elo.

use std::f64::consts::{LN_10, SQRT_2};

use crate::pentanomial::{PAIR_SCORES, Pentanomial, moments};

/// A test between two differences in Elo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    /// The Elo difference under H0.
    pub elo0: f64,
    /// The Elo difference under H1.
    pub elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
    /// The unit of both differences.
    pub model: EloModel,
}

/// What a difference in Elo measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EloModel {
    /// The score: `1 / (1 + 10^(-elo / 400))`.
    Logistic,
    /// The score's lead over its standard deviation a game, times `800 / ln 10`. The length of a
    /// test then does not depend on the share of draws.
    Normalized,
}

/// The hypothesis that a test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    /// The difference is `elo0`.
    H0,
    /// The difference is `elo1`.
    H1,
}

impl Sprt {
    /// Replaces a count of 0, so that every result has a probability above 0.
    const ZERO_COUNT: f64 = 1e-3;

    /// A test in logistic Elo, with α = β = 0.05.
    pub fn new(elo0: f64, elo1: f64) -> Self {
        Self { elo0, elo1, alpha: 0.05, beta: 0.05, model: EloModel::Logistic }
    }

    /// Wald's bounds: the log-likelihood ratios that accept H0 and H1.
    pub fn bounds(&self) -> [f64; 2] {
        [self.beta / (1.0 - self.alpha), (1.0 - self.beta) / self.alpha].map(libm::log)
    }

    /// The log-likelihood ratio (LLR) of H1 to H0, each at its maximum likelihood.
    pub fn llr(&self, pairs: &Pentanomial) -> f64 {
        if pairs.count() == 0 {
            return 0.0;
        }
        let counts = pairs.0.map(|count| (count as f64).max(Self::ZERO_COUNT));
        let likelihood = |elo: f64| {
            let fitted = match self.model {
                EloModel::Logistic => {
                    let mean = 1.0 / (1.0 + libm::pow(10.0, -elo / 400.0));
                    most_likely(counts, PAIR_SCORES.map(|score| score - mean))
                }
                EloModel::Normalized => most_likely_with_t(counts, elo * SQRT_2 * LN_10 / 800.0),
            };
            counts.iter().zip(fitted).map(|(count, share)| count * libm::log(share)).sum::<f64>()
        };
        likelihood(self.elo1) - likelihood(self.elo0)
    }

    /// The accepted hypothesis, once the LLR has crossed a bound.
    pub fn decision(&self, pairs: &Pentanomial) -> Option<Hypothesis> {
        let (llr, [lower, upper]) = (self.llr(pairs), self.bounds());
        (llr <= lower).then_some(Hypothesis::H0).or((llr >= upper).then_some(Hypothesis::H1))
    }
}

/// The most likely distribution of `counts`, among those under which `offsets` have a mean of 0.
///
/// It has `p[i] ∝ counts[i] / (1 + λ offsets[i])`. The Lagrange multiplier `λ` is found by bisection,
/// between the values at which a denominator is 0.
fn most_likely(counts: [f64; 5], offsets: [f64; 5]) -> [f64; 5] {
    let total: f64 = counts.iter().sum();
    let shares = |lambda: f64| -> [f64; 5] {
        std::array::from_fn(|index| counts[index] / total / (1.0 + lambda * offsets[index]))
    };
    let (mut low, mut high) = (
        -1.0 / offsets.into_iter().fold(f64::EPSILON, f64::max),
        -1.0 / offsets.into_iter().fold(-f64::EPSILON, f64::min),
    );
    for _ in 0..60 {
        let lambda = f64::midpoint(low, high);
        let mean: f64 = shares(lambda).iter().zip(offsets).map(|(share, own)| share * own).sum();
        *(if mean > 0.0 { &mut low } else { &mut high }) = lambda;
    }
    shares(f64::midpoint(low, high))
}

/// The same, among those with `(mean - 1/2) / deviation = t`: a fixed point of that constraint's
/// linearisation.
fn most_likely_with_t(counts: [f64; 5], t: f64) -> [f64; 5] {
    (0..20).fold([0.2; 5], |shares, _| {
        let (mean, variance) = moments(shares);
        let spread = |score: f64| variance.sqrt() * (1.0 + (score - mean).powi(2) / variance) / 2.0;
        most_likely(counts, PAIR_SCORES.map(|score| score - 0.5 - t * spread(score)))
    })
}
