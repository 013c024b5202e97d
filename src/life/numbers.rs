//! Numbers: reading them as people type them, writing them for people to read, and divisors.

use super::{Error, Result};
use gcd::Gcd;

/// Why some text is not a count.
enum BadCount {
    Malformed,
    TooLarge,
}

/// Reads `1000`, `1,000`, `1e6`, `2.5e3` or `2^40`, exactly.
pub fn parse_count(text: &str) -> Result<u64> {
    let plain = text.trim().to_ascii_lowercase().replace('_', "");
    parse_plain_count(&plain).map_err(|why| match why {
        BadCount::Malformed => Error::invalid(format!(
            "'{text}' is not a count; write it as 1000, 1e6 or 2^40"
        )),
        BadCount::TooLarge => {
            Error::too_large(format!("{text} is past the largest count, 2^64 - 1"))
        }
    })
}

fn parse_plain_count(text: &str) -> Result<u64, BadCount> {
    if let Some((base, exponent)) = text.split_once('^') {
        return power(parse_digits(base)?, parse_digits(exponent)?);
    }
    if let Some((mantissa, exponent)) = text.split_once('e') {
        return parse_scientific(mantissa, exponent);
    }
    if text.split(',').skip(1).any(|group| group.len() != 3) {
        return Err(BadCount::Malformed);
    }
    parse_digits(&text.replace(',', ""))
}

/// Works in whole numbers, since a float would round counts above 2^53.
fn parse_scientific(mantissa: &str, exponent: &str) -> Result<u64, BadCount> {
    let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = parse_digits(exponent.trim_start_matches('+'))?;
    let Some(zeros) = exponent.checked_sub(decimals.len() as u64) else {
        return Err(BadCount::Malformed);
    };
    let figures = parse_digits(&format!("{units}{decimals}"))?;
    let scale = power(10, zeros)?;
    figures.checked_mul(scale).ok_or(BadCount::TooLarge)
}

fn parse_digits(digits: &str) -> Result<u64, BadCount> {
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(BadCount::Malformed);
    }
    digits.parse().map_err(|_| BadCount::TooLarge)
}

fn power(base: u64, exponent: u64) -> Result<u64, BadCount> {
    let exponent = u32::try_from(exponent).map_err(|_| BadCount::TooLarge)?;
    base.checked_pow(exponent).ok_or(BadCount::TooLarge)
}

/// Reads `4G`, `512MiB` or a plain number of bytes. The units are powers of 1024.
pub fn parse_bytes(text: &str) -> Result<u64> {
    let upper = text.trim().to_ascii_uppercase();
    let (number, unit) = split_unit(upper.trim_end_matches('B').trim_end_matches('I'));
    let bytes = number
        .trim()
        .parse::<f64>()
        .map(|number| number * unit as f64);
    match bytes {
        Ok(bytes) if bytes >= 1.0 && bytes.is_finite() => Ok(bytes as u64),
        _ => Err(Error::invalid(format!(
            "'{text}' is not an amount of memory; write it as 512M or 4G"
        ))),
    }
}

/// The text before the unit's letter, and the bytes in one such unit.
fn split_unit(text: &str) -> (&str, u64) {
    const UNITS: [(char, u64); 4] = [
        ('K', 1 << 10),
        ('M', 1 << 20),
        ('G', 1 << 30),
        ('T', 1 << 40),
    ];
    for (letter, bytes) in UNITS {
        if let Some(number) = text.strip_suffix(letter) {
            return (number, bytes);
        }
    }
    (text, 1)
}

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

/// Neither number may be 0. The result saturates.
pub fn least_common_multiple(a: u64, b: u64) -> u64 {
    (a / a.gcd(b)).saturating_mul(b)
}

/// In rising order.
pub fn divisors(number: u64) -> Vec<u64> {
    let small: Vec<u64> = (1..=number.isqrt())
        .filter(|&divisor| number.is_multiple_of(divisor))
        .collect();
    let large = small.iter().rev().map(|divisor| number / divisor);
    let mut all: Vec<u64> = small.iter().copied().chain(large).collect();
    all.dedup();
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::ErrorKind;

    #[test]
    fn every_spelling_of_a_count_is_exact() {
        for text in ["2500", "2,500", "2_500", "2.5e3", "25E+2", "50^2"] {
            assert_eq!(parse_count(text), Ok(2500), "{text}");
        }
        assert_eq!(parse_count("9.007199254740993e15"), Ok((1 << 53) + 1));
    }

    #[test]
    fn a_malformed_count_is_told_from_one_that_is_too_large() {
        for text in ["", "-1", "1,00", "2.55e1", "1.5"] {
            assert_eq!(parse_count(text).unwrap_err().kind(), ErrorKind::Invalid);
        }
        for text in ["2^64", "2e19", "18446744073709551616"] {
            assert_eq!(parse_count(text).unwrap_err().kind(), ErrorKind::TooLarge);
        }
    }

    #[test]
    fn units_of_memory_are_powers_of_1024() {
        assert_eq!(parse_bytes("256"), Ok(256));
        assert_eq!(parse_bytes("1.5k"), Ok(1536));
        assert_eq!(parse_bytes("512 MiB"), Ok(512 << 20));
        assert!(parse_bytes("0").is_err());
    }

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

    #[test]
    fn a_square_has_its_root_as_a_divisor_once() {
        assert_eq!(divisors(36), [1, 2, 3, 4, 6, 9, 12, 18, 36]);
    }
}
