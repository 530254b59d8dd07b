//! Sums that are kept up to date as things change: crews, goods that porters are coming for, and holdings.
//!
//! Each agent, store and shelf remembers what it has added to the sums, so one change costs one update.

use super::{
    Economy,
    targets::{Holdings, Owner},
};
use crate::{ItemId, state::Sim, wire::blank};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct AgentTally {
    /// The store whose crew it is in.
    workplace: Option<u16>,
    /// The store that it fetches from, and how much.
    fetches: Option<(u16, ItemId, u16)>,
    holds: Option<(Owner, ItemId, u32)>,
}

blank!(AgentTally = AgentTally { workplace: None, fetches: None, holds: None });

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct StoreTally {
    /// Those who have a ticket to work there.
    pub(super) crew: u32,
    sets_node_aside: bool,
}

blank!(StoreTally = StoreTally { crew: 0, sets_node_aside: false });

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ShelfTally {
    /// The units that porters are coming for.
    pub(super) outgoing: u32,
    /// The most that a batch of one of the store's recipes uses.
    pub(super) input: u32,
    /// One of the store's recipes makes it.
    pub(super) is_output: bool,
    owner: Owner,
    counted: u32,
}

blank!(
    ShelfTally =
        ShelfTally { outgoing: 0, input: 0, is_output: false, owner: Owner::Nobody, counted: 0 }
);

// A store's slot fits in the tally of an agent.
const _: () = assert!(crate::Table::Stores.most() <= 1 << u16::BITS);

/// Moves one thing's part in an item's holdings from `old` to `new`.
fn recount(
    holdings: &mut [Holdings],
    old: Option<(Owner, ItemId, u32)>,
    new: Option<(Owner, ItemId, u32)>,
) {
    for (part, change) in
        [(old, u64::wrapping_sub as fn(u64, u64) -> u64), (new, u64::wrapping_add)]
    {
        if let Some((owner, item, units)) = part
            && let Some(place) = owner.place_in_holdings()
        {
            let sum = &mut holdings[item.index()][place];
            *sum = change(*sum, units.into());
        }
    }
}

impl<'a> Economy<'a> {
    pub(super) fn tally(&self, store: usize, item: ItemId) -> &'a ShelfTally {
        &self.own.shelf_tally[self.state.shelf_cell(store, item)]
    }

    fn fresh_agent_tally(&self, agent: usize) -> AgentTally {
        let (errand, units) = (self.state.errand[agent], self.counted_load(agent));
        let fetches = errand.source().zip(self.own.room[agent]);
        let owner = Owner::Faction(self.state.status[agent].faction);
        AgentTally {
            workplace: errand.workplace().map(|store| store as u16),
            fetches: fetches
                .and_then(|(store, room)| Some((store as u16, room.item?, room.share.units))),
            holds: self.state.work[agent]
                .item
                .filter(|_| units > 0)
                .map(|item| (owner, item, units)),
        }
    }

    /// What the store's recipes do with an item: [`ShelfTally::input`] and [`ShelfTally::is_output`].
    fn role(&self, store: usize, item: ItemId) -> (u32, bool) {
        let recipes =
            self.own.workplace[store].recipes.recipes().map(|it| &self.own.recipes[it.index()]);
        recipes.fold((0, false), |(input, is_output), recipe| {
            (input.max(recipe.inputs.of(item)), is_output || recipe.outputs.of(item) > 0)
        })
    }

    fn sets_node_aside(&self, store: usize) -> bool {
        let site = self.own.workplace[store].construction();
        site.is_some_and(|site| self.own.plans[site.plan.index()].makes_a_node())
    }

    /// Whether every tally and sum is what counting afresh gives.
    pub(super) fn are_tallies_true(&self) -> bool {
        let (state, own) = (&self.state, &self.own);
        let are_holdings_true = |item: ItemId| {
            let mut sums = [Holdings::default()];
            self.each_holding(item, |owner, units| {
                recount(&mut sums, None, Some((owner, crate::wire::Blank::BLANK, units)))
            });
            sums[0] == own.holdings[item.index()]
        };
        let set_aside = (0..state.store_slots()).filter(|&store| self.sets_node_aside(store));
        (0..state.agent_slots())
            .all(|agent| own.agent_tally[agent] == self.fresh_agent_tally(agent))
            && (0..state.store_slots()).all(|store| self.is_store_tally_true(store))
            && state.item_ids().all(are_holdings_true)
            && set_aside.count() == own.nodes_set_aside[0] as usize
    }

    fn is_store_tally_true(&self, store: usize) -> bool {
        let sum_of_visitors = |part: &dyn Fn(AgentTally) -> Option<u16>| {
            let mut sum = 0u64;
            let site = crate::state::Site::Store(store);
            self.state.each_visitor(site, |agent| {
                sum += u64::from(part(self.own.agent_tally[agent]).unwrap_or(0))
            });
            sum
        };
        let is_shelf_true = |item: ItemId| {
            let fetched = |it: AgentTally| {
                it.fetches.filter(|it| (it.0, it.1) == (store as u16, item)).map(|it| it.2)
            };
            let tally = self.tally(store, item);
            u64::from(tally.outgoing) == sum_of_visitors(&fetched)
                && (tally.input, tally.is_output) == self.role(store, item)
        };
        u64::from(self.own.store_tally[store].crew)
            == sum_of_visitors(&|it| it.workplace.map(|_| 1))
            && self.state.item_ids().all(is_shelf_true)
    }
}

impl Sim<'_> {
    /// Brings the sums, and the postings that follow from them, in line with an agent's errand and load.
    pub(super) fn tally_agent(&mut self, agent: usize) {
        let new = self.economy().fresh_agent_tally(agent);
        let items = self.items.len();
        let own = self.own_mut();
        let old = core::mem::replace(&mut own.agent_tally[agent], new);
        recount(own.holdings, old.holds, new.holds);
        if (old.workplace, old.fetches) == (new.workplace, new.fetches) {
            return;
        }
        for (tally, change) in
            [(old, u32::wrapping_sub as fn(u32, u32) -> u32), (new, u32::wrapping_add)]
        {
            if let Some(store) = tally.workplace {
                let crew = &mut own.store_tally[usize::from(store)].crew;
                *crew = change(*crew, 1);
            }
            if let Some((store, item, units)) = tally.fetches {
                let outgoing =
                    &mut own.shelf_tally[usize::from(store) * items + item.index()].outgoing;
                *outgoing = change(*outgoing, units.into());
            }
        }
        for tally in [old, new] {
            tally.workplace.into_iter().for_each(|store| self.post_work(store.into()));
            tally
                .fetches
                .into_iter()
                .for_each(|(store, item, _)| self.post_shelf(store.into(), item));
        }
    }

    pub(super) fn tally_shelf(&mut self, store: usize, item: ItemId) {
        let (economy, cell) = (self.economy(), self.shelf_cell(store, item));
        let (owner, counted) = (economy.owner(store), economy.counted_stock(store, item));
        let own = self.own_mut();
        let tally = &mut own.shelf_tally[cell];
        recount(
            own.holdings,
            Some((tally.owner, item, tally.counted)),
            Some((owner, item, counted)),
        );
        (tally.owner, tally.counted) = (owner, counted);
    }

    /// Works out what follows from the store's recipes or its plan.
    pub(super) fn tally_roles(&mut self, store: usize) {
        for item in self.item_ids() {
            let (role, cell) = (self.economy().role(store, item), self.shelf_cell(store, item));
            let tally = &mut self.own_mut().shelf_tally[cell];
            (tally.input, tally.is_output) = role;
        }
        let new = self.economy().sets_node_aside(store);
        let own = self.own_mut();
        let old = core::mem::replace(&mut own.store_tally[store].sets_node_aside, new);
        own.nodes_set_aside[0] = own.nodes_set_aside[0] + u32::from(new) - u32::from(old);
    }

    /// It follows each change to a store's recipes, site, settings or wants.
    pub(super) fn workplace_changed(&mut self, store: usize) {
        // The core's summaries ask what the store takes, which depends on its roles.
        self.tally_roles(store);
        self.store_changed(store);
    }
}
