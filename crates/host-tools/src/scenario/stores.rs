//! The keys of a store, be it placed, spawned, or what a plan gives.

use std::collections::BTreeSet;

use thorp_core::{
    BuildError, Builder, Command, Faction, ItemId, Point, Rate, StockSpec, Storage, StoreId, Value,
    economy::{self, PlanId, RecipeId, SiteSpec, StoreKey, StoreSpec},
};

use super::{
    economy::{EconomyTables, Lots},
    field::{Field, Fields, Result},
    values::Vocabulary,
};
use crate::text::quoted;

pub(super) const STORE_KEYS: &[&str] =
    &["capacity", "stock", "upkeep", "recipes", "want", "workers", "priority", "faction", "plan"];
/// Those of the store that a plan gives, whose faction is that of its site.
pub(super) const FINISHED_KEYS: &[&str] = STORE_KEYS.split_at(STORE_KEYS.len() - 2).0;
const NOT_OF_A_SITE: [&str; 4] = ["capacity", "upkeep", "recipes", "want"];

#[derive(Clone, Copy, Debug)]
pub(super) struct ShelfPlan {
    pub(super) item: ItemId,
    pub(super) capacity: u32,
    pub(super) stock: u32,
    pub(super) upkeep: Rate,
    pub(super) want: Option<u32>,
}

impl ShelfPlan {
    fn new((item, capacity): (ItemId, u32)) -> Self {
        Self { item, capacity, stock: 0, upkeep: Rate::ZERO, want: None }
    }
}

#[derive(Clone, Debug)]
pub(super) struct StorePlan {
    pub(super) faction: Option<Faction>,
    pub(super) shelves: Vec<ShelfPlan>,
    pub(super) recipes: BTreeSet<RecipeId>,
    pub(super) workers: Option<u16>,
    priority: Option<i16>,
    /// The plan of which it starts as a building site.
    pub(super) site: Option<PlanId>,
}

impl StorePlan {
    pub(super) fn needs_economy(&self) -> bool {
        !self.recipes.is_empty()
            || self.site.is_some()
            || (self.workers, self.priority) != (None, None)
            || self.shelves.iter().any(|shelf| shelf.want.is_some())
    }

    pub(super) fn place<S: Storage>(
        &self,
        build: &mut Builder<'_, S>,
        at: Point,
    ) -> std::result::Result<StoreId, BuildError> {
        match self.site {
            Some(plan) => {
                let stock = Lots::from_iter(self.shelves.iter().map(|it| (it.item, it.stock)));
                let spec = SiteSpec::new(plan).stock(&stock);
                let spec = self.workers.map_or(spec, |workers| spec.workers(workers));
                build.site(at, self.faction, self.priority.map_or(spec, |it| spec.priority(it)))
            }
            None if self.needs_economy() => {
                self.with_spec(|spec| build.workplace(at, self.faction, spec))
            }
            None => build.store(at, self.faction, &self.stocks()),
        }
    }

    fn stocks(&self) -> Vec<StockSpec> {
        let spec = |it: &ShelfPlan| {
            StockSpec::new(it.item, it.capacity).amount(it.stock).upkeep(it.upkeep)
        };
        self.shelves.iter().map(spec).collect()
    }

    pub(super) fn with_spec<T>(&self, take: impl FnOnce(StoreSpec<'_>) -> T) -> T {
        let (stocks, recipes) = (self.stocks(), Vec::from_iter(self.recipes.iter().copied()));
        let wants = Lots::from_iter(self.shelves.iter().filter_map(|it| Some((it.item, it.want?))));
        let spec = StoreSpec::new(&stocks).recipes(&recipes).wants(&wants);
        let spec = self.workers.map_or(spec, |workers| spec.workers(workers));
        take(self.priority.map_or(spec, |priority| spec.priority(priority)))
    }

    /// The command that spawns it bare, and those that then give it the rest.
    pub(super) fn commands(&self, at: Point) -> (Command, Vec<Command>) {
        let (store, faction, mut settings) = (StoreId::DANGLING, self.faction, Vec::new());
        for &ShelfPlan { item, capacity, stock, upkeep, want } in &self.shelves {
            let of_shelf = [
                self.site.is_none().then_some(Command::SetCapacity {
                    store,
                    item,
                    amount: capacity,
                }),
                (stock > 0).then_some(Command::Give { to: store.into(), item, amount: stock }),
                (upkeep != Rate::ZERO).then_some(Command::SetUpkeep { store, item, rate: upkeep }),
                want.map(|amount| economy::Command::SetWant { store, item, amount }.into()),
            ];
            settings.extend(of_shelf.into_iter().flatten());
        }
        let recipes =
            self.recipes.iter().map(|&recipe| economy::Command::AddRecipe { store, recipe });
        let keys = [
            self.workers.map(|workers| (StoreKey::Workers, Value::Count(workers.into()))),
            self.priority.map(|priority| (StoreKey::Priority, Value::Priority(priority))),
        ];
        let keys = keys.into_iter().flatten().map(|(key, value)| economy::Command::SetStore {
            store,
            key,
            value,
        });
        settings.extend(recipes.chain(keys).map(Command::from));
        let spawn = match self.site {
            Some(plan) => economy::Command::Build { plan, at, faction }.into(),
            None => Command::SpawnStore { at, faction },
        };
        (spawn, settings)
    }
}

impl Vocabulary<'_> {
    pub(super) fn store(&self, entry: &Fields<'_>, tables: &EconomyTables) -> Result<StorePlan> {
        let site = entry.optional("plan", |plan| self.plan(plan))?;
        let mut store = StorePlan {
            shelves: self.empty_shelves(entry, site.map(|plan| &tables.plan(plan).needs))?,
            faction: entry.optional("faction", |it| self.faction(it))?,
            recipes: entry
                .read("recipes", |it| it.set_of(|it| self.recipe(it)))?
                .unwrap_or_default(),
            workers: entry.optional("workers", Field::workers)?,
            priority: entry.optional("priority", Field::priority)?,
            site,
        };
        for (item, field) in entry.entries_of("stock")? {
            let shelf = self.shelf(&mut store, &field, item)?;
            shelf.stock = up_to_capacity(&field, shelf)?;
        }
        for (item, field) in entry.entries_of("upkeep")? {
            self.shelf(&mut store, &field, item)?.upkeep = self.upkeep(&field)?;
        }
        for (item, field) in entry.entries_of("want")? {
            let shelf = self.shelf(&mut store, &field, item)?;
            shelf.want = field.or_none(|want| up_to_capacity(want, shelf))?;
        }
        self.check_room_for_recipes(entry, &store, tables).map(|()| store)
    }

    /// `needs` are those of a building site.
    fn empty_shelves(&self, entry: &Fields<'_>, needs: Option<&Lots>) -> Result<Vec<ShelfPlan>> {
        let Some(needs) = needs else {
            let shelf = |(item, field): (&str, Field<'_>)| {
                Ok(ShelfPlan::new((self.item_named(&field, item)?, field.units()?)))
            };
            return entry.entries_of("capacity")?.into_iter().map(shelf).collect();
        };
        match NOT_OF_A_SITE.iter().find_map(|key| entry.get(key)) {
            Some(field) => Err(field.error(
                "a building site takes just what its plan needs; put this key in the plan's `store`",
            )),
            None => Ok(needs.iter().copied().map(ShelfPlan::new).collect()),
        }
    }

    fn shelf<'s>(
        &self,
        store: &'s mut StorePlan,
        field: &Field<'_>,
        name: &str,
    ) -> Result<&'s mut ShelfPlan> {
        let item = self.item_named(field, name)?;
        let list = if store.site.is_some() { "its plan's `needs`" } else { "`capacity`" };
        let shelf = store.shelves.iter_mut().find(|shelf| shelf.item == item);
        shelf.ok_or_else(|| {
            field.error(format_args!("the store takes no {}; list it in {list}", quoted(name)))
        })
    }

    fn check_room_for_recipes(
        &self,
        entry: &Fields<'_>,
        store: &StorePlan,
        tables: &EconomyTables,
    ) -> Result<()> {
        for &id in &store.recipes {
            let recipe = tables.recipe(id);
            for (verb, lots) in [("uses", &recipe.inputs), ("makes", &recipe.outputs)] {
                let fits = |&(item, units): &_| {
                    store.shelves.iter().any(|it| it.item == item && it.capacity >= units)
                };
                if let Some(&(item, units)) = lots.iter().find(|lot| !fits(lot)) {
                    let [recipe, item] =
                        [self.names.of_recipe(id), self.names.of_item(item)].map(quoted);
                    let field =
                        entry.get("capacity").map_or_else(|| entry.require("recipes"), Ok)?;
                    return Err(field.error(format_args!(
                        "the recipe {recipe} {verb} {units} {item} in a batch; the `capacity` for {item} must be at least that"
                    )));
                }
            }
        }
        Ok(())
    }
}

fn up_to_capacity(field: &Field<'_>, shelf: &ShelfPlan) -> Result<u32> {
    match field.units()? {
        units if units > shelf.capacity => Err(field.error(format_args!(
            "{units} is above the capacity; it must be from 0 to {}",
            shelf.capacity
        ))),
        units => Ok(units),
    }
}
