//! A* from tile to tile round the origin, since a short trip would go far out of its way for a door.
//!
//! Like the search by doors, it goes on where the last from the same tile ended.

use super::{
    Route, Stage,
    open_list::OpenList,
    straighten::{Full, Straightener},
};
use crate::extension::terrain::{
    Tile,
    grid::{Place, STEPS},
    ground::{Cost, TILE_LENGTH, TO_CORNER, TO_SIDE, octile},
    map::Map,
};

/// How many steps from the origin the window's rim is.
const RADIUS: u16 = 13;
const SIDE: u16 = 2 * RADIUS + 1;
pub(crate) const WINDOW_TILES: usize = (SIDE * SIDE) as usize;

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

/// The tiles round an origin, numbered row by row. Some may be off the map.
#[derive(Clone, Copy)]
struct Window {
    origin: Tile,
}

impl Window {
    #[inline(always)]
    fn number(self, tile: Tile) -> u32 {
        let along =
            |own: u16, origin: u16| u32::from(own.wrapping_sub(origin).wrapping_add(RADIUS));
        along(tile.row, self.origin.row) * u32::from(SIDE) + along(tile.column, self.origin.column)
    }

    #[inline(always)]
    fn tile(self, number: u32) -> Tile {
        let along = |origin: u16, own: u32| (origin + own as u16).wrapping_sub(RADIUS);
        Tile::new(
            along(self.origin.column, number % u32::from(SIDE)),
            along(self.origin.row, number / u32::from(SIDE)),
        )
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
        let (window, goal) = (Window { origin: from.tile() }, to.tile());
        if window.origin.steps_to(goal) > NEAR {
            return None;
        }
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
        list.count_closed(searched_to, |number| {
            self.least_cost(Window { origin }.tile(number), goal)
        })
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
            each_step(tile, |next, half| {
                let number = window.number(next);
                list.is_closed(number) || {
                    let weight = self.weight_or_blocked(next);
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

    #[inline(always)]
    fn weight_or_blocked(&self, tile: Tile) -> Cost {
        let is_on_map = tile.column < self.grid().columns() && tile.row < self.grid().rows();
        if is_on_map { self.weight(tile).into() } else { 0 }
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
                self.weight_or_blocked(tile),
                (Cost::MAX, window.origin),
            );
            each_step(tile, |other, half| {
                let weight = self.weight_or_blocked(other);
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
}

/// Shows `is_open` each tile that a step may lead to, with half its length. A diagonal one needs both tiles
/// beside it to be open.
#[inline(always)]
fn each_step(from: Tile, mut is_open: impl FnMut(Tile, Cost) -> bool) {
    let mut are_open = 0u32;
    for (nth, step) in STEPS.into_iter().enumerate() {
        are_open |= u32::from(is_open(from.moved(step), TO_SIDE)) << nth;
    }
    let pairs = are_open & (are_open >> 1 | are_open << 3);
    for nth in (0..STEPS.len()).filter(|nth| pairs >> nth & 1 == 1) {
        is_open(from.moved(STEPS[nth]).moved(STEPS[(nth + 1) % STEPS.len()]), TO_CORNER);
    }
}
