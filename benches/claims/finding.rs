//! A published finding, our figure for it, and the verdict.

use std::fmt;
use std::ops::{Bound, RangeBounds};

use crate::lab::SEEDS;

/// The 97.5th percentile of Student's t, with one degree of freedom fewer than there are seeds.
const T: f64 = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365][SEEDS - 2];

/// A mean over the seeds, and half its 95% interval.
#[derive(Clone, Copy)]
pub struct Estimate {
    mean: f64,
    margin: f64,
}

impl Estimate {
    pub fn of<S>(seeds: &[S; SEEDS], measure: impl Fn(&S) -> f64) -> Self {
        let (figures, count) = (seeds.each_ref().map(measure), SEEDS as f64);
        let mean = figures.iter().sum::<f64>() / count;
        let squares: f64 = figures.iter().map(|figure| (figure - mean).powi(2)).sum();
        assert!(mean.is_finite(), "a seed gave no figure: {figures:?}");
        Self { mean, margin: T * (squares / (count - 1.0) / count).sqrt() }
    }
}

/// The default precision gives the margin two digits, with at most two decimals.
impl fmt::Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let usual = usize::from(self.margin < 10.0) + usize::from(self.margin < 1.0);
        let decimals = out.precision().unwrap_or(usual);
        write!(out, "{:.decimals$} ± {:.decimals$}", self.mean, self.margin)
    }
}

/// A table of findings, in Markdown.
pub struct Findings(String);

impl Findings {
    pub fn new() -> Self {
        Self(
            "| Published | Measure | Criterion | Result | Verdict |\n|---|---|---|---|---|\n"
                .into(),
        )
    }

    /// A finding that holds if the true value of `measure` is within `meaning`.
    pub fn judge(
        &mut self,
        [claim, measure]: [&str; 2],
        meaning: impl RangeBounds<f64>,
        ours: Estimate,
    ) {
        let end = |bound: Bound<&f64>| match bound {
            Bound::Included(&end) | Bound::Excluded(&end) => Some(end),
            Bound::Unbounded => None,
        };
        let (range, least, most) = match (end(meaning.start_bound()), end(meaning.end_bound())) {
            (Some(least), Some(most)) => (format!("{least} to {most}"), least, most),
            (Some(least), None) => (format!("over {least}"), least, f64::INFINITY),
            (None, Some(most)) => (format!("under {most}"), f64::NEG_INFINITY, most),
            (None, None) => panic!("a finding must be able to fail"),
        };
        let (low, high) = (ours.mean - ours.margin, ours.mean + ours.margin);
        let verdict = if least < low && high < most {
            "**Confirmed**"
        } else if high <= least || most <= low {
            "**Not confirmed**"
        } else {
            "Not decidable"
        };
        self.0 += &format!("| {claim} | {measure} | {range} | {ours} | {verdict} |\n");
    }

    /// Lists a finding that is not tested, with the reason.
    pub fn leave(&mut self, claim: &str, reason: &str) {
        self.0 += &format!("| {claim} | {reason} | | | Not decidable |\n");
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// The percentage of `all` that passes `test`.
pub fn percent<T>(all: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> f64 {
    let (passed, count) = all
        .into_iter()
        .fold((0, 0), |(passed, count), one| (passed + u32::from(test(one)), count + 1));
    100.0 * f64::from(passed) / f64::from(count)
}
