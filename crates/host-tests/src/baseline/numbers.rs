//! Places and rates, as plain integers.

use thorp_core::Point;

/// In 65536ths.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) x: i32,
    pub(super) y: i32,
}

impl Place {
    pub(super) fn square_to(self, other: Self) -> u64 {
        square(self.x - other.x) + square(self.y - other.y)
    }

    pub(super) fn is_within(self, range: i32, other: Self) -> bool {
        self.square_to(other) <= square(range)
    }
}

impl From<Point> for Place {
    fn from(point: Point) -> Self {
        Self { x: point.x.to_bits(), y: point.y.to_bits() }
    }
}

impl From<Place> for [i32; 2] {
    fn from(place: Place) -> Self {
        [place.x, place.y]
    }
}

pub(super) fn square(length: i32) -> u64 {
    i64::from(length).pow(2) as u64
}

/// `amount` or zero. It leaves no branch in a loop.
pub(super) fn only_if(is_so: bool, amount: i32) -> i32 {
    -i32::from(is_so) & amount
}

/// The square root, rounded down. That of floats is quicker than `isqrt`, and at most one too high.
pub(super) fn root(square: u64) -> i64 {
    let root = (square as i64 as f64).sqrt() as i64;
    root - i64::from(root * root > square as i64)
}

/// The 65536ths that `rate`, in 2^-32 a tick, gives in the `ticks` ticks up to `now`.
// Inlined, it has the loops that use it work in 64 bits.
#[inline(never)]
pub(super) fn paid(rate: i64, ticks: u32, now: u32) -> i32 {
    let total = |tick: u32| (i128::from(rate) * i128::from(tick) + (1 << 15)) >> 16;
    (total(now) - total(now - ticks)) as i32
}

/// The most that `paid` gives for any `ticks` ticks, or zero if it takes.
pub(super) fn most_paid(rate: i64, ticks: u32) -> u32 {
    (rate.max(0) as u64 * u64::from(ticks)).div_ceil(1 << 16) as u32
}
