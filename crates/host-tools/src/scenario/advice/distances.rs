//! Whether agents can get to the nodes that they need.

use std::cmp::Ordering;

use thorp_core::{ItemId, JobId, Kind, KindKey, Meter, Motion, Num, Part, Point, WorldKey};

use super::{Adviser, figures::compare, is_autonomous, size};
use crate::scenario::things::AgentPlan;

/// The most pairs of a site and a group of agents that are measured, so that reading stays quick.
pub(super) const MOST_PAIRS: usize = 20_000_000;

/// The least rectangle around some points.
#[derive(Clone, Copy)]
pub(super) struct Bounds([Point; 2]);

impl Bounds {
    pub(super) fn of(points: impl Iterator<Item = Point>) -> Option<Self> {
        points.map(|at| Self([at; 2])).reduce(Self::join)
    }

    pub(super) fn join(self, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.0, other.0);
        let corner = |pick: fn(Num, Num) -> Num, p: Point, q: Point| {
            Point::new(pick(p.x, q.x), pick(p.y, q.y))
        };
        Self([corner(Num::min, a, c), corner(Num::max, b, d)])
    }

    /// None of the points is nearer to `at` than this.
    pub(super) fn gap_to(self, at: Point) -> f64 {
        let [low, high] = self.0;
        at.distance(Point::new(at.x.clamp(low.x, high.x), at.y.clamp(low.y, high.y))).to_f64()
    }
}

impl Adviser<'_> {
    /// Whether the agents go to nodes of `item`, for work or for food.
    fn has_use_for(&self, agents: &AgentPlan, item: ItemId) -> bool {
        let kind = self.kind(agents.kind);
        let eats = |meter: Meter| kind.has(meter.part()) && self.food(item, meter).is_some();
        let gathers =
            |job: JobId| self.plan.tables.jobs[job.index()].1.items().any(|own| own == item);
        is_autonomous(kind)
            && (eats(Meter::Energy) || eats(Meter::Satiation) || agents.jobs.iter().any(gathers))
    }

    /// How far from a node a kind can start, and get in range on one full meter of energy.
    fn reach(&self, kind: &Kind) -> f64 {
        let range = self.rule(WorldKey::HarvestRange).max(self.rule(WorldKey::WorkRange));
        let (walk, cost) = (self.pace(kind), kind.cost(Motion::Walking).to_f64());
        match (walk > 0.0, kind.has(Part::Energy) && cost > 0.0) {
            (false, _) => range,
            (true, false) => f64::INFINITY,
            (true, true) => range + walk * size(kind.get(KindKey::MaxEnergy)) / cost,
        }
    }

    pub(super) fn on_distances(&self) {
        let groups: Vec<_> = self
            .agents()
            .filter_map(|agents| {
                let reach = self.reach(self.kind(agents.plan.kind));
                Some((&agents.plan, Bounds::of(self.plan.points(agents))?, reach))
            })
            .collect();

        let mut pairs = 0;
        for nodes in &self.plan.things.nodes {
            // For each node that is out of everyone's reach: the gap and the reach of the nearest miss.
            let mut misses = self.entrances(nodes).filter_map(|at| {
                let mut nearest: Option<(f64, f64)> = None;
                for &(agents, bounds, reach) in &groups {
                    pairs += 1;
                    if pairs > MOST_PAIRS {
                        return None;
                    }
                    if self.has_use_for(agents, nodes.plan.item) {
                        let gap = bounds.gap_to(at);
                        if gap <= reach {
                            return None;
                        }
                        nearest = nearest
                            .filter(|&(other, its_reach)| other - its_reach < gap - reach)
                            .or(Some((gap, reach)));
                    }
                }
                let (order, gap, reach) = nearest.map(|(gap, reach)| compare(gap, reach))?;
                (order == Ordering::Greater).then_some((gap, reach))
            });
            if let Some((gap, reach)) = misses.next() {
                let which = match (1 + misses.count(), nodes.placement.count()) {
                    (_, 1) => "the node is".into(),
                    (far, all) => format!("{far} of these {all} nodes are"),
                };
                let problem = format_args!(
                    "{which} too far to reach alive without a rest: an agent that would go there starts {gap} away, and gets {reach} on a full meter of energy"
                );
                self.source.warn(&nodes.place, problem);
            }
        }
    }
}
