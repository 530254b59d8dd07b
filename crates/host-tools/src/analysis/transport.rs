//! Why goods that there are do not get from one store to another.

use thorp_core::{Agent, Faction, ItemId, JobId, Store, StoreId};

use super::{
    Cause, MOSTLY, NOTABLE,
    trace::{Demand, Finding, Tracer},
    words,
};
use crate::text::{counted, grouped};

impl<'a> Tracer<'a> {
    fn hauling_jobs(&self, item: ItemId) -> Vec<JobId> {
        let hauls = |&job: &JobId| {
            self.world.economy().is_some_and(|it| it.job_hauls(job).any(|own| own == item))
        };
        JobId::first(self.world.jobs().len()).filter(hauls).collect()
    }

    /// The stores but one that have some of the item, or else room for it.
    fn other_ends(&self, item: ItemId, own: StoreId, are_sources: bool) -> Vec<Store<'a>> {
        let is_end = |store: &Store<'_>| {
            let (stock, workplace) = (store.stock(item), self.world.workplace(store.id()));
            let brim =
                workplace.filter(|it| !it.is_plain()).map_or(stock.capacity, |it| it.want(item));
            let is_site = workplace.is_some_and(|it| it.plan().is_some());
            if are_sources { stock.amount > 0 && !is_site } else { stock.amount < brim }
        };
        self.world.stores().filter(|store| store.id() != own && is_end(store)).collect()
    }

    /// What keeps every porter from hauling between a store and any of the `others`, if anything does.
    fn missing_link(&self, item: ItemId, own: StoreId, others: &[Store<'_>]) -> Option<Finding> {
        let (jobs, name) = (self.hauling_jobs(item), self.item(item));
        let porters = self.holders(&jobs);
        let store = self.world.store(own)?;
        if porters.is_empty() && store.claims().is_empty() {
            let clause = format!("no porter hauls {name} ({})", self.why_nobody(&jobs));
            return Some(Finding::new(Cause::NoPorter, Some(item), None, clause));
        } else if let Some(barrier) = self.barrier(&porters, "porter", own) {
            return Some(barrier);
        }
        let nearest = others.iter().min_by_key(|it| it.position().distance(store.position()))?;
        let mut parties = self.parties(&porters);
        parties.retain(|&party| Self::may_use(party, &store) && self.has_way(party, &store));
        // A porter may stand between the two.
        let radius = self.world.economy()?.work_radius();
        let is_near = |other: &Store<'_>| {
            radius.is_none_or(|it| other.position().is_within(it + it, store.position()))
        };
        let is_linked = |other: &Store<'_>| {
            let is_open = |&party: &_| Self::may_use(party, other) && self.has_way(party, other);
            other.claims().is_empty() && is_near(other) && parties.iter().any(is_open)
        };
        if others.iter().any(is_linked) {
            return None;
        }
        let is_of_a_party = |agent: &Agent<'_>| parties.iter().any(|it| it.0 == agent.faction());
        let porters = Vec::from_iter(porters.into_iter().filter(is_of_a_party));
        self.barrier(&porters, "porter", nearest.id()).or_else(|| {
            let [own, other] = [own, nearest.id()].map(|store| words::store(store, self.names));
            let clause = format!("no porter can get to both {own} and {other}");
            Some(Finding::new(Cause::Unreachable, Some(item), None, clause))
        })
    }

    /// What keeps porters from ever bringing enough of what lies in other stores, if anything does.
    pub(super) fn why_never_brought(&self, demand: &Demand) -> Option<Finding> {
        let (item, name) = (demand.item, self.item(demand.item));
        let store = words::store(demand.store, self.names);
        let found =
            |cause, clause| Some(Finding::new(cause, Some(item), Some(demand.store), clause));
        let Some(workplace) = self.world.workplace(demand.store) else {
            return found(
                Cause::NoPorter,
                format!("the {name} went to other stores, and no porter hauls it"),
            );
        };
        // A workshop's outputs are taken to a plain store, whatever that wants.
        let takes_outputs =
            workplace.is_plain() && !demand.lack.mostly(demand.lack.in_plain_stores);
        let link =
            self.missing_link(item, demand.store, &self.other_ends(item, demand.store, true));
        link.or_else(|| match workplace.want(item) {
            _ if takes_outputs => None,
            0 => {
                found(Cause::Want, format!("{store} wants no {name}, so it stayed in other stores"))
            }
            want if want < demand.batch => found(
                Cause::Want,
                format!("{store} wants only {want} {name}, and a batch takes {}", demand.batch),
            ),
            _ => None,
        })
    }

    /// For an item that nothing yields: what keeps the stock that there is from it, if there is any.
    pub(super) fn why_stock_is_barred(&self, demand: &Demand) -> Option<Finding> {
        let sources = self.other_ends(demand.item, demand.store, true);
        self.missing_link(demand.item, demand.store, &sources).filter(|_| !sources.is_empty())
    }

    /// `None` for a building site that only waits for porters who are on their way.
    pub(super) fn why_not_brought(&self, demand: &Demand) -> Option<Finding> {
        let (item, store) = (demand.item, demand.store);
        self.why_never_brought(demand)
            .or_else(|| self.too_few_porters(item, demand.faction))
            .or_else(|| {
                let workplace = self.world.workplace(store).filter(|it| it.plan().is_none())?;
                let most = Some(workplace.want(item)).filter(|&want| want > 0);
                let most = grouped(most.unwrap_or(workplace.store().stock(item).capacity));
                let (place, name) = (words::store(store, self.names), self.item(item));
                let clause = format!(
                    "{place} keeps only {most} {name}, which is used up before more arrives"
                );
                Some(Finding::new(Cause::SmallStore, Some(item), Some(store), clause))
            })
    }

    pub(super) fn why_not_cleared(
        &self,
        item: ItemId,
        faction: Option<Faction>,
        store: StoreId,
    ) -> Finding {
        let (name, place) = (self.item(item), words::store(store, self.names));
        let found = |cause, clause| Finding::new(cause, Some(item), Some(store), clause);
        let goals = self.other_ends(item, store, false);
        if self
            .world
            .workplace(store)
            .is_some_and(|it| it.store().stock(item).amount <= it.want(item) && it.want(item) > 0)
        {
            return found(Cause::Want, format!("{place} wants its own {name}"));
        } else if self.samples.room_elsewhere.get(&(item, store)) <= Some(&0) {
            // Room that it may not use does not count, but is the better answer.
            let barred =
                (!goals.is_empty()).then(|| self.missing_link(item, store, &goals)).flatten();
            return barred.unwrap_or_else(|| {
                found(Cause::NoRoom, format!("no other store had room for the {name}"))
            });
        }
        let cause =
            self.missing_link(item, store, &goals).or_else(|| self.too_few_porters(item, faction));
        cause.unwrap_or_else(|| {
            found(
                Cause::SmallStore,
                format!("{place} is full of {name} before a porter can get there"),
            )
        })
    }

    /// `None` if they have time to spare.
    fn too_few_porters(&self, item: ItemId, faction: Option<Faction>) -> Option<Finding> {
        let jobs = self.hauling_jobs(item);
        let shift = self.samples.shifts.of(faction, &jobs);
        let distracted = match shift.at_work() {
            share @ ..MOSTLY => format!(" (hauling took only {:.0}% of their time)", share * 100.0),
            _ => String::new(),
        };
        let porters = counted(self.holders(&jobs).len() as u64, "porter");
        let clause =
            format!("{porters} could not keep up with the {}{distracted}", self.item(item));
        (shift.refused(|_| true) < NOTABLE)
            .then(|| Finding::new(Cause::FewPorters, Some(item), None, clause))
    }
}
