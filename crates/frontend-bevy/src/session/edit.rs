//! What the user has changed in a running world.

use std::sync::Arc;

use thorp_core::{Command, Issuer};
use thorp_tools::{Instruction, Run};

use super::Moment;
use crate::words;

/// Commands that were given as one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Edit {
    pub(crate) moment: Moment,
    pub(crate) instructions: Arc<[Instruction]>,
    /// The command of a player of the game under the panels. The instructions then only describe it.
    pub(super) played: Option<(Issuer, Command)>,
    /// It is one command, for each node of a group.
    is_for_group: bool,
}

impl Edit {
    pub(crate) fn new(moment: Moment, instructions: Arc<[Instruction]>) -> Self {
        let is_for_group = instructions.len() > 1
            && instructions[0].get("do").is_some_and(|verb| verb == "set-node");
        Self { moment, is_for_group, instructions, played: None }
    }

    /// The same in a world from another text, in which its group may have more or fewer nodes.
    pub(crate) fn for_start(&self, run: &Run) -> Self {
        let first = self.instructions.first().filter(|_| self.is_for_group);
        let Some((first, member)) = first.and_then(|it| Some((it, it.get("node")?))) else {
            return self.clone();
        };
        let names = run.world().view().nodes().map(|node| run.names().of(node.id()));
        let members = names.filter(|name| words::group_of(name).0 == words::group_of(&member).0);
        let instructions: Arc<[_]> =
            members.map(|name| first.clone().text("node", &name)).collect();
        if instructions.is_empty() { self.clone() } else { Self { instructions, ..*self } }
    }

    pub(crate) fn in_words(&self) -> String {
        match &self.instructions[..] {
            [] => String::new(),
            [only] => words::command(only),
            [first, rest @ ..] => format!("{}, and {} more", words::command(first), rest.len()),
        }
    }
}
