//! A* from tile to tile in a small window, since a short trip would go far out of its way for a door.

use super::{
    Known, Route, Stage,
    open_list::OpenList,
    scratch::Search,
    straighten::{Full, Straightener},
};
use crate::extension::terrain::{
    Tile,
    grid::{Place, Rectangle},
    ground::{Cost, TO_CORNER, TO_SIDE, octile},
    map::Map,
};

const WINDOW_SIDE: u16 = 24;
pub(crate) const WINDOW_TILES: usize = (WINDOW_SIDE * WINDOW_SIDE) as usize;

/// Tiles that are no further apart leave room round them in the window.
const NEAR: u16 = 14;

/// Each diagonal step lies between the straight one before it and the next.
const STEPS: [[i16; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

fn step(tile: Tile, direction: usize) -> Tile {
    let [across, down] = STEPS[direction % STEPS.len()];
    Tile::new(tile.column.wrapping_add_signed(across), tile.row.wrapping_add_signed(down))
}

/// Part of a map, whose tiles are numbered row by row.
#[derive(Clone, Copy)]
struct Window(Rectangle);

impl Window {
    fn number(self, tile: Tile) -> u32 {
        u32::from((tile.row - self.0.first.row) * WINDOW_SIDE + tile.column - self.0.first.column)
    }

    fn tile(self, number: u32) -> Tile {
        let number = number as u16;
        Tile::new(
            self.0.first.column + number % WINDOW_SIDE,
            self.0.first.row + number / WINDOW_SIDE,
        )
    }
}

impl Map<'_> {
    /// A whole route between places that are near each other, if the window has one.
    pub(super) fn by_tiles(
        &self,
        search: &mut Search<'_>,
        from: Place,
        to: Place,
    ) -> Option<(Known, Route)> {
        if from.tile().steps_to(to.tile()) > NEAR {
            return None;
        }
        let start =
            |one: u16, other: u16| (one + other).div_ceil(2).saturating_sub(WINDOW_SIDE / 2);
        let first = Tile::new(
            start(from.tile().column, to.tile().column),
            start(from.tile().row, to.tile().row),
        );
        let last = Tile::new(first.column + WINDOW_SIDE - 1, first.row + WINDOW_SIDE - 1);
        let window = Window(Rectangle { first, last }.cut_to(self.grid().whole()));

        // It searches backwards, so that each tile knows the next on the way.
        let mut list = search.tile_list();
        let is_best = self.search_window(&mut list, window, to.tile(), from.tile());
        let found = is_best.map(|is_best| {
            let mut legs = Straightener::new(self, from);
            let outcome = self.follow_tiles(&list, window, &mut legs, from.tile(), to);
            (is_best, legs.into_route(outcome))
        });
        search.work += list.closed().count() as u32;
        list.clear();
        let (is_best, route) = found.filter(|(_, route)| route.stage == Stage::Whole)?;
        Some((Known { cost: self.route_cost(from, &route, to).0, is_best, is_ideal: false }, route))
    }

    /// If it finds a way, it says whether none that leaves the window can be quicker.
    fn search_window(
        &self,
        list: &mut OpenList<'_>,
        window: Window,
        origin: Tile,
        goal: Tile,
    ) -> Option<bool> {
        let least_left = |tile: Tile| {
            let [across, down] = tile.sides_to(goal).map(u32::from);
            2 * octile(across, down) * Cost::from(self.survey.mix.lightest)
        };
        // Once ways lead out of the window, it goes on only for one that is not far dearer than those.
        let mut least_outside = Cost::MAX;
        list.offer(window.number(origin), least_left(origin), 0);
        while let Some((number, bound)) =
            list.pop_up_to(least_outside.saturating_add(least_outside / 2))
        {
            let tile = window.tile(number);
            let cost = bound - least_left(tile);
            list.close(number, cost);
            if tile == goal {
                return Some(cost <= least_outside);
            }
            let (own, mut weights) = (Cost::from(self.weight(tile)), [0; STEPS.len()]);
            for direction in [0, 2, 4, 6, 1, 3, 5, 7] {
                let (next, is_diagonal) = (step(tile, direction), direction % 2 == 1);
                if is_diagonal && (weights[direction - 1] == 0 || weights[(direction + 1) % 8] == 0)
                {
                    continue;
                }
                if !is_diagonal && !window.0.contains(next) {
                    if self.grid().whole().contains(next) && self.is_open(next) {
                        least_outside = least_outside.min(bound);
                    }
                    continue;
                }
                weights[direction] = self.weight(next).into();
                if weights[direction] > 0 && !list.is_closed(window.number(next)) {
                    let step =
                        (own + weights[direction]) * if is_diagonal { TO_CORNER } else { TO_SIDE };
                    list.offer(
                        window.number(next),
                        cost + step + least_left(next),
                        direction as u32 ^ 4,
                    );
                }
            }
        }
        None
    }

    fn follow_tiles(
        &self,
        list: &OpenList<'_>,
        window: Window,
        legs: &mut Straightener<'_>,
        mut tile: Tile,
        to: Place,
    ) -> Result<(), Full> {
        while tile != to.tile() {
            let next = step(tile, list.parent(window.number(tile)) as usize);
            let cost = list.cost(window.number(tile)) - list.cost(window.number(next));
            if next == to.tile() && legs.skip_to_end(to, cost) {
                return Ok(());
            }
            legs.step_to(next, cost)?;
            tile = next;
        }
        legs.end(to)
    }
}
