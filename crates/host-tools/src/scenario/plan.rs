//! A scenario's world, ready to be built in any storage.

use thorp_core::{
    BuildError, Builder, Capacity, Command, Conduct, Limits, Num, Point, Policy, RuleKey, Setup,
    Storage, Table, Thing, Tick, TickRate, World, Zone,
    extension::{ExtensionCommand, ExtensionKey},
};

use super::{
    error::Place,
    factions::Players,
    field::{Field, Fields, Result},
    tables::Tables,
    terrain::TerrainPlan,
    things::{Entry, Things, total},
};
use crate::cue::Cue;

/// The room that a world with plans has by default for sites, and for the nodes that they leave.
const SPARE_SITES: u32 = 256;

/// The keys at the top of a file that are not tables.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub(super) time: TickRate,
    pub(super) size: Point,
    pub(super) seed: u64,
    pub(super) start: Tick,
}

impl Frame {
    pub(super) fn read(root: &Fields<'_>) -> Result<Self> {
        let size = root.read("size", |field| {
            let size = field.pair()?;
            let is_side = |side: Num| side > Num::ZERO && side <= Setup::LONGEST_SIDE;
            let problem = format_args!(
                "each side must be above 0 and at most {}, not {size}",
                Setup::LONGEST_SIDE
            );
            if is_side(size.x) && is_side(size.y) { Ok(size) } else { Err(field.error(problem)) }
        })?;
        let ticks_per_second =
            root.read("ticks_per_second", |field| field.whole(1..=TickRate::MAX.get()))?;
        Ok(Self {
            time: TickRate::new(ticks_per_second.unwrap_or(10)),
            size: size.unwrap_or(Point::new(128, 128)),
            seed: root.read("seed", |field| field.whole(0..=u64::MAX))?.unwrap_or(0),
            start: Tick(
                root.read("start_tick", |field| field.whole(0..=i64::MAX as u64))?.unwrap_or(0),
            ),
        })
    }
}

/// Reads `[limits]`, and refuses a file that places more than they allow.
pub(super) fn read_limits(root: &Fields<'_>, tables: &Tables, things: &Things) -> Result<Limits> {
    let table = root.read("limits", Field::table)?;
    if let Some(table) = &table {
        table.allow(&[&[
            "agents",
            "nodes",
            "stores",
            "pockets",
            "buffs",
            "own_stats",
            "claims",
        ]])?;
    }
    let given = |key: &str| table.as_ref().and_then(|table| table.get(key));
    let plans = || tables.economy.plans.iter().map(|(_, plan)| plan);
    let for_sites = |table: Table| match table {
        Table::Stores if plans().next().is_some() => SPARE_SITES,
        Table::Nodes if plans().any(|plan| plan.node.is_some()) => SPARE_SITES,
        _ => 0,
    };
    let growing = |key: &str, table: Table, placed: u32| match given(key) {
        Some(field) if field.count_of(table)? < placed => Err(field.error(format_args!(
            "the file places {placed} {table}; the limit must be at least that"
        ))),
        Some(field) => field.count_of(table),
        None => Ok((placed + 16 + placed / 8 + for_sites(table)).min(table.most())),
    };
    let for_each_agent =
        |key: &str, table: Table| given(key).map_or(Ok(4), |field| field.count_of(table));

    let (pockets, mut own_stats) = (for_each_agent("pockets", Table::Pockets)?, 0);
    for agents in &things.agents {
        own_stats += agents.placement.count() * agents.plan.stats.len() as u32;
        let items = agents.plan.pockets.iter().filter(|&&(_, units)| units > 0).count();
        let problem = if own_stats > Table::OwnStats.most() {
            format!(
                "this makes {own_stats} own `stats`, and the limit is {}",
                Table::OwnStats.most()
            )
        } else if items > pockets as usize {
            format!(
                "`pockets` has {items} items, and an agent has room for {pockets}; raise limits.pockets"
            )
        } else {
            continue;
        };
        return Err(root.source.error(&agents.place, problem));
    }

    let leaves_a_node = |plan| tables.economy.plan(plan).node.is_some();
    let sites = things.stores.iter().filter(|stores| stores.plan.site.is_some_and(leaves_a_node));
    let nodes_to_come: u32 = sites.map(|sites| sites.placement.count()).sum();
    let limits = Limits::new(
        growing("agents", Table::Agents, total(&things.agents))?,
        growing("nodes", Table::Nodes, total(&things.nodes) + nodes_to_come)?,
        growing("stores", Table::Stores, total(&things.stores))?,
    );
    let limits = limits
        .pockets(pockets)
        .timed_buffs(for_each_agent("buffs", Table::TimedBuffs)?)
        .own_stats(growing("own_stats", Table::OwnStats, own_stats)?);
    let claims = given("claims").map_or(Ok(None), |cap| cap.or_none(Field::units))?;
    Ok(claims.map_or(limits, |cap| limits.claims(cap)))
}

#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub(super) frame: Frame,
    pub(super) limits: Limits,
    pub(super) tables: Tables,
    pub(super) terrain: Option<TerrainPlan>,
    pub(super) things: Things,
    pub(super) players: Players,
    pub(super) has_economy: bool,
    /// The room for a game's state, in a world with the extension `game`.
    pub(super) game_bytes: Option<u32>,
}

/// What the core refused, and the entry that it was for.
pub(super) type Unbuilt<'p> = (Option<&'p Place>, BuildError);

/// Whether a scenario has any key or command of the economy.
pub(super) fn needs_economy(tables: &Tables, things: &Things, cues: &[Cue]) -> bool {
    let mut commands = cues.iter().flat_map(Cue::commands);
    tables.economy.are_given
        || tables.jobs.iter().any(|(_, job)| !job.is_gathering())
        || things.agents.iter().any(|agents| agents.plan.has_several_jobs())
        || things.stores.iter().any(|stores| stores.plan.needs_economy())
        || commands.any(|it| {
            matches!(
                it,
                Command::Extension(ExtensionCommand::Economy(_))
                    | Command::SetRule { key: RuleKey::Extension(ExtensionKey::Economy(_)), .. }
            )
        })
}

/// Whether a scenario gives any store a word.
pub(super) fn needs_store_words(things: &Things, cues: &[Cue]) -> bool {
    let mut commands = cues.iter().flat_map(Cue::commands);
    things.stores.iter().any(|stores| stores.word.is_some())
        || commands.any(|it| matches!(it, Command::SetWord { thing: Thing::Store(_), .. }))
}

impl Plan {
    pub(super) fn capacity(&self) -> Capacity {
        let tables = &self.tables;
        let [recipes, plans] =
            [tables.economy.recipes.len(), tables.economy.plans.len()].map(|it| it as u32);
        let capacity = self.limits.capacity();
        let capacity =
            if self.has_economy { capacity.with_economy(recipes, plans) } else { capacity };
        let capacity =
            if tables.conduct == Conduct::Prudent { capacity.with_prudence() } else { capacity };
        let capacity = self.game_bytes.map_or(capacity, |bytes| capacity.with_game(bytes));
        let grid = self.terrain.as_ref().map(|terrain| terrain.grid);
        grid.map_or(capacity, |grid| capacity.with_terrain(grid.columns(), grid.rows()))
            .with(Table::Items, tables.items.len() as u32)
            .with(Table::Buffs, tables.buffs.len() as u32)
            .with(Table::Kinds, tables.kinds.len() as u32)
            .with(Table::Jobs, tables.jobs.len() as u32)
            .with(Table::Zones, total(&self.things.zones))
    }

    pub(super) fn points<T>(&self, entry: &Entry<T>) -> impl Iterator<Item = Point> {
        let open = self.terrain.as_ref().map(|terrain| &terrain.open);
        entry.placement.points(self.frame.seed, self.frame.size, open)
    }

    /// Builds all but a game's state.
    pub(super) fn build<'w, S: Storage, P: Policy>(
        &self,
        world: &'w mut World<S, P>,
    ) -> std::result::Result<Builder<'w, S>, Unbuilt<'_>> {
        if let Some(table) = world.capacity().shortfall(&self.capacity()) {
            return Err((None, BuildError::StorageTooSmall(table)));
        }
        let Frame { time, size, seed, start } = self.frame;
        let setup = Setup::new(time, self.limits).size(size).seed(seed).start_tick(start);
        let setup =
            self.terrain.as_ref().map_or(setup, |it| setup.with_terrain(it.grid.tile_side()));
        let setup = if self.has_economy { setup.with_economy() } else { setup };
        let setup = setup.conduct(self.tables.conduct);
        let setup = if self.game_bytes.is_some() { setup.with_game() } else { setup };
        let mut builder = world.build(setup).map_err(|error| (None, error))?;
        let build = &mut builder;
        for &(player, faction) in &self.players {
            build.players(faction, &[player]).map_err(|error| (None, error))?;
        }

        if let Some(terrain) = &self.terrain {
            terrain.build(build).map_err(|error| (Some(&terrain.place), error))?;
        }
        add_all(&self.tables.buffs, |&buff| build.buff(buff))?;
        add_all(&self.tables.items, |&item| build.item(item))?;
        add_all(&self.tables.kinds, |&kind| build.kind(kind))?;
        self.tables.economy.build(build)?;
        add_all(&self.tables.jobs, |job| job.add(build))?;
        build.rules(self.tables.rules).map_err(|error| (None, error))?;

        self.place_all(&self.things.zones, build, |build, at, zone| {
            build.zone(Zone::new(at, zone.radius, zone.buff)).map(|()| None)
        })?;
        self.place_all(&self.things.agents, build, |build, at, agent| {
            let id = build.agent(at, agent.spec())?;
            if agent.has_several_jobs() {
                build.jobs(id, agent.jobs)?;
            }
            Ok(Some(id.into()))
        })?;
        self.place_all(&self.things.nodes, build, |build, at, node| {
            Ok(Some(build.node(at, node.item, node.spec)?.into()))
        })?;
        self.place_all(&self.things.stores, build, |build, at, store| {
            Ok(Some(store.place(build, at)?.into()))
        })?;
        Ok(builder)
    }

    fn place_all<'p, T, S: Storage>(
        &self,
        entries: &'p [Entry<T>],
        build: &mut Builder<'_, S>,
        place: impl Fn(&mut Builder<'_, S>, Point, &T) -> std::result::Result<Option<Thing>, BuildError>,
    ) -> std::result::Result<(), Unbuilt<'p>> {
        entries.iter().try_for_each(|entry| {
            let placed = self.points(entry).try_for_each(|at| {
                let worded = place(build, at, &entry.plan)?.zip(entry.word);
                worded.map_or(Ok(()), |(thing, word)| build.word(thing, word))
            });
            placed.map_err(|error| (Some(&entry.place), error))
        })
    }
}

pub(super) fn add_all<T, Id>(
    entries: &[(Place, T)],
    mut add: impl FnMut(&T) -> std::result::Result<Id, BuildError>,
) -> std::result::Result<(), Unbuilt<'_>> {
    entries
        .iter()
        .try_for_each(|(place, entry)| add(entry).map(drop).map_err(|error| (Some(place), error)))
}
