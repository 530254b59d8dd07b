//! The invariants of terrain, and how two maps differ.

use super::{
    Columns, Invariant,
    map::{Clearance, Map},
    routing::{Route, Stage},
};
use crate::{
    Num, Point, Subject, Violation,
    movement::displacement,
    state::{ColumnComparer, Shared, State},
    wire::Blank,
};

/// To work out every chunk afresh would take far longer than the rest of a check. So each check does
/// so many, and the next tick's does the next.
const CHUNKS_A_CHECK: usize = 16;

impl State<Shared<'_>> {
    pub(super) fn check_terrain(&self) -> Result<(), Violation> {
        let Some(columns) = self.terrain() else { return Ok(()) };
        let (map, broken) =
            (columns.map(), |invariant| Err(Violation::in_extension(invariant, None)));
        if columns.rules[0].check_domains().is_err() {
            return Err(crate::Invariant::Rules.into());
        }
        if map.open_tiles() == 0 || map.digest() != columns.map[0].digest {
            return broken(Invariant::Map);
        }
        let turns = super::chunks(map.grid().columns(), map.grid().rows()).div_ceil(CHUNKS_A_CHECK);
        let chunks =
            map.all_chunks().each().skip((self.age() % turns as u64) as usize).step_by(turns);
        if !{ chunks }.all(|chunk| map.is_chunk_true(chunk)) {
            return broken(Invariant::Doors);
        }
        let routes = &columns.route[..self.agent_slots()];
        if routes.iter().filter(|route| route.stage == Stage::Waiting).count()
            != columns.waiting[0] as usize
        {
            return broken(Invariant::Route);
        }
        routes.iter().enumerate().try_for_each(|(agent, route)| {
            let invariant =
                if self.status[agent].is_present() && !self.stays_on_open_ground(&map, agent) {
                    Invariant::OpenGround
                } else if !self.is_route_sound(&map, agent, route) {
                    Invariant::Route
                } else {
                    return Ok(());
                };
            Err(Violation::in_extension(invariant, Some(self.agent_id(agent).into())))
        })
    }

    fn stays_on_open_ground(&self, map: &Map<'_>, agent: usize) -> bool {
        let (from, velocity) = (self.position[agent], self.velocity[agent]);
        let end = |from: Num, velocity: i32| {
            from + Num::from_wide_bits(displacement(
                velocity,
                self.age() as u8,
                self.moves_left[agent],
            ))
        };
        let to = Point { x: end(from.x, velocity.x), y: end(from.y, velocity.y) };
        map.is_clear(map.grid().place(from), map.grid().place(to), Clearance::UNDER_WAY)
    }

    fn is_route_sound(&self, map: &Map<'_>, agent: usize, route: &Route) -> bool {
        if self.errand[agent].takes_no_route() || self.destination(agent).is_none() {
            return *route == Route::BLANK;
        }
        route.is_tidy()
            && route.bends().all(|bend| map.grid().whole().contains(bend))
            && (route.stage != Stage::Waiting || self.moves_left[agent] == 0)
    }
}

impl Columns<Shared<'_>> {
    /// Tiles that only one map has show as another size or side in the header and the layout.
    pub(super) fn compare_tiles(
        &self,
        other: &Columns<Shared<'_>>,
        comparer: &mut impl ColumnComparer,
    ) {
        let (own, other) = (self.map(), other.map());
        for tile in own.grid().whole().cut_to(other.grid().whole()).each() {
            let grounds = [own.ground(tile), other.ground(tile)];
            if grounds[0] != grounds[1] {
                comparer.field(Subject::Tile(tile), "ground", grounds);
            }
        }
    }
}
