//! Fills the scene, layer by layer.

use egui::{Pos2, vec2};
use thorp_core::{Store, Thing, View, terrain::Terrain};

use super::{
    Camera, Overlays, Scene,
    atlas::Sprite,
    camera::place,
    looks::{Look, dress},
    scene::{Pose, Tint},
    villagers::HEIGHT,
};
use crate::{
    palette::{self, INK, PAPER, YELLOW, hex},
    selection::{Object, Selection},
    session::Session,
};

/// Below this many points for a unit, or past this many things in sight, things are specks.
const SMALLEST_UNIT: f32 = 3.5;
const MOST_FIGURES: usize = 4_000;
/// Past this many, only some of the specks are drawn.
const MOST_SPECKS: usize = 40_000;
const MOST_RINGS: usize = 2_000;

/// A thing in sight, and where its foot is on the screen.
pub(super) type Sighting = (Thing, Pos2);

/// What is in sight.
#[derive(Default)]
pub(super) struct Sight {
    pub(super) things: Vec<Sighting>,
    /// They are drawn as figures, not as specks.
    pub(super) is_close: bool,
}

impl Sight {
    pub(super) fn look(&mut self, session: &Session, camera: &Camera) {
        let world = session.branch().world();
        let nodes = world.nodes().map(|it| (it.id().into(), place(it.position())));
        let agents = world.agents().map(|it| (it.id().into(), session.pace.place(&it).into()));
        let stores = world.stores().map(|it| (it.id().into(), place(it.position())));
        let frame = camera.frame.expand(8.0 * camera.unit());
        self.things.clear();
        nodes.chain(agents).chain(stores).for_each(|(thing, at)| {
            let at = camera.on_screen(at);
            if frame.contains(at) {
                self.things.push((thing, at));
            }
        });
        self.is_close = camera.unit() >= SMALLEST_UNIT && self.things.len() <= MOST_FIGURES;
        if self.is_close {
            self.things.sort_by(|(_, one), (_, other)| one.y.total_cmp(&other.y));
        }
    }

    /// The middle of a thing's picture, and how far that reaches.
    pub(super) fn target(&self, (thing, foot): Sighting, camera: &Camera) -> (Pos2, f32) {
        let (height, reach) = match thing {
            _ if !self.is_close => return (foot, 7.0),
            Thing::Agent(_) => (HEIGHT * 0.45, HEIGHT * 0.5),
            Thing::Node(_) => (1.2, 2.8),
            _ => (2.8, 3.8),
        };
        (foot - vec2(0.0, height * camera.unit()), (reach * camera.unit()).max(7.0))
    }

    /// What a click at `pointer` means. Agents go first, since they stand on the rest.
    pub(super) fn pick(&self, pointer: Pos2, camera: &Camera) -> Option<Thing> {
        let hits = self.things.iter().filter_map(|&sighting| {
            let (middle, reach) = self.target(sighting, camera);
            let miss = middle.distance_sq(pointer) / (reach * reach);
            let rank = if matches!(sighting.0, Thing::Agent(_)) { 0.0 } else { 0.3 };
            (miss <= 1.0).then_some((sighting.0, miss + rank))
        });
        hits.min_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(thing, _)| thing)
    }
}

pub(super) struct Painter<'a> {
    pub(super) scene: &'a mut Scene,
    pub(super) session: &'a Session,
    pub(super) world: View<'a>,
    pub(super) terrain: Option<Terrain<'a>>,
    pub(super) camera: Camera,
    /// By item.
    pub(super) looks: Vec<Look>,
    /// The game time of the picture.
    pub(super) seconds: f64,
    pub(super) is_close: bool,
    pub(super) has_factions: bool,
}

impl<'a> Painter<'a> {
    pub(super) fn new(scene: &'a mut Scene, session: &'a Session, camera: Camera) -> Self {
        let (branch, world) = (session.branch(), session.branch().world());
        let lag = session.pace.lag() / branch.calendar.ticks_in(1) as f64;
        let (looks, seconds) =
            (Look::of_items(branch.run()), branch.calendar.seconds(branch.now()));
        let seconds = seconds - lag;
        Self {
            scene,
            session,
            world,
            terrain: world.terrain(),
            camera,
            looks,
            seconds,
            is_close: false,
            has_factions: false,
        }
    }

    pub(super) fn paint(
        mut self,
        sight: &Sight,
        overlays: Overlays,
        selection: &Selection,
        hovered: Option<Thing>,
    ) {
        let selected = selection.only();
        self.is_close = sight.is_close;
        self.scene.clear();
        self.ground();
        if self.is_close {
            self.has_factions = self.world.agents().any(|agent| agent.faction().0 != 0);
            self.layer(sight, Self::node_bed, Self::villager_base, Self::store_bed);
        } else {
            overlays.heat.into_iter().for_each(|heat| self.heat_map(sight, heat));
            self.specks(sight, overlays.heat.is_some());
        }
        self.overlays(overlays, selected);
        hovered.into_iter().for_each(|thing| self.highlight(thing, Tint::from(PAPER).faded(0.7)));
        for &object in selection.objects().iter().take(MOST_RINGS) {
            match object {
                Object::Thing(thing) => self.highlight(thing, YELLOW.into()),
                Object::Zone(nth) => self.highlight_zone(nth),
            }
        }
        if self.is_close {
            self.layer(sight, Self::node, Self::villager, Self::store);
            self.hidden_villagers(&sight.things);
        }
        // Before the first tick all are idle, which says nothing.
        if self.is_close && !self.session.is_editing() {
            self.layer(sight, Self::node_gauge, Self::villager_signs, Self::store_signs);
            self.recent_handovers();
        }
        selected.into_iter().for_each(|thing| self.entrance(thing));
    }

    pub(super) fn place_of(&self, thing: Thing) -> Option<Pos2> {
        self.session.place_of(Object::Thing(thing)).map(Pos2::from)
    }

    pub(super) fn if_in_sight(&self, place: Pos2) -> Option<Pos2> {
        let at = self.camera.on_screen(place);
        self.camera.frame.expand(10.0 * self.camera.unit()).contains(at).then_some(at)
    }

    fn layer(
        &mut self,
        sight: &Sight,
        node: impl Fn(&mut Self, &thorp_core::Node<'_>, Pos2),
        agent: impl Fn(&mut Self, &thorp_core::Agent<'_>, Pos2),
        store: impl Fn(&mut Self, &Store<'_>, Pos2),
    ) {
        let world = self.world;
        for &(thing, at) in &sight.things {
            match thing {
                Thing::Node(id) => world.node(id).iter().for_each(|it| node(self, it, at)),
                Thing::Agent(id) => world.agent(id).iter().for_each(|it| agent(self, it, at)),
                Thing::Store(id) => world.store(id).iter().for_each(|it| store(self, it, at)),
                _ => {}
            }
        }
    }

    /// Nodes are plain, agents have an edge, and stores are roofs. Over a heat map there are only the stores.
    fn specks(&mut self, sight: &Sight, only_stores: bool) {
        let (world, side) = (self.world, (self.camera.unit() * 2.2).clamp(3.0, 9.0));
        let things = sight
            .things
            .iter()
            .filter(|(thing, _)| !only_stores || matches!(thing, Thing::Store(_)));
        let every = things.clone().count().div_ceil(MOST_SPECKS).max(1);
        for &(thing, at) in things.step_by(every) {
            let speck = match thing {
                Thing::Node(id) => world.node(id).map(|node| {
                    (Sprite::Disc, side * 1.2, self.looks[node.item().index()].speck())
                }),
                Thing::Agent(id) => world.agent(id).map(|agent| match agent.is_alive() {
                    true if agent.is_starving() => (Sprite::Starving, side * 2.0, PAPER),
                    true => (Sprite::Dot, side, dress(&agent, self.session.branch().run()).1),
                    false => (Sprite::Dot, side, INK),
                }),
                Thing::Store(id) => world.store(id).map(|store| {
                    let roof = store.faction().map(|faction| palette::of_faction(faction.0));
                    match self.world.workplace(id).and_then(|it| it.plan()) {
                        Some(_) => (Sprite::Scaffold, side * 3.0, PAPER),
                        None => (Sprite::Roof, side * 3.0, roof.unwrap_or(hex(0xb5603c))),
                    }
                }),
                _ => None,
            };
            if let Some((sprite, side, colour)) = speck {
                self.scene.sprite(sprite, Pose::around(at, side), colour);
            }
        }
    }
}
