//! A map as a plain list of tiles.

use thorp_core::{
    BuildError, Builder, Capacity, Num, Point, Setup, Storage, View,
    terrain::{Area, Grid, GroundId, Tile},
};

use super::line;

/// How far the entrance of a site may be from it, in tiles.
const ENTRANCE_TILES: f64 = 8.0;

/// A map with nothing derived from it. Each answer looks at the tiles afresh.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    size: Point,
    grid: Grid,
    /// Row by row.
    grounds: Vec<GroundId>,
    speeds: [Option<Num>; GroundId::COUNT],
}

impl Chart {
    /// All grass, with the built-in grounds.
    pub fn new(size: Point, tile_side: u16) -> Self {
        let grid = Grid::new(size, tile_side).expect("a size that tiles can cover");
        let built_in = [Num::ONE, Num::ratio(3, 2), Num::ratio(1, 2), Num::ZERO, Num::ZERO];
        let tiles = usize::from(grid.columns()) * usize::from(grid.rows());
        let speeds = std::array::from_fn(|ground| built_in.get(ground).copied());
        Self { size, grid, grounds: vec![GroundId::GRASS; tiles], speeds }
    }

    /// That of a world, if it has terrain.
    pub fn of(view: View<'_>) -> Option<Self> {
        let terrain = view.terrain()?;
        let mut chart = Self::new(view.size(), terrain.grid().tile_side());
        terrain.grounds().for_each(|(ground, speed)| chart.set_speed(ground, speed));
        chart.fill(|tile| terrain.ground_of(tile));
        Some(chart)
    }

    /// `setup`, with this size and these tiles.
    pub fn shape(&self, setup: Setup) -> Setup {
        setup.size(self.size).with_terrain(self.grid.tile_side())
    }

    /// `capacity`, with room for it.
    pub fn make_room(&self, capacity: Capacity) -> Capacity {
        capacity.with_terrain(self.grid.columns(), self.grid.rows())
    }

    /// Gives its grounds and tiles to a world of its [shape](Self::shape).
    pub fn lay_out<S: Storage>(&self, build: &mut Builder<'_, S>) -> Result<(), BuildError> {
        for (ground, speed) in (0..).map_while(GroundId::from_index).zip(self.speeds) {
            speed.map_or(Ok(()), |speed| build.ground(ground, speed))?;
        }
        build.map(|tile| self.ground(tile))
    }

    /// The size of its world.
    pub fn size(&self) -> Point {
        self.size
    }

    /// How its tiles lie.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Every tile, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let columns = self.grid.columns();
        (0..self.grid.rows()).flat_map(move |row| (0..columns).map(move |it| Tile::new(it, row)))
    }

    pub(super) fn index(&self, tile: Tile) -> usize {
        usize::from(tile.row) * usize::from(self.grid.columns()) + usize::from(tile.column)
    }

    /// The ground of a tile.
    pub fn ground(&self, tile: Tile) -> GroundId {
        self.grounds[self.index(tile)]
    }

    /// The speed of a tile's ground.
    pub fn speed(&self, tile: Tile) -> f64 {
        self.speeds[self.ground(tile).index()].expect("a known ground").to_f64()
    }

    /// Whether an agent can be on a tile.
    pub fn is_open(&self, tile: Tile) -> bool {
        self.speed(tile) > 0.0
    }

    /// Whether an agent can be at a place.
    pub fn is_open_at(&self, at: Point) -> bool {
        self.is_open(self.grid.tile_at(at))
    }

    /// Adds a ground, or changes its speed.
    pub fn set_speed(&mut self, ground: GroundId, speed: Num) {
        self.speeds[ground.index()] = Some(speed);
    }

    /// Gives a tile a ground.
    pub fn set(&mut self, tile: Tile, ground: GroundId) {
        let index = self.index(tile);
        self.grounds[index] = ground;
    }

    /// Gives each tile the ground that `ground_of` has for it, if any.
    pub fn fill(&mut self, mut ground_of: impl FnMut(Tile) -> Option<GroundId>) {
        for (tile, ground) in self.tiles().zip(&mut self.grounds) {
            *ground = ground_of(tile).unwrap_or(*ground);
        }
    }

    /// Paints an area, and counts the tiles that change.
    pub fn paint(&mut self, ground: GroundId, area: Area) -> u32 {
        let is_between =
            |own: Num, one: Num, other: Num| one.min(other) <= own && own <= one.max(other);
        let mut changed = 0;
        for tile in self.tiles() {
            let centre = self.grid.centre(tile);
            let is_in_area = match area {
                Area::At(at) => tile == self.grid.tile_at(at),
                Area::Within(a, b) => {
                    is_between(centre.x, a.x, b.x) && is_between(centre.y, a.y, b.y)
                }
                _ => panic!("{area:?} is new"),
            };
            if is_in_area && self.ground(tile) != ground {
                self.set(tile, ground);
                changed += 1;
            }
        }
        changed
    }

    /// Whether a straight move touches no blocked tile, and passes between no two at a corner.
    pub fn allows_move(&self, from: Point, to: Point) -> bool {
        line::is_clear(self.grid, |tile| self.is_open(tile), from, to)
    }

    /// Whether `found` is the centre of an open tile, and no other is nearer to `at`.
    pub fn is_nearest_open(&self, at: Point, found: Point) -> bool {
        let is_centre = found == self.grid.centre(self.grid.tile_at(found));
        let is_nearest = distance(at, found) <= self.distance_to_open(at) + self.rounding();
        is_centre && self.is_open_at(found) && is_nearest
    }

    /// Whether `found` is the entrance of a site at this place.
    pub fn is_entrance(&self, site: Point, found: Option<Point>) -> bool {
        let most = ENTRANCE_TILES * f64::from(self.grid.tile_side());
        match found {
            _ if self.is_open_at(site) => found == Some(site),
            Some(found) => {
                self.is_nearest_open(site, found) && distance(site, found) <= most + self.rounding()
            }
            None => self.distance_to_open(site) > most - self.rounding(),
        }
    }

    fn distance_to_open(&self, at: Point) -> f64 {
        let open = self.tiles().filter(|&tile| self.is_open(tile));
        open.map(|tile| distance(at, self.grid.centre(tile))).fold(f64::INFINITY, f64::min)
    }

    /// Places count in 65536ths of a tile, and the far edges as one of those further in.
    fn rounding(&self) -> f64 {
        4.0 * f64::from(self.grid.tile_side()) / 65_536.0
    }
}

/// The distance by air, unrounded.
pub fn distance(from: Point, to: Point) -> f64 {
    let (across, down) = (to.x.to_f64() - from.x.to_f64(), to.y.to_f64() - from.y.to_f64());
    (across * across + down * down).sqrt()
}
