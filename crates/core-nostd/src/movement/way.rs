//! The way to a site: whether there is one, how long it is, and its next straight stretch.
//!
//! Every search, range and leg asks here. On an empty field a way is a straight line.

use super::Pace;
use crate::{
    Num, Point,
    number::Square,
    state::{Access, Site, State},
};

/// How far away a site may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Reach {
    pub(crate) by_air: Square,
    /// By the measure of [`State::way_to`].
    pub(crate) by_foot: Square,
}

impl Reach {
    pub(crate) const ANY: Self = Self::of(Square::ANY);

    pub(crate) const fn of(square: Square) -> Self {
        Self { by_air: square, by_foot: square }
    }

    /// No further than `square` by air, too.
    pub(crate) fn within(self, square: Square) -> Self {
        Self { by_air: self.by_air.min(square), ..self }
    }
}

/// A straight walk that ends within `range` of `to`.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub(crate) to: Point,
    pub(crate) range: Num,
    pub(crate) pace: Pace,
}

impl<A: Access> State<A> {
    /// What it takes the agent to get to a site that is `by_air` away, as the square of a straight
    /// walk that takes as long, and so never less than `by_air`. `None` if there is no way.
    #[inline]
    pub(crate) fn way_to(&self, agent: usize, site: Site, by_air: Square) -> Option<Square> {
        self.ask_extensions(Some(by_air), |seams, state, way| {
            (seams.way_to)(state, agent, site, way?)
        })
    }

    /// Whether every way is sure to be a straight line.
    #[inline]
    pub(crate) fn are_ways_straight(&self) -> bool {
        self.header.extensions.present().next().is_none()
    }

    /// [`Self::way_to`], if the site is within `reach`.
    #[inline]
    pub(crate) fn way_within(&self, agent: usize, site: Site, reach: Reach) -> Option<Square> {
        let by_air = self.position[agent].square_to(self.site_position(site));
        (by_air <= reach.by_air)
            .then(|| self.way_to(agent, site, by_air))?
            .filter(|&way| way <= reach.by_foot)
    }

    /// The first part of the `whole` walk that is left to the agent. It does not end where the agent stands.
    #[inline]
    pub(crate) fn next_stretch(&self, agent: usize, whole: Stretch) -> Stretch {
        self.ask_extensions(whole, |seams, state, whole| (seams.next_stretch)(state, agent, whole))
    }
}
