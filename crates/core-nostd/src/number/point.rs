use core::{fmt, ops};

use super::Num;
use crate::{
    processor,
    profile::{FAVOURS_SPEED, IS_WIDE, inline_unless_small},
    wire::record,
};

record! {
    /// A place in the world, measured from its corner, or the way from one place to another.
    #[derive(Default, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    #[cfg_attr(feature = "defmt", derive(defmt::Format))]
    #[repr(C)]
    pub struct Point {
        /// Along the world's width.
        pub x: Num,
        /// Along the world's height.
        pub y: Num,
    }
}

/// A squared distance in Q32.32. In Q16.16 it would overflow at a distance of 182.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Square(u64);

impl Square {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const ANY: Self = Self(u64::MAX);

    /// That of the way from one coordinate to another.
    #[inline]
    pub(crate) fn between(from: Num, to: Num) -> Self {
        if !IS_WIDE {
            // A chip multiplies 32 bits at once.
            return Self(u64::from(from.to_bits().abs_diff(to.to_bits())).pow(2));
        }
        let side = i64::from(from.to_bits()) - i64::from(to.to_bits());
        Self(side.wrapping_mul(side) as u64)
    }

    /// For the two sides of a way inside a world, whose sum cannot overflow.
    #[inline]
    pub(crate) fn plus(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    /// Undoes [`Self::plus`].
    #[inline]
    pub(crate) fn minus(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }

    pub(crate) fn of(length: Num) -> Self {
        Self::of_sides(length.to_bits().unsigned_abs(), 0)
    }

    /// The next one above.
    pub(crate) fn just_over(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// That of a way of so many 65536ths. Past [`Num::MAX`] it only keeps their order.
    pub(crate) fn of_way(length: u64) -> Self {
        let most = Num::MAX.to_bits() as u64;
        Self(length.min(most).pow(2).saturating_add(length.saturating_sub(most)))
    }

    /// The sides are in 65536ths.
    pub(crate) fn of_sides(x: u32, y: u32) -> Self {
        Self(u64::from(x).pow(2).saturating_add(u64::from(y).pow(2)))
    }

    /// That of the last side of a right triangle, or zero if there is no such triangle.
    pub(crate) fn of_difference(hypotenuse: u32, side: u32) -> Self {
        Self(u64::from(hypotenuse).pow(2).saturating_sub(u64::from(side).pow(2)))
    }

    /// The distance, rounded down.
    pub(crate) fn root(self) -> Num {
        Num::from_wide_bits(self.wide_root())
    }

    /// [`Self::root`] in 65536ths, which does not saturate.
    #[inline]
    pub(crate) fn wide_root(self) -> i64 {
        (if FAVOURS_SPEED { processor::square_root(self.0) } else { root_by_bits(self.0) }) as i64
    }
}

/// [`u64::isqrt`], without its 1 KiB of code and tables.
fn root_by_bits(mut rest: u64) -> u64 {
    let (mut root, mut bit) = (0, 1 << 62);
    while bit > 0 {
        let trial = root + bit;
        root >>= 1;
        if rest >= trial {
            (rest, root) = (rest - trial, root + bit);
        }
        bit >>= 2;
    }
    root
}

impl Point {
    /// The world's corner, or no way at all.
    pub const ZERO: Self = Self::whole(0, 0);

    /// The point at `x`, `y`.
    pub fn new(x: impl Into<Num>, y: impl Into<Num>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    /// The point at whole coordinates, for a constant.
    pub const fn whole(x: i16, y: i16) -> Self {
        Self { x: Num::whole(x), y: Num::whole(y) }
    }

    /// The Euclidean distance, rounded down.
    pub fn distance(self, other: Self) -> Num {
        self.square_to(other).root()
    }

    /// Whether `other` is no further than `range`. This is exact.
    pub fn is_within(self, range: Num, other: Self) -> bool {
        range >= Num::ZERO && self.square_to(other) <= Square::of(range)
    }

    /// The place `fraction` of the way to `next`, for drawing between two ticks.
    pub fn interpolate(self, next: Self, fraction: f32) -> [f32; 2] {
        let mix = |from: Num, to: Num| libm::fmaf((to - from).to_f32(), fraction, from.to_f32());
        [mix(self.x, next.x), mix(self.y, next.y)]
    }

    /// The direction to `other` in radians, from the x axis towards the y axis, for drawing.
    pub fn facing(self, other: Self) -> f32 {
        libm::atan2f((other.y - self.y).to_f32(), (other.x - self.x).to_f32())
    }

    pub(crate) fn square_to(self, other: Self) -> Square {
        Square(
            Square::between(self.x, other.x).0.saturating_add(Square::between(self.y, other.y).0),
        )
    }

    inline_unless_small! {
        /// The nearest point of a world of this `size`.
        pub(crate) fn clamped_to(self, size: Self) -> Self {
            let clamp = |value: Num, side: Num| value.min(side).max(Num::ZERO);
            Self { x: clamp(self.x, size.x), y: clamp(self.y, size.y) }
        }
    }

    pub(crate) fn is_inside(self, size: Self) -> bool {
        self.clamped_to(size) == self
    }
}

impl ops::Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl ops::Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl ops::Mul<Num> for Point {
    type Output = Self;

    fn mul(self, factor: Num) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.x, self.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_roots_agree() {
        for root in (0..32).flat_map(|bit| [1 << bit, 3 << bit >> 2, u64::from(u32::MAX) >> bit]) {
            let square: u64 = root * root;
            for near in [square.saturating_sub(1), square, square + 1, square + 2 * root] {
                assert_eq!([root_by_bits(near), processor::square_root(near)], [near.isqrt(); 2]);
            }
        }
    }
}
