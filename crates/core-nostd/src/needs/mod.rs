//! Energy and hunger: what an autonomous agent decides, where it finds food, and what living costs.

mod decide;
mod forage;
mod harvest;
mod metabolism;
mod searches;

pub(crate) use decide::Carried;
pub(crate) use forage::Lookout;
pub use harvest::NoHarvest;
pub(crate) use metabolism::{burn_in_tick, pay_for_living, rest_rate};
pub(crate) use searches::WorkSearches;

use crate::{
    Meter, Num,
    state::{Access, Flags, Sim, State},
    wire::{blank, wire_enum},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Energy,
    Hunger,
}

blank!(Need = Need::Energy);
wire_enum!(Need {
    0 => Energy,
    1 => Hunger,
});

impl Need {
    pub(crate) const ALL: [Self; 2] = [Self::Energy, Self::Hunger];

    pub(crate) fn other(self) -> Self {
        if self == Self::Energy { Self::Hunger } else { Self::Energy }
    }

    pub(crate) fn meter(self) -> Meter {
        match self {
            Self::Energy => Meter::Energy,
            Self::Hunger => Meter::Satiation,
        }
    }

    pub(crate) fn flag(self) -> Flags {
        match self {
            Self::Energy => Flags::RECOVERING,
            Self::Hunger => Flags::HUNGRY,
        }
    }
}

impl<A: Access> State<A> {
    /// The level below which a need starts, and the level above which it ends.
    #[inline]
    pub(crate) fn thresholds(&self, agent: usize, need: Need, max: Num) -> (Num, Num) {
        let kind = self.kind(agent);
        let (start, end, kind_max) = match need {
            Need::Energy => (kind.low, kind.safe, kind.max_energy),
            Need::Hunger => (kind.hungry, kind.fed, kind.max_satiation),
        };
        if max > end {
            (start, end)
        } else {
            (start.scaled(max, kind_max), end.scaled(max, kind_max))
        }
    }

    /// Whether the need starts or ends when the needs stage next visits the agent.
    #[inline(always)]
    pub(crate) fn is_need_turning(&self, agent: usize, need: Need) -> bool {
        let (kind, level) = (self.kind(agent), self.level(agent, need.meter()));
        let highest_start = if need == Need::Energy { kind.low } else { kind.hungry };
        let is_far_off = level > highest_start && !self.is(agent, need.flag());
        !is_far_off && self.is_past_its_threshold(agent, need)
    }

    fn is_past_its_threshold(&self, agent: usize, need: Need) -> bool {
        let (kind, level) = (self.kind(agent), self.level(agent, need.meter()));
        if !kind.autonomous || !kind.has(need.meter().part()) {
            return false;
        }
        let max = self.max(agent, need.meter());
        let (start, end) = self.thresholds(agent, need, max);
        if self.is(agent, need.flag()) {
            level > end || level >= max
        } else {
            // An empty meter is a need even with a threshold of zero, or one would starve by food.
            level < start.max(Num::DELTA) && level < max
        }
    }
}

impl Sim<'_> {
    /// Says whether a need has started or ended.
    fn update_needs(&mut self, agent: usize) -> bool {
        let before = self.status[agent].flags;
        if self.is_need_turning(agent, Need::Energy) {
            self.status[agent].flags.toggle(Need::Energy.flag());
        }
        if self.is_need_turning(agent, Need::Hunger) {
            self.status[agent].flags.toggle(Need::Hunger.flag());
        }
        self.status[agent].flags != before
    }
}
