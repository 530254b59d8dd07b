//! The straight line, and whether a quicker ground is near enough to be worth a search.

use crate::extension::terrain::{
    Tile,
    grid::{Place, Rectangle},
    ground::{Cost, TILE_LENGTH, Weight},
    map::{Clearance, Map, cost_of},
};

/// A line is taken with no search if no way can save more than one part in so many of its time.
const NEGLIGIBLE: Cost = 14;

/// A ground counts as quicker than a line if it is so by one part in so many.
const HARDLY_QUICKER: u32 = 64;

/// A clear line that is not [ideal](Map::is_ideal).
#[derive(Clone, Copy)]
pub(super) enum Line {
    GoodEnough(Cost),
    /// Another way may cost less, but none less than `floor`.
    Beatable {
        cost: Cost,
        floor: Cost,
    },
}

impl Map<'_> {
    /// The mean weight of the line's ground, with 16 fraction bits. It is `None` unless the line is clear.
    #[inline]
    pub(super) fn line_weight(&self, from: Place, to: Place) -> Option<u32> {
        Some(self.mean_weight(from, to, self.mix_along(from, to, Clearance::ROUTE)?))
    }

    /// Whether a line of that `weight` is all over the quickest ground of the map.
    pub(super) fn is_ideal(&self, weight: u32) -> bool {
        weight == u32::from(self.survey.mix.lightest) << 16
    }

    pub(super) fn judge_line(&self, from: Place, to: Place, weight: u32) -> Line {
        let length = from.square_to(to).wide_root();
        let cost = cost_of(length, weight);
        let is_negligible = |floor: Cost| floor >= cost - cost / NEGLIGIBLE;
        let mut floor = cost_of(length, u32::from(self.survey.mix.lightest) << 16);
        if !is_negligible(floor) {
            let slow = ((weight - weight / HARDLY_QUICKER) >> 16) as Weight;
            floor += self.least_lost(Frame::new(from, to, length), slow);
        }
        if is_negligible(floor) { Line::GoodEnough(cost) } else { Line::Beatable { cost, floor } }
    }

    /// The least that any way loses against the line, were that all on the map's quickest ground.
    ///
    /// A way is no quicker than `slow` until it first gets to a quicker tile, and after it leaves the
    /// last. In between it gains on its goal no faster than the quickest ground lets it. So what it loses
    /// at one end does not depend on the other.
    fn least_lost(&self, frame: Frame, slow: Weight) -> Cost {
        let loss = Loss::new(slow, self.survey.mix.lightest);
        let ends = [frame.from.tile(), frame.to.tile()];
        let near = Rectangle::around(ends[0], ends[1])
            .grown((frame.length / 2 / STEPS_A_TILE) as u16 + 1, self.grid().whole());
        let mut least = [loss.sideways(frame.length / 2); 2];
        let mut look_in = |chunk| {
            let first = frame.of(Rectangle::of_chunk(chunk).first);
            let at = |halves: [u32; 2]| {
                frame.moved(first, halves.map(|it| i64::from(it) * STEPS_A_TILE / 2))
            };
            let mut cells = None;
            for (end, least) in least.iter_mut().enumerate() {
                let lost = |[along, beside]: [i64; 2], radius| {
                    loss.within(
                        radius,
                        [if end == 0 { along } else { frame.length - along }, beside],
                    )
                };
                if lost(at([7, 7]), 5 * STEPS_A_TILE) < *least {
                    let cells =
                        cells.get_or_insert_with(|| self.cells_lighter_than(chunk, slow)).each();
                    let places = cells.map(|cell| at([2 * cell.column(), 2 * cell.row()]));
                    *least = places
                        .fold(*least, |least, place| least.min(lost(place, STEPS_A_TILE / 3)));
                }
            }
        };
        // What is found at the ends rules most of the others out.
        let ends = ends.map(Tile::chunk);
        ends.into_iter()
            .filter(|&chunk| self.chunk(chunk).mix.lightest < slow)
            .for_each(&mut look_in);
        let Rectangle { first, last } = near.chunks();
        for row in first.row..last.row + 1 {
            let chunks = &self.chunks[self.index(Tile::new(first.column, row))
                ..=self.index(Tile::new(last.column, row))];
            for (column, chunk) in (first.column..).zip(chunks) {
                if chunk.mix.lightest < slow && !ends.contains(&Tile::new(column, row)) {
                    look_in(Tile::new(column, row));
                }
            }
        }
        ((least[0] + least[1]) * i64::from(TILE_LENGTH) / (STEPS_A_TILE * ONE)) as Cost
    }
}

/// Lengths here are in these, and sines and cosines in parts of [`ONE`].
const STEPS_A_TILE: i64 = 256;
const ONE: i64 = 1 << 14;

/// Places as seen from a line: how far along it they are, and how far beside it.
struct Frame {
    from: Place,
    to: Place,
    length: i64,
    direction: [i64; 2],
}

impl Frame {
    const PLACES_A_STEP: i64 = Place::TILE as i64 / STEPS_A_TILE;

    fn new(from: Place, to: Place, length: i64) -> Self {
        let direction =
            [to.x - from.x, to.y - from.y].map(|side| i64::from(side) * ONE / length.max(1));
        Self { from, to, length: length / Self::PLACES_A_STEP, direction }
    }

    /// Its centre.
    fn of(&self, tile: Tile) -> [i64; 2] {
        let side = |tile: u16, from: i32| {
            i64::from(tile) * STEPS_A_TILE + STEPS_A_TILE / 2
                - i64::from(from) / Self::PLACES_A_STEP
        };
        self.moved([0; 2], [side(tile.column, self.from.x), side(tile.row, self.from.y)])
    }

    #[inline(always)]
    fn moved(&self, [along, beside]: [i64; 2], [x, y]: [i64; 2]) -> [i64; 2] {
        let [cosine, sine] = self.direction;
        [
            along + ((x * cosine + y * sine) >> ONE.ilog2()),
            beside + ((y * cosine - x * sine) >> ONE.ilog2()),
        ]
    }
}

/// What it loses to walk slowly to a place, against gaining as much on the goal at the top speed.
///
/// A distance is at least its part in any direction, so four directions stand in for a root. Each
/// gives the loss for a step along the line and for one beside it.
struct Loss([[i64; 2]; 4]);

impl Loss {
    fn new(slow: Weight, quickest: Weight) -> Self {
        // The cosines and sines of 0, 22.5, 48 and 90 degrees. At 48 a way best joins a road.
        const DIRECTIONS: [[i64; 2]; 4] = [[ONE, 0], [15_137, 6_269], [10_922, 12_211], [0, ONE]];
        let (slow, quickest) = (i64::from(slow), i64::from(quickest));
        Self(DIRECTIONS.map(|[cosine, sine]| [slow * cosine - quickest * ONE, slow * sine]))
    }

    /// No place that is so far from the line loses less.
    fn sideways(&self, beside: i64) -> i64 {
        let [[ahead, _], .., [behind, across]] = self.0;
        (ahead + ahead * (-behind / ONE) / (across / ONE)) * beside
    }

    /// The least for any place within `radius` of this one.
    #[inline(always)]
    fn within(&self, radius: i64, [along, beside]: [i64; 2]) -> i64 {
        self.0.iter().fold(0, |most, &[a_step_along, a_step_beside]| {
            most.max(
                a_step_along * along - a_step_along.abs() * radius
                    + a_step_beside * (beside.abs() - radius),
            )
        })
    }
}
