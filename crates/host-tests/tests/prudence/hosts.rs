//! Prudence in a host's program: storages, scenario files and policies.

use thorp_core::{
    Agent, Conduct, Goal, HeapWorld, LoadError, Meter, NodeChoice, NodeId, Policy, PolicyId,
};
use thorp_tools::Scenario;

use crate::tale::scenario;

const SEAMS: &str = "
agents = [{ name = 'ada', kind = 'folk', job = 'miner', at = [10, 10], satiation = 55 }]
nodes = [{ item = 'ore', at = [990, 10], amount = 999, priority = 1 }, { item = 'ore', at = [250, 10], amount = 999 }]
stores = [{ at = [10, 10], capacity = { ore = 999, bread = 999 }, stock = { bread = 999 } }]
";

fn played<P: Policy>() -> HeapWorld<P> {
    let scenario = scenario(Conduct::Prudent, SEAMS, &["kinds.folk.satiation.rate='-0.5/s'"]);
    let mut world = HeapWorld::<P>::with_capacity(scenario.capacity()).unwrap();
    scenario.build(&mut world).unwrap();
    (0..1800).for_each(|_| world.step(&mut ()));
    world
}

fn ore<P: Policy>(world: &HeapWorld<P>) -> u32 {
    world.view().stores().flat_map(|it| it.stocks().next()).map(|(_, stock)| stock.amount).sum()
}

#[test]
fn a_policys_standard_answers_and_open_nodes_are_the_prudent_ones() {
    struct Furthest;
    impl Policy for Furthest {
        const ID: PolicyId = PolicyId(1);

        fn choose_node(choice: &NodeChoice<'_>) -> Option<NodeId> {
            let furthest = choice.open().max_by_key(|it| it.position().x).map(|it| it.id());
            assert_eq!(furthest, choice.standard());
            furthest
        }
    }
    assert_eq!(ore(&played::<Furthest>()), 10);
}

#[test]
fn a_policy_that_forbids_eating_is_obeyed() {
    struct Fasting;
    impl Policy for Fasting {
        const ID: PolicyId = PolicyId(2);

        fn choose_goal(_: &Agent<'_>, standard: Goal) -> Goal {
            if standard == Goal::Eat { Goal::Work } else { standard }
        }
    }
    let world = played::<Fasting>();
    let satiation = world.view().agents().next().unwrap().meter(Meter::Satiation);
    assert_eq!((ore(&world), satiation), (10, Some(0.into())));
}

#[test]
fn simple_conduct_needs_no_extension_and_a_storage_without_prudence_refuses_it_by_name() {
    let [simple, prudent] = [Conduct::Simple, Conduct::Prudent].map(|it| scenario(it, SEAMS, &[]));
    assert_eq!(simple.world().view().extensions().count(), 0);
    let refusal = simple.world().clone().copy_from(prudent.world()).unwrap_err();
    assert!(
        matches!(refusal, LoadError::Extension(_)) && refusal.to_string().contains("`prudence`")
    );
}

#[test]
fn the_conduct_is_one_of_two_and_cannot_be_changed() {
    let error = |text| Scenario::parse("a.toml", text).unwrap_err().to_string();
    assert!(error("rules.conduct = 'prudnet'").contains("prudent"));
    let change = "commands = [{ tick = 0, do = 'set-rule', rule = 'conduct', value = 'prudent' }]";
    assert!(error(change).contains("fixed when the world is built"));
}
