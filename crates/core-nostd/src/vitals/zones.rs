//! Which zones an agent is in, and how long that cannot change.

use crate::{
    Num, Point, Ticks, Zone,
    index::WantedZones,
    number::Square,
    profile::FAVOURS_SPEED,
    state::{Flags, Sim, Velocity},
};

/// How many moves ahead one search for zones reaches.
const LOOK_AHEAD_MOVES: u16 = 256;

/// How far rounding can put a walker from where its line says, in 65536ths.
const ROUNDING: i64 = 8;

/// A walker's straight way.
struct Way {
    from: Point,
    velocity: Velocity,
    /// The length of the velocity, rounded up. In a small build it may be more.
    speed: i64,
}

impl Way {
    fn new(from: Point, velocity: Velocity) -> Self {
        let [x, y] = [velocity.x, velocity.y].map(i32::unsigned_abs);
        let speed = match !FAVOURS_SPEED || x == 0 || y == 0 {
            true => i64::from(x) + i64::from(y),
            false => Square::of_sides(x, y).wide_root(),
        };
        Self { from, velocity, speed: speed + 1 }
    }

    /// The zones with one of `buffs` that so many moves may lead into.
    fn zones_ahead(&self, moves: i64, buffs: u16) -> WantedZones {
        let halfway =
            |from: Num, side: i32| from + Num::from_wide_bits((i64::from(side) * moves) >> 9);
        let centre = Point {
            x: halfway(self.from.x, self.velocity.x),
            y: halfway(self.from.y, self.velocity.y),
        };
        WantedZones { centre, radius: (((self.speed * moves) >> 9) + ROUNDING) as u32, buffs }
    }

    /// [`Self::safe_moves`], whichever way it goes, by the squares around and inside the zone.
    fn roughly_safe_moves(&self, zone: &Zone) -> i64 {
        let side = |from: Num, to: Num| from.to_bits().abs_diff(to.to_bits());
        let (x, y) = (side(self.from.x, zone.at.x), side(self.from.y, zone.at.y));
        let radius = zone.radius.to_bits() as u32;
        let gap = x.max(y).saturating_sub(radius) + radius.saturating_sub(x.saturating_add(y));
        (gap.saturating_sub(ROUNDING as u32) / ((self.speed >> 8) as u32 + 1)).into()
    }

    /// A number of moves that are sure to leave it on its side of the zone's edge.
    fn safe_moves(&self, zone: &Zone) -> i64 {
        if !FAVOURS_SPEED {
            return self.roughly_safe_moves(zone);
        }
        let [x, y] = [zone.at.x - self.from.x, zone.at.y - self.from.y];
        let [x, y, vx, vy] =
            [x.to_bits(), y.to_bits(), self.velocity.x, self.velocity.y].map(i64::from);
        let (along, across) =
            ((x * vx + y * vy) / self.speed, (x * vy - y * vx).abs() / self.speed);
        // The edge is taken as a band, wide enough for all that was rounded.
        let slack = 2 * (x.abs() + y.abs()) / self.speed + ROUNDING;
        let radius = i64::from(zone.radius.to_bits());
        if across > radius + slack {
            return i64::MAX;
        }
        if slack > radius {
            return self.roughly_safe_moves(zone);
        }
        let half_chord =
            |radius: i64| Square::of_difference(radius as u32, across as u32).wide_root();
        let (outer, inner) = (half_chord(radius + slack) + 1, half_chord(radius - slack));
        let clear = match along {
            _ if along < -outer => return i64::MAX,
            _ if along.abs() < inner => along + inner,
            _ => along - outer,
        };
        (clear.max(0) << 8) / self.speed
    }
}

impl Sim<'_> {
    /// The agent's bits of `in_zones` for where it is now, and the time after which it may have
    /// crossed the edge of a zone, if that is before the end of its leg.
    pub(super) fn zones_of(&self, agent: usize) -> (u16, Option<Ticks>) {
        if self.zones.is_empty() {
            return (0, None);
        }
        let (from, velocity) = (self.position[agent], self.velocity[agent]);
        let moves = i64::from(self.moves_left[agent].min(LOOK_AHEAD_MOVES));
        let way = Way::new(from, velocity);
        let (mut bits, mut safe_moves) =
            (0, if self.is(agent, Flags::HOPPING) { 0 } else { moves });

        // It keeps a buff for as long as it stays in any one zone that gives it. So those that it had
        // are looked for where it stands, and only the others along its way.
        for had in [true, false] {
            let wanted = |moves, bits: u16| match had {
                true => {
                    WantedZones { centre: from, radius: 0, buffs: self.in_zones[agent] & !bits }
                }
                false => way.zones_ahead(moves, !bits),
            };
            self.search_zones(wanted(safe_moves, bits), &mut |still_wanted, zone, bit| {
                if from.is_within(zone.radius, zone.at) {
                    bits |= bit;
                }
                if safe_moves > 0 {
                    safe_moves = safe_moves.min(way.safe_moves(zone));
                }
                *still_wanted = wanted(safe_moves, bits);
            });
        }
        (
            bits,
            (safe_moves < i64::from(self.moves_left[agent]))
                .then_some(Ticks(safe_moves as u32 + 1)),
        )
    }
}
