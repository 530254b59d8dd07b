//! What an agent has to spare, once it has got to food and out of harm.

use super::forecast::{Body, Care, Forecast, lasts, share, spent};
use crate::{
    ItemId, Meter, Num, Ticks,
    needs::{Lookout, Need},
    number::Square,
    state::Site,
};

/// A site with less than this share of a meter, and too little growth, only sees an agent on to the next.
const AMPLE: i32 = 4;
/// It looks ahead past so many such sites.
const MOST_SCANTY: usize = 3;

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
    pub(super) fn is_ample(&self, site: Site, item: ItemId, need: Need) -> bool {
        self.sustains(site, item, need)
            || self.supply(site, item, need) >= share(self.state.full(self.agent, need), AMPLE)
    }

    /// The nearest site from `body` that has food for the need or will grow some, and the way there.
    pub(super) fn larder(
        &self,
        body: &Body,
        need: Need,
        passed: &[Option<Site>],
    ) -> Option<(Site, ItemId, Square)> {
        let start = |range| self.state.start_search_from(body.at, self.reach_in(Ticks::MAX, range));
        let is_safe = |site| {
            let by_air =
                |place| self.walk_by(*body, place, body.at.square_to(self.state.entrance(site)));
            self.hazards == 0 || self.is_hale(&by_air(self.table_at(body.at, site)))
        };
        let serves = |site, item, _| {
            self.will_have(site, item) && !passed.contains(&Some(site)) && is_safe(site)
        };
        let foods = &self.menus[need as usize].foods;
        self.state.nearest_food(self.agent, foods, Lookout::AnyNode, start, serves)
    }

    /// The least that is left of a need's meter on the way from `body` to a meal, and the agent after that.
    fn relief(&self, mut body: Body, need: Need, care: Care) -> (Num, Body) {
        let (menu, full) = (&self.menus[need as usize], self.state.full(self.agent, need));
        let (mut least, mut passed) = (Num::MAX, [None; MOST_SCANTY]);
        for nth in 0..if menu.foods.is_empty() { 0 } else { MOST_SCANTY } {
            let Some((site, item, way)) = self.larder(&body, need, &passed) else {
                // The food that it counts on is out of reach from here, unless that is in its pockets.
                let is_cut_off = nth == 0 && menu.in_pockets == Num::ZERO;
                return (if is_cut_off { self.left_if_cut_off(need) } else { least }, body);
            };
            body = self.walk_by(body, self.table_at(body.at, site), way);
            least = least.min(self.left(&body, need, care) + menu.in_pockets);
            if self.is_ample(site, item, need) {
                let other_counts = self.menus.iter().all(|menu| !menu.foods.is_empty());
                let meal =
                    || self.stay(body, self.time_to_eat(full - body.level(need), item, need));
                return (least, if other_counts { meal() } else { body }.with(need, full));
            }
            body = body.with(need, body.level(need) + self.supply(site, item, need));
            passed[nth] = Some(site);
        }
        (least, body)
    }

    /// If harm cuts it off from that food where it is too, the need does not count.
    fn left_if_cut_off(&self, need: Need) -> Num {
        if self.larder(&self.now, need, &[]).is_some() { Num::ZERO } else { Num::MAX }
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
