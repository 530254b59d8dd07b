//! The report of a run, for a game designer, and what a scenario needs, for a firmware developer.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    time::Duration,
};

use thorp_core::{
    Activity, Agent, Conduct, Meter, Num, Table, View, extension::Extension, terrain::chunks,
};

use super::{
    Tally,
    census::Census,
    economy::{write_survey, write_workplaces},
    explanation::reason_text,
    layout::{
        Rows,
        Side::{Left, Right},
        bar, game_time, grouped, memory, percent, section, trend_line,
    },
    terrain,
};
use crate::{
    Names, Run, Scenario,
    analysis::{Mishaps, Survey},
    text::{counted, excerpt},
};

/// With more stores than this, only the sums are shown.
const MOST_STORES: usize = 6;
const MOST_GAME_FIELDS: usize = 30;
const MOST_REASONS: usize = 5;
/// A list of names ends with the one that takes it past this many bytes.
const NAMES_WIDTH: usize = 32;

/// How fast a run went.
#[derive(Clone, Copy, Debug, Default)]
pub struct Speed {
    elapsed: Duration,
    ticks: u64,
    agent_ticks: u64,
}

impl Speed {
    /// Counts one step of a world with so many `agents`, which took `elapsed`.
    pub fn add_step(&mut self, agents: u32, elapsed: Duration) {
        self.elapsed += elapsed;
        self.ticks += 1;
        self.agent_ticks += u64::from(agents);
    }
}

/// Writes who lives, the stock, the use of time, the reasons for idling, the trends, the economy,
/// the hash and the speed.
pub fn write_summary(
    run: &Run,
    tally: &Tally,
    survey: &Survey,
    speed: &Speed,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (world, names) = (&run.world().view(), run.names());
    let now = Census::take(world);
    let sampled = if tally.is_sampled { " (sampled)" } else { "" };
    let (title, time) = (excerpt(run.title()), game_time(tally.ticks, world.tick_rate()));
    writeln!(out, "{title}: {} ({time}), seed {}", counted(tally.ticks, "tick"), world.seed())?;

    write_holdings(run, &now, out)?;
    section(out, &format!("Use of time{sampled}"), &[Left, Left, Right], &use_of_time(tally))?;
    section(out, "Commonest reasons for idling", &[Right, Left], &reasons(tally, names))?;
    section(out, "Trends", &[Left, Left, Right, Left, Right], &trends(names, tally, &now))?;
    write_workplaces(run, true, out)?;
    write_survey(survey, run, out)?;
    write_mishaps(&survey.mishaps, out)?;
    write_game(world, out)?;

    writeln!(out)?;
    if !run.refused().is_empty() {
        writeln!(out, "Refused commands: {}", grouped(run.refused().len() as u64))?;
    }
    writeln!(out, "Hash: {} at tick {}", world.hash(), world.tick())?;
    let seconds = speed.elapsed.as_secs_f64();
    if seconds > 0.0 {
        write!(out, "Speed: {} ticks a second", grouped((speed.ticks as f64 / seconds) as u64))?;
        if speed.agent_ticks > 0 {
            write!(
                out,
                ", {:.1} ns for each agent and tick",
                seconds * 1e9 / speed.agent_ticks as f64
            )?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_mishaps(mishaps: &Mishaps, out: &mut dyn Write) -> io::Result<()> {
    let counts = [
        (mishaps.deaths_beside_food.into(), "died while there was food or rest"),
        (mishaps.turning_round.len() as u64, "gave up an errand over and over"),
    ];
    let lines = counts.into_iter().filter(|&(agents, _)| agents > 0);
    let mut rows: Rows =
        lines.map(|(agents, what)| vec![format!("{} {what}.", counted(agents, "agent"))]).collect();
    if !rows.is_empty() {
        rows.push(vec![
            "With `rules.conduct = \"prudent\"`, agents look ahead before they set out.".into(),
        ]);
    }
    section(out, "Under simple conduct", &[Left], &rows)
}

/// Writes who lives, the stock, and what each is doing, at the tick that the run stands at.
pub fn write_state(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let world = &run.world().view();
    let time = game_time(world.tick().0.wrapping_sub(world.start_tick().0), world.tick_rate());
    writeln!(
        out,
        "{} at tick {} ({time}), seed {}",
        excerpt(run.title()),
        world.tick(),
        world.seed()
    )?;
    let now = Census::take(world);
    write_holdings(run, &now, out)?;
    let busy = Activity::ALL.iter().zip(now.busy_with).filter(|_| now.alive > 0);
    let rows: Rows =
        busy.map(|(activity, agents)| vec![activity.to_string(), grouped(agents)]).collect();
    section(out, "Doing now", &[Left, Right], &rows)?;
    write_workplaces(run, false, out)?;
    write_workplaces(run, true, out)?;
    write_terrain(world, run.names(), out)?;
    write_game(world, out)?;
    writeln!(out, "\nHash: {}", world.hash())
}

fn write_game(world: &View<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut rows: Rows = super::game_fields(world).into_iter().map(Vec::from).collect();
    if rows.len() > MOST_GAME_FIELDS {
        let more = rows.split_off(MOST_GAME_FIELDS).len();
        rows.push(vec![format!("and {} more, which --json shows", grouped(more as u64))]);
    }
    section(
        out,
        &format!("Game: {}", excerpt(world.game_name().unwrap_or_default())),
        &[Left, Left],
        &rows,
    )
}

fn write_terrain(world: &View<'_>, names: &Names, out: &mut dyn Write) -> io::Result<()> {
    let Some(terrain) = world.terrain() else { return Ok(()) };
    let grid = terrain.grid();
    let all = u64::from(grid.columns()) * u64::from(grid.rows());
    let row = |(ground, speed, tiles): (_, Num, u32)| {
        vec![
            names.sign_of_ground(ground).map_or_else(String::new, String::from),
            names.of_ground(ground).into(),
            if speed == Num::ZERO { "blocks".into() } else { format!("speed {speed}") },
            bar(tiles.into(), all),
            grouped(tiles),
        ]
    };
    let [columns, rows] = [grid.columns(), grid.rows()].map(grouped);
    let title = format!("Terrain: {columns} by {rows} tiles, with a side of {}", grid.tile_side());
    let grounds: Rows = terrain::grounds(terrain).map(row).collect();
    section(out, &title, &[Left, Left, Left, Left, Right], &grounds)
}

fn write_holdings(run: &Run, now: &Census, out: &mut dyn Write) -> io::Result<()> {
    let (world, names) = (&run.world().view(), run.names());
    let alive = format!("Alive: {} of {}", grouped(now.alive), grouped(now.alive + now.dead));
    section(out, &alive, &[Left, Right, Left], &population(world, names))?;
    section(
        out,
        "Stock against capacity",
        &[Left, Left, Left, Right, Left],
        &stock(world, names, now),
    )
}

/// A count of agents, and the names of the first few.
#[derive(Default)]
struct Roll {
    count: u32,
    names: Vec<String>,
}

impl Roll {
    fn add(&mut self, agent: &Agent<'_>, names: &Names) {
        self.count += 1;
        if self.names.iter().map(|name| name.len() + 2).sum::<usize>() < NAMES_WIDTH {
            self.names.push(names.of(agent.id()).into_owned());
        }
    }

    fn row(&self, label: String) -> Vec<String> {
        let more = if self.count as usize > self.names.len() { ", …" } else { "" };
        vec![label, grouped(self.count), self.names.join(", ") + more]
    }
}

fn population(world: &View<'_>, names: &Names) -> Rows {
    let (mut living, mut dead, mut starving) =
        (BTreeMap::<_, Roll>::new(), BTreeMap::<_, Roll>::new(), Roll::default());
    for agent in world.agents() {
        match agent.death() {
            Some(cause) => dead.entry(cause).or_default().add(&agent, names),
            None => living
                .entry((agent.kind(), Vec::from_iter(agent.jobs().iter())))
                .or_default()
                .add(&agent, names),
        }
        if agent.is_starving() {
            starving.add(&agent, names);
        }
    }
    let living = living.iter().map(|((kind, jobs), roll)| {
        let jobs = String::from_iter(jobs.iter().map(|&job| format!(", {}", names.of_job(job))));
        roll.row(format!("{}{jobs}", names.of_kind(*kind)))
    });
    let starving = (starving.count > 0).then(|| starving.row("starving now".into()));
    living
        .chain(starving)
        .chain(dead.iter().map(|(cause, roll)| roll.row(format!("died of {cause}"))))
        .collect()
}

fn stock(world: &View<'_>, names: &Names, now: &Census) -> Rows {
    let row = |store: &str, item, amount: u64, capacity: u64| {
        let of = format!("of {}", grouped(capacity));
        vec![store.into(), names.of_item(item).into(), bar(amount, capacity), grouped(amount), of]
    };
    let stores = world.stores().count();
    if stores > MOST_STORES {
        let label = format!("{} stores", grouped(stores as u64));
        return now
            .stored_items()
            .map(|item| row(&label, item, now.stock[item.index()], now.capacity[item.index()]))
            .collect();
    }
    let shelves = world
        .stores()
        .flat_map(|store| store.stocks().map(move |(item, stock)| (store.id(), item, stock)));
    shelves
        .map(|(store, item, stock)| {
            row(&names.of(store), item, stock.amount.into(), stock.capacity.into())
        })
        .collect()
}

fn use_of_time(tally: &Tally) -> Rows {
    let total = tally.time.iter().sum();
    let rows = Activity::ALL.iter().zip(tally.time).filter(|_| total > 0);
    rows.map(|(activity, time)| vec![activity.to_string(), bar(time, total), percent(time, total)])
        .collect()
}

fn reasons(tally: &Tally, names: &Names) -> Rows {
    let total = tally.reasons.values().sum();
    let mut reasons: Vec<_> =
        tally.reasons.iter().map(|(&reason, &time)| (time, reason_text(reason, names))).collect();
    reasons.sort_by(|a, b| b.cmp(a));
    reasons
        .into_iter()
        .take(MOST_REASONS)
        .map(|(time, reason)| vec![percent(time, total), reason])
        .collect()
}

fn trends(names: &Names, tally: &Tally, now: &Census) -> Rows {
    let row = |label: String, value: &dyn Fn(&Census) -> Option<f64>| {
        let points: Vec<Option<f64>> = tally.trend.iter().chain([now]).map(value).collect();
        let shown =
            |point: &Option<f64>| point.map_or("-".into(), |point| grouped(point.round() as u64));
        let line = trend_line(&points.iter().map(|point| point.unwrap_or(0.0)).collect::<Vec<_>>());
        let row = vec![label, line, shown(points.first()?), "→".into(), shown(points.last()?)];
        (tally.ticks > 0 && points.iter().any(Option::is_some)).then_some(row)
    };
    let alive = row("alive".into(), &|census| Some(census.alive.into()));
    let meters = Meter::ALL
        .iter()
        .map(|&meter| row(format!("mean {meter}"), &|census| census.means[meter as usize]));
    let stock = now.stored_items().map(|item| {
        row(format!("{} in stores", names.of_item(item)), &|census| {
            Some(census.stock[item.index()] as f64)
        })
    });
    [alive].into_iter().chain(meters).chain(stock).flatten().collect()
}

/// Writes what a scenario places, and the capacities and the memory that it needs.
pub fn write_needs(scenario: &Scenario, out: &mut dyn Write) -> io::Result<()> {
    let (world, capacity) = (scenario.world().view(), scenario.capacity());
    let placed = [world.agents().count(), world.nodes().count(), world.stores().count()]
        .map(|count| grouped(count as u64));
    let [agents, nodes, stores] = &placed;
    writeln!(
        out,
        "{} is valid. Agents: {agents}; nodes: {nodes}; stores: {stores}.",
        excerpt(scenario.title())
    )?;

    write_terrain(&world, scenario.names(), out)?;

    // In the order of the parameters of `Heapless`.
    use Table::*;
    let tables =
        [Agents, Nodes, Stores, Items, Buffs, Kinds, Jobs, Zones, Pockets, TimedBuffs, OwnStats];
    let rows = tables.map(|table| vec![table.to_string(), grouped(capacity.of(table))]);
    section(
        out,
        "Capacities that it needs, with the room that [limits] leaves to grow",
        &[Left, Right],
        &rows,
    )?;

    let sizes = tables.map(|table| capacity.of(table).to_string()).join(", ");
    let [agents, stores, items, jobs] =
        [Agents, Stores, Items, Jobs].map(|table| capacity.of(table));
    let for_terrain = world.terrain().map(|terrain| {
        format!(
            "TerrainStorage<{agents}, {}>",
            chunks(terrain.grid().columns(), terrain.grid().rows())
        )
    });
    let for_economy = world.economy().map(|economy| {
        let (recipes, plans) = (economy.recipes().len(), economy.plans().len());
        format!("EconomyStorage<{agents}, {stores}, {items}, {jobs}, {recipes}, {plans}>")
    });
    let for_prudence = (world.conduct() == Conduct::Prudent)
        .then(|| format!("PrudenceStorage<{agents}, {stores}, {items}>"));
    let for_game = capacity.has(Extension::Game).then(|| match world.game_bytes() {
        Some(state) => {
            format!("LogicStorage<MyGame, {stores}, {}, {{ MyGame::MOST_EVENTS }}>", state.len())
        }
        None => format!("GameStorage<{stores}>"),
    });
    let extensions = [for_terrain, for_economy, for_prudence, for_game].into_iter().flatten();
    let storage = match extensions.reduce(|first, second| format!("({first}, {second})")) {
        Some(extensions) => format!("Extended<Heapless<{sizes}>, {extensions}>"),
        None => format!("Heapless<{sizes}>"),
    };
    writeln!(out, "\nType: World<{storage}>")?;
    writeln!(
        out,
        "RAM: {} ({} bytes), without the stack",
        memory(capacity.bytes()),
        grouped(capacity.bytes())
    )?;
    writeln!(out, "Snapshot at the start: {} bytes", grouped(world.snapshot_len()))
}
