//! Numbers written for people to read.

/// `1234567` as `1,234,567`.
pub fn format_count(count: impl Into<u128>) -> String {
    let digits = count.into().to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        let digits_left = digits.len() - index;
        if index > 0 && digits_left % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1536` as `1.50 KiB`, and `2048` as `2 KiB`.
pub fn format_bytes(bytes: u64) -> String {
    const UNITS: [&str; 5] = ["bytes", "KiB", "MiB", "GiB", "TiB"];
    let power = (bytes.max(1).ilog(1024) as usize).min(UNITS.len() - 1);
    let value = bytes as f64 / 1024f64.powi(power as i32);
    let decimals = if value.fract() == 0.0 { 0 } else { 2 };
    format!("{value:.decimals$} {}", UNITS[power])
}

/// A measured rate. From a million up it has three figures and an exponent that is a multiple of
/// three: `41.2e12`.
pub fn format_rate(rate: f64) -> String {
    /// From here up, one decimal would round to 10.0.
    const LEAST_WITHOUT_DECIMALS: f64 = 9.95;
    if rate < LEAST_WITHOUT_DECIMALS {
        return format!("{rate:.1}");
    }
    if rate < 1e6 {
        return format_count(rate.round() as u64);
    }
    let magnitude = rate.log10().floor() as i32;
    let exponent = magnitude / 3 * 3;
    let decimals = (2 - (magnitude - exponent)) as usize;
    let mantissa = rate / 10f64.powi(exponent);
    format!("{mantissa:.decimals$}e{exponent}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_in_threes() {
        assert_eq!(format_count(999u32), "999");
        assert_eq!(format_count(1_234_567u32), "1,234,567");
    }

    #[test]
    fn bytes_take_the_largest_unit_that_fits() {
        assert_eq!(format_bytes(0), "0 bytes");
        assert_eq!(format_bytes(1536), "1.50 KiB");
        assert_eq!(format_bytes(1 << 50), "1024 TiB");
    }

    #[test]
    fn large_rates_have_three_figures() {
        assert_eq!(format_rate(2.54), "2.5");
        assert_eq!(format_rate(12_345.6), "12,346");
        assert_eq!(format_rate(4.123e13), "41.2e12");
    }
}
