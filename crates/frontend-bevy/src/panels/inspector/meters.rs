//! An agent's meters: their levels, their thresholds, and their last half minute.

use egui::{Align, Layout, Rect, RichText, Sense, Shape, Ui, pos2, vec2};
use thorp_core::{Agent, Meter, Num, Ticks};

use crate::{
    desk::Desk,
    palette::{self, INK, PAPER, WELL},
    panels::widgets::bar,
    session::TRAIL_SECONDS,
    words,
};

const HISTORY_WIDTH: f32 = 76.0;

pub(super) fn show(ui: &mut Ui, desk: &Desk<'_>, agent: &Agent<'_>) {
    for &meter in Meter::ALL {
        let Some((level, most)) = agent.meter(meter).zip(agent.max(meter)) else { continue };
        let share = |level: Num| level.to_f32() / most.to_f32().max(1e-6);
        ui.horizontal(|ui| {
            let width = ui.available_width() - HISTORY_WIDTH - ui.spacing().item_spacing.x;
            ui.vertical(|ui| {
                ui.set_width(width);
                (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 16.0);
                ui.horizontal(|ui| {
                    ui.label(format!("{meter} {:.1} / {:.0}", level.to_f32(), most.to_f32()));
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        let note = RichText::new(note(agent, meter)).small().weak();
                        ui.add(egui::Label::new(note).truncate());
                    });
                });
                let rect = bar(ui, vec2(width, 9.0), share(level), palette::of_meter(meter));
                for threshold in agent.thresholds(meter).into_iter().flat_map(<[Num; 2]>::from) {
                    let x = rect.left() + rect.width() * share(threshold);
                    ui.painter().vline(x, rect.y_range(), (4.0, INK));
                    ui.painter().vline(x, rect.y_range().expand(1.5), (1.5, PAPER));
                }
            });
            history(ui, desk, meter);
        });
    }
}

/// Its thresholds, or when it starts to come back by itself.
fn note(agent: &Agent<'_>, meter: Meter) -> String {
    if let Some((start, end)) = agent.thresholds(meter) {
        let (below, above) =
            if meter == Meter::Energy { ("low", "safe") } else { ("hungry", "fed") };
        return format!("{below} {:.0}, {above} {:.0}", start.to_f32(), end.to_f32());
    }
    match agent.passive_in(meter) {
        _ if !matches!(meter, Meter::Health | Meter::Stamina) || !agent.is_alive() => String::new(),
        None => "passive blocked".into(),
        Some(Ticks(0)) => "passive on".into(),
        Some(left) => format!("passive in {}", words::span(left, &agent.world())),
    }
}

fn history(ui: &mut Ui, desk: &Desk<'_>, meter: Meter) {
    let (rect, response) = ui.allocate_exact_size(vec2(HISTORY_WIDTH, 26.0), Sense::hover());
    response.on_hover_text(format!("The last {TRAIL_SECONDS} seconds"));
    ui.painter().rect_filled(rect, 3.0, WELL);
    let inner: Rect = rect.shrink(2.0);
    let footprints = desk.session.trail.iter().flat_map(|trail| trail.up_to(desk.branch().now()));
    let points = footprints.step_by(2).filter_map(|(age, footprint)| {
        let share = footprint.meters[meter as usize]?.clamp(0.0, 1.0);
        Some(pos2(inner.right() - age * inner.width(), inner.bottom() - share * inner.height()))
    });
    ui.painter().add(Shape::line(points.collect(), (1.3, palette::of_meter(meter))));
}
