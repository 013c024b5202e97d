//! Numbers as people type them.

use super::{Error, Result};

/// Reads `1000`, `1,000`, `1e6`, `2.5e3` or `2^40`, exactly.
pub fn parse_count(text: &str) -> Result<u64> {
    let malformed = || {
        Error::invalid(format!(
            "'{text}' is not a count; write it as 1000, 1e6 or 2^40"
        ))
    };
    let too_large = || Error::too_large(format!("{text} is past the largest count, 2^64 - 1"));
    let whole =
        |digits: &str| match digits.bytes().all(|b| b.is_ascii_digit()) && !digits.is_empty() {
            true => digits.parse::<u64>().map_err(|_| too_large()),
            false => Err(malformed()),
        };
    let power = |base: u64, exponent: u64| {
        u32::try_from(exponent)
            .ok()
            .and_then(|exponent| base.checked_pow(exponent))
            .ok_or_else(too_large)
    };
    let plain = text.trim().to_ascii_lowercase().replace('_', "");
    if let Some((base, exponent)) = plain.split_once('^') {
        return power(whole(base)?, whole(exponent)?);
    }
    if let Some((mantissa, exponent)) = plain.split_once('e') {
        let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent = whole(exponent.trim_start_matches('+'))?;
        let zeros = exponent
            .checked_sub(decimals.len() as u64)
            .ok_or_else(malformed)?;
        return whole(&format!("{units}{decimals}"))?
            .checked_mul(power(10, zeros)?)
            .ok_or_else(too_large);
    }
    if plain.split(',').skip(1).any(|group| group.len() != 3) {
        return Err(malformed());
    }
    whole(&plain.replace(',', ""))
}

/// Reads `4G`, `512MiB` or a plain number of bytes. The units are powers of 1024.
pub fn parse_bytes(text: &str) -> Result<u64> {
    let upper = text.trim().to_ascii_uppercase();
    let bare = upper.trim_end_matches('B').trim_end_matches('I');
    let unit = ['K', 'M', 'G', 'T']
        .iter()
        .position(|&letter| bare.ends_with(letter));
    let (number, scale) = unit.map_or((bare, 0), |unit| (&bare[..bare.len() - 1], unit + 1));
    match number
        .trim()
        .parse::<f64>()
        .map(|number| number * 1024f64.powi(scale as i32))
    {
        Ok(bytes) if bytes >= 1.0 && bytes.is_finite() => Ok(bytes as u64),
        _ => Err(Error::invalid(format!(
            "'{text}' is not an amount of memory; write it as 512M or 4G"
        ))),
    }
}
