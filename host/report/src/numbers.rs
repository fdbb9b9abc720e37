//! Formatting of numbers and durations.

/// Formats a number with thousands separators: `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Formats up to four significant digits, with no trailing zeros: `0.25`, `1250`, `12.5k`.
pub(crate) fn short(number: f64) -> String {
    let (scaled, unit) = match number.abs() {
        ..1e-9 => return "0".into(),
        1e12.. => return format!("{number:.0e}"),
        1e6.. => (number / 1e6, "M"),
        1e4.. => (number / 1e3, "k"),
        _ => (number, ""),
    };
    let decimals = (3.0 - scaled.abs().log10().floor()).max(1.0) as usize;
    let digits = format!("{scaled:.decimals$}");
    format!("{}{unit}", digits.trim_end_matches('0').trim_end_matches('.'))
}

/// Formats a duration in its two largest units: `2 h 1 min`.
pub fn roughly(seconds: f64) -> String {
    match seconds.round() as u64 {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds @ ..172_800 => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
        seconds => format!("{} d {} h", seconds / 86_400, seconds / 3600 % 24),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_shortened_without_losing_their_zeros() {
        let numbers = [0.300_000_000_04, -1e-12, 1000.0, 12_500.0, -2e6, 0.000_05];
        assert_eq!(numbers.map(short), ["0.3", "0", "1000", "12.5k", "-2M", "0.00005"]);
        assert_eq!([7, 1_002_030].map(grouped), ["7", "1,002,030"]);
        assert_eq!([59.6, 7300.0].map(roughly), ["1 min 0 s", "2 h 1 min"]);
    }
}
