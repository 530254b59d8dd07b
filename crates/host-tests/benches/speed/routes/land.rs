//! A map with trips over it, and the world that Thorp walks them in.

use thorp_core::{
    AgentId, AgentSpec, Capacity, Command, HeapWorld, Issuer, Item, ItemId, Job, JobId, Kind,
    KindId, Limits, Motion, NodeSpec, Num, Part, Point, Setup, Table, TickRate, View,
    terrain::{GroundId, Terrain, Tile},
};

pub(super) const TIME: TickRate = TickRate::new(10);
pub(super) const WALKER: AgentId = AgentId::new(0, 0);
pub(super) const WOOD: ItemId = ItemId::from_index(0).unwrap();
pub(super) const CUTTER: JobId = JobId::from_index(0).unwrap();
const KIND: KindId = KindId::from_index(0).unwrap();

#[derive(Clone, Copy)]
pub(super) struct Trip {
    pub(super) from: Tile,
    pub(super) to: Tile,
}

/// Its tiles have a side of 1.
#[derive(Clone)]
pub(super) struct Land {
    pub(super) columns: u16,
    pub(super) rows: u16,
    grounds: Vec<GroundId>,
}

pub(super) fn centre(tile: Tile) -> Point {
    let middle = |tile: u16| Num::ratio(2 * i32::from(tile) + 1, 2);
    Point::new(middle(tile.column), middle(tile.row))
}

impl Land {
    pub(super) fn new(columns: u16, rows: u16, ground_of: impl FnMut(Tile) -> GroundId) -> Self {
        let tiles =
            (0..rows).flat_map(|row| (0..columns).map(move |column| Tile::new(column, row)));
        Self { columns, rows, grounds: tiles.map(ground_of).collect() }
    }

    pub(super) fn of(terrain: Terrain<'_>) -> Self {
        let grid = terrain.grid();
        Self::new(grid.columns(), grid.rows(), |tile| terrain.ground_of(tile).unwrap())
    }

    pub(super) fn index(&self, tile: Tile) -> Option<usize> {
        (tile.column < self.columns && tile.row < self.rows)
            .then(|| usize::from(tile.row) * usize::from(self.columns) + usize::from(tile.column))
    }

    /// All round the map is wall.
    pub(super) fn ground(&self, tile: Tile) -> GroundId {
        self.index(tile).map_or(GroundId::WALL, |index| self.grounds[index])
    }

    pub(super) fn set(&mut self, tile: Tile, ground: GroundId) {
        if let Some(index) = self.index(tile) {
            self.grounds[index] = ground;
        }
    }

    pub(super) fn is_open(&self, tile: Tile) -> bool {
        !matches!(self.ground(tile), GroundId::WALL | GroundId::WATER)
    }

    /// The `nth` of a sequence of open tiles that looks random.
    pub(super) fn open_tile(&self, nth: u64) -> Tile {
        let throws = (0..).map(|throw| thorp_core::random(1, nth, throw));
        let mut tiles = throws
            .map(|dice| Tile::new(dice as u16 % self.columns, (dice >> 32) as u16 % self.rows));
        tiles.find(|&tile| self.is_open(tile)).unwrap()
    }

    /// Between open tiles, with or without a way.
    pub(super) fn any_trips(&self, count: usize) -> Vec<Trip> {
        (0..count as u64)
            .map(|nth| Trip { from: self.open_tile(2 * nth + 1), to: self.open_tile(2 * nth + 2) })
            .collect()
    }

    /// So many times each way.
    pub(super) fn repeated(&self, times: u16) -> Self {
        let ground_of =
            |tile: Tile| self.ground(Tile::new(tile.column % self.columns, tile.row % self.rows));
        Self::new(self.columns * times, self.rows * times, ground_of)
    }

    /// One agent with no job, at the usual speed, and a tree on each of `trees`.
    pub(super) fn world(&self, trees: &[Tile]) -> HeapWorld {
        let limits = Limits::new(1, trees.len() as u32, 1);
        let room = [Table::Items, Table::Kinds, Table::Jobs]
            .into_iter()
            .fold(limits.capacity(), |it, table| it.with(table, 1));
        let mut world =
            HeapWorld::with_capacity(Capacity::with_terrain(room, self.columns, self.rows))
                .unwrap();
        let size = Point::new(self.columns as i16, self.rows as i16);
        let mut build = world.build(Setup::new(TIME, limits).size(size).with_terrain(1)).unwrap();
        build.map(|tile| self.ground(tile)).unwrap();
        build.item(Item::new()).unwrap();
        build.job(Job::gathering([WOOD])).unwrap();
        build.kind(Kind::new(TIME).with(Part::Movement).wander_radius(0).carry(1)).unwrap();
        build.agent(centre(self.open_tile(0)), AgentSpec::new(KIND)).unwrap();
        for &tree in trees {
            build.node(centre(tree), WOOD, NodeSpec::new(TIME, 9)).unwrap();
        }
        world
    }

    /// Its trees are the ends of the trips, so that a save carries those too.
    pub(super) fn world_with(&self, trips: &[Trip]) -> HeapWorld {
        self.world(&Vec::from_iter(trips.iter().flat_map(|trip| [trip.from, trip.to])))
    }
}

/// Those of [`Land::world_with`].
pub(super) fn trips_in(world: View<'_>) -> Vec<Trip> {
    let grid = world.terrain().unwrap().grid();
    let ends = Vec::from_iter(world.nodes().map(|node| grid.tile_at(node.position())));
    ends.chunks(2).map(|ends| Trip { from: ends[0], to: ends[1] }).collect()
}

pub(super) fn give(world: &mut HeapWorld, command: impl Into<Command>) {
    world.apply(Issuer::Admin, command.into(), &mut ()).unwrap();
}

pub(super) fn set_out(world: &mut HeapWorld, trip: Trip) {
    give(world, Command::Place { agent: WALKER, at: centre(trip.from) });
    give(world, Command::Move { agent: WALKER, to: centre(trip.to), run: false });
}

/// What a trip took.
pub(super) struct Walk {
    pub(super) length: f64,
    pub(super) ticks: u32,
}

pub(super) fn walk(world: &mut HeapWorld, trip: Trip) -> Walk {
    set_out(world, trip);
    let (mut walk, mut at) = (Walk { length: 0.0, ticks: 0 }, centre(trip.from));
    while world.agent(WALKER).unwrap().motion() == Motion::Walking {
        world.step(&mut ());
        let before = std::mem::replace(&mut at, world.agent(WALKER).unwrap().position());
        walk = Walk { length: walk.length + before.distance(at).to_f64(), ticks: walk.ticks + 1 };
    }
    assert_eq!(at, centre(trip.to), "the trip has not ended where it should");
    walk
}
