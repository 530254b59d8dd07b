//! What a host can replace: the choice of goal, of node and of store, hand-offs, what work does, and
//! the choices of an economy.

use core::{any::TypeId, fmt, marker::PhantomData};

use crate::{
    Agent, ItemId, Node, NodeId, Point, Store, StoreId,
    id::IndexSet,
    state::{Access, Aim, Share, Shared, Sim, State},
    wire::{blank, plain_data, wire_as},
};
#[cfg(feature = "extensions")]
use crate::{
    JobId,
    economy::{Haul, RecipeId},
};

/// The decisions of a world's autonomous agents. Each function has a default, which is the
/// standard rule.
///
/// A policy has no state, so a world can be saved and rewound without it. What it must remember
/// goes in the 32-bit word of a thing, or in the state of a game (see `game`). Its functions must depend on their arguments
/// alone, and keep clear of floats if machines are to agree.
///
/// ```
/// use thorp_core::{Agent, Goal, Policy, PolicyId, StaticWorld};
///
/// /// Everyone rests through the second half of each minute.
/// struct Siesta;
///
/// impl Policy for Siesta {
///     const ID: PolicyId = PolicyId(1);
///
///     fn choose_goal(agent: &Agent<'_>, standard: Goal) -> Goal {
///         let is_siesta = agent.world().tick().0 % 600 >= 300;
///         if is_siesta && standard == Goal::Work { Goal::Rest } else { standard }
///     }
/// }
///
/// let world = StaticWorld::<8, 4, 1, Siesta>::new();
/// ```
pub trait Policy: 'static {
    /// Goes into snapshots, so that a run under another policy is named as such. Give each
    /// behaviour its own, and leave 0 to [`Standard`].
    const ID: PolicyId;

    /// What the agent is after. It is asked in every tick, for each autonomous agent that is under no
    /// order, and is awake or sleeps by [`Goal::Sleep`]. `standard` is what its needs say.
    fn choose_goal(agent: &Agent<'_>, standard: Goal) -> Goal {
        let _ = agent;
        standard
    }

    /// The node for a worker's next ticket. One that is not [`NodeChoice::workable`] counts as none.
    ///
    /// If it gives none while no node is open, a hand-off overrides that: the worker may take the
    /// place of one of lower priority, at any node of its job. [`Self::allows_hand_off`] forbids it.
    fn choose_node(choice: &NodeChoice<'_>) -> Option<NodeId> {
        choice.standard()
    }

    /// Whether `agent` may displace `worker`, who has a lower priority, from [`Agent::node`]. Of
    /// those that it allows, the one of lowest priority and then of lowest id gives way. A search
    /// for work may ask about each such worker. Under prudent conduct it is also asked about an equal
    /// who is still far from a place that `agent` is near.
    fn allows_hand_off(agent: &Agent<'_>, worker: &Agent<'_>) -> bool {
        let _ = (agent, worker);
        true
    }

    /// The store for a load. One that is not [`StoreChoice::with_room`] counts as none.
    fn choose_store(choice: &StoreChoice<'_>) -> Option<StoreId> {
        choice.standard()
    }

    /// What one tick of work at a node does.
    fn work(agent: &Agent<'_>, node: &Node<'_>) -> Labour {
        let _ = (agent, node);
        Labour::GATHER
    }

    /// The workshop or the building site for a ticket of `job`. With none, or one for which
    /// [`Agent::can_work_at`] says no, the agent asks its next job.
    #[cfg(feature = "extensions")]
    fn choose_workplace(
        agent: &Agent<'_>,
        job: JobId,
        standard: Option<StoreId>,
    ) -> Option<StoreId> {
        let _ = (agent, job);
        standard
    }

    /// The recipe of the batch that the agent starts at `workshop`. One that its job lacks, or that
    /// cannot run, counts as `standard`.
    #[cfg(feature = "extensions")]
    fn choose_recipe(agent: &Agent<'_>, workshop: StoreId, standard: RecipeId) -> RecipeId {
        let _ = (agent, workshop);
        standard
    }

    /// The haul for a ticket of `job`. It is cut to what [`Agent::feasible_haul`] allows, and with none left
    /// the agent asks its next job. Wants do not bind it, so it can send goods round in circles.
    #[cfg(feature = "extensions")]
    fn choose_haul(agent: &Agent<'_>, job: JobId, standard: Option<Haul>) -> Option<Haul> {
        let _ = (agent, job);
        standard
    }
}

/// The policy that replaces nothing.
#[derive(Clone, Copy, Debug)]
pub struct Standard;

impl Policy for Standard {
    const ID: PolicyId = PolicyId(0);
}

plain_data! {
    /// The number of a [`Policy`].
    #[derive(Hash)]
    pub struct PolicyId(pub u32);

    /// What an autonomous agent is after. Under any goal, a starving one eats what it carries.
    #[non_exhaustive]
    pub enum Goal {
        /// Take work, and with none wander.
        Work,
        /// Give up work, and eat for energy, or else rest.
        Recover,
        /// Eat for satiation, and with no food go on working.
        Eat,
        /// Give up work, and rest.
        Rest,
        /// Give up work, and wander.
        Idle,
        /// Give up work, walk to a place, and stay there.
        GoTo(Point),
        /// Give up work, and sleep for as long as this is the goal. A starving agent follows its needs.
        Sleep,
    }
}

blank!(PolicyId = PolicyId(0));
wire_as!(PolicyId: u32, |id| id.0, |bits| Some(PolicyId(bits)));

impl Goal {
    pub(crate) fn aim(self) -> Aim {
        match self {
            Self::Work => Aim::Work,
            Self::Recover => Aim::Recover,
            Self::Eat => Aim::Eat,
            Self::Rest => Aim::Rest,
            Self::Idle => Aim::Idle,
            Self::GoTo(_) => Aim::Go,
            Self::Sleep => Aim::Sleep,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Gather,
    UseUp,
    Continue,
    Finish,
}

/// What one tick of work does, and what it writes in the host's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Labour {
    action: Action,
    agent_word: Option<u32>,
    node_word: Option<u32>,
}

impl Labour {
    /// Whole units of progress move from the node to the load.
    pub const GATHER: Self = Self::of(Action::Gather);
    /// Whole units of progress are used up on the spot, and booked as withdrawn. The ticket
    /// completes after a load's worth, or when the node has no more for it.
    pub const USE_UP: Self = Self::of(Action::UseUp);
    /// The agent spends stamina and stays, and no goods move.
    pub const CONTINUE: Self = Self::of(Action::Continue);
    /// The agent leaves. It delivers its load, or with none its ticket is completed.
    pub const FINISH: Self = Self::of(Action::Finish);

    const fn of(action: Action) -> Self {
        Self { action, agent_word: None, node_word: None }
    }

    /// Also sets the agent's word.
    pub const fn with_agent_word(mut self, word: u32) -> Self {
        self.agent_word = Some(word);
        self
    }

    /// Also sets the node's word.
    pub const fn with_node_word(mut self, word: u32) -> Self {
        self.node_word = Some(word);
        self
    }
}

/// The question of which node a worker takes.
pub struct NodeChoice<'a> {
    agent: Agent<'a>,
    deliverable: IndexSet,
}

impl<'a> NodeChoice<'a> {
    /// The worker.
    pub fn agent(&self) -> &Agent<'a> {
        &self.agent
    }

    /// The node that the world's `assignment` and conduct pick. This uses the index.
    pub fn standard(&self) -> Option<NodeId> {
        let (state, agent) = self.agent.parts();
        state.standard_node(agent, self.deliverable).map(|node| state.node_id(node))
    }

    /// The nodes that are open to the worker, in order of id. This looks at every node.
    pub fn open(&self) -> impl Iterator<Item = Node<'a>> {
        let (state, agent) = self.agent.parts();
        let nodes = self.agent.world().nodes();
        nodes.filter(move |it| {
            state.verdict(agent, it.id().slot() as usize, &self.deliverable).is_ok()
        })
    }

    /// The nodes that would be open if a store had room, for work that delivers nothing.
    pub fn workable(&self) -> impl Iterator<Item = Node<'a>> {
        let (state, agent) = self.agent.parts();
        self.agent
            .world()
            .nodes()
            .filter(move |node| state.workable(agent, node.id().slot() as usize).is_ok())
    }
}

/// The question of which store a load goes to.
pub struct StoreChoice<'a> {
    agent: Agent<'a>,
    item: ItemId,
    load: u16,
}

impl<'a> StoreChoice<'a> {
    /// The agent with the load.
    pub fn agent(&self) -> &Agent<'a> {
        &self.agent
    }

    /// The item of the load.
    pub fn item(&self) -> ItemId {
        self.item
    }

    /// The nearest store with room for the whole load, or else with any. For a porter, one that wants
    /// the load comes first. This uses the index.
    pub fn standard(&self) -> Option<StoreId> {
        let (state, agent) = self.agent.parts();
        state.standard_store(agent, self.item, self.load).map(|store| state.store_id(store))
    }

    /// The stores that the agent may use and that have some room, in order of id.
    pub fn with_room(&self) -> impl Iterator<Item = Store<'a>> {
        let (state, agent) = self.agent.parts();
        let stores = self.agent.world().stores();
        stores.filter(move |store| state.room_for(agent, store.id().slot() as usize, self.item) > 0)
    }
}

/// A policy as plain functions, so that the rules are compiled once.
pub(crate) struct Hooks {
    share: Share,
    choose_goal: fn(&Agent<'_>, Goal) -> Goal,
    choose_node: fn(&NodeChoice<'_>) -> Option<NodeId>,
    allows_hand_off: fn(State<Shared<'_>>, usize, usize) -> bool,
    choose_store: fn(&StoreChoice<'_>) -> Option<StoreId>,
    work: fn(&mut Sim<'_>, usize, usize) -> Action,
    #[cfg(feature = "extensions")]
    pub(crate) choose_workplace: fn(&Agent<'_>, JobId, Option<StoreId>) -> Option<StoreId>,
    #[cfg(feature = "extensions")]
    pub(crate) choose_recipe: fn(&Agent<'_>, StoreId, RecipeId) -> RecipeId,
    #[cfg(feature = "extensions")]
    pub(crate) choose_haul: fn(&Agent<'_>, JobId, Option<Haul>) -> Option<Haul>,
}

struct HooksOf<P>(PhantomData<P>);

impl<P: Policy> HooksOf<P> {
    const HOOKS: Hooks = Hooks {
        share: |sim| sim.share(),
        choose_goal: P::choose_goal,
        choose_node: P::choose_node,
        allows_hand_off: |state, agent, worker| {
            P::allows_hand_off(&Agent::new(state, agent), &Agent::new(state, worker))
        },
        choose_store: P::choose_store,
        work: ask_for_work::<P>,
        #[cfg(feature = "extensions")]
        choose_workplace: P::choose_workplace,
        #[cfg(feature = "extensions")]
        choose_recipe: P::choose_recipe,
        #[cfg(feature = "extensions")]
        choose_haul: P::choose_haul,
    };
}

/// A [`Policy`] as a value, for a world whose policy is chosen at run time.
#[derive(Clone, Copy)]
pub struct AnyPolicy {
    id: PolicyId,
    /// `None` for the standard policy, which is then never called.
    pub(crate) hooks: Option<&'static Hooks>,
    #[cfg(feature = "alloc")]
    is_absent: bool,
}

impl AnyPolicy {
    /// The policy `P`.
    pub fn of<P: Policy>() -> Self {
        let is_standard = TypeId::of::<P>() == TypeId::of::<Standard>();
        Self {
            id: P::ID,
            hooks: (!is_standard).then_some(&HooksOf::<P>::HOOKS),
            #[cfg(feature = "alloc")]
            is_absent: false,
        }
    }

    /// Stands in for the policy and the game of another program. A world under it loads that program's
    /// snapshots, to be read and compared. Its steps do nothing, and it refuses every command.
    #[cfg(feature = "alloc")]
    #[doc(hidden)]
    pub fn absent(id: PolicyId) -> Self {
        Self { id, hooks: None, is_absent: true }
    }

    /// Whether it was made by [`Self::absent`].
    #[cfg(feature = "alloc")]
    #[doc(hidden)]
    pub fn is_absent(self) -> bool {
        self.is_absent
    }

    /// Its [`Policy::ID`].
    pub fn id(self) -> PolicyId {
        self.id
    }
}

impl fmt::Debug for AnyPolicy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnyPolicy").field(&self.id.0).finish()
    }
}

/// Asking the policy, and keeping its answers within the rules.
impl<A: Access> State<A> {
    // Inlined, its view would lie on the stack under all that its caller goes on to do.
    #[inline(never)]
    fn ask_policy<T>(&self, hooks: &Hooks, ask: impl FnOnce(State<Shared<'_>>) -> T) -> T {
        ask(A::shared(self, hooks.share))
    }

    pub(crate) fn chosen_goal(&self, agent: usize, standard: Goal) -> Goal {
        let Some(hooks) = self.hooks else { return standard };
        match (hooks.choose_goal)(&Agent::new(A::shared(self, hooks.share), agent), standard) {
            Goal::GoTo(to) => Goal::GoTo(to.clamped_to(self.header.size)),
            Goal::Sleep if self.is_starving(agent) => standard,
            goal => goal,
        }
    }

    pub(crate) fn chosen_node(&self, agent: usize, deliverable: IndexSet) -> Option<usize> {
        let Some(hooks) = self.hooks else { return self.standard_node(agent, deliverable) };
        let choice =
            NodeChoice { agent: Agent::new(A::shared(self, hooks.share), agent), deliverable };
        let node = self.node_slot((hooks.choose_node)(&choice)?).ok()?;
        self.workable(agent, node).is_ok().then_some(node)
    }

    pub(crate) fn allows_hand_off(&self, agent: usize, worker: usize) -> bool {
        self.hooks.is_none_or(|hooks| {
            (hooks.allows_hand_off)(A::shared(self, hooks.share), agent, worker)
        })
    }

    pub(crate) fn chosen_store(&self, agent: usize, item: ItemId, load: u16) -> Option<usize> {
        let Some(hooks) = self.hooks else { return self.standard_store(agent, item, load) };
        let store = self.ask_policy(hooks, |state| {
            (hooks.choose_store)(&StoreChoice { agent: Agent::new(state, agent), item, load })
        });
        let store = self.store_slot(store?).ok()?;
        (self.room_for(agent, store, item) > 0).then_some(store)
    }
}

impl Sim<'_> {
    pub(crate) fn chosen_action(&mut self, agent: usize, node: usize) -> Action {
        self.hooks.map_or(Action::Gather, |hooks| (hooks.work)(self, agent, node))
    }
}

fn ask_for_work<P: Policy>(sim: &mut Sim<'_>, agent: usize, node: usize) -> Action {
    let state = sim.share();
    let Some(site) = Node::new(&state, node) else { return Action::Finish };
    let labour = P::work(&Agent::new(state, agent), &site);
    if let Some(word) = labour.agent_word {
        sim.mind[agent].word = word;
    }
    if let Some(word) = labour.node_word {
        sim.edit_node(node, |node| node.word = word);
    }
    labour.action
}
