//! What was found at the stores and of the jobs, in a stretch of a run.

use std::collections::BTreeMap;

use thorp_core::{
    ItemId, Rate, Store, StoreId, View,
    economy::{RecipeId, Standstill, Workplace},
};

use super::{
    Usage,
    pools::{Lack, Pools},
    shifts::Shifts,
    usage::Work,
};

/// A store that waits for goods or for room, with its priority.
type Wait<'a> = (Store<'a>, i16, Standstill);

#[derive(Clone, Debug, Default)]
pub(super) struct Samples {
    pub(super) count: u64,
    pub(super) ticks: u64,
    pub(super) workshops: BTreeMap<StoreId, Usage>,
    pub(super) works: BTreeMap<(Work, StoreId), Usage>,
    /// Those that were begun.
    pub(super) batches: BTreeMap<(RecipeId, StoreId), u64>,
    pub(super) lacks: BTreeMap<(ItemId, StoreId), Lack>,
    /// For the samples in which a workshop had no room for an item: those in which others had, less
    /// those in which they had none.
    pub(super) room_elsewhere: BTreeMap<(ItemId, StoreId), i64>,
    pub(super) shifts: Shifts,
}

fn join<K: Ord + Copy, V: Default>(
    own: &mut BTreeMap<K, V>,
    later: &BTreeMap<K, V>,
    add: impl Fn(&V, &V) -> V,
) {
    for (&key, value) in later {
        let own = own.entry(key).or_default();
        *own = add(own, value);
    }
}

impl Samples {
    /// With the stretch that follows it.
    pub(super) fn and(mut self, later: &Self) -> Self {
        (self.count, self.ticks) = (self.count + later.count, self.ticks + later.ticks);
        join(&mut self.workshops, &later.workshops, |a, b| [a, b].into_iter().sum());
        join(&mut self.works, &later.works, |a, b| [a, b].into_iter().sum());
        join(&mut self.batches, &later.batches, |a, b| a + b);
        join(&mut self.lacks, &later.lacks, |&a, &b| [a, b].into_iter().sum());
        join(&mut self.room_elsewhere, &later.room_elsewhere, |a, b| a + b);
        join(&mut self.shifts.0, &later.shifts.0, |a, b| [a, b].into_iter().sum());
        self
    }

    /// `age` is in ticks, from the start of the survey.
    pub(super) fn add(&mut self, world: &View<'_>, age: u64) {
        self.count += 1;
        self.shifts.sample(world, thorp_core::random(0, 1, age));
        let mut waits = Vec::new();
        for store in world.stores() {
            let workplace = world.workplace(store.id());
            let mut own = workplace.map_or_else(Vec::new, |it| self.add_work(&it));
            let empty =
                needed_shelves(&store, workplace).filter(|&item| store.stock(item).amount == 0);
            own.extend(empty.map(Standstill::LacksInput));
            own.sort();
            own.dedup();
            let priority = workplace.map_or(0, |it| it.priority());
            waits.extend(
                own.into_iter().filter(|it| it.item().is_some()).map(|it| (store, priority, it)),
            );
        }
        if !waits.is_empty() {
            self.add_waits(&Pools::of(world), &waits, age);
        }
    }

    /// Gives back what stops each of its works.
    fn add_work(&mut self, workplace: &Workplace<'_>) -> Vec<Standstill> {
        let recipes = workplace.recipes().map(|it| (Work::Recipe(it), workplace.standstill_of(it)));
        let plan = workplace.plan().map(|it| (Work::Plan(it), workplace.own_standstill()));
        let works = Vec::from_iter(recipes.chain(plan));
        for &(work, standstill) in &works {
            self.works.entry((work, workplace.id())).or_default().add(workplace, standstill);
        }
        if workplace.is_workshop() {
            self.workshops
                .entry(workplace.id())
                .or_default()
                .add(workplace, workplace.own_standstill());
        }
        works.into_iter().filter_map(|(_, standstill)| standstill).collect()
    }

    fn add_waits(&mut self, pools: &Pools, waits: &[Wait<'_>], age: u64) {
        // One load for each that waits would end all waits, so that is what counts as plenty.
        let mut loads = BTreeMap::<Standstill, u64>::new();
        for &(store, _, wait) in waits {
            let units = match wait {
                Standstill::LacksInput(item) => {
                    store.stock(item).capacity - store.stock(item).amount
                }
                _ => wait.item().map_or(0, |item| store.stock(item).amount),
            };
            *loads.entry(wait).or_default() += u64::from(units.min(pools.load));
        }
        for &(store, priority, wait) in waits {
            if let Standstill::LacksInput(item) = wait {
                let is_backed_up = loads.contains_key(&Standstill::NoRoom(item));
                let pile = if is_backed_up { 1 } else { loads[&wait] };
                let now = Lack { last: age, ..pools.lack(item, store.faction(), priority, pile) };
                let lack = self.lacks.entry((item, store.id())).or_default();
                *lack = [*lack, now].into_iter().sum();
            } else if let Some(item) = wait.item() {
                let has_room = pools.room(item, store.faction()) >= loads[&wait].max(1);
                *self.room_elsewhere.entry((item, store.id())).or_default() +=
                    if has_room { 1 } else { -1 };
            }
        }
    }
}

/// The items that a store uses up, or is a plain one and wants.
pub(super) fn needed_shelves<'a>(
    store: &Store<'a>,
    workplace: Option<Workplace<'a>>,
) -> impl Iterator<Item = ItemId> + use<'a> {
    let wants = move |item| workplace.is_some_and(|it| it.is_plain() && it.want(item) > 0);
    store
        .stocks()
        .filter(move |&(item, stock)| stock.upkeep > Rate::ZERO || wants(item))
        .map(|(item, _)| item)
}
