//! Choosing tiles with the mouse: one by a click, or a rectangle by a drag.

use egui::{Painter, PointerButton, Pos2, Rect, Response, StrokeKind, Vec2};
use thorp_core::terrain::{Area, Grid, Tile};

use super::{
    Camera,
    camera::{place, point},
};
use crate::palette::{INK, PAPER};

#[derive(Default)]
pub(super) struct Brush {
    /// Where the drag began.
    anchor: Option<Tile>,
}

impl Brush {
    /// Outlines the tiles that the pointer means, and gives them back when the button is let go.
    pub(super) fn show(
        &mut self,
        painter: &Painter,
        response: &Response,
        camera: &Camera,
        grid: Grid,
    ) -> Option<Area> {
        let tile_at = |pointer: Pos2| grid.tile_at(point(camera.in_world(pointer)));
        if response.drag_started_by(PointerButton::Primary) {
            self.anchor = response.ctx.input(|it| it.pointer.press_origin()).map(tile_at);
        }
        let anchor = self.anchor;
        self.anchor = anchor.filter(|_| response.dragged());

        let pointer = response.interact_pointer_pos().or(response.hover_pos())?;
        let (first, last) = (anchor.unwrap_or(tile_at(pointer)), tile_at(pointer));
        let [one, other] = [first, last].map(|tile| {
            let side = f32::from(grid.tile_side()) * camera.zoom;
            Rect::from_center_size(camera.on_screen(place(grid.centre(tile))), Vec2::splat(side))
        });
        // A drag may end beyond the edge of the world, but a click there means nothing.
        if anchor.is_none() && !other.expand(1.0).contains(pointer) {
            return None;
        }
        painter.rect(one | other, 0, PAPER.gamma_multiply(0.25), (1.5, PAPER), StrokeKind::Inside);
        painter.rect_stroke(one | other, 0, (1.0, INK), StrokeKind::Outside);

        let is_done = response.clicked() || (anchor.is_some() && response.drag_stopped());
        is_done.then(|| match first == last {
            true => Area::At(grid.centre(last)),
            false => Area::Within(grid.centre(first), grid.centre(last)),
        })
    }
}
