//! Whole loops of tiring and recovering.

use thorp_core::*;
use thorp_tests::fixture::{Fixture, TIME, num};

use crate::scene::*;

fn mortal() -> Kind {
    forager().idle_cost(Rate::ratio(1, 4)).walking_cost(Rate::ratio(1, 2))
}

/// The motions of the next ticks, with repeats left out.
fn story(f: &mut Fixture, agent: AgentId, ticks: u32) -> Vec<Motion> {
    let step = |_| {
        f.run(1);
        f.agent(agent).motion()
    };
    let mut motions: Vec<_> = (0..ticks).map(step).collect();
    motions.dedup();
    motions
}

#[test]
fn an_agent_that_tires_near_food_walks_eats_and_is_idle_again() {
    let (mut f, [agent], [node]) =
        Scene::of(mortal(), east(0)).energy(40).bush(east(12), 10).build();
    assert_eq!(story(&mut f, agent, 100), [Motion::Idle, Motion::Walking, Motion::Idle]);
    // Below 30 after tick 41, then ten ticks of walking.
    assert_eq!((f.meals(agent), f.node(node).amount()), (vec![51, 61, 71, 81], 6));
    assert_eq!((f.energy(agent), f.agent(agent).is_recovering()), (num("72.5"), false));
}

#[test]
fn an_agent_that_tires_with_no_food_lives_on_by_resting() {
    let (mut f, [agent], []) = Scene::of(mortal(), east(0)).energy(40).build();
    use Motion::{Idle, Resting};
    assert_eq!(story(&mut f, agent, 450), [Idle, Resting, Idle, Resting, Idle]);
    assert!(f.agent(agent).is_alive());
}

#[test]
fn three_agents_that_want_one_berry_eat_it_go_elsewhere_and_rest() {
    let scene = Scene::of(mortal(), east(0)).energy(25).bush(east(6), 1).bush(east(20), 1);
    let (mut f, [first, second, third], [near, far]) =
        scene.agent(mortal(), east(0)).energy(25).agent(mortal(), east(0)).energy(25).build();
    f.run(25);
    assert_eq!(f.menu(first), [(BERRY, Some(near.into()))]);
    assert_eq!(f.menu(second), [(BERRY, Some(far.into()))]);
    assert_eq!((f.agent(third).motion(), f.agent(third).position()), (Motion::Resting, east(0)));
}

#[test]
fn an_agent_that_empties_a_bush_rests_and_eats_again_when_it_regrows() {
    let (mut f, [agent], []) = Scene::of(mortal().rest(Rate::ratio(1, 16)), east(0))
        .energy(20)
        .node_with(east(1), BERRY, NodeSpec::new(TIME, 1).regrow(Ticks(45)))
        .build();
    f.run(45);
    assert_eq!((f.meals(agent), f.agent(agent).motion()), (vec![1], Motion::Resting));
    // It searched in vain at ticks 2, 12 and so on.
    f.run(10);
    assert_eq!(f.meals(agent), [1, 52]);
}

#[test]
fn a_village_with_enough_regrowth_loses_nobody() {
    let kind = mortal().with(Part::Health).satiation_rate(Rate::ratio(-1, 10)).wander_radius(6);
    let scene =
        (1..8).fold(Scene::of(kind, east(0)), |scene, x: i16| scene.agent(kind, east(x * 4)));
    let spec = NodeSpec::new(TIME, 5).regrow(Ticks(15));
    let (mut f, agents, []) =
        scene.node_with(east(10), BERRY, spec).node_with(east(25), BREAD, spec).build::<8, 0>();
    f.run(6000);
    assert_eq!(agents.map(|agent| f.agent(agent).death()), [None; 8]);
}
