//! What a worker says of why it works, or does not.

use thorp_core::*;

use crate::village::*;

#[test]
fn reason_and_activity_follow_a_round_of_work() {
    let (mut world, Trio { agent, .. }) = trio::<Standard>();
    let expected = [
        (0, Reason::AboutToSearch, Activity::Idling),
        (3, Reason::GoingToWork, Activity::Walking),
        (8, Reason::Gathering, Activity::Working),
        (9, Reason::Delivering, Activity::Walking),
        (15, Reason::BetweenTickets, Activity::Working),
    ];
    for (ticks, reason, activity) in expected {
        world.run(ticks);
        assert_eq!(
            (world.agent(agent).reason(), world.agent(agent).activity()),
            (reason, Some(activity))
        );
    }
}

#[test]
fn agent_that_cannot_ask_names_what_it_lacks() {
    let (mut world, agents) = village(|plan| {
        let [puppet, idler] = [PUPPET, IDLER].map(|kind| AgentSpec::new(kind).job(CUTTER));
        [cutter(), AgentSpec::new(WORKER), puppet, idler].map(|spec| plan.agent(0, spec))
    });
    world.command(Command::SetAvailable { agent: agents[0], available: false });
    world.run(1);
    let expected = [
        Reason::Unavailable,
        Reason::NoJob,
        Reason::NotAutonomous,
        Reason::MissingPart(Part::Work),
    ];
    assert_eq!(agents.map(|agent| world.agent(agent).reason()), expected);
}

#[test]
fn idle_worker_says_why_each_node_is_turned_down_and_names_the_nearest_to_open() {
    use TurnedDown::*;
    let (mut world, (agent, nodes)) = village(|plan| {
        plan.barn(0, 100);
        plan.cutter(200);
        let agent = plan.agent(0, AgentSpec::new(ROOTED).job(HAULER));
        let nodes = [
            plan.node(0, BERRY, units(1)),
            plan.tree(4, 1),
            plan.tree(0, 0),
            plan.tree(0, 1),
            plan.node(0, WOOD, units(5).priority(1)),
            plan.node(0, WOOD, units(5).workers(0)),
            plan.node(0, STONE, units(5)),
        ];
        (agent, nodes)
    });
    world.command(Command::Claim { site: nodes[3].into() });
    world.run(1);
    let causes = [WrongItem, OutOfReach, Empty, Claimed, NoFreeUnits, NoWorkerSlot, NoStoreRoom];
    let expected: Vec<_> = nodes.into_iter().zip(causes.map(Err)).collect();
    assert_eq!(world.agent(agent).node_verdicts().collect::<Vec<_>>(), expected);

    for (node, cause) in nodes.into_iter().zip(causes).rev() {
        let reason =
            if cause == NoStoreRoom { Reason::NoStoreInRange } else { Reason::NoOpenNode(cause) };
        assert_eq!(world.agent(agent).reason(), reason);
        world.command(Command::Remove { thing: node.into() });
    }
}

#[test]
fn worker_about_to_displace_another_does_not_say_that_there_is_no_work() {
    let (mut world, agent) = village(|plan| {
        plan.barn(0, 100);
        plan.node(99, WOOD, units(50).workers(1));
        plan.cutter(0);
        plan.cutter(0)
    });
    world.run(1);
    assert_eq!(world.agent(agent).reason(), Reason::NoOpenNode(TurnedDown::NoWorkerSlot));
    world.command(Command::SetPriority { agent, priority: 1 });
    assert_eq!(world.agent(agent).reason(), Reason::AboutToSearch);
    world.run(1);
    assert_eq!(world.agent(agent).reason(), Reason::GoingToWork);
}
