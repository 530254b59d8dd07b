//! What a walk or a stay does to an agent's meters, as things stand.

use super::foods::Menu;
use crate::{
    BuffId, BuffSource, Meter, Motion, Num, Part, Point, Rate, Stat, Ticks,
    extension::Reader,
    movement::{Reach, out_of_line},
    needs::{Need, rest_rate},
    number::Square,
    state::{Access, Site, State},
};

/// How far an agent walks in this time is close by.
const CLOSE_BY_SECONDS: u32 = 10;

/// It does not count on a buff that ends so soon.
const FLEETING_SECONDS: u32 = 600;

/// The share of its health that an agent never means to spend.
const HEALTH_IN_HAND: i32 = 8;
/// The share of its energy at which one that can rest must do so.
const ENERGY_IN_HAND: i32 = 32;
/// A meter counts as full within this share of its maximum, since it falls as soon as it is filled.
const NEARLY_FULL: i32 = 64;

pub(super) fn share(amount: Num, parts: i32) -> Num {
    Num::from_bits(amount.to_bits() / parts)
}

pub(super) fn spent(rate: Rate, time: Ticks) -> Num {
    rate.over(time.0, time.0)
}

/// How long an `amount` lasts at a `rate`.
pub(super) fn lasts(amount: Num, rate: Rate) -> Ticks {
    let amount = Rate::per_tick(amount).to_bits();
    match rate.to_bits() {
        _ if amount <= 0 => Ticks(0),
        ..=0 => Ticks::MAX,
        rate => Ticks((amount / rate).min(Ticks::MAX.0.into()) as u32),
    }
}

pub(super) fn sum(first: Ticks, second: Ticks) -> Ticks {
    Ticks(first.0.saturating_add(second.0)).min(Ticks::MAX)
}

/// `part / whole` of a rate.
fn scaled(rate: Rate, part: Rate, whole: Rate) -> Rate {
    let factor = part.to_bits().saturating_mul(1 << 16) / whole.to_bits().max(1);
    rate.times(Num::from_wide_bits(factor))
}

/// An agent as it will be. A level below zero says by how much it falls short.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub(super) at: Point,
    pub(super) energy: Num,
    pub(super) satiation: Num,
    pub(super) health: Num,
}

impl Body {
    pub(super) fn level(&self, need: Need) -> Num {
        if need == Need::Energy { self.energy } else { self.satiation }
    }

    pub(super) fn with(self, need: Need, level: Num) -> Self {
        match need {
            Need::Energy => Self { energy: level, ..self },
            Need::Hunger => Self { satiation: level, ..self },
        }
    }
}

/// Where to go, and how near is near enough.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) at: Point,
    pub(super) range: Num,
}

/// How much an agent asks of a trip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Care {
    /// It never starves, and rests when it likes to.
    Comfortable,
    /// It only stays alive.
    Daring,
}

/// How much a forecast allows for what it does not know. A plan allows for more than the watch does, so that
/// the watch turns nobody round who keeps to one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Margin {
    /// Only the ticks to arrive and take a bite.
    Bare,
    OfWatch,
    OfPlan,
}

/// What an agent gains and loses in a tick, under some buffs.
#[derive(Clone, Copy)]
pub(super) struct Rates {
    pub(super) speed: Rate,
    pub(super) hunger: Rate,
    pub(super) harm: Rate,
    /// What resting gives, less its cost.
    pub(super) rest: Rate,
}

impl<A: Access> State<A> {
    #[inline]
    fn is_changed(&self, agent: usize, stat: Stat, more: &[BuffId]) -> bool {
        self.modified[agent].contains(stat)
            || more.iter().any(|buff| self.buff_stats[buff.index()].contains(stat))
    }

    /// A stat of the agent outside all zones, with some `more` buffs.
    #[inline]
    pub(super) fn stat_outside(&self, agent: usize, stat: Stat, more: &[BuffId]) -> Rate {
        match self.is_changed(agent, stat, more) {
            true => out_of_line(|| {
                self.stat_under(agent, stat, |it| it != BuffSource::Zone, more.iter().copied())
            }),
            false => self.stat(agent, stat),
        }
    }

    /// [`Self::stat_outside`], or what that will be once fleeting buffs have ended, whichever is less.
    #[inline(never)]
    pub(super) fn lasting_stat(&self, agent: usize, stat: Stat, more: &[BuffId]) -> Rate {
        let soon = self.header.tick_rate.seconds(FLEETING_SECONDS);
        let stays = |source| match source {
            BuffSource::Timed { left } => left.is_none_or(|left| left > soon),
            source => source != BuffSource::Zone,
        };
        let (now, later) = (
            self.stat_outside(agent, stat, more),
            self.stat_under(agent, stat, stays, more.iter().copied()),
        );
        // One who can move only by such a buff had better use it.
        if stat == Stat::Speed && later == Rate::ZERO { now } else { now.min(later) }
    }

    /// The rates that the agent counts on outside all zones, with some `more` buffs.
    pub(super) fn rates(&self, agent: usize, more: &[BuffId]) -> Rates {
        let stat = |stat| match self.is_changed(agent, stat, more) {
            true => self.lasting_stat(agent, stat, more),
            false => self.stat(agent, stat),
        };
        // Only a buff or the agent's own base puts it below zero.
        let passive_loss = if self.is_changed(agent, Stat::PassiveHealth, more) {
            stat(Stat::PassiveHealth).min(Rate::ZERO)
        } else {
            Rate::ZERO
        };
        let kind = self.kind(agent);
        let with =
            |part, rate: Rate| if kind.has(part) { rate.max(Rate::ZERO) } else { Rate::ZERO };
        let rest = rest_rate(stat(Stat::Rest), stat(Stat::RestMultiplier).to_num());
        Rates {
            speed: with(Part::Movement, kind.walk.times(stat(Stat::Speed).to_num())),
            hunger: with(Part::Satiation, -stat(Stat::SatiationRate)),
            harm: with(Part::Health, -(stat(Stat::ActiveHealth) + passive_loss)),
            rest: with(Part::Energy, rest + -kind.cost(Motion::Resting)),
        }
    }

    pub(super) fn full(&self, agent: usize, need: Need) -> Num {
        let max = self.max(agent, need.meter());
        max - share(max, NEARLY_FULL)
    }

    pub(super) fn close_by(&self, agent: usize) -> Num {
        let time = self.header.tick_rate.seconds(CLOSE_BY_SECONDS);
        self.walking_pace(agent).covers(time.0.into())
    }
}

/// One agent's view ahead.
#[derive(Clone, Copy)]
pub(super) struct Forecast<'f, 'a> {
    pub(super) state: &'f Reader<'a>,
    pub(super) agent: usize,
    pub(super) now: Body,
    /// Outside all zones.
    pub(super) rates: Rates,
    /// The energy that a tick on the move costs, and a tick of standing.
    pub(super) costs: [Rate; 2],
    /// Bits of `in_zones`; see [`Self::hazards`].
    pub(super) hazards: u16,
    /// For each [`Need`].
    pub(super) menus: [Menu; 2],
    margin: Margin,
}

impl<'f, 'a> Forecast<'f, 'a> {
    /// For a plan. It counts on no food until it is [`Self::with_menus`], and so is quick to make.
    pub(super) fn new(state: &'f Reader<'a>, agent: usize) -> Self {
        let (kind, rates) = (state.kind(agent), state.rates(agent, &[]));
        let intent = state.intent(agent);
        let cost = |motion| if kind.has(Part::Energy) { kind.cost(motion) } else { Rate::ZERO };
        let mut moving = cost(Motion::Walking);
        if state.errand[agent].is_order_to_run() || intent.order.is_order_to_run() {
            moving = moving.max(scaled(cost(Motion::Running), kind.walk, kind.run));
        }
        let level = |meter| state.level(agent, meter);
        let now = Body {
            at: state.position[agent],
            energy: level(Meter::Energy),
            satiation: level(Meter::Satiation),
            health: level(Meter::Health),
        };
        let (costs, menus) = ([moving, cost(Motion::Idle)], [Menu::EMPTY; 2]);
        let forecast =
            Self { state, agent, now, rates, costs, hazards: 0, menus, margin: Margin::OfPlan };
        // It has leeway only in a world with no hazards.
        Self { hazards: if intent.leeway.is_some() { 0 } else { forecast.hazards() }, ..forecast }
    }

    pub(super) fn with_menus(&self) -> Self {
        Self { menus: Need::ALL.map(|need| self.menu(need)), ..*self }
    }

    pub(super) fn for_watch(self) -> Self {
        Self { margin: Margin::OfWatch, ..self }
    }

    pub(super) fn bare(&self) -> Self {
        Self { margin: Margin::Bare, ..*self }
    }

    pub(super) fn can_rest(&self) -> bool {
        self.rates.rest > Rate::ZERO
    }

    pub(super) fn seconds(&self, seconds: u32) -> Ticks {
        self.state.header.tick_rate.seconds(seconds)
    }

    /// The time that is kept in hand. A meter that the regeneration pass changes is known only so late.
    pub(super) fn slack(&self, meter: Meter) -> Ticks {
        let own = match self.margin {
            Margin::Bare => Ticks(3),
            Margin::OfWatch => self.seconds(2),
            Margin::OfPlan => self.seconds(4),
        };
        let wait = self.state.cooldown_left(self.agent);
        let pass = self.state.header.rules.regen_interval;
        match meter {
            Meter::Energy => sum(own, wait),
            Meter::Satiation => sum(sum(own, wait), pass),
            _ => sum(own, pass),
        }
    }

    /// The most that a tick takes of the need's meter, with the rest that it calls for.
    pub(super) fn drain(&self, need: Need) -> Rate {
        let (dearest, Rates { hunger, rest, .. }) = (self.costs[0].max(self.costs[1]), self.rates);
        match need {
            Need::Energy => dearest,
            Need::Hunger if self.can_rest() => (hunger + scaled(hunger, dearest, rest)).limited(),
            Need::Hunger => hunger,
        }
    }

    /// What a tick on the move takes of the need's meter.
    pub(super) fn walking_drain(&self, need: Need) -> Rate {
        if need == Need::Energy { self.costs[0] } else { self.rates.hunger }
    }

    /// The speed by which [ways](crate::movement::Ways::way) are measured.
    fn top_speed(&self) -> Rate {
        self.rates.speed.times(self.state.ask_ways(Num::ONE, |ways| ways.top_speed()))
    }

    /// The reach of a walk of so much `time`.
    pub(super) fn reach_in(&self, time: Ticks, range: Num) -> Reach {
        match range + spent(self.top_speed(), time) {
            _ if self.rates.speed == Rate::ZERO => Reach::in_range(range),
            way if way == Num::MAX => Reach::endless(range),
            way => Reach::endless(range).no_longer_than(Square::of(way)),
        }
    }

    pub(super) fn place_of(&self, from: Point, site: Site, range: Num) -> Place {
        Place { at: self.state.approach(from, site), range }
    }

    /// Where it would eat at a site.
    pub(super) fn table_at(&self, from: Point, site: Site) -> Place {
        let rules = &self.state.header.rules;
        let is_node = matches!(site, Site::Node(_));
        self.place_of(from, site, if is_node { rules.harvest_range } else { rules.deposit_range })
    }

    /// `None` if there is no way.
    pub(super) fn way(&self, from: Point, to: Place) -> Option<Square> {
        let reach = Reach::endless(to.range);
        let by_air = Some(from.square_to(to.at));
        self.state.ask_ways(by_air, |ways| ways.way(from, to.at, reach, Square::ANY))
    }

    /// Where a walk ends, and how long it takes outside zones.
    pub(super) fn stretch(&self, from: Point, to: Place, way: Square) -> (Point, Ticks) {
        if way <= Square::of(to.range) {
            return (from, Ticks(0));
        }
        let way = way.root();
        // A route may not come in range before its very end, and its length is only an estimate.
        let (at, length, margin) = match self.state.are_ways_straight() {
            true => (to.at.towards(from, to.range, way), way - to.range, 32),
            false if self.margin == Margin::Bare => (to.at, way - to.range, 0),
            false => (to.at, way, if self.margin == Margin::OfPlan { 5 } else { 8 }),
        };
        let time = lasts(length, self.top_speed());
        (at, if self.margin == Margin::Bare { time } else { sum(time, Ticks(time.0 / margin + 1)) })
    }

    pub(super) fn walk(&self, body: Body, to: Place) -> Option<Body> {
        Some(self.walk_by(body, to, self.way(body.at, to)?))
    }

    /// [`Self::walk`], by a way that is known.
    pub(super) fn walk_by(&self, body: Body, to: Place, way: Square) -> Body {
        let (at, time) = self.stretch(body.at, to, way);
        let mut after = Body { at, ..self.pass(body, time, self.costs[0], &self.rates) };
        if after.satiation < Num::ZERO {
            let starving = lasts(-after.satiation, self.rates.hunger).min(time);
            after.energy = after.energy - self.toll_of_starving(spent(self.costs[0], starving));
        }
        self.through_zones(body, after, way)
    }

    /// What it takes more of the `energy` for a walk, if starving slows that.
    fn toll_of_starving(&self, energy: Num) -> Num {
        let slowed = self.starving_speeds().filter(|&[weak, strong]| weak < strong);
        slowed.map_or(Num::ZERO, |[weak, strong]| {
            scaled(Rate::per_tick(energy), strong, weak).to_num() - energy
        })
    }

    /// Its speed with the buff of starving, and without. That counts for more where zones slow it already.
    fn starving_speeds(&self) -> Option<[Rate; 2]> {
        let buff =
            self.state.header.rules.starving_buff.filter(|_| self.rates.speed > Rate::ZERO)?;
        Some([Some(buff), None].map(|it| self.slowest_speed(it)))
    }

    /// It stands, works or eats where it is.
    pub(super) fn stay(&self, body: Body, time: Ticks) -> Body {
        match time {
            Ticks(0) => body,
            _ => self.pass(body, time, self.costs[1], &self.rates_at(body.at)),
        }
    }

    pub(super) fn pass(&self, body: Body, time: Ticks, cost: Rate, rates: &Rates) -> Body {
        Body {
            at: body.at,
            energy: body.energy - spent(cost, time),
            satiation: body.satiation - spent(rates.hunger, time),
            health: body.health - spent(self.harm_of(rates), time),
        }
    }

    /// Harm that it suffers anywhere does not count, since no way leads out of it.
    pub(super) fn harm_of(&self, rates: &Rates) -> Rate {
        if rates.harm > self.rates.harm { rates.harm } else { Rate::ZERO }
    }

    pub(super) fn energy_in_hand(&self) -> Num {
        share(self.state.max(self.agent, Meter::Energy), ENERGY_IN_HAND)
    }

    pub(super) fn health_in_hand(&self) -> Num {
        match self.margin {
            Margin::Bare => Num::ZERO,
            _ => share(self.state.max(self.agent, Meter::Health), HEALTH_IN_HAND),
        }
    }

    /// How long it rests on its way to becoming `body`.
    pub(super) fn rests(&self, body: &Body, care: Care) -> Ticks {
        if !self.can_rest() {
            return Ticks(0);
        }
        let max = self.state.max(self.agent, Meter::Energy);
        let (low, safe) = self.state.thresholds(self.agent, Need::Energy, max);
        let level = match care {
            // On its way to food it rests only when it must.
            Care::Comfortable if body.energy < low && self.margin == Margin::OfPlan => {
                safe.max(self.energy_in_hand())
            }
            _ => self.energy_in_hand(),
        };
        lasts(level - body.energy, self.rates.rest)
    }

    /// From `low` to `safe`.
    pub(super) fn longest_rest(&self) -> Ticks {
        let max = self.state.max(self.agent, Meter::Energy);
        let (low, safe) = self.state.thresholds(self.agent, Need::Energy, max);
        if self.can_rest() { lasts(safe - low, self.rates.rest) } else { Ticks(0) }
    }

    /// The satiation that is worth as much walking as it can do while it starves, on so much `health`.
    pub(super) fn starving_allowance(&self, health: Num) -> Num {
        let (state, rules) = (self.state, &self.state.header.rules);
        let damage = (rules.starving_damage + self.rates.harm).limited();
        let time =
            if state.has(self.agent, Part::Health) { lasts(health, damage) } else { Ticks::MAX };
        let hunger = self.starving_speeds().map_or(self.rates.hunger, |[weak, strong]| {
            scaled(self.rates.hunger, weak.min(strong), strong)
        });
        spent(hunger, time)
    }

    /// What `body` has left of a need's meter, beyond what it keeps in hand. Its pockets do not count.
    pub(super) fn left(&self, body: &Body, need: Need, care: Care) -> Num {
        let slack = self.slack(need.meter());
        match need {
            Need::Energy if self.can_rest() || self.drain(need) == Rate::ZERO => Num::MAX,
            Need::Energy => {
                let left = body.energy - spent(self.drain(need), slack);
                // A short route may be much longer than its estimate.
                let is_unsure = self.margin != Margin::Bare && !self.state.are_ways_straight();
                if is_unsure { left - self.energy_in_hand() } else { left }
            }
            Need::Hunger if self.rates.hunger == Rate::ZERO => Num::MAX,
            Need::Hunger => {
                let left =
                    body.satiation - spent(self.rates.hunger, sum(slack, self.rests(body, care)));
                match care {
                    Care::Comfortable => left,
                    Care::Daring => {
                        left + self.starving_allowance(body.health - self.health_in_hand())
                    }
                }
            }
        }
    }

    /// Whether zones leave `body` its health.
    pub(super) fn is_hale(&self, body: &Body) -> bool {
        body.health >= self.now.health || body.health > self.health_in_hand()
    }
}

impl Point {
    /// The point at `length` on the way to `other`, which is `distance` away.
    pub(super) fn towards(self, other: Self, length: Num, distance: Num) -> Self {
        let along = |from: Num, to: Num| from + (to - from).scaled(length, distance);
        Self { x: along(self.x, other.x), y: along(self.y, other.y) }
    }
}
