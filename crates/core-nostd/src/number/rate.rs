use core::{fmt, ops};

use fixed::types::I32F32;

use super::{Num, num::divide_to_nearest, shortest::Shortest};
use crate::wire::{blank, wire_as};

/// An amount for each tick, with 32 fraction bits. Arithmetic saturates.
///
/// A meter has only 16, so a rate is spread over the ticks by their number: some ticks give one
/// 65536th more than others, and nothing is lost however slow the rate is.
/// [`TickRate`](crate::TickRate) makes rates from seconds, minutes or text.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Rate(I32F32);

blank!(Rate = Rate::ZERO);
wire_as!(Rate: i64, Rate::to_bits, |bits| Some(Rate::from_bits(bits)));

impl Rate {
    /// No change.
    pub const ZERO: Self = Self(I32F32::ZERO);
    /// The fastest rate that the rules accept, either way: just under 32768 a tick.
    pub const MAX: Self = Self::per_tick(Num::MAX);

    /// Half a step of a meter. Sums of a rate start from it, so that they round to the nearest
    /// step, and five ticks at a fifth make a whole one.
    pub(crate) const HALF_STEP: u16 = 1 << 15;

    /// `amount` in each tick.
    pub const fn per_tick(amount: Num) -> Self {
        Self::from_bits((amount.to_bits() as i64) << 16)
    }

    /// The rate nearest to `amount` in each `ticks` ticks. Zero ticks count as 1.
    pub const fn ratio(amount: i32, ticks: u32) -> Self {
        Self::from_bits(divide_to_nearest((amount as i64) << 32, ticks as u64))
    }

    /// The rate that is `bits` / 2^32 a tick.
    pub const fn from_bits(bits: i64) -> Self {
        Self(I32F32::from_bits(bits))
    }

    /// The amount for each tick, times 2^32.
    pub const fn to_bits(self) -> i64 {
        self.0.to_bits()
    }

    /// The amount for each tick, for reports.
    pub fn to_f64(self) -> f64 {
        self.0.to_num()
    }

    /// The nearest number to the amount for one tick.
    pub(crate) const fn to_num(self) -> Num {
        Num::from_wide_bits(self.to_bits().saturating_add(Self::HALF_STEP as i64) >> 16)
    }

    /// Keeps it within [`Self::MAX`], either way.
    pub(crate) fn limited(self) -> Self {
        self.clamp(-Self::MAX, Self::MAX)
    }

    /// Changed by `percent`, with a factor that is never below zero.
    pub(crate) fn with_percent(self, percent: Num) -> Self {
        let hundredths = (percent + Num::whole(100)).max(Num::ZERO);
        Self((self.limited() * hundredths).0 / 100).limited()
    }

    /// `self * part / whole`, for `0 <= part < whole`.
    pub(crate) fn share(self, part: Num, whole: Num) -> Self {
        let bits = |num: Num| u64::from(num.to_bits().unsigned_abs());
        let share = (bits(part) << 32).div_ceil(bits(whole).max(1));
        Self(self.0.saturating_mul(I32F32::from_bits(share as i64)))
    }

    /// What it gives in the `ticks` ticks that end when the world is `age` ticks old.
    #[inline]
    pub(crate) fn over(self, ticks: u32, age: u32) -> Num {
        let bits = self.to_bits();
        let start = age.wrapping_sub(ticks) as u16;
        let carried = (bits as u16).wrapping_mul(start).wrapping_add(Self::HALF_STEP);
        let sum = bits.saturating_mul(ticks.into()).saturating_add(carried.into());
        Num::from_wide_bits(sum >> 16)
    }

    /// The whole units that it gives in the tick that ends when the world is `age` ticks old.
    ///
    /// The rate may have been rounded down by half its last bit. That half is given back, or the
    /// tenth unit of 10 a day would come just after the day.
    pub(crate) fn units_at(self, age: u64) -> u32 {
        let fraction = self.to_bits() as u32;
        let fraction = u64::from(fraction) << 32 | u64::from(fraction != 0) << 31;
        let carries = fraction.wrapping_mul(age) < fraction;
        ((self.to_bits() >> 32) as u32).wrapping_add(carries.into())
    }

    /// A rate that is not below the one that this was rounded from.
    pub(crate) fn rounded_up(self) -> Self {
        Self::from_bits(self.to_bits().saturating_add((self.to_bits() as u16 != 0).into()))
    }
}

impl ops::Add for Rate {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// Rounds down.
impl ops::Mul<Num> for Rate {
    type Output = Self;

    fn mul(self, factor: Num) -> Self {
        Self(self.0.saturating_mul(factor.0.into()))
    }
}

impl ops::Neg for Rate {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

/// Prints text that [`TickRate::rate`](crate::TickRate::rate) reads back as the same rate.
impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/tick", Shortest { bits: self.to_bits(), fraction_bits: 32 })
    }
}

impl fmt::Debug for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_of_ticks_gives_the_sum_of_its_ticks() {
        for rate in [Rate::ratio(1, 40), Rate::ratio(-1, 600), Rate::ratio(100, 5_184_000)] {
            for start in [0, 65_530, u32::MAX - 7] {
                let one_by_one =
                    (1..=97).fold(Num::ZERO, |sum, n| sum + rate.over(1, start.wrapping_add(n)));
                assert_eq!(rate.over(97, start.wrapping_add(97)), one_by_one);
            }
        }
    }

    #[test]
    fn whole_units_come_on_the_tick_that_completes_them() {
        let due = |age: &u64| Rate::ratio(6, 600).units_at(*age) == 1;
        assert!((1..=350).filter(due).eq([100, 200, 300]));
        for (units, day) in [(2, 864_000), (10, 5_184_000), (100, 5_184_000)] {
            let rate = Rate::ratio(units, day);
            assert_eq!((1..=day.into()).map(|age| rate.units_at(age)).sum::<u32>(), units as u32);
        }
        assert_eq!((1..=10).map(|age| Rate::ratio(5, 2).units_at(age)).sum::<u32>(), 25);
    }
}
