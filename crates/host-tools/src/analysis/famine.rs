//! Why villagers go hungry.

use thorp_core::{Agent, ItemId, Part, Point};

use super::{
    Bottleneck, Cause,
    hunger::{Hunger, nourishment},
    may_serve,
    trace::{Finding, Tracer},
    words::{self, figure},
};
use crate::text::excerpt;

impl Tracer<'_> {
    pub(super) fn at_hunger(&mut self, hunger: &Hunger) -> Option<Bottleneck> {
        let world = self.world;
        let worth = |item| nourishment(&world, item, hunger.meter);
        if hunger.demand == 0.0 {
            return None;
        } else if !hunger.has_food_run_out() {
            let victim = world.agent(hunger.victim.filter(|_| hunger.have_agents_starved())?)?;
            return self.why_unfed(&victim, |item| worth(item).is_some());
        }
        let eaten = |item| self.survey.flows().of(item).eaten as f64 * worth(item).unwrap_or(0.0);
        let mut foods = Vec::from_iter(
            ItemId::first(world.items().len()).filter(|&item| worth(item).is_some()),
        );
        foods.sort_by(|&a, &b| eaten(b).total_cmp(&eaten(a)));
        for &food in &foods {
            if let Some(finding) = self.follow(&self.makers(food, None)) {
                let shortage = format!("no {}", self.item(food));
                return Some(
                    finding.after("the villagers went hungry".into()).told(Some(shortage)),
                );
            }
        }
        self.food_balance(hunger, foods)
    }

    /// For a world that lives on what grows. `foods` has the most eaten first.
    fn food_balance(&self, hunger: &Hunger, mut foods: Vec<ItemId>) -> Option<Bottleneck> {
        let worth = |item| nourishment(&self.world, item, hunger.meter).unwrap_or(0.0);
        let nodes = self.used_nodes(|item| foods.contains(&item));
        let growth: f64 = nodes.iter().map(|node| self.growth(node) * worth(node.item())).sum();
        let upkeep: f64 = foods.iter().map(|&item| self.withdrawn(item) * worth(item)).sum();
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

    /// For one who starved while others had food.
    fn why_unfed(
        &self,
        victim: &Agent<'_>,
        is_food: impl Fn(ItemId) -> bool,
    ) -> Option<Bottleneck> {
        let nodes = self.world.nodes().filter(|node| node.amount() > 0 && is_food(node.item()));
        let nodes = nodes.map(|node| (node.position(), node.claims().is_empty(), true));
        let stores = self
            .world
            .stores()
            .filter(|it| it.stocks().any(|(item, stock)| stock.amount > 0 && is_food(item)));
        let stores = stores.map(|it| {
            (it.position(), it.claims().is_empty(), may_serve(Some(victim.faction()), it.faction()))
        });
        let mut sites: Vec<(Point, bool, bool)> = nodes.chain(stores).collect();
        let region = self.region_of_site(victim.position());
        let mut is_none_left = |keep: &dyn Fn(&(Point, bool, bool)) -> bool| {
            sites.retain(keep);
            sites.is_empty()
        };
        let (cause, why) = if is_none_left(&|&(_, _, is_own)| is_own) {
            (Cause::OtherFaction, format!("none of it was for faction {}", victim.faction().0))
        } else if is_none_left(&|&(_, is_unclaimed, _)| is_unclaimed) {
            (Cause::Claimed, "all of it was claimed".into())
        } else if !victim.has(Part::Movement)
            || is_none_left(&|&(at, ..)| self.region_of_site(at) == region)
        {
            (Cause::Unreachable, "it could not get to any".into())
        } else {
            let nearest = sites.iter().map(|&(at, ..)| at.distance(victim.position())).min()?;
            (Cause::Unreachable, format!("the nearest was {} away", figure(nearest.to_f64())))
        };
        let clause =
            format!("there was food, but {} starved; {why}", excerpt(&self.names.of(victim.id())));
        Some(Finding::new(cause, None, None, clause).told(None))
    }
}
