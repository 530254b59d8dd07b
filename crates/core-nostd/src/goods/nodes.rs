//! Nodes: growth, and keeping reservations and holds within the amount.

use crate::{
    EventKind, Interrupt, ItemId, NodeKey, NodeSpec, Point, Refusal, Table, Ticks, Value,
    profile::always_inline_on_desktop,
    state::{Access, NodeState, Sim, Site, State},
    time::Stamp,
    wire::Blank,
};

impl NodeSpec {
    /// The time for a unit, if one is growing.
    fn growth(&self) -> Option<Ticks> {
        self.regrow.filter(|_| self.amount < self.max)
    }
}

impl NodeState {
    /// Whether a new node may have its slot.
    fn is_free(&self) -> bool {
        self.item.is_none() && self.generation < u32::MAX
    }

    pub(crate) fn growth_left(&self, now: Stamp) -> Option<Ticks> {
        Some(now.left_of(self.spec.growth()?, self.growing_since))
    }
}

impl<A: Access> State<A> {
    /// Whether the limit leaves room for so many nodes more.
    pub(crate) fn has_room_for_nodes(&self, count: u32) -> bool {
        let unused = self.header.limits.nodes - self.header.node_slots;
        let vacated =
            self.nodes[..self.node_slots()].iter().skip(self.derived.first_free_node as usize);
        count <= unused
            || vacated.filter(|node| node.is_free()).nth((count - unused - 1) as usize).is_some()
    }

    /// Refuses a node that would take the room of one that a building site will become.
    pub(crate) fn require_spare_node(&self) -> Result<(), Refusal> {
        let has_room =
            self.ask_workplaces(true, |it| self.has_room_for_nodes(it.nodes_set_aside() + 1));
        if has_room { Ok(()) } else { Err(Refusal::Full(Table::Nodes)) }
    }
}

impl Sim<'_> {
    #[inline(never)]
    pub(crate) fn growth_stage(&mut self) {
        self.each_growing_node(|sim, node| {
            let (now, state) = (sim.now(), &sim.nodes[node]);
            if let (Some(Ticks(0)), Some(item)) = (state.growth_left(now), state.item) {
                sim.edit_node(node, |node| {
                    (node.spec.amount, node.growing_since) = (node.spec.amount + 1, now)
                });
                sim.book_goods(item, 1, |ledger| &mut ledger.grown);
            }
            sim.set_growth_alarm(node);
        });
    }

    #[inline]
    fn set_growth_alarm(&mut self, node: usize) {
        let now = self.now();
        if let Some(left) = self.nodes[node].growth_left(now) {
            self.growth_alarm[node].ring_within(left, now);
        }
    }

    always_inline_on_desktop! {
        /// Changes a node's amount or settings. Its timer starts if that sets it growing.
        pub(super) fn edit_amount(&mut self, node: usize, edit: impl FnOnce(&mut NodeState)) {
            let was_growing = self.nodes[node].spec.growth().is_some();
            self.edit_node(node, edit);
            if !was_growing {
                self.nodes[node].growing_since = self.now();
                self.set_growth_alarm(node);
            }
        }
    }

    /// Takes units that the node has, whoever counted on them.
    pub(crate) fn take_from_node(&mut self, node: usize, units: u32) {
        self.make_way(node, self.nodes[node].spec.amount - units);
        self.edit_amount(node, |node| node.spec.amount -= units);
    }

    /// Shrinks reservations and then holds, highest id first, until they fit in `amount`.
    fn make_way(&mut self, node: usize, amount: u32) {
        let NodeState { reserved, held, .. } = self.nodes[node];
        self.cut_reservations(
            Site::Node(node),
            None,
            (reserved + held).saturating_sub(amount).min(reserved),
        );
        self.cut_holds(Site::Node(node), None, held.saturating_sub(amount));
    }

    /// Puts a new node in the lowest free slot. The caller books its units.
    pub(crate) fn spawn_node(
        &mut self,
        item: ItemId,
        at: Point,
        spec: NodeSpec,
    ) -> Result<usize, Refusal> {
        self.known_item(item)?;
        self.inside(at)?;
        self.require_spare_node()?;
        let is_free = |&slot: &usize| self.nodes[slot].is_free();
        let mut slots = self.derived.first_free_node as usize..self.nodes.len();
        let node = slots.find(is_free).ok_or(Refusal::Full(Table::Nodes))?;
        self.derived.first_free_node = node as u32 + 1;
        self.header.node_slots = self.header.node_slots.max(node as u32 + 1);

        let now = self.now();
        self.nodes[node] = NodeState {
            item: Some(item),
            at,
            spec,
            growing_since: now,
            changed: now,
            ..self.nodes[node]
        };
        self.index_new_node(node, item);
        self.set_growth_alarm(node);
        self.emit(EventKind::Spawned { thing: self.node_id(node).into() });
        Ok(node)
    }

    /// A higher amount is booked as added and a lower one as withdrawn. What a lower maximum cuts
    /// off is lost.
    pub(crate) fn set_node(
        &mut self,
        node: usize,
        key: NodeKey,
        value: Value,
    ) -> Result<(), Refusal> {
        let NodeState { item, spec: old, .. } = self.nodes[node];
        let (item, mut spec) = (item.ok_or(Refusal::UnknownNode)?, old);
        spec.set(key, value)?;
        if key == NodeKey::Max {
            spec.amount = spec.amount.min(spec.max);
            self.lose_goods(self.node_id(node).into(), item, old.amount - spec.amount);
        } else {
            spec.check().map_err(|(_, invalid)| invalid)?;
            self.book_goods(item, spec.amount.saturating_sub(old.amount), |ledger| {
                &mut ledger.added
            });
            self.book_goods(item, old.amount.saturating_sub(spec.amount), |ledger| {
                &mut ledger.withdrawn
            });
        }
        self.make_way(node, spec.amount);
        self.edit_amount(node, |node| node.spec = spec);
        self.note_richness(node);
        self.set_growth_alarm(node);
        Ok(())
    }

    pub(crate) fn remove_node(&mut self, node: usize) {
        let thing = self.node_id(node).into();
        self.turn_away(Site::Node(node), Interrupt::Removed, |_, _| true);
        self.release_all(Site::Node(node));
        self.unindex_node(node);
        let old = self.nodes[node];
        self.nodes[node] = NodeState { generation: old.generation + 1, ..NodeState::BLANK };
        self.blank_in_extensions(Table::Nodes, node);
        self.derived.first_free_node = self.derived.first_free_node.min(node as u32);
        if let Some(item) = old.item {
            self.lose_goods(thing, item, old.spec.amount);
        }
        self.emit(EventKind::Removed { thing });
    }
}
