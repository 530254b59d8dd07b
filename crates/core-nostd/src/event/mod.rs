//! What happened, for a host that wants to know. Reading or dropping events changes nothing.

mod sink;

pub use sink::{EventQueue, Sink};

use crate::{
    AgentId, BuffId, Command, Death, Interrupt, Issuer, ItemId, NodeId, Refusal, StoreId, Thing,
    Tick, TicketId, extension::ExtensionEvent, schema::events, wire::plain_data,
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
}

events! {
    /// What happened. Match the variants with `..`, since they may gain fields.
    pub enum EventKind {
        /// A ticket was issued: to gather `amount` at `node`, or with no node to deliver it.
        JobAssigned "job-assigned" {
            agent: AgentId, ticket: TicketId, item: ItemId, amount: u32, node: Option<NodeId>
        }
        /// `amount` units left the ticket's node in this tick.
        JobProgress "job-progress" { agent: AgentId, ticket: TicketId, item: ItemId, amount: u32 }
        /// `amount` units went into `store`.
        JobDelivered "job-delivered" {
            agent: AgentId, ticket: TicketId, item: ItemId, amount: u32, store: StoreId
        }
        /// A ticket is done. It delivered `amount` in all.
        JobCompleted "job-completed" { agent: AgentId, ticket: TicketId, item: ItemId, amount: u32 }
        /// A ticket ended for `cause`, with a load of `amount`.
        JobInterrupted "job-interrupted" {
            agent: AgentId, ticket: TicketId, item: ItemId, amount: u32, cause: Interrupt
        }
        /// An agent took a unit from a node, to eat it. `Ate` follows.
        Harvested "harvested" { agent: AgentId, node: NodeId, item: ItemId }
        /// An agent ate a unit: `from` a node or a store, or else one that it carried.
        Ate "ate" { agent: AgentId, item: ItemId, from: Option<Thing> }
        /// An agent's satiation reached zero.
        StarvingBegan "starving-began" { agent: AgentId }
        /// A starving agent gained satiation, or died.
        StarvingEnded "starving-ended" { agent: AgentId }
        /// An agent has a buff that it had from no source before.
        BuffBegan "buff-began" { agent: AgentId, buff: BuffId }
        /// The last source of an agent's buff is gone.
        BuffEnded "buff-ended" { agent: AgentId, buff: BuffId }
        /// An agent died.
        Died "died" { agent: AgentId, cause: Death }
        /// A dead agent was brought back.
        Revived "revived" { agent: AgentId }
        /// A command made a new thing.
        Spawned "spawned" { thing: Thing }
        /// A command removed a thing. Its id is no longer valid.
        Removed "removed" { thing: Thing }
        /// Units that `thing` had were booked as lost.
        GoodsLost "goods-lost" { thing: Thing, item: ItemId, amount: u32 }
        /// A command was refused, and changed nothing.
        CommandRejected "command-rejected" { issuer: Issuer, command: Command, refusal: Refusal }
        /// A [`Command::Custom`] of the host's.
        Custom "custom" { issuer: Issuer, tag: u32, value: i64 }
    } else {
        /// An event of an extension.
        Extension(ExtensionEvent)
    }
}

impl Event {
    pub(crate) fn new(tick: Tick, kind: EventKind) -> Self {
        Self { tick, kind }
    }
}
