//! Decimal numbers that never pass through a float.

use std::fmt;

const PLACES: usize = 18;
const ONE: u128 = 10u128.pow(PLACES as u32);

/// A number from zero up, to 18 places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Decimal(u128);

pub(super) enum Unreadable {
    NotANumber,
    Negative,
}

impl Decimal {
    pub(super) const ZERO: Self = Self(0);
    /// The least amount that stays above zero in a Q16.16 meter, with room for thresholds.
    pub(super) const LEAST_AMOUNT: Self = Self(ONE / 10_000);
    /// The least rate that stays above zero in 32 fraction bits.
    pub(super) const LEAST_RATE: Self = Self(ONE / 1_000_000_000);

    pub(super) const fn whole(number: u32) -> Self {
        Self(number as u128 * ONE)
    }

    /// Saturates, and never rounds to zero, so that a check of the range catches both extremes.
    pub(super) fn parse(text: &str) -> Result<Self, Unreadable> {
        let text = text.trim();
        let unsigned = text.strip_prefix(['+', '-', '\u{2212}']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let exponent: i32 = exponent.parse().map_err(|_| Unreadable::NotANumber)?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = || whole.bytes().chain(fraction.bytes());
        if digits().next().is_none() || !digits().all(|digit| digit.is_ascii_digit()) {
            return Err(Unreadable::NotANumber);
        }
        if digits().all(|digit| digit == b'0') {
            return Ok(Self::ZERO);
        }
        if text.starts_with(['-', '\u{2212}']) {
            return Err(Unreadable::Negative);
        }
        let mut power = (whole.len() + PLACES) as i64 + i64::from(exponent);
        let mut sum = 0u128;
        for digit in digits() {
            power -= 1;
            let weight = u32::try_from(power).map_or(0, |power| 10u128.saturating_pow(power));
            sum = sum.saturating_add(weight.saturating_mul((digit - b'0').into()));
        }
        Ok(Self(sum.max(1)))
    }

    pub(super) fn to_whole(self) -> Option<u32> {
        u32::try_from(self.0 / ONE).ok().filter(|_| self.0.is_multiple_of(ONE))
    }

    pub(super) fn rounded_up(self) -> u128 {
        self.0.div_ceil(ONE)
    }

    pub(super) fn percent(self, percent: u8) -> Self {
        Self(self.0.saturating_mul(percent.into()) / 100)
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    /// Stops at zero.
    pub(super) fn minus(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    /// Rounded down to a multiple of [`Self::LEAST_AMOUNT`].
    pub(super) fn coarse(self) -> Self {
        Self(self.0 - self.0 % Self::LEAST_AMOUNT.0)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{}.{:0PLACES$}", self.0 / ONE, self.0 % ONE);
        f.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}
