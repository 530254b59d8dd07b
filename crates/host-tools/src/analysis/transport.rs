//! Why goods that there are do not get from one store to another.

use thorp_core::{Faction, ItemId, JobId, Reason, StoreId, economy};

use super::{
    Cause, MOSTLY, NOTABLE,
    shifts::Shift,
    trace::{Demand, Finding, Tracer},
    words,
};
use crate::text::{counted, grouped};

impl Tracer<'_> {
    fn hauling_jobs(&self, item: ItemId) -> Vec<JobId> {
        let hauls = |&job: &JobId| {
            self.world.economy().is_some_and(|it| it.job_hauls(job).any(|own| own == item))
        };
        JobId::first(self.world.jobs().len()).filter(hauls).collect()
    }

    fn porters(&self, item: ItemId, faction: Option<Faction>) -> Shift {
        let jobs = self.hauling_jobs(item);
        self.survey.shifts.of(faction, |job| jobs.contains(&job))
    }

    fn want(&self, demand: &Demand) -> Option<u32> {
        Some(self.world.economy()?.workplace(demand.store)?.want(demand.item))
    }

    /// Whether anyone would ever bring enough from another store.
    pub(super) fn is_brought(&self, demand: &Demand) -> bool {
        self.want(demand) >= Some(demand.batch.max(1))
            && self.porters(demand.item, demand.faction).holders > 0
    }

    pub(super) fn why_not_brought(&self, demand: &Demand) -> Finding {
        let (item, name) = (demand.item, self.item(demand.item));
        let store = words::store(demand.store, self.names);
        let found = |cause, clause| Finding::new(cause, Some(item), Some(demand.store), clause);
        match self.want(demand) {
            _ if self.is_cut_off(demand.store) => self.cut_off(Some(item), demand.store),
            None => found(
                Cause::NoPorter,
                format!("the {name} went to other stores, and no porter hauls it"),
            ),
            Some(0) => {
                found(Cause::Want, format!("{store} wants no {name}, so no porter brings any"))
            }
            Some(want) if want < demand.batch => found(
                Cause::Want,
                format!("{store} wants only {want} {name}, and a batch takes {}", demand.batch),
            ),
            Some(want) => self.why_not_hauled(item, demand.faction).unwrap_or_else(|| {
                let want = grouped(want);
                found(
                    Cause::SmallStore,
                    format!(
                        "{store} keeps only {want} {name}, which is used up before more arrives"
                    ),
                )
            }),
        }
    }

    pub(super) fn why_not_cleared(
        &self,
        item: ItemId,
        faction: Option<Faction>,
        store: StoreId,
    ) -> Finding {
        let (name, place) = (self.item(item), words::store(store, self.names));
        let found = |cause, clause| Finding::new(cause, Some(item), Some(store), clause);
        if self.is_cut_off(store) {
            self.cut_off(Some(item), store)
        } else if self.survey.room_elsewhere.get(&(item, store)) <= Some(&0) {
            found(Cause::NoRoom, format!("no other store had room for the {name}"))
        } else {
            self.why_not_hauled(item, faction).unwrap_or_else(|| {
                found(
                    Cause::SmallStore,
                    format!("{place} is full of {name} before a porter can get there"),
                )
            })
        }
    }

    /// `None` if the porters have time to spare.
    fn why_not_hauled(&self, item: ItemId, faction: Option<Faction>) -> Option<Finding> {
        let (porters, name) = (self.porters(item, faction), self.item(item));
        // There are goods and room, so a porter who finds none cannot get to them.
        use economy::Reason::{NoRoomForOutputs, NoSupply, OutOfReach};
        let blind = [OutOfReach, NoSupply(item), NoRoomForOutputs(item)].map(Reason::from);
        let (cause, clause) = match porters.holders {
            0 => (
                Cause::NoPorter,
                format!("no porter hauls {name} ({})", self.why_nobody(&self.hauling_jobs(item))),
            ),
            _ if porters.refused(|it| blind.contains(&it)) >= MOSTLY
                && self.survey.flows().of(item).hauled == 0 =>
            {
                (Cause::Unreachable, format!("the porters cannot get to the stores for {name}"))
            }
            _ if porters.refused(|_| true) >= NOTABLE => return None,
            holders => {
                let porters_named = counted(holders.into(), "porter");
                let distracted = match porters.at_work() {
                    share @ ..MOSTLY => {
                        format!(" (hauling took only {:.0}% of their time)", share * 100.0)
                    }
                    _ => String::new(),
                };
                (
                    Cause::FewPorters,
                    format!("{porters_named} could not keep up with the {name}{distracted}"),
                )
            }
        };
        Some(Finding::new(cause, Some(item), None, clause))
    }
}
