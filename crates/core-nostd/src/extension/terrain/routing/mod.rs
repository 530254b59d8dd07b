//! Finding ways. Each answer follows from the map and its two places alone.
//!
//! The straight line is tried first. Places that are near each other are then searched tile by tile,
//! and others door by door. What a search finds is straightened into a few legs, and tightened.

mod by_doors;
mod by_line;
mod by_tiles;
mod flood;
mod follow_doors;
mod open_list;
mod recent;
mod route;
mod scratch;
mod straighten;
mod tighten;

pub(super) use by_tiles::WINDOW_TILES;
pub use by_tiles::window_tiles;
pub(super) use flood::Flood;
pub(super) use route::{Route, Stage};
pub(super) use scratch::{DoorEntries, Entry, LastSearch};

use self::{by_line::Line, scratch::Scratch};
use super::{
    Columns,
    grid::Place,
    ground::{Cost, TILE_LENGTH},
    map::{CHUNK_SIDE, Map},
};
use crate::state::Shared;

/// What a way costs.
#[derive(Clone, Copy)]
pub(super) enum Estimate {
    /// It is the straight line, all over the quickest ground of the map.
    Ideal,
    Cost(Cost),
}

pub(super) enum TripKind {
    NoWay,
    Straight,
    Search(Trip),
}

/// Two places of one region, and the cost of the line between them if that is clear.
pub(super) struct Trip {
    from: Place,
    to: Place,
    line: Option<Cost>,
}

/// A route, and the work that it took.
pub(super) struct Plan {
    /// `None` if the way is past the longest that a search finds.
    pub(super) route: Option<Route>,
    pub(super) work: u32,
}

/// A map, and scratch space to search it in.
#[derive(Clone, Copy)]
pub(super) struct Router<'a> {
    pub(super) map: Map<'a>,
    scratch: Scratch<'a>,
}

impl<'a> Columns<Shared<'a>> {
    #[inline(always)]
    pub(super) fn router(&self) -> Router<'a> {
        let scratch = Scratch {
            last: &self.last_search[0],
            doors: self.door_entries.as_flattened(),
            tiles: self.tile_entries,
            version: self.version[0],
        };
        Router { map: self.map(), scratch }
    }
}

impl Router<'_> {
    /// It is a little high for a way by doors. It may be `None` if it is more than `most`, which is only
    /// asked for if there must be a search.
    pub(super) fn estimate(
        &self,
        from: Place,
        to: Place,
        most: impl FnOnce() -> Cost,
    ) -> Option<Estimate> {
        let weight = self.map.line_weight(from, to);
        if weight.is_some_and(|it| self.map.is_ideal(it)) {
            return Some(Estimate::Ideal);
        }
        let mut search = self.scratch.lock();
        if let Some(cost) = search.ways.cost(from, to) {
            return Some(Estimate::Cost(cost));
        }
        let (mut best, floor) = match weight.map(|it| self.map.judge_line(from, to, it)) {
            Some(Line::GoodEnough(cost)) => {
                search.ways.remember(from, to, cost);
                return Some(Estimate::Cost(cost));
            }
            Some(Line::Beatable { cost, floor }) => (Some(cost), floor),
            None if self.map.connects(from.tile(), to.tile()) => (None, 0),
            None => return None,
        };
        let most = Some(most()).filter(|&most| most >= floor)?;
        let to_beat = |best: Option<Cost>| best.map_or(most, |best| best.min(most));
        let nearby = self.map.by_tiles(&mut search.tiles, from, to, to_beat(best));
        best = nearby.iter().filter_map(|it| Some(it.found?.0)).chain(best).min();
        if !nearby.is_some_and(|nearby| nearby.is_final) {
            let found = self.map.by_doors(&mut search.doors, from.tile(), to.tile(), to_beat(best));
            best = found.map(|found| found.cost).or(best);
        }
        // A search goes from centre to centre, and so may end below the floor that ruled others out.
        let cost = best?.max(floor);
        // Past `most`, a longer search might have found less.
        if cost <= most {
            search.ways.remember(from, to, cost);
        }
        Some(Estimate::Cost(cost))
    }

    /// All that can be said of a route with no search.
    pub(super) fn classify(&self, from: Place, to: Place) -> TripKind {
        let weight = self.map.line_weight(from, to);
        if weight.is_some_and(|it| self.map.is_ideal(it)) {
            return TripKind::Straight;
        }
        match weight.map(|it| self.map.judge_line(from, to, it)) {
            Some(Line::GoodEnough(_)) => TripKind::Straight,
            Some(Line::Beatable { cost, .. }) => {
                TripKind::Search(Trip { from, to, line: Some(cost) })
            }
            None if self.map.connects(from.tile(), to.tile()) => {
                TripKind::Search(Trip { from, to, line: None })
            }
            None => TripKind::NoWay,
        }
    }

    /// It takes time to count the work, since some may have been done before. So that is up to the caller.
    pub(super) fn plan(&self, Trip { from, to, line }: Trip, counts_work: bool) -> Plan {
        let (map, mut search, mut work) = (&self.map, self.scratch.lock(), 0);
        let mut best = line.map(|cost| (cost, Route::STRAIGHT));
        let nearby = map.by_tiles(&mut search.tiles, from, to, line.unwrap_or(Cost::MAX));
        if let Some(nearby) = &nearby {
            best = best.into_iter().chain(nearby.found).min_by_key(|&(cost, _)| cost);
            if counts_work {
                work +=
                    map.work_by_tiles(&search.tiles, from.tile(), to.tile(), nearby.searched_to);
            }
        }
        let mut route = best.map(|(_, route)| route);
        if !nearby.is_some_and(|nearby| nearby.is_final) {
            let most = best.map_or(Cost::MAX, |(cost, _)| map.with_slack(cost));
            let found = map.by_doors(&mut search.doors, from.tile(), to.tile(), most);
            let by_doors = found.map(|found| map.follow_doors(&search.doors, found, from, to));
            let by_doors = by_doors.map(|route| map.tighten(from, &route, to));
            // Of a partial route only the search knows the whole cost.
            let is_better = |route: &Route| {
                best.zip(found).is_none_or(|((cost, _), found)| match route.stage {
                    Stage::Whole => map.route_cost(from, route, to).0 < cost,
                    _ => found.cost < cost,
                })
            };
            route = by_doors.filter(is_better).or(route);
            if counts_work {
                work += map.work_by_doors(
                    &search.doors,
                    to.tile(),
                    found.map_or(most, |found| found.cost),
                );
            }
        }
        Plan { route, work }
    }
}

impl Map<'_> {
    /// A way by doors that seems this dear may be as good, once it is straightened and tightened. Each of
    /// its ends may be half a chunk from a door.
    fn with_slack(&self, cost: Cost) -> Cost {
        let a_chunk = Cost::from(CHUNK_SIDE) * TILE_LENGTH * Cost::from(self.survey.mix.lightest);
        cost.saturating_add(cost / 32 + a_chunk)
    }
}
