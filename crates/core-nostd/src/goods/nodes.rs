//! Nodes: growth, and keeping reservations and holds within the amount.

use crate::{
    EventKind, Interrupt, ItemId, NodeKey, NodeSpec, Point, Refusal, Table, Ticks, Value,
    errand::Errand,
    state::{Access, BLOCK, Marked, NodeState, Sim, Site, State},
    time::{Alarm, Stamp},
    wire::Blank,
};

impl NodeSpec {
    /// The time for a unit, if one is growing.
    fn growth(&self) -> Option<Ticks> {
        self.regrow.filter(|_| self.amount < self.max)
    }
}

impl NodeState {
    pub(crate) fn growth_left(&self, now: Stamp) -> Option<Ticks> {
        Some(now.left_of(self.spec.growth()?, self.growing_since))
    }
}

impl<A: Access> State<A> {
    /// The units that the agent's ticket has reserved, at its node or in its store.
    pub(crate) fn reserved_by(&self, agent: usize) -> u16 {
        match self.errand[agent] {
            Errand::Gather { reserved, .. } | Errand::Deliver { reserved, .. } => reserved,
            _ => 0,
        }
    }
}

impl Sim<'_> {
    #[inline(never)]
    pub(crate) fn growth_stage(&mut self) {
        let (nodes, now) = (self.node_slots(), Alarm::at(self.now()));
        for start in (0..nodes).step_by(BLOCK) {
            if self.fetches_ahead() {
                self.fetch_for_growth(start, now);
            }
            for place in Marked::ringing(&self.growth_alarm[start..nodes], now) {
                self.grow(start + place);
            }
        }
    }

    #[inline]
    fn grow(&mut self, node: usize) {
        let (now, is_quick, state) = (self.now(), self.takes_shortcuts(), &mut self.nodes[node]);
        if let (Some(Ticks(0)), Some(item)) = (state.growth_left(now), state.item) {
            let grow = |node: &mut NodeState| {
                node.spec.amount += 1;
                (node.growing_since, node.changed) = (now, now);
            };
            let is_taken = state.workers >= state.spec.workers && state.unheld() > 0;
            if is_quick && (is_taken || state.free() >= self.derived.plenty) {
                // One more unit changes no summary.
                grow(state);
            } else {
                self.edit_node_seldom(node, &grow);
            }
            self.book_goods(item, 1, |ledger| &mut ledger.grown);
        }
        self.set_growth_alarm(node);
    }

    /// Keeps the work on the index out of the loop that calls it.
    #[inline(never)]
    fn edit_node_seldom(&mut self, node: usize, edit: &dyn Fn(&mut NodeState)) {
        self.edit_node(node, edit);
    }

    #[inline]
    fn set_growth_alarm(&mut self, node: usize) {
        let now = self.now();
        if let Some(left) = self.nodes[node].growth_left(now) {
            self.growth_alarm[node].ring_within(left, now);
        }
    }

    /// Changes a node's amount or settings. Its timer starts if that sets it growing.
    #[inline]
    fn edit_amount(&mut self, node: usize, edit: impl FnOnce(&mut NodeState)) {
        let was_growing = self.nodes[node].spec.growth().is_some();
        self.edit_node(node, edit);
        if !was_growing {
            self.nodes[node].growing_since = self.now();
            self.set_growth_alarm(node);
        }
    }

    /// Takes units that the node has, whoever counted on them.
    pub(crate) fn take_from_node(&mut self, node: usize, units: u32) {
        self.make_way(node, self.nodes[node].spec.amount - units);
        self.edit_amount(node, |node| node.spec.amount -= units);
    }

    /// Takes units that the agent's ticket has reserved at `node`.
    #[inline]
    pub(crate) fn take_reserved(&mut self, agent: usize, node: usize, units: u16) {
        if let Errand::Gather { reserved, .. } = &mut self.errand[agent] {
            *reserved -= units;
            let (now, is_quick, state) =
                (self.now(), self.takes_shortcuts(), &mut self.nodes[node]);
            if is_quick && state.unheld() > u32::from(units) && state.spec.growth().is_some() {
                // Its free units stay the same, and so do its offer and its timer.
                state.spec.amount -= u32::from(units);
                (state.reserved, state.changed) = (state.reserved - u32::from(units), now);
                return;
            }
            self.take_reserved_and_index(node, units.into());
        }
    }

    #[inline(never)]
    fn take_reserved_and_index(&mut self, node: usize, units: u32) {
        self.edit_amount(node, |node| {
            node.spec.amount -= units;
            node.reserved -= units;
        });
    }

    /// Shrinks reservations and then holds, highest id first, until they fit in `amount`.
    fn make_way(&mut self, node: usize, amount: u32) {
        let state = &self.nodes[node];
        self.cut_reservations(
            Site::Node(node),
            None,
            (state.reserved + state.held).saturating_sub(amount),
        );
        while self.nodes[node].held > amount
            && let Some(holder) =
                self.last_visitor(Site::Node(node), &|agent| self.errand[agent].meal().is_some())
        {
            self.set_errand(holder, Errand::None);
        }
    }

    /// Takes up to `units` from the tickets at a site, highest id first. `item` picks a store's shelf.
    pub(crate) fn cut_reservations(&mut self, site: Site, item: Option<ItemId>, mut units: u32) {
        let has_reserved = |errand| match errand {
            Errand::Gather { reserved, .. } => reserved > 0,
            Errand::Deliver { item: own, reserved, .. } => reserved > 0 && Some(own) == item,
            _ => false,
        };
        while units > 0
            && let Some(worker) = self.last_visitor(site, &|agent| has_reserved(self.errand[agent]))
        {
            let reserved = self.reserved_by(worker);
            let cut = units.min(reserved.into());
            self.set_reserved(worker, reserved - cut as u16);
            units -= cut;
        }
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
        let is_free = |&slot: &usize| {
            self.nodes[slot].item.is_none() && self.nodes[slot].generation < u32::MAX
        };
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
        self.derived.has_new_site = true;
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
        if !cfg!(feature = "small") {
            self.unsettle_workers(node);
        }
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
        self.derived.first_free_node = self.derived.first_free_node.min(node as u32);
        if let Some(item) = old.item {
            self.lose_goods(thing, item, old.spec.amount);
        }
        self.emit(EventKind::Removed { thing });
    }
}
