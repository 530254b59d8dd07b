//! All that a food does to an agent, and which foods it counts on.

use super::forecast::{Body, Care, Forecast, lasts, share, spent, sum};
use crate::{
    BuffId, BuffSource, Food, ItemId, Meter, Num, Part, Rate, Stat, Ticks,
    errand::Errand,
    id::IndexSet,
    index::Best,
    movement::Reach,
    needs::{Lookout, Need},
    number::Square,
    state::Site,
    wire::Blank,
};

/// It reckons with so many at one site, if the world has them.
const MOST_EATERS: u32 = 8;

/// A thrifty dish has at most so many wasted points for each that is used.
const MOST_WASTE: i32 = 2;

/// What one unit of a food would do, through its buffs too.
#[derive(Clone, Copy)]
pub(super) struct Dish {
    /// For each [`Meter`].
    changes: [Num; Meter::ALL.len()],
}

/// The points of a dish's gains that would fit in the agent's meters, and those that would not.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub(super) used: Num,
    pub(super) wasted: Num,
}

impl Fit {
    pub(super) fn is_thrifty(self) -> bool {
        share(self.wasted, MOST_WASTE) <= self.used
    }
}

impl Dish {
    pub(super) fn change(&self, meter: Meter) -> Num {
        self.changes[meter as usize]
    }

    /// Whether it would not be thrifty for one who only needs food.
    fn is_medicine(&self) -> bool {
        let used = self.change(Meter::Energy) + self.change(Meter::Satiation);
        !Fit { used, wasted: self.change(Meter::Health) + self.change(Meter::Stamina) }.is_thrifty()
    }

    pub(super) fn is_wholesome(&self) -> bool {
        self.changes.iter().all(|&change| change >= Num::ZERO)
    }
}

/// How far an agent can count on a site, which others may eat from too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Plenty {
    /// It has a unit, or will grow one.
    Crumbs,
    /// It has a quarter of a meter, or grows what one agent needs.
    Meal,
    /// It has a whole meter for each of its eaters and one more, or grows what [`MOST_EATERS`] need.
    Larder,
}

/// The foods that an agent counts on for a need. With none, the need does not count.
#[derive(Clone, Copy)]
pub(super) struct Menu {
    pub(super) foods: IndexSet,
    /// It counts only on sites with so much, which is the most that it can get to.
    pub(super) plenty: Plenty,
    /// What those in its pockets would give.
    pub(super) in_pockets: Num,
}

impl Menu {
    pub(super) const EMPTY: Self =
        Self { foods: IndexSet::BLANK, plenty: Plenty::Crumbs, in_pockets: Num::ZERO };
}

impl ItemId {
    pub(super) fn alone(self) -> IndexSet {
        [self.index()].into_iter().collect()
    }
}

fn times(amount: Num, units: u32) -> Num {
    Num::from_wide_bits(i64::from(amount.to_bits()) * i64::from(units))
}

impl Forecast<'_, '_> {
    /// `None` unless the item is food that raises the need's meter, and the agent may eat it now.
    pub(super) fn dish(&self, item: ItemId, need: Need) -> Option<Dish> {
        let (state, agent) = (self.state, self.agent);
        let food = state.items[item.index()].food()?;
        let mut changes = [Num::ZERO; _];
        for &meter in Meter::ALL.iter().filter(|meter| state.has(agent, meter.part())) {
            changes[meter as usize] = match food.effect(meter) {
                loss if loss < Num::ZERO => state.bounded_effect(agent, food, meter),
                gain => gain,
            };
        }
        food.buffs().for_each(|buff| self.add_changes_of(buff, &mut changes));
        let is_barred = !food.in_combat && state.combat_left(agent).is_some();
        Some(Dish { changes }).filter(|it| it.change(need.meter()) > Num::ZERO && !is_barred)
    }

    pub(super) fn fit(&self, dish: &Dish) -> Fit {
        let mut fit = Fit { used: Num::ZERO, wasted: Num::ZERO };
        for &meter in Meter::ALL.iter().filter(|&&meter| dish.change(meter) > Num::ZERO) {
            let fits = self.what_fits(dish, meter);
            fit = Fit { used: fit.used + fits, wasted: fit.wasted + (dish.change(meter) - fits) };
        }
        fit
    }

    pub(super) fn dishes(&self, need: Need) -> impl Iterator<Item = (ItemId, Dish)> {
        let foods = self.state.item_ids().filter(move |item| {
            self.state.items[item.index()].food().is_some_and(|food| self.may_raise(food, need))
        });
        foods.filter_map(move |item| Some((item, self.dish(item, need)?)))
    }

    #[inline]
    fn may_raise(&self, food: &Food, need: Need) -> bool {
        let feeds =
            |buff: BuffId| self.state.buff_stats[buff.index()].contains(Stat::SatiationRate);
        food.effect(need.meter()) > Num::ZERO || need == Need::Hunger && food.buffs().any(feeds)
    }

    /// Adds what a buff does in all its time. One that is running gives no more, but would harm for longer.
    fn add_changes_of(&self, buff: BuffId, changes: &mut [Num; Meter::ALL.len()]) {
        let (state, agent, own) = (self.state, self.agent, &self.state.buffs[buff.index()]);
        let (time, changed) = (own.duration.unwrap_or(Ticks::MAX), state.buff_stats[buff.index()]);
        let stat = |stat, more: Option<BuffId>| state.stat_under(agent, stat, |_| false, more);
        let mut add = |meter: Meter, change: Num| {
            if state.has(agent, meter.part())
                && (change <= Num::ZERO || !state.buff_set(agent).contains(buff.index()))
            {
                changes[meter as usize] = changes[meter as usize] + change;
            }
        };
        for (meter, rate) in [
            (Meter::Health, Stat::ActiveHealth),
            (Meter::Stamina, Stat::ActiveStamina),
            (Meter::Satiation, Stat::SatiationRate),
        ] {
            if changed.contains(rate) {
                add(meter, spent(stat(rate, Some(buff)) + -stat(rate, None), time));
            }
        }
        if self.lowers(buff, Stat::PassiveHealth) {
            add(Meter::Health, spent(stat(Stat::PassiveHealth, Some(buff)).min(Rate::ZERO), time));
        }
        for &meter in Meter::ALL.iter().filter(|meter| self.lowers(buff, meter.max_stat())) {
            let [max, before] = [Some(buff), None].map(|it| stat(meter.max_stat(), it).to_num());
            add(meter, (max - state.level(agent, meter).min(before)).min(Num::ZERO));
        }
        let stops = |it| changed.contains(it) && stat(it, Some(buff)) == Rate::ZERO;
        if stops(Stat::Speed) {
            add(Meter::Satiation, -spent(self.rates.hunger, time));
        }
        if [Stat::Speed, Stat::Rest, Stat::RestMultiplier].into_iter().any(stops) {
            add(Meter::Energy, -spent(self.costs[1], time));
        }
    }

    pub(super) fn what_fits(&self, dish: &Dish, meter: Meter) -> Num {
        let room = || self.state.max(self.agent, meter) - self.state.level(self.agent, meter);
        if dish.change(meter) > Num::ZERO { dish.change(meter).min(room()) } else { Num::ZERO }
    }

    /// How long `body` would live with no food.
    fn lifetime(&self, body: &Body) -> Ticks {
        let starving = lasts(body.health, self.state.header.rules.starving_damage);
        let fed = sum(lasts(body.satiation, self.rates.hunger), starving);
        let awake =
            if self.can_rest() { Ticks::MAX } else { lasts(body.energy, self.drain(Need::Energy)) };
        let has = |part| self.state.has(self.agent, part);
        let fed = if has(Part::Health) && has(Part::Satiation) { fed } else { Ticks::MAX };
        if has(Part::Energy) { fed.min(awake) } else { fed }
    }

    /// Whether a harmful dish leaves the agent alive, and no nearer to death. Unless that is near already,
    /// it must also leave the health that is kept in hand.
    pub(super) fn can_bear(&self, dish: &Dish, need: Need) -> bool {
        let (state, agent) = (self.state, self.agent);
        let mut harm_to_come = Num::ZERO;
        state.each_buff(agent, |buff, source| {
            if let BuffSource::Timed { left } = source
                && state.buffs[buff.index()].changes(Stat::ActiveHealth)
            {
                harm_to_come = harm_to_come.max(spent(self.rates.harm, left.unwrap_or(Ticks::MAX)));
            }
        });
        let before = Body { health: self.now.health - harm_to_come, ..self.now };
        let fed = |meter, level: Num| (level + dish.change(meter)).min(state.max(agent, meter));
        let after = Body {
            at: before.at,
            energy: fed(Meter::Energy, before.energy),
            satiation: fed(Meter::Satiation, before.satiation).max(Num::ZERO),
            health: fed(Meter::Health, before.health),
        };
        let least_health = match self.left(&self.now, need, Care::Comfortable) > Num::ZERO {
            true => self.health_in_hand(),
            false => share(self.health_in_hand(), 4),
        };
        (after.health >= before.health || after.health > least_health)
            && (after.energy >= before.energy || after.energy > self.energy_in_hand())
            && self.lifetime(&after) >= self.lifetime(&before)
    }

    pub(super) fn foods(&self, need: Need, is_meant: impl Fn(&Dish) -> bool) -> IndexSet {
        self.dishes(need).filter(|(_, dish)| is_meant(dish)).map(|(item, _)| item.index()).collect()
    }

    /// For any site within so much `time` by air, which spares measuring ways.
    fn start_search_by_air(&self, time: Ticks, range: Num) -> Best {
        let reach = Reach::endless(range).within(self.reach_in(time, range).by_air);
        self.state.start_search(self.agent, reach).or_any()
    }

    /// The most that any site has of the `foods`, of those that the agent could get to in so much `time`.
    pub(super) fn most_plenty(&self, foods: &IndexSet, need: Need, time: Ticks) -> Option<Plenty> {
        let start = |range| self.start_search_by_air(time, range);
        [Plenty::Larder, Plenty::Meal, Plenty::Crumbs].into_iter().find(|&least| {
            let has = |site, item| self.has(least, site, item, need);
            self.nearest_with(least, (foods, need), start, has).is_some()
        })
    }

    /// What the nearest site with a meal has, unless a site that it gets to in so much `time` grows enough.
    fn supply_to_run_out(&self, foods: &IndexSet, need: Need, time: Ticks) -> Option<Num> {
        let start = |range| self.start_search_by_air(time, range);
        let grows = |site, item| self.grows_for(1, site, item, need);
        let has = |site, item| self.has(Plenty::Meal, site, item, need);
        if self.nearest_with(Plenty::Meal, (foods, need), start, grows).is_some() {
            return None;
        }
        let start = |range| self.state.start_search(self.agent, self.reach_in(time, range));
        let (site, item, _) = self.nearest_with(Plenty::Meal, (foods, need), start, has)?;
        Some(self.supply(site, item, need))
    }

    fn in_pockets(&self, foods: &IndexSet, need: Need) -> Num {
        let pockets = self.state.pockets[self.state.pocket_cells(self.agent)].iter();
        pockets.fold(Num::ZERO, |sum, pocket| {
            let item = pocket.item.filter(|item| foods.contains(item.index()));
            let dish = item.and_then(|it| self.dish(it, need)).filter(|it| !it.is_medicine());
            sum + dish.map_or(Num::ZERO, |it| times(it.change(need.meter()), pocket.count))
        })
    }

    /// What [`Self::menu`] gives if the agent can get to a larder of wholesome food.
    pub(super) fn best_menu(&self, need: Need) -> Menu {
        if self.left(&self.now, need, Care::Comfortable) == Num::MAX {
            return Menu::EMPTY;
        }
        let foods = self.foods(need, Dish::is_wholesome);
        Menu { foods, plenty: Plenty::Larder, in_pockets: self.in_pockets(&foods, need) }
    }

    /// The wholesome foods if it can get to any, and else those that it can bear.
    pub(super) fn menu(&self, need: Need) -> Menu {
        if self.left(&self.now, need, Care::Comfortable) == Num::MAX {
            return Menu::EMPTY;
        }
        let rate = self.walking_drain(need);
        let more = match need {
            Need::Energy => Num::ZERO,
            Need::Hunger => self.starving_allowance(self.now.health),
        };
        let within_reach = |foods: IndexSet| {
            let in_pockets = self.in_pockets(&foods, need);
            let time = lasts(self.now.level(need) + in_pockets + more, rate);
            let plenty = (!foods.is_empty()).then(|| self.most_plenty(&foods, need, time))?;
            // A site that will run out is a step on the way to a larder, while it has enough for that.
            let further = || {
                let top_up = self.supply_to_run_out(&foods, need, time)?;
                let level = (self.now.level(need) + top_up).min(self.state.full(self.agent, need));
                self.most_plenty(&foods, need, lasts(level + in_pockets, rate))
            };
            let plenty = if plenty == Some(Plenty::Meal) { plenty.max(further()) } else { plenty };
            let plenty = plenty.or((in_pockets > Num::ZERO).then_some(Plenty::Crumbs))?;
            Some(Menu { foods, plenty, in_pockets })
        };
        let bearable = |dish: &Dish| !dish.is_wholesome() && self.can_bear(dish, need);
        within_reach(self.foods(need, Dish::is_wholesome))
            .or_else(|| within_reach(self.foods(need, bearable)))
            .unwrap_or(Menu::EMPTY)
    }

    /// Those of the `foods` of which some node may have at `least` so much.
    #[inline(always)]
    pub(super) fn plenty_at_nodes(&self, least: Plenty, foods: &IndexSet, need: Need) -> IndexSet {
        let may_have = |item: &ItemId| {
            self.state.richest_node(*item).is_none_or(|richest| {
                self.is_plenty(least, richest.max, richest.regrow(), *item, need)
            })
        };
        foods.items().filter(may_have).map(ItemId::index).collect()
    }

    /// The nearest site that `serves`, among those that may have at `least` so much of the `foods`. It looks
    /// also where no unit is unheld, since food may grow there, or be held by the agent itself.
    #[inline(always)]
    pub(super) fn nearest_with(
        &self,
        least: Plenty,
        (foods, need): (&IndexSet, Need),
        start: impl Fn(Num) -> Best,
        serves: impl Fn(Site, ItemId) -> bool,
    ) -> Option<(Site, ItemId, Square)> {
        let at_nodes = self.plenty_at_nodes(least, foods, need);
        let lookout = match self.state.errand[self.agent] {
            Errand::Dine { .. } => Lookout::AnyStoreAndNodeOf(&at_nodes),
            _ => Lookout::AnyNodeOf(&at_nodes),
        };
        self.state
            .nearest_food(self.agent, foods, lookout, start, |site, item, _| serves(site, item))
    }

    #[inline]
    pub(super) fn gain(&self, item: ItemId, need: Need) -> Num {
        match self.state.items[item.index()].food() {
            Some(food) if food.buffs.is_empty() => food.effect(need.meter()),
            _ => self.dish(item, need).map_or(Num::ZERO, |dish| dish.change(need.meter())),
        }
    }

    /// The units at a site that nobody else holds.
    pub(super) fn units_at(&self, site: Site, item: ItemId) -> u32 {
        let (state, errand) = (self.state, self.state.errand[self.agent]);
        let own = errand.site() == Some(site) && state.meal_item(errand) == Some(item);
        u32::from(own)
            + match site {
                Site::Node(node) => state.nodes[node].unheld(),
                Site::Store(store) => state.shelves[state.shelf_cell(store, item)].unheld(),
            }
    }

    fn regrowth(&self, site: Site) -> Option<Ticks> {
        let Site::Node(node) = site else { return None };
        let spec = &self.state.nodes[node].spec;
        spec.regrow.filter(|_| spec.max > 0)
    }

    #[inline(never)]
    pub(super) fn has(&self, least: Plenty, site: Site, item: ItemId, need: Need) -> bool {
        self.is_plenty(least, self.units_at(site, item), self.regrowth(site), item, need)
    }

    /// For so many `units`, that grow back so fast. More units or faster growth never count for less.
    #[inline(always)]
    fn is_plenty(
        &self,
        least: Plenty,
        units: u32,
        regrowth: Option<Ticks>,
        item: ItemId,
        need: Need,
    ) -> bool {
        let supply = || times(self.gain(item, need), units);
        let max = || self.state.max(self.agent, need.meter());
        let grows_for = |eaters| self.is_growth_for(eaters, regrowth, item, need);
        match least {
            _ if regrowth.is_none() && units == 0 => false,
            Plenty::Crumbs => true,
            Plenty::Meal => grows_for(1) || supply() >= share(max(), 4),
            Plenty::Larder => {
                grows_for(MOST_EATERS) || supply() >= times(max(), self.eaters(regrowth) + 1)
            }
        }
    }

    /// Among how many it expects a site's units to be shared, if none grow back.
    fn eaters(&self, regrowth: Option<Ticks>) -> u32 {
        if regrowth.is_some() { 1 } else { (self.state.agent_slots() as u32).clamp(1, MOST_EATERS) }
    }

    /// What it expects to find of a site's units, since others may have the same plan.
    pub(super) fn own_share(&self, site: Site, item: ItemId, need: Need) -> Num {
        times(
            self.gain(item, need),
            self.units_at(site, item).div_ceil(self.eaters(self.regrowth(site))),
        )
    }

    /// What a site's units would give now.
    pub(super) fn supply(&self, site: Site, item: ItemId, need: Need) -> Num {
        times(self.gain(item, need), self.units_at(site, item))
    }

    /// Whether a site grows food faster than so many `eaters` like the agent need it.
    pub(super) fn grows_for(&self, eaters: u32, site: Site, item: ItemId, need: Need) -> bool {
        self.is_growth_for(eaters, self.regrowth(site), item, need)
    }

    fn is_growth_for(
        &self,
        eaters: u32,
        regrowth: Option<Ticks>,
        item: ItemId,
        need: Need,
    ) -> bool {
        let rate = if need == Need::Energy { self.costs[1] } else { self.rates.hunger };
        regrowth.is_some_and(|time| times(spent(rate, time), eaters) < self.gain(item, need))
    }

    /// How long it takes to eat so much of a meter's worth.
    pub(super) fn time_to_eat(&self, amount: Num, item: ItemId, need: Need) -> Ticks {
        let bites = lasts(amount, Rate::per_tick(self.gain(item, need))).0;
        Ticks(bites.saturating_mul(self.state.header.rules.harvest_cooldown.0.max(1)))
            .min(Ticks::MAX)
    }
}
