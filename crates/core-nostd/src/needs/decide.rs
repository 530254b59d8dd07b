//! The recover and hunger decisions.

use super::Need;
use crate::{
    Goal, Interrupt, ItemId,
    errand::Errand,
    profile::always_inline_on_desktop,
    state::{Access, Aim, Flags, Search, Sim, State},
};

/// A unit of food that an agent has with it.
#[derive(Clone, Copy)]
pub(crate) enum Carried {
    Pocket(ItemId),
    Load(ItemId),
}

impl<A: Access> State<A> {
    fn standard_goal(&self, agent: usize) -> Goal {
        if self.is(agent, Flags::RECOVERING) {
            Goal::Recover
        } else if self.is(agent, Flags::HUNGRY) {
            Goal::Eat
        } else {
            Goal::Work
        }
    }

    /// The need that the agent's aim is to meet.
    pub(crate) fn main_need(&self, agent: usize) -> Option<Need> {
        match self.status[agent].aim {
            Aim::Recover => Some(Need::Energy),
            Aim::Eat => Some(Need::Hunger),
            _ => None,
        }
    }

    /// Whether the item meets the need, and the agent may eat it now.
    pub(crate) fn suits(&self, agent: usize, item: ItemId, need: Need) -> bool {
        self.items.get(item.index()).is_some_and(|it| it.is_sought_for(need))
            && self.edible(agent, item).is_ok()
    }

    always_inline_on_desktop! {
        pub(super) fn carried_food(&self, agent: usize, need: Need) -> Option<Carried> {
            let pockets = &self.pockets[self.pocket_cells(agent)];
            let is_food = |(item, _): (ItemId, u16)| self.items[item.index()].food.is_some();
            let has_any =
                self.load(agent).is_some_and(is_food) || pockets.iter().any(|pocket| pocket.count > 0);
            // A prudent agent weighs what it carries in its search.
            if has_any && !self.is_prudent() { self.best_carried(agent, need) } else { None }
        }
    }

    #[inline(never)]
    fn best_carried(&self, agent: usize, need: Need) -> Option<Carried> {
        let suits = |item: &ItemId| self.suits(agent, *item, need);
        let pockets =
            self.pockets[self.pocket_cells(agent)].iter().filter(|pocket| pocket.count > 0);
        let in_pocket = pockets.filter_map(|pocket| pocket.item).filter(suits).min();
        let in_load = || self.load(agent).map(|(item, _)| item).filter(suits);
        in_pocket.map(Carried::Pocket).or_else(|| in_load().map(Carried::Load))
    }

    pub(crate) fn carries_food_for(&self, agent: usize, need: Need) -> bool {
        self.carried_food(agent, need).is_some()
    }

    pub(crate) fn has_searched_for_food(&self, agent: usize) -> bool {
        self.mind[agent].food_search == Search::Done
    }

    /// What the agent eats now, of what it has with it.
    fn carried_meal(&self, agent: usize) -> Option<Carried> {
        let food_for = |need, is_wanted: bool| is_wanted.then(|| self.carried_food(agent, need))?;
        let (errand, need) = (self.errand[agent], self.main_need(agent));
        let has_found_no_energy = errand.is_order()
            || (self.has_searched_for_food(agent) && errand.meal() != Some(Need::Energy));
        let is_hungry_too = need.is_some() && self.is(agent, Flags::HUNGRY) && has_found_no_energy;

        food_for(Need::Hunger, self.is_starving(agent))
            .or_else(|| self.carried_food(agent, need?))
            .or_else(|| food_for(Need::Hunger, is_hungry_too))
    }

    /// Whether a recovering agent with no food for energy goes after food for hunger.
    pub(super) fn eats_out_while_recovering(&self, agent: usize) -> bool {
        self.is_starving(agent) || (self.is(agent, Flags::HUNGRY) && !self.gains_by_resting(agent))
    }

    /// Whether no need keeps the agent from work or a stroll. Hunger does not, once its search
    /// has found nothing.
    #[inline]
    pub(crate) fn has_time_to_spare(&self, agent: usize) -> bool {
        !self.is(agent, Flags::ASLEEP)
            && match self.status[agent].aim {
                Aim::Work | Aim::Idle => true,
                Aim::Eat => self.has_searched_for_food(agent),
                Aim::Recover | Aim::Rest | Aim::Go | Aim::Sleep => false,
            }
    }

    /// Whether the agent's errand can go on under `goal`.
    fn serves(&self, agent: usize, goal: Goal) -> bool {
        let errand = self.errand[agent];
        if let Some(need) = errand.meal() {
            let is_wanted = match (goal, need) {
                (Goal::Recover, Need::Energy) | (Goal::Eat, Need::Hunger) => true,
                (Goal::Recover, Need::Hunger) => self.eats_out_while_recovering(agent),
                _ => false,
            };
            let is_fit = |item| match self.is_prudent() {
                true => self.edible(agent, item).is_ok(),
                false => self.suits(agent, item, need),
            };
            return is_wanted && self.meal_item(errand).is_some_and(is_fit);
        }
        match goal {
            Goal::Work | Goal::Eat => errand.is_leisure() || errand.is_ticket(),
            Goal::Idle | Goal::Sleep => errand.is_leisure(),
            Goal::Recover | Goal::Rest => matches!(errand, Errand::None | Errand::Recover),
            Goal::GoTo(to) => {
                errand.is_none() || matches!(errand, Errand::Go { to: own } if own == to)
            }
        }
    }
}

impl Sim<'_> {
    /// Everything that an autonomous agent does about its needs, short of a search. Says whether
    /// it has eaten, which is all that it does about them in that tick.
    pub(super) fn attend_to_needs(&mut self, agent: usize) -> bool {
        let has_changed = self.update_needs(agent);
        if self.is_starving(agent) {
            self.set_asleep(agent, false);
            if matches!(self.errand[agent], Errand::RestOrder) && !self.is_prudent() {
                self.set_errand(agent, Errand::None);
            }
        }
        self.watch(agent, has_changed);
        if !self.is(agent, Flags::ASLEEP) || self.status[agent].aim == Aim::Sleep {
            self.follow_goal(agent);
        }
        if self.is(agent, Flags::ASLEEP) {
            return false;
        }
        let Some(carried) = self.carried_meal(agent) else { return false };
        self.eat_carried(agent, carried);
        self.update_needs(agent);
        self.follow_goal(agent);
        true
    }

    #[inline(always)]
    pub(super) fn watch(&mut self, agent: usize, has_changed: bool) {
        if let Some(prudence) = self.prudence() {
            prudence.watch(self, agent, has_changed);
        }
    }

    /// Sets the agent's aim, and ends an errand that does not serve it. An order stands.
    pub(crate) fn follow_goal(&mut self, agent: usize) {
        let is_ordered = self.errand[agent].is_order();
        let prudent = self.prudence().map(|it| it.goal(self, agent));
        let mut goal = prudent.unwrap_or_else(|| self.standard_goal(agent));
        if !is_ordered {
            goal = self.chosen_goal(agent, goal);
        }

        if self.status[agent].aim != goal.aim() {
            if core::mem::replace(&mut self.status[agent].aim, goal.aim()) == Aim::Sleep {
                self.set_asleep(agent, false);
            }
            self.mind[agent].food_search = Search::Fresh;
            self.wake_after_aim(agent);
        }
        if is_ordered {
            return;
        }
        // For a prudent agent's need, it is the search that ends a ticket, or a walk to where food grows.
        let is_left_to_search = prudent == Some(goal)
            && matches!(goal, Goal::Recover | Goal::Eat)
            && (self.errand[agent].is_ticket() || matches!(self.errand[agent], Errand::Go { .. }));
        if !is_left_to_search && !self.serves(agent, goal) {
            let cause = if goal == Goal::Recover { Interrupt::Need } else { Interrupt::Goal };
            self.abandon(agent, cause);
        }
        match goal {
            Goal::Sleep => self.set_asleep(agent, true),
            _ if !self.errand[agent].is_none() => {}
            Goal::Rest => self.set_errand(agent, Errand::Recover),
            Goal::GoTo(to)
                if to != self.position[agent]
                    && self.can_move(agent)
                    && self.has_way_to(agent, to) =>
            {
                self.set_errand(agent, Errand::Go { to });
            }
            _ => {}
        }
    }

    pub(crate) fn eat_carried(&mut self, agent: usize, carried: Carried) {
        match carried {
            Carried::Pocket(item) => self.eat_from_pocket(agent, item),
            Carried::Load(item) => {
                self.take_from_load(agent, 1, Interrupt::Need);
                self.eat(agent, item, None);
            }
        }
    }

    /// A recovering agent with no food to go to rests.
    #[inline]
    pub(crate) fn rest_if_recovering(&mut self, agent: usize) {
        let is_free = self.errand[agent].is_none() && !self.is(agent, Flags::ASLEEP);
        if is_free && self.status[agent].aim == Aim::Recover {
            self.set_errand(agent, Errand::Recover);
        }
    }
}
