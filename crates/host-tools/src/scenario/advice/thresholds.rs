//! Whether `low` and `hungry` leave an agent the time to act.

use std::{cmp::Ordering, collections::BTreeMap};

use thorp_core::{
    Command, JobId, KindId, KindKey, Meter, Motion, Part, Point, RuleKey, Stat, WorldKey,
};

use super::{
    Adviser,
    distances::{Bounds, MOST_PAIRS},
    figures::compare,
    gains_by_resting, is_autonomous, living_cost, size,
};
use crate::{
    scenario::things::{AgentPlan, Entry},
    text::excerpt,
};

const RESTING_STATS: [Stat; 2] = [Stat::Rest, Stat::RestMultiplier];
const STARVING_STATS: [Stat; 3] = [Stat::MaxHealth, Stat::ActiveHealth, Stat::SatiationRate];

impl Adviser<'_> {
    /// The first group of each kind that looks after itself, by rules that no command changes.
    fn settled_kinds(&self) -> BTreeMap<KindId, &Entry<AgentPlan>> {
        let mut kinds = BTreeMap::new();
        for agents in self.agents().filter(|agents| is_autonomous(self.kind(agents.plan.kind))) {
            kinds.entry(agents.plan.kind).or_insert(agents);
        }
        for command in self.commands() {
            match command {
                Command::SetRule { key: RuleKey::Kind(kind, _), .. } => _ = kinds.remove(kind),
                Command::SetRule { key: RuleKey::World(_), .. } => kinds.clear(),
                _ => {}
            }
        }
        kinds
    }

    /// Whether a buff, or a stat of their own, may make one of `stats` higher than their kind's.
    fn may_have_more(&self, agents: &AgentPlan, stats: &[Stat]) -> bool {
        agents.stats.iter().any(|(own, _)| stats.contains(own))
            || stats.iter().any(|stat| self.stats_raised.contains(stat))
    }

    pub(super) fn may_rest_better(&self, agents: &AgentPlan) -> bool {
        self.may_have_more(agents, &RESTING_STATS)
    }

    /// An agent dies in the tick that empties its meter. One tick may take it below `low`, and it
    /// pays for the next before it gains by a meal or a rest.
    pub(super) fn on_late_rest(&self) {
        let has_food = self.items_served().any(|item| self.food(item, Meter::Energy).is_some());
        for id in self.settled_kinds().into_keys() {
            let kind = self.kind(id);
            let cost = |motion| kind.cost(motion).to_f64();
            let goes_about = self.pace(kind) > 0.0
                && (size(kind.get(KindKey::WanderRadius)) > 0.0
                    || kind.has(Part::Work)
                    || living_cost(kind, Meter::Satiation) > 0.0);
            let first =
                cost(Motion::Idle).max(if goes_about { cost(Motion::Walking) } else { 0.0 });
            let second = cost(Motion::Resting).max(if has_food { cost(Motion::Idle) } else { 0.0 });
            if kind.has(Part::Energy)
                && first > 0.0
                && let (Ordering::Less | Ordering::Equal, low, spent) =
                    compare(size(kind.get(KindKey::Low)), first + second)
            {
                let problem = format_args!(
                    "`low` is too low to act on in time: it is {low}, and a `{}` can spend {spent} energy before it rests or eats, so it dies of exhaustion",
                    excerpt(self.names.of_kind(id)),
                );
                self.source.warn(&self.plan.tables.kinds[id.index()].0, problem);
            }
        }
    }

    /// A regeneration pass charges a whole interval of starving to one whom it has just emptied.
    pub(super) fn on_deadly_hunger(&self) {
        let interval = self.rule(WorldKey::RegenInterval);
        let damage = self.rule(WorldKey::StarvingDamage) * interval;
        for (id, agents) in self.settled_kinds() {
            let kind = self.kind(id);
            let loss = living_cost(kind, Meter::Satiation) * interval;
            if kind.has(Part::Health)
                && loss > 0.0
                && !self.may_have_more(&agents.plan, &STARVING_STATS)
                && compare(damage, size(kind.get(KindKey::MaxHealth))).0.is_ge()
                && let (Ordering::Less | Ordering::Equal, hungry, loss) =
                    compare(size(kind.get(KindKey::Hungry)), loss)
            {
                let problem = format_args!(
                    "`hungry` is too low to act on in time: it is {hungry}, a `{}` loses {loss} satiation in one regen_interval, and starving for as long kills it",
                    excerpt(self.names.of_kind(id)),
                );
                self.source.warn(&self.plan.tables.kinds[id.index()].0, problem);
            }
        }
    }

    /// The ticks for which one of them can walk from the start of its need, if that has an end.
    fn ticks_to_spare(&self, agents: &AgentPlan, meter: Meter) -> Option<f64> {
        let kind = self.kind(agents.kind);
        let cost = living_cost(kind, meter);
        let has_food = agents.pockets.iter().any(|&(item, _)| self.food(item, meter).is_some());
        if cost == 0.0 || has_food || self.may_have_more(agents, &[Stat::Speed]) {
            return None;
        }
        if meter == Meter::Energy {
            let (low, cost) = (size(kind.get(KindKey::Low)), kind.cost(Motion::Walking).to_f64());
            let must_eat = !gains_by_resting(kind) && !self.may_rest_better(agents);
            return (must_eat && cost > 0.0).then(|| low / cost);
        }
        let damage = self.rule(WorldKey::StarvingDamage) - size(kind.get(KindKey::ActiveHealth));
        let can_starve =
            kind.has(Part::Health) && damage > 0.0 && !self.may_have_more(agents, &STARVING_STATS);
        can_starve.then(|| {
            size(kind.get(KindKey::Hungry)) / cost + size(kind.get(KindKey::MaxHealth)) / damage
        })
    }

    /// Each node and store that may have food for `meter`, with the range to eat from it.
    fn food_sites(&self, meter: Meter) -> Vec<(Point, f64)> {
        let (things, is_food) = (&self.plan.things, |item| self.food(item, meter).is_some());
        let nodes = things.nodes.iter().filter(|nodes| is_food(nodes.plan.item));
        let nodes = nodes.flat_map(|nodes| self.entrances(nodes));
        let stores = things.stores.iter();
        let stores = stores.filter(|stores| stores.plan.shelves.iter().any(|it| is_food(it.item)));
        let stores = stores.flat_map(|stores| self.entrances(stores));
        let [at_node, at_store] =
            [WorldKey::HarvestRange, WorldKey::DepositRange].map(|key| self.rule(key));
        nodes.map(|at| (at, at_node)).chain(stores.map(|at| (at, at_store))).collect()
    }

    /// Around the nodes of each job that has any.
    fn workplaces(&self) -> BTreeMap<JobId, Bounds> {
        let mut of_items = BTreeMap::new();
        for nodes in &self.plan.things.nodes {
            if let Some(bounds) = Bounds::of(self.entrances(nodes)) {
                let all = of_items.entry(nodes.plan.item).or_insert(bounds);
                *all = all.join(bounds);
            }
        }
        let jobs = JobId::first(usize::MAX).zip(&self.plan.tables.jobs);
        jobs.filter_map(|(id, (_, job))| {
            let bounds = job.items().filter_map(|item| of_items.get(&item).copied());
            Some((id, bounds.reduce(Bounds::join)?))
        })
        .collect()
    }

    /// Agents who set out for food at their threshold, from their work or their home, and die on
    /// the way. Each figure is taken in their favour.
    pub(super) fn on_late_meals(&self, meter: Meter) {
        let may_help = |command: &Command| {
            use Command::*;
            matches!(
                command,
                SpawnNode { .. }
                    | SpawnStore { .. }
                    | SetCapacity { .. }
                    | SetStat { .. }
                    | Give { .. }
            )
        };
        if self.commands().any(may_help) || self.plans().next().is_some() {
            return;
        }
        let (sites, workplaces) = (self.food_sites(meter), self.workplaces());
        let mut kinds = self.settled_kinds();
        for agents in self.agents().take(MOST_PAIRS / sites.len().max(1)) {
            let (id, kind) = (agents.plan.kind, self.kind(agents.plan.kind));
            let ticks = self.ticks_to_spare(&agents.plan, meter);
            let Some(ticks) = ticks.filter(|_| kinds.contains_key(&id) && self.pace(kind) > 0.0)
            else {
                continue;
            };
            let job = agents.plan.jobs.iter().next().filter(|_| kind.has(Part::Work));
            // There is no telling where such a one is when it sets out.
            if agents.plan.has_several_jobs()
                || job.is_some_and(|job| !self.job(job).is_gathering())
            {
                continue;
            }
            let (bounds, leeway) = match job.and_then(|job| workplaces.get(&job)) {
                Some(&bounds) => (Some(bounds), self.rule(WorldKey::WorkRange)),
                None => {
                    (Bounds::of(self.plan.points(agents)), size(kind.get(KindKey::WanderRadius)))
                }
            };
            let Some(bounds) = bounds else { continue };
            let walks = sites.iter().map(|&(at, range)| bounds.gap_to(at) - leeway - range);
            if let Some(walk) = walks.reduce(f64::min)
                && let (Ordering::Greater, walk, reach) = compare(walk, ticks * self.pace(kind))
            {
                let threshold = if meter == Meter::Energy { "low" } else { "hungry" };
                let problem = format_args!(
                    "`{threshold}` is too low to act on in time: food for {meter} is a walk of at least {walk} away, and a `{}` that sets out then dies after {reach}",
                    excerpt(self.names.of_kind(id)),
                );
                self.source.warn(&agents.place, problem);
                kinds.remove(&id);
            }
        }
    }
}
