//! What a scenario places or may come to have, and the goods that can be got from that.

use std::collections::BTreeSet;

use thorp_core::{
    Command, ItemId, JobId,
    economy::{self, PlanId, RecipeId},
    extension::ExtensionCommand,
};

use super::Adviser;
use crate::scenario::{
    economy::{BuildingPlan, EconomyTables},
    error::Place,
    jobs::JobPlan,
    stores::StorePlan,
};

impl Adviser<'_> {
    pub(super) fn economy(&self) -> &EconomyTables {
        &self.plan.tables.economy
    }

    pub(super) fn economy_commands(&self) -> impl Iterator<Item = economy::Command> {
        self.commands().filter_map(|command| match *command {
            Command::Extension(ExtensionCommand::Economy(command)) => Some(command),
            _ => None,
        })
    }

    /// Any of them may be built, since a player can give that command.
    pub(super) fn plans(&self) -> impl Iterator<Item = (PlanId, &Place, &BuildingPlan)> {
        PlanId::first(usize::MAX)
            .zip(&self.economy().plans)
            .map(|(id, (place, plan))| (id, place, plan))
    }

    pub(super) fn placed_stores(&self) -> impl Iterator<Item = (&Place, &StorePlan)> {
        let stores = self.plan.things.stores.iter().filter(|stores| stores.placement.count() > 0);
        stores.map(|stores| (&stores.place, &stores.plan))
    }

    /// Those that are placed, and those that plans give.
    pub(super) fn all_stores(&self) -> impl Iterator<Item = (&Place, &StorePlan)> {
        let planned =
            self.plans().filter_map(|(_, place, plan)| Some((place, plan.store.as_ref()?)));
        self.placed_stores().chain(planned)
    }

    /// Those of the workshops that are placed or spawned.
    pub(super) fn first_recipes(&self) -> BTreeSet<RecipeId> {
        let added = self.economy_commands().filter_map(|command| match command {
            economy::Command::AddRecipe { recipe, .. } => Some(recipe),
            _ => None,
        });
        self.placed_stores().flat_map(|(_, store)| &store.recipes).copied().chain(added).collect()
    }

    /// Those of the workshops that plans give.
    pub(super) fn planned_recipes(&self) -> impl Iterator<Item = RecipeId> {
        self.plans().flat_map(|(_, _, plan)| &plan.store).flat_map(|store| &store.recipes).copied()
    }

    /// Those that some workshop has, or may come to have.
    pub(super) fn recipes_in_use(&self) -> BTreeSet<RecipeId> {
        self.planned_recipes().chain(self.recipes_at_hand.iter().copied()).collect()
    }

    /// The jobs that some agent has, or is given.
    pub(super) fn held_jobs(&self) -> BTreeSet<JobId> {
        let given = self.commands().filter_map(|command| match *command {
            Command::SpawnAgent { job, .. } | Command::SetJob { job, .. } => Some(job.into()),
            Command::Extension(ExtensionCommand::Economy(economy::Command::SetJobs {
                jobs,
                ..
            })) => Some(jobs),
            _ => None,
        });
        self.agents()
            .map(|agents| agents.plan.jobs)
            .chain(given)
            .flat_map(|jobs| jobs.iter())
            .collect()
    }

    pub(super) fn job(&self, job: JobId) -> &JobPlan {
        &self.plan.tables.jobs[job.index()].1
    }

    /// The items that are at nodes, in stores or given, with no work at all.
    pub(super) fn raw_goods(&self) -> BTreeSet<ItemId> {
        let given = self.commands().filter_map(|command| match *command {
            Command::Give { item, .. } | Command::SpawnNode { item, .. } => Some(item),
            _ => None,
        });
        let nodes = self.plan.things.nodes.iter().filter(|nodes| nodes.placement.count() > 0);
        let stocked = self.placed_stores().filter(|(_, store)| store.site.is_none());
        nodes
            .map(|nodes| nodes.plan.item)
            .chain(stocked.flat_map(|(_, store)| stock_of(store)))
            .chain(given)
            .collect()
    }

    /// All that can be had in the end, if the plan `built` stands from the start.
    pub(super) fn obtainable_goods(&self, built: Option<PlanId>) -> BTreeSet<ItemId> {
        let mut goods = self.at_hand.clone();
        let mut recipes = self.recipes_at_hand.clone();
        let mut plans = Vec::from_iter(self.plans());
        loop {
            let before = (goods.len(), plans.len());
            let has_all = |lots: &[(ItemId, u32)], goods: &BTreeSet<_>| {
                lots.iter().all(|(item, _)| goods.contains(item))
            };
            let ready = plans
                .extract_if(.., |(id, _, plan)| built == Some(*id) || has_all(&plan.needs, &goods));
            for (_, _, plan) in Vec::from_iter(ready) {
                goods.extend(
                    plan.node
                        .iter()
                        .map(|node| node.item)
                        .chain(plan.store.iter().flat_map(stock_of)),
                );
                recipes.extend(plan.store.iter().flat_map(|store| &store.recipes));
            }
            for recipe in recipes.iter().map(|&id| self.economy().recipe(id)) {
                if has_all(&recipe.inputs, &goods) {
                    goods.extend(recipe.outputs.iter().map(|&(item, _)| item));
                }
            }
            if before == (goods.len(), plans.len()) {
                return goods;
            }
        }
    }
}

pub(super) fn stock_of(store: &StorePlan) -> impl Iterator<Item = ItemId> {
    store.shelves.iter().filter(|shelf| shelf.stock > 0).map(|shelf| shelf.item)
}
