//! The errand of an extension: a ticket that leads to one site, and may own room in another store.
//!
//! The extension only says what it wants. The core takes, shrinks and frees the reservation, and
//! ends the errand when either site is claimed or removed.

use core::fmt;

use super::Extension;
use crate::{
    Invariant, Violation,
    errand::Errand,
    goods::{Reservation, Share},
    index::{Halves, Link, MaybeAgent},
    state::{Access, Shared, Sim, Site, State, Unique},
    wire::{Coder, Nested, Page, Tagged, Wire},
};

/// An errand's data beyond this lie in its extension's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ExtensionErrand {
    pub(crate) extension: Extension,
    /// The bits of a [`Site`], which by itself would widen every errand in memory.
    site: u32,
    /// It is done from within `work_range`, and not `deposit_range`.
    pub(crate) is_work: bool,
}

impl ExtensionErrand {
    pub(crate) fn new(extension: Extension, site: Site, is_work: bool) -> Self {
        Self { extension, site: site.to_bits(), is_work }
    }

    pub(crate) fn site(self) -> Site {
        Site::from_bits(self.site)
    }
}

impl Tagged for ExtensionErrand {
    fn tag(&self) -> u8 {
        self.extension.tag()
    }

    fn with_tag(tag: u8) -> Option<Self> {
        Extension::with_tag(tag).map(|extension| Self { extension, site: 0, is_work: false })
    }
}

impl Nested for ExtensionErrand {
    const WIDTH: usize = u32::WIDTH + bool::WIDTH;

    fn code(&mut self, coder: &mut impl Coder) -> usize {
        self.site.code(coder);
        self.is_work.code(coder);
        Self::WIDTH
    }

    fn show(self, page: &mut Page<'_>) -> fmt::Result {
        page.text(self.extension)?;
        page.fields(&[("at", &self.site()), ("is_work", &self.is_work)])
    }
}

/// The columns that the core keeps for an extension with an errand.
pub(crate) struct Tickets<A: Access> {
    /// For each agent: the room that it owns in a store other than where its errand leads.
    pub(crate) reservations: A::Ref<[Option<Reservation>]>,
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
                self.tickets(other).is_none_or(|tickets| tickets.reservations[agent].is_none())
            };
            own.is_none_or(|own| self.tickets(own).is_some() && self.is_reservation_sound(agent))
                && Extension::ALL.iter().filter(|&&other| Some(other) != own).all(owns_nothing)
        };
        let unsound = (0..self.agent_slots()).find(|agent| !is_sound(agent));
        unsound.map_or(Ok(()), |agent| Err(Invariant::References.of(self.agent_id(agent))))
    }

    fn is_reservation_sound(&self, agent: usize) -> bool {
        let Some(Reservation { site, item, share }) = self.reservations(agent)[1] else {
            return true;
        };
        let may_use = |store: usize| {
            self.stores.get(store).is_some_and(|it| it.serves(self.status[agent].faction))
        };
        matches!(site, Site::Store(store) if may_use(store))
            && Some(site) != self.errand[agent].site()
            && share == Share::room(share.units)
            && item.is_some_and(|item| self.known_item(item).is_ok())
    }
}

impl Sim<'_> {
    pub(crate) fn tickets_mut(&mut self, extension: Extension) -> Option<Tickets<Unique<'_>>> {
        self.holder_mut(extension)?.tickets_mut()
    }

    /// [`Self::set_errand`] for an agent whose ticket is under way. The `room` must be free.
    pub(crate) fn set_extension_errand(
        &mut self,
        agent: usize,
        errand: ExtensionErrand,
        room: Option<Reservation>,
    ) {
        self.end_errand(agent, Errand::Extension(errand));
        self.keep_reservation(agent, errand.extension, room);
        self.begin_errand(agent, Errand::Extension(errand));
    }

    pub(crate) fn keep_reservation(
        &mut self,
        agent: usize,
        extension: Extension,
        room: Option<Reservation>,
    ) {
        if let Some(tickets) = self.tickets_mut(extension) {
            tickets.reservations[agent] = room;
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
