//! Loads, the choice of a store, and deposits.

use super::Interrupt;
use crate::{
    EventKind, ItemId, Phase, TicketId,
    conduct::{Allows, Trip},
    errand::Errand,
    goods::Change,
    index::{Best, faction_bit},
    profile::always_inline_on_desktop,
    state::{Access, Sim, Site, State},
};

/// In [`State::store_with_room`], the class of a store that takes the whole load. One with less has 1.
#[cfg(feature = "extensions")]
pub(crate) const ROOM_FOR_ALL: u64 = 2;

impl<A: Access> State<A> {
    pub(crate) fn load(&self, agent: usize) -> Option<(ItemId, u16)> {
        let work = &self.work[agent];
        work.item.filter(|_| work.load > 0).map(|item| (item, work.load))
    }

    /// The room for `item` in a store, if the agent may use it and can get there.
    pub(crate) fn room_for(&self, agent: usize, store: usize, item: ItemId) -> u32 {
        let reach = self.reach(agent, self.header.rules.deposit_range);
        let room = self.usable_room(agent, store, item) + self.kept_room(Some(agent), store, item);
        if room > 0 && self.is_within_reach(agent, Site::Store(store), reach) { room } else { 0 }
    }

    always_inline_on_desktop! {
        pub(crate) fn usable_room(&self, agent: usize, store: usize, item: ItemId) -> u32 {
            let is_usable =
                self.stores[store].serves(self.status[agent].faction) && self.takes(store, item);
            if is_usable { self.shelves[self.shelf_cell(store, item)].room() } else { 0 }
        }
    }

    /// The nearest store with room for the whole load, or else the nearest with any. For a porter, one
    /// that wants the load comes first. A prudent agent goes only where it can go alive.
    pub(crate) fn standard_store(&self, agent: usize, item: ItemId, load: u16) -> Option<usize> {
        let nearest =
            || self.store_with_room(agent, item, load, self.start_search_for_room(agent), None);
        self.ask_prudence(move |it, state| it.store(state, agent).ok())
            .unwrap_or_else(|| self.store_that_wants_load(agent).or_else(nearest))
    }

    /// Whether any store that the agent may use, and can get to, has room for `item`.
    pub(crate) fn has_room_for(&self, agent: usize, item: ItemId) -> bool {
        let start = || self.start_search_for_room(agent).or_any();
        (self.has_shared_room(item) && self.are_ways_straight() && self.can_move(agent))
            || self.store_with_room(agent, item, 1, start(), None).is_some()
    }

    always_inline_on_desktop! {
        pub(crate) fn start_search_for_room(&self, agent: usize) -> Best {
            self.start_search(agent, self.reach(agent, self.header.rules.deposit_range))
        }
    }

    pub(crate) fn store_with_room(
        &self,
        agent: usize,
        item: ItemId,
        load: u16,
        mut best: Best,
        allows: Option<Allows<'_>>,
    ) -> Option<usize> {
        let class = |room: u32| u64::from(room > 0) + u64::from(room >= u32::from(load));
        let bit = faction_bit(self.status[agent].faction);
        self.search_stores(
            &mut best,
            |rooms| {
                let room = rooms[item.index()];
                if room.factions_with_room & bit == 0 { 0 } else { class(room.most) }
            },
            |store| {
                let room = self.usable_room(agent, store, item);
                let is_barred = allows.is_some_and(|it| room > 0 && !it(Trip::Call(store)));
                if is_barred { 0 } else { class(room) }
            },
        );
        best.slot()
    }
}

impl Sim<'_> {
    /// Frees what the ticket has, and sends the agent to a store, or makes it wait for room.
    pub(super) fn take_load_to_a_store(&mut self, agent: usize) {
        let Some((item, load)) = self.load(agent) else { return };
        if self.status[agent].phase != Phase::Delivering {
            self.set_phase(agent, Phase::Delivering);
        }
        match self.chosen_store(agent, item, load) {
            Some(store) if self.sets_out(agent, Trip::Call(store)) => {
                let kept = self.kept_room(Some(agent), store, item);
                let reserved =
                    (self.usable_room(agent, store, item) + kept).min(load.into()) as u16;
                self.set_errand(agent, Errand::Deliver { store: store as u32, item, reserved });
            }
            // It sees to a need first.
            _ if self.is_prudent() && self.status[agent].phase.is_ended() => {}
            _ => {
                self.set_errand(agent, Errand::AwaitRoom);
                self.note_search_in_vain(agent);
            }
        }
    }

    /// Puts in all that fits, which may be more than was reserved.
    pub(super) fn deposit(&mut self, agent: usize, store: usize, item: ItemId) {
        self.set_reserved(agent, 0);
        let units = self.usable_room(agent, store, item).min(self.work[agent].load.into());
        if units > 0 && self.add_stock(store, item, units).is_ok() {
            let now = self.now();
            let work = &mut self.work[agent];
            work.load -= units as u16;
            work.delivered = work.delivered.saturating_add(units as u16);
            work.progressed = now;
            let (ticket, store) = (TicketId(work.ticket), self.store_id(store));
            self.emit(EventKind::JobDelivered {
                agent: self.agent_id(agent),
                ticket,
                item,
                amount: units,
                store,
            });
        }
        if self.work[agent].load == 0 {
            self.complete_ticket(agent);
        } else {
            self.take_load_to_a_store(agent);
        }
    }

    /// Takes units that the load has. A delivery shrinks with it, and ends for `cause` when
    /// nothing is left.
    pub(crate) fn take_from_load(&mut self, agent: usize, units: u16, cause: Interrupt) {
        self.work[agent].load -= units;
        self.tell_economy(Change::Load(agent));
        self.notice(agent);
        let load = self.work[agent].load;
        match self.status[agent].phase {
            Phase::Delivering if load == 0 => self.abandon(agent, cause),
            Phase::Delivering => self.set_reserved(agent, self.reserved_by(agent).min(load)),
            Phase::Idle if load == 0 => self.work[agent].item = None,
            _ => {}
        }
    }

    pub(crate) fn lose_load(&mut self, agent: usize) {
        if let Some((item, load)) = self.load(agent) {
            self.take_from_load(agent, load, Interrupt::Dropped);
            self.lose_goods(self.agent_id(agent).into(), item, load.into());
        }
    }
}
