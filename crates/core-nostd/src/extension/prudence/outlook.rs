//! The outlook: how long an agent can go on before it must eat, rest or leave a hazard.

use super::{
    forecast::{Care, Forecast, Place, lasts, spent},
    leeway::{Leeway, SHARE_OF_SPARE},
};
use crate::{Num, Part, Point, Rate, Ticks, errand::Errand, needs::Need, state::Flags};

/// With no food to count on, it looks for some to count on so seldom at most.
const LEAST_SECONDS_UNFED: u32 = 40;

/// What the watch sees.
pub(super) struct Outlook {
    /// For each [`Need`]. For energy that rest meets, it is the time until it must rest.
    pub(super) spare: [Ticks; 2],
    /// The need to see to, if any has no time to spare.
    pub(super) urgent: Option<Need>,
    pub(super) can_rest: bool,
    /// If it is in a hazard: the way out, and the time until it must take that.
    pub(super) refuge: Option<(Point, Ticks)>,
    pub(super) leeway: Option<Leeway>,
}

impl Forecast<'_, '_> {
    /// For each need, the time that it has to spare to get to food, and the one to see to if any has none.
    fn survey(&self, care: Care) -> ([Ticks; 2], Option<Need>, Option<Leeway>) {
        let ((forecast, spare), inside) = (self.spare_now(care), self.rates_at(self.now.at));
        let time = |left: Num, need| match need {
            _ if left == Num::MAX => Ticks::MAX,
            Need::Energy => lasts(left, self.dearest()),
            Need::Hunger => lasts(left, self.drain(need).max(inside.hunger)),
        };
        let in_pockets = |need: Need| forecast.menus[need as usize].in_pockets;
        let times = Need::ALL.map(|need| match in_pockets(need) > Num::ZERO {
            // It must also stop to eat those.
            true => time(spare.of(need).min(self.left(&self.now, need, Care::Comfortable)), need),
            false => time(spare.of(need), need),
        });
        let is_full = |need: Need| self.now.level(need) >= self.state.full(self.agent, need);
        let short = Need::ALL.into_iter().find(|&need| time(spare.of(need), need) == Ticks(0));
        let first = short.map(|short| if is_full(spare.first) { short } else { spare.first });

        // A need that nothing meets now may count again at any time.
        let is_met =
            |need: Need| spare.of(need) < Num::MAX || self.left(&self.now, need, care) == Num::MAX;
        let least = |need| match is_met(need) {
            true => times[need as usize].min(time(spare.of(need) - in_pockets(need), need)),
            false => {
                time(self.left(&self.now, need, care), need).max(self.seconds(LEAST_SECONDS_UNFED))
            }
        };
        let leeway = self.new_leeway(least(Need::Energy).min(least(Need::Hunger)));
        (times, first, leeway.filter(|_| care == Care::Comfortable))
    }

    /// The most energy that a tick may take.
    fn dearest(&self) -> Rate {
        let own = self.state.kind(self.agent).cost(self.state.status[self.agent].motion);
        if self.state.has(self.agent, Part::Energy) {
            self.drain(Need::Energy).max(own)
        } else {
            Rate::ZERO
        }
    }

    pub(super) fn outlook(&self, care: Care) -> Outlook {
        let (state, agent, dearest) = (self.state, self.agent, self.dearest());
        // To choose between two foods it must know the time of each.
        let has_choice = !self.can_rest() && state.is(agent, Flags::RECOVERING | Flags::HUNGRY);
        let (mut spare, first, leeway) = match self.leeway_left().filter(|_| !has_choice) {
            Some(left) => ([Ticks(left.0 * SHARE_OF_SPARE); 2], None, state.intent(agent).leeway),
            None => self.survey(care),
        };

        // Rest is its last resort, also if that gives nothing, and it has no food to go to.
        let awake = |to_spend| lasts(to_spend - spent(dearest, Ticks(2)), dearest);
        let rests_here = self.can_rest() && state.gains_by_resting(agent);
        let is_abed = state.is(agent, Flags::ASLEEP) || state.errand[agent] == Errand::RestOrder;
        if dearest > Rate::ZERO && !(is_abed && rests_here) {
            let energy = &mut spare[Need::Energy as usize];
            *energy = match self.can_rest() {
                true => awake(self.now.energy - self.least_energy()),
                false => awake(self.now.energy - self.energy_in_hand()).min(*energy),
            };
        }
        let refuge = self.health_to_spare(self.now).map(|(health, out)| {
            let unrested = if self.can_rest() && !rests_here {
                awake(out.energy - self.energy_in_hand() - self.energy_in_hand())
            } else {
                Ticks::MAX
            };
            (out.at, lasts(health, self.harm_of(&self.rates_at(self.now.at))).min(unrested))
        });
        let urgent =
            first.or_else(|| Need::ALL.into_iter().find(|&it| spare[it as usize] == Ticks(0)));
        Outlook { spare, urgent, can_rest: self.can_rest(), refuge, leeway }
    }

    /// The energy for the rest of its way.
    fn energy_for_the_way(&self) -> Option<Num> {
        let (at, range) = self.state.destination(self.agent)?;
        Some(
            self.now.energy - self.walk(self.now, Place { at, range })?.energy
                + self.energy_in_hand(),
        )
    }

    /// The energy at which it must rest. The rests that a way needs are taken before a hazard, and not in it.
    fn least_energy(&self) -> Num {
        let (state, agent, at) = (self.state, self.agent, self.now.at);
        let nears_hazard = self.hazards != 0
            && state.is_on_its_way(agent)
            && !self.is_hazard_at(at)
            && self.energy_for_the_way().is_some_and(|it| it > self.now.energy)
            && state.destination(agent).is_some_and(|(to, _)| self.crosses_hazard(at, to));
        if nears_hazard { self.energy_before_hazard() } else { self.energy_in_hand() }
    }

    /// The energy at which a rest on its way ends. It means to get to work fresh, but in a hazard it takes no
    /// more than it must.
    pub(super) fn energy_to_go_on(&self) -> Num {
        let ample = self.now.energy + self.energy_in_hand();
        let way = self.energy_for_the_way().filter(|_| !self.is_hazard_at(self.now.at));
        let on_arrival = match self.state.errand[self.agent].is_work() {
            true => self.state.kind(self.agent).tiring_level().max(self.energy_in_hand()),
            false => self.energy_in_hand(),
        };
        way.map_or(ample, |way| ample.max(way + on_arrival))
            .min(self.state.full(self.agent, Need::Energy))
    }
}
