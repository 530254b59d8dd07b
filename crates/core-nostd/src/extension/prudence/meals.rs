//! What comes of a search for food: a meal, its turn at scarce food, or going without.

use super::{
    eater::{Eater, Meal},
    forecast::share,
    intent::{Concern, Urge},
    plan::{LEAST_WORK_SECONDS, Start, Stop},
};
use crate::{
    Interrupt, ItemId, NoMeal, Num, Phase, Ticks,
    errand::Errand,
    extension::Reader,
    movement::Reach,
    needs::Need,
    number::Square,
    state::{Search, Sim, Site},
    wake::Due,
};

/// One who rests or works meanwhile looks for food again only after about so long.
const SECONDS_BETWEEN_LOOKS: u32 = 5;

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
            // Only a need that rest does not meet can call for a stop.
            Ok(meal) if eater.must || need == Need::Hunger && eater.forecast.can_rest() => {
                Outcome::Meal(meal)
            }
            Ok(meal) => match eater.plan(meal) {
                Ok(Start::After(stop)) => Outcome::After(stop),
                _ => Outcome::Meal(meal),
            },
            Err(why) => {
                let wait = (eater.must && !eater.can_rest).then(|| eater.place_to_wait()).flatten();
                let (is_in_need, works_on) =
                    (why != NoMeal::OutOfNeed && !eater.prepares, why == NoMeal::WorksOn);
                wait.map_or(Outcome::Nothing { is_in_need, works_on }, Outcome::Waits)
            }
        }
    }

    /// For a hungry agent, with food within its reach.
    pub(super) fn why_no_meal(&self, agent: usize) -> Option<NoMeal> {
        let (intent, eater) = (self.intent(agent), Eater::new(self, agent, Need::Hunger));
        match eater.meal() {
            _ if intent.is_under_way && intent.is_daring && intent.concern == Concern::None => {
                Some(NoMeal::WorksOn)
            }
            Ok(_) => intent.has_deferred.then_some(NoMeal::Shared),
            Err(NoMeal::Harmful) if eater.has_wasteful_food() => Some(NoMeal::Wasteful),
            Err(why) => Some(why),
        }
    }
}

impl Sim<'_> {
    pub(super) fn search_prudently(&mut self, agent: usize, need: Need) {
        let held = self.errand[agent];
        let outcome = self.share().look_for_food(agent, need);
        self.intent_mut(agent).has_deferred = matches!(outcome, Outcome::Defers);
        let rests = need == Need::Energy && self.gains_by_resting(agent);
        let is_urgent = self.intent(agent).concern.urgent_need().is_some();
        let is_occupied = match outcome {
            Outcome::Nothing { works_on, .. } => {
                works_on && held.is_ticket() || rests && !is_urgent
            }
            _ => false,
        };
        let pause =
            self.header.tick_rate.seconds(if is_occupied { SECONDS_BETWEEN_LOOKS } else { 0 });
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
            Outcome::Defers if !rests => {}
            Outcome::Defers => self.go_without(agent, need, true, false),
            Outcome::Nothing { is_in_need, works_on } => {
                self.go_without(agent, need, is_in_need, works_on)
            }
        }
        if self.main_need(agent) == Some(need) {
            self.wait_for_round(agent, pause);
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
            // On its way it rests only when it must, which the watch sees to.
            let works_first = concern.urgent_need().is_none() && self.has_just_got_to_work(agent);
            if !self.is_on_its_way(agent) && !works_first {
                self.rest_here(agent);
            }
            return;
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

    /// Whether it has worked for less than its way there took, and than a trip is worth making for. A rest
    /// would cost it its place, and so the trip.
    fn has_just_got_to_work(&self, agent: usize) -> bool {
        let (work, now) = (&self.work[agent], self.now());
        let is_arriving = self.status[agent].phase == Phase::Assigned;
        let arrived = if is_arriving { now } else { work.phase_changed };
        let least = self.header.tick_rate.seconds(LEAST_WORK_SECONDS);
        self.errand[agent].is_work() && now.since(arrived) < arrived.since(work.issued).min(least)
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

    /// Has it search again in the next round, or in the last one before the end of a `pause`.
    fn wait_for_round(&mut self, agent: usize, pause: Ticks) {
        let (now, interval) = (self.now(), self.header.rules.retry_interval);
        let skipped = Ticks((pause.0 / interval.0).saturating_sub(1) * interval.0);
        let next_round = now.minus(self.time_into_round()).plus(interval);
        self.put_search_off(agent, next_round.plus(skipped).since(now));
    }

    /// Has it search for food again after a `delay`.
    pub(super) fn put_search_off(&mut self, agent: usize, delay: Ticks) {
        let began = self.now().plus(delay).minus(self.header.rules.retry_interval);
        (self.mind[agent].food_search, self.mind[agent].food_searched) = (Search::Done, began);
        self.wake_within(agent, Due::NEEDS, delay);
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
                self.wait_for_round(agent, Ticks(0));
            }
            None => self.rest_here(agent),
        }
        true
    }

    /// Eats one unit of what it carries, if it needs that and makes no search. Says whether it did.
    pub(super) fn snack(&mut self, agent: usize) -> bool {
        let errand = self.errand[agent];
        let is_tied =
            errand.is_order() || errand.meal().is_some() || matches!(errand, Errand::Go { .. });
        let is_starving = self.is_starving(agent);
        let pockets = &self.pockets[self.pocket_cells(agent)];
        let has_any = self.work[agent].load > 0 || pockets.iter().any(|pocket| pocket.count > 0);
        if !is_tied && !is_starving || !has_any || self.require_awake(agent).is_err() {
            return false;
        }
        let state = self.share();
        let snack = |need| Eater::new(&state, agent, need).snack();
        let carried = snack(Need::Hunger).or_else(|| is_tied.then(|| snack(Need::Energy))?);
        carried.inspect(|&carried| self.eat_carried(agent, carried)).is_some()
    }
}
