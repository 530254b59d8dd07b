//! What the zones that a walk crosses do to the walker.

use super::{
    forecast::{Body, Forecast, Rates, lasts, share, spent, sum},
    hazards::VITAL_METERS,
};
use crate::{
    BuffId, Num, Point, Rate, Stat, Ticks, Zone, index::WantedZones, needs::Need, number::Square,
    rules::StatSet,
};

/// A zone that changes one of these bears on a walk, also if it is no hazard.
const OF_A_WALK: StatSet = StatSet::of(Stat::Speed)
    .and(StatSet::of(Stat::SatiationRate))
    .and(StatSet::of(Stat::ActiveHealth));

/// At so many places it looks at the ground of a straight line.
const GROUND_SAMPLES: i16 = 4;

/// A walk's part in the zones of one buff. Each length is that of as long a walk on plain ground.
#[derive(Clone, Copy)]
struct Crossing {
    inside: Num,
    /// From the first of them to the walk's end.
    onward: Num,
}

/// For each bit of `in_zones`.
type Crossings = [Option<Crossing>; Zone::MOST_BUFFS];

/// A straight line from a point.
pub(super) struct Ray {
    from: Point,
    /// Another point on it, and how far that is.
    through: Point,
    distance: Num,
}

impl Ray {
    pub(super) fn new(from: Point, through: Point) -> Self {
        Self { from, through, distance: from.distance(through) }
    }

    pub(super) fn at(&self, length: Num) -> Point {
        self.from.towards(self.through, length, self.distance)
    }

    /// How far along it a zone begins and ends.
    pub(super) fn span(&self, zone: &Zone) -> [Num; 2] {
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
    /// The length on plain ground that takes as long as a part of a ray.
    fn on_plain_ground(&self, ray: &Ray, start: Num, end: Num) -> Num {
        self.state.ask_ways(end - start, |ways| {
            let step = share(end - start, GROUND_SAMPLES.into());
            (0..GROUND_SAMPLES).fold(Num::ZERO, |length, sample| {
                let speed = ways.speed_at(ray.at(start + step * sample.into() + share(step, 2)));
                length + if speed > Num::ZERO { step.scaled(Num::ONE, speed) } else { step }
            })
        })
    }

    /// Adds a straight line to the `crossings` of the zones among `bits`.
    fn add_leg(&self, crossings: &mut Crossings, from: Point, to: Point, bits: u16) {
        if from == to {
            return;
        }
        let ray = Ray::new(from, to);
        let onward_from = |start| self.on_plain_ground(&ray, start, ray.distance);
        for crossing in crossings.iter_mut().flatten() {
            crossing.onward = crossing.onward + onward_from(Num::ZERO);
        }
        let half = share(ray.distance, 2);
        let wanted =
            WantedZones { centre: ray.at(half), radius: half.to_bits() as u32, buffs: bits };
        self.state.search_zones(wanted, &mut |_, zone, bit| {
            let [start, end] = ray.span(zone).map(|it| it.clamp(Num::ZERO, ray.distance));
            if start < end {
                let none = Crossing { inside: Num::ZERO, onward: Num::ZERO };
                let crossing = crossings[bit.trailing_zeros() as usize].get_or_insert(none);
                crossing.inside = crossing.inside + self.on_plain_ground(&ray, start, end);
                crossing.onward = crossing.onward.max(onward_from(start));
            }
        });
    }

    /// Whether a hazard lies near enough for a `way` of that length to touch it.
    fn may_meet_hazard(&self, from: Point, to: Point, way: Square) -> bool {
        // The length is only an estimate.
        let radius = (way.wide_root() / 8 * 5).try_into().unwrap_or(u32::MAX);
        let centre = from.towards(to, Num::ONE, Num::whole(2));
        let mut is_near = false;
        let wanted = WantedZones { centre, radius, buffs: self.hazards };
        self.state.search_zones(wanted, &mut |_, _, _| is_near = true);
        is_near
    }

    /// A route takes a search, so with no hazard near the straight line stands in for it.
    fn crossings(&self, mut from: Point, to: Point, way: Square, bits: u16) -> Crossings {
        let mut crossings = [None; _];
        if let Some(ways) = self.state.ways()
            && self.hazards != 0
            && self.may_meet_hazard(from, to, way)
        {
            ways.each_bend(from, to, &mut |bend| {
                self.add_leg(&mut crossings, core::mem::replace(&mut from, bend), bend, bits);
            });
        }
        self.add_leg(&mut crossings, from, to, bits);
        crossings
    }

    pub(super) fn crosses_hazard(&self, from: Point, to: Point) -> bool {
        self.hazards != 0
            && (self.is_hazard_at(to)
                || self.crossings(from, to, Square::ANY, self.hazards).iter().any(Option::is_some))
    }

    /// One who lacks the energy for a way through a hazard keeps this much until it is there.
    pub(super) fn energy_before_hazard(&self) -> Num {
        let full = self.state.full(self.agent, Need::Energy);
        full - share(full, 4)
    }

    /// What zones add to a walk that makes the agent `after` out of `before`.
    pub(super) fn through_zones(&self, before: Body, mut after: Body, way: Square) -> Body {
        let bits = self.hazards
            | self.zone_bits(|buff| self.state.buff_stats[buff.index()].overlaps(OF_A_WALK));
        if bits != 0 {
            for (crossing, (bit, buff)) in
                self.crossings(before.at, after.at, way, bits).into_iter().zip(self.zone_buffs())
            {
                if let Some(crossing) = crossing {
                    after =
                        self.cut_short(self.cross(before, after, crossing, bit), crossing, buff);
                }
            }
        }
        after
    }

    fn cross(&self, before: Body, after: Body, crossing: Crossing, bit: u16) -> Body {
        // Zones that overlap are counted twice above.
        let (length, inside) = (crossing.inside.min(crossing.onward), self.rates_in(bit));
        let [plain, slowed] = [self.rates.speed, inside.speed].map(|it| lasts(length, it));
        let after =
            self.pass(after, Ticks(slowed.0.saturating_sub(plain.0)), self.costs[0], &inside);

        let mut rests = Ticks(0);
        if self.hazards & bit != 0 && self.can_rest() {
            let energy = if self.is_hazard_at(before.at) {
                before.energy
            } else {
                self.energy_before_hazard()
            };
            let usable = (energy - self.energy_in_hand()).max(Num::ZERO);
            rests = lasts(spent(self.costs[0], slowed) - usable, inside.rest);
        }
        // The time that it would take anywhere is paid for, but for what the zone adds.
        let hunger = (inside.hunger + -self.rates.hunger).max(Rate::ZERO);
        let after = self.pass(after, sum(plain, rests), Rate::ZERO, &Rates { hunger, ..inside });
        let never_leaves = rests == Ticks::MAX || slowed == Ticks::MAX && plain < Ticks::MAX;
        if never_leaves { Body { health: -Num::MAX, ..after } } else { after }
    }

    /// What a zone takes by lowering a maximum is lost for the rest of the way.
    fn cut_short(&self, body: Body, crossing: Crossing, buff: BuffId) -> Body {
        let [energy, satiation, health] =
            VITAL_METERS.map(|meter| match self.lowers(buff, meter.max_stat()) {
                true => self.state.stat_outside(self.agent, meter.max_stat(), &[buff]).to_num(),
                false => Num::MAX,
            });
        let time = lasts(crossing.onward, self.rates.speed);
        let most = self.pass(
            Body { at: body.at, energy, satiation, health },
            time,
            self.costs[0],
            &self.rates,
        );
        Body {
            at: body.at,
            energy: body.energy.min(most.energy),
            satiation: body.satiation.min(most.satiation),
            health: body.health.min(most.health),
        }
    }
}
