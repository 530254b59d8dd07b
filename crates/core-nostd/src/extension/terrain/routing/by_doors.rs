//! A* from door to door.
//!
//! A search from the same tile as the last goes on where that ended. It finds the cost that a new one
//! would, so many sites can be compared for little more than the furthest takes.

use super::{
    Route,
    scratch::{OpenList, Search},
    straighten::{Full, Straightener},
};
use crate::extension::terrain::{
    Tile,
    grid::Place,
    ground::{Cost, TO_SIDE, octile},
    map::{Cells, ChunkAt, Door, Map, Slot},
};

/// Ways that cost more count as costing this. It leaves room to add the dearest guess, and is some three
/// million tiles of grass.
const DEAREST: Cost = Cost::MAX - (1 << 30);

/// A way that a search has found.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub(super) cost: Cost,
    /// The door by which it comes into the goal's chunk, unless it never leaves that.
    last_door: Option<Slot>,
}

/// How a search came to a door.
#[derive(Clone, Copy)]
struct Parent {
    /// Through the chunk that owns the door.
    is_through_owner: bool,
    /// The door before it in that chunk, or its own slot if it came from the origin.
    slot: Slot,
}

impl Parent {
    #[inline]
    fn to_bits(self) -> u32 {
        u32::from(self.is_through_owner) << Slot::BITS | self.slot.index() as u32
    }

    #[inline]
    fn from_bits(bits: u32) -> Self {
        Self { is_through_owner: bits >> Slot::BITS == 1, slot: Slot::from_low_bits(bits) }
    }
}

impl Map<'_> {
    /// The quickest way by doors between the centres of two open tiles, unless it costs more than `most`.
    pub(super) fn by_doors(
        &self,
        search: &mut Search<'_>,
        origin: Tile,
        goal: Tile,
        most: Cost,
    ) -> Option<Found> {
        self.aim(search, origin, goal);
        let list = &mut search.doors;

        let (index, doors) = (self.index(goal.chunk()), &self.chunk(goal.chunk()).doors);
        let is_inside = origin.chunk() == goal.chunk();
        let wanted = if is_inside { doors.cells() | origin.cell().into() } else { doors.cells() };
        // The way inside the goal's chunk is only worked out if the search gets there.
        let mut field = None;
        let mut cost_from = |cell, is_door: bool| {
            let field = field.get_or_insert_with(|| self.field(index, goal.cell(), wanted));
            if is_door { field.cost_to_side(cell) } else { field.cost(cell) }
        };
        let inside = is_inside.then(|| cost_from(origin.cell(), false)).flatten();
        let mut best = inside.map(|cost| Found { cost, last_door: None });
        let mut arrive = |best: &mut Option<Found>, slot: Slot, cost: Cost| {
            let cost = cost_from(doors.cell(slot), true).map(|rest| (cost + rest).min(DEAREST));
            if let Some(cost) = cost.filter(|&cost| best.is_none_or(|best| cost < best.cost)) {
                *best = Some(Found { cost, last_door: Some(slot) });
            }
        };
        for slot in doors.slots() {
            let Door(door) = self.door(index, slot);
            if list.is_closed(door) {
                arrive(&mut best, slot, list.cost(door));
            }
        }
        while list.least().is_some_and(|bound| {
            bound.min(DEAREST) <= most && best.is_none_or(|it| bound < it.cost)
        }) && let Some((door, bound)) = list.pop()
        {
            let (chunk, slot, cost) = self.pass_through(list, Door(door), bound, goal);
            search.work += 1;
            if chunk == goal.chunk() {
                arrive(&mut best, slot, cost);
            }
        }
        best.filter(|best| best.cost <= most)
    }

    /// Starts a search, or turns the last one to another goal.
    fn aim(&self, search: &mut Search<'_>, origin: Tile, goal: Tile) {
        match search.ends {
            Some([last_origin, last_goal]) if last_origin == origin => {
                search.doors.reorder(|door, bound| {
                    let (chunk, slot) = self.owner(Door(door));
                    bound - self.least_left(chunk, slot, last_goal)
                        + self.least_left(chunk, slot, goal)
                })
            }
            _ => {
                search.forget();
                let (index, doors) =
                    (self.index(origin.chunk()), &self.chunk(origin.chunk()).doors);
                let field = self.field(index, origin.cell(), doors.cells());
                for slot in doors.slots() {
                    if let Some(cost) = field.cost_to_side(doors.cell(slot)) {
                        let bound = cost + self.least_left(origin.chunk(), slot, goal);
                        let parent = Parent { is_through_owner: slot.is_own(), slot };
                        search.doors.offer(self.door(index, slot).0, bound, parent.to_bits());
                    }
                }
            }
        }
        search.ends = Some([origin, goal]);
    }

    /// Closes a door, and offers those of the chunk that it leads into. To turn back at a door is never
    /// quicker. Gives that chunk, the door's slot there, and its cost.
    #[inline]
    fn pass_through(
        &self,
        list: &mut OpenList<'_>,
        door: Door,
        bound: Cost,
        goal: Tile,
    ) -> (ChunkAt, Slot, Cost) {
        let (mut at, mut entry) = self.owner(door);
        if Parent::from_bits(list.parent(door.0)).is_through_owner {
            (at, entry) = (entry.beyond(at), entry.across());
        }
        let (index, chunk) = (self.index(at), self.chunk(at));
        let least_left =
            |slot| self.least_left_from(Tile::in_chunk(at, chunk.doors.cell(slot)), slot, goal);
        let cost = bound - least_left(entry);
        list.close(door.0, cost);
        for slot in chunk.doors.slots() {
            let Door(next) = self.door(index, slot);
            if !list.is_closed(next)
                && let Some(more) = chunk.table.cost(entry, slot)
            {
                let parent = Parent { is_through_owner: slot.is_own(), slot: entry };
                list.offer(next, (cost + more).min(DEAREST) + least_left(slot), parent.to_bits());
            }
        }
        (at, entry, cost)
    }

    /// No way from a door to the goal costs less.
    #[inline]
    fn least_left(&self, chunk: ChunkAt, slot: Slot, goal: Tile) -> Cost {
        self.least_left_from(Tile::in_chunk(chunk, self.chunk(chunk).doors.cell(slot)), slot, goal)
    }

    #[inline(always)]
    fn least_left_from(&self, tile: Tile, slot: Slot, goal: Tile) -> Cost {
        let halves = |own: u16, offset: i16, goal: u16| {
            (2 * (i32::from(own) - i32::from(goal)) + i32::from(offset)).unsigned_abs()
        };
        let [across, down] = slot.offset();
        octile(halves(tile.column, across, goal.column), halves(tile.row, down, goal.row))
            * Cost::from(self.survey.mix.lightest)
    }

    /// The route along what a search from `to` has found.
    pub(super) fn follow_doors(
        &self,
        search: &Search<'_>,
        found: Found,
        from: Place,
        to: Place,
    ) -> Route {
        let mut legs = Straightener::new(self, from);
        let outcome = self.straighten_doors(&search.doors, found, &mut legs, from.tile(), to);
        legs.into_route(outcome)
    }

    /// It goes a chunk at a time, and tile by tile only through one in which a leg ends.
    fn straighten_doors(
        &self,
        list: &OpenList<'_>,
        Found { cost: mut left, last_door: mut exit }: Found,
        legs: &mut Straightener<'_>,
        mut tile: Tile,
        to: Place,
    ) -> Result<(), Full> {
        while let Some(slot) = exit {
            let Door(door) = self.door(self.index(tile.chunk()), slot);
            let inner = Tile::in_chunk(tile.chunk(), self.chunk(tile.chunk()).doors.cell(slot));
            let (outer, parent) = (slot.beyond(inner), Parent::from_bits(list.parent(door)));
            let [to_door, from_door] =
                [inner, outer].map(|tile| TO_SIDE * Cost::from(self.weight(tile)));
            let left_then = list.cost(door).saturating_sub(from_door);
            if !legs.skip_to(outer, left.saturating_sub(left_then)) {
                self.straighten_tiles(legs, tile, inner)?;
                legs.step_to(outer, to_door + from_door)?;
            }
            (tile, left) = (outer, left_then);
            exit = Some(parent.slot).filter(|&next| next != slot.across());
        }
        if legs.skip_to_end(to, left) {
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
            (self.field(self.index(to.chunk()), to.cell(), Cells::from(from.cell())), from.cell());
        while let Some((next, cost)) = field.step_back(cell) {
            legs.step_to(Tile::in_chunk(to.chunk(), next), cost)?;
            cell = next;
        }
        Ok(())
    }
}
