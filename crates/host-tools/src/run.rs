//! A world with its names and the commands that its scenario still has for it.

use std::{convert::Infallible, ops::Range, sync::Arc};

use thorp_core::{
    Command, Event, EventKind, HeapWorld, HostSection, Issuer, LoadError, Refusal, Sink, Thing,
    Tick, economy::Event::SiteFinished, extension::ExtensionEvent,
};

use crate::{Instruction, Names, NotGiven, cue::Cue, names::Spawned, scenario::read_instruction};

/// A scenario's command that the world refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{verb}` was refused at tick {tick}: {refusal}")]
#[non_exhaustive]
pub struct Refused {
    /// When.
    pub tick: Tick,
    /// Its line in the scenario, unless it came from an override.
    pub line: Option<usize>,
    /// Its `do`.
    pub verb: &'static str,
    /// Why.
    pub refusal: Refusal,
}

/// The tag and the bytes of a [`HostSection`].
type OwnedSection = ([u8; 4], Vec<u8>);

/// A scenario under way.
#[derive(Clone, Debug)]
pub struct Run {
    title: String,
    world: HeapWorld,
    names: Names,
    /// In the order in which they are given, and then those that repeat, which are always to come.
    cues: Arc<[Cue]>,
    next_cue: usize,
    /// The host's own sections, each set from its tick on. Only a recording brings more than one.
    sections: Vec<(Tick, Arc<[OwnedSection]>)>,
    refused: Vec<Refused>,
    /// The commands for the coming step, and those of the last one.
    given: Vec<(Issuer, Command)>,
    last_given: Vec<(Issuer, Command)>,
}

/// All of a [`Run`] that changes as it goes, before the commands of a tick.
#[derive(Debug)]
pub(crate) struct Checkpoint {
    snapshot: Vec<u8>,
    spawned: Spawned,
    next_cue: usize,
    refused: Vec<Refused>,
}

impl Checkpoint {
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.snapshot.len()
            + self.spawned.bytes()
            + size_of_val(&self.refused[..])
    }
}

impl Run {
    pub(crate) fn new(title: String, world: HeapWorld, names: Names, mut cues: Vec<Cue>) -> Self {
        cues.sort_by_key(|cue| (cue.repeats(), cue.tick));
        Self {
            title,
            world,
            names,
            cues: cues.into(),
            next_cue: 0,
            sections: Vec::new(),
            refused: Vec::new(),
            given: Vec::new(),
            last_given: Vec::new(),
        }
    }

    /// The scenario's `name`, or else that of its file.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The world, for reading.
    pub fn world(&self) -> &HeapWorld {
        &self.world
    }

    /// Whether it is of another program's game or policy, and so stands still. Only a loader
    /// [for reading](crate::Loader::for_reading) gives such a run.
    pub fn is_read_only(&self) -> bool {
        self.world.policy().is_absent()
    }

    /// The names of what is in it.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The host's own sections of the save that it was loaded from. They go into its saves and
    /// keyframes as they are.
    pub fn host_sections(&self) -> impl Iterator<Item = HostSection<'_>> {
        let age = |tick: Tick| tick.0.wrapping_sub(self.world.view().start_tick().0);
        let begun = self.sections.partition_point(|&(from, _)| age(from) <= age(self.world.tick()));
        let sections = self.sections[..begun].last().into_iter().flat_map(|(_, all)| all.iter());
        sections.filter_map(|(tag, bytes)| HostSection::new(*tag, bytes))
    }

    /// Has these sections from `tick` on, which is no earlier than any such tick before.
    pub(crate) fn add_sections<'a>(
        &mut self,
        tick: Tick,
        sections: impl Iterator<Item = HostSection<'a>>,
    ) {
        self.sections.push((tick, sections.map(|it| (it.tag(), it.bytes().into())).collect()));
    }

    /// The scenario's commands that were refused since it was started or loaded. One that repeats, or is
    /// for a group, stands here once for each cause.
    pub fn refused(&self) -> &[Refused] {
        &self.refused
    }

    /// Every command that led into the last step, the host's and the scenario's, refused or not.
    pub fn last_commands(&self) -> &[(Issuer, Command)] {
        &self.last_given
    }

    /// The commands that the host has given since the last step, refused or not.
    pub fn commands_since_step(&self) -> &[(Issuer, Command)] {
        &self.given
    }

    /// Gives a command of the host's own, before the scenario's for this tick.
    pub fn apply(
        &mut self,
        issuer: Issuer,
        command: Command,
        events: &mut impl Sink,
    ) -> Result<Option<Thing>, Refusal> {
        self.given.push((issuer, command));
        self.world.apply(issuer, command, events)
    }

    /// [`Self::apply`], for a command in a scenario's words. It gives back what that spawns.
    pub fn give(
        &mut self,
        instruction: &Instruction,
        events: &mut impl Sink,
    ) -> Result<Option<Thing>, NotGiven> {
        let cues = read_instruction(instruction, self)?;
        Ok(cues.iter().try_fold(None, |_, cue| self.give_cue(cue, events))?)
    }

    /// Gives the scenario's commands for the tick that the world stands at, and runs one tick.
    pub fn step(&mut self, events: &mut impl Sink) {
        for cue in self.cues_now() {
            for own in cue.for_each_member() {
                if let Err(refusal) = self.give_cue(&own, events) {
                    self.note_refusal(&cue, refusal);
                }
            }
        }
        self.step_without_cues(events);
    }

    fn note_refusal(&mut self, cue: &Cue, refusal: Refusal) {
        let refused = Refused { tick: self.world.tick(), line: cue.line, verb: cue.verb, refusal };
        let is_known =
            || self.refused.iter().any(|&it| Refused { tick: refused.tick, ..it } == refused);
        if !cue.repeats() && cue.group.is_none() || !is_known() {
            self.refused.push(refused);
        }
    }

    /// Gives a recorded command. If it is a spawn of the scenario's, its name is given too.
    pub(crate) fn apply_recorded(&mut self, issuer: Issuer, command: Command) -> Option<Thing> {
        let spawned = self.apply(issuer, command, &mut ()).ok()??;
        let same = self.cues[self.due_cues()]
            .iter()
            .filter(|cue| (cue.issuer, cue.command) == (issuer, command));
        if let Some(name) = same
            .filter_map(|cue| cue.spawn_name.as_ref())
            .find(|name| self.names.thing(name).is_none())
        {
            self.names.bind(name, spawned);
        }
        Some(spawned)
    }

    /// Gives these things the names that they have later in the same run.
    pub(crate) fn name_as_in(&mut self, later: &Self, things: &[Thing]) {
        for &thing in things {
            if let Some(name) = later.names.spawned.name_of(thing) {
                self.names.bind(name, thing);
            }
        }
    }

    /// Runs one tick, and passes over the scenario's commands for it.
    pub(crate) fn step_without_cues(&mut self, events: &mut impl Sink) {
        self.next_cue = self.due_cues().end;
        if self.names.plans.is_empty() {
            self.world.step(events)
        } else {
            self.step_and_name_nodes(events)
        }
        std::mem::swap(&mut self.given, &mut self.last_given);
        self.given.clear();
    }

    /// A node that a building site leaves is named after the site.
    fn step_and_name_nodes(&mut self, events: &mut impl Sink) {
        let names = &mut self.names;
        self.world.step(&mut |event: Event| {
            if let EventKind::Extension(ExtensionEvent::Economy(SiteFinished {
                store,
                node: Some(node),
                ..
            })) = event.kind
                && let name = format!("{}-node", names.of(store))
                && !names.is_taken(&name)
            {
                names.bind(&name, node.into());
            }
            events.push(event);
        });
    }

    /// The same run with other commands to come, and with the names that `later` has given.
    pub(crate) fn with_cues(mut self, cues: Vec<Cue>, later: &Self) -> Self {
        self.names.spawned.clone_from(&later.names.spawned);
        Self { sections: self.sections, ..Self::new(self.title, self.world, self.names, cues) }
    }

    /// The same run in a world that it has been carried over into.
    pub(crate) fn with_world(self, world: HeapWorld, names: Names) -> Self {
        Self { world, names, ..self }
    }

    /// Has the last so many of `cues` to come, if there are as many.
    pub(crate) fn share_cues(&mut self, cues: &Arc<[Cue]>, left: usize) -> Option<()> {
        (self.next_cue, self.cues) = (cues.len().checked_sub(left)?, cues.clone());
        Some(())
    }

    /// Those that have been given too.
    pub(crate) fn all_cues(&self) -> &Arc<[Cue]> {
        &self.cues
    }

    pub(crate) fn cues_to_come(&self) -> &[Cue] {
        &self.cues[self.next_cue..]
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        let mut snapshot = Vec::with_capacity(self.world.view().snapshot_len() as usize);
        let Ok(()) = self.world.view().save(&[], |piece| {
            snapshot.extend_from_slice(piece);
            Ok::<(), Infallible>(())
        });
        Checkpoint {
            snapshot,
            spawned: self.names.spawned.clone(),
            next_cue: self.next_cue,
            refused: self.refused.clone(),
        }
    }

    /// Goes back to one of its own checkpoints.
    pub(crate) fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), LoadError> {
        self.world.load(&checkpoint.snapshot)?;
        self.names.spawned.clone_from(&checkpoint.spawned);
        self.refused.clone_from(&checkpoint.refused);
        self.next_cue = checkpoint.next_cue;
        self.given.clear();
        self.last_given.clear();
        Ok(())
    }

    /// Of those that do not repeat.
    fn due_cues(&self) -> Range<usize> {
        let is_due = |cue: &&Cue| !cue.repeats() && cue.tick <= self.world.tick();
        self.next_cue..self.next_cue + self.cues_to_come().iter().take_while(is_due).count()
    }

    /// The scenario's commands for the tick that the world stands at.
    pub(crate) fn cues_now(&self) -> Vec<Cue> {
        let (now, mut due) = (self.world.tick(), self.cues[self.due_cues()].to_vec());
        let repeating = self.cues.iter().rev().take_while(|cue| cue.repeats());
        due.extend(repeating.filter(|cue| cue.next_from(now) == Some(now)).cloned());
        due.sort_by_key(|cue| cue.rank);
        due
    }

    pub(crate) fn give_cue(
        &mut self,
        cue: &Cue,
        events: &mut impl Sink,
    ) -> Result<Option<Thing>, Refusal> {
        let late = cue.late_names.iter().filter_map(|name| self.names.thing(name));
        let command = late.fold(cue.command, Command::aimed_at);
        let Some(spawned) = self.apply(cue.issuer, command, events)? else { return Ok(None) };
        if let Some(name) = &cue.spawn_name {
            self.names.bind(name, spawned);
        }
        for setting in &cue.settings {
            self.apply(cue.issuer, setting.aimed_at(spawned), events)?;
        }
        Ok(Some(spawned))
    }
}

#[cfg(feature = "net")]
impl Run {
    /// Becomes a copy of the same run at another tick, in place.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        if self.world.copy_from(&other.world).is_err() {
            self.world = other.world.clone();
        }
        self.names.spawned.clone_from(&other.names.spawned);
        self.next_cue = other.next_cue;
        self.refused.clone_from(&other.refused);
        self.given.clone_from(&other.given);
        self.last_given.clone_from(&other.last_given);
    }

    /// Changes the world, and leaves no note of it.
    pub(crate) fn tamper(&mut self, command: Command) -> Result<(), Refusal> {
        self.world.apply(Issuer::Admin, command, &mut ()).map(drop)
    }
}
