//! What an agent is about, and the one path by which that changes.
//!
//! An errand owns its reservations. Only [`Sim::set_errand`] takes and frees these, so none can leak.

use crate::{
    Interrupt, ItemId, Num, Point,
    extension::ExtensionErrand,
    goods::Change,
    needs::Need,
    queue::AgentQueue,
    state::{Access, Aim, Flags, Search, Sim, Site, State},
    time::Stamp,
    wire::{blank, wire_enum},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Errand {
    None,
    Wander {
        to: Point,
    },
    /// A pause between two strolls.
    Loiter {
        until: Stamp,
    },
    /// The policy sends it somewhere.
    Go {
        to: Point,
    },
    /// It rests of its own accord.
    Recover,
    /// It holds a unit at a node, to eat it.
    Forage {
        node: u32,
        need: Need,
    },
    /// It holds a unit in a store, to eat it.
    Dine {
        store: u32,
        item: ItemId,
        need: Need,
    },
    Gather {
        node: u32,
        reserved: u16,
    },
    Deliver {
        store: u32,
        item: ItemId,
        reserved: u16,
    },
    /// It has a load that no store has room for.
    AwaitRoom,
    MoveOrder {
        to: Point,
        run: bool,
    },
    HarvestOrder {
        node: u32,
    },
    RestOrder,
    SteerOrder {
        direction: Point,
        run: bool,
    },
    /// A ticket of an extension.
    Extension(ExtensionErrand),
}

blank!(Errand = Errand::None);
wire_enum!(Errand {
    0 => None,
    1 => Wander { to: Point },
    2 => Loiter { until: Stamp },
    3 => Go { to: Point },
    4 => Recover,
    5 => Forage { node: u32, need: Need },
    6 => Dine { store: u32, item: ItemId, need: Need },
    7 => Gather { node: u32, reserved: u16 },
    8 => Deliver { store: u32, item: ItemId, reserved: u16 },
    9 => AwaitRoom,
    10 => MoveOrder { to: Point, run: bool },
    11 => HarvestOrder { node: u32 },
    12 => RestOrder,
    13 => SteerOrder { direction: Point, run: bool },
    ..Extension(ExtensionErrand)
});

impl Errand {
    pub(crate) fn site(self) -> Option<Site> {
        match self {
            Self::Forage { node, .. } | Self::Gather { node, .. } | Self::HarvestOrder { node } => {
                Some(Site::Node(node as usize))
            }
            Self::Dine { store, .. } | Self::Deliver { store, .. } => {
                Some(Site::Store(store as usize))
            }
            Self::Extension(errand) => Some(errand.site()),
            _ => None,
        }
    }

    /// The need that it holds a unit for.
    pub(crate) fn meal(self) -> Option<Need> {
        match self {
            Self::Forage { need, .. } | Self::Dine { need, .. } => Some(need),
            _ => None,
        }
    }

    pub(crate) fn is_none(self) -> bool {
        matches!(self, Self::None)
    }

    pub(crate) fn is_order(self) -> bool {
        matches!(
            self,
            Self::MoveOrder { .. }
                | Self::HarvestOrder { .. }
                | Self::RestOrder
                | Self::SteerOrder { .. }
        )
    }

    pub(crate) fn is_order_to_run(self) -> bool {
        matches!(self, Self::MoveOrder { run: true, .. } | Self::SteerOrder { run: true, .. })
    }

    /// Whether it only ever goes in straight lines.
    pub(crate) fn takes_no_route(self) -> bool {
        self.is_leisure() || matches!(self, Self::SteerOrder { .. })
    }

    pub(crate) fn is_ticket(self) -> bool {
        matches!(
            self,
            Self::Gather { .. } | Self::Deliver { .. } | Self::AwaitRoom | Self::Extension(_)
        )
    }

    /// Whether it leads to gathering, crafting or building.
    pub(crate) fn is_work(self) -> bool {
        matches!(self, Self::Gather { .. } | Self::Extension(ExtensionErrand { is_work: true, .. }))
    }

    /// Whether it gives way to anything else.
    pub(crate) fn is_leisure(self) -> bool {
        matches!(self, Self::None | Self::Wander { .. } | Self::Loiter { .. })
    }
}

impl<A: Access> State<A> {
    crate::profile::always_inline_on_desktop! {
        /// Where the errand leads, and how near is near enough.
        pub(crate) fn destination(&self, agent: usize) -> Option<(Point, Num)> {
            let (errand, rules) = (self.errand[agent], &self.header.rules);
            let range = match errand {
                Errand::Wander { to } | Errand::Go { to } | Errand::MoveOrder { to, .. } => {
                    return Some((to, Num::ZERO));
                }
                Errand::SteerOrder { direction, .. } => return Some((self.slide(agent, direction), Num::ZERO)),
                Errand::Forage { .. } | Errand::HarvestOrder { .. } => rules.harvest_range,
                Errand::Gather { .. } => rules.work_range,
                Errand::Dine { .. } | Errand::Deliver { .. } => rules.deposit_range,
                Errand::Extension(errand) if errand.is_work => rules.work_range,
                Errand::Extension(_) => rules.deposit_range,
                _ => return None,
            };
            Some((self.own_entrance(agent, errand.site()?), range))
        }
    }
}

impl Sim<'_> {
    /// Ends the agent's errand, and its ticket for `cause` if it has one, and starts `errand`.
    pub(crate) fn turn_to(&mut self, agent: usize, errand: Errand, cause: Interrupt) {
        self.note_interrupt(agent, cause);
        self.set_errand(agent, errand);
    }

    /// Leaves the agent with nothing to do.
    pub(crate) fn abandon(&mut self, agent: usize, cause: Interrupt) {
        self.turn_to(agent, Errand::None, cause);
    }

    /// Frees what the old errand had set aside, takes what the new one needs, and sets off.
    pub(crate) fn set_errand(&mut self, agent: usize, errand: Errand) {
        self.end_errand(agent, errand);
        self.begin_errand(agent, errand);
    }

    /// The first half of [`Self::set_errand`]. The second must follow, with the `next` errand.
    #[inline]
    pub(crate) fn end_errand(&mut self, agent: usize, next: Errand) {
        let (visits, reservations) = (self.visits(agent), self.reservations(agent));
        let old = core::mem::replace(&mut self.errand[agent], Errand::None);
        if let Errand::Extension(errand) = old {
            self.keep_reservation(agent, errand.extension, None);
        }
        for (visit, reservation) in visits.into_iter().zip(reservations) {
            visit.into_iter().for_each(|(link, site)| self.remove_visitor(link, agent, site));
            reservation.into_iter().for_each(|own| self.free(own));
        }
        if let Some(ways) = self.ways_mut() {
            ways.end_route(agent);
        }
        if old.meal().is_some() {
            self.mind[agent].food_search = Search::Fresh;
        }
        if let Some(prudence) = self.prudence() {
            prudence.change_errand(self, agent, old, next);
        }
    }

    #[inline]
    pub(crate) fn begin_errand(&mut self, agent: usize, errand: Errand) {
        self.errand[agent] = errand;
        self.add_visits(agent);
        self.tell_economy(Change::Errand(agent));
        self.reservations(agent).into_iter().flatten().for_each(|own| self.reserve(own));
        self.wake_after_errand(agent);
        self.steer(agent);
    }

    /// Changes one sort of leisure for another. None of them owns anything, and no decision tells
    /// them apart. The caller steers.
    pub(crate) fn set_leisure(&mut self, agent: usize, errand: Errand) {
        debug_assert!(self.errand[agent].is_leisure() && errand.is_leisure());
        self.errand[agent] = errand;
    }

    /// Ends, in order of id, the errands at `site` of the agents that `is_meant` picks.
    pub(crate) fn turn_away(
        &mut self,
        site: Site,
        cause: Interrupt,
        is_meant: impl Fn(&Self, usize) -> bool,
    ) {
        self.change_in_order(site, is_meant, |sim, agent| sim.abandon(agent, cause));
        if let (Some(prudence), Site::Store(store)) = (self.prudence(), site) {
            // Those whose loads it still takes keep room there again in the next tick.
            self.item_ids().for_each(|item| prudence.cut_room(self, store, item, u32::MAX));
        }
    }

    /// Makes a `change`, in order of id, to the visitors of `site` that `is_meant` picks.
    #[inline(always)]
    pub(crate) fn change_in_order(
        &mut self,
        site: Site,
        is_meant: impl Fn(&Self, usize) -> bool,
        change: impl Fn(&mut Self, usize),
    ) {
        let cells = core::mem::take(&mut self.queue);
        let mut queue = AgentQueue::new(cells);
        self.each_visitor(site, |agent| {
            if is_meant(self, agent) {
                queue.add(agent);
            }
        });
        while let Some(agent) = queue.pop(&|_| 0) {
            change(self, agent);
        }
        self.queue = queue.into_cells();
    }

    /// A kind has stopped being autonomous: only an order goes on.
    pub(crate) fn lose_autonomy(&mut self, agent: usize) {
        self.status[agent].flags -= Flags::RECOVERING | Flags::HUNGRY;
        self.status[agent].aim = Aim::Work;
        if !self.errand[agent].is_order() {
            self.abandon(agent, Interrupt::Unavailable);
        }
    }
}
