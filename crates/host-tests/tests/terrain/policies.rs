//! A policy cannot send anyone where no way leads.

use thorp_core::*;
use thorp_tests::fixture::Fixture;

use crate::{scene::*, village::*};

/// Always wants the first node and the first store, and sends those with no job to the far corner.
struct Stubborn;

impl Policy for Stubborn {
    const ID: PolicyId = PolicyId(3);

    fn choose_goal(agent: &Agent<'_>, standard: Goal) -> Goal {
        if agent.job().is_some() { standard } else { Goal::GoTo(agent.world().size()) }
    }

    fn choose_node(_: &NodeChoice<'_>) -> Option<NodeId> {
        Some(NodeId::new(0, 0))
    }

    fn choose_store(_: &StoreChoice<'_>) -> Option<StoreId> {
        Some(StoreId::new(0, 0))
    }
}

/// Takes the first that it is offered.
struct First;

impl Policy for First {
    const ID: PolicyId = PolicyId(4);

    fn choose_node(choice: &NodeChoice<'_>) -> Option<NodeId> {
        assert!(choice.workable().map(|it| it.id()).eq(choice.open().map(|it| it.id())));
        choice.open().next().map(|node| node.id())
    }

    fn choose_store(choice: &StoreChoice<'_>) -> Option<StoreId> {
        choice.with_room().next().map(|store| store.id())
    }
}

/// The first tree and the first barn lie beyond the gate, which is shut. The second are beside the cutter.
fn shut_out<P: Policy>() -> (Fixture<P>, Drawing, AgentId) {
    let map = Drawing::new(GATE);
    let (mut world, agent) = village_on(&map.chart, |plan| {
        ['t', 's'].into_iter().for_each(|at| _ = (plan.tree_at(map[at]), plan.barn_at(map[at])));
        plan.cutter_at(map['a'])
    });
    world.command(wall_at(map['g']));
    (world, map, agent)
}

#[test]
fn policy_is_offered_only_what_can_be_reached() {
    let (mut world, ..) = shut_out::<First>();
    run_until(&mut world, |world| !deposits(world).is_empty());
    let first_tree = world.node(NodeId::new(0, 0)).amount();
    assert_eq!((first_tree, deposits(&world)[0].1), (100, StoreId::new(1, 0)));
}

#[test]
fn choice_of_what_is_cut_off_comes_to_nothing_until_a_way_opens() {
    let (mut world, map, agent) = shut_out::<Stubborn>();
    world.run(30);
    assert_eq!((assignments(&world), world.agent(agent).reason()), (vec![], Reason::Policy));

    world.command(grass_at(map['g']));
    run_until(&mut world, |world| world.agent(agent).load().is_some());
    world.command(Command::Place { agent, at: map['a'] });
    world.command(wall_at(map['g']));
    world.run(30);
    assert_eq!((deposits(&world), world.agent(agent).store()), (vec![], None));

    world.command(grass_at(map['g']));
    run_until(&mut world, |world| !deposits(world).is_empty());
}

#[test]
fn goal_to_go_somewhere_waits_for_a_way_and_then_follows_a_route() {
    let (mut world, map, agent) = shut_out::<Stubborn>();
    world.command(Command::SetJob { agent, job: None });
    world.run(30);
    assert_eq!(world.agent(agent).position(), map['a']);
    world.command(grass_at(map['g']));
    run_until(&mut world, |world| world.agent(agent).position() == map.chart.size());
}
