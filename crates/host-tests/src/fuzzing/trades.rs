//! The economy of a random world: its recipes, plans, jobs, targets, workshops and sites.

use thorp_core::{
    AgentId, BuildError, Faction, ItemId, Point, StockSpec, Storage, Ticks,
    economy::{Jobs, Plan, PlanId, PlanSpec, RecipeId, SiteSpec, StoreSpec},
    terrain::GroundId,
};

use super::recipe::Maker;

/// The most that a world has.
pub(super) const RECIPES: usize = 5;
pub(super) const PLANS: usize = 4;

type Goods = Vec<(ItemId, u32)>;

/// What has been added so far.
#[derive(Default)]
pub(super) struct Trades {
    /// With the inputs and the outputs in one list.
    recipes: Vec<(RecipeId, Goods)>,
    /// With the materials.
    plans: Vec<(PlanId, Goods)>,
}

/// What a [`StoreSpec`] borrows, and its settings.
struct Fittings {
    stocks: Vec<StockSpec>,
    recipes: Vec<RecipeId>,
    wants: Goods,
    workers: Option<u16>,
    priority: Option<i16>,
}

impl Fittings {
    fn spec(&self) -> StoreSpec<'_> {
        let spec = StoreSpec::new(&self.stocks).recipes(&self.recipes).wants(&self.wants);
        let spec = self.workers.map_or(spec, |workers| spec.workers(workers));
        self.priority.map_or(spec, |priority| spec.priority(priority))
    }
}

impl<S: Storage> Maker<'_, S> {
    pub(super) fn trades(&mut self) -> Result<(), BuildError> {
        (0..self.dice().within(1..=RECIPES as i32)).try_for_each(|_| self.recipe())?;
        (0..self.dice().within(1..=PLANS as i32)).try_for_each(|_| self.plan())?;
        let recipes = Vec::from_iter(self.trades.recipes.iter().map(|it| it.0));
        let plans = Vec::from_iter(self.trades.plans.iter().map(|it| it.0));
        for chance in [90, 50] {
            let (recipes, items) =
                (self.some_of(&recipes, chance), self.some_of(&self.items.clone(), chance));
            self.jobs.extend([self.build.crafting_job(recipes)?, self.build.hauling_job(items)?]);
        }
        let plans = self.some_of(&plans, 90);
        self.jobs.push(self.build.building_job(plans)?);
        let radius = self.dice().percent(25).then(|| self.dice().pick(&[3, 10, 20]).into());
        self.build.work_radius(radius)?;
        for item in self.some_of(&self.items.clone(), 30) {
            let amount = self.dice().pick(&[10, 40, 150]);
            let amount = self.values.units(amount);
            self.build.target(item, Some(amount))?;
        }
        Ok(())
    }

    fn some_of<T: Copy>(&mut self, all: &[T], chance: u32) -> Vec<T> {
        all.iter().copied().filter(|_| self.dice().percent(chance)).collect()
    }

    /// Some units each of at most one of these `counts` of items.
    fn goods(&mut self, counts: &[usize], most_units: u32) -> Goods {
        let mut goods = Goods::new();
        for _ in 0..self.dice().pick(counts) {
            let item = self.values.dice.pick(&self.items);
            if goods.iter().all(|it| it.0 != item) {
                goods.push((item, self.values.units(most_units).max(1)));
            }
        }
        goods
    }

    fn work_time(&mut self) -> Ticks {
        let is_wild = self.values.dice.percent(self.values.wildness);
        if is_wild {
            self.dice().pick(&[Ticks(1), Ticks(65_537), Ticks::MAX])
        } else {
            Ticks(1 + self.dice().below(20))
        }
    }

    fn workers(&mut self) -> u16 {
        self.dice().pick(&[0, 1, 1, 2, 2, 2, 3, 3, 3, u16::MAX])
    }

    fn recipe(&mut self) -> Result<(), BuildError> {
        let (inputs, outputs) =
            (self.goods(&[0, 1, 1, 1, 2, 4], 3), self.goods(&[1, 1, 1, 2, 4], 4));
        let time = self.work_time();
        let id = self.build.recipe(&inputs, &outputs, time)?;
        self.trades.recipes.push((id, [inputs, outputs].concat()));
        Ok(())
    }

    fn plan(&mut self) -> Result<(), BuildError> {
        let (needs, fittings) = (self.goods(&[0, 1, 1, 1, 2, 4], 8), self.fittings());
        let mut spec = PlanSpec::new(&needs, self.work_time()).workers(self.workers());
        match self.dice().below(4) {
            0 => {}
            1 => spec = spec.node(self.values.dice.pick(&self.items), self.node_spec()?),
            _ => spec = spec.store(fittings.spec()),
        }
        if self.chart.is_some() && self.dice().percent(60) {
            let grounds =
                [GroundId::ROAD, GroundId::ROAD, GroundId::MUD, GroundId::WALL, GroundId::WATER];
            let size = [(); 2]
                .map(|()| self.dice().pick(&[1, 1, 1, 1, 2, 2, 3, 5, Plan::LONGEST_SIDE / 4]));
            spec = spec.ground(self.dice().pick(&grounds), size);
        }
        let id = self.build.plan(spec)?;
        self.trades.plans.push((id, needs));
        Ok(())
    }

    fn fittings(&mut self) -> Fittings {
        let chance = self.dice().pick(&[0, 0, 40, 70]);
        let recipes = self.trades.recipes.iter().filter(|_| self.values.dice.percent(chance));
        let (recipes, goods): (Vec<_>, Vec<_>) = recipes.cloned().unzip();
        let (goods, mut stocks, mut wants) = (goods.concat(), Vec::new(), Goods::new());
        for item in self.items.clone() {
            let least = goods.iter().filter(|it| it.0 == item).map(|it| it.1).max().unwrap_or(0);
            let most = self.dice().pick(&[0, 6, 6, 30, 100]);
            let capacity = self.values.units(most).saturating_add(least);
            let mut stock = StockSpec::new(item, capacity);
            if self.dice().percent(60) {
                stock = stock.amount(self.dice().below(capacity.saturating_add(1)));
            }
            if !self.is_tame && self.dice().percent(20) {
                stock = stock.upkeep(self.values.upkeep());
            }
            if self.dice().percent(25) {
                wants.push((item, self.dice().below(capacity.saturating_add(1))));
            }
            stocks.push(stock);
        }
        let workers = self.dice().percent(40).then(|| self.workers());
        let priority = self.dice().percent(40).then(|| self.values.store_priority());
        Fittings { stocks, recipes, wants, workers, priority }
    }

    /// A plain store, a workshop or a building site.
    pub(super) fn workplace(
        &mut self,
        at: Point,
        faction: Option<Faction>,
    ) -> Result<(), BuildError> {
        let fittings = self.fittings();
        if self.dice().percent(30) {
            let nth = self.values.dice.below(self.trades.plans.len() as u32) as usize;
            let (plan, needs) = self.trades.plans[nth].clone();
            let stock = self.some_of(&needs, 40);
            let spec = SiteSpec::new(plan).stock(&stock);
            let spec = fittings.workers.map_or(spec, |workers| spec.workers(workers));
            let spec = fittings.priority.map_or(spec, |priority| spec.priority(priority));
            // Its footprint may leave the map, or its node have no room.
            if self.build.site(at, faction, spec).is_ok() {
                return Ok(());
            }
        }
        self.build.workplace(at, faction, fittings.spec()).map(drop)
    }

    pub(super) fn give_jobs(&mut self, agent: AgentId) -> Result<(), BuildError> {
        let count = self.dice().pick(&[1, 2, 3, Jobs::MOST, Jobs::MOST]);
        let jobs = Jobs::new((0..count).map(|_| self.values.dice.pick(&self.jobs)));
        self.build.jobs(agent, jobs.expect("no more than the most"))
    }
}
