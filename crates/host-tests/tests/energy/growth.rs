//! Nodes that regrow, and stores that use their stock up.

use thorp_core::*;
use thorp_tests::fixture::{Fixture, TIME};

use crate::scene::*;

fn bush(amount: u32, max: u32) -> (Fixture, [AgentId; 1], [NodeId; 1]) {
    let spec = NodeSpec::new(TIME, amount).max(max).regrow(Ticks(4));
    let scene = Scene::of(puppet(), east(0)).rules(rules().harvest_cooldown(Ticks(0)));
    scene.node_with(east(1), BERRY, spec).build()
}

/// What `read` gives after each of the next ticks.
fn watch(f: &mut Fixture, ticks: u32, read: impl Fn(&Fixture) -> u32) -> Vec<u32> {
    let step = |_| {
        f.run(1);
        read(f)
    };
    (0..ticks).map(step).collect()
}

#[test]
fn a_node_below_its_maximum_gains_a_unit_each_period_until_full() {
    let (mut f, _, [node]) = bush(0, 2);
    assert_eq!(
        watch(&mut f, 13, |f| f.node(node).amount()),
        [0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2]
    );
    assert_eq!(f.world.view().ledger(BERRY).unwrap().grown, 2);
}

#[test]
fn a_long_full_node_starts_its_timer_when_it_is_harvested() {
    let (mut f, [agent], [node]) = bush(3, 3);
    f.run(22);
    f.command(Command::Harvest { agent, node });
    assert_eq!(watch(&mut f, 5, |f| f.node(node).amount()), [2, 2, 2, 2, 3]);
}

#[test]
fn a_growing_node_that_is_harvested_keeps_its_timer() {
    let (mut f, [agent], [node]) = bush(2, 3);
    f.run(1);
    f.command(Command::Harvest { agent, node });
    assert_eq!(watch(&mut f, 3, |f| f.node(node).amount()), [1, 1, 2]);
}

#[test]
fn a_full_node_whose_maximum_is_raised_starts_its_timer_then() {
    let (mut f, _, [node]) = bush(3, 3);
    f.run(22);
    f.command(Command::SetNode { node, key: NodeKey::Max, value: 4u32.into() });
    assert_eq!(watch(&mut f, 4, |f| f.node(node).amount()), [3, 3, 3, 4]);
}

#[test]
fn a_unit_that_grows_in_a_tick_is_harvested_in_that_tick() {
    let (mut f, [agent], [node]) = bush(0, 1);
    f.run(3);
    f.command(Command::Harvest { agent, node });
    f.run(1);
    assert_eq!(f.meals(agent), [4]);
}

#[test]
fn a_store_with_upkeep_uses_whole_units_and_runs_up_no_debt() {
    let stock = StockSpec::new(WOOD, 50).amount(2).upkeep(Rate::ratio(1, 3));
    let (mut f, [], []) = Scene::of(puppet(), east(0)).store(east(9), None, stock).build();
    let store = f.store_ids()[0];
    let stock = |f: &Fixture| f.store(store).stock(WOOD).amount;
    assert_eq!(watch(&mut f, 7, stock), [2, 2, 1, 1, 1, 0, 0]);
    f.run(50);
    assert_eq!(f.world.view().ledger(WOOD).unwrap().withdrawn, 2);

    f.command(Command::Give { to: store.into(), item: WOOD, amount: 10 });
    f.run(6);
    assert_eq!(stock(&f), 8);
}
