//! Building sites: placing, working, finishing and cancelling.

use super::{
    Economy, Event, Outcome, Plan, PlanId,
    workplace::{Construction, WorkplaceState},
};
use crate::{
    Faction, Interrupt, Issuer, ItemId, NodeId, Phase, Point, Refusal,
    state::{Shelf, Sim, Site},
    terrain::{self, Area},
    wire::Blank,
};

impl Economy<'_> {
    /// The first material of which a site does not have all.
    pub(super) fn missing_material(&self, store: usize) -> Option<ItemId> {
        let mut needs = self.own.plan_of(store)?.needs.iter();
        needs.find(|&(item, units)| self.shelf(store, item).stock < units).map(|(item, _)| item)
    }

    /// Whether it is a site that is not cancelled, and has all its materials.
    pub(super) fn can_be_built(&self, store: usize) -> bool {
        self.own.workplace[store].construction().is_some() && self.missing_material(store).is_none()
    }

    /// Whether it is a cancelled site with nothing left in it.
    pub(super) fn is_cleared(&self, store: usize) -> bool {
        self.own.workplace[store].is_cancelled()
            && self.state.item_ids().all(|item| self.shelf(store, item).stock == 0)
    }

    /// The tiles that a site of `plan` paints from `at` on. They must all be on the map.
    pub(super) fn area(&self, plan: &Plan, at: Point) -> Result<Option<Area>, Refusal> {
        let Some((footprint, ways)) = plan.footprint.zip(self.state.ways()) else {
            return Ok(None);
        };
        let [first, last] = ways.footprint(at, footprint.size).ok_or(Refusal::OutsideWorld)?;
        Ok(Some(Area::Within(first, last)))
    }
}

impl Sim<'_> {
    pub(super) fn place_site(
        &mut self,
        id: PlanId,
        at: Point,
        faction: Option<Faction>,
    ) -> Result<usize, Refusal> {
        let plan = *self.economy().plan(id).ok_or(Refusal::UnknownPlan)?;
        self.economy().area(&plan, at)?;
        if plan.makes_a_node() {
            self.require_spare_node()?;
        }
        let store = self.spawn_store(at, faction)?;
        let own = self.own_mut();
        own.sites_placed[0] = own.sites_placed[0].saturating_add(1);
        own.workplace[store].site =
            Some(Construction { plan: id, number: own.sites_placed[0], is_cancelled: false });
        for (item, units) in plan.needs.iter() {
            self.edit_shelf(store, item, |shelf| shelf.capacity = units);
        }
        self.workplace_changed(store);
        self.emit(Event::SitePlaced { store: self.store_id(store), plan: id }.into());
        Ok(store)
    }

    /// A tick of an agent who stands at its site.
    pub(super) fn build(&mut self, agent: usize, store: usize) {
        match self.economy().can_be_built(store) {
            true => self.add_progress(agent, store, Phase::Building),
            false => self.abandon(agent, Interrupt::Depleted),
        }
    }

    pub(super) fn cancel_site(&mut self, store: usize) -> Result<(), Refusal> {
        let site =
            self.own_mut().workplace[store].site.as_mut().ok_or(Refusal::NotABuildingSite)?;
        let plan = site.plan;
        if !core::mem::replace(&mut site.is_cancelled, true) {
            self.workplace_changed(store);
            self.emit(Event::SiteCancelled { store: self.store_id(store), plan }.into());
            self.turn_away(Site::Store(store), Interrupt::Cancelled, |_, _| true);
            if self.economy().is_cleared(store) {
                self.remove_store(store);
            }
        }
        Ok(())
    }

    /// For a site that [can be built](Economy::can_be_built), and has had its work.
    pub(super) fn finish_site(&mut self, store: usize) {
        let Some(Construction { plan: id, .. }) = self.own().workplace[store].site else { return };
        let (plan, at) = (self.own().plans[id.index()], self.stores[store].at);
        self.release_crew(store);
        self.turn_away(Site::Store(store), Interrupt::Depleted, |_, _| true);
        plan.needs.iter().for_each(|(item, units)| self.use_goods(store, item, units));
        self.become_planned_store(store, id);

        let node = self.spawn_planned_node(&plan, at);
        self.emit(Event::SiteFinished { store: self.store_id(store), plan: id, node }.into());
        if plan.outcome != Outcome::Store {
            self.remove_store(store);
        }
        if let Some((footprint, Ok(Some(area)))) =
            plan.footprint.map(|it| (it, self.economy().area(&plan, at)))
        {
            // It is only refused if it would block the last open tile, which then stays open.
            _ = self.obey_extension(
                Issuer::Admin,
                terrain::Command::Paint { ground: footprint.ground, area }.into(),
            );
        }
    }

    /// A plan with no store gives one that holds nothing.
    fn become_planned_store(&mut self, store: usize, id: PlanId) {
        let own = self.own_mut();
        let Plan { recipes, settings, .. } = own.plans[id.index()];
        own.workplace[store] = WorkplaceState { recipes, settings, ..WorkplaceState::BLANK };
        for item in self.item_ids() {
            let (planned, cell) =
                (*self.economy().planned_shelf(id, item), self.shelf_cell(store, item));
            self.own_mut().want[cell] = planned.want;
            self.edit_shelf(store, item, |shelf| {
                *shelf = Shelf {
                    capacity: planned.capacity,
                    stock: planned.stock,
                    upkeep: planned.upkeep,
                    ..Shelf::BLANK
                };
            });
            self.book_goods(item, planned.stock, |ledger| &mut ledger.added);
            self.wake_upkeep_within(item, || crate::Ticks(1));
        }
        self.workplace_changed(store);
    }

    /// Its room was set aside until the site stopped being one.
    fn spawn_planned_node(&mut self, plan: &Plan, at: Point) -> Option<NodeId> {
        let Outcome::Node(item, spec) = plan.outcome else { return None };
        let node = self.spawn_node(item, at, spec).ok()?;
        self.book_goods(item, spec.amount, |ledger| &mut ledger.added);
        Some(self.node_id(node))
    }
}
