//! Stores: stock, capacity and upkeep.

use super::Change;
use crate::{
    Domain, EventKind, Faction, Interrupt, ItemId, Point, Rate, Refusal, Table, Ticks,
    profile::always_inline_on_desktop,
    rules::Least,
    state::{Shelf, Sim, Site, StoreState},
    wire::Blank,
};

impl Shelf {
    pub(crate) const UPKEEP: Domain = Domain::of::<Rate>(Least::Zero);
}

impl Sim<'_> {
    pub(crate) fn upkeep_stage(&mut self) {
        for item in self.item_ids() {
            if self.is_upkeep_due(item) {
                self.use_up(item);
            }
        }
    }

    /// Takes the tick's upkeep of one item from every store, and sets its alarm for the next unit.
    #[inline(never)]
    fn use_up(&mut self, item: ItemId) {
        let age = self.age();
        // Stores in a row mostly have the same upkeep.
        let (mut known, mut due) = (Rate::ZERO, 0);
        for store in 0..self.store_slots() {
            let shelf = self.shelves[self.shelf_cell(store, item)];
            if shelf.upkeep == Rate::ZERO {
                continue;
            }
            if shelf.upkeep != known {
                (known, due) = (shelf.upkeep, shelf.upkeep.units_at(age));
                self.wake_upkeep_within(item, || known.next_unit_after(age));
            }
            let units = due.min(shelf.stock);
            if units > 0 {
                self.take_stock(store, item, units);
                self.book_goods(item, units, |ledger| &mut ledger.withdrawn);
            }
        }
    }

    /// The one way in which stock grows. All or nothing, and never into reserved room.
    pub(crate) fn add_stock(
        &mut self,
        store: usize,
        item: ItemId,
        units: u32,
    ) -> Result<(), Refusal> {
        self.known_item(item)?;
        if units > self.shelves[self.shelf_cell(store, item)].room() {
            return Err(Refusal::NoRoom);
        }
        self.edit_shelf(store, item, |shelf| shelf.stock += units);
        Ok(())
    }

    always_inline_on_desktop! {
        /// Takes units that are in stock. Holds shrink to what is left, highest id first.
        pub(crate) fn take_stock(&mut self, store: usize, item: ItemId, units: u32) {
            let cell = self.shelf_cell(store, item);
            let left = self.shelves[cell].stock - units;
            if let holds @ 1.. = self.shelves[cell].held.saturating_sub(left) {
                self.cut_holds(Site::Store(store), Some(item), holds);
            }
            self.edit_shelf(store, item, |shelf| shelf.stock = left);
        }
    }

    pub(crate) fn withdraw(
        &mut self,
        store: usize,
        item: ItemId,
        units: u32,
    ) -> Result<(), Refusal> {
        self.known_item(item)?;
        if units > self.shelves[self.shelf_cell(store, item)].stock {
            return Err(Refusal::NotEnough);
        }
        self.take_stock(store, item, units);
        self.book_goods(item, units, |ledger| &mut ledger.withdrawn);
        Ok(())
    }

    /// Reservations shrink to the new capacity. Stock does not: it must be withdrawn first.
    pub(crate) fn set_capacity(
        &mut self,
        store: usize,
        item: ItemId,
        capacity: u32,
    ) -> Result<(), Refusal> {
        self.known_item(item)?;
        let shelf = self.shelves[self.shelf_cell(store, item)];
        let room = capacity.checked_sub(shelf.stock).ok_or(Refusal::BelowStock)?;
        self.cut_reservations(Site::Store(store), Some(item), shelf.reserved.saturating_sub(room));
        self.edit_shelf(store, item, |shelf| shelf.capacity = capacity);
        Ok(())
    }

    pub(crate) fn set_upkeep(
        &mut self,
        store: usize,
        item: ItemId,
        upkeep: Rate,
    ) -> Result<(), Refusal> {
        self.known_item(item)?;
        Shelf::UPKEEP.check(upkeep.into())?;
        self.edit_shelf(store, item, |shelf| shelf.upkeep = upkeep);
        self.wake_upkeep_within(item, || Ticks(1));
        Ok(())
    }

    /// Puts a new store, with room for nothing, in the lowest free slot.
    pub(crate) fn spawn_store(
        &mut self,
        at: Point,
        faction: Option<Faction>,
    ) -> Result<usize, Refusal> {
        self.inside(at)?;
        let is_free = |&slot: &usize| {
            !self.stores[slot].is_present && self.stores[slot].generation < u32::MAX
        };
        let mut slots = self.derived.first_free_store as usize..self.stores.len();
        let store = slots.find(is_free).ok_or(Refusal::Full(Table::Stores))?;
        self.derived.first_free_store = store as u32 + 1;
        self.header.store_slots = self.header.store_slots.max(store as u32 + 1);

        self.stores[store] =
            StoreState { is_present: true, at, faction, changed: self.now(), ..self.stores[store] };
        self.index_new_store(store);
        self.tell_economy(Change::Store(store));
        self.emit(EventKind::Spawned { thing: self.store_id(store).into() });
        Ok(store)
    }

    pub(crate) fn remove_store(&mut self, store: usize) {
        let thing = self.store_id(store).into();
        self.turn_away(Site::Store(store), Interrupt::Removed, |_, _| true);
        self.release_all(Site::Store(store));
        self.unindex_store(store);
        for (cell, item) in self.shelf_cells(store).zip(self.item_ids()) {
            let shelf = core::mem::replace(&mut self.shelves[cell], Shelf::BLANK);
            self.lose_goods(thing, item, shelf.stock);
        }
        self.stores[store] =
            StoreState { generation: self.stores[store].generation + 1, ..StoreState::BLANK };
        self.blank_in_extensions(Table::Stores, store);
        self.tell_economy(Change::Store(store));
        self.derived.first_free_store = self.derived.first_free_store.min(store as u32);
        self.emit(EventKind::Removed { thing });
    }
}
