//! Why a hungry or starving agent is not eating.

use core::fmt;

use super::Agent;
use crate::{
    ItemId, Meter, Num,
    errand::Errand,
    needs::Need,
    state::{Aim, Site},
    wire::plain_data,
};

plain_data! {
    /// Why a hungry or starving agent is not eating. It prints as a phrase.
    #[derive(Hash)]
    #[non_exhaustive]
    pub enum NoMeal {
        /// No node, store or pocket is for an item that gives satiation.
        NoFood,
        /// The nodes and stores for such food have none.
        Empty,
        /// The food that there is would harm it.
        Harmful,
        /// The food lies in stores of other factions, or at building sites.
        NotItsOwn,
        /// It cannot get to the food.
        Unreachable,
        /// A player claims the food.
        Claimed,
        /// It is in combat, and the food cannot be eaten then.
        InCombat,
        /// Other eaters hold all the food that it can get to.
        Held,
        /// It sleeps.
        Asleep,
        /// It eats only when it is commanded to.
        NotAutonomous,
        /// It follows an order, and carries no food.
        Ordered,
        /// It sees to its energy first.
        Recovering,
        /// The policy chose another goal.
        Policy,
        /// It waits for `retry_interval`, or for its turn to search.
        AboutToSearch,
        /// It is prudent, and has time to finish its work first.
        WorksOn,
        /// It is prudent and out of need, and no food that fits is close by.
        OutOfNeed,
        /// It is prudent, and lets those who may need scarce food more go first.
        Shared,
        /// It is prudent, and could not get to the food and on from there alive.
        TooFar,
        /// It is prudent, and a zone at the food or on the way would kill it or hold it fast.
        Deadly,
        /// It is prudent, and waits for food of which less is wasted.
        Wasteful,
    }
}

impl fmt::Display for NoMeal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoFood => "no node or store has anything that gives satiation",
            Self::Empty => "the nodes and stores for its food are empty",
            Self::Harmful => "the food that there is would harm it",
            Self::NotItsOwn => "the food is in stores that it may not eat from",
            Self::Unreachable => "it cannot get to any food",
            Self::Claimed => "the food is claimed",
            Self::InCombat => "it cannot eat the food in combat",
            Self::Held => "other eaters hold all the food",
            Self::Asleep => "it is asleep",
            Self::NotAutonomous => "it eats only when it is told to",
            Self::Ordered => "it follows an order, and carries no food",
            Self::Recovering => "it sees to its energy first",
            Self::Policy => "the policy chose another goal",
            Self::AboutToSearch => "it waits for its next search for food",
            Self::WorksOn => "it has time to finish its work first",
            Self::OutOfNeed => "it is out of need, and no food that fits is close by",
            Self::Shared => "food is scarce, and the neediest go first",
            Self::TooFar => "the food is too far to get there and on alive",
            Self::Deadly => "a zone at the food, or on the way, would kill or trap it",
            Self::Wasteful => {
                "most of the food to hand would be wasted, so it waits for other food"
            }
        })
    }
}

impl Agent<'_> {
    /// Why it is not eating, if it is hungry or starving and has no meal ahead of it. This looks at every
    /// node and store.
    pub fn why_no_meal(&self) -> Option<NoMeal> {
        let (state, agent) = self.parts();
        let (status, errand) = (state.status[agent], state.errand[agent]);
        let is_filling = |item: ItemId| {
            state.items[item.index()]
                .food()
                .is_some_and(|it| it.effect(Meter::Satiation) > Num::ZERO)
        };
        let has_meal = errand.meal() == Some(Need::Hunger)
            || matches!(errand, Errand::HarvestOrder { node } if state.nodes[node as usize].item.is_some_and(is_filling));
        if !status.is_live() || has_meal || !self.is_hungry() && !self.is_starving() {
            return None;
        }
        if self.is_asleep() {
            return Some(NoMeal::Asleep);
        }

        let nodes = (0..state.node_slots())
            .filter_map(|node| Some((Some(Site::Node(node)), state.nodes[node].item?)));
        let shelves = (0..state.store_slots()).flat_map(|store| {
            let is_kept =
                move |&item: &ItemId| state.shelves[state.shelf_cell(store, item)].capacity > 0;
            state.item_ids().filter(is_kept).map(move |item| (Some(Site::Store(store)), item))
        });
        let carried = self.pockets().chain(self.load()).map(|(item, _)| (None, item));
        // The obstacles are listed in the order in which a food is nearer to being eaten.
        let mut nearest = NoMeal::NoFood;
        for (site, item) in
            carried.chain(nodes).chain(shelves).filter(|&(_, item)| is_filling(item))
        {
            match self.obstacle_to(site, item) {
                Some(obstacle) => {
                    nearest = core::cmp::max_by_key(nearest, obstacle, |&it| it as u8)
                }
                None => return Some(self.why_it_leaves_food()),
            }
        }
        Some(nearest)
    }

    /// What keeps it from a food at a site, or from one that it carries.
    fn obstacle_to(&self, site: Option<Site>, item: ItemId) -> Option<NoMeal> {
        let (state, agent) = self.parts();
        let rules = &state.header.rules;
        let (units, held, is_its_own, range) = match site {
            None => (1, 0, true, Num::ZERO),
            Some(Site::Node(node)) => {
                (state.nodes[node].spec.amount, state.nodes[node].held, true, rules.harvest_range)
            }
            Some(Site::Store(store)) => {
                let shelf = &state.shelves[state.shelf_cell(store, item)];
                // Unlike `offers_meals`, this leaves a claim aside, which has its own reason.
                let is_its_own = state.stores[store].faction.is_none_or(|it| it == self.faction())
                    && !state.is_building_site(store);
                (shelf.stock, shelf.held, is_its_own, rules.deposit_range)
            }
        };
        let is_sought =
            state.items[item.index()].food().is_some_and(|it| it.is_sought_for(Meter::Satiation));
        let is_out_of_reach = |site| !state.is_within_reach(agent, site, state.reach(agent, range));
        Some(match site {
            _ if units == 0 => NoMeal::Empty,
            _ if !is_sought && !state.is_prudent() => NoMeal::Harmful,
            _ if !is_its_own => NoMeal::NotItsOwn,
            Some(site) if is_out_of_reach(site) => NoMeal::Unreachable,
            Some(site) if !state.claims(site).is_empty() => NoMeal::Claimed,
            _ if state.edible(agent, item).is_err() => NoMeal::InCombat,
            _ if held >= units => NoMeal::Held,
            _ => return None,
        })
    }

    fn why_it_leaves_food(&self) -> NoMeal {
        let (state, agent) = self.parts();
        match state.status[agent].aim {
            _ if !state.kind(agent).autonomous => NoMeal::NotAutonomous,
            _ if state.errand[agent].is_order() => NoMeal::Ordered,
            Aim::Recover => NoMeal::Recovering,
            Aim::Eat | Aim::Work | Aim::Go if state.is_prudent() => {
                let own = state.ask_prudence(|it, state| it.why_no_meal(state, agent)).flatten();
                own.unwrap_or_else(|| self.why_no_search())
            }
            _ => self.why_no_search(),
        }
    }

    fn why_no_search(&self) -> NoMeal {
        let (state, agent) = self.parts();
        let is_overruled = state.hooks.is_some() && state.status[agent].aim != Aim::Eat;
        if is_overruled { NoMeal::Policy } else { NoMeal::AboutToSearch }
    }
}
