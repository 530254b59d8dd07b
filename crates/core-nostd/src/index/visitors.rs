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
    profile::always_inline_on_desktop,
    queue::{Slot, swap},
    state::{Access, Mind, Sim, Site, State, Status},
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
#[inline]
fn walk(
    links: &[Halves],
    top: MaybeAgent,
    bit: usize,
    visit: &mut (impl FnMut(usize, usize) -> bool + ?Sized),
) {
    if let Some(agent) = top.get() {
        walk_from(links, agent, bit, visit);
    }
}

fn walk_from(
    links: &[Halves],
    mut agent: usize,
    mut bit: usize,
    visit: &mut (impl FnMut(usize, usize) -> bool + ?Sized),
) {
    while visit(agent, bit | bit.saturating_sub(1)) {
        bit >>= 1;
        agent = match links[agent].map(MaybeAgent::get) {
            [Some(low), Some(high)] => {
                walk_from(links, high, bit, visit);
                low
            }
            [Some(only), None] | [None, Some(only)] => only,
            [None, None] => return,
        };
    }
}

impl<A: Access> State<A> {
    /// How readily it gives way: for a worker its [`hand_off_class`], below that [`DISTANT_HOLDER`],
    /// and else 0.
    #[inline]
    pub(crate) fn rank(&self, agent: usize) -> u64 {
        Ranks { errand: &self.errand, mind: &self.mind, status: &self.status }.of(agent)
    }

    fn highest_id_bit(&self) -> usize {
        (self.header.limits.agents as usize).next_power_of_two() >> 1
    }

    fn top_visitor(&self, site: Site) -> MaybeAgent {
        match site {
            Site::Node(node) => self.node_entries[node].top_visitor,
            Site::Store(store) => self.store_entries[store].top_visitor,
        }
    }

    fn walk_visitors(&self, site: Site, visit: &mut dyn FnMut(usize, usize) -> bool) {
        walk(&self.links, self.top_visitor(site), self.highest_id_bit(), visit);
        if let Site::Store(store) = site {
            for tickets in self.holders().filter_map(|it| it.tickets()) {
                walk(tickets.links, tickets.tops[store], self.highest_id_bit(), visit);
            }
        }
    }

    /// The highest id that `is_meant` picks among the agents whose errands lead to `site`.
    #[cfg(feature = "extensions")]
    #[inline]
    pub(crate) fn last_bound_for(
        &self,
        site: Site,
        is_meant: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let mut last = None;
        walk(
            &self.links,
            self.top_visitor(site),
            self.highest_id_bit(),
            &mut |agent, free_bits| {
                if Some(agent) > last && is_meant(agent) {
                    last = Some(agent);
                }
                Some(agent | free_bits) > last
            },
        );
        last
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
        let (top, bit) = (self.top_visitor(Site::Node(node)), self.highest_id_bit());
        let visit: &mut dyn FnMut(usize, usize) -> bool = &mut |agent, _| {
            change(self, agent);
            true
        };
        walk(links, top, bit, visit);
        self.links = links;
    }

    /// It must follow each change of a visitor's [`State::rank`] at once.
    pub(crate) fn rank_anew(&mut self, agent: usize) {
        if let Some(site) = self.errand[agent].site() {
            self.remove_visitor(Link::First, agent, site);
            self.add_visitor(Link::First, agent, site);
        }
    }

    always_inline_on_desktop! {
        /// Makes it a visitor wherever its errand has it be one.
        pub(crate) fn add_visits(&mut self, agent: usize) {
            self.visits(agent)
                .into_iter()
                .flatten()
                .for_each(|(link, site)| self.add_visitor(link, agent, site));
        }
    }

    /// For a node, [`Self::node_changed`] must follow this and the next if a worker came or went.
    fn add_visitor(&mut self, link: Link, agent: usize, site: Site) {
        self.edit_visitors(link, site, |tree| tree.add(agent));
    }

    pub(crate) fn remove_visitor(&mut self, link: Link, agent: usize, site: Site) {
        self.edit_visitors(link, site, |tree| tree.remove(agent));
    }

    #[inline(always)]
    fn edit_visitors(&mut self, link: Link, site: Site, edit: impl FnOnce(&mut Tree<'_>)) {
        let bit = self.highest_id_bit();
        let ranks = Ranks { errand: self.errand, mind: self.mind, status: self.status };
        let (top, links) = match (link, site) {
            (Link::First, Site::Node(node)) => {
                (&mut self.node_entries[node].top_visitor, &mut *self.links)
            }
            (Link::First, Site::Store(store)) => {
                (&mut self.store_entries[store].top_visitor, &mut *self.links)
            }
            (Link::Second(extension), Site::Store(store)) => {
                let holder = self.extensions.holder_mut(extension);
                let Some(tickets) = holder.and_then(|it| it.tickets_mut()) else { return };
                (&mut tickets.tops[store], tickets.links)
            }
            (Link::Second(_), Site::Node(_)) => return,
        };
        edit(&mut Tree { top, links, ranks, bit });
        if let Site::Node(node) = site {
            let entry = &mut self.node_entries[node];
            let rank = entry.top_visitor.get().map_or(0, |top| ranks.of(top));
            entry.weakest = if rank > DISTANT_HOLDER { rank } else { 0 };
        }
    }
}

/// The columns that a [`State::rank`] is made from.
#[derive(Clone, Copy)]
struct Ranks<'a> {
    errand: &'a [Errand],
    mind: &'a [Mind],
    status: &'a [Status],
}

impl Ranks<'_> {
    #[inline]
    fn of(&self, agent: usize) -> u64 {
        match self.errand[agent] {
            Errand::Gather { .. } => hand_off_class(self.mind[agent].priority, agent),
            errand => {
                u64::from(errand.meal().is_some() && self.status[agent].motion == Motion::Walking)
            }
        }
    }
}

/// One site's visitors, for changing.
struct Tree<'a> {
    top: &'a mut MaybeAgent,
    links: &'a mut [Halves],
    ranks: Ranks<'a>,
    /// The one that parts the halves of the top.
    bit: usize,
}

/// A place in a tree: an agent and one of its halves, or `None` for the top.
type Branch = Option<(usize, usize)>;

impl Tree<'_> {
    #[inline]
    fn at(&mut self, branch: Branch) -> &mut MaybeAgent {
        branch.map_or(&mut *self.top, |(above, half)| &mut self.links[above][half])
    }

    /// The half of `above` that `agent` belongs in, one level further down.
    #[inline]
    fn below(&mut self, above: usize, agent: usize) -> Branch {
        let half = usize::from(agent & self.bit != 0);
        self.bit >>= 1;
        Some((above, half))
    }

    /// At each level the higher of two stays, and the other goes on down.
    #[inline(always)]
    fn add(&mut self, mut agent: usize) {
        let (mut branch, mut rank) = (None, self.ranks.of(agent));
        while let Some(mut upper) = self.at(branch).get() {
            if rank > 0 && rank > self.ranks.of(upper) {
                *self.at(branch) = MaybeAgent::of(agent);
                swap(self.links, agent, upper);
                (upper, agent, rank) = (agent, upper, self.ranks.of(upper));
            }
            branch = self.below(upper, agent);
        }
        *self.at(branch) = MaybeAgent::of(agent);
        self.links[agent] = Halves::BLANK;
    }

    #[inline(always)]
    fn remove(&mut self, agent: usize) {
        let mut branch = None;
        while let Some(upper) = self.at(branch).get().filter(|&upper| upper != agent) {
            branch = self.below(upper, agent);
        }
        if self.at(branch).get().is_none() {
            return;
        }
        // The higher of the two below moves up, and so leaves its half.
        let mut halves = self.links[agent];
        loop {
            let (heir, half) = match halves.map(MaybeAgent::get) {
                [Some(low), Some(high)] if self.ranks.of(low) > self.ranks.of(high) => (low, 0),
                [_, Some(high)] => (high, 1),
                [Some(low), None] => (low, 0),
                [None, None] => return *self.at(branch) = MaybeAgent::BLANK,
            };
            *self.at(branch) = MaybeAgent::of(heir);
            halves = core::mem::replace(&mut self.links[heir], halves);
            branch = Some((heir, half));
        }
    }
}
