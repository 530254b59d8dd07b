//! Applies to those who wait, under the standard policy and simple conduct: for a need to start, or for
//! work or food that is nowhere to be had.

use crate::{
    Motion,
    errand::Errand,
    id::IndexSet,
    needs::Need,
    state::{Aim, Flags, Sim},
    wire::Blank,
};

/// What a search for work could find in a jobs stage, by the roots of the index.
///
/// Each search in that stage takes room and places, or a place from another worker. So an item that is
/// missing here at its start stays so to its end, and those who want it need not wait for their turn.
#[derive(Clone, Copy)]
pub(crate) struct Openings {
    with_room: IndexSet,
    /// Those of them with a node that may take a worker, even by a hand-off.
    with_work: IndexSet,
}

/// For each need, whether some food for it may have a unit that nobody holds. A search can free one.
#[derive(Clone, Copy)]
pub(crate) struct Supplies([bool; 2]);

impl Sim<'_> {
    /// Whether it has no need and lives as one without.
    #[inline(always)]
    pub(crate) fn is_content(&self, agent: usize) -> bool {
        let (status, errand) = (self.status[agent], self.errand[agent]);
        status.aim == Aim::Work
            && !status.flags.intersects(Flags::RECOVERING | Flags::HUNGRY)
            && (errand.is_leisure() || errand.is_ticket())
            && !self.is_need_turning(agent, Need::Energy)
            && !self.is_need_turning(agent, Need::Hunger)
            && !self.is_starving(agent)
            && self.combat_left(agent).is_none()
    }

    /// Whether the needs stage would change nothing for it.
    #[inline(always)]
    pub(crate) fn stays_content(&self, agent: usize) -> bool {
        self.decides_plainly() && self.is_content(agent)
    }

    /// Whether its search for work or for room is sure to find nothing. The stage keeps the `known` openings.
    #[inline(always)]
    pub(crate) fn is_work_search_hopeless(
        &self,
        agent: usize,
        known: &mut Option<Openings>,
    ) -> bool {
        if !self.decides_plainly() || self.has_economy() {
            return false;
        }
        let (openings, work) = (known.get_or_insert_with(|| self.openings()), &self.work[agent]);
        match (self.load(agent), work.job) {
            (Some((item, _)), _) => {
                // A search also steers it, which changes nothing only if it stands as it should.
                let stands = self.status[agent].motion == Motion::Idle && self.can_move(agent);
                matches!(self.errand[agent], Errand::AwaitRoom)
                    && stands
                    && !openings.with_room.contains(item.index())
            }
            (None, Some(job)) => {
                let items = &self.jobs[job.index()].items;
                !items.overlaps(&openings.with_work)
                    || !self.are_ways_straight() && self.is_cut_off_from(agent, items)
            }
            (None, None) => false,
        }
    }

    /// Whether a repeat of its search for food is sure to find nothing. The stage keeps the `known`
    /// supplies, which this forgets if the search that must follow could add to them.
    #[inline(always)]
    pub(crate) fn is_food_search_hopeless(
        &self,
        agent: usize,
        known: &mut Option<Supplies>,
    ) -> bool {
        if !self.decides_plainly() {
            return false;
        }
        let Supplies([for_energy, for_hunger]) = *known.get_or_insert_with(|| self.supplies());
        let may_find = match self.main_need(agent) {
            Some(Need::Energy) => for_energy || (for_hunger && self.is(agent, Flags::HUNGRY)),
            _ => for_hunger,
        };
        let is_hopeless =
            !may_find && self.errand[agent].meal().is_none() && !self.is_starving(agent);
        let lacks_food = !for_energy || !for_hunger;
        if lacks_food && !is_hopeless {
            *known = None;
        }
        is_hopeless
    }

    #[inline(never)]
    fn is_cut_off_from(&self, agent: usize, items: &IndexSet) -> bool {
        let region = self.region_at(self.position[agent]);
        items.items().all(|item| self.are_nodes_cut_off(item, region))
    }

    #[inline(never)]
    fn supplies(&self) -> Supplies {
        let has_food = |need| {
            let mut items = self.item_ids().zip(self.items.iter());
            items.any(|(item, rules)| rules.is_sought_for(need) && self.may_have_unheld(item))
        };
        Supplies(Need::ALL.map(has_food))
    }

    #[inline(always)]
    fn decides_plainly(&self) -> bool {
        self.takes_fast_paths() && self.hooks.is_none() && !self.is_prudent()
    }

    #[inline(never)]
    fn openings(&self) -> Openings {
        let mut openings = Openings { with_room: IndexSet::BLANK, with_work: IndexSet::BLANK };
        for item in self.item_ids().filter(|&item| self.may_have_room(item)) {
            openings.with_room.insert(item.index());
            if self.may_take_anyone(item) {
                openings.with_work.insert(item.index());
            }
        }
        openings
    }
}
