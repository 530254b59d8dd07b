//! The agents whose errands lead to each site, as a priority search tree.
//!
//! Each agent is above all of a lower [`State::rank`], and the bits of an id, highest first, say in
//! which half it lies. So one tree gives the weakest worker and the highest id, and an agent comes
//! or goes in as many steps as an id has bits. Its shape differs after a load, so no result may
//! depend on the order of a walk.

use crate::{
    Motion,
    errand::Errand,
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

/// The rank of one who holds a unit to eat, and is still on its way there.
pub(crate) const DISTANT_HOLDER: u64 = 1;

/// Higher for a worker of lower priority, and then of lower id. It is above every other rank.
pub(crate) fn hand_off_class(priority: i16, agent: usize) -> u64 {
    u64::from(priority.abs_diff(i16::MAX)) << 32 | u64::from(!(agent as u32))
}

/// Shows `visit` each agent from `top` down, with the highest id that can be below it, and goes
/// below only if it says so. `bit` is the one that parts the halves of `top`.
fn walk(
    links: &[Halves],
    top: MaybeAgent,
    bit: usize,
    visit: &mut dyn FnMut(usize, usize) -> bool,
) {
    if let Some(agent) = top.get()
        && visit(agent, agent | bit | bit.saturating_sub(1))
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

    fn top_visitor(&self, site: Site) -> MaybeAgent {
        match site {
            Site::Node(node) => self.node_entries[node].top_visitor,
            Site::Store(store) => self.store_entries[store].top_visitor,
        }
    }

    fn walk_visitors(&self, site: Site, visit: &mut dyn FnMut(usize, usize) -> bool) {
        walk(&self.links, self.top_visitor(site), self.highest_id_bit(), visit);
    }

    /// Shows `visit` the agents whose errands lead to `site`, in no order.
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
        let mut last = None;
        self.walk_visitors(site, &mut |agent, highest| {
            let is_candidate = self.rank(agent) >= least;
            if is_candidate && Some(agent) > last && is_meant(agent) {
                last = Some(agent);
            }
            is_candidate && Some(highest) > last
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
    /// [`State::each_visitor`], for a `change` that leaves all errands as they are.
    pub(crate) fn change_visitors(&mut self, site: Site, change: fn(&mut Self, usize)) {
        let links = core::mem::take(&mut self.links);
        walk(links, self.top_visitor(site), self.highest_id_bit(), &mut |agent, _| {
            change(self, agent);
            true
        });
        self.links = links;
    }

    /// It must follow each change of a visitor's [`State::rank`] at once.
    pub(crate) fn rank_anew(&mut self, agent: usize) {
        if let Some(site) = self.errand[agent].site() {
            self.remove_visitor(agent, site);
            self.add_visitor(agent, site);
        }
    }

    pub(crate) fn add_visitor(&mut self, agent: usize, site: Site) {
        let top = self.tree_with(self.top_visitor(site), agent, self.highest_id_bit());
        self.set_top_visitor(site, top);
    }

    pub(crate) fn remove_visitor(&mut self, agent: usize, site: Site) {
        let top = self.tree_without(self.top_visitor(site), agent, self.highest_id_bit());
        self.set_top_visitor(site, top);
    }

    /// For a node, [`Self::node_changed`] must follow if a worker came or went.
    fn set_top_visitor(&mut self, site: Site, top: MaybeAgent) {
        match site {
            Site::Node(node) => {
                self.node_entries[node].top_visitor = top;
                self.node_entries[node].weakest = top
                    .get()
                    .map(|top| self.rank(top))
                    .filter(|&rank| rank > DISTANT_HOLDER)
                    .unwrap_or(0);
            }
            Site::Store(store) => self.store_entries[store].top_visitor = top,
        }
    }

    fn tree_with(&mut self, top: MaybeAgent, agent: usize, bit: usize) -> MaybeAgent {
        let (mut upper, mut halves) = (agent, Halves::BLANK);
        if let Some(top) = top.get() {
            let lower;
            (upper, lower) =
                if self.rank(agent) > self.rank(top) { (agent, top) } else { (top, agent) };
            halves = self.links[top];
            let half = &mut halves[usize::from(lower & bit != 0)];
            *half = self.tree_with(*half, lower, bit >> 1);
        }
        self.links[upper] = halves;
        MaybeAgent::of(upper)
    }

    fn tree_without(&mut self, top: MaybeAgent, mut agent: usize, bit: usize) -> MaybeAgent {
        let Some(mut top) = top.get() else { return top };
        let mut halves = self.links[top];
        if top == agent {
            // The weaker of the two below moves up, and so leaves its half.
            top = match halves.map(MaybeAgent::get) {
                [Some(low), Some(high)] if self.rank(low) > self.rank(high) => low,
                [_, Some(heir)] | [Some(heir), None] => heir,
                [None, None] => return MaybeAgent::BLANK,
            };
            agent = top;
        }
        let half = &mut halves[usize::from(agent & bit != 0)];
        *half = self.tree_without(*half, agent, bit >> 1);
        self.links[top] = halves;
        MaybeAgent::of(top)
    }
}
