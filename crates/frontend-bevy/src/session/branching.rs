//! Changing the world, and the branches that come of it.

use thorp_core::Thing;
use thorp_tools::{Instruction, NotGiven};

use super::{
    Branch, BranchNumber, Edit, Moment, Session,
    branch::{BUDGET_ASIDE, BUDGET_IN_VIEW},
};

/// Past so many, the oldest branch with no name and no unsaved work goes.
const MOST_BRANCHES: usize = 8;

impl Session {
    pub(crate) fn branches(&self) -> &[Branch] {
        &self.branches
    }

    /// A file holds these edits, and so those of each branch that has no others.
    pub(crate) fn mark_edits_saved(&mut self, saved: &[Edit]) {
        for branch in &mut self.branches {
            branch.has_unsaved_edits &= !saved.starts_with(branch.edits());
        }
    }

    /// A file holds this text of the scenario.
    pub(crate) fn mark_text_saved(&mut self, text: &str) {
        for branch in &mut self.branches {
            branch.has_unsaved_text &= branch.source.as_ref().is_some_and(|it| *it.text != *text);
        }
    }

    pub(crate) fn compared(&self) -> Option<&Branch> {
        self.branches.iter().find(|branch| Some(branch.number) == self.compared)
    }

    pub(crate) fn compare_with(&mut self, number: Option<BranchNumber>) {
        self.compared = number.filter(|&number| number != self.branch().number);
        self.compared = self.compared().map(|branch| branch.number);
    }

    /// Gives all of the commands or none. In the past that starts a branch. It gives back what the
    /// last of them spawns.
    pub(crate) fn give(
        &mut self,
        instructions: Vec<Instruction>,
    ) -> Result<Option<Thing>, NotGiven> {
        let mut trial = self.branch().run().clone();
        let spawned = instructions.iter().try_fold(None, |_, it| trial.give(it, &mut ()))?;
        self.edit(Edit::new(self.branch().now(), instructions.into()));
        Ok(spawned)
    }

    /// Gives a command of a player's, whose refusal is an event like any other.
    #[cfg(feature = "window")]
    pub(crate) fn apply(&mut self, issuer: thorp_core::Issuer, command: thorp_core::Command) {
        let words = Instruction::of(issuer, command, self.branch().run());
        let mut edit = Edit::new(self.branch().now(), [words].into());
        edit.played = Some((issuer, command));
        self.edit(edit);
    }

    fn edit(&mut self, edit: Edit) {
        if self.branch().is_in_the_past() {
            self.fork();
        }
        self.seeking = None;
        self.branch_mut().give(edit);
        self.world_changed();
    }

    /// Starts a branch here, and compares it with the one that it leaves.
    pub(crate) fn fork(&mut self) {
        self.seeking = None;
        self.add(self.branch().fork());
    }

    /// Adds a branch that stands at its first tick, and takes it to this moment.
    pub(crate) fn restart(&mut self, mut branch: Branch) {
        let (moment, old) = (self.playhead(), self.branch_mut());
        branch.fork = Some((old.number, Moment::START));
        branch.has_unsaved_edits = old.has_unsaved_edits && !branch.edits().is_empty();
        // The new branch holds that work now, or the user has just taken it back.
        old.has_unsaved_edits = false;
        old.has_unsaved_text &= !branch.has_unsaved_text;
        self.add(branch);
        self.seeking = Some(moment);
    }

    /// Puts another in the place of the branch in view, and takes it to this moment.
    pub(crate) fn replace_branch(&mut self, mut branch: Branch) {
        let (moment, old) = (self.playhead(), self.branch_mut());
        (branch.number, branch.fork, branch.is_named) = (old.number, old.fork, old.is_named);
        if old.is_named {
            branch.label = std::mem::take(&mut old.label);
        }
        branch.has_unsaved_edits = old.has_unsaved_edits;
        *old = branch;
        (self.trail, self.seeking) = (None, Some(moment).filter(|&it| it > Moment::START));
        self.pace.settle();
        self.world_changed();
    }

    /// Adds a branch that is not shown, and gives its number.
    pub(crate) fn add_aside(&mut self, mut branch: Branch) -> BranchNumber {
        self.last_number.0 += 1;
        branch.number = self.last_number;
        branch.set_budget(BUDGET_ASIDE);
        self.branches.push(branch);
        self.last_number
    }

    pub(crate) fn rename(&mut self, number: BranchNumber, name: &str) {
        for branch in self.branches.iter_mut().filter(|branch| branch.number == number) {
            (branch.label, branch.is_named) = (name.into(), !name.is_empty());
        }
    }

    /// Goes to the same moment of another branch, and compares it with the one that it leaves.
    pub(crate) fn switch_to(&mut self, number: BranchNumber) {
        let moment = self.playhead();
        if let Some(index) = self.branches.iter().position(|branch| branch.number == number)
            && index != self.current
        {
            self.bring_into_view(index);
            self.seeking = Some(moment);
        }
    }

    /// Ends a branch other than the current one.
    pub(crate) fn remove(&mut self, number: BranchNumber) {
        let current = self.branch().number;
        if number == current {
            return;
        }
        self.branches.retain(|branch| branch.number != number);
        self.current = self.branches.iter().take_while(|it| it.number != current).count();
        self.compared = self.compared.filter(|&compared| compared != number);
    }

    pub(super) fn add(&mut self, branch: Branch) {
        self.add_aside(branch);
        self.bring_into_view(self.branches.len() - 1);

        let shown = [Some(self.last_number), self.compared];
        let is_spare =
            |it: &&Branch| !it.is_unsaved() && !it.is_named && !shown.contains(&Some(it.number));
        // The first is what all others are measured against.
        if self.branches.len() > MOST_BRANCHES
            && let Some(spare) = self.branches[1..].iter().find(is_spare)
        {
            self.remove(spare.number);
        }
    }

    fn bring_into_view(&mut self, index: usize) {
        self.branch_mut().set_budget(BUDGET_ASIDE);
        self.compared = Some(self.branch().number);
        self.current = index;
        self.branch_mut().set_budget(BUDGET_IN_VIEW);
        (self.trail, self.editing) = (None, None);
        self.pace.settle();
        self.world_changed();
    }
}
