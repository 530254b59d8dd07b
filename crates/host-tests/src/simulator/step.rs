//! One step, as the checks of the liveness phase see it.

use thorp_core::{
    AgentId, Event, EventKind, ItemId, NodeId, Point, StoreId, Thing, View, WorldKey,
    economy::Event::{BatchBegan, BatchMade, PickedUp, SiteFinished},
};

use super::outlook::Outlook;
use crate::economy::own_events;

/// A world before and after a step, and the step's events.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub(super) before: View<'a>,
    pub(super) after: View<'a>,
    pub(super) events: &'a [Event],
}

impl<'a> Step<'a> {
    /// Each agent that is alive and signed in, before and after.
    pub(super) fn agents(&self) -> impl Iterator<Item = (Outlook<'a>, Outlook<'a>)> + use<'a> {
        let pairs = self.before.agents().zip(self.after.agents());
        let live = pairs.filter(|(_, new)| new.is_alive() && new.is_active());
        live.map(|(old, new)| (Outlook::new(old), Outlook::new(new)))
    }

    pub(super) fn has(&self, is_meant: impl Fn(EventKind) -> bool) -> bool {
        self.events.iter().any(|event| is_meant(event.kind))
    }

    pub(super) fn feeds(&self, id: AgentId) -> bool {
        self.has(|kind| matches!(kind, EventKind::Ate { agent, .. } if agent == id))
    }

    /// The range and the place of each site where a starving agent ate a unit, or began to hold one.
    pub(super) fn sites_taken_by_the_starving(&self) -> impl Iterator<Item = (WorldKey, Point)> {
        let starving = self.agents().filter(|(old, _)| old.agent.is_starving());
        starving.filter_map(|(old, new)| {
            let eaten_at = self.events.iter().find_map(|event| match event.kind {
                EventKind::Ate { agent, from, .. } if agent == new.agent.id() => from,
                _ => None,
            });
            let is_new = !old.holds_meal() || old.agent.destination() != new.agent.destination();
            let site = new.agent.node().map(Thing::from).or(new.agent.store().map(Thing::from));
            match eaten_at.or(site.filter(|_| new.holds_meal() && is_new))? {
                Thing::Node(id) => Some((WorldKey::HarvestRange, self.after.node(id)?.position())),
                Thing::Store(id) => {
                    Some((WorldKey::DepositRange, self.after.store(id)?.position()))
                }
                _ => None,
            }
        })
    }

    pub(super) fn has_meal_at(&self, site: impl Into<Thing>) -> bool {
        let site = Some(site.into());
        self.has(|kind| matches!(kind, EventKind::Ate { from, .. } if from == site))
    }

    pub(super) fn has_ticket_for(&self, id: NodeId) -> bool {
        self.has(|kind| matches!(kind, EventKind::JobAssigned { node, .. } if node == Some(id)))
    }

    /// The units of the item that were carried under the tickets that ended early.
    pub(super) fn loads_interrupted(&self, of: ItemId) -> u32 {
        let load = |event: &Event| match event.kind {
            EventKind::JobInterrupted { item, amount, .. } if item == of => amount,
            _ => 0,
        };
        self.events.iter().map(load).sum()
    }

    /// Whether a porter loaded at the store, or a batch or a site began or ended there.
    pub(super) fn has_work_at(&self, id: StoreId) -> bool {
        own_events(self.events).any(|event| match event {
            PickedUp { store, .. }
            | BatchBegan { store, .. }
            | BatchMade { store, .. }
            | SiteFinished { store, .. } => store == id,
            _ => false,
        })
    }

    /// Whether the agent gathered, loaded or delivered a unit.
    pub(super) fn has_goods_moved_by(&self, id: AgentId) -> bool {
        own_events(self.events).any(|event| matches!(event, PickedUp { agent, .. } if agent == id))
            || self.has(|kind| match kind {
                EventKind::JobProgress { agent, .. } | EventKind::JobDelivered { agent, .. } => {
                    agent == id
                }
                _ => false,
            })
    }

    /// Whether the agent's stats may have been other than they are before and after.
    pub(super) fn changes_buffs_of(&self, id: AgentId) -> bool {
        self.has(|kind| {
            matches!(kind, EventKind::BuffBegan { agent, .. } | EventKind::BuffEnded { agent, .. } if agent == id)
        })
    }
}
