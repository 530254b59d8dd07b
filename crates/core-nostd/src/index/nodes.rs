//! A tree of nodes for each item, with the best that each subtree offers workers and eaters.

use core::ops::Range;

use super::{
    search::{Best, search},
    tree::{self, RegionHash, Spot},
    visitors::{MaybeAgent, hand_off_class},
};
use crate::{
    ItemId, NodeSpec, Ticks,
    profile::FAVOURS_SPEED,
    profile::always_inline_on_desktop,
    state::{Access, NodeState, Sim, Site, State},
    wire::{Blank, blank},
};

/// What is derived for each node.
#[derive(Clone, Copy)]
pub(crate) struct NodeEntry {
    /// The highest [`State::rank`] of its workers, or 0.
    pub(crate) weakest: u64,
    pub(super) top_visitor: MaybeAgent,
    place: u32,
}

blank!(NodeEntry = NodeEntry { weakest: 0, top_visitor: Blank::BLANK, place: 0 });

/// The places of one item's tree in the first tier.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

blank!(Span = Span { start: 0, end: 0 });

impl Span {
    fn places(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// No node of an item can hold more, or grows faster.
#[derive(Clone, Copy)]
pub(crate) struct Richest {
    pub(crate) max: u32,
    /// The shortest time for a unit. It is zero if none grows.
    regrow: Ticks,
}

blank!(Richest = Richest { max: 0, regrow: Ticks(0) });

impl Richest {
    pub(crate) fn regrow(self) -> Option<Ticks> {
        Some(self.regrow).filter(|&time| time > Ticks(0))
    }

    fn add(&mut self, spec: &NodeSpec) {
        self.max = self.max.max(spec.max);
        self.regrow = self.regrow().into_iter().chain(spec.regrow).min().unwrap_or(Ticks(0));
    }
}

/// What a node offers, or the best of each sort in a subtree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Offer {
    /// Its priority above its free units, or 0 if no worker can start there.
    work: u64,
    /// 0 with no unit that is unheld, [`UNHELD`] with one but nobody to displace, and else the highest
    /// [`State::rank`] of a worker who could be displaced.
    pub(crate) hand_off: u64,
}

/// It is below the rank of any worker.
const UNHELD: u64 = 1;

blank!(Offer = Offer { work: 0, hand_off: 0 });

/// What is offered at one place of a tree. With the node's own offer at hand, keeping a subtree's true
/// reads no other node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Offers {
    own: Offer,
    subtree: Offer,
}

blank!(Offers = Offers { own: Offer::BLANK, subtree: Offer::BLANK });

/// Works out the offer of the subtree at `root`, and says whether it has changed.
#[inline(always)]
fn summarise(offers: &mut [Offers], root: usize, below: [Option<usize>; 2]) -> bool {
    let summary = summary(offers, root, below);
    core::mem::replace(&mut offers[root].subtree, summary) != summary
}

#[inline(always)]
fn summary(offers: &[Offers], root: usize, below: [Option<usize>; 2]) -> Offer {
    let [lower, upper] = below.map(|child| child.map_or(Offer::BLANK, |it| offers[it].subtree));
    offers[root].own.or(lower).or(upper)
}

impl Offer {
    pub(crate) fn of(node: &NodeState, weakest: u64) -> Self {
        if !node.claims.is_empty() {
            return Self::BLANK;
        }
        let priority = u64::from(node.spec.priority.abs_diff(i16::MIN));
        let is_open = node.takes_a_worker().is_ok();
        let weakest = if node.workers <= node.spec.workers { weakest } else { 0 };
        Self {
            work: if is_open { priority << 32 | u64::from(node.free()) } else { 0 },
            hand_off: if node.unheld() > 0 { weakest.max(UNHELD) } else { 0 },
        }
    }

    /// It is unclaimed, and has a unit that no eater holds.
    pub(crate) fn has_unheld(&self) -> bool {
        self.hand_off >= UNHELD
    }

    /// It has a worker who could be displaced.
    pub(crate) fn has_a_worker(&self) -> bool {
        self.hand_off > UNHELD
    }

    /// All that a summary takes from the node itself. The parts that an edit does not touch cost
    /// nothing to compare, since the compiler sees that.
    #[inline(always)]
    fn inputs(node: &NodeState, unit_cap: u32) -> impl PartialEq + use<> {
        let free = if node.workers < node.spec.workers { node.free().min(unit_cap) } else { 0 };
        (node.claims, node.spec.priority, node.workers, node.spec.workers, node.unheld() > 0, free)
    }

    /// Its class for a worker who counts free units up to `enough`, which is at least 1.
    #[inline]
    pub(crate) fn work_class(&self, enough: u32) -> u64 {
        self.work >> 32 << 32 | u64::from((self.work as u32).min(enough))
    }

    /// As a summary has it. Units past [`State::unit_cap`] make no difference to any worker, and so
    /// most growth and gathering changes no summary.
    fn up_to(self, unit_cap: u32) -> Self {
        Self { work: self.work_class(unit_cap), ..self }
    }

    fn or(self, other: Self) -> Self {
        Self { work: self.work.max(other.work), hand_off: self.hand_off.max(other.hand_off) }
    }
}

impl<A: Access> State<A> {
    pub(crate) fn offer(&self, node: usize) -> Offer {
        Offer::of(&self.nodes[node], self.node_entries[node].weakest)
    }

    /// The places of an item's tree in a tier, which is in order of item.
    #[inline(always)]
    fn node_tree(&self, tier: Range<usize>, item: usize) -> Range<usize> {
        if tier.start == 0 {
            return self.item_spans[item].places();
        }
        let spots = &self.node_spots[tier.clone()];
        let start_of =
            |item| tier.start + spots.partition_point(|spot| usize::from(spot.item) < item);
        start_of(item)..start_of(item + 1)
    }

    /// The place of the root of an item's tree in the first tier.
    #[inline]
    fn first_root(&self, item: ItemId) -> Option<usize> {
        self.derived
            .node_tree
            .is_built()
            .then(|| tree::root(&self.item_spans[item.index()].places()))?
    }

    /// An offer that some nodes of `item` make between them. Others may offer more.
    #[inline]
    pub(crate) fn known_offer(&self, item: ItemId) -> Offer {
        self.first_root(item).map_or(Offer::BLANK, |root| self.node_offers[root].subtree)
    }

    /// Whether a search of the nodes of `item` may find anything, given the same of its root.
    #[inline(always)]
    fn may_have_node(&self, item: ItemId, may: impl Fn(RegionHash, &Offer) -> bool) -> bool {
        let at_root =
            |root: usize| may(self.node_spots[root].region, &self.node_offers[root].subtree);
        self.first_root(item).is_some_and(at_root) || !self.derived.node_tree.is_one_tier()
    }

    /// Whether a node of `item` may take a worker from `region`, or have one to displace.
    #[inline]
    pub(crate) fn may_offer_work(&self, item: ItemId, region: RegionHash) -> bool {
        self.may_have_node(item, |own, offer| {
            !own.is_cut_off_from(region) && (offer.work != 0 || offer.has_a_worker())
        })
    }

    /// Whether the root shows that no way leads from `region` to any node of `item`.
    pub(crate) fn are_nodes_cut_off(&self, item: ItemId, region: RegionHash) -> bool {
        !self.may_have_node(item, |own, _| !own.is_cut_off_from(region))
    }

    /// Whether a node of `item` may take any agent as a worker, even by a hand-off.
    pub(crate) fn may_take_anyone(&self, item: ItemId) -> bool {
        let below_the_top = self.derived.top_priority.checked_sub(1);
        let least = below_the_top.map(|it| hand_off_class(it, u32::MAX as usize));
        self.may_have_node(item, |_, offer| {
            offer.work != 0 || least.is_some_and(|least| offer.hand_off >= least)
        })
    }

    /// `None` without an index.
    #[cfg(feature = "extensions")]
    pub(crate) fn richest_node(&self, item: ItemId) -> Option<Richest> {
        self.derived.node_tree.is_built().then(|| self.richest_nodes[item.index()])
    }

    always_inline_on_desktop! {
        /// Whether a node or a store may have a unit of `item` that nobody holds. It costs no search.
        pub(crate) fn may_have_unheld(&self, item: ItemId) -> bool {
            self.may_have_node(item, |_, offer| offer.has_unheld())
                || self.whole_room(item).is_none_or(|room| room.factions_with_unheld != 0)
        }
    }

    /// Improves `best` from the nodes of `item`. No node's class may exceed the `bound` of its
    /// offer, and a better offer must not have a lower bound.
    pub(crate) fn search_nodes(
        &self,
        item: ItemId,
        best: &mut Best,
        bound: impl Fn(&Offer) -> u64,
        mut class_of: impl FnMut(usize) -> u64,
    ) {
        let (state, offers) = (&self.derived.node_tree, &*self.node_offers);
        let offer = &mut |best: &mut Best, node, by_air| {
            self.offer_site(best, Site::Node(node), class_of(node), by_air);
        };
        self.search_sites(best, Site::Node, |best| {
            let is_of_item = |node: usize| self.nodes[node].item == Some(item);
            if state.is_built() {
                for tier in state.each() {
                    let places = self.node_tree(tier, item.index());
                    search(
                        &self.node_spots,
                        places,
                        best,
                        &|root| bound(&offers[root].subtree),
                        offer,
                    );
                }
                best.scan(
                    &self.node_spots[state.unarranged()],
                    &mut |best: &mut Best, node, by_air| {
                        if is_of_item(node) {
                            offer(best, node, by_air);
                        }
                    },
                );
            } else {
                for node in (0..self.node_slots()).filter(|&node| is_of_item(node)) {
                    best.try_one(node, self.entrance(Site::Node(node)), offer);
                }
            }
        });
    }

    /// That of the node at a place, as a summary has it.
    #[inline(always)]
    fn offer_at(&self, place: usize) -> Offer {
        self.node_spots[place]
            .slot()
            .map_or(Offer::BLANK, |node| self.offer(node).up_to(self.derived.unit_cap))
    }

    /// Whether the trees say what the nodes do.
    pub(crate) fn is_node_index_true(&self) -> bool {
        let state = &self.derived.node_tree;
        let is_in_place = |node: usize| {
            let place = self.node_entries[node].place as usize;
            place < state.len() && self.node_spots[place].slot() == Some(node)
        };
        let mut is_true = true;
        if state.is_built() {
            is_true = (0..self.node_slots())
                .all(|node| self.nodes[node].item.is_none() || is_in_place(node));
            for tier in state.each() {
                for item in 0..self.items.len() {
                    tree::refresh_all(self.node_tree(tier.clone(), item), &mut |root, below| {
                        let (own, subtree) =
                            (self.offer_at(root), summary(&self.node_offers, root, below));
                        is_true &= self.node_offers[root] == Offers { own, subtree };
                        true
                    });
                }
            }
        }
        is_true
    }
}

impl Sim<'_> {
    /// Changes a node, and its tick of last change and its summaries with it.
    #[inline]
    pub(crate) fn edit_node(&mut self, node: usize, edit: impl FnOnce(&mut NodeState)) {
        let (now, has_summaries) = (self.now(), self.derived.node_tree.is_built());
        let (unit_cap, state) = (self.derived.unit_cap, &mut self.nodes[node]);
        let before = Offer::inputs(state, unit_cap);
        edit(state);
        state.changed = now;
        if has_summaries && Offer::inputs(state, unit_cap) != before {
            self.node_changed(node);
        }
    }

    pub(crate) fn node_changed(&mut self, node: usize) {
        self.nodes[node].changed = self.now();
        let place = self.node_entries[node].place;
        if let Some((item, tier)) = self.nodes[node].item.zip(self.derived.node_tree.with(place)) {
            let (places, place) = (self.node_tree(tier, item.index()), place as usize);
            let (own, offers) = (self.offer_at(place), &mut *self.node_offers);
            if core::mem::replace(&mut offers[place].own, own) != own {
                tree::refresh(places, place, |root, below| summarise(offers, root, below));
            }
        }
    }

    /// It follows each change of a node's maximum or its time to grow.
    pub(crate) fn note_richness(&mut self, node: usize) {
        if FAVOURS_SPEED && let Some(item) = self.nodes[node].item {
            self.richest_nodes[item.index()].add(&self.nodes[node].spec);
        }
    }

    pub(crate) fn index_new_node(&mut self, node: usize, item: ItemId) {
        self.note_richness(node);
        let spot = Spot::new(node, self.entrance(Site::Node(node))).of_item(item);
        self.node_entries[node].place = self.derived.node_tree.append(self.node_spots, spot);
    }

    /// The node still has its item, and nobody's errand leads to it.
    pub(crate) fn unindex_node(&mut self, node: usize) {
        if self.derived.node_tree.is_built() {
            self.node_spots[self.node_entries[node].place as usize].vacate();
            self.node_changed(node);
        }
    }

    /// Makes one tier of the spots from `start` on.
    pub(super) fn arrange_nodes(&mut self, start: usize) {
        let end = if start == 0 { self.list_all_nodes() } else { self.sort_spawned_nodes(start) };
        for item in 0..self.items.len() {
            let places = self.node_tree(start..end, item);
            let spots = core::mem::take(&mut self.node_spots);
            self.arrange(&mut spots[places.clone()], Site::Node);
            self.node_spots = spots;
            tree::refresh_all(places, &mut |root, below| {
                self.node_offers[root].own = self.offer_at(root);
                summarise(self.node_offers, root, below)
            });
        }
        for place in start..end {
            if let Some(node) = self.node_spots[place].slot() {
                self.node_entries[node].place = place as u32;
                self.note_richness(node);
            }
        }
        self.derived.node_tree.end_with(start..end);
    }

    /// Puts the spots from `start` on in order of item, and gives their end.
    fn sort_spawned_nodes(&mut self, start: usize) -> usize {
        let spots = &mut self.node_spots[start..self.derived.node_tree.len()];
        let len = tree::drop_vacated(spots);
        spots[..len].sort_unstable_by_key(|spot| spot.item);
        start + len
    }

    /// Gives each node a spot, in order of item, and counts them.
    fn list_all_nodes(&mut self) -> usize {
        let nodes = &self.nodes[..self.header.node_slots as usize];
        self.item_spans.fill(Span::BLANK);
        nodes
            .iter()
            .filter_map(|node| node.item)
            .for_each(|item| self.item_spans[item.index()].end += 1);
        let mut len = 0;
        for span in self.item_spans.iter_mut() {
            (*span, len) = (Span { start: len, end: len }, len + span.end);
        }
        for (slot, node) in nodes.iter().enumerate() {
            if let Some(item) = node.item {
                let span = &mut self.item_spans[item.index()];
                self.node_spots[span.end as usize] = Spot::new(slot, node.at).of_item(item);
                span.end += 1;
            }
        }
        len as usize
    }
}
