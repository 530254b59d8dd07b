//! A* from tile to tile round the origin, since a short trip would go far out of its way for a door.
//!
//! Like the search by doors, it goes on where the last from the same tile ended.

use super::{
    Route, Stage,
    open_list::OpenList,
    straighten::{Full, Straightener},
};
use crate::extension::terrain::{
    Grid, Tile,
    grid::{Place, STEPS},
    ground::{Cost, TILE_LENGTH, TO_CORNER, TO_SIDE, octile},
    map::{CHUNK_SIDE, Map},
};

/// How many steps from the origin the window's rim is.
const RADIUS: u16 = 13;
const SIDE: u16 = 2 * RADIUS + 1;
pub(crate) const WINDOW_TILES: usize = (SIDE * SIDE) as usize;

/// The most tiles that one search looks at in a map of so many [`chunks`](crate::terrain::chunks),
/// for [`TerrainStorage`](crate::terrain::TerrainStorage).
pub const fn window_tiles(chunks: usize) -> usize {
    let tiles = chunks.saturating_mul((CHUNK_SIDE * CHUNK_SIDE) as usize);
    if tiles < WINDOW_TILES { tiles } else { WINDOW_TILES }
}

/// A goal that is no further leaves room round it in the window.
const NEAR: u16 = 10;

/// What a search by tiles has shown.
pub(super) struct Nearby {
    /// A whole route, and what it costs.
    pub(super) found: Option<(Cost, Route)>,
    /// A search by doors would find nothing better.
    pub(super) is_final: bool,
    /// The highest bound that it had to go on from.
    pub(super) searched_to: Cost,
}

/// The tiles of the map round an origin, numbered row by row. So a small map needs little room.
#[derive(Clone, Copy)]
struct Window {
    origin: Tile,
    first: Tile,
    columns: u16,
    /// 65,536 over that, rounded up. A product with it is exact for any number, and quicker than a
    /// division.
    reciprocal: u32,
}

impl Window {
    fn new(origin: Tile, grid: &Grid) -> Self {
        let [column, row] = [origin.column, origin.row].map(|it| it.saturating_sub(RADIUS));
        let columns = grid.columns().min(origin.column + RADIUS + 1) - column;
        let reciprocal = (1u32 << 16).div_ceil(columns.into());
        Self { origin, first: Tile::new(column, row), columns, reciprocal }
    }

    #[inline(always)]
    fn number(self, tile: Tile) -> u32 {
        u32::from(tile.row - self.first.row) * u32::from(self.columns)
            + u32::from(tile.column - self.first.column)
    }

    #[inline(always)]
    fn tile(self, number: u32) -> Tile {
        let row = ((number * self.reciprocal) >> 16) as u16;
        Tile::new(self.first.column + number as u16 - row * self.columns, self.first.row + row)
    }

    #[inline(always)]
    fn is_rim(self, tile: Tile) -> bool {
        self.origin.steps_to(tile) == RADIUS
    }
}

impl Map<'_> {
    /// `None` unless the places are near each other. It may miss a route that costs more than `most`.
    pub(super) fn by_tiles(
        &self,
        list: &mut OpenList<'_>,
        from: Place,
        to: Place,
        most: Cost,
    ) -> Option<Nearby> {
        let (origin, goal) = (from.tile(), to.tile());
        if origin.steps_to(goal) > NEAR {
            return None;
        }
        let window = Window::new(origin, self.grid());
        let least_left = |number, goal| self.least_cost(window.tile(number), goal);
        if list.aim(window.origin, goal, least_left) {
            list.offer(window.number(window.origin), self.least_cost(window.origin, goal), 0);
        }
        // Straightening takes no more than an eighth and a tile off a way, or else counts as doing so.
        let a_tile = TILE_LENGTH * Cost::from(self.survey.mix.lightest);
        let (cost, least_outside, searched_to) = self.search_window(
            list,
            window,
            goal,
            most.saturating_add(a_tile).saturating_add(most / 7 + a_tile / 7 + 2),
        );
        let Some(cost) = cost else {
            return Some(Nearby { found: None, is_final: least_outside > most, searched_to });
        };
        let mut legs = Straightener::new(self, from);
        let outcome = self.follow_tiles(list, window, &mut legs, to);
        let route = Some(legs.into_route(outcome)).filter(|route| route.stage == Stage::Whole);
        let least = (cost - cost / 8).saturating_sub(a_tile);
        let found = route.map(|route| (self.route_cost(from, &route, to).0.max(least), route));
        Some(Nearby { found, is_final: found.is_some() && cost <= least_outside, searched_to })
    }

    /// The tiles that a new search closes to get as far as [`Nearby::searched_to`].
    pub(super) fn work_by_tiles(
        &self,
        list: &OpenList<'_>,
        origin: Tile,
        goal: Tile,
        searched_to: Cost,
    ) -> u32 {
        let window = Window::new(origin, self.grid());
        list.count_closed(searched_to, |number| self.least_cost(window.tile(number), goal))
    }

    #[inline(always)]
    fn least_cost(&self, from: Tile, to: Tile) -> Cost {
        let [across, down] = from.sides_to(to).map(u32::from);
        2 * octile(across, down) * Cost::from(self.survey.mix.lightest)
    }

    /// Gives the cost of the goal, the least of a way that leaves the window, and how far it has searched.
    /// Once a way leads out, it goes on only for one inside that is not far dearer.
    fn search_window(
        &self,
        list: &mut OpenList<'_>,
        window: Window,
        goal: Tile,
        most: Cost,
    ) -> (Option<Cost>, Cost, Cost) {
        let rim = list
            .closed()
            .map(|number| (number, window.tile(number)))
            .filter(|&(_, tile)| window.is_rim(tile));
        let rim = rim.map(|(number, tile)| list.cost(number) + self.least_cost(tile, goal));
        let mut least_outside = rim.min().unwrap_or(Cost::MAX);
        let with_rim = |limit: Cost, outside: Cost| limit.min(outside.saturating_add(outside / 2));
        let mut limit =
            with_rim(most.min(list.final_cost(window.number(goal)).unwrap_or(most)), least_outside);
        while let Some((number, bound)) = list.pop_up_to(limit) {
            let tile = window.tile(number);
            let cost = bound - self.least_cost(tile, goal);
            list.close(number, cost);
            if window.is_rim(tile) {
                (least_outside, limit) = (least_outside.min(bound), with_rim(limit, bound));
                continue;
            }
            if tile == goal {
                limit = cost;
            }
            let own = Cost::from(self.weight(tile));
            self.each_step(tile, |next, half| {
                let number = window.number(next);
                list.is_closed(number) || {
                    let weight = Cost::from(self.weight(next));
                    if weight > 0 {
                        list.offer(
                            number,
                            cost + half * (own + weight) + self.least_cost(next, goal),
                            0,
                        );
                    }
                    weight > 0
                }
            });
        }
        (list.final_cost(window.number(goal)).filter(|&cost| cost <= limit), least_outside, limit)
    }

    fn follow_tiles(
        &self,
        list: &OpenList<'_>,
        window: Window,
        legs: &mut Straightener<'_>,
        to: Place,
    ) -> Result<(), Full> {
        self.trace_tiles(list, window, to.tile());
        let (mut number, goal) = (window.number(window.origin), window.number(to.tile()));
        while number != goal {
            let next = list.note(number);
            let cost = list.cost(next) - list.cost(number);
            if next == goal && legs.skip_to_end(to, cost) {
                return Ok(());
            }
            legs.step_to(window.tile(next), cost)?;
            number = next;
        }
        legs.end(to)
    }

    /// Notes at each tile of the way which is the next. Of equal ways it takes the tile that was cheapest
    /// to get to.
    fn trace_tiles(&self, list: &OpenList<'_>, window: Window, mut tile: Tile) {
        while tile != window.origin {
            let (cost, own, mut before) = (
                list.cost(window.number(tile)),
                Cost::from(self.weight(tile)),
                (Cost::MAX, window.origin),
            );
            self.each_step(tile, |other, half| {
                let weight = Cost::from(self.weight(other));
                let so_far =
                    list.final_cost(window.number(other)).filter(|_| !window.is_rim(other));
                if let Some(so_far) = so_far
                    .filter(|&so_far| so_far + half * (own + weight) == cost && so_far < before.0)
                {
                    before = (so_far, other);
                }
                weight > 0
            });
            list.set_note(window.number(before.1), window.number(tile));
            tile = before.1;
        }
    }

    /// Shows `is_open` each tile of the map that a step may lead to, with half its length. A diagonal one
    /// needs both tiles beside it to be open.
    #[inline(always)]
    fn each_step(&self, from: Tile, mut is_open: impl FnMut(Tile, Cost) -> bool) {
        let (grid, mut are_open) = (self.grid(), 0u32);
        for (nth, step) in STEPS.into_iter().enumerate() {
            let next = from.moved(step);
            let is_on_map = next.column < grid.columns() && next.row < grid.rows();
            are_open |= u32::from(is_on_map && is_open(next, TO_SIDE)) << nth;
        }
        let pairs = are_open & (are_open >> 1 | are_open << 3);
        for nth in (0..STEPS.len()).filter(|nth| pairs >> nth & 1 == 1) {
            is_open(from.moved(STEPS[nth]).moved(STEPS[(nth + 1) % STEPS.len()]), TO_CORNER);
        }
    }
}
