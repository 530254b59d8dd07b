//! What wakes an agent. Each function is called from the one place where its change is made, so a
//! new command, event or errand wakes what it must without a line of its own.

use super::Due;
use crate::{
    Command, EventKind, Meter, Motion, NodeKey, Thing, Ticks,
    errand::Errand,
    needs::Need,
    profile::always_inline_on_desktop,
    schema::Argument,
    state::{Access, Sim, State},
};

impl<A: Access> State<A> {
    /// The stages that have something to do for the agent in each tick, as it stands.
    #[inline]
    pub(crate) fn standing_due(&self, agent: usize) -> Due {
        let (errand, mut due) = (self.errand[agent], Due::empty());
        let is_at_site = self.moves_left[agent] == 0 && errand.site().is_some();
        due.set(Due::SITE, is_at_site || matches!(errand, Errand::HarvestOrder { .. }));
        due.set(Due::BODY, matches!(self.status[agent].motion, Motion::Running | Motion::Resting));
        due
    }
}

impl Sim<'_> {
    /// A command may have changed anything about the agent that it was given to.
    pub(crate) fn wake_after_command(&mut self, command: Command) {
        if let Some(Thing::Agent(id)) = command.subject() {
            self.wake_wholly(id.slot() as usize);
            self.upset(id.slot() as usize);
        } else if let Command::SetNode { node, key: NodeKey::Gather, .. } = command {
            self.unsettle_workers(node.slot() as usize);
        }
    }

    /// An event about an agent's body or belongings may change what it decides.
    #[inline(always)]
    pub(crate) fn wake_after_event(&mut self, event: &EventKind) {
        match *event {
            // What it has just gathered may be food.
            EventKind::JobProgress { agent, .. } => {
                let agent = agent.slot() as usize;
                if self.main_need(agent).is_some() || self.is_starving(agent) {
                    self.wake_to_decide(agent);
                }
            }
            EventKind::Spawned { thing: Thing::Agent(agent) } => {
                self.wake_wholly(agent.slot() as usize);
            }
            EventKind::Ate { agent, .. }
            | EventKind::StarvingBegan { agent }
            | EventKind::StarvingEnded { agent }
            | EventKind::BuffBegan { agent, .. }
            | EventKind::BuffEnded { agent, .. } => self.wake_to_decide(agent.slot() as usize),
            EventKind::Extension(event) => event.each_argument(&mut |_, argument| {
                if let Argument::Thing(Thing::Agent(agent)) = argument {
                    self.wake_to_decide(agent.slot() as usize);
                }
            }),
            // The others come with a command, or with a change of errand.
            _ => {}
        }
    }

    always_inline_on_desktop! {
        /// A meter matters to decisions once a need starts or ends with it.
        pub(crate) fn wake_after_meter(&mut self, agent: usize, meter: Meter) {
            let is_turning = match meter {
                Meter::Energy => self.is_need_turning(agent, Need::Energy),
                Meter::Satiation => self.is_need_turning(agent, Need::Hunger),
                _ => false,
            };
            if is_turning {
                self.wake_to_decide(agent);
            }
        }
    }

    always_inline_on_desktop! {
        /// It has been steered.
        pub(crate) fn wake_after_steering(&mut self, agent: usize) {
            if self.moves_left[agent] > 0 {
                self.watch_for_zones(agent);
            }
            self.stay_awake(agent);
        }
    }

    /// It has begun a leg, which may lead over the edge of a zone.
    #[inline(always)]
    pub(crate) fn watch_for_zones(&mut self, agent: usize) {
        if !self.zones.is_empty() && !self.strolls_clear_of_zones(agent) {
            self.wake(agent, Due::BUFFS);
        }
    }

    always_inline_on_desktop! {
        /// Keeps it due for whatever it is in the middle of, after a stage has visited it.
        pub(crate) fn stay_awake(&mut self, agent: usize) {
            if let Errand::Loiter { until } = self.errand[agent] {
                self.wake_within(agent, Due::WANDER, until.since(self.now()));
            } else {
                self.wake(agent, self.standing_due(agent));
            }
        }
    }

    /// [`Self::stay_awake`] after the harvest stage. One who holds a unit sleeps through its cooldown, since
    /// whatever takes that away ends its errand. A timer has no flag for a site, so the stage for strolls
    /// wakes it for that.
    pub(crate) fn await_meal(&mut self, agent: usize) {
        match self.cooldown_left(agent) {
            left @ Ticks(1..) if self.errand[agent].meal().is_some() => {
                self.wake_within(agent, Due::WANDER, left)
            }
            _ => self.stay_awake(agent),
        }
    }

    /// The needs stage has changed its aim, and with that whether it has time for work or a stroll.
    pub(crate) fn wake_after_aim(&mut self, agent: usize) {
        self.wake(agent, Due::REQUEST | Due::WANDER);
    }

    /// It has a new errand. A ticket to a site leaves it nothing to ask for, and no time for a stroll. But a
    /// prudent agent may get one in the needs stage, where [`Self::sleep_unless_changed`] must see that.
    #[inline]
    pub(crate) fn wake_after_errand(&mut self, agent: usize) {
        let is_busy = matches!(self.errand[agent], Errand::Gather { .. } | Errand::Deliver { .. });
        self.wake(agent, if is_busy && !self.is_prudent() { Due::NEEDS } else { Due::DECISIONS });
        self.unsettle(agent);
    }

    /// Something about it has changed, or what it knows from a search.
    pub(crate) fn wake_to_decide(&mut self, agent: usize) {
        self.wake(agent, Due::DECISIONS);
        self.unsettle(agent);
    }

    /// Spares it the needs stage for a while, unless something has woken it to decide in this tick.
    /// That shows in its flag for strolling, which no stage has taken yet.
    pub(crate) fn sleep_unless_changed(&mut self, agent: usize, delay: Ticks) {
        if !self.is_due(agent, Due::WANDER) {
            self.clear_due(agent, Due::NEEDS);
            self.wake_within(agent, Due::NEEDS, delay);
        }
    }

    pub(crate) fn wake_wholly(&mut self, agent: usize) {
        self.unsettle(agent);
        self.wake(agent, Due::EVERY_STAGE);
    }
}
