//! Which food an agent goes to, who gets it when it is scarce, and what it does with none.

use super::{
    foods::{Dish, Menu},
    forecast::{Care, Forecast, lasts, share, spent, sum},
    intent::{Concern, Urge},
    plan::{Start, Stop, Visit, choose},
};
use crate::{
    Interrupt, ItemId, Meter, Motion, NoMeal, Num, Stat, Ticks, TurnedDown,
    errand::Errand,
    extension::Reader,
    id::IndexSet,
    movement::Reach,
    needs::{Carried, Lookout, Need},
    number::Square,
    state::{Access, Search, Sim, Site, State},
    wake::Due,
};

/// It goes on eating past its need only what has at most so many wasted points for each that is used.
const MOST_WASTE: i32 = 3;

#[derive(Clone, Copy)]
enum Meal {
    Carried(Carried),
    At(Site, ItemId),
    /// The unit of one who needs it far less.
    From(usize),
}

/// The search of one agent for one need.
struct Eater<'f, 'a> {
    forecast: Forecast<'f, 'a>,
    need: Need,
    /// It has no time to spare, or is starving.
    must: bool,
    /// It is out of need, and only goes on eating.
    tops_up: bool,
    prepares: bool,
    /// It has rest to fall back on.
    can_rest: bool,
    /// If it has other things to do: the most that the way there and back may take of the need's meter.
    detour: Option<Num>,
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
    fn new(state: &'f Reader<'a>, agent: usize, need: Need) -> Self {
        let (intent, meter) = (state.intent(agent), need.meter());
        let (urge, max) = (intent.concern.urge_for(need), state.max(agent, meter));
        let (start, end) = state.thresholds(agent, need, max);
        let must = urge == Some(Urge::Must) || need == Need::Hunger && state.is_starving(agent);
        let can_rest = need == Need::Energy && state.gains_by_resting(agent);
        let is_busy = intent.is_under_way && state.errand[agent] != Errand::AwaitRoom;
        let likes = urge == Some(Urge::Likes) && !must;
        let goal = if let Concern::Need { up_to, .. } = intent.concern { up_to } else { end };
        Self {
            forecast: Forecast::for_plan(state, agent),
            need,
            must,
            tops_up: likes && state.level(agent, meter) >= start,
            prepares: urge == Some(Urge::Prepares),
            can_rest,
            // It comes back with half of what it went for, so a detour never undoes itself.
            detour: (can_rest || likes && is_busy).then(|| share(goal - start, 2)),
        }
    }

    fn reach(&self, range: Num) -> Reach {
        let (forecast, state, agent) = (&self.forecast, self.forecast.state, self.forecast.agent);
        let there = |most| Ticks(lasts(most, forecast.drain(self.need)).0 / 2);
        let mut reach = forecast.reach_in(self.detour.map_or(Ticks::MAX, there), range);
        let stays_close =
            self.detour.is_some() && state.is_on_its_way(agent) || self.tops_up || self.prepares;
        if self.can_rest {
            let alive = state.reach_alive(agent, range);
            reach = reach
                .no_longer_than(alive.by_foot)
                .within(Square::of(state.kind(agent).forage_radius));
        } else if stays_close {
            reach = reach.within(Square::of(range + state.close_by(agent)));
        }
        if state.can_move(agent) { reach } else { Reach::in_range(range) }
    }

    fn would_eat(&self, dish: &Dish) -> bool {
        let (meter, (used, wasted)) = (self.need.meter(), self.forecast.used_and_wasted(dish));
        let fits = self.forecast.what_fits(dish, meter);
        match self.tops_up || self.can_rest && !self.prepares {
            true => fits >= share(dish.change(meter), 2) && share(wasted, MOST_WASTE) <= used,
            false => fits > Num::ZERO,
        }
    }

    /// How much further it would walk for a food of which nothing is wasted: close by, for each time that
    /// more is wasted than used. It never spends more than a quarter of its time left on that.
    fn worth_walking(&self, dish: &Dish) -> Num {
        let (state, agent) = (self.forecast.state, self.forecast.agent);
        let (used, wasted) = self.forecast.used_and_wasted(dish);
        let most = spent(self.forecast.rates.speed, Ticks(state.time_without_food(agent).0 / 4));
        state.close_by(agent).scaled(wasted, used.max(Num::DELTA)).min(most)
    }

    fn is_worth_the_detour(&self, site: Site, item: ItemId) -> bool {
        let (forecast, at) = (&self.forecast, self.forecast.now.at);
        self.detour.is_none() || {
            let place = forecast.table_at(at, site);
            let time = forecast.stretch(at, place, at.square_to(place.at)).1;
            spent(forecast.drain(self.need), time)
                <= share(forecast.supply(site, item, self.need), 4)
        }
    }

    /// The nearest of the `foods`, with its waste counted as a walk.
    fn best(&self, foods: &IndexSet, allows: &dyn Fn(Meal) -> bool) -> Option<Meal> {
        let (forecast, state, agent) = (&self.forecast, self.forecast.state, self.forecast.agent);
        let mut best: Option<((Num, Num), Meal)> = None;
        for (item, dish) in foods.items().filter_map(|it| Some((it, forecast.dish(it, self.need)?)))
        {
            let (further, wasted) = (self.worth_walking(&dish), forecast.used_and_wasted(&dish).1);
            let longest = best.map_or(Num::MAX, |((length, _), _)| length - further);
            let at_a_site = || {
                let start = |range: Num| {
                    let most = best.map_or(Square::ANY, |_| Square::of(longest + range));
                    state.start_search(agent, self.reach(range).no_longer_than(most))
                };
                let serves = |site, item, unheld| {
                    unheld > 0
                        && self.is_worth_the_detour(site, item)
                        && allows(Meal::At(site, item))
                };
                let one = [item.index()].into_iter().collect();
                let (site, _, way) =
                    state.nearest_food(agent, &one, Lookout::Unheld, start, serves)?;
                let range = forecast.table_at(forecast.now.at, site).range;
                Some(((way.root() - range).max(Num::DELTA), Meal::At(site, item)))
            };
            // One who must turn back while it still carries food does so, and eats that on the way.
            let has_room = forecast.what_fits(&dish, self.need.meter())
                >= share(dish.change(self.need.meter()), 2)
                || forecast.now.level(self.need) < share(state.full(agent, self.need), 2)
                || self.prepares;
            let carried = state
                .carried(agent, item)
                .filter(|_| has_room)
                .map(|it| (Num::ZERO, Meal::Carried(it)));
            if longest >= Num::ZERO
                && let Some((length, meal)) = carried.or_else(at_a_site)
                && best.is_none_or(|(least, _)| (length + further, wasted) < least)
            {
                best = Some(((length + further, wasted), meal));
            }
        }
        best.map(|(_, meal)| meal)
    }

    /// A meal is a trip like any other, for the other need.
    fn plan(&self, meal: Meal) -> Result<Start, TurnedDown> {
        let (mut forecast, now) = (self.forecast, self.forecast.now);
        let Meal::At(site, item) = meal else { return Ok(Start::Now(Care::Daring)) };
        let place = forecast.table_at(now.at, site);
        let seated = forecast.walk(now, place).ok_or(TurnedDown::TooFar)?;
        if seated.at == now.at && !forecast.is_hazard_at(now.at) {
            return Ok(Start::Now(Care::Daring));
        }
        // The watch has put the two needs in order for one who must.
        forecast.menus[self.need as usize] = Menu::EMPTY;
        if self.must {
            forecast.menus[self.need.other() as usize] = Menu::EMPTY;
        }
        let room =
            forecast.state.full(forecast.agent, self.need) - seated.level(self.need).max(Num::ZERO);
        let work =
            forecast.time_to_eat(room.min(forecast.supply(site, item, self.need)), item, self.need);
        let start = forecast.plan(&[Visit { place, work }], Care::Daring)?;
        let is_in_time = self.forecast.left(&seated, self.need, Care::Daring) > Num::ZERO
            || self.forecast.menus[self.need as usize].in_pockets > Num::ZERO;
        if is_in_time { Ok(start) } else { Err(TurnedDown::Unreachable) }
    }

    fn choose(&self, foods: &IndexSet, is_last_hope: bool) -> Result<Meal, Option<TurnedDown>> {
        let forecast = &self.forecast;
        let misgiving = |meal| match meal {
            Meal::At(site, _) => forecast.hazard_at(forecast.table_at(forecast.now.at, site)),
            _ => None,
        };
        let refusal = |meal| {
            self.plan(meal).err().filter(|&it| !(is_last_hope && it == TurnedDown::Unreachable))
        };
        choose(&mut |allows| self.best(foods, allows), &misgiving, &refusal)
    }

    /// One close by who holds a unit, and could wait twice as long.
    fn holder(&self, foods: &IndexSet) -> Option<(usize, Square)> {
        let (state, agent) = (self.forecast.state, self.forecast.agent);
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
        let (site, item, way) =
            state.nearest_food(agent, foods, Lookout::Everywhere, start, serves)?;
        Some((holder(site, item)?, way))
    }

    /// Harmful food comes after any other way, and food that it may not live to reach last of all.
    fn meal(&self) -> Result<Meal, NoMeal> {
        let (forecast, state, agent) = (&self.forecast, self.forecast.state, self.forecast.agent);
        let wholesome = forecast.foods(self.need, |it| it.is_wholesome() && self.would_eat(it));
        let unheld = self.choose(&wholesome, false);
        if self.must
            && !self.can_rest
            && let Some((holder, way)) = self.holder(&wholesome)
        {
            let is_as_near = match unheld {
                Ok(Meal::At(site, _)) => state
                    .way_within(agent, site, Reach::endless(Num::ZERO).no_longer_than(way))
                    .is_some(),
                other => other.is_ok(),
            };
            return if is_as_near {
                unheld.map_err(|_| NoMeal::Held)
            } else {
                Ok(Meal::From(holder))
            };
        }
        let why = match unheld {
            Ok(meal) => return Ok(meal),
            Err(Some(TurnedDown::Deadly)) => NoMeal::Deadly,
            Err(Some(_)) => NoMeal::TooFar,
            Err(None) if self.tops_up => NoMeal::OutOfNeed,
            Err(None) if self.detour.is_some() => NoMeal::WorksOn,
            Err(None) => NoMeal::Harmful,
        };
        if self.can_rest || !self.must && !self.prepares {
            return Err(why);
        }
        let bearable =
            forecast.foods(self.need, |it| !it.is_wholesome() && forecast.can_bear(it, self.need));
        // While wholesome food grows within its reach, it waits for that as long as it does not starve.
        let has_no_other = forecast.menus[self.need as usize].foods.and(&wholesome).is_empty()
            || forecast.left(&forecast.now, self.need, Care::Comfortable) <= Num::ZERO;
        let harmful = has_no_other.then(|| self.choose(&bearable, false).ok()).flatten();
        harmful
            .or_else(|| self.must.then(|| self.choose(&wholesome.or(&bearable), true).ok())?)
            .ok_or(why)
    }

    /// Where food will grow, if it can wait no longer to go there.
    fn place_to_wait(&self) -> Option<Errand> {
        let (forecast, now) = (&self.forecast, self.forecast.now);
        forecast.spare(now, Care::Daring).short()?;
        let (site, _, way) = forecast.larder(&now, self.need, &[])?;
        let place = forecast.table_at(now.at, site);
        (way > Square::of(place.range)).then_some(Errand::Go { to: place.at })
    }
}

/// What comes of a search.
enum Outcome {
    Meal(Meal),
    After(Stop),
    Defers,
    Waits(Errand),
    Nothing { is_in_need: bool, works_on: bool },
}

impl Reader<'_> {
    fn look_for_food(&self, agent: usize, need: Need) -> Outcome {
        let eater = Eater::new(self, agent, need);
        // Scarce food is shared out in rounds, in which all who went without search again, the neediest first.
        let is_out_of_turn = !self.has_searched_for_food(agent) && !eater.must;
        match eater.meal() {
            Ok(Meal::At(site, item)) if is_out_of_turn && eater.forecast.is_scarce(site, item) => {
                Outcome::Defers
            }
            Ok(meal) => match (eater.forecast.menus[need.other() as usize].foods.is_empty()
                || eater.must)
                .then_some(())
            {
                Some(()) => Outcome::Meal(meal),
                None => match eater.plan(meal) {
                    Ok(Start::After(stop)) => Outcome::After(stop),
                    _ => Outcome::Meal(meal),
                },
            },
            Err(why) => {
                let wait = (eater.must && !eater.can_rest).then(|| eater.place_to_wait()).flatten();
                let (is_in_need, works_on) =
                    (!eater.tops_up && !eater.prepares, why == NoMeal::WorksOn);
                wait.map_or(Outcome::Nothing { is_in_need, works_on }, Outcome::Waits)
            }
        }
    }

    /// For a hungry agent, with food within its reach.
    pub(super) fn why_no_meal(&self, agent: usize) -> Option<NoMeal> {
        let intent = self.intent(agent);
        match Eater::new(self, agent, Need::Hunger).meal() {
            _ if intent.is_under_way && intent.is_daring && intent.concern == Concern::None => {
                Some(NoMeal::WorksOn)
            }
            Ok(_) => intent.has_deferred.then_some(NoMeal::Shared),
            Err(why) => Some(why),
        }
    }
}

impl Sim<'_> {
    pub(super) fn search_prudently(&mut self, agent: usize, need: Need) {
        let held = self.errand[agent];
        let outcome = self.share().look_for_food(agent, need);
        self.intent_mut(agent).has_deferred = matches!(outcome, Outcome::Defers);
        match outcome {
            Outcome::Meal(Meal::Carried(carried)) => {
                self.eat_carried(agent, carried);
                return self.mind[agent].food_search = Search::Fresh;
            }
            // A starving one looks further on its way, and turns aside only for what is much nearer.
            Outcome::Meal(Meal::At(site, _))
                if held.meal() == Some(need) && !self.is_much_nearer(agent, site) => {}
            Outcome::Meal(Meal::At(site, item)) => self.go_to_eat(agent, site, item, need),
            Outcome::Meal(Meal::From(holder)) => self.take_meal_of(agent, holder, need),
            _ if held.meal() == Some(need) => {}
            Outcome::After(stop) => _ = self.prepare(agent, stop),
            Outcome::Waits(errand) => {
                self.count_as_unfed();
                if errand != held {
                    self.turn_to(agent, errand, Interrupt::Need);
                }
            }
            Outcome::Defers if !self.gains_by_resting(agent) || need == Need::Hunger => {}
            Outcome::Defers => self.go_without(agent, need, true, false),
            Outcome::Nothing { is_in_need, works_on } => {
                self.go_without(agent, need, is_in_need, works_on)
            }
        }
        if self.main_need(agent) == Some(need) {
            self.wait_for_next_round(agent);
        }
    }

    fn is_much_nearer(&self, agent: usize, site: Site) -> bool {
        let way = |site, most| {
            self.way_within(agent, site, Reach::endless(Num::ZERO).no_longer_than(most))
        };
        let own = self.errand[agent].site().and_then(|own| way(own, Square::ANY));
        own.is_none_or(|own| way(site, Square::of(share(own.root(), 2))).is_some())
    }

    fn go_to_eat(&mut self, agent: usize, site: Site, item: ItemId, need: Need) {
        if self.intent(agent).concern.urgent_need().is_some() {
            self.intent_mut(agent).is_under_way = false;
        }
        self.turn_to(agent, Errand::to_eat(site, item, need), Interrupt::Need);
    }

    fn take_meal_of(&mut self, agent: usize, holder: usize, need: Need) {
        let theirs = self.errand[holder];
        if let Some((site, item)) = theirs.site().zip(self.meal_item(theirs))
            && (self.errand[agent].meal().is_none() || self.is_much_nearer(agent, site))
        {
            self.set_errand(holder, Errand::None);
            self.rest_if_recovering(holder);
            self.go_to_eat(agent, site, item, need);
        }
    }

    /// It rests, turns to its other need, or goes on with what it was doing.
    fn go_without(&mut self, agent: usize, need: Need, is_in_need: bool, works_on: bool) {
        let can_rest = need == Need::Energy && self.gains_by_resting(agent);
        let concern = self.intent(agent).concern;
        if can_rest {
            return match concern {
                Concern::Need { up_to, .. } if self.share().is_on_its_way(agent) => {
                    self.set_pause(agent, Some(up_to + Num::DELTA));
                }
                _ => self.rest_here(agent),
            };
        }
        if !is_in_need {
            // Its thresholds start the need again, if they must.
            self.status[agent].flags -= need.flag();
            self.mind[agent].work_search = Search::Fresh;
            return self.turn_mind_to(agent, Concern::None);
        }
        if !works_on {
            self.count_as_unfed();
        }
        let state = self.share();
        let other = state.liking(agent, need.other()).filter(|_| concern.urge_for(need).is_some());
        let can_meet_other = || match need {
            Need::Hunger => concern.urgent_need().is_none(),
            Need::Energy => Eater::new(&state, agent, Need::Hunger).meal().is_ok() && !works_on,
        };
        match other.filter(|_| can_meet_other()) {
            Some(other) => self.turn_mind_to(agent, other),
            None if need == Need::Energy && !works_on => self.rest_here(agent),
            None => self.rest_if_recovering(agent),
        }
    }

    fn rest_here(&mut self, agent: usize) {
        if self.errand[agent] != Errand::Recover {
            self.turn_to(agent, Errand::Recover, Interrupt::Need);
        }
    }

    fn turn_mind_to(&mut self, agent: usize, concern: Concern) {
        self.intent_mut(agent).concern = concern;
        self.follow_goal(agent);
        self.wake_to_decide(agent);
        self.review_within(agent, Ticks(1));
    }

    fn count_as_unfed(&mut self) {
        let [unfed, _] = &mut self.minds_mut().unfed[0];
        *unfed = unfed.saturating_add(1);
    }

    /// The time since the round of searches began. One begins each `retry_interval`.
    pub(super) fn time_into_round(&self) -> Ticks {
        Ticks((self.age() % u64::from(self.header.rules.retry_interval.0)) as u32)
    }

    fn wait_for_next_round(&mut self, agent: usize) {
        let (now, interval) = (self.now(), self.header.rules.retry_interval);
        let began = now.minus(self.time_into_round());
        (self.mind[agent].food_search, self.mind[agent].food_searched) = (Search::Done, began);
        self.wake_within(agent, Due::NEEDS, now.left_of(interval, began));
    }

    /// Eats or rests before a trip. It says no if a policy would not let it.
    pub(super) fn prepare(&mut self, agent: usize, Stop { need, up_to, meal }: Stop) -> bool {
        let concern = Concern::Need { need, urge: Urge::Prepares, up_to };
        if self.chosen_goal(agent, concern.goal()) != concern.goal() {
            return false;
        }
        self.abandon(agent, Interrupt::Need);
        self.turn_mind_to(agent, concern);
        match meal {
            Some((site, item)) => {
                self.set_errand(agent, Errand::to_eat(site, item, need));
                self.wait_for_next_round(agent);
            }
            None => self.rest_here(agent),
        }
        true
    }

    /// Eats one unit of what it carries, if it needs that and makes no search.
    pub(super) fn snack(&mut self, agent: usize) {
        let errand = self.errand[agent];
        let is_tied =
            errand.is_order() || errand.meal().is_some() || matches!(errand, Errand::Go { .. });
        let is_starving = self.is_starving(agent);
        let state = self.share();
        if !is_tied && !is_starving || state.require_awake(agent).is_err() {
            return;
        }
        let snack = |need: Need| {
            let items = state.item_ids().filter(|&item| state.carried(agent, item).is_some());
            let mut foods =
                items.filter(|item| state.items[item.index()].food().is_some()).peekable();
            foods.peek().filter(|_| is_tied || need == Need::Hunger)?;
            let forecast = Forecast::for_plan(&state, agent);
            let must = forecast.left(&forecast.now, need, Care::Comfortable) <= Num::ZERO;
            let is_good = |dish: &Dish| match (must, forecast.used_and_wasted(dish)) {
                (true, _) => {
                    forecast.menus[need as usize].in_pockets > Num::ZERO || dish.is_wholesome()
                }
                (false, (used, wasted)) => {
                    state.is(agent, need.flag()) && dish.is_wholesome() && wasted <= used
                }
            };
            let dishes = foods.filter_map(|item| Some((item, forecast.dish(item, need)?)));
            let bearable = dishes.filter(|(_, it)| {
                is_good(it) && (it.is_wholesome() || forecast.can_bear(it, need))
            });
            let (item, _) = bearable
                .min_by_key(|(_, it)| (!it.is_wholesome(), forecast.used_and_wasted(it).1))?;
            state.carried(agent, item)
        };
        if let Some(carried) = snack(Need::Hunger).or_else(|| snack(Need::Energy)) {
            self.eat_carried(agent, carried);
        }
    }
}
