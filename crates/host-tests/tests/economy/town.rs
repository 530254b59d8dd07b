//! A town with round numbers: a worker walks 1 a tick and carries 10, and a batch takes 10 ticks.

use thorp_core::{economy::*, *};
use thorp_tests::fixture::{self, Fixture, TIME};

pub(crate) const LOG: ItemId = ItemId::from_index(0).unwrap();
pub(crate) const PLANK: ItemId = ItemId::from_index(1).unwrap();
pub(crate) const WATER: ItemId = ItemId::from_index(2).unwrap();
/// Gives 50 satiation.
pub(crate) const BREAD: ItemId = ItemId::from_index(3).unwrap();
pub(crate) const ITEMS: [ItemId; 4] = [LOG, PLANK, WATER, BREAD];

/// A log gives two planks.
pub(crate) const SAWING: RecipeId = RecipeId::from_index(0).unwrap();
/// Nothing gives one water.
pub(crate) const DRAWING: RecipeId = RecipeId::from_index(1).unwrap();
/// Two logs give three.
pub(crate) const PLANTING: RecipeId = RecipeId::from_index(2).unwrap();
/// A log gives a plank and one water.
pub(crate) const PRESSING: RecipeId = RecipeId::from_index(3).unwrap();

/// Ten planks and 20 ticks of up to two workers give a store for 50 logs.
pub(crate) const SHED: PlanId = PlanId::from_index(0).unwrap();
/// Two planks and 10 ticks give a node of seven logs.
pub(crate) const GROVE: PlanId = PlanId::from_index(1).unwrap();
/// Four loaves, four planks and 10 ticks leave nothing.
pub(crate) const FEAST: PlanId = PlanId::from_index(2).unwrap();
/// Two planks and 10 ticks give a workshop for [`DRAWING`], of priority 5.
pub(crate) const WELL: PlanId = PlanId::from_index(3).unwrap();

pub(crate) const CUTTER: JobId = JobId::from_index(0).unwrap();
pub(crate) const SAWYER: JobId = JobId::from_index(1).unwrap();
/// Has every recipe.
pub(crate) const CRAFTER: JobId = JobId::from_index(2).unwrap();
/// Hauls every item.
pub(crate) const PORTER: JobId = JobId::from_index(3).unwrap();
/// Builds every plan.
pub(crate) const BUILDER: JobId = JobId::from_index(4).unwrap();

/// Of its meters, only stamina changes by itself: by 1 a tick of work.
pub(crate) const WORKER: KindId = KindId::from_index(0).unwrap();

const ONE_A_TICK: Rate = Rate::ratio(1, 1);

pub(crate) fn capacity() -> Capacity {
    fixture::capacity().with_economy(8, 8)
}

pub(crate) fn setup() -> Setup {
    fixture::setup().with_economy()
}

/// The town's things stand on one line, so that distances are plain to see.
pub(crate) fn at(x: i16) -> Point {
    Point::new(x, 0)
}

pub(crate) fn room(item: ItemId, capacity: u32) -> StockSpec {
    StockSpec::new(item, capacity)
}

pub(crate) fn jobs(jobs: &[JobId]) -> Jobs {
    Jobs::new(jobs.iter().copied()).unwrap()
}

pub(crate) struct Town<'a, 'w, S: Storage = Heap> {
    pub(crate) build: &'a mut Builder<'w, S>,
}

pub(crate) fn town<T>(fill: impl FnOnce(&mut Town<'_, '_>) -> T) -> (Fixture, T) {
    town_with(setup(), fill)
}

pub(crate) fn town_with<P: Policy, T>(
    setup: Setup,
    fill: impl FnOnce(&mut Town<'_, '_>) -> T,
) -> (Fixture<P>, T) {
    Fixture::with_capacity(capacity(), setup, |build| fill(&mut Town::new(build)))
}

impl<'a, 'w, S: Storage> Town<'a, 'w, S> {
    /// Adds the town's items, recipes, plans, jobs and kind. Sites are used from 1 away.
    pub(crate) fn new(build: &'a mut Builder<'w, S>) -> Self {
        build.rules(Rules::new(TIME).work_range(1).deposit_range(1)).unwrap();
        for item in [Item::new(), Item::new(), Item::new(), Food::new().satiation(50).into()] {
            build.item(item).unwrap();
        }
        let second = TIME.seconds(1);
        let recipes = [
            build.recipe(&[(LOG, 1)], &[(PLANK, 2)], second),
            build.recipe(&[], &[(WATER, 1)], second),
            build.recipe(&[(LOG, 2)], &[(LOG, 3)], second),
            build.recipe(&[(LOG, 1)], &[(PLANK, 1), (WATER, 1)], second),
        ];
        let (shed, well) = ([room(LOG, 50)], [room(WATER, 3)]);
        let plans = [
            PlanSpec::new(&[(PLANK, 10)], Ticks(20)).workers(2).store(StoreSpec::new(&shed)),
            PlanSpec::new(&[(PLANK, 2)], second).node(LOG, NodeSpec::new(TIME, 7)),
            PlanSpec::new(&[(BREAD, 4), (PLANK, 4)], second),
            PlanSpec::new(&[(PLANK, 2)], second)
                .store(StoreSpec::new(&well).recipes(&[DRAWING]).priority(5)),
        ];
        let plans = plans.map(|plan| build.plan(plan).unwrap());
        build.job(Job::gathering([LOG])).unwrap();
        build.crafting_job([SAWING]).unwrap();
        build.crafting_job(recipes.map(Result::unwrap)).unwrap();
        build.hauling_job(ITEMS).unwrap();
        build.building_job(plans).unwrap();
        let worker = Kind::new(TIME)
            .carry(10)
            .walk(ONE_A_TICK)
            .every_cost(Rate::ZERO)
            .passive_health(Rate::ZERO)
            .passive_stamina(Rate::ZERO)
            .gathering_stamina(ONE_A_TICK)
            .satiation_rate(Rate::ZERO);
        build.kind(worker).unwrap();
        Self { build }
    }

    pub(crate) fn agent(&mut self, x: i16, ranked: &[JobId], spec: AgentSpec<'_>) -> AgentId {
        let agent = self.build.agent(at(x), spec).unwrap();
        self.build.jobs(agent, jobs(ranked)).unwrap();
        agent
    }

    pub(crate) fn worker(&mut self, x: i16, ranked: &[JobId]) -> AgentId {
        self.agent(x, ranked, AgentSpec::new(WORKER))
    }

    pub(crate) fn tree(&mut self, x: i16, logs: u32) -> NodeId {
        self.build.node(at(x), LOG, NodeSpec::new(TIME, logs).gather(ONE_A_TICK)).unwrap()
    }

    pub(crate) fn store(&mut self, x: i16, spec: StoreSpec<'_>) -> StoreId {
        self.build.workplace(at(x), None, spec).unwrap()
    }

    /// A plain store for 100 units of one item.
    pub(crate) fn yard(&mut self, x: i16, item: ItemId, amount: u32) -> StoreId {
        self.store(x, StoreSpec::new(&[room(item, 100).amount(amount)]))
    }

    /// An empty plain store for 100 units of one item.
    pub(crate) fn wanting(&mut self, x: i16, item: ItemId, want: u32, priority: i16) -> StoreId {
        self.store(x, StoreSpec::new(&[room(item, 100)]).wants(&[(item, want)]).priority(priority))
    }

    /// A workshop for 10 logs and 20 planks.
    pub(crate) fn sawmill(&mut self, x: i16, logs: u32, planks: u32) -> StoreId {
        let stocks = [room(LOG, 10).amount(logs), room(PLANK, 20).amount(planks)];
        self.store(x, StoreSpec::new(&stocks).recipes(&[SAWING]))
    }

    pub(crate) fn site(&mut self, x: i16, plan: PlanId, stock: &[(ItemId, u32)]) -> StoreId {
        self.build.site(at(x), None, SiteSpec::new(plan).stock(stock)).unwrap()
    }
}

/// Short ways to run and read a town.
pub(crate) trait Reading {
    fn economy(&self) -> Economy<'_>;

    /// The events of the economy so far, with their ticks.
    fn news(&self) -> Vec<(u64, economy::Event)>;

    /// The cause of each interrupt so far.
    fn interrupts(&self) -> Vec<Interrupt>;

    /// The store and the units of each deposit so far.
    fn deposits(&self) -> Vec<(StoreId, u32)>;

    /// Steps until `is_done`, which must come within 1,000 ticks.
    fn run_until(&mut self, is_done: impl Fn(&Self) -> bool);

    fn stock(&self, store: StoreId, item: ItemId) -> u32 {
        self.workplace(store).store().stock(item).amount
    }

    fn workplace(&self, store: StoreId) -> Workplace<'_> {
        self.economy().workplace(store).expect("the store")
    }

    /// The tick and the recipe of each batch that was made.
    fn batches(&self) -> Vec<(u64, RecipeId)> {
        let batch = |(tick, event)| match event {
            economy::Event::BatchMade { recipe, .. } => Some((tick, recipe)),
            _ => None,
        };
        self.news().into_iter().filter_map(batch).collect()
    }

    /// The store and the units of each loading.
    fn pickups(&self) -> Vec<(StoreId, u32)> {
        let pickup = |(_, event)| match event {
            economy::Event::PickedUp { store, amount, .. } => Some((store, amount)),
            _ => None,
        };
        self.news().into_iter().filter_map(pickup).collect()
    }
}

impl<P: Policy> Reading for Fixture<P> {
    fn economy(&self) -> Economy<'_> {
        self.world.view().economy().expect("an economy")
    }

    fn news(&self) -> Vec<(u64, economy::Event)> {
        let own = |event: &thorp_core::Event| match event.kind {
            EventKind::Extension(extension::ExtensionEvent::Economy(own)) => {
                Some((event.tick.0, own))
            }
            _ => None,
        };
        self.events.iter().filter_map(own).collect()
    }

    fn interrupts(&self) -> Vec<Interrupt> {
        let cause = |event: &thorp_core::Event| match event.kind {
            EventKind::JobInterrupted { cause, .. } => Some(cause),
            _ => None,
        };
        self.events.iter().filter_map(cause).collect()
    }

    fn deposits(&self) -> Vec<(StoreId, u32)> {
        let deposit = |event: &thorp_core::Event| match event.kind {
            EventKind::JobDelivered { store, amount, .. } => Some((store, amount)),
            _ => None,
        };
        self.events.iter().filter_map(deposit).collect()
    }

    #[track_caller]
    fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..1000 {
            if is_done(self) {
                return;
            }
            self.run(1);
        }
        panic!("it never comes to pass");
    }
}

pub(crate) fn set_priority(store: StoreId, priority: i16) -> thorp_core::Command {
    economy::Command::SetStore { store, key: StoreKey::Priority, value: priority.into() }.into()
}

pub(crate) fn set_workers(store: StoreId, workers: u16) -> thorp_core::Command {
    economy::Command::SetStore { store, key: StoreKey::Workers, value: workers.into() }.into()
}

pub(crate) fn cancel(store: StoreId) -> thorp_core::Command {
    economy::Command::Cancel { store }.into()
}

pub(crate) fn build(plan: PlanId, x: i16) -> thorp_core::Command {
    economy::Command::Build { plan, at: at(x), faction: None }.into()
}

pub(crate) fn give(store: StoreId, item: ItemId, amount: u32) -> thorp_core::Command {
    thorp_core::Command::Give { to: store.into(), item, amount }
}

pub(crate) fn make_hungry(agent: AgentId) -> thorp_core::Command {
    thorp_core::Command::Spend { agent, meter: Meter::Satiation, amount: 75.into(), quiet: false }
}
