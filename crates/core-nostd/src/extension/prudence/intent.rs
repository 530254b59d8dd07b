//! What a prudent agent keeps in mind.

use super::{Columns, leeway::Leeway, rivals::GaveWay, room::KeptRoom};
use crate::{
    ItemId, Num, Point,
    errand::Errand,
    needs::Need,
    state::{Access, Shared, Sim, State, Unique},
    time::Stamp,
    wire::{blank, record, wire_enum},
};

/// Why an agent sees to a need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Urge {
    /// Its thresholds say so.
    Likes,
    /// It has no time to spare.
    Must,
    /// The trip that it means to take needs more than it has.
    Prepares,
}

blank!(Urge = Urge::Likes);
wire_enum!(Urge {
    0 => Likes,
    1 => Must,
    2 => Prepares,
});

/// What an agent sees to before its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Concern {
    None,
    Need {
        need: Need,
        urge: Urge,
        up_to: Num,
    },
    /// It leaves a hazard.
    Refuge {
        at: Point,
    },
}

blank!(Concern = Concern::None);
wire_enum!(Concern {
    0 => None,
    1 => Need { need: Need, urge: Urge, up_to: Num },
    2 => Refuge { at: Point },
});

impl Concern {
    pub(super) fn urge_for(self, meant: Need) -> Option<Urge> {
        match self {
            Self::Need { need, urge, .. } if need == meant => Some(urge),
            _ => None,
        }
    }

    /// The need that it must see to.
    pub(super) fn urgent_need(self) -> Option<Need> {
        if let Self::Need { need, urge: Urge::Must, .. } = self { Some(need) } else { None }
    }
}

record! {
    pub(super) struct Intent {
        /// When it next thinks.
        pub(super) review: Stamp,
        pub(super) leeway: Option<Leeway>,
        pub(super) concern: Concern,
        /// The energy at which a rest on the way ends.
        pub(super) pause_to: Num,
        /// An order that it has suspended, or else [`Errand::None`].
        pub(super) order: Errand,
        /// That of the order's node.
        pub(super) order_generation: u32,
        /// It has not yet planned for the order that it is under.
        pub(super) is_order_new: bool,
        /// It has begun a round of work, or to prepare for one, and has not completed that.
        pub(super) is_under_way: bool,
        /// That round is only possible with [`Care::Daring`](super::forecast::Care).
        pub(super) is_daring: bool,
        /// Its last search left scarce food to those who may need it more.
        pub(super) has_deferred: bool,
        pub(super) room: Option<KeptRoom>,
        pub(super) gave_way: Option<GaveWay>,
        /// The part of a unit that it had gathered when it left off, in 2^-32.
        pub(super) part: u32,
        pub(super) part_of: Option<ItemId>,
        /// The tickets that it has completed. It wraps.
        pub(super) rounds: u8,
    }
}

/// These are for a prudent world, which is the only sort that its seams are asked about.
impl<A: Access> State<A> {
    pub(super) fn minds(&self) -> Columns<Shared<'_>> {
        self.prudence_columns().unwrap_or_else(|| unreachable!())
    }

    pub(super) fn intent(&self, agent: usize) -> &Intent {
        &self.minds().intent[agent]
    }
}

impl Sim<'_> {
    pub(super) fn minds_mut(&mut self) -> Columns<Unique<'_>> {
        self.prudence_mut().unwrap_or_else(|| unreachable!())
    }

    pub(super) fn intent_mut(&mut self, agent: usize) -> &mut Intent {
        &mut self.minds_mut().intent[agent]
    }
}
