//! The bar at the top: files, network games, help, and where the world stands.

use egui::{Align, Button, Layout, MenuBar, ProgressBar, RichText, Ui};
use thorp_tools::{
    Scenario,
    text::{grouped, memory},
};

use super::Desk;
use crate::{
    action::Action,
    files::{self, ExportSort, FileAction, Files, Keeping, Purpose, Wanted},
    network_dialog::Side,
    palette::ALARM,
    session::Branch,
    words,
};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>, files: &Files, has_draft: bool) {
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| file_menu(ui, desk));
        ui.menu_button("Network", |ui| {
            for (name, side) in [("Host this world…", Side::Host), ("Join a game…", Side::Join)]
            {
                if ui.button(name).clicked() {
                    desk.ask(Action::File(FileAction::Network(side)));
                }
            }
        });
        if ui.button("Help").clicked() {
            desk.ask(Action::ToggleHelp);
        }
        ui.separator();
        ui.strong(words::short(files.name()));
        if has_draft || desk.branch().is_unsaved() {
            ui.weak("(not saved)");
        }
        if let Some((path, share)) = files.progress() {
            let name = files::shown(path.file_name().unwrap_or_default().as_ref());
            ui.add(ProgressBar::new(share).desired_width(160.0).text(words::short(&name)));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| status(ui, desk));
    });
}

fn file_menu(ui: &mut Ui, desk: &mut Desk<'_>) {
    let has_scenario = desk.branch().source.is_some();
    let mut entry = |ui: &mut Ui, name: &str, keys: &str, hint: &str, action: FileAction| {
        let needs_scenario = matches!(action, FileAction::Choose(Purpose::Scenario(_)));
        let button =
            if keys.is_empty() { Button::new(name) } else { Button::new(name).shortcut_text(keys) };
        let button = ui.add_enabled(has_scenario || !needs_scenario, button);
        let button = button.on_disabled_hover_text("This world did not come from a scenario.");
        if (if hint.is_empty() { button } else { button.on_hover_text(hint) }).clicked() {
            desk.ask(Action::File(action));
        }
    };
    let scenario = |keeping| FileAction::Choose(Purpose::Scenario(keeping));
    let export = |sort| FileAction::Choose(Purpose::Export(sort));

    entry(ui, "Open…", "Ctrl+O", "Or drop a file on the window", FileAction::Choose(Purpose::Open));
    ui.menu_button("Open an example", |ui| {
        for name in Scenario::built_in_names() {
            entry(ui, name, "", "", FileAction::Open(Wanted::BuiltIn(name)));
        }
    });
    ui.separator();
    let (from_the_start, as_played) = (
        "The numbers that you changed hold from the first tick.",
        "Each edit is a command at its tick, so it plays exactly as this branch did.",
    );
    entry(ui, "Save", "Ctrl+S", if has_scenario { from_the_start } else { "" }, FileAction::Save);
    entry(ui, "Save the scenario as…", "", from_the_start, scenario(Keeping::FromTheStart));
    entry(ui, "Save the scenario as played…", "", as_played, scenario(Keeping::AsPlayed));
    entry(ui, "Save the world at this tick…", "", "", export(ExportSort::Save));
    ui.separator();
    entry(ui, "Export a recording…", "", "This whole branch", export(ExportSort::Recording));
    entry(ui, "Export CSV…", "", "A row for each second of this branch", export(ExportSort::Csv));
    ui.separator();
    entry(ui, "Quit", "Ctrl+Q", "", FileAction::Quit);
}

/// From right to left.
fn status(ui: &mut Ui, desk: &Desk<'_>) {
    let bytes: usize = desk.session.branches().iter().map(Branch::bytes).sum();
    ui.weak(format!("memory {}", memory(bytes as u64)))
        .on_hover_text("What the past of all branches takes: keyframes, commands and the log");
    ui.separator();
    let (tick, hash) = desk.session.hash();
    ui.label(RichText::new(format!("hash {hash}")).monospace().weak())
        .on_hover_text(format!("Of the state at tick {tick}"));
    ui.separator();
    ui.label(RichText::new(format!("tick {}", grouped(desk.world().tick().0))).monospace());
    let branch = desk.branch();
    if let Some(moment) = branch.recorded.as_ref().and_then(|it| it.first_mismatch) {
        ui.colored_label(
            ALARM,
            format!("not as recorded from tick {}", branch.calendar.tick(moment)),
        );
    }
}
