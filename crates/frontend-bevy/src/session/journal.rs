//! What has happened on a branch: its log, and the marks on its timeline.

use std::collections::VecDeque;

use thorp_core::{AgentId, Command, EventKind, Issuer, Thing, schema::Argument};

use super::Moment;

/// The log keeps the newest so many entries.
pub(crate) const MOST_ENTRIES: usize = 100_000;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Happening {
    Event(EventKind),
    Command(Issuer, Command),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) moment: Moment,
    /// It is a command of that tick, or came of one, and not of the step that led there.
    is_by_command: bool,
    pub(crate) what: Happening,
}

impl Entry {
    /// The thing that it is about.
    pub(crate) fn subject(&self) -> Option<Thing> {
        self.things()[0]
    }

    /// The node or store at which it happened.
    pub(crate) fn site(&self) -> Option<Thing> {
        self.things()[1]
    }

    /// The first two that it names. Of a command, only the subject counts.
    fn things(&self) -> [Option<Thing>; 2] {
        let mut things = [None; 2];
        let mut note = |argument| {
            let thing = match argument {
                Argument::Thing(thing) => Some(thing),
                Argument::Command(command) => command.subject(),
                _ => None,
            };
            things.iter_mut().find(|it| it.is_none()).into_iter().for_each(|it| *it = thing);
        };
        match self.what {
            Happening::Command(_, command) => note(command.into()),
            Happening::Event(kind) => kind.each_argument(&mut |_, argument| note(argument)),
        }
        things
    }

    pub(crate) fn concerns(&self, thing: Thing) -> bool {
        self.things().contains(&Some(thing))
    }

    fn is_before_commands_of(&self, moment: Moment) -> bool {
        (self.moment, self.is_by_command) < (moment, true)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Journal {
    entries: VecDeque<Entry>,
    /// How many entries have made room for newer ones.
    dropped: usize,
    /// The first death and the first command of each tick. These are never dropped.
    pub(crate) deaths: Vec<Entry>,
    pub(crate) commands: Vec<Entry>,
}

impl Journal {
    pub(super) fn add(&mut self, moment: Moment, is_by_command: bool, what: Happening) {
        let marks = match what {
            // One comes for each unit gathered, and `Ate` tells all that `Harvested` does.
            Happening::Event(EventKind::JobProgress { .. } | EventKind::Harvested { .. }) => return,
            // Death ends starving too, which is no news.
            Happening::Event(EventKind::StarvingEnded { agent, .. })
                if self.has_just_died(agent, moment) =>
            {
                return;
            }
            Happening::Event(EventKind::Died { .. }) => Some(&mut self.deaths),
            Happening::Command(..) => Some(&mut self.commands),
            Happening::Event(_) => None,
        };
        let entry = Entry { moment, is_by_command, what };
        if let Some(marks) = marks
            && marks.last().is_none_or(|last| last.moment < moment)
        {
            marks.push(entry);
        }
        if self.entries.len() == MOST_ENTRIES {
            self.entries.pop_front();
            self.dropped += 1;
        }
        self.entries.push_back(entry);
    }

    fn has_just_died(&self, agent: AgentId, moment: Moment) -> bool {
        let mut latest = self
            .entries
            .iter()
            .rev()
            .take_while(|entry| entry.moment == moment && entry.concerns(agent.into()));
        latest.any(|entry| matches!(entry.what, Happening::Event(EventKind::Died { .. })))
    }

    /// Keeps only what came before the commands of `moment`.
    pub(super) fn cut_at(&mut self, moment: Moment) {
        let is_kept = |entry: &Entry| entry.is_before_commands_of(moment);
        self.entries.truncate(self.entries.partition_point(is_kept));
        self.deaths.retain(is_kept);
        self.commands.retain(is_kept);
    }

    /// The numbers of the entries that it has. An entry keeps its number.
    pub(crate) fn numbers(&self) -> std::ops::Range<usize> {
        self.dropped..self.dropped + self.entries.len()
    }

    pub(crate) fn get(&self, number: usize) -> Option<&Entry> {
        self.entries.get(number.checked_sub(self.dropped)?)
    }

    /// The entries up to `moment`, the newest first.
    pub(crate) fn back_from(&self, moment: Moment) -> impl Iterator<Item = &Entry> {
        self.entries.range(..self.entries.partition_point(|entry| entry.moment <= moment)).rev()
    }

    pub(super) fn bytes(&self) -> usize {
        (self.entries.len() + self.deaths.len() + self.commands.len()) * size_of::<Entry>()
    }
}
