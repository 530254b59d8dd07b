//! Rules that change while the world runs.

use thorp_core::*;
use thorp_tests::fixture::{TIME, num};

use crate::lab::*;

const KIND: KindId = KindId::from_index(0).unwrap();

#[test]
fn an_interval_shortened_between_passes_loses_no_time() {
    let (mut lab, _) = Plan::of(inert().teleport_rate(per_tick(-1))).build();
    lab.run(17);
    lab.set_rule(RuleKey::World(WorldKey::RegenInterval), Ticks(2));
    for expected in ["82", "82", "80"] {
        lab.run(1);
        assert_eq!(lab.level(Meter::Teleport), num(expected));
    }
}

#[test]
fn a_delay_shortened_while_it_runs_ends_sooner() {
    let (mut lab, _) = Plan::of(inert().passive_health(TIME.per_second(1))).build();
    lab.spend(Meter::Health, 10);
    lab.run(5);
    lab.set_rule(RuleKey::World(WorldKey::PassiveHealthDelay), Ticks(10));
    lab.run(5);
    assert_eq!(lab.health(), num("91"));
}

#[test]
fn a_starving_agent_gets_a_new_starving_buff_at_once_and_new_damage_at_the_pass() {
    let (mut lab, _) = Plan::of(inert())
        .buffs([hardy(5), hardy(-40)])
        .rules(rules().starving_buff(buff(0)))
        .meter(Meter::Satiation, 0)
        .build();
    lab.set_rule(RuleKey::World(WorldKey::StarvingBuff), buff(1));
    lab.set_rule(RuleKey::World(WorldKey::StarvingDamage), TIME.per_second(7));
    assert_eq!((lab.buffs(), lab.health()), (vec![buff(1)], num("60")));
    lab.run(10);
    assert_eq!(lab.health(), num("53"));
}

#[test]
fn a_kinds_lowered_maximum_cuts_its_agents_at_once() {
    let (mut lab, _) = Plan::of(inert()).build();
    lab.set_rule(RuleKey::Kind(KIND, KindKey::MaxHealth), num("30"));
    assert_eq!(lab.health(), num("30"));
}

#[test]
fn a_walker_whose_kind_changes_speed_and_cost_follows_from_the_next_tick() {
    let (mut lab, agent) = Plan::of(inert()).build();
    lab.command(Command::Move { agent, to: east(200), run: false });
    lab.run(5);
    lab.set_rule(RuleKey::Kind(KIND, KindKey::Walk), per_tick(4));
    lab.set_rule(RuleKey::Kind(KIND, KindKey::WalkingCost), per_tick(2));
    lab.run(5);
    assert_eq!((lab.subject().position(), lab.level(Meter::Energy)), (east(25), num("90")));
}

#[test]
fn a_content_agent_whose_thresholds_are_raised_has_needs_in_the_next_tick() {
    let plan =
        Plan::of(inert().autonomous(true)).meter(Meter::Energy, 50).meter(Meter::Satiation, 50);
    let (mut lab, _) = plan.build();
    lab.run(25);
    lab.set_rule(RuleKey::Kind(KIND, KindKey::Low), num("60"));
    lab.set_rule(RuleKey::Kind(KIND, KindKey::Hungry), num("60"));
    lab.run(1);
    assert!(lab.subject().is_recovering() && lab.subject().is_hungry());
}

#[test]
fn a_walker_to_a_node_stops_at_a_changed_range() {
    for (range, x) in [(0, 30), (12, 18)] {
        let (mut lab, agent) = Plan::of(inert()).carrying(0, Food::new()).build();
        let node = lab.spawn_node(east(30), 1);
        lab.command(Command::Harvest { agent, node });
        lab.run(5);
        lab.set_rule(RuleKey::World(WorldKey::HarvestRange), Num::whole(range));
        lab.run(30);
        assert_eq!((lab.subject().position(), lab.node(node).amount()), (east(x), 0));
    }
}

#[test]
fn a_changed_food_has_its_new_effect_from_the_next_meal() {
    let (mut lab, _) =
        Plan::of(inert()).meter(Meter::Energy, 10).carrying(2, Food::new().energy(5)).build();
    lab.eat(0);
    lab.set_rule(RuleKey::Food(item(0), FoodKey::Energy), num("20"));
    lab.eat(0);
    assert_eq!(lab.level(Meter::Energy), num("35"));
}

#[test]
fn an_agent_on_its_way_to_food_that_turns_harmful_does_not_eat_it() {
    let plan = Plan::of(inert().autonomous(true)).meter(Meter::Energy, 10);
    let (mut lab, _) = plan.carrying(0, Food::new().energy(5)).build();
    let node = lab.spawn_node(east(20), 5);
    lab.run(5);
    assert_eq!(lab.node(node).held(), 1);
    lab.set_rule(RuleKey::Food(item(0), FoodKey::Health), num("-100"));
    lab.run(30);
    assert_eq!((lab.node(node).amount(), lab.health()), (5, num("100")));
}

#[test]
fn a_running_buff_takes_on_changed_modifiers_and_a_changed_duration() {
    let (mut lab, _) = Plan::of(inert()).buffs([Buff::new().lasting(Ticks(100))]).build();
    lab.start(0);
    lab.run(5);
    lab.set_rule(RuleKey::BuffFlat(buff(0), Stat::MaxHealth), num("-20"));
    lab.set_rule(RuleKey::BuffPercent(buff(0), Stat::MaxHealth), num("-50"));
    lab.set_rule(RuleKey::BuffDuration(buff(0)), Ticks(12));
    assert_eq!(lab.health(), num("40"));
    lab.run(10);
    assert_eq!(lab.spans(buff(0)), (vec![0], vec![12]));
}

#[test]
fn a_rule_set_to_a_wrong_value_or_by_a_player_is_refused() {
    let (mut lab, _) = Plan::of(inert()).build();
    let interval = RuleKey::World(WorldKey::RegenInterval);
    for (key, value, invalid) in [
        (interval, Ticks(0).into(), Invalid::Zero),
        (interval, Num::ONE.into(), Invalid::WrongUnit),
        (RuleKey::Kind(KIND, KindKey::Rest), per_tick(-1).into(), Invalid::Negative),
        (RuleKey::Kind(KIND, KindKey::Low), num("71").into(), Invalid::OutOfOrder),
    ] {
        assert_eq!(lab.refusal(Command::SetRule { key, value }), Refusal::Value(invalid));
    }
    let command = Command::SetRule { key: interval, value: Ticks(5).into() };
    assert_eq!(lab.try_as(Issuer::Player(0), command), Err(Refusal::NeedsAdmin));
}
