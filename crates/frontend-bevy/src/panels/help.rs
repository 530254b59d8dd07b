//! The overlay that lists the keys, and says what the signs on the map mean.

use egui::{Color32, Context, Grid, Id, Key, Modal, Modifiers, RichText, ScrollArea, Ui};
use thorp_core::JobId;

use super::widgets::{heading, picture, portrait};
use crate::{
    desk::Desk,
    map::{BADGES, Sprite, dress_of, ground_looks},
    palette::{self, PAPER},
    shortcuts::{HELD, SHORTCUTS},
    words,
};

const MOUSE: [(&str, &str); 8] = [
    ("Click", "Select"),
    ("Drag", "Select in a box"),
    ("With Shift", "Add to the selection"),
    ("Double click", "Follow; select a group"),
    ("Right click", "Give an order"),
    ("Shift, right click", "All commands"),
    ("Right drag", "Pan"),
    ("Wheel", "Zoom"),
];

const FIRST_STEPS: &str = "Click a villager to see why it does what it does. Go back in time, and \
    change a number under Rules: that starts a branch, and the plots show both futures. F5 edits the village itself.";

/// False once it is closed.
pub(super) fn show(ctx: &Context, desk: &Desk<'_>) -> bool {
    let modal = Modal::new(Id::new("help")).show(ctx, |ui| {
        ui.set_width(760.0f32.min(ctx.content_rect().width() - 60.0));
        ui.heading("Thorp");
        ui.label(FIRST_STEPS);
        let height = ctx.content_rect().height() - 160.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.columns_const(|[first, second, third]| {
                let keys =
                    SHORTCUTS.iter().map(|(keys, deed, _)| (ctx.format_shortcut(keys), *deed));
                list(first, "Keys", keys);
                list(second, "Held keys", HELD);
                list(second, "On the map", MOUSE);
                timeline_legend(second);
                legend(third, desk);
            });
        });
        if ui.button("Close").clicked() {
            ui.close();
        }
    });
    !modal.should_close() && !ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::F1))
}

fn list<'a>(
    ui: &mut Ui,
    title: &str,
    rows: impl IntoIterator<Item = (impl Into<String>, &'a str)>,
) {
    heading(ui, title);
    Grid::new(title).min_row_height(16.0).min_col_width(84.0).show(ui, |ui| {
        for (keys, deed) in rows {
            ui.label(RichText::new(keys).strong());
            ui.label(deed);
            ui.end_row();
        }
    });
}

fn timeline_legend(ui: &mut Ui) {
    heading(ui, "On the timeline");
    let marks = [
        ("⏷", palette::SKY, "a command"),
        ("🗙", palette::ALARM, "a death"),
        ("|", palette::YELLOW, "where this branch starts"),
    ];
    for (mark, colour, meaning) in marks {
        ui.horizontal(|ui| {
            ui.colored_label(colour, mark);
            ui.label(meaning);
        });
    }
}

fn legend(ui: &mut Ui, desk: &Desk<'_>) {
    let entry = |ui: &mut Ui, sprite, tint, meaning: &str| {
        ui.horizontal(|ui| {
            picture(ui, sprite, tint, 22.0);
            ui.label(meaning);
        });
    };
    heading(ui, "Signs");
    BADGES.into_iter().for_each(|(sprite, meaning)| entry(ui, sprite, Color32::WHITE, meaning));
    entry(ui, Sprite::Grave, Color32::WHITE, "dead");
    entry(ui, Sprite::Flag, PAPER, "claimed");
    if desk.world().economy().is_some() {
        entry(ui, Sprite::Cog, Color32::WHITE, "a workshop");
        entry(ui, Sprite::Scaffold, Color32::WHITE, "a building site");
    }
    if let Some((terrain, looks)) = desk.world().terrain().zip(ground_looks(desk.run())) {
        heading(ui, "Grounds");
        for (ground, _) in terrain.grounds() {
            let meaning = words::ground(ground, desk.run());
            entry(ui, Sprite::Solid, looks[ground.index()].colour, &meaning);
        }
    }
    heading(ui, "Jobs");
    let wearer = |ui: &mut Ui, (hat, colour), meaning: &str| {
        ui.horizontal(|ui| {
            portrait(ui, (Some(hat), colour), 26.0);
            ui.label(meaning);
        });
    };
    for job in JobId::first(desk.world().jobs().len()) {
        wearer(ui, dress_of(job), &words::short(desk.names().of_job(job)));
    }
    wearer(ui, (Sprite::Crown, PAPER), "does only as it is told");
}
