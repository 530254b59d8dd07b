//! Which work an agent takes, when it sets out, and how it fills its load.

use super::{
    forecast::{Care, Forecast, Place, lasts, share, sum},
    intent::Concern,
    plan::{Start, Visit, choose},
    room::KeptRoom,
};
use crate::{
    Interrupt, ItemId, Num, Phase, Point, Rate, Stat, Ticks, TurnedDown,
    conduct::{NoTrip, Trip, TripSearch},
    errand::Errand,
    extension::Reader,
    id::IndexSet,
    index::{Best, faction_bit},
    jobs::ROOM_FOR_ALL,
    number::Square,
    policy::Action,
    state::{NodeState, Search, Sim, Site},
};

/// One round of work in so many may go to an item that the stores have run out of.
const TURN_OF_LACKING_ITEMS: u8 = 3;

impl NodeState {
    /// Whether it is growing back, and has less than half of a load or of its maximum.
    fn is_unripe(&self, carry: u16) -> bool {
        let is_growing = self.spec.regrow.is_some() && self.spec.amount < self.spec.max;
        is_growing && self.free() < self.spec.max.min(carry.into()).div_ceil(2)
    }
}

impl Forecast<'_, '_> {
    fn place_to_work(&self, site: Site) -> Place {
        self.place_of(self.now.at, site, self.state.header.rules.work_range)
    }

    fn call_at(&self, from: Point, store: usize) -> Visit {
        let range = self.state.header.rules.deposit_range;
        Visit { place: self.place_of(from, Site::Store(store), range), work: Ticks(0) }
    }

    /// Where it would stand to use a place, if it went straight there.
    pub(super) fn stands_at(&self, place: Place) -> Point {
        self.stretch(self.now.at, place, self.now.at.square_to(place.at)).0
    }

    /// Whether it would stand in a hazard there.
    pub(super) fn hazard_at(&self, place: Place) -> Option<TurnedDown> {
        (self.hazards != 0 && self.is_hazard_at(self.stands_at(place)))
            .then_some(TurnedDown::Harmful)
    }

    /// Whether upkeep is making room for an item, and has made less than half of a load or of the store's
    /// capacity. That matters only to one who gathers other items too.
    fn has_trickle_of_room(&self, item: ItemId, carry: u16) -> bool {
        let (state, agent) = (self.state, self.agent);
        let find = |start| state.store_with_room(agent, item, carry.div_ceil(2), start, None);
        let start = || state.start_search_for_room(agent);
        state.job_items(agent) != item.alone()
            // To ask for any store with enough room measures no way, however far that store is.
            && find(start().or_any().at_least(ROOM_FOR_ALL)).is_none()
            && find(start()).is_some_and(|store| {
                let shelf = &state.shelves[state.shelf_cell(store, item)];
                shelf.upkeep > Rate::ZERO
                    && shelf.room() < shelf.capacity.min(carry.into()).div_ceil(2)
            })
    }

    pub(super) fn misgiving(&self, trip: Trip) -> Option<TurnedDown> {
        let at_store = |store| self.hazard_at(self.call_at(self.now.at, store).place);
        match trip {
            Trip::Gather(node) => {
                self.hazard_at(self.place_to_work(Site::Node(node))).or_else(|| {
                    let (own, carry) = (&self.state.nodes[node], self.state.kind(self.agent).carry);
                    let is_small =
                        own.is_unripe(carry) || self.has_trickle_of_room(own.item?, carry);
                    is_small.then_some(TurnedDown::Growing)
                })
            }
            Trip::Work(store, _) => self.hazard_at(self.place_to_work(Site::Store(store))),
            Trip::Call(store) => at_store(store),
            Trip::Haul(from, to) => at_store(from).or_else(|| at_store(to)),
        }
    }

    /// How long `units` take at the `effort` of a fresh worker whose productivity is 1.
    fn work_time(&self, units: Num, effort: Rate) -> Result<Ticks, TurnedDown> {
        let (state, agent) = (self.state, self.agent);
        let effort = effort.times(state.stat_outside(agent, Stat::Productivity, &[]).to_num());
        if effort > Rate::ZERO {
            Ok(sum(lasts(units, effort), Ticks(1)))
        } else {
            Err(TurnedDown::Unproductive)
        }
    }

    /// The plan for a trip, and for one to a node the store that its units go to.
    pub(super) fn plan_trip(&self, trip: Trip) -> Result<(Start, Option<usize>), TurnedDown> {
        let plan = |visits: &[Visit]| Ok((self.plan(visits, Care::Comfortable)?, None));
        let site = match trip {
            Trip::Gather(node) => Site::Node(node),
            Trip::Work(store, _) | Trip::Call(store) | Trip::Haul(store, _) => Site::Store(store),
        };
        let is_call = matches!(trip, Trip::Call(_));
        if !is_call && self.state.leaves_to_nearer(self.agent, site) {
            return Err(TurnedDown::LeftToNearer);
        }
        match trip {
            Trip::Gather(node) => self.plan_gathering(node),
            Trip::Work(store, time) => {
                let place = self.place_to_work(Site::Store(store));
                self.require_productive_at(place)?;
                plan(&[Visit { place, work: self.work_time(Num::ONE, Rate::ratio(1, time.0))? }])
            }
            Trip::Call(store) => plan(&[self.call_at(self.now.at, store)]),
            Trip::Haul(from, to) => {
                let first = self.call_at(self.now.at, from);
                plan(&[first, self.call_at(first.place.at, to)])
            }
        }
    }

    fn require_productive_at(&self, place: Place) -> Result<(), TurnedDown> {
        let stops = self.stops_work_at(|| self.stands_at(place));
        if stops { Err(TurnedDown::Unproductive) } else { Ok(()) }
    }

    /// The visit to a node, and the units that it would take there.
    fn work_at(&self, node: usize) -> Result<(Visit, u16), TurnedDown> {
        let (own, place) = (&self.state.nodes[node], self.place_to_work(Site::Node(node)));
        let units = own.free().clamp(1, self.state.room_in_load(self.agent).max(1).into()) as u16;
        self.require_productive_at(place)?;
        let amount = Num::from_wide_bits(i64::from(units) << 16);
        Ok((Visit { place, work: self.work_time(amount, own.spec.effort())? }, units))
    }

    fn plan_gathering(&self, node: usize) -> Result<(Start, Option<usize>), TurnedDown> {
        let (state, agent) = (self.state, self.agent);
        let item = state.nodes[node].item.ok_or(TurnedDown::Empty)?;
        let (work @ Visit { place, .. }, units) = self.work_at(node)?;
        let plan_with = |store: Option<usize>| {
            let visits = [work, store.map_or(work, |store| self.call_at(place.at, store))];
            Ok((self.plan(&visits[..1 + usize::from(store.is_some())], Care::Comfortable)?, store))
        };
        if let Some(room) = state.intent(agent).room {
            return plan_with(Some(room.store()));
        }

        let from = if state.can_move(agent) { place.at } else { self.now.at };
        let start =
            || state.start_search_from(from, state.reach(agent, state.header.rules.deposit_range));
        let store_for = |units, allows| state.store_with_room(agent, item, units, start(), allows);
        let Some(nearest) = store_for(units, None) else { return plan_with(None) };
        let is_harmless = |trip| self.misgiving(trip).is_none();
        let best = match is_harmless(Trip::Call(nearest)) {
            true => nearest,
            false => store_for(units, Some(&is_harmless)).unwrap_or(nearest),
        };
        // Less room may still do, or a store that is further off.
        plan_with(Some(best)).or_else(|why| {
            let serves =
                |trip| matches!(trip, Trip::Call(it) if it != best && plan_with(Some(it)).is_ok());
            let other = plan_with(None)
                .ok()
                .and_then(|_| state.store_with_room(agent, item, 1, start(), Some(&serves)));
            plan_with(Some(other.ok_or(why)?))
        })
    }

    pub(super) fn choose_trip(&self, search: TripSearch<'_>) -> Result<Trip, NoTrip> {
        choose(search, &|trip| self.misgiving(trip), &|trip| self.plan_trip(trip).err())
    }

    /// It leaves the way to the store out, which [`Sim::set_out`] looks at anyway.
    fn is_plainly_fine(&self, node: usize) -> bool {
        self.misgiving(Trip::Gather(node)).is_none()
            && !self.state.leaves_to_nearer(self.agent, Site::Node(node))
            && self.work_at(node).is_ok_and(|(work, _)| self.has_leeway_for(&[work]))
    }

    fn choose_node(&self, items: IndexSet, best: Option<usize>) -> Option<usize> {
        let mut known = best;
        let search = &mut |allows: &dyn Fn(Trip) -> bool| {
            known
                .take()
                .or_else(|| self.state.best_node(self.agent, items, Some(allows)))
                .map(Trip::Gather)
        };
        if let Ok(Trip::Gather(node)) = self.choose_trip(search) { Some(node) } else { None }
    }
}

impl Reader<'_> {
    pub(super) fn prudent_node(&self, agent: usize, deliverable: IndexSet) -> Option<usize> {
        if self.work[agent].load > 0 {
            return self.node_to_fill_load(agent);
        }
        let best = self.best_node(agent, deliverable, None)?;
        let forecast = Forecast::new(self, agent);
        let is_first_try = self.mind[agent].work_search != Search::Done;
        let best = match is_first_try && forecast.is_plainly_fine(best) {
            true => best,
            false => forecast.choose_node(deliverable, Some(best))?,
        };
        let unfinished = self.intent(agent).part_of.filter(|it| deliverable.contains(it.index()));
        let due = unfinished.or_else(|| self.lacking_item(agent, deliverable, best));
        let other = due
            .filter(|&it| Some(it) != self.nodes[best].item)
            .and_then(|it| forecast.choose_node(it.alone(), None));
        let is_as_good = |&node: &usize| {
            self.nodes[node].spec.priority >= self.nodes[best].spec.priority
                && forecast.misgiving(Trip::Gather(node)).is_none()
        };
        other.filter(is_as_good).or(Some(best))
    }

    /// The item whose turn it is, of those that the stores have run out of and the `best` node does not have.
    fn lacking_item(&self, agent: usize, items: IndexSet, best: usize) -> Option<ItemId> {
        let rounds = self.intent(agent).rounds;
        let has_turn = rounds % TURN_OF_LACKING_ITEMS == TURN_OF_LACKING_ITEMS - 1;
        let is_lacking =
            |&item: &ItemId| Some(item) != self.nodes[best].item && !self.is_in_stock(agent, item);
        let mut lacking = has_turn.then_some(items)?.items().filter(is_lacking);
        lacking
            .nth(usize::from(rounds / TURN_OF_LACKING_ITEMS).checked_rem(lacking.clone().count())?)
    }

    fn is_in_stock(&self, agent: usize, item: ItemId) -> bool {
        let (mut any, bit) =
            (self.start_search_for_room(agent).or_any(), faction_bit(self.status[agent].faction));
        self.search_stores(
            &mut any,
            |rooms| (rooms[item.index()].factions_with_unheld & bit != 0).into(),
            |store| {
                let has_any = self.shelves[self.shelf_cell(store, item)].unheld() > 0;
                (has_any && self.offers_meals(agent, store)).into()
            },
        );
        any.slot().is_some()
    }

    /// The nearest node close by whose units are worth the way, given how far the load has to go.
    fn node_to_fill_load(&self, agent: usize) -> Option<usize> {
        let ((item, load), room) =
            self.load(agent).zip(self.intent(agent).room.filter(|it| !it.is_chosen))?;
        let spare_room = (u32::from(room.units) + self.usable_room(agent, room.store(), item))
            .saturating_sub(load.into());
        let wanted = spare_room.min(self.room_in_load(agent).into());
        if wanted == 0
            || !self.job_items(agent).contains(item.index())
            || self.is_target_met(agent, item)
        {
            return None;
        }
        let (at, rules) = (self.position[agent], &self.header.rules);
        let home = at.distance(self.entrance(Site::Store(room.store()))) - rules.deposit_range;
        // Its units a step must be no fewer than those of the load that it has.
        let furthest = |units: u32| {
            let share_of_home = home
                .scaled(Num::from_bits(units.min(load.into()) as i32), Num::from_bits(load.into()));
            rules.work_range + share(share_of_home, 2).min(self.close_by(agent))
        };
        let reach = self.work_reach(agent).no_longer_than(Square::of(furthest(wanted)));
        let mut best = self.start_search(agent, Some(reach).filter(|_| home > Num::ZERO)?);
        let forecast = core::cell::LazyCell::new(|| Forecast::new(self, agent));
        let is_worth_it = |node: usize| {
            let own = &self.nodes[node];
            own.takes_a_worker().is_ok()
                && at.is_within(furthest(own.free().min(wanted)), self.entrance(Site::Node(node)))
                && forecast.misgiving(Trip::Gather(node)) != Some(TurnedDown::Harmful)
                && matches!(forecast.plan_trip(Trip::Gather(node)), Ok((Start::Now(_), _)))
        };
        self.search_nodes(
            item,
            &mut best,
            |offer| (offer.work_class(1) > 0).into(),
            |node| is_worth_it(node).into(),
        );
        best.slot()
    }

    /// The store that it keeps room in, unless a nearer one takes the whole load. With too little room kept,
    /// it chooses as a simple agent does.
    pub(super) fn prudent_store(&self, agent: usize) -> Result<usize, NoTrip> {
        let (item, load) = self.load(agent).ok_or(None)?;
        let (kept, reach) =
            (self.intent(agent).room, self.reach(agent, self.header.rules.deposit_range));
        let mut search = |allows: &dyn Fn(Trip) -> bool| {
            let nearest = |best: Best| self.store_with_room(agent, item, load, best, Some(allows));
            let own = kept.filter(|it| allows(Trip::Call(it.store())));
            let own = own
                .and_then(|it| Some((it, self.way_within(agent, Site::Store(it.store()), reach)?)));
            let store = match own {
                Some((room, _)) if room.is_chosen => Some(room.store()),
                Some((room, way)) if room.units >= load => nearest(
                    self.start_search_for_room(agent).no_longer_than(way).at_least(ROOM_FOR_ALL),
                )
                .or(Some(room.store())),
                _ => (self.store_that_wants_load(agent).filter(|&it| allows(Trip::Call(it))))
                    .or_else(|| nearest(self.start_search_for_room(agent)))
                    .or(own.map(|(room, _)| room.store())),
            };
            store.map(Trip::Call)
        };
        // With no hazards about, one who leaves its node needs only the plan that it makes as it sets out.
        let is_plain = matches!(self.errand[agent], Errand::Gather { .. })
            && self.intent(agent).leeway.is_some();
        let trip = match is_plain {
            true => search(&|_| true).ok_or(None)?,
            false => Forecast::new(self, agent).choose_trip(&mut search)?,
        };
        match trip {
            Trip::Call(store) => Ok(store),
            _ => Err(None),
        }
    }
}

impl Sim<'_> {
    pub(super) fn set_out(&mut self, agent: usize, trip: Trip) -> bool {
        let Ok((start, store)) = Forecast::new(&self.share(), agent).plan_trip(trip) else {
            self.intent_mut(agent).is_under_way = false;
            return false;
        };
        let is_in_need = self
            .intent(agent)
            .concern
            .urgent_need()
            .is_some_and(|it| self.main_need(agent) == Some(it));
        let intent = self.intent_mut(agent);
        (intent.is_under_way, intent.is_daring) = (true, matches!(start, Start::Now(Care::Daring)));
        if let Start::After(stop) = start
            && (is_in_need || self.prepare(agent, stop))
        {
            return false;
        }
        if let (Trip::Gather(node), Some(store), None) = (trip, store, self.intent(agent).room)
            && let Some(item) = self.nodes[node].item
        {
            // It is widened as the ticket reserves its units.
            self.set_room(
                agent,
                Some(KeptRoom { store: store as u32, item, units: 0, is_chosen: false }),
            );
        }
        true
    }

    /// See [`Prudence::keep_room`](crate::conduct::Prudence::keep_room).
    pub(super) fn keep_room_for(&mut self, agent: usize, units: u16) -> u16 {
        let load = self.work[agent].load;
        match self.intent(agent).room {
            Some(room) => {
                self.widen_room(agent, room, load.saturating_add(units)).saturating_sub(load)
            }
            None if self.errand[agent].is_ticket() => 0,
            // A policy has sent it to work that may deliver nothing.
            None => units,
        }
    }

    /// A policy must agree.
    fn chosen_node_to_fill_load(&self, agent: usize) -> Option<usize> {
        let node = self.share().node_to_fill_load(agent)?;
        let items = self.nodes[node].item?.alone();
        (self.hooks.is_none() || self.chosen_node(agent, items) == Some(node)).then_some(node)
    }

    pub(super) fn go_on_gathering(&mut self, agent: usize) -> bool {
        let Some(node) = self.chosen_node_to_fill_load(agent) else { return false };
        let reserved = self.units_to_reserve(agent, node, self.room_in_load(agent));
        self.set_errand(agent, Errand::Gather { node: node as u32, reserved });
        true
    }

    /// Says whether the agent's request for work has been answered.
    pub(super) fn see_to_request(&mut self, agent: usize) -> bool {
        if !self.intent(agent).order.is_none() {
            self.note_search_in_vain(agent);
            return true;
        }
        if self.work[agent].load == 0 {
            // If it finds no work, it has none to see through.
            self.intent_mut(agent).is_under_way = false;
            self.displace_distant_equal(agent);
        } else if self.errand[agent].is_leisure() {
            if let Some(node) = self.chosen_node_to_fill_load(agent) {
                self.take_place(agent, node, None);
                return true;
            }
            // It gets no ticket that it would have to give up at once.
            let store =
                self.load(agent).and_then(|(item, load)| self.chosen_store(agent, item, load));
            if store.is_some_and(|it| !self.set_out(agent, Trip::Call(it)))
                && self.intent(agent).concern != Concern::None
            {
                self.note_search_in_vain(agent);
                return true;
            }
        }
        false
    }

    pub(super) fn end_futile_ticket(&mut self, agent: usize) {
        let is_useless = || self.number(agent, Stat::Productivity) == Num::ZERO;
        match self.errand[agent] {
            Errand::Gather { node, reserved } => {
                let node = node as usize;
                let is_hopeless = is_useless() && self.is_stuck_unproductive(agent)
                    || self.nodes[node].spec.effort() == Rate::ZERO;
                if is_hopeless && self.work[agent].load == 0 {
                    self.abandon(agent, Interrupt::Unproductive);
                } else if is_hopeless {
                    self.leave_node(agent, Action::Finish);
                } else if reserved == 0 && self.status[agent].phase == Phase::Assigned {
                    let action = if self.intent(agent).room.is_some() {
                        Action::Gather
                    } else {
                        Action::UseUp
                    };
                    if !self.reserve_free_units(agent, node, action) {
                        self.leave_node(agent, Action::Gather);
                    }
                }
            }
            Errand::Extension(errand)
                if errand.is_work && is_useless() && self.is_stuck_unproductive(agent) =>
            {
                self.abandon(agent, Interrupt::Unproductive);
            }
            _ => {}
        }
    }

    /// A zone that it only passes through does not count.
    fn is_stuck_unproductive(&self, agent: usize) -> bool {
        self.stat_outside(agent, Stat::Productivity, &[]) == Rate::ZERO || self.has_arrived(agent)
    }

    /// Keeps the part of a unit that is gathered, for the next ticket with that item.
    pub(super) fn carry_over_progress(&mut self, agent: usize, old: Errand, new: Errand) {
        let is_interrupted = self.status[agent].phase == Phase::Interrupted
            && self.work[agent].progress > u32::from(Rate::HALF_STEP);
        let (work, intent) = (self.work[agent], self.intent_mut(agent));
        match [old, new].map(|errand| matches!(errand, Errand::Gather { .. })) {
            [true, false] if is_interrupted => {
                (intent.part, intent.part_of) = (work.progress, work.item)
            }
            [false, true] if intent.part_of == work.item => {
                intent.part_of = None;
                self.work[agent].progress = core::mem::take(&mut intent.part).max(work.progress);
            }
            _ => {}
        }
    }
}
