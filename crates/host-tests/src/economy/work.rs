//! Which workshops and building sites have work.

use thorp_core::{
    Agent, JobId, View,
    economy::{Recipe, RecipeId, Workplace},
};

use super::{
    economy_of, may_use, places,
    stock::{free, is_being_built, is_target_met, room},
};

pub(super) fn has_inputs(place: &Workplace<'_>, recipe: &Recipe) -> bool {
    recipe.inputs().iter().all(|(item, units)| free(place, item) >= units)
}

/// The room that a batch lacks for each of its outputs, once its inputs are gone.
pub(super) fn room_lacking(
    place: &Workplace<'_>,
    recipe: &Recipe,
) -> impl Iterator<Item = (thorp_core::ItemId, u32)> {
    recipe.outputs().iter().map(|(item, units)| {
        (item, units.saturating_sub(recipe.inputs().of(item)).saturating_sub(room(place, item)))
    })
}

pub(super) fn can_start(place: &Workplace<'_>, recipe: &Recipe) -> bool {
    has_inputs(place, recipe) && room_lacking(place, recipe).all(|(_, units)| units == 0)
}

/// The recipes of the job of which the agent could start a batch there, in order of id.
pub(super) fn runnable(agent: &Agent<'_>, job: JobId, place: &Workplace<'_>) -> Vec<RecipeId> {
    let (view, economy) = (agent.world(), economy_of(agent.world()));
    let can_run = |id: &RecipeId| {
        let recipe = &economy.recipes()[id.index()];
        let is_needed = || {
            let outputs = recipe.outputs().items();
            let met =
                Vec::from_iter(outputs.filter_map(|it| is_target_met(view, it, agent.faction())));
            met.is_empty() || met.contains(&false)
        };
        place.recipes().any(|own| own == *id) && can_start(place, recipe) && is_needed()
    };
    economy.job_recipes(job).filter(can_run).collect()
}

fn has_materials(view: View<'_>, place: &Workplace<'_>) -> bool {
    let mut needs = place
        .plan()
        .into_iter()
        .flat_map(|plan| economy_of(view).plans()[plan.index()].needs().iter());
    needs.all(|(item, units)| place.store().stock(item).amount >= units)
}

/// Those that the agent may use, and that have work of the job for one more, wherever they are.
pub fn workplaces_with_work<'a>(agent: &Agent<'a>, job: JobId) -> Vec<Workplace<'a>> {
    let (view, economy) = (agent.world(), economy_of(agent.world()));
    let has_work = |place: &Workplace<'_>| match (place.plan(), place.batch()) {
        (Some(plan), _) => {
            economy.job_plans(job).any(|own| own == plan)
                && is_being_built(place)
                && has_materials(view, place)
        }
        (_, Some(batch)) => economy.job_recipes(job).any(|own| own == batch),
        _ => place.is_workshop() && !runnable(agent, job, place).is_empty(),
    };
    let is_open = |place: &Workplace<'_>| {
        may_use(agent, &place.store()) && place.crew() < u32::from(place.most_workers())
    };
    places(view).filter(is_open).filter(has_work).collect()
}
