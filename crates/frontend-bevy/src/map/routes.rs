//! Where agents are going, and where a site is used from.

use egui::{Pos2, Rect};
use thorp_core::{Agent, Point, Thing};

use super::{
    Painter,
    atlas::Sprite,
    camera::place,
    scene::{Pose, Tint},
};
use crate::palette::{INK, PAPER, YELLOW};

impl Painter<'_> {
    /// Dark for work, and light for food or an order. It says whether the line is in sight.
    pub(super) fn errand(&mut self, agent: &Agent<'_>, width: f32) -> bool {
        let Some(to) = agent.destination() else { return false };
        let to = self.camera.on_screen(place(to));
        let mut bounds = Rect::from_pos(to);
        self.planned(agent).for_each(|at| bounds.extend_with(at));
        let is_in_sight = bounds.intersects(self.camera.frame);
        if is_in_sight {
            let tint = Tint::from(if agent.is_reserved() { INK } else { PAPER }).faded(0.85);
            let route = Vec::from_iter(self.planned(agent));
            self.scene.path(&route, width, tint);
            // What is not planned may lead through a wall, so it must not look like a route.
            let rest = if self.terrain.is_some() { tint.faded(0.3) } else { tint };
            self.scene.line(route[route.len() - 1], to, width, rest);
            self.scene.sprite(Sprite::Disc, Pose::around(to, 3.5 * width), tint);
        }
        is_in_sight
    }

    /// With a dot at each bend, and an edge, so that it shows on any ground.
    pub(super) fn route(&mut self, agent: &Agent<'_>) {
        let route = Vec::from_iter(self.planned(agent));
        self.scene.path(&route, 4.5, INK);
        self.scene.path(&route, 2.4, YELLOW);
        for &bend in &route[1..] {
            self.scene.sprite(Sprite::Dot, Pose::around(bend, 10.0), YELLOW);
        }
    }

    /// For a site on a blocked tile.
    pub(super) fn entrance(&mut self, site: Thing) {
        let at = match site {
            Thing::Node(id) => self.world.node(id).map(|node| node.position()),
            Thing::Store(id) => self.world.store(id).map(|store| store.position()),
            _ => None,
        };
        let ends = at.map(|at| [at, self.used_from(at)]).filter(|[at, entrance]| at != entrance);
        if let Some([at, entrance]) = ends.map(|it| it.map(|at| self.camera.on_screen(place(at)))) {
            self.scene.line(at, entrance, 2.0, YELLOW);
            self.scene.sprite(Sprite::Ring, Pose::around(entrance, 18.0), YELLOW);
        }
    }

    /// The entrance of a site at this place, or else the place.
    pub(super) fn used_from(&self, site: Point) -> Point {
        self.terrain.and_then(|terrain| terrain.entrance(site)).unwrap_or(site)
    }

    /// On the screen: where it is, and with terrain its route.
    fn planned<'a>(&self, agent: &Agent<'a>) -> impl Iterator<Item = Pos2> + use<'a> {
        let route = self.terrain.is_some().then(|| agent.route().map(place));
        let (here, camera) = (self.session.pace.place(agent).into(), self.camera);
        [here].into_iter().chain(route.into_iter().flatten()).map(move |at| camera.on_screen(at))
    }
}
