//! The world at a glance, and who is idle for what reason.

use egui::{Grid, Ui, vec2};
use thorp_core::{Activity, ItemId};
use thorp_tools::{
    report::{self, Census},
    text::grouped,
};

use super::bottlenecks;
use crate::{
    action::Action,
    map::Look,
    palette::{self, ALARM},
    panels::{
        Desk,
        widgets::{bar, heading, links, picture},
    },
    words,
};

/// More fields of a game's state are only counted.
const MOST_GAME_FIELDS: usize = 24;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>, is_over_a_game: bool) {
    let census = desk.session.census();
    ui.label(egui::RichText::new(words::short(desk.run().title())).heading().strong());
    ui.horizontal_wrapped(|ui| {
        ui.label(format!("{} alive", grouped(census.alive())));
        for (count, what) in [(census.starving(), "starving"), (census.dead(), "dead")] {
            if count > 0 {
                ui.colored_label(ALARM, format!("{} {what}", grouped(count)));
            }
        }
    });
    ui.weak(match is_over_a_game {
        true => "Right click anything in the game to inspect it.",
        false => "Click anything on the map to inspect it. Right click to give a command.",
    });
    game(ui, desk);
    use_of_time(ui, census);
    stock(ui, desk, census);

    if !desk.world().items().is_empty() {
        bottlenecks::show(ui, desk);
    }

    heading(ui, "Who is idle, and why");
    let idle = desk.session.reasons.idle();
    if idle.is_empty() {
        ui.weak("Nobody, at this tick.");
    } else if ui.button("Show me one").on_hover_text("The next idle agent (I)").clicked() {
        desk.ask(Action::NextIdle);
    }
    for (reason, agents) in idle {
        ui.label(format!(
            "{}: {}",
            grouped(agents.len() as u64),
            words::reason(reason, desk.run())
        ));
        ui.indent(reason, |ui| ui.horizontal_wrapped(|ui| links(ui, desk, &agents)));
    }
}

fn game(ui: &mut Ui, desk: &Desk<'_>) {
    let world = desk.world();
    let Some(name) = world.game_name() else { return };
    if let Some(fault) = world.game_fault() {
        ui.colored_label(ALARM, format!("The game has a fault: {fault}"));
    }
    let title = format!("The state of {}", words::short(name));
    egui::CollapsingHeader::new(title).default_open(true).show(ui, |ui| {
        let fields = report::game_fields(&world);
        Grid::new("game").min_row_height(16.0).show(ui, |ui| {
            for field in fields.iter().take(MOST_GAME_FIELDS) {
                field.iter().for_each(|text| _ = ui.label(words::short(text)));
                ui.end_row();
            }
        });
        if fields.len() > MOST_GAME_FIELDS {
            ui.weak(format!("and {} more", grouped((fields.len() - MOST_GAME_FIELDS) as u64)));
        }
    });
}

fn use_of_time(ui: &mut Ui, census: &Census) {
    heading(ui, "Doing now");
    Grid::new("use of time").min_col_width(70.0).min_row_height(16.0).show(ui, |ui| {
        for &activity in Activity::ALL {
            let count = census.busy_with(activity);
            ui.label(activity.name());
            let share = count as f32 / census.alive().max(1) as f32;
            bar(ui, vec2(150.0, 9.0), share, palette::of_activity(activity));
            ui.label(grouped(count));
            ui.end_row();
        }
    });
}

fn stock(ui: &mut Ui, desk: &Desk<'_>, census: &Census) {
    let (items, looks): (Vec<ItemId>, _) =
        (census.stored_items().collect(), Look::of_items(desk.run()));
    if items.is_empty() {
        return;
    }
    heading(ui, "In the stores");
    Grid::new("stock").min_col_width(0.0).show(ui, |ui| {
        for pair in items.chunks(2) {
            for &item in pair {
                let (sprite, tint) = looks[item.index()].goods();
                picture(ui, sprite, tint, 20.0);
                let name = words::short(desk.names().of_item(item));
                let text = format!("{} {name}", grouped(census.stock(item)));
                ui.allocate_ui(vec2(110.0, 20.0), |ui| {
                    ui.set_width(110.0);
                    ui.add(egui::Label::new(text).truncate());
                });
            }
            ui.end_row();
        }
    });
}
