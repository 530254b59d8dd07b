//! From the costs that a search by doors has left, to a route.

use super::{
    Route,
    by_doors::Found,
    open_list::OpenList,
    straighten::{Full, Straightener},
};
use crate::extension::terrain::{
    Tile,
    grid::Place,
    ground::{Cost, TO_SIDE},
    map::{ChunkAt, Door, Map, Slot},
};

impl Map<'_> {
    pub(super) fn follow_doors(
        &self,
        list: &OpenList<'_>,
        found: Found,
        from: Place,
        to: Place,
    ) -> Route {
        let first_door = found.last_door.map(|last| self.trace_back(list, to.tile().chunk(), last));
        let mut legs = Straightener::new(self, from);
        let outcome = self.straighten_doors(list, first_door, &mut legs, [from, to], found.cost);
        legs.into_route(outcome)
    }

    /// Notes at each door of the way by which one it leaves the next chunk, and gives the first. Of equal
    /// ways it takes the door that was cheapest to get to, which is never one to turn back at.
    fn trace_back(&self, list: &OpenList<'_>, mut chunk: ChunkAt, mut entry: Slot) -> Slot {
        let mut exit = entry;
        loop {
            let Door(door) = self.door(self.index(chunk), entry);
            list.set_note(door, exit.index() as u32);
            (chunk, exit) = (entry.beyond(chunk), entry.across());
            let before = self.chunk(chunk).ways_from(exit).filter_map(|(slot, more)| {
                let cost = list.final_cost(self.door(self.index(chunk), slot).0)?;
                (cost + more == list.cost(door)).then_some((cost, slot))
            });
            let Some((_, slot)) = before.min() else { return exit };
            entry = slot;
        }
    }

    /// It goes a chunk at a time, and tile by tile only through one in which a leg ends.
    fn straighten_doors(
        &self,
        list: &OpenList<'_>,
        mut exit: Option<Slot>,
        legs: &mut Straightener<'_>,
        [from, to]: [Place; 2],
        whole: Cost,
    ) -> Result<(), Full> {
        let (mut tile, mut so_far) = (from.tile(), 0);
        while let Some(slot) = exit {
            let Door(door) = self.door(self.index(tile.chunk()), slot);
            let inner = Tile::in_chunk(tile.chunk(), self.chunk(tile.chunk()).doors.cell(slot));
            let outer = slot.beyond(inner);
            let [to_door, from_door] =
                [inner, outer].map(|tile| TO_SIDE * Cost::from(self.weight(tile)));
            if !legs.skip_to(outer, list.cost(door) + from_door - so_far) {
                self.straighten_tiles(legs, tile, inner)?;
                legs.step_to(outer, to_door + from_door)?;
            }
            (tile, so_far) = (outer, list.cost(door) + from_door);
            // The last door's note is its own slot.
            exit = Some(Slot::from_low_bits(list.note(door))).filter(|&next| next != slot.across());
        }
        if legs.skip_to_end(to, whole - so_far) {
            return Ok(());
        }
        self.straighten_tiles(legs, tile, to.tile())?;
        legs.end(to)
    }

    /// Both tiles lie in one chunk.
    fn straighten_tiles(
        &self,
        legs: &mut Straightener<'_>,
        from: Tile,
        to: Tile,
    ) -> Result<(), Full> {
        let (field, mut cell) =
            (self.field(self.index(to.chunk()), to.cell(), from.cell().into()), from.cell());
        while let Some((next, cost)) = field.step_back(cell) {
            legs.step_to(Tile::in_chunk(to.chunk(), next), cost)?;
            cell = next;
        }
        Ok(())
    }
}
