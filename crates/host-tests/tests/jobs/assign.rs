//! Which node a worker takes, what its ticket says, and hand-offs.

use thorp_core::*;
use thorp_tests::fixture::{Fixture, setup};

use crate::village::*;

/// The place in `nodes` of the one that a cutter at 100 takes.
fn choice<const N: usize>(assignment: Assignment, nodes: [(i16, NodeSpec); N]) -> Option<u32> {
    let (mut world, agent) = village(|plan| {
        plan.rules(|rules| rules.assignment(assignment));
        plan.barn(0, 100);
        for (x, spec) in nodes {
            plan.node(x, WOOD, spec);
        }
        plan.cutter(100)
    });
    world.run(1);
    world.agent(agent).node().map(NodeId::slot)
}

#[test]
fn each_assignment_takes_its_own_best_node() {
    let nodes = [(110, units(9)), (120, units(99)), (200, units(100))];
    assert_eq!(choice(Assignment::Nearest, nodes), Some(0));
    assert_eq!(choice(Assignment::FullLoad, nodes), Some(1));
    assert_eq!(choice(Assignment::MostUnits, nodes), Some(2));
}

#[test]
fn node_of_higher_priority_wins_however_far_and_poor() {
    for &assignment in Assignment::ALL {
        let nodes = [(110, units(100).priority(-2)), (250, units(1).priority(-1))];
        assert_eq!(choice(assignment, nodes), Some(1));
    }
}

#[test]
fn nodes_that_tie_go_by_distance_and_then_by_id() {
    for &assignment in Assignment::ALL {
        let nodes = [111, 110, 90].map(|x| (x, units(20)));
        assert_eq!(choice(assignment, nodes), Some(1));
    }
}

#[test]
fn empty_node_and_node_with_no_slots_are_not_taken() {
    assert_eq!(choice(Assignment::Nearest, [(110, units(0)), (120, units(9).workers(0))]), None);
}

#[test]
fn new_ticket_takes_a_slot_and_reserves_one_load() {
    let (mut world, Trio { agent, node, store }) = trio::<Standard>();
    world.command(Command::SetPriority { agent, priority: 4 });
    world.run(3);
    let t = ticket(&world, agent);
    assert_eq!((t.id, t.phase, t.job, t.item), (TicketId(1), Phase::Assigned, Some(CUTTER), WOOD));
    assert_eq!((t.node, t.store, t.priority), (Some(node), None, 4));
    assert_eq!((t.reserved, t.gathered, t.delivered), (10, 0, 0));
    assert_eq!([t.issued, t.phase_changed, t.progressed], [Tick(1); 3]);
    let tree = world.node(node);
    assert_eq!(
        (tree.workers(), tree.reserved(), tree.free(), tree.last_change()),
        (1, 10, 90, Tick(1))
    );
    assert_eq!(world.store(store).stock(WOOD).reserved, 0);
    assert!(world.agent(agent).is_reserved());
    assert_eq!(world.agent(agent).destination(), Some(at(10)));
    assert!(matches!(
        world.events[..],
        [Event { kind: EventKind::JobAssigned { ticket: TicketId(1), item: WOOD, amount: 10, node: to, .. }, .. }]
            if to == Some(node)
    ));
}

#[test]
fn scarce_node_gives_what_is_free_and_then_nothing() {
    let (mut world, agents) = village(|plan| {
        plan.tree(50, 14);
        plan.barn(0, 100);
        [0; 3].map(|x| plan.cutter(x))
    });
    world.run(1);
    let reserved = agents.map(|id| world.agent(id).ticket().map(|ticket| ticket.reserved));
    assert_eq!(reserved, [Some(10), Some(4), None]);
}

#[test]
fn job_of_two_items_takes_the_one_that_a_store_has_room_for() {
    let (mut world, (agent, seam)) = village(|plan| {
        plan.tree(10, 100);
        plan.store(0, None, StockSpec::new(WOOD, 5).amount(5));
        plan.store(0, Some(Faction(1)), StockSpec::new(WOOD, 100));
        plan.store(0, Some(Faction(0)), StockSpec::new(STONE, 1));
        (plan.agent(0, AgentSpec::new(WORKER).job(HAULER)), plan.node(90, STONE, units(1)))
    });
    world.run(1);
    assert_eq!(ticket(&world, agent).node, Some(seam));
}

#[test]
fn held_unit_is_neither_reserved_nor_gathered() {
    let (mut world, (picker, bush)) = village(|plan| {
        plan.store(100, None, StockSpec::new(BERRY, 100));
        plan.agent(50, AgentSpec::new(MORTAL).meter(Meter::Satiation, 10));
        (plan.agent(0, AgentSpec::new(WORKER).job(PICKER)), plan.node(0, BERRY, units(4)))
    });
    world.run(10);
    assert_eq!(world.agent(picker).load(), Some((BERRY, 3)));
    assert_eq!((world.node(bush).amount(), world.node(bush).held()), (1, 1));
}

#[test]
fn loaded_agent_delivers_first_with_another_job_or_none() {
    for job in [Some(MINER), None] {
        let (mut world, Trio { agent, store, .. }) = trio::<Standard>();
        world.command(Command::SpawnNode { item: STONE, at: at(7), amount: 50 });
        world.command(Command::SetCapacity { store, item: STONE, amount: 50 });
        world.run(10);
        world.command(Command::SetJob { agent, job });
        world.run(2);
        let t = ticket(&world, agent);
        assert_eq!((t.id, t.phase, t.item), (TicketId(2), Phase::Delivering, WOOD));
        assert_eq!((t.node, t.store, t.reserved), (None, Some(store), 3));
        world.run(18);
        assert_eq!(deposits(&world), [(30, store, 3)]);
    }
}

/// Cutters of these priorities on their way to a far tree, and then one more, of `priority`.
fn latecomer(
    tree: NodeSpec,
    priorities: &[i16],
    priority: i16,
) -> (Fixture, Vec<AgentId>, AgentId) {
    let (mut world, (workers, agent)) = village(|plan| {
        plan.node(200, WOOD, tree);
        plan.barn(0, 100);
        let workers = priorities.iter().map(|&own| plan.agent(0, cutter().priority(own))).collect();
        (workers, plan.agent(0, AgentSpec::new(WORKER).priority(priority)))
    });
    world.run(1);
    world.command(Command::SetJob { agent, job: Some(CUTTER) });
    (world, workers, agent)
}

#[test]
fn full_node_hands_the_place_of_its_lowest_priority_to_a_higher_one() {
    let (mut world, workers, agent) = latecomer(units(100).workers(4), &[2, 1, 1, 3], 5);
    world.run(1);
    assert_eq!(interrupts(&world), [(2, workers[1], 0, Interrupt::HandOff)]);
    assert_eq!(assignments(&world).last(), Some(&(2, agent)));
    assert_eq!(world.agent(workers[1]).phase(), Phase::Interrupted);
}

#[test]
fn wholly_reserved_node_hands_over_the_reservation() {
    let (mut world, workers, agent) = latecomer(units(7), &[0], 1);
    world.run(1);
    assert_eq!(interrupts(&world), [(2, workers[0], 0, Interrupt::HandOff)]);
    assert_eq!(ticket(&world, agent).reserved, 7);
}

#[test]
fn equal_priority_displaces_nobody() {
    for priority in [i16::MIN, 0, i16::MAX] {
        let (mut world, _, agent) = latecomer(units(100).workers(1), &[priority], priority);
        world.run(15);
        assert_eq!((interrupts(&world), world.agent(agent).phase()), (vec![], Phase::Idle));
    }
}

#[test]
fn any_open_node_is_taken_before_a_hand_off() {
    let (mut world, _, agent) = latecomer(units(100).workers(1).priority(9), &[0], 5);
    let twig = world.command(Command::SpawnNode { item: WOOD, at: at(250), amount: 1 });
    world.run(1);
    assert_eq!((interrupts(&world), world.agent(agent).node().map(Thing::from)), (vec![], twig));
}

#[test]
fn node_that_would_stay_closed_without_the_worker_hands_nothing_off() {
    let (node, store) = (NodeId::new(0, 0), StoreId::new(0, 0));
    let fewer_slots = Command::SetNode { node, key: NodeKey::Workers, value: 1u32.into() };
    for closing in [fewer_slots, Command::SetCapacity { store, item: WOOD, amount: 0 }] {
        let (mut world, _, agent) = latecomer(units(100).workers(2), &[0, 0], 5);
        world.command(closing);
        world.run(1);
        assert_eq!((interrupts(&world), world.agent(agent).phase()), (vec![], Phase::Idle));
        assert_eq!(world.node(node).workers(), 2);
    }
}

#[test]
fn priority_set_during_a_ticket_decides_the_hand_off() {
    let (mut world, workers, _) = latecomer(units(100).workers(2), &[0, 9], 5);
    world.command(Command::SetPriority { agent: workers[0], priority: 9 });
    world.command(Command::SetPriority { agent: workers[1], priority: 4 });
    world.run(1);
    assert_eq!(interrupts(&world), [(2, workers[1], 0, Interrupt::HandOff)]);
}

#[test]
fn ticket_issued_before_the_tick_count_wraps_keeps_its_ticks() {
    let (mut world, (agent, node)): (Fixture, _) =
        village_with(setup().start_tick(Tick(u64::MAX - 2)), |plan| {
            plan.barn(0, 10);
            (plan.cutter(0), plan.tree(99, 10))
        });
    world.run(5);
    assert_eq!(world.world.tick(), Tick(2));
    assert_eq!(
        [ticket(&world, agent).issued, world.node(node).last_change()],
        [Tick(u64::MAX - 1); 2]
    );
}
