//! Rules about what may happen from one tick to the next.
//!
//! Replicas run the same code, so they agree on its mistakes, and the invariants see one moment at a
//! time. The referee knows only the views and the events.

use std::collections::{BTreeMap, BTreeSet};

use thorp_core::{
    Agent, AgentId, BuffId, BuffSource, Conduct, Event, EventKind, ItemId, KindKey, Meter, Motion,
    NodeId, Num, Order, Point, PolicyId, Reason, Stat, Store, Thing, Ticks, Value, View, WorldKey,
    economy::Event::{BatchBegan, PickedUp},
    terrain,
};

use super::linesman::Linesman;
use crate::{
    economy::{self, Auditor, Ending},
    terrain::reach::{self, range},
};

/// Watches one world, and panics when it breaks a rule. It must be shown every move.
#[derive(Clone, Debug)]
pub struct Referee {
    records: BTreeMap<AgentId, Record>,
    linesman: Option<Linesman>,
    auditor: Option<Auditor>,
}

/// What is known of an agent from what came before.
#[derive(Clone, Debug, Default)]
struct Record {
    buffs: BTreeSet<BuffId>,
    is_starving: bool,
    /// The tick of its last meal at a node or a store.
    last_meal: Option<u64>,
    /// What it should soon get over, and for how many steps it has not.
    stall: Option<(Stall, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stall {
    WithWorkToTake,
    WithRoomToDeliverTo,
    BeforeLookingForFood,
    AtItsFood,
    StarvingBesideFood,
}

impl Referee {
    /// A referee for a world that has just been built.
    pub fn new(view: View<'_>) -> Self {
        let record = |agent: Agent<'_>| {
            let (buffs, is_starving) = (agent.buffs().collect(), agent.is_starving());
            (agent.id(), Record { buffs, is_starving, ..Record::default() })
        };
        Self {
            records: view.agents().map(record).collect(),
            linesman: Linesman::new(view),
            auditor: Auditor::new(view),
        }
    }

    /// With an economy: how the tickets ended that did in the last command or step.
    pub fn endings(&self) -> &[Ending] {
        self.auditor.as_ref().map_or(&[], Auditor::endings)
    }

    /// Takes the world after a command, and the command's events.
    pub fn after_command(&mut self, view: View<'_>, events: &[Event]) {
        self.follow(view, events);
        self.linesman.iter_mut().for_each(|it| it.after_command(view, events));
        self.auditor.iter_mut().for_each(|it| it.after_command(view, events));
        // It may have changed what anyone is waiting for.
        self.records.values_mut().for_each(|record| record.stall = None);
    }

    /// Takes the world before and after a step, and the step's events.
    pub fn after_step(&mut self, before: View<'_>, after: View<'_>, events: &[Event]) {
        self.follow(after, events);
        self.linesman.iter_mut().for_each(|it| it.after_step(after, events));
        self.auditor.iter_mut().for_each(|it| it.after_step(before, after, events));
        check_ranges(before, after, events);
        for node in after.nodes() {
            assert_ne!(node.next_unit_in(), Some(Ticks(0)), "{:?} is late to grow", node.id());
        }
        for (old, new) in before.agents().zip(after.agents()) {
            // A site that is finished may paint the ground under anyone.
            if !events.iter().any(|event| event.kind.name() == "painted") {
                check_movement(&old, &new, events);
            }
            if new.is_alive() && new.is_active() {
                check_buffs(&old, &new);
                self.check_stall(&new, events);
            } else if !old.is_alive() || !old.is_active() {
                let meters = |agent: &Agent<'_>| {
                    Meter::ALL.iter().map(|&meter| agent.meter(meter)).collect::<Vec<_>>()
                };
                assert_eq!(
                    (meters(&old), old.load()),
                    (meters(&new), new.load()),
                    "{}",
                    name(&new)
                );
            }
            let from_hand = |event: &&Event| matches!(event.kind, EventKind::Ate { agent, from: None, .. } if agent == new.id());
            assert!(events.iter().filter(from_hand).count() <= 1, "{} gobbles", name(&new));
            if after.policy() == PolicyId(0) && after.conduct() == Conduct::Simple {
                assert!(!(new.is_recovering() && new.is_reserved()), "{} works on", name(&new));
            }
        }
    }

    /// The events alone must be enough to know each agent's buffs, and whether it starves.
    fn follow(&mut self, view: View<'_>, events: &[Event]) {
        for event in events {
            let is_in_turn = match event.kind {
                EventKind::BuffBegan { agent, buff, .. } => self.of(agent).buffs.insert(buff),
                EventKind::BuffEnded { agent, buff, .. } => self.of(agent).buffs.remove(&buff),
                EventKind::StarvingBegan { agent, .. } => {
                    !std::mem::replace(&mut self.of(agent).is_starving, true)
                }
                EventKind::StarvingEnded { agent, .. } => {
                    std::mem::take(&mut self.of(agent).is_starving)
                }
                EventKind::Revived { agent, .. } => {
                    self.of(agent).last_meal = None;
                    true
                }
                EventKind::Ate { agent, from: Some(_), .. } => {
                    let last = self.of(agent).last_meal.replace(event.tick.0);
                    let cooldown = ticks(view, WorldKey::HarvestCooldown);
                    last.is_none_or(|last| event.tick.0.wrapping_sub(last) >= cooldown)
                }
                _ => true,
            };
            assert!(is_in_turn, "out of turn: {event:?}");
        }
        for agent in view.agents() {
            let record = self.of(agent.id());
            assert!(
                agent.buffs().eq(record.buffs.iter().copied()),
                "{} hides a buff",
                name(&agent)
            );
            assert_eq!(agent.is_starving(), record.is_starving, "{}", name(&agent));
        }
    }

    fn check_stall(&mut self, agent: &Agent<'_>, events: &[Event]) {
        let view = agent.world();
        // Under a cap a turn can be long in coming, and a policy may want anything.
        let is_prompt = view.rules().get(WorldKey::SearchesPerTick) == Value::None
            && view.policy() == PolicyId(0);
        // What others do can open a chance in each tick and take it again in the next.
        let is_quiet = events.is_empty();
        // A prudent agent may leave food that would harm it, and may turn from one need to the other.
        let is_prudent = view.conduct() == Conduct::Prudent;
        let stall = (is_prompt && is_quiet).then(|| stall_of(agent)).flatten();
        let stall = stall.filter(|&it| !(is_prudent && it == Stall::StarvingBesideFood));
        let record = self.of(agent.id());
        let so_far =
            record.stall.filter(|&(old, _)| Some(old) == stall).map_or(0, |(_, steps)| steps);
        record.stall = stall.map(|stall| (stall, so_far + 1));
        let [retry, cooldown] =
            [WorldKey::RetryInterval, WorldKey::HarvestCooldown].map(|key| ticks(view, key));
        let patience = match stall {
            Some(Stall::BeforeLookingForFood) => 1 + u64::from(is_prudent),
            Some(Stall::AtItsFood) => cooldown,
            Some(Stall::StarvingBesideFood) => retry + cooldown + 1,
            _ => retry,
        };
        let thresholds = agent.thresholds(Meter::Satiation);
        assert!(so_far <= patience, "{} is stuck {stall:?}; hunger {thresholds:?}", name(agent));
    }

    fn of(&mut self, agent: AgentId) -> &mut Record {
        self.records.entry(agent).or_default()
    }
}

fn name(agent: &Agent<'_>) -> String {
    let view = agent.world();
    let age = view.tick().0.wrapping_sub(view.start_tick().0);
    format!("at age {age}, agent {} ({})", agent.id().slot(), agent.reason())
}

fn ticks(view: View<'_>, key: WorldKey) -> u64 {
    let Value::Duration(ticks) = view.rules().get(key) else { panic!("{key} is no duration") };
    ticks.0.into()
}

fn is_in_range(agent: &Agent<'_>, key: WorldKey, site: Point) -> bool {
    reach::may_be_in_range(agent, range(agent, key), site)
}

fn is_at_store(agent: &Agent<'_>, store: &Store<'_>) -> bool {
    reach::is_at(agent, WorldKey::DepositRange, store) == Some(true)
}

fn serves(store: &Store<'_>, agent: &Agent<'_>) -> bool {
    store.claims().is_empty() && store.faction().is_none_or(|own| own == agent.faction())
}

/// Goods move only within range: for work before the tick's movement, and for meals after it.
fn check_ranges(before: View<'_>, after: View<'_>, events: &[Event]) {
    let mut nodes: BTreeMap<AgentId, Option<NodeId>> =
        before.agents().map(|agent| (agent.id(), agent.node())).collect();
    let is_near = |agent: &Agent<'_>, store: &Store<'_>, key| {
        serves(store, agent) && reach::is_at(agent, key, store) != Some(false)
    };
    let at_store =
        |agent: Agent<'_>, store: Store<'_>| is_near(&agent, &store, WorldKey::DepositRange);
    let was_near =
        |agent, store, key| Some(is_near(&before.agent(agent)?, &before.store(store)?, key));
    for event in events {
        let is_allowed = match event.kind {
            EventKind::JobAssigned { agent, node, .. } => nodes.insert(agent, node).map(|_| true),
            EventKind::JobProgress { agent, amount, .. } => {
                let node = nodes[&agent].and_then(|node| before.node(node));
                before.agent(agent).zip(node).map(|(agent, node)| {
                    amount > 0 && is_in_range(&agent, WorldKey::WorkRange, node.position())
                })
            }
            EventKind::JobDelivered { agent, store, .. } => {
                was_near(agent, store, WorldKey::DepositRange)
            }
            EventKind::Extension(own) => match own.try_into() {
                Ok(PickedUp { agent, store, .. }) => was_near(agent, store, WorldKey::DepositRange),
                Ok(BatchBegan { agent, store, .. }) => was_near(agent, store, WorldKey::WorkRange),
                _ => Some(true),
            },
            EventKind::Ate { agent, from: Some(Thing::Store(store)), .. } => after
                .agent(agent)
                .zip(after.store(store))
                .map(|(agent, store)| at_store(agent, store)),
            EventKind::Harvested { agent, node, .. } => after
                .agent(agent)
                .zip(after.node(node))
                .map(|(agent, node)| is_in_range(&agent, WorldKey::HarvestRange, node.position())),
            _ => Some(true),
        };
        assert_eq!(is_allowed, Some(true), "out of range: {event:?}");
    }
}

fn check_movement(old: &Agent<'_>, new: &Agent<'_>, events: &[Event]) {
    let moved = old.position().distance(new.position());
    let rests = |agent: &Agent<'_>| {
        agent.is_asleep() || agent.order() == Some(Order::Rest) && agent.reason() == Reason::Ordered
    };
    if !old.is_alive() || !old.is_active() || (rests(old) && rests(new)) {
        return assert_eq!(old.position(), new.position(), "{} moves", name(new));
    }
    let changes_stats = |event: &Event| matches!(event.kind, EventKind::BuffBegan { agent, .. } | EventKind::BuffEnded { agent, .. } if agent == new.id());
    if events.iter().any(changes_stats) {
        return;
    }
    // A meal on the run can give stamina, or take the last, and so change the gait. One who has waited
    // for its route has shown none yet.
    let eats =
        |event: &Event| matches!(event.kind, EventKind::Ate { agent, .. } if agent == new.id());
    let may_change_gait =
        || events.iter().any(eats) || old.reason() == terrain::Reason::AwaitingRoute.into();
    let is_to_run =
        matches!(old.order(), Some(Order::Move { run: true, .. } | Order::Steer { run: true, .. }));
    if is_to_run && may_change_gait() {
        return;
    }
    // A prudent runner may take up running again in any tick.
    let may_run = old.world().conduct() == Conduct::Prudent && is_to_run;
    let key = if old.motion() == Motion::Running { KindKey::Run } else { KindKey::Walk };
    let kind = old.world().kinds()[old.kind().index()];
    if let (Value::Rate(pace), Value::Number(factor)) = (kind.get(key), old.stat(Stat::Speed)) {
        let pace = match (may_run, kind.get(KindKey::Walk), kind.get(KindKey::Run)) {
            (true, Value::Rate(walk), Value::Rate(run)) => walk.max(run),
            _ => pace,
        };
        let most = (pace * factor * reach::ground_speed(old)).to_bits() >> 16;
        // Each coordinate is rounded, and a last move may take in what rounding left over.
        assert!(i64::from(moved.to_bits()) <= most + 4, "{} moves {moved}", name(new));
        let is_straight = old.world().terrain().is_none();
        if let Some(to) =
            old.destination().filter(|&to| is_straight && new.destination() == Some(to))
        {
            let slack = Num::from_bits(3);
            assert!(
                new.position().distance(to) <= old.position().distance(to) + slack,
                "{} strays",
                name(new)
            );
        }
    }
}

/// Zones go by where the agent stood when the step began, and no timed buff outlives its time.
fn check_buffs(old: &Agent<'_>, new: &Agent<'_>) {
    let mut from_zones = BTreeSet::new();
    new.buff_sources(|buff, source| {
        assert_ne!(source, BuffSource::Timed { left: Some(Ticks(0)) }, "{}", name(new));
        if source == BuffSource::Zone {
            from_zones.insert(buff);
        }
    });
    let zones = old.world().zones().iter();
    let around = zones.filter(|zone| old.position().is_within(zone.radius(), zone.position()));
    assert_eq!(from_zones, around.map(|zone| zone.buff()).collect(), "{}", name(new));
}

fn stall_of(agent: &Agent<'_>) -> Option<Stall> {
    let view = agent.world();
    let has_room = |store: Store<'_>| {
        let stock = agent.load().map(|(item, _)| store.stock(item)).unwrap_or_default();
        let can_go = agent.motion() != Motion::Immobilized && agent.has(thorp_core::Part::Movement);
        serves(&store, agent)
            && agent.load().is_some_and(|(item, _)| economy::takes(view, store.id(), item))
            && stock.amount + stock.reserved < stock.capacity
            && reach::has_way_to(agent, store.position())
            && (can_go || is_at_store(agent, &store))
    };
    let awaits_room = [Reason::AwaitingRoom, terrain::Reason::StoresCutOff.into()];
    match agent.reason() {
        _ if view.kinds()[agent.kind().index()].get(KindKey::Autonomous) == false.into() => None,
        _ if agent.order().is_none() && agent.is_starving() && is_beside_food(agent) => {
            Some(Stall::StarvingBesideFood)
        }
        Reason::AboutToSearch => Some(Stall::WithWorkToTake),
        reason
            if awaits_room.contains(&reason)
                && agent.load().is_some()
                && view.stores().any(has_room) =>
        {
            Some(Stall::WithRoomToDeliverTo)
        }
        Reason::Needs(_) => Some(Stall::BeforeLookingForFood),
        Reason::WaitingToEat(_) => Some(Stall::AtItsFood),
        _ => None,
    }
}

/// Whether there is a unit in range that would end its starving, and that nobody holds. One that
/// is on its way to food for energy goes there first.
fn is_beside_food(agent: &Agent<'_>) -> bool {
    let view = agent.world();
    let suits = |item: ItemId| {
        let food = view.items()[item.index()].food();
        agent.combat_left().is_none()
            && food.is_some_and(|food| food.is_sought_for(Meter::Satiation))
    };
    let at_node = view.nodes().any(|node| {
        suits(node.item()) && node.amount() > node.held() && agent.can_harvest(node.id()).is_ok()
    });
    let in_store = view.stores().any(|store| {
        serves(&store, agent)
            && !economy::is_site(view, store.id())
            && is_at_store(agent, &store)
            && store.stocks().any(|(item, stock)| suits(item) && stock.amount > stock.held)
    });
    let in_hand = agent.pockets().chain(agent.load()).any(|(item, _)| suits(item));
    in_hand || ((at_node || in_store) && agent.reason() != Reason::GoingToEat(Meter::Energy))
}
