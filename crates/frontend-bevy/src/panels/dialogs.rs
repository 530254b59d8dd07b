//! The file dialog, and the question before work is lost.

use egui::{Align2, Context, Id, Modal, Ui};
use egui_file_dialog::{DialogState, FileDialog};
use thorp_core::Issuer;

use crate::{
    action::Action,
    desk::Desk,
    files::{self, ExportSort, FileAction, Files, Purpose},
};

#[derive(Default)]
pub(crate) struct Dialogs {
    dialog: Option<(Purpose, Box<FileDialog>)>,
    /// What waits for the user's leave.
    question: Option<FileAction>,
}

impl Dialogs {
    /// Whether a dialog or a question has the user's attention.
    pub(crate) fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.question.is_some()
    }

    pub(crate) fn ask_about(&mut self, action: FileAction) {
        self.question = Some(action);
    }

    pub(crate) fn choose(&mut self, purpose: Purpose, files: &Files) {
        let (title, extension) = match purpose {
            Purpose::Open => ("Open a scenario, a save or a recording", ""),
            Purpose::Scenario(_) => ("Save the scenario", "toml"),
            Purpose::Export(ExportSort::Save) => ("Save the world at this tick", "save"),
            Purpose::Export(ExportSort::Recording) => ("Export a recording", "rec"),
            Purpose::Export(ExportSort::Csv) => ("Export a time series", "csv"),
        };
        let name = std::path::Path::new(files.name()).with_extension(extension);
        let mut dialog = FileDialog::new()
            .title(title)
            .default_file_name(&name.to_string_lossy())
            .default_size([720.0, 420.0])
            .anchor(Align2::CENTER_CENTER, [0.0, 0.0]);
        if let Some(folder) = &files.folder {
            dialog = dialog.initial_directory(folder.clone());
        }
        if purpose == Purpose::Open {
            dialog.pick_file()
        } else {
            dialog.save_file()
        }
        self.dialog = Some((purpose, Box::new(dialog)));
    }

    pub(crate) fn show(&mut self, ctx: &Context, desk: &mut Desk<'_>, has_draft: bool) {
        if let Some((purpose, dialog)) = &mut self.dialog {
            dialog.update(ctx);
            if let Some(path) = dialog.take_picked() {
                desk.ask(Action::File(FileAction::Write(*purpose, path)));
            }
            if *dialog.state() != DialogState::Open {
                self.dialog = None;
            }
        }
        if let Some(action) = &self.question {
            let modal = Modal::new(Id::new("question"));
            if modal.show(ctx, |ui| question(ui, desk, action, has_draft)).should_close() {
                self.question = None;
            }
        }
    }
}

fn question(ui: &mut Ui, desk: &mut Desk<'_>, action: &FileAction, has_draft: bool) {
    ui.set_width(420.0);
    let go_ahead = match action {
        _ if desk.session.is_in_a_game() => "Leave the game",
        FileAction::Write(..) => "Write over it",
        FileAction::Open(_) => "Open without saving",
        FileAction::Network(_) => "Go on without saving",
        FileAction::Quit => "Quit without saving",
        _ => "Discard",
    };
    if let FileAction::Write(_, path) = action {
        ui.heading("The file has other changes");
        let path = files::shown(path);
        ui.label(format!("{path} has changed since this branch was read from it."));
    } else if desk.session.is_in_a_game() {
        ui.heading("You are in a network game");
        let peer = desk.session.peer.as_ref();
        ui.label(match peer.filter(|peer| peer.code().is_some()) {
            Some(peer) if peer.issuer() == Some(Issuer::Admin) => {
                "You are the host, so it ends for all."
            }
            Some(_) => "The others go on without you. You can join again with the code.",
            None => "The others go on without you, and you cannot come back.",
        });
    } else {
        ui.heading("No file has these changes");
        let is_lost = |number| !matches!(action, FileAction::RemoveBranch(only) if *only != number);
        for branch in desk.session.branches() {
            if branch.is_unsaved() && is_lost(branch.number) {
                ui.label(format!("Branch {}", branch.name()));
            }
        }
        if has_draft && !matches!(action, FileAction::RemoveBranch(_)) {
            ui.label("What you typed in the Scenario tab, and have not applied");
        }
    }
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        let can_save =
            matches!(action, FileAction::Open(_) | FileAction::Network(_) | FileAction::Quit);
        let save =
            (can_save && (has_draft || desk.branch().is_unsaved())).then_some(FileAction::Save);
        let answers = [
            Some(("Cancel", None)),
            save.map(|save| ("Save this branch", Some(save))),
            Some((go_ahead, Some(FileAction::Confirmed(Box::new(action.clone()))))),
        ];
        for (label, answer) in answers.into_iter().flatten() {
            if ui.button(label).clicked() {
                answer.into_iter().for_each(|answer| desk.ask(Action::File(answer)));
                ui.close();
            }
        }
    });
}
