//! The plan for a trip: whether an agent sets out, eats or rests first, or declines.

use core::cmp::min_by_key;

use super::{
    foods::{Menu, Plenty},
    forecast::{Body, Care, Forecast, Place, lasts, share, spent, sum},
};
use crate::{
    ItemId, Num, Ticks, TurnedDown,
    movement::Reach,
    needs::{Lookout, Need},
    state::Site,
};

/// A trip is worth making only for so much work, unless there is less to do.
pub(super) const LEAST_WORK_SECONDS: u32 = 30;
/// And so much for one who is there already.
const LEAST_SECONDS_ON_THE_SPOT: u32 = 5;
/// It prepares for as much work as so many walks there would take, unless there is less to do.
const WORK_FOR_A_WALK: u32 = 2;

/// How many meals and rests it plans ahead on the way to one place.
const MOST_STOPS: usize = 8;
/// A stop must have it arrive with this share of a meter more, unless less makes the trip possible.
const LEAST_GAIN: i32 = 16;

/// A place to go to, and the time that its work there takes.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub(super) place: Place,
    pub(super) work: Ticks,
}

/// A meal or a rest before a trip.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub(super) need: Need,
    pub(super) up_to: Num,
    /// `None` for a rest.
    pub(super) meal: Option<(Site, ItemId)>,
}

#[derive(Clone, Copy)]
pub(super) enum Start {
    Now(Care),
    After(Stop),
}

/// How a visit would go wrong.
#[derive(Clone, Copy)]
enum Lack {
    /// By so much.
    Of(Need, Num),
    Health,
    Way,
}

impl From<Lack> for TurnedDown {
    fn from(lack: Lack) -> Self {
        if matches!(lack, Lack::Health) { Self::Deadly } else { Self::TooFar }
    }
}

/// The planning of one visit.
struct Planner<'p, 'f, 'a> {
    forecast: &'p Forecast<'f, 'a>,
    visit: Visit,
    /// The most that it asks.
    care: Care,
    /// Whether it would stay at a node until that has grown enough to fill it.
    waits_for_growth: bool,
}

impl Forecast<'_, '_> {
    /// Whether `body` can get on to food, and out of harm.
    fn gets_away(&self, body: Body, care: Care) -> Result<(), Lack> {
        let is_hale = match self.health_to_spare(body) {
            Some((left, _)) => left > Num::ZERO,
            None => self.is_hale(&body) || self.is_trapped(),
        };
        let spare = is_hale.then(|| self.spare(body, care)).ok_or(Lack::Health)?;
        spare.short().map_or(Ok(()), |need| Err(Lack::Of(need, -spare.of(need))))
    }

    /// Whether it is in a hazard that it cannot leave, which then does not count.
    fn is_trapped(&self) -> bool {
        self.is_hazard_at(self.now.at) && self.escape(self.now).is_none()
    }

    /// Whether `body` would get to a place before a need runs out.
    pub(super) fn gets_to(&self, body: Body, place: Place, need: Need, care: Care) -> bool {
        let in_pockets = self.menus[need as usize].in_pockets;
        self.walk(body, place).is_some_and(|it| self.left(&it, need, care) + in_pockets > Num::ZERO)
    }

    /// Plans the `visits` in their order, with at most so much `care`. Of what it does on the way, only the
    /// first stop is kept: it plans again from there.
    pub(super) fn plan(&self, visits: &[Visit], care: Care) -> Result<Start, TurnedDown> {
        match self.has_leeway_for(visits) {
            true => Ok(Start::Now(care)),
            false => self.with_menus().plan_in_full(visits, care),
        }
    }

    /// [`Self::plan`], by the menus that it has.
    pub(super) fn plan_in_full(&self, visits: &[Visit], care: Care) -> Result<Start, TurnedDown> {
        let in_one_go = visits.iter().try_fold(self.now, |body, visit| {
            Some(self.stay(self.walk(body, visit.place)?, visit.work))
        });
        if in_one_go.is_some_and(|body| self.gets_away(body, care).is_ok()) {
            return Ok(Start::Now(care));
        }
        if visits.iter().any(|visit| self.is_beyond_all_food(visit.place)) {
            return Err(TurnedDown::TooFar);
        }
        let with_stops = |waits_for_growth| {
            let (mut body, mut first) = (self.now, None);
            for &visit in visits {
                let start;
                (start, body) =
                    Planner { forecast: self, visit, care, waits_for_growth }.plan(body)?;
                first.get_or_insert(start);
            }
            Ok::<_, Lack>(first.unwrap_or(Start::Now(care)))
        };
        Ok(with_stops(false).or_else(|_| with_stops(true))?)
    }

    /// Whether it could not get to a place and away again, even after a full meal at the food that is nearest to
    /// it. That spares planning stops for what is plainly too far.
    fn is_beyond_all_food(&self, place: Place) -> bool {
        let (state, bare) = (self.state, self.bare());
        let best_level = |need: Need| {
            let start = |range| state.start_search_from(place.at, Reach::endless(range));
            let (foods, max) =
                (&self.menus[need as usize].foods, state.max(self.agent, need.meter()));
            if foods.is_empty() {
                return max;
            }
            let has_any = |_, _, unheld| unheld > 0;
            let food = state.nearest_food(self.agent, foods, Lookout::Unheld, start, has_any);
            let own = (place.range, self.now.at.square_to(place.at));
            let (range, way) = food.map_or(own, |(site, _, way)| {
                min_by_key(own, (place.range + self.table_at(place.at, site).range, way), |it| it.1)
            });
            let time = bare.stretch(place.at, Place { range, ..place }, way).1;
            max - spent(self.walking_drain(need), time)
        };
        let [energy, satiation] = Need::ALL.map(best_level);
        let at = self.stands_at(place);
        bare.spare(Body { at, energy, satiation, ..self.now }, Care::Daring).short().is_some()
    }

    /// Whether a meal there would take a worker's unit while workers have their turns, which is when one with
    /// a ticket plans.
    fn would_cut_in_on_work(&self, site: Site) -> bool {
        self.state.errand[self.agent].is_ticket()
            && matches!(site, Site::Node(node) if self.state.nodes[node].free() == 0)
    }

    /// Whether those who went without may need all that a site has.
    pub(super) fn is_scarce(&self, site: Site, item: ItemId) -> bool {
        let [now, before] = self.state.minds().unfed[0];
        self.units_at(site, item) <= now.max(before)
    }
}

impl Planner<'_, '_, '_> {
    fn least_work(&self) -> Ticks {
        self.visit.work.min(self.forecast.seconds(LEAST_WORK_SECONDS))
    }

    /// The agent after the visit, with the work that it wishes for or else the least.
    fn after_visit(&self, body: Body, care: Care, is_least: bool) -> Result<Body, Lack> {
        let (forecast, Visit { place, work }) = (self.forecast, self.visit);
        let way = forecast.way(body.at, place).ok_or(Lack::Way)?;
        let worth =
            Ticks(forecast.stretch(body.at, place, way).1.0.saturating_mul(WORK_FOR_A_WALK));
        let work =
            if is_least { self.least_work() } else { work.min(worth).max(self.least_work()) };
        let after = forecast.stay(forecast.walk_by(body, place, way), work);
        forecast.gets_away(after, care).map(|()| after)
    }

    /// One who is at its work already does what it can there before it goes anywhere.
    fn working_on(&self, body: Body) -> Option<(Start, Body)> {
        let (forecast, Visit { place, work }) = (self.forecast, self.visit);
        let (state, intent) = (forecast.state, forecast.state.intent(forecast.agent));
        let is_there = work > Ticks(0)
            && body.at == forecast.now.at
            && state.is_in_range(forecast.agent, place.at, place.range);
        if !is_there || forecast.is_hazard_at(body.at) {
            return None;
        }
        let care = if intent.is_under_way && intent.is_daring { Care::Daring } else { self.care };
        let after = forecast.stay(body, work.min(forecast.seconds(LEAST_SECONDS_ON_THE_SPOT)));
        forecast.gets_away(after, care).is_ok().then_some((Start::Now(care), after))
    }

    /// Adds stops for as long as they help, and then settles for less.
    fn plan(&self, mut body: Body) -> Result<(Start, Body), Lack> {
        if let Some(plan) = self.working_on(body) {
            return Ok(plan);
        }
        let mut first = None;
        let start = |first: Option<Stop>, care| first.map_or(Start::Now(care), Start::After);
        for _ in 0..MOST_STOPS {
            let outcome = match self.after_visit(body, self.care, false) {
                Err(Lack::Health) => self.after_visit(body, self.care, true),
                outcome => outcome,
            };
            let (need, lack) = match outcome {
                Ok(after) => return Ok((start(first, self.care), after)),
                Err(Lack::Of(need, lack)) => (need, lack),
                Err(_) => break,
            };
            let Some((stop, fed)) = self.meal(body, need, lack).or_else(|| self.rest(body)) else {
                break;
            };
            (first, body) = (first.or(Some(stop)), fed);
        }
        let with = |care| Ok((start(first, care), self.after_visit(body, care, true)?));
        with(self.care).or_else(|_: Lack| with(Care::Daring))
    }

    /// Rest before it sets out saves the time of rest on the way.
    fn rest(&self, body: Body) -> Option<(Stop, Body)> {
        let (forecast, need) = (self.forecast, Need::Energy);
        let full = forecast.state.full(forecast.agent, need);
        let arrived = forecast.stay(forecast.walk(body, self.visit.place)?, self.least_work());
        let back = arrived.with(need, arrived.energy - (body.energy - arrived.energy));
        (body.energy < full - share(full, LEAST_GAIN)
            && forecast.rests(&back, self.care) > Ticks(0))
        .then_some((Stop { need, up_to: full, meal: None }, body.with(need, full)))
    }

    /// The level at which `body` would sit down at a site, and the agent after its meal there.
    fn after_meal(&self, body: Body, need: Need, site: Site, item: ItemId) -> Option<(Num, Body)> {
        let (forecast, table) = (self.forecast, self.forecast.table_at(body.at, site));
        // With less to spare than that, the watch would turn it round.
        let is_in_time = forecast.for_watch().gets_to(body, table, need, Care::Comfortable);
        let seated = is_in_time.then(|| forecast.walk(body, table))??;
        let (level, full) =
            (seated.level(need).max(Num::ZERO), forecast.state.full(forecast.agent, need));
        let fills = self.waits_for_growth && forecast.grows_for(1, site, item, need);
        let fed =
            if fills { full } else { (level + forecast.own_share(site, item, need)).min(full) };
        let time = forecast.time_to_eat(fed - level, item, need);
        (fed > level).then(|| (level, forecast.stay(seated, time).with(need, fed)))
    }

    /// The meal that is nearest to the visit's place, of those that help. A larder comes before the rest.
    ///
    /// Each has it arrive with more than the last, so it never goes round in circles.
    fn meal(&self, body: Body, need: Need, lack: Num) -> Option<(Stop, Body)> {
        let (forecast, state, place) = (self.forecast, self.forecast.state, self.visit.place);
        let full = state.full(forecast.agent, need);
        let unfed = forecast.walk(body, place)?.level(need);
        let helps = |(_, fed): (Num, Body)| {
            let gain = forecast.walk(fed, place).map_or(Num::ZERO, |it| it.level(need) - unfed);
            match gain >= share(full, LEAST_GAIN) {
                true => forecast.bare().gets_away(fed, Care::Daring).is_ok(),
                // That takes a search, which a gain far short of the `lack` is not worth.
                false => gain > share(lack, 2) && self.after_visit(fed, self.care, false).is_ok(),
            }
        };
        let time = sum(lasts(full - unfed, forecast.walking_drain(need)), Ticks(1));
        let start =
            |range| state.start_search_from(place.at, forecast.reach_in(time, range + place.range));
        let Menu { foods, in_pockets, .. } = &forecast.menus[need as usize];
        let longest = lasts(body.level(need) + *in_pockets, forecast.walking_drain(need));
        let is_near = |site| {
            let Place { at, range } = forecast.table_at(body.at, site);
            body.at.square_to(at) <= forecast.reach_in(longest, range).by_air
        };
        let (site, item, _) = [Plenty::Larder, Plenty::Crumbs].into_iter().find_map(|least| {
            let lookout = Lookout::UnheldAtNodeOf(&forecast.plenty_at_nodes(least, foods, need));
            let nearest = |is_good: &dyn Fn((Num, Body)) -> bool| {
                let serves = |site, item, unheld| {
                    unheld > 0
                        && forecast.has(least, site, item, need)
                        && is_near(site)
                        && !forecast.is_scarce(site, item)
                        && !forecast.would_cut_in_on_work(site)
                        && self.after_meal(body, need, site, item).is_some_and(is_good)
                };
                state.nearest_food(forecast.agent, foods, lookout, start, serves)
            };
            // Whether a meal helps takes a search for the way on from it, and the nearest mostly does.
            let first @ (site, item, _) = nearest(&|_| true)?;
            let first_helps = self.after_meal(body, need, site, item).is_some_and(helps);
            if first_helps { Some(first) } else { nearest(&helps) }
        })?;

        let (level, fed) = self.after_meal(body, need, site, item)?;
        let up_to = match self.after_visit(fed.with(need, level), self.care, false) {
            Err(Lack::Of(own, lack)) if own == need => {
                (level + lack + share(full, LEAST_GAIN)).min(full)
            }
            _ => full,
        };
        Some((Stop { need, up_to, meal: Some((site, item)) }, fed))
    }
}

/// The best that a `search` finds, unless the agent `refuses` that, or has a `misgiving` about it and can do
/// better.
pub(super) fn choose<T: Copy>(
    mut search: impl FnMut(&dyn Fn(T) -> bool) -> Option<T>,
    misgiving: &dyn Fn(T) -> Option<TurnedDown>,
    refusal: &dyn Fn(T) -> Option<TurnedDown>,
) -> Result<T, Option<TurnedDown>> {
    let gravity = |it| match misgiving(it) {
        None => 0,
        Some(TurnedDown::Growing) => 1,
        Some(_) => 2,
    };
    let best = search(&|_| true).ok_or(None)?;
    let why = refusal(best);
    let to_beat = if why.is_some() { 3 } else { gravity(best) };
    (0..to_beat)
        .find_map(|level| search(&|it| gravity(it) == level && refusal(it).is_none()))
        .map_or(why.map_or(Ok(best), |why| Err(Some(why))), Ok)
}
