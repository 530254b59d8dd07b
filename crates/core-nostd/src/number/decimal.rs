//! Decimal text, read with integers alone.

use core::fmt;

use crate::wire::plain_data;

plain_data! {
    /// Why a number, a rate or a duration could not be read.
    #[non_exhaustive]
    pub enum ParseError {
        /// It does not start with a decimal number.
        NotANumber,
        /// A rate or a duration other than 0 has no unit.
        MissingUnit,
        /// The unit is not one of tick, ms, s, min, h and day.
        UnknownUnit,
        /// A duration is below zero.
        Negative,
        /// It is past what its type can hold.
        TooLarge,
        /// It is not zero, but the nearest value of its type is.
        RoundsToNothing,
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotANumber => "is not a number",
            Self::MissingUnit => "has no unit",
            Self::UnknownUnit => "has an unknown unit, or one that does not fit",
            Self::Negative => "is negative",
            Self::TooLarge => "is too large",
            Self::RoundsToNothing => "is so small that it would round to nothing",
        })
    }
}

impl core::error::Error for ParseError {}

/// `digits * 10^exponent`, with its sign apart.
#[derive(Clone, Copy)]
pub(crate) struct Decimal {
    negative: bool,
    digits: u128,
    exponent: i32,
}

/// 22 digits hold any Q16.16 number exactly, and leave room to scale by 2^42.
const DIGITS_KEPT_BELOW: u128 = 10u128.pow(22);

impl Decimal {
    pub(crate) fn parse(text: &str) -> Result<Self, ParseError> {
        match Self::parse_front(text)? {
            (decimal, "") => Ok(decimal),
            _ => Err(ParseError::NotANumber),
        }
    }

    /// Reads the number at the front of `text`, and gives what follows it.
    pub(crate) fn parse_front(text: &str) -> Result<(Self, &str), ParseError> {
        let (negative, text) = split_sign(text);
        let (whole, text) = split_digits(text);
        let (fraction, text) = text.strip_prefix('.').map_or(("", text), split_digits);
        let (exponent, rest) = split_exponent(text);
        if whole.is_empty() && fraction.is_empty() {
            return Err(ParseError::NotANumber);
        }

        let mut decimal = Self { negative, digits: 0, exponent };
        for (digits, shift) in [(whole, 0), (fraction, -1)] {
            for digit in digits.bytes().filter(u8::is_ascii_digit) {
                let is_kept = decimal.digits < DIGITS_KEPT_BELOW;
                if is_kept {
                    decimal.digits = decimal.digits * 10 + u128::from(digit - b'0');
                }
                decimal.exponent = decimal.exponent.saturating_add(shift + i32::from(!is_kept));
            }
        }
        Ok((decimal, rest))
    }

    pub(crate) fn is_zero(self) -> bool {
        self.digits == 0
    }

    /// The integer nearest to `self * times / over`.
    pub(crate) fn nearest(self, times: u64, over: u64) -> Result<i64, ParseError> {
        let (dividend, divisor) = self.fraction(times, over)?;
        let size = dividend / divisor + u128::from(dividend % divisor >= divisor.div_ceil(2));
        if size == 0 && !self.is_zero() {
            return Err(ParseError::RoundsToNothing);
        }
        let size = i64::try_from(size).map_err(|_| ParseError::TooLarge)?;
        Ok(if self.negative { -size } else { size })
    }

    /// `self * times / over`, rounded up.
    pub(crate) fn ceiling(self, times: u64, over: u64) -> Result<u128, ParseError> {
        if self.negative && !self.is_zero() {
            return Err(ParseError::Negative);
        }
        let (dividend, divisor) = self.fraction(times, over)?;
        Ok(dividend.div_ceil(divisor))
    }

    fn fraction(self, times: u64, over: u64) -> Result<(u128, u128), ParseError> {
        if self.is_zero() {
            return Ok((0, 1));
        }
        let power = 10u128.saturating_pow(self.exponent.unsigned_abs());
        let (up, down) = if self.exponent < 0 { (1, power) } else { (power, 1) };
        let dividend = self.digits.checked_mul(up).and_then(|n| n.checked_mul(times.into()));
        // A saturated divisor still gives a quotient far below one half.
        Ok((dividend.ok_or(ParseError::TooLarge)?, down.saturating_mul(over.max(1).into())))
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix(['-', '\u{2212}']) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// Underscores may stand after the first digit, as in TOML.
fn split_digits(text: &str) -> (&str, &str) {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return ("", text);
    }
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
    text.split_at(text.len() - rest.len())
}

fn split_exponent(text: &str) -> (i32, &str) {
    let Some(signed) = text.strip_prefix(['e', 'E']) else { return (0, text) };
    let (negative, unsigned) = split_sign(signed);
    let (digits, rest) = split_digits(unsigned);
    if digits.is_empty() {
        return (0, text);
    }
    let size = digits
        .bytes()
        .filter(u8::is_ascii_digit)
        .fold(0i32, |size, digit| size.saturating_mul(10).saturating_add(i32::from(digit - b'0')));
    (if negative { -size } else { size }, rest)
}
