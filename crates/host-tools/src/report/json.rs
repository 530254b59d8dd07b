//! The world at one tick, as JSON.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use serde::{Serialize, Serializer};
use thorp_core::{
    Agent, ItemId, Ledger, Meter, Node, Num, Stock, Store,
    economy::{Economy, Standstill},
    terrain::Terrain,
};

use super::terrain;
use crate::{Names, Run, game::State};

/// A list that is written as it is made, since a world may have millions of entries.
struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// An object with a key for each item, in order of id.
struct ByItem<'a, T>(Vec<(&'a str, T)>);

impl<'a, T> ByItem<'a, T> {
    fn new(names: &'a Names, values: impl IntoIterator<Item = (ItemId, T)>) -> Self {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_by_key(|&(item, _)| item);
        Self(values.into_iter().map(|(item, value)| (names.of_item(item), value)).collect())
    }
}

impl<T: Serialize> Serialize for ByItem<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(item, value)| (item, value)))
    }
}

/// The shortest decimal that stands for the number: 99.7, not 99.69999694824219.
fn decimal(number: Num) -> f64 {
    number.to_string().parse().unwrap_or(number.to_f64())
}

#[derive(Serialize)]
struct WorldJson<'a, Agents, Nodes, Stores> {
    tick: u64,
    hash: String,
    rejected: usize,
    agents: Agents,
    nodes: Nodes,
    stores: Stores,
    ledger: ByItem<'a, LedgerJson>,
    terrain: Option<TerrainJson<'a>>,
    game: Option<GameJson<'a>>,
}

#[derive(Serialize)]
struct GameJson<'a> {
    name: &'a str,
    state: Option<State<'a>>,
}

#[derive(Serialize)]
struct TerrainJson<'a> {
    tile: u16,
    columns: u16,
    rows: u16,
    digest: String,
    grounds: Vec<GroundJson<'a>>,
}

#[derive(Serialize)]
struct GroundJson<'a> {
    name: &'a str,
    sign: Option<char>,
    speed: f64,
    tiles: u32,
}

#[derive(Serialize)]
struct AgentJson<'a> {
    name: Cow<'a, str>,
    kind: &'a str,
    alive: bool,
    x: f64,
    y: f64,
    motion: &'static str,
    energy: Option<f64>,
    health: Option<f64>,
    stamina: Option<f64>,
    satiation: Option<f64>,
    teleport: Option<f64>,
    starving: bool,
    phase: &'static str,
    node: Option<Cow<'a, str>>,
    store: Option<Cow<'a, str>>,
    carry: ByItem<'a, u32>,
    pockets: ByItem<'a, u32>,
    equipped: ByItem<'a, u32>,
    buffs: Vec<&'a str>,
    ground: Option<&'a str>,
    route: Vec<[f64; 2]>,
    jobs: Vec<&'a str>,
    word: u32,
}

#[derive(Serialize)]
struct NodeJson<'a> {
    name: Cow<'a, str>,
    item: &'a str,
    amount: u32,
    reserved: u32,
    workers: u32,
    word: u32,
}

#[derive(Serialize)]
struct StoreJson<'a> {
    name: Cow<'a, str>,
    stock: ByItem<'a, u32>,
    reserved: ByItem<'a, u32>,
    want: ByItem<'a, u32>,
    plan: Option<&'a str>,
    batch: Option<&'a str>,
    progress: f64,
    standstill: Option<&'static str>,
    word: u32,
}

#[derive(Serialize)]
struct LedgerJson {
    initial: u64,
    grown: u64,
    added: u64,
    eaten: u64,
    withdrawn: u64,
    lost: u64,
    made: u64,
    used: u64,
}

fn agent_json<'a>(agent: &Agent<'_>, names: &'a Names) -> AgentJson<'a> {
    let meter = |meter| agent.meter(meter).map(decimal);
    let ground = agent.world().terrain().and_then(|terrain| terrain.ground_at(agent.position()));
    AgentJson {
        name: names.of(agent.id()),
        kind: names.of_kind(agent.kind()),
        alive: agent.is_alive(),
        x: decimal(agent.position().x),
        y: decimal(agent.position().y),
        motion: agent.motion().name(),
        energy: meter(Meter::Energy),
        health: meter(Meter::Health),
        stamina: meter(Meter::Stamina),
        satiation: meter(Meter::Satiation),
        teleport: meter(Meter::Teleport),
        starving: agent.is_starving(),
        phase: agent.phase().name(),
        node: agent.node().map(|node| names.of(node)),
        store: agent.store().map(|store| names.of(store)),
        carry: ByItem::new(names, agent.load()),
        pockets: ByItem::new(names, agent.pockets()),
        equipped: ByItem::new(names, agent.equipped().map(|item| (item, 1))),
        buffs: agent.buffs().map(|buff| names.of_buff(buff)).collect(),
        ground: ground.map(|ground| names.of_ground(ground)),
        route: agent.route().map(|bend| [bend.x, bend.y].map(decimal)).collect(),
        jobs: agent.jobs().iter().map(|job| names.of_job(job)).collect(),
        word: agent.word(),
    }
}

fn node_json<'a>(node: &Node<'_>, names: &'a Names) -> NodeJson<'a> {
    NodeJson {
        name: names.of(node.id()),
        item: names.of_item(node.item()),
        amount: node.amount(),
        reserved: node.reserved(),
        workers: node.workers(),
        word: node.word(),
    }
}

fn store_json<'a>(
    store: &Store<'_>,
    economy: Option<Economy<'_>>,
    names: &'a Names,
) -> StoreJson<'a> {
    let workplace = economy.and_then(|economy| economy.workplace(store.id()));
    let above_zero = |units: &dyn Fn(ItemId, Stock) -> u32| {
        ByItem::new(
            names,
            store
                .stocks()
                .map(|(item, stock)| (item, units(item, stock)))
                .filter(|&(_, units)| units > 0),
        )
    };
    StoreJson {
        name: names.of(store.id()),
        stock: above_zero(&|_, stock| stock.amount),
        reserved: above_zero(&|_, stock| stock.reserved),
        want: above_zero(&|item, _| workplace.map_or(0, |it| it.want(item))),
        plan: workplace.and_then(|it| it.plan()).map(|plan| names.of_plan(plan)),
        batch: workplace.and_then(|it| it.batch()).map(|recipe| names.of_recipe(recipe)),
        progress: workplace.map_or(0.0, |it| decimal(it.progress())),
        standstill: workplace.and_then(|it| it.standstill()).map(Standstill::name),
        word: store.word(),
    }
}

fn terrain_json<'a>(terrain: Terrain<'_>, names: &'a Names) -> TerrainJson<'a> {
    let grounds = terrain::grounds(terrain).map(|(ground, speed, tiles)| GroundJson {
        name: names.of_ground(ground),
        sign: names.sign_of_ground(ground),
        speed: decimal(speed),
        tiles,
    });
    TerrainJson {
        tile: terrain.grid().tile_side(),
        columns: terrain.grid().columns(),
        rows: terrain.grid().rows(),
        digest: format!("{:016x}", terrain.digest()),
        grounds: grounds.collect(),
    }
}

/// Writes the run's world as one JSON object, and a line break.
pub fn write_json(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let (world, names) = (run.world().view(), run.names());
    let economy = world.economy();
    let ledger = ItemId::first(world.items().len()).filter_map(|item| {
        let Ledger { initial, grown, added, eaten, withdrawn, lost, .. } = world.ledger(item)?;
        let (made, used) = economy.map_or((0, 0), |it| (it.made(item), it.used(item)));
        Some((item, LedgerJson { initial, grown, added, eaten, withdrawn, lost, made, used }))
    });
    let json = WorldJson {
        tick: world.tick().0,
        hash: world.hash().to_string(),
        rejected: run.refused().len(),
        agents: List(|| world.agents().map(|agent| agent_json(&agent, names))),
        nodes: List(|| world.nodes().map(|node| node_json(&node, names))),
        stores: List(|| world.stores().map(|store| store_json(&store, economy, names))),
        ledger: ByItem::new(names, ledger),
        terrain: world.terrain().map(|terrain| terrain_json(terrain, names)),
        game: world.game_name().map(|name| GameJson { name, state: State::of(&world) }),
    };
    serde_json::to_writer_pretty(&mut *out, &json)?;
    writeln!(out)
}
