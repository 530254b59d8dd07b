//! Where goods lay, and where there was room, at the moments when a store waited for either.

use std::{collections::BTreeMap, iter::Sum};

use thorp_core::{Faction, ItemId, KindKey, Part, Stock, Store, View, economy::Workplace};

use super::{may_serve, share};
use crate::living::size;

/// What the stores of one faction and priority have of one item.
#[derive(Default)]
struct Pool {
    /// Units that nobody is coming for, above and within what the stores want.
    surplus: u64,
    wanted: u64,
    /// The part of `surplus` that is in plain stores.
    stored: u64,
    /// The part of `wanted` that is not a workshop's input.
    kept: u64,
    claimed: u64,
    /// In plain stores, and in those that want more.
    room: u64,
}

/// What the nodes of one item have, each counted up to one load.
#[derive(Clone, Copy, Default)]
struct Crop {
    free: u64,
    most: u64,
}

/// The goods of a world at one tick.
pub(super) struct Pools {
    by_item: Vec<BTreeMap<(Option<Faction>, i16), Pool>>,
    crops: Vec<Crop>,
    /// The most that anyone carries.
    pub(super) load: u32,
}

impl Pools {
    pub(super) fn of(world: &View<'_>) -> Self {
        let workers = world.kinds().iter().filter(|kind| kind.has(Part::Work));
        let load =
            workers.map(|kind| size(kind.get(KindKey::Carry)) as u32).max().unwrap_or(u32::MAX);
        let mut pools = Self {
            by_item: world.items().iter().map(|_| BTreeMap::new()).collect(),
            crops: vec![Crop::default(); world.items().len()],
            load,
        };
        for node in world.nodes() {
            let crop = &mut pools.crops[node.item().index()];
            crop.free += u64::from(node.free().min(load));
            crop.most += u64::from(node.max().min(load));
        }
        let economy = world.economy();
        for store in world.stores() {
            let workplace = world.workplace(store.id());
            let recipes = || {
                workplace.iter().flat_map(Workplace::recipes).filter_map(|it| economy?.recipe(it))
            };
            for (item, stock) in store.stocks() {
                let is_input = recipes().any(|recipe| recipe.inputs().of(item) > 0);
                pools.add(&store, workplace.as_ref(), (item, stock), is_input);
            }
        }
        pools
    }

    fn add(
        &mut self,
        store: &Store<'_>,
        workplace: Option<&Workplace<'_>>,
        (item, stock): (ItemId, Stock),
        is_input: bool,
    ) {
        let (want, outgoing, priority) =
            workplace.map_or((0, 0, 0), |it| (it.want(item), it.outgoing(item), it.priority()));
        let pool = self.by_item[item.index()].entry((store.faction(), priority)).or_default();
        let free = stock.amount.saturating_sub(stock.held).saturating_sub(outgoing);
        if !store.claims().is_empty() {
            return pool.claimed += u64::from(free);
        }
        let is_site = workplace.is_some_and(|it| it.plan().is_some());
        let is_plain = workplace.is_none_or(Workplace::is_plain);
        let brim = if is_plain { stock.capacity } else { want };
        pool.room += u64::from(brim.saturating_sub(stock.amount).saturating_sub(stock.reserved));
        if !is_site {
            pool.surplus += u64::from(free.saturating_sub(want));
            pool.wanted += u64::from(free.min(want));
            pool.stored += u64::from(if is_plain { free.saturating_sub(want) } else { 0 });
            pool.kept += u64::from(if is_input { 0 } else { free.min(want) });
        }
    }

    /// `part` is given each pool that may serve `faction`, and its priority.
    fn sum(&self, item: ItemId, faction: Option<Faction>, part: impl Fn(&Pool, i16) -> u64) -> u64 {
        let pools =
            self.by_item[item.index()].iter().filter(|((own, _), _)| may_serve(*own, faction));
        pools.map(|(&(_, priority), pool)| part(pool, priority)).sum()
    }

    /// Whether the item has nodes, and they have less than half a load on average.
    pub(super) fn are_nodes_bare(&self, item: ItemId) -> bool {
        let Crop { free, most } = self.crops[item.index()];
        free * 2 < most
    }

    /// One sample of a store that lacks an item. `pile` is the least that counts as piled up.
    pub(super) fn lack(
        &self,
        item: ItemId,
        faction: Option<Faction>,
        priority: i16,
        pile: u64,
    ) -> Lack {
        let spare = self
            .sum(item, faction, |it, own| it.surplus + if own < priority { it.wanted } else { 0 });
        let kept = self.sum(item, faction, |it, own| if own >= priority { it.kept } else { 0 });
        Lack {
            samples: 1,
            elsewhere: (spare > 0).into(),
            piled_up: (spare >= pile.max(1)).into(),
            in_plain_stores: (self.sum(item, faction, |it, _| it.stored) * 2 > spare).into(),
            kept: (kept > 0).into(),
            claimed: (self.sum(item, faction, |it, _| it.claimed) > 0).into(),
            bare_nodes: self.are_nodes_bare(item).into(),
            last: 0,
        }
    }

    pub(super) fn room(&self, item: ItemId, faction: Option<Faction>) -> u64 {
        self.sum(item, faction, |pool, _| pool.room)
    }
}

/// The samples in which a store lacked an item, and in how many of them each of these held.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lack {
    pub(super) samples: u64,
    /// Another store could spare some, or enough for all who lacked it.
    pub(super) elsewhere: u64,
    pub(super) piled_up: u64,
    /// Most of what could be spared lay there, and not at workshops.
    pub(super) in_plain_stores: u64,
    /// A store had some that it wanted itself, and not to work on.
    pub(super) kept: u64,
    pub(super) claimed: u64,
    pub(super) bare_nodes: u64,
    /// The ticks from the start of the survey to the last of them.
    pub(super) last: u64,
}

impl Lack {
    /// Whether it ended well before so many ticks.
    pub(super) fn is_over(&self, ticks: u64) -> bool {
        1.0 - share(self.last, ticks) >= super::NOTABLE
    }

    /// Whether it is over, and its share of the ticks was most of the time until then. One that
    /// came and went may only be pausing.
    pub(super) fn was_one_spell(&self, ticks: u64, lasted: f64) -> bool {
        self.is_over(ticks) && lasted >= share(self.last, ticks) * super::MOSTLY
    }

    pub(super) fn mostly(&self, samples: u64) -> bool {
        share(samples, self.samples) >= super::MOSTLY
    }
}

impl Sum for Lack {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, lack| Self {
            samples: sum.samples + lack.samples,
            elsewhere: sum.elsewhere + lack.elsewhere,
            piled_up: sum.piled_up + lack.piled_up,
            in_plain_stores: sum.in_plain_stores + lack.in_plain_stores,
            kept: sum.kept + lack.kept,
            claimed: sum.claimed + lack.claimed,
            bare_nodes: sum.bare_nodes + lack.bare_nodes,
            last: sum.last.max(lack.last),
        })
    }
}
