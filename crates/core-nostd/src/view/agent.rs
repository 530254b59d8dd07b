//! The registry of agents.

use super::View;
use crate::{
    AgentId, BuffId, BuffSource, Death, Faction, ItemId, JobId, KindId, Meter, Motion, NoHarvest,
    NodeId, Num, Part, Phase, Point, Stat, StoreId, Tick, TicketId, Ticks, Value,
    errand::Errand,
    needs::Need,
    state::{Flags, Shared, Site, State},
    wire::plain_data,
};

plain_data! {
    /// A command that outranks an agent's needs and work until it is done or stopped.
    #[non_exhaustive]
    pub enum Order {
        /// To go somewhere.
        Move {
            /// Where.
            to: Point,
            /// Whether it runs while it has stamina.
            run: bool,
        },
        /// To eat one unit at a node.
        Harvest(NodeId),
        /// To rest.
        Rest,
        /// To keep going.
        Steer {
            /// Which way.
            direction: Point,
            /// Whether it runs while it has stamina.
            run: bool,
        },
    }

    /// One round of work: gathering a load and delivering it.
    #[non_exhaustive]
    pub struct Ticket {
        /// Its number.
        pub id: TicketId,
        /// How far it is.
        pub phase: Phase,
        /// The job that gave it.
        pub job: Option<JobId>,
        /// What is gathered or delivered. For one who crafts or builds, it is the item of its load, or
        /// else the first that the recipe makes or the plan needs.
        pub item: ItemId,
        /// The node, until the agent leaves it.
        pub node: Option<NodeId>,
        /// The store, once one is chosen.
        pub store: Option<StoreId>,
        /// The agent's priority.
        pub priority: i16,
        /// The units reserved at the node, or the room reserved in the store.
        pub reserved: u32,
        /// The units taken from the node.
        pub gathered: u32,
        /// The units put in stores.
        pub delivered: u32,
        /// When it was issued.
        pub issued: Tick,
        /// When its phase last changed.
        pub phase_changed: Tick,
        /// When it last moved goods, or else was issued.
        pub progressed: Tick,
    }
}

/// One agent of a world, for reading.
#[derive(Clone, Copy)]
pub struct Agent<'a> {
    pub(super) state: State<Shared<'a>>,
    pub(super) slot: usize,
}

impl<'a> Agent<'a> {
    #[inline]
    pub(crate) fn new(state: State<Shared<'a>>, slot: usize) -> Self {
        Self { state, slot }
    }

    pub(crate) fn parts(&self) -> (&State<Shared<'a>>, usize) {
        (&self.state, self.slot)
    }

    /// The world that it is in.
    pub fn world(&self) -> View<'a> {
        View { state: self.state }
    }

    /// Its id.
    #[inline]
    pub fn id(&self) -> AgentId {
        self.state.agent_id(self.slot)
    }

    /// Its kind.
    #[inline]
    pub fn kind(&self) -> KindId {
        self.state.status[self.slot].kind
    }

    /// Whether its kind has a part.
    #[inline]
    pub fn has(&self, part: Part) -> bool {
        self.state.has(self.slot, part)
    }

    /// Its faction.
    pub fn faction(&self) -> Faction {
        self.state.status[self.slot].faction
    }

    /// The host's own word.
    pub fn word(&self) -> u32 {
        self.state.mind[self.slot].word
    }

    /// What it died of, if it is dead.
    #[inline]
    pub fn death(&self) -> Option<Death> {
        self.state.status[self.slot].death
    }

    /// Whether it is not dead.
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.death().is_none()
    }

    /// Whether it is signed in.
    pub fn is_active(&self) -> bool {
        !self.state.is(self.slot, Flags::SIGNED_OUT)
    }

    /// Whether it sleeps.
    pub fn is_asleep(&self) -> bool {
        self.state.is(self.slot, Flags::ASLEEP)
    }

    /// Whether its energy went below `low`, and has not been above `safe` since.
    pub fn is_recovering(&self) -> bool {
        self.state.is(self.slot, Flags::RECOVERING)
    }

    /// Whether its satiation went below `hungry`, and has not been above `fed` since.
    pub fn is_hungry(&self) -> bool {
        self.state.is(self.slot, Flags::HUNGRY)
    }

    /// Whether it is alive with no satiation.
    #[inline]
    pub fn is_starving(&self) -> bool {
        self.state.is_starving(self.slot)
    }

    /// How much longer it is in combat, if it is.
    pub fn combat_left(&self) -> Option<Ticks> {
        self.state.combat_left(self.slot)
    }

    /// Where it is.
    #[inline]
    pub fn position(&self) -> Point {
        self.state.position[self.slot]
    }

    /// How far it goes along each axis in the next tick, unless something turns or stops it first.
    pub fn velocity(&self) -> Point {
        self.state.next_move(self.slot)
    }

    /// The place that it wanders around, which at first is where it started.
    pub fn home(&self) -> Point {
        self.state.mind[self.slot].home
    }

    /// The place that it is heading for, or the entrance of the node or store that it is using.
    pub fn destination(&self) -> Option<Point> {
        self.state.destination(self.slot).map(|(to, _)| to)
    }

    /// How it moves.
    #[inline]
    pub fn motion(&self) -> Motion {
        self.state.status[self.slot].motion
    }

    /// The order that it is under, even if it has suspended that.
    pub fn order(&self) -> Option<Order> {
        match self.state.errand[self.slot] {
            Errand::MoveOrder { to, run } => Some(Order::Move { to, run }),
            Errand::HarvestOrder { node } => {
                Some(Order::Harvest(self.state.node_id(node as usize)))
            }
            Errand::RestOrder => Some(Order::Rest),
            Errand::SteerOrder { direction, run } => Some(Order::Steer { direction, run }),
            _ => self.state.ask_prudence(|it, state| it.suspended_order(state, self.slot))?,
        }
    }

    /// The node that it is heading for or using, for work or for food.
    pub fn node(&self) -> Option<NodeId> {
        match self.state.errand[self.slot].site()? {
            Site::Node(node) => Some(self.state.node_id(node)),
            Site::Store(_) => None,
        }
    }

    /// The store that it is heading for or using, for work or for food.
    pub fn store(&self) -> Option<StoreId> {
        match self.state.errand[self.slot].site()? {
            Site::Store(store) => Some(self.state.store_id(store)),
            Site::Node(_) => None,
        }
    }

    /// A meter, if its kind has it.
    #[inline]
    pub fn meter(&self, meter: Meter) -> Option<Num> {
        self.state.meter(self.slot, meter)
    }

    /// The maximum of a meter, with buffs, if its kind has it.
    pub fn max(&self, meter: Meter) -> Option<Num> {
        self.has(meter.part()).then(|| self.state.max(self.slot, meter))
    }

    /// For energy or satiation: the level below which its need starts, and the one above which
    /// the need ends.
    pub fn thresholds(&self, meter: Meter) -> Option<(Num, Num)> {
        let need = Need::ALL.into_iter().find(|need| need.meter() == meter)?;
        Some(self.state.thresholds(self.slot, need, self.max(meter)?))
    }

    /// The time until passive regeneration of health or stamina starts. `None` while combat or
    /// starving blocks it.
    pub fn passive_in(&self, meter: Meter) -> Option<Ticks> {
        self.state.passive_in(self.slot, meter)
    }

    /// A stat, with buffs.
    pub fn stat(&self, stat: Stat) -> Value {
        stat.to_value(self.state.stat(self.slot, stat))
    }

    /// A stat without buffs: its own base, or else its kind's.
    pub fn base_stat(&self, stat: Stat) -> Value {
        stat.to_value(self.state.base_stat(self.slot, stat))
    }

    /// Its buffs from every source, each once, in order of id.
    pub fn buffs(&self) -> impl Iterator<Item = BuffId> + use<> {
        self.state.buff_set(self.slot).buffs()
    }

    /// Shows `take` each of its buffs, once for each source.
    pub fn buff_sources(&self, take: impl FnMut(BuffId, BuffSource)) {
        self.state.each_buff(self.slot, take);
    }

    /// The loose units in its pockets.
    pub fn pockets(&self) -> impl Iterator<Item = (ItemId, u32)> + use<'a> {
        let pockets = self.state.pockets[self.state.pocket_cells(self.slot)].iter();
        pockets
            .filter(|pocket| pocket.count > 0)
            .filter_map(|pocket| Some((pocket.item?, pocket.count)))
    }

    /// The items of which it has one unit equipped.
    pub fn equipped(&self) -> impl Iterator<Item = ItemId> + use<'a> {
        let pockets = self.state.pockets[self.state.pocket_cells(self.slot)].iter();
        pockets.filter(|pocket| pocket.is_equipped).filter_map(|pocket| pocket.item)
    }

    /// What it carries for its work.
    pub fn load(&self) -> Option<(ItemId, u32)> {
        self.state.load(self.slot).map(|(item, units)| (item, units.into()))
    }

    /// Its job, or the first of its jobs.
    pub fn job(&self) -> Option<JobId> {
        self.state.work[self.slot].job
    }

    /// Its rank among those who ask for work.
    pub fn priority(&self) -> i16 {
        self.state.mind[self.slot].priority
    }

    /// Whether it may take work, as [`Command::SetAvailable`](crate::Command::SetAvailable) says.
    pub fn is_available(&self) -> bool {
        !self.state.is(self.slot, Flags::UNAVAILABLE)
    }

    /// Whether a ticket has it now.
    pub fn is_reserved(&self) -> bool {
        self.phase().is_under_way()
    }

    /// How far it is with its ticket.
    #[inline]
    pub fn phase(&self) -> Phase {
        self.state.status[self.slot].phase
    }

    /// Its ticket, until the tick after that has ended. Ticks more than 2^30 ago read as later.
    pub fn ticket(&self) -> Option<Ticket> {
        let (work, now) = (&self.state.work[self.slot], self.state.header.tick);
        Some(Ticket {
            id: TicketId(work.ticket),
            phase: self.phase(),
            job: self.state.ask_workplaces(None, |it| it.ticket_job(self.slot)).or(work.job),
            item: work.item.filter(|_| self.phase() != Phase::Idle)?,
            node: self.node().filter(|_| self.is_reserved()),
            store: self.store().filter(|_| self.is_reserved()),
            priority: self.priority(),
            reserved: self.state.reserved_by(self.slot).into(),
            gathered: work.gathered.into(),
            delivered: work.delivered.into(),
            issued: work.issued.before(now),
            phase_changed: work.phase_changed.before(now),
            progressed: work.progressed.before(now),
        })
    }

    /// The room that a prudent agent keeps in `store` for an `item` that it has reserved or carries, until it sets
    /// out to deliver that. It is part of [`Stock::reserved`](crate::Stock::reserved).
    #[doc(hidden)]
    pub fn kept_room(&self, store: StoreId, item: ItemId) -> u32 {
        self.state
            .store_slot(store)
            .map_or(0, |store| self.state.kept_room(Some(self.slot), store, item))
    }

    /// Whether it could eat a unit at `node` at this tick, and if not, why.
    pub fn can_harvest(&self, node: NodeId) -> Result<(), NoHarvest> {
        self.state.can_harvest(self.slot, self.state.node_slot(node)?).map(drop)
    }
}
