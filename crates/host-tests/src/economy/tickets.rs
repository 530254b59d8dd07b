//! That each ticket ends in exactly one way, and owns what is reserved until then.

use std::collections::BTreeMap;

use thorp_core::{
    Agent, AgentId, Event, EventKind, Interrupt, ItemId, Phase, StoreId, TicketId, View,
    economy::{self, Trade},
};

use super::{own_event, places, stock::to_be_made};

/// Where a ticket is. It tells apart more than a [`Phase`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// On the way to a workshop.
    ToWorkshop,
    /// At work there.
    Crafting,
    /// On the way to a building site.
    ToSite,
    /// At work there.
    Building,
    /// On the way to the goods of a haul.
    Fetching,
    /// On the way on with them.
    Hauling,
    /// Gathering, delivering another load, or waiting for room.
    Other,
}

/// The stage in which a ticket ended, and its interrupt unless it was completed.
pub type Ending = (Stage, Option<Interrupt>);

/// The tickets that are under way, by the events alone. One that no view has shown yet has no stage.
#[derive(Clone, Debug, Default)]
pub(super) struct Tickets(BTreeMap<AgentId, (TicketId, Option<Stage>)>);

impl Tickets {
    /// Takes the world after a command or a step, and its events.
    pub(super) fn follow(&mut self, view: View<'_>, events: &[Event]) -> Vec<Ending> {
        let mut endings = Vec::new();
        for event in events {
            let mut end = |agent, ticket, cause| {
                let (own, stage) = self.0.remove(&agent)?;
                endings.extend(stage.map(|stage| (stage, cause)));
                Some(own == ticket)
            };
            let is_in_turn = match (event.kind, own_event(event.kind)) {
                (EventKind::JobCompleted { agent, ticket, .. }, _) => end(agent, ticket, None),
                (EventKind::JobInterrupted { agent, ticket, cause, .. }, _) => {
                    end(agent, ticket, Some(cause))
                }
                (EventKind::JobAssigned { agent, ticket, .. }, _) => {
                    Some(self.0.insert(agent, (ticket, None)).is_none())
                }
                (EventKind::JobDelivered { agent, ticket, .. }, _) => {
                    self.0.get(&agent).map(|own| own.0 == ticket)
                }
                (_, Some(economy::Event::PickedUp { agent, ticket, .. })) => {
                    let old = self.0.insert(agent, (ticket, Some(Stage::Hauling)));
                    old.map(|old| old.0 == ticket && matches!(old.1, None | Some(Stage::Fetching)))
                }
                _ => Some(true),
            };
            assert_eq!(is_in_turn, Some(true), "out of turn: {event:?}");
        }

        let shown = Vec::from_iter(view.agents().filter(Agent::is_reserved));
        let ids = shown.iter().map(|agent| (agent.id(), agent.ticket().map(|it| it.id)));
        let known = self.0.iter().map(|(&agent, &(ticket, _))| (agent, Some(ticket)));
        assert_eq!(Vec::from_iter(ids), Vec::from_iter(known), "the tickets under way");
        for (agent, (_, stage)) in shown.iter().zip(self.0.values_mut()) {
            let is_hauling = *stage == Some(Stage::Hauling) && agent.store().is_some();
            *stage = Some(if is_hauling { Stage::Hauling } else { Stage::of(agent) });
        }
        check_reservations(view, &shown);
        endings
    }
}

impl Stage {
    /// It cannot tell a haul from another delivery.
    pub(crate) fn of(agent: &Agent<'_>) -> Self {
        let job = agent.ticket().and_then(|it| it.job);
        let trade = job.zip(agent.world().economy()).map(|(job, economy)| economy.trade(job));
        match (agent.phase(), trade) {
            (Phase::Crafting, _) => Self::Crafting,
            (Phase::Building, _) => Self::Building,
            (Phase::Assigned, Some(Trade::Crafting)) => Self::ToWorkshop,
            (Phase::Assigned, Some(Trade::Building)) => Self::ToSite,
            (Phase::Assigned, Some(Trade::Hauling)) => Self::Fetching,
            _ => Self::Other,
        }
    }

    /// Whether the ticket takes a worker's place at its store.
    pub(crate) fn is_in_a_crew(self) -> bool {
        matches!(self, Self::ToWorkshop | Self::Crafting | Self::ToSite | Self::Building)
    }
}

/// What each store has set aside is what the tickets of these agents and its batch own, and what agents keep.
fn check_reservations(view: View<'_>, agents: &[Agent<'_>]) {
    let mut crews = BTreeMap::<StoreId, u32>::new();
    let [mut coming, mut going] = [(); 2].map(|()| BTreeMap::<(StoreId, ItemId), u32>::new());
    for agent in agents {
        let (ticket, stage) = (agent.ticket().expect("a ticket"), Stage::of(agent));
        assert_eq!(agent.haul().is_some(), stage == Stage::Fetching, "{ticket:?}");
        match (agent.haul(), ticket.store) {
            (Some(haul), _) => {
                *going.entry((haul.from, haul.item)).or_default() += haul.amount;
                *coming.entry((haul.to, haul.item)).or_default() += haul.amount;
            }
            (_, Some(store)) if stage.is_in_a_crew() => *crews.entry(store).or_default() += 1,
            (_, Some(store)) => *coming.entry((store, ticket.item)).or_default() += ticket.reserved,
            _ => {}
        }
    }
    let may_keep_room = |agent: &Agent<'_>| agent.load().is_some() || agent.node().is_some();
    let is_prudent = view.conduct() == thorp_core::Conduct::Prudent;
    let keepers = Vec::from_iter(view.agents().filter(|it| is_prudent && may_keep_room(it)));
    for place in places(view) {
        let id = place.id();
        assert_eq!(place.crew(), crews.remove(&id).unwrap_or(0), "the crew of {id:?}");
        assert!(place.crew() <= u32::from(place.most_workers()), "{id:?} has too many workers");
        for item in ItemId::first(view.items().len()) {
            let [coming, going] =
                [&mut coming, &mut going].map(|it| it.remove(&(id, item)).unwrap_or(0));
            let stock = place.store().stock(item);
            let kept: u32 = keepers.iter().map(|agent| agent.kept_room(id, item)).sum();
            let owned = (coming + kept + to_be_made(view, &place, item), going);
            assert_eq!((stock.reserved, place.outgoing(item)), owned, "{item:?} in {id:?}");
            assert!(stock.held + going <= stock.amount, "{item:?} in {id:?} is overbooked");
        }
    }
    assert!(crews.is_empty() && coming.is_empty() && going.is_empty(), "a ticket's store is gone");
}
