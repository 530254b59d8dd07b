//! Eating: its effects and its refusals.

use thorp_core::*;
use thorp_tests::fixture::{TIME, num};

use crate::lab::*;

fn health_after(food: Food, start: i16) -> Num {
    let (mut lab, _) = Plan::of(inert()).meter(Meter::Health, start).carrying(1, food).build();
    lab.eat(0);
    lab.health()
}

#[test]
fn a_gain_with_a_ceiling_stops_there_and_leaves_a_higher_meter_alone() {
    let salve = Food::new().health(30).health_up_to(UpTo::Points(num("60")));
    assert_eq!([20, 40, 90].map(|start| health_after(salve, start)), [50, 60, 90].map(Num::whole));
}

#[test]
fn a_loss_with_a_floor_stops_there_and_leaves_a_lower_meter_alone() {
    let toadstool = Food::new().health(-30).health_up_to(UpTo::Points(num("40")));
    assert_eq!(
        [90, 60, 10].map(|start| health_after(toadstool, start)),
        [60, 40, 10].map(Num::whole)
    );
}

#[test]
fn a_percent_bound_follows_a_buffed_maximum() {
    let salve = Food::new().health(500).health_up_to(UpTo::Percent(num("50")));
    let (mut lab, _) =
        Plan::of(inert()).buffs([hardy(60)]).meter(Meter::Health, 10).carrying(1, salve).build();
    lab.start(0);
    lab.eat(0);
    assert_eq!(lab.health(), num("80"));
}

#[test]
fn a_meal_from_a_pocket_uses_one_unit_and_starts_each_of_its_buffs() {
    let feast = Food::new().starts(buff(0)).starts(buff(2));
    let (mut lab, eater) = Plan::of(inert()).buffs([Buff::new(); 3]).carrying(3, feast).build();
    lab.run(4);
    lab.eat(0);
    assert!(lab.subject().pockets().eq([(item(0), 2)]));
    assert_eq!(lab.buffs(), [buff(0), buff(2)]);
    let is_meal = |kind| matches!(kind, EventKind::Ate { agent, from: None, .. } if agent == eater);
    assert_eq!(lab.ticks_of(is_meal), [4]);
}

#[test]
fn an_agent_that_is_dead_asleep_fighting_or_signed_out_is_refused_a_meal_and_keeps_it() {
    for case in 0..4 {
        let (mut lab, agent) = Plan::of(inert()).carrying(1, Food::new().energy(5)).build();
        let node = lab.spawn_node(east(1), 1);
        let (command, refusal) = [
            (Command::Damage { agent, amount: Num::MAX }, Refusal::Dead),
            (Command::Sleep { agent }, Refusal::Asleep),
            (Command::Threat { agent, duration: Ticks(5) }, Refusal::InCombat),
            (Command::SetActive { agent, active: false }, Refusal::SignedOut),
        ][case];
        lab.command(command);
        assert_eq!(lab.refusal(Command::Eat { agent, item: item(0) }), refusal);
        assert_eq!(lab.refusal(Command::Harvest { agent, node }), refusal);
        assert!(lab.subject().pockets().eq([(item(0), 1)]));
    }
}

#[test]
fn a_meal_of_something_missing_or_inedible_is_refused_with_an_event() {
    let (mut lab, agent) =
        Plan::of(inert()).carrying(0, Food::new()).carrying(1, Item::new()).build();
    let refusals = [0, 1, 2].map(|index| lab.refusal(Command::Eat { agent, item: item(index) }));
    assert_eq!(refusals, [Refusal::HasNone, Refusal::NotFood, Refusal::UnknownItem]);
    assert_eq!(lab.ticks_of(|kind| matches!(kind, EventKind::CommandRejected { .. })).len(), 3);
}

#[test]
fn an_agent_in_combat_eats_combat_food_now_and_other_food_afterwards() {
    let ration = Food::new().teleport(-10);
    let (mut lab, agent) =
        Plan::of(inert()).carrying(1, ration).carrying(1, ration.in_combat(true)).build();
    lab.command(Command::Threat { agent, duration: Ticks(5) });
    lab.eat(1);
    lab.run(4);
    assert_eq!(lab.refusal(Command::Eat { agent, item: item(0) }), Refusal::InCombat);
    lab.run(1);
    lab.eat(0);
    assert_eq!(lab.level(Meter::Teleport), num("80"));
}

#[test]
fn an_agent_attacked_on_its_way_to_a_node_does_not_eat_there() {
    let (mut lab, agent) = Plan::of(inert()).carrying(0, Food::new().teleport(-10)).build();
    let node = lab.spawn_node(east(10), 1);
    lab.command(Command::Harvest { agent, node });
    lab.run(2);
    lab.command(Command::Threat { agent, duration: Ticks(50) });
    lab.run(20);
    assert_eq!((lab.node(node).amount(), lab.level(Meter::Teleport)), (1, num("100")));
}

#[test]
fn a_meal_in_a_store_waits_for_the_end_of_combat_and_has_every_effect() {
    let stew = Food::new().satiation(60).health(5).teleport(-10).starts(buff(0));
    let (mut lab, agent) = Plan::of(inert().autonomous(true))
        .buffs([Buff::new()])
        .carrying(0, stew)
        .meter(Meter::Satiation, 20)
        .meter(Meter::Health, 50)
        .build();
    let store = lab.spawn_store(east(5));
    lab.command(Command::Give { to: store.into(), item: item(0), amount: 3 });
    lab.command(Command::Threat { agent, duration: Ticks(15) });
    lab.run(14);
    assert_eq!(lab.store(store).stock(item(0)).amount, 3);
    lab.run(15);
    let levels = [Meter::Satiation, Meter::Health, Meter::Teleport].map(|meter| lab.level(meter));
    assert_eq!((levels, lab.buffs()), ([80, 55, 90].map(Num::whole), vec![buff(0)]));
}

#[test]
fn a_food_that_harms_meters_that_the_eater_lacks_does_it_no_harm() {
    let bane = Food::new().health(-500).energy(-500).stamina(-5);
    let (mut lab, _) = Plan::of(Kind::new(TIME).with(Part::Stamina)).carrying(1, bane).build();
    lab.eat(0);
    assert_eq!((lab.subject().death(), lab.level(Meter::Stamina)), (None, num("95")));
}

#[test]
fn an_agent_with_every_pocket_in_use_takes_a_new_item_once_one_is_eaten_up() {
    let plan = (0..4).fold(Plan::of(inert()), |plan, _| plan.carrying(1, Food::new()));
    let (mut lab, agent) = plan.carrying(0, Item::new()).build();
    let gift = Command::Give { to: agent.into(), item: item(4), amount: 2 };
    assert_eq!(lab.refusal(gift), Refusal::Full(Table::Pockets));
    lab.eat(1);
    lab.command(gift);
    assert!(lab.subject().pockets().any(|pocket| pocket == (item(4), 2)));
}
