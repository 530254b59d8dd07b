//! Where a trace starts: hunger, empty shelves, the ends of chains, building sites and idle gatherers.

use std::collections::{BTreeMap, BTreeSet};

use thorp_core::{Faction, ItemId, Rate, StoreId, economy::Standstill};

use super::{
    Bottleneck, Cause, MOSTLY, NOTABLE, Survey,
    gathering::{finds_no_room, finds_nothing},
    hunger::{Hunger, nourishment},
    pools::Lack,
    share,
    trace::{Demand, Finding, Tracer},
    usage::Work,
    words::{self, figure, how_long},
};
use crate::{
    Run,
    text::{excerpt, grouped},
};

/// A bottleneck with its gravity, which is the share of the time that something was held up.
type Weighed = (f64, Bottleneck);

/// An item, as those of one faction or of none have it.
type Good = (ItemId, Option<Faction>);

/// Goods that only pile up, or that nobody waits for, come after all that someone lacks.
const OF_NO_SHORTAGE: f64 = NOTABLE / 2.0;

pub(super) fn all(survey: &Survey, run: &Run) -> Vec<Bottleneck> {
    let hunger = || survey.hunger.iter().find_map(|hunger| of_food(survey, run, hunger));
    let mut found = Vec::from_iter(survey.famine.clone().or_else(hunger));
    let mut tracer = Tracer::new(survey, run);
    if found.is_empty() || tracer.world.agents().any(|agent| agent.is_alive()) {
        let mut others =
            [tracer.at_shelves(), tracer.at_ends_of_chains(), tracer.at_sites(), tracer.at_nodes()]
                .concat();
        others.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, other) in others {
            let is_same = |it: &Bottleneck| {
                (it.cause, it.item, it.store) == (other.cause, other.item, other.store)
            };
            if !found.iter().any(is_same) {
                found.push(other);
            }
        }
    }
    found
}

pub(super) fn of_food(survey: &Survey, run: &Run, hunger: &Hunger) -> Option<Bottleneck> {
    let is_felt = hunger.have_agents_starved() || hunger.has_food_run_out();
    (is_felt && hunger.demand > 0.0).then(|| Tracer::new(survey, run).at_hunger(hunger))?
}

impl Tracer<'_> {
    fn items(&self) -> impl Iterator<Item = ItemId> + use<> {
        ItemId::first(self.world.items().len())
    }

    fn shortage(&self, item: ItemId, share: f64) -> String {
        format!("{} {}", if share >= MOSTLY { "no" } else { "too little" }, self.item(item))
    }

    fn at_hunger(&mut self, hunger: &Hunger) -> Option<Bottleneck> {
        let world = self.world;
        let worth = |item| nourishment(&world, item, hunger.meter);
        if !hunger.has_food_run_out() {
            let clause =
                "villagers starved while there was food; it was too far, not theirs, or too poor";
            return Some(Finding::new(Cause::Unreachable, None, None, clause.into()).told(None));
        }
        let eaten = |item| self.survey.flows().of(item).eaten as f64 * worth(item).unwrap_or(0.0);
        let mut foods = Vec::from_iter(self.items().filter(|&item| worth(item).is_some()));
        foods.sort_by(|&a, &b| eaten(b).total_cmp(&eaten(a)));
        for &food in &foods {
            if let Some(finding) = self.follow(&self.makers(food, None)) {
                return Some(
                    finding
                        .after("the villagers went hungry".into())
                        .told(Some(self.shortage(food, 1.0))),
                );
            }
        }
        let nodes = self.used_nodes(|item| worth(item).is_some());
        let growth: f64 =
            nodes.iter().map(|node| self.growth(node) * worth(node.item()).unwrap_or(0.0)).sum();
        let taken = |&item: &ItemId| {
            self.survey.per_minute(&world, self.survey.unhandled(&world, item)[1])
                * worth(item).unwrap_or(0.0)
        };
        let upkeep: f64 = foods.iter().map(taken).sum();
        if growth >= hunger.demand + upkeep && !hunger.have_agents_starved() {
            return None;
        }
        foods.retain(|&food| {
            self.survey.flows().of(food).eaten > 0 || nodes.iter().any(|it| it.item() == food)
        });
        let gone = match foods[..] {
            [] => format!("there is no food for {}", hunger.meter),
            [_] | [_, _] => {
                words::list(foods.iter().map(|&food| format!("the {}", self.item(food))))
                    + " ran out"
            }
            _ => "the food ran out".into(),
        };
        let (cause, supply) = match nodes[..] {
            [] => (Cause::NoSource, "nothing yields any".into()),
            _ => (Cause::RanOut, self.growth_clause(&nodes, growth, &format!(" {}", hunger.meter))),
        };
        let unit = if growth > 0.0 { String::new() } else { format!(" {} a minute", hunger.meter) };
        let upkeep = if upkeep > 0.0 {
            format!(", while upkeep takes {}", figure(upkeep))
        } else {
            String::new()
        };
        let clause = format!(
            "{gone}; {supply}, and the villagers use {}{unit}{upkeep}",
            figure(hunger.demand)
        );
        Some(Finding::new(cause, foods.first().copied(), None, clause).told(None))
    }

    /// The stores that use an item up or want it, by item and faction, each with its upkeep.
    fn consumers(&self) -> BTreeMap<Good, Vec<(StoreId, Rate)>> {
        let mut consumers = BTreeMap::<_, Vec<_>>::new();
        for store in self.world.stores() {
            let workplace = self.world.economy().and_then(|economy| economy.workplace(store.id()));
            let plain = workplace.filter(|it| !it.is_workshop() && it.plan().is_none());
            for (item, stock) in store.stocks() {
                if stock.upkeep > Rate::ZERO || plain.is_some_and(|it| it.want(item) > 0) {
                    consumers
                        .entry((item, store.faction()))
                        .or_default()
                        .push((store.id(), stock.upkeep));
                }
            }
        }
        consumers
    }

    fn at_shelves(&mut self) -> Vec<Weighed> {
        let mut found = Vec::new();
        for ((item, faction), stores) in self.consumers() {
            let lack_of =
                |store| self.survey.lacks.get(&(item, store)).copied().unwrap_or_default();
            let lack: Lack = stores.iter().map(|&(store, _)| lack_of(store)).sum();
            let empty = share(lack.samples, self.survey.samples * stores.len() as u64);
            let worst = stores
                .iter()
                .rev()
                .map(|&(store, _)| store)
                .max_by_key(|&store| lack_of(store).samples);
            let Some(store) =
                worst.filter(|_| empty >= NOTABLE && !lack.is_over(self.survey.samples))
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
            let finding =
                self.why_lacking(&Demand { item, faction, store, lack, batch: 1, appetite });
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
                Cause::NoRoom if finding.clauses.len() == 2 => {
                    (OF_NO_SHORTAGE * idle, format!("no more {name} is needed"))
                }
                _ => (idle, self.shortage(item, idle)),
            };
            found.push((gravity, finding.told(Some(shortage))));
        }
        found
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
            let economy = self.world.economy();
            let stands_still =
                |store| economy.and_then(|it| it.workplace(store)?.own_standstill()).is_some();
            // One that is being built has had all that it waited for.
            if stage.members.iter().any(|&(_, store, _)| stands_still(store))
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
            let gatherers = self.gatherers(item, None);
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
            (is_the_end && full >= MOSTLY)
                .then(|| (0.0, finding.told(Some(format!("no more {name} is needed")))))
        });
        found.collect()
    }
}
