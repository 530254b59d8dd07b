//! Reading a world: the three registries, its rules, and why an agent does what it does.

mod agent;
mod debug;
mod explain;
mod no_meal;
mod site;

pub use agent::{Agent, Order, Ticket};
pub use explain::{Activity, Reason};
pub use no_meal::NoMeal;
pub use site::{Node, Stock, Store};

use crate::{
    AgentId, Buff, Capacity, Faction, Issuer, Item, ItemId, Job, Kind, Ledger, Limits, NodeId,
    Point, PolicyId, Refusal, RuleKey, Rules, StoreId, Tick, TickRate, Value, Zone,
    state::{Shared, State},
};

/// A read-only world, whatever its storage and policy. Looking changes nothing.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) state: State<Shared<'a>>,
}

impl<'a> View<'a> {
    /// The tick that the world stands at.
    pub fn tick(&self) -> Tick {
        self.state.header.tick
    }

    /// The tick that it was built at.
    pub fn start_tick(&self) -> Tick {
        self.state.header.start
    }

    /// The ticks in a second.
    pub fn tick_rate(&self) -> TickRate {
        self.state.header.tick_rate
    }

    /// The seed of its random numbers.
    pub fn seed(&self) -> u64 {
        self.state.header.seed
    }

    /// Its far corner. It reaches from 0, 0 to there, edges included.
    pub fn size(&self) -> Point {
        self.state.header.size
    }

    /// The policy that it runs under.
    pub fn policy(&self) -> PolicyId {
        self.state.header.policy
    }

    /// The faction that a player commands. It is that with the player's number, unless the world was built
    /// with other players for a faction; see `game`.
    pub fn faction_of(&self, player: u8) -> Option<Faction> {
        self.state.faction_of(player).filter(|_| player <= Issuer::LAST_PLAYER)
    }

    /// How far commands may grow it.
    pub fn limits(&self) -> Limits {
        self.state.header.limits
    }

    /// The least capacity of a storage for it.
    pub fn capacity_needed(&self) -> Capacity {
        self.state.header.shape()
    }

    /// The rules that hold for the whole world.
    pub fn rules(&self) -> &'a Rules {
        &self.state.header.rules
    }

    /// The value that [`Command::SetRule`](crate::Command::SetRule) would change.
    pub fn rule(&self, key: RuleKey) -> Result<Value, Refusal> {
        self.state.rule(key)
    }

    /// The items, by [`ItemId::index`].
    pub fn items(&self) -> &'a [Item] {
        self.state.items
    }

    /// The buffs, by [`BuffId::index`](crate::BuffId::index).
    pub fn buffs(&self) -> &'a [Buff] {
        self.state.buffs
    }

    /// The kinds, by [`KindId::index`](crate::KindId::index).
    pub fn kinds(&self) -> &'a [Kind] {
        self.state.kinds
    }

    /// The jobs, by [`JobId::index`](crate::JobId::index).
    pub fn jobs(&self) -> &'a [Job] {
        self.state.jobs
    }

    /// The zones.
    pub fn zones(&self) -> &'a [Zone] {
        self.state.zones
    }

    /// Where the units of an item came from and went.
    pub fn ledger(&self, item: ItemId) -> Option<Ledger> {
        self.state.ledger.get(item.index()).copied()
    }

    /// An agent, dead or alive, unless it was removed.
    #[inline]
    pub fn agent(&self, id: AgentId) -> Option<Agent<'a>> {
        self.state.agent_slot(id).ok().map(|agent| Agent::new(self.state, agent))
    }

    /// The agents in order of id, dead ones included.
    #[inline]
    pub fn agents(&self) -> impl Iterator<Item = Agent<'a>> + use<'a> {
        let view = *self;
        (0..self.agent_slots()).filter_map(move |slot| view.agent_in(slot))
    }

    /// One more than the highest slot that an agent has had.
    pub fn agent_slots(&self) -> u32 {
        self.state.header.agent_slots
    }

    /// The agent that has a slot now.
    #[inline]
    pub fn agent_in(&self, slot: u32) -> Option<Agent<'a>> {
        let is_present = self.state.status.get(slot as usize)?.is_present();
        is_present.then(|| Agent::new(self.state, slot as usize))
    }

    /// A node, unless it was removed.
    pub fn node(&self, id: NodeId) -> Option<Node<'a>> {
        Node::new(&self.state, self.state.node_slot(id).ok()?)
    }

    /// The nodes in order of id.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let state = self.state;
        (0..state.node_slots()).filter_map(move |node| Node::new(&state, node))
    }

    /// A store, unless it was removed.
    pub fn store(&self, id: StoreId) -> Option<Store<'a>> {
        Store::new(&self.state, self.state.store_slot(id).ok()?)
    }

    /// The stores in order of id.
    pub fn stores(&self) -> impl Iterator<Item = Store<'a>> + use<'a> {
        let state = self.state;
        (0..state.store_slots()).filter_map(move |store| Store::new(&state, store))
    }
}
