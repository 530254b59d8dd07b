//! Opening, saving and reloading, without ever losing work.

use std::{path::Path, time::Duration};

use egui::Context;

use super::Viewer;
use crate::{
    action::Action,
    files::{self, Export, FileAction, Purpose, Wanted},
    session::{Keeping, Source, with_edits},
};

impl Viewer {
    /// Looks after dropped files, the scenario on disk, and exports that are under way.
    pub(super) fn tend_files(&mut self, ctx: &Context) {
        let dropped = ctx.input(|it| it.raw.dropped_files.first().map(|file| file.path().into()));
        self.actions.extend(dropped.map(|path| Action::File(FileAction::Open(Wanted::File(path)))));

        if let Some(source) = self.files.changed_source(ctx.input(|input| input.time), self.loader)
        {
            let reloaded = source.and_then(|source| self.reload(source));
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

    /// The edits that the file has been saved with are in it, and the others are given again.
    fn reload(&mut self, source: Source) -> Result<(), String> {
        let (scenario, old, was_editing) = (
            self.files.parse_and_watch(&source)?,
            self.session.branch(),
            self.session.is_editing(),
        );
        let is_in_file = |edit: &&_| {
            old.source.as_ref().is_some_and(|source| source.edits_in_file.contains(edit))
        };
        let edits = old.edits().iter().filter(|edit| !is_in_file(edit)).cloned().collect();
        let left_behind = old.has_unsaved_text.then_some(old.number.0);
        self.restart("reloaded", scenario, source, edits);
        let name = self.files.name();
        match left_behind {
            Some(old) => self.notices.fail(format!("Reloaded {name}. What you changed in the scenario is not in the file. Branch {old} still has it.")),
            None => self.notices.tell(format!("Reloaded {name}. The old world is dashed in the plots.")),
        }
        if was_editing { self.session.start_editing().map(drop) } else { Ok(()) }
    }

    pub(super) fn act_on_file(&mut self, action: FileAction) -> Result<(), String> {
        if matches!(action, FileAction::Save | FileAction::Choose(Purpose::Scenario(_)))
            && let Some(apply) = self.panels.way_to_apply_draft()
        {
            self.act_on(apply, Duration::ZERO)?;
        }
        let drops_work = match &action {
            FileAction::Open(_)
            | FileAction::Network(_)
            | FileAction::LeaveGame
            | FileAction::Quit => self.has_unsaved_work() || self.session.is_in_a_game(),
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
                self.dialogs.ask_about(action);
                Ok(())
            }
            _ => self.carry_out(action),
        }
    }

    fn carry_out(&mut self, action: FileAction) -> Result<(), String> {
        match action {
            FileAction::Choose(purpose) => self.dialogs.choose(purpose, &self.files),
            FileAction::Open(wanted) => self.replace_with(files::open(&wanted, self.loader)?),
            FileAction::LeaveGame => self.leave_game(),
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
                self.files.folder = path.parent().map(Into::into);
            }
            FileAction::RemoveBranch(number) => self.session.remove(number),
            FileAction::Quit => {
                self.close_world();
                self.has_quit = true;
            }
            FileAction::Confirmed(action) => return self.carry_out(*action),
        }
        Ok(())
    }

    /// The world in view stays as it is, though the file may hold its numbers from the first tick.
    fn save_scenario(&mut self, path: &Path, keeping: Keeping) -> Result<(), String> {
        let branch = self.session.branch();
        let source = branch.source.clone().ok_or("This world did not come from a scenario.")?;
        let (written, edits) =
            (with_edits(&source, branch.edits(), keeping)?, branch.edits().to_vec());
        let moved = |text: &str| files::with_same_map(text, Path::new(&*source.file), path);
        let in_file = moved(&written.text).unwrap_or(written.text).into();
        let text = moved(&source.text).map_or(source.text.clone(), Into::into);
        let origin = self.files.origin.clone();
        self.files.write_scenario(path, &in_file)?;

        self.session.mark_edits_saved(&edits);
        self.session.mark_text_saved(&source.text);
        if let Some(workspace) = self.workspace.as_mut().filter(|_| origin != self.files.origin) {
            workspace.close(origin.as_ref(), &self.session);
        }
        let saved =
            Source { text, edits_in_file: edits, ..Source::new(path, in_file, self.loader) };
        // It has just been read, and this only starts the watch on its map.
        let _ = self.files.parse_and_watch(&saved);
        self.session.set_source(saved);
        match written.left_out.join("; ").as_str() {
            "" => self.notices.tell(format!("Saved {}.", files::shown(path))),
            edits => self.notices.fail(format!("Saved without what no longer applies: {edits}")),
        }
        Ok(())
    }
}
