use super::{Command, Event, Invariant, Key, Reason, Route};
use crate::{
    Invalid, Issuer, ItemId, Num, Refusal, Setup, Thing, Value, Violation,
    errand::Errand,
    extension::{Behaviour, Extension},
    goods::{Reservation, Share},
    state::{Access, Shared, Sim, Site, State},
};

pub(super) struct Couriers;

impl<A: Access> State<A> {
    fn route_of(&self, agent: usize) -> Option<Route> {
        let columns = self.couriers()?;
        columns.routes[usize::from(columns.route[agent]?)]
    }

    /// The two stores and the item, if the agent could take a unit along its route now.
    fn parcel(&self, agent: usize) -> Option<(usize, usize, ItemId)> {
        let Route { from, to, item } = self.route_of(agent)?;
        let (from, to) = (self.store_slot(from).ok()?, self.store_slot(to).ok()?);
        let has_a_unit = self.stores[from].serves(self.status[agent].faction)
            && self.shelves[self.shelf_cell(from, item)].unheld() > 0
            && self.position[agent]
                .is_within(self.couriers()?.rules[0].longest_way, self.stores[from].at);
        (from != to && has_a_unit && self.room_for(agent, to, item) > 0).then_some((from, to, item))
    }
}

impl Behaviour for Couriers {
    type Command = Command;
    type Key = Key;

    fn start(sim: &mut Sim<'_>, _: &Setup) {
        if let Some(columns) = sim.couriers_mut() {
            columns.rules[0] = columns.rules[0].longest_way(Num::whole(1000));
        }
    }

    fn obey(sim: &mut Sim<'_>, _: Issuer, command: Command) -> Result<Option<Thing>, Refusal> {
        let Command::SetRoute { agent, route } = command;
        let agent = sim.agent_slot(agent)?;
        let columns = sim.couriers_mut().ok_or(Refusal::Garbled)?;
        if route.is_some_and(|route| route as usize >= columns.routes.len()) {
            return Err(Invalid::TooLarge.into());
        }
        columns.route[agent] = route.map(|route| route as u8);
        Ok(None)
    }

    fn rule(state: &State<Shared<'_>>, key: Key) -> Result<Value, Refusal> {
        Ok(state.couriers().ok_or(Refusal::Garbled)?.rules[0].get(key))
    }

    fn set_rule(sim: &mut Sim<'_>, key: Key, value: Value) -> Result<(), Refusal> {
        Ok(sim.couriers_mut().ok_or(Refusal::Garbled)?.rules[0].set(key, value)?)
    }

    fn check(state: &State<Shared<'_>>) -> Result<(), Violation> {
        let Some(columns) = state.couriers() else { return Ok(()) };
        let has_items = columns.routes.iter().flatten().all(|it| state.known_item(it.item).is_ok());
        if !has_items || columns.rules[0].check_domains().is_err() {
            return Err(crate::Invariant::Rules.into());
        }
        let is_wrong = |&agent: &usize| {
            columns.route[agent].is_some_and(|route| {
                usize::from(route) >= columns.routes.len() || !state.status[agent].is_present()
            })
        };
        let wrong =
            (0..state.agent_slots()).find(is_wrong).map(|agent| state.agent_id(agent).into());
        wrong.map_or(Ok(()), |agent| Err(Violation::in_extension(Invariant::Route, Some(agent))))
    }

    fn assign(sim: &mut Sim<'_>, agent: usize) -> bool {
        let Some((from, to, item)) = sim.parcel(agent) else { return false };
        let at =
            |store, share| Some(Reservation { site: Site::Store(store), item: Some(item), share });
        let reservations = [at(from, Share::HOLD), at(to, Share { units: 1, ..Share::NOTHING })];
        sim.issue_ticket(agent, item, None, 1);
        sim.set_extension_errand(agent, Extension::Courier, Site::Store(from), reservations);
        true
    }

    fn work(sim: &mut Sim<'_>, agent: usize) {
        let [Some(unit), Some(room)] = sim.reservations(agent) else { return };
        let (Site::Store(from), Site::Store(to), Some(item)) = (unit.site, room.site, unit.item)
        else {
            return;
        };
        (sim.work[agent].item, sim.work[agent].load) = (Some(item), 1);
        let reserved = room.share.units.min(1);
        sim.set_phase(agent, crate::Phase::Delivering);
        sim.set_errand(agent, Errand::Deliver { store: to as u32, item, reserved });
        sim.take_stock(from, item, 1);
        sim.emit(
            Event::PickedUp { agent: sim.agent_id(agent), store: sim.store_id(from), item }.into(),
        );
    }

    fn explain(state: &State<Shared<'_>>, agent: usize, reason: crate::Reason) -> crate::Reason {
        match (state.errand[agent], reason) {
            (Errand::Extension(errand), _) if errand.extension == Extension::Courier => {
                Reason::Fetching.into()
            }
            (_, crate::Reason::NoOpenNode(_)) if state.parcel(agent).is_some() => {
                crate::Reason::AboutToSearch
            }
            (_, crate::Reason::NoOpenNode(_)) if state.route_of(agent).is_some() => {
                Reason::NothingToTake.into()
            }
            _ => reason,
        }
    }
}
