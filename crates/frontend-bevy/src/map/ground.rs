//! Grass or terrain, zones, and the edge of the world.

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use thorp_core::Point;

use super::{
    Grounds, Painter, Surface,
    atlas::Sprite,
    camera::{place, point},
    ground_looks,
    scene::{Pose, Tint},
};
use crate::palette::{self, BEYOND, GRASS, INK, hex};

/// A layer of the ground is left out where it would take more sprites.
const MOST_CELLS: f32 = 2_500.0;

/// Bits that look random, and are the same for the same place.
pub(super) fn scatter(x: u32, y: u32) -> u32 {
    let mixed = (x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca77)).wrapping_add(0x2545);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d);
    mixed ^ mixed >> 13
}

impl Painter<'_> {
    pub(super) fn ground(&mut self) {
        let last = self.scene.grounds.take();
        match self.terrain.zip(ground_looks(self.session.branch().run())) {
            Some((terrain, looks)) => {
                self.scene.grounds = Some(Grounds::new(last, &terrain, looks, &self.camera));
                self.tufts();
            }
            None => {
                self.field();
                self.tufts();
                self.yards();
            }
        }
        self.zones();
        self.beyond_the_edge();
    }

    /// What the ground at a place looks like.
    pub(super) fn surface_at(&self, at: Point) -> Surface {
        let ground = self.terrain.and_then(|terrain| terrain.ground_at(at));
        let both = ground.zip(self.scene.grounds.as_ref());
        both.map_or(Surface::Grass, |(ground, it)| it.sheet.looks[ground.index()].surface)
    }

    fn field(&mut self) {
        self.scene.block(self.camera.frame, GRASS);
        for side in [600.0, 90.0, 14.0] {
            for (at, bits) in self.cells(side) {
                let tone = [hex(0x8bab68), hex(0xb9cc88), hex(0x97b674)][bits as usize % 3];
                let patch = Pose::around(at, side * 2.0 * self.camera.zoom);
                self.scene.sprite(Sprite::Blur, patch, Tint::from(tone).faded(0.45));
            }
        }
    }

    fn tufts(&mut self) {
        if !self.is_close {
            return;
        }
        let side = self.camera.unit() * 1.1;
        for (at, bits) in self.cells(3.5).filter(|(_, bits)| bits % 16 < 7) {
            let sprite = match bits % 16 {
                0 => Sprite::Flowers,
                1 => Sprite::Pebbles,
                _ => Sprite::Tuft,
            };
            let corners = [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(-0.5, 0.5), vec2(0.5, 0.5)];
            let places = corners.map(|corner| point(self.camera.in_world(at + corner * side)));
            if places.into_iter().all(|at| self.surface_at(at) == Surface::Grass) {
                self.scene.sprite(sprite, Pose::around(at, side), Tint::NONE);
            }
        }
    }

    fn yards(&mut self) {
        if !self.is_close {
            return;
        }
        for store in self.world.stores() {
            if let Some(at) = self.if_in_sight(place(store.position())) {
                let yard = Pose::lying(at, self.camera.unit() * 20.0);
                self.scene.sprite(Sprite::Blur, yard, hex(0xcdb88a));
            }
        }
    }

    /// One place in each square of the ground that is in sight, with its bits.
    fn cells(&self, side: f32) -> impl Iterator<Item = (Pos2, u32)> + use<> {
        let camera = self.camera;
        let world = Rect::from_min_max(Pos2::ZERO, place(self.world.size()));
        let area = camera.shown().expand(side).intersect(world);
        let is_wanted = area.is_positive()
            && area.area() / (side * side) < MOST_CELLS
            && side < world.size().max_elem();
        let span = |from: f32, to: f32| (from / side) as u32..(to / side).ceil() as u32;
        let rows = if is_wanted { span(area.top(), area.bottom()) } else { 0..0 };
        let columns = span(area.left(), area.right());
        rows.flat_map(move |y| columns.clone().map(move |x| (x, y))).map(move |(x, y)| {
            let bits = scatter(x, y);
            let within = vec2((bits >> 8 & 255) as f32, (bits >> 16 & 255) as f32) / 255.0;
            (camera.on_screen((pos2(x as f32, y as f32) + within) * side), bits >> 24)
        })
    }

    fn zones(&mut self) {
        for zone in self.world.zones() {
            let middle = self.camera.on_screen(place(zone.position()));
            let radius = zone.radius().to_f32() * self.camera.zoom;
            let bounds = Rect::from_center_size(middle, Vec2::splat(2.0 * radius));
            if radius > 1.0 && bounds.intersects(self.camera.frame) {
                let colour = [palette::BLUE, palette::ORANGE, palette::PINK, palette::YELLOW];
                let colour = Tint::from(colour[(zone.buff().index() + 1) % colour.len()]);
                self.scene.disc(middle, radius, colour.faded(0.22));
                self.scene.dashed_circle(middle, radius, colour);
            }
        }
    }

    fn beyond_the_edge(&mut self) {
        let frame = self.camera.frame;
        let corners = [Pos2::ZERO, place(self.world.size())].map(|at| self.camera.on_screen(at));
        let [near, far] = corners.map(|corner| frame.expand(4.0).clamp(corner));
        let sides = [
            frame.with_max_x(near.x),
            frame.with_min_x(far.x),
            frame.with_max_y(near.y),
            frame.with_min_y(far.y),
        ];
        for side in sides.into_iter().filter(Rect::is_positive) {
            self.scene.block(side, BEYOND);
        }
        let edge = [near, pos2(far.x, near.y), far, pos2(near.x, far.y), near];
        self.scene.path(&edge, 2.0, Tint::from(INK).faded(0.6));
    }
}
