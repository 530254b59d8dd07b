use core::{fmt, ops, str::FromStr};

use fixed::types::I16F16;

use super::{Decimal, ParseError, shortest::Shortest};
use crate::{
    profile::inline_unless_small,
    wire::{blank, wire_as},
};

/// A Q16.16 number: a meter, a coordinate, a distance or a factor. Arithmetic saturates.
///
/// ```
/// use thorp_core::Num;
///
/// let half: Num = "0.5".parse()?;
/// assert_eq!(Num::from(7) * half, Num::ratio(7, 2));
/// assert_eq!(Num::MAX + half, Num::MAX);
/// # Ok::<(), thorp_core::ParseError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Num(pub(super) I16F16);

blank!(Num = Num::ZERO);
wire_as!(Num: i32, Num::to_bits, |bits| Some(Num::from_bits(bits)), displayed);

impl Num {
    /// 0.
    pub const ZERO: Self = Self(I16F16::ZERO);
    /// 1.
    pub const ONE: Self = Self(I16F16::ONE);
    /// The step between two numbers, 1/65536.
    pub const DELTA: Self = Self(I16F16::DELTA);
    /// The lowest number, -32768.
    pub const MIN: Self = Self(I16F16::MIN);
    /// The highest number, just under 32768.
    pub const MAX: Self = Self(I16F16::MAX);

    /// A whole number.
    pub const fn whole(value: i16) -> Self {
        Self::from_bits((value as i32) << 16)
    }

    /// The number nearest to a fraction. A zero denominator counts as 1.
    pub const fn ratio(numerator: i32, denominator: u32) -> Self {
        Self::from_wide_bits(divide_to_nearest((numerator as i64) << 16, denominator as u64))
    }

    /// The number that is `bits` 65536ths.
    pub const fn from_bits(bits: i32) -> Self {
        Self(I16F16::from_bits(bits))
    }

    /// How many 65536ths it is.
    pub const fn to_bits(self) -> i32 {
        self.0.to_bits()
    }

    /// The nearest `f32`, for drawing.
    #[inline]
    pub fn to_f32(self) -> f32 {
        // `fixed` gives the same, but converts in software.
        self.to_bits() as f32 / 65536.0
    }

    /// The same number, exactly, for reports.
    pub fn to_f64(self) -> f64 {
        self.0.to_num()
    }

    /// It without its sign.
    #[must_use]
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// The highest whole number that is not above it.
    #[must_use]
    pub const fn floor(self) -> Self {
        Self(self.0.floor())
    }

    inline_unless_small! {
        pub(crate) const fn from_wide_bits(bits: i64) -> Self {
            if bits > i32::MAX as i64 {
                Self::MAX
            } else if bits < i32::MIN as i64 {
                Self::MIN
            } else {
                Self::from_bits(bits as i32)
            }
        }
    }

    inline_unless_small! {
        /// `self * numerator / denominator`, with no rounding in between.
        pub(crate) fn scaled(self, numerator: Self, denominator: Self) -> Self {
            let product = i64::from(self.to_bits()) * i64::from(numerator.to_bits());
            Self::from_wide_bits(product / i64::from(denominator.to_bits().max(1)))
        }
    }
}

/// Halves round away from zero. A zero divisor counts as 1.
pub(super) const fn divide_to_nearest(dividend: i64, divisor: u64) -> i64 {
    let divisor = if divisor == 0 { 1 } else { divisor };
    let size = ((dividend.unsigned_abs() + divisor / 2) / divisor) as i64;
    if dividend < 0 { size.wrapping_neg() } else { size }
}

impl From<i16> for Num {
    fn from(value: i16) -> Self {
        Self::whole(value)
    }
}

impl ops::Add for Num {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl ops::Sub for Num {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

/// Rounds down.
impl ops::Mul for Num {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(self.0.saturating_mul(other.0))
    }
}

/// Rounds towards zero. Division by zero saturates, and zero divided by zero is zero.
impl ops::Div for Num {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let dividend = i64::from(self.to_bits()) << 16;
        let quotient = dividend.checked_div(other.to_bits().into());
        Self::from_wide_bits(quotient.unwrap_or(dividend.signum() * i64::MAX))
    }
}

impl ops::Neg for Num {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

/// Reads decimal text such as `-12.5` or `1e3` exactly, and rounds it to the nearest number.
impl FromStr for Num {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let bits = Decimal::parse(text.trim())?.nearest(1 << 16, 1)?;
        i32::try_from(bits).map(Self::from_bits).map_err(|_| ParseError::TooLarge)
    }
}

/// Prints the shortest decimal that reads back as the same number.
impl fmt::Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match f.precision() {
            Some(_) => fmt::Display::fmt(&self.0, f),
            None => {
                fmt::Display::fmt(&Shortest { bits: self.to_bits().into(), fraction_bits: 16 }, f)
            }
        }
    }
}

/// Logs nine decimals.
#[cfg(feature = "defmt")]
impl defmt::Format for Num {
    fn format(&self, f: defmt::Formatter<'_>) {
        super::log_decimal(f, i64::from(self.to_bits()) << 16);
    }
}

impl fmt::Debug for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
