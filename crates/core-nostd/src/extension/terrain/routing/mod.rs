//! Finding ways. Each answer follows from the map and its two places alone.
//!
//! The straight line is tried first. Places that are near each other are then searched tile by tile,
//! and others door by door. What a search finds is straightened into a few legs.

mod by_doors;
mod by_line;
mod by_tiles;
mod flood;
mod follow_doors;
mod open_list;
mod route;
mod scratch;
mod straighten;

pub(super) use by_tiles::WINDOW_TILES;
pub(super) use flood::Flood;
pub(super) use route::{Route, Stage};
pub(super) use scratch::{DoorEntries, Entry, LastSearch};

use self::scratch::Scratch;
use super::{Columns, grid::Place, ground::Cost, map::Map};
use crate::state::Shared;

/// A way that is known.
#[derive(Clone, Copy)]
pub(super) struct Known {
    pub(super) cost: Cost,
    /// None is worth a search for being quicker.
    is_best: bool,
    /// It is the straight line, all over the quickest ground of the map.
    pub(super) is_ideal: bool,
}

pub(super) enum TripKind {
    NoWay,
    Straight,
    Search(Trip),
}

/// Two places of one region, and the line between them if that is clear.
pub(super) struct Trip {
    from: Place,
    to: Place,
    line: Option<Known>,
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
    /// What the way costs, a little more if it goes by doors. It may be `None` if that is more than
    /// `most`, which is only asked for if there must be a search.
    pub(super) fn estimate(
        &self,
        from: Place,
        to: Place,
        most: impl FnOnce() -> Cost,
    ) -> Option<Known> {
        let line = self.map.by_line(from, to);
        let (line, floor) = (line.map(|line| line.known), line.map_or(0, |line| line.floor));
        if line.map_or_else(|| !self.map.connects(from.tile(), to.tile()), |line| line.is_best) {
            return line;
        }
        let most = Some(most()).filter(|&most| most >= floor)?;
        let mut search = self.scratch.lock();
        let (mut known, _) = self.without_doors(&mut search, from, to, line);
        if !known.is_some_and(|known| known.is_best) {
            let most = known.map_or(most, |known| known.cost.min(most));
            let found = self.map.by_doors(&mut search, from.tile(), to.tile(), most);
            known = found
                .map(|found| Known { cost: found.cost, is_best: true, is_ideal: false })
                .or(known);
        }
        // A search goes from centre to centre, and so may end below the floor that ruled others out.
        known.map(|known| Known { cost: known.cost.max(floor), ..known })
    }

    /// All that can be said of a route with no search.
    pub(super) fn classify(&self, from: Place, to: Place) -> TripKind {
        match self.map.by_line(from, to).map(|line| line.known) {
            Some(line) if line.is_best => TripKind::Straight,
            None if !self.map.connects(from.tile(), to.tile()) => TripKind::NoWay,
            line => TripKind::Search(Trip { from, to, line }),
        }
    }

    /// It takes time to count the work of a search that was partly made before, so that is up to the caller.
    pub(super) fn plan(&self, Trip { from, to, line }: Trip, counts_work: bool) -> Plan {
        let mut search = self.scratch.lock();
        let (known, route) = self.without_doors(&mut search, from, to, line);
        let mut plan = Plan { route: known.map(|_| route), work: search.work };
        if !known.is_some_and(|known| known.is_best) {
            // Straightening takes off a little, so a way by doors may seem that much dearer.
            let most = known.map_or(Cost::MAX, |known| known.cost.saturating_add(known.cost / 32));
            let found = self.map.by_doors(&mut search, from.tile(), to.tile(), most);
            if let Some(found) = found {
                plan.route = Some(self.map.follow_doors(&search.doors, found, from, to));
            }
            if counts_work {
                plan.work += self.map.work_by_doors(
                    &search.doors,
                    to.tile(),
                    found.map_or(most, |it| it.cost),
                );
            }
        }
        plan
    }

    /// The better of the line and of what a search by tiles finds, with its route.
    fn without_doors(
        &self,
        search: &mut scratch::Search<'_>,
        from: Place,
        to: Place,
        line: Option<Known>,
    ) -> (Option<Known>, Route) {
        match self.map.by_tiles(search, from, to) {
            Some((near, route)) if line.is_none_or(|line| near.cost < line.cost) => {
                (Some(near), route)
            }
            Some((near, _)) => {
                (line.map(|line| Known { is_best: near.is_best, ..line }), Route::STRAIGHT)
            }
            None => (line, Route::STRAIGHT),
        }
    }
}
