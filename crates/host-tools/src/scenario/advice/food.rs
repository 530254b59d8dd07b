//! Whether there is enough to eat.

use std::{cmp::Ordering, collections::BTreeSet};

use thorp_core::{Meter, Part, WorldKey};

use super::{Adviser, figures::compare, gains_by_resting, living_cost};
use crate::{
    living::{food_needed, minute},
    scenario::things::{AgentPlan, Entry},
    text::{counted, excerpt},
};

impl Adviser<'_> {
    /// Even with food at hand, an agent eats only once in each cooldown.
    pub(super) fn on_meals(&self, meter: Meter) {
        let meals = self
            .items_served()
            .filter_map(|item| Some((self.food(item, meter)?.effect(meter), item)));
        let Some((gain, item)) = meals.max() else { return };
        let cooldown = self.rule(WorldKey::HarvestCooldown).max(1.0);

        for kind in self.agents().map(|agents| agents.plan.kind).collect::<BTreeSet<_>>() {
            let cost = living_cost(self.kind(kind), meter) * cooldown;
            if let (Ordering::Less | Ordering::Equal, gain, cost) = compare(gain.to_f64(), cost) {
                let problem = format_args!(
                    "food gives no more than living costs: the best, `{}`, gives {gain} {meter}, and a `{}` spends {cost} \
                     in the {} from one meal to the next (harvest_cooldown)",
                    excerpt(self.names.of_item(item)),
                    excerpt(self.names.of_kind(kind)),
                    counted(cooldown as u64, "tick"),
                );
                self.source.warn(&self.plan.tables.items[item.index()].0, problem);
            }
        }
    }

    /// Food that regrows is meant to last. Food that does not is taken to be for a short run.
    pub(super) fn on_growth(&self, meter: Meter) {
        let need = |agents: &Entry<AgentPlan>| {
            food_needed(self.kind(agents.plan.kind), meter) * f64::from(agents.placement.count())
        };
        let demand: f64 = self.agents().map(need).sum();
        let supply = (demand > 0.0).then(|| self.lasting_food(meter)).flatten();
        let minute = minute(self.plan.frame.time);
        if let Some(supply) = supply
            && let (Ordering::Less, supply, demand) = compare(supply * minute, demand * minute)
            && let Some(neediest) = self.agents().max_by(|a, b| need(a).total_cmp(&need(b)))
        {
            let sources = match self.economy().recipes.is_empty() {
                true => "all nodes together regrow",
                false => "all nodes and workshops together give at most",
            };
            let problem = format_args!(
                "food gives less than living costs: {sources} {supply} {meter} a minute, and the agents need {demand}"
            );
            self.source.warn(&neediest.place, problem);
        }
    }

    pub(super) fn on_famine(&self, meter: Meter) {
        let in_pockets =
            self.agents().flat_map(|agents| &agents.plan.pockets).map(|&(item, _)| item);
        let mut goods = self.obtainable_goods(None).into_iter().chain(in_pockets);
        let dies = |agents: &&Entry<AgentPlan>| {
            let kind = self.kind(agents.plan.kind);
            living_cost(kind, meter) > 0.0
                && match meter {
                    Meter::Energy => !gains_by_resting(kind) && !self.may_rest_better(&agents.plan),
                    _ => kind.has(Part::Health),
                }
        };
        if goods.all(|item| self.food(item, meter).is_none())
            && let Some(agents) = self.agents().find(dies)
        {
            let need =
                if meter == Meter::Energy { "gain nothing by resting" } else { "get hungry" };
            let problem = format_args!(
                "food gives less than living costs: they {need}, and the world has no food for {meter}"
            );
            self.source.warn(&agents.place, problem);
        }
    }
}
