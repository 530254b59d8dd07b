//! How tiles lie in the world.

use core::ops::RangeInclusive;

use crate::{
    Num, Point,
    number::Square,
    random,
    wire::{blank, plain_data, record, wire_enum},
};

/// The most tiles along a side of a map.
pub const LONGEST_SIDE: u16 = 4096;

/// The straight steps: east, south, west and north. Each diagonal one is the sum of two that follow
/// each other.
pub(super) static STEPS: [[i16; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

record! {
    /// A tile, counted from the corner of the world at 0, 0.
    #[derive(Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    #[cfg_attr(feature = "defmt", derive(defmt::Format))]
    pub struct Tile {
        /// Along x.
        pub column: u16,
        /// Along y.
        pub row: u16,
    }
}

impl Tile {
    /// The tile in this column and row.
    pub const fn new(column: u16, row: u16) -> Self {
        Self { column, row }
    }

    /// The tile so many columns and rows on. One before the first is past the last of any map.
    #[inline(always)]
    pub(super) fn moved(self, [across, down]: [i16; 2]) -> Self {
        Self::new(self.column.wrapping_add_signed(across), self.row.wrapping_add_signed(down))
    }

    /// How many columns and rows apart they are.
    pub(super) fn sides_to(self, other: Self) -> [u16; 2] {
        [self.column.abs_diff(other.column), self.row.abs_diff(other.row)]
    }

    /// How many straight or diagonal steps apart they are.
    pub(super) fn steps_to(self, other: Self) -> u16 {
        let [across, down] = self.sides_to(other);
        across.max(down)
    }
}

plain_data! {
    /// Some tiles, given by places in the world.
    #[non_exhaustive]
    pub enum Area {
        /// The tile with this place in it.
        At(Point),
        /// The tiles whose centres lie in the rectangle with these opposite corners, or on its edge.
        Within(Point, Point),
    }
}

blank!(Area = Area::At(Point::BLANK));
wire_enum!(Area {
    0 => At(at: Point),
    1 => Within(from: Point, to: Point),
});

impl Area {
    pub(super) fn corners(self) -> [Point; 2] {
        match self {
            Self::At(at) => [at, at],
            Self::Within(one, other) => [one, other],
        }
    }
}

/// The tiles from one corner to the other, or likewise chunks.
#[derive(Clone, Copy)]
pub(crate) struct Rectangle {
    pub(super) first: Tile,
    pub(super) last: Tile,
}

impl Rectangle {
    /// The smallest with both in it.
    pub(super) fn around(one: Tile, other: Tile) -> Self {
        Self {
            first: Tile::new(one.column.min(other.column), one.row.min(other.row)),
            last: Tile::new(one.column.max(other.column), one.row.max(other.row)),
        }
    }

    /// With so many more on each side, as far as `bounds` reaches.
    pub(super) fn grown(self, by: u16, bounds: Self) -> Self {
        let Self { first, last } = self;
        Self {
            first: Tile::new(first.column.saturating_sub(by), first.row.saturating_sub(by)),
            last: Tile::new(last.column.saturating_add(by), last.row.saturating_add(by)),
        }
        .cut_to(bounds)
    }

    /// It may be empty then.
    pub(super) fn cut_to(self, Self { first, last }: Self) -> Self {
        Self {
            first: Tile::new(self.first.column.max(first.column), self.first.row.max(first.row)),
            last: Tile::new(self.last.column.min(last.column), self.last.row.min(last.row)),
        }
    }

    pub(super) fn is_empty(self) -> bool {
        self.first.column > self.last.column || self.first.row > self.last.row
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        !self.cut_to(other).is_empty()
    }

    pub(super) fn contains(self, tile: Tile) -> bool {
        self.overlaps(Self { first: tile, last: tile })
    }

    /// Row by row.
    pub(super) fn each(self) -> impl Iterator<Item = Tile> + Clone {
        let first = Some(self.first).filter(|_| !self.is_empty());
        core::iter::successors(first, move |tile| match tile.column < self.last.column {
            true => Some(Tile::new(tile.column + 1, tile.row)),
            false => (tile.row < self.last.row).then(|| Tile::new(self.first.column, tile.row + 1)),
        })
    }
}

/// A place on the map, in 65536ths of a tile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Place {
    pub(super) x: i32,
    pub(super) y: i32,
}

impl Place {
    pub(super) const TILE: i32 = 1 << 16;

    pub(super) fn tile(self) -> Tile {
        Tile::new((self.x >> 16) as u16, (self.y >> 16) as u16)
    }

    pub(super) fn square_to(self, other: Self) -> Square {
        Square::of_sides(self.x.abs_diff(other.x), self.y.abs_diff(other.y))
    }

    /// The square of the way to the nearest place in `tiles`.
    pub(super) fn square_to_any(self, tiles: Rectangle) -> Square {
        let nearest = |own: i32, first: u16, last: u16| {
            own.max(i32::from(first) * Self::TILE).min((i32::from(last) + 1) * Self::TILE)
        };
        self.square_to(Self {
            x: nearest(self.x, tiles.first.column, tiles.last.column),
            y: nearest(self.y, tiles.first.row, tiles.last.row),
        })
    }
}

/// How a world is divided into tiles. Its far edges belong to the last tiles, and may cut them short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    size: Point,
    tile_side: u16,
    columns: u16,
    rows: u16,
}

blank!(Grid = Grid { size: Point::BLANK, tile_side: 0, columns: 0, rows: 0 });

impl Grid {
    /// That of a world of this size, unless a side would have no tile or more than [`LONGEST_SIDE`].
    pub fn new(size: Point, tile_side: u16) -> Option<Self> {
        let count = |side: Num| {
            let units = u32::try_from(side.to_bits()).ok()?.div_ceil(1 << 16);
            let tiles = (units + u32::from(tile_side.checked_sub(1)?)) / u32::from(tile_side);
            Some(tiles as u16).filter(|tiles| (1..=LONGEST_SIDE).contains(tiles))
        };
        Some(Self { size, tile_side, columns: count(size.x)?, rows: count(size.y)? })
    }

    /// The side of a tile, in units.
    pub const fn tile_side(&self) -> u16 {
        self.tile_side
    }

    /// The tiles along x.
    pub const fn columns(&self) -> u16 {
        self.columns
    }

    /// The tiles along y.
    pub const fn rows(&self) -> u16 {
        self.rows
    }

    /// The tile with this place in it, or for a place outside the world the nearest.
    #[inline]
    pub fn tile_at(&self, at: Point) -> Tile {
        self.place(at).tile()
    }

    /// The middle of a tile, or of the part of it that is inside the world.
    #[inline]
    pub fn centre(&self, tile: Tile) -> Point {
        Point { x: self.middle(tile.column, self.size.x), y: self.middle(tile.row, self.size.y) }
    }

    /// The tiles of an area, row by row.
    pub fn tiles(&self, area: Area) -> impl Iterator<Item = Tile> + Clone + use<> {
        self.rectangle(area).each()
    }

    #[inline]
    fn middle(&self, tile: u16, side: Num) -> Num {
        let (tile_side, side) = (i64::from(self.tile_side) << 16, i64::from(side.to_bits()));
        let start = (i64::from(tile) * tile_side).min(side);
        Num::from_bits(((start + (start + tile_side).min(side)) >> 1) as i32)
    }

    #[inline]
    pub(super) fn place(&self, at: Point) -> Place {
        let along = |at: Num, tiles: u16| {
            let scaled = at.to_bits().max(0) as u32 / u32::from(self.tile_side.max(1));
            (scaled as i32).min(i32::from(tiles) * Place::TILE - 1)
        };
        Place { x: along(at.x, self.columns), y: along(at.y, self.rows) }
    }

    #[inline]
    pub(super) fn place_of(&self, tile: Tile) -> Place {
        if tile.column + 1 < self.columns && tile.row + 1 < self.rows {
            let middle = |tile: u16| i32::from(tile) * Place::TILE + Place::TILE / 2;
            return Place { x: middle(tile.column), y: middle(tile.row) };
        }
        self.place(self.centre(tile))
    }

    pub(super) fn digest(&self) -> u64 {
        random(self.size.x.to_bits() as u64, self.size.y.to_bits() as u64, self.tile_side.into())
    }

    pub(super) fn contains(&self, at: Point) -> bool {
        at.is_inside(self.size)
    }

    pub(super) fn whole(&self) -> Rectangle {
        Rectangle { first: Tile::new(0, 0), last: Tile::new(self.columns - 1, self.rows - 1) }
    }

    /// So many columns and rows from the tile with `at` in it on, if all are on the map.
    pub(super) fn footprint(&self, at: Point, [columns, rows]: [u16; 2]) -> Option<Rectangle> {
        let first = self.tile_at(at);
        let last = |first: u16, count: u16| first.checked_add(count.checked_sub(1)?);
        let last = Tile::new(last(first.column, columns)?, last(first.row, rows)?);
        self.whole().contains(last).then_some(Rectangle { first, last })
    }

    /// The centres of the first and the last of so many columns and rows, from the tile `at` a place
    /// on. `None` if they do not all lie on the map.
    #[doc(hidden)]
    pub fn corners_from(&self, at: Point, size: [u16; 2]) -> Option<[Point; 2]> {
        self.footprint(at, size).map(|tiles| [tiles.first, tiles.last].map(|it| self.centre(it)))
    }

    /// It may be empty.
    pub(super) fn rectangle(&self, area: Area) -> Rectangle {
        let [one, other] = area.corners();
        let touched = Rectangle::around(self.tile_at(one), self.tile_at(other));
        if matches!(area, Area::At(_)) {
            return touched;
        }
        let with_centres = |first: u16, last: u16, ends: [Num; 2], side| -> RangeInclusive<u16> {
            let first = first + u16::from(self.middle(first, side) < ends[0].min(ends[1]));
            let is_short = self.middle(last, side) > ends[0].max(ends[1]);
            last.checked_sub(is_short.into()).map_or(first + 1..=first, |last| first..=last)
        };
        let Rectangle { first, last } = touched;
        let columns = with_centres(first.column, last.column, [one.x, other.x], self.size.x);
        let rows = with_centres(first.row, last.row, [one.y, other.y], self.size.y);
        Rectangle {
            first: Tile::new(*columns.start(), *rows.start()),
            last: Tile::new(*columns.end(), *rows.end()),
        }
    }
}
