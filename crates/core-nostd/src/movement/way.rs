//! The way to a place: whether there is one, how long it is, and its next leg.
//!
//! Every search, range and leg asks here. On an empty field a way is a straight line. A world with
//! terrain has [`Ways`] to ask.

use super::{Leg, Pace};
use crate::{
    Num, Point,
    extension::Extension,
    index::RegionHash,
    number::Square,
    profile::always_inline_on_desktop,
    state::{Access, Sim, Site, State},
};

/// How far away a site may be.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    /// From within this it is used.
    pub(crate) range: Num,
    pub(crate) by_air: Square,
    /// The longest [`Ways::way`], of those that are longer than by air.
    pub(crate) by_foot: Square,
}

impl Reach {
    pub(crate) fn endless(range: Num) -> Self {
        Self { range, by_air: Square::ANY, by_foot: Square::ANY }
    }

    /// That of an agent who stays where it is.
    pub(crate) fn in_range(range: Num) -> Self {
        Self { range, by_air: Square::of(range), by_foot: Square::ZERO }
    }

    pub(crate) fn is_endless(&self) -> bool {
        self.by_air == Square::ANY
    }

    /// No further than `square` by air, too.
    pub(crate) fn within(self, square: Square) -> Self {
        Self { by_air: self.by_air.min(square), ..self }
    }

    /// With no way that is longer than `square`, too.
    pub(crate) fn no_longer_than(self, square: Square) -> Self {
        Self { by_foot: self.by_foot.min(square), ..self.within(square) }
    }
}

/// A straight walk that ends within `range` of `to`.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub(crate) to: Point,
    pub(crate) range: Num,
    pub(crate) pace: Pace,
}

/// What an agent does next to get somewhere.
pub(crate) enum Course {
    Walk(Leg),
    /// It stands until its route is planned.
    Wait,
    NoWay,
}

/// What the core asks of terrain. A program links the answers only if a storage has room for it.
pub(crate) trait Ways {
    fn is_open(&self, at: Point) -> bool;

    /// That of a site at this place, or the place itself if it has none.
    fn entrance(&self, site: Point) -> Point;

    /// The centres of the first and the last of so many tiles from the site's on, if all are on the map.
    fn footprint(&self, site: Point, size: [u16; 2]) -> Option<[Point; 2]>;
    /// The nearest centre of a tile beside those that can be reached `from` there.
    fn beside(&self, site: Point, size: [u16; 2], from: Point) -> Option<Point>;
    /// Whether the straight line could be walked.
    fn is_clear(&self, from: Point, to: Point) -> bool;

    /// Whether there is any way. It costs no search.
    fn connects(&self, from: Point, to: Point) -> bool;

    fn region(&self, at: Point) -> RegionHash;

    /// The square of a straight walk over the quickest ground that takes as long as the way, unless
    /// that is out of `reach` or more than `most`. It is never less than by air, and it is within the
    /// range of `reach` just when the agent need not move.
    fn way(&self, from: Point, to: Point, reach: Reach, most: Square) -> Option<Square>;

    /// The speed of the quickest ground on the map.
    fn top_speed(&self) -> Num;

    /// That of the ground there.
    fn speed_at(&self, at: Point) -> Num;

    /// Shows `visit` each place at which the route would turn.
    fn each_bend(&self, from: Point, to: Point, visit: &mut dyn FnMut(Point));

    fn awaits_route(&self, agent: usize) -> bool;

    /// The first leg of the `whole` walk that is left to the agent. A straight one takes no route.
    fn course(&mut self, agent: usize, from: Point, whole: Stretch, is_straight: bool) -> Course;

    /// Where the leg ends that [`Self::course`] gave as a hop.
    fn hop(&self, agent: usize, from: Point, whole: Stretch) -> Point;

    /// Drops the agent's route. If it waits for one, it keeps its turn.
    fn plan_again(&mut self, agent: usize);

    /// The agent's errand has ended.
    fn end_route(&mut self, agent: usize);
}

/// The extension that has [`Ways`].
const WITH_WAYS: Option<Extension> = cfg_select! {
    feature = "extensions" => Some(Extension::Terrain),
    _ => None,
};

#[cold]
#[inline(never)]
pub(crate) fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
    work()
}

impl<A: Access> State<A> {
    #[inline(always)]
    pub(crate) fn are_ways_straight(&self) -> bool {
        !WITH_WAYS.is_some_and(|terrain| self.header.extensions.has(terrain))
    }

    /// `None` on an empty field.
    #[inline(always)]
    pub(crate) fn ways(&self) -> Option<&dyn Ways> {
        if self.are_ways_straight() { None } else { self.terrain_ways() }
    }

    #[cold]
    fn terrain_ways(&self) -> Option<&dyn Ways> {
        self.extensions.holder(WITH_WAYS?)?.ways()
    }

    /// The answer `on_a_field`, or else that of the terrain. Asking is out of line, so that it does not
    /// keep a rule from being inlined.
    #[inline(always)]
    pub(crate) fn ask_ways<T>(&self, on_a_field: T, ask: impl FnOnce(&dyn Ways) -> T) -> T {
        match self.are_ways_straight() {
            true => on_a_field,
            false => out_of_line(move || self.terrain_ways().map_or(on_a_field, ask)),
        }
    }

    #[inline]
    pub(crate) fn region_at(&self, at: Point) -> RegionHash {
        self.ask_ways(RegionHash::ANY, move |ways| ways.region(at))
    }

    pub(crate) fn has_way_to(&self, agent: usize, to: Point) -> bool {
        self.ask_ways(true, move |ways| ways.connects(self.position[agent], to))
    }

    #[inline(always)]
    pub(crate) fn has_line_to(&self, agent: usize, to: Point) -> bool {
        self.ask_ways(true, move |ways| ways.is_clear(self.position[agent], to))
    }

    /// Nobody works through a wall.
    #[inline]
    pub(crate) fn is_in_range(&self, agent: usize, to: Point, range: Num) -> bool {
        self.position[agent].is_within(range, to) && self.has_line_to(agent, to)
    }

    pub(crate) fn awaits_route(&self, agent: usize) -> bool {
        self.ways().is_some_and(|ways| ways.awaits_route(agent))
    }

    always_inline_on_desktop! {
        /// The reach of one who has so many moves to get within `range`.
        pub(crate) fn reach_in(&self, moves: u64, pace: Pace, range: Num) -> Reach {
            let Some(ways) = self.ways() else {
                return Reach::endless(range).within(Square::of(range + pace.covers(moves)));
            };
            // A route loses a little at its bends, and may not come in range before its very end.
            let (pace, safe_moves) =
                (pace.times(ways.top_speed()), (moves - moves / 16).saturating_sub(2));
            let by_foot = Square::of(pace.covers(safe_moves));
            Reach { range, by_air: Square::of(range + pace.covers(moves)), by_foot }
        }
    }

    /// [`Ways::way`] to a site, if that is within `reach`.
    #[inline]
    pub(crate) fn way_within(&self, agent: usize, site: Site, reach: Reach) -> Option<Square> {
        self.way_from(self.position[agent], site, reach)
    }

    #[inline]
    pub(crate) fn way_from(&self, from: Point, site: Site, reach: Reach) -> Option<Square> {
        let by_air =
            Some(from.square_to(self.entrance(site))).filter(|&by_air| by_air <= reach.by_air)?;
        self.ask_ways(Some(by_air), |_| {
            self.way_by_terrain(from, self.ends_of_way(from, site), reach, Square::ANY)
        })
    }

    /// The columns and rows of a site that is reached from any side.
    pub(crate) fn footprint(&self, site: Site) -> Option<[u16; 2]> {
        let Site::Store(store) = site else { return None };
        self.ask_workplaces(None, move |it| it.footprint(store))
    }

    /// The place beside the site's footprint that one would walk to `from` there.
    pub(crate) fn beside_footprint(&self, from: Point, site: Site) -> Option<Point> {
        let size = self.footprint(site)?;
        self.ways()?.beside(self.site_position(site), size, from)
    }

    /// Where one would walk to `from` there, to use a site.
    pub(crate) fn approach(&self, from: Point, site: Site) -> Point {
        self.beside_footprint(from, site).unwrap_or_else(|| self.entrance(site))
    }

    /// [`Self::approach`] to the site of the agent's errand, as of when that began.
    #[inline(always)]
    pub(crate) fn own_entrance(&self, agent: usize, site: Site) -> Point {
        let at = self.site_position(site);
        self.ask_ways(at, move |ways| {
            self.ask_workplaces(None, move |it| it.approach(agent))
                .unwrap_or_else(|| ways.entrance(at))
        })
    }

    /// The site's entrance, and its [`Self::approach`].
    pub(crate) fn ends_of_way(&self, from: Point, site: Site) -> [Point; 2] {
        let entrance = self.entrance(site);
        [entrance, self.beside_footprint(from, site).unwrap_or(entrance)]
    }

    /// It never counts as less than by air to the entrance, since searches rule sites out by that.
    pub(crate) fn way_by_terrain(
        &self,
        from: Point,
        [entrance, to]: [Point; 2],
        reach: Reach,
        most: Square,
    ) -> Option<Square> {
        Some(self.ways()?.way(from, to, reach, most)?.max(from.square_to(entrance)))
    }

    /// It measures no way that it need not.
    #[inline]
    pub(crate) fn is_within_reach(&self, agent: usize, site: Site, reach: Reach) -> bool {
        self.is_within_reach_from(self.position[agent], site, reach)
    }

    pub(crate) fn is_within_reach_from(&self, from: Point, site: Site, reach: Reach) -> bool {
        match reach.by_foot == Square::ANY {
            true => {
                (reach.is_endless() || from.square_to(self.entrance(site)) <= reach.by_air)
                    && self.ways().is_none_or(|ways| ways.connects(from, self.approach(from, site)))
            }
            false => self.way_from(from, site, reach).is_some(),
        }
    }
}

impl Sim<'_> {
    #[inline(always)]
    pub(crate) fn ways_mut(&mut self) -> Option<&mut dyn Ways> {
        self.holder_mut(WITH_WAYS?)?.ways_mut()
    }
}
