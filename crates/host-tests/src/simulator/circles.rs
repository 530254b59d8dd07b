//! Goods that go round in circles.
//!
//! While an item is only hauled, each new ticket moves units to where they are wanted more. So the
//! stores can never be bound to end up as they were bound to before, and hauling ends.

use std::collections::{BTreeMap, HashSet};

use thorp_core::{EventKind, ItemId, Ledger, View, economy};

use super::{Fault, step::Step};
use crate::economy::{own_events, places};

/// For each item, how it was to be shared out after each new haul since anything else befell it.
#[derive(Debug, Default)]
pub(super) struct Circles(BTreeMap<ItemId, HashSet<Vec<u32>>>);

impl Circles {
    pub(super) fn watch(&mut self, step: Step<'_>) -> Vec<Fault> {
        let mut faults = Vec::new();
        for item in ItemId::first(step.after.economy().map_or(0, |_| step.after.items().len())) {
            let seen = self.0.entry(item).or_default();
            let porter = step.events.iter().find_map(|event| match event.kind {
                EventKind::JobAssigned { agent, item: own, .. } if own == item => {
                    is_hauling(step, agent).then_some(agent)
                }
                _ => None,
            });
            if !is_only_hauled(step, item) {
                seen.clear();
            } else if let Some(porter) = porter
                && !seen.insert(shares(step.after, item))
            {
                faults.push(Fault::HaulingInCircles(porter));
            }
        }
        faults
    }
}

/// Whether the ticket that the agent took in this step is a haul.
fn is_hauling(step: Step<'_>, id: thorp_core::AgentId) -> bool {
    step.after.agent(id).is_some_and(|it| it.haul().is_some())
        || own_events(step.events)
            .any(|it| matches!(it, economy::Event::PickedUp { agent, .. } if agent == id))
}

fn is_only_hauled(step: Step<'_>, item: ItemId) -> bool {
    let books = |it: Ledger| [it.added, it.eaten, it.withdrawn, it.lost];
    let [old, new] = [step.before, step.after].map(|view| view.ledger(item).map(books));
    let is_upset = step.has(|kind| match kind {
        EventKind::JobInterrupted { item: own, .. } | EventKind::JobProgress { item: own, .. } => {
            own == item
        }
        _ => false,
    });
    let is_stray = step
        .after
        .agents()
        .any(|it| it.load().is_some_and(|it| it.0 == item) && it.store().is_none());
    let is_held = step.after.stores().any(|store| store.stock(item).held > 0);
    let is_worked =
        own_events(step.events).any(|it| !matches!(it, economy::Event::PickedUp { .. }));
    old == new && !is_upset && !is_stray && !is_held && !is_worked
}

/// What each store will have when the tickets under way are done.
fn shares(view: View<'_>, item: ItemId) -> Vec<u32> {
    let share = |place: economy::Workplace<'_>| {
        let stock = place.store().stock(item);
        stock.amount + stock.reserved - place.outgoing(item)
    };
    places(view).map(share).collect()
}
