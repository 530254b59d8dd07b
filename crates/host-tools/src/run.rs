//! A world with its names and the commands that its scenario still has for it.

use std::collections::VecDeque;

use thorp_core::{Command, HeapWorld, Issuer, Refusal, Sink, Thing, Tick};

use crate::Names;

/// One entry of a scenario's `[[commands]]`.
#[derive(Clone, Debug)]
pub(crate) struct Cue {
    pub(crate) tick: Tick,
    pub(crate) line: Option<usize>,
    pub(crate) verb: &'static str,
    pub(crate) issuer: Issuer,
    pub(crate) command: Command,
    /// The things in `command` that other cues spawn, and whose ids are not known before that.
    pub(crate) late_names: Vec<String>,
    /// The name of what `command` spawns.
    pub(crate) spawn_name: Option<String>,
    /// Commands for what `command` spawns.
    pub(crate) settings: Vec<Command>,
}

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

/// A scenario under way.
#[derive(Clone, Debug)]
pub struct Run {
    title: String,
    world: HeapWorld,
    names: Names,
    /// In the order in which they are given.
    cues: VecDeque<Cue>,
    refused: Vec<Refused>,
}

impl Run {
    pub(crate) fn new(title: String, world: HeapWorld, names: Names, mut cues: Vec<Cue>) -> Self {
        cues.sort_by_key(|cue| cue.tick);
        Self { title, world, names, cues: cues.into(), refused: Vec::new() }
    }

    /// The scenario's `name`, or else that of its file.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The world, for reading.
    pub fn world(&self) -> &HeapWorld {
        &self.world
    }

    /// The names of what is in it.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The scenario's commands that were refused so far.
    pub fn refused(&self) -> &[Refused] {
        &self.refused
    }

    /// Gives a command of the host's own, before the scenario's for this tick.
    pub fn apply(
        &mut self,
        issuer: Issuer,
        command: Command,
        events: &mut impl Sink,
    ) -> Result<Option<Thing>, Refusal> {
        self.world.apply(issuer, command, events)
    }

    /// Gives the scenario's commands for the tick that the world stands at, and runs one tick.
    pub fn step(&mut self, events: &mut impl Sink) {
        while let Some(cue) = self.cues.pop_front_if(|cue| cue.tick <= self.world.tick()) {
            if let Err(refusal) = self.give(&cue, events) {
                self.refused.push(Refused {
                    tick: cue.tick,
                    line: cue.line,
                    verb: cue.verb,
                    refusal,
                });
            }
        }
        self.world.step(events);
    }

    fn give(&mut self, cue: &Cue, events: &mut impl Sink) -> Result<(), Refusal> {
        let late = cue.late_names.iter().filter_map(|name| self.names.thing(name));
        let command = late.fold(cue.command, Command::aimed_at);
        let Some(spawned) = self.world.apply(cue.issuer, command, events)? else { return Ok(()) };
        if let Some(name) = &cue.spawn_name {
            self.names.bind(name, spawned);
        }
        for setting in &cue.settings {
            self.world.apply(cue.issuer, setting.aimed_at(spawned), events)?;
        }
        Ok(())
    }
}
