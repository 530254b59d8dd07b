//! What makes time pass: a timeline, a peer, or the viewer, which has a past of its own to keep.

use std::{any::Any, time::Duration};

use bevy_ecs::prelude::*;
use thorp_core::{Command, Event, Issuer, Tick};
use thorp_tools::{
    Played, Run, Timeline,
    net::{NotSent, Peer},
};

use crate::Start;

/// A world that is too slow for its speed slows down, and leaves time to draw.
const MOST_TICKS_A_FRAME: u32 = 256;

/// The time since the last frame.
#[derive(Clone, Copy, Debug)]
pub struct Elapsed {
    /// By `Time<Virtual>`.
    pub in_game: Duration,
    /// By `Time<Real>`.
    pub real: Duration,
}

/// It serves Thorp's own viewer, and may change in any release.
pub trait Driver: Any + Send + Sync {
    /// The run to draw.
    fn run(&self) -> &Run;

    /// The peer of a network game.
    fn peer(&self) -> Option<&Peer>;

    /// The same, to pause its game.
    fn peer_mut(&mut self) -> Option<&mut Peer>;

    /// How much of the time to the next tick has passed, from 0 to 1.
    fn tick_fraction(&self) -> f32;

    /// Gives a command.
    fn send(&mut self, issuer: Issuer, command: Command) -> Result<(), NotSent>;

    /// Plays what is due. It adds the `events` that are new, and shows `on_tick` the run after each new tick.
    fn advance(&mut self, elapsed: Elapsed, events: &mut Vec<Event>, on_tick: &mut dyn FnMut(&Run));

    /// Goes to an earlier tick of a local game.
    fn go_to(&mut self, tick: Tick) -> Result<(), String>;
}

/// Makes the driver for each [`Start`].
#[derive(Resource, Clone, Copy)]
pub struct DriverMaker(pub fn(Start) -> Box<dyn Driver>);

impl Default for DriverMaker {
    fn default() -> Self {
        Self(|start| match start {
            Start::Run(run) => {
                Box::new(Local { timeline: Timeline::new(*run), fraction: 1.0, events: Vec::new() })
            }
            Start::Peer(peer) => peer,
        })
    }
}

struct Local {
    timeline: Timeline,
    fraction: f64,
    /// Those of the commands since the last frame.
    events: Vec<Event>,
}

impl Driver for Local {
    fn run(&self) -> &Run {
        self.timeline.run()
    }

    fn peer(&self) -> Option<&Peer> {
        None
    }

    fn peer_mut(&mut self) -> Option<&mut Peer> {
        None
    }

    fn tick_fraction(&self) -> f32 {
        self.fraction as f32
    }

    fn send(&mut self, issuer: Issuer, command: Command) -> Result<(), NotSent> {
        if self.timeline.is_in_the_past() {
            self.timeline.branch();
            self.timeline.forget_other_branches();
        }
        // A refusal is among the events.
        let _ = self.timeline.apply(issuer, command, &mut |played| self.events.push(played.event));
        Ok(())
    }

    fn advance(
        &mut self,
        elapsed: Elapsed,
        events: &mut Vec<Event>,
        on_tick: &mut dyn FnMut(&Run),
    ) {
        events.append(&mut self.events);
        if elapsed.in_game.is_zero() {
            return;
        }
        let tick_rate = f64::from(self.run().world().view().tick_rate().get());
        let due = self.fraction + elapsed.in_game.as_secs_f64() * tick_rate;
        self.fraction = due.fract();
        for _ in 0..(due as u32).min(MOST_TICKS_A_FRAME) {
            let is_new = !self.timeline.is_in_the_past();
            self.timeline.step(&mut |played: Played| {
                events.extend((!played.is_replay).then_some(played.event))
            });
            if is_new {
                on_tick(self.timeline.run());
            }
        }
    }

    fn go_to(&mut self, tick: Tick) -> Result<(), String> {
        self.timeline.go_to(tick).map_err(|error| error.to_string())?;
        self.fraction = 1.0;
        Ok(())
    }
}

impl Driver for Peer {
    fn run(&self) -> &Run {
        self.newest()
    }

    fn peer(&self) -> Option<&Peer> {
        Some(self)
    }

    fn peer_mut(&mut self) -> Option<&mut Peer> {
        Some(self)
    }

    fn tick_fraction(&self) -> f32 {
        self.tick_fraction()
    }

    fn send(&mut self, issuer: Issuer, command: Command) -> Result<(), NotSent> {
        self.send(issuer, command)
    }

    fn advance(
        &mut self,
        elapsed: Elapsed,
        events: &mut Vec<Event>,
        on_tick: &mut dyn FnMut(&Run),
    ) {
        self.update(elapsed.real, |tick| {
            events.extend_from_slice(tick.events());
            on_tick(tick.run());
        });
    }

    fn go_to(&mut self, _: Tick) -> Result<(), String> {
        Err("a network game cannot be rewound".into())
    }
}
