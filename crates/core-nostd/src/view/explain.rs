//! Why an agent does what it does, from the code that decides it.

use core::{cell::LazyCell, cmp, fmt};

use super::{Agent, Order};
use crate::{
    Death, Meter, Motion, NodeId, Part, Phase, TurnedDown,
    conduct::Trip,
    errand::Errand,
    extension::ExtensionReason,
    needs::Need,
    state::Aim,
    wire::{named_enum, plain_data},
};

named_enum! {
    /// What an agent's time goes to.
    pub enum Activity {
        /// Gathering, crafting, building, or handling a load at a store.
        Working = "working",
        /// On its way to work, a store or food, or going where it was told.
        Walking = "walking",
        /// At a node or a store, eating or waiting for its next bite.
        Eating = "eating",
        /// Resting or asleep.
        Resting = "resting",
        /// Anything else, wandering included.
        Idling = "idling",
    }
}

plain_data! {
    /// Why an agent is doing what it does, or nothing. It prints as a phrase.
    #[derive(Hash)]
    #[non_exhaustive]
    pub enum Reason {
        /// It is dead.
        Dead(Death),
        /// It is signed out.
        SignedOut,
        /// It sleeps until it is woken, or the policy that sent it to sleep has another goal.
        Asleep,
        /// It follows its [`Agent::order`].
        Ordered,
        /// It has an order to go somewhere, and cannot move.
        CannotMove,
        /// It is not autonomous, and has no order.
        NotAutonomous,
        /// It eats what it carries, or is about to search for food, to fill this meter.
        Needs(Meter),
        /// It holds a unit of food for this meter, and is on its way there.
        GoingToEat(Meter),
        /// It is at its food, and waits for the cooldown.
        WaitingToEat(Meter),
        /// It is recovering, and has no food within reach.
        RestingWithoutFood,
        /// The policy chose a goal other than work or food, or turned down the open nodes or
        /// the stores with room.
        Policy,
        /// It is on its way to its ticket's node.
        GoingToWork,
        /// It works at its ticket's node.
        Gathering,
        /// It takes its load to a store.
        Delivering,
        /// It has a load that no store has room for.
        AwaitingRoom,
        /// It cannot move, and no store in its range has room for its load or its job's items.
        NoStoreInRange,
        /// Its ticket has just ended.
        BetweenTickets,
        /// Its kind lacks this part.
        MissingPart(Part),
        /// It is set as not available.
        Unavailable,
        /// It has no job.
        NoJob,
        /// There is work for it, or room for its load, and it waits for `retry_interval` or for its
        /// turn to search.
        AboutToSearch,
        /// No node is open to it. This is why the one nearest to being open is not.
        NoOpenNode(TurnedDown),
        /// A reason of an extension.
        Extension(ExtensionReason),
        /// It is prudent, and declines the work that there is, or the store for its load.
        Declines(TurnedDown),
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dead(cause) => return write!(f, "died of {cause}"),
            Self::Needs(meter) => return write!(f, "needs food for its {meter}"),
            Self::GoingToEat(meter) => return write!(f, "on its way to food for its {meter}"),
            Self::WaitingToEat(meter) => {
                return write!(f, "waiting for its next bite, for its {meter}");
            }
            Self::MissingPart(part) => return write!(f, "its kind has no {part} part"),
            Self::Extension(reason) => return reason.fmt(f),
            Self::SignedOut => "signed out",
            Self::Asleep => "asleep",
            Self::Ordered => "following an order",
            Self::CannotMove => "has an order, but cannot move",
            Self::NotAutonomous => "not autonomous, and has no order",
            Self::RestingWithoutFood => "resting, with no food for energy within reach",
            Self::Policy => "the policy chose so",
            Self::GoingToWork => "on its way to work",
            Self::Gathering => "gathering",
            Self::Delivering => "delivering its load",
            Self::AwaitingRoom => "has a load that no store has room for",
            Self::NoStoreInRange => "cannot move, and no store in range has room",
            Self::BetweenTickets => "between two tickets",
            Self::Unavailable => "not available for work",
            Self::NoJob => "has no job",
            Self::AboutToSearch => "waiting for its next search for work",
            Self::NoOpenNode(TurnedDown::WrongItem) => "no node has its job's items",
            Self::NoOpenNode(TurnedDown::OutOfReach) => "cannot move, and no node is in range",
            Self::NoOpenNode(TurnedDown::Unreachable) => "no way leads to its job's nodes",
            Self::NoOpenNode(TurnedDown::Empty) => "its job's nodes are empty",
            Self::NoOpenNode(TurnedDown::Claimed) => "its job's nodes are claimed",
            Self::NoOpenNode(TurnedDown::NoFreeUnits) => "what its job's nodes have is spoken for",
            Self::NoOpenNode(TurnedDown::NoWorkerSlot) => {
                "its job's nodes have all the workers they take"
            }
            Self::NoOpenNode(TurnedDown::TargetMet) => "the target for its job's items is met",
            Self::NoOpenNode(TurnedDown::NoStoreRoom) => "no store has room for its job's items",
            Self::Declines(TurnedDown::Deadly) => {
                "a zone at its work, or on the way, would kill or trap it"
            }
            Self::Declines(TurnedDown::Unproductive) => "it would get nothing done at its work",
            Self::Declines(TurnedDown::LeftToNearer) => {
                "it leaves its work to one who is far nearer"
            }
            Self::Declines(TurnedDown::TooFar) => {
                "its work is too far: it could not get there and on to food or rest"
            }
            Self::NoOpenNode(why) | Self::Declines(why) => return write!(f, "its work is {why}"),
        })
    }
}

impl<'a> Agent<'a> {
    /// What its time goes to at this tick. `None` if it is dead or signed out.
    #[inline]
    pub fn activity(&self) -> Option<Activity> {
        let (state, agent) = self.parts();
        let (status, errand) = (state.status[agent], state.errand[agent]);
        status.is_live().then(|| match (status.motion, errand) {
            (Motion::Resting, _) => Activity::Resting,
            (_, Errand::Wander { .. }) => Activity::Idling,
            (Motion::Walking | Motion::Running, _) => Activity::Walking,
            (_, Errand::Gather { .. } | Errand::Deliver { .. } | Errand::Extension(_)) => {
                Activity::Working
            }
            (_, Errand::Forage { .. } | Errand::Dine { .. }) => Activity::Eating,
            (_, Errand::HarvestOrder { .. }) if state.has_arrived(agent) => Activity::Eating,
            _ if state.mind[agent].last_meal == state.now() => Activity::Eating,
            _ if status.phase == Phase::Completed => Activity::Working,
            _ => Activity::Idling,
        })
    }

    /// Why it is doing what it does. For an idle worker this looks at every node.
    pub fn reason(&self) -> Reason {
        let (state, agent) = self.parts();
        state.ask_extensions(self.standard_reason(), |seams, state, reason| {
            (seams.explain)(state, agent, reason)
        })
    }

    fn standard_reason(&self) -> Reason {
        let (state, agent) = self.parts();
        if let Some(cause) = self.death() {
            return Reason::Dead(cause);
        }
        let has_arrived = state.has_arrived(agent);
        match state.errand[agent] {
            _ if !self.is_active() => Reason::SignedOut,
            _ if self.is_asleep() => Reason::Asleep,
            errand if errand.is_order() => self.reason_under_order(),
            Errand::Forage { need, .. } | Errand::Dine { need, .. } if has_arrived => {
                Reason::WaitingToEat(need.meter())
            }
            Errand::Forage { need, .. } | Errand::Dine { need, .. } => {
                Reason::GoingToEat(need.meter())
            }
            Errand::Gather { .. } if has_arrived => Reason::Gathering,
            Errand::Gather { .. } | Errand::Extension(_) => Reason::GoingToWork,
            Errand::Deliver { .. } => Reason::Delivering,
            Errand::AwaitRoom => self.reason_for_no_store(),
            _ if !state.kind(agent).autonomous => Reason::NotAutonomous,
            _ if matches!(
                state.status[agent].aim,
                Aim::Rest | Aim::Idle | Aim::Go | Aim::Sleep
            ) =>
            {
                Reason::Policy
            }
            Errand::Recover if state.has_searched_for_food(agent) => Reason::RestingWithoutFood,
            _ if !state.has_time_to_spare(agent) => {
                Reason::Needs(state.main_need(agent).unwrap_or(Need::Energy).meter())
            }
            _ => self.reason_for_no_work(),
        }
    }

    /// For each node, whether it is open to this agent's job, or why it is turned down.
    pub fn node_verdicts(
        &self,
    ) -> impl Iterator<Item = (NodeId, Result<(), TurnedDown>)> + use<'a> {
        let state = self.state;
        self.node_verdicts_among((0..state.node_slots()).map(move |node| state.node_id(node)))
    }

    /// [`Self::node_verdicts`] for those of some `nodes` that are in the world. A prudent agent plans a
    /// trip to each, so among thousands it pays to ask only about the nearest.
    pub fn node_verdicts_among<N: IntoIterator<Item = NodeId>>(
        &self,
        nodes: N,
    ) -> impl Iterator<Item = (NodeId, Result<(), TurnedDown>)> + use<'a, N> {
        let Self { state, slot } = *self;
        let deliverable = state.deliverable_items(slot);
        let misgiving = move |node| {
            state.ask_prudence(|it, state| it.misgiving(state, slot, Trip::Gather(node))).flatten()
        };
        let of_the_best =
            LazyCell::new(move || state.standard_node(slot, deliverable).map(misgiving));
        let verdict = move |node| {
            state.verdict(slot, node, &deliverable)?;
            misgiving(node)
                .filter(|&it| of_the_best.is_some_and(|best| best != Some(it)))
                .map_or(Ok(()), Err)
        };
        nodes.into_iter().filter_map(move |node| Some((node, verdict(state.node_slot(node).ok()?))))
    }

    fn reason_under_order(&self) -> Reason {
        let (state, agent) = self.parts();
        let is_on_track = match self.order() {
            Some(Order::Rest) => true,
            Some(Order::Steer { .. }) => state.can_move(agent),
            _ => state.moves_left[agent] > 0 || state.has_arrived(agent),
        };
        match is_on_track {
            true => Reason::Ordered,
            false if self.has(Part::Movement) => Reason::CannotMove,
            false => Reason::MissingPart(Part::Movement),
        }
    }

    fn reason_for_no_store(&self) -> Reason {
        let (state, agent) = self.parts();
        match state.load(agent) {
            Some((item, load)) if state.chosen_store(agent, item, load).is_some() => {
                Reason::AboutToSearch
            }
            Some((item, load)) if state.standard_store(agent, item, load).is_some() => {
                Reason::Policy
            }
            _ if state.can_move(agent) => Reason::AwaitingRoom,
            _ => Reason::NoStoreInRange,
        }
    }

    fn reason_for_no_work(&self) -> Reason {
        let (state, agent) = self.parts();
        if !self.has(Part::Work) {
            Reason::MissingPart(Part::Work)
        } else if !self.is_available() {
            Reason::Unavailable
        } else if self.phase().is_ended() {
            Reason::BetweenTickets
        } else if self.load().is_some() {
            Reason::AboutToSearch
        } else if self.job().is_none() {
            Reason::NoJob
        } else if state.place_for(agent).is_some() {
            Reason::AboutToSearch
        } else {
            self.reason_for_no_node(|_| true)
        }
    }

    /// Why it takes none of the nodes that `is_meant` picks.
    pub(crate) fn reason_for_no_node(&self, is_meant: impl Fn(NodeId) -> bool) -> Reason {
        let (state, agent) = self.parts();
        let mut nearest_to_open = TurnedDown::WrongItem;
        let nodes = (0..state.node_slots()).map(|node| state.node_id(node));
        for (_, verdict) in self.node_verdicts_among(nodes.filter(|&node| is_meant(node))) {
            let Err(turned_down) = verdict else { return Reason::Policy };
            nearest_to_open =
                cmp::max_by_key(nearest_to_open, turned_down, |it| it.nearness_to_open());
        }
        match nearest_to_open {
            TurnedDown::NoStoreRoom if !state.can_move(agent) => Reason::NoStoreInRange,
            TurnedDown::TooFar
            | TurnedDown::Deadly
            | TurnedDown::Unproductive
            | TurnedDown::LeftToNearer => Reason::Declines(nearest_to_open),
            turned_down => Reason::NoOpenNode(turned_down),
        }
    }
}
