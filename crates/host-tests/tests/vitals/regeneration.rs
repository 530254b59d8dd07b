//! The regeneration pass, its delays, and combat.

use thorp_core::*;
use thorp_tests::fixture::{TIME, num};

use crate::lab::*;

/// Gains 1 health and 1 stamina in each pass, once the delay is over.
fn healing() -> Plan {
    let kind = inert().passive_health(TIME.per_second(1)).passive_stamina(TIME.per_second(1));
    Plan::of(kind).meter(Meter::Health, 50).meter(Meter::Stamina, 50)
}

#[test]
fn a_wounded_agent_of_a_default_kind_heals_a_quarter_a_second_after_three_seconds() {
    let (mut lab, agent) = Plan::of(Kind::new(TIME).with(Part::Health)).build();
    lab.command(Command::Damage { agent, amount: num("10") });
    lab.run(29);
    assert_eq!(
        (lab.health(), lab.subject().passive_in(Meter::Health)),
        (num("90"), Some(Ticks(1)))
    );
    lab.run(31);
    assert_eq!(lab.health(), num("91"));
}

#[test]
fn a_second_loss_restarts_the_delay_of_that_meter_alone() {
    let (mut lab, _) = healing().build();
    lab.spend(Meter::Health, 1);
    lab.spend(Meter::Stamina, 1);
    lab.run(29);
    lab.spend(Meter::Health, 1);
    lab.run(21);
    assert_eq!((lab.health(), lab.level(Meter::Stamina)), (num("48"), num("52")));
}

#[test]
fn a_quiet_cost_a_cost_of_nothing_and_a_gain_restart_no_delay() {
    let (mut lab, agent) = healing().carrying(1, Food::new().stamina(2)).build();
    lab.command(Command::Spend { agent, meter: Meter::Stamina, amount: num("5"), quiet: true });
    lab.spend(Meter::Stamina, 0);
    lab.eat(0);
    lab.run(10);
    assert_eq!(lab.level(Meter::Stamina), num("48"));
}

#[test]
fn a_loss_from_an_empty_meter_restarts_no_delay() {
    let (mut lab, _) =
        healing().meter(Meter::Stamina, 0).carrying(1, Food::new().stamina(-5)).build();
    lab.eat(0);
    lab.run(10);
    assert_eq!(lab.level(Meter::Stamina), num("1"));
}

#[test]
fn a_harmful_food_restarts_the_delay() {
    let (mut lab, _) = healing().carrying(1, Food::new().health(-5)).build();
    lab.eat(0);
    lab.run(30);
    assert_eq!(lab.health(), num("46"));
}

#[test]
fn a_meter_cut_by_a_lowered_maximum_has_no_delay() {
    let (mut lab, _) = healing().buffs([hardy(-80).lasting(Ticks(2))]).build();
    lab.start(0);
    lab.run(10);
    assert_eq!(lab.health(), num("21"));
}

#[test]
fn a_threat_blocks_passive_health_until_its_duration_has_passed() {
    for (duration, health) in [(20, "51"), (21, "50")] {
        let (mut lab, agent) = healing().build();
        lab.command(Command::Threat { agent, duration: Ticks(duration) });
        lab.run(20);
        assert_eq!(lab.health(), num(health));
    }
}

#[test]
fn a_new_threat_lengthens_combat_and_never_shortens_it() {
    let (mut lab, agent) = healing().build();
    for (duration, left) in [(30, 30), (5, 20), (25, 25)] {
        lab.command(Command::Threat { agent, duration: Ticks(duration) });
        assert_eq!(lab.subject().combat_left(), Some(Ticks(left)));
        lab.run(10);
    }
    lab.run(15);
    assert_eq!(lab.subject().combat_left(), None);
}

#[test]
fn a_sleeper_regenerates_and_gets_hungry() {
    let kind = inert().passive_health(TIME.per_second(1)).satiation_rate(TIME.per_second(-2));
    let (mut lab, agent) = Plan::of(kind).meter(Meter::Health, 50).build();
    lab.command(Command::Sleep { agent });
    lab.run(30);
    assert_eq!((lab.health(), lab.level(Meter::Satiation)), (num("53"), num("94")));
}

#[test]
fn teleport_energy_that_was_just_spent_refills_at_once_up_to_its_maximum() {
    let (mut lab, _) = Plan::of(inert().teleport_rate(TIME.per_second(4))).build();
    lab.spend(Meter::Teleport, 6);
    lab.run(10);
    assert_eq!(lab.level(Meter::Teleport), num("98"));
    lab.run(10);
    assert_eq!(lab.level(Meter::Teleport), num("100"));
}

#[test]
fn a_cost_that_is_negative_or_of_a_missing_meter_is_refused() {
    let (mut lab, agent) = Plan::of(Kind::new(TIME).with(Part::Health)).build();
    let spend = |meter, amount| Command::Spend { agent, meter, amount: num(amount), quiet: false };
    assert_eq!(lab.refusal(spend(Meter::Stamina, "1")), Refusal::MissingPart(Part::Stamina));
    for command in [spend(Meter::Health, "-1"), Command::Damage { agent, amount: num("-1") }] {
        assert_eq!(lab.refusal(command), Refusal::Value(Invalid::Negative));
    }
}
