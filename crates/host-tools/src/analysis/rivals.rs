//! Who else takes the goods, or the time, that a stage lacks.

use std::collections::BTreeMap;

use thorp_core::{
    ItemId, StoreId,
    economy::{Recipe, RecipeId},
};

use super::{
    trace::{Stage, Tracer},
    usage::Work,
    words::{self, figure},
};
use crate::text::quoted;

impl Tracer<'_> {
    /// What upkeep and commands took in a minute.
    pub(super) fn withdrawn(&self, item: ItemId) -> f64 {
        let [_, withdrawn, _] = self.survey.unhandled(&self.world, item);
        self.survey.per_minute(&self.world, withdrawn)
    }

    /// Each recipe of each workshop, with the `measure` of its batches in a minute.
    fn batches(
        &self,
        measure: impl Fn(&Recipe) -> u32,
    ) -> impl Iterator<Item = (RecipeId, StoreId, f64)> {
        self.samples.batches.iter().filter_map(move |(&(recipe, store), &count)| {
            let each = measure(self.world.economy()?.recipe(recipe)?);
            Some((
                recipe,
                store,
                count as f64 * f64::from(each) * self.minute() / self.samples.ticks as f64,
            ))
        })
    }

    /// Such as "the kiln took 60 log a minute", if others took more of the item than the stage did.
    pub(super) fn rival_for(&self, item: ItemId, stage: &Stage<'_>) -> Option<String> {
        let (mut own, mut by_recipe) = (0.0, BTreeMap::<_, (f64, Vec<_>)>::new());
        for (recipe, store, units) in self.batches(|recipe| recipe.inputs().of(item)) {
            if stage.members.iter().any(|it| it.0 == Work::Recipe(recipe)) {
                own += units;
            } else {
                let (sum, stores) = by_recipe.entry(recipe).or_default();
                *sum += units;
                stores.push(store);
            }
        }
        let workshops = by_recipe.into_iter().map(|(recipe, (units, stores))| match stores[..] {
            [only] if !stage.stores().contains(&only) => {
                (units, format!("{} took", words::store(only, self.names)))
            }
            _ => (units, format!("the recipe {} took", quoted(self.names.of_recipe(recipe)))),
        });
        let eaten = self.survey.per_minute(&self.world, self.survey.flows().of(item).eaten);
        let others =
            [(eaten, "the villagers ate".into()), (self.withdrawn(item), "upkeep took".into())];
        let (units, who) = workshops.chain(others).max_by(|a, b| a.0.total_cmp(&b.0))?;
        (units > own).then(|| format!("{who} {} {} a minute", figure(units), self.item(item)))
    }

    /// The recipe that took most of the stage's time, if that is not the stage's own.
    pub(super) fn other_recipe(&self, stage: &Stage<'_>) -> Option<RecipeId> {
        let stores = stage.stores();
        let here = self.batches(|recipe| recipe.time().0).filter(|it| stores.contains(&it.1));
        let (recipe, ..) = here.max_by(|a, b| a.2.total_cmp(&b.2))?;
        stage.members.iter().all(|it| it.0 != Work::Recipe(recipe)).then_some(recipe)
    }
}
