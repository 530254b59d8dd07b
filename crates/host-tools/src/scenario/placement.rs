//! Where the things of one entry stand: at a point, in a rectangle, or in a cluster.

use thorp_core::{Num, Point, Table, random};

use super::{
    field::{Fields, Result},
    open_tiles::OpenTiles,
    terrain::TerrainPlan,
    values::Vocabulary,
};
use crate::text::quoted;

pub(super) const KEYS: &[&str] = &["at", "count", "within", "around", "spread", "layout"];

/// Draws for a member that fall outside the world or on a blocked tile, before it is put on the edge
/// or on an open tile that is picked outright.
const MOST_DRAWS: u64 = 16;

/// How many times its `spread` a cluster reaches to each side, when an open tile is picked for it.
const SPREADS: i32 = 3;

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
            (None, Some(within), None) => {
                Shape::Within(within.corners(|corner| self.point(corner))?)
            }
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
        let layout = entry.read("layout", |layout| layout.whole(1..=u32::MAX))?;
        let index = layout.map_or(index as u64, |number| u64::from(number) - 1);
        // Past the ids that the world's own dice use.
        let stream = 1 << 63 | (table as u64) << 48 | index;
        Ok(Placement { shape, group_size, stream })
    }

    /// Refuses an entry that has no open tile. Only a single site or zone may lie `at` a blocked one.
    pub(super) fn check_footing(
        &self,
        entry: &Fields<'_>,
        table: Table,
        placement: &Placement,
        terrain: &TerrainPlan,
    ) -> Result<()> {
        let is_single = placement.group_size.is_none() && table != Table::Agents;
        let has_open_tile = || terrain.open.within(placement.shape.bounds(self.size)).len() > 0;
        let (key, problem) = match placement.shape {
            Shape::At(_) if is_single => return Ok(()),
            _ if placement.count() == 0 || has_open_tile() => return Ok(()),
            Shape::At(at) => {
                let ground = self.names.of_ground(terrain.tiles.get(terrain.grid.tile_at(at)));
                let rule = match table {
                    Table::Agents => "an agent must stand on an open tile",
                    _ => {
                        "a group lands on open tiles only, so leave out `count` to place one there"
                    }
                };
                ("at", format!("{at} is on {}, which is blocked; {rule}", quoted(ground)))
            }
            Shape::Within(_) => {
                ("within", "every tile in this rectangle is blocked; it needs an open one".into())
            }
            Shape::Around { .. } => {
                let reach = format!("within {SPREADS} times `spread` of this place");
                ("around", format!("every tile {reach} is blocked; it needs an open one"))
            }
        };
        Err(entry.require(key)?.error(problem))
    }
}

impl Shape {
    /// The least and the greatest corner of where an open tile is looked for.
    fn bounds(self, size: Point) -> [Point; 2] {
        match self {
            Self::At(at) => [at; 2],
            Self::Within([a, b]) => {
                [Num::min, Num::max].map(|pick| Point { x: pick(a.x, b.x), y: pick(a.y, b.y) })
            }
            Self::Around { centre, spread } => [-SPREADS, SPREADS].map(|spreads| {
                let reach = Num::from_bits(spread.to_bits().saturating_mul(spreads));
                inside(Point { x: centre.x + reach, y: centre.y + reach }, size)
            }),
        }
    }
}

fn inside(at: Point, size: Point) -> Point {
    Point { x: at.x.clamp(Num::ZERO, size.x), y: at.y.clamp(Num::ZERO, size.y) }
}

impl Placement {
    pub(super) fn count(&self) -> u32 {
        self.group_size.unwrap_or(1)
    }

    /// The places, which are the same on every system.
    pub(super) fn points(
        &self,
        seed: u64,
        size: Point,
        open: Option<&OpenTiles>,
    ) -> impl Iterator<Item = Point> {
        let mut patch = None;
        (0..u64::from(self.count())).map(move |member| {
            let draw = |attempt: u64| {
                let dice = random(seed, self.stream, attempt << 32 | member);
                [dice as u32, (dice >> 32) as u32]
            };
            let at = |attempt| match self.shape {
                Shape::At(at) => at,
                Shape::Within(corners) => within(corners, draw(attempt)),
                Shape::Around { centre, spread } => bell(centre, spread, draw(attempt)),
            };
            let open = open.filter(|_| !matches!(self.shape, Shape::At(_)));
            let fits =
                |&at: &Point| inside(at, size) == at && open.is_none_or(|it| it.contains(at));
            (0..MOST_DRAWS).map(at).find(fits).unwrap_or_else(|| {
                let Some(open) = open else { return inside(at(0), size) };
                let patch = patch.get_or_insert_with(|| open.within(self.shape.bounds(size)));
                let nth = (u64::from(patch.len()) * u64::from(draw(MOST_DRAWS)[0])) >> 32;
                within(patch.part(nth as u32), draw(MOST_DRAWS + 1))
            })
        })
    }
}

fn within([a, b]: [Point; 2], [x, y]: [u32; 2]) -> Point {
    Point { x: between(a.x, b.x, x), y: between(a.y, b.y, y) }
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
