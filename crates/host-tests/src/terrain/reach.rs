//! What an agent can get to and use, by the manual. It holds for worlds with and without terrain.

use thorp_core::{Agent, Num, Point, View};

use super::line;

/// The core wants a little room beside a line, in 65536ths of a tile. This is more.
const ROOM: i32 = 32;

/// Where a site at this place is used from.
pub fn entrance(view: View<'_>, site: Point) -> Option<Point> {
    view.terrain().map_or(Some(site), |terrain| terrain.entrance(site))
}

/// The factor by which the ground under the agent changes its speed.
pub fn ground_speed(agent: &Agent<'_>) -> Num {
    let Some(terrain) = agent.world().terrain() else { return Num::ONE };
    let ground = terrain.ground_at(agent.position()).expect("a place in the world");
    terrain.speed(ground).expect("a known ground")
}

/// Whether a way leads from the agent to a site at this place.
pub fn has_way_to(agent: &Agent<'_>, site: Point) -> bool {
    agent.world().terrain().is_none_or(|terrain| {
        terrain.entrance(site).is_some_and(|to| terrain.can_reach(agent.position(), to))
    })
}

/// Whether the rules allow the agent to use a site at this place from where it is.
pub fn may_be_in_range(agent: &Agent<'_>, range: Num, site: Point) -> bool {
    is_in_range_if_shifted(agent, range, site, &[[0, 0]])
}

/// Whether it does so with a line that does not graze a blocked tile, so that it must count.
pub fn is_surely_in_range(agent: &Agent<'_>, range: Num, site: Point) -> bool {
    let shifts = [[0, 0], [ROOM, ROOM], [ROOM, -ROOM], [-ROOM, ROOM], [-ROOM, -ROOM]];
    is_in_range_if_shifted(agent, range, site, &shifts)
}

fn is_in_range_if_shifted(agent: &Agent<'_>, range: Num, site: Point, shifts: &[[i32; 2]]) -> bool {
    let (view, from) = (agent.world(), agent.position());
    let Some(to) = entrance(view, site).filter(|&to| from.is_within(range, to)) else {
        return false;
    };
    let Some(terrain) = view.terrain() else { return true };
    let grid = terrain.grid();
    shifts.iter().all(|shift| {
        let [x, y] = shift.map(|along| Num::from_bits(along * i32::from(grid.tile_side())));
        let [from, to] = [from, to].map(|end| Point { x: end.x + x, y: end.y + y });
        line::is_clear(grid, |tile| terrain.is_open(grid.centre(tile)), from, to)
    })
}
