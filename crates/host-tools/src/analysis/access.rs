//! Who may use a store, and can get there, in the world as it stands.

use std::collections::BTreeSet;

use thorp_core::{
    Agent, Faction, JobId, Part, Point, Store, StoreId, economy::Standstill, terrain::Region,
};

use super::{
    Cause, may_serve,
    trace::{Finding, Tracer},
    words,
};
use crate::text::quoted;

/// The agents that can get to the same places: their faction, and their region of the terrain.
pub(super) type Party = (Faction, Option<Region>);

impl<'a> Tracer<'a> {
    /// Those who are alive and signed in, and have one of these jobs.
    pub(super) fn holders(&self, jobs: &[JobId]) -> Vec<Agent<'a>> {
        let has_job = |agent: &Agent<'_>| agent.jobs().iter().any(|job| jobs.contains(&job));
        self.world.agents().filter(|it| it.is_alive() && it.is_active() && has_job(it)).collect()
    }

    /// Why nobody does what these jobs do.
    pub(super) fn why_nobody(&self, jobs: &[JobId]) -> String {
        match jobs.first() {
            Some(&job) => format!("no living agent has the job {}", quoted(self.names.of_job(job))),
            None => "there is no job for that".into(),
        }
    }

    /// Of those who can move.
    pub(super) fn parties(&self, agents: &[Agent<'_>]) -> BTreeSet<Party> {
        let region = |at| self.world.terrain()?.region(at);
        let movers = agents.iter().filter(|agent| agent.has(Part::Movement));
        movers.map(|agent| (agent.faction(), region(agent.position()))).collect()
    }

    pub(super) fn region_of_site(&self, at: Point) -> Option<Region> {
        self.world.terrain().and_then(|terrain| terrain.region(terrain.entrance(at)?))
    }

    pub(super) fn has_way(&self, (_, region): Party, store: &Store<'_>) -> bool {
        // A site with a footprint has many entrances, so it is left to `is_cut_off`.
        self.world.workplace(store.id()).is_some_and(|it| it.footprint().is_some())
            || region == self.region_of_site(store.position())
    }

    pub(super) fn may_use((faction, _): Party, store: &Store<'_>) -> bool {
        may_serve(Some(faction), store.faction())
    }

    pub(super) fn is_cut_off(&self, store: StoreId) -> bool {
        self.world.workplace(store).and_then(|it| it.standstill()) == Some(Standstill::Unreachable)
    }

    /// What keeps all of these agents from a store, if anything does. `who` is one of them, such as
    /// "porter".
    pub(super) fn barrier(&self, agents: &[Agent<'_>], who: &str, id: StoreId) -> Option<Finding> {
        let (store, name, parties) =
            (self.world.store(id)?, words::store(id, self.names), self.parties(agents));
        let is_open_to = |agent: &Agent<'_>| may_serve(Some(agent.faction()), store.faction());
        let has_way = |&party: &Party| Self::may_use(party, &store) && self.has_way(party, &store);
        let (cause, clause) = match store.faction() {
            _ if !store.claims().is_empty() => (Cause::Claimed, format!("{name} is claimed")),
            Some(Faction(own)) if !agents.is_empty() && !agents.iter().any(is_open_to) => {
                (Cause::OtherFaction, format!("{name} is of faction {own}, and no {who} is"))
            }
            _ if self.is_cut_off(id) || (!parties.is_empty() && !parties.iter().any(has_way)) => {
                (Cause::Unreachable, format!("no {who} can get to {name}"))
            }
            _ => return None,
        };
        Some(Finding::new(cause, None, Some(id), clause))
    }
}
