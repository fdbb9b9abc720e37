//! `Priority * sgn(r) * |r|^Exponent` in fixed point.
//!
//! Computed as `exp2(Exponent * log2|r| + log2 Priority)`, with no division.

use bytemuck::{Pod, Zeroable};

use super::scores::Ratio;
use crate::primitives::table;

/// The fractional bits of a logarithm and of an exponent.
const FRACTION_BITS: u32 = 16;
const ONE: i32 = 1 << FRACTION_BITS;
/// log₂ of the linear segments in each table. The error is at most 5 parts in 100,000.
const SEGMENT_BITS: u32 = 6;
const SEGMENTS: usize = 1 << SEGMENT_BITS;
/// A term saturates at two to this power.
const MOST_BITS: i64 = 30;

/// log₂ from 1 to 2.
static LOG: [u32; SEGMENTS + 1] = table!(SEGMENTS + 1, 0, |segment| {
    // ln x = 2 artanh((x - 1) / (x + 1))
    let ratio = segment as f64 / (segment + 2 * SEGMENTS) as f64;
    let (mut sum, mut power, mut term) = (0.0, ratio, 1.0);
    while term < 24.0 {
        (sum, power, term) = (sum + power / term, power * ratio * ratio, term + 2.0);
    }
    (2.0 * sum / core::f64::consts::LN_2 * ONE as f64 + 0.5) as u32
});

/// 2^x from 0 to 1.
static ANTILOG: [u32; SEGMENTS + 1] = table!(SEGMENTS + 1, 0, |segment| {
    let x = segment as f64 / SEGMENTS as f64 * core::f64::consts::LN_2;
    let (mut sum, mut term, mut index) = (0.0, 1.0, 1.0);
    while index < 16.0 {
        (sum, term, index) = (sum + term, term * x / index, index + 1.0);
    }
    (sum * ONE as f64 + 0.5) as u32
});

/// Linear interpolation at the fraction in the low [`FRACTION_BITS`] bits of `at`.
#[inline(always)]
fn interpolate(table: &[u32; SEGMENTS + 1], at: u32) -> u32 {
    const WITHIN: u32 = FRACTION_BITS - SEGMENT_BITS;
    let segment = (at >> WITHIN) as usize % SEGMENTS;
    table[segment] + (((table[segment + 1] - table[segment]) * (at % (1 << WITHIN))) >> WITHIN)
}

/// Fixed-point log₂, with log₂ 0 = 0.
#[inline(always)]
fn log2(number: u32) -> i32 {
    let zeros = (number | 1).leading_zeros();
    (((31 - zeros) << FRACTION_BITS) + interpolate(&LOG, number << zeros >> (31 - FRACTION_BITS)))
        as i32
}

/// Maps one gene's raw score to its term of the total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Curve {
    /// log₂ of the raw score that a sum of 1 stands for.
    log_unit: i32,
    exponent: i32,
    log_priority: i32,
    sign: i32,
}

impl Curve {
    pub fn new(unit: f64, exponent: f64, priority: f64) -> Self {
        let fixed = |real: f64| libm::round(real.clamp(-2048.0, 2048.0) * f64::from(ONE)) as i32;
        Self {
            log_unit: fixed(libm::log2(unit)),
            exponent: fixed(exponent),
            log_priority: fixed(libm::log2(libm::fabs(priority))),
            sign: if priority < 0.0 { -1 } else { 1 },
        }
    }

    #[inline(always)]
    pub fn apply(&self, Ratio { sum, divisor }: Ratio<i32>) -> i32 {
        let mut log_raw = log2(sum.unsigned_abs()) + self.log_unit;
        if let Some(divisor) = divisor {
            log_raw -= log2(divisor.unsigned_abs());
        }
        let log_term = ((i64::from(log_raw) * i64::from(self.exponent)) >> FRACTION_BITS)
            + i64::from(self.log_priority);
        let log_term = log_term.clamp(-i64::from(ONE), (MOST_BITS << FRACTION_BITS) - 1) as i32;
        let mantissa = interpolate(&ANTILOG, log_term as u32) << (MOST_BITS as u32 - FRACTION_BITS);
        (mantissa >> (MOST_BITS as i32 - (log_term >> FRACTION_BITS))) as i32
            * sum.signum()
            * self.sign
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_is_within_two_parts_in_ten_thousand_of_the_power() {
        for (exponent, priority) in [(1.0, 1e5), (0.73, -2e5), (1.4, 3e4), (-0.5, 50.0), (0.0, 9e3)]
        {
            let curve = Curve::new(1e-6, exponent, priority);
            for sum in (0..140).map(|step| libm::pow(1.13, step.into()) as i32) {
                let expected = priority * libm::pow(f64::from(sum) * 1e-6, exponent);
                let term = curve.apply(Ratio { sum, divisor: None });
                assert!((f64::from(term) - expected).abs() <= 1.0 + 2e-4 * expected.abs(), "{sum}");
                assert_eq!(curve.apply(Ratio { sum: -sum, divisor: None }), -term);
            }
            assert_eq!(curve.apply(Ratio { sum: 0, divisor: None }), 0);
        }
    }
}
