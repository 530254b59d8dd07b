//! What an agent is about, and the one path by which that changes.
//!
//! An errand owns whatever was set aside for it: a worker slot, units, or room. Only
//! [`Sim::set_errand`] takes and frees these, so none can leak.

use crate::{
    Interrupt, ItemId, Num, Point,
    needs::Need,
    queue::AgentQueue,
    state::{Access, Aim, Due, Flags, Search, Sim, Site, State},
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
        matches!(self, Self::MoveOrder { .. } | Self::HarvestOrder { .. } | Self::RestOrder)
    }

    pub(crate) fn is_ticket(self) -> bool {
        matches!(self, Self::Gather { .. } | Self::Deliver { .. } | Self::AwaitRoom)
    }

    /// Whether it gives way to anything else.
    pub(crate) fn is_leisure(self) -> bool {
        matches!(self, Self::None | Self::Wander { .. } | Self::Loiter { .. })
    }
}

impl<A: Access> State<A> {
    /// Where the errand leads, and how near is near enough.
    #[inline]
    pub(crate) fn destination(&self, agent: usize) -> Option<(Point, Num)> {
        let (errand, rules) = (self.errand[agent], &self.header.rules);
        let range = match errand {
            Errand::Wander { to } | Errand::Go { to } | Errand::MoveOrder { to, .. } => {
                return Some((to, Num::ZERO));
            }
            Errand::Forage { .. } | Errand::HarvestOrder { .. } => rules.harvest_range,
            Errand::Gather { .. } => rules.work_range,
            Errand::Dine { .. } | Errand::Deliver { .. } => rules.deposit_range,
            _ => return None,
        };
        Some((self.site_position(errand.site()?), range))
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
        let old = core::mem::replace(&mut self.errand[agent], Errand::None);
        if let Some(site) = old.site() {
            self.remove_visitor(agent, site);
            self.book(old, false);
        }
        if old.meal().is_some() {
            self.mind[agent].food_search = Search::Fresh;
        }
        self.errand[agent] = errand;
        if let Some(site) = errand.site() {
            self.add_visitor(agent, site);
            self.book(errand, true);
        }
        self.wake(agent);
        self.steer(agent);
    }

    /// Changes one sort of leisure for another. None of them owns anything, and no decision tells
    /// them apart. The caller steers.
    pub(crate) fn set_leisure(&mut self, agent: usize, errand: Errand) {
        debug_assert!(self.errand[agent].is_leisure() && errand.is_leisure());
        self.errand[agent] = errand;
    }

    /// Adds an errand's share to its site's counts, or takes it off.
    fn book(&mut self, errand: Errand, is_taking: bool) {
        let change = |count: u32, share: u16| {
            if is_taking { count + u32::from(share) } else { count - u32::from(share) }
        };
        match errand {
            Errand::Forage { node, .. } => {
                let node = node as usize;
                // The eater comes first, so a worker gives way before the hold is counted.
                if is_taking && self.nodes[node].free() == 0 {
                    self.cut_reservations(Site::Node(node), None, 1);
                }
                self.edit_node(node, |node| node.held = change(node.held, 1));
            }
            Errand::Gather { node, reserved } => {
                let node = node as usize;
                let state = &mut self.nodes[node];
                state.workers = change(state.workers.into(), 1) as u16;
                state.reserved = change(state.reserved, reserved);
                self.node_changed(node);
            }
            Errand::Dine { store, item, .. } => {
                self.edit_shelf(store as usize, item, |shelf| shelf.held = change(shelf.held, 1));
            }
            Errand::Deliver { store, item, reserved } => {
                self.edit_shelf(store as usize, item, |shelf| {
                    shelf.reserved = change(shelf.reserved, reserved);
                });
            }
            _ => {}
        }
    }

    /// Changes how much a ticket has reserved at its site, and leaves its way as it is.
    pub(crate) fn set_reserved(&mut self, agent: usize, units: u16) {
        let (Errand::Gather { reserved, .. } | Errand::Deliver { reserved, .. }) =
            &mut self.errand[agent]
        else {
            return;
        };
        let old = core::mem::replace(reserved, units);
        self.unsettle(agent);
        let change = |total: u32| total - u32::from(old) + u32::from(units);
        match self.errand[agent] {
            Errand::Gather { node, .. } => {
                self.edit_node(node as usize, |node| node.reserved = change(node.reserved));
            }
            Errand::Deliver { store, item, .. } => {
                self.edit_shelf(store as usize, item, |shelf| {
                    shelf.reserved = change(shelf.reserved)
                });
            }
            _ => {}
        }
    }

    /// Ends, in order of id, the errands at `site` of the agents that `is_meant` picks.
    pub(crate) fn turn_away(
        &mut self,
        site: Site,
        cause: Interrupt,
        is_meant: impl Fn(&Self, usize) -> bool,
    ) {
        let cells = core::mem::take(&mut self.queue);
        let mut queue = AgentQueue::new(cells);
        self.each_visitor(site, |agent| {
            if is_meant(self, agent) {
                queue.add(agent);
            }
        });
        while let Some(agent) = queue.pop(&|_| 0) {
            self.abandon(agent, cause);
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
        self.mark(agent, Due::REQUEST);
    }
}
