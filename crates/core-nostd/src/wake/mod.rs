//! Wake-ups: which agents a stage must visit, so that one who waits costs next to nothing.
//!
//! A visit to an agent with nothing to do changes nothing. So the flags are not part of the state,
//! and too many only cost time. `causes.rs` says which change wakes whom. A stage itself only sets
//! the flag or the timer of an agent that it leaves waiting, or hands on to a later stage.

mod causes;
mod load;
mod marked;
mod timer;

pub(crate) use marked::{Marked, add_marks};
pub(crate) use timer::Timer;

use crate::{ItemId, Ticks, processor::BLOCK, profile::FAVOURS_SPEED, state::Sim, time::Alarm};

bitflags::bitflags! {
    /// The stages that must visit an agent.
    #[derive(Clone, Copy)]
    pub(crate) struct Due: u8 {
        const BUFFS = 1;
        const NEEDS = 1 << 1;
        const REQUEST = 1 << 2;
        /// The start of a stroll, or the end of a pause between two strolls or two meals.
        const WANDER = 1 << 3;
        /// A search may be repeated. With no cap on searches a timer gives it for food, and the needs
        /// stage takes it. Under a cap the needs stage gives it for work, and the jobs stage takes it.
        const RETRY = 1 << 4;
        /// A meal, a deposit or a tick of work. The errand says which stage takes the flag.
        const SITE = 1 << 5;
        /// In the place of `SITE`: the fast path of gathering does its tick of work.
        const STEADY = 1 << 6;
        /// The end of a leg, running, exhaustion or rest.
        const BODY = 1 << 7;

        const DECISIONS = Self::NEEDS.bits() | Self::REQUEST.bits() | Self::WANDER.bits();
        const EVERY_STAGE = Self::DECISIONS.bits() | Self::BUFFS.bits() | Self::SITE.bits() | Self::BODY.bits();
    }
}

impl Sim<'_> {
    /// Has these stages visit the agent when they next run.
    pub(crate) fn wake(&mut self, agent: usize, due: Due) {
        self.due[agent] |= due.bits();
    }

    /// Has them visit it after `delay` at the latest. It may be sooner, so the visit must ask again.
    #[inline]
    pub(crate) fn wake_within(&mut self, agent: usize, due: Due, delay: Ticks) {
        let now = self.now();
        self.timers[agent].add(due, delay, now);
    }

    pub(crate) fn clear_due(&mut self, agent: usize, due: Due) {
        self.due[agent] &= !due.bits();
    }

    pub(crate) fn is_due(&self, agent: usize, due: Due) -> bool {
        self.due[agent] & due.bits() != 0
    }

    pub(crate) fn wake_everything(&mut self) {
        let (agents, next) = (self.agent_slots(), self.now().plus(Ticks(1)));
        self.due[..agents].fill(Due::EVERY_STAGE.bits());
        self.growth_alarm.fill(Alarm::at(next));
        self.upkeep_alarm.fill(Alarm::at(next));
    }

    /// Wakes those whose timers have run out. A policy may watch anything, so under one everyone
    /// decides in every tick.
    pub(crate) fn wake_for_the_tick(&mut self) {
        let (agents, now) = (self.agent_slots(), self.now());
        add_marks(&mut self.due[..agents], self.timers, |timer| timer.ring(now));
        if self.hooks.is_some() {
            self.due[..agents].iter_mut().for_each(|due| *due |= Due::NEEDS.bits());
        }
    }

    /// Visits each agent that is `due` in order of id, and leaves its flag as it is. A visit must
    /// give no other agent something to do in the same stage.
    #[inline]
    pub(crate) fn each_marked(&mut self, due: Due, mut visit: impl FnMut(&mut Self, usize)) {
        let (agents, mut start) = (self.agent_slots(), 0);
        let prefetches = self.prefetches();
        while start < agents {
            if prefetches {
                self.prefetch_agents(start, due);
            }
            for place in Marked::of(&self.due[start..agents], due) {
                visit(self, start + place);
            }
            start += BLOCK;
        }
    }

    /// Clears the flag, and visits each live agent that had it.
    #[inline]
    pub(crate) fn each_due(&mut self, due: Due, mut visit: impl FnMut(&mut Self, usize)) {
        self.each_marked(due, |sim, agent| {
            sim.clear_due(agent, due);
            if sim.status[agent].is_live() {
                visit(sim, agent);
            }
        });
    }

    /// A small build goes through the stores in every tick.
    pub(crate) fn is_upkeep_due(&self, item: ItemId) -> bool {
        !FAVOURS_SPEED || self.upkeep_alarm[item.index()] == Alarm::at(self.now())
    }

    #[inline]
    pub(crate) fn wake_upkeep_within(&mut self, item: ItemId, delay: impl FnOnce() -> Ticks) {
        if FAVOURS_SPEED {
            let now = self.now();
            self.upkeep_alarm[item.index()].ring_within(delay(), now);
        }
    }

    /// Visits each node whose growth alarm rings.
    #[inline]
    pub(crate) fn each_growing_node(&mut self, mut visit: impl FnMut(&mut Self, usize)) {
        let (nodes, now) = (self.node_slots(), Alarm::at(self.now()));
        for start in (0..nodes).step_by(BLOCK) {
            if self.prefetches() {
                self.prefetch_growing_nodes(start, now);
            }
            for place in Marked::ringing(&self.growth_alarm[start..nodes], now) {
                visit(self, start + place);
            }
        }
    }
}
