//! The bar at the top: files, network games, help, and where the world stands.

use egui::{Align, Button, Layout, MenuBar, ProgressBar, RichText, Ui, WidgetType};
use thorp_tools::{
    Scenario,
    text::{counted, grouped, memory},
};

use super::widgets::named;
use crate::{
    action::Action,
    desk::Desk,
    files::{self, ExportSort, FileAction, Files, Purpose, Side, Wanted},
    palette::{ALARM, YELLOW},
    session::{Branch, Keeping},
    words,
};

pub(super) fn show(
    ui: &mut Ui,
    desk: &mut Desk<'_>,
    files: &Files,
    has_draft: bool,
    problems: usize,
) {
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| file_menu(ui, desk, files));
        ui.menu_button("Network", |ui| {
            for (name, side) in [("Host this world…", Side::Host), ("Join a game…", Side::Join)]
            {
                if ui.button(name).clicked() {
                    desk.ask(Action::File(FileAction::Network(side)));
                }
            }
            if ui
                .add_enabled(desk.session.peer.is_some(), Button::new("Leave, and play on alone"))
                .clicked()
            {
                desk.ask(Action::File(FileAction::LeaveGame));
            }
        });
        if ui.button("Help").clicked() {
            desk.ask(Action::ToggleHelp);
        }
        ui.separator();
        modes(ui, desk);
        ui.separator();
        ui.strong(words::short(files.name()));
        if has_draft || desk.branch().is_unsaved() {
            ui.weak("(not saved)");
        }
        if problems > 0
            && ui
                .link(
                    RichText::new(format!("⚠ {}", counted(problems as u64, "problem")))
                        .color(YELLOW),
                )
                .clicked()
        {
            desk.ask(Action::ShowProblems);
        }
        if let Some((path, share)) = files.progress() {
            let name = files::shown(path.file_name().unwrap_or_default().as_ref());
            ui.add(ProgressBar::new(share).desired_width(160.0).text(words::short(&name)));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| status(ui, desk));
    });
}

fn modes(ui: &mut Ui, desk: &mut Desk<'_>) {
    let is_editing = desk.session.is_editing();
    let (label, name) = if is_editing { ("▶ Play", "Play") } else { ("✏ Edit", "Edit") };
    let button = ui.add_enabled(
        desk.branch().source.is_some(),
        Button::new(label).shortcut_text("F5").selected(true),
    );
    if named(button, WidgetType::Button, name)
        .on_disabled_hover_text("This world did not come from a scenario.")
        .clicked()
    {
        desk.ask(Action::ToggleEditing);
    }
    let steps =
        [("⟲", "Undo", "Ctrl+Z", Action::Undo), ("⟳", "Redo", "Ctrl+Shift+Z", Action::Redo)];
    for ((icon, name, keys, action), change) in
        steps.into_iter().zip(desk.session.history.next()).filter(|_| is_editing)
    {
        let button = named(
            ui.add_enabled(change.is_some(), Button::new(format!("{icon} {name}"))),
            WidgetType::Button,
            name,
        );
        if button.on_hover_text(format!("{name} {} ({keys})", change.unwrap_or_default())).clicked()
        {
            desk.ask(action);
        }
    }
}

fn file_menu(ui: &mut Ui, desk: &mut Desk<'_>, files: &Files) {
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

    ui.menu_button("New", |ui| {
        entry(ui, "Empty", "Ctrl+N", "", FileAction::Open(Wanted::New(None)));
        ui.separator();
        for name in Scenario::built_in_names() {
            entry(
                ui,
                &format!("From {name}"),
                "",
                "",
                FileAction::Open(Wanted::New(Some(name.into()))),
            );
        }
    });
    entry(ui, "Open…", "Ctrl+O", "Or drop a file on the window", FileAction::Choose(Purpose::Open));
    ui.menu_button("Open an example", |ui| {
        for name in Scenario::built_in_names() {
            entry(ui, name, "", "", FileAction::Open(Wanted::BuiltIn(name.into())));
        }
    });
    ui.add_enabled_ui(!files.recent.is_empty(), |ui| {
        ui.menu_button("Open a recent file", |ui| {
            for path in &files.recent {
                let name = files::shown(path.file_name().unwrap_or_default().as_ref());
                entry(
                    ui,
                    &words::short(&name),
                    "",
                    &files::shown(path),
                    FileAction::Open(Wanted::File(path.clone())),
                );
            }
        });
    });
    ui.separator();
    let (from_the_start, as_played) = (
        "The numbers that you changed and the things that you placed hold from the first tick.",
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
