//! The most that recipes can give together, as linear programs.

use std::collections::{BTreeMap, BTreeSet};

use microlp::{ComparisonOp, OptimizationDirection, Problem, Solution, Variable};
use thorp_core::{ItemId, KindKey, Meter, NodeKey, Stat, Value, economy::RecipeId};

use super::{Adviser, size};
use crate::{living::minute, scenario::things::NodePlan, text::quoted};

/// Below this, a result of the solver counts as nothing.
const NEGLIGIBLE: f64 = 1e-6;

/// Flows that make and use goods, of which nothing can be used that is not there.
struct Balance {
    problem: Problem,
    /// For each item, what each flow adds to it.
    terms: BTreeMap<ItemId, Vec<(Variable, f64)>>,
}

impl Balance {
    fn new() -> Self {
        Self { problem: Problem::new(OptimizationDirection::Maximize), terms: BTreeMap::new() }
    }

    fn add_flow(
        &mut self,
        worth: f64,
        most: f64,
        gains: impl IntoIterator<Item = (ItemId, f64)>,
    ) -> Variable {
        let flow = self.problem.add_var(worth, (0.0, most));
        gains
            .into_iter()
            .for_each(|(item, gain)| self.terms.entry(item).or_default().push((flow, gain)));
        flow
    }

    /// `None` if there is no limit to it.
    fn solve(mut self) -> Option<Solution> {
        for terms in self.terms.values() {
            self.problem.add_constraint(terms, ComparisonOp::Ge, 0.0);
        }
        self.problem.solve().ok()?.into_solution().ok()
    }
}

/// Units a tick.
fn growth(node: &NodePlan) -> Option<f64> {
    let Value::Duration(regrow) = node.spec.get(NodeKey::Regrow) else { return None };
    Some(1.0 / f64::from(regrow.0))
}

impl Adviser<'_> {
    fn gains(&self, id: RecipeId) -> BTreeMap<ItemId, f64> {
        let recipe = self.economy().recipe(id);
        recipe
            .inputs
            .iter()
            .chain(&recipe.outputs)
            .map(|&(item, _)| (item, recipe.gain(item)))
            .collect()
    }

    /// A recipe with no inputs, such as a well's, is meant to make goods from nothing.
    pub(super) fn on_loops(&self) {
        let recipe = |id| self.economy().recipe(id);
        let mut looped = BTreeSet::from_iter(RecipeId::first(self.economy().recipes.len()));
        let feeds = |from, to| recipe(to).inputs.iter().any(|&(item, _)| recipe(from).makes(item));
        while let Some(&outside) = looped.iter().find(|&&id| {
            !looped.iter().any(|&other| feeds(other, id))
                || !looped.iter().any(|&other| feeds(id, other))
        }) {
            looped.remove(&outside);
        }
        // No item may be lost on the way round, and the worth is what is left over.
        let mut balance = Balance::new();
        let flows = Vec::from_iter(
            looped.iter().map(|&id| (id, balance.add_flow(0.0, 1.0, self.gains(id)))),
        );
        let items = Vec::from_iter(balance.terms.keys().copied());
        let left = items
            .into_iter()
            .map(|item| (item, balance.add_flow(1.0, f64::INFINITY, [(item, -1.0)])));
        let left = Vec::from_iter(left);
        let Some(best) = balance.solve() else { return };
        let is_used = |flow: Variable| best.var_value(flow) > NEGLIGIBLE;
        let recipes = Vec::from_iter(flows.iter().filter(|it| is_used(it.1)).map(|it| it.0));
        if let (Some(&(item, _)), Some(first)) =
            (left.iter().find(|it| is_used(it.1)), recipes.first())
        {
            let names = Vec::from_iter(recipes.iter().map(|&id| quoted(self.names.of_recipe(id))));
            let problem = format_args!(
                "recipes make goods from nothing in a loop: a round of {} uses nothing up, and leaves more {}",
                names.join(" and "),
                quoted(self.names.of_item(item))
            );
            self.source.warn(&self.economy().recipes[first.index()].0, problem);
        }
    }

    /// The most batches of each recipe in a tick, with every place at every workshop filled.
    fn most_batches(&self) -> BTreeMap<RecipeId, f64> {
        let may_rise = self.stats_raised.contains(&Stat::Productivity)
            || self
                .agents()
                .flat_map(|it| &it.plan.stats)
                .any(|&(stat, _)| stat == Stat::Productivity);
        let productivities =
            self.plan.tables.kinds.iter().map(|(_, kind)| size(kind.get(KindKey::Productivity)));
        let productivity = productivities.fold(0.0, f64::max);
        let mut most = BTreeMap::new();
        for stores in &self.plan.things.stores {
            let workers =
                f64::from(stores.placement.count()) * f64::from(stores.plan.workers.unwrap_or(1));
            for &id in &stores.plan.recipes {
                *most.entry(id).or_default() +=
                    workers * productivity / f64::from(self.economy().recipe(id).time.0);
            }
        }
        // There is no telling how many more there will be, or how fast.
        let may_change = may_rise || self.economy_commands().next().is_some();
        let unlimited =
            self.planned_recipes().chain(self.recipes_in_use().into_iter().filter(|_| may_change));
        most.extend(unlimited.map(|id| (id, f64::INFINITY)));
        most
    }

    /// The most of a meter that regrowing nodes and workshops give in a tick. `None` if no food is
    /// meant to last, or if there is no limit.
    pub(super) fn lasting_food(&self, meter: Meter) -> Option<f64> {
        let mut grown = BTreeMap::<ItemId, f64>::new();
        for (nodes, growth) in
            self.plan.things.nodes.iter().filter_map(|it| Some((it, growth(&it.plan)?)))
        {
            *grown.entry(nodes.plan.item).or_default() +=
                growth * f64::from(nodes.placement.count());
        }
        let planned =
            self.plans().flat_map(|(_, _, plan)| &plan.node).filter(|node| growth(node).is_some());
        grown.extend(planned.map(|node| (node.item, f64::INFINITY)));
        let is_food_grown = grown.keys().any(|&item| self.food(item, meter).is_some());

        // By the minute, since the solver takes a tick's flows for rounding.
        let (mut balance, minute) = (Balance::new(), minute(self.plan.frame.time));
        for (item, growth) in grown {
            balance.add_flow(0.0, growth * minute, [(item, 1.0)]);
        }
        for (id, most) in self.most_batches() {
            balance.add_flow(0.0, most * minute, self.gains(id));
        }
        for item in Vec::from_iter(balance.terms.keys().copied()) {
            if let Some(food) = self.food(item, meter) {
                balance.add_flow(food.effect(meter).to_f64(), f64::INFINITY, [(item, -1.0)]);
            }
        }
        let best = balance.solve()?.objective();
        (is_food_grown || best > NEGLIGIBLE).then_some(best.max(0.0) / minute)
    }
}
