//! A scenario's command, and when it is due.

use std::num::NonZero;

use thorp_core::{AgentId, Command, Issuer, Thing, Tick};

/// One entry of a scenario's `[[commands]]`.
#[derive(Clone, Debug)]
pub(crate) struct Cue {
    pub(crate) tick: Tick,
    /// The ticks after which it comes again, for ever.
    pub(crate) every: Option<NonZero<u64>>,
    /// Orders those that repeat among the others, as the file has them. It is 0 until the first that does.
    pub(crate) rank: u32,
    pub(crate) line: Option<usize>,
    pub(crate) verb: &'static str,
    pub(crate) issuer: Issuer,
    pub(crate) command: Command,
    /// The agents of a group, by their first slot and their count. Each is given `command`.
    pub(crate) group: Option<[u32; 2]>,
    /// The things in `command` that other cues spawn, and whose ids are not known before that.
    pub(crate) late_names: Vec<String>,
    /// The name of what `command` spawns.
    pub(crate) spawn_name: Option<String>,
    /// Commands for what `command` spawns.
    pub(crate) settings: Vec<Command>,
}

impl Cue {
    /// One of the core's commands, as it is.
    pub(crate) fn plain(tick: Tick, issuer: Issuer, command: Command) -> Self {
        Self {
            tick,
            every: None,
            rank: 0,
            line: None,
            verb: command.name(),
            issuer,
            command,
            group: None,
            late_names: Vec::new(),
            spawn_name: None,
            settings: Vec::new(),
        }
    }

    /// Its command, and then its settings.
    pub(crate) fn commands(&self) -> impl Iterator<Item = &Command> {
        [&self.command].into_iter().chain(&self.settings)
    }

    pub(crate) fn repeats(&self) -> bool {
        self.every.is_some()
    }

    /// The first tick at which it is due, from `start` on.
    pub(crate) fn next_from(&self, start: Tick) -> Option<Tick> {
        let Some(late @ 1..) = start.0.checked_sub(self.tick.0) else { return Some(self.tick) };
        self.tick.0.checked_add(late.checked_next_multiple_of(self.every?.get())?).map(Tick)
    }

    /// Itself, or for a group one for each of its agents.
    pub(crate) fn for_each_member(&self) -> impl Iterator<Item = Self> {
        let [first, count] = self.group.unwrap_or([0, 0]);
        let members = (first..first.saturating_add(count)).map(|slot| Self {
            command: self.command.aimed_at(Thing::Agent(AgentId::new(slot, 0))),
            group: None,
            ..self.clone()
        });
        members.chain(self.group.is_none().then(|| self.clone()))
    }
}

/// Gives each its [`Cue::rank`]. They are in the order of the file.
pub(crate) fn rank(cues: &mut [Cue]) {
    let mut repeating = 0;
    for cue in cues {
        cue.rank = repeating * 2 + u32::from(cue.repeats());
        repeating += u32::from(cue.repeats());
    }
}
