//! The list of branches.

use egui::{Button, Grid, RadioButton, Ui, WidgetType};

use super::widgets::{icon_button, named};
use crate::{action::Action, desk::Desk, files::FileAction, session::Branch, words};

/// From right to left.
pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let hint = "Keep this course of events, and start another here (B). \
        An edit in the past does that by itself.";
    if ui.button("Branch here").on_hover_text(hint).clicked() {
        desk.ask(Action::Fork);
    }
    let button = Button::new(format!("Branch {}", desk.branch().name())).right_text("⏶").truncate();
    let button = named(ui.add(button), WidgetType::Button, "Branches");
    egui::Popup::menu(&button).show(|ui| {
        Grid::new("branches").spacing([10.0, 4.0]).min_col_width(0.0).show(ui, |ui| {
            for title in ["Branch", "Starts", "Compare"] {
                ui.weak(title);
            }
            ui.end_row();
            desk.session.branches().iter().for_each(|branch| row(ui, desk, branch));
        });
    });
}

fn row(ui: &mut Ui, desk: &mut Desk<'_>, branch: &Branch) {
    let (number, is_current) = (branch.number, branch.number == desk.branch().number);
    let unsaved = if branch.is_unsaved() { " *" } else { "" };
    if ui.selectable_label(is_current, format!("{}{unsaved}", branch.name())).clicked() {
        desk.ask(Action::SwitchTo(number));
    }
    ui.weak(branch.fork.map_or(String::new(), |(from, moment)| {
        format!("from {} at {}", from.0, words::clock(branch.calendar.seconds(moment)))
    }));
    if !is_current {
        let is_compared = desk.session.compared().is_some_and(|it| it.number == number);
        let radio = ui.add(RadioButton::new(is_compared, ""));
        if named(radio, WidgetType::RadioButton, &format!("Compare with {}", number.0)).clicked() {
            desk.ask(Action::CompareWith((!is_compared).then_some(number)));
        }
        if icon_button(ui, "🗑", &format!("Remove branch {}", number.0)).clicked() {
            desk.ask(Action::File(FileAction::RemoveBranch(number)));
        }
    }
    ui.end_row();
}
