//! Nodes and stores.

use egui::{Color32, Pos2, Rect, vec2};
use thorp_core::{Claims, Node, NodeKey, Store, Value, economy::Workplace};

use super::{
    Painter, Surface,
    atlas::Sprite,
    ground::scatter,
    scene::{Pose, Tint},
};
use crate::{
    palette::{self, INK, PAPER, SKY, hex},
    pictures::Picture,
};

pub(super) const STORE_SIDE: f32 = 8.0;

/// Where berries hang, fish swim and wheat stands, in units from the node's place.
const BERRIES: [[f32; 2]; 6] =
    [[0.1, -0.9], [-0.9, -0.6], [0.95, -0.75], [-0.35, -1.5], [0.5, -1.55], [-0.25, -0.35]];
const FISH: [[f32; 2]; 3] = [[0.2, 0.1], [-1.2, -0.4], [1.3, -0.5]];
const STALKS: [[f32; 2]; 8] = [
    [-1.8, -0.3],
    [-0.6, -0.3],
    [0.6, -0.3],
    [1.8, -0.3],
    [-2.0, 1.0],
    [-0.7, 1.0],
    [0.7, 1.0],
    [2.0, 1.0],
];

fn fullness(node: &Node<'_>) -> f32 {
    node.amount() as f32 / node.max().max(1) as f32
}

/// How far its next unit has come, from 0 to 1, if one is growing.
pub(crate) fn regrowth(node: &Node<'_>) -> Option<f32> {
    let Value::Duration(whole) = node.spec().get(NodeKey::Regrow) else { return None };
    Some(1.0 - node.next_unit_in()?.0 as f32 / whole.0 as f32)
}

/// The first few, as many as stand for that share. One unit is enough for one.
fn some_of(places: &[[f32; 2]], share: f32) -> impl Iterator<Item = egui::Vec2> {
    places.iter().take((share * places.len() as f32).ceil() as usize).map(Into::into)
}

impl Painter<'_> {
    /// What lies flat, and so under everything that stands.
    pub(super) fn node_bed(&mut self, node: &Node<'_>, at: Pos2) {
        let unit = self.camera.unit();
        let is_wet = matches!(self.surface_at(node.position()), Surface::Water | Surface::Shallows);
        match self.looks[node.item().index()].picture {
            Picture::Grain => {
                self.scene.sprite(Sprite::Field, Pose::around(at, 6.5 * unit), Tint::NONE)
            }
            Picture::Fish if is_wet => {}
            Picture::Fish => {
                self.scene.sprite(Sprite::Pond, Pose::around(at, 6.5 * unit), Tint::NONE)
            }
            _ => self.shadow(at, 3.6),
        }
    }

    pub(super) fn node(&mut self, node: &Node<'_>, at: Pos2) {
        let (unit, share) = (self.camera.unit(), fullness(node));
        let bits = scatter(node.id().slot(), 7);
        let side = if bits & 1 == 0 { 1.0 } else { -1.0 };
        let mut stand = |sprite, foot, units: f32, tint: Color32| {
            self.scene.sprite(sprite, Pose::standing(foot, units * unit).facing(side), tint);
        };
        let (look, plain) = (self.looks[node.item().index()], Color32::WHITE);
        let (tint, (fruit, ripe)) = (look.tint(), look.fruit());
        match look.picture {
            Picture::Wood | Picture::Planks if node.amount() == 0 => {
                stand(Sprite::Stump, at, 4.0, plain)
            }
            Picture::Wood | Picture::Planks => {
                let sort = if bits.is_multiple_of(3) { Sprite::Pine } else { Sprite::Tree };
                stand(sort, at, 3.0 + 3.2 * share, tint);
            }
            Picture::Stone => stand(Sprite::Rock, at, 1.4 + 3.0 * share.sqrt(), tint),
            Picture::Crate => stand(Sprite::Crate, at, 1.4 + 1.8 * share.sqrt(), tint),
            Picture::Bread => stand(Sprite::Loaf, at, 1.4 + 1.8 * share.sqrt(), tint),
            Picture::Bush => {
                stand(Sprite::Bush, at, 3.4, if share > 0.0 { plain } else { hex(0xd8c2a0) });
                some_of(&BERRIES, share)
                    .for_each(|berry| stand(fruit, at + berry * unit, 0.75, ripe));
            }
            Picture::FruitTree => {
                stand(Sprite::Tree, at, 5.6, plain);
                some_of(&BERRIES, share).for_each(|place| {
                    stand(fruit, at + (place * 1.2 - vec2(0.0, 1.8)) * unit, 0.9, ripe)
                });
            }
            Picture::Grain => some_of(&STALKS, share)
                .for_each(|stalks| stand(Sprite::Stalks, at + stalks * unit, 1.9, tint)),
            Picture::Fish => {
                for (nth, fish) in some_of(&FISH, share).enumerate() {
                    let (swing, way) = (self.seconds * 0.8 + nth as f64 * 2.1).sin_cos();
                    let middle = at + (fish + vec2(0.4 * swing as f32, 0.0)) * unit;
                    let pose = Pose::around(middle, 1.2 * unit).facing(way.signum() as f32);
                    self.scene.sprite(Sprite::Fish, pose, Tint::from(tint).faded(0.85));
                }
            }
        }
        self.flags(node.claims(), at + vec2(1.2 * unit, 0.0));
    }

    /// Its units above, and the one that is growing in a thin line below. A full node has none.
    pub(super) fn node_gauge(&mut self, node: &Node<'_>, at: Pos2) {
        if node.amount() >= node.max() {
            return;
        }
        let unit = self.camera.unit();
        let is_flat =
            matches!(self.looks[node.item().index()].picture, Picture::Grain | Picture::Fish);
        let top = at + vec2(0.0, if is_flat { 1.9 * unit } else { 0.4 * unit });
        let (width, height) = ((2.4 * unit).min(48.0), (0.3 * unit).clamp(2.5, 5.0));
        self.gauge(top, vec2(width, height), fullness(node), PAPER);
        if let Some(grown) = regrowth(node) {
            self.gauge(top + vec2(0.0, height + 1.0), vec2(width, height * 0.6), grown, SKY);
        }
    }

    pub(super) fn store_bed(&mut self, store: &Store<'_>, _: Pos2) {
        self.world.workplace(store.id()).inspect(|site| self.footprint(site));
    }

    pub(super) fn store_signs(&mut self, store: &Store<'_>, at: Pos2) {
        self.world.workplace(store.id()).inspect(|workplace| self.workplace_signs(workplace, at));
    }

    pub(super) fn store(&mut self, store: &Store<'_>, at: Pos2) {
        let unit = self.camera.unit();
        let pose = Pose::standing(at, STORE_SIDE * unit);
        let roof = store.faction().map_or(hex(0xb5603c), |faction| palette::of_faction(faction.0));
        match self.world.workplace(store.id()) {
            Some(site) if site.plan().is_some() => self.building_site(&site, at),
            workplace => {
                self.scene.sprite(Sprite::House, pose, Tint::NONE);
                self.scene.sprite(Sprite::Roof, pose, roof);
                workplace.filter(Workplace::is_workshop).inspect(|workshop| self.cog(workshop, at));
            }
        }
        self.flags(store.claims(), at + vec2(3.2 * unit, 0.0));

        // On the roof, where no villager stands in front of them.
        let count = store.stocks().take(4).count();
        for (nth, (item, stock)) in store.stocks().take(count).enumerate() {
            let across = (nth as f32 - (count - 1) as f32 / 2.0) * 5.4 / (count as f32).max(3.0);
            let (middle, (sprite, tint)) =
                (at + vec2(across, -4.5) * unit, self.looks[item.index()].goods());
            self.scene.sprite(sprite, Pose::around(middle, 1.5 * unit), tint);
            let share = stock.amount as f32 / stock.capacity as f32;
            self.gauge(middle + vec2(0.0, 0.95 * unit), vec2(1.2, 0.3) * unit, share, PAPER);
        }
    }

    pub(super) fn gauge(&mut self, top: Pos2, size: egui::Vec2, share: f32, colour: Color32) {
        let whole = Rect::from_min_size(top - vec2(size.x / 2.0, 0.0), size);
        self.scene.block(whole.expand(0.8), Tint::from(INK).faded(0.85));
        self.scene.block(whole.with_max_x(whole.left() + size.x * share.clamp(0.0, 1.0)), colour);
    }

    pub(super) fn shadow(&mut self, at: Pos2, units: f32) {
        let pose = Pose::lying(at, units * self.camera.unit());
        self.scene.sprite(Sprite::Blur, pose, Tint::from(INK).faded(0.4));
    }

    fn flags(&mut self, claims: Claims, foot: Pos2) {
        let unit = self.camera.unit();
        for (nth, issuer) in claims.iter().enumerate() {
            let pose = Pose::standing(foot + vec2(0.9, 0.2) * nth as f32 * unit, 3.8 * unit);
            self.scene.sprite(Sprite::Flag, pose, palette::of_issuer(issuer));
        }
    }
}
