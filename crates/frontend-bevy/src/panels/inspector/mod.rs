//! All about the selected thing, or about the whole world when nothing is selected.

mod agent;
mod crowd;
mod meters;
mod overview;
mod site;
mod stats;
mod why;
mod workplace;

use egui::{Align, Label, Layout, RichText, Sense, Ui};
use thorp_core::Thing;
use thorp_tools::text::grouped;

use super::{
    log,
    widgets::{heading, icon_button, portrait},
};
use crate::{action::Action, desk::Desk, map::dress, selection::Object, session::Subject, words};

/// The lines of a thing's history, and how far back in the log they are looked for.
const HISTORY_LINES: usize = 12;
const HISTORY_REACH: usize = 30_000;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>, is_over_a_game: bool) {
    match *desk.selection.objects() {
        [] => overview::show(ui, desk, is_over_a_game),
        [Object::Thing(thing)] => self::thing(ui, desk, thing),
        [Object::Zone(nth)] => {
            title(ui, desk, "A zone");
            crowd::zone(ui, desk, nth);
        }
        ref several => {
            title(ui, desk, &format!("{} selected", grouped(several.len() as u64)));
            crowd::show(ui, desk);
        }
    }
}

fn title(ui: &mut Ui, desk: &mut Desk<'_>, text: &str) {
    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        if icon_button(ui, "🗙", "Select nothing").clicked() {
            desk.ask(Action::SelectAll(Default::default()));
        }
        if let Some(thing) = desk.selected
            && icon_button(ui, "📈", "Plot it").clicked()
        {
            desk.ask(Action::Plot(Subject::Thing(desk.names().of(thing).into())));
        }
        ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
            if let Some(Thing::Agent(id)) = desk.selected
                && let Some(agent) = desk.world().agent(id)
            {
                portrait(ui, dress(&agent, desk.run()), 24.0);
            }
            ui.add(Label::new(RichText::new(text).heading().strong()).truncate());
        });
    });
}

fn thing(ui: &mut Ui, desk: &mut Desk<'_>, thing: Thing) {
    title(ui, desk, &desk.name(thing));
    let world = desk.world();
    let shown = match thing {
        Thing::Agent(id) => world.agent(id).map(|it| agent::show(ui, desk, &it)),
        Thing::Node(id) => world.node(id).map(|it| site::node(ui, desk, &it)),
        Thing::Store(id) => world.store(id).map(|it| site::store(ui, desk, &it)),
        _ => None,
    };
    if shown.is_none() {
        ui.label("It is not in the world at this tick.");
    }
    history(ui, desk, thing);
}

fn history(ui: &mut Ui, desk: &mut Desk<'_>, thing: Thing) {
    heading(ui, "History");
    let branch = desk.branch();
    let entries = branch.journal.back_from(branch.now()).take(HISTORY_REACH);
    let mut entries = entries.filter(|entry| entry.concerns(thing)).take(HISTORY_LINES).peekable();
    if entries.peek().is_none() {
        ui.weak("Nothing of late.");
    }
    for entry in entries {
        ui.horizontal_top(|ui| {
            ui.weak(words::clock(branch.calendar.seconds(entry.moment)));
            let line = ui.add(Label::new(log::line(entry, desk)).wrap().sense(Sense::CLICK));
            if line.on_hover_text("Go there").clicked() {
                log::visit(entry, desk);
            }
        });
    }
}

/// A button that gives a command with no key but its subject.
fn command_button(ui: &mut Ui, desk: &mut Desk<'_>, label: &str, verb: &str, thing: Thing) {
    if ui.button(label).clicked() {
        desk.give(desk.about(verb, thing));
    }
}
