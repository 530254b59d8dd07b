//! Why a workshop or a building site stands still, and why a crafter, a builder or a porter has no work.

use core::{cmp::max_by_key, fmt};

use super::{
    Economy, RecipeId, Trade, Workplace,
    postings::{List, Query},
};
use crate::{
    Agent, Faction, ItemId, JobId, Phase,
    errand::Errand,
    id::IndexSet,
    state::{Aim, Site},
    wire::plain_data,
};

plain_data! {
    /// Why nobody works at a workshop or a building site. It prints as a phrase, without the item.
    #[derive(Hash, PartialOrd, Ord)]
    #[non_exhaustive]
    pub enum Standstill {
        /// It has too little of this input or material.
        LacksInput(ItemId),
        /// It has no room for this output.
        NoRoom(ItemId),
        /// The faction has its target of what it makes.
        TargetMet,
        /// It has work, and nobody has taken that.
        NoWorker,
        /// It has work, and a worker is on its way.
        WorkerOnItsWay,
        /// It takes no workers.
        Paused,
        /// It is a building site that has been given up.
        Cancelled,
        /// A player claims it.
        Claimed,
        /// Those who could serve it have no way there, or are all beyond the work radius.
        Unreachable,
    }

    /// Why an agent does what it does in an economy. It prints as a phrase, without the item.
    #[derive(Hash)]
    #[non_exhaustive]
    pub enum Reason {
        /// It is on its way to the goods that it will haul.
        Fetching,
        /// It works on a batch.
        Crafting,
        /// It works at a building site.
        Building,
        /// No workshop that it may use has a recipe of its job.
        NoWorkshop,
        /// No building site that it may use has a plan of its job.
        NoSite,
        /// This is why the workshop that is nearest to having work for it has none.
        Workshop(Standstill),
        /// This is why the building site that is nearest to having work for it has none.
        Site(Standstill),
        /// Where there is work of its job, there are all the workers that it takes.
        NoWorkerSlot,
        /// It cannot get to the stores that have something to haul, or cannot move to its work.
        OutOfReach,
        /// No store wants what it hauls, and no workshop has any of that to clear.
        NothingWanted,
        /// A store wants this item, and none can spare any.
        NoSupply(ItemId),
        /// A workshop has this item to clear, and no store has room for it.
        NoRoomForOutputs(ItemId),
    }
}

impl Standstill {
    /// Its name in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::LacksInput(_) => "lacks-input",
            Self::NoRoom(_) => "no-room",
            Self::TargetMet => "target-met",
            Self::NoWorker => "no-worker",
            Self::WorkerOnItsWay => "worker-on-its-way",
            Self::Paused => "paused",
            Self::Cancelled => "cancelled",
            Self::Claimed => "claimed",
            Self::Unreachable => "unreachable",
        }
    }

    /// The input or the output that it is about.
    pub const fn item(self) -> Option<ItemId> {
        if let Self::LacksInput(item) | Self::NoRoom(item) = self { Some(item) } else { None }
    }

    /// Higher for what is nearer to having work, which best explains why there is none.
    pub(super) fn nearness_to_work(self) -> u8 {
        match self {
            Self::Cancelled => 0,
            Self::Unreachable => 1,
            Self::Claimed => 2,
            Self::Paused => 3,
            Self::TargetMet => 4,
            Self::LacksInput(_) => 5,
            Self::NoRoom(_) => 6,
            Self::NoWorker | Self::WorkerOnItsWay => 7,
        }
    }
}

impl fmt::Display for Standstill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::LacksInput(_) => "lacks goods to work on",
            Self::NoRoom(_) => "has no room for what it makes",
            Self::TargetMet => "has met its target",
            Self::NoWorker => "has no worker",
            Self::WorkerOnItsWay => "waits for a worker who is on the way",
            Self::Paused => "is paused",
            Self::Cancelled => "is cancelled",
            Self::Claimed => "is claimed",
            Self::Unreachable => "cannot be reached",
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Workshop(standstill) => return write!(f, "its job's workshop {standstill}"),
            Self::Site(standstill) => return write!(f, "its job's building site {standstill}"),
            Self::Fetching => "on its way to goods to haul",
            Self::Crafting => "crafting",
            Self::Building => "building",
            Self::NoWorkshop => "no workshop has its job's recipes",
            Self::NoSite => "there is nothing for it to build",
            Self::NoWorkerSlot => "its job's workplaces have all the workers they take",
            Self::OutOfReach => "it cannot get to the stores that have work for it",
            Self::NothingWanted => "no store wants what it hauls",
            Self::NoSupply(_) => "no store can spare what is wanted",
            Self::NoRoomForOutputs(_) => "no store has room for what is to be cleared",
        })
    }
}

impl Workplace<'_> {
    /// Why nobody works at it. `None` while someone does, and for a plain store. It looks at no agent but
    /// its crew, and so never says [`Standstill::Unreachable`].
    #[doc(hidden)]
    pub fn own_standstill(&self) -> Option<Standstill> {
        let place = self.state();
        if place.is_plain() || place.keeps_crew || self.at_work() > 0 {
            return None;
        }

        let unmanned =
            if self.crew() > 0 { Standstill::WorkerOnItsWay } else { Standstill::NoWorker };
        Some(
            self.economy
                .has_work(self.slot, &place.recipes, self.faction())
                .err()
                .unwrap_or(unmanned),
        )
    }

    /// [`Self::own_standstill`] for one of its recipes, which may be stopped while another is not.
    #[doc(hidden)]
    pub fn standstill_of(&self, recipe: RecipeId) -> Option<Standstill> {
        let (place, own) = (self.state(), self.own_standstill());
        let is_shut = matches!(own, Some(Standstill::Claimed | Standstill::Paused));
        if is_shut || place.batch == Some(recipe) || !place.recipes.contains(recipe.index()) {
            return own;
        }
        self.economy.can_run(self.slot, recipe, self.faction()).err().or(own)
    }

    /// The one whose targets it goes by.
    fn faction(&self) -> Faction {
        self.store().faction().unwrap_or(self.state().worked_by)
    }

    /// Why nobody works at it. `None` while someone does, and for a plain store. With terrain or a work radius it
    /// may look at every agent.
    pub fn standstill(&self) -> Option<Standstill> {
        let (economy, own) = (&self.economy, self.own_standstill()?);
        let state = &economy.state;
        let would_help = |agent: usize| match own {
            Standstill::NoWorker => {
                economy.jobs_of(agent).iter().any(|job| economy.is_of_job(self.slot, job))
            }
            _ => true,
        };
        let needs_a_visit =
            matches!(own, Standstill::NoWorker | Standstill::LacksInput(_) | Standstill::NoRoom(_));
        if !needs_a_visit || (state.are_ways_straight() && economy.work_radius().is_none()) {
            return Some(own);
        }
        let is_helper = |&agent: &usize| {
            state.status[agent].is_live()
                && state.stores[self.slot].serves(state.status[agent].faction)
                && would_help(agent)
        };
        let has_way = |agent| {
            economy.is_within_radius(agent, self.slot)
                && state.has_way_to(
                    agent,
                    state.approach(state.position[agent], Site::Store(self.slot)),
                )
        };
        let mut helpers = (0..state.agent_slots()).filter(is_helper).peekable();
        Some(if helpers.peek().is_some() && !helpers.any(has_way) {
            Standstill::Unreachable
        } else {
            own
        })
    }
}

impl<'a> Agent<'a> {
    /// For each of its jobs, why that has no work for it now, or else
    /// [`AboutToSearch`](crate::Reason::AboutToSearch). It is empty without an economy, and looks at every
    /// node or store.
    pub fn job_reasons(&self) -> impl Iterator<Item = (JobId, crate::Reason)> + use<'a> {
        let (state, agent) = self.parts();
        let economy = Economy::of(state);
        self.jobs()
            .iter()
            .filter_map(move |job| Some((job, economy.as_ref()?.job_reason(agent, job))))
    }
}

impl Economy<'_> {
    /// Whether a workshop or a site has work, for a worker with these `recipes` and of this faction.
    fn has_work(
        &self,
        store: usize,
        recipes: &IndexSet,
        faction: Faction,
    ) -> Result<(), Standstill> {
        let place = &self.own.workplace[store];
        if !self.state.stores[store].claims.is_empty() {
            Err(Standstill::Claimed)
        } else if place.is_cancelled() {
            Err(Standstill::Cancelled)
        } else if self.own.workers(store) == 0 {
            Err(Standstill::Paused)
        } else if place.site.is_some() {
            self.missing_material(store).map_or(Ok(()), |item| Err(Standstill::LacksInput(item)))
        } else if place.batch.is_some() {
            Ok(())
        } else {
            self.next_recipe(store, recipes, faction).map(drop)
        }
    }

    /// Whether the store has one of the job's recipes, or is a site of one of its plans.
    fn is_of_job(&self, store: usize, job: JobId) -> bool {
        let place = &self.own.workplace[store];
        self.job_recipes(job).any(|recipe| place.recipes.contains(recipe.index()))
            || place.site.is_some_and(|site| self.job_plans(job).any(|plan| plan == site.plan))
    }

    /// What to say instead of the core's `reason`.
    pub(super) fn explain(&self, agent: usize, reason: crate::Reason) -> Option<crate::Reason> {
        use crate::Reason::{
            AboutToSearch, AwaitingRoom, Declines, GoingToWork, NoOpenNode, NoStoreInRange, Policy,
        };
        let (status, errand) = (self.state.status[agent], self.state.errand[agent]);
        let has_found_nothing =
            matches!(reason, NoOpenNode(_) | Declines(_) | NoStoreInRange | AwaitingRoom | Policy)
                && matches!(status.aim, Aim::Work | Aim::Eat);
        match (status.phase, errand) {
            (Phase::Crafting, _) => Some(Reason::Crafting.into()),
            (Phase::Building, _) => Some(Reason::Building.into()),
            _ if reason == GoingToWork => errand.source().map(|_| Reason::Fetching.into()),
            _ if !has_found_nothing => None,
            _ if self.next_task(agent).is_some() => Some(AboutToSearch),
            (_, Errand::AwaitRoom) => None,
            _ => self.jobs_of(agent).iter().next().map(|job| self.why_no_task(agent, job)),
        }
    }

    fn job_reason(&self, agent: usize, job: JobId) -> crate::Reason {
        match self.trade(job) {
            _ if self.task(agent, job).is_some() => crate::Reason::AboutToSearch,
            Trade::Gathering | Trade::Hauling if self.state.work[agent].load > 0 => {
                crate::Reason::Delivering
            }
            _ => self.why_no_task(agent, job),
        }
    }

    fn why_no_task(&self, agent: usize, job: JobId) -> crate::Reason {
        use crate::Reason::{Declines, Policy};
        match self.trade(job) {
            Trade::Gathering => {
                let gathers =
                    |item: ItemId| self.state.jobs[job.index()].items.contains(item.index());
                let is_of_job = |node: crate::NodeId| {
                    self.state.nodes[node.slot() as usize].item.is_some_and(gathers)
                };
                Agent::new(self.state, agent).reason_for_no_node(is_of_job)
            }
            Trade::Hauling => match self.standard_haul(agent, job) {
                Ok(_) => Policy,
                Err(why) => why.map_or_else(|| self.why_no_haul(agent, job).into(), Declines),
            },
            _ => match self.standard_workplace(agent, job) {
                Ok(_) => Policy,
                Err(why) => why.map_or_else(|| self.why_no_workplace(agent, job).into(), Declines),
            },
        }
    }

    fn why_no_workplace(&self, agent: usize, job: JobId) -> Reason {
        let (state, duty) = (&self.state, &self.own.duties[job.index()]);
        let faction = state.status[agent].faction;
        let is_own = |&store: &usize| {
            self.is_of_job(store, job) && state.stores[store].faction.is_none_or(|it| it == faction)
        };
        let standstills = (0..state.store_slots()).filter(is_own).map(|store| {
            match self.can_get_to_work(agent, store) {
                true => self
                    .has_work(store, &duty.covers, faction)
                    .err()
                    .unwrap_or(Standstill::NoWorker),
                false => Standstill::Unreachable,
            }
        });
        let is_crafter = duty.trade == Trade::Crafting;
        match standstills.reduce(|first, next| max_by_key(next, first, |it| it.nearness_to_work()))
        {
            None if is_crafter => Reason::NoWorkshop,
            None => Reason::NoSite,
            // It has work, but not for this agent.
            Some(Standstill::NoWorker) => Reason::NoWorkerSlot,
            Some(Standstill::Unreachable) if !state.can_move(agent) => Reason::OutOfReach,
            Some(standstill) if is_crafter => Reason::Workshop(standstill),
            Some(standstill) => Reason::Site(standstill),
        }
    }

    fn why_no_haul(&self, agent: usize, job: JobId) -> Reason {
        let (faction, carry) = (self.state.status[agent].faction, self.state.kind(agent).carry);
        let stores = || {
            (0..self.state.store_slots()).filter(|&store| self.state.stores[store].serves(faction))
        };
        let is_in_reach = |&store: &usize| self.can_load_at(agent, store);
        let mut reason = Reason::NothingWanted;
        for item in self.job_hauls(job) {
            let wants = Query::new(List::Wants(item), faction).with_size(carry);
            let mut wanting = stores().filter(|&store| self.class_of(store, &wants) > 0).peekable();
            let mut to_clear = stores().filter(|&store| self.has_outputs(store, item)).peekable();
            let has_any = wanting.peek().is_some() || to_clear.peek().is_some();
            if wanting.any(|store| is_in_reach(&store)) {
                return Reason::NoSupply(item);
            } else if to_clear.any(|store| is_in_reach(&store)) {
                reason = Reason::NoRoomForOutputs(item);
            } else if has_any && reason == Reason::NothingWanted {
                reason = Reason::OutOfReach;
            }
        }
        reason
    }
}
