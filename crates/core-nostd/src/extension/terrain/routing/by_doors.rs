//! A* from door to door.
//!
//! A search from the same tile as the last goes on where that ended. So many sites can be compared,
//! and the route to one planned, for little more than the furthest takes. What it gives depends only
//! on the costs of the doors that a new search would close, and those are the same.

use core::cell::LazyCell;

use super::open_list::OpenList;
use crate::extension::terrain::{
    Tile,
    grid::Rectangle,
    ground::{Cost, octile},
    map::{ChunkAt, Door, Map, Slot},
};

/// A way that costs more counts as none. That is 2.6 million tiles of grass, and leaves room to add
/// the dearest guess.
const DEAREST: Cost = Cost::MAX - (1 << 30);

/// A way that a search has found.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Found {
    pub(super) cost: Cost,
    /// The door by which it comes into the goal's chunk, unless it never leaves that.
    pub(super) last_door: Option<Slot>,
}

impl Map<'_> {
    /// The quickest way by doors between the centres of two open tiles, unless it costs more than `most`.
    pub(super) fn by_doors(
        &self,
        list: &mut OpenList<'_>,
        origin: Tile,
        goal: Tile,
        most: Cost,
    ) -> Option<Found> {
        self.aim(list, origin, goal);
        let most = most.min(DEAREST);
        let (index, doors) = (self.index(goal.chunk()), &self.chunk(goal.chunk()).doors);
        let is_inside = origin.chunk() == goal.chunk();
        let wanted = if is_inside { doors.cells() | origin.cell().into() } else { doors.cells() };

        // The way inside the goal's chunk is only worked out if the search gets there.
        let field = LazyCell::new(|| self.field(index, goal.cell(), wanted));
        let through = |slot: Slot, cost: Cost| {
            Some(Found {
                cost: cost + field.cost_to_side(doors.cell(slot))?,
                last_door: Some(slot),
            })
        };
        let inside =
            is_inside.then(|| Some(Found { cost: field.cost(origin.cell())?, last_door: None }));
        let known = doors
            .slots()
            .filter_map(|slot| through(slot, list.final_cost(self.door(index, slot).0)?));
        let mut best = known.chain(inside.flatten()).min();
        while let Some((door, bound)) =
            list.pop_up_to(best.map_or(most, |best| best.cost.min(most)))
        {
            let (chunk, slot, cost) = self.pass_through(list, Door(door), bound, goal);
            if chunk == goal.chunk() {
                best = best.into_iter().chain(through(slot, cost)).min();
            }
        }
        best.filter(|best| best.cost <= most)
    }

    /// The doors that a new search closes to be sure of all ways to `goal` up to this cost.
    pub(super) fn work_by_doors(&self, list: &OpenList<'_>, goal: Tile, cost: Cost) -> u32 {
        list.count_closed(cost.min(DEAREST), |door| self.least_left(Door(door), goal))
    }

    /// Starts a search, or turns the last one to another goal.
    fn aim(&self, list: &mut OpenList<'_>, origin: Tile, goal: Tile) {
        if !list.aim(origin, goal, |door, goal| self.least_left(Door(door), goal)) {
            return;
        }
        let (index, doors) = (self.index(origin.chunk()), &self.chunk(origin.chunk()).doors);
        let (field, guess) =
            (self.field(index, origin.cell(), doors.cells()), self.guess(origin.chunk(), goal));
        for slot in doors.slots() {
            if let Some(cost) = field.cost_to_side(doors.cell(slot)) {
                list.offer(
                    self.door(index, slot).0,
                    cost + guess(doors.halves(slot)),
                    slot.is_own().into(),
                );
            }
        }
    }

    /// Closes a door, and offers those of the chunk that it leads into, since to turn back at a door is
    /// never quicker. Gives that chunk, the door's slot there, and its cost. A door's parent is whether
    /// the search came through the chunk that owns it.
    #[inline(always)]
    fn pass_through(
        &self,
        list: &mut OpenList<'_>,
        door: Door,
        bound: Cost,
        goal: Tile,
    ) -> (ChunkAt, Slot, Cost) {
        let (mut at, mut entry) = self.owner(door);
        if list.parent(door.0) == u32::from(true) {
            (at, entry) = (entry.beyond(at), entry.across());
        }
        let (index, chunk, guess) = (self.index(at), self.chunk(at), self.guess(at, goal));
        let cost = bound - guess(chunk.doors.halves(entry));
        list.close(door.0, cost);
        for (slot, more) in chunk.ways_from(entry) {
            let Door(next) = self.door(index, slot);
            if !list.is_closed(next) {
                list.offer(
                    next,
                    cost + more + guess(chunk.doors.halves(slot)),
                    slot.is_own().into(),
                );
            }
        }
        (at, entry, cost)
    }

    /// No way from a door to the goal costs less.
    #[inline]
    fn least_left(&self, door: Door, goal: Tile) -> Cost {
        let (chunk, slot) = self.owner(door);
        self.guess(chunk, goal)(self.chunk(chunk).doors.halves(slot))
    }

    /// [`Self::least_left`], for so many half tiles from the centre of a chunk's first tile.
    #[inline(always)]
    fn guess(&self, chunk: ChunkAt, goal: Tile) -> impl Fn([i32; 2]) -> Cost {
        let (first, weight) =
            (Rectangle::of_chunk(chunk).first, Cost::from(self.survey.mix.lightest));
        let halves = |own: u16, goal: u16| 2 * (i32::from(own) - i32::from(goal));
        let (x, y) = (halves(first.column, goal.column), halves(first.row, goal.row));
        move |[across, down]| {
            octile((x + across).unsigned_abs(), (y + down).unsigned_abs()) * weight
        }
    }
}
