//! `[jobs]`.

use std::collections::BTreeSet;

use thorp_core::{
    BuildError, Builder, ItemId, Job, JobId, Storage,
    economy::{PlanId, RecipeId},
};

use super::{
    field::{Field, Fields, Result},
    values::Vocabulary,
};

const KEYS: [&str; 4] = ["items", "recipes", "hauls", "builds"];

#[derive(Clone, Debug)]
pub(super) enum JobPlan {
    Gathers(BTreeSet<ItemId>),
    Crafts(BTreeSet<RecipeId>),
    Hauls(BTreeSet<ItemId>),
    Builds(BTreeSet<PlanId>),
}

impl JobPlan {
    pub(super) fn is_gathering(&self) -> bool {
        matches!(self, Self::Gathers(_))
    }

    /// Those that it gathers.
    pub(super) fn items(&self) -> impl Iterator<Item = ItemId> {
        let items = if let Self::Gathers(items) = self { Some(items) } else { None };
        items.into_iter().flatten().copied()
    }

    pub(super) fn add<S: Storage>(
        &self,
        build: &mut Builder<'_, S>,
    ) -> std::result::Result<JobId, BuildError> {
        match self.clone() {
            Self::Gathers(items) => build.job(Job::gathering(items)),
            Self::Crafts(recipes) => build.crafting_job(recipes),
            Self::Hauls(items) => build.hauling_job(items),
            Self::Builds(plans) => build.building_job(plans),
        }
    }
}

impl Vocabulary<'_> {
    pub(super) fn job_table(&self, table: &Fields<'_>) -> Result<JobPlan> {
        table.allow(&[&KEYS])?;
        let mut given = table.iter();
        let Some((key, field)) = given.next() else { return Ok(JobPlan::Gathers(BTreeSet::new())) };
        if let Some((_, second)) = given.next() {
            return Err(second.error(
                "a job has just one of `items`, `recipes`, `hauls` and `builds`; an agent can have \
                 several jobs",
            ));
        }
        let (items, plans) =
            (ItemId::first(self.names.items.len()), PlanId::first(self.names.plans.len()));
        Ok(match key {
            "items" => JobPlan::Gathers(field.set_of(|it| self.item(it))?),
            "recipes" if field.value.is_bool() => return Err(field.expected("a list of recipes")),
            "recipes" => JobPlan::Crafts(field.set_of(|it| self.recipe(it))?),
            "hauls" => JobPlan::Hauls(all_or_listed(&field, items, |it| self.item(it))?),
            _ => JobPlan::Builds(all_or_listed(&field, plans, |it| self.plan(it))?),
        })
    }
}

fn all_or_listed<T: Ord>(
    field: &Field<'_>,
    all: impl Iterator<Item = T>,
    read: impl FnMut(&Field<'_>) -> Result<T>,
) -> Result<BTreeSet<T>> {
    match field.value.as_bool() {
        Some(true) => Ok(all.collect()),
        Some(false) => Ok(BTreeSet::new()),
        None => field.set_of(read),
    }
}
