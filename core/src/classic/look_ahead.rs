//! The Look Ahead Gene: how much of the clock a move gets, and how much of that each reply.

use core::f64::consts::SQRT_2;

use bytemuck::{Pod, Zeroable};
use libm::{erfc, exp, log};

use super::genes::{Edition, LOOK_AHEAD, Values};

/// The fractional bits of an estimate and of a speculation factor.
pub const POINT: u32 = 10;
/// Later moves use the estimate for the last of these, as it hardly changes by then.
const TABLED_MOVES: usize = 256;

/// The moves that a game should still last after `played`, if lengths are log-normal with this
/// median and `spread`. It is at least 1.
pub fn moves_left(median: f64, spread: f64, played: usize) -> f64 {
    let (centre, played) = (log(median), played as f64);
    // 1 + erf(x) is erfc(-x), which keeps its digits far out in the tail.
    let beyond = |centre: f64| erfc((log(played) - centre) / (spread * SQRT_2));
    let longer =
        if played == 0.0 { 1.0 } else { beyond(centre + spread * spread) / beyond(centre) };
    let left = exp(centre + spread * spread / 2.0) * longer - played;
    if left.is_finite() { left.max(1.0) } else { 1.0 }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct LookAhead {
    /// By the moves played.
    moves_left: [u32; TABLED_MOVES],
    /// By whether a move captures, and whether a reply could.
    speculation: [[u32; 2]; 2],
}

impl LookAhead {
    pub fn express(values: Values<'_>) -> Self {
        let get = |key| values.get(LOOK_AHEAD, key);
        // The cast turns what is negative into 0, which never descends.
        let fixed = |real: f64| libm::round(real * f64::from(1 << POINT)) as u32;
        let base = get("Speculation Constant");
        let speculation = match values.edition {
            Edition::October29 => {
                let will = get("Will Capture Speculation Constant");
                [[base, get("Can Capture Speculation Constant")], [will, will]]
            }
            Edition::October31 => {
                let can = get("Can Capture Speculation Addition");
                let will = get("Will Capture Speculation Addition");
                [[base, base + can], [base + will, base + will + can]]
            }
        };
        let (median, spread) = (get("Mean Game Length"), get("Game Length Uncertainty"));
        Self {
            moves_left: core::array::from_fn(|played| fixed(moves_left(median, spread, played))),
            speculation: speculation.map(|pair| pair.map(fixed)),
        }
    }

    /// The moves that are expected to be left at `ply`.
    pub fn moves_left(&self, ply: usize) -> u64 {
        self.moves_left[(ply / 2).min(TABLED_MOVES - 1)].max(1 << POINT).into()
    }

    /// The factor on a move's even share of the time.
    #[inline(always)]
    pub fn speculation(&self, captures: bool, can_capture: bool) -> u64 {
        self.speculation[usize::from(captures)][usize::from(can_capture)].into()
    }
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
