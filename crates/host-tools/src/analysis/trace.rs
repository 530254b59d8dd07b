//! Following a shortage upstream, from workshop to workshop.
//!
//! In a steady chain, the stage that limits it is the one that neither lacks inputs nor room. So the
//! trace goes on while a stage lacks something, and ends at the first that does not.

use thorp_core::{
    Agent, Faction, ItemId, JobId, Reason, StoreId, View,
    economy::{self, Outcome, Standstill},
};

use super::{
    Bottleneck, Cause, NOTABLE, Survey, Usage, may_serve,
    pools::Lack,
    samples::Samples,
    usage::Work,
    words::{self, how_long, standstill_in_the_past},
};
use crate::{
    Names, Run,
    living::minute,
    text::{counted, excerpt, grouped, quoted},
};

/// A first cause, and the clauses that lead to it from a shortage.
pub(super) struct Finding {
    pub(super) cause: Cause,
    pub(super) item: Option<ItemId>,
    store: Option<StoreId>,
    pub(super) clauses: Vec<String>,
}

impl Finding {
    pub(super) fn new(
        cause: Cause,
        item: Option<ItemId>,
        store: Option<StoreId>,
        clause: String,
    ) -> Self {
        Self { cause, item, store, clauses: vec![clause] }
    }

    pub(super) fn after(mut self, effect: String) -> Self {
        self.clauses.insert(0, effect);
        self
    }

    /// With something else that bears on its first clause.
    fn beside(mut self, other: Option<&str>) -> Self {
        other.inspect(|other| self.clauses[0] = format!("{other}, and {}", self.clauses[0]));
        self
    }

    /// `shortage` comes before a colon.
    pub(super) fn told(self, shortage: Option<String>) -> Bottleneck {
        let head = shortage.map_or_else(String::new, |shortage| shortage + ": ");
        let sentence = words::sentence(&(head + &self.clauses.join(", because ")));
        Bottleneck { cause: self.cause, item: self.item, store: self.store, sentence }
    }
}

/// The workplaces that do the same work for one faction.
pub(super) struct Stage<'a> {
    /// What it is wanted for, unless it is a building site.
    pub(super) product: Option<ItemId>,
    pub(super) faction: Option<Faction>,
    pub(super) members: Vec<(Work, StoreId, &'a Usage)>,
}

impl Stage<'_> {
    pub(super) fn usage(&self) -> Usage {
        self.members.iter().map(|&(_, _, usage)| usage).sum()
    }

    pub(super) fn stores(&self) -> Vec<StoreId> {
        let mut stores = Vec::from_iter(self.members.iter().map(|&(_, store, _)| store));
        stores.sort();
        stores.dedup();
        stores
    }

    fn worst(&self, measure: impl Fn(&Usage) -> f64) -> Option<StoreId> {
        let members = self.members.iter().rev();
        members.max_by(|a, b| measure(a.2).total_cmp(&measure(b.2))).map(|&(_, store, _)| store)
    }
}

/// Those who lack an item.
pub(super) struct Demand {
    pub(super) item: ItemId,
    pub(super) faction: Option<Faction>,
    /// Where it was worst.
    pub(super) store: StoreId,
    pub(super) lack: Lack,
    /// The units that one batch takes.
    pub(super) batch: u32,
    /// Such as "the mill can use 80", of units a minute.
    pub(super) appetite: Option<String>,
    /// Such as "the kiln took 60 log a minute".
    pub(super) rival: Option<String>,
}

pub(super) struct Tracer<'a> {
    pub(super) survey: &'a Survey,
    /// Those of the time that is judged.
    pub(super) samples: &'a Samples,
    pub(super) world: View<'a>,
    pub(super) names: &'a Names,
    /// The items whose lack has led here.
    path: Vec<ItemId>,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(survey: &'a Survey, samples: &'a Samples, run: &'a Run) -> Self {
        Self { survey, samples, world: run.world().view(), names: run.names(), path: Vec::new() }
    }

    pub(super) fn item(&self, item: ItemId) -> String {
        words::item(item, self.names)
    }

    pub(super) fn minute(&self) -> f64 {
        minute(self.world.tick_rate())
    }

    /// Each work that a store still has, with the store's faction.
    pub(super) fn works(
        &self,
    ) -> impl Iterator<Item = (Work, StoreId, &'a Usage, Option<Faction>)> {
        self.samples.works.iter().filter_map(move |(&(work, store), usage)| {
            let workplace = self.world.workplace(store).filter(|it| !it.is_cancelled())?;
            let is_over = matches!(work, Work::Plan(plan) if workplace.plan() != Some(plan));
            (!is_over).then(|| (work, store, usage, workplace.store().faction()))
        })
    }

    pub(super) fn stage(
        &self,
        product: Option<ItemId>,
        faction: Option<Faction>,
        is_meant: impl Fn(Work) -> bool,
    ) -> Stage<'a> {
        let works =
            self.works().filter(|&(work, .., own)| is_meant(work) && may_serve(own, faction));
        Stage {
            product,
            faction,
            members: works.map(|(work, store, usage, _)| (work, store, usage)).collect(),
        }
    }

    /// Whether a batch, or what a site becomes, gives the item.
    pub(super) fn yields(&self, work: Work, item: ItemId) -> bool {
        let Some(economy) = self.world.economy() else { return false };
        match work {
            Work::Recipe(recipe) => economy.recipes()[recipe.index()].outputs().of(item) > 0,
            Work::Plan(plan) => {
                let plan = &economy.plans()[plan.index()];
                matches!(plan.outcome(), Outcome::Node(own, _) if own == item)
                    || plan.recipes().any(|recipe| self.yields(Work::Recipe(recipe), item))
            }
        }
    }

    pub(super) fn makers(&self, item: ItemId, faction: Option<Faction>) -> Stage<'a> {
        self.stage(Some(item), faction, |work| {
            matches!(work, Work::Recipe(_)) && self.yields(work, item)
        })
    }

    fn label(&self, stage: &Stage<'_>) -> String {
        match (&stage.stores()[..], stage.product) {
            (&[only], Some(_)) => words::store(only, self.names),
            (&[only], None) => format!("the site of {}", words::store(only, self.names)),
            (all, Some(item)) => {
                format!("the {} workshops that make {}", grouped(all.len() as u64), self.item(item))
            }
            (all, None) => format!("the {} building sites", grouped(all.len() as u64)),
        }
    }

    /// The jobs that work at a stage.
    fn jobs_of(&self, stage: &Stage<'_>) -> Vec<JobId> {
        let Some(economy) = self.world.economy() else { return Vec::new() };
        let works = |job| {
            economy.job_recipes(job).map(Work::Recipe).chain(economy.job_plans(job).map(Work::Plan))
        };
        let is_meant =
            |&job: &JobId| works(job).any(|work| stage.members.iter().any(|it| it.0 == work));
        JobId::first(self.world.jobs().len()).filter(is_meant).collect()
    }

    /// What limits a stage. `None` if it has no member, or only waits for what is on its way.
    pub(super) fn follow(&mut self, stage: &Stage<'_>) -> Option<Finding> {
        let (usage, jobs) = (stage.usage(), self.jobs_of(stage));
        let holders = self.holders(&jobs);
        // A workshop that is busy with another recipe may still have nobody for this one.
        let busy = if holders.is_empty() { 0.0 } else { usage.busy() };
        let unmanned = usage.share_of(Standstill::NoWorker) + usage.busy() - busy;
        let mut stops = usage.standstills();
        // While its product is missed further down, a stage's lesser stops are a cause too.
        let (is_missed, ticks) = (!self.path.is_empty(), self.survey.ticks());
        let least = if is_missed { NOTABLE / 2.0 } else { NOTABLE };
        stops.retain(|&(standstill, share)| match standstill {
            Standstill::LacksInput(item) if is_missed => {
                !self.lack(stage, item).was_one_spell(ticks, share)
            }
            Standstill::LacksInput(item) => !self.lack(stage, item).is_over(ticks),

            _ => standstill != Standstill::NoWorker,
        });
        let stopped: f64 = stops.iter().map(|it| it.1).sum();
        match stops.first() {
            Some(&(standstill, share)) if stopped >= least.max(unmanned) => {
                self.stopped(stage, standstill, share)
            }
            _ if unmanned > busy => self.unmanned(stage, unmanned, &holders, &jobs),
            _ => self.busy(stage, &usage),
        }
    }

    fn stopped(
        &mut self,
        stage: &Stage<'_>,
        standstill: Standstill,
        share: f64,
    ) -> Option<Finding> {
        let store = stage.worst(|usage| usage.share_of(standstill))?;
        let what = standstill_in_the_past(standstill, stage.stores().len() > 1, self.names);
        let clause = format!("{} {what} {}", self.label(stage), how_long(share));
        let cause = match standstill {
            Standstill::LacksInput(item) => {
                return Some(self.why_lacking(&self.demand(stage, item, store))?.after(clause));
            }
            Standstill::NoRoom(item) => {
                return Some(self.why_not_cleared(item, stage.faction, store).after(clause));
            }
            Standstill::TargetMet => {
                let clause = format!(
                    "{} had met the target for {} {}",
                    self.label(stage),
                    self.targeted(stage),
                    how_long(share)
                );
                return Some(Finding::new(Cause::TargetMet, stage.product, Some(store), clause));
            }
            Standstill::Claimed => Cause::Claimed,
            _ => Cause::Paused,
        };
        Some(Finding::new(cause, stage.product, Some(store), clause))
    }

    /// The stage's outputs that have a target.
    fn targeted(&self, stage: &Stage<'_>) -> String {
        let has_target = |item| {
            self.world
                .economy()
                .and_then(|it| it.target(item, stage.faction.unwrap_or_default()))
                .is_some()
        };
        let items = ItemId::first(self.world.items().len()).filter(|&item| {
            has_target(item) && stage.members.iter().any(|it| self.yields(it.0, item))
        });
        let names = words::list(items.map(|item| self.item(item)));
        stage.product.filter(|_| names.is_empty()).map_or(names, |item| self.item(item))
    }

    fn unmanned(
        &self,
        stage: &Stage<'_>,
        share: f64,
        holders: &[Agent<'_>],
        jobs: &[JobId],
    ) -> Option<Finding> {
        let store = stage.worst(|usage| usage.share_of(Standstill::NoWorker))?;
        let clause = format!("{} had no worker", self.label(stage));
        if let Some(barrier) = self.barrier(holders, "agent with its job", store) {
            return Some(barrier.after(clause));
        }
        let is_unable = |agent: &Agent<'_>| {
            use Reason::*;
            matches!(
                agent.reason(),
                Asleep | Ordered | Unavailable | NotAutonomous | MissingPart(_)
            ) || agent.reason() == economy::Reason::OutOfReach.into()
        };
        let clause = match holders {
            [] => format!("{clause} ({})", self.why_nobody(jobs)),
            [first, ..] if holders.iter().all(is_unable) => format!(
                "{clause} {} ({}: {})",
                how_long(share),
                excerpt(&self.names.of(first.id())),
                first.reason()
            ),
            _ => format!(
                "{clause} {} ({} with the job had other things to do)",
                how_long(share),
                counted(holders.len() as u64, "agent")
            ),
        };
        Some(Finding::new(Cause::NoWorker, stage.product, Some(store), clause))
    }

    fn busy(&self, stage: &Stage<'_>, usage: &Usage) -> Option<Finding> {
        let was = if stage.stores().len() > 1 { "were" } else { "was" };
        let crew = match usage.staffing() {
            _ if let Some(recipe) = self.other_recipe(stage) => {
                format!(", mostly with the recipe {}", quoted(self.names.of_recipe(recipe)))
            }
            _ if let share @ NOTABLE.. = usage.share_of(Standstill::NoWorker) => {
                format!(", and had no worker for {:.0}%", share * 100.0)
            }
            ..0.75 => {
                format!(", with {:.0}% of the places for workers filled", usage.staffing() * 100.0)
            }
            _ => String::new(),
        };
        let clause = format!("{} {was} busy {}{crew}", self.label(stage), how_long(usage.busy()));
        Some(Finding::new(Cause::Busy, stage.product, Some(stage.worst(Usage::busy)?), clause))
    }

    fn lack(&self, stage: &Stage<'_>, item: ItemId) -> Lack {
        stage
            .stores()
            .into_iter()
            .filter_map(|store| self.samples.lacks.get(&(item, store)))
            .copied()
            .sum()
    }

    fn demand(&self, stage: &Stage<'_>, item: ItemId, store: StoreId) -> Demand {
        let uses = stage.members.iter().filter_map(|&(work, store, _)| {
            let (economy, Work::Recipe(recipe)) = (self.world.economy()?, work) else {
                return None;
            };
            let (recipe, workers) =
                (economy.recipe(recipe)?, economy.workplace(store)?.most_workers());
            let units = recipe.inputs().of(item);
            Some((
                units,
                f64::from(units) * f64::from(workers) * self.minute() / f64::from(recipe.time().0),
            ))
        });
        let (batch, most) =
            uses.fold((0, 0.0), |(batch, sum), (units, rate)| (batch.max(units), sum + rate));
        let rival = self.rival_for(item, stage);
        let appetite = (most > 0.0 && rival.is_none())
            .then(|| format!("{} can use {}", self.label(stage), words::figure(most)));
        Demand {
            item,
            faction: stage.faction,
            store,
            lack: self.lack(stage, item),
            batch,
            appetite,
            rival,
        }
    }

    /// `None` if it only waits for what is on its way.
    pub(super) fn why_lacking(&mut self, demand: &Demand) -> Option<Finding> {
        let (item, lack) = (demand.item, demand.lack);
        if self.path.contains(&item) {
            let clause = format!("it takes {} to make any", self.item(item));
            return Some(Finding::new(Cause::Loop, Some(item), Some(demand.store), clause));
        } else if lack.mostly(lack.piled_up) || self.is_cut_off(demand.store) {
            return self.why_not_brought(demand);
        } else if lack.mostly(lack.elsewhere)
            && let Some(finding) = self.why_never_brought(demand)
        {
            return Some(finding);
        }
        self.path.push(item);
        let upstream = self.why_too_little(demand);
        self.path.pop();
        let withheld = |cause, why| {
            Some(Finding::new(cause, Some(item), None, format!("the {} {why}", self.item(item))))
        };
        let is_spent = upstream.as_ref().is_none_or(|it| {
            it.item == Some(item)
                && matches!(it.cause, Cause::NoSource | Cause::RanOut | Cause::TargetMet)
        });
        match upstream {
            _ if is_spent && lack.mostly(lack.claimed) => {
                withheld(Cause::Claimed, "lay in a store that is claimed")
            }
            _ if is_spent && lack.mostly(lack.kept) => {
                withheld(Cause::Want, "lay in a store that wants it itself, at no lower a priority")
            }
            Some(finding) if finding.cause == Cause::NoSource && is_spent => {
                self.why_stock_is_barred(demand).or(Some(finding))
            }
            Some(finding) => Some(finding.beside(demand.rival.as_deref())),
            None => self.why_not_brought(demand),
        }
    }

    /// What limits the sources of an item. `None` if they could give more.
    fn why_too_little(&mut self, demand: &Demand) -> Option<Finding> {
        let (item, faction) = (demand.item, demand.faction);
        let (makers, flow) = (self.makers(item, faction), self.survey.flows().of(item));
        let has_nodes = self.world.nodes().any(|node| node.item() == item);
        if !makers.members.is_empty() && flow.made >= flow.gathered {
            let is_backed_up = makers
                .usage()
                .standstills()
                .first()
                .is_some_and(|&it| it.0 == Standstill::NoRoom(item) && it.1 >= NOTABLE);
            return if is_backed_up { None } else { self.follow(&makers) };
        } else if has_nodes {
            return self.why_too_little_gathered(demand);
        }
        let sites = self
            .stage(None, faction, |work| matches!(work, Work::Plan(_)) && self.yields(work, item));
        let name = self.item(item);
        Some(match (self.follow(&sites), sites.members.first()) {
            (Some(finding), Some(&(_, site, _))) => finding.after(format!(
                "{}, which will give {name}, is not built yet",
                words::store(site, self.names)
            )),
            _ => Finding::new(Cause::NoSource, Some(item), None, format!("nothing yields {name}")),
        })
    }
}
