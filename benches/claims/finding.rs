//! A published finding, our figure for it, and the verdict.

use std::fmt;
use std::ops::{Bound, RangeBounds};

use broodmate_rating::{Elo, Z_95};

/// A mean over the seeds, and half its 95% interval.
#[derive(Clone, Copy)]
pub struct Estimate {
    mean: f64,
    margin: f64,
    seeds: usize,
}

impl Estimate {
    pub fn of<S>(seeds: &[S], measure: impl Fn(&S) -> f64) -> Self {
        let figures = Vec::from_iter(seeds.iter().map(measure));
        let Elo { value: mean, high, .. } = Elo::mean_of(&figures).expect("there is a seed");
        assert!(high.is_finite(), "too few figures: {figures:?}");
        Self { mean, margin: high - mean, seeds: seeds.len() }
    }

    /// The seeds that would bring the margin down to `distance`, if the mean and the spread held.
    fn seeds_for(self, distance: f64) -> f64 {
        let deviation =
            self.margin / broodmate_rating::t_95(self.seeds - 1) * (self.seeds as f64).sqrt();
        // The 3 allows for Student's t.
        ((Z_95 * deviation / distance).powi(2) + 3.0).max(self.seeds as f64 + 1.0)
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
            "**Confirmed**".into()
        } else if high <= least || most <= low {
            "**Not confirmed**".into()
        } else {
            match ours.seeds_for((ours.mean - least).abs().min((ours.mean - most).abs())) {
                seeds @ ..1000.0 => format!("Undecided: about {seeds:.0} seeds"),
                _ => "Undecided: over 1,000 seeds".into(),
            }
        };
        self.0 += &format!("| {claim} | {measure} | {range} | {ours} | {verdict} |\n");
    }

    /// Lists a finding that is not tested, with the reason.
    pub fn leave(&mut self, claim: &str, reason: &str) {
        self.0 += &format!("| {claim} | {reason} | | | Undecided |\n");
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
