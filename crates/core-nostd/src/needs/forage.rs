//! The search for a unit of food at a node or in a store.

use super::Need;
use crate::{
    Interrupt, Item, ItemId, Motion, Num, Rate,
    errand::Errand,
    id::IndexSet,
    index::{Best, DISTANT_HOLDER, Room, faction_bit},
    movement::Reach,
    number::Square,
    profile::always_inline_on_desktop,
    state::{Access, Aim, Flags, Search, Sim, Site, State},
    wire::Blank,
};

/// A unit to hold.
#[derive(Clone, Copy)]
struct Meal {
    errand: Errand,
    square: Square,
    /// The agent that holds it now.
    holder: Option<usize>,
}

/// Which units a search may end at.
#[derive(Clone, Copy)]
enum Units {
    Unheld,
    UnheldInRange,
    /// In the searcher's range, and held by one who is not yet in range.
    HeldFromAfar,
}

/// Where a search for food looks.
#[derive(Clone, Copy)]
pub(crate) enum Lookout<'a> {
    /// Where there is a unit that nobody holds.
    Unheld,
    /// The same, but only at the nodes of some items.
    #[cfg(feature = "extensions")]
    UnheldAtNodeOf(&'a IndexSet),
    /// In stores with a unit that nobody holds, and at every node of some items.
    #[cfg(feature = "extensions")]
    AnyNodeOf(&'a IndexSet),
    /// In every store, and at every node of some items.
    AnyStoreAndNodeOf(&'a IndexSet),
}

impl Item {
    #[inline]
    pub(crate) fn is_sought_for(&self, need: Need) -> bool {
        self.food().is_some_and(|food| food.is_sought_for(need.meter()))
    }
}

impl Errand {
    pub(crate) fn to_eat(site: Site, item: ItemId, need: Need) -> Self {
        match site {
            Site::Node(node) => Self::Forage { node: node as u32, need },
            Site::Store(store) => Self::Dine { store: store as u32, item, need },
        }
    }
}

impl<A: Access> State<A> {
    always_inline_on_desktop! {
        pub(crate) fn wants_food_search(&self, agent: usize) -> bool {
            let (status, errand) = (self.status[agent], self.errand[agent]);
            let Some(need) = self.main_need(agent) else { return false };
            let looks_further = match errand.meal() {
                Some(held) if held == need => self.is_starving(agent) && !self.has_arrived(agent),
                _ => !errand.is_order(),
            };
            let is_up = status.is_live() && !status.is(Flags::ASLEEP);
            is_up && looks_further && !self.carries_food_for(agent, need)
        }
    }

    /// Whether the agent may eat what the store has.
    #[inline(always)]
    pub(crate) fn offers_meals(&self, agent: usize, store: usize) -> bool {
        self.stores[store].serves(self.status[agent].faction) && !self.is_building_site(store)
    }

    pub(crate) fn meal_item(&self, errand: Errand) -> Option<ItemId> {
        match errand {
            Errand::Forage { node, .. } => self.nodes[node as usize].item,
            Errand::Dine { item, .. } => Some(item),
            _ => None,
        }
    }

    always_inline_on_desktop! {
        /// How far from a site it can start, to be within `range` of it before its energy runs out.
        pub(crate) fn reach_alive(&self, agent: usize, range: Num) -> Reach {
            let cost = self.kind(agent).cost(Motion::Walking);
            if cost == Rate::ZERO {
                return self.reach(agent, range);
            }
            // One step of energy must be left, and spreading the cost may take one more.
            let spare = Rate::per_tick(self.energy[agent] - Num::DELTA - Num::DELTA).max(Rate::ZERO);
            let moves = (spare.to_bits() / cost.to_bits()) as u64;
            self.reach_in(moves, self.walking_pace(agent), range)
        }
    }

    /// How far the agent looks for food that it eats from within `range`.
    fn food_reach(&self, agent: usize, need: Need, range: Num) -> Reach {
        match need {
            Need::Energy if self.gains_by_resting(agent) => {
                self.reach_alive(agent, range).within(Square::of(self.kind(agent).forage_radius))
            }
            Need::Hunger if self.status[agent].aim == Aim::Recover => {
                self.reach_alive(agent, range)
            }
            _ => self.reach(agent, range),
        }
    }

    /// The holder, with the highest id, of a unit of `item` at `site` that is not yet in range.
    fn distant_holder(&self, site: Site, item: ItemId) -> Option<usize> {
        // One who waits for its route stands, and so has the rank of one who has arrived.
        let is_distant = |agent| {
            self.rank(agent) == DISTANT_HOLDER
                || (self.errand[agent].meal().is_some()
                    && self.awaits_route(agent)
                    && !self.has_arrived(agent))
        };
        let least = if self.are_ways_straight() { DISTANT_HOLDER } else { 0 };
        self.last_visitor(site, least, &|agent| {
            self.meal_item(self.errand[agent]) == Some(item)
                && (self.are_ways_straight() || is_distant(agent))
        })
    }

    /// The nearest of some `foods` that `has_a_unit` picks, given the units that nobody holds, with the way
    /// there. A node wins a tie with a store, and in a store the first item does.
    #[inline(always)]
    pub(crate) fn nearest_food(
        &self,
        agent: usize,
        foods: &IndexSet,
        lookout: Lookout<'_>,
        start: impl Fn(Num) -> Best,
        has_a_unit: impl Fn(Site, ItemId, u32) -> bool,
    ) -> Option<(Site, ItemId, Square)> {
        let (rules, faction) = (&self.header.rules, self.status[agent].faction);
        let mut node = start(rules.harvest_range);
        let (at_nodes, at_any_node, in_any_store) = match lookout {
            Lookout::Unheld => (foods, false, false),
            #[cfg(feature = "extensions")]
            Lookout::UnheldAtNodeOf(items) => (items, false, false),
            #[cfg(feature = "extensions")]
            Lookout::AnyNodeOf(items) => (items, true, false),
            Lookout::AnyStoreAndNodeOf(items) => (items, true, true),
        };
        for item in at_nodes.items() {
            self.search_nodes(
                item,
                &mut node,
                |offer| (offer.has_unheld() || at_any_node).into(),
                |node| {
                    let state = &self.nodes[node];
                    (state.claims.is_empty() && has_a_unit(Site::Node(node), item, state.unheld()))
                        .into()
                },
            );
        }
        let at_node = node
            .found()
            .and_then(|(node, square)| Some((Site::Node(node), self.nodes[node].item?, square)));
        if self.store_slots() == 0 {
            return at_node;
        }

        let food_in = |store: usize| {
            let has_a_unit = |&item: &ItemId| {
                let unheld = self.shelves[self.shelf_cell(store, item)].unheld();
                has_a_unit(Site::Store(store), item, unheld)
            };
            self.offers_meals(agent, store).then(|| foods.items().find(has_a_unit))?
        };
        let (mut store, bit) =
            (start(rules.deposit_range).no_further_than(&node), faction_bit(faction));
        self.search_stores(
            &mut store,
            |rooms| {
                let has_unheld = |(item, room): (usize, &Room)| {
                    room.factions_with_unheld & bit != 0 && foods.contains(item)
                };
                (in_any_store || rooms.iter().enumerate().any(has_unheld)).into()
            },
            |store| food_in(store).is_some().into(),
        );
        let at_store = store
            .found()
            .and_then(|(store, square)| Some((Site::Store(store), food_in(store)?, square)));
        at_node.into_iter().chain(at_store).min_by_key(|&(_, _, square)| square)
    }

    #[inline]
    fn nearest_meal(&self, agent: usize, need: Need, units: Units) -> Option<Meal> {
        let mut foods = None;
        for (index, rules) in self.items.iter().enumerate() {
            if rules.is_sought_for(need)
                && let Some(item) = ItemId::from_index(index)
                && (matches!(units, Units::HeldFromAfar) || self.may_have_unheld(item))
                && self.edible(agent, item).is_ok()
            {
                foods.get_or_insert(IndexSet::BLANK).insert(item.index());
            }
        }
        self.nearest_meal_of(agent, need, units, &foods?)
    }

    #[inline(never)]
    fn nearest_meal_of(
        &self,
        agent: usize,
        need: Need,
        units: Units,
        foods: &IndexSet,
    ) -> Option<Meal> {
        let start = |range| {
            let reach = match units {
                Units::Unheld => self.food_reach(agent, need, range),
                Units::UnheldInRange | Units::HeldFromAfar => Reach::in_range(range),
            };
            self.start_search(agent, reach)
        };
        let holder = |site, item| match units {
            Units::Unheld | Units::UnheldInRange => None,
            Units::HeldFromAfar => self.distant_holder(site, item),
        };
        let is_unheld = !matches!(units, Units::HeldFromAfar);
        let lookout = if is_unheld { Lookout::Unheld } else { Lookout::AnyStoreAndNodeOf(foods) };
        let (site, item, square) =
            self.nearest_food(agent, foods, lookout, start, |site, item, unheld| {
                (is_unheld && unheld > 0) || holder(site, item).is_some()
            })?;
        Some(Meal { errand: Errand::to_eat(site, item, need), square, holder: holder(site, item) })
    }

    /// The unit that the agent holds, if it is one for `need`.
    fn own_meal(&self, agent: usize, need: Need) -> Option<Meal> {
        let errand = self.errand[agent];
        let (_, range) = self.destination(agent).filter(|_| errand.meal() == Some(need))?;
        // What an earlier search for the same aim found stays in reach as the agent walks there.
        let is_found = self.has_searched_for_food(agent);
        let reach =
            if is_found { Reach::endless(range) } else { self.food_reach(agent, need, range) };
        Some(Meal { errand, square: self.way_within(agent, errand.site()?, reach)?, holder: None })
    }

    fn find_meal(&self, agent: usize, need: Need) -> Option<Meal> {
        let unheld = self.nearest_meal(agent, need, Units::Unheld);
        let meal =
            self.own_meal(agent, need).into_iter().chain(unheld).min_by_key(|meal| meal.square);
        let is_at_hand = |meal: Meal| {
            let rules = &self.header.rules;
            let is_node = matches!(meal.errand, Errand::Forage { .. });
            meal.square
                <= Square::of(if is_node { rules.harvest_range } else { rules.deposit_range })
        };
        if self.is_starving(agent) && !meal.is_some_and(is_at_hand) {
            // Nodes and stores have their own ranges, so one that is further can be in range.
            return self.meal_in_range(agent, need).or(meal);
        }
        meal
    }

    /// A unit that a starving agent can eat where it stands.
    fn meal_in_range(&self, agent: usize, need: Need) -> Option<Meal> {
        let own = self.own_meal(agent, need).filter(|_| self.has_arrived(agent));
        own.or_else(|| self.nearest_meal(agent, need, Units::UnheldInRange))
            .or_else(|| self.nearest_meal(agent, need, Units::HeldFromAfar))
    }
}

impl Sim<'_> {
    pub(super) fn search_for_food(&mut self, agent: usize) {
        let Some(need) = self.main_need(agent) else { return };
        if let Some(prudence) = self.prudence() {
            return prudence.search_for_food(self, agent, need);
        }
        // Energy comes first, unless it starves beside food.
        let is_urgent = need == Need::Energy && self.is_starving(agent);
        let beside = is_urgent.then(|| self.meal_in_range(agent, Need::Hunger)).flatten();
        let mut meal = beside.or_else(|| self.find_meal(agent, need));
        if meal.is_none() && need == Need::Energy && self.is(agent, Flags::HUNGRY) {
            match self.carried_food(agent, Need::Hunger) {
                // Before a repeat, it has eaten that in this tick already.
                Some(_) if self.has_searched_for_food(agent) => {}
                Some(carried) => self.eat_carried(agent, carried),
                None if self.eats_out_while_recovering(agent) => {
                    meal = self.find_meal(agent, Need::Hunger)
                }
                None => {}
            }
        }

        match meal {
            Some(meal) if meal.errand == self.errand[agent] => {}
            Some(meal) => {
                if let Some(holder) = meal.holder {
                    self.set_errand(holder, Errand::None);
                    self.rest_if_recovering(holder);
                }
                self.turn_to(agent, meal.errand, Interrupt::Need);
            }
            None if self.errand[agent].meal().is_some() => self.set_errand(agent, Errand::None),
            None => {}
        }
        self.end_food_search(agent);
    }

    always_inline_on_desktop! {
        /// Notes that the agent has searched, and has it rest if it must and has found nothing.
        pub(crate) fn end_food_search(&mut self, agent: usize) {
            self.rest_if_recovering(agent);
            (self.mind[agent].food_search, self.mind[agent].food_searched) = (Search::Done, self.now());
        }
    }

    /// A recovering agent that was slowed or moved lets go of a unit that it cannot reach alive.
    pub(crate) fn drop_meal_out_of_reach(&mut self, agent: usize) {
        if self.errand[agent].meal().is_some()
            && self.status[agent].aim == Aim::Recover
            && self.gains_by_resting(agent)
            && let Some((site, (_, range))) = self.errand[agent].site().zip(self.destination(agent))
            && self.way_within(agent, site, self.reach_alive(agent, range)).is_none()
        {
            self.set_errand(agent, Errand::None);
        }
    }
}
