//! The tiles, and all that is derived from them.
//!
//! They lie in chunks of 8 by 8. A door is a pair of open tiles on the two sides of a chunk's edge.
//! Each chunk knows what the ways between its doors cost, and each door has the label of its region.

mod bitboard;
mod doors;
mod edit;
mod field;
mod line;
mod nearest;
mod regions;

pub(super) use bitboard::Cell;
pub(super) use doors::{Door, OWN_SLOTS, Slot};
pub(super) use edit::{MapEdit, Painted};
pub(super) use line::{Clearance, cost_of};
pub(super) use nearest::ENTRANCE_TILES;
pub use regions::Region;

use self::{
    bitboard::Cells,
    doors::{DoorOffsets, Doors, Table},
};
use super::{
    Columns, Grid, GroundId, Tile,
    grid::Rectangle,
    ground::{Weight, is_speed},
};
use crate::{
    Num, Point, random,
    state::Shared,
    wire::{Blank, blank, record, wire_as},
};

/// The tiles along a chunk's side.
pub(super) const CHUNK_SIDE: u16 = 8;

/// The chunks of a map of so many tiles, for [`TerrainStorage`](super::TerrainStorage).
pub const fn chunks(columns: u16, rows: u16) -> usize {
    columns.div_ceil(CHUNK_SIDE) as usize * rows.div_ceil(CHUNK_SIDE) as usize
}

record! {
    /// What a snapshot has of a map besides its tiles.
    pub(crate) struct Layout {
        pub(super) tile_side: u16,
        pub(super) speeds: [Option<Num>; GroundId::COUNT],
        /// The sum of [`Tiles::digest`] over the chunks. It stands for them in the hash.
        pub(super) digest: u64,
    }
}

impl Layout {
    pub(super) fn are_speeds_sound(&self) -> bool {
        GroundId::all()
            .zip(self.speeds)
            .all(|(ground, speed)| speed.map_or(ground.built_in_speed().is_none(), is_speed))
    }
}

/// The grounds of a chunk: a word for each row, with four bits for each tile. Those past the map's
/// edge are zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tiles([u32; 8]);

blank!(Tiles = Tiles([0; 8]));
wire_as!(Tiles: [u32; 8], |tiles| tiles.0, |rows| Some(Tiles(rows)));

impl Tiles {
    #[inline]
    pub(super) fn ground(&self, cell: Cell) -> GroundId {
        GroundId::from_low_bits(self.0[cell.row() as usize] >> (4 * cell.column()))
    }

    fn set(&mut self, cell: Cell, ground: GroundId) {
        let change = (self.ground(cell).index() ^ ground.index()) as u32;
        self.0[cell.row() as usize] ^= change << (4 * cell.column());
    }

    /// The cells with this ground.
    fn cells_with(&self, ground: GroundId) -> Cells {
        const LOW_BITS: u32 = 0x1111_1111;
        Cells::from_rows(self.0.map(|row| {
            let differs = row ^ (ground.index() as u32 * LOW_BITS);
            let differs = differs | differs >> 2;
            // One bit for each tile, and then the eight of them drawn together.
            let same = !(differs | differs >> 1) & LOW_BITS;
            let same = (same | same >> 3) & 0x0303_0303;
            let same = (same | same >> 6) & 0x000f_000f;
            (same | same >> 12) as u8
        }))
    }

    /// Each ground that is among `cells`, with its share of them.
    fn grounds(&self, mut cells: Cells) -> impl Iterator<Item = (GroundId, Cells)> {
        core::iter::from_fn(move || {
            let ground = self.ground(cells.first()?);
            let own = self.cells_with(ground) & cells;
            cells = cells & !own;
            Some((ground, own))
        })
    }

    fn digest(&self, chunk: usize) -> u64 {
        let pair = |at: usize| u64::from(self.0[2 * at]) << 32 | u64::from(self.0[2 * at + 1]);
        random(random(chunk as u64, pair(0), pair(1)), pair(2), pair(3))
    }
}

/// The open grounds that some tiles have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Mix {
    /// A bit for each, by index.
    grounds: u16,
    /// That of the quickest, or the most there is if there is none.
    pub(super) lightest: Weight,
}

impl Mix {
    const NONE: Self = Self { grounds: 0, lightest: Weight::MAX };

    fn with(self, ground: GroundId, weight: Weight) -> Self {
        if weight == 0 {
            self
        } else {
            self.or(Self { grounds: 1 << ground.index(), lightest: weight })
        }
    }

    #[inline]
    fn or(self, other: Self) -> Self {
        Self { grounds: self.grounds | other.grounds, lightest: self.lightest.min(other.lightest) }
    }

    /// Whether all that is open is of one ground.
    #[inline]
    pub(super) fn is_even(self) -> bool {
        self.grounds & self.grounds.wrapping_sub(1) == 0
    }
}

/// What is derived for the whole map.
#[derive(Clone, Copy)]
pub(crate) struct Survey {
    pub(super) grid: Grid,
    /// The chunks in a row.
    width: u16,
    door_offsets: DoorOffsets,
    /// 0 for a ground that the world lacks.
    speeds: [Num; GroundId::COUNT],
    weights: [Weight; GroundId::COUNT],
    /// The tiles of each ground.
    counts: [u32; GroundId::COUNT],
    pub(super) mix: Mix,
    pub(super) top_speed: Num,
    /// The last that was given to a region.
    last_label: u32,
}

blank!(
    Survey = Survey {
        grid: Blank::BLANK,
        width: 0,
        door_offsets: Blank::BLANK,
        speeds: Blank::BLANK,
        weights: Blank::BLANK,
        counts: Blank::BLANK,
        mix: Mix { grounds: 0, lightest: 0 },
        top_speed: Num::ZERO,
        last_label: 0,
    }
);

/// What is derived for each chunk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Chunk {
    pub(super) open: Cells,
    pub(super) mix: Mix,
    pub(super) doors: Doors,
    pub(super) table: Table,
}

blank!(
    Chunk = Chunk { open: Cells::NONE, mix: Mix::NONE, doors: Blank::BLANK, table: Blank::BLANK }
);

/// Those of the doors that a chunk owns. Doors have the same label just when there is a way between
/// them. Which one depends on the order of the paintings, so no result may.
pub(super) type Labels = [u32; OWN_SLOTS];

/// A chunk's column and row among the chunks.
pub(crate) type ChunkAt = Tile;

impl Tile {
    #[inline]
    pub(super) fn chunk(self) -> ChunkAt {
        Tile::new(self.column / CHUNK_SIDE, self.row / CHUNK_SIDE)
    }

    #[inline]
    pub(super) fn cell(self) -> Cell {
        Cell::new((self.column % CHUNK_SIDE).into(), (self.row % CHUNK_SIDE).into())
    }

    #[inline]
    pub(super) fn in_chunk(chunk: ChunkAt, cell: Cell) -> Self {
        let along = |chunk: u16, cell: u32| chunk * CHUNK_SIDE + cell as u16;
        Tile::new(along(chunk.column, cell.column()), along(chunk.row, cell.row()))
    }
}

impl Rectangle {
    /// The chunks that these tiles lie in.
    pub(super) fn chunks(self) -> Self {
        Self { first: self.first.chunk(), last: self.last.chunk() }
    }

    /// The tiles of these chunks.
    pub(super) fn tiles(self) -> Self {
        Self {
            first: Tile::in_chunk(self.first, Cell::FIRST),
            last: Tile::in_chunk(self.last, Cell::LAST),
        }
    }

    pub(super) fn of_chunk(chunk: ChunkAt) -> Self {
        Self { first: chunk, last: chunk }.tiles()
    }
}

/// A map, for reading.
#[derive(Clone, Copy)]
pub(crate) struct Map<'a> {
    pub(super) survey: &'a Survey,
    tiles: &'a [Tiles],
    pub(super) chunks: &'a [Chunk],
    labels: &'a [Labels],
}

impl<'a> Columns<Shared<'a>> {
    #[inline(always)]
    pub(super) fn map(&self) -> Map<'a> {
        Map { survey: &self.survey[0], tiles: self.tiles, chunks: self.chunks, labels: self.labels }
    }
}

impl<'a> Map<'a> {
    #[inline]
    pub(super) fn grid(&self) -> &'a Grid {
        &self.survey.grid
    }

    pub(super) fn all_chunks(&self) -> Rectangle {
        self.grid().whole().chunks()
    }

    /// A chunk's place in the columns.
    #[inline]
    pub(super) fn index(&self, chunk: ChunkAt) -> usize {
        usize::from(chunk.row) * usize::from(self.survey.width) + usize::from(chunk.column)
    }

    #[inline]
    pub(super) fn chunk(&self, chunk: ChunkAt) -> &'a Chunk {
        &self.chunks[self.index(chunk)]
    }

    #[inline]
    pub(super) fn ground(&self, tile: Tile) -> GroundId {
        self.tiles[self.index(tile.chunk())].ground(tile.cell())
    }

    #[inline]
    pub(super) fn speed(&self, tile: Tile) -> Num {
        self.survey.speeds[self.ground(tile).index()]
    }

    #[inline]
    pub(super) fn weight(&self, tile: Tile) -> Weight {
        self.survey.weights[self.ground(tile).index()]
    }

    #[inline]
    fn weight_in(&self, chunk: usize, cell: Cell) -> Weight {
        self.survey.weights[self.tiles[chunk].ground(cell).index()]
    }

    #[inline]
    pub(super) fn is_open(&self, tile: Tile) -> bool {
        self.chunk(tile.chunk()).open.contains(tile.cell())
    }

    #[inline]
    pub(super) fn is_open_at(&self, at: Point) -> bool {
        self.is_open(self.grid().tile_at(at))
    }

    /// The open tiles of a chunk that are quicker than `weight`.
    pub(super) fn cells_lighter_than(&self, chunk: ChunkAt, weight: Weight) -> Cells {
        let (index, mut cells) = (self.index(chunk), Cells::NONE);
        let mut grounds = u32::from(self.chunks[index].mix.grounds);
        while grounds != 0 {
            let ground = GroundId::from_low_bits(grounds.trailing_zeros());
            if self.survey.weights[ground.index()] < weight {
                cells = cells | self.tiles[index].cells_with(ground);
            }
            grounds &= grounds - 1;
        }
        cells & self.chunks[index].open
    }

    pub(super) fn open_tiles(&self) -> u32 {
        let Survey { counts, weights, .. } = self.survey;
        counts.iter().zip(weights).filter(|&(_, &weight)| weight > 0).map(|(count, _)| count).sum()
    }

    pub(super) fn tiles_with(&self, ground: GroundId) -> u32 {
        self.survey.counts[ground.index()]
    }

    pub(super) fn open_tiles_in(&self, tiles: Rectangle) -> u32 {
        tiles
            .chunks()
            .each()
            .map(|chunk| (self.chunk(chunk).open & Cells::of(tiles, chunk)).count())
            .sum()
    }

    /// [`Layout::digest`], afresh.
    pub(super) fn digest(&self) -> u64 {
        let tiles = &self.tiles[..chunks(self.grid().columns(), self.grid().rows())];
        tiles
            .iter()
            .enumerate()
            .fold(0, |sum, (chunk, tiles)| sum.wrapping_add(tiles.digest(chunk)))
    }
}

/// Carrying a world over into a patched one.
#[cfg(feature = "alloc")]
impl crate::state::Sim<'_> {
    /// Takes the speeds of the grounds that only `patched` has. No tile has those yet.
    pub(crate) fn add_grounds_of(&mut self, patched: &crate::extension::Reader<'_>) {
        if let Some((own, other)) = self.terrain_mut().zip(patched.terrain()) {
            let speeds = own.map[0].speeds.iter_mut().zip(other.map[0].speeds);
            speeds.for_each(|(own, other)| *own = own.or(other));
        }
    }
}

#[cfg(feature = "alloc")]
impl crate::extension::Reader<'_> {
    pub(crate) fn each_chunk_of_tiles(&self, take: impl FnMut(Tiles)) {
        let chunks = self.header.used().len(super::dim::CHUNKS, super::dim::ONE);
        self.terrain().iter().flat_map(|columns| &columns.tiles[..chunks]).copied().for_each(take);
    }
}
