//! The buttons on the map.

use egui::{Align, Frame, Layout, Rect, Sense, Ui, UiBuilder};

use crate::{
    action::Action,
    desk::Desk,
    map::{Heat, Map, on_ramp},
    palette::PANEL,
};

const WIDTH: f32 = 94.0;

pub(crate) fn map_bar(ui: &mut Ui, frame: Rect, desk: &mut Desk<'_>, map: &mut Map) {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(frame.shrink(8.0)));
    ui.shrink_clip_rect(frame);
    // It senses clicks so that one between two buttons does not reach the map.
    ui.scope_builder(UiBuilder::new().sense(Sense::CLICK), |ui| {
        let frame = Frame::new().fill(PANEL.gamma_multiply(0.92)).corner_radius(6).inner_margin(3);
        frame.show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| buttons(ui, desk, map));
        });
    });
}

fn buttons(ui: &mut Ui, desk: &mut Desk<'_>, map: &mut Map) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let buttons = [
        (false, "Fit", "Show the whole village (F)", Action::Fit),
        (map.is_following, "Follow", "Keep the selected agent in sight (L)", Action::ToggleFollow),
    ];
    let is_editing = desk.session.is_editing();
    for (is_on, name, hint, action) in buttons.into_iter().take(if is_editing { 1 } else { 2 }) {
        if ui.selectable_label(is_on, name).on_hover_text(hint).clicked() {
            desk.ask(action);
        }
    }
    ui.separator();
    overlay_switches(ui, map, is_editing);
    if map.is_far() {
        ui.separator();
        heat_switches(ui, &mut map.overlays.heat);
    }
}

fn heat_switches(ui: &mut Ui, heat: &mut Option<Heat>) {
    let switches = [
        (Some(Heat::Work), "Work", "Darker where more agents work"),
        (
            Some(Heat::Hunger),
            "Hunger",
            "Darker where more of those who are there are hungry, starving or dead",
        ),
        (Some(Heat::Traffic), "Traffic", "Darker where more agents walk"),
        (None, "Specks", "A speck for each thing"),
    ];
    for (own, name, hint) in switches {
        ui.selectable_value(heat, own, name).on_hover_text(hint);
    }
    let legend = ui.allocate_space(egui::vec2(WIDTH, 6.0)).1;
    for step in (0..16_u8).map(f32::from).filter(|_| heat.is_some()) {
        let [left, right] = [step, step + 1.0].map(|it| legend.left() + legend.width() * it / 16.0);
        ui.painter().rect_filled(
            Rect::from_x_y_ranges(left..=right, legend.y_range()),
            0,
            on_ramp(step / 15.0),
        );
    }
}

fn overlay_switches(ui: &mut Ui, map: &mut Map, is_editing: bool) {
    let overlays = &mut map.overlays;
    let switches = [
        (&mut overlays.reservations, "Reservations", "From workers to what they reserved (1)"),
        (&mut overlays.ranges, "Ranges", "How far work, stores and foraging reach (2)"),
        (&mut overlays.trail, "Trail", "Where the selected agent has been (3)"),
        (&mut overlays.names, "Names", "The name of everything in sight (4)"),
    ];
    for (is_on, name, hint) in
        switches.into_iter().filter(|it| !is_editing || ["Ranges", "Names"].contains(&it.1))
    {
        ui.toggle_value(is_on, name).on_hover_text(hint);
    }
}
