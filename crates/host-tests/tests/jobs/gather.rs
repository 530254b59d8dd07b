//! Work at a node.

use proptest::prelude::*;
use thorp_core::*;
use thorp_tests::{fixture::Fixture, seeded};

use crate::village::*;

fn progress(world: &Fixture) -> Vec<(u64, u32)> {
    let of = |event: &Event| match event.kind {
        EventKind::JobProgress { amount, .. } => Some((event.tick.0, amount)),
        _ => None,
    };
    world.events.iter().filter_map(of).collect()
}

/// A mortal cutter at 0, a tree at `x`, and a far barn.
fn beside(x: i16, tree: NodeSpec) -> (Fixture, Trio) {
    village(|plan| Trio {
        agent: plan.agent(0, AgentSpec::new(MORTAL).job(CUTTER)),
        node: plan.node(x, WOOD, tree),
        store: plan.barn(200, 100),
    })
}

#[test]
fn round_of_work_passes_through_each_phase_on_time() {
    let (mut world, Trio { agent, .. }) = trio::<Standard>();
    let mut changes = vec![(0, world.agent(agent).phase())];
    for tick in 1..=36 {
        world.run(1);
        let phase = world.agent(agent).phase();
        if changes.last().is_some_and(|&(_, last)| last != phase) {
            assert_eq!(ticket(&world, agent).phase_changed, Tick(tick));
            changes.push((tick, phase));
        }
    }
    use Phase::*;
    let expected = [
        (0, Idle),
        (1, Assigned),
        (8, Gathering),
        (17, Delivering),
        (35, Completed),
        (36, Assigned),
    ];
    assert_eq!(changes, expected);
}

#[test]
fn worker_at_the_edge_of_range_gathers_in_the_tick_of_its_assignment() {
    for (x, first_tick) in [(3, 1), (4, 2)] {
        let (mut world, _) = beside(x, units(100));
        world.run(2);
        assert_eq!(progress(&world)[0], (first_tick, 1));
    }
}

#[test]
fn slow_work_moves_only_whole_units() {
    let (mut world, Trio { agent, node, .. }) = beside(0, units(100).gather(Rate::ratio(1, 5)));
    world.run(14);
    assert_eq!(progress(&world), [(5, 1), (10, 1)]);
    let t = ticket(&world, agent);
    assert_eq!((t.gathered, t.reserved, t.progressed), (2, 8, Tick(10)));
    assert_eq!((world.node(node).amount(), world.agent(agent).load()), (98, Some((WOOD, 2))));
}

#[test]
fn fast_work_stops_at_a_full_load_and_frees_the_node_in_that_tick() {
    let (mut world, Trio { agent, node, store }) = beside(0, units(100).gather(Rate::ratio(4, 1)));
    world.run(3);
    assert_eq!(progress(&world), [(1, 4), (2, 4), (3, 2)]);
    let (t, tree) = (ticket(&world, agent), world.node(node));
    assert_eq!((t.phase, t.node, t.store, t.reserved), (Phase::Delivering, None, Some(store), 10));
    assert_eq!((tree.amount(), tree.reserved(), tree.workers()), (90, 0, 0));
}

#[test]
fn used_up_reservation_is_extended_from_units_that_came_since() {
    let (mut world, Trio { agent, node, .. }) = beside(0, units(3).max(50));
    world.run(1);
    world.command(Command::SetNode { node, key: NodeKey::Amount, value: 50u32.into() });
    world.run(2);
    assert_eq!(ticket(&world, agent).reserved, 7);
    world.run(7);
    assert_eq!(world.agent(agent).load(), Some((WOOD, 10)));
}

#[test]
fn last_unit_sends_a_part_load_off_in_the_same_tick() {
    let (mut world, Trio { agent, .. }) = beside(0, units(4));
    world.run(4);
    assert_eq!(
        (world.agent(agent).phase(), world.agent(agent).load()),
        (Phase::Delivering, Some((WOOD, 4)))
    );
}

#[test]
fn emptied_node_interrupts_a_worker_with_no_load() {
    let (mut world, Trio { agent, node, .. }) = trio::<Standard>();
    world.run(2);
    world.command(Command::SetNode { node, key: NodeKey::Amount, value: 0u32.into() });
    world.run(10);
    assert_eq!(interrupts(&world), [(8, agent, 0, Interrupt::Depleted)]);
}

#[test]
fn shrinking_node_cuts_reservations_from_the_highest_id() {
    let (mut world, (node, agents)) = village(|plan| {
        plan.barn(0, 100);
        (plan.tree(50, 30), [0, 1, 2].map(|priority| plan.agent(0, cutter().priority(priority))))
    });
    world.run(1);
    world.command(Command::SetNode { node, key: NodeKey::Amount, value: 14u32.into() });
    assert_eq!(agents.map(|agent| ticket(&world, agent).reserved), [10, 4, 0]);
}

#[test]
fn gathering_spends_stamina_and_goes_on_without_any() {
    let (mut world, Trio { agent, .. }) = beside(0, units(100));
    world.command(spend(agent, Meter::Stamina, 96));
    world.run(3);
    assert_eq!(world.meter(agent, Meter::Stamina), Num::ONE);
    world.run(7);
    assert_eq!(world.meter(agent, Meter::Stamina), Num::ZERO);
    assert_eq!(world.agent(agent).load(), Some((WOOD, 10)));
}

#[test]
fn gatherer_that_is_moved_away_walks_back_before_it_gathers_more() {
    let (mut world, Trio { agent, .. }) = beside(0, units(100));
    world.run(1);
    world.command(Command::Place { agent, at: at(6) });
    assert_eq!(world.agent(agent).phase(), Phase::Assigned);
    world.run(4);
    assert_eq!(progress(&world), [(1, 1), (5, 1)]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn load_grows_by_gather_times_productivity_times_freshness(
        eighths in 1..24u32,
        halves in 0..5u32,
        energy in 30..=100u32,
        ticks in 1..40u32,
    ) {
        let tree = units(1000).gather(Rate::ratio(eighths as i32, 8));
        let (mut world, Trio { agent, .. }) = beside(0, tree);
        let carry = RuleKey::Kind(MORTAL, KindKey::Carry);
        world.command(Command::SetRule { key: carry, value: 1000u32.into() });
        world.command(set_stat(agent, Stat::Productivity, Num::ratio(halves as i32, 2)));
        world.command(spend(agent, Meter::Energy, 100 - energy as i16));
        world.run(ticks);
        let expected = ticks * eighths * halves * energy.min(50) / (8 * 2 * 50);
        prop_assert_eq!(ticket(&world, agent).gathered, expected);
    }
}
