//! What is set aside at a site for an agent, apart from the errand that owns it.

use super::Change;
use crate::{
    Interrupt, ItemId,
    errand::Errand,
    profile::always_inline_on_desktop,
    state::{Access, NodeState, Sim, Site, State},
    wire::record,
};

record! {
    /// One agent's part of a site's counts.
    #[derive(Default)]
    pub(crate) struct Share {
        /// A worker's place at a node.
        pub(crate) is_worker: bool,
        /// Units to gather at a node, or room in a store.
        pub(crate) units: u16,
        /// One unit that is held for it, before all who have reserved.
        pub(crate) is_hold: bool,
    }
}

impl Share {
    const NOTHING: Self = Self { is_worker: false, units: 0, is_hold: false };
    const HOLD: Self = Self { is_hold: true, ..Self::NOTHING };

    pub(crate) const fn room(units: u16) -> Self {
        Self { units, ..Self::NOTHING }
    }

    /// Takes it off a site's counts, and puts `new` in its place. Nothing else changes those.
    #[inline]
    fn replace_in(self, reserved: &mut u32, held: &mut u32, new: Self) {
        *reserved = *reserved - u32::from(self.units) + u32::from(new.units);
        *held = *held - u32::from(self.is_hold) + u32::from(new.is_hold);
    }
}

record! {
    pub(crate) struct Reservation {
        pub(crate) site: Site,
        /// The shelf, in a store.
        pub(crate) item: Option<ItemId>,
        pub(crate) share: Share,
    }
}

impl NodeState {
    #[inline]
    fn rebook(&mut self, old: Share, new: Share) {
        self.workers = self.workers - u16::from(old.is_worker) + u16::from(new.is_worker);
        old.replace_in(&mut self.reserved, &mut self.held, new);
    }
}

impl Errand {
    #[inline]
    fn share(self) -> Share {
        match self {
            Self::Forage { .. } | Self::Dine { .. } => Share::HOLD,
            Self::Gather { reserved, .. } => {
                Share { is_worker: true, units: reserved, is_hold: false }
            }
            Self::Deliver { reserved, .. } => Share::room(reserved),
            _ => Share::NOTHING,
        }
    }

    #[inline]
    fn reservation(self) -> Option<Reservation> {
        let item = match self {
            Self::Forage { .. } | Self::Gather { .. } => None,
            Self::Dine { item, .. } | Self::Deliver { item, .. } => Some(item),
            _ => return None,
        };
        Some(Reservation { site: self.site()?, item, share: self.share() })
    }
}

impl<A: Access> State<A> {
    always_inline_on_desktop! {
        /// What the agent's errand owns where it leads, and what it owns at a second site.
        pub(crate) fn reservations(&self, agent: usize) -> [Option<Reservation>; 2] {
            match self.errand[agent] {
                Errand::Extension(errand) => [
                    None,
                    self.tickets(errand.extension).and_then(|tickets| tickets.reservations[agent]),
                ],
                errand => [errand.reservation(), None],
            }
        }
    }

    /// The agent's share of a node, or of one of a store's shelves.
    pub(crate) fn share_at(&self, agent: usize, site: Site, item: Option<ItemId>) -> Share {
        let [first, second] = self
            .reservations(agent)
            .map(|own| own.filter(|own| (own.site, own.item) == (site, item)));
        first.or(second).map_or(Share::NOTHING, |own| own.share)
    }

    /// The units or the room that the agent's ticket has reserved.
    #[inline]
    pub(crate) fn reserved_by(&self, agent: usize) -> u16 {
        match self.errand[agent] {
            Errand::Extension(_) => self.reservations(agent)[1].map_or(0, |own| own.share.units),
            errand => errand.share().units,
        }
    }
}

impl Sim<'_> {
    /// Sets aside what a new errand owns.
    pub(crate) fn reserve(&mut self, reservation: Reservation) {
        // The holder comes first, so a worker gives way before the hold is counted.
        if let Site::Node(node) = reservation.site
            && reservation.share.is_hold
            && self.nodes[node].free() == 0
        {
            self.cut_reservations(reservation.site, None, 1);
        }
        self.book(Reservation { share: Share::NOTHING, ..reservation }, reservation.share);
    }

    /// Frees what an errand owned.
    pub(crate) fn free(&mut self, reservation: Reservation) {
        self.book(reservation, Share::NOTHING);
    }

    /// Takes units that the agent's ticket has reserved off its node.
    #[inline(always)]
    pub(crate) fn take_reserved(&mut self, agent: usize, node: usize, units: u16) {
        if let Errand::Gather { reserved, .. } = &mut self.errand[agent] {
            *reserved -= units;
            self.edit_amount(node, |node| {
                node.rebook(Share { units, ..Share::NOTHING }, Share::NOTHING);
                node.spec.amount -= u32::from(units);
            });
        }
    }

    /// Takes up to `units` from the reservations at a node or a shelf, highest id first.
    pub(crate) fn cut_reservations(&mut self, site: Site, item: Option<ItemId>, mut units: u32) {
        while units > 0
            && let Some(agent) = self.last_to_reserve(site, item)
        {
            let reserved = self.share_at(agent, site, item).units;
            let cut = units.min(reserved.into());
            self.set_reserved(agent, reserved - cut as u16);
            self.notice(agent);
            units -= cut;
        }
        if let (Some(prudence), Site::Store(store), Some(item)) = (self.prudence(), site, item) {
            prudence.cut_room(self, store, item, units);
        }
    }

    /// Ends the errands of so many who hold a unit at a node or a shelf, highest id first.
    #[inline]
    pub(crate) fn cut_holds(&mut self, site: Site, item: Option<ItemId>, holds: u32) {
        for _ in 0..holds {
            if let Some(agent) =
                self.last_visitor(site, 0, &|agent| self.share_at(agent, site, item).is_hold)
            {
                self.abandon(agent, Interrupt::Depleted);
            }
        }
    }

    /// Changes the units or the room that a ticket has reserved.
    pub(crate) fn set_reserved(&mut self, agent: usize, units: u16) {
        let [first, second] = self.reservations(agent);
        let Some(old) = first.or(second) else { return };
        let new = Share { units, ..old.share };
        match &mut self.errand[agent] {
            Errand::Gather { reserved, .. } | Errand::Deliver { reserved, .. } => *reserved = units,
            &mut Errand::Extension(errand) => self.keep_reservation(
                agent,
                errand.extension,
                Some(Reservation { share: new, ..old }),
            ),
            _ => {}
        }
        self.unsettle(agent);
        self.book(old, new);
        self.tell_economy(Change::Load(agent));
    }

    /// Puts `new` in the place of the `old` share.
    fn book(&mut self, old: Reservation, new: Share) {
        if new.units > old.share.units {
            self.forget_last_cut();
        }
        match (old.site, old.item) {
            // Its weakest worker has changed already, so its offer before this tells nothing.
            (Site::Node(node), _) if old.share.is_worker != new.is_worker => {
                self.nodes[node].rebook(old.share, new);
                self.node_changed(node);
            }
            (Site::Node(node), _) => self.edit_node(node, |node| node.rebook(old.share, new)),
            (Site::Store(store), Some(item)) => self.edit_shelf(store, item, |shelf| {
                old.share.replace_in(&mut shelf.reserved, &mut shelf.held, new);
            }),
            (Site::Store(_), None) => {}
        }
    }
}
