//! Warnings of a world that is legal, but cannot work.

mod chains;
mod cut_off;
mod distances;
mod figures;
mod food;
mod supply;
mod thresholds;
mod work;
mod yields;

use std::{borrow::Cow, collections::BTreeSet};

use thorp_core::{
    Buff, Command, Conduct, Faction, Food, HeapWorld, Issuer, ItemId, Kind, KindId, KindKey, Meter,
    Num, Part, Point, Stat, View, WorldKey,
    economy::{self, RecipeId},
    extension::ExtensionCommand,
    terrain,
};

use super::{
    error::Source,
    plan::Plan,
    things::{AgentPlan, Entry},
};
use crate::{
    Names,
    cue::Cue,
    living::{gains_by_resting, is_autonomous, living_cost, size},
    map::MOST_COVERED,
};

struct Adviser<'a> {
    source: &'a Source<'a>,
    plan: &'a Plan,
    names: &'a Names,
    cues: &'a [Cue],
    /// Those that some buff may raise.
    stats_raised: Vec<Stat>,
    /// The world at its start, with every way open that a command or a building site paints.
    world: View<'a>,
    /// The speed of the fastest ground that is on the map or is painted.
    best_ground: f64,
    /// The goods that there are, and the recipes that workshops have, with nothing made or built.
    at_hand: BTreeSet<ItemId>,
    recipes_at_hand: BTreeSet<RecipeId>,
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
    let (at_hand, recipes_at_hand) = Default::default();
    let mut adviser = Adviser {
        source,
        plan,
        names,
        cues,
        stats_raised,
        world,
        best_ground,
        at_hand,
        recipes_at_hand,
    };
    (adviser.at_hand, adviser.recipes_at_hand) = (adviser.raw_goods(), adviser.first_recipes());
    let waits_for_thresholds = plan.tables.conduct == Conduct::Simple;
    for meter in [Meter::Energy, Meter::Satiation] {
        adviser.on_meals(meter);
        adviser.on_growth(meter);
        adviser.on_famine(meter);
        if waits_for_thresholds {
            adviser.on_late_meals(meter);
        }
    }
    if waits_for_thresholds {
        adviser.on_late_rest();
        adviser.on_deadly_hunger();
    }
    adviser.on_population();
    adviser.on_nodes();
    adviser.on_jobs();
    adviser.on_workers();
    adviser.on_distances();
    if plan.has_economy {
        chains::Chains::advise(&adviser);
        adviser.on_loops();
    }
    if opened.is_some() {
        adviser.on_cut_offs();
    }
}

/// What commands paint, and then what building sites do when they are done.
fn paintings<'a>(
    plan: &'a Plan,
    cues: &'a [Cue],
) -> impl Iterator<Item = (Issuer, terrain::GroundId, terrain::Area)> {
    let painted = cues.iter().filter_map(|cue| match cue.command {
        Command::Extension(ExtensionCommand::Terrain(terrain::Command::Paint { ground, area })) => {
            Some((cue.issuer, ground, area))
        }
        _ => None,
    });
    let built = cues.iter().filter_map(|cue| match cue.command {
        Command::Extension(ExtensionCommand::Economy(economy::Command::Build {
            plan, at, ..
        })) => Some((plan, at)),
        _ => None,
    });
    let sites = plan.things.stores.iter().filter_map(|sites| Some((sites.plan.site?, sites)));
    let placed = sites.flat_map(|(id, sites)| plan.points(sites).map(move |at| (id, at)));
    painted.chain(placed.chain(built).filter_map(|(id, at)| {
        let ((ground, size), grid) =
            (plan.tables.economy.plan(id).ground?, plan.terrain.as_ref()?.grid);
        let [first, last] = grid.corners_from(at, size)?;
        Some((Issuer::Admin, ground, terrain::Area::Within(first, last)))
    }))
}

/// `None` without terrain, or if so much is painted that it would take long.
fn with_all_ways_open<'w>(
    world: &'w HeapWorld,
    plan: &Plan,
    cues: &[Cue],
) -> Option<Cow<'w, HeapWorld>> {
    let (terrain, mut world, mut covered) = (plan.terrain.as_ref()?, Cow::Borrowed(world), 0);
    for (issuer, ground, area) in paintings(plan, cues).filter(|it| terrain.speed(it.1) > Num::ZERO)
    {
        covered += terrain.grid.tiles(area).count() as u64;
        if covered > MOST_COVERED {
            return None;
        }
        // What the world refuses opens nothing.
        let _ =
            world.to_mut().apply(issuer, terrain::Command::Paint { ground, area }.into(), &mut ());
    }
    Some(world)
}

fn best_ground(plan: &Plan, cues: &[Cue]) -> f64 {
    let Some(terrain) = &plan.terrain else { return 1.0 };
    let used = terrain.tiles.grounds().iter().copied().chain(paintings(plan, cues).map(|it| it.1));
    used.map(|ground| terrain.speed(ground)).max().map_or(1.0, Num::to_f64)
}

fn raises(buff: &Buff, stat: Stat) -> bool {
    // Satiation falls, so a smaller share of its rate is a higher rate.
    let sign = if stat == Stat::SatiationRate { -1.0 } else { 1.0 };
    size(buff.flat_of(stat)) > 0.0 || sign * buff.percent_of(stat).to_f64() > 0.0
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
        self.cues.iter().flat_map(Cue::commands)
    }

    /// The items of the nodes that are placed, spawned or built.
    fn items_at_nodes(&self) -> BTreeSet<ItemId> {
        let placed = self.plan.things.nodes.iter().filter(|nodes| nodes.placement.count() > 0);
        let spawned = self.commands().filter_map(|command| match *command {
            Command::SpawnNode { item, .. } => Some(item),
            _ => None,
        });
        let built = self.plans().flat_map(|(_, _, plan)| &plan.node);
        placed.map(|nodes| &nodes.plan).chain(built).map(|node| node.item).chain(spawned).collect()
    }

    /// Each item that a store takes, with the faction that the store serves. Room that a command
    /// makes counts for all.
    fn room_in_stores(&self) -> BTreeSet<(ItemId, Option<Faction>)> {
        let placed = self.all_stores().flat_map(|(_, store)| {
            let shelves = store.shelves.iter().filter(|shelf| shelf.capacity > 0);
            shelves.map(|shelf| (shelf.item, store.faction))
        });
        let needed =
            self.plans().flat_map(|(_, _, plan)| &plan.needs).map(|&(item, _)| (item, None));
        let made = self.commands().filter_map(|command| match *command {
            Command::SetCapacity { item, amount: 1.., .. } => Some((item, None)),
            _ => None,
        });
        placed.chain(needed).chain(made).collect()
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
