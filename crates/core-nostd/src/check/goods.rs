//! Nodes, stores, what is reserved at them, and the ledger.

use super::{Invariant, Violation};
use crate::{
    ItemId,
    index::DISTANT_HOLDER,
    profile::FAVOURS_SPEED,
    state::{Access, NodeState, Shelf, Site, State, StoreState},
    wire::is_blank,
};

/// The items that are summed in one pass. All at once would take 2 KiB of a chip's stack.
const ITEM_BATCH: usize = if FAVOURS_SPEED { 16 } else { 1 };

impl<A: Access> State<A> {
    #[inline(never)]
    pub(super) fn check_sites(&self) -> Result<(), Violation> {
        for (slot, node) in self.nodes[..self.node_slots()].iter().enumerate() {
            self.check_node(node).map_err(|broken| broken.of(self.node_id(slot)))?;
        }
        (0..self.store_slots()).try_for_each(|store| {
            self.check_store(store).map_err(|broken| broken.of(self.store_id(store)))
        })
    }

    fn check_node(&self, node: &NodeState) -> Result<(), Invariant> {
        let Some(item) = node.item else {
            return Invariant::References.holds_if(is_blank(NodeState { generation: 0, ..*node }));
        };
        Invariant::References
            .holds_if(self.known_item(item).is_ok() && node.generation < u32::MAX)?;
        Invariant::Rules.holds_if(node.spec.check().is_ok())?;
        Invariant::Position.holds_if(self.inside(node.at).is_ok())?;
        Invariant::Overbooking.holds_if(
            u64::from(node.reserved) + u64::from(node.held) <= u64::from(node.spec.amount),
        )
    }

    fn check_store(&self, store: usize) -> Result<(), Invariant> {
        let (state, shelves) = (&self.stores[store], &self.shelves[self.shelf_cells(store)]);
        if !state.is_present {
            return Invariant::References.holds_if(
                is_blank(StoreState { generation: 0, ..*state })
                    && shelves.iter().copied().all(is_blank),
            );
        }
        Invariant::References.holds_if(state.generation < u32::MAX)?;
        Invariant::Rules.holds_if(
            shelves.iter().all(|shelf| Shelf::UPKEEP.check(shelf.upkeep.into()).is_ok()),
        )?;
        Invariant::Position.holds_if(self.inside(state.at).is_ok())?;
        Invariant::Overbooking.holds_if(shelves.iter().all(|shelf| {
            u64::from(shelf.stock) + u64::from(shelf.reserved) <= u64::from(shelf.capacity)
                && shelf.held <= shelf.stock
        }))
    }

    /// The workers, reserved units and holds that the errands at a site add up to. `item` picks a
    /// store's shelf.
    fn reserved_at(&self, site: Site, item: Option<ItemId>) -> [u64; 3] {
        let (mut workers, mut units, mut holds) = (0, 0, 0);
        self.each_visitor(site, |agent| {
            let share = self.share_at(agent, site, item);
            workers += u64::from(share.is_worker);
            units += u64::from(share.units);
            holds += u64::from(share.is_hold);
        });
        [workers, units, holds]
    }

    pub(super) fn check_visitors(&self) -> Result<(), Violation> {
        let sites =
            (0..self.node_slots()).map(Site::Node).chain((0..self.store_slots()).map(Site::Store));
        let mut listed = 0;
        for site in sites {
            let mut weakest = 0;
            self.each_visitor(site, |agent| {
                listed +=
                    usize::from(self.visits(agent).iter().flatten().any(|&(_, own)| own == site));
                weakest = weakest.max(self.rank(agent));
            });
            if matches!(site, Site::Node(node) if self.node_entries[node].weakest.max(DISTANT_HOLDER) != weakest.max(DISTANT_HOLDER))
            {
                return Err(Invariant::Index.of(self.site_id(site)));
            }
        }
        let visits = (0..self.agent_slots()).flat_map(|agent| self.visits(agent)).flatten();
        Ok(Invariant::Index.holds_if(listed == visits.count())?)
    }

    #[inline(never)]
    pub(super) fn check_reservations(&self) -> Result<(), Violation> {
        for (slot, node) in self.nodes[..self.node_slots()].iter().enumerate() {
            let site = Site::Node(slot);
            if self.reserved_at(site, None)
                != [node.workers.into(), node.reserved, node.held].map(u64::from)
            {
                return Err(Invariant::Reservations.of(self.node_id(slot)));
            }
        }
        for store in 0..self.store_slots() {
            for (item, shelf) in self.item_ids().zip(&self.shelves[self.shelf_cells(store)]) {
                let mut sums = self.reserved_at(Site::Store(store), Some(item));
                sums[1] += u64::from(self.ask_workplaces(0, |it| it.batch_room(store, item)));
                sums[1] += u64::from(self.kept_room(None, store, item));
                if sums != [0, shelf.reserved, shelf.held].map(u64::from) {
                    return Err(Violation {
                        item: Some(item),
                        ..Invariant::Reservations.of(self.store_id(store))
                    });
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn check_ledger(&self) -> Result<(), Violation> {
        for first in (0..self.items.len()).step_by(ITEM_BATCH) {
            let mut in_world = [0u64; ITEM_BATCH];
            self.each_heap_of_goods(|item, units| {
                if let Some(sum) = in_world.get_mut(item.index().wrapping_sub(first)) {
                    *sum += units;
                }
            });
            for (item, held) in self.item_ids().skip(first).zip(in_world) {
                let book = &self.ledger[item.index()];
                let sum =
                    |parts: &[u64]| parts.iter().fold(0u64, |sum, &part| sum.wrapping_add(part));
                if sum(&[book.initial, book.grown, book.added])
                    != sum(&[held, book.eaten, book.withdrawn, book.lost])
                {
                    return Err(Violation { item: Some(item), ..Invariant::Ledger.into() });
                }
            }
        }
        Ok(())
    }

    fn each_heap_of_goods(&self, mut count: impl FnMut(ItemId, u64)) {
        let in_nodes =
            self.nodes.iter().filter_map(|node| Some((node.item?, node.spec.amount.into())));
        let in_loads = self.work.iter().filter_map(|work| Some((work.item?, work.load.into())));
        let in_pockets =
            self.pockets.iter().filter_map(|pocket| Some((pocket.item?, pocket.units())));
        let in_stores =
            self.item_ids().cycle().zip(self.shelves.iter().map(|shelf| shelf.stock.into()));
        in_nodes
            .chain(in_loads)
            .chain(in_pockets)
            .chain(in_stores)
            .for_each(|(item, units)| count(item, units));
    }
}
