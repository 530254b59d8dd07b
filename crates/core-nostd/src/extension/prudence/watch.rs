//! The watch: now and then an agent works out its outlook, and picks what to see to.
//!
//! It thinks again before its time to spare can have run out, and in the tick after anything has happened to it.

use super::{
    forecast::{Care, Forecast, lasts, share, sum},
    intent::{Concern, Urge},
    leeway::{LONGEST_SECONDS, SHARE_OF_SPARE},
    outlook::Outlook,
};
use crate::{
    Goal, Interrupt, Meter, Motion, Num, Ticks,
    errand::Errand,
    needs::Need,
    state::{Access, Flags, Search, Sim, State},
    wake::Due,
};

impl<A: Access> State<A> {
    /// Whether it is on its way somewhere, or rests on that way.
    pub(super) fn is_on_its_way(&self, agent: usize) -> bool {
        !self.errand[agent].is_leisure()
            && self.destination(agent).is_some()
            && !self.has_arrived(agent)
    }

    /// Whether it is eating or resting for the need, or has yet to look for food.
    pub(super) fn is_seeing_to(&self, agent: usize, need: Need) -> bool {
        let errand = self.errand[agent];
        let rests =
            errand == Errand::Recover && need == Need::Energy && self.gains_by_resting(agent);
        let will_look = !self.has_searched_for_food(agent) || self.intent(agent).has_deferred;
        errand.meal() == Some(need) || rests || will_look && !errand.is_order()
    }

    /// What its thresholds ask for.
    pub(super) fn liking(&self, agent: usize, need: Need) -> Option<Concern> {
        let intent = self.intent(agent);
        let (_, up_to) = self.thresholds(agent, need, self.max(agent, need.meter()));
        (self.is(agent, need.flag()) && !(intent.is_under_way && intent.is_daring))
            .then_some(Concern::Need { need, urge: Urge::Likes, up_to })
    }

    fn care(&self, agent: usize) -> Care {
        let (intent, errand) = (self.intent(agent), self.errand[agent]);
        let is_sent = errand.is_order() && errand != Errand::RestOrder;
        if is_sent || intent.is_under_way && intent.is_daring {
            Care::Daring
        } else {
            Care::Comfortable
        }
    }

    /// Whether nothing that it is doing is worth staying in a hazard for.
    fn is_loitering(&self, agent: usize) -> bool {
        match self.errand[agent] {
            Errand::Recover => {
                let max = self.max(agent, Meter::Health);
                let is_hurt =
                    self.meter(agent, Meter::Health).is_some_and(|it| it < max - share(max, 4));
                is_hurt || !self.intent(agent).is_under_way || !self.gains_by_resting(agent)
            }
            Errand::AwaitRoom => true,
            errand => {
                errand.is_leisure()
                    && self.has_time_to_spare(agent)
                    && !self.awaits_first_work_search(agent)
            }
        }
    }

    /// What cannot wait, or else what is left of the present concern.
    fn pressing_concern(&self, agent: usize, outlook: &Outlook) -> Concern {
        let (old, errand) = (self.intent(agent).concern, self.errand[agent]);
        match (old, outlook.refuge) {
            (Concern::Refuge { .. }, Some(_)) if matches!(errand, Errand::Go { .. }) => return old,
            (Concern::Refuge { .. }, Some((at, _))) | (_, Some((at, Ticks(0)))) => {
                return Concern::Refuge { at };
            }
            (_, Some((at, _))) if self.is_loitering(agent) && old.urgent_need().is_none() => {
                return Concern::Refuge { at };
            }
            _ => {}
        }

        let is_short = |need: Need| outlook.spare[need as usize] == Ticks(0);
        // Exhaustion is quicker than starving.
        let must_rest = outlook.can_rest && is_short(Need::Energy) && !self.is_on_its_way(agent);
        let is_at_first_bite = self.is_starving(agent)
            && errand.meal().is_some()
            && self.cooldown_left(agent) <= Ticks(1);
        let urgent = match old.urgent_need() {
            _ if must_rest && !is_at_first_bite => Some(Need::Energy),
            Some(need) if errand.meal() == Some(need) => {
                Some(need).filter(|_| outlook.urgent.is_some())
            }
            Some(need) if is_short(need.other()) && !self.is_seeing_to(agent, need) => {
                Some(need.other())
            }
            _ => outlook.urgent,
        };
        // For one who can rest on its way, that is enough.
        let only_pauses =
            |&need: &Need| need == Need::Energy && outlook.can_rest && self.is_on_its_way(agent);
        match (old, urgent.filter(|need| !only_pauses(need))) {
            (_, Some(need)) if old.urgent_need() == Some(need) => old,
            (_, Some(need)) => {
                let (max, level) = (self.max(agent, need.meter()), self.level(agent, need.meter()));
                let enough = self
                    .thresholds(agent, need, max)
                    .1
                    .max(share(max, 2))
                    .max(level + share(max, 8));
                Concern::Need { need, urge: Urge::Must, up_to: enough.min(self.full(agent, need)) }
            }
            (Concern::Need { need, urge, up_to }, None) => {
                let level = self.level(agent, need.meter());
                let urge =
                    if urge == Urge::Must && errand.meal().is_none() { Urge::Likes } else { urge };
                // It may set out with more than it will leave with.
                let is_met = (level > up_to || level >= self.max(agent, need.meter()))
                    && !(urge == Urge::Prepares && errand.meal().is_some());
                if is_met { Concern::None } else { Concern::Need { need, urge, up_to } }
            }
            _ => Concern::None,
        }
    }

    /// Of the needs that it would like to see to, the one with the least time to spare.
    fn liked_concern(&self, agent: usize, outlook: &Outlook) -> Concern {
        // With no rest to be had, a need for energy would keep it from taking up its work again.
        let is_between = self.intent(agent).is_under_way && !self.errand[agent].is_ticket();
        let needs = Need::ALL
            .into_iter()
            .filter(|&it| it == Need::Hunger || outlook.can_rest || !is_between);
        let liked = needs
            .filter_map(|need| Some((outlook.spare[need as usize], self.liking(agent, need)?)));
        liked.min_by_key(|&(spare, _)| spare).map_or(Concern::None, |(_, concern)| concern)
    }

    /// How long it can go on as it is without thinking.
    fn time_to_next_review(&self, agent: usize, outlook: &Outlook) -> Ticks {
        let (intent, second) = (self.intent(agent), self.header.tick_rate.seconds(1));
        let wait_for = |need: Need| {
            let (spare, is_urgent) =
                (outlook.spare[need as usize], intent.concern.urgent_need().is_some());
            match need {
                Need::Energy
                    if self.status[agent].motion == Motion::Resting
                        && self.gains_by_resting(agent) =>
                {
                    let up_to = match intent.concern {
                        _ if self.status[agent].is_pausing() => intent.pause_to,
                        Concern::Need { need: Need::Energy, up_to, .. } => up_to,
                        _ => return Ticks::MAX,
                    };
                    let gain = self.rest_gain(agent) + -self.kind(agent).cost(Motion::Resting);
                    sum(
                        lasts(up_to.min(self.max(agent, Meter::Energy)) - self.energy[agent], gain),
                        Ticks(1),
                    )
                }
                Need::Energy if outlook.can_rest => spare,
                // It is on its way to food, and its time to spare stays much the same.
                _ if is_urgent => Ticks(spare.0 / SHARE_OF_SPARE).max(second),
                _ => Ticks(spare.0 / SHARE_OF_SPARE),
            }
        };
        let in_hazard =
            outlook.refuge.map(|(_, spare)| Ticks(spare.0 / SHARE_OF_SPARE).min(second));
        let for_order = (!intent.order.is_none()).then_some(self.header.rules.retry_interval);
        let longest = self.header.tick_rate.seconds(LONGEST_SECONDS);
        Need::ALL
            .map(wait_for)
            .into_iter()
            .chain(in_hazard)
            .chain(for_order)
            .fold(longest, Ticks::min)
    }
}

impl Sim<'_> {
    pub(super) fn review_within(&mut self, agent: usize, delay: Ticks) {
        let (now, delay) = (self.now(), delay.max(Ticks(1)));
        let review = &mut self.intent_mut(agent).review;
        if review.since(now) > delay {
            *review = now.plus(delay);
        }
        self.wake_within(agent, Due::NEEDS, delay);
    }

    pub(super) fn keep_watch(&mut self, agent: usize, has_changed: bool) {
        let now = self.now();
        let mut review = self.intent(agent).review;
        if has_changed || review.since(now) == Ticks(0) {
            self.intent_mut(agent).review = now.plus(Ticks::MAX);
            self.run_again(agent);
            match self.kind(agent).autonomous {
                true => self.review(agent),
                false => self.give_up_thinking(agent),
            }
            review = self.intent(agent).review;
        }
        self.wake_within(agent, Due::NEEDS, review.since(now));
    }

    fn give_up_thinking(&mut self, agent: usize) {
        self.intent_mut(agent).concern = Concern::None;
        self.set_pause(agent, None);
        self.resume_order(agent);
    }

    fn review(&mut self, agent: usize) {
        self.end_futile_ticket(agent);
        self.restore_room(agent);
        self.forget_giving_way_in_time(agent);
        let has_eaten = self.snack(agent);
        if !self.status[agent].is_live() {
            return;
        }
        let state = self.share();
        let outlook = Forecast::new(&state, agent).for_watch().outlook(state.care(agent));
        let concern = state.pressing_concern(agent, &outlook);
        self.intent_mut(agent).leeway = outlook.leeway;
        self.take_up(agent, concern);
        self.see_to_order(agent);
        let has_need = self.status[agent].flags.intersects(Flags::RECOVERING | Flags::HUNGRY);
        if has_need && self.intent(agent).concern == Concern::None {
            self.intent_mut(agent).concern = self.liked_concern(agent, &outlook);
        }
        self.pause_if_spent(agent, &outlook);
        // Nobody eats twice in a tick.
        if has_eaten {
            self.follow_goal(agent);
            self.put_search_off(agent, Ticks(1));
        }
        self.review_within(agent, self.time_to_next_review(agent, &outlook));
    }

    /// Makes way for a concern. A ticket goes on until the search has found food.
    fn take_up(&mut self, agent: usize, concern: Concern) {
        let old = core::mem::replace(&mut self.intent_mut(agent).concern, concern);
        let is_refuge = matches!(concern, Concern::Refuge { .. });
        if concern == old {
            return;
        }
        if concern == Concern::None {
            self.mind[agent].work_search = Search::Fresh;
        } else if is_refuge || concern.urgent_need().is_some() {
            self.set_asleep(agent, false);
            self.suspend_order(agent);
            self.mind[agent].food_search = Search::Fresh;
            if is_refuge && self.errand[agent].is_ticket() {
                self.abandon(agent, Interrupt::Need);
            }
        }
    }

    fn pause_if_spent(&mut self, agent: usize, outlook: &Outlook) {
        let can_pause = || self.gains_by_resting(agent) && self.is_on_its_way(agent);
        if self.status[agent].is_pausing() {
            let up_to = self.intent(agent).pause_to.min(self.max(agent, Meter::Energy));
            if !can_pause() || self.energy[agent] >= up_to {
                self.set_pause(agent, None);
            }
        } else if outlook.can_rest
            && outlook.spare[Need::Energy as usize] == Ticks(0)
            && can_pause()
        {
            let up_to = Forecast::new(&self.share(), agent).energy_to_go_on();
            self.set_pause(agent, Some(up_to).filter(|&it| it > self.energy[agent]));
        }
    }

    /// Has it rest on its way until it has so much energy, or go on.
    fn set_pause(&mut self, agent: usize, up_to: Option<Num>) {
        self.intent_mut(agent).pause_to = up_to.unwrap_or(Num::ZERO);
        if self.status[agent].is_pausing() != up_to.is_some() {
            self.status[agent].flags.set(Flags::PAUSING, up_to.is_some());
            self.steer(agent);
            self.review_within(agent, Ticks(1));
        }
    }
}

impl Concern {
    pub(super) fn goal(self) -> Goal {
        match self {
            Self::None => Goal::Work,
            Self::Need { need: Need::Energy, .. } => Goal::Recover,
            Self::Need { need: Need::Hunger, .. } => Goal::Eat,
            Self::Refuge { at } => Goal::GoTo(at),
        }
    }
}
