//! Numbers written for people to read.

/// `1234567` as `1,234,567`.
pub fn format_count(count: impl Into<u128>) -> String {
    let digits = count.into().to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

pub fn format_bytes(bytes: u64) -> String {
    let unit = (bytes.max(1).ilog2() / 10).min(4);
    let value = bytes as f64 / 1024f64.powi(unit as i32);
    let decimals = if value.fract() == 0.0 { 0 } else { 2 };
    format!(
        "{value:.decimals$} {}",
        ["bytes", "KiB", "MiB", "GiB", "TiB"][unit as usize]
    )
}

/// A measured rate to three figures, with an exponent that is a multiple of three: `41.2e12`.
pub fn format_rate(rate: f64) -> String {
    if rate < 9.95 {
        return format!("{rate:.1}");
    }
    if rate < 1e6 {
        return format_count(rate.round() as u64);
    }
    let magnitude = rate.log10().floor() as i32;
    let exponent = magnitude / 3 * 3;
    let decimals = (2 - (magnitude - exponent)) as usize;
    format!("{:.decimals$}e{exponent}", rate / 10f64.powi(exponent))
}
