//! Comparing two amounts, so that the figures in a warning bear out its words.

use std::cmp::Ordering;

/// Amounts this close, as a share, were meant to be equal: rates and numbers are read rounded.
const TOLERANCE: f64 = 1e-4;

const LEAST_DIGITS: usize = 3;

/// How `a` stands to `b`, and both with the fewest digits that show it.
pub(super) fn compare(a: f64, b: f64) -> (Ordering, f64, f64) {
    if (a - b).abs() <= TOLERANCE * a.abs().min(b.abs()) {
        return (Ordering::Equal, rounded(a, LEAST_DIGITS), rounded(a, LEAST_DIGITS));
    }
    let mut figures = (LEAST_DIGITS..=f64::DIGITS as usize).map(|n| (rounded(a, n), rounded(b, n)));
    let (a, b) = figures.find(|(a, b)| a != b).unwrap_or((a, b));
    (a.total_cmp(&b), a, b)
}

/// A whole part keeps all its digits.
fn rounded(number: f64, digits: usize) -> f64 {
    let decimals = digits - 1;
    if number.abs() >= 10f64.powi(decimals as i32) {
        return number.round();
    }
    format!("{number:.decimals$e}").parse().unwrap_or(number)
}
