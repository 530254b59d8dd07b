//! The edit mode. The branch in view stands at its start, and each change builds it anew from another text.

use std::sync::Arc;

use thorp_tools::text::memory;
use toml_edit::{DocumentMut, TomlError};

use super::{
    Branch, BranchNumber, Keeping, Moment, Session, Source,
    writing::{with_edits, with_settings},
};
use crate::{
    design::{self, Change},
    selection::Selection,
};

/// Each change reads the whole text again, which for a longer one would be slow.
const LONGEST_TEXT: usize = 4 << 20;
/// What the texts that can be gone back to may take.
const MOST_HISTORY_BYTES: usize = 64 << 20;
const LABEL: &str = "edited";

pub(super) struct Editing {
    document: DocumentMut,
    /// Where the user was, if the branch is made for the editing.
    came_from: Option<Return>,
    first_text: Arc<str>,
}

struct Return {
    branch: BranchNumber,
    moment: Moment,
    compared: Option<BranchNumber>,
}

/// A text before a change or after it.
struct Step {
    change: String,
    text: Arc<str>,
    selection: Selection,
}

/// It outlasts the edit mode, so a change can be undone after it has been tried.
#[derive(Default)]
pub(crate) struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// The text that the steps lead to and from.
    present: Arc<str>,
}

impl History {
    /// The changes that undo and redo are about, in words.
    pub(crate) fn next(&self) -> [Option<&str>; 2] {
        [&self.undo, &self.redo].map(|steps| steps.last().map(|step| step.change.as_str()))
    }

    fn add(&mut self, step: Step) {
        self.redo.clear();
        self.undo.push(step);
        while self.undo.iter().map(|step| step.text.len()).sum::<usize>() > MOST_HISTORY_BYTES {
            self.undo.remove(0);
        }
    }
}

impl Session {
    /// The scenario, while it is being edited.
    pub(crate) fn document(&self) -> Option<&DocumentMut> {
        self.editing.as_ref().map(|editing| &editing.document)
    }

    pub(crate) fn is_editing(&self) -> bool {
        self.editing.is_some()
    }

    /// Numbers that were changed in play come along, and so do what was placed and what has been saved. Other
    /// commands stay on their branch, and it gives back how many those are.
    pub(crate) fn start_editing(&mut self) -> Result<usize, String> {
        let branch = self.branch();
        let source = branch
            .source
            .clone()
            .ok_or("This world did not come from a scenario, so there is none to edit.")?;
        if source.text.len() > LONGEST_TEXT {
            return Err(format!(
                "This scenario is over {}. Edit its file, and it is reloaded.",
                memory(LONGEST_TEXT as u64)
            ));
        }
        let (_, mut left_behind) = with_settings(&source, branch.edits(), Keeping::FromTheStart)?;
        left_behind.retain(|edit| !source.edits_in_file.contains(edit));
        let along = Vec::from_iter(
            branch.edits().iter().filter(|edit| !left_behind.contains(edit)).cloned(),
        );
        let text: Arc<str> = with_edits(&source, &along, Keeping::FromTheStart)?.text.into();
        let document = text.parse().map_err(|error: TomlError| error.to_string())?;
        let (old_text, left_behind) = (source.text.clone(), left_behind.len());
        let came_from = (branch.end() > Moment::START || !branch.edits().is_empty()).then(|| {
            Return { branch: branch.number, moment: self.playhead(), compared: self.compared }
        });
        if came_from.is_some() {
            let source = Source { text: text.clone(), edits_in_file: Vec::new(), ..source };
            let mut draft = Branch::of_scenario(
                LABEL,
                source.parse().map_err(|error| error.to_string())?,
                source,
                Vec::new(),
            );
            draft.fork = Some((branch.number, Moment::START));
            self.add(draft);
        }
        if self.history.present != old_text {
            self.history = History::default();
        }
        if text != old_text {
            self.history.add(Step {
                change: "the changes from play".into(),
                text: old_text,
                selection: Selection::default(),
            });
        }
        self.history.present = text.clone();
        self.set_playing(false);
        self.editing = Some(Editing { document, came_from, first_text: text });
        Ok(left_behind)
    }

    /// With no change it goes back to where the user was. Else the new branch is compared with that one.
    pub(crate) fn stop_editing(&mut self) {
        let Some(Editing { came_from: Some(back), first_text, .. }) = self.editing.take() else {
            return;
        };
        let (draft, text) = (self.branch().number, self.history.present.clone());
        if text == first_text {
            self.switch_to(back.branch);
            self.remove(draft);
            self.compare_with(back.compared);
            self.seeking = Some(back.moment);
            return;
        }
        self.branch_mut().label = match &design::differences(&first_text, &text)[..] {
            [] => LABEL.into(),
            [only] => only.clone(),
            [first, rest @ ..] => format!("{first}, and {} more", rest.len()),
        };
        // The new branch has that text's changes, or the user has undone them.
        self.branches
            .iter_mut()
            .filter(|old| old.number == back.branch)
            .for_each(|old| old.has_unsaved_text = false);
    }

    /// It gives back what is selected afterwards. A change that the loader refuses leaves all as it was.
    pub(crate) fn change(
        &mut self,
        change: &Change,
        selection: &Selection,
    ) -> Result<Selection, String> {
        let Some(mut document) = self.document().cloned() else { return Ok(selection.clone()) };
        let not_done = |why: String| format!("Not done ({}): {why}", change.in_words());
        let next = change.apply(&mut document, self.branch().run(), selection).map_err(not_done)?;
        let (old, text) = (self.history.present.clone(), Arc::<str>::from(document.to_string()));
        if text != old {
            self.rebuild(text).map_err(not_done)?;
            self.history.add(Step {
                change: change.in_words(),
                text: old,
                selection: selection.clone(),
            });
        }
        Ok(next)
    }

    /// Undoes a change, or redoes one. It gives back the change in words, and what is selected afterwards.
    pub(crate) fn step_in_history(
        &mut self,
        is_undo: bool,
        selection: &Selection,
    ) -> Result<(String, Selection), String> {
        let (steps, verb) =
            if is_undo { (&self.history.undo, "undo") } else { (&self.history.redo, "redo") };
        let (old, text) = (
            self.history.present.clone(),
            steps.last().ok_or(format!("There is nothing to {verb}."))?.text.clone(),
        );
        self.rebuild(text)?;
        let History { undo, redo, .. } = &mut self.history;
        let (from, to) = if is_undo { (undo, redo) } else { (redo, undo) };
        let step = from.pop().expect("it was there above");
        to.push(Step { change: step.change.clone(), text: old, selection: selection.clone() });
        Ok((step.change, step.selection))
    }

    /// The same world has been saved, perhaps in another folder and so with another path to its map.
    pub(crate) fn set_source(&mut self, source: Source) {
        if self.history.present != source.text
            && let Some((editing, document)) = self.editing.as_mut().zip(source.text.parse().ok())
        {
            editing.document = document;
            self.history = History { present: source.text.clone(), ..History::default() };
        }
        self.branch_mut().source = Some(source);
    }

    fn rebuild(&mut self, text: Arc<str>) -> Result<(), String> {
        let source =
            Source { text: text.clone(), ..self.branch().source.clone().unwrap_or_default() };
        let scenario = source.parse().map_err(|error| match error.key() {
            "" => error.problem().to_owned(),
            key => format!("{key}: {}", error.problem()),
        })?;
        if let Some(editing) = &mut self.editing {
            editing.document = text.parse().map_err(|error: TomlError| error.to_string())?;
        }
        self.history.present = text;
        self.replace_branch(Branch::of_scenario(LABEL, scenario, source, Vec::new()));
        Ok(())
    }
}
