//! What 5 by 5 LEDs can show: the village from above, a gauge, and a cross.

use thorp_core::{AgentId, Num, Point, View};

const SIDE: usize = 5;
const FULL: u8 = 9;

/// Brightnesses from 0 to 9, in rows from the top.
pub type Picture = [[u8; SIDE]; SIDE];

pub const CROSS: Picture = [
    [FULL, 0, 0, 0, FULL],
    [0, FULL, 0, FULL, 0],
    [0, 0, FULL, 0, 0],
    [0, FULL, 0, FULL, 0],
    [FULL, 0, 0, 0, FULL],
];

/// The more living agents a cell has, the brighter it is. That of the `picked` one is lit or dark.
pub fn village(world: &View<'_>, picked: Option<AgentId>, is_lit: bool) -> Picture {
    // Nodes and homes stay put, so the picture does not shift as agents walk.
    let mut area = Area::EMPTY;
    world.nodes().for_each(|node| area.include(node.position()));
    world.agents().for_each(|agent| area.include(agent.home()));

    let (mut crowds, mut picked_cell) = ([[0u8; SIDE]; SIDE], None);
    for agent in world.agents() {
        if agent.is_alive() {
            let [x, y] = area.cell(agent.position());
            crowds[y][x] = crowds[y][x].saturating_add(1);
            picked_cell = picked_cell.or((picked == Some(agent.id())).then_some([x, y]));
        }
    }
    crowds.as_flattened_mut().iter_mut().for_each(|cell| *cell = brightness(*cell));
    if let Some([x, y]) = picked_cell {
        crowds[y][x] = if is_lit { FULL } else { 0 };
    }
    crowds
}

fn brightness(agents: u8) -> u8 {
    match agents {
        0 => 0,
        1 => 4,
        2..=3 => 6,
        _ => 8,
    }
}

/// One LED for each 4%, rounded up, in rows from the bottom.
pub fn gauge(percent: u8) -> Picture {
    let mut picture = Picture::default();
    for led in 0..usize::from(percent.min(100).div_ceil(4)) {
        picture[SIDE - 1 - led / SIDE][led % SIDE] = FULL;
    }
    picture
}

/// The part of the world that is shown, in whole units.
struct Area {
    least: [i32; 2],
    most: [i32; 2],
}

impl Area {
    const EMPTY: Self = Self { least: [i32::MAX; 2], most: [i32::MIN; 2] };

    fn include(&mut self, place: Point) {
        for (axis, at) in whole_units(place).into_iter().enumerate() {
            self.least[axis] = self.least[axis].min(at);
            self.most[axis] = self.most[axis].max(at);
        }
    }

    /// The column and the row of a place. One outside is shown at the edge.
    fn cell(&self, place: Point) -> [usize; 2] {
        [0, 1].map(|axis| {
            let (least, most) = (self.least[axis], self.most[axis]);
            let along = whole_units(place)[axis].min(most).max(least) - least;
            // By the middle of its unit, so that an area of one unit is in the middle.
            (2 * along + 1) as usize * SIDE / (2 * (most - least + 1)) as usize
        })
    }
}

fn whole_units(place: Point) -> [i32; 2] {
    [place.x, place.y].map(|side| side.to_bits() / Num::ONE.to_bits())
}
