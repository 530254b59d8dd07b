//! Which nodes are open to a worker, which it takes, and hand-offs.

use super::Interrupt;
use crate::{
    Assignment, ItemId, Phase,
    conduct::{Allows, Trip},
    errand::Errand,
    id::IndexSet,
    index::hand_off_class,
    movement::Reach,
    state::{Access, NodeState, Sim, Site, State},
    wire::{Blank, named_enum},
};

named_enum! {
    /// Why a node is not open to a worker.
    pub enum TurnedDown {
        /// It has none of the job's items.
        WrongItem = "wrong-item",
        /// The worker cannot move, and it is beyond `work_range`.
        OutOfReach = "out-of-reach",
        /// It has no units.
        Empty = "empty",
        /// A player claims it.
        Claimed = "claimed",
        /// All its units are reserved or held.
        NoFreeUnits = "no-free-units",
        /// It has all the workers that it takes.
        NoWorkerSlot = "no-worker-slot",
        /// No store that the worker may use has room for its item.
        NoStoreRoom = "no-store-room",
        /// No way leads there from where the worker is.
        Unreachable = "unreachable",
        /// The worker's faction has its target of the node's item.
        TargetMet = "target-met",
        /// A prudent worker could not get there, do the work, and get on to food or rest.
        TooFar = "too-far",
        /// A zone there, or on the way, would kill a prudent worker or hold it fast.
        Deadly = "deadly",
        /// A prudent worker would get nothing done there.
        Unproductive = "unproductive",
        /// A prudent worker lost its place there to one who is far nearer, and who is about to come back.
        LeftToNearer = "left-to-nearer",
        /// It lies in a harmful zone, and a prudent worker has other work.
        Harmful = "harmful",
        /// It is still growing back, or upkeep is still making room for its item, and a prudent worker has other work.
        Growing = "growing",
    }
}

impl TurnedDown {
    /// Higher for a node that is nearer to being open, which best explains why a worker is idle.
    /// The order of the variants is that of their bytes, and so cannot say this.
    pub(crate) fn nearness_to_open(self) -> u8 {
        match self {
            Self::WrongItem => 0,
            Self::OutOfReach | Self::Unreachable => 1,
            Self::Empty => 2,
            Self::Claimed => 3,
            Self::NoFreeUnits => 4,
            Self::NoWorkerSlot => 5,
            Self::NoStoreRoom => 6,
            Self::TargetMet => 7,
            Self::TooFar | Self::Deadly | Self::Unproductive | Self::LeftToNearer => 8,
            Self::Harmful | Self::Growing => 9,
        }
    }
}

impl NodeState {
    /// The part of being open that is the same for every worker.
    #[inline]
    pub(crate) fn takes_a_worker(&self) -> Result<(), TurnedDown> {
        if !self.claims.is_empty() {
            Err(TurnedDown::Claimed)
        } else if self.spec.amount == 0 {
            Err(TurnedDown::Empty)
        } else if self.workers >= self.spec.workers {
            Err(TurnedDown::NoWorkerSlot)
        } else if self.free() == 0 {
            Err(TurnedDown::NoFreeUnits)
        } else {
            Ok(())
        }
    }
}

impl<A: Access> State<A> {
    /// What any of the agent's jobs gathers.
    pub(crate) fn job_items(&self, agent: usize) -> IndexSet {
        let first =
            self.work[agent].job.map_or(IndexSet::BLANK, |job| self.jobs[job.index()].items);
        self.ask_workplaces(first, move |it| {
            it.other_jobs(agent)
                .iter()
                .flatten()
                .fold(first, |all, job| all.or(&self.jobs[job.index()].items))
        })
    }

    /// The items of the agent's job that some store has room for. One of which no node takes a
    /// worker, even by a hand-off, may be left out.
    pub(crate) fn deliverable_items(&self, agent: usize) -> IndexSet {
        self.deliverable_among(agent, self.job_items(agent))
    }

    #[inline(always)]
    pub(crate) fn deliverable_among(&self, agent: usize, gathered: IndexSet) -> IndexSet {
        let (mut items, region) = (IndexSet::BLANK, self.region_at(self.position[agent]));
        let with_room = gathered.items().filter(|&item| {
            self.may_offer_work(item, region)
                && !self.is_target_met(agent, item)
                && self.has_room_for(agent, item)
        });
        with_room.for_each(|item| items.insert(item.index()));
        items
    }

    /// Whether the agent can work at the node, were there room in a store.
    pub(crate) fn workable(&self, agent: usize, node: usize) -> Result<ItemId, TurnedDown> {
        let state = &self.nodes[node];
        let item = state.item.filter(|item| self.job_items(agent).contains(item.index()));
        let item = item.ok_or(TurnedDown::WrongItem)?;
        if self.is_target_met(agent, item) {
            return Err(TurnedDown::TargetMet);
        }
        let reach = self.work_reach(agent);
        if !self.is_within_reach(agent, Site::Node(node), reach) {
            return Err(if reach.is_endless() {
                TurnedDown::Unreachable
            } else {
                TurnedDown::OutOfReach
            });
        }
        state.takes_a_worker().map(|()| item)
    }

    /// Whether the node is open to the agent, whose [`Self::deliverable_items`] are given.
    pub(crate) fn verdict(
        &self,
        agent: usize,
        node: usize,
        deliverable: &IndexSet,
    ) -> Result<(), TurnedDown> {
        let item = self.workable(agent, node)?;
        if !deliverable.contains(item.index()) {
            return Err(TurnedDown::NoStoreRoom);
        }
        let refusal = self.ask_prudence(|it, state| it.refusal(state, agent, Trip::Gather(node)));
        refusal.flatten().map_or(Ok(()), Err)
    }

    pub(crate) fn work_reach(&self, agent: usize) -> Reach {
        self.reach(agent, self.header.rules.work_range)
    }

    /// The node that the world's conduct picks.
    pub(crate) fn standard_node(&self, agent: usize, deliverable: IndexSet) -> Option<usize> {
        self.ask_prudence(move |it, state| it.node(state, agent, deliverable))
            .unwrap_or_else(|| self.best_node(agent, deliverable, None))
    }

    /// The best open node by the world's `assignment`, among all or those that are allowed.
    pub(crate) fn best_node(
        &self,
        agent: usize,
        deliverable: IndexSet,
        allows: Option<Allows<'_>>,
    ) -> Option<usize> {
        let enough = match self.header.rules.assignment {
            Assignment::FullLoad => self.kind(agent).carry.into(),
            Assignment::MostUnits => u32::MAX,
            Assignment::Nearest => 1,
        };
        let reach = self.work_reach(agent);
        let mut best = self.start_search(agent, reach);
        if reach.is_endless() && self.are_ways_straight() && allows.is_none() {
            // The roots tell the class of the winner, which leaves only the nearest to find.
            let known = deliverable.items().map(|item| self.known_offer(item).work_class(enough));
            best = best.at_least(known.max().unwrap_or(0));
        }
        for item in deliverable.items() {
            self.search_nodes(
                item,
                &mut best,
                |offer| offer.work_class(enough),
                |node| {
                    let class = self.offer(node).work_class(enough);
                    let is_barred = allows.is_some_and(|it| class > 0 && !it(Trip::Gather(node)));
                    if is_barred { 0 } else { class }
                },
            );
        }
        best.slot()
    }

    /// The node that a search would give the agent now, and the worker that it would displace.
    pub(crate) fn place_for(&self, agent: usize) -> Option<(usize, Option<usize>)> {
        self.place_among(agent, self.deliverable_items(agent))
    }

    #[inline(always)]
    pub(crate) fn place_among(
        &self,
        agent: usize,
        deliverable: IndexSet,
    ) -> Option<(usize, Option<usize>)> {
        if let Some(node) = self.chosen_node(agent, deliverable) {
            return Some((node, None));
        }
        // A policy that turns open nodes down does not displace anyone for that.
        if self.hooks.is_some() && self.standard_node(agent, deliverable).is_some() {
            return None;
        }
        self.hand_off(agent, deliverable).map(|(node, worker)| (node, Some(worker)))
    }

    /// The node and the worker that the agent may displace: the worker of lowest priority, and
    /// then of lowest id, without whom its node would be open.
    fn hand_off(&self, agent: usize, deliverable: IndexSet) -> Option<(usize, usize)> {
        let highest_priority = self.mind[agent].priority.checked_sub(1)?;
        let least_class = hand_off_class(highest_priority, u32::MAX as usize);
        let mut best = self.start_search(agent, self.work_reach(agent)).at_least(least_class);
        for item in deliverable.items() {
            self.search_nodes(
                item,
                &mut best,
                |offer| offer.hand_off,
                |node| {
                    let opens_without = |worker: usize| {
                        let Errand::Gather { reserved, .. } = self.errand[worker] else {
                            return false;
                        };
                        let mut without = self.nodes[node];
                        without.workers -= 1;
                        without.reserved -= u32::from(reserved);
                        without.takes_a_worker().is_ok() && self.allows_hand_off(agent, worker)
                    };
                    self.weakest_worker(node, least_class, opens_without)
                },
            );
        }
        Some((best.slot()?, !(best.class() as u32) as usize))
    }
}

impl Sim<'_> {
    /// Gives a ticket for the best open node, or for the place of a worker of lower priority.
    pub(super) fn assign(&mut self, agent: usize) {
        match self.place_for(agent) {
            Some((node, displaced)) => self.take_place(agent, node, displaced),
            None => self.note_search_in_vain(agent),
        }
    }

    #[inline(always)]
    pub(crate) fn take_place(&mut self, agent: usize, node: usize, displaced: Option<usize>) {
        if !self.sets_out(agent, Trip::Gather(node)) {
            return self.note_search_in_vain(agent);
        }
        if let Some(worker) = displaced {
            self.abandon(worker, Interrupt::HandOff);
        }
        match self.workable(agent, node) {
            Ok(item) => {
                let reserved = self.units_to_reserve(agent, node, self.room_in_load(agent));
                self.issue_ticket(agent, item, Some(node), reserved, Phase::Assigned);
                self.set_errand(agent, Errand::Gather { node: node as u32, reserved });
            }
            Err(_) => {
                self.notice(agent);
                self.note_search_in_vain(agent);
            }
        }
    }

    /// So many of a node's free units as the agent wants. A prudent one keeps room for them, and takes no
    /// more than it finds room for.
    #[inline]
    pub(crate) fn units_to_reserve(&mut self, agent: usize, node: usize, wanted: u16) -> u16 {
        let units = self.nodes[node].free().min(wanted.into()) as u16;
        self.prudence().map_or(units, |it| it.keep_room(self, agent, units))
    }

    pub(crate) fn set_priority(&mut self, agent: usize, priority: i16) {
        self.mind[agent].priority = priority;
        self.derived.note_priority(priority);
        if let Errand::Gather { node, .. } = self.errand[agent] {
            self.rank_anew(agent);
            self.node_changed(node as usize);
        }
        self.restart_work_search(agent);
    }
}
