//! The economy worked out the slow and plain way, from the manual and the plain views.
//!
//! Each shelf must change by just what the events tell of, each ticket must end once, and what a store has
//! set aside must be what the tickets under way own. A world with no needs and no growth must come to rest
//! once commands stop, with nothing left that anyone could haul, make or build.

mod auditor;
mod examiner;
mod hauls;
mod stock;
mod tickets;
mod work;

pub use auditor::Auditor;
pub use examiner::{Examined, Examiner};
pub use hauls::{Offer, offers};
pub use tickets::{Ending, Stage};
pub use work::workplaces_with_work;

pub(crate) use stock::is_target_met;

use thorp_core::{
    Agent, Event, EventKind, Store, StoreId, View,
    economy::{self, Economy, Workplace},
};

/// The economy's own events among these.
pub fn own_events(events: &[Event]) -> impl Iterator<Item = economy::Event> + Clone {
    events.iter().filter_map(|event| own_event(event.kind))
}

fn own_event(kind: EventKind) -> Option<economy::Event> {
    if let EventKind::Extension(own) = kind { own.try_into().ok() } else { None }
}

fn economy_of(view: View<'_>) -> Economy<'_> {
    view.economy().expect("a world with an economy")
}

/// Every store, with what it is to the economy.
pub(crate) fn places(view: View<'_>) -> impl Iterator<Item = Workplace<'_>> {
    let economy = economy_of(view);
    view.stores().filter_map(move |store| economy.workplace(store.id()))
}

/// Whether the store is a building site, cancelled or not.
pub fn is_site(view: View<'_>, store: StoreId) -> bool {
    view.workplace(store).is_some_and(|it| it.plan().is_some())
}

/// Whether the agent may put the item in the store, given room. It is so for any world.
pub fn takes(view: View<'_>, store: StoreId, item: thorp_core::ItemId) -> bool {
    let Some(place) = view.workplace(store) else { return true };
    let is_needed = || place.want(item) > 0 || stock::most_input(view, &place, item) > 0;
    stock::is_plain(&place) || (place.most_workers() > 0 && !place.is_cancelled() && is_needed())
}

/// Whether the store is the agent's to use and within the work radius, and nobody claims it.
fn may_use(agent: &Agent<'_>, store: &Store<'_>) -> bool {
    let entrance = crate::terrain::reach::entrance(agent.world(), store.position())
        .unwrap_or(store.position());
    economy_of(agent.world())
        .work_radius()
        .is_none_or(|radius| agent.position().is_within(radius, entrance))
        && store.claims().is_empty()
        && store.faction().is_none_or(|own| own == agent.faction())
}
