//! The index of the economy: what each store wants, can spare and has to do, on the core's tree of stores.
//!
//! There is a list for each question that a search asks. A store has a posting in each, and a subtree
//! has the best of its stores' postings. So a search in vain ends at the root.

use core::ops::Range;

use super::{Columns, Economy, PlanId, RecipeId};
use crate::{
    Faction, ItemId,
    id::IndexSet,
    index::{self, Best, Spot, Top},
    state::{Shared, Sim, State, Unique},
    wire::{Blank, blank},
};

#[derive(Clone, Copy)]
pub(super) enum List {
    Wants(ItemId),
    Supplies(ItemId),
    /// Stores with room that are neither workshops nor sites.
    Rooms(ItemId),
    Workshops(RecipeId),
    Sites(PlanId),
}

/// What a store says in one list, or the best of each part in a subtree.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C, packed(4))]
pub(super) struct Posting {
    /// 0 for none.
    pub(super) rank: u64,
    /// A search passes over those with less than it asks for.
    pub(super) size: u16,
    /// Factions 16 apart share a bit, which only makes a search look further than it must.
    factions: u16,
}

blank!(Posting = Posting { rank: 0, size: 0, factions: 0 });

fn faction_bit(faction: Faction) -> u16 {
    1 << (faction.0 % 16)
}

impl Posting {
    fn or(self, other: Self) -> Self {
        Self {
            rank: self.rank.max(other.rank),
            size: self.size.max(other.size),
            factions: self.factions | other.factions,
        }
    }
}

/// One row of a list. The row stands for a store in one field, and for a place of the tree in the other.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    of_store: Posting,
    of_subtree: Posting,
}

blank!(Entry = Entry { of_store: Blank::BLANK, of_subtree: Blank::BLANK });

impl Entry {
    /// For the entry in the [`row_of`] that.
    fn at(&self, top: Top) -> Posting {
        if let Top::Root(_) = top { self.of_subtree } else { self.of_store }
    }
}

fn row_of((Top::Root(row) | Top::Store(row)): Top) -> usize {
    row
}

/// The entries of an item's wants, supplies and rooms.
pub(super) type Lists = [Entry; 3];

/// Where a list lies in its column.
#[derive(Clone, Copy)]
struct Stride {
    first: usize,
    step: usize,
}

impl Stride {
    fn of(list: List, state: &State<impl crate::state::Access>, own: &Columns<Shared<'_>>) -> Self {
        let of_item = |item: ItemId, nth: usize| Self {
            first: item.index() * 3 + nth,
            step: state.items.len() * 3,
        };
        match list {
            List::Wants(item) => of_item(item, 0),
            List::Supplies(item) => of_item(item, 1),
            List::Rooms(item) => of_item(item, 2),
            List::Workshops(recipe) => Self { first: recipe.index(), step: own.recipes.len() },
            List::Sites(plan) => Self { first: plan.index(), step: own.plans.len() },
        }
    }

    fn cell(self, row: usize) -> usize {
        self.first + row * self.step
    }

    fn summary(
        self,
        entries: &[Entry],
        spots: &[Spot],
        root: usize,
        below: [Option<usize>; 2],
    ) -> Posting {
        let own =
            spots[root].slot().map_or(Posting::BLANK, |store| entries[self.cell(store)].of_store);
        below
            .into_iter()
            .flatten()
            .fold(own, |best, child| best.or(entries[self.cell(child)].of_subtree))
    }

    /// Says whether the summary has changed.
    fn summarise(
        self,
        entries: &mut [Entry],
        spots: &[Spot],
        root: usize,
        below: [Option<usize>; 2],
    ) -> bool {
        let summary = self.summary(entries, spots, root, below);
        core::mem::replace(&mut entries[self.cell(root)].of_subtree, summary) != summary
    }
}

impl<'a> Columns<Unique<'a>> {
    fn into_entries(self, list: List) -> &'a mut [Entry] {
        match list {
            List::Wants(_) | List::Supplies(_) | List::Rooms(_) => {
                self.item_lists.as_flattened_mut()
            }
            List::Workshops(_) => self.recipe_list,
            List::Sites(_) => self.plan_list,
        }
    }
}

/// What a search looks for in a list.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub(super) list: List,
    pub(super) faction: Faction,
    pub(super) least_size: u16,
    /// Postings below this rank are passed over.
    pub(super) least_rank: u64,
    /// Postings above this rank count as no better.
    pub(super) top_rank: u64,
}

impl Query {
    /// For the postings that a faction may use, by rank.
    pub(super) fn new(list: List, faction: Faction) -> Self {
        Self { list, faction, least_size: 0, least_rank: 1, top_rank: u64::MAX }
    }

    pub(super) fn with_size(self, least_size: u16) -> Self {
        Self { least_size, ..self }
    }

    /// For those of at least this rank, which are all as good.
    pub(super) fn with_rank(self, rank: u64) -> Self {
        Self { least_rank: rank, top_rank: rank, ..self }
    }

    fn class(&self, posting: Posting) -> u64 {
        let is_meant = posting.factions & faction_bit(self.faction) != 0
            && posting.size >= self.least_size
            && posting.rank >= self.least_rank;
        if is_meant { posting.rank.min(self.top_rank) } else { 0 }
    }
}

impl<'a> Economy<'a> {
    fn entries(&self, list: List) -> (&'a [Entry], Stride) {
        let entries = match list {
            List::Wants(_) | List::Supplies(_) | List::Rooms(_) => {
                self.own.item_lists.as_flattened()
            }
            List::Workshops(_) => self.own.recipe_list,
            List::Sites(_) => self.own.plan_list,
        };
        (entries, Stride::of(list, &self.state, &self.own))
    }

    pub(super) fn posting(&self, store: usize, list: List) -> Posting {
        let (entries, stride) = self.entries(list);
        entries[stride.cell(store)].of_store
    }

    /// The class of one store in a search. It is 0 if the search passes it over.
    pub(super) fn class_of(&self, store: usize, query: &Query) -> u64 {
        if self.state.stores[store].serves(query.faction) {
            query.class(self.posting(store, query.list))
        } else {
            0
        }
    }

    /// Whether a search may find anything. It looks at the roots alone.
    pub(super) fn may_find(&self, query: &Query) -> bool {
        let (entries, stride) = self.entries(query.list);
        self.state.may_have_store(|top| query.class(entries[stride.cell(row_of(top))].at(top)) > 0)
    }

    /// Those of `items` that some store can spare, if another wants them or the supply has the rank
    /// `to_clear`. It reads the roots once for all items, and may give too many.
    pub(super) fn items_to_haul(
        &self,
        items: IndexSet,
        faction: Faction,
        to_clear: u64,
    ) -> IndexSet {
        let (count, bit) = (self.state.items.len(), faction_bit(faction));
        let [mut spare, mut needed] = [IndexSet::BLANK; 2];
        let is_unknown = self.state.may_have_store(|top| {
            for (item, [wants, supplies, _]) in
                self.own.item_lists[row_of(top) * count..][..count].iter().enumerate()
            {
                let (wants, supplies) = (wants.at(top), supplies.at(top));
                if supplies.factions & bit != 0 {
                    spare.insert(item);
                }
                if wants.factions & bit != 0 || supplies.rank >= to_clear {
                    needed.insert(item);
                }
            }
            false
        });
        if is_unknown { items } else { items.and(&spare).and(&needed) }
    }

    /// Improves `best` from the stores that `is_allowed` picks.
    pub(super) fn search(
        &self,
        best: &mut Best,
        query: &Query,
        is_allowed: &dyn Fn(usize) -> bool,
    ) {
        let (entries, stride) = self.entries(query.list);
        self.state.search_store_tree(
            best,
            |root| query.class(entries[stride.cell(root)].of_subtree),
            |store| {
                Some(self.class_of(store, query))
                    .filter(|&class| class > 0 && is_allowed(store))
                    .unwrap_or(0)
            },
        );
    }

    fn fresh_posting(&self, store: usize, list: List) -> Posting {
        let state = &self.state.stores[store];
        let rank_and_size = match list {
            _ if !state.is_present || !state.claims.is_empty() => None,
            List::Wants(item) => self.want_posting(store, item),
            List::Supplies(item) => self.supply_rank(store, item).map(|rank| (rank, 0)),
            List::Rooms(item) => self.has_plain_room(store, item).then_some((1, 0)),
            List::Workshops(recipe) => self.workshop_posting(store, recipe),
            List::Sites(plan) => self.site_rank(store, plan).map(|rank| (rank, 0)),
        };
        let factions = state.faction.map_or(u16::MAX, faction_bit);
        rank_and_size.map_or(Posting::BLANK, |(rank, size)| Posting { rank, size, factions })
    }

    fn lists(&self) -> impl Iterator<Item = List> + use<> {
        let of_items = ItemId::first(self.state.items.len())
            .flat_map(|item| [List::Wants(item), List::Supplies(item), List::Rooms(item)]);
        let workshops = RecipeId::first(self.own.recipes.len()).map(List::Workshops);
        of_items.chain(workshops).chain(PlanId::first(self.own.plans.len()).map(List::Sites))
    }

    /// Whether the postings and their summaries say what the stores do.
    pub(super) fn are_postings_true(&self) -> bool {
        self.lists().all(|list| {
            let (entries, stride) = self.entries(list);
            let mut is_true = (0..self.state.store_slots())
                .all(|store| self.posting(store, list) == self.fresh_posting(store, list));
            for tier in self.state.derived.store_tree.each() {
                index::refresh_all(tier, &mut |root, below| {
                    is_true &= stride.summary(entries, self.state.store_spots, root, below)
                        == entries[stride.cell(root)].of_subtree;
                    true
                });
            }
            is_true
        })
    }
}

impl Sim<'_> {
    /// Brings the store's postings in these lists up to date.
    fn post(&mut self, store: usize, mut lists: impl Iterator<Item = List>) {
        loop {
            let economy = self.economy();
            let stale = lists.find_map(|list| {
                let fresh = economy.fresh_posting(store, list);
                (fresh != economy.posting(store, list))
                    .then(|| (list, economy.entries(list).1, fresh))
            });
            let Some((list, stride, fresh)) = stale else { return };
            let place = self.place_of_store(store);
            self.edit_list(list, |entries, spots| {
                entries[stride.cell(store)].of_store = fresh;
                if let Some((tier, place)) = place {
                    index::refresh(tier, place, |root, below| {
                        stride.summarise(entries, spots, root, below)
                    });
                }
            });
        }
    }

    fn edit_list(&mut self, list: List, edit: impl FnOnce(&mut [Entry], &[Spot])) {
        let spots = core::mem::take(&mut self.store_spots);
        edit(self.own_mut().into_entries(list), spots);
        self.store_spots = spots;
    }

    /// Whether the store has work for one more agent may have changed.
    pub(super) fn post_work(&mut self, store: usize) {
        let place = self.own().workplace[store];
        let sites = place.site.map(|site| List::Sites(site.plan));
        self.post(store, place.recipes.recipes().map(List::Workshops).chain(sites));
    }

    /// One shelf has changed. At a workshop, that may also decide whether another one blocks it.
    pub(super) fn post_shelf(&mut self, store: usize, item: ItemId) {
        let economy = self.economy();
        let place = &economy.own.workplace[store];
        let outputs =
            place.recipes.recipes().flat_map(|it| economy.own.recipes[it.index()].outputs.items());
        let outputs: IndexSet = outputs.filter(|&it| it != item).map(ItemId::index).collect();
        let is_plain = place.is_plain();
        let own = [List::Wants(item), List::Supplies(item), List::Rooms(item)];
        self.post(store, own.into_iter().chain(outputs.items().map(List::Supplies)));
        if !is_plain {
            self.post_work(store);
        }
    }

    pub(super) fn post_store(&mut self, store: usize) {
        self.post(store, self.economy().lists());
    }

    /// Works out the summaries of a tier that the core has just arranged.
    pub(super) fn summarise_tier(&mut self, tier: Range<usize>) {
        for list in self.economy().lists() {
            let stride = Stride::of(list, self, &self.own());
            self.edit_list(list, |entries, spots| {
                index::refresh_all(tier.clone(), &mut |root, below| {
                    stride.summarise(entries, spots, root, below)
                });
            });
        }
    }
}
