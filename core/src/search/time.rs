//! Time management: how much of the clock one move gets.

use core::f64::consts::SQRT_2;

use libm::{erfc, exp, log};

use super::{Limits, Timer, Tuning};

/// The time limits for one move, in the ticks of its timer.
#[derive(Clone, Copy)]
pub(crate) struct TimeBudget {
    /// No new iteration starts after this.
    pub soft: u64,
    /// The search is aborted at this.
    pub hard: u64,
}

/// The denominator of a share of the clock.
pub(super) const WHOLE_CLOCK: u32 = 100_000;

impl TimeBudget {
    /// `soft = remaining / moves + a share of the increment`, and `hard` is a multiple of that, up
    /// to half the time left. `parts` overrides `1 / moves`.
    pub fn new(limits: &Limits, timer: Timer, params: &Tuning, parts: Option<u32>) -> Self {
        let ticks = |time| timer.ticks(time);
        let fixed = limits.move_time.map_or(u64::MAX, ticks);
        let Some(clock) = limits.clock else { return Self { soft: u64::MAX, hard: fixed } };

        let remaining = ticks(clock.remaining);
        let ahead = clock.moves_to_go.map_or(u32::MAX, |moves| moves.get().saturating_add(1));
        let of_remaining = match parts {
            Some(parts) => (remaining.saturating_mul(parts.min(WHOLE_CLOCK).into())
                / u64::from(WHOLE_CLOCK))
            .max(remaining / u64::from(ahead)),
            None => remaining / u64::from(ahead.min(params.moves_ahead as u32)),
        };
        let share = of_remaining + ticks(clock.increment) * params.increment_percent as u64 / 100;
        let hard = (share * params.overrun_percent as u64 / 100).min(remaining / 2).min(fixed);
        Self { soft: share.min(hard), hard }
    }
}

/// `E[length - played | length > played]` for log-normal game lengths with this `median` and log
/// standard deviation `spread`; at least 1.
pub(crate) fn moves_left(median: f64, spread: f64, played: usize) -> f64 {
    let (centre, played) = (log(median), played as f64);
    // `erfc(-x)` in place of `1 + erf(x)`, for precision in the tail.
    let beyond = |centre: f64| erfc((log(played) - centre) / (spread * SQRT_2));
    let longer =
        if played == 0.0 { 1.0 } else { beyond(centre + spread * spread) / beyond(centre) };
    let left = exp(centre + spread * spread / 2.0) * longer - played;
    if left.is_finite() { left.max(1.0) } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_is_the_mean_of_what_remains_of_a_log_normal() {
        for played in [0, 1, 30, 50, 120] {
            let (mut mass, mut moment) = (0.0, 0.0);
            for step in 0..200_000 {
                let length = played as f64 + (f64::from(step) + 0.5) / 100.0;
                let z = log(length / 50.0) / 0.5;
                let density = exp(-z * z / 2.0) / length;
                (mass, moment) = (mass + density, moment + density * (length - played as f64));
            }
            assert!((moves_left(50.0, 0.5, played) - moment / mass).abs() < 0.01, "{played}");
        }
    }

    #[test]
    fn a_certain_length_counts_down_and_a_senseless_one_leaves_one_move() {
        assert!((moves_left(50.0, 0.0, 20) - 30.0).abs() < 1e-9);
        for (median, spread, played) in [(50.0, 0.0, 60), (-3.0, 0.5, 9), (50.0, 1e9, 9)] {
            assert_eq!(moves_left(median, spread, played), 1.0);
        }
    }
}
