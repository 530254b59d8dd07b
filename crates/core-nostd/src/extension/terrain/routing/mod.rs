//! Finding ways. Each answer follows from the map and its two places alone.
//!
//! The straight line is tried first. Places that are near each other are then searched tile by tile,
//! and others door by door. What a search finds is straightened into a few legs.

mod by_doors;
mod by_line;
mod by_tiles;
mod route;
mod scratch;
mod straighten;

pub(super) use by_tiles::WINDOW_TILES;
pub(super) use route::{Route, Stage};
pub(super) use scratch::{DoorEntries, Entry, Flood, LastSearch};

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

/// A route, and the work that it took.
pub(super) struct Plan {
    pub(super) route: Route,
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
        if line.is_some_and(|line| line.is_best)
            || (line.is_none() && !self.map.connects(from.tile(), to.tile()))
        {
            return line;
        }
        let mut search = self.scratch.lock();
        let (known, _) = self.without_doors(&mut search, from, to, line);
        if known.is_some_and(|known| known.is_best) {
            return known;
        }
        let most = known.map_or(Cost::MAX, |known| known.cost).min(most());
        let found = self.map.by_doors(&mut search, from.tile(), to.tile(), most);
        found.map(|found| Known { cost: found.cost, is_best: true, is_ideal: false }).or(known)
    }

    /// Whether [`Self::plan`] would give the straight line, with no work.
    pub(super) fn is_straight(&self, from: Place, to: Place) -> bool {
        self.map.by_line(from, to).is_some_and(|line| line.is_best)
    }

    /// The route between two places of one region that is not [`Self::is_straight`].
    pub(super) fn plan(&self, from: Place, to: Place) -> Plan {
        let mut search = self.scratch.lock();
        // What is left from another search would change the work, and the choice among equal ways.
        search.forget();
        let (known, mut route) =
            self.without_doors(&mut search, from, to, self.map.by_line(from, to));
        // Straightening takes off a little, so a way by doors may seem that much dearer.
        let most = known.map_or(Cost::MAX, |known| known.cost + known.cost / 32);
        // It searches backwards, so that each door knows the next on the way.
        if !known.is_some_and(|known| known.is_best)
            && let Some(found) = self.map.by_doors(&mut search, to.tile(), from.tile(), most)
        {
            route = self.map.follow_doors(&search, found, from, to);
        }
        Plan { route, work: search.work }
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
