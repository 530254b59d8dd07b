//! Which part of the world the map shows.

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use thorp_core::{Point, View};

use crate::orders;

/// The closest zoom, in points for one unit of the world.
const CLOSEST: f32 = 80.0;
const CLOSEST_FIT: f32 = 22.0;
/// A fit keeps clear of the buttons in the corner by lying beside them or below them.
const CLEARANCES: [Vec2; 2] = [vec2(110.0, 24.0), vec2(0.0, 170.0)];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera {
    /// The map's place in the window.
    pub(crate) frame: Rect,
    pub(super) middle: Pos2,
    /// Points for one unit of the world.
    pub(crate) zoom: f32,
}

pub(crate) fn place(point: Point) -> Pos2 {
    pos2(point.x.to_f32(), point.y.to_f32())
}

/// The other way.
pub(super) fn point(place: Pos2) -> Point {
    orders::point(place.into())
}

/// The part of the world that has anything in it, or all of a map that is not much larger.
pub(super) fn settled_area(world: &View<'_>) -> Rect {
    let sites = world.nodes().map(|it| it.position()).chain(world.stores().map(|it| it.position()));
    let mut area = Rect::NOTHING;
    sites.chain(world.agents().map(|it| it.position())).for_each(|at| area.extend_with(place(at)));
    let whole = Rect::from_min_max(Pos2::ZERO, place(world.size()));
    for zone in world.zones() {
        let size = Vec2::splat(2.0 * zone.radius().to_f32());
        area |= Rect::from_center_size(place(zone.position()), size).intersect(whole);
    }
    let area = if area.is_finite() { area.expand(5.0) } else { whole };
    let is_most = world.terrain().is_some() && area.size().length() * 2.0 > whole.size().length();
    if is_most { whole.expand(whole.size().min_elem() * 0.02) } else { area }
}

impl Camera {
    pub(super) fn new() -> Self {
        Self { frame: Rect::ZERO, middle: Pos2::ZERO, zoom: 1.0 }
    }

    pub(crate) fn on_screen(&self, place: Pos2) -> Pos2 {
        self.frame.center() + (place - self.middle) * self.zoom
    }

    pub(super) fn in_world(&self, on_screen: Pos2) -> Pos2 {
        self.middle + (on_screen - self.frame.center()) / self.zoom
    }

    /// The part of the world that it shows.
    pub(super) fn shown(&self) -> Rect {
        Rect::from_min_max(self.in_world(self.frame.min), self.in_world(self.frame.max))
    }

    /// Points for one unit of a sprite. From afar things are drawn too large, to stay readable.
    pub(super) fn unit(&self) -> f32 {
        self.zoom.max((self.zoom * 2.0).min(8.0))
    }

    pub(super) fn fit(&mut self, area: Rect) {
        let zoom_with = |clearance: Vec2| {
            ((self.frame.size() - clearance) / area.size()).min_elem().clamp(1e-3, CLOSEST_FIT)
        };
        let [beside, below] = CLEARANCES;
        let clearance = if zoom_with(below) > zoom_with(beside) { below } else { beside };
        self.zoom = zoom_with(clearance);
        let spare = (self.frame.size() - area.size() * self.zoom) / 2.0;
        self.middle = area.center() - (clearance - spare).max(Vec2::ZERO) / self.zoom;
    }

    /// What is under `anchor` stays there.
    pub(super) fn zoom_by(&mut self, factor: f32, anchor: Pos2, world_size: Pos2) {
        let under = self.in_world(anchor);
        let farthest = (self.frame.size() / world_size.to_vec2()).min_elem() / 2.0;
        self.zoom = (self.zoom * factor).clamp(farthest.clamp(1e-3, 4.0), CLOSEST);
        self.middle += under - self.in_world(anchor);
    }
}
