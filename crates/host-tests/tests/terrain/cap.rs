//! `work_per_tick`: it delays routes in a fair order, and denies none.

use thorp_core::{
    terrain::{Area, GroundId, Key, Reason::AwaitingRoute},
    *,
};
use thorp_tests::{fixture::Fixture, terrain::Chart};

use crate::{scene::*, village::*};

/// A wall down the middle, with a gap at each end. It is too long for a search by tiles alone.
fn divided() -> Chart {
    let mut chart = Chart::new(Point::new(48, 48), 1);
    chart.paint(GroundId::WALL, Area::Within(centre(24, 1), centre(24, 46)));
    chart
}

const WALKERS: usize = 8;

fn start() -> Point {
    centre(4, 20)
}

fn end() -> Point {
    centre(44, 20)
}

fn capped(cap: Option<u32>) -> (Fixture, [AgentId; WALKERS]) {
    village_on(&divided(), |plan| {
        plan.build.work_per_tick(cap).unwrap();
        [(); WALKERS].map(|()| plan.agent_at(start(), IDLER))
    })
}

/// All have been sent round the wall, in this order.
fn sent(cap: Option<u32>, order: [usize; WALKERS]) -> (Fixture, [AgentId; WALKERS]) {
    let (mut world, agents) = capped(cap);
    let agents = order.map(|place| agents[place]);
    agents.iter().for_each(|&agent| _ = world.command(go(agent, end())));
    (world, agents)
}

const IN_TURN: [usize; WALKERS] = [0, 1, 2, 3, 4, 5, 6, 7];

fn is_waiting(world: &Fixture, agent: AgentId) -> bool {
    world.agent(agent).reason() == AwaitingRoute.into()
}

/// The ticks until each has its route.
fn waits(world: &mut Fixture, agents: [AgentId; WALKERS]) -> [u32; WALKERS] {
    let mut waits = [0; WALKERS];
    run_until(world, |world| {
        let waiting = agents.map(|agent| is_waiting(world, agent));
        waits.iter_mut().zip(waiting).for_each(|(ticks, waits)| *ticks += u32::from(waits));
        !waiting.contains(&true)
    });
    waits
}

fn set_cap(value: Value) -> Command {
    Command::SetRule { key: Key::WorkPerTick.into(), value }
}

#[test]
fn with_no_cap_or_one_that_is_not_reached_nobody_waits() {
    for cap in [None, Some(1_000_000), Some(u32::MAX)] {
        let (mut world, agents) = sent(cap, IN_TURN);
        assert_eq!(waits(&mut world, agents), [0; WALKERS]);
    }
}

#[test]
fn routes_are_planned_in_the_order_in_which_they_were_asked_for() {
    let (mut world, agents) = sent(Some(3), [5, 2, 7, 0, 6, 1, 4, 3]);
    let last = world.agent(agents[7]);
    assert_eq!(
        (last.motion(), last.route().count(), last.destination()),
        (Motion::Idle, 0, Some(end()))
    );
    let waits = waits(&mut world, agents);
    assert!(waits[0] == 0 && waits.is_sorted_by(|one, next| one < next), "{waits:?}");
}

#[test]
fn wait_is_the_work_of_those_ahead_over_the_cap_and_a_repeated_route_costs_as_much() {
    let waits_under = |cap| {
        let (mut world, agents) = sent(Some(cap), IN_TURN);
        waits(&mut world, agents)
    };
    let work = waits_under(1)[1];
    assert!(work > 5, "{work}");
    for cap in [1, 4, work, 3 * work] {
        assert_eq!(waits_under(cap), IN_TURN.map(|ahead| ahead as u32 * work / cap), "under {cap}");
    }
}

#[test]
fn delayed_route_is_the_same_route() {
    let [free, delayed] = [None, Some(2)].map(|cap| {
        let (mut world, agents) = sent(cap, IN_TURN);
        waits(&mut world, agents);
        Vec::from_iter(world.agent(agents[7]).route())
    });
    assert!(free.len() > 1 && free == delayed, "{free:?} and {delayed:?}");
}

#[test]
fn straight_walk_and_what_is_cut_off_cost_no_work_and_wait_for_nobody() {
    let (mut world, agents) = capped(Some(1));
    let walled_in = centre(10, 10);
    world.command(paint(GroundId::WALL, Area::Within(centre(9, 9), centre(11, 11))));
    world.command(grass_at(walled_in));
    assert_eq!(world.refusal(go(agents[0], walled_in)), Refusal::Unreachable);
    world.command(go(agents[1], centre(20, 40)));
    world.command(go(agents[2], end()));
    world.command(go(agents[3], end()));
    world.command(go(agents[4], centre(20, 40)));
    assert_eq!([1, 2, 3, 4].map(|it| is_waiting(&world, agents[it])), [false, false, true, false]);
}

#[test]
fn nobody_is_denied_though_every_tick_cuts_every_route() {
    let (mut world, agents) = sent(Some(5), IN_TURN);
    let mut served = [0; WALKERS];
    for tick in 0..1500 {
        // The gap that a route leads through is closed before anyone has made a second move.
        let gaps = [centre(24, 0), centre(24, 47)];
        world.command(grass_at(gaps[tick % 2]));
        world.command(wall_at(gaps[1 - tick % 2]));
        let waited = agents.map(|agent| is_waiting(&world, agent));
        world.run(1);
        for (place, agent) in agents.into_iter().enumerate() {
            served[place] += u32::from(waited[place] && !is_waiting(&world, agent));
        }
    }
    let (least, most) = (served.iter().min().unwrap(), served.iter().max().unwrap());
    assert!(*least >= 2 && most - least <= 1, "{served:?}");
    run_until(&mut world, |world| agents.iter().all(|&it| world.agent(it).position() == end()));
}

#[test]
fn one_who_asks_again_and_again_does_not_hold_up_those_in_line() {
    let (mut world, agents) = sent(Some(3), IN_TURN);
    let (mut undisturbed, last) = (world.clone(), agents[7]);
    let due = waits(&mut undisturbed, agents)[7];
    for _ in 0..due {
        world.command(Command::Stop { agent: agents[0] });
        world.command(go(agents[0], end()));
        world.run(1);
    }
    assert!(!is_waiting(&world, last));
}

#[test]
fn agent_that_leaves_the_line_holds_nobody_up() {
    let leaves: [fn(AgentId) -> Command; 4] = [
        |agent| Command::Stop { agent },
        |agent| Command::Sleep { agent },
        |agent| Command::SetActive { agent, active: false },
        |agent| Command::Remove { thing: agent.into() },
    ];
    let (mut world, agents) = sent(Some(1), IN_TURN);
    let due = waits(&mut world.clone(), agents)[3];
    leaves.iter().zip(&agents[1..]).for_each(|(leave, &agent)| _ = world.command(leave(agent)));
    assert_eq!(run_until(&mut world, |world| !is_waiting(world, agents[7])), due);
}

#[test]
fn agent_in_line_that_is_placed_where_no_way_leads_on_gives_up_at_once() {
    let (mut world, [.., agent]) = sent(Some(1), IN_TURN);
    world.command(paint(GroundId::WALL, Area::Within(centre(9, 9), centre(11, 11))));
    world.command(grass_at(centre(10, 10)));
    world.command(Command::Place { agent, at: centre(10, 10) });
    assert_eq!(world.agent(agent).order(), None);
}

#[test]
fn starving_agent_takes_a_unit_in_its_range_from_a_holder_who_waits_for_its_route() {
    let (mut world, (first, holder, starving)): (Fixture, _) = village_on(&divided(), |plan| {
        plan.build.work_per_tick(Some(1)).unwrap();
        plan.build.node(end(), BERRY, units(1)).unwrap();
        let hungry = AgentSpec::new(MORTAL).meter(Meter::Satiation, 10);
        let first = plan.agent_at(start(), IDLER);
        (first, plan.build.agent(start(), hungry).unwrap(), plan.agent_at(end(), MORTAL))
    });
    world.command(go(first, end()));
    world.run(1);
    assert!(is_waiting(&world, holder));
    world.command(spend(starving, Meter::Satiation, 100));
    world.run(2);
    assert!(!world.agent(starving).is_starving());
}

#[test]
fn debt_and_line_are_saved() {
    let (mut world, agents) = sent(Some(3), [5, 2, 7, 0, 6, 1, 4, 3]);
    let (mut twin, _) = capped(None);
    run_until(&mut world, |world| {
        if world.world.tick().0 > 0 {
            twin.run(1);
            assert_eq!(twin.world.hash(), world.world.hash());
        }
        twin.world.load(&saved(world.world.view())).unwrap();
        !is_waiting(world, agents[7])
    });
}

#[test]
fn cap_is_a_rule_that_can_be_read_and_lifted_but_not_set_to_zero() {
    let (mut world, agents) = sent(Some(1), IN_TURN);
    assert_eq!(world.world.view().rule(Key::WorkPerTick.into()), Ok(Value::Count(1)));
    assert!(matches!(world.refusal(set_cap(Value::Count(0))), Refusal::Value(_)));
    world.command(set_cap(Value::None));
    world.run(1);
    assert_eq!(agents.map(|agent| is_waiting(&world, agent)), [false; WALKERS]);
}

#[test]
fn workers_under_a_cap_of_one_all_deliver() {
    let (mut world, cutters): (Fixture, _) = village_on(&divided(), |plan| {
        plan.build.work_per_tick(Some(1)).unwrap();
        plan.build.node(end(), WOOD, units(1000).workers(4)).unwrap();
        plan.barn_at(start());
        [(); 4].map(|()| plan.cutter_at(start()))
    });
    let has_delivered = |world: &Fixture, id| {
        !world
            .ticks_of(|kind| matches!(kind, EventKind::JobDelivered { agent, .. } if agent == id))
            .is_empty()
    };
    run_until(&mut world, |world| cutters.iter().all(|&it| has_delivered(world, it)));
    assert_eq!(interrupts(&world), []);
}
