//! Zones: what they do to a walk, which of them are hazards, and the way out of one.

use super::forecast::{Body, Forecast, Place, Rates};
use crate::{
    BuffId, Num, Point, Rate, Stat, Zone, index::WantedZones, number::Square, rules::StatSet,
};

/// The stats that [`Rates`] are made from, but for rest.
const OF_A_WALK: StatSet = StatSet::of(Stat::Speed)
    .and(StatSet::of(Stat::SatiationRate))
    .and(StatSet::of(Stat::ActiveHealth));

/// The directions in which a way out is looked for, with their opposites.
const BEARINGS: [[i16; 2]; 8] = [[1, 0], [2, 1], [1, 1], [1, 2], [0, 1], [-1, 2], [-1, 1], [-2, 1]];

/// How many hazards in a row a way out may pass through.
const MOST_IN_A_ROW: usize = 4;

/// A straight line from a point.
struct Ray {
    from: Point,
    /// Another point on it, and how far that is.
    through: Point,
    distance: Num,
}

impl Ray {
    fn new(from: Point, through: Point) -> Self {
        Self { from, through, distance: from.distance(through) }
    }

    fn at(&self, length: Num) -> Point {
        self.from.towards(self.through, length, self.distance)
    }

    /// How far along it a zone begins and ends.
    fn span(&self, zone: &Zone) -> [Num; 2] {
        let side =
            |to: Point| [to.x - self.from.x, to.y - self.from.y].map(|it| i64::from(it.to_bits()));
        let ([x, y], [dx, dy]) = (side(zone.at), side(self.through));
        let distance = i64::from(self.distance.to_bits()).max(1);
        let (along, across) = ((x * dx + y * dy) / distance, (x * dy - y * dx).abs() / distance);
        let across = across.try_into().unwrap_or(u32::MAX);
        let half = Square::of_difference(zone.radius.to_bits() as u32, across).wide_root();
        [along - half, along + half].map(Num::from_wide_bits)
    }
}

impl Forecast<'_, '_> {
    /// The buffs that zones give, each with its bit of `in_zones`.
    fn zone_buffs(&self) -> impl Iterator<Item = (u16, BuffId)> + Clone {
        let buffs = self.state.derived.zone_buffs.iter().map_while(|&buff| buff);
        buffs.enumerate().map(|(bit, buff)| (1 << bit, buff))
    }

    fn zone_bits(&self, is_meant: impl Fn(BuffId) -> bool) -> u16 {
        self.zone_buffs().filter(|&(_, buff)| is_meant(buff)).fold(0, |bits, (bit, _)| bits | bit)
    }

    fn buffs_of(&self, bits: u16) -> heapless::Vec<BuffId, { Zone::MOST_BUFFS + 1 }> {
        self.zone_buffs().filter(|(bit, _)| bits & bit != 0).map(|(_, buff)| buff).collect()
    }

    fn rates_in(&self, bits: u16) -> Rates {
        if bits == 0 { self.rates } else { self.state.rates(self.agent, &self.buffs_of(bits)) }
    }

    pub(super) fn lowers(&self, buff: BuffId, stat: Stat) -> bool {
        let buff = &self.state.buffs[buff.index()];
        buff.flat[stat as usize] < Rate::ZERO || buff.percent_of(stat) < Num::ZERO
    }

    /// Its speed in every zone that slows it, and with one `more` buff.
    pub(super) fn slowest_speed(&self, more: Option<BuffId>) -> Rate {
        let mut buffs = self.buffs_of(self.zone_bits(|buff| self.lowers(buff, Stat::Speed)));
        buffs.extend(more);
        let factor = self.state.stat_outside(self.agent, Stat::Speed, &buffs).to_num();
        self.state.kind(self.agent).walk.times(factor).min(self.rates.speed)
    }

    /// The zones that harm it, make it hungrier, hold it fast or keep it from resting.
    pub(super) fn hazards(&self) -> u16 {
        let (state, agent) = (self.state, self.agent);
        self.zone_bits(|buff| {
            // Most buffs are ruled out without working out the rates.
            let changed = state.buff_stats[buff.index()];
            let stops = changed.contains(Stat::Speed)
                && state.stat_outside(agent, Stat::Speed, &[buff]) == Rate::ZERO;
            let is_suspect = stops
                || changed.contains(Stat::ActiveHealth)
                || changed.contains(Stat::SatiationRate)
                || self.lowers(buff, Stat::Rest)
                || self.lowers(buff, Stat::RestMultiplier);
            is_suspect && self.is_hazard(&state.rates(agent, &[buff]))
        })
    }

    fn is_hazard(&self, inside: &Rates) -> bool {
        let stops = |inside: Rate, outside: Rate| inside == Rate::ZERO && outside > Rate::ZERO;
        inside.harm > self.rates.harm
            || inside.hunger > self.rates.hunger
            || stops(inside.speed, self.rates.speed)
            || stops(inside.rest, self.rates.rest)
    }

    /// Shows `visit` each zone of the `bits` that `at` is in, with its bit.
    fn each_zone_at(&self, at: Point, bits: u16, mut visit: impl FnMut(&Zone, u16)) {
        let wanted = WantedZones { centre: at, radius: 0, buffs: bits };
        self.state.search_zones(wanted, &mut |_, zone, bit| visit(zone, bit));
    }

    fn bits_at(&self, at: Point, among: u16) -> u16 {
        let mut bits = 0;
        self.each_zone_at(at, among, |_, bit| bits |= bit);
        bits
    }

    /// The rates of one who stands there. Only hazards count.
    pub(super) fn rates_at(&self, at: Point) -> Rates {
        self.rates_in(self.bits_at(at, self.hazards))
    }

    pub(super) fn is_hazard_at(&self, at: Point) -> bool {
        self.bits_at(at, self.hazards) != 0
    }

    /// Whether zones take all its productivity, at a place that is only worked out if any might.
    pub(super) fn stops_work_at(&self, at: impl FnOnce() -> Point) -> bool {
        let among = self.zone_bits(|buff| self.lowers(buff, Stat::Productivity));
        among != 0 && {
            let buffs = self.buffs_of(self.bits_at(at(), among));
            self.state.stat_outside(self.agent, Stat::Productivity, &buffs) == Rate::ZERO
        }
    }

    /// For each bit of `in_zones` among `bits`, how much of a straight line lies in such zones.
    fn lengths_inside(&self, from: Point, to: Point, bits: u16) -> [Num; Zone::MOST_BUFFS] {
        let mut lengths = [Num::ZERO; Zone::MOST_BUFFS];
        if bits != 0 && from != to {
            let ray = Ray::new(from, to);
            let half = super::forecast::share(ray.distance, 2);
            let wanted =
                WantedZones { centre: ray.at(half), radius: half.to_bits() as u32, buffs: bits };
            self.state.search_zones(wanted, &mut |_, zone, bit| {
                let [start, end] = ray.span(zone).map(|it| it.clamp(Num::ZERO, ray.distance));
                let length = &mut lengths[bit.trailing_zeros() as usize];
                *length = (*length + (end - start)).min(ray.distance);
            });
        }
        lengths
    }

    /// Shows `cross` how much of a straight line lies in each sort of zone that bears on a walk.
    pub(super) fn each_crossing(&self, from: Point, to: Point, mut cross: impl FnMut(Num, &Rates)) {
        let bits = self.zone_bits(|buff| self.state.buff_stats[buff.index()].overlaps(OF_A_WALK));
        if bits != 0 {
            let lengths = self.lengths_inside(from, to, bits).into_iter().zip(self.zone_buffs());
            for (length, (bit, _)) in lengths.filter(|&(length, _)| length > Num::ZERO) {
                cross(length, &self.rates_in(bit));
            }
        }
    }

    pub(super) fn crosses_hazard(&self, from: Point, to: Point) -> bool {
        self.is_hazard_at(to) || self.lengths_inside(from, to, self.hazards) != [Num::ZERO; _]
    }

    /// The first place along a ray that is a step clear of every hazard.
    fn clear_along(&self, ray: &Ray) -> Option<Point> {
        let mut length = Num::ZERO;
        for _ in 0..=MOST_IN_A_ROW {
            let (at, before) = (ray.at(length), length);
            self.state.inside(at).ok()?;
            self.each_zone_at(at, self.hazards, |zone, _| {
                length = length.max(ray.span(zone)[1].max(before) + Num::ONE);
            });
            if length == before {
                return Some(at);
            }
        }
        None
    }

    /// The agent once it has left the hazard that `body` is in, by the shortest way that it sees.
    pub(super) fn escape(&self, body: Body) -> Option<Body> {
        let from = body.at;
        let bearings = BEARINGS.into_iter().flat_map(|[x, y]| [[x, y], [-x, -y]]);
        let exits = bearings.filter_map(|[x, y]| {
            self.clear_along(&Ray::new(from, Point { x: from.x + x.into(), y: from.y + y.into() }))
        });
        // Where walls block all of those, it may still find its way home.
        let home = Some(self.state.mind[self.agent].home).filter(|&it| !self.is_hazard_at(it));
        let mut best: Option<(Square, Place)> = None;
        for at in exits.chain(home).filter(|&at| self.state.open_ground(at).is_ok()) {
            let (place, most) =
                (Place { at, range: Num::ZERO }, best.map_or(Square::ANY, |it| it.0));
            let way = (from.square_to(at) < most).then(|| self.way(from, place)).flatten();
            best = way.filter(|&way| way < most).map(|way| (way, place)).or(best);
        }
        best.map(|(way, place)| self.walk_by(body, place, way))
    }
}
