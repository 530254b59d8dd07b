//! Random maps, and random places on them.

use thorp_core::{
    Num, Point,
    terrain::{GroundId, Tile},
};

use super::Chart;
use crate::fuzzing::Dice;

/// How the blocked tiles of a random map lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacles {
    /// A tenth of the tiles, each on its own.
    Sparse,
    /// So many that the map nearly falls apart, with many that meet at a corner.
    Dense,
    /// Corridors from one to three tiles wide.
    Maze,
    /// Rooms, of which some have no door.
    Rooms,
    /// Round lakes, some with a middle that is too far out for an entrance.
    Lakes,
}

impl Obstacles {
    /// All of them.
    pub const ALL: [Self; 5] = [Self::Sparse, Self::Dense, Self::Maze, Self::Rooms, Self::Lakes];
}

/// What the open tiles of a random map are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Only grass.
    Grass,
    /// Roads and patches of mud.
    RoadsAndMud,
    /// Those, and patches of grounds of its own, from a fifth to four times as fast as grass.
    Patchwork,
    /// Those, and patches of the slowest and the fastest ground that there can be.
    Extremes,
}

impl Surface {
    /// All of them.
    pub const ALL: [Self; 4] = [Self::Grass, Self::RoadsAndMud, Self::Patchwork, Self::Extremes];
}

impl Chart {
    /// Draws a random map over the grass. At least one tile stays open.
    pub fn landscaped(mut self, obstacles: Obstacles, surface: Surface, dice: &mut Dice) -> Self {
        self.lay_surface(surface, dice);
        let spared = self.random_tile(dice);
        let ground = self.ground(spared);
        match obstacles {
            Obstacles::Sparse => self.fill(|_| dice.percent(10).then_some(GroundId::WALL)),
            Obstacles::Dense => self.fill(|_| dice.percent(33).then_some(GroundId::WALL)),
            Obstacles::Maze => self.build_maze(dice),
            Obstacles::Rooms => self.build_rooms(dice),
            Obstacles::Lakes => self.scatter(GroundId::WATER, 11, dice),
        }
        self.set(spared, ground);
        self
    }

    /// Any place in its world. Many are on the edge or corner of a tile, or a step beside one.
    pub fn random_place(&self, dice: &mut Dice) -> Point {
        let (tile, side) = (self.random_tile(dice), i64::from(self.grid().tile_side()) << 16);
        let mut along = |tile: u16, end: Num| {
            let anywhere = i64::from(dice.below(side as u32));
            let within = dice.pick(&[0, 0, 1, side / 2, side - 1, side, anywhere, anywhere]);
            Num::from_bits((i64::from(tile) * side + within).min(end.to_bits().into()) as i32)
        };
        Point { x: along(tile.column, self.size().x), y: along(tile.row, self.size().y) }
    }

    /// Likewise, on an open tile.
    pub fn random_open_place(&self, dice: &mut Dice) -> Point {
        std::iter::repeat_with(|| self.random_place(dice))
            .find(|&place| self.is_open_at(place))
            .expect("no end of places")
    }

    fn random_tile(&self, dice: &mut Dice) -> Tile {
        let [column, row] = self.sides().map(|side| dice.below(side.into()) as u16);
        Tile::new(column, row)
    }

    fn sides(&self) -> [u16; 2] {
        [self.grid().columns(), self.grid().rows()]
    }

    fn lay_surface(&mut self, surface: Surface, dice: &mut Dice) {
        let own_speeds = match surface {
            Surface::Grass => return,
            Surface::RoadsAndMud => vec![],
            Surface::Patchwork => (0..3).map(|_| Num::ratio(dice.within(20..=400), 100)).collect(),
            Surface::Extremes => vec![GroundId::SLOWEST, GroundId::FASTEST],
        };
        self.scatter(GroundId::MUD, 5, dice);
        // From the last, so that there are gaps among the grounds.
        for (index, speed) in (0..GroundId::COUNT).rev().zip(own_speeds) {
            let ground = GroundId::from_index(index).expect("an index below the count");
            self.set_speed(ground, speed);
            self.scatter(ground, 3, dice);
        }
        for _ in 0..dice.within(1..=3) {
            let crossing = self.random_tile(dice);
            let is_on_road =
                |tile: Tile| tile.column == crossing.column || tile.row == crossing.row;
            self.fill(|tile| is_on_road(tile).then_some(GroundId::ROAD));
        }
    }

    /// Round patches, that cover about a quarter of the map or less.
    fn scatter(&mut self, ground: GroundId, widest_radius: u32, dice: &mut Dice) {
        let [columns, rows] = self.sides().map(u32::from);
        let widest_radius = widest_radius.min(columns.min(rows) / 3);
        for _ in 0..=columns * rows / (6 * widest_radius * widest_radius + 60) {
            let (middle, radius) = (self.random_tile(dice), dice.below(widest_radius + 1));
            let square = |own: u16, other: u16| u32::from(own.abs_diff(other)).pow(2);
            self.fill(|tile| {
                let square = square(tile.column, middle.column) + square(tile.row, middle.row);
                (square <= radius * radius).then_some(ground)
            });
        }
    }

    /// Cells with walls between them, and a way from each to the one before it or above it.
    fn build_maze(&mut self, dice: &mut Dice) {
        let (pitch, seed) = (dice.within(2..=4) as u16, dice.bits());
        self.fill(|tile| {
            let [column, row] = [tile.column / pitch, tile.row / pitch];
            let mut dice = Dice::new(seed, u64::from(column) << 16 | u64::from(row));
            let opens_up = column == 0 || (row > 0 && dice.percent(50));
            let is_wall = match [tile.column % pitch == 0, tile.row % pitch == 0] {
                [true, true] => true,
                [true, false] => opens_up,
                [false, true] => !opens_up,
                [false, false] => false,
            };
            is_wall.then_some(GroundId::WALL)
        });
    }

    fn build_rooms(&mut self, dice: &mut Dice) {
        let pitch = dice.within(5..=12) as u16;
        self.fill(|tile| {
            let is_wall = (tile.column + 1) % pitch == 0 || (tile.row + 1) % pitch == 0;
            (is_wall && dice.below(pitch.into()) > 0).then_some(GroundId::WALL)
        });
    }
}
