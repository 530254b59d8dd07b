//! Where the things of one entry stand: at a point, in a rectangle, or in a cluster.

use thorp_core::{Num, Point, Table, random};

use super::{
    field::{Fields, Result},
    values::Vocabulary,
};

pub(super) const KEYS: &[&str] = &["at", "count", "within", "around", "spread"];

/// Draws for a member of a cluster that fall outside the world, before it is put on the edge.
const MOST_DRAWS: u64 = 16;

#[derive(Clone, Copy, Debug)]
enum Shape {
    At(Point),
    Within([Point; 2]),
    Around { centre: Point, spread: Num },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    shape: Shape,
    /// `None` for a single thing, which has its entry's name without a number.
    pub(super) group_size: Option<u32>,
    /// Each entry draws its own numbers, so that changing one moves no other.
    stream: u64,
}

impl Vocabulary<'_> {
    /// The placement of entry `index` of the list for `table`.
    pub(super) fn placement(
        &self,
        entry: &Fields<'_>,
        table: Table,
        index: usize,
    ) -> Result<Placement> {
        let group_size = entry.read("count", |count| count.count_of(table))?;
        let shape = match (entry.get("at"), entry.get("within"), entry.get("around")) {
            (Some(at), None, None) => Shape::At(self.point(&at)?),
            (None, Some(within), None) => match within.list().as_slice() {
                [first, second] if first.value.is_array() => {
                    Shape::Within([self.point(first)?, self.point(second)?])
                }
                _ => return Err(within.expected("two corners such as [[0, 0], [16, 16]]")),
            },
            (None, None, Some(around)) => Shape::Around {
                centre: self.point(&around)?,
                spread: entry.require("spread")?.amount()?,
            },
            _ => {
                return Err(entry.error(
                    "give exactly one of `at`, `within` and `around`, such as at = [10, 10]",
                ));
            }
        };
        if let (Some(spread), Shape::At(_) | Shape::Within(_)) = (entry.get("spread"), shape) {
            return Err(spread.error("it goes with `around`"));
        }
        // Past the ids that the world's own dice use.
        let stream = 1 << 63 | (table as u64) << 48 | index as u64;
        Ok(Placement { shape, group_size, stream })
    }
}

impl Placement {
    pub(super) fn count(&self) -> u32 {
        self.group_size.unwrap_or(1)
    }

    /// The places, which are the same on every system.
    pub(super) fn points(&self, seed: u64, size: Point) -> impl Iterator<Item = Point> {
        (0..u64::from(self.count())).map(move |member| {
            let draw = |attempt: u64| {
                let dice = random(seed, self.stream, attempt << 32 | member);
                [dice as u32, (dice >> 32) as u32]
            };
            match self.shape {
                Shape::At(at) => at,
                Shape::Within([a, b]) => {
                    let [x, y] = draw(0);
                    Point { x: between(a.x, b.x, x), y: between(a.y, b.y, y) }
                }
                Shape::Around { centre, spread } => {
                    let inside = |at: Point| Point {
                        x: at.x.clamp(Num::ZERO, size.x),
                        y: at.y.clamp(Num::ZERO, size.y),
                    };
                    let at = |attempt| bell(centre, spread, draw(attempt));
                    (0..MOST_DRAWS)
                        .map(at)
                        .find(|&at| inside(at) == at)
                        .unwrap_or_else(|| inside(at(0)))
                }
            }
        })
    }
}

/// Uniform, with both ends.
fn between(a: Num, b: Num, dice: u32) -> Num {
    let steps = u64::from(a.to_bits().abs_diff(b.to_bits())) + 1;
    a.min(b) + Num::from_bits(((steps * u64::from(dice)) >> 32) as i32)
}

/// A normal distribution by the Box-Muller transform. The system's own `ln` and `sin` may differ
/// in the last bit between machines; `libm`'s do not.
fn bell(centre: Point, spread: Num, dice: [u32; 2]) -> Point {
    let [first, second] = dice.map(|dice| (f64::from(dice) + 0.5) / 4_294_967_296.0);
    let radius = f64::from(spread.to_bits()) * libm::sqrt(-2.0 * libm::log(first));
    let (sine, cosine) = libm::sincos(std::f64::consts::TAU * second);
    let offset = |share: f64| Num::from_bits(libm::round(radius * share) as i32);
    Point { x: centre.x + offset(cosine), y: centre.y + offset(sine) }
}
