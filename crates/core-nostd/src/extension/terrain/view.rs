//! What a host can ask of terrain.

use core::fmt;

use super::{
    Grid, GroundId, Region, Tile,
    ground::{GRASS_WEIGHT, TILE_LENGTH},
    map::Layout,
    routing::{Route, Router, Stage, TripKind},
};
use crate::{
    Agent, Num, Point, Rate, Ticks, View,
    extension::{AnyColumns, Extension},
    state::{Shared, State},
};

/// The terrain of a world, for reading.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    layout: &'a Layout,
    router: Router<'a>,
}

impl<'a> State<Shared<'a>> {
    /// For as long as the world is borrowed, and not only this.
    fn terrain_columns(&self) -> Option<super::Columns<Shared<'a>>> {
        let holder =
            self.extensions.holder(Extension::Terrain).filter(|_| !self.are_ways_straight())?;
        if let AnyColumns::Terrain(columns) = holder.columns() { Some(columns) } else { None }
    }
}

impl<'a> View<'a> {
    /// `None` for a world on an empty field.
    pub fn terrain(&self) -> Option<Terrain<'a>> {
        self.state
            .terrain_columns()
            .map(|columns| Terrain { layout: &columns.map[0], router: columns.router() })
    }
}

impl<'a> Agent<'a> {
    /// The places where it will turn, as far as they are planned, and then its destination if the plan
    /// gets there. It is empty while the agent stands.
    pub fn route(&self) -> impl Iterator<Item = Point> + use<'a> {
        let (state, agent) = self.parts();
        let is_moving = state.moves_left[agent] > 0;
        let planned = state
            .terrain_columns()
            .filter(|_| is_moving)
            .map(|it| (it.map().grid(), it.route[agent]));
        let is_partial = planned.is_some_and(|(_, route)| route.stage == Stage::Partial);
        let bends = planned
            .into_iter()
            .flat_map(|(grid, route)| route.bends().map(|bend| grid.centre(bend)));
        bends.chain(self.destination().filter(|_| is_moving && !is_partial))
    }
}

impl<'a> Terrain<'a> {
    /// How the world is divided into tiles.
    pub fn grid(&self) -> Grid {
        *self.router.map.grid()
    }

    /// It is the same for the same tiles, and all but surely another after any change to them.
    pub fn digest(&self) -> u64 {
        self.layout.digest
    }

    /// The grounds that the world has, with their speeds.
    pub fn grounds(&self) -> impl Iterator<Item = (GroundId, Num)> + use<'a> {
        GroundId::all()
            .zip(&self.layout.speeds)
            .filter_map(|(ground, &speed)| Some((ground, speed?)))
    }

    /// The factor by which a ground changes speed, if the world has it. 0 blocks.
    pub fn speed(&self, ground: GroundId) -> Option<Num> {
        self.layout.speeds[ground.index()]
    }

    /// `None` for a tile that is not on the map.
    pub fn ground_of(&self, tile: Tile) -> Option<GroundId> {
        self.grid().whole().contains(tile).then(|| self.router.map.ground(tile))
    }

    /// `None` for a place outside the world.
    pub fn ground_at(&self, at: Point) -> Option<GroundId> {
        self.tile_at(at).map(|tile| self.router.map.ground(tile))
    }

    /// Whether an agent can be there.
    pub fn is_open(&self, at: Point) -> bool {
        self.tile_at(at).is_some_and(|tile| self.router.map.is_open(tile))
    }

    /// Where a site at this place is used from: the place itself if it is open, or else the centre of the
    /// nearest open tile within 8 tiles.
    pub fn entrance(&self, site: Point) -> Option<Point> {
        self.tile_at(site).and_then(|_| self.router.map.entrance(site))
    }

    /// `None` unless the place is open.
    #[doc(hidden)]
    pub fn region(&self, at: Point) -> Option<Region> {
        self.router.map.region(self.tile_at(at)?)
    }

    /// Whether both places are open, and there is a way between them. It makes no search.
    pub fn can_reach(&self, from: Point, to: Point) -> bool {
        self.region(from).is_some_and(|own| self.region(to) == Some(own))
    }

    /// The time for the route that an agent would take, at this `speed` on grass. `None` if there is no
    /// way, or no speed. It plans the whole route.
    pub fn walking_time(&self, from: Point, to: Point, speed: Rate) -> Option<Ticks> {
        if speed <= Rate::ZERO || !self.can_reach(from, to) {
            return None;
        }
        let (router, grid) = (&self.router, self.grid());
        let (mut from, to, mut cost) = (grid.place(from), grid.place(to), 0);
        while from != to && cost < u128::from(u32::MAX) {
            let route = match router.classify(from, to) {
                TripKind::Search(trip) => router.plan(trip, false).route?,
                _ => Route::STRAIGHT,
            };
            let (more, end) = router.map.route_cost(from, &route, to);
            (cost, from) = (cost + u128::from(more.max(1)), end);
        }
        // A rate has 32 fraction bits.
        let a_tick = u128::from(TILE_LENGTH) * u128::from(GRASS_WEIGHT) * speed.to_bits() as u128;
        let ticks = (cost * (u128::from(grid.tile_side()) << 32) + a_tick / 2) / a_tick;
        Some(Ticks(ticks.min(Ticks::MAX.0.into()) as u32))
    }

    fn tile_at(&self, at: Point) -> Option<Tile> {
        let grid = self.router.map.grid();
        grid.contains(at).then(|| grid.tile_at(at))
    }
}

impl fmt::Debug for Terrain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terrain").field("grid", &self.grid()).finish_non_exhaustive()
    }
}
