//! What terrain answers when the core asks for a way, and how an agent follows its route.

use super::{
    Columns,
    grid::Place,
    ground::{Cost, TILE_LENGTH},
    map::{Clearance, Map, Region},
    routing::{Estimate, Route, Stage, TripKind},
};
use crate::{
    Num, Point,
    extension::{AnyColumns, Holder},
    index::RegionHash,
    movement::{Course, Leg, Reach, Stretch, Ways, hop},
    number::Square,
    state::{Shared, Unique},
    wire::Blank,
};

/// A route that is planned in parts is foreseen for so many of them.
const MOST_PARTS_FORESEEN: usize = 16;

/// A storage of terrain, and not of another extension.
pub(super) trait HoldsTerrain: Holder {
    #[inline(always)]
    fn read(&self) -> Columns<Shared<'_>> {
        let AnyColumns::Terrain(columns) = self.columns() else { unreachable!() };
        columns
    }

    #[inline(always)]
    fn write(&mut self) -> Columns<Unique<'_>> {
        let AnyColumns::Terrain(columns) = self.columns_mut() else { unreachable!() };
        columns
    }
}

impl<const AGENTS: usize, const CHUNKS: usize, const WINDOW_TILES: usize> HoldsTerrain
    for super::TerrainStorage<AGENTS, CHUNKS, WINDOW_TILES>
{
}

#[cfg(feature = "alloc")]
impl HoldsTerrain for super::OnHeap {}

impl<T: HoldsTerrain> Ways for T {
    fn is_open(&self, at: Point) -> bool {
        self.read().map().is_open_at(at)
    }

    fn entrance(&self, site: Point) -> Point {
        self.read().map().entrance(site).unwrap_or(site)
    }

    fn footprint(&self, site: Point, size: [u16; 2]) -> Option<[Point; 2]> {
        self.read().map().grid().corners_from(site, size)
    }

    fn beside(&self, site: Point, size: [u16; 2], from: Point) -> Option<Point> {
        let map = self.read().map();
        map.nearest_beside(map.grid().footprint(site, size)?, from)
    }

    fn is_clear(&self, from: Point, to: Point) -> bool {
        self.read().map().is_walkable(from, to)
    }

    fn connects(&self, from: Point, to: Point) -> bool {
        self.read().map().has_way(from, to)
    }

    fn region(&self, at: Point) -> RegionHash {
        let map = self.read().map();
        Region::hashed(map.region(map.grid().tile_at(at)))
    }

    fn way(&self, from: Point, to: Point, reach: Reach, most: Square) -> Option<Square> {
        self.read().way(from, to, reach, most)
    }

    fn top_speed(&self) -> Num {
        self.read().map().survey.top_speed
    }

    fn speed_at(&self, at: Point) -> Num {
        self.read().map().speed_at(at)
    }

    fn each_bend(&self, mut from: Point, to: Point, visit: &mut dyn FnMut(Point)) {
        let router = self.read().router();
        let grid = router.map.grid();
        for _ in 0..MOST_PARTS_FORESEEN {
            let TripKind::Search(trip) = router.classify(grid.place(from), grid.place(to)) else {
                return;
            };
            let Some(route) = router.plan(trip, false).route else { return };
            for bend in route.bends() {
                from = grid.centre(bend);
                visit(from);
            }
            if route.stage == Stage::Whole {
                return;
            }
        }
    }

    fn awaits_route(&self, agent: usize) -> bool {
        self.read().route[agent].stage == Stage::Waiting
    }

    fn course(&mut self, agent: usize, from: Point, whole: Stretch, is_straight: bool) -> Course {
        if is_straight {
            return self.read().map().leg(from, whole).map_or(Course::NoWay, Course::Walk);
        }
        self.write().course(agent, from, whole)
    }

    fn hop(&self, agent: usize, from: Point, whole: Stretch) -> Point {
        let columns = self.read();
        let (map, route) = (columns.map(), &columns.route[agent]);
        let to =
            hop(from, map.on_its_ground(from, map.next_stretch(route, whole).unwrap_or(whole)));
        // It was clear when it was planned, but a snapshot does not show that.
        if map.is_walkable(from, to) { to } else { from }
    }

    fn plan_again(&mut self, agent: usize) {
        if !self.awaits_route(agent) {
            self.end_route(agent);
        }
    }

    fn end_route(&mut self, agent: usize) {
        self.write().set_route(agent, Route::BLANK);
    }
}

impl Columns<Shared<'_>> {
    fn way(&self, from: Point, to: Point, reach: Reach, most: Square) -> Option<Square> {
        let (router, by_air, range) = (self.router(), from.square_to(to), Square::of(reach.range));
        if by_air <= range && router.map.is_walkable(from, to) {
            return Some(by_air).filter(|_| by_air <= most);
        }
        let most = Some(most.min(reach.by_foot.max(by_air))).filter(|&most| most > range)?;
        // What a 65536th of a unit on the quickest ground costs is the first over the second.
        let (grid, lightest) = (router.map.grid(), router.map.survey.mix.lightest);
        let (cost, length) =
            (u64::from(TILE_LENGTH) * u64::from(lightest), u64::from(grid.tile_side()) << 16);
        let dearest = || match most < Square::of(Num::MAX) {
            true => {
                ((most.wide_root() as u64 + 1) * cost / length + 1).try_into().unwrap_or(Cost::MAX)
            }
            false => Cost::MAX,
        };
        let way = match router.estimate(grid.place(from), grid.place(to), dearest)? {
            Estimate::Ideal => by_air,
            Estimate::Cost(own) => {
                Square::of_way(u64::from(own) * length / cost).max(by_air.just_over())
            }
        };
        Some(way.max(range.just_over())).filter(|&way| way <= most)
    }
}

impl Columns<Unique<'_>> {
    fn course(&mut self, agent: usize, from: Point, whole: Stretch) -> Course {
        self.go_on(agent, from, whole)
            .or_else(|| {
                self.ask_for_route(agent, from, whole.to).then(|| self.go_on(agent, from, whole))?
            })
            .unwrap_or(Course::NoWay)
    }

    /// `None` if it needs a new route.
    fn go_on(&mut self, agent: usize, from: Point, whole: Stretch) -> Option<Course> {
        let mut route = self.route[agent];
        match route.stage {
            Stage::Unplanned => None,
            Stage::Waiting => Some(Course::Wait),
            Stage::Whole | Stage::Partial => {
                let leg = self.share().map().follow(&mut route, from, whole)?;
                self.route[agent] = route;
                Some(Course::Walk(leg))
            }
        }
    }
}

impl Map<'_> {
    pub(super) fn is_walkable(&self, from: Point, to: Point) -> bool {
        self.is_clear(self.grid().place(from), self.grid().place(to), Clearance::LEG)
    }

    pub(super) fn has_way(&self, from: Point, to: Point) -> bool {
        self.connects(self.grid().tile_at(from), self.grid().tile_at(to))
    }

    /// `None` at the end of a route that is only partly planned.
    fn next_stretch(&self, route: &Route, whole: Stretch) -> Option<Stretch> {
        match route.next_bend() {
            Some(bend) => Some(Stretch { to: self.grid().centre(bend), range: Num::ZERO, ..whole }),
            None => (route.stage == Stage::Whole).then_some(whole),
        }
    }

    /// The next leg of a route, unless it must be planned again. An agent turns as soon as it is on the
    /// tile of a bend and loses nothing by going on from there, which spares it a short move to the very centre.
    fn follow(&self, route: &mut Route, from: Point, whole: Stretch) -> Option<Leg> {
        let (grid, place) = (self.grid(), self.grid().place(from));
        while route.next_bend() == Some(place.tile()) {
            let onward = route.past_a_bend();
            let to = self.next_stretch(&onward, whole)?.to;
            if from != grid.centre(place.tile()) && !self.is_short_cut(place, grid.place(to)) {
                break;
            }
            *route = onward;
        }
        let mut leg = self.leg(from, self.next_stretch(route, whole)?)?;
        if route.next_bend().is_some() && whole.range > Num::ZERO {
            // It may come in range before the bend, though no sooner than by going straight there.
            leg.moves = leg.moves.min(Leg::plan(from, self.on_its_ground(from, whole)).moves);
        }
        Some(leg)
    }

    /// Whether the line is clear, and no slower than by the centre of its first tile.
    fn is_short_cut(&self, from: Place, to: Place) -> bool {
        let centre = self.grid().place_of(from.tile());
        let by_centre = || Some(self.line_cost(from, centre)? + self.line_cost(centre, to)?);
        self.mix_along(from, to, Clearance::ROUTE)
            .is_some_and(|mix| mix.is_even() || self.line_cost(from, to) <= by_centre())
    }

    fn speed_at(&self, at: Point) -> Num {
        self.speed(self.grid().tile_at(at))
    }

    fn on_its_ground(&self, from: Point, stretch: Stretch) -> Stretch {
        Stretch { pace: stretch.pace.times(self.speed_at(from)), ..stretch }
    }

    /// The moves along a stretch up to the first that ends on a ground of another speed, unless they
    /// would touch a blocked tile.
    fn leg(&self, from: Point, stretch: Stretch) -> Option<Leg> {
        let (grid, stretch) = (self.grid(), self.on_its_ground(from, stretch));
        let mut leg = Leg::plan(from, stretch);
        let end = if leg.is_hop { hop(from, stretch) } else { leg.furthest(from, leg.moves) };
        let (start, end) = (grid.place(from), grid.place(end));
        if !self.mix_along(start, end, Clearance::LEG)?.is_even()
            && let Some(moves) = self.move_past_a_change(start, end, leg.moves)
        {
            // Rounding may take it over the edge a move sooner.
            let is_sooner =
                self.speed_at(leg.furthest(from, moves - 1)) != self.speed(start.tile());
            leg.moves = moves - u16::from(is_sooner);
        }
        Some(leg)
    }
}
