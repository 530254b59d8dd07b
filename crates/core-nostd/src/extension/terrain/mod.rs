//! Terrain: a map of tiles whose grounds block agents or change their speed, and routes over it.
//!
//! It needs the feature `extensions`, which `alloc` brings.
//!
//! ```
//! use thorp_core::{extension::Extended, terrain::*, *};
//!
//! // Room for 8 agents, on a map of 40 by 40 tiles.
//! type Storage = Extended<Heapless<8, 4, 1>, TerrainStorage<8, { chunks(40, 40) }>>;
//! let mut world = World::<Storage>::extended();
//!
//! let time = TickRate::new(10);
//! let setup = Setup::new(time, Limits::new(8, 4, 1)).size(Point::new(40, 40)).with_terrain(1);
//! let mut build = world.build(setup)?;
//! build.paint(GroundId::WALL, Area::Within(Point::new(20, 0), Point::new(21, 30)))?;
//! let walker = build.kind(Kind::new(time).with(Part::Movement))?;
//! let ada = build.agent(Point::new(10, 10), AgentSpec::new(walker))?;
//!
//! // She goes round the end of the wall.
//! let to = Point::new(30, 10);
//! world.apply(Issuer::Admin, thorp_core::Command::Move { agent: ada, to, run: false }, &mut ())?;
//! assert!(world.agent(ada).unwrap().route().any(|bend| bend.y > Num::whole(30)));
//!
//! // Once the gap is closed, there is no way.
//! let area = Area::Within(Point::new(20, 30), Point::new(21, 40));
//! let paint = terrain::Command::Paint { ground: GroundId::WATER, area };
//! world.apply(Issuer::Admin, paint.into(), &mut ())?;
//! assert!(!world.view().terrain().unwrap().can_reach(Point::new(10, 10), to));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `map/` knows the tiles, `routing/` finds ways over them, and the files here apply both to agents.
mod build;
mod check;
mod explain;
mod grid;
mod ground;
mod map;
mod paint;
mod routing;
mod rules;
mod view;
mod waiting;
mod ways;

use core::fmt;

pub use grid::{Area, Grid, LONGEST_SIDE, Tile};
pub use ground::GroundId;
pub use map::{Region, chunks};
pub use routing::window_tiles;
pub use view::Terrain;

use self::{
    map::{Chunk, Labels, Layout, Survey, Tiles},
    routing::{DoorEntries, Entry, LastSearch, Route, WINDOW_TILES},
    waiting::Backlog,
};
use super::extension;
use crate::{
    AgentId, Meter, Point,
    rules::parameters,
    schema::{commands, events},
    wire::{blank, plain_data},
};

extension! {
    Terrain "terrain", number 0, version 1;
    rules by rules::TerrainRules;
    columns by terrain, terrain_mut;

    /// Room for terrain in a fixed storage. [`chunks`] says how many a map has.
    ///
    /// `WINDOW_TILES` is the room of a search, at 12 bytes each. Under 12 chunks, [`window_tiles`]
    /// gives fewer than the default, and with fewer still it does not compile:
    ///
    /// ```compile_fail,E0080
    /// use thorp_core::{extension::Extended, terrain::*, *};
    ///
    /// type Room = TerrainStorage<8, 4, { window_tiles(4) - 1 }>;
    /// static WORLD: World<Extended<Heapless<8, 4, 1>, Room>> = World::extended();
    /// ```
    pub struct TerrainStorage<AGENTS, CHUNKS, WINDOW_TILES = 729>
        where WINDOW_TILES >= window_tiles(CHUNKS);

    tables {
        CHUNKS "chunks of 8 by 8 tiles" at most chunks(LONGEST_SIDE, LONGEST_SIDE) as u32,
    }
    constants { WINDOW_TILES }
    state {
        b"TERR" {
            map: Layout [ONE, ONE],
            rules: Rules [ONE, ONE],
            backlog: Backlog [ONE, ONE],
            route: Route [AGENTS, ONE],
        }
    }
    derived {
        // How many agents wait for a route.
        waiting: u32 [ONE, ONE],
    }
    lasting by version, compared by compare_tiles {
        b"TILE" { tiles: Tiles [CHUNKS, ONE], }
        derived {
            // A digest of the map and of each change to it, since the labels depend on those too.
            version: u64 [ONE, ONE],
            survey: Survey [ONE, ONE],
            chunks: Chunk [CHUNKS, ONE],
            labels: Labels [CHUNKS, ONE],
        }
    }
    scratch {
        last_search: LastSearch [ONE, ONE],
        door_entries: DoorEntries [CHUNKS, ONE],
        tile_entries: Entry [WINDOW_TILES, ONE],
    }
    answers crate::movement::Ways, by ways, ways_mut;
}

parameters! {
    /// The rules of routing.
    #[doc(hidden)]
    pub struct Rules {}

    /// A rule of routing that can be changed.
    pub enum Key {
        /// The most doors and tiles that the planning of routes takes from its open lists in a tick.
        WorkPerTick "terrain.work_per_tick" work_per_tick: Option<u32> as u32, AboveZero;
    }
}

commands! {
    /// A change to the map.
    pub enum Command {
        /// Gives tiles another ground, at once.
        1 Paint "paint" by Admin { ground: GroundId, area: Area }
    }
}

blank!(Command = Command::Paint { ground: GroundId::GRASS, area: Area::At(Point::BLANK) });

events! {
    /// What painting does.
    pub enum Event {
        /// An area was painted, which changed so many `tiles`.
        Painted "painted" { ground: GroundId, area: Area, tiles: u32 }
        /// The tile under an agent became blocked, and it was put on the nearest open one.
        Displaced "displaced" { agent: AgentId, to: Point }
    }
}

plain_data! {
    /// How terrain keeps an agent from something. It prints as a phrase.
    #[derive(Hash)]
    #[non_exhaustive]
    pub enum Reason {
        /// It waits for its turn under `work_per_tick`.
        AwaitingRoute,
        /// The nodes that it can reach have nothing to take, and one that it cannot reach is open.
        WorkCutOff,
        /// There is room for its load or its job's items, but only in stores that it cannot reach.
        StoresCutOff,
        /// There is food for this meter, but only where it cannot get to.
        FoodCutOff(Meter),
    }

    /// What is true of every world with terrain. It prints how it is broken.
    #[non_exhaustive]
    #[doc(hidden)]
    pub enum Invariant {
        /// The map fits the world, every tile has a known ground, and one is open.
        Map,
        /// No agent is on a blocked tile, or on a leg that touches one.
        OpenGround,
        /// Only an agent who is going somewhere has a route, and that stays on the map.
        Route,
        /// What is derived from the tiles says what they do.
        Doors,
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AwaitingRoute => f.write_str("waiting for its route to be planned"),
            Self::WorkCutOff => f.write_str("no way leads to a node that has anything to take"),
            Self::StoresCutOff => f.write_str("no way leads to a store with room"),
            Self::FoodCutOff(meter) => write!(f, "no way leads to food for its {meter}"),
        }
    }
}

impl fmt::Display for Invariant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Map => "the map does not fit the world, its grounds or its digest",
            Self::OpenGround => "an agent is on a blocked tile, or walks into one",
            Self::Route => "a route does not fit what the agent is doing",
            Self::Doors => "the doors or the regions do not agree with the tiles",
        })
    }
}
