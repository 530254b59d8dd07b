//! Opening, saving and reloading, without ever losing work.

use std::{path::Path, time::Duration};

use egui::Context;

use super::Viewer;
use crate::{
    action::Action,
    files::{self, Export, FileAction, Keeping, Purpose, Wanted},
    session::Source,
};

impl Viewer {
    /// Looks after dropped files, the scenario on disk, and exports that are under way.
    pub(super) fn tend_files(&mut self, ctx: &Context) {
        let dropped = ctx.input(|it| it.raw.dropped_files.first().map(|file| file.path().into()));
        self.actions.extend(dropped.map(|path| Action::File(FileAction::Open(Wanted::File(path)))));

        if let Some(source) = self.files.changed_source(ctx.input(|input| input.time), self.loader)
        {
            let (old, had_own_text) =
                (self.session.branch().number.0, self.session.branch().has_unsaved_text);
            let reloaded = source.and_then(|source| {
                let scenario = self.files.parse_and_watch(&source)?;
                self.restart("reloaded", scenario, source, true);
                Ok(())
            });
            if reloaded.is_ok() {
                let name = self.files.name();
                self.notices
                    .tell(format!("Reloaded {name}. The old world is dashed in the plots."));
            }
            if reloaded.is_ok() && had_own_text {
                self.notices.warn_of(&[format!("What you changed in the Scenario tab is not in the file. Branch {old} still has it.")]);
            }
            self.files.set_scenario_error(reloaded.err());
        }

        for (export, outcome) in self.files.finished_exports() {
            match outcome {
                Ok(()) => {
                    self.session.mark_edits_saved(&export.edits_kept);
                    self.notices.tell(format!("Wrote {}.", files::shown(&export.path)));
                }
                Err(problem) => {
                    self.notices.fail(problem);
                    self.has_quit = false;
                }
            }
        }
    }

    pub(super) fn act_on_file(&mut self, action: FileAction) -> Result<(), String> {
        if matches!(action, FileAction::Save | FileAction::Choose(Purpose::Scenario(_)))
            && let Some(apply) = self.panels.way_to_apply_draft()
        {
            self.act_on(apply, Duration::ZERO)?;
        }
        let drops_work = match &action {
            FileAction::Open(_) | FileAction::Network(_) | FileAction::Quit => {
                self.has_unsaved_work() || self.session.is_in_a_game()
            }
            FileAction::RemoveBranch(number) => {
                self.session.branches().iter().any(|it| it.number == *number && it.is_unsaved())
            }
            FileAction::Write(Purpose::Scenario(_), path) => {
                self.files.has_other_text(path, self.session.branch())
            }
            _ => false,
        };
        match action {
            FileAction::Confirmed(action) => self.carry_out(*action),
            _ if drops_work => {
                self.files.ask_about(action);
                Ok(())
            }
            _ => self.carry_out(action),
        }
    }

    fn carry_out(&mut self, action: FileAction) -> Result<(), String> {
        match action {
            FileAction::Choose(purpose) => self.files.choose(purpose),
            FileAction::Open(wanted) => self.replace_with(files::open(&wanted, self.loader)?),
            FileAction::Network(side) => self.show_network_dialog(side),
            FileAction::Save => {
                let action = self.files.way_to_save(self.session.branch());
                return self.act_on_file(action);
            }
            FileAction::Write(Purpose::Open, path) => {
                return self.act_on_file(FileAction::Open(Wanted::File(path)));
            }
            FileAction::Write(Purpose::Scenario(keeping), path) => {
                self.save_scenario(&path, keeping)?
            }
            FileAction::Write(Purpose::Export(sort), path) => {
                self.files.start(Export::start(sort, &path, &self.session)?);
            }
            FileAction::RemoveBranch(number) => self.session.remove(number),
            FileAction::Quit => self.has_quit = true,
            FileAction::Confirmed(action) => return self.carry_out(*action),
        }
        Ok(())
    }

    /// What is shown afterwards is what the file holds, so that a later reload repeats no edit.
    fn save_scenario(&mut self, path: &Path, keeping: Keeping) -> Result<(), String> {
        let branch = self.session.branch();
        let source = branch.source.clone().ok_or("This world did not come from a scenario.")?;
        let written = files::with_edits(&source, branch.edits(), keeping)?;
        let moved = files::with_same_map(&written.text, Path::new(&*source.file), path);
        let text = moved.unwrap_or(written.text).into();
        self.files.write_scenario(path, &text)?;

        let edits = branch.edits().to_vec();
        self.session.mark_edits_saved(&edits);
        self.session.mark_text_saved(&source.text);
        let saved = Source::new(path, text, self.loader);
        let scenario = self.files.parse_and_watch(&saved);
        if edits.is_empty() {
            self.session.branch_mut().source = Some(saved);
        } else {
            let compared = self.session.compared().map(|branch| branch.number);
            self.restart("as saved", scenario?, saved, false);
            self.session.compare_with(compared);
        }
        // A scenario's commands come with the step, and the edit would seem to be undone.
        if written.last_command == Some(self.session.playhead()) && !self.session.pace.is_playing()
        {
            self.session.go_to(self.session.playhead().plus(1));
        }
        if !written.left_out.is_empty() {
            let edits = written.left_out.join("; ");
            self.notices.warn_of(&[format!("Saved without what no longer applies: {edits}")]);
        }
        self.notices.tell(format!("Saved {}.", files::shown(path)));
        Ok(())
    }
}
