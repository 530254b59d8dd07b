//! The arithmetic of walking in a straight line.

use super::Stretch;
use crate::{Num, Point, Rate, number::Square, state::Velocity, wire::Blank};

/// The length of one move, with 24 fraction bits.
#[derive(Clone, Copy)]
pub(crate) struct Pace(u64);

/// The fraction bits that a velocity has beyond those of a position.
const EXTRA_BITS: u32 = 8;

/// The fastest pace that a [`Velocity`] holds with room to spare: 64 a tick.
const FASTEST_VELOCITY: u64 = 64 << 24;

/// How far rounding can leave an agent from the ideal line, in 65536ths.
const ROUNDING: u64 = 2;

impl Pace {
    /// Rounds up, so that 3 at 0.3 a tick takes ten ticks and not eleven.
    pub(crate) fn of(speed: Rate) -> Self {
        Self((speed.limited().to_bits().max(0) as u64).div_ceil(1 << 8))
    }

    pub(crate) fn is_zero(self) -> bool {
        self.0 == 0
    }

    /// On a ground of this speed.
    pub(crate) fn times(self, factor: Num) -> Self {
        let fastest = bits(Num::MAX) << EXTRA_BITS;
        Self((self.0 * bits(factor)).div_ceil(1 << 16).min(self.0.max(fastest)))
    }

    /// The length of one move, rounded up.
    pub(super) fn stride(self) -> Num {
        Num::from_wide_bits(self.0.div_ceil(1 << EXTRA_BITS) as i64)
    }

    /// A distance that so many moves are sure to cover.
    pub(crate) fn covers(self, moves: u64) -> Num {
        let bits = (self.0.saturating_mul(moves) >> EXTRA_BITS) as i64;
        // A slanted velocity is rounded down, by less than 2^-23 a move.
        let shortfall = (moves >> 7).saturating_add(2 * ROUNDING) as i64;
        Num::from_wide_bits((bits - shortfall).max(0))
    }

    /// Whether one move covers the way from `from` to `to`, rounded down. It takes no root.
    fn passes(self, from: Point, to: Point) -> bool {
        from.square_to(to) < Square::of_sides(((self.0 >> EXTRA_BITS) + ROUNDING + 1) as u32, 0)
    }
}

/// Moves along one straight line.
pub(crate) struct Leg {
    pub(crate) velocity: Velocity,
    pub(crate) moves: u16,
    /// It is one move that [`hop`] makes: the last to the very spot, or a very long one.
    pub(crate) is_hop: bool,
}

impl Leg {
    /// The moves from `from` that end within `range` of `to`, or short of it, and never past `to`.
    #[inline]
    pub(crate) fn plan(from: Point, Stretch { to, range, pace }: Stretch) -> Self {
        if pace.passes(from, to) || pace.0 > FASTEST_VELOCITY {
            return Self { velocity: Velocity::BLANK, moves: 1, is_hop: true };
        }
        let distance = bits(from.distance(to));
        let to_range = distance.saturating_sub(bits(range) + ROUNDING) << EXTRA_BITS;
        let moves = to_range.div_ceil(pace.0).min((distance << EXTRA_BITS) / pace.0);
        let part = |side: Num| (i64::from(side.to_bits()) * pace.0 as i64 / distance as i64) as i32;
        Self {
            velocity: Velocity { x: part(to.x - from.x), y: part(to.y - from.y) },
            moves: moves.clamp(1, u16::MAX.into()) as u16,
            is_hop: false,
        }
    }

    /// The furthest that so many moves from `from` lead, whichever tick they start in.
    pub(crate) fn furthest(&self, from: Point, moves: u16) -> Point {
        let along = |from: Num, velocity: i32| {
            let carried = if velocity > 0 { (1 << EXTRA_BITS) - 1 } else { 0 };
            from + Num::from_wide_bits(
                (i64::from(velocity) * i64::from(moves) + carried) >> EXTRA_BITS,
            )
        };
        Point { x: along(from.x, self.velocity.x), y: along(from.y, self.velocity.y) }
    }
}

/// Where one move from `from` towards `to` ends.
#[inline]
pub(crate) fn hop(from: Point, Stretch { to, pace, .. }: Stretch) -> Point {
    let distance = if pace.passes(from, to) { Num::ZERO } else { from.distance(to) };
    // A distance saturates, so the very fastest pace covers every one.
    if bits(distance) <= (pace.0 >> EXTRA_BITS) + ROUNDING {
        return to;
    }
    let length = Num::from_wide_bits((pace.0 >> EXTRA_BITS) as i64);
    let advance = |from: Num, to: Num| from + (to - from).scaled(length, distance);
    Point { x: advance(from.x, to.x), y: advance(from.y, to.y) }
}

/// Gives the 65536ths that a velocity moves in the tick after `age`. The extra bits are spread over
/// the ticks by their number, like a rate.
#[inline]
pub(super) fn one_move(age: u8) -> impl Fn(i32) -> i32 {
    // If the compiler sees that only a byte of the product counts, it shuffles bytes at a loss.
    let (age, low_byte) = (i32::from(age), core::hint::black_box(0xff));
    move |velocity| {
        velocity.wrapping_add((i32::from(velocity as i16) * age) & low_byte) >> EXTRA_BITS
    }
}

/// The sum of [`one_move`] over the `moves` ticks after `age`.
pub(crate) fn displacement(velocity: i32, age: u8, moves: u16) -> i64 {
    let carried = i64::from((velocity as u8).wrapping_mul(age));
    (i64::from(velocity) * i64::from(moves) + carried) >> EXTRA_BITS
}

fn bits(length: Num) -> u64 {
    length.to_bits().unsigned_abs().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_displacement_is_the_sum_of_its_moves() {
        for velocity in [1, -1, 85, -5_033_165, 1 << 30] {
            for age in [0, 1, 200, 255u8] {
                let moves = (0..300u16).map(|n| one_move(age.wrapping_add(n as u8))(velocity));
                assert_eq!(moves.map(i64::from).sum::<i64>(), displacement(velocity, age, 300));
            }
        }
    }
}
