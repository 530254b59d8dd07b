//! Why too little comes from the nodes.

use thorp_core::{ItemId, JobId, Node, NodeKey, Reason, TurnedDown, Value};

use super::{
    Cause, NOTABLE,
    shifts::Shift,
    trace::{Demand, Finding, Tracer},
    words::{self, figure},
};
use crate::text::counted;

pub(super) fn finds_nothing(reason: Reason) -> bool {
    matches!(reason, Reason::NoOpenNode(TurnedDown::Empty | TurnedDown::NoFreeUnits))
}

pub(super) fn finds_no_room(reason: Reason) -> bool {
    matches!(reason, Reason::NoOpenNode(TurnedDown::NoStoreRoom) | Reason::AwaitingRoom)
}

impl<'a> Tracer<'a> {
    fn gathering_jobs(&self, item: ItemId) -> Vec<JobId> {
        let jobs = JobId::first(usize::MAX).zip(self.world.jobs());
        jobs.filter(|(_, job)| job.items().any(|own| own == item)).map(|(id, _)| id).collect()
    }

    pub(super) fn gatherers(&self, item: ItemId) -> Shift {
        self.samples.shifts.of(None, &self.gathering_jobs(item))
    }

    /// A node that is still full is of no use to anybody, so it is left out if others are not.
    pub(super) fn used_nodes(&self, is_meant: impl Fn(ItemId) -> bool) -> Vec<Node<'a>> {
        let nodes = self.world.nodes().filter(|node| is_meant(node.item()));
        let (used, full): (Vec<_>, _) = nodes.partition(|node| node.amount() < node.max());
        if used.is_empty() { full } else { used }
    }

    /// Units a minute.
    pub(super) fn growth(&self, node: &Node<'_>) -> f64 {
        let Value::Duration(regrow) = node.spec().get(NodeKey::Regrow) else { return 0.0 };
        self.minute() / f64::from(regrow.0)
    }

    /// Such as "the ponds grow 39 satiation a minute". `unit` starts with a space.
    pub(super) fn growth_clause(&self, nodes: &[Node<'_>], growth: f64, unit: &str) -> String {
        let (name, is_one) = (words::nodes(nodes, self.names), nodes.len() == 1);
        match growth > 0.0 {
            true => format!(
                "{name} grow{} {}{unit} a minute",
                if is_one { "s" } else { "" },
                figure(growth)
            ),
            false => format!("{name} {} not regrow", if is_one { "does" } else { "do" }),
        }
    }

    pub(super) fn ran_out(&self, item: ItemId, appetite: Option<&str>) -> Finding {
        let nodes = self.used_nodes(|own| own == item);
        let growth = nodes.iter().map(|node| self.growth(node)).sum();
        let appetite =
            appetite.filter(|_| growth > 0.0).map_or_else(String::new, |it| format!(", and {it}"));
        let clause = format!(
            "the {} ran out; {}{appetite}",
            self.item(item),
            self.growth_clause(&nodes, growth, "")
        );
        Finding::new(Cause::RanOut, Some(item), None, clause)
    }

    /// `None` if the gatherers could bring more, but have nowhere to put it.
    pub(super) fn why_too_little_gathered(&self, demand: &Demand) -> Option<Finding> {
        let (item, name) = (demand.item, self.item(demand.item));
        let jobs = self.gathering_jobs(item);
        let (gatherers, holders) =
            (self.samples.shifts.of(demand.faction, &jobs), self.holders(&jobs));
        let nodes = words::nodes(
            &Vec::from_iter(self.world.nodes().filter(|it| it.item() == item)),
            self.names,
        );
        let refusal =
            gatherers.commonest_refusal().filter(|_| gatherers.refused(|_| true) >= NOTABLE);
        let (cause, clause) = match refusal {
            _ if holders.is_empty() => {
                (Cause::NoGatherer, format!("nobody gathers {name} ({})", self.why_nobody(&jobs)))
            }
            _ if demand.lack.mostly(demand.lack.bare_nodes)
                || refusal.is_some_and(finds_nothing) =>
            {
                return Some(self.ran_out(item, demand.appetite.as_deref()));
            }
            Some(Reason::NoOpenNode(TurnedDown::Claimed)) => {
                (Cause::Claimed, format!("a player claims {nodes}"))
            }
            Some(Reason::NoOpenNode(TurnedDown::Unreachable | TurnedDown::OutOfReach)) => {
                (Cause::Unreachable, format!("the gatherers cannot get to {nodes}"))
            }
            Some(Reason::NoOpenNode(TurnedDown::TargetMet)) => {
                (Cause::TargetMet, format!("the target for {name} was met"))
            }
            Some(Reason::NoOpenNode(TurnedDown::NoWorkerSlot)) => {
                (Cause::CrowdedNodes, format!("there was no place for more gatherers at {nodes}"))
            }
            Some(_) => return self.barrier(&holders, "gatherer", demand.store),
            None => {
                let brought = figure(
                    self.survey.per_minute(&self.world, self.survey.flows().of(item).gathered),
                );
                let appetite =
                    demand.appetite.as_ref().map_or_else(String::new, |it| format!(", and {it}"));
                let gatherers = counted(holders.len() as u64, "gatherer");
                (
                    Cause::FewGatherers,
                    format!("{gatherers} brought in only {brought} {name} a minute{appetite}"),
                )
            }
        };
        Some(Finding::new(cause, Some(item), None, clause))
    }
}
