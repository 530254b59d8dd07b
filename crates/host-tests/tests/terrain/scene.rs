//! The village of round numbers, on a map that is drawn in text.

use std::{collections::BTreeMap, ops::Index};

use thorp_core::{
    terrain::{Area, GroundId, Terrain, Tile},
    *,
};
use thorp_tests::{
    fixture::{self, Fixture},
    terrain::Chart,
};

use crate::village::*;

/// The signs of the built-in grounds, by index.
const SIGNS: &str = ".=,#~";

/// A chart with tiles of one unit, and the centres of the tiles that have a letter. A small letter
/// lies on grass, and a capital one in water.
pub(crate) struct Drawing {
    pub(crate) chart: Chart,
    marks: BTreeMap<char, Point>,
}

impl Drawing {
    pub(crate) fn new(text: &str) -> Self {
        let rows = Vec::from_iter(text.split_whitespace());
        let mut chart = Chart::new(Point::new(rows[0].len() as i16, rows.len() as i16), 1);
        let mut marks = BTreeMap::new();
        for tile in chart.tiles() {
            let sign = char::from(rows[usize::from(tile.row)].as_bytes()[usize::from(tile.column)]);
            let under_a_letter =
                if sign.is_uppercase() { GroundId::WATER } else { GroundId::GRASS };
            chart.set(
                tile,
                SIGNS.find(sign).and_then(GroundId::from_index).unwrap_or(under_a_letter),
            );
            marks.extend(sign.is_alphabetic().then(|| (sign, chart.grid().centre(tile))));
        }
        Self { chart, marks }
    }

    pub(crate) fn village<T>(&self, fill: impl FnOnce(&mut Plan<'_, '_>) -> T) -> (Fixture, T) {
        village_on(&self.chart, fill)
    }
}

impl Index<char> for Drawing {
    type Output = Point;

    fn index(&self, letter: char) -> &Point {
        &self.marks[&letter]
    }
}

pub(crate) fn village_on<P: Policy, T>(
    chart: &Chart,
    fill: impl FnOnce(&mut Plan<'_, '_>) -> T,
) -> (Fixture<P>, T) {
    let (capacity, setup) = (chart.make_room(fixture::capacity()), chart.shape(fixture::setup()));
    Fixture::with_capacity(capacity, setup, |build| {
        chart.lay_out(build).unwrap();
        fill(&mut Plan::new(build))
    })
}

/// Things anywhere, and not only on the village's line.
impl Plan<'_, '_> {
    pub(crate) fn agent_at(&mut self, at: Point, kind: KindId) -> AgentId {
        self.build.agent(at, AgentSpec::new(kind)).unwrap()
    }

    /// It only moves, so far in a tick.
    pub(crate) fn walker_at(&mut self, at: Point, pace: Rate) -> AgentId {
        let kind = self.build.kind(Kind::new(fixture::TIME).walk(pace)).unwrap();
        self.agent_at(at, kind)
    }

    pub(crate) fn cutter_at(&mut self, at: Point) -> AgentId {
        self.build.agent(at, cutter()).unwrap()
    }

    pub(crate) fn tree_at(&mut self, at: Point) -> NodeId {
        self.build.node(at, WOOD, units(100)).unwrap()
    }

    pub(crate) fn bush_at(&mut self, at: Point) -> NodeId {
        self.build.node(at, BERRY, units(100)).unwrap()
    }

    pub(crate) fn barn_at(&mut self, at: Point) -> StoreId {
        self.build.store(at, None, &[StockSpec::new(WOOD, 1000)]).unwrap()
    }

    /// Sites are used from no further than this.
    pub(crate) fn ranges(&mut self, range: impl Into<Num> + Copy) {
        self.rules(|rules| rules.work_range(range).deposit_range(range).harvest_range(range));
    }
}

pub(crate) fn centre(column: i16, row: i16) -> Point {
    let half = Num::ratio(1, 2);
    Point::new(Num::whole(column) + half, Num::whole(row) + half)
}

pub(crate) fn terrain_of<P: Policy>(world: &Fixture<P>) -> Terrain<'_> {
    world.world.view().terrain().expect("terrain")
}

pub(crate) fn tile_of<P: Policy>(world: &Fixture<P>, agent: AgentId) -> Tile {
    terrain_of(world).grid().tile_at(world.agent(agent).position())
}

pub(crate) fn paint(ground: GroundId, area: Area) -> Command {
    terrain::Command::Paint { ground, area }.into()
}

pub(crate) fn wall_at(at: Point) -> Command {
    paint(GroundId::WALL, Area::At(at))
}

pub(crate) fn grass_at(at: Point) -> Command {
    paint(GroundId::GRASS, Area::At(at))
}

pub(crate) fn go(agent: AgentId, to: Point) -> Command {
    Command::Move { agent, to, run: false }
}

/// Steps until `is_done`, and counts the ticks. Each move is checked against the map.
#[track_caller]
pub(crate) fn run_until<P: Policy>(
    world: &mut Fixture<P>,
    mut is_done: impl FnMut(&Fixture<P>) -> bool,
) -> u32 {
    let chart = Chart::of(world.world.view()).expect("terrain");
    let places =
        |world: &Fixture<P>| Vec::from_iter(world.world.view().agents().map(|it| it.position()));
    for ticks in 0..10_000 {
        if is_done(world) {
            return ticks;
        }
        let before = places(world);
        world.run(1);
        for (from, to) in before.into_iter().zip(places(world)) {
            assert!(chart.allows_move(from, to), "a move from {from:?} to {to:?}");
        }
    }
    panic!("it never comes to pass");
}

/// Steps until the agent's order is done, and gives each place that it is at, from the first.
#[track_caller]
pub(crate) fn trail<P: Policy>(world: &mut Fixture<P>, agent: AgentId) -> Vec<Point> {
    let mut trail = Vec::new();
    run_until(world, |world| {
        trail.push(world.agent(agent).position());
        world.agent(agent).order().is_none()
    });
    trail
}

/// Orders the agent to a place, and gives its [`trail`], which must end there.
#[track_caller]
pub(crate) fn walk<P: Policy>(world: &mut Fixture<P>, agent: AgentId, to: Point) -> Vec<Point> {
    world.command(go(agent, to));
    let trail = trail(world, agent);
    assert_eq!(trail.last(), Some(&to));
    trail
}

pub(crate) fn saved(view: View<'_>) -> Vec<u8> {
    let mut bytes = vec![0; view.snapshot_len() as usize];
    view.save_into(&mut bytes).unwrap();
    bytes
}

/// Two halves, with a gap `g` in the wall between them.
pub(crate) const GATE: &str = "
    .a......#.......t.
    ........#.........
    .s......#.......b.
    ........#.........
    ........#.........
    ........#.........
    ........g.........
    ........#.........";

/// A cutter at `a`, its barn at `s` on the same side, and its tree at `t` beyond the gate.
pub(crate) fn beyond_the_gate<P: Policy>() -> (Fixture<P>, Drawing, Trio) {
    let map = Drawing::new(GATE);
    let (world, trio) = village_on(&map.chart, |plan| Trio {
        agent: plan.cutter_at(map['a']),
        node: plan.tree_at(map['t']),
        store: plan.barn_at(map['s']),
    });
    (world, map, trio)
}
