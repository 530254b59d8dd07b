//! What an agent can get to and use, by the manual. It holds for worlds with and without terrain.

use thorp_core::{
    Agent, KindKey, Num, Part, Point, Rate, Stat, Store, Value, View, WorldKey, terrain::Tile,
};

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

/// Whether the agent's speed is above zero.
pub fn can_move(agent: &Agent<'_>) -> bool {
    let walk = agent.world().kinds()[agent.kind().index()].get(KindKey::Walk);
    let pace = (walk, agent.stat(Stat::Speed));
    agent.has(Part::Movement)
        && matches!(pace, (Value::Rate(walk), Value::Number(factor)) if walk * factor > Rate::ZERO)
}

/// The centres of the open tiles beside the store's footprint, if it is a building site that has one.
fn beside_footprint(view: View<'_>, store: &Store<'_>) -> Option<Vec<Point>> {
    let (terrain, area) = (view.terrain()?, view.workplace(store.id())?.footprint()?);
    let (grid, tiles) = (terrain.grid(), Vec::from_iter(terrain.grid().tiles(area)));
    let around = tiles.iter().flat_map(|tile| {
        [[-1, 0], [1, 0], [0, -1], [0, 1]].map(|[x, y]| {
            Tile::new(tile.column.wrapping_add_signed(x), tile.row.wrapping_add_signed(y))
        })
    });
    let beside = around.filter(|it| !tiles.contains(it) && terrain.ground_of(*it).is_some());
    Some(beside.map(|tile| grid.centre(tile)).filter(|&it| terrain.is_open(it)).collect())
}

/// The value of one of the rules that are ranges.
pub fn range(agent: &Agent<'_>, key: WorldKey) -> Num {
    let Value::Number(range) = agent.world().rules().get(key) else { panic!("{key} is no range") };
    range
}

/// Whether the agent is within this range of a store. `None` if that is a matter of a hair, or of
/// which side of a footprint it takes.
pub fn is_at(agent: &Agent<'_>, key: WorldKey, store: &Store<'_>) -> Option<bool> {
    let (range, at) = (range(agent, key), store.position());
    match beside_footprint(agent.world(), store) {
        Some(beside) => {
            let mut sides = beside.into_iter().chain([at]);
            (!sides.any(|side| may_be_in_range(agent, range, side))).then_some(false)
        }
        None if !may_be_in_range(agent, range, at) => Some(false),
        None => is_surely_in_range(agent, range, at).then_some(true),
    }
}

/// Whether the agent can get within this range of a store. It is `None` as [`is_at`] is.
pub fn can_get_to(agent: &Agent<'_>, key: WorldKey, store: &Store<'_>) -> Option<bool> {
    if !can_move(agent) {
        return is_at(agent, key, store);
    }
    let beside = beside_footprint(agent.world(), store).unwrap_or_default();
    Some(beside.into_iter().chain([store.position()]).any(|side| has_way_to(agent, side)))
}
