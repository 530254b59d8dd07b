//! The one clamped operation through which meters change.

use crate::{
    Death, EventKind, Meter, Num, Part, Rate, Ticks,
    profile::always_inline_on_desktop,
    state::{Access, Search, Sim, State},
};

/// What follows from a loss.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    /// It restarts no passive delay.
    pub(crate) is_quiet: bool,
    /// The cause of death, if it takes the last health.
    pub(crate) death: Death,
}

impl Change {
    /// From food or regeneration.
    pub(crate) const NATURAL: Self = Self { is_quiet: false, death: Death::Poison };
    pub(crate) const STARVING: Self = Self { is_quiet: false, death: Death::Starvation };
    pub(crate) const DAMAGE: Self = Self { is_quiet: false, death: Death::Damage };
    pub(crate) const QUIET: Self = Self { is_quiet: true, death: Death::Damage };
}

impl<A: Access> State<A> {
    always_inline_on_desktop! {
        /// What is kept for a meter. It is zero for a kind without it.
        pub(crate) fn level(&self, agent: usize, meter: Meter) -> Num {
            match meter {
                Meter::Energy => self.energy[agent],
                Meter::Health => self.vitals[agent].health,
                Meter::Stamina => self.vitals[agent].stamina,
                Meter::Satiation => self.vitals[agent].satiation,
                Meter::Teleport => self.vitals[agent].teleport,
            }
        }
    }

    always_inline_on_desktop! {
        pub(crate) fn meter(&self, agent: usize, meter: Meter) -> Option<Num> {
            if self.has(agent, meter.part()) { Some(self.level(agent, meter)) } else { None }
        }
    }

    always_inline_on_desktop! {
        pub(crate) fn max(&self, agent: usize, meter: Meter) -> Num {
            self.number(agent, meter.max_stat())
        }
    }

    always_inline_on_desktop! {
        pub(crate) fn is_starving(&self, agent: usize) -> bool {
            self.vitals[agent].satiation == Num::ZERO
                && self.has(agent, Part::Satiation)
                && self.status[agent].death.is_none()
        }
    }

    pub(crate) fn combat_left(&self, agent: usize) -> Option<Ticks> {
        Some(self.vitals[agent].combat_ends.since(self.now())).filter(|&left| left > Ticks(0))
    }
}

impl Sim<'_> {
    #[inline]
    pub(super) fn level_mut(&mut self, agent: usize, meter: Meter) -> &mut Num {
        match meter {
            Meter::Energy => &mut self.energy[agent],
            Meter::Health => &mut self.vitals[agent].health,
            Meter::Stamina => &mut self.vitals[agent].stamina,
            Meter::Satiation => &mut self.vitals[agent].satiation,
            Meter::Teleport => &mut self.vitals[agent].teleport,
        }
    }

    /// Adds `delta` to a meter of a living agent, within its bounds, and says whether it changed.
    pub(crate) fn change_meter(
        &mut self,
        agent: usize,
        meter: Meter,
        delta: Num,
        change: Change,
    ) -> bool {
        let Some(old) = self.meter(agent, meter) else { return false };
        let new = if delta > Num::ZERO {
            (old + delta).min(self.max(agent, meter))
        } else {
            (old + delta).max(Num::ZERO)
        };
        if new == old || self.status[agent].death.is_some() {
            return false;
        }
        if new < old && !change.is_quiet {
            let now = self.now();
            self.vitals[agent].note_loss(meter, now);
        }
        if old == Num::ZERO || new == Num::ZERO {
            self.set_at_or_from_zero(agent, meter, new, change.death);
        } else {
            *self.level_mut(agent, meter) = new;
        }
        self.wake_after_meter(agent, meter);
        true
    }

    #[cold]
    fn set_at_or_from_zero(&mut self, agent: usize, meter: Meter, new: Num, death: Death) {
        let buffs = self.buff_set(agent);
        *self.level_mut(agent, meter) = new;
        match meter {
            Meter::Energy => self.die(agent, Death::Exhaustion),
            Meter::Health => self.die(agent, death),
            Meter::Stamina => {
                if self.errand[agent].is_order_to_run() {
                    self.steer(agent);
                }
            }
            Meter::Satiation => {
                let id = self.agent_id(agent);
                if new == Num::ZERO {
                    self.mind[agent].food_search = Search::Fresh;
                    self.emit(EventKind::StarvingBegan { agent: id });
                } else {
                    self.emit(EventKind::StarvingEnded { agent: id });
                }
                self.buffs_changed(agent, buffs);
            }
            Meter::Teleport => {}
        }
        self.notice(agent);
    }

    /// Takes one tick of `rate` from the stamina of a living agent.
    pub(crate) fn spend_stamina(&mut self, agent: usize, rate: Rate) {
        let cost = rate.in_tick(self.age() as u32);
        self.change_meter(agent, Meter::Stamina, -cost, Change::NATURAL);
    }
}
