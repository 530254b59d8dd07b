//! Several jobs, and the choice of a workshop or a building site.

use super::{
    Economy, Haul, Jobs, PlanId, RecipeId, Trade,
    postings::{List, Query},
};
use crate::{
    Agent, Interrupt, ItemId, JobId, Phase, Refusal,
    conduct::{Allows, NoTrip, Trip},
    extension::{Extension, ExtensionErrand},
    movement::Reach,
    number::Square,
    state::{Sim, Site},
    wire::Blank,
};

/// The sizes of a workshop's postings. A faction that has its target looks only for the second.
const CAN_START: u16 = 1;
const UNDER_WAY: u16 = 2;

/// Higher for a higher priority, and never 0.
pub(super) fn priority_rank(priority: i16) -> u64 {
    u64::from(priority.abs_diff(i16::MIN)) + 1
}

/// What a job has for an agent.
pub(super) enum Task {
    /// At a node, perhaps in the place of another worker.
    Gather(usize, Option<usize>),
    Work(usize),
    Haul(Haul),
}

/// What stores post.
impl Economy<'_> {
    fn work_rank(&self, store: usize) -> Option<u64> {
        self.own.has_worker_slot(store).then(|| priority_rank(self.own.workplace[store].priority()))
    }

    pub(super) fn workshop_posting(&self, store: usize, recipe: RecipeId) -> Option<(u64, u16)> {
        let place = &self.own.workplace[store];
        let rank = place.recipes.contains(recipe.index()).then(|| self.work_rank(store))??;
        match place.batch {
            Some(batch) => (batch == recipe).then_some((rank, UNDER_WAY)),
            None => self.can_start(store, recipe).ok().map(|()| (rank, CAN_START)),
        }
    }

    pub(super) fn site_rank(&self, store: usize, plan: PlanId) -> Option<u64> {
        let is_meant = self.own.workplace[store].site?.plan == plan && self.can_be_built(store);
        is_meant.then(|| self.work_rank(store))?
    }
}

impl Economy<'_> {
    pub(super) fn jobs_of(&self, agent: usize) -> Jobs {
        Jobs::joined(self.state.work[agent].job, self.own.worker[agent].other_jobs)
    }

    pub(super) fn within_radius(&self, reach: Reach) -> Reach {
        self.work_radius().map_or(reach, |radius| reach.within(Square::of(radius)))
    }

    pub(super) fn is_within_radius(&self, agent: usize, store: usize) -> bool {
        self.work_radius().is_none_or(|radius| {
            self.state.position[agent].is_within(radius, self.state.entrance(Site::Store(store)))
        })
    }

    /// What a crafter or a builder looks for.
    fn queries(&self, agent: usize, job: JobId) -> impl Iterator<Item = Query> {
        let faction = self.state.status[agent].faction;
        let workshops = self.job_recipes(job).map(move |recipe| {
            let size = if self.has_enough_from(recipe, faction) { UNDER_WAY } else { CAN_START };
            Query::new(List::Workshops(recipe), faction).with_size(size)
        });
        workshops.chain(self.job_plans(job).map(move |plan| Query::new(List::Sites(plan), faction)))
    }

    pub(super) fn is_kept_from(&self, agent: usize, store: usize) -> bool {
        let (state, range) = (&self.state, self.state.header.rules.work_range);
        self.own.workplace[store].keeps_crew
            && !state.is_in_range(agent, state.entrance(Site::Store(store)), range)
    }

    pub(super) fn can_get_to_work(&self, agent: usize, store: usize) -> bool {
        self.state.is_within_reach(
            agent,
            Site::Store(store),
            self.within_radius(self.state.work_reach(agent)),
        )
    }

    /// Whether the store has work of `job` for the agent now.
    pub(super) fn can_work_at(&self, agent: usize, job: JobId, store: usize) -> bool {
        self.queries(agent, job).any(|query| self.class_of(store, &query) > 0)
            && !self.is_kept_from(agent, store)
            && self.can_get_to_work(agent, store)
    }

    /// For a site, or for the batch that is under way or else the longest.
    fn trip_to_work_at(&self, store: usize) -> Trip {
        let recipes = self.own.workplace[store].recipes.recipes();
        let longest = || recipes.map(|it| self.own.recipes[it.index()].time).max();
        Trip::Work(store, self.own.time_of(store).or_else(longest).unwrap_or_default())
    }

    fn trip_for(&self, task: &Task) -> Trip {
        match *task {
            Task::Gather(node, _) => Trip::Gather(node),
            Task::Work(store) => self.trip_to_work_at(store),
            Task::Haul(haul) => haul.trip(),
        }
    }

    pub(super) fn standard_workplace(&self, agent: usize, job: JobId) -> Result<usize, NoTrip> {
        let mut found = None;
        self.state.choose_trip(agent, |allows| {
            let store = self.best_workplace(agent, job, allows)?;
            Some(self.trip_to_work_at(*found.insert(store)))
        })?;
        found.ok_or(None)
    }

    /// That of the highest priority, and then the nearest.
    fn best_workplace(&self, agent: usize, job: JobId, allows: Allows<'_>) -> Option<usize> {
        let mut best = None;
        for query in self.queries(agent, job).filter(|query| self.may_find(query)) {
            let best = best.get_or_insert_with(|| {
                self.state.start_search(agent, self.within_radius(self.state.work_reach(agent)))
            });
            self.search(best, &query, &|store| {
                !self.is_kept_from(agent, store) && allows(self.trip_to_work_at(store))
            });
        }
        best?.slot()
    }

    fn chosen_workplace(&self, agent: usize, job: JobId) -> Option<usize> {
        let standard = self.standard_workplace(agent, job).ok();
        let Some(hooks) = self.state.hooks else { return standard };
        let standard = standard.map(|store| self.state.store_id(store));
        let chosen = (hooks.choose_workplace)(&Agent::new(self.state, agent), job, standard)?;
        self.state.store_slot(chosen).ok().filter(|&store| self.can_work_at(agent, job, store))
    }

    /// One who has a load can only craft or build.
    pub(super) fn task(&self, agent: usize, job: JobId) -> Option<Task> {
        let state = &self.state;
        match self.own.duties[job.index()].trade {
            Trade::Crafting | Trade::Building => self.chosen_workplace(agent, job).map(Task::Work),
            _ if state.work[agent].load > 0 => None,
            Trade::Hauling => self.chosen_haul(agent, job).map(Task::Haul),
            Trade::Gathering => {
                let deliverable = state.deliverable_among(agent, state.jobs[job.index()].items);
                state
                    .place_among(agent, deliverable)
                    .map(|(node, displaced)| Task::Gather(node, displaced))
            }
        }
    }

    /// From the first of its jobs that has any, but for work that a prudent agent would rather pass over.
    /// A load that has somewhere to go comes before all.
    pub(super) fn next_task(&self, agent: usize) -> Option<(JobId, Task)> {
        let (state, jobs) = (&self.state, self.jobs_of(agent));
        let works_with_a_load = |job| matches!(self.trade(job), Trade::Crafting | Trade::Building);
        if let Some((item, load)) = state.load(agent)
            && (!jobs.iter().any(works_with_a_load)
                || state.chosen_store(agent, item, load).is_some())
        {
            return None;
        }
        let is_doubtful = |(_, task): &(JobId, Task)| {
            let misgiving =
                state.ask_prudence(|it, state| it.misgiving(state, agent, self.trip_for(task)));
            misgiving.flatten().is_some()
        };
        let mut tasks = jobs.iter().filter_map(|job| Some((job, self.task(agent, job)?)));
        let first = tasks.next()?;
        is_doubtful(&first).then(|| tasks.find(|task| !is_doubtful(task))).flatten().or(Some(first))
    }

    /// What a ticket to work at the store is about, and how many units of it.
    fn product(&self, agent: usize, job: JobId, store: usize) -> (ItemId, u32) {
        let next = || {
            self.next_recipe(
                store,
                &self.own.duties[job.index()].covers,
                self.state.status[agent].faction,
            )
            .ok()
        };
        let goods = match self.own.plan_of(store) {
            Some(plan) => Some(plan.needs),
            None => self.own.workplace[store]
                .batch
                .or_else(next)
                .map(|it| self.own.recipes[it.index()].outputs),
        };
        // A world with a plan has an item, even if the plan needs none.
        goods.and_then(|goods| goods.iter().next()).unwrap_or((ItemId::BLANK, 0))
    }
}

impl Sim<'_> {
    /// Answers a request for work. It says no if the agent has a load that the core is to see to.
    pub(super) fn assign_by_jobs(&mut self, agent: usize) -> bool {
        let load = self.load(agent);
        let task = self.economy().next_task(agent);
        let Some((job, task)) = task else {
            if load.is_none() {
                self.note_search_in_vain(agent);
            }
            return load.is_none();
        };
        self.own_mut().worker[agent].ticket_job = Some(job);
        match task {
            Task::Gather(node, displaced) => self.take_place(agent, node, displaced),
            _ if self.is_prudent() && !self.sets_out(agent, self.economy().trip_for(&task)) => {
                self.note_search_in_vain(agent);
            }
            Task::Work(store) => self.begin_work(agent, job, store),
            Task::Haul(haul) => self.begin_haul(agent, haul),
        }
        true
    }

    fn begin_work(&mut self, agent: usize, job: JobId, store: usize) {
        let product = || {
            let (item, units) = self.economy().product(agent, job, store);
            (item, units.try_into().unwrap_or(u16::MAX))
        };
        let (item, units) = self.load(agent).unwrap_or_else(product);
        if self.errand[agent].is_ticket() {
            self.abandon(agent, Interrupt::NoRoom);
            self.clear_ticket(agent);
        }
        self.own_mut().workplace[store].worked_by = self.status[agent].faction;
        self.issue_ticket(agent, item, None, units, Phase::Assigned);
        self.set_extension_errand(
            agent,
            ExtensionErrand::new(Extension::Economy, Site::Store(store), true),
            None,
        );
    }

    pub(super) fn set_jobs(&mut self, agent: usize, jobs: Jobs) -> Result<(), Refusal> {
        jobs.iter().try_for_each(|job| self.known_job(Some(job)))?;
        let (first, others) = jobs.split();
        if (first, others) != (self.work[agent].job, self.own().worker[agent].other_jobs) {
            self.leave_job(agent);
            self.work[agent].job = first;
            let worker = &mut self.own_mut().worker[agent];
            (worker.other_jobs, worker.ticket_job) = (others, None);
        }
        Ok(())
    }
}
