//! The tree of stores, with what each subtree has of each item: room, and units to eat.

use core::ops::Range;

use super::{
    search::{Best, search},
    tree::{self, Spot},
    visitors::MaybeAgent,
};
use crate::{
    Faction, ItemId,
    goods::Change,
    profile::always_inline_on_desktop,
    state::{Access, Shelf, Sim, Site, State},
    wire::{Blank, blank},
};

/// Where a search of the stores starts.
#[derive(Clone, Copy)]
pub(crate) enum Top {
    /// The place of a tree's root.
    Root(usize),
    /// The slot of a store that is in no tree.
    Store(usize),
}

/// What is derived for each store.
#[derive(Clone, Copy)]
pub(crate) struct StoreEntry {
    pub(super) top_visitor: MaybeAgent,
    place: u32,
}

blank!(StoreEntry = StoreEntry { top_visitor: Blank::BLANK, place: 0 });

/// What the unclaimed stores of a subtree have of one item. Factions are sets of [`faction_bit`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Room {
    /// From [`State::unit_cap`] on it is `u32::MAX`, so that most upkeep changes no summary.
    pub(crate) most: u32,
    pub(crate) factions_with_room: u32,
    pub(crate) factions_with_unheld: u32,
}

blank!(Room = Room { most: 0, factions_with_room: 0, factions_with_unheld: 0 });

/// Factions 16 apart share a bit, which only makes a search look further than it must. The higher bits
/// are left to the stores that serve all.
pub(crate) fn faction_bit(faction: Faction) -> u32 {
    1 << (faction.0 % 16)
}

impl Room {
    fn or(self, other: Self) -> Self {
        Self {
            most: self.most.max(other.most),
            factions_with_room: self.factions_with_room | other.factions_with_room,
            factions_with_unheld: self.factions_with_unheld | other.factions_with_unheld,
        }
    }
}

impl<A: Access> State<A> {
    /// Improves `best` from the stores. No store's class may exceed the `bound` of a subtree that
    /// it is in, which is given what that has of each item.
    pub(crate) fn search_stores(
        &self,
        best: &mut Best,
        bound: impl Fn(&[Room]) -> u64,
        class_of: impl FnMut(usize) -> u64,
    ) {
        self.search_store_tree(
            best,
            |root| bound(&self.store_rooms[self.shelf_cells(root)]),
            class_of,
        );
    }

    /// [`Self::search_stores`], for a caller with summaries of its own: one for the place of each root.
    #[inline(always)]
    pub(crate) fn search_store_tree(
        &self,
        best: &mut Best,
        bound_at: impl Fn(usize) -> u64,
        mut class_of: impl FnMut(usize) -> u64,
    ) {
        let offer = &mut |best: &mut Best, store, by_air| {
            self.offer_site(best, Site::Store(store), class_of(store), by_air);
        };
        let state = &self.derived.store_tree;
        self.search_sites(best, Site::Store, |best| {
            if state.is_built() {
                for tier in state.each() {
                    search(&self.store_spots, tier, best, &bound_at, offer);
                }
                best.scan(&self.store_spots[state.unarranged()], offer);
            } else {
                for store in 0..self.store_slots() {
                    best.try_one(store, self.entrance(Site::Store(store)), offer);
                }
            }
        });
    }

    /// Whether a search may find anything, given the same of each place where it starts.
    #[inline]
    pub(crate) fn may_have_store(&self, mut may: impl FnMut(Top) -> bool) -> bool {
        let tiers = &self.derived.store_tree;
        !tiers.is_built()
            || tiers.each().filter_map(|tier| tree::root(&tier)).map(Top::Root).any(&mut may)
            || self.store_spots[tiers.unarranged()]
                .iter()
                .filter_map(Spot::slot)
                .map(Top::Store)
                .any(may)
    }

    /// What all stores have of `item` between them, if one root says that.
    #[inline]
    pub(super) fn whole_room(&self, item: ItemId) -> Option<Room> {
        let tiers = &self.derived.store_tree;
        let at_root = |root| self.store_rooms[self.shelf_cell(root, item)];
        tiers.is_one_tier().then(|| tree::root(&(0..tiers.len())).map_or(Room::BLANK, at_root))
    }

    /// Whether a store may have room for `item`. It costs no search.
    pub(crate) fn may_have_room(&self, item: ItemId) -> bool {
        self.whole_room(item).is_none_or(|room| room.factions_with_room != 0)
    }

    /// Whether the root shows that a store which serves all has room for `item`.
    #[inline]
    pub(crate) fn has_shared_room(&self, item: ItemId) -> bool {
        self.whole_room(item).is_some_and(|room| room.factions_with_room == u32::MAX)
    }

    /// A store's tier and its place in that, unless it is in none.
    pub(crate) fn place_of_store(&self, store: usize) -> Option<(Range<usize>, usize)> {
        let place = self.store_entries[store].place;
        Some((self.derived.store_tree.with(place)?, place as usize))
    }

    fn room(&self, store: usize, item: ItemId) -> Room {
        let (state, shelf) = (&self.stores[store], &self.shelves[self.shelf_cell(store, item)]);
        if !state.claims.is_empty() {
            return Room::BLANK;
        }
        let factions = state.faction.map_or(u32::MAX, faction_bit);
        Room {
            most: if shelf.room() < self.derived.unit_cap { shelf.room() } else { u32::MAX },
            factions_with_room: if shelf.room() > 0 && self.takes(store, item) {
                factions
            } else {
                0
            },
            factions_with_unheld: if shelf.unheld() > 0 && !self.is_building_site(store) {
                factions
            } else {
                0
            },
        }
    }

    fn room_summary(&self, item: ItemId, root: usize, below: [Option<usize>; 2]) -> Room {
        let own = self.store_spots[root].slot().map_or(Room::BLANK, |store| self.room(store, item));
        let below = below.into_iter().flatten();
        below.fold(own, |room, child| room.or(self.store_rooms[self.shelf_cell(child, item)]))
    }

    /// Whether the tree says what the stores do.
    pub(crate) fn is_store_index_true(&self) -> bool {
        let mut is_true = true;
        for item in self.item_ids() {
            for tier in self.derived.store_tree.each() {
                tree::refresh_all(tier, &mut |root, below| {
                    let kept = self.store_rooms[self.shelf_cell(root, item)];
                    is_true &= self.room_summary(item, root, below) == kept;
                    true
                });
            }
        }
        is_true
    }
}

impl Sim<'_> {
    always_inline_on_desktop! {
        /// Changes what a store has of one item, and its tick of last change and summaries with it.
        pub(crate) fn edit_shelf(&mut self, store: usize, item: ItemId, edit: impl FnOnce(&mut Shelf)) {
            let cell = self.shelf_cell(store, item);
            let (unit_cap, shelf) = (self.derived.unit_cap, &mut self.shelves[cell]);
            let outline = |shelf: &Shelf| (shelf.room().min(unit_cap), shelf.unheld() > 0);
            let before = outline(shelf);
            edit(shelf);
            if self.derived.store_tree.is_built() && outline(shelf) != before {
                self.shelf_changed(store, item);
            }
            self.stores[store].changed = self.now();
            self.tell_economy(Change::Shelf(store, item));
        }
    }

    pub(crate) fn store_changed(&mut self, store: usize) {
        self.stores[store].changed = self.now();
        for item in self.item_ids() {
            self.shelf_changed(store, item);
        }
        self.tell_economy(Change::Store(store));
    }

    fn shelf_changed(&mut self, store: usize, item: ItemId) {
        if let Some((tier, place)) = self.place_of_store(store) {
            tree::refresh(tier, place, |root, below| self.summarise_stores(item, root, below));
        }
    }

    pub(crate) fn index_new_store(&mut self, store: usize) {
        let spot = Spot::new(store, self.entrance(Site::Store(store)));
        self.store_entries[store].place = self.derived.store_tree.append(self.store_spots, spot);
    }

    pub(crate) fn unindex_store(&mut self, store: usize) {
        if self.derived.store_tree.is_built() {
            self.store_spots[self.store_entries[store].place as usize].vacate();
            self.store_changed(store);
        }
    }

    /// Makes one tier of the spots from `start` on.
    pub(super) fn arrange_stores(&mut self, start: usize) {
        let end = match start {
            0 => self.list_all_stores(),
            _ => {
                start
                    + tree::drop_vacated(
                        &mut self.store_spots[start..self.derived.store_tree.len()],
                    )
            }
        };
        let spots = core::mem::take(&mut self.store_spots);
        self.arrange(&mut spots[start..end], Site::Store);
        self.store_spots = spots;
        for place in start..end {
            if let Some(store) = self.store_spots[place].slot() {
                self.store_entries[store].place = place as u32;
            }
        }
        for item in self.item_ids() {
            tree::refresh_all(start..end, &mut |root, below| {
                self.summarise_stores(item, root, below)
            });
        }
        self.derived.store_tree.end_with(start..end);
        self.tell_economy(Change::Tier(start..end));
    }

    /// Gives each store a spot, and counts them.
    fn list_all_stores(&mut self) -> usize {
        let mut len = 0;
        for (slot, store) in self.stores.iter().enumerate().filter(|(_, store)| store.is_present) {
            self.store_spots[len] = Spot::new(slot, store.at);
            len += 1;
        }
        len
    }

    fn summarise_stores(&mut self, item: ItemId, root: usize, below: [Option<usize>; 2]) -> bool {
        let (summary, cell) = (self.room_summary(item, root, below), self.shelf_cell(root, item));
        core::mem::replace(&mut self.store_rooms[cell], summary) != summary
    }
}
