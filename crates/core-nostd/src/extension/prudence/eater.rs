//! Which food an agent picks for a need.

use super::{
    foods::{Dish, Fit, Menu, Plenty},
    forecast::{Care, Forecast, lasts, share, spent, sum},
    intent::{Concern, Urge},
    plan::{Start, Visit, choose},
};
use crate::{
    ItemId, Meter, Motion, NoMeal, Num, Stat, Ticks, TurnedDown,
    errand::Errand,
    extension::Reader,
    movement::Reach,
    needs::{Carried, Lookout, Need},
    number::Square,
    state::{Access, Site, State},
};

#[derive(Clone, Copy)]
pub(super) enum Meal {
    Carried(Carried),
    At(Site, ItemId),
    /// The unit that this agent holds, who needs it far less.
    From(usize),
}

/// Picks the dishes that a search may end at.
type Dishes<'a> = &'a dyn Fn(&Dish) -> bool;

/// The search of one agent for one need.
pub(super) struct Eater<'f, 'a> {
    pub(super) forecast: Forecast<'f, 'a>,
    need: Need,
    /// It has no time to spare, or is starving.
    pub(super) must: bool,
    /// It is out of need, and only goes on eating.
    tops_up: bool,
    pub(super) prepares: bool,
    /// It has rest to fall back on.
    pub(super) can_rest: bool,
    /// If it has other things to do: the most that the way there and back may take of the need's meter.
    pub(super) detour: Option<Num>,
}

impl<A: Access> State<A> {
    /// How long the agent can go without food for its need.
    pub(super) fn time_without_food(&self, agent: usize) -> Ticks {
        match self.main_need(agent) {
            Some(Need::Energy) if !self.gains_by_resting(agent) => {
                lasts(self.energy[agent], self.kind(agent).cost(Motion::Walking))
            }
            Some(Need::Hunger) => sum(
                lasts(self.level(agent, Meter::Satiation), -self.stat(agent, Stat::SatiationRate)),
                lasts(self.level(agent, Meter::Health), self.header.rules.starving_damage),
            ),
            _ => Ticks::MAX,
        }
    }

    fn carried(&self, agent: usize, item: ItemId) -> Option<Carried> {
        let pockets = &self.pockets[self.pocket_cells(agent)];
        let in_pocket = pockets.iter().any(|pocket| pocket.item == Some(item) && pocket.count > 0);
        let in_load = self.load(agent).is_some_and(|(own, _)| own == item);
        in_pocket.then_some(Carried::Pocket(item)).or(in_load.then_some(Carried::Load(item)))
    }
}

impl<'f, 'a> Eater<'f, 'a> {
    pub(super) fn new(state: &'f Reader<'a>, agent: usize, need: Need) -> Self {
        let (intent, meter) = (state.intent(agent), need.meter());
        let (start, end) = state.thresholds(agent, need, state.max(agent, meter));
        let urge = intent.concern.urge_for(need);
        let must = urge == Some(Urge::Must) || need == Need::Hunger && state.is_starving(agent);
        let likes = urge == Some(Urge::Likes) && !must;
        let can_rest = need == Need::Energy && state.gains_by_resting(agent);
        let is_busy = intent.is_under_way && state.errand[agent] != Errand::AwaitRoom;
        let goal = if let Concern::Need { up_to, .. } = intent.concern { up_to } else { end };
        Self {
            forecast: Forecast::new(state, agent),
            need,
            must,
            tops_up: likes && state.level(agent, meter) >= start,
            prepares: urge == Some(Urge::Prepares),
            can_rest,
            // It comes back with half of what it went for, so a detour never undoes itself.
            detour: (can_rest || likes && is_busy).then(|| share(goal - start, 2)),
        }
    }

    /// How far it looks for food that it eats from within `range`.
    fn reach(&self, range: Num) -> Reach {
        let (forecast, state, agent) = (&self.forecast, self.forecast.state, self.forecast.agent);
        let one_way = |most| Ticks(lasts(most, forecast.drain(self.need)).0 / 2);
        let reach = forecast.reach_in(self.detour.map_or(Ticks::MAX, one_way), range);
        if self.can_rest {
            let alive = state.reach_alive(agent, range);
            let radius = Square::of(state.kind(agent).forage_radius);
            reach.no_longer_than(alive.by_foot).within(alive.by_air.min(radius))
        } else if self.tops_up || self.prepares {
            reach.within(Square::of(range + state.close_by(agent)))
        } else {
            reach
        }
    }

    fn is_thrifty(&self, dish: &Dish) -> bool {
        self.forecast.fit(dish).is_thrifty()
    }

    fn mostly_fits(&self, dish: &Dish) -> bool {
        let meter = self.need.meter();
        self.forecast.what_fits(dish, meter) >= share(dish.change(meter), 2)
    }

    /// One on its way sees that through, and one who must rest does that first.
    fn stays(&self) -> bool {
        let state = self.forecast.state;
        self.detour.is_some() && state.is_on_its_way(self.forecast.agent)
            || self.can_rest && self.must
    }

    fn would_eat(&self, dish: &Dish) -> bool {
        let (forecast, cooldown) =
            (&self.forecast, self.forecast.state.header.rules.harvest_cooldown);
        if self.can_rest
            && dish.change(Meter::Energy) <= spent(forecast.costs[1], sum(cooldown, cooldown))
        {
            return false;
        }
        match self.tops_up || self.can_rest && !self.prepares {
            true => self.mostly_fits(dish) && self.is_thrifty(dish),
            false => {
                self.forecast.what_fits(dish, self.need.meter()) > Num::ZERO
                    && (self.is_thrifty(dish)
                        || self.must && self.is_in_danger()
                        || self.prepares
                        || self.detour.is_none() && !self.has_thrifty_food())
            }
        }
    }

    /// Hunger leaves some time after its meter has run out, and a lack of energy none.
    fn is_in_danger(&self) -> bool {
        self.need == Need::Energy || self.forecast.state.is_starving(self.forecast.agent)
    }

    /// Whether there is such food within half of the time that it can go without, or all of it if it must eat.
    fn has_thrifty_food(&self) -> bool {
        let (forecast, need) = (&self.forecast, self.need);
        let foods = forecast.foods(need, |dish| dish.is_wholesome() && self.is_thrifty(dish));
        let time = match self.must {
            true => lasts(forecast.now.level(need), forecast.walking_drain(need)),
            false => Ticks(lasts(forecast.now.level(need), forecast.drain(need)).0 / 2),
        };
        !foods.is_empty() && forecast.most_plenty(&foods, need, time) > Some(Plenty::Crumbs)
    }

    /// How much further it would walk for a food of which nothing is wasted: close by, for each time that
    /// more is wasted than used. It spends at most a quarter of its time left on that, and if it must eat, it stays close by.
    fn worth_walking(&self, Fit { used, wasted }: Fit) -> Num {
        let (state, agent) = (self.forecast.state, self.forecast.agent);
        if wasted == Num::ZERO {
            return Num::ZERO;
        }
        let most = match self.must {
            true => state.close_by(agent),
            false => spent(self.forecast.rates.speed, Ticks(state.time_without_food(agent).0 / 4)),
        };
        state.close_by(agent).scaled(wasted, used.max(Num::DELTA)).min(most)
    }

    fn is_worth_the_detour(&self, site: Site, item: ItemId) -> bool {
        let (forecast, at) = (&self.forecast, self.forecast.now.at);
        self.detour.is_none() || {
            let place = forecast.table_at(at, site);
            let time = forecast.stretch(at, place, at.square_to(place.at)).1;
            let gain = forecast.supply(site, item, self.need);
            spent(forecast.drain(self.need), time) <= share(gain, 4)
        }
    }

    /// One who must turn back while it is nearly full does so, and eats what it carries on the way.
    fn carried(&self, item: ItemId, dish: &Dish) -> Option<Carried> {
        let (state, agent) = (self.forecast.state, self.forecast.agent);
        let is_low = || self.forecast.now.level(self.need) < share(state.full(agent, self.need), 2);
        state.carried(agent, item).filter(|_| self.prepares || self.mostly_fits(dish) || is_low())
    }

    /// The nearest of the `dishes`, with its waste counted as a walk.
    fn best(&self, dishes: Dishes<'_>, allows: &dyn Fn(Meal) -> bool) -> Option<Meal> {
        let (forecast, state, agent) = (&self.forecast, self.forecast.state, self.forecast.agent);
        let rules = &state.header.rules;
        let reaches = [rules.harvest_range, rules.deposit_range].map(|range| self.reach(range));
        let mut best: Option<((Num, Num), Meal)> = None;
        for (item, dish) in forecast.dishes(self.need).filter(|(_, dish)| dishes(dish)) {
            let fit = forecast.fit(&dish);
            let further = self.worth_walking(fit);
            let longest = best.map(|((length, _), _)| length - further);
            let at_a_site = || {
                let start = |range: Num| {
                    let most = longest.map_or(Square::ANY, |it| Square::of(it + range));
                    let reach = reaches[usize::from(range != rules.harvest_range)];
                    state.start_search(agent, reach.no_longer_than(most))
                };
                let serves = |site, item, unheld| {
                    unheld > 0
                        && self.is_worth_the_detour(site, item)
                        && allows(Meal::At(site, item))
                };
                let (site, _, way) =
                    state.nearest_food(agent, &item.alone(), Lookout::Unheld, start, serves)?;
                let range = forecast.table_at(forecast.now.at, site).range;
                Some(((way.root() - range).max(Num::DELTA), Meal::At(site, item)))
            };
            let carried = self.carried(item, &dish).map(|it| (Num::ZERO, Meal::Carried(it)));
            if longest.is_none_or(|it| it >= Num::ZERO)
                && let Some((length, meal)) = carried.or_else(|| (!self.stays()).then(at_a_site)?)
                && best.is_none_or(|(least, _)| (length + further, fit.wasted) < least)
            {
                best = Some(((length + further, fit.wasted), meal));
            }
        }
        best.map(|(_, meal)| meal)
    }

    /// A meal is a trip like any other, for the other need. One that it may not live to reach is
    /// [`TurnedDown::Unreachable`].
    pub(super) fn plan(&self, meal: Meal) -> Result<Start, TurnedDown> {
        let (forecast, state, now) = (&self.forecast, self.forecast.state, self.forecast.now);
        let at_once = Ok(Start::Now(Care::Daring));
        let Meal::At(site, item) = meal else { return at_once };
        let place = forecast.table_at(now.at, site);
        if state.is_in_range(forecast.agent, place.at, place.range)
            && !forecast.is_hazard_at(now.at)
        {
            return at_once;
        }
        let room = state.full(forecast.agent, self.need) - now.level(self.need);
        let amount = room.min(forecast.supply(site, item, self.need));
        let visit = [Visit { place, work: forecast.time_to_eat(amount, item, self.need) }];
        if forecast.has_leeway_for(&visit) {
            return at_once;
        }
        let mut forecast = forecast.with_menus();
        let is_in_time = forecast.bare().gets_to(now, place, self.need, Care::Daring)
            && forecast.gets_on_from(site, item, self.need);
        forecast.menus[self.need as usize] = Menu::EMPTY;
        // The watch has put the two needs in order for one who must.
        if self.must {
            forecast.menus[self.need.other() as usize] = Menu::EMPTY;
        }
        let start = forecast.plan_in_full(&visit, Care::Daring)?;
        if is_in_time { Ok(start) } else { Err(TurnedDown::Unreachable) }
    }

    fn choose(&self, dishes: Dishes<'_>, is_last_hope: bool) -> Result<Meal, Option<TurnedDown>> {
        let forecast = &self.forecast;
        let misgiving = |meal| match meal {
            Meal::At(site, _) => forecast.hazard_at(forecast.table_at(forecast.now.at, site)),
            _ => None,
        };
        let refusal = |meal| {
            self.plan(meal).err().filter(|&it| !(is_last_hope && it == TurnedDown::Unreachable))
        };
        choose(|allows| self.best(dishes, allows), &misgiving, &refusal)
    }

    /// One close by who holds a unit, and could wait twice as long. The agent has no `other` that is as near.
    fn holder(&self, other: Option<Meal>) -> Option<usize> {
        let (forecast, state, agent) = (&self.forecast, self.forecast.state, self.forecast.agent);
        let holder = |site, item| {
            state.last_visitor(site, 0, &|other| {
                state.meal_item(state.errand[other]) == Some(item)
                    && state.time_without_food(other).0 / 2 > state.time_without_food(agent).0
            })
        };
        let start = |range| {
            let close_by = Square::of(range + state.close_by(agent));
            state.start_search(agent, self.reach(range).within(close_by))
        };
        let serves = |site, item, unheld| {
            unheld == 0 && holder(site, item).is_some() && self.plan(Meal::At(site, item)).is_ok()
        };
        let foods = forecast.foods(self.need, Dish::is_wholesome);
        let (site, item, way) =
            state.nearest_food(agent, &foods, Lookout::AnyStoreAndNodeOf(&foods), start, serves)?;
        let as_near = Reach::endless(Num::ZERO).no_longer_than(way);
        match other {
            Some(Meal::At(other, _)) if state.way_within(agent, other, as_near).is_none() => {
                holder(site, item)
            }
            Some(_) => None,
            None => holder(site, item),
        }
    }

    /// Harmful food comes after any other way, and food that it may not live to reach last of all.
    pub(super) fn meal(&self) -> Result<Meal, NoMeal> {
        let (forecast, need) = (&self.forecast, self.need);
        let wholesome = |dish: &Dish| dish.is_wholesome() && self.would_eat(dish);
        let unheld = self.choose(&wholesome, false);
        if let Some(holder) =
            (self.must && !self.can_rest).then(|| self.holder(unheld.ok())).flatten()
        {
            return Ok(Meal::From(holder));
        }
        let why = match unheld {
            Ok(meal) => return Ok(meal),
            Err(Some(TurnedDown::Deadly)) => NoMeal::Deadly,
            Err(Some(_)) => NoMeal::TooFar,
            Err(None) if self.tops_up && !self.stays() => NoMeal::OutOfNeed,
            Err(None) if self.detour.is_some() => NoMeal::WorksOn,
            Err(None) => NoMeal::Harmful,
        };
        if self.can_rest || !self.must && !self.prepares {
            return Err(why);
        }
        // While wholesome food grows within its reach, it waits for that as long as it does not starve.
        let has_no_other = || {
            forecast.left(&forecast.now, need, Care::Comfortable) <= Num::ZERO
                || forecast
                    .menu(need)
                    .foods
                    .and(&forecast.foods(need, Dish::is_wholesome))
                    .is_empty()
        };
        let bearable = |dish: &Dish| !dish.is_wholesome() && forecast.can_bear(dish, need);
        let harmful = self.choose(&bearable, false).ok().filter(|_| has_no_other());
        let last_hope =
            || self.choose(&|dish| wholesome(dish) || bearable(dish) && has_no_other(), true).ok();
        harmful.or_else(|| (self.must && why != NoMeal::Harmful).then(last_hope)?).ok_or(why)
    }

    /// Whether it could have a meal, were waste no matter.
    pub(super) fn has_wasteful_food(&self) -> bool {
        self.choose(&Dish::is_wholesome, false).is_ok()
    }

    /// Where food will grow, if it can wait no longer to go there.
    pub(super) fn place_to_wait(&self) -> Option<Errand> {
        let (forecast, now) = (self.forecast.with_menus(), self.forecast.now);
        forecast.spare(now, Care::Daring).short()?;
        let (site, _, way) = forecast.larder(&now, self.need)?;
        let place = forecast.table_at(now.at, site);
        (way > Square::of(place.range)).then_some(Errand::Go { to: place.at })
    }

    /// What it eats of what it carries, with no search.
    pub(super) fn snack(&self) -> Option<Carried> {
        let (forecast, state, agent) = (&self.forecast, self.forecast.state, self.forecast.agent);
        let must = forecast.left(&forecast.now, self.need, Care::Comfortable) <= Num::ZERO;
        let likes = state.is(agent, self.need.flag());
        let is_good = |item: ItemId, dish: &Dish| match must {
            true => {
                (self.is_in_danger() || self.is_thrifty(dish))
                    && (dish.is_wholesome()
                        || forecast.menu(self.need).foods.contains(item.index()))
            }
            false => {
                let Fit { used, wasted } = forecast.fit(dish);
                likes && dish.is_wholesome() && wasted <= used
            }
        };
        let carried = forecast.dishes(self.need).filter_map(|(item, dish)| {
            let carried = state.carried(agent, item).filter(|_| is_good(item, &dish))?;
            Some(((!dish.is_wholesome(), forecast.fit(&dish).wasted), carried))
        });
        (must || likes).then(|| carried.min_by_key(|&(rank, _)| rank))?.map(|(_, carried)| carried)
    }
}
