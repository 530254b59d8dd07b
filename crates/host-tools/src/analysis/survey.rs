//! Watching a run: every event is counted, and the world is sampled about once a second.

use std::collections::BTreeMap;

use thorp_core::{
    Death, Event, EventKind, ItemId, Ledger, Meter, Rate, Store, StoreId, View,
    economy::{Standstill, Workplace},
    random,
};

use super::{
    Bottleneck, Flows, Usage,
    hunger::Hunger,
    pools::{Lack, Pools},
    shifts::Shifts,
    shortages,
    usage::Work,
};
use crate::Run;

/// A sample costs about as much as a tick.
const LEAST_SPACING: u64 = 10;
/// How far [`Survey::ahead`] looks, in seconds, and the most agent-ticks that it spends on that.
const LOOKAHEAD: u32 = 300;
const LOOKAHEAD_WORK: u64 = 10_000_000;

/// Watches a run, to say how goods flow and what holds them up. Watching changes nothing in it.
#[derive(Clone, Debug)]
pub struct Survey {
    ticks: u64,
    next_sample: u64,
    pub(super) samples: u64,
    flows: Flows,
    /// At the start, by item, with what batches and sites had used.
    ledgers: Vec<(Ledger, u64)>,
    workplaces: BTreeMap<StoreId, Usage>,
    pub(super) works: BTreeMap<(Work, StoreId), Usage>,
    pub(super) lacks: BTreeMap<(ItemId, StoreId), Lack>,
    /// For the samples in which a workshop had no room for an item: those in which others had, less
    /// those in which they had none.
    pub(super) room_elsewhere: BTreeMap<(ItemId, StoreId), i64>,
    pub(super) shifts: Shifts,
    pub(super) hunger: [Hunger; 2],
    /// As it stood at the first death of hunger. After that, the dead are missed everywhere.
    pub(super) famine: Option<Bottleneck>,
}

fn ledger_of(world: &View<'_>, item: ItemId) -> Option<(Ledger, u64)> {
    Some((world.ledger(item)?, world.economy().map_or(0, |economy| economy.used(item))))
}

impl Survey {
    /// Starts watching at the tick that the run stands at.
    pub fn new(run: &Run) -> Self {
        let world = run.world().view();
        Self {
            ticks: 0,
            next_sample: 1,
            samples: 0,
            flows: Flows::default(),
            ledgers: ItemId::first(world.items().len())
                .filter_map(|it| ledger_of(&world, it))
                .collect(),
            workplaces: BTreeMap::new(),
            works: BTreeMap::new(),
            lacks: BTreeMap::new(),
            room_elsewhere: BTreeMap::new(),
            shifts: Shifts::default(),
            hunger: [Meter::Satiation, Meter::Energy].map(Hunger::new),
            famine: None,
        }
    }

    /// Watches a copy of a run go on for five minutes, or for less if the world is large. It gives
    /// back the survey, and the copy as it ends.
    pub fn ahead(run: &Run) -> (Self, Run) {
        let world = run.world().view();
        let affordable = LOOKAHEAD_WORK / u64::from(world.agent_slots().max(1));
        let ticks = u64::from(world.tick_rate().seconds(LOOKAHEAD).0).min(affordable);
        let (mut survey, mut copy, mut events) = (Self::new(run), run.clone(), Vec::new());
        for _ in 0..ticks.min(u64::MAX - world.tick().0) {
            events.clear();
            copy.step(&mut events);
            survey.observe(&copy, &events);
        }
        (survey, copy)
    }

    /// Takes note of the tick that has just run, and of its events.
    pub fn observe(&mut self, run: &Run, events: &[Event]) {
        let world = &run.world().view();
        self.ticks += 1;
        self.flows.observe(world, events);
        if self.ticks == self.next_sample {
            // Dice, since a fixed stride could fall in step with the batches.
            let spacing = LEAST_SPACING.max(world.tick_rate().get().into());
            self.next_sample += 1 + random(0, 0, self.ticks) % (2 * spacing - 1);
            self.sample(world);
        }
        for event in events {
            let hunger = match event.kind {
                _ if self.famine.is_some() => break,
                EventKind::Died { cause: Death::Starvation, .. } => 0,
                EventKind::Died { cause: Death::Exhaustion, .. } => 1,
                _ => continue,
            };
            self.hunger[hunger].has_anyone_died = true;
            self.famine = shortages::of_food(self, run, &self.hunger[hunger]);
        }
    }

    fn sample(&mut self, world: &View<'_>) {
        self.samples += 1;
        self.shifts.sample(world, random(0, 1, self.ticks));
        self.hunger.iter_mut().for_each(|hunger| hunger.sample(world));
        let (economy, mut waits) = (world.economy(), Vec::new());
        for store in world.stores() {
            let workplace = economy.and_then(|it| it.workplace(store.id()));
            let mut own = workplace.map_or_else(Vec::new, |it| self.sample_work(&it));
            own.extend(empty_shelves(&store, workplace).map(Standstill::LacksInput));
            own.sort();
            own.dedup();
            let priority = workplace.map_or(0, |it| it.priority());
            waits.extend(
                own.into_iter().filter(|it| it.item().is_some()).map(|it| (store, priority, it)),
            );
        }
        if !waits.is_empty() {
            self.sample_waits(&Pools::of(world), &waits);
        }
    }

    /// Gives back what stops each of its works.
    fn sample_work(&mut self, workplace: &Workplace<'_>) -> Vec<Standstill> {
        let recipes = workplace.recipes().map(|it| (Work::Recipe(it), workplace.standstill_of(it)));
        let plan = workplace.plan().map(|it| (Work::Plan(it), workplace.own_standstill()));
        let works = Vec::from_iter(recipes.chain(plan));
        for &(work, standstill) in &works {
            self.works.entry((work, workplace.id())).or_default().add(workplace, standstill);
        }
        if workplace.is_workshop() {
            self.workplaces
                .entry(workplace.id())
                .or_default()
                .add(workplace, workplace.own_standstill());
        }
        works.into_iter().filter_map(|(_, standstill)| standstill).collect()
    }

    /// Each wait is a store's, with its priority.
    fn sample_waits(&mut self, pools: &Pools, waits: &[(Store<'_>, i16, Standstill)]) {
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
                let lack = self.lacks.entry((item, store.id())).or_default();
                let now = Lack {
                    last: self.samples,
                    ..pools.lack(item, store.faction(), priority, pile)
                };
                *lack = [*lack, now].into_iter().sum();
            } else if let Some(item) = wait.item() {
                let has_room = pools.room(item, store.faction()) >= loads[&wait].max(1);
                *self.room_elsewhere.entry((item, store.id())).or_default() +=
                    if has_room { 1 } else { -1 };
            }
        }
    }

    /// The ticks that it has watched.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// What agents have done with goods in that time.
    pub fn flows(&self) -> &Flows {
        &self.flows
    }

    /// The units of an item that have grown, that upkeep and commands have taken, and that were lost.
    pub(crate) fn unhandled(&self, world: &View<'_>, item: ItemId) -> [u64; 3] {
        let columns =
            |(it, used): (Ledger, u64)| [it.grown, it.withdrawn.wrapping_sub(used), it.lost];
        let (start, now) =
            (columns(self.ledgers[item.index()]), ledger_of(world, item).map(columns));
        std::array::from_fn(|nth| now.unwrap_or(start)[nth].wrapping_sub(start[nth]))
    }

    /// So many units in the time that it has watched, as units a minute.
    pub fn per_minute(&self, world: &View<'_>, units: u64) -> f64 {
        units as f64 * f64::from(world.tick_rate().seconds(60).0) / self.ticks.max(1) as f64
    }

    /// How busy each workshop was, in order of id.
    pub fn workshops(&self) -> impl Iterator<Item = (StoreId, &Usage)> {
        self.workplaces.iter().map(|(&store, usage)| (store, usage))
    }

    /// What goods are short, and why: the gravest first, and each first cause once. `run` is the one
    /// that it has watched, as it stands now.
    pub fn bottlenecks(&self, run: &Run) -> Vec<Bottleneck> {
        shortages::all(self, run)
    }
}

/// The items that a store is out of, though it uses them up, or is a plain one that wants them.
fn empty_shelves(
    store: &Store<'_>,
    workplace: Option<Workplace<'_>>,
) -> impl Iterator<Item = ItemId> {
    let plain = workplace.filter(|it| !it.is_workshop() && it.plan().is_none());
    let empty = store.stocks().filter(|(_, stock)| stock.amount == 0);
    let needed = empty.filter(move |&(item, stock)| {
        stock.upkeep > Rate::ZERO || plain.is_some_and(|it| it.want(item) > 0)
    });
    needed.map(|(item, _)| item)
}
