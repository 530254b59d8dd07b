//! What an agent could do, worked out from the manual and the plain views.
//!
//! [`Agent::reason`] comes from the code that decides, so it would excuse that code's mistakes.

use thorp_core::{
    Agent, FoodKey, ItemId, Kind, KindKey, Meter, Motion, Node, NodeKey, Num, Part, Point, Rate,
    Stat, Store, Value, View, WorldKey, terrain,
};

use crate::{
    economy::{self, Stage},
    terrain::reach,
};

/// A rate of one step of a meter or a place, in each tick.
pub(super) const ONE_STEP: i64 = 1 << 16;

/// A rate of one whole unit in each tick.
pub(super) const ONE_UNIT: i64 = 1 << 32;

/// An agent at one tick.
pub(super) struct Outlook<'a> {
    pub(super) agent: Agent<'a>,
    pub(super) view: View<'a>,
    kind: &'a Kind,
    /// Its walking speed.
    pub(super) pace: Rate,
}

impl<'a> Outlook<'a> {
    pub(super) fn new(agent: Agent<'a>) -> Self {
        let view = agent.world();
        let kind = &view.kinds()[agent.kind().index()];
        let walk =
            if agent.has(Part::Movement) { rate(kind.get(KindKey::Walk)) } else { Rate::ZERO };
        Self { agent, view, kind, pace: walk * number(agent.stat(Stat::Speed)) }
    }

    pub(super) fn running_pace(&self) -> Rate {
        rate(self.kind.get(KindKey::Run)) * number(self.agent.stat(Stat::Speed))
    }

    pub(super) fn is_autonomous(&self) -> bool {
        self.kind.get(KindKey::Autonomous) == true.into()
    }

    /// Whether it holds a unit of food at a node or in a store.
    pub(super) fn holds_meal(&self) -> bool {
        let agent = &self.agent;
        let has_site = agent.node().is_some() || agent.store().is_some();
        has_site && !agent.is_reserved() && agent.order().is_none()
    }

    /// Whether it is near enough to where it is going. On a map it may first walk on to a bend.
    pub(super) fn has_arrived(&self) -> bool {
        let is_moving = matches!(self.agent.motion(), Motion::Walking | Motion::Running);
        !(is_moving && self.view.terrain().is_some())
            && self.is_at_its_end(reach::is_surely_in_range)
    }

    /// Likewise, or it is a matter of a hair whether a wall is in the way.
    pub(super) fn may_have_arrived(&self) -> bool {
        self.is_at_its_end(reach::may_be_in_range)
    }

    /// Whether it stands in a world in which it may have to wait for its route.
    pub(super) fn may_await_a_route(&self) -> bool {
        let cap = self.view.rule(terrain::Key::WorkPerTick.into());
        self.agent.motion() == Motion::Idle && matches!(cap, Ok(Value::Count(_)))
    }

    fn is_at_its_end(&self, is_in_range: fn(&Agent<'_>, Num, Point) -> bool) -> bool {
        let agent = &self.agent;
        let key = match (agent.node(), agent.store()) {
            (Some(_), _) if agent.is_reserved() => WorldKey::WorkRange,
            (Some(_), _) => WorldKey::HarvestRange,
            (_, Some(_)) if self.is_in_a_crew() => WorldKey::WorkRange,
            (_, Some(_)) => WorldKey::DepositRange,
            _ => return agent.destination() == Some(agent.position()),
        };
        agent.destination().is_some_and(|to| is_in_range(agent, self.range(key), to))
    }

    pub(super) fn is_in_a_crew(&self) -> bool {
        Stage::of(&self.agent).is_in_a_crew()
    }

    pub(super) fn is_in_range(&self, range: WorldKey, place: Point) -> bool {
        reach::is_surely_in_range(&self.agent, self.range(range), place)
    }

    fn range(&self, key: WorldKey) -> Num {
        number(self.view.rules().get(key))
    }

    fn can_reach(&self, range: WorldKey, place: Point) -> bool {
        (self.pace > Rate::ZERO && reach::has_way_to(&self.agent, place))
            || self.is_in_range(range, place)
    }

    /// Whether it would get there alive, with a move and some rounding to spare.
    fn can_reach_alive(&self, range: WorldKey, place: Point) -> bool {
        let cost = i128::from(self.kind.cost(Motion::Walking).to_bits());
        let Some(energy) = self.agent.meter(Meter::Energy).filter(|_| cost > 0) else {
            return self.can_reach(range, place);
        };
        let moves = (i128::from(energy.to_bits() - 2) << 16) / cost - 1;
        if let Some(terrain) = self.view.terrain() {
            // A choice goes by an estimate, and a route loses time at its bends.
            let from = self.agent.position();
            let time =
                terrain.entrance(place).and_then(|to| terrain.walking_time(from, to, self.pace));
            // A way of a hundredth of a tile may count as none.
            let least = i64::from(terrain.grid().tile_side()) * ONE_UNIT / 100;
            let least = i128::from(least / self.pace.to_bits().max(1));
            let has_time = time.is_some_and(|time| i128::from(time.0) * 2 + least + 4 < moves);
            return has_time || self.is_in_range(range, place);
        }
        let way = (moves * i128::from(self.pace.to_bits() - ONE_STEP / 64)) >> 16;
        let way = Num::from_bits((way - 8).clamp(0, i32::MAX.into()) as i32);
        let way = if moves > 0 { way } else { Num::ZERO };
        self.agent.position().is_within(self.range(range) + way, place)
    }

    /// What a tick of rest adds to its energy, after the cost.
    pub(super) fn rest_gain(&self) -> i64 {
        let stat = |stat| self.agent.stat(stat);
        let gain = rate(stat(Stat::Rest)) * number(stat(Stat::RestMultiplier));
        gain.min(Rate::MAX).to_bits() - self.kind.cost(Motion::Resting).to_bits()
    }

    /// What a tick of work at its node, its workshop or its site adds to the progress there.
    pub(super) fn effort(&self) -> i64 {
        let node = self.agent.node().and_then(|node| self.view.node(node));
        let pace = node.map_or(Rate::ratio(1, 1), |node| rate(node.spec().get(NodeKey::Gather)));
        let productivity = number(self.agent.stat(Stat::Productivity));
        let full = (pace * productivity).min(Rate::MAX).to_bits();
        let tired_below = number(self.kind.get(KindKey::TiredBelow));
        match self.agent.meter(Meter::Energy) {
            Some(energy) if energy < tired_below => {
                let share = i128::from(full) * i128::from(energy.to_bits());
                (share / i128::from(tired_below.to_bits())) as i64
            }
            _ => full,
        }
    }

    /// Whether the meter is where its need starts.
    pub(super) fn is_low(&self, meter: Meter) -> bool {
        let (Some(level), Some((start, _))) =
            (self.agent.meter(meter), self.agent.thresholds(meter))
        else {
            return false;
        };
        (level < start || level == Num::ZERO) && Some(level) != self.agent.max(meter)
    }

    /// Whether the meter is where its need ends.
    pub(super) fn is_high(&self, meter: Meter) -> bool {
        let level = self.agent.meter(meter);
        level > self.agent.thresholds(meter).map(|(_, end)| end) || level == self.agent.max(meter)
    }

    /// Whether no order, need or ticket keeps it from asking for work.
    pub(super) fn is_free_for_work(&self) -> bool {
        let agent = &self.agent;
        let is_taken = agent.is_reserved() || agent.is_recovering() || self.holds_meal();
        self.is_its_own_master() && agent.has(Part::Work) && agent.is_available() && !is_taken
    }

    pub(super) fn is_its_own_master(&self) -> bool {
        self.is_autonomous() && !self.agent.is_asleep() && self.agent.order().is_none()
    }

    /// Whether it could gather at the node, given room for the item.
    pub(super) fn can_work_at(&self, node: &Node<'_>) -> bool {
        let has_slot = matches!(node.spec().get(NodeKey::Workers), Value::Count(most) if node.workers() < most);
        node.amount() > node.reserved() + node.held()
            && has_slot
            && economy::is_target_met(self.view, node.item(), self.agent.faction()) != Some(true)
            && node.claims().is_empty()
            && self.can_reach(WorldKey::WorkRange, node.position())
    }

    pub(super) fn may_use(&self, store: &Store<'_>) -> bool {
        store.claims().is_empty() && store.faction().is_none_or(|own| own == self.agent.faction())
    }

    pub(super) fn can_deliver_to(&self, store: &Store<'_>, item: ItemId) -> bool {
        let stock = store.stock(item);
        stock.amount + stock.reserved < stock.capacity
            && self.may_use(store)
            && economy::takes(self.view, store.id(), item)
            && reach::can_get_to(&self.agent, WorldKey::DepositRange, store) == Some(true)
    }

    /// Whether it would eat the item now, to fill the meter.
    pub(super) fn likes(&self, item: ItemId, meter: Meter) -> bool {
        self.view.items()[item.index()].food().is_some_and(|food| {
            let is_harmless =
                food.effect(Meter::Health).min(food.effect(Meter::Energy)) >= Num::ZERO;
            let is_allowed =
                self.agent.combat_left().is_none() || food.get(FoodKey::InCombat) == true.into();
            food.effect(meter) > Num::ZERO && is_harmless && is_allowed
        })
    }

    pub(super) fn carries_food_for(&self, meter: Meter) -> bool {
        self.agent.pockets().chain(self.agent.load()).any(|(item, _)| self.likes(item, meter))
    }

    /// Whether a need of its own would send it to `place`, for a unit of `item`.
    pub(super) fn would_go_for(&self, item: ItemId, range: WorldKey, place: Point) -> bool {
        let agent = &self.agent;
        let for_hunger = agent.is_hungry() && self.likes(item, Meter::Satiation);
        if !agent.is_recovering() {
            return for_hunger && self.can_reach(range, place);
        }
        let (for_energy, can_rest) = (self.likes(item, Meter::Energy), self.rest_gain() > 0);
        if for_energy && !can_rest {
            return self.can_reach(range, place);
        }
        let radius = number(self.kind.get(KindKey::ForageRadius));
        let entrance = reach::entrance(self.view, place);
        let is_wanted = (for_energy
            && entrance.is_some_and(|it| agent.position().is_within(radius, it)))
            || (for_hunger && (agent.is_starving() || !can_rest));
        is_wanted && self.can_reach_alive(range, place)
    }
}

/// A duration among the world's rules, in ticks.
pub(super) fn ticks(view: View<'_>, key: WorldKey) -> u64 {
    let Value::Duration(ticks) = view.rules().get(key) else { panic!("{key} is no duration") };
    ticks.0.into()
}

fn number(value: Value) -> Num {
    let Value::Number(number) = value else { panic!("{value:?} is no number") };
    number
}

fn rate(value: Value) -> Rate {
    let Value::Rate(rate) = value else { panic!("{value:?} is no rate") };
    rate
}
