//! Whole-number arithmetic that the standard library lacks.

pub fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
    }
}

/// Neither may be 0. It saturates.
pub fn least_common_multiple(a: u64, b: u64) -> u64 {
    (a / greatest_common_divisor(a, b)).saturating_mul(b)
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

    #[test]
    fn a_square_has_its_root_as_a_divisor_once() {
        assert_eq!(divisors(36), [1, 2, 3, 4, 6, 9, 12, 18, 36]);
    }
}
