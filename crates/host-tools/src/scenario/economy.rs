//! `[economy]`, `[recipes]`, `[plans]` and `[targets]`.

use thorp_core::{
    BuildError, Builder, ItemId, Num, Storage, Ticks, Value, View,
    economy::{Goods, Key, Plan, PlanId, PlanSpec, Recipe, RecipeId},
    terrain::GroundId,
};

use super::{
    error::Place,
    field::{Field, Fields, Result},
    plan::{Unbuilt, add_all},
    stores::{FINISHED_KEYS, StorePlan},
    tables::each_entry,
    things::{NODE_KEYS, NodePlan},
    values::Vocabulary,
};

/// Any one of these gives a world an economy.
const TABLES: [&str; 4] = ["economy", "recipes", "plans", "targets"];

pub(super) type Lots = Vec<(ItemId, u32)>;

#[derive(Clone, Debug)]
pub(super) struct RecipePlan {
    pub(super) inputs: Lots,
    pub(super) outputs: Lots,
    pub(super) time: Ticks,
}

impl RecipePlan {
    pub(super) fn uses(&self, item: ItemId) -> bool {
        self.inputs.iter().any(|&(own, _)| own == item)
    }

    pub(super) fn makes(&self, item: ItemId) -> bool {
        self.outputs.iter().any(|&(own, _)| own == item)
    }

    /// What a batch leaves more of an item than it found.
    pub(super) fn gain(&self, item: ItemId) -> f64 {
        let units = |lots: &Lots| lots.iter().find(|it| it.0 == item).map_or(0.0, |it| it.1.into());
        units(&self.outputs) - units(&self.inputs)
    }
}

/// An entry of `[plans]`.
#[derive(Clone, Debug)]
pub(super) struct BuildingPlan {
    pub(super) needs: Lots,
    time: Ticks,
    workers: u16,
    pub(super) store: Option<StorePlan>,
    pub(super) node: Option<NodePlan>,
    pub(super) ground: Option<(GroundId, [u16; 2])>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct EconomyTables {
    /// Whether the file has one of the four, even with nothing in it.
    pub(super) are_given: bool,
    pub(super) recipes: Vec<(Place, RecipePlan)>,
    pub(super) plans: Vec<(Place, BuildingPlan)>,
    pub(super) targets: Lots,
    work_radius: Option<Num>,
}

impl EconomyTables {
    /// What the stores of a running world's commands are checked against.
    pub(super) fn of_world(world: &View<'_>) -> Self {
        let Some(economy) = world.economy() else { return Self::default() };
        let recipe = |recipe: &Recipe| RecipePlan {
            inputs: recipe.inputs().iter().collect(),
            outputs: recipe.outputs().iter().collect(),
            time: recipe.time(),
        };
        let plan = |plan: &Plan| BuildingPlan {
            needs: plan.needs().iter().collect(),
            time: plan.time(),
            workers: plan.most_workers(),
            ground: plan.ground(),
            store: None,
            node: None,
        };
        Self {
            recipes: economy.recipes().iter().map(|it| (Place::default(), recipe(it))).collect(),
            plans: economy.plans().iter().map(|it| (Place::default(), plan(it))).collect(),
            ..Self::default()
        }
    }

    pub(super) fn recipe(&self, id: RecipeId) -> &RecipePlan {
        &self.recipes[id.index()].1
    }

    pub(super) fn plan(&self, id: PlanId) -> &BuildingPlan {
        &self.plans[id.index()].1
    }

    /// After the items, and before the jobs.
    pub(super) fn build<S: Storage>(
        &self,
        build: &mut Builder<'_, S>,
    ) -> std::result::Result<(), Unbuilt<'_>> {
        add_all(&self.recipes, |it| build.recipe(&it.inputs, &it.outputs, it.time))?;
        add_all(&self.plans, |plan| plan.add(build))?;
        if self.work_radius.is_some() {
            build.work_radius(self.work_radius).map_err(|error| (None, error))?;
        }
        let mut targets = self.targets.iter();
        targets
            .try_for_each(|&(item, units)| build.target(item, Some(units)))
            .map_err(|it| (None, it))
    }
}

impl BuildingPlan {
    fn add<S: Storage>(
        &self,
        build: &mut Builder<'_, S>,
    ) -> std::result::Result<PlanId, BuildError> {
        let spec = PlanSpec::new(&self.needs, self.time).workers(self.workers);
        let spec = self.ground.map_or(spec, |(ground, size)| spec.ground(ground, size));
        match (&self.store, &self.node) {
            (Some(store), _) => store.with_spec(|store| build.plan(spec.store(store))),
            (_, Some(node)) => build.plan(spec.node(node.item, node.spec)),
            _ => build.plan(spec),
        }
    }
}

impl Vocabulary<'_> {
    pub(super) fn economy_tables(&self, root: &Fields<'_>) -> Result<EconomyTables> {
        let mut tables = EconomyTables {
            are_given: TABLES.iter().any(|key| root.get(key).is_some()),
            recipes: each_entry(root, "recipes", |_, recipe| self.recipe_table(recipe))?,
            ..EconomyTables::default()
        };
        tables.plans = each_entry(root, "plans", |_, plan| self.plan_table(plan, &tables))?;
        if let Some(table) = root.read("economy", Field::table)? {
            table.allow(&[&["work_radius"]])?;
            let radius =
                table.read("work_radius", |radius| self.value(radius, Key::WorkRadius.domain()))?;
            tables.work_radius =
                if let Some(Value::Number(radius)) = radius { Some(radius) } else { None };
        }
        for (item, field) in root.entries_of("targets")? {
            let item = self.item_named(&field, item)?;
            tables.targets.extend(field.or_none(Field::units)?.map(|units| (item, units)));
        }
        Ok(tables)
    }

    fn recipe_table(&self, table: &Fields<'_>) -> Result<RecipePlan> {
        table.allow(&[&["inputs", "outputs", "time"]])?;
        let (inputs, outputs) = (self.lots(table, "inputs")?, self.lots(table, "outputs")?);
        if outputs.is_empty() {
            return Err(table.require("outputs")?.error("a recipe must make at least one item"));
        }
        Ok(RecipePlan { inputs, outputs, time: self.work_time(table)? })
    }

    fn plan_table(&self, table: &Fields<'_>, tables: &EconomyTables) -> Result<BuildingPlan> {
        table.allow(&[&["needs", "time", "workers", "store", "node", "ground", "size"]])?;
        if let (Some(_), Some(node)) = (table.get("store"), table.get("node")) {
            return Err(node.error("give `store` or `node`, and not both"));
        }
        if let (Some(size), None) = (table.get("size"), table.get("ground")) {
            return Err(size.error("it goes with `ground`"));
        }
        let part = |field: &Field<'_>, keys| field.table()?.allow(&[keys]);
        let size = table.read("size", footprint)?.unwrap_or([1, 1]);
        Ok(BuildingPlan {
            needs: self.lots(table, "needs")?,
            time: self.work_time(table)?,
            workers: table.read("workers", Field::workers)?.unwrap_or(1),
            store: table.read("store", |store| {
                part(store, FINISHED_KEYS)?;
                self.store(&store.table()?, tables)
            })?,
            node: table.read("node", |node| {
                part(node, NODE_KEYS)?;
                self.node(&node.table()?)
            })?,
            ground: table.read("ground", |ground| Ok((self.ground(ground)?, size)))?,
        })
    }

    fn work_time(&self, table: &Fields<'_>) -> Result<Ticks> {
        let time = table.require("time")?;
        match self.value(&time, Key::TIME)? {
            Value::Duration(ticks) => Ok(ticks),
            _ => Err(time.expected("a duration")),
        }
    }

    fn lots(&self, table: &Fields<'_>, key: &str) -> Result<Lots> {
        let entries = table.entries_of(key)?;
        if let Some((_, field)) = entries.get(Goods::MOST) {
            return Err(field.error(format_args!("`{key}` lists at most {} items", Goods::MOST)));
        }
        let lot = |(item, field): &(&str, Field<'_>)| {
            Ok((self.item_named(field, item)?, field.whole(1..=u32::MAX)?))
        };
        entries.iter().map(lot).collect()
    }
}

fn footprint(size: &Field<'_>) -> Result<[u16; 2]> {
    let sides = size.each(|side| side.whole(1..=Plan::LONGEST_SIDE))?;
    sides.try_into().map_err(|_| size.expected("columns and rows, such as [4, 1]"))
}
