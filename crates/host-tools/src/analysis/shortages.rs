//! Where a trace starts: hunger, empty shelves, the ends of chains, building sites and idle gatherers.

use std::collections::{BTreeMap, BTreeSet};

use thorp_core::{Faction, ItemId, Rate, StoreId, economy::Standstill};

use super::{
    Bottleneck, Cause, MOSTLY, NOTABLE, Survey,
    gathering::{finds_no_room, finds_nothing},
    pools::Lack,
    samples::needed_shelves,
    share,
    trace::{Demand, Finding, Tracer},
    usage::Work,
    words::{self, figure, how_long},
};
use crate::{
    Run,
    report::game_time,
    text::{excerpt, grouped},
};

/// A bottleneck with its gravity, which is the share of the time that something was held up.
type Weighed = (f64, Bottleneck);

/// An item, as those of one faction or of none have it.
type Good = (ItemId, Option<Faction>);

/// Goods that only pile up, or that nobody waits for, come after all that someone lacks.
const OF_NO_SHORTAGE: f64 = NOTABLE / 2.0;

/// Of the recent past alone, only a stop as grave as this is told.
const TOTAL_STOP: f64 = 0.9;
/// A building site with fewer samples than this has had no time to get its materials.
const LEAST_SITE_SAMPLES: u64 = 60;

pub(super) fn all(survey: &Survey, run: &Run) -> Vec<Bottleneck> {
    let samples = survey.all_samples();
    let mut tracer = Tracer::new(survey, &samples, run);
    let famine =
        survey.famine.clone().or_else(|| survey.hunger.iter().find_map(|it| tracer.at_hunger(it)));
    let mut others = tracer.everywhere();
    if let Some(recent) = survey.recent_samples() {
        let time = game_time(recent.ticks, tracer.world.tick_rate());
        let stops = Tracer::new(survey, &recent, run)
            .everywhere()
            .into_iter()
            .filter(|it| it.0 >= TOTAL_STOP);
        // What shows in the whole run too is told of that, which comes first.
        others.extend(stops.map(|(_, it)| {
            (
                NOTABLE * TOTAL_STOP,
                Bottleneck { sentence: format!("In the last {time}: {}", it.sentence), ..it },
            )
        }));
    }
    if famine.is_some() {
        // The dead are missed, but that is no cause.
        let is_aftermath = |it: &Bottleneck| {
            survey.famine.is_some()
                && matches!(it.cause, Cause::NoWorker | Cause::NoPorter | Cause::NoGatherer)
        };
        let is_anyone_alive = tracer.world.agents().any(|agent| agent.is_alive());
        others.retain(|(gravity, it)| {
            *gravity > OF_NO_SHORTAGE && is_anyone_alive && !is_aftermath(it)
        });
    }
    others.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut found = Vec::from_iter(famine);
    for (_, other) in others {
        let is_same = |it: &Bottleneck| {
            (it.cause, it.item, it.store) == (other.cause, other.item, other.store)
        };
        if !found.iter().any(is_same) {
            found.push(other);
        }
    }
    found
}

impl Tracer<'_> {
    /// Gravest first.
    fn everywhere(&mut self) -> Vec<Weighed> {
        let mut found =
            [self.at_shelves(), self.at_ends_of_chains(), self.at_sites(), self.at_nodes()]
                .concat();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found
    }

    /// Whether a store that needs the item was out of it for long.
    fn is_short(&self, item: ItemId) -> bool {
        self.samples.lacks.iter().any(|(&(own, _), lack)| {
            own == item && share(lack.samples, self.samples.count) >= NOTABLE
        })
    }

    fn shortage(&self, item: ItemId, share: f64) -> String {
        format!("{} {}", if share >= MOSTLY { "no" } else { "too little" }, self.item(item))
    }

    /// The stores that use an item up or want it, by item and faction, each with its upkeep.
    fn consumers(&self) -> BTreeMap<Good, Vec<(StoreId, Rate)>> {
        let mut consumers = BTreeMap::<_, Vec<_>>::new();
        for store in self.world.stores() {
            for item in needed_shelves(&store, self.world.workplace(store.id())) {
                consumers
                    .entry((item, store.faction()))
                    .or_default()
                    .push((store.id(), store.stock(item).upkeep));
            }
        }
        consumers
    }

    fn at_shelves(&mut self) -> Vec<Weighed> {
        let mut found = Vec::new();
        for ((item, faction), stores) in self.consumers() {
            let lack_of =
                |store| self.samples.lacks.get(&(item, store)).copied().unwrap_or_default();
            let lack: Lack = stores.iter().map(|&(store, _)| lack_of(store)).sum();
            let empty = share(lack.samples, self.samples.count * stores.len() as u64);
            let worst = stores
                .iter()
                .rev()
                .map(|&(store, _)| store)
                .max_by_key(|&store| lack_of(store).samples);
            let Some(store) =
                worst.filter(|_| empty >= NOTABLE && !lack.is_over(self.survey.ticks()))
            else {
                continue;
            };
            let upkeep: f64 =
                stores.iter().map(|(_, upkeep)| upkeep.to_f64() * self.minute()).sum();
            let appetite = (upkeep > 0.0).then(|| format!("upkeep takes {}", figure(upkeep)));
            let who = match stores.len() {
                1 => format!("{} was", words::store(store, self.names)),
                all => format!("the {} stores that need it were", grouped(all as u64)),
            };
            let demand = Demand { item, faction, store, lack, batch: 1, appetite, rival: None };
            let Some(finding) = self.why_lacking(&demand) else { continue };
            let finding = finding.after(format!("{who} out of it {}", how_long(empty)));
            found.push((empty, finding.told(Some(self.shortage(item, empty)))));
        }
        found
    }

    /// What workshops make, and no other workshop's recipe uses.
    fn end_products(&self) -> BTreeSet<Good> {
        let Some(economy) = self.world.economy() else { return BTreeSet::new() };
        let recipes =
            BTreeSet::from_iter(self.works().filter_map(|(work, .., faction)| match work {
                Work::Recipe(recipe) => Some((recipe, faction)),
                Work::Plan(_) => None,
            }));
        let recipes = || {
            recipes.iter().map(|&(recipe, faction)| (&economy.recipes()[recipe.index()], faction))
        };
        let inputs = BTreeSet::from_iter(
            recipes()
                .flat_map(|(it, _)| it.inputs().items().filter(|&own| it.outputs().of(own) == 0)),
        );
        // A by-product of something that is used further on is not what the chain is for.
        let last = recipes()
            .filter(|(recipe, _)| !recipe.outputs().items().any(|item| inputs.contains(&item)));
        let ends = BTreeSet::from_iter(
            last.filter_map(|(it, faction)| Some((it.outputs().items().next()?, faction))),
        );
        // A loop has no end, so any of its products will do.
        let any = recipes()
            .filter_map(|(it, faction)| Some((it.outputs().items().next()?, faction)))
            .take(1);
        if ends.is_empty() { any.collect() } else { ends }
    }

    fn at_ends_of_chains(&mut self) -> Vec<Weighed> {
        let mut found = Vec::new();
        let consumed = BTreeSet::from_iter(self.consumers().into_keys().map(|(item, _)| item));
        for (item, faction) in self.end_products() {
            let stage = self.makers(item, faction);
            let usage = stage.usage();
            let Some(finding) =
                self.follow(&stage).filter(|_| usage.share_of(Standstill::TargetMet) < NOTABLE)
            else {
                continue;
            };
            let (name, idle) = (self.item(item), 1.0 - usage.busy());
            let (gravity, shortage) = match finding.cause {
                // Those who use it up say whether that is enough.
                Cause::Busy if finding.clauses.len() == 1 && consumed.contains(&item) => continue,
                Cause::Busy if finding.clauses.len() == 1 && idle < NOTABLE => {
                    (OF_NO_SHORTAGE, format!("no more {name} can be made"))
                }
                Cause::NoRoom if finding.item == Some(item) && self.is_short(item) => continue,
                Cause::NoRoom if finding.item == Some(item) => {
                    (OF_NO_SHORTAGE * idle, format!("no more {name} is needed"))
                }
                _ => (idle, self.shortage(item, idle)),
            };
            found.push((gravity, finding.told(Some(shortage))));
        }
        found
    }

    /// Whether a site lacks what nobody is bringing, or a worker.
    fn is_held_up(&self, site: StoreId) -> bool {
        self.world.workplace(site).is_some_and(|site| match site.own_standstill() {
            Some(Standstill::LacksInput(_)) => {
                site.store().stocks().any(|(_, it)| it.amount + it.reserved < it.capacity)
            }
            standstill => standstill.is_some_and(|it| it != Standstill::WorkerOnItsWay),
        })
    }

    fn at_sites(&mut self) -> Vec<Weighed> {
        let plans =
            BTreeSet::from_iter(self.works().filter_map(|(work, .., faction)| match work {
                Work::Plan(plan) => Some((plan, faction)),
                Work::Recipe(_) => None,
            }));
        let mut found = Vec::new();
        for (plan, faction) in plans {
            let stage = self.stage(None, faction, |work| work == Work::Plan(plan));
            let least = LEAST_SITE_SAMPLES.min(self.samples.count);
            if stage
                .members
                .iter()
                .any(|&(_, store, usage)| usage.samples() >= least && self.is_held_up(store))
                && let Some(finding) =
                    self.follow(&stage).filter(|it| it.cause != Cause::Busy || it.clauses.len() > 1)
            {
                let shortage = format!("no {} yet", excerpt(self.names.of_plan(plan)));
                found.push((MOSTLY * (1.0 - stage.usage().busy()), finding.told(Some(shortage))));
            }
        }
        found
    }

    fn at_nodes(&self) -> Vec<Weighed> {
        let at_nodes = BTreeSet::from_iter(self.world.nodes().map(|node| node.item()));
        let found = at_nodes.into_iter().filter_map(|item| {
            let gatherers = self.gatherers(item);
            let (bare, full) = (gatherers.refused(finds_nothing), gatherers.refused(finds_no_room));
            if bare >= NOTABLE.max(full) {
                return Some((OF_NO_SHORTAGE * bare, self.ran_out(item, None).told(None)));
            }
            // In a chain, goods back up behind a bottleneck that is further on.
            let is_the_end = self.works().next().is_none();
            let (name, how_long) = (self.item(item), how_long(full));
            let finding = Finding::new(
                Cause::NoRoom,
                Some(item),
                None,
                format!("no store had room for it {how_long}"),
            );
            (is_the_end && full >= MOSTLY && !self.is_short(item))
                .then(|| (0.0, finding.told(Some(format!("no more {name} is needed")))))
        });
        found.collect()
    }
}
