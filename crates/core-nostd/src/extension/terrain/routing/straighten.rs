//! Pulling a way from tile to tile into straight legs.

use super::{Route, Stage};
use crate::extension::terrain::{
    Tile,
    grid::Place,
    ground::Cost,
    map::{Clearance, Map},
};

/// Takes a way tile by tile. A leg goes on for as long as it stays clear and costs no more than the way.
pub(super) struct Straightener<'a> {
    map: &'a Map<'a>,
    route: Route,
    /// Where the leg starts.
    start: Place,
    /// The last tile that it is known to get to, and what that costs unless the map has one ground.
    end: Option<Tile>,
    cost: Cost,
}

/// The route has no room for another bend.
pub(super) struct Full;

impl<'a> Straightener<'a> {
    pub(super) fn new(map: &'a Map<'a>, from: Place) -> Self {
        let mut straightener =
            Self { map, route: Route::STRAIGHT, start: from, end: None, cost: 0 };
        straightener.end_at(from.tile());
        straightener
    }

    /// Goes on to a tile for which the way takes `cost` more, if the leg gets there too.
    #[inline]
    pub(super) fn skip_to(&mut self, tile: Tile, cost: Cost) -> bool {
        let gets_there = self.start.tile().steps_to(tile) <= Route::LONGEST_LEG
            && self.stretch_to(self.map.grid().place_of(tile), cost);
        if gets_there {
            self.end = Some(tile);
        }
        gets_there
    }

    /// Goes on to a tile next to the last, with a bend if need be.
    pub(super) fn step_to(&mut self, tile: Tile, cost: Cost) -> Result<(), Full> {
        if !self.skip_to(tile, cost) {
            self.bend()?;
            self.end_at(tile);
        }
        Ok(())
    }

    /// Ends at `to`, for which the way takes `cost` more, if the leg gets there.
    pub(super) fn skip_to_end(&mut self, to: Place, cost: Cost) -> bool {
        let from_centre = self.cost_between(self.map.grid().place_of(to.tile()), to);
        self.stretch_to(to, cost + from_centre)
    }

    /// Ends at a place in the last tile.
    pub(super) fn end(&mut self, to: Place) -> Result<(), Full> {
        if self.skip_to_end(to, 0) { Ok(()) } else { self.bend() }
    }

    pub(super) fn into_route(mut self, outcome: Result<(), Full>) -> Route {
        self.route.stage = if outcome.is_ok() { Stage::Whole } else { Stage::Partial };
        self.route
    }

    fn stretch_to(&mut self, to: Place, more: Cost) -> bool {
        if self.map.survey.mix.is_even() {
            return self.map.is_clear(self.start, to, Clearance::ROUTE);
        }
        // A diagonal step is a hundredth longer than it counts, and each cost is rounded.
        let most = self.cost + more + more / 64 + 2;
        let cost = self.map.line_cost(self.start, to).filter(|&cost| cost <= most);
        cost.inspect(|&cost| self.cost = cost).is_some()
    }

    fn bend(&mut self) -> Result<(), Full> {
        let Some(bend) = self.end.take() else { return Ok(()) };
        let start = self.map.grid().place_of(bend);
        if start != self.start {
            self.route.push(self.start.tile(), bend).ok_or(Full)?;
            self.start = start;
        }
        Ok(())
    }

    /// The line there is clear, since the tile is the start's own or next to it.
    fn end_at(&mut self, tile: Tile) {
        (self.end, self.cost) =
            (Some(tile), self.cost_between(self.start, self.map.grid().place_of(tile)));
    }

    fn cost_between(&self, from: Place, to: Place) -> Cost {
        if self.map.survey.mix.is_even() { 0 } else { self.map.line_cost(from, to).unwrap_or(0) }
    }
}

impl Map<'_> {
    /// What the legs of a route cost, and where they end.
    pub(crate) fn route_cost(&self, from: Place, route: &Route, to: Place) -> (Cost, Place) {
        let bends = route.bends().map(|bend| self.grid().place_of(bend));
        bends
            .chain(Some(to).filter(|_| route.stage == Stage::Whole))
            .fold((0, from), |(sum, from), to| {
                (self.line_cost(from, to).unwrap_or(0).saturating_add(sum), to)
            })
    }
}
