use core::{fmt, ops};

use fixed::types::I32F32;

use super::{Num, num::divide_to_nearest, shortest::Shortest};
use crate::{
    Ticks,
    profile::inline_unless_small,
    wire::{blank, wire_as},
};

/// An amount for each tick, with 32 fraction bits. Arithmetic saturates.
///
/// A meter has only 16, so a rate is spread over the ticks by their number: some ticks give one
/// 65536th more than others, and nothing is lost however slow the rate is.
/// [`TickRate`](crate::TickRate) makes rates from seconds, minutes or text.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rate(I32F32);

blank!(Rate = Rate::ZERO);
wire_as!(Rate: i64, Rate::to_bits, |bits| Some(Rate::from_bits(bits)), displayed);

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

    /// The amount for one tick, rounded down. It undoes [`Self::per_tick`].
    pub(crate) const fn floor_num(self) -> Num {
        Num::from_bits((self.to_bits() >> 16) as i32)
    }

    inline_unless_small! {
        /// Keeps it within [`Self::MAX`], either way.
        pub(crate) fn limited(self) -> Self {
            Self::from_bits(self.to_bits().clamp(-Self::MAX.to_bits(), Self::MAX.to_bits()))
        }
    }

    /// Multiplied by a factor that is mostly 1, within [`Self::MAX`].
    #[inline]
    pub(crate) fn times(self, factor: Num) -> Self {
        if factor == Num::ONE { self } else { (self * factor).limited() }
    }

    /// Changed by `percent`, with a factor that is never below zero.
    pub(crate) fn with_percent(self, percent: Num) -> Self {
        if percent == Num::ZERO {
            return self.limited();
        }
        let hundredths = (percent + Num::whole(100)).max(Num::ZERO);
        Self((self.limited() * hundredths).0 / 100).limited()
    }

    /// `part / whole` in 2^-32, rounded up, for `0 <= part < whole`.
    #[inline(always)]
    fn quotient(part: Num, whole: Num) -> u32 {
        let (part, whole) = (part.to_bits() as u32, (whole.to_bits() as u32).max(1));
        // A chip divides 32 bits at once, and 64 one at a time.
        if !crate::profile::IS_WIDE && whole as u16 == 0 {
            let whole = whole >> 16;
            ((part / whole) << 16) + ((part % whole) << 16).div_ceil(whole)
        } else {
            ((u64::from(part) << 32 | u64::from(whole - 1)) / u64::from(whole)) as u32
        }
    }

    /// What is left of it with `energy`: all from `tired_below` on, and below that in proportion.
    /// Neither it nor `energy` is negative.
    #[inline]
    pub(crate) fn when_tired(self, energy: Num, tired_below: Num) -> Self {
        if energy >= tired_below {
            return self;
        }
        let share = Self::quotient(energy, tired_below);
        let (high, low) = (self.to_bits() >> 32, u64::from(self.to_bits() as u32));
        Self::from_bits(high * i64::from(share) + ((low * u64::from(share)) >> 32) as i64)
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

    /// [`Self::over`] one tick, for a rate within [`Self::MAX`], which cannot overflow.
    #[inline(always)]
    pub(crate) fn in_tick(self, age: u32) -> Num {
        let carries = Self::carries(self.to_bits() as u16, age as u16);
        Num::from_bits(self.floor_num().to_bits().wrapping_add(carries.into()))
    }

    /// Whether so many 65536ths of a step in each tick add up to one more step at `age`.
    #[inline(always)]
    pub(crate) fn carries(fraction: u16, age: u16) -> bool {
        fraction.wrapping_mul(age).wrapping_add(Self::HALF_STEP) < fraction
    }

    /// The whole units that it gives in the tick that ends when the world is `age` ticks old.
    ///
    /// The rate may have been rounded down by half its last bit. That half is given back, or the
    /// tenth unit of 10 a day would come just after the day.
    pub(crate) fn units_at(self, age: u64) -> u32 {
        let fraction = self.unit_fraction();
        let carries = fraction.wrapping_mul(age) < fraction;
        ((self.to_bits() >> 32) as u32).wrapping_add(carries.into())
    }

    /// The time from `age` to the next tick in which [`Self::units_at`] is above zero, for a rate
    /// above zero.
    pub(crate) fn next_unit_after(self, age: u64) -> Ticks {
        if self.to_bits() >> 32 != 0 {
            return Ticks(1);
        }
        let fraction = self.unit_fraction();
        Ticks(((!fraction.wrapping_mul(age) / fraction.max(1)) as u32).saturating_add(1))
    }

    /// In 2^-64, with the half bit of [`Self::units_at`].
    fn unit_fraction(self) -> u64 {
        let fraction = self.to_bits() as u32;
        u64::from(fraction) << 32 | u64::from(fraction != 0) << 31
    }

    /// A rate that is not below the one that this was rounded from. It is within [`Self::MAX`].
    pub(crate) fn rounded_up(self) -> Self {
        Self::from_bits(self.to_bits().wrapping_add((self.to_bits() as u16 != 0).into()))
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

    #[inline]
    fn mul(self, factor: Num) -> Self {
        if factor == Num::ONE {
            return self;
        }
        // Two products of 32 bits, where `fixed` would widen both sides and take four.
        let factor = i64::from(factor.to_bits());
        let low = i64::from(self.to_bits() as u32) * factor;
        let high = (self.to_bits() >> 32) * factor + (low >> 32);
        Self::from_bits(match high >> 47 {
            -1 | 0 => high << 16 | i64::from(low as u32 >> 16),
            ..0 => i64::MIN,
            _ => i64::MAX,
        })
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

/// Logs the amount for each tick.
#[cfg(feature = "defmt")]
impl defmt::Format for Rate {
    fn format(&self, f: defmt::Formatter<'_>) {
        super::log_decimal(f, self.to_bits());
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

    /// Bits of every length, and their neighbours.
    fn samples(most_bits: u32) -> impl Iterator<Item = i64> + Clone {
        let dice = |n: u32| crate::random(7, n.into(), 0) as i64;
        (64 - most_bits..64).flat_map(move |shift| {
            [i64::MAX >> shift, i64::MIN >> shift, dice(shift) >> shift, 1 << (63 - shift) >> 1]
        })
    }

    #[test]
    fn one_tick_is_a_span_of_one() {
        for rate in samples(48).map(|bits| Rate::from_bits(bits).limited()) {
            for age in samples(64).map(|bits| bits as u32) {
                assert_eq!(rate.in_tick(age), rate.over(1, age));
            }
        }
    }

    #[test]
    fn a_product_is_that_of_fixed() {
        for rate in samples(64).map(Rate::from_bits) {
            for factor in samples(32).map(|bits| Num::from_bits(bits as i32)) {
                assert_eq!((rate * factor).0, rate.0.saturating_mul(factor.0.into()));
            }
        }
    }

    #[test]
    fn a_tired_rate_is_a_product_with_the_quotient_rounded_up() {
        let sizes = || samples(32).chain([50 << 16, 32767 << 16]).filter(|&bits| bits >= 0);
        for rate in samples(48).filter(|&bits| bits >= 0).map(Rate::from_bits) {
            for whole in sizes().filter(|&whole| whole > 0) {
                for part in sizes().chain([whole - 1]).filter(|&part| part < whole) {
                    let share = ((part as u64) << 32).div_ceil(whole as u64);
                    let [part, whole] = [part, whole].map(|bits| Num::from_bits(bits as i32));
                    assert_eq!(
                        rate.when_tired(part, whole).0,
                        rate.0 * I32F32::from_bits(share as i64)
                    );
                }
            }
        }
    }

    #[test]
    fn the_next_unit_comes_when_it_is_said_to() {
        for rate in samples(40).filter(|&bits| bits > 1 << 20).map(Rate::from_bits) {
            for age in [0, 1, 599, u64::from(u32::MAX), u64::MAX - 2] {
                let next = (1..).find(|&ticks| rate.units_at(age.wrapping_add(ticks)) > 0);
                assert_eq!(Some(rate.next_unit_after(age).0.into()), next, "{rate} at {age}");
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
