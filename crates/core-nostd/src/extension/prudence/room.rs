//! The room that an agent keeps in a store, from when it reserves units until it sets out to deliver them.
//!
//! No errand owns it, since it outlasts rests and meals. A delivery takes it over.

use super::Invariant;
use crate::{
    ItemId, Ticks, Violation,
    errand::Errand,
    extension::Reader,
    state::{Access, Flags, Sim, State},
    wire::record,
};

record! {
    pub(super) struct KeptRoom {
        pub(super) store: u32,
        pub(super) item: ItemId,
        pub(super) units: u16,
        /// The agent was on its way there with its load, and will go on.
        pub(super) is_chosen: bool,
    }
}

impl KeptRoom {
    pub(super) fn store(self) -> usize {
        self.store as usize
    }
}

impl<A: Access> State<A> {
    /// The agent's load, and what it has reserved at a node under this `errand`.
    fn units_to_store(&self, agent: usize, errand: Errand) -> u16 {
        let status = self.status[agent];
        match errand {
            _ if !status.is_live() || status.is(Flags::UNAVAILABLE) => 0,
            Errand::Deliver { .. } | Errand::Extension(_) => 0,
            Errand::Gather { reserved, .. } => self.work[agent].load.saturating_add(reserved),
            _ => self.work[agent].load,
        }
    }
}

impl Reader<'_> {
    /// That the rooms name what exists, which makes it safe to sum them.
    pub(super) fn check_rooms(&self) -> Result<(), Violation> {
        // A policy's work may use up what was reserved.
        let most = |agent: usize| match self.errand[agent] {
            Errand::Gather { .. } => u16::MAX,
            errand => self.units_to_store(agent, errand),
        };
        let is_sound = |agent: usize, room: KeptRoom| {
            let status = self.status[agent];
            self.stores.get(room.store()).is_some_and(|store| store.serves(status.faction))
                && self.work[agent].item == Some(room.item)
                && (1..=most(agent)).contains(&room.units)
        };
        let unsound = (0..self.agent_slots())
            .find(|&agent| self.intent(agent).room.is_some_and(|room| !is_sound(agent, room)));
        unsound.map_or(Ok(()), |agent| {
            Err(Violation::in_extension(Invariant::Room, Some(self.agent_id(agent).into())))
        })
    }

    /// Whether the sums for the shelves come to what the agents keep, each weighted by its cell.
    pub(super) fn are_room_sums_true(&self) -> bool {
        let weigh = |cell: usize, units: u32| (cell as u64 + 1) * u64::from(units);
        let minds = self.minds();
        let rooms = minds.intent.iter().filter_map(|intent| intent.room);
        let of_agents =
            rooms.map(|it| weigh(self.shelf_cell(it.store(), it.item), it.units.into()));
        let of_shelves = minds.kept.iter().enumerate().map(|(cell, &units)| weigh(cell, units));
        of_agents.fold(0, u64::wrapping_add) == of_shelves.fold(0, u64::wrapping_add)
    }
}

impl Sim<'_> {
    pub(super) fn sum_rooms(&mut self) {
        for agent in 0..self.agent_slots() {
            if let Some(room) = self.intent(agent).room {
                let cell = self.shelf_cell(room.store(), room.item);
                let kept = &mut self.minds_mut().kept[cell];
                *kept = kept.saturating_add(room.units.into());
            }
        }
    }

    /// The one way in which kept room changes. What is `new` must be free.
    pub(super) fn set_room(&mut self, agent: usize, new: Option<KeptRoom>) {
        let old = core::mem::replace(&mut self.intent_mut(agent).room, new);
        if old == new {
            return;
        }
        for (room, change) in
            [(old, u32::wrapping_sub as fn(u32, u32) -> u32), (new, u32::wrapping_add)]
        {
            if let Some(room) = room.filter(|room| room.units > 0) {
                let cell = self.shelf_cell(room.store(), room.item);
                let kept = &mut self.minds_mut().kept[cell];
                *kept = change(*kept, room.units.into());
                self.edit_shelf(room.store(), room.item, |shelf| {
                    shelf.reserved = change(shelf.reserved, room.units.into());
                });
            }
        }
    }

    /// Frees what the agent has no use for under this `errand`.
    pub(super) fn trim_room(&mut self, agent: usize, errand: Errand) {
        if let Some(room) = self.intent(agent).room {
            let units = room.units.min(self.units_to_store(agent, errand));
            self.set_room(agent, (units > 0).then_some(KeptRoom { units, ..room }));
        }
    }

    /// Makes its room as near to so many `units` as the store allows, and gives that.
    pub(super) fn widen_room(&mut self, agent: usize, room: KeptRoom, units: u16) -> u16 {
        let most = u32::from(room.units) + self.usable_room(agent, room.store(), room.item);
        let units = most.min(units.into()) as u16;
        self.set_room(agent, (units > 0).then_some(KeptRoom { units, ..room }));
        units
    }

    /// Finds room again for one whose room was taken away, or who has got a load some other way.
    pub(super) fn restore_room(&mut self, agent: usize) {
        let (units, kept) =
            (self.units_to_store(agent, self.errand[agent]), self.intent(agent).room);
        let Some(item) = self.work[agent].item.filter(|_| units > kept.map_or(0, |it| it.units))
        else {
            return;
        };
        let nearest = || {
            let store =
                self.store_with_room(agent, item, units, self.start_search_for_room(agent), None)?;
            Some(KeptRoom { store: store as u32, item, units: 0, is_chosen: false })
        };
        if let Some(room) = kept.or_else(nearest) {
            self.widen_room(agent, room, units);
        }
    }

    pub(super) fn cut_kept_room(&mut self, store: usize, item: ItemId, units: u32) {
        let mut units = units.min(self.minds().kept[self.shelf_cell(store, item)]);
        let mut agents = (0..self.agent_slots()).rev();
        while units > 0
            && let Some(agent) = agents.next()
        {
            if let Some(room) =
                self.intent(agent).room.filter(|it| (it.store(), it.item) == (store, item))
            {
                let cut = units.min(room.units.into());
                let left = room.units - cut as u16;
                self.set_room(agent, (left > 0).then_some(KeptRoom { units: left, ..room }));
                self.review_within(agent, Ticks(1));
                units -= cut;
            }
        }
    }
}
