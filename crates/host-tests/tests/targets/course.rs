//! How a world goes in this process: what every target is held to.

use std::{collections::HashSet, fmt::Write};

use thorp_core::{Command, Event, EventKind, Issuer, StateHash, View};
use thorp_tools::Run;

use crate::{protocol::Digest, worlds::World};

/// What is compared at each tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    pub(crate) state: StateHash,
    /// The digest of the events on the way to this tick.
    pub(crate) events: u32,
}

/// What happened in a world, in numbers that a person can judge.
#[derive(Default)]
pub(crate) struct Life {
    pub(crate) accepted: usize,
    pub(crate) refused: usize,
    /// All but the refusals.
    pub(crate) events: usize,
    pub(crate) meals: u64,
    /// The units that were carried into stores.
    pub(crate) delivered: u64,
    /// The agents that live at the end.
    pub(crate) alive: usize,
    pub(crate) sorts_accepted: HashSet<&'static str>,
    pub(crate) sorts_of_event: HashSet<&'static str>,
}

impl Life {
    fn note(&mut self, commands: &[(Issuer, Command)], events: &[Event]) {
        let mut accepted = commands.to_vec();
        for event in events {
            self.sorts_of_event.insert(event.kind.name());
            match event.kind {
                EventKind::CommandRejected { issuer, command, .. } => {
                    let place = accepted.iter().position(|&given| given == (issuer, command));
                    accepted.remove(place.expect("a refusal of what was given"));
                    self.refused += 1;
                    continue;
                }
                EventKind::Ate { .. } => self.meals += 1,
                EventKind::JobDelivered { amount, .. } => self.delivered += u64::from(amount),
                _ => {}
            }
            self.events += 1;
        }
        self.accepted += accepted.len();
        self.sorts_accepted.extend(accepted.iter().map(|(_, command)| command.name()));
    }
}

/// A world, played to its end. Its age is the number of steps since its start.
pub(crate) struct Course {
    pub(crate) world: World,
    /// The commands that are given at each age, before its step.
    pub(crate) commands: Vec<Vec<(Issuer, Command)>>,
    /// One for each age, from 0.
    pub(crate) marks: Vec<Mark>,
    pub(crate) life: Life,
}

impl Course {
    pub(crate) fn of(world: World) -> Self {
        let (mut run, mut life, mut commands) = (world.start.clone(), Life::default(), Vec::new());
        let mut marks = vec![mark(&run, &[])];
        for _ in 0..world.ticks {
            let mut events = Vec::new();
            world.step(&mut run, &mut events);
            life.note(run.last_commands(), &events);
            commands.push(run.last_commands().to_vec());
            marks.push(mark(&run, &events));
        }
        life.alive = run.world().view().agents().filter(|agent| agent.is_alive()).count();
        Self { world, commands, marks, life }
    }

    pub(crate) fn last_hash(&self) -> StateHash {
        self.marks[self.world.ticks].state
    }

    /// The age at which each target saves.
    pub(crate) fn halfway(&self) -> usize {
        self.world.ticks / 2
    }

    /// The tick at an age. A fuzz run seldom starts at tick 0.
    pub(crate) fn tick_at(&self, age: usize) -> u64 {
        self.world.start.world().tick().0.wrapping_add(age as u64)
    }

    /// The run at an age, and the text of the events that led to it from the age before.
    pub(crate) fn replay_to(&self, age: usize) -> (Run, String) {
        let (mut run, mut events) = (self.world.start.clone(), Vec::new());
        for _ in 0..age {
            events.clear();
            self.world.step(&mut run, &mut events);
        }
        (run, text_of(&events))
    }
}

fn mark(run: &Run, events: &[Event]) -> Mark {
    let mut digest = Digest::EMPTY;
    digest.write_str(&text_of(events)).unwrap();
    Mark { state: run.world().hash(), events: digest.0 }
}

fn text_of(events: &[Event]) -> String {
    events.iter().map(|event| format!("{event:?}\n")).collect()
}

pub(crate) fn snapshot(view: View<'_>) -> Vec<u8> {
    let mut bytes = vec![0; view.snapshot_len() as usize];
    view.save_into(&mut bytes).expect("a buffer of the snapshot's length");
    bytes
}
