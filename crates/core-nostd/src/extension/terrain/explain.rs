//! Whether terrain is what keeps an agent waiting.

use super::Reason;
use crate::{
    ItemId, Part, TurnedDown,
    needs::Need,
    state::{Shared, Site, State},
};

impl State<Shared<'_>> {
    /// What to say instead of the core's `reason`.
    pub(super) fn hindrance(&self, agent: usize, reason: crate::Reason) -> Option<Reason> {
        use crate::Reason::{
            AwaitingRoom, MissingPart, NoJob, NoOpenNode, RestingWithoutFood, Unavailable,
        };

        if self.awaits_route(agent) && self.can_move(agent) && !self.has_arrived(agent) {
            return Some(Reason::AwaitingRoute);
        }
        if matches!(reason, NoOpenNode(TurnedDown::Empty | TurnedDown::NoFreeUnits))
            && self.is_work_cut_off(agent)
        {
            return Some(Reason::WorkCutOff);
        }
        let lacks_room = match reason {
            AwaitingRoom => {
                self.load(agent).is_some_and(|(item, _)| self.is_room_cut_off(agent, item))
            }
            NoOpenNode(TurnedDown::NoStoreRoom) => {
                self.job_items(agent).items().any(|item| self.is_room_cut_off(agent, item))
            }
            _ => false,
        };
        if lacks_room {
            return Some(Reason::StoresCutOff);
        }
        // One who is hungry and finds no food works on, and so is only told of when it has no work.
        let is_idle =
            matches!(reason, RestingWithoutFood | NoJob | Unavailable | MissingPart(Part::Work));
        let need =
            self.main_need(agent).filter(|&need| is_idle && self.is_food_cut_off(agent, need))?;
        Some(Reason::FoodCutOff(need.meter()))
    }

    fn is_work_cut_off(&self, agent: usize) -> bool {
        let items = self.job_items(agent);
        let open = (0..self.node_slots()).filter(|&node| {
            let node = &self.nodes[node];
            node.item.is_some_and(|item| items.contains(item.index()))
                && node.takes_a_worker().is_ok()
        });
        self.are_all_cut_off(agent, open.map(Site::Node))
    }

    fn is_room_cut_off(&self, agent: usize, item: ItemId) -> bool {
        let with_room =
            (0..self.store_slots()).filter(|&store| self.usable_room(agent, store, item) > 0);
        self.are_all_cut_off(agent, with_room.map(Site::Store))
    }

    fn is_food_cut_off(&self, agent: usize, need: Need) -> bool {
        let nodes = (0..self.node_slots()).filter(|&node| {
            let node = &self.nodes[node];
            node.claims.is_empty()
                && node.unheld() > 0
                && node.item.is_some_and(|it| self.suits(agent, it, need))
        });
        let stores = (0..self.store_slots()).filter(|&store| {
            let has = |item| {
                self.shelves[self.shelf_cell(store, item)].unheld() > 0
                    && self.suits(agent, item, need)
            };
            self.offers_meals(agent, store) && self.item_ids().any(has)
        });
        self.are_all_cut_off(agent, nodes.map(Site::Node).chain(stores.map(Site::Store)))
    }

    /// There must be at least one.
    fn are_all_cut_off(&self, agent: usize, sites: impl Iterator<Item = Site>) -> bool {
        let mut sites = sites.peekable();
        sites.peek().is_some()
            && sites.all(|site| !self.has_way_to(agent, self.approach(self.position[agent], site)))
    }
}
