//! Play, pause, step, rewind and speed.

use egui::{Align, Button, Layout, RichText, Sense, Ui, WidgetType, vec2};
use thorp_core::Tick;

use super::{
    branches, fields, game,
    widgets::{choice, icon_button, named},
};
use crate::{
    action::Action,
    desk::Desk,
    palette::YELLOW,
    session::{Moment, SPEEDS},
    shortcuts, words,
};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    ui.horizontal(|ui| {
        buttons(ui, desk);
        ui.add_enabled_ui(!desk.session.is_live(), |ui| speed(ui, desk));
        ui.separator();
        time(ui, desk);
        if desk.session.game().is_some() {
            return game::live_button(ui, desk);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| branches::show(ui, desk));
    });
}

fn buttons(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (session, now) = (desk.session, desk.session.playhead());
    if icon_button(ui, "⏮", "To the start").clicked() {
        desk.ask(Action::GoTo(Moment::START));
    }
    if icon_button(ui, "-1 min", "Back a minute").clicked() {
        desk.ask(shortcuts::minute_back(session));
    }
    // A press that lasts is no click to egui, but it is a drag.
    if icon_button(ui, "⏪", "Hold to rewind").interact(Sense::DRAG).is_pointer_button_down_on() {
        desk.ask(Action::Rewind);
    }
    if icon_button(ui, "-1", "Back a tick").clicked() {
        desk.ask(Action::GoTo(now.minus(1)));
    }
    let (icon, name) = if session.pace.is_playing() { ("⏸", "Pause") } else { ("▶", "Play") };
    let play = ui.add(Button::new(icon).min_size(vec2(44.0, 0.0)).selected(true));
    if named(play, WidgetType::Button, name).on_hover_text(format!("{name} (Space)")).clicked() {
        desk.ask(Action::TogglePlay);
    }
    if icon_button(ui, "+1", "On a tick").clicked() {
        desk.ask(Action::GoTo(now.plus(1)));
    }
    if icon_button(ui, "⏭", "To the end").clicked() {
        desk.ask(Action::GoTo(session.branch().end()));
    }
}

fn speed(ui: &mut Ui, desk: &mut Desk<'_>) {
    let text = |speed: f64| if speed.is_finite() { format!("{speed}×") } else { "max".into() };
    let pace = &desk.session.pace;
    ui.spacing_mut().combo_width = 60.0;
    let chosen = choice(ui, "Speed", &text(pace.speed), SPEEDS.map(text));
    if let Some(speed) = SPEEDS.into_iter().find(|&speed| Some(text(speed)) == chosen) {
        desk.ask(Action::SetSpeed(speed));
    }
    if let Some(reached) = pace.shortfall() {
        let places = usize::from(reached < 10.0);
        ui.colored_label(YELLOW, format!("{reached:.places$}×"))
            .on_hover_text("This is as fast as this world goes on this machine.");
    }
}

fn time(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (calendar, playhead) = (desk.branch().calendar, desk.session.playhead());
    ui.label(
        RichText::new(words::clock(calendar.seconds(playhead))).monospace().size(15.0).strong(),
    );
    ui.weak("tick");
    if let Some(text) = fields::typed(ui, "Go to tick", &calendar.tick(playhead).to_string(), 64.0)
    {
        let digits = text.replace([',', '_', ' '], "");
        desk.ask(match digits.parse() {
            Ok(tick) => Action::GoToTick(Tick(tick)),
            Err(_) => Action::Complain(format!("“{}” is not a tick.", words::short(&text))),
        });
    }
    if desk.session.is_seeking() && desk.branch().now().plus(calendar.ticks_in(5)) < playhead {
        ui.spinner().on_hover_text("On its way there. Play stops it where it is.");
    }
}
