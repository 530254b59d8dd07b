//! Warnings of a world that is legal, but cannot work.

mod cut_off;
mod distances;
mod figures;
mod food;
mod thresholds;
mod work;

use std::{borrow::Cow, collections::BTreeSet};

use thorp_core::{
    Buff, Command, Faction, Food, HeapWorld, ItemId, Kind, KindId, KindKey, Meter, Motion, Num,
    Part, Point, Stat, Value, View, WorldKey, extension::ExtensionCommand, terrain,
};

use super::{
    error::Source,
    plan::Plan,
    things::{AgentPlan, Entry},
};
use crate::{Names, map::MOST_COVERED, run::Cue};

struct Adviser<'a> {
    source: &'a Source<'a>,
    plan: &'a Plan,
    names: &'a Names,
    cues: &'a [Cue],
    /// Those that some buff may raise.
    stats_raised: Vec<Stat>,
    /// The world at its start, with every way open that a command paints.
    world: View<'a>,
    /// The speed of the fastest ground that is on the map or is painted.
    best_ground: f64,
}

pub(super) fn advise(
    source: &Source<'_>,
    plan: &Plan,
    names: &Names,
    cues: &[Cue],
    world: &HeapWorld,
) {
    let is_raised = |&stat: &Stat| plan.tables.buffs.iter().any(|(_, buff)| raises(buff, stat));
    let stats_raised = Stat::ALL.iter().copied().filter(is_raised).collect();
    let (opened, best_ground) = (with_all_ways_open(world, plan, cues), best_ground(plan, cues));
    let world = opened.as_deref().unwrap_or(world).view();
    let adviser = Adviser { source, plan, names, cues, stats_raised, world, best_ground };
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
    if opened.is_some() {
        adviser.on_cut_offs();
    }
}

fn paintings(cues: &[Cue]) -> impl Iterator<Item = (&Cue, terrain::GroundId, terrain::Area)> {
    cues.iter().filter_map(|cue| match cue.command {
        Command::Extension(ExtensionCommand::Terrain(terrain::Command::Paint { ground, area })) => {
            Some((cue, ground, area))
        }
        _ => None,
    })
}

/// `None` without terrain, or if so much is painted that it would take long.
fn with_all_ways_open<'w>(
    world: &'w HeapWorld,
    plan: &Plan,
    cues: &[Cue],
) -> Option<Cow<'w, HeapWorld>> {
    let (terrain, mut world, mut covered) = (plan.terrain.as_ref()?, Cow::Borrowed(world), 0);
    for (cue, _, area) in paintings(cues).filter(|it| terrain.speed(it.1) > Num::ZERO) {
        covered += terrain.grid.tiles(area).count() as u64;
        if covered > MOST_COVERED {
            return None;
        }
        // What the world refuses opens nothing.
        let _ = world.to_mut().apply(cue.issuer, cue.command, &mut ());
    }
    Some(world)
}

fn best_ground(plan: &Plan, cues: &[Cue]) -> f64 {
    let Some(terrain) = &plan.terrain else { return 1.0 };
    let used = terrain.tiles.grounds().iter().copied().chain(paintings(cues).map(|it| it.1));
    used.map(|ground| terrain.speed(ground)).max().map_or(1.0, Num::to_f64)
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

    /// How far it walks in a tick, at best.
    fn pace(&self, kind: &Kind) -> f64 {
        if kind.has(Part::Movement) {
            size(kind.get(KindKey::Walk)) * self.best_ground
        } else {
            0.0
        }
    }

    /// The places from which the sites of an entry are used.
    fn entrances<T>(&self, sites: &Entry<T>) -> impl Iterator<Item = Point> {
        let terrain = self.world.terrain();
        self.plan.points(sites).map(move |at| terrain.and_then(|it| it.entrance(at)).unwrap_or(at))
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
