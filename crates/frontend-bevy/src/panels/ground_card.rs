//! What ground is under the pointer.

use egui::{Align2, Area, Frame, Id, Label, Rect, Ui, vec2};
use thorp_core::Point;

use crate::{desk::Desk, palette::PANEL, words};

/// In a corner of the map.
pub(crate) fn ground_card(ui: &Ui, map: Rect, desk: &Desk<'_>, pointed_at: Option<Point>) {
    let Some((terrain, at)) = desk.world().terrain().zip(pointed_at) else { return };
    let Some(ground) = terrain.ground_at(at) else { return };
    let (ground, tile) = (words::ground(ground, desk.run()), terrain.grid().tile_at(at));
    let text = format!("{ground}; column {}, row {}", tile.column, tile.row);
    let area = Area::new(Id::new("ground")).pivot(Align2::RIGHT_BOTTOM).interactable(false);
    area.fade_in(false).fixed_pos(map.right_bottom() - vec2(8.0, 8.0)).show(ui.ctx(), |ui| {
        let frame = Frame::new().fill(PANEL.gamma_multiply(0.92)).corner_radius(6).inner_margin(5);
        frame.show(ui, |ui| ui.add(Label::new(text).extend().selectable(false)));
    });
}
