//! Which zones an agent is in, and how long that cannot change.

use crate::{
    Num, Point, Ticks, Zone,
    errand::Errand,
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

    /// Where so many moves lead, but for rounding. It is inside the world, as the end of the leg is.
    #[inline(always)]
    fn end(from: Point, velocity: Velocity, moves: i64) -> Point {
        let along = |from: Num, side: i32| {
            Num::from_bits(
                (i64::from(from.to_bits()) + ((i64::from(side) * moves) >> 8)).max(0) as i32
            )
        };
        Point { x: along(from.x, velocity.x), y: along(from.y, velocity.y) }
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
    #[inline]
    pub(super) fn zones_of(&self, agent: usize) -> (u16, Option<Ticks>) {
        if self.zones.is_empty() {
            return (0, None);
        }
        let (from, velocity) = (self.position[agent], self.velocity[agent]);
        let moves_left = self.moves_left[agent];
        let ahead =
            if self.is(agent, Flags::HOPPING) { 0 } else { moves_left.min(LOOK_AHEAD_MOVES) };
        let mut found = Findings { bits: 0, safe_moves: ahead.into() };

        let to = Way::end(from, velocity, ahead.into());
        let is_answered = self.each_zone_near([from, to], |zone| {
            self.weigh_zone(agent, zone, &mut found);
            true
        });
        if !is_answered {
            found = Findings { bits: 0, safe_moves: ahead.into() };
            self.search_along(agent, &Way::new(from, velocity), &mut found);
        }
        let Findings { bits, safe_moves } = found;
        (bits, (safe_moves < i64::from(moves_left)).then_some(Ticks(safe_moves as u32 + 1)))
    }

    #[inline(never)]
    fn weigh_zone(&self, agent: usize, zone: &Zone, found: &mut Findings) {
        let way = Way::new(self.position[agent], self.velocity[agent]);
        found.add(&way, zone, || self.derived.zone_bit(zone.buff));
    }

    /// Whether it is in no zone, and stays so all the way to where it strolls.
    #[inline]
    pub(crate) fn strolls_clear_of_zones(&self, agent: usize) -> bool {
        let Errand::Wander { to } = self.errand[agent] else { return false };
        self.in_zones[agent] == 0 && self.each_zone_near([self.position[agent], to], |_| false)
    }

    /// It keeps a buff for as long as it stays in any one zone that gives it. So those that it had
    /// are looked for where it stands, and only the others along its way.
    fn search_along(&self, agent: usize, way: &Way, found: &mut Findings) {
        for had in [true, false] {
            let wanted = |found: &Findings| match had {
                true => WantedZones {
                    centre: way.from,
                    radius: 0,
                    buffs: self.in_zones[agent] & !found.bits,
                },
                false => way.zones_ahead(found.safe_moves, !found.bits),
            };
            self.search_zones(wanted(found), &mut |still_wanted, zone, bit| {
                found.add(way, zone, || bit);
                *still_wanted = wanted(found);
            });
        }
    }
}

/// What the zones so far mean for a walker.
struct Findings {
    /// Its bits of `in_zones`.
    bits: u16,
    /// So many moves cross no edge.
    safe_moves: i64,
}

impl Findings {
    #[inline(always)]
    fn add(&mut self, way: &Way, zone: &Zone, bit: impl FnOnce() -> u16) {
        if way.from.is_within(zone.radius, zone.at) {
            self.bits |= bit();
        }
        if self.safe_moves > 0 {
            self.safe_moves = self.safe_moves.min(way.safe_moves(zone));
        }
    }
}
