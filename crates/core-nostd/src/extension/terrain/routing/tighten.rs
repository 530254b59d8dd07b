//! Mending what a way by doors gets wrong: it crosses into a chunk only at a door, and so may bend for
//! nothing, or go past the place where it should turn.

use super::{Route, Stage};
use crate::extension::terrain::{
    Tile,
    grid::Place,
    ground::Cost,
    map::{CHUNK_SIDE, Map},
};

/// The tiles by which a bend is moved, in turn. They add up to about a chunk's side.
const SLIDES: [i32; 3] = [4, 2, 1];

impl Map<'_> {
    /// The route without needless bends, and with each sharp one moved along its legs while that saves
    /// time. The last bend of a partial route stays.
    pub(super) fn tighten(&self, from: Place, route: &Route, to: Place) -> Route {
        let (mut tight, mut before, mut bends) = (Route::STRAIGHT, from, route.bends().peekable());
        while let Some(bend) = bends.next() {
            let after = bends.peek().map(|&next| self.grid().place_of(next));
            let kept = match after.or(Some(to).filter(|_| route.stage == Stage::Whole)) {
                Some(after) => self.better_bend(before, bend, after),
                None => Some(bend),
            };
            if let Some(bend) = kept {
                tight.push(before.tile(), bend);
                before = self.grid().place_of(bend);
            }
        }
        tight.stage = route.stage;
        tight
    }

    /// `None` if it is best to have none.
    fn better_bend(&self, before: Place, mut bend: Tile, after: Place) -> Option<Tile> {
        let leg = |from: Place, to: Place| {
            (from.tile().steps_to(to.tile()) <= Route::LONGEST_LEG)
                .then(|| self.line_cost(from, to))?
        };
        let through = |bend: Tile| -> Option<Cost> {
            let at = self.grid().place_of(bend);
            Some(leg(at, after)? + leg(before, at)?)
        };
        let is_sharp = is_sharp([before.tile(), bend, after.tile()]);
        // A gentle bend between two long legs is there for a corner.
        let is_near_an_end =
            bend.steps_to(before.tile()).min(bend.steps_to(after.tile())) <= CHUNK_SIDE;
        let direct = (is_sharp || is_near_an_end).then(|| leg(before, after)).flatten();
        if direct.is_none() && !is_sharp {
            return Some(bend);
        }
        let mut cost = through(bend).unwrap_or(Cost::MAX);
        for (slide, end) in SLIDES
            .into_iter()
            .flat_map(|slide| [(slide, before), (slide, after)])
            .filter(|_| is_sharp)
        {
            let moved = towards(bend, end.tile(), slide);
            if let Some((moved, own)) = moved.and_then(|moved| Some((moved, through(moved)?)))
                && own < cost
            {
                (bend, cost) = (moved, own);
            }
        }
        direct.is_none_or(|direct| cost < direct).then_some(bend)
    }
}

fn offset(from: Tile, to: Tile) -> [i32; 2] {
    [i32::from(to.column) - i32::from(from.column), i32::from(to.row) - i32::from(from.row)]
}

/// Whether it turns by 60 degrees or more, whose cosine is a half.
fn is_sharp([before, bend, after]: [Tile; 3]) -> bool {
    let dot = |one: [i32; 2], other: [i32; 2]| i64::from(one[0] * other[0] + one[1] * other[1]);
    let (first, second) = (offset(before, bend), offset(bend, after));
    let along = dot(first, second);
    along <= 0 || 4 * along * along <= dot(first, first) * dot(second, second)
}

/// The tile so many steps along the line to `to`, if that is short of it.
fn towards(from: Tile, to: Tile, steps: i32) -> Option<Tile> {
    let whole = Some(i32::from(from.steps_to(to))).filter(|&whole| whole > steps)?;
    let part = offset(from, to).map(|side| (2 * side * steps + whole).div_euclid(2 * whole) as i16);
    Some(from.moved(part))
}
