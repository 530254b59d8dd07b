//! Making room for an economy, and adding its recipes, plans, jobs, workshops and sites.

use core::fmt;

use super::{
    Economy, Goods, Jobs, Key, Plan, PlanId, PlanSpec, Recipe, RecipeId, Trade, job::Duty,
    plan::PlannedShelf, seams::NO_ECONOMY, workplace::StoreSettings,
};
use crate::{
    AgentId, BuildError, Builder, Capacity, Faction, Invalid, ItemId, Job, JobId, Num, Point,
    Refusal, Setup, StockSpec, Storage, StoreId, Ticks,
    build::check_distinct,
    extension::{Extension, Sizes},
    id::IndexSet,
    wire::{Blank, plain_data},
};

plain_data! {
    /// What is wrong with a recipe, a plan or a workshop. It prints as a phrase.
    #[non_exhaustive]
    pub enum Flaw {
        /// A list has more than [`Goods::MOST`] items.
        TooManyGoods,
        /// A list has no units of one of its items.
        ZeroUnits,
        /// A recipe makes nothing.
        NoOutput,
        /// The time of a recipe or a plan is wrong.
        Time(Invalid),
        /// A workshop cannot hold what one of its recipes uses or makes of this item.
        NoCapacity(ItemId),
        /// A store wants more of this item than it can hold.
        WantAboveCapacity(ItemId),
        /// A side of a plan's ground is 0, or past [`Plan::LONGEST_SIDE`].
        Footprint,
        /// A building site would paint tiles that are not on the map.
        OffTheMap,
        /// A plan was added to a world with no item.
        NoItems,
        /// An item was added after a plan.
        ItemAfterPlan,
        /// A recipe or a plan was added after a store.
        AfterStore,
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyGoods => {
                write!(f, "a recipe or a plan lists at most {} items at a time", Goods::MOST)
            }
            Self::ZeroUnits => {
                f.write_str("each item in a recipe or a plan needs at least one unit")
            }
            Self::NoOutput => f.write_str("a recipe must make something"),
            Self::Time(invalid) => write!(f, "the time {invalid}"),
            Self::NoCapacity(item) => write!(
                f,
                "the workshop's capacity for item {} is less than a recipe needs",
                item.index()
            ),
            Self::WantAboveCapacity(item) => {
                write!(f, "the store's want of item {} is above its capacity", item.index())
            }
            Self::Footprint => write!(
                f,
                "each side of a plan's size must be from 1 to {} tiles",
                Plan::LONGEST_SIDE
            ),
            Self::OffTheMap => {
                f.write_str("the tiles that its plan paints from there on are not all on the map")
            }
            Self::NoItems => f.write_str("a world with plans needs at least one item"),
            Self::ItemAfterPlan => f.write_str("all items must be added before the first plan"),
            Self::AfterStore => {
                f.write_str("all recipes and plans must be added before the first store")
            }
        }
    }
}

impl From<Flaw> for BuildError {
    fn from(flaw: Flaw) -> Self {
        Self::Economy(flaw)
    }
}

/// The places of the economy's tables among its sizes.
const RECIPES: usize = 0;
const PLANS: usize = 1;

impl Sizes {
    pub(crate) fn require_no_plans(&self) -> Result<(), Flaw> {
        if self.of(Extension::Economy, PLANS) == 0 { Ok(()) } else { Err(Flaw::ItemAfterPlan) }
    }
}

impl Capacity {
    /// With room for an economy of so many recipes and plans.
    pub const fn with_economy(mut self, recipes: u32, plans: u32) -> Self {
        self.extensions = self.extensions.with(Extension::Economy, &[recipes, plans]);
        self
    }
}

impl Setup {
    /// A world with an economy.
    pub const fn with_economy(mut self) -> Self {
        self.extensions = self.extensions.with(Extension::Economy, &[]);
        self
    }
}

/// A store to place, or the one that a plan gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct StoreSpec<'a> {
    stocks: &'a [StockSpec],
    recipes: &'a [RecipeId],
    wants: &'a [(ItemId, u32)],
    pub(super) settings: StoreSettings,
}

impl<'a> StoreSpec<'a> {
    /// A plain store that takes only the items listed.
    pub const fn new(stocks: &'a [StockSpec]) -> Self {
        Self { stocks, recipes: &[], wants: &[], settings: StoreSettings::BLANK }
    }

    /// Makes it a workshop. It must have the capacity for all that these use and make.
    pub const fn recipes(mut self, recipes: &'a [RecipeId]) -> Self {
        self.recipes = recipes;
        self
    }

    /// Sets how much of these items porters bring. By default a workshop wants its inputs up to its
    /// capacity, or one batch's worth of one that it also makes, and another store nothing.
    pub const fn wants(mut self, wants: &'a [(ItemId, u32)]) -> Self {
        self.wants = wants;
        self
    }

    /// Sets how many may work at it at once, which is 1 by default. With none it is paused.
    pub const fn workers(mut self, workers: u16) -> Self {
        self.settings.workers = Some(workers);
        self
    }

    /// Sets its priority. By default that is 0, and 1 for a workshop.
    pub const fn priority(mut self, priority: i16) -> Self {
        self.settings.priority = Some(priority);
        self
    }

    pub(super) fn recipe_set(&self) -> IndexSet {
        self.recipes.iter().map(|recipe| recipe.index()).collect()
    }

    fn shelf(&self, item: ItemId) -> PlannedShelf {
        let stock = self
            .stocks
            .iter()
            .find(|it| it.item == item)
            .copied()
            .unwrap_or(StockSpec::new(item, 0));
        let want = self.wants.iter().find(|it| it.0 == item).map(|it| it.1);
        PlannedShelf { capacity: stock.capacity, stock: stock.amount, upkeep: stock.upkeep, want }
    }

    fn check(&self, economy: &Economy<'_>) -> Result<(), BuildError> {
        economy.state.check_stocks(self.stocks)?;
        check_distinct(self.wants, |&(item, _)| item)?;
        for &(item, want) in self.wants {
            economy.state.known_item(item)?;
            if want > self.shelf(item).capacity {
                return Err(Flaw::WantAboveCapacity(item).into());
            }
        }
        for &recipe in self.recipes {
            let recipe = economy.recipe(recipe).ok_or(Refusal::UnknownRecipe)?;
            if let Some(item) = recipe.item_beyond(|item| self.shelf(item).capacity) {
                return Err(Flaw::NoCapacity(item).into());
            }
        }
        Ok(())
    }
}

/// A building site to place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct SiteSpec<'a> {
    plan: PlanId,
    stock: &'a [(ItemId, u32)],
    settings: StoreSettings,
}

impl<'a> SiteSpec<'a> {
    /// A site with none of its materials yet.
    pub const fn new(plan: PlanId) -> Self {
        Self { plan, stock: &[], settings: StoreSettings::BLANK }
    }

    /// Sets the materials that it starts with.
    pub const fn stock(mut self, stock: &'a [(ItemId, u32)]) -> Self {
        self.stock = stock;
        self
    }

    /// Sets how many may build at once, in the place of its plan's number. With none it is paused.
    pub const fn workers(mut self, workers: u16) -> Self {
        self.settings.workers = Some(workers);
        self
    }

    /// Sets its priority while it is a site, which is 2 by default.
    pub const fn priority(mut self, priority: i16) -> Self {
        self.settings.priority = Some(priority);
        self
    }
}

/// These need a world [with an economy](Setup::with_economy). Items come first, then recipes, then plans,
/// and then stores.
impl<S: Storage> Builder<'_, S> {
    /// Adds a recipe, with up to four inputs and from one to four outputs. `time` is the work of a batch.
    pub fn recipe(
        &mut self,
        inputs: &[(ItemId, u32)],
        outputs: &[(ItemId, u32)],
        time: Ticks,
    ) -> Result<RecipeId, BuildError> {
        let recipe = Recipe { inputs: Goods::new(inputs)?, outputs: Goods::new(outputs)?, time };
        recipe.check(self.economy()?.state.items.len())?;
        let index = self.add_economy_row(RECIPES)?;
        self.edit(|sim| sim.own_mut().recipes[index] = recipe);
        Ok(RecipeId::from_index(index).ok_or(Refusal::UnknownRecipe)?)
    }

    /// Adds a plan. One with a ground needs terrain that has that ground.
    pub fn plan(&mut self, spec: PlanSpec<'_>) -> Result<PlanId, BuildError> {
        let (plan, economy) = (spec.to_plan()?, self.economy()?);
        plan.check(economy.state.items.len())?;
        spec.store.check(&economy)?;
        if let Some((ground, _)) = plan.ground() {
            let terrain = self.terrain().ok_or(Refusal::NoExtension(Extension::Terrain))?;
            terrain.speed(ground).ok_or(Refusal::UnknownGround)?;
        }
        let index = self.add_economy_row(PLANS)?;
        self.edit(|sim| {
            let (items, count, own) = (sim.item_ids(), sim.items.len(), sim.own_mut());
            own.plans[index] = plan;
            for (shelf, item) in own.planned_shelves[index * count..].iter_mut().zip(items) {
                *shelf = spec.store.shelf(item);
            }
        });
        Ok(PlanId::from_index(index).ok_or(Refusal::UnknownPlan)?)
    }

    /// Adds the job of making batches of these recipes.
    pub fn crafting_job(
        &mut self,
        recipes: impl IntoIterator<Item = RecipeId>,
    ) -> Result<JobId, BuildError> {
        let known = (self.economy()?.own.recipes.len(), Refusal::UnknownRecipe);
        self.add_duty(Trade::Crafting, recipes.into_iter().map(RecipeId::index).collect(), known)
    }

    /// Adds the job of taking these items from store to store.
    pub fn hauling_job(
        &mut self,
        items: impl IntoIterator<Item = ItemId>,
    ) -> Result<JobId, BuildError> {
        let known = (self.economy()?.state.items.len(), Refusal::UnknownItem);
        self.add_duty(Trade::Hauling, items.into_iter().map(ItemId::index).collect(), known)
    }

    /// Adds the job of working at the sites of these plans.
    pub fn building_job(
        &mut self,
        plans: impl IntoIterator<Item = PlanId>,
    ) -> Result<JobId, BuildError> {
        let known = (self.economy()?.own.plans.len(), Refusal::UnknownPlan);
        self.add_duty(Trade::Building, plans.into_iter().map(PlanId::index).collect(), known)
    }

    /// Gives an agent that is placed already its jobs.
    pub fn jobs(&mut self, agent: AgentId, jobs: Jobs) -> Result<(), BuildError> {
        self.economy()?;
        Ok(self.edit(|sim| sim.set_jobs(sim.agent_slot(agent)?, jobs))?)
    }

    /// Sets how much of an item is enough, for every faction.
    pub fn target(&mut self, item: ItemId, amount: Option<u32>) -> Result<(), BuildError> {
        self.economy()?;
        Ok(self.edit(|sim| sim.set_target(None, item, amount))?)
    }

    /// Sets [`Key::WorkRadius`].
    pub fn work_radius(&mut self, radius: Option<Num>) -> Result<(), BuildError> {
        Ok(self.edit(|sim| sim.set_rule(Key::WorkRadius.into(), radius.into()))?)
    }

    /// Places a store that may have recipes, wants and a priority. With no faction it is open to all.
    pub fn workplace(
        &mut self,
        at: Point,
        faction: Option<Faction>,
        spec: StoreSpec<'_>,
    ) -> Result<StoreId, BuildError> {
        spec.check(&self.economy()?)?;
        self.edit(|sim| {
            let id = sim.place_store(at, faction, spec.stocks)?;
            let store = id.slot() as usize;
            let (cells, own) = (sim.shelf_cells(store), sim.own_mut());
            (own.workplace[store].recipes, own.workplace[store].settings) =
                (spec.recipe_set(), spec.settings);
            spec.wants
                .iter()
                .for_each(|&(item, want)| own.want[cells.start + item.index()] = Some(want));
            sim.workplace_changed(store);
            Ok(id)
        })
    }

    /// Places a building site. With no faction it is open to all.
    pub fn site(
        &mut self,
        at: Point,
        faction: Option<Faction>,
        spec: SiteSpec<'_>,
    ) -> Result<StoreId, BuildError> {
        let economy = self.economy()?;
        let plan = economy.plan(spec.plan).ok_or(Refusal::UnknownPlan)?;
        economy.area(plan, at).or(Err(Flaw::OffTheMap))?;
        check_distinct(spec.stock, |&(item, _)| item)?;
        for &(item, units) in spec.stock {
            economy.state.known_item(item)?;
            if units > plan.needs.of(item) {
                return Err(BuildError::Stock(Invalid::TooLarge));
            }
        }
        self.edit(|sim| {
            let store = sim.place_site(spec.plan, at, faction)?;
            for &(item, units) in spec.stock {
                sim.add_stock(store, item, units)?;
                sim.book_goods(item, units, |ledger| &mut ledger.initial);
            }
            sim.own_mut().workplace[store].settings = spec.settings;
            sim.workplace_changed(store);
            Ok(sim.store_id(store))
        })
    }

    fn economy(&self) -> Result<Economy<'_>, Refusal> {
        self.view().economy().ok_or(NO_ECONOMY)
    }

    fn add_duty(
        &mut self,
        trade: Trade,
        covers: IndexSet,
        (count, unknown): (usize, Refusal),
    ) -> Result<JobId, BuildError> {
        if covers.iter().any(|index| index >= count) {
            return Err(unknown.into());
        }
        let job = self.job(Job::gathering([]))?;
        self.edit(|sim| sim.own_mut().duties[job.index()] = Duty { trade, covers });
        Ok(job)
    }

    /// Lengthens one of the economy's tables by a blank row, and gives its index.
    fn add_economy_row(&mut self, table: usize) -> Result<usize, BuildError> {
        let mut header = *self.view().state.header;
        // Each store has a cell for each row.
        if header.store_slots > 0 {
            return Err(Flaw::AfterStore.into());
        }
        let mut sizes =
            [RECIPES, PLANS].map(|table| header.extensions.of(Extension::Economy, table));
        sizes[table] += 1;
        header.extensions = header.extensions.with(Extension::Economy, &sizes);
        self.grow_to(header).map(|()| sizes[table] as usize - 1)
    }
}
