//! The invariants: what is true of every world that the rules can lead to.
//!
//! A loaded world must pass them too. The rules count on them, and so never panic.

mod agents;
mod goods;
mod tables;

use core::fmt;

pub(crate) use tables::check_header;

use crate::{
    Buff, ItemId, Thing, View,
    extension::ExtensionInvariant,
    state::{Access, State},
    wire::plain_data,
};

plain_data! {
    /// Something that is true of every sound world.
    #[non_exhaustive]
    pub enum Invariant {
        /// The tick rate, the size, the limits and every rule are within their domains.
        Rules,
        /// Every id stands for something that exists, and an unused slot is blank.
        References,
        /// Everything is inside the world, and stays there for the rest of its way.
        Position,
        /// Every meter is within its bounds, and the living have energy and health.
        Meters,
        /// Pockets and timed buffs hold each item and buff once.
        Belongings,
        /// An agent's motion fits what it is doing, and a resting one does not move.
        Motion,
        /// An agent's phase, ticket, load and order fit each other. The dead and the signed-out
        /// hold no ticket and no meal.
        Errand,
        /// Reservations, holds and worker counts equal the sums over the agents.
        Reservations,
        /// Reserved plus held is within a node's amount, and stock plus reserved within a store's
        /// capacity.
        Overbooking,
        /// For each item, what came in equals what is there plus what went out.
        Ledger,
        /// The index and the caches say what the state does.
        Index,
        /// One of an extension's own. The [`Violation`] prints which.
        Extension,
    }

    /// An invariant that does not hold, and where.
    #[non_exhaustive]
    pub struct Violation {
        /// What does not hold.
        pub invariant: Invariant,
        /// The agent, node or store, if it is about one.
        pub thing: Option<Thing>,
        /// The item, if it is about one.
        pub item: Option<ItemId>,
        /// Which it is, for [`Invariant::Extension`].
        #[doc(hidden)]
        pub of_extension: Option<ExtensionInvariant>,
    }
}

impl From<Invariant> for Violation {
    fn from(invariant: Invariant) -> Self {
        Self { invariant, thing: None, item: None, of_extension: None }
    }
}

impl Invariant {
    fn holds_if(self, is_true: bool) -> Result<(), Self> {
        if is_true { Ok(()) } else { Err(self) }
    }

    pub(crate) fn of(self, thing: impl Into<Thing>) -> Violation {
        Violation { thing: Some(thing.into()), ..self.into() }
    }
}

/// Prints how it is broken.
impl fmt::Display for Invariant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rules => "a rule or a limit is out of its range",
            Self::References => "an id stands for nothing, or an unused slot is not blank",
            Self::Position => "a place is outside the world",
            Self::Meters => "a meter is out of its bounds",
            Self::Belongings => "pockets or buffs are inconsistent",
            Self::Motion => "a motion does not fit what the agent is doing",
            Self::Errand => "a phase, ticket, load or order is inconsistent",
            Self::Reservations => "reservations do not add up",
            Self::Overbooking => "more is reserved than there is",
            Self::Ledger => "the ledger does not balance",
            Self::Index => "the index does not agree with the state",
            Self::Extension => "a rule of an extension is broken",
        })
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.of_extension {
            Some(invariant) => invariant.fmt(f)?,
            None => self.invariant.fmt(f)?,
        }
        match self.thing {
            Some(Thing::Agent(id)) => write!(f, ", at agent {}", id.slot())?,
            Some(Thing::Node(id)) => write!(f, ", at node {}", id.slot())?,
            Some(Thing::Store(id)) => write!(f, ", at store {}", id.slot())?,
            None => {}
        }
        self.item.map_or(Ok(()), |item| write!(f, ", for item {}", item.index()))
    }
}

impl core::error::Error for Violation {}

impl<A: Access> State<A> {
    /// The checks that need nothing derived, and that make it safe to derive it.
    pub(crate) fn check_references(&self) -> Result<(), Violation> {
        check_header(&self.header)?;
        self.check_tables()?;
        self.check_sites()?;
        self.check_own_stats()?;
        (0..self.agent_slots()).try_for_each(|agent| {
            self.check_agent_references(agent).map_err(|broken| broken.of(self.agent_id(agent)))
        })?;
        self.check_tickets()
    }

    /// The rest, for a state whose references are sound.
    pub(crate) fn check_contents(&self) -> Result<(), Violation> {
        for agent in (0..self.agent_slots()).filter(|&agent| self.status[agent].is_present()) {
            self.check_agent(agent).map_err(|broken| broken.of(self.agent_id(agent)))?;
        }
        self.check_extensions()?;
        self.check_reservations()?;
        self.check_ledger()
    }

    /// That what is derived is up to date. A load has no need of this, having just derived it.
    fn check_derived(&self) -> Result<(), Violation> {
        for agent in (0..self.agent_slots()).filter(|&agent| self.status[agent].is_present()) {
            let is_true = self.modified[agent] == self.modified_stats(agent)
                && (self.burn[agent], self.burn_fraction[agent]) == self.burn_of(agent);
            Invariant::Index.holds_if(is_true).map_err(|broken| broken.of(self.agent_id(agent)))?;
        }
        self.check_visitors()?;
        let is_true = self.is_node_index_true()
            && self.is_store_index_true()
            && self.stale_entrances(&|_| true) == [false; 2]
            && self.buffs.iter().map(Buff::changed_stats).eq(self.buff_stats.iter().copied())
            && self.count_claims() == self.derived.claims;
        Ok(Invariant::Index.holds_if(is_true)?)
    }
}

impl View<'_> {
    /// Checks every [`Invariant`], in time that grows with the size of the world. An error is a
    /// fault in Thorp: no command and no snapshot can cause one.
    pub fn check(&self) -> Result<(), Violation> {
        self.state.check_references()?;
        self.state.check_derived()?;
        self.state.check_contents()
    }
}
