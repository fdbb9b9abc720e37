//! The mean of a small sample, with an interval by Student's t.

use crate::pentanomial::{Elo, Z_95};

/// The 97.5% quantile of Student's t with `degrees` of freedom, which must be at least 1.
pub fn t_95(degrees: usize) -> f64 {
    const FIRST: [f64; 4] = [12.706, 4.303, 3.182, 2.776];
    FIRST.get(degrees - 1).copied().unwrap_or_else(|| {
        // The Cornish-Fisher expansion (Abramowitz and Stegun, 26.7.5).
        let (z, inverse) = (Z_95, 1.0 / degrees as f64);
        let terms = [
            (z.powi(3) + z) / 4.0,
            (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / 96.0,
            (3.0 * z.powi(7) + 19.0 * z.powi(5) + 17.0 * z.powi(3) - 15.0 * z) / 384.0,
        ];
        z + terms.iter().rev().fold(0.0, |sum, term| (sum + term) * inverse)
    })
}

impl Elo {
    /// The mean of independent `values` with its 95% interval, which is open for a single value.
    pub fn mean_of(values: &[f64]) -> Option<Self> {
        let count = values.len() as f64;
        let value = values.iter().copied().reduce(|a, b| a + b)? / count;
        let squares: f64 = values.iter().map(|own| (own - value).powi(2)).sum();
        let radius = match values.len() - 1 {
            0 => f64::INFINITY,
            degrees => t_95(degrees) * (squares / (count - 1.0) / count).sqrt(),
        };
        Some(Self { value, low: value - radius, high: value + radius })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quantiles_are_those_of_the_tables() {
        for (degrees, quantile) in [(1, 12.706), (5, 2.571), (9, 2.262), (30, 2.042)] {
            assert!((t_95(degrees) - quantile).abs() < 0.004, "{degrees}");
        }
        let mean = Elo::mean_of(&[1.0, 2.0, 3.0]).unwrap();
        assert!((mean.high - 4.484).abs() < 0.001 && mean.value == 2.0);
    }
}
