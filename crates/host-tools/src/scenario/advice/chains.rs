//! Whether recipes, plans, workshops and jobs make whole chains.

use std::collections::BTreeSet;

use thorp_core::{
    Command, ItemId, JobId, Rate,
    economy::{self, PlanId, RecipeId},
};

use super::{Adviser, supply::stock_of};
use crate::{
    scenario::{economy::RecipePlan, error::Place, jobs::JobPlan, stores::ShelfPlan},
    text::quoted,
};

/// What the warnings about chains have in common.
pub(super) struct Chains<'a> {
    adviser: &'a Adviser<'a>,
    in_use: BTreeSet<RecipeId>,
    held: BTreeSet<JobId>,
    obtainable: BTreeSet<ItemId>,
}

impl<'a> Chains<'a> {
    pub(super) fn advise(adviser: &'a Adviser<'a>) {
        let (in_use, held) = (adviser.recipes_in_use(), adviser.held_jobs());
        let chains = Self { adviser, in_use, held, obtainable: adviser.obtainable_goods(None) };
        chains.on_inputs();
        chains.on_materials();
        chains.on_gatherers();
        let outlets = chains.outlets();
        chains.on_outputs(&outlets);
        chains.on_workshops();
        chains.on_builders();
        chains.on_porters(&outlets);
    }

    fn recipes(&self) -> impl Iterator<Item = (RecipeId, &'a Place, &'a RecipePlan)> {
        let recipes = &self.adviser.economy().recipes;
        self.in_use.iter().map(|&id| (id, &recipes[id.index()].0, &recipes[id.index()].1))
    }

    fn item(&self, item: ItemId) -> String {
        quoted(self.adviser.names.of_item(item))
    }

    fn warn(&self, place: &Place, problem: std::fmt::Arguments<'_>) {
        self.adviser.source.warn(place, problem);
    }

    /// Whether anything would give the item, if it had all that it needs itself.
    fn has_source(&self, item: ItemId) -> bool {
        let mut plans = self.adviser.plans().map(|(_, _, plan)| plan);
        self.obtainable.contains(&item)
            || self.recipes().any(|(_, _, recipe)| recipe.makes(item))
            || plans.any(|plan| {
                plan.node.as_ref().is_some_and(|node| node.item == item)
                    || plan.store.iter().flat_map(stock_of).any(|own| own == item)
            })
    }

    fn warn_of_no_source(&self, place: &Place, item: ItemId) {
        let problem = "no node has it, no workshop makes it, and no store starts with any";
        self.warn(place, format_args!("nothing yields {}: {problem}", self.item(item)));
    }

    /// The goods that cannot be had, and that `item` is made from in one step or more.
    fn missing_ancestors(&self, item: ItemId) -> BTreeSet<ItemId> {
        let (mut found, mut open) = (BTreeSet::new(), vec![item]);
        while let Some(item) = open.pop() {
            let inputs = self.recipes().filter(|it| it.2.makes(item)).flat_map(|it| &it.2.inputs);
            open.extend(
                inputs
                    .map(|it| it.0)
                    .filter(|it| !self.obtainable.contains(it) && found.insert(*it)),
            );
        }
        found
    }

    /// Only the first gap of a chain is named, and not all that follows from it.
    fn on_inputs(&self) {
        let mut named = BTreeSet::new();
        for (_, place, recipe) in self.recipes() {
            for &(item, _) in recipe.inputs.iter().filter(|it| !self.obtainable.contains(&it.0)) {
                if !self.has_source(item) {
                    self.warn_of_no_source(place, item);
                } else if !named.contains(&item)
                    && let ancestors = self.missing_ancestors(item)
                    && ancestors.contains(&item)
                {
                    let problem = "it takes some to make any, so give a store some to start with";
                    self.warn(
                        place,
                        format_args!("nothing yields the first {}: {problem}", self.item(item)),
                    );
                    named.extend(ancestors);
                }
            }
        }
    }

    fn on_materials(&self) {
        for (id, place, plan) in self.adviser.plans() {
            let is_in_a_site = |item, units| {
                let sites =
                    self.adviser.placed_stores().filter(|(_, store)| store.site == Some(id));
                sites
                    .flat_map(|(_, site)| &site.shelves)
                    .any(|it| it.item == item && it.stock >= units)
            };
            for &(item, units) in &plan.needs {
                if self.obtainable.contains(&item) || is_in_a_site(item, units) {
                    continue;
                } else if !self.has_source(item) {
                    self.warn_of_no_source(place, item);
                } else if self.adviser.obtainable_goods(Some(id)).contains(&item) {
                    let item = self.item(item);
                    self.warn(
                        place,
                        format_args!("the plan needs {item}, which only its own result can make"),
                    );
                }
            }
        }
    }

    /// For what only nodes have.
    fn on_gatherers(&self) {
        let adviser = self.adviser;
        let given = adviser.commands().filter_map(|command| match *command {
            Command::Give { item, .. } => Some(item),
            _ => None,
        });
        let stocked = adviser.all_stores().flat_map(|(_, store)| stock_of(store));
        let made = self.recipes().flat_map(|it| &it.2.outputs).map(|it| it.0);
        let mut settled = BTreeSet::from_iter(given.chain(stocked).chain(made));
        let (at_nodes, inputs) =
            (adviser.items_at_nodes(), self.recipes().map(|(_, place, it)| (place, &it.inputs)));
        for (place, lots) in inputs.chain(adviser.plans().map(|(_, place, it)| (place, &it.needs)))
        {
            for &(item, _) in
                lots.iter().filter(|it| at_nodes.contains(&it.0) && settled.insert(it.0))
            {
                if let Some(why) =
                    self.why_unserved("items", |job| job.items().any(|own| own == item))
                {
                    self.warn(place, format_args!("nobody gathers {}: {why}", self.item(item)));
                }
            }
        }
    }

    /// The items that a porter could take somewhere from the workshop that makes them.
    fn outlets(&self) -> BTreeSet<ItemId> {
        let adviser = self.adviser;
        let shelves = adviser.all_stores().flat_map(|(_, store)| {
            let takes = |it: &&ShelfPlan| {
                it.capacity > 0 && (store.recipes.is_empty() || it.want > Some(0))
            };
            store.shelves.iter().filter(takes).map(|shelf| shelf.item)
        });
        let inputs = self
            .recipes()
            .flat_map(|(_, _, recipe)| recipe.inputs.iter().filter(|it| !recipe.makes(it.0)));
        let needs = adviser.plans().flat_map(|(_, _, plan)| &plan.needs);
        let commanded = adviser.commands().filter_map(|command| match *command {
            Command::SetCapacity { item, amount: 1.., .. } => Some(item),
            _ => None,
        });
        shelves.chain(inputs.chain(needs).map(|&(item, _)| item)).chain(commanded).collect()
    }

    /// The items that are of use where they are made.
    fn used_in_place(&self) -> BTreeSet<ItemId> {
        let adviser = self.adviser;
        let items = ItemId::first(usize::MAX).zip(&adviser.plan.tables.items);
        let food = items.filter(|(_, (_, item))| item.food().is_some()).map(|(id, _)| id);
        let workshops =
            adviser.all_stores().map(|it| it.1).filter(|store| !store.recipes.is_empty());
        let in_workshops = workshops.flat_map(|store| {
            let is_used = |item| {
                let mut recipes = store.recipes.iter().map(|&id| adviser.economy().recipe(id));
                recipes.any(|recipe| recipe.gain(item) <= 0.0 && recipe.uses(item))
            };
            store
                .shelves
                .iter()
                .filter(move |it| it.upkeep > Rate::ZERO || is_used(it.item))
                .map(|it| it.item)
        });
        let withdrawn = adviser.commands().filter_map(|command| match *command {
            Command::Withdraw { item, .. } | Command::SetUpkeep { item, .. } => Some(item),
            _ => None,
        });
        food.chain(in_workshops).chain(withdrawn).collect()
    }

    /// Whether the item is meant to pile up in its workshop, to a target that fits in there.
    fn is_kept_in_stock(&self, item: ItemId) -> bool {
        let set = self.adviser.economy_commands().filter_map(|command| match command {
            economy::Command::SetTarget { item, amount, .. } => Some((item, amount?)),
            _ => None,
        });
        let mut targets = self.adviser.economy().targets.iter().copied().chain(set);
        let shelves = || self.adviser.all_stores().flat_map(|(_, store)| &store.shelves);
        targets.any(|(own, units)| {
            own == item && shelves().any(|it| it.item == item && it.capacity >= units)
        })
    }

    fn on_outputs(&self, outlets: &BTreeSet<ItemId>) {
        let in_place = self.used_in_place();
        for (_, place, recipe) in self.recipes() {
            let outputs = recipe.outputs.iter().map(|&(item, _)| item);
            let is_kept = |item| recipe.outputs.len() == 1 && self.is_kept_in_stock(item);
            for item in outputs
                .filter(|it| !outlets.contains(it) && !in_place.contains(it) && !is_kept(*it))
            {
                let problem = "no other store takes it, so the workshop stops when it is full";
                self.warn(place, format_args!("{} has nowhere to go: {problem}", self.item(item)));
            }
        }
    }

    /// Why nobody does the work of the jobs that `is_meant` picks, if nobody does.
    fn why_unserved(&self, key: &str, is_meant: impl Fn(&JobPlan) -> bool) -> Option<String> {
        let jobs = JobId::first(self.adviser.plan.tables.jobs.len());
        let jobs = Vec::from_iter(jobs.filter(|&job| is_meant(self.adviser.job(job))));
        match jobs.first() {
            _ if jobs.iter().any(|job| self.held.contains(job)) => None,
            Some(&job) => {
                Some(format!("no agent has the job {}", quoted(self.adviser.names.of_job(job))))
            }
            None => Some(format!("no job lists it in `{key}`")),
        }
    }

    fn on_workshops(&self) {
        let mut seen = BTreeSet::new();
        for (place, store) in self.adviser.all_stores() {
            for id in store.recipes.iter().filter(|&&id| seen.insert(id)) {
                let is_meant =
                    |job: &JobPlan| matches!(job, JobPlan::Crafts(it) if it.contains(id));
                if let Some(why) = self.why_unserved("recipes", is_meant) {
                    let recipe = quoted(self.adviser.names.of_recipe(*id));
                    self.warn(
                        place,
                        format_args!("no job serves the workshop's recipe {recipe}: {why}"),
                    );
                }
            }
        }
        for (place, job) in &self.adviser.plan.tables.jobs {
            if matches!(job, JobPlan::Crafts(recipes) if recipes.is_disjoint(&self.in_use)) {
                self.warn(
                    place,
                    format_args!("the job has no workshop: no store has one of its `recipes`"),
                );
            }
        }
    }

    fn on_builders(&self) {
        let builds =
            |job: &JobPlan, id: PlanId| matches!(job, JobPlan::Builds(it) if it.contains(&id));
        for (id, place, _) in self.adviser.plans() {
            if let Some(why) = self.why_unserved("builds", |job| builds(job, id)) {
                self.warn(place, format_args!("no job serves the plan: {why}"));
            }
        }
    }

    /// Each item is named once, at the first place that waits for it.
    fn on_porters(&self, outlets: &BTreeSet<ItemId>) {
        let adviser = self.adviser;
        // A gatherer brings its load to a workshop or a site by itself.
        let at_nodes = adviser.items_at_nodes();
        let gathered = self.held.iter().flat_map(|&job| adviser.job(job).items());
        let mut settled = BTreeSet::from_iter(gathered.filter(|item| at_nodes.contains(item)));
        let mut require = |place, item, need: &str| {
            let is_meant = |job: &JobPlan| matches!(job, JobPlan::Hauls(it) if it.contains(&item));
            if self.obtainable.contains(&item)
                && settled.insert(item)
                && let Some(why) = self.why_unserved("hauls", is_meant)
            {
                self.warn(place, format_args!("no porter {need} {}: {why}", self.item(item)));
            }
        };
        for (place, item) in self.wants() {
            require(place, item, "brings");
        }
        let in_place = self.used_in_place();
        for (_, place, recipe) in self.recipes() {
            let outputs = recipe.outputs.iter().map(|&(item, _)| item);
            for item in outputs.filter(|it| outlets.contains(it) && !in_place.contains(it)) {
                require(place, item, "takes away");
            }
        }
    }

    /// What stores and sites want, and can get only from another.
    fn wants(&self) -> Vec<(&'a Place, ItemId)> {
        let (adviser, mut wants) = (self.adviser, Vec::new());
        let made = BTreeSet::from_iter(self.recipes().flat_map(|it| &it.2.outputs).map(|it| it.0));
        let mut holders = [0; 256];
        let stocked = adviser.all_stores().flat_map(|(_, store)| stock_of(store));
        stocked.for_each(|item| holders[item.index()] += 1);
        for (place, store) in adviser.all_stores() {
            let recipes = || store.recipes.iter().map(|&id| adviser.economy().recipe(id));
            for shelf in &store.shelves {
                let is_wanted = match store.site {
                    Some(_) => shelf.stock < shelf.capacity,
                    None => shelf.want.map_or(recipes().any(|it| it.uses(shelf.item)), |it| it > 0),
                };
                let is_elsewhere = made.contains(&shelf.item)
                    || holders[shelf.item.index()] > u32::from(shelf.stock > 0);
                if is_wanted && is_elsewhere && !recipes().any(|it| it.makes(shelf.item)) {
                    wants.push((place, shelf.item));
                }
            }
        }
        let is_placed = |id| adviser.placed_stores().any(|(_, store)| store.site == Some(id));
        for (_, place, plan) in adviser.plans().filter(|&(id, ..)| !is_placed(id)) {
            wants.extend(plan.needs.iter().map(|&(item, _)| (place, item)));
        }
        wants
    }
}
