//! Tickets that are taken and dropped with nothing to show for them.

use std::collections::BTreeMap;

use thorp_core::{AgentId, EventKind, Interrupt, ItemId, Meter, NodeId, Rate, View};

use super::{Fault, outlook::Outlook, step::Step};

/// Demands a cause that the rules give for each ticket that is dropped in a liveness phase.
#[derive(Debug, Default)]
pub(super) struct Churn {
    /// The tickets that each agent has dropped for meals, since it last ate or moved goods.
    dropped_for_meals: BTreeMap<AgentId, u32>,
    /// Those that it has dropped at stores, since anyone last moved, made or used goods.
    dropped_at_stores: BTreeMap<AgentId, u32>,
}

/// A meal can be lost to upkeep, to a starving agent or to a zone, but not again and again. One that
/// the starving take in the tick in which it is found does not count, as the rules set that no end.
const MOST_DROPPED_FOR_MEALS: u32 = 8;

/// A load that waits for room is dropped for work, and that work may then be gone.
const MOST_DROPPED_AT_STORES: u32 = 4;

impl Churn {
    pub(super) fn watch(&mut self, step: Step<'_>) -> Vec<Fault> {
        let mut faults = Vec::new();
        // Those that were issued in this step.
        let mut nodes = BTreeMap::new();
        for event in step.events {
            match event.kind {
                EventKind::JobAssigned { agent, node, .. } => drop(nodes.insert(agent, node)),
                EventKind::JobInterrupted { agent, cause, .. } => {
                    let [old, new] = [step.before, step.after]
                        .map(|view| Outlook::new(view.agent(agent).expect("nobody is removed")));
                    let node = nodes.get(&agent).copied().unwrap_or(old.agent.node());
                    if !self.is_excused(step, (&old, &new), node, cause) {
                        faults.push(Fault::Dropped(agent, cause));
                    }
                }
                _ => {}
            }
        }
        self.dropped_for_meals.retain(|&id, _| !step.feeds(id) && !step.has_goods_moved_by(id));
        let ledgers = |view: View<'_>| {
            Vec::from_iter(ItemId::first(view.items().len()).map(|it| view.ledger(it)))
        };
        if ledgers(step.before) != ledgers(step.after)
            || step.after.agents().any(|it| step.has_goods_moved_by(it.id()))
        {
            self.dropped_at_stores.clear();
        }
        faults
    }

    /// What it set out for may have gone at any time on its way, but not again and again with nothing done.
    fn is_overtaken(&mut self, agent: AgentId) -> bool {
        let dropped = self.dropped_at_stores.entry(agent).or_default();
        *dropped += 1;
        *dropped <= MOST_DROPPED_AT_STORES
    }

    fn is_excused(
        &mut self,
        step: Step<'_>,
        (old, new): (&Outlook<'_>, &Outlook<'_>),
        node: Option<NodeId>,
        cause: Interrupt,
    ) -> bool {
        let id = new.agent.id();
        match cause {
            Interrupt::Death => !new.agent.is_alive(),
            Interrupt::Immobilized => {
                (new.pace == Rate::ZERO && old.pace > Rate::ZERO) || step.changes_buffs_of(id)
            }
            Interrupt::HandOff => step.has(|kind| match kind {
                EventKind::JobAssigned { agent, node: taken, .. } if taken == node => {
                    step.after.agent(agent).is_some_and(|it| it.priority() > new.agent.priority())
                }
                _ => false,
            }),
            Interrupt::Depleted | Interrupt::NoRoom | Interrupt::TargetMet
                if node.is_none() && step.after.economy().is_some() =>
            {
                self.is_overtaken(id)
            }
            // A porter finds out only as it loads that an earlier painting has cut off its goal.
            Interrupt::Unreachable => {
                step.has(|kind| kind.name() == "painted")
                    || (old.agent.haul().is_some() && step.has_goods_moved_by(id))
            }
            Interrupt::Depleted => node.is_some_and(|id| {
                let nodes = [step.before, step.after].map(|view| view.node(id));
                nodes.into_iter().flatten().any(|node| node.free() == 0)
                    || step.has_meal_at(id)
                    || step.has_ticket_for(id)
            }),
            // It has tired since it took the ticket, which a far node can make it do each time.
            Interrupt::Need if !old.agent.is_recovering() && old.is_low(Meter::Energy) => true,
            Interrupt::Need if step.feeds(id) || step.changes_buffs_of(id) => true,
            Interrupt::Need if !new.agent.is_alive() => true,
            Interrupt::Need => {
                let dropped = self.dropped_for_meals.entry(id).or_default();
                let is_lost_at_once =
                    !new.holds_meal() && step.sites_taken_by_the_starving().next().is_some();
                *dropped += u32::from(!is_lost_at_once);
                new.agent.is_hungry() && *dropped <= MOST_DROPPED_FOR_MEALS
            }
            // The rest take a command or a policy.
            _ => false,
        }
    }
}
