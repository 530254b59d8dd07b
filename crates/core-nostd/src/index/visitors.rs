//! The agents whose errands lead to each site, as a priority search tree.
//!
//! Each agent is above all of a lower [`State::rank`], and the bits of an id, highest first, say in
//! which half it lies. So one tree gives the weakest worker and the highest id, and an agent comes
//! or goes in as many steps as an id has bits. Its shape differs after a load, so no result may
//! depend on the order of a walk.

use crate::{
    ItemId, Motion,
    errand::Errand,
    extension::Extension,
    profile::FAVOURS_SPEED,
    queue::Slot,
    state::{Access, Sim, Site, State},
    wire::{Blank, blank},
};

/// An optional agent slot that is zero when blank.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct MaybeAgent(Slot);

blank!(MaybeAgent = MaybeAgent(Slot::BLANK));

impl MaybeAgent {
    fn of(agent: usize) -> Self {
        Self(Slot::new(agent + 1))
    }

    fn get(self) -> Option<usize> {
        self.0.get().checked_sub(1)
    }
}

/// The tops of the two halves below a visitor: the lower ids, and the higher.
pub(crate) type Halves = [MaybeAgent; 2];

/// Which of its two places among visitors an agent has at a site. Each has its own trees.
#[derive(Clone, Copy)]
pub(crate) enum Link {
    /// Where its errand leads.
    First,
    /// The other store at which an extension's errand has a reservation.
    Second(Extension),
}

/// The rank of one who holds a unit to eat, and is still on its way there.
pub(crate) const DISTANT_HOLDER: u64 = 1;

/// Higher for a worker of lower priority, and then of lower id. It is above every other rank.
pub(crate) fn hand_off_class(priority: i16, agent: usize) -> u64 {
    u64::from(priority.abs_diff(i16::MAX)) << 32 | u64::from(!(agent as u32))
}

/// Shows `visit` each agent from `top` down, with the bits in which the ids below it can differ from
/// its own, and goes below only if it says so. `bit` is the one that parts the halves of `top`.
fn walk(
    links: &[Halves],
    top: MaybeAgent,
    bit: usize,
    visit: &mut dyn FnMut(usize, usize) -> bool,
) {
    if let Some(agent) = top.get()
        && visit(agent, bit | bit.saturating_sub(1))
    {
        links[agent].iter().rev().for_each(|&half| walk(links, half, bit >> 1, visit));
    }
}

impl<A: Access> State<A> {
    /// How readily it gives way: for a worker its [`hand_off_class`], below that [`DISTANT_HOLDER`],
    /// and else 0.
    #[inline]
    pub(crate) fn rank(&self, agent: usize) -> u64 {
        match self.errand[agent] {
            Errand::Gather { .. } => hand_off_class(self.mind[agent].priority, agent),
            errand => {
                u64::from(errand.meal().is_some() && self.status[agent].motion == Motion::Walking)
            }
        }
    }

    fn highest_id_bit(&self) -> usize {
        (self.header.limits.agents as usize).next_power_of_two() >> 1
    }

    fn links(&self, link: Link) -> &[Halves] {
        match link {
            Link::First => &self.links,
            Link::Second(extension) => self.tickets(extension).map_or(&[], |tickets| tickets.links),
        }
    }

    fn top_visitor(&self, link: Link, site: Site) -> MaybeAgent {
        match (link, site) {
            (Link::First, Site::Node(node)) => self.node_entries[node].top_visitor,
            (Link::First, Site::Store(store)) => self.store_entries[store].top_visitor,
            (Link::Second(extension), Site::Store(store)) => {
                self.tickets(extension).map_or(MaybeAgent::BLANK, |tickets| tickets.tops[store])
            }
            (Link::Second(_), Site::Node(_)) => MaybeAgent::BLANK,
        }
    }

    fn walk_visitors(&self, site: Site, visit: &mut dyn FnMut(usize, usize) -> bool) {
        let mut walk = |link| {
            walk(self.links(link), self.top_visitor(link, site), self.highest_id_bit(), visit)
        };
        walk(Link::First);
        self.header.extensions.present().map(Link::Second).for_each(walk);
    }

    /// Shows `visit` the agents whose errands lead to `site` or own something there, in no order.
    pub(crate) fn each_visitor(&self, site: Site, mut visit: impl FnMut(usize)) {
        self.walk_visitors(site, &mut |agent, _| {
            visit(agent);
            true
        });
    }

    /// The visitor with the highest id among those of at `least` a rank that `is_meant` picks.
    pub(crate) fn last_visitor(
        &self,
        site: Site,
        least: u64,
        is_meant: &dyn Fn(usize) -> bool,
    ) -> Option<usize> {
        self.last_visitor_up_to(usize::MAX, site, least, is_meant)
    }

    /// [`Self::last_visitor`], when it is known that none has an id above `highest`.
    #[inline]
    fn last_visitor_up_to(
        &self,
        highest: usize,
        site: Site,
        least: u64,
        is_meant: &dyn Fn(usize) -> bool,
    ) -> Option<usize> {
        let mut last = None;
        self.walk_visitors(site, &mut |agent, free_bits| {
            let is_in_reach = !FAVOURS_SPEED || agent & !free_bits <= highest;
            let is_candidate = is_in_reach && self.rank(agent) >= least;
            if is_candidate && Some(agent) > last && is_meant(agent) {
                last = Some(agent);
            }
            is_candidate && Some(agent | free_bits) > last
        });
        last
    }

    /// The highest [`Self::rank`] among the workers at `node` that `is_meant` picks, or 0. It is
    /// asked only about those with at least `least`.
    pub(crate) fn weakest_worker(
        &self,
        node: usize,
        least: u64,
        is_meant: impl Fn(usize) -> bool,
    ) -> u64 {
        let mut weakest = 0;
        self.walk_visitors(Site::Node(node), &mut |agent, _| {
            let rank = self.rank(agent);
            let is_candidate = rank >= least && rank > weakest;
            if is_candidate && is_meant(agent) {
                weakest = rank;
            }
            is_candidate
        });
        weakest
    }
}

impl Sim<'_> {
    /// The visitor with the highest id that has units or room reserved. At a node it goes on from
    /// the last one that it gave, so that a row of cuts does not pass those with none each time.
    pub(crate) fn last_to_reserve(&mut self, site: Site, item: Option<ItemId>) -> Option<usize> {
        let has_reserved = &|agent| self.share_at(agent, site, item).units > 0;
        let Site::Node(node) = site else { return self.last_visitor(site, 0, has_reserved) };
        if !FAVOURS_SPEED {
            return self.last_visitor(site, 0, has_reserved);
        }
        let (known_node, known) = self.derived.last_cut;
        let highest = known.get().filter(|_| known_node.get() == node).unwrap_or(usize::MAX);
        let last = self.last_visitor_up_to(highest, site, DISTANT_HOLDER + 1, has_reserved)?;
        self.derived.last_cut = (Slot::new(node), MaybeAgent::of(last));
        Some(last)
    }

    /// A reservation has grown, so [`Self::last_to_reserve`] must start afresh.
    #[inline]
    pub(crate) fn forget_last_cut(&mut self) {
        if FAVOURS_SPEED {
            self.derived.last_cut.1 = Blank::BLANK;
        }
    }

    /// [`State::each_visitor`] at a node, for a `change` that leaves all errands as they are.
    pub(crate) fn change_visitors(&mut self, node: usize, change: fn(&mut Self, usize)) {
        let links = core::mem::take(&mut self.links);
        walk(links, self.node_entries[node].top_visitor, self.highest_id_bit(), &mut |agent, _| {
            change(self, agent);
            true
        });
        self.links = links;
    }

    /// It must follow each change of a visitor's [`State::rank`] at once.
    pub(crate) fn rank_anew(&mut self, agent: usize) {
        if let Some(site) = self.errand[agent].site() {
            self.remove_visitor(Link::First, agent, site);
            self.add_visitor(Link::First, agent, site);
        }
    }

    /// Makes it a visitor wherever its errand has it be one.
    pub(crate) fn add_visits(&mut self, agent: usize) {
        self.visits(agent)
            .into_iter()
            .flatten()
            .for_each(|(link, site)| self.add_visitor(link, agent, site));
    }

    fn add_visitor(&mut self, link: Link, agent: usize, site: Site) {
        let top = self.tree_with(link, self.top_visitor(link, site), agent, self.highest_id_bit());
        self.set_top_visitor(link, site, top);
    }

    pub(crate) fn remove_visitor(&mut self, link: Link, agent: usize, site: Site) {
        let top =
            self.tree_without(link, self.top_visitor(link, site), agent, self.highest_id_bit());
        self.set_top_visitor(link, site, top);
    }

    /// For a node, [`Self::node_changed`] must follow if a worker came or went.
    fn set_top_visitor(&mut self, link: Link, site: Site, top: MaybeAgent) {
        match (link, site) {
            (Link::First, Site::Node(node)) => {
                let rank = top.get().map_or(0, |top| self.rank(top));
                let entry = &mut self.node_entries[node];
                (entry.top_visitor, entry.weakest) =
                    (top, if rank > DISTANT_HOLDER { rank } else { 0 });
            }
            (Link::First, Site::Store(store)) => self.store_entries[store].top_visitor = top,
            (Link::Second(extension), Site::Store(store)) => {
                self.tickets_mut(extension)
                    .into_iter()
                    .for_each(|tickets| tickets.tops[store] = top);
            }
            (Link::Second(_), Site::Node(_)) => {}
        }
    }

    fn set_halves(&mut self, link: Link, agent: usize, halves: Halves) -> MaybeAgent {
        match link {
            Link::First => self.links[agent] = halves,
            Link::Second(extension) => {
                self.tickets_mut(extension)
                    .into_iter()
                    .for_each(|tickets| tickets.links[agent] = halves);
            }
        }
        MaybeAgent::of(agent)
    }

    fn tree_with(&mut self, link: Link, top: MaybeAgent, agent: usize, bit: usize) -> MaybeAgent {
        let (mut upper, mut halves) = (agent, Halves::BLANK);
        if let Some(top) = top.get() {
            let lower;
            (upper, lower) =
                if self.rank(agent) > self.rank(top) { (agent, top) } else { (top, agent) };
            halves = self.links(link)[top];
            let half = &mut halves[usize::from(lower & bit != 0)];
            *half = self.tree_with(link, *half, lower, bit >> 1);
        }
        self.set_halves(link, upper, halves)
    }

    fn tree_without(
        &mut self,
        link: Link,
        top: MaybeAgent,
        mut agent: usize,
        bit: usize,
    ) -> MaybeAgent {
        let Some(mut top) = top.get() else { return top };
        let mut halves = self.links(link)[top];
        if top == agent {
            // The higher of the two below moves up, and so leaves its half.
            top = match [halves[0].get(), halves[1].get()] {
                [Some(low), Some(high)] if self.rank(low) > self.rank(high) => low,
                [_, Some(heir)] | [Some(heir), None] => heir,
                [None, None] => return MaybeAgent::BLANK,
            };
            agent = top;
        }
        let half = &mut halves[usize::from(agent & bit != 0)];
        *half = self.tree_without(link, *half, agent, bit >> 1);
        self.set_halves(link, top, halves)
    }
}
