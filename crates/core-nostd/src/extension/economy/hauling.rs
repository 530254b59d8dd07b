//! Hauling: which goods go where, and a porter's ticket up to where it loads.
//!
//! Goods only go from a surplus to a want or to a plain store, or from a want to one of higher
//! priority. So they never go round in circles.

use super::{
    Economy, Event,
    assign::priority_rank,
    postings::{List, Query},
};
use crate::{
    Agent, Faction, Interrupt, ItemId, JobId, Phase, StoreId, TicketId,
    conduct::{Allows, NoTrip, Trip},
    errand::Errand,
    extension::{Extension, ExtensionErrand},
    goods::{Reservation, Share},
    id::IndexSet,
    index::Best,
    movement::Reach,
    number::Square,
    state::{Sim, Site},
    wire::{Blank, plain_data},
};

plain_data! {
    /// One trip of a porter.
    #[non_exhaustive]
    pub struct Haul {
        /// What it takes.
        pub item: ItemId,
        /// How many.
        pub amount: u32,
        /// Where it loads.
        pub from: StoreId,
        /// Where it unloads.
        pub to: StoreId,
    }
}

impl Haul {
    /// So many units of an item, from one store to another.
    pub const fn new(item: ItemId, amount: u32, from: StoreId, to: StoreId) -> Self {
        Self { item, amount, from, to }
    }

    pub(super) fn trip(self) -> Trip {
        Trip::Haul(self.from.slot() as usize, self.to.slot() as usize)
    }
}

/// The ranks of supplies. Below these are the goods that a store wants itself, by its priority.
const SURPLUS: u64 = 1 << 17;
const OUTPUTS: u64 = SURPLUS + 1;
const BLOCKING_OUTPUTS: u64 = SURPLUS + 2;

/// A want's rank is its store's priority, above one of these, above the age of a site.
const PRIORITY_SHIFT: u32 = 34;
const OF_ANY_STORE: u64 = 1 << 32;
const OF_STARVED_WORKSHOP: u64 = 2 << 32;
const OF_SITE: u64 = 3 << 32;

/// The rank of the goods that a store wants itself, given its [`priority_rank`]. It is higher for a
/// lower priority.
fn rank_of_wanted_goods(priority: u64) -> u64 {
    SURPLUS - 1 - priority
}

/// The least rank of a supply that serves a want of this rank.
fn least_supply_for(want: u64) -> u64 {
    rank_of_wanted_goods(want >> PRIORITY_SHIFT) + 1
}

/// How many of the sources that are nearest to a porter are weighed by their whole trip.
const SOURCES_WEIGHED: usize = 4;

/// The two ends that a haul is sought between.
#[derive(Clone, Copy)]
struct Ends {
    item: ItemId,
    from: Query,
    to: Query,
}

#[derive(Clone, Copy)]
struct Run {
    /// In 65536ths of a unit.
    length: u64,
    item: ItemId,
    from: usize,
    to: usize,
}

/// What stores post.
impl Economy<'_> {
    /// The rank of a want, and the largest load for which it is served.
    pub(super) fn want_posting(&self, store: usize, item: ItemId) -> Option<(u64, u16)> {
        let lack = Some(self.lack(store, item)).filter(|&lack| lack > 0)?;
        let (place, shelf) = (&self.own.workplace[store], self.shelf(store, item));
        let urgency = match place.site {
            Some(site) => OF_SITE | u64::from(!site.number),
            None if shelf.stock + shelf.reserved < self.tally(store, item).input => {
                OF_STARVED_WORKSHOP
            }
            None => OF_ANY_STORE,
        };
        let is_served_anyway =
            urgency != OF_ANY_STORE || lack >= self.want(store, item).div_ceil(2);
        let size = u16::try_from(lack).ok().filter(|_| !is_served_anyway).unwrap_or(u16::MAX);
        Some((priority_rank(place.priority()) << PRIORITY_SHIFT | urgency, size))
    }

    pub(super) fn supply_rank(&self, store: usize, item: ItemId) -> Option<u64> {
        let place = &self.own.workplace[store];
        (self.spare(store, item) > 0).then(|| match self.surplus(store, item) {
            0 => rank_of_wanted_goods(priority_rank(place.priority())),
            _ if place.is_cancelled() => OUTPUTS,
            _ if !self.tally(store, item).is_output => SURPLUS,
            _ if self.is_blocked_by(store, item) => BLOCKING_OUTPUTS,
            _ => OUTPUTS,
        })
    }

    /// Whether the store has a surplus of the item that is to be cleared away.
    pub(super) fn has_outputs(&self, store: usize, item: ItemId) -> bool {
        self.posting(store, List::Supplies(item)).rank >= OUTPUTS
    }

    pub(super) fn has_plain_room(&self, store: usize, item: ItemId) -> bool {
        self.shelf(store, item).room() > 0 && self.own.workplace[store].is_plain()
    }

    /// The most that any porter may take. Nothing is taken from a building site.
    fn spare(&self, store: usize, item: ItemId) -> u32 {
        if self.own.workplace[store].construction().is_some() { 0 } else { self.free(store, item) }
    }
}

/// The search of one porter.
struct Porter<'e, 'a> {
    economy: &'e Economy<'a>,
    agent: usize,
    faction: Faction,
    reach: Reach,
    items: IndexSet,
    allows: Allows<'e>,
}

impl Porter<'_, '_> {
    fn start(&self) -> Best {
        self.economy.state.start_search(self.agent, self.economy.within_radius(self.reach))
    }

    fn supplies(&self, item: ItemId, rank: u64) -> Query {
        Query::new(List::Supplies(item), self.faction).with_rank(rank)
    }

    fn wants(&self, item: ItemId) -> Query {
        Query::new(List::Wants(item), self.faction)
            .with_size(self.economy.state.kind(self.agent).carry)
    }

    /// The highest class that a search finds.
    fn top(&self, query: &Query) -> Option<u64> {
        let mut best = self.economy.may_find(query).then(|| self.start().for_class())?;
        self.economy.search(&mut best, query, &|store| (self.allows)(Trip::Call(store)));
        best.highest_class()
    }

    /// For the most urgent wants of an item, unless their rank is below `least`.
    fn top_wants(&self, item: ItemId, least: u64) -> Option<Query> {
        let rank = self.top(&Query { least_rank: least, ..self.wants(item) })?;
        Some(self.wants(item).with_rank(rank))
    }

    /// For the plain stores with room, if there are any. Any want outranks them.
    fn rooms(&self, item: ItemId, least: u64) -> Option<Query> {
        let rooms = Query { least_rank: least, ..Query::new(List::Rooms(item), self.faction) };
        self.top(&rooms).map(|_| rooms)
    }

    /// From supplies of this rank or above, to where `to` says.
    fn ends_from(&self, item: ItemId, rank: u64, to: impl Fn() -> Option<Query>) -> Option<Ends> {
        let from = self.supplies(item, rank);
        self.top(&from).and_then(|_| to()).map(|to| Ends { item, from, to })
    }

    /// To the most urgent want of an item. If that cannot be served then none can, since a want of lower
    /// priority has only some of its sources.
    fn ends_for_want(&self, item: ItemId, least: u64) -> Option<Ends> {
        let to = self.top_wants(item, least)?;
        self.ends_from(item, least_supply_for(to.least_rank), || Some(to))
    }

    /// The shortest trip among the items whose ends lead to the highest rank. `ends_of` is told the least
    /// rank that is still of interest.
    fn best_trip(&self, ends_of: &dyn Fn(ItemId, u64) -> Option<Ends>) -> Option<Run> {
        // The ends of the first few that tie are kept, and those of the rest found again.
        let (mut top, mut kept, mut rest) = (1, heapless::Vec::<Ends, 4>::new(), IndexSet::BLANK);
        for item in self.items.items() {
            let Some(ends) = ends_of(item, top) else { continue };
            if ends.to.least_rank > top {
                (top, rest) = (ends.to.least_rank, IndexSet::BLANK);
                kept.clear();
            }
            if kept.push(ends).is_err() {
                rest.insert(item.index());
            }
        }
        let tied = kept.iter().copied().chain(rest.items().filter_map(|item| ends_of(item, top)));
        tied.fold(None, |best, ends| self.shorter_trip(best, &ends))
    }

    fn shorter_trip(&self, mut best: Option<Run>, ends: &Ends) -> Option<Run> {
        let (state, at) = (&self.economy.state, self.economy.state.position[self.agent]);
        let mut weighed = [None; SOURCES_WEIGHED];
        for nth in 0..SOURCES_WEIGHED {
            let nearest = |search: Best, query, walked: u64| {
                let left = best.map(|best| Square::of_way(best.length.saturating_sub(walked)));
                let mut search = search.no_longer_than(left.unwrap_or(Square::ANY));
                self.economy.search(&mut search, query, &|store| {
                    !weighed.contains(&Some(store))
                        && self.economy.is_within_radius(self.agent, store)
                        && (self.allows)(Trip::Call(store))
                });
                search.found().map(|(store, way)| (store, walked + way.wide_root() as u64))
            };
            let Some((from, walked)) = nearest(self.start(), &ends.from, 0) else { break };
            let loads_at =
                if self.reach.is_endless() { state.approach(at, Site::Store(from)) } else { at };
            if let Some((to, length)) =
                nearest(state.start_search_from(loads_at, self.reach), &ends.to, walked)
                && best.is_none_or(|best| length < best.length)
            {
                best = Some(Run { length, item: ends.item, from, to });
            }
            weighed[nth] = Some(from);
        }
        best
    }

    fn standard_haul(&self) -> Option<Haul> {
        let unblocking = |item, least| {
            let to = || self.top_wants(item, least).or_else(|| self.rooms(item, least));
            self.ends_from(item, BLOCKING_OUTPUTS, to)
        };
        let clearing = |item, least| self.ends_from(item, OUTPUTS, || self.rooms(item, least));
        let Run { item, from, to, .. } = self
            .best_trip(&unblocking)
            .or_else(|| self.best_trip(&|item, least| self.ends_for_want(item, least)))
            .or_else(|| self.best_trip(&clearing))?;

        let economy = self.economy;
        let [giver, taker] = [from, to].map(|store| economy.own.workplace[store].priority());
        let amount = match economy.class_of(to, &self.wants(item)) {
            0 => economy.surplus(from, item),
            _ if giver < taker => economy.lack(to, item),
            _ => economy.lack(to, item).min(economy.surplus(from, item)),
        };
        let haul =
            Haul::new(item, amount, economy.state.store_id(from), economy.state.store_id(to));
        Some(Haul { amount: economy.most_units(self.agent, haul, from, to), ..haul })
    }
}

impl Economy<'_> {
    fn porter_reach(&self, agent: usize) -> Reach {
        self.state.reach(agent, self.state.header.rules.deposit_range)
    }

    /// Whether the agent may use the store, and can get there.
    pub(super) fn can_load_at(&self, agent: usize, store: usize) -> bool {
        self.state.stores[store].serves(self.state.status[agent].faction)
            && self.state.is_within_reach(
                agent,
                Site::Store(store),
                self.within_radius(self.porter_reach(agent)),
            )
    }

    /// What the two stores and the agent's arms leave of a haul.
    fn most_units(&self, agent: usize, haul: Haul, from: usize, to: usize) -> u32 {
        let (carry, room) =
            (self.state.kind(agent).carry.into(), self.state.usable_room(agent, to, haul.item));
        haul.amount.min(carry).min(self.spare(from, haul.item)).min(room)
    }

    /// As much of a haul as `job` lets the agent take now.
    pub(super) fn allowed_haul(&self, agent: usize, job: JobId, haul: Haul) -> Option<Haul> {
        let (from, to) =
            (self.state.store_slot(haul.from).ok()?, self.state.store_slot(haul.to).ok()?);
        let is_allowed = from != to
            && self.job_hauls(job).any(|item| item == haul.item)
            && [from, to].into_iter().all(|store| self.can_load_at(agent, store));
        is_allowed
            .then(|| Haul { amount: self.most_units(agent, haul, from, to), ..haul })
            .filter(|it| it.amount > 0)
    }

    pub(super) fn standard_haul(&self, agent: usize, job: JobId) -> Result<Haul, NoTrip> {
        let faction = self.state.status[agent].faction;
        let items = self.items_to_haul(self.own.duties[job.index()].covers, faction, OUTPUTS);
        if items.is_empty() {
            return Err(None);
        }
        let (reach, mut found) = (self.porter_reach(agent), None);
        self.state.choose_trip(agent, |allows| {
            let porter = Porter { economy: self, agent, faction, reach, items, allows };
            Some(found.insert(porter.standard_haul()?).trip())
        })?;
        found.ok_or(None)
    }

    pub(super) fn chosen_haul(&self, agent: usize, job: JobId) -> Option<Haul> {
        let standard = self.standard_haul(agent, job).ok();
        let Some(hooks) = self.state.hooks else { return standard };
        self.allowed_haul(
            agent,
            job,
            (hooks.choose_haul)(&Agent::new(self.state, agent), job, standard)?,
        )
    }

    /// The store that most urgently wants a porter's load.
    pub(super) fn store_for_load(&self, agent: usize) -> Option<usize> {
        let (item, _) = self.state.load(agent).filter(|_| self.own.worker[agent].is_porter)?;
        let mut best = self.state.start_search(agent, self.within_radius(self.porter_reach(agent)));
        self.search(
            &mut best,
            &Query::new(List::Wants(item), self.state.status[agent].faction),
            &|_| true,
        );
        best.slot()
    }
}

impl Sim<'_> {
    /// The ticket's room at one end also stands for its units at the other.
    pub(super) fn begin_haul(&mut self, agent: usize, Haul { item, amount, from, to }: Haul) {
        let [from, to] = [from, to].map(|store| Site::Store(store.slot() as usize));
        let room = Reservation { site: to, item: Some(item), share: Share::room(amount as u16) };
        self.issue_ticket(agent, item, None, room.share.units, Phase::Assigned);
        self.set_extension_errand(
            agent,
            ExtensionErrand::new(Extension::Economy, from, false),
            Some(room),
        );
    }

    /// The porter stands at its source. From here on its ticket is a delivery like any other.
    pub(super) fn pick_up(&mut self, agent: usize, from: usize) {
        let room = self.own().room[agent].filter(|room| room.share.units > 0);
        let Some(Reservation {
            site: Site::Store(to),
            item: Some(item),
            share: Share { units, .. },
        }) = room
        else {
            return self.abandon(agent, Interrupt::NoRoom);
        };
        (self.work[agent].load, self.work[agent].progressed) = (units, self.now());
        self.own_mut().worker[agent].is_porter = true;
        let (ticket, store) = (TicketId(self.work[agent].ticket), self.store_id(from));
        self.emit(
            Event::PickedUp {
                agent: self.agent_id(agent),
                ticket,
                item,
                amount: units.into(),
                store,
            }
            .into(),
        );
        self.set_phase(agent, Phase::Delivering);
        self.set_errand(agent, Errand::Deliver { store: to as u32, item, reserved: units });
        self.take_stock(from, item, units.into());
    }

    /// Shrinks the hauls from a shelf, highest id first, to what eaters, upkeep and commands have left.
    pub(super) fn cut_hauls(&mut self, store: usize, item: ItemId) {
        let cell = self.shelf_cell(store, item);
        let is_fetching = |sim: &Self, agent: usize| {
            sim.errand[agent].source() == Some(store)
                && sim.work[agent].item == Some(item)
                && sim.reserved_by(agent) > 0
        };
        while let excess @ 1.. =
            self.own().shelf_tally[cell].outgoing.saturating_sub(self.shelves[cell].unheld())
            && let Some(agent) =
                self.last_visitor(Site::Store(store), 0, &|agent| is_fetching(self, agent))
        {
            match u32::from(self.reserved_by(agent)).saturating_sub(excess) {
                0 => self.abandon(agent, Interrupt::Depleted),
                left => self.set_reserved(agent, left as u16),
            }
        }
    }
}
