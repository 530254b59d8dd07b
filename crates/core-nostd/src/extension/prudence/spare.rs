//! What an agent has to spare, once it has got to food and out of harm.

use super::{
    foods::Menu,
    forecast::{Body, Care, Forecast, lasts, spent},
};
use crate::{ItemId, Meter, Num, Ticks, needs::Need, number::Square, state::Site};

/// What is left of each need's meter on getting to food for it. It is [`Num::MAX`] for one that does
/// not count, or that rest meets.
#[derive(Clone, Copy)]
pub(super) struct Spare {
    pub(super) left: [Num; 2],
    /// The need whose food it had better go to first.
    pub(super) first: Need,
}

impl Spare {
    pub(super) fn of(&self, need: Need) -> Num {
        self.left[need as usize]
    }

    /// A need that would run out.
    pub(super) fn short(&self) -> Option<Need> {
        Need::ALL.into_iter().find(|&need| self.of(need) <= Num::ZERO)
    }
}

impl Forecast<'_, '_> {
    /// The nearest site from `body` that it counts on for the need, and the way there.
    pub(super) fn larder(&self, body: &Body, need: Need) -> Option<(Site, ItemId, Square)> {
        let Menu { foods, plenty, .. } = &self.menus[need as usize];
        let start = |range| self.state.start_search_from(body.at, self.reach_in(Ticks::MAX, range));
        let is_safe = |site| {
            let table = self.table_at(body.at, site);
            self.is_hale(&self.walk_by(*body, table, body.at.square_to(table.at)))
        };
        let serves = |site, item| {
            self.has(*plenty, site, item, need) && (self.hazards == 0 || is_safe(site))
        };
        self.nearest_with(*plenty, (foods, need), start, serves)
    }

    /// What is left of a need's meter when `body` has got to food for it, and the agent after its meal.
    fn relief(&self, body: Body, need: Need, care: Care) -> (Num, Body) {
        let menu = &self.menus[need as usize];
        if menu.foods.is_empty() {
            return (Num::MAX, body);
        }
        let Some((site, item, way)) = self.larder(&body, need) else {
            // If it is cut off from that food where it is too, the need does not count.
            let counts = self.larder(&self.now, need).is_some();
            return (if counts { Num::ZERO } else { Num::MAX }, body);
        };
        let seated = self.walk_by(body, self.table_at(body.at, site), way);
        let full = self.state.full(self.agent, need);
        let fed = match self.menus[need.other() as usize].foods.is_empty() {
            true => seated,
            false => self.stay(seated, self.time_to_eat(full - seated.level(need), item, need)),
        };
        (self.left(&seated, need, care) + menu.in_pockets, fed.with(need, full))
    }

    /// Whether a meal at a site that it does not count on would still let it get to those that it does,
    /// for both needs.
    pub(super) fn gets_on_from(&self, site: Site, item: ItemId, need: Need) -> bool {
        let gets_on = |seated: Body| {
            let level = (seated.level(need) + self.supply(site, item, need))
                .min(self.state.full(self.agent, need));
            let fed = self.stay(seated, self.time_to_eat(level - seated.level(need), item, need));
            self.for_watch().spare(fed.with(need, level), Care::Daring).short().is_none()
        };
        self.has(self.menus[need as usize].plenty, site, item, need)
            || self.walk(self.now, self.table_at(self.now.at, site)).is_some_and(gets_on)
    }

    /// It goes to food for one need, and on to food for the other, in the better order.
    pub(super) fn spare(&self, body: Body, care: Care) -> Spare {
        let tour = |first: Need| {
            let (left, fed) = self.relief(body, first, care);
            let mut spare = Spare { left: [left; 2], first };
            spare.left[first.other() as usize] = self.relief(fed, first.other(), care).0;
            spare
        };
        match self.menus.map(|menu| menu.foods.is_empty()) {
            [true, _] => tour(Need::Hunger),
            [_, true] => tour(Need::Energy),
            _ => core::cmp::max_by_key(tour(Need::Hunger), tour(Need::Energy), |spare| {
                let [energy, hunger] = Need::ALL.map(|need| self.signed_time(spare.of(need), need));
                energy.min(hunger)
            }),
        }
    }

    /// Its menus, and what it has to spare now. Most agents get to a larder in good time, which spares them
    /// the search for what else they might count on.
    pub(super) fn spare_now(&self, care: Care) -> (Self, Spare) {
        let mut hopeful = *self;
        hopeful.menus = Need::ALL.map(|need| self.best_menu(need));
        let spare = hopeful.spare(self.now, care);
        let is_borne_out = |need: Need| match spare.of(need) {
            left if left == Num::MAX => self.left(&self.now, need, care) == Num::MAX,
            left => left > Num::ZERO,
        };
        if Need::ALL.into_iter().all(is_borne_out) {
            return (hopeful, spare);
        }
        let forecast = self.with_menus();
        (forecast, forecast.spare(self.now, care))
    }

    /// The ticks that what is `left` lasts, or below zero those by which it falls short.
    fn signed_time(&self, left: Num, need: Need) -> i64 {
        let time = |amount| i64::from(lasts(amount, self.drain(need)).0);
        time(left) - time(-left)
    }

    /// The health that `body` has to spare once it is out of the hazard that it is in, and where that is.
    /// With no way out it does not count.
    pub(super) fn health_to_spare(&self, body: Body) -> Option<(Num, Body)> {
        let out = self.is_hazard_at(body.at).then(|| self.escape(body))??;
        let harm = self.harm_of(&self.rates_at(body.at));
        let left = out.health - self.health_in_hand() - spent(harm, self.slack(Meter::Health));
        Some((if out.health < body.health { left } else { Num::MAX }, out))
    }
}
