//! What happened, for a host that wants to know. Reading or dropping events changes nothing.

use crate::{
    AgentId, BuffId, Command, Death, Interrupt, Issuer, ItemId, NodeId, Refusal, StoreId, Thing,
    Tick, TicketId, wire::plain_data,
};

plain_data! {
    /// Something that happened, and when. A command's events have the tick that the world stood
    /// at; a step's have the tick that it leads to.
    #[non_exhaustive]
    pub struct Event {
        /// When.
        pub tick: Tick,
        /// What.
        pub kind: EventKind,
    }

    /// What happened. Match the variants with `..`, since they may gain fields.
    #[non_exhaustive]
    #[expect(missing_docs, reason = "each variant's text describes its fields")]
    pub enum EventKind {
        /// A ticket was issued: to gather `amount` at `node`, or with no node to deliver it.
        #[non_exhaustive]
        JobAssigned { agent: AgentId, ticket: TicketId, item: ItemId, amount: u32, node: Option<NodeId> },
        /// `amount` units left the ticket's node in this tick.
        #[non_exhaustive]
        JobProgress { agent: AgentId, ticket: TicketId, item: ItemId, amount: u32 },
        /// `amount` units went into `store`.
        #[non_exhaustive]
        JobDelivered { agent: AgentId, ticket: TicketId, item: ItemId, amount: u32, store: StoreId },
        /// A ticket is done. It delivered `amount` in all.
        #[non_exhaustive]
        JobCompleted { agent: AgentId, ticket: TicketId, item: ItemId, amount: u32 },
        /// A ticket ended for `cause`, with a load of `amount`.
        #[non_exhaustive]
        JobInterrupted { agent: AgentId, ticket: TicketId, item: ItemId, amount: u32, cause: Interrupt },
        /// An agent took a unit from a node, to eat it. `Ate` follows.
        #[non_exhaustive]
        Harvested { agent: AgentId, node: NodeId, item: ItemId },
        /// An agent ate a unit: `from` a node or a store, or else one that it carried.
        #[non_exhaustive]
        Ate { agent: AgentId, item: ItemId, from: Option<Thing> },
        /// An agent's satiation reached zero.
        #[non_exhaustive]
        StarvingBegan { agent: AgentId },
        /// A starving agent gained satiation, or died.
        #[non_exhaustive]
        StarvingEnded { agent: AgentId },
        /// An agent has a buff that it had from no source before.
        #[non_exhaustive]
        BuffBegan { agent: AgentId, buff: BuffId },
        /// The last source of an agent's buff is gone.
        #[non_exhaustive]
        BuffEnded { agent: AgentId, buff: BuffId },
        /// An agent died.
        #[non_exhaustive]
        Died { agent: AgentId, cause: Death },
        /// A dead agent was brought back.
        #[non_exhaustive]
        Revived { agent: AgentId },
        /// A command made a new thing.
        #[non_exhaustive]
        Spawned { thing: Thing },
        /// A command removed a thing. Its id is no longer valid.
        #[non_exhaustive]
        Removed { thing: Thing },
        /// Units that `thing` had were booked as lost.
        #[non_exhaustive]
        GoodsLost { thing: Thing, item: ItemId, amount: u32 },
        /// A command was refused, and changed nothing.
        #[non_exhaustive]
        CommandRejected { issuer: Issuer, command: Command, refusal: Refusal },
        /// A [`Command::Custom`] of the host's.
        #[non_exhaustive]
        Custom { issuer: Issuer, tag: u32, value: i64 },
    }
}

impl Event {
    pub(crate) fn new(tick: Tick, kind: EventKind) -> Self {
        Self { tick, kind }
    }
}

/// Where events go: `()` to drop them, a closure, an [`EventQueue`], or with `alloc` a `Vec`.
pub trait Sink {
    /// Takes one event.
    fn push(&mut self, event: Event);
}

impl Sink for () {
    fn push(&mut self, _: Event) {}
}

impl<F: FnMut(Event)> Sink for F {
    fn push(&mut self, event: Event) {
        self(event);
    }
}

#[cfg(feature = "alloc")]
impl Sink for alloc::vec::Vec<Event> {
    fn push(&mut self, event: Event) {
        Self::push(self, event);
    }
}

/// A queue of up to `N` events. When it is full it drops new ones, and counts them.
#[derive(Clone, Debug, Default)]
pub struct EventQueue<const N: usize> {
    events: heapless::Deque<Event, N>,
    dropped: u32,
}

impl<const N: usize> EventQueue<N> {
    /// An empty queue.
    pub const fn new() -> Self {
        Self { events: heapless::Deque::new(), dropped: 0 }
    }

    /// Takes out the oldest event.
    pub fn pop(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// How many events found it full, since it was made.
    pub const fn dropped(&self) -> u32 {
        self.dropped
    }
}

impl<const N: usize> Sink for EventQueue<N> {
    fn push(&mut self, event: Event) {
        if self.events.push_back(event).is_err() {
            self.dropped = self.dropped.saturating_add(1);
        }
    }
}
