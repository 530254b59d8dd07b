//! The words on the map.

use std::sync::Arc;

use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Vec2, vec2};
use thorp_core::Thing;

use super::{Map, camera::place, villagers::HEIGHT};
use crate::{
    desk::Desk,
    palette::{INK, PAPER, YELLOW},
    words,
};

/// More would hide the map.
const MOST_LABELS: usize = 150;
const MARGIN: Vec2 = vec2(4.0, 1.0);

impl Map {
    pub(super) fn write_labels(&self, painter: &Painter, desk: &Desk<'_>, hovered: Option<Thing>) {
        let (camera, world) = (&self.camera, desk.world());
        let in_sight = world.zones().iter().filter_map(|zone| {
            let radius = zone.radius().to_f32() * camera.zoom;
            let sides = [vec2(0.0, 1.0), vec2(0.0, -1.0), vec2(-0.7, 0.7), vec2(0.7, 0.7)];
            let middle = camera.on_screen(place(zone.position()));
            let places = sides.into_iter().map(|side| middle + side * (radius - 14.0));
            let mut places =
                places.chain([middle - vec2(radius / 2.0, 0.0)]).filter(|_| radius > 30.0);
            places
                .find(|&at| camera.frame.contains(at) && !self.has_store_at(at))
                .map(|at| (zone, at))
        });
        for (zone, at) in in_sight.take(MOST_LABELS) {
            let (name, font) = (desk.names().of_buff(zone.buff()), FontId::proportional(12.0));
            painter.text(
                at,
                Align2::CENTER_CENTER,
                words::short(name),
                font,
                INK.gamma_multiply(0.8),
            );
        }

        let is_named = |thing| match thing {
            _ if [hovered, desk.selected].contains(&Some(thing)) => false,
            Thing::Store(_) => self.sight.is_close,
            _ => self.sight.is_close && self.overlays.names,
        };
        let named = self.sight.things.iter().filter(|&&(thing, _)| is_named(thing));
        let mut taken: Vec<Rect> = Vec::new();
        for &(thing, foot) in named.take(MOST_LABELS) {
            let mut tag = self.tag(painter, (thing, foot), desk.name(thing), PAPER);
            if let Some(other) = taken.iter().find(|other| other.intersects(tag.rect)) {
                tag.rect = tag.rect.translate(vec2(0.0, other.bottom() + 1.0 - tag.rect.top()));
            }
            taken.push(tag.rect);
            tag.paint(painter);
        }
        for &(thing, foot) in &self.sight.things {
            if Some(thing) == hovered {
                self.tag(painter, (thing, foot), words::at_a_glance(thing, desk.run()), PAPER)
                    .paint(painter);
            } else if Some(thing) == desk.selected {
                self.tag(painter, (thing, foot), desk.name(thing), YELLOW).paint(painter);
            }
        }
    }

    fn has_store_at(&self, at: Pos2) -> bool {
        let stores = self.sight.things.iter().filter(|(thing, _)| matches!(thing, Thing::Store(_)));
        let mut targets = stores.map(|&sighting| self.sight.target(sighting, &self.camera));
        targets.any(|(middle, reach)| middle.distance(at) < reach + 20.0)
    }

    fn tag(
        &self,
        painter: &Painter,
        (thing, foot): (Thing, Pos2),
        text: String,
        colour: Color32,
    ) -> Tag {
        let text = painter.layout_no_wrap(text, FontId::proportional(12.0), colour);
        let unit = self.camera.unit();
        let below = match thing {
            _ if !self.sight.is_close => 14.0,
            Thing::Store(_) => 0.6 * unit + 3.0,
            Thing::Node(_) => 2.2 * unit + 6.0,
            _ => HEIGHT * 0.3 * unit + 3.0,
        };
        let mut rect = Align2::CENTER_TOP.anchor_size(foot + vec2(0.0, below), text.size());
        let frame = self.camera.frame.shrink(5.0);
        if frame.contains(foot) {
            rect = rect.translate((frame.min - rect.min).max(Vec2::ZERO));
            rect = rect.translate((frame.max - rect.max).min(Vec2::ZERO));
        }
        Tag { rect: rect.expand2(MARGIN), text }
    }
}

struct Tag {
    rect: Rect,
    text: Arc<Galley>,
}

impl Tag {
    fn paint(self, painter: &Painter) {
        painter.rect_filled(self.rect, 4.0, INK.gamma_multiply(0.8));
        painter.galley(self.rect.min + MARGIN, self.text, PAPER);
    }
}
