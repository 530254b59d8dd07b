//! Death, revival and signing out.

use thorp_core::*;
use thorp_tests::fixture::{TIME, num};

use crate::lab::*;

fn kill(agent: AgentId) -> Command {
    Command::Damage { agent, amount: Num::MAX }
}

/// An agent with a ticket and a load of 2, and its node.
fn at_work() -> (Lab, AgentId, NodeId) {
    let kind = inert().autonomous(true).with(Part::Work);
    let (mut lab, agent) = Plan::of(kind).carrying(0, Item::new()).build();
    let node = lab.spawn_node(east(1), 50);
    lab.spawn_store(east(90));
    lab.run(10);
    (lab, agent, node)
}

#[test]
fn an_agent_that_eats_its_last_health_dies_of_poison_and_gets_no_buff() {
    let bane = Food::new().health(-100).starts(buff(0));
    let (mut lab, _) = Plan::of(inert()).buffs([Buff::new()]).carrying(1, bane).build();
    lab.run(3);
    lab.eat(0);
    assert_eq!((lab.deaths(), lab.buffs()), (vec![(3, Death::Poison)], vec![]));
}

#[test]
fn an_agent_that_loses_its_last_energy_in_any_way_dies_of_exhaustion() {
    for eats in [false, true] {
        let (mut lab, _) = Plan::of(inert()).carrying(1, Food::new().energy(-100)).build();
        if eats {
            lab.eat(0)
        } else {
            lab.spend(Meter::Energy, 100)
        }
        assert_eq!(lab.deaths(), [(0, Death::Exhaustion)]);
    }
}

#[test]
fn an_agent_drained_by_a_buff_dies_once_at_the_pass() {
    let venom = Buff::new().flat(Stat::ActiveHealth, TIME.per_second(-40)).unwrap();
    let (mut lab, _) = Plan::of(inert()).buffs([venom]).build();
    lab.start(0);
    lab.run(60);
    assert!(matches!(lab.deaths()[..], [(30, _)]), "{:?}", lab.deaths());
}

#[test]
fn an_agent_placed_with_no_energy_or_health_starts_dead() {
    for meter in [Meter::Energy, Meter::Health] {
        assert!(!Plan::of(inert()).meter(meter, 0).build().0.subject().is_alive());
    }
}

#[test]
fn a_death_clears_timed_buffs_orders_and_combat_and_leaves_belongings() {
    let (mut lab, agent) = Plan::of(inert())
        .buffs([Buff::new(); 2])
        .carrying(3, Item::new().equipped_for(buff(1)))
        .build();
    lab.start(0);
    lab.command(Command::Equip { agent, item: item(0) });
    lab.command(Command::Threat { agent, duration: Ticks(99) });
    lab.command(Command::Move { agent, to: east(50), run: false });
    lab.run(3);
    lab.command(kill(agent));

    let body = lab.subject();
    assert_eq!((body.order(), body.combat_left()), (None, None));
    assert_eq!(lab.spans(buff(0)), (vec![0], vec![3]));
    assert!(body.pockets().eq([(item(0), 2)]) && body.equipped().eq([item(0)]));
}

#[test]
fn a_worker_that_dies_frees_its_node_and_loses_its_load() {
    let (mut lab, agent, node) = at_work();
    lab.command(kill(agent));
    assert_eq!((lab.node(node).reserved(), lab.node(node).workers()), (0, 0));
    assert_eq!((lab.subject().load(), lab.world.view().ledger(item(0)).unwrap().lost), (None, 2));
    assert_eq!(lab.ticks_of(|kind| matches!(kind, EventKind::GoodsLost { amount: 2, .. })), [10]);
}

#[test]
fn a_dead_agent_is_refused_orders_damage_and_buffs() {
    let (mut lab, agent) = Plan::of(inert()).buffs([Buff::new()]).build();
    lab.command(kill(agent));
    for command in [
        Command::Move { agent, to: east(5), run: false },
        Command::Rest { agent },
        Command::Sleep { agent },
        Command::Buff { agent, buff: buff(0) },
        Command::Threat { agent, duration: Ticks(5) },
        kill(agent),
    ] {
        assert_eq!(lab.refusal(command), Refusal::Dead, "{command:?}");
    }
}

#[test]
fn a_revived_agent_has_every_meter_at_its_buffed_maximum() {
    let plan = Plan::of(inert()).buffs([hardy(20)]).carrying(1, Item::new().equipped_for(buff(0)));
    let (mut lab, agent) =
        Meter::ALL.iter().fold(plan, |plan, &meter| plan.meter(meter, 5)).build();
    lab.command(Command::Equip { agent, item: item(0) });
    assert_eq!(lab.refusal(Command::Revive { agent }), Refusal::NotDead);
    lab.command(kill(agent));
    lab.run(7);
    lab.command(Command::Revive { agent });

    let levels: Vec<_> = Meter::ALL.iter().map(|&meter| lab.level(meter)).collect();
    assert_eq!(levels, [100, 120, 100, 100, 100].map(Num::whole));
    assert_eq!(lab.ticks_of(|kind| matches!(kind, EventKind::Revived { .. })), [7]);
}

#[test]
fn a_worker_that_died_asleep_and_is_revived_goes_back_to_work() {
    let (mut lab, agent, _) = at_work();
    lab.command(Command::Sleep { agent });
    lab.command(kill(agent));
    lab.run(5);
    lab.command(Command::Revive { agent });
    lab.run(2);
    assert_eq!(lab.subject().phase(), Phase::Gathering);
}

#[test]
fn an_agent_revived_in_a_zone_has_its_buff_after_the_next_step() {
    let (mut lab, agent) = Plan::of(inert()).buffs([hardy(20)]).zone(east(0), 5, buff(0)).build();
    lab.run(1);
    lab.command(kill(agent));
    lab.run(5);
    lab.command(Command::Revive { agent });
    lab.run(1);
    assert_eq!(lab.max_health(), num("120"));
}

#[test]
fn a_worker_that_signs_out_frees_its_node_and_delivers_its_load_when_back() {
    let (mut lab, agent, node) = at_work();
    lab.command(Command::SetActive { agent, active: false });
    assert_eq!((lab.node(node).reserved(), lab.node(node).workers()), (0, 0));
    lab.run(30);
    assert_eq!(
        (lab.subject().reason(), lab.subject().load()),
        (Reason::SignedOut, Some((item(0), 2)))
    );
    lab.command(Command::SetActive { agent, active: true });
    lab.run(2);
    assert_eq!(lab.subject().phase(), Phase::Delivering);
}

#[test]
fn an_agent_that_signs_in_again_is_not_paid_for_the_passes_it_missed() {
    let (mut lab, agent) = Plan::of(inert().satiation_rate(TIME.per_second(-1))).build();
    lab.command(Command::SetActive { agent, active: false });
    lab.run(200);
    lab.command(Command::SetActive { agent, active: true });
    lab.run(10);
    assert_eq!(lab.level(Meter::Satiation), num("99"));
}

#[test]
fn an_agent_that_signs_in_again_finds_that_its_timers_ran_on() {
    let (mut lab, agent) = Plan::of(inert()).buffs([Buff::new().lasting(Ticks(20))]).build();
    lab.start(0);
    lab.spend(Meter::Health, 1);
    lab.command(Command::Threat { agent, duration: Ticks(20) });
    lab.command(Command::SetActive { agent, active: false });
    lab.run(40);
    lab.command(Command::SetActive { agent, active: true });
    lab.run(1);
    assert_eq!((lab.buffs(), lab.subject().passive_in(Meter::Health)), (vec![], Some(Ticks(0))));
}
