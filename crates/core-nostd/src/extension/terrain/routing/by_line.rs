//! The straight line, and whether a quicker ground is near enough to be worth a search.

use super::Known;
use crate::{
    extension::terrain::{
        grid::{Place, Rectangle},
        map::{Clearance, Map, cost_at},
    },
    number::Square,
};

/// A line is taken with no search if no way can save more than one part in so many of its time.
const NEGLIGIBLE: u32 = 16;

impl Map<'_> {
    /// `None` unless it is clear.
    pub(super) fn by_line(&self, from: Place, to: Place) -> Option<Known> {
        let weight = self.mean_weight(from, to, self.mix_along(from, to, Clearance::ROUTE)?);
        let is_ideal = weight == u32::from(self.survey.mix.lightest) << 16;
        let is_best = is_ideal || self.is_hard_to_beat(from, to, weight);
        Some(Known { cost: cost_at(from, to, weight), is_best, is_ideal })
    }

    /// A way goes over no ground that is quicker than the line's until it gets to the nearest chunk
    /// with one, and likewise at its end. In between it could at best be on the quickest there is.
    fn is_hard_to_beat(&self, from: Place, to: Place, weight: u32) -> bool {
        let to_beat = (weight - weight / NEGLIGIBLE) >> 16;
        let (slow, quickest) =
            ((weight - weight / (4 * NEGLIGIBLE)) >> 16, u32::from(self.survey.mix.lightest));
        if to_beat <= quickest {
            return true;
        }
        let length = from.square_to(to).wide_root();
        let half = Square::of_sides((length / 2) as u32, 0);
        let near = Rectangle::around(from.tile(), to.tile())
            .grown((length >> 17) as u16 + 1, self.grid().whole());
        let [mut leaves, mut joins] = [half; 2];
        for chunk in
            near.chunks().each().filter(|&chunk| u32::from(self.chunk(chunk).mix.lightest) < slow)
        {
            leaves = leaves.min(from.square_to_any(Rectangle::of_chunk(chunk)));
            joins = joins.min(to.square_to_any(Rectangle::of_chunk(chunk)));
        }
        let at_the_ends = leaves.wide_root() + joins.wide_root();
        at_the_ends * i64::from(slow) + (length - at_the_ends) * i64::from(quickest)
            >= length * i64::from(to_beat)
    }
}
