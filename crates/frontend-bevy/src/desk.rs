//! What a panel or the map may read, and where it leaves its requests.

use thorp_core::{Thing, View};
use thorp_tools::{Instruction, Names, Run};

use crate::{
    action::Action,
    selection::{Object, Selection},
    session::{Branch, Session},
    tool::Tool,
    words,
};

/// It has the session for reading only, so no panel can change a world.
pub(crate) struct Desk<'a> {
    pub(crate) session: &'a Session,
    pub(crate) selection: &'a Selection,
    /// The thing, if one thing alone is selected.
    pub(crate) selected: Option<Thing>,
    pub(crate) tool: &'a Tool,
    actions: &'a mut Vec<Action>,
}

impl<'a> Desk<'a> {
    pub(crate) fn new(
        session: &'a Session,
        selection: &'a Selection,
        tool: &'a Tool,
        actions: &'a mut Vec<Action>,
    ) -> Self {
        Self { session, selection, selected: selection.only(), tool, actions }
    }

    pub(crate) fn ask(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub(crate) fn give(&mut self, instruction: Instruction) {
        self.ask(Action::Give(vec![instruction]));
    }

    /// The start of a command about an agent, a node or a store.
    pub(crate) fn about(&self, verb: &str, thing: Thing) -> Instruction {
        Instruction::new(verb).text(words::sort_of(thing), &self.names().of(thing))
    }

    pub(crate) fn name(&self, thing: impl Into<Thing>) -> String {
        words::name(thing.into(), self.run())
    }

    pub(crate) fn exists(&self, thing: Thing) -> bool {
        Object::Thing(thing).position(&self.world()).is_some()
    }

    pub(crate) fn branch(&self) -> &'a Branch {
        self.session.branch()
    }

    pub(crate) fn run(&self) -> &'a Run {
        self.branch().run()
    }

    pub(crate) fn world(&self) -> View<'a> {
        self.branch().world()
    }

    pub(crate) fn names(&self) -> &'a Names {
        self.run().names()
    }
}
