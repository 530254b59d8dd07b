//! Warnings of a world that is legal, but cannot work.

mod distances;
mod figures;
mod food;
mod thresholds;
mod work;

use std::collections::BTreeSet;

use thorp_core::{
    Buff, Command, Faction, Food, ItemId, Kind, KindId, KindKey, Meter, Motion, Stat, Value,
    WorldKey,
};

use super::{
    error::Source,
    plan::Plan,
    things::{AgentPlan, Entry},
};
use crate::{Names, run::Cue};

struct Adviser<'a> {
    source: &'a Source<'a>,
    plan: &'a Plan,
    names: &'a Names,
    cues: &'a [Cue],
    /// Those that some buff may raise.
    stats_raised: Vec<Stat>,
}

pub(super) fn advise(source: &Source<'_>, plan: &Plan, names: &Names, cues: &[Cue]) {
    let is_raised = |&stat: &Stat| plan.tables.buffs.iter().any(|(_, buff)| raises(buff, stat));
    let stats_raised = Stat::ALL.iter().copied().filter(is_raised).collect();
    let adviser = Adviser { source, plan, names, cues, stats_raised };
    for meter in [Meter::Energy, Meter::Satiation] {
        adviser.on_meals(meter);
        adviser.on_growth(meter);
        adviser.on_famine(meter);
        adviser.on_late_meals(meter);
    }
    adviser.on_late_rest();
    adviser.on_deadly_hunger();
    adviser.on_population();
    adviser.on_nodes();
    adviser.on_jobs();
    adviser.on_workers();
    adviser.on_distances();
}

/// A number, a rate for each tick, or a duration in ticks. Advice needs no exactness.
fn size(value: Value) -> f64 {
    match value {
        Value::Number(number) => number.to_f64(),
        Value::Rate(rate) => rate.to_f64(),
        Value::Duration(ticks) => ticks.0.into(),
        Value::Count(count) => count.into(),
        _ => 0.0,
    }
}

fn raises(buff: &Buff, stat: Stat) -> bool {
    // Satiation falls, so a smaller share of its rate is a higher rate.
    let sign = if stat == Stat::SatiationRate { -1.0 } else { 1.0 };
    size(buff.flat_of(stat)) > 0.0 || sign * buff.percent_of(stat).to_f64() > 0.0
}

fn is_autonomous(kind: &Kind) -> bool {
    kind.get(KindKey::Autonomous) == Value::Flag(true)
}

/// What a tick of standing takes from a meter, for a kind that looks after it.
fn living_cost(kind: &Kind, meter: Meter) -> f64 {
    match meter {
        _ if !kind.has(meter.part()) || !is_autonomous(kind) => 0.0,
        Meter::Energy => kind.cost(Motion::Idle).to_f64(),
        _ => (-size(kind.get(KindKey::SatiationRate))).max(0.0),
    }
}

fn gains_by_resting(kind: &Kind) -> bool {
    size(kind.get(KindKey::Rest)) * size(kind.get(KindKey::RestMultiplier))
        > kind.cost(Motion::Resting).to_f64()
}

impl Adviser<'_> {
    fn agents(&self) -> impl Iterator<Item = &Entry<AgentPlan>> + Clone {
        self.plan.things.agents.iter().filter(|agents| agents.placement.count() > 0)
    }

    fn kind(&self, kind: KindId) -> &Kind {
        &self.plan.tables.kinds[kind.index()].1
    }

    fn food(&self, item: ItemId, meter: Meter) -> Option<&Food> {
        self.plan.tables.items[item.index()].1.food().filter(|food| food.is_sought_for(meter))
    }

    fn commands(&self) -> impl Iterator<Item = &Command> {
        self.cues.iter().flat_map(|cue| [&cue.command].into_iter().chain(&cue.settings))
    }

    /// The items of the nodes that are placed or spawned.
    fn items_at_nodes(&self) -> BTreeSet<ItemId> {
        let placed = self.plan.things.nodes.iter().filter(|nodes| nodes.placement.count() > 0);
        let spawned = self.commands().filter_map(|command| match *command {
            Command::SpawnNode { item, .. } => Some(item),
            _ => None,
        });
        placed.map(|nodes| nodes.plan.item).chain(spawned).collect()
    }

    /// Each item that a store takes, with the faction that the store serves. Room that a command
    /// makes counts for all.
    fn room_in_stores(&self) -> BTreeSet<(ItemId, Option<Faction>)> {
        let stores = self.plan.things.stores.iter().filter(|stores| stores.placement.count() > 0);
        let placed = stores.flat_map(|stores| {
            let shelves = stores.plan.shelves.iter().filter(|shelf| shelf.capacity > 0);
            shelves.map(|shelf| (shelf.item, stores.plan.faction))
        });
        let made = self.commands().filter_map(|command| match *command {
            Command::SetCapacity { item, amount: 1.., .. } => Some((item, None)),
            _ => None,
        });
        placed.chain(made).collect()
    }

    fn rule(&self, key: WorldKey) -> f64 {
        size(self.plan.tables.rules.get(key))
    }

    /// The items that may be had at a node or from a store.
    fn items_served(&self) -> impl Iterator<Item = ItemId> {
        let in_stores = self.room_in_stores().into_iter().map(|(item, _)| item);
        self.items_at_nodes().into_iter().chain(in_stores)
    }

    fn on_population(&self) {
        let adds_life =
            |it: &Command| matches!(it, Command::SpawnAgent { .. } | Command::Revive { .. });
        if self.agents().all(|agents| agents.plan.starts_dead()) && !self.commands().any(adds_life)
        {
            match self.agents().next() {
                Some(first) => self.source.warn(&first.place, "nobody lives in the world: every agent starts with no energy or no health"),
                None => self.source.warn_of_file("nobody lives in the world: no [[agents]] places an agent, and no command spawns one"),
            }
        }
    }
}
