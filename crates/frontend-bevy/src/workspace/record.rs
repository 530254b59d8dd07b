//! A session's branches, as what it takes to play each of them again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use thorp_tools::Instruction;

use crate::session::{Branch, BranchNumber, Edit, Moment, Session, Source};

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    branches: Vec<KeptBranch>,
    current: u32,
    compared: Option<u32>,
    compared_until: Option<u64>,
    is_editing: bool,
}

#[derive(Serialize, Deserialize)]
struct KeptBranch {
    number: u32,
    label: String,
    is_named: bool,
    is_unsaved: bool,
    fork: Option<(u32, u64)>,
    /// Its scenario, unless the world came from a save or a recording.
    text: Option<String>,
    /// Each with its moment, and the keys of its commands.
    edits: Vec<(u64, Vec<KeptCommand>)>,
}

/// The keys of a command, each with its value as TOML.
type KeptCommand = Vec<(String, String)>;

/// How many branches have come back, and whether the one in view is recovered work.
pub(crate) struct Restored {
    pub(crate) branches: usize,
    pub(crate) is_recovered: bool,
}

/// It changes whenever a [`Record`] would, and is quick to take.
#[derive(Default, PartialEq)]
pub(super) struct Fingerprint(Vec<BranchPrint>, Option<ViewPrint>);

type ViewPrint = (u32, BranchNumber, Option<BranchNumber>, Option<Moment>, bool);
type BranchPrint = (BranchNumber, String, Option<Arc<str>>, usize, bool);

impl Fingerprint {
    pub(super) fn of(record: Option<u32>, session: &Session) -> Self {
        let Some(record) = record else { return Self::default() };
        let print = |it: &Branch| {
            (
                it.number,
                it.label.clone(),
                it.source.as_ref().map(|source| source.text.clone()),
                it.edits().len(),
                it.is_unsaved(),
            )
        };
        let view = (
            record,
            session.branch().number,
            session.compared().map(|it| it.number),
            session.compared_until,
            session.is_editing(),
        );
        Self(session.branches().iter().map(print).collect(), Some(view))
    }
}

impl Record {
    pub(super) fn of(session: &Session) -> Self {
        let keys = |it: &Instruction| {
            it.entries().map(|(key, value)| (key.into(), value.into())).collect()
        };
        let keep = |it: &Branch| KeptBranch {
            number: it.number.0,
            label: it.label.clone(),
            is_named: it.is_named,
            is_unsaved: it.is_unsaved(),
            fork: it.fork.map(|(from, moment)| (from.0, moment.0)),
            text: it.source.as_ref().map(|source| source.text.to_string()),
            edits: it
                .edits()
                .iter()
                .map(|edit| (edit.moment.0, edit.instructions.iter().map(keys).collect()))
                .collect(),
        };
        Self {
            branches: session.branches().iter().map(keep).collect(),
            current: session.branch().number.0,
            compared: session.compared().map(|it| it.number.0),
            compared_until: session.compared_until.map(|moment| moment.0),
            is_editing: session.is_editing(),
        }
    }

    /// The file stays in view as it is now, against the branch that was last in view. Only work that is being
    /// recovered takes its place.
    pub(super) fn restore(self, session: &mut Session, recovers: bool) -> Restored {
        let (first, source, start) = (
            session.branch().number,
            session.branch().source.clone(),
            session.branch().run().clone(),
        );
        let mut numbers = Vec::new();
        let number_of = |numbers: &[(u32, BranchNumber)], old| {
            numbers.iter().find(|it| it.0 == old).map(|it| it.1)
        };
        for kept in self.branches {
            if kept.edits.is_empty() && kept.text.as_deref() == source.as_ref().map(|it| &*it.text)
            {
                if kept.is_named {
                    session.rename(first, &kept.label);
                }
                numbers.push((kept.number, first));
                continue;
            }
            let instruction = |keys: Vec<(String, String)>| {
                keys.iter().fold(Instruction::new(""), |it, (key, value)| it.value(key, value))
            };
            let edits = kept.edits.into_iter().map(|(moment, commands)| {
                Edit::new(Moment(moment), commands.into_iter().map(instruction).collect())
            });
            let mut branch = match kept
                .text
                .zip(source.clone())
                .map(|(text, source)| Source { text: text.into(), ..source })
            {
                // Its map may be gone.
                Some(source) => match source.parse() {
                    Ok(scenario) => {
                        Branch::of_scenario(&kept.label, scenario, source, edits.collect())
                    }
                    Err(_) => continue,
                },
                None => Branch::new(&kept.label, start.clone(), None, edits.collect()),
            };
            branch.fork = kept
                .fork
                .map(|(from, moment)| (number_of(&numbers, from).unwrap_or(first), Moment(moment)));
            branch.is_named = kept.is_named;
            branch.has_unsaved_text &= recovers && kept.is_unsaved;
            branch.has_unsaved_edits = recovers && kept.is_unsaved && !branch.edits().is_empty();
            numbers.push((kept.number, session.add_aside(branch)));
        }

        let [current, compared] =
            [Some(self.current), self.compared].map(|old| number_of(&numbers, old?));
        let recovered = current.filter(|&current| recovers && current != first);
        session.compared_until = self.compared_until.map(Moment);
        if let Some(current) = recovered {
            session.switch_to(current);
            session.compare_with(compared);
            session.go_to(session.branch().end());
            if self.is_editing {
                // It is in view either way.
                let _ = session.start_editing();
            }
        } else {
            session.compare_with(current.filter(|&current| current != first).or(compared));
        }
        Restored { branches: session.branches().len() - 1, is_recovered: recovered.is_some() }
    }
}
