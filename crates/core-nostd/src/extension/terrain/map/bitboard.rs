//! Sets of a chunk's tiles, in one word.

use core::ops::{BitAnd, BitOr, Not};

use super::{CHUNK_SIDE, ChunkAt};
use crate::{extension::terrain::grid::Rectangle, wire::blank};

/// A tile's place in its chunk: eight times its row, plus its column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cell(u8);

blank!(Cell = Cell::FIRST);

impl Cell {
    pub(super) const COUNT: usize = 64;
    pub(super) const FIRST: Self = Self(0);
    pub(super) const LAST: Self = Self(63);

    #[inline]
    pub(super) const fn new(column: u32, row: u32) -> Self {
        Self((row * 8 + column) as u8)
    }

    #[inline]
    pub(super) const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }

    #[inline]
    pub(crate) const fn column(self) -> u32 {
        self.0 as u32 % 8
    }

    #[inline]
    pub(crate) const fn row(self) -> u32 {
        self.0 as u32 / 8 % 8
    }
}

/// A bit for each [`Cell`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cells(u64);

const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;

impl Cells {
    pub(super) const NONE: Self = Self(0);
    pub(super) const ALL: Self = Self(u64::MAX);

    pub(super) fn from_rows(rows: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(rows))
    }

    /// The part of `tiles` that lies in a chunk, which they overlap.
    pub(super) fn of(tiles: Rectangle, chunk: ChunkAt) -> Self {
        let Rectangle { first, last } = tiles.cut_to(Rectangle::of_chunk(chunk));
        Self::rows(first.row, last.row)
            & Self::columns_from(first.column)
            & Self::columns_to(last.column)
    }

    /// This column of the map, and those after it in its chunk.
    #[inline]
    pub(super) fn columns_from(first: u16) -> Self {
        Self(u64::from(u8::MAX << (first % CHUNK_SIDE)) * FIRST_COLUMN)
    }

    /// This column of the map, and those before it in its chunk.
    #[inline]
    pub(super) fn columns_to(last: u16) -> Self {
        Self(u64::from(u8::MAX >> (7 - last % CHUNK_SIDE)) * FIRST_COLUMN)
    }

    /// These rows of the map, which lie in one chunk.
    #[inline]
    pub(super) fn rows(first: u16, last: u16) -> Self {
        Self(u64::MAX << (8 * (first % CHUNK_SIDE)) & u64::MAX >> (56 - 8 * (last % CHUNK_SIDE)))
    }

    /// The rows that have any of these.
    #[inline]
    pub(super) fn rows_in_use(mut self) -> impl Iterator<Item = u32> {
        core::iter::from_fn(move || {
            self.first().map(Cell::row).inspect(|row| self.0 &= !(0xff << (8 * row)))
        })
    }

    #[inline]
    pub(crate) fn contains(self, cell: Cell) -> bool {
        self.0 >> cell.index() & 1 == 1
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn count(self) -> u32 {
        self.0.count_ones()
    }

    #[inline]
    pub(super) fn first(self) -> Option<Cell> {
        (!self.is_empty()).then(|| Cell(self.0.trailing_zeros() as u8))
    }

    /// A bit for each column.
    #[inline]
    pub(super) fn row(self, row: u32) -> u8 {
        (self.0 >> (8 * row)) as u8
    }

    /// A bit for each row.
    pub(super) fn column(self, column: u32) -> u8 {
        // The product has a copy of each of the eight bits in its top byte.
        ((self.0 >> column & FIRST_COLUMN).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    }

    /// Where a straight step from any of these leads, and where a diagonal one does. That needs both
    /// tiles beside it to be open too.
    #[inline(always)]
    pub(super) fn steps(self, Self(open): Self) -> [Self; 2] {
        let east = |cells: u64| cells << 1 & !FIRST_COLUMN & open;
        let west = |cells: u64| (cells & !FIRST_COLUMN) >> 1 & open;
        let (to_east, to_west) = (east(self.0), west(self.0));
        let (to_south, to_north) = (self.0 << 8 & open, self.0 >> 8 & open);
        let diagonal = to_east << 8 & east(to_south)
            | to_west << 8 & west(to_south)
            | to_east >> 8 & east(to_north)
            | to_west >> 8 & west(to_north);
        [Self(to_east | to_west | to_south | to_north), Self(diagonal)]
    }

    /// Those of these that can be reached from `from` without leaving them.
    #[inline]
    pub(super) fn part_with(self, from: Cell) -> Self {
        let mut part = if self == Self::ALL { self } else { Self::from(from) & self };
        while part != self {
            let grown = part | part.steps(self)[0];
            if core::mem::replace(&mut part, grown) == grown {
                break;
            }
        }
        part
    }

    #[inline]
    pub(crate) fn each(mut self) -> impl Iterator<Item = Cell> {
        core::iter::from_fn(move || self.first().inspect(|_| self.0 &= self.0 - 1))
    }
}

impl From<Cell> for Cells {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self(1 << cell.index())
    }
}

impl BitAnd for Cells {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Cells {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Cells {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}
