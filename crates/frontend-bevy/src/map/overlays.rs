//! What explains the picture: reservations, ranges, the trail and the selection.

use egui::Pos2;
use serde::{Deserialize, Serialize};
use thorp_core::{Agent, KindKey, Part, RuleKey, Thing, Value, WorldKey};

use super::{
    Heat, Painter,
    atlas::Sprite,
    camera::place,
    scene::{Pose, Tint},
};
use crate::palette::{BLUE, INK, PAPER, VERMILION, YELLOW};

/// More lines or circles than this explain nothing.
const MOST_LINES: usize = 4_000;
const MOST_RANGES: usize = 400;

/// Which overlays are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Overlays {
    pub(crate) reservations: bool,
    pub(crate) ranges: bool,
    pub(crate) trail: bool,
    pub(crate) names: bool,
    /// What is shown from afar. Without one, each thing is a speck.
    pub(crate) heat: Option<Heat>,
}

impl Default for Overlays {
    fn default() -> Self {
        Self {
            reservations: false,
            ranges: false,
            trail: true,
            names: false,
            heat: Some(Heat::Work),
        }
    }
}

impl Painter<'_> {
    pub(super) fn overlays(&mut self, overlays: Overlays, selected: Option<Thing>) {
        let agent = match selected {
            Some(Thing::Agent(agent)) => self.world.agent(agent),
            _ => None,
        };
        if overlays.ranges {
            self.ranges(agent.as_ref());
        }
        if overlays.trail
            && let Some(agent) = &agent
        {
            self.trail(agent);
        }
        // Those of what is selected are always shown.
        if let Some(agent) = &agent {
            self.errand(agent, 2.0);
            self.route(agent);
        }
        if overlays.reservations || (selected.is_some() && agent.is_none()) {
            let mut lines = 0;
            for agent in self.world.agents() {
                let site = agent.node().map(Thing::from).or(agent.store().map(Thing::from));
                if site.is_some() && (overlays.reservations || site == selected) {
                    lines += usize::from(self.errand(&agent, 1.3));
                }
                if lines == MOST_LINES {
                    break;
                }
            }
        }
    }

    pub(super) fn highlight(&mut self, thing: Thing, tint: Tint) {
        let units = match thing {
            Thing::Agent(_) => 3.6,
            Thing::Node(_) => 6.5,
            _ => 10.0,
        };
        if let Some(at) = self.place_of(thing).and_then(|at| self.if_in_sight(at)) {
            let ring = match self.is_close {
                true => Pose::lying(at, units * self.camera.unit()),
                false => Pose::around(at, 22.0),
            };
            self.scene.sprite(Sprite::Ring, ring, tint);
        }
    }

    pub(super) fn highlight_zone(&mut self, nth: usize) {
        if let Some(zone) = self.world.zones().get(nth) {
            let (middle, radius) = (
                self.camera.on_screen(place(zone.position())),
                zone.radius().to_f32() * self.camera.zoom,
            );
            self.scene.disc(middle, radius, Tint::from(YELLOW).faded(0.25));
            self.scene.dashed_circle(middle, radius, YELLOW);
        }
    }

    fn trail(&mut self, agent: &Agent<'_>) {
        let Some(trail) = &self.session.trail else { return };
        let past = trail.up_to(self.session.branch().now().minus(1));
        let points = past.map(|(age, footprint)| (age, place(footprint.at)));
        let mut last = None;
        for (age, at) in points.chain([(0.0, self.session.pace.place(agent).into())]) {
            let at = self.camera.on_screen(at);
            if let Some(from) = last.replace(at).filter(|&from| from != at) {
                self.scene.line(from, at, 2.6, Tint::from(VERMILION).faded(1.0 - 0.85 * age));
            }
        }
    }

    fn ranges(&mut self, selected: Option<&Agent<'_>>) {
        let world = self.world;
        let of_nodes = world.nodes().flat_map(|node| {
            let is_food = world.items()[node.item().index()].food().is_some();
            let eating = is_food.then_some((node.position(), WorldKey::HarvestRange, PAPER));
            [(node.position(), WorldKey::WorkRange, INK)].into_iter().chain(eating)
        });
        let of_stores = world.stores().map(|store| (store.position(), WorldKey::DepositRange, INK));
        let shown = self.camera.shown();
        let in_sight = of_stores.chain(of_nodes).filter(|&(at, ..)| shown.contains(place(at)));
        for (at, key, colour) in in_sight.take(MOST_RANGES) {
            self.range(
                place(self.used_from(at)),
                RuleKey::World(key),
                Tint::from(colour).faded(0.6),
            );
        }
        let Some(agent) = selected else { return };
        let of_kind = |key| RuleKey::Kind(agent.kind(), key);
        if agent.has(Part::Energy) {
            let at = self.session.pace.place(agent).into();
            self.range(at, of_kind(KindKey::ForageRadius), YELLOW.into());
        }
        self.range(place(agent.home()), of_kind(KindKey::WanderRadius), BLUE.into());
    }

    fn range(&mut self, middle: Pos2, key: RuleKey, tint: Tint) {
        if let Ok(Value::Number(range)) = self.world.rule(key)
            && range.to_f32() * self.camera.zoom > 3.0
        {
            let radius = range.to_f32() * self.camera.zoom;
            self.scene.dashed_circle(self.camera.on_screen(middle), radius, tint);
        }
    }
}
