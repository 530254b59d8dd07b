//! Where the economy joins the core.

use super::{Columns, Command, Economy, Key, Plan, assign::Task};
use crate::{
    Issuer, ItemId, JobId, Point, Reason, Refusal, Thing, Value, Violation,
    extension::{AnyColumns, Behaviour, Extension, Holder},
    goods::{Change, Workplaces},
    state::{Header, Shared, Sim, Site, State, Unique},
};

/// These are for a world that has an economy, which is the only sort that its seams are asked about.
impl Sim<'_> {
    pub(super) fn economy(&self) -> Economy<'_> {
        Economy { state: self.share(), own: self.own() }
    }

    pub(super) fn own(&self) -> Columns<Shared<'_>> {
        self.economy_columns().unwrap_or_else(|| unreachable!())
    }

    pub(super) fn own_mut(&mut self) -> Columns<Unique<'_>> {
        self.economy_mut().unwrap_or_else(|| unreachable!())
    }
}

pub(super) const NO_ECONOMY: Refusal = Refusal::NoExtension(Extension::Economy);

pub(super) struct EconomyRules;

impl Behaviour for EconomyRules {
    type Command = Command;
    type Key = Key;

    fn derive(sim: &mut Sim<'_>) -> Result<(), Violation> {
        sim.economy().check_references()?;
        (0..sim.store_slots()).for_each(|store| sim.recount_store(store));
        (0..sim.agent_slots()).for_each(|agent| sim.tally_agent(agent));
        Ok(())
    }

    fn after_jobs(sim: &mut Sim<'_>) {
        sim.finish_work();
    }

    fn before_command(sim: &mut Sim<'_>, command: crate::Command) -> Result<(), Refusal> {
        sim.before_core_command(command)
    }

    fn obey(sim: &mut Sim<'_>, issuer: Issuer, command: Command) -> Result<Option<Thing>, Refusal> {
        sim.obey_economy(issuer, command)
    }

    fn rule(state: &State<Shared<'_>>, key: Key) -> Result<Value, Refusal> {
        let economy = Economy::of(state);
        let time = match key {
            Key::WorkRadius => return Ok(economy.ok_or(NO_ECONOMY)?.work_radius().into()),
            Key::RecipeTime(id) => {
                economy.and_then(|it| it.recipe(id)).ok_or(Refusal::UnknownRecipe)?.time
            }
            Key::PlanTime(id) => {
                economy.and_then(|it| it.plan(id)).ok_or(Refusal::UnknownPlan)?.time
            }
        };
        Ok(time.into())
    }

    fn set_rule(sim: &mut Sim<'_>, key: Key, value: Value) -> Result<(), Refusal> {
        sim.set_economy_rule(key, value)
    }

    fn check(state: &State<Shared<'_>>) -> Result<(), Violation> {
        Economy::of(state).map_or(Ok(()), |economy| economy.check())
    }

    fn assign(sim: &mut Sim<'_>, agent: usize) -> bool {
        sim.assign_by_jobs(agent)
    }

    fn next_site(state: &State<Shared<'_>>, agent: usize, _: Option<Site>) -> Option<Site> {
        Some(match Economy::of(state)?.next_task(agent)?.1 {
            Task::Gather(node, _) => Site::Node(node),
            Task::Work(store) => Site::Store(store),
            Task::Haul(haul) => Site::Store(haul.from.slot() as usize),
        })
    }

    fn work(sim: &mut Sim<'_>, agent: usize) {
        match (sim.errand[agent].workplace(), sim.errand[agent].source()) {
            (Some(store), _) if sim.is_building_site(store) => sim.build(agent, store),
            (Some(store), _) => sim.craft(agent, store),
            (_, Some(store)) => sim.pick_up(agent, store),
            _ => {}
        }
    }

    fn changed(sim: &mut Sim<'_>, change: Change) {
        match change {
            Change::Errand(agent) => {
                let site = sim.errand[agent].site();
                sim.own_mut().worker[agent].approach =
                    site.and_then(|site| sim.beside_footprint(sim.position[agent], site));
                sim.recount_agent(agent);
            }
            Change::Load(agent) => sim.recount_agent(agent),
            Change::Shelf(store, item) => {
                sim.cut_hauls(store, item);
                sim.tally_shelf(store, item);
                sim.post_shelf(store, item);
                if sim.is_building_site(store) {
                    sim.own_mut().is_due[store] = true;
                }
            }
            Change::Store(store) => sim.recount_store(store),
            Change::Tier(tier) => sim.summarise_tier(tier),
        }
    }

    fn is_target_met(state: &State<Shared<'_>>, agent: usize, item: ItemId) -> bool {
        Economy::of(state).and_then(|it| it.has_enough(item, state.status[agent].faction))
            == Some(true)
    }

    fn store_for_load(state: &State<Shared<'_>>, agent: usize) -> Option<usize> {
        Economy::of(state)?.store_for_load(agent)
    }

    fn explain(state: &State<Shared<'_>>, agent: usize, reason: Reason) -> Reason {
        Economy::of(state).and_then(|it| it.explain(agent, reason)).unwrap_or(reason)
    }
}

impl Sim<'_> {
    fn recount_agent(&mut self, agent: usize) {
        if self.work[agent].load == 0 {
            self.own_mut().worker[agent].is_porter = false;
        }
        self.tally_agent(agent);
    }

    fn recount_store(&mut self, store: usize) {
        self.tally_roles(store);
        self.item_ids().for_each(|item| self.tally_shelf(store, item));
        self.post_store(store);
        self.own_mut().is_due[store] = true;
    }

    /// Ends the batches and the sites that have had their work, and removes the sites that are cleared.
    fn finish_work(&mut self) {
        // The columns have room for so many new nodes, whatever the storage. Further sites wait a tick.
        let (mut nodes_left, mut next) = (Header::LEAST_SPARE, 0);
        while let Some(skipped) =
            self.own().is_due[next..self.store_slots()].iter().position(|&it| it)
        {
            let store = next + skipped;
            next = store + 1;
            let own = self.own_mut();
            (own.is_due[store], own.workplace[store].keeps_crew) = (false, false);

            let economy = self.economy();
            if economy.is_cleared(store) {
                self.remove_store(store);
            } else if !economy.is_done(store) {
                continue;
            } else if let Some(makes_a_node) = economy.own.plan_of(store).map(Plan::makes_a_node) {
                match nodes_left.checked_sub(makes_a_node.into()) {
                    Some(left) => {
                        nodes_left = left;
                        self.finish_site(store);
                    }
                    None => self.own_mut().is_due[store] = true,
                }
            } else {
                self.finish_batch(store);
            }
        }
    }
}

impl Economy<'_> {
    /// Whether its batch or its site ends after the next jobs stage at the latest.
    pub(super) fn is_done(&self, store: usize) -> bool {
        self.own.has_had_its_work(store)
            && (self.own.workplace[store].batch.is_some() || self.can_be_built(store))
    }
}

/// A storage of the economy, and not of another extension.
trait HoldsEconomy: Holder {
    #[inline(always)]
    fn read(&self) -> Columns<Shared<'_>> {
        let AnyColumns::Economy(columns) = self.columns() else { unreachable!() };
        columns
    }
}

impl<
    const AGENTS: usize,
    const STORES: usize,
    const ITEMS: usize,
    const JOBS: usize,
    const RECIPES: usize,
    const PLANS: usize,
> HoldsEconomy for super::EconomyStorage<AGENTS, STORES, ITEMS, JOBS, RECIPES, PLANS>
{
}

#[cfg(feature = "alloc")]
impl HoldsEconomy for super::OnHeap {}

impl<T: HoldsEconomy> Workplaces for T {
    fn takes(&self, store: usize, cell: usize) -> bool {
        self.read().takes(store, cell)
    }

    fn is_building_site(&self, store: usize) -> bool {
        self.read().workplace[store].site.is_some()
    }

    fn batch_room(&self, store: usize, item: ItemId) -> u32 {
        self.read().batch_of(store).map_or(0, |recipe| recipe.outputs.of(item))
    }

    fn footprint(&self, store: usize) -> Option<[u16; 2]> {
        Some(self.read().plan_of(store)?.footprint?.size)
    }

    fn approach(&self, agent: usize) -> Option<Point> {
        self.read().worker[agent].approach
    }

    fn nodes_set_aside(&self) -> u32 {
        self.read().nodes_set_aside[0]
    }

    fn other_jobs(&self, agent: usize) -> &[Option<JobId>] {
        &self.read().worker[agent].other_jobs
    }

    fn ticket_job(&self, agent: usize) -> Option<JobId> {
        self.read().worker[agent].ticket_job
    }
}
