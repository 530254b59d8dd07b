//! Doors: where ways lead from one chunk to the next, and what it costs from one door to another.
//!
//! Each run of open tiles across an edge has a door, and so has each change of ground while the edge has
//! fewer than four. It lies at the corner of an obstacle if the run ends at just one, and else in the
//! middle.

use super::{Cell, Cells, Chunk, ChunkAt, Map};
use crate::{
    extension::terrain::{
        Tile,
        grid::STEPS,
        ground::{Cost, TO_SIDE},
    },
    wire::{Blank, blank},
};

/// Eight tiles have at most so many runs of open ones.
const DOORS_A_SIDE: usize = 4;
const SLOTS: usize = 4 * DOORS_A_SIDE;

/// A chunk owns the doors in its east and south sides, which come first.
pub(crate) const OWN_SLOTS: usize = SLOTS / 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    East,
    South,
    West,
    North,
}

impl Side {
    const ALL: [Self; 4] = [Self::East, Self::South, Self::West, Self::North];

    fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    fn cell(self, along: u32) -> Cell {
        match self {
            Self::East => Cell::new(7, along),
            Self::South => Cell::new(along, 7),
            Self::West => Cell::new(0, along),
            Self::North => Cell::new(along, 0),
        }
    }

    /// A bit for each of its eight cells.
    fn of(self, cells: Cells) -> u8 {
        match self {
            Self::East => cells.column(7),
            Self::South => cells.row(7),
            Self::West => cells.column(0),
            Self::North => cells.row(0),
        }
    }
}

/// A door's place among those of one of its two chunks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(u8);

impl Slot {
    #[inline]
    pub(crate) fn from_low_bits(bits: u32) -> Self {
        Self(bits as u8 % SLOTS as u8)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0) % SLOTS
    }

    #[inline]
    pub(crate) fn is_own(self) -> bool {
        self.index() < OWN_SLOTS
    }

    /// Columns and rows to the other side.
    #[inline(always)]
    fn step(self) -> [i16; 2] {
        STEPS[self.index() / DOORS_A_SIDE]
    }

    /// The same door's slot in its other chunk.
    #[inline]
    pub(crate) fn across(self) -> Self {
        Self(self.0 ^ OWN_SLOTS as u8)
    }

    /// The tile, or the chunk, that lies across from this one.
    #[inline]
    pub(crate) fn beyond(self, tile: Tile) -> Tile {
        tile.moved(self.step())
    }
}

/// A door's number on the map: its slot in the chunk that owns it, after those of all chunks before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Door(pub(crate) u32);

/// The doors of a chunk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Doors {
    /// A bit for each slot that is in use.
    slots: u16,
    /// Each one's tile in this chunk.
    cells: [Cell; SLOTS],
}

blank!(Doors = Doors { slots: 0, cells: Blank::BLANK });

impl Doors {
    #[inline(always)]
    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        each_slot(self.slots.into())
    }

    /// Those whose doors are not in `before`.
    pub(super) fn new_since(&self, before: &Self) -> impl Iterator<Item = Slot> {
        self.slots().filter(|&slot| {
            before.slots >> slot.index() & 1 == 0 || before.cell(slot) != self.cell(slot)
        })
    }

    /// Half tiles from the centre of the chunk's first tile to a door, across and down.
    #[inline(always)]
    pub(crate) fn halves(&self, slot: Slot) -> [i32; 2] {
        let (cell, [across, down]) = (self.cell(slot), slot.step());
        [2 * cell.column() as i32 + i32::from(across), 2 * cell.row() as i32 + i32::from(down)]
    }

    #[inline]
    pub(crate) fn cell(&self, slot: Slot) -> Cell {
        self.cells[slot.index()]
    }

    pub(crate) fn cells(&self) -> Cells {
        self.slots().fold(Cells::NONE, |cells, slot| cells | self.cell(slot).into())
    }
}

#[inline(always)]
fn each_slot(mut bits: u32) -> impl Iterator<Item = Slot> {
    core::iter::from_fn(move || {
        let slot = (bits != 0).then(|| Slot(bits.trailing_zeros() as u8))?;
        bits &= bits - 1;
        Some(slot)
    })
}

/// What it costs from each door of a chunk to each other, without leaving it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Table {
    unit: u16,
    /// Units, rounded up, or 0 for no way.
    pairs: [u8; PAIRS],
}

blank!(Table = Table { unit: 0, pairs: [0; PAIRS] });

const PAIRS: usize = SLOTS * (SLOTS - 1) / 2;

/// The place in a table of each pair of different slots, in either order.
static PAIR_PLACES: [[u8; SLOTS]; SLOTS] = {
    let (mut places, mut place, mut high, mut low) = ([[0; SLOTS]; SLOTS], 0, 1, 0);
    while high < SLOTS {
        (places[high][low], places[low][high], place) = (place, place, place + 1);
        (high, low) = if low + 1 < high { (high, low + 1) } else { (high + 1, 0) };
    }
    places
};

impl Table {
    #[inline(always)]
    fn pair(one: Slot, other: Slot) -> usize {
        PAIR_PLACES[one.index()][other.index()].into()
    }
}

impl Chunk {
    /// Each other door that there is a way to inside it, and what that costs.
    #[inline(always)]
    pub(crate) fn ways_from(&self, door: Slot) -> impl Iterator<Item = (Slot, Cost)> {
        let unit = Cost::from(self.table.unit);
        each_slot(u32::from(self.doors.slots) & !(1 << door.index())).filter_map(move |other| {
            let units = self.table.pairs[Table::pair(door, other)];
            (units > 0).then(|| (other, Cost::from(units) * unit))
        })
    }
}

/// For each slot of a chunk, what its door's number is more than that of the chunk's first own door.
pub(super) type DoorOffsets = [i32; SLOTS];

pub(super) fn door_offsets(width: u16) -> DoorOffsets {
    let chunks_back = [0, 0, 1, i32::from(width)];
    core::array::from_fn(|slot| {
        (slot % OWN_SLOTS) as i32 - chunks_back[slot / DOORS_A_SIDE] * OWN_SLOTS as i32
    })
}

impl Map<'_> {
    /// The door in a slot of the chunk with this index.
    #[inline(always)]
    pub(crate) fn door(&self, chunk: usize, slot: Slot) -> Door {
        Door(
            ((chunk * OWN_SLOTS) as u32)
                .wrapping_add_signed(self.survey.door_offsets[slot.index()]),
        )
    }

    /// The chunk that owns a door, and its slot there.
    #[inline]
    pub(crate) fn owner(&self, Door(door): Door) -> (ChunkAt, Slot) {
        let (chunk, width) = (door / OWN_SLOTS as u32, u32::from(self.survey.width.max(1)));
        (
            Tile::new((chunk % width) as u16, (chunk / width) as u16),
            Slot((door % OWN_SLOTS as u32) as u8),
        )
    }

    /// Both chunks of a door, each with its slot there.
    #[inline]
    pub(super) fn both_sides(&self, door: Door) -> [(ChunkAt, Slot); 2] {
        let (chunk, slot) = self.owner(door);
        [(chunk, slot), (slot.beyond(chunk), slot.across())]
    }

    /// Where a chunk's doors belong, by its open tiles and those of its neighbours.
    pub(super) fn find_doors(&self, chunk: ChunkAt) -> Doors {
        let mut doors = Doors::BLANK;
        for side in Side::ALL {
            let mut slot = side as usize * DOORS_A_SIDE;
            let beyond = Slot(slot as u8).beyond(chunk);
            if self.all_chunks().contains(beyond) {
                self.each_crossing([self.index(chunk), self.index(beyond)], side, |along| {
                    (doors.slots, doors.cells[slot]) = (doors.slots | 1 << slot, side.cell(along));
                    slot += 1;
                });
            }
        }
        doors
    }

    /// Shows `take` the place along a side of each of its doors, the same from both chunks. Each run of
    /// open pairs has one, and so has each change of ground in it while there are slots.
    fn each_crossing(&self, [own, other]: [usize; 2], side: Side, mut take: impl FnMut(u32)) {
        let (here, there) = (&self.chunks[own], &self.chunks[other]);
        let open = u32::from(side.of(here.open) & side.opposite().of(there.open));
        let (mut starts, mut weights) = (open & !(open << 1), [0; 8]);
        let is_even = here.mix.is_even() && there.mix.is_even();
        for along in (0..8).filter(|along| !is_even && open >> along & 1 == 1) {
            let at = along as usize;
            weights[at] = self.weight_in(own, side.cell(along))
                + self.weight_in(other, side.opposite().cell(along));
            if at > 0 && weights[at] != weights[at - 1] && starts.count_ones() < DOORS_A_SIDE as u32
            {
                starts |= 1 << along;
            }
        }
        while starts != 0 {
            let first = starts.trailing_zeros();
            starts &= starts - 1;
            let last = first + ((starts | !open) >> first).trailing_zeros() - 1;
            // Ways bend at corners, so a run that ends at one has its door there.
            let is_blocked = |along: u32| along < 8 && open >> along & 1 == 0;
            let best = match [first.wrapping_sub(1), last + 1].map(is_blocked) {
                [true, false] => first,
                [false, true] => last,
                _ => (first + last) / 2,
            };
            let rank = |&along: &u32| (weights[along as usize % 8], along.abs_diff(best));
            take(if is_even { best } else { (first..last + 1).min_by_key(rank).unwrap_or(best) });
        }
    }

    /// The table for the doors that a chunk has.
    pub(super) fn find_table(&self, chunk: usize) -> Table {
        let (doors, mix) = (&self.chunks[chunk].doors, self.chunks[chunk].mix);
        let (mut costs, mut before, mut most) = ([0; PAIRS], Cells::NONE, 0);
        let earlier = |slot: Slot| doors.slots().take_while(move |&other| other != slot);
        for slot in doors.slots() {
            let cell = doors.cell(slot);
            let (field, to_cell) = (
                self.field(chunk, cell, before),
                TO_SIDE * Cost::from(self.weight_in(chunk, cell)),
            );
            for other in earlier(slot) {
                let cost = field.cost_to_side(doors.cell(other)).map_or(0, |cost| cost + to_cell);
                (costs[Table::pair(slot, other)], most) = (cost, most.max(cost));
            }
            before = before | cell.into();
        }
        // On one ground every cost is a multiple of its weight, and so mostly stays exact.
        let least_unit = if mix.is_even() && most > 0 { mix.lightest } else { 1 };
        let mut table =
            Table { unit: least_unit.max(most.div_ceil(u8::MAX.into()) as u16), ..Table::BLANK };
        for slot in doors.slots() {
            for pair in earlier(slot).map(|other| Table::pair(slot, other)) {
                table.pairs[pair] = costs[pair].div_ceil(table.unit.into()) as u8;
            }
        }
        table
    }
}
