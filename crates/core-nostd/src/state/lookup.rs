//! From ids to slots and back, and the short questions that every rule asks.

use core::ops::Range;

use super::{Access, Claims, Flags, Sim, Site, State};
use crate::{
    AgentId, BuffId, Event, EventKind, Item, ItemId, JobId, Kind, NodeId, Part, Point, Refusal,
    StoreId, Thing, profile::always_inline_on_desktop, time::Stamp,
};

impl<A: Access> State<A> {
    pub(crate) fn now(&self) -> Stamp {
        Stamp::of(self.header.tick)
    }

    /// The ticks since the start. Rates and dice go by it, so `start_tick` changes no result.
    pub(crate) fn age(&self) -> u64 {
        self.header.tick.0.wrapping_sub(self.header.start.0)
    }

    pub(crate) fn agent_slots(&self) -> usize {
        self.header.agent_slots as usize
    }

    pub(crate) fn node_slots(&self) -> usize {
        self.header.node_slots as usize
    }

    pub(crate) fn store_slots(&self) -> usize {
        self.header.store_slots as usize
    }

    pub(crate) fn agent_id(&self, agent: usize) -> AgentId {
        AgentId::new(agent as u32, self.mind[agent].generation)
    }

    pub(crate) fn node_id(&self, node: usize) -> NodeId {
        NodeId::new(node as u32, self.nodes[node].generation)
    }

    pub(crate) fn store_id(&self, store: usize) -> StoreId {
        StoreId::new(store as u32, self.stores[store].generation)
    }

    pub(crate) fn site_id(&self, site: Site) -> Thing {
        match site {
            Site::Node(node) => self.node_id(node).into(),
            Site::Store(store) => self.store_id(store).into(),
        }
    }

    pub(crate) fn agent_slot(&self, id: AgentId) -> Result<usize, Refusal> {
        let slot = id.slot() as usize;
        let is_present = self.status.get(slot).is_some_and(|status| status.is_present());
        if is_present && self.agent_id(slot) == id { Ok(slot) } else { Err(Refusal::UnknownAgent) }
    }

    pub(crate) fn node_slot(&self, id: NodeId) -> Result<usize, Refusal> {
        let slot = id.slot() as usize;
        let is_present = self.nodes.get(slot).is_some_and(|node| node.item.is_some());
        if is_present && self.node_id(slot) == id { Ok(slot) } else { Err(Refusal::UnknownNode) }
    }

    pub(crate) fn store_slot(&self, id: StoreId) -> Result<usize, Refusal> {
        let slot = id.slot() as usize;
        let is_present = self.stores.get(slot).is_some_and(|store| store.is_present);
        if is_present && self.store_id(slot) == id { Ok(slot) } else { Err(Refusal::UnknownStore) }
    }

    pub(crate) fn site(&self, thing: Thing) -> Result<Site, Refusal> {
        match thing {
            Thing::Node(id) => self.node_slot(id).map(Site::Node),
            Thing::Store(id) => self.store_slot(id).map(Site::Store),
            Thing::Agent(_) => Err(Refusal::WrongTarget),
        }
    }

    pub(crate) fn known_item(&self, id: ItemId) -> Result<&Item, Refusal> {
        self.items.get(id.index()).ok_or(Refusal::UnknownItem)
    }

    pub(crate) fn known_buff(&self, id: BuffId) -> Result<(), Refusal> {
        if id.index() < self.buffs.len() { Ok(()) } else { Err(Refusal::UnknownBuff) }
    }

    pub(crate) fn known_job(&self, id: Option<JobId>) -> Result<(), Refusal> {
        let is_known = id.is_none_or(|id| id.index() < self.jobs.len());
        if is_known { Ok(()) } else { Err(Refusal::UnknownJob) }
    }

    pub(crate) fn inside(&self, point: Point) -> Result<(), Refusal> {
        if point.is_inside(self.header.size) { Ok(()) } else { Err(Refusal::OutsideWorld) }
    }

    /// Whether an agent may be put there.
    pub(crate) fn open_ground(&self, point: Point) -> Result<(), Refusal> {
        self.inside(point)?;
        if self.ways().is_none_or(|ways| ways.is_open(point)) {
            Ok(())
        } else {
            Err(Refusal::Blocked)
        }
    }

    pub(crate) fn item_ids(&self) -> impl Iterator<Item = ItemId> + Clone + use<A> {
        ItemId::first(self.items.len())
    }

    always_inline_on_desktop! {
        pub(crate) fn kind(&self, agent: usize) -> &Kind {
            &self.kinds[self.status[agent].kind.index()]
        }
    }

    always_inline_on_desktop! {
        pub(crate) fn has(&self, agent: usize, part: Part) -> bool {
            self.kind(agent).has(part)
        }
    }

    #[inline]
    pub(crate) fn is(&self, agent: usize, flags: Flags) -> bool {
        self.status[agent].is(flags)
    }

    pub(crate) fn site_position(&self, site: Site) -> Point {
        match site {
            Site::Node(node) => self.nodes[node].at,
            Site::Store(store) => self.stores[store].at,
        }
    }

    /// Where a site is used from: its own place, unless that is blocked.
    #[inline]
    pub(crate) fn entrance(&self, site: Site) -> Point {
        let at = self.site_position(site);
        self.ask_ways(at, move |ways| ways.entrance(at))
    }

    pub(crate) fn claims(&self, site: Site) -> Claims {
        match site {
            Site::Node(node) => self.nodes[node].claims,
            Site::Store(store) => self.stores[store].claims,
        }
    }

    pub(crate) fn pocket_cells(&self, agent: usize) -> Range<usize> {
        row(agent, self.header.limits.pockets as usize)
    }

    pub(crate) fn timed_buff_cells(&self, agent: usize) -> Range<usize> {
        row(agent, self.header.limits.timed_buffs as usize)
    }

    pub(crate) fn shelf_cells(&self, store: usize) -> Range<usize> {
        row(store, self.items.len())
    }

    pub(crate) fn shelf_cell(&self, store: usize, item: ItemId) -> usize {
        store * self.items.len() + item.index()
    }
}

fn row(index: usize, width: usize) -> Range<usize> {
    index * width..(index + 1) * width
}

impl Sim<'_> {
    #[inline]
    pub(crate) fn emit(&mut self, kind: EventKind) {
        self.wake_after_event(&kind);
        self.sink.push(Event::new(self.header.tick, kind));
    }
}
