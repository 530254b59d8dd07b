//! The errand of an extension: a ticket that leads to one site, and may own room or units at a second.
//!
//! The extension only says what it wants. The core takes, shrinks and frees both reservations, and
//! ends the errand when either site is claimed or removed.

use core::fmt;

use super::Extension;
use crate::{
    Invariant, Violation,
    errand::Errand,
    goods::Reservation,
    index::{Halves, Link, MaybeAgent},
    state::{Access, Shared, Sim, Site, State, Unique},
    wire::{Fields, Nested, Page, Wire},
};

/// An errand's data beyond this lie in its extension's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ExtensionErrand {
    pub(crate) extension: Extension,
    /// The bits of a [`Site`], which by itself would widen every errand in memory.
    site: u32,
}

impl ExtensionErrand {
    pub(crate) fn site(self) -> Site {
        Site::from_bits(self.site)
    }
}

impl Nested for ExtensionErrand {
    const WIDTH: usize = u32::WIDTH;

    fn put(out: &mut [u8], errand: Self) -> &mut [u8] {
        u32::put(u8::put(out, errand.extension.tag()), errand.site)
    }

    fn take(tag: u8, fields: &mut Fields<'_>) -> Option<Self> {
        Extension::with_tag(tag).map(|extension| Self { extension, site: u32::take(fields) })
    }

    fn show(self, page: &mut Page<'_>) -> fmt::Result {
        page.text(self.extension)?;
        page.fields(&[("at", &self.site())])
    }
}

/// The columns that the core keeps for an extension with an errand.
pub(crate) struct Tickets<A: Access> {
    /// For each agent: what it owns where its errand leads, and in another store.
    pub(crate) reservations: A::Ref<[[Option<Reservation>; 2]]>,
    /// Derived for each agent: its place among that other store's visitors.
    pub(crate) links: A::Ref<[Halves]>,
    /// Derived for each store: the first of those.
    pub(crate) tops: A::Ref<[MaybeAgent]>,
}

impl<A: Access> State<A> {
    pub(crate) fn tickets(&self, extension: Extension) -> Option<Tickets<Shared<'_>>> {
        self.holder(extension)?.tickets()
    }

    pub(crate) fn check_tickets(&self) -> Result<(), Violation> {
        if Extension::ALL.is_empty() {
            return Ok(());
        }
        let is_sound = |&agent: &usize| {
            let own = match self.errand[agent] {
                Errand::Extension(errand) => Some(errand.extension),
                _ => None,
            };
            let owns_nothing = |&other: &Extension| {
                self.tickets(other).is_none_or(|tickets| tickets.reservations[agent] == [None; 2])
            };
            own.is_none_or(|own| self.tickets(own).is_some() && self.are_reservations_sound(agent))
                && Extension::ALL.iter().filter(|&&other| Some(other) != own).all(owns_nothing)
        };
        let unsound = (0..self.agent_slots()).find(|agent| !is_sound(agent));
        unsound.map_or(Ok(()), |agent| Err(Invariant::References.of(self.agent_id(agent))))
    }

    fn are_reservations_sound(&self, agent: usize) -> bool {
        let ([first, second], site) = (self.reservations(agent), self.errand[agent].site());
        let fits_its_site = |own: Reservation| match (own.site, own.item) {
            (Site::Node(_), item) => item.is_none(),
            (Site::Store(store), item) => {
                let may_use =
                    self.stores.get(store).is_some_and(|it| it.serves(self.status[agent].faction));
                may_use
                    && !own.share.is_worker
                    && item.is_some_and(|item| self.known_item(item).is_ok())
            }
        };
        first.is_none_or(|own| Some(own.site) == site && fits_its_site(own))
            && second.is_none_or(|own| {
                matches!(own.site, Site::Store(_)) && Some(own.site) != site && fits_its_site(own)
            })
    }
}

impl Sim<'_> {
    pub(crate) fn tickets_mut(&mut self, extension: Extension) -> Option<Tickets<Unique<'_>>> {
        self.holder_mut(extension)?.tickets_mut()
    }

    /// [`Self::set_errand`] for an agent whose ticket is under way. It goes to `site`, and owns what
    /// `reservations` name: there, and in another store. Both must be free.
    #[cfg_attr(not(test), expect(dead_code, reason = "so far only the courier has an errand"))]
    pub(crate) fn set_extension_errand(
        &mut self,
        agent: usize,
        extension: Extension,
        site: Site,
        reservations: [Option<Reservation>; 2],
    ) {
        self.end_errand(agent);
        self.keep_reservations(agent, extension, reservations);
        self.begin_errand(
            agent,
            Errand::Extension(ExtensionErrand { extension, site: site.to_bits() }),
        );
    }

    pub(crate) fn keep_reservations(
        &mut self,
        agent: usize,
        extension: Extension,
        own: [Option<Reservation>; 2],
    ) {
        if let Some(tickets) = self.tickets_mut(extension) {
            tickets.reservations[agent] = own;
        }
    }
}

impl<A: Access> State<A> {
    /// The sites at which the agent is a visitor.
    #[inline]
    pub(crate) fn visits(&self, agent: usize) -> [Option<(Link, Site)>; 2] {
        let second = match self.errand[agent] {
            Errand::Extension(errand) => {
                self.reservations(agent)[1].map(|own| (Link::Second(errand.extension), own.site))
            }
            _ => None,
        };
        [self.errand[agent].site().map(|site| (Link::First, site)), second]
    }
}
