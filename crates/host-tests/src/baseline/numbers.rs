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
    u64::from(length.unsigned_abs()).pow(2)
}

/// The 65536ths that `rate`, in 2^-32 a tick, gives in the `ticks` ticks up to `now`.
pub(super) fn paid(rate: i64, ticks: u32, now: u32) -> i32 {
    let total = |tick: u32| (i128::from(rate) * i128::from(tick) + (1 << 15)) >> 16;
    (total(now) - total(now - ticks)) as i32
}
