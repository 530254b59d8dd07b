//! Going between editing and playing, and changing the scenario.

use thorp_core::{Refusal, Table};
use thorp_tools::NotGiven;
use toml_edit::DocumentMut;

use super::Viewer;
use crate::{
    design::{self, Change},
    session::{Branch, Source},
    tool::Tool,
};

impl Viewer {
    pub(super) fn toggle_editing(&mut self) -> Result<(), String> {
        self.tool = Tool::Select;
        self.panels.stop_picking();
        if !self.session.is_editing() {
            let played = self.session.branch().number.0;
            if self.keeping_selection(|it| it.session.start_editing())? > 0 {
                self.notices
                    .tell(format!("The orders that are not saved stay on branch {played}."));
            }
            return Ok(());
        }
        self.keeping_selection(|it| it.session.stop_editing());
        self.session.set_playing(true);
        self.panels.scenario_changed();
        Ok(())
    }

    pub(super) fn change(&mut self, change: &Change) -> Result<(), String> {
        let size = self.run().world().view().size();
        self.selection = self.session.change(change, &self.selection)?;
        self.notices.clear();
        match change {
            Change::Define(sort, name) | Change::Rename(sort, _, name) => {
                self.panels.show_definition(*sort, name.clone())
            }
            Change::Stamp(..) | Change::Duplicate => self.panels.selected(&self.selection),
            _ => {}
        }
        if matches!(change, Change::Rename(..) | Change::Undefine(..)) {
            self.tool = Tool::Select;
        }
        if self.run().world().view().size() != size {
            self.map.fit(&self.session);
        }
        Ok(())
    }

    /// In play, undoing takes the branch's last edit back.
    pub(super) fn step_in_history(&mut self, is_undo: bool) -> Result<(), String> {
        if !self.session.is_editing() {
            match self.session.branch().edits().len().checked_sub(1) {
                _ if !is_undo => {
                    self.notices.tell("What was undone in play is still in the list of branches.")
                }
                Some(last) => self.take_back(last),
                None => self
                    .notices
                    .tell("This branch has no command to undo. F5 goes to the edit mode."),
            }
            return Ok(());
        }
        let (change, selection) = self.session.step_in_history(is_undo, &self.selection)?;
        self.selection = selection;
        self.notices.tell(format!("{}: {change}", if is_undo { "Undone" } else { "Redone" }));
        Ok(())
    }

    /// Builds the branch in view anew with twice the limit that a spawn has met, and says whether it did.
    pub(super) fn raise_limit(&mut self, refusal: &NotGiven) -> bool {
        let &NotGiven::Refused(Refusal::Full(
            table @ (Table::Agents | Table::Nodes | Table::Stores),
        )) = refusal
        else {
            return false;
        };
        let old = self.session.branch();
        let limit = old.world().capacity_needed().of(table);
        let raised = || {
            let source = old.source.clone().filter(|_| limit < table.most())?;
            let mut document: DocumentMut = source.text.parse().ok()?;
            let limit = (2 * limit + 16).min(table.most());
            design::set(
                document.as_table_mut(),
                &["limits".into(), table.name().into()],
                i64::from(limit).into(),
            )?;
            let source = Source { text: document.to_string().into(), ..source };
            Some(Branch::of_scenario(
                &old.label,
                source.parse().ok()?,
                source,
                old.edits().to_vec(),
            ))
        };
        let Some(branch) = raised() else { return false };
        if old.is_in_the_past() {
            self.session.restart(branch)
        } else {
            self.session.replace_branch(branch)
        }
        true
    }
}
