//! An extension for the tests alone, which has an errand of its own.
//!
//! A courier takes one unit at a time along its route, from one store to another.

mod rules;
mod tests;

use core::fmt;

use super::{Extension, extension};
use crate::{
    AgentId, BuildError, Builder, Capacity, ItemId, Num, Refusal, Setup, Storage, StoreId,
    goods::Reservation,
    index::{Halves, MaybeAgent},
    rules::parameters,
    schema::{commands, events},
    wire::{blank, plain_data, record},
};

extension! {
    Courier "courier", number 127, version 1;
    rules by rules::Couriers;
    columns by couriers, couriers_mut;

    /// Room for couriers, in a fixed storage.
    pub struct CourierStorage<AGENTS, STORES, ROUTES>;

    tables {
        ROUTES "routes" at most 200,
    }
    state {
        b"COUR" {
            rules: Rules [ONE, ONE],
            routes: Option<Route> [ROUTES, ONE],
            route: Option<u8> [AGENTS, ONE],
            reservations: [Option<Reservation>; 2] [AGENTS, ONE],
        }
    }
    derived {
        links: Halves [AGENTS, ONE],
        tops: MaybeAgent [STORES, ONE],
    }
    tickets { reservations, links, tops }
}

record! {
    struct Route {
        from: StoreId,
        to: StoreId,
        item: ItemId,
    }
}

parameters! {
    /// The rules of couriers.
    pub struct Rules {}

    /// A key of [`Rules`].
    pub enum Key {
        /// A courier fetches from no store that is further away.
        LongestWay "courier.longest_way" longest_way: Num as Num, Zero;
    }
}

commands! {
    /// What a courier is told.
    pub enum Command {
        /// Gives an agent the route with this number, or none.
        1 SetRoute "set-route" by Player { agent: AgentId, route: Option<u32> = None }
    }
}

blank!(Command = Command::SetRoute { agent: AgentId::DANGLING, route: None });

events! {
    /// What a courier does.
    pub enum Event {
        /// It took its unit from the first store.
        PickedUp "picked-up" { agent: AgentId, store: StoreId, item: ItemId }
    }
}

plain_data! {
    /// Why a courier does what it does.
    #[derive(Hash)]
    pub enum Reason {
        /// It is on its way to the first store.
        Fetching,
        /// Its route has no unit, or no room for one.
        NothingToTake,
    }

    /// What is true of couriers.
    pub enum Invariant {
        /// Only an agent has a route, and that is in the table.
        Route,
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fetching => "fetching a parcel",
            Self::NothingToTake => "has nothing to take along its route",
        })
    }
}

impl fmt::Display for Invariant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a courier has no such route")
    }
}

impl Setup {
    /// A world with couriers, and room for so many routes.
    pub const fn with_couriers(mut self, routes: u32) -> Self {
        self.extensions = self.extensions.with(Extension::Courier, &[routes]);
        self
    }
}

impl Capacity {
    /// With room for couriers, and so many routes.
    pub const fn with_couriers(mut self, routes: u32) -> Self {
        self.extensions = self.extensions.with(Extension::Courier, &[routes]);
        self
    }
}

impl<S: Storage> Builder<'_, S> {
    /// Sets the route with this number.
    pub fn route(
        &mut self,
        number: usize,
        from: StoreId,
        to: StoreId,
        item: ItemId,
    ) -> Result<(), BuildError> {
        self.edit(|sim| {
            sim.known_item(item)?;
            let columns = sim.couriers_mut().ok_or(Refusal::NoExtension(Extension::Courier))?;
            *columns.routes.get_mut(number).ok_or(Refusal::WrongTarget)? =
                Some(Route { from, to, item });
            Ok(())
        })
    }
}
