//! The cells of an agent's columns.

use crate::{
    BuffId, Faction, ItemId, JobId, KindId, Num, Point, Rate, Stat,
    time::Stamp,
    wire::{blank, named_enum, record, wire_as, wire_enum},
};

named_enum! {
    /// How an agent moves, which decides what living costs it.
    pub enum Motion {
        /// It stands.
        Idle = "idle",
        /// It walks.
        Walking = "walking",
        /// It runs.
        Running = "running",
        /// It rests or sleeps.
        Resting = "resting",
        /// Its speed is zero. This costs as much as standing.
        Immobilized = "immobilized",
    }
}

named_enum! {
    /// How far an agent is with its ticket.
    pub enum Phase {
        /// It has no ticket.
        Idle = "idle",
        /// It is on its way to a node, a workshop, a building site, or the goods that it will haul.
        Assigned = "assigned",
        /// It works at the node.
        Gathering = "gathering",
        /// It takes its load to a store, or waits for room in one.
        Delivering = "delivering",
        /// It has just finished. This shows for one tick.
        Completed = "completed",
        /// Its ticket has just been ended. This shows for one tick.
        Interrupted = "interrupted",
        /// It works on a workshop's batch.
        Crafting = "crafting",
        /// It works at a building site.
        Building = "building",
    }
}

impl Phase {
    /// Whether a ticket is under way.
    pub const fn is_under_way(self) -> bool {
        !matches!(self, Self::Idle | Self::Completed | Self::Interrupted)
    }

    pub(crate) const fn is_at_work(self) -> bool {
        matches!(self, Self::Gathering | Self::Crafting | Self::Building)
    }

    pub(crate) const fn is_ended(self) -> bool {
        matches!(self, Self::Completed | Self::Interrupted)
    }
}

named_enum! {
    /// What an agent died of.
    pub enum Death {
        /// Its energy reached zero.
        Exhaustion = "exhaustion",
        /// Starving took the last of its health.
        Starvation = "starvation",
        /// A command took the last of its health.
        Damage = "damage",
        /// A food, or regeneration below zero, took the last of its health.
        Poison = "poison",
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Flags: u16 {
        /// The slot holds an agent.
        const PRESENT = 1;
        const SIGNED_OUT = 1 << 1;
        const ASLEEP = 1 << 2;
        const UNAVAILABLE = 1 << 3;
        const RECOVERING = 1 << 4;
        const HUNGRY = 1 << 5;
        /// Its next move is placed directly, not by its velocity.
        const HOPPING = 1 << 6;
        /// A command ended its ticket, and the next step must still show that.
        const END_UNSHOWN = 1 << 7;
        /// It rests on its way, and keeps its errand. Only a prudent agent does.
        #[cfg(feature = "extensions")]
        const PAUSING = 1 << 8;
    }
}

blank!(Flags = Flags::empty());
wire_as!(Flags: u16, |flags| flags.bits(), Flags::from_bits, |flags, page| {
    page.list(flags.iter_names(), |(name, _), page| page.name(name))
});

/// What an autonomous agent is after: a [`Goal`](crate::Goal) without its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    Work,
    Recover,
    Eat,
    Rest,
    Idle,
    Go,
    Sleep,
}

blank!(Aim = Aim::Work);
wire_enum!(Aim {
    0 => Work,
    1 => Recover,
    2 => Eat,
    3 => Rest,
    4 => Idle,
    5 => Go,
    6 => Sleep,
});

/// Where an agent stands with its search for food, or for work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Search {
    /// The next search is a first one.
    Fresh,
    /// A first search for food has waited for its turn since the stamp.
    Queued,
    /// It searched at the stamp, so the next search is a repeat.
    Done,
}

blank!(Search = Search::Fresh);
wire_enum!(Search {
    0 => Fresh,
    1 => Queued,
    2 => Done,
});

record! {
    pub(crate) struct Status {
        pub(crate) flags: Flags,
        pub(crate) kind: KindId,
        pub(crate) faction: Faction,
        pub(crate) death: Option<Death>,
        pub(crate) motion: Motion,
        pub(crate) phase: Phase,
        pub(crate) aim: Aim,
    }
}

impl Status {
    pub(crate) fn is(self, flags: Flags) -> bool {
        self.flags.contains(flags)
    }

    pub(crate) fn is_present(self) -> bool {
        self.is(Flags::PRESENT)
    }

    pub(crate) fn is_pausing(self) -> bool {
        cfg_select! {
            feature = "extensions" => self.is(Flags::PAUSING),
            _ => false,
        }
    }

    /// Whether the stages see it: present, alive and signed in.
    pub(crate) fn is_live(self) -> bool {
        self.flags & (Flags::PRESENT | Flags::SIGNED_OUT) == Flags::PRESENT && self.death.is_none()
    }
}

record! {
    /// The way that a tick of walking goes, in Q8.24.
    #[repr(C)]
    pub(crate) struct Velocity {
        pub(crate) x: i32,
        pub(crate) y: i32,
    }
}

record! {
    /// The meters that a tick seldom touches. Energy has a column of its own.
    pub(crate) struct Vitals {
        pub(crate) health: Num,
        pub(crate) stamina: Num,
        pub(crate) satiation: Num,
        pub(crate) teleport: Num,
        pub(crate) health_fell: Stamp,
        pub(crate) stamina_fell: Stamp,
        pub(crate) combat_ends: Stamp,
    }
}

record! {
    pub(crate) struct Mind {
        pub(crate) generation: u32,
        pub(crate) word: u32,
        pub(crate) home: Point,
        pub(crate) last_meal: Stamp,
        pub(crate) food_searched: Stamp,
        pub(crate) work_searched: Stamp,
        pub(crate) priority: i16,
        pub(crate) food_search: Search,
        pub(crate) work_search: Search,
    }
}

record! {
    /// An agent's job, load and ticket. The ticket's site and reservation are in its errand.
    pub(crate) struct Work {
        /// 0 for none.
        pub(crate) ticket: u64,
        /// The part of the next unit that is done, in 2^-32.
        pub(crate) progress: u32,
        pub(crate) issued: Stamp,
        pub(crate) progressed: Stamp,
        pub(crate) phase_changed: Stamp,
        pub(crate) gathered: u16,
        pub(crate) delivered: u16,
        pub(crate) load: u16,
        /// The item of the load and of the ticket.
        pub(crate) item: Option<ItemId>,
        pub(crate) job: Option<JobId>,
    }
}

record! {
    #[repr(C, packed)]
    pub(crate) struct Pocket {
        pub(crate) item: Option<ItemId>,
        /// One more unit is equipped.
        pub(crate) is_equipped: bool,
        pub(crate) count: u32,
    }
}

record! {
    #[repr(C, packed)]
    pub(crate) struct TimedBuff {
        pub(crate) buff: Option<BuffId>,
        pub(crate) began: Stamp,
    }
}

record! {
    /// One agent's own base for a stat. The pool is sorted by agent and stat.
    pub(crate) struct OwnStat {
        pub(crate) agent: u32,
        pub(crate) stat: Stat,
        pub(crate) base: Rate,
    }
}
