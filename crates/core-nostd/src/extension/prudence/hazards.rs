//! Zones: what they do to an agent, which of them are hazards, and the way out of one.

use super::{
    crossing::Ray,
    forecast::{Body, Forecast, Place, Rates},
};
use crate::{BuffId, Meter, Num, Point, Rate, Stat, Zone, index::WantedZones, number::Square};

/// The meters whose maximum a hazard may lower.
pub(super) const VITAL_METERS: [Meter; 3] = [Meter::Energy, Meter::Satiation, Meter::Health];

/// How many directions a way out is looked for in, and in how many if walls block all of those.
const BEARINGS: [i16; 2] = [16, 256];

/// How many hazards in a row a way out may pass through.
const MOST_IN_A_ROW: usize = 4;

impl Forecast<'_, '_> {
    /// The buffs that zones give, each with its bit of `in_zones`.
    pub(super) fn zone_buffs(&self) -> impl Iterator<Item = (u16, BuffId)> + Clone {
        let buffs = self.state.derived.zone_buffs.iter().map_while(|&buff| buff);
        buffs.enumerate().map(|(bit, buff)| (1 << bit, buff))
    }

    pub(super) fn zone_bits(&self, is_meant: impl Fn(BuffId) -> bool) -> u16 {
        self.zone_buffs().filter(|&(_, buff)| is_meant(buff)).fold(0, |bits, (bit, _)| bits | bit)
    }

    fn buffs_of(&self, bits: u16) -> heapless::Vec<BuffId, { Zone::MOST_BUFFS + 1 }> {
        self.zone_buffs().filter(|(bit, _)| bits & bit != 0).map(|(_, buff)| buff).collect()
    }

    pub(super) fn rates_in(&self, bits: u16) -> Rates {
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
        let factor = self.state.lasting_stat(self.agent, Stat::Speed, &buffs).to_num();
        self.state.kind(self.agent).walk.times(factor).min(self.rates.speed)
    }

    /// The zones that harm it, make it hungrier, cut a meter short, hold it fast or keep it from resting.
    pub(super) fn hazards(&self) -> u16 {
        let (state, agent) = (self.state, self.agent);
        self.zone_bits(|buff| {
            // Most buffs are ruled out without working out the rates.
            let changed = state.buff_stats[buff.index()];
            let stops = changed.contains(Stat::Speed)
                && state.stat_outside(agent, Stat::Speed, &[buff]) == Rate::ZERO;
            let is_suspect = stops
                || changed.contains(Stat::ActiveHealth)
                || self.lowers(buff, Stat::PassiveHealth)
                || changed.contains(Stat::SatiationRate)
                || self.lowers(buff, Stat::Rest)
                || self.lowers(buff, Stat::RestMultiplier);
            let cuts = |meter: Meter| {
                self.lowers(buff, meter.max_stat()) && state.has(agent, meter.part())
            };
            is_suspect && self.is_hazard(&state.rates(agent, &[buff]))
                || VITAL_METERS.into_iter().any(cuts)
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

    /// The nearest way out, of those along so many `bearings` and the way home.
    fn exit(&self, from: Point, bearings: i16) -> Option<(Square, Place)> {
        let side = bearings / 8;
        let offsets =
            (-side..side).flat_map(|it| [[side, it], [-it, side], [-side, -it], [it, -side]]);
        let exits = offsets.filter_map(|[x, y]| {
            self.clear_along(&Ray::new(from, Point { x: from.x + x.into(), y: from.y + y.into() }))
        });
        let mut best: Option<(Square, Place)> = None;
        for at in exits.chain(self.home_if_safe()).filter(|&at| self.state.open_ground(at).is_ok())
        {
            let (place, most) =
                (Place { at, range: Num::ZERO }, best.map_or(Square::ANY, |it| it.0));
            let way = (from.square_to(at) < most).then(|| self.way(from, place)).flatten();
            best = way.filter(|&way| way < most).map(|way| (way, place)).or(best);
        }
        best
    }

    /// The agent once it has left the hazard that `body` is in, by the shortest way that it sees.
    pub(super) fn escape(&self, body: Body) -> Option<Body> {
        if self.rates_at(body.at).speed == Rate::ZERO {
            return None;
        }
        let [few, many] = BEARINGS;
        let round_walls = || (!self.state.are_ways_straight()).then(|| self.exit(body.at, many))?;
        let (way, place) = self.exit(body.at, few).or_else(round_walls)?;
        let out = self.walk_by(body, place, way);
        Some(self.homeward(body, out).unwrap_or(out))
    }

    /// The way home instead of the way `out`, if that would leave it on the wrong side and is not much safer.
    fn homeward(&self, body: Body, out: Body) -> Option<Body> {
        let home = Place { at: self.home_if_safe()?, range: Num::ZERO };
        let least = (out.health - (body.health - out.health)).max(Num::ZERO);
        let direct = self.walk(body, home).filter(|it| it.health > least)?;
        (self.walk(out, home)?.health < direct.health).then_some(direct)
    }

    fn home_if_safe(&self) -> Option<Point> {
        Some(self.state.mind[self.agent].home).filter(|&it| !self.is_hazard_at(it))
    }
}
