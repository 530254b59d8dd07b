//! How goods will flow from some tick on if nobody steps in, and what holds them up.

use std::collections::HashMap;

use thorp_core::{
    EventKind, ItemId, KindId, KindKey, Meter, StoreId, Ticks, Value, View,
    economy::{self, RecipeId, Standstill},
    extension::ExtensionEvent,
};
use thorp_tools::{
    Run,
    analysis::{Bottleneck, Survey},
};

use crate::task::Progress;

/// As long as `thorp run` plays, unless that takes more agent-ticks than these.
const SECONDS: u32 = 600;
const MOST_WORK: u64 = 10_000_000;

/// All figures are for a minute.
pub(crate) struct Outlook {
    pub(crate) watched: Ticks,
    /// By item.
    pub(crate) balances: Vec<Balance>,
    /// By recipe.
    pub(crate) batches: Vec<f64>,
    pub(crate) bottlenecks: Vec<Bottleneck>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Balance {
    /// What is gathered and made.
    pub(crate) supply: f64,
    /// What is used and eaten, what upkeep asks for, and what waiting workshops and the hungry go without.
    pub(crate) demand: f64,
}

impl Outlook {
    pub(crate) fn of(mut run: Run, progress: &Progress) -> Option<Self> {
        let world = run.world().view();
        let affordable =
            (MOST_WORK / u64::from(world.agent_slots().max(1))).min(u64::MAX - world.tick().0);
        let watched = Ticks(u64::from(world.tick_rate().seconds(SECONDS).0).min(affordable) as u32);
        let (mut survey, mut events, mut batches) =
            (Survey::new(&run), Vec::new(), HashMap::<RecipeId, u64>::new());
        for done in 0..watched.0 {
            progress.report(done as f32 / watched.0 as f32)?;
            events.clear();
            run.step(&mut events);
            survey.observe(&run, &events);
            for event in &events {
                if let EventKind::Extension(ExtensionEvent::Economy(economy::Event::BatchMade {
                    recipe,
                    ..
                })) = event.kind
                {
                    *batches.entry(recipe).or_default() += 1;
                }
            }
        }
        let world = &run.world().view();
        let recipes = RecipeId::first(world.economy().map_or(0, |economy| economy.recipes().len()));
        Some(Self {
            watched,
            balances: balances(&survey, world),
            batches: recipes
                .map(|recipe| survey.per_minute(world, batches.get(&recipe).copied().unwrap_or(0)))
                .collect(),
            bottlenecks: survey.bottlenecks(&run),
        })
    }
}

fn minute(world: &View<'_>) -> f64 {
    world.tick_rate().seconds(60).0.into()
}

fn balances(survey: &Survey, world: &View<'_>) -> Vec<Balance> {
    let handled = |item| {
        let flow = survey.flows().of(item);
        Balance {
            supply: survey.per_minute(world, flow.gathered + flow.made),
            demand: survey.per_minute(world, flow.used + flow.eaten),
        }
    };
    let mut balances = Vec::from_iter(ItemId::first(world.items().len()).map(handled));
    for (item, stock) in world.stores().flat_map(|store| store.stocks()) {
        balances[item.index()].demand += stock.upkeep.to_f64() * minute(world);
    }
    for (store, usage) in survey.workshops() {
        for (standstill, share) in usage.standstills() {
            if let Standstill::LacksInput(item) = standstill {
                balances[item.index()].demand +=
                    share * use_at_full_work(world, store, item).unwrap_or(0.0);
            }
        }
    }
    for (item, units) in unmet_hunger(survey, world) {
        balances[item.index()].demand += units;
    }
    balances
}

fn use_at_full_work(world: &View<'_>, store: StoreId, item: ItemId) -> Option<f64> {
    let (economy, workshop) = (world.economy()?, world.workplace(store)?);
    let recipe = workshop
        .recipes()
        .filter_map(|id| economy.recipe(id))
        .find(|recipe| recipe.inputs().of(item) > 0)?;
    Some(
        f64::from(recipe.inputs().of(item)) * f64::from(workshop.most_workers()) * minute(world)
            / f64::from(recipe.time().0.max(1)),
    )
}

/// If over a quarter end up hungry or dead, what living takes beyond what was eaten is asked of all foods alike.
fn unmet_hunger(survey: &Survey, world: &View<'_>) -> Vec<(ItemId, f64)> {
    let filling = |item: ItemId| {
        Some((item, world.items()[item.index()].food()?.effect(Meter::Satiation).to_f64()))
    };
    let foods = Vec::from_iter(
        ItemId::first(world.items().len()).filter_map(filling).filter(|&(_, points)| points > 0.0),
    );
    let loss = |kind: KindId| match world.kinds()[kind.index()].get(KindKey::SatiationRate) {
        Value::Rate(rate) => (-rate.to_f64()).max(0.0),
        _ => 0.0,
    };
    let eaters = || world.agents().filter(|agent| agent.has(Meter::Satiation.part()));
    let needed = eaters().map(|agent| loss(agent.kind())).sum::<f64>() * minute(world);
    let eaten: f64 = foods
        .iter()
        .map(|&(item, points)| survey.per_minute(world, survey.flows().of(item).eaten) * points)
        .sum();
    let goes_without = eaters().filter(|agent| agent.is_hungry() || !agent.is_alive()).count() * 4
        > eaters().count();
    let unmet = if goes_without { (needed - eaten).max(0.0) / foods.len() as f64 } else { 0.0 };
    foods.into_iter().map(|(item, points)| (item, unmet / points)).collect()
}
