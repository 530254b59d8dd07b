//! Satiation at zero.

use thorp_core::*;
use thorp_tests::fixture::{TIME, num};

use crate::lab::*;

fn famished(kind: Kind) -> Plan {
    Plan::of(kind)
        .buffs([Buff::new().percent(Stat::Speed, -50)])
        .rules(rules().starving_buff(buff(0)))
        .meter(Meter::Satiation, 1)
}

fn bouts(lab: &Lab) -> (Vec<u64>, Vec<u64>) {
    (
        lab.ticks_of(|kind| matches!(kind, EventKind::StarvingBegan { .. })),
        lab.ticks_of(|kind| matches!(kind, EventKind::StarvingEnded { .. })),
    )
}

#[test]
fn an_agent_that_runs_out_at_a_pass_is_hurt_and_weakened_in_that_pass() {
    let (mut lab, agent) = famished(inert().satiation_rate(TIME.per_second(-1))).build();
    lab.command(Command::Move { agent, to: east(200), run: false });
    lab.run(10);
    assert_eq!((lab.health(), lab.buffs()), (num("99"), vec![buff(0)]));
    lab.run(20);
    assert_eq!((lab.health(), lab.subject().position()), (num("97"), east(20)));
    assert_eq!(bouts(&lab), (vec![10], vec![]));
}

#[test]
fn a_starving_agent_that_gains_anything_loses_the_state_and_the_buff_at_once() {
    let (mut lab, _) = famished(inert()).carrying(1, Food::new().satiation(Num::DELTA)).build();
    lab.run(2);
    lab.spend(Meter::Satiation, 1);
    lab.run(3);
    lab.eat(0);
    assert!(!lab.subject().is_starving());
    assert_eq!([bouts(&lab), lab.spans(buff(0))], [(vec![2], vec![5]), (vec![2], vec![5])]);
    lab.run(30);
    assert_eq!(lab.health(), num("100"));
}

#[test]
fn a_starving_agent_whose_satiation_rises_in_a_pass_takes_no_damage_in_it() {
    let (mut lab, _) = famished(inert().satiation_rate(TIME.per_second(1))).build();
    lab.spend(Meter::Satiation, 1);
    lab.run(10);
    assert_eq!((lab.health(), bouts(&lab)), (num("100"), (vec![0], vec![10])));
}

#[test]
fn an_agent_placed_with_no_satiation_starves_from_the_start() {
    let (lab, _) = famished(inert()).meter(Meter::Satiation, 0).build();
    assert_eq!((lab.subject().is_starving(), lab.buffs()), (true, vec![buff(0)]));
}

#[test]
fn a_starving_agent_keeps_active_health_and_passive_stamina_but_not_passive_health() {
    let rate = |amount| TIME.per_second(amount);
    let kind = inert().active_health(rate(2)).passive_health(rate(10)).passive_stamina(rate(3));
    let (mut lab, _) = Plan::of(kind)
        .rules(rules().starving_damage(Rate::ZERO))
        .meter(Meter::Satiation, 0)
        .meter(Meter::Health, 50)
        .meter(Meter::Stamina, 50)
        .build();
    lab.run(10);
    assert_eq!((lab.health(), lab.level(Meter::Stamina)), (num("52"), num("53")));
}

#[test]
fn a_starving_agent_without_health_lives_on() {
    let (mut lab, _) = famished(Kind::new(TIME).satiation_rate(per_tick(-1))).build();
    lab.run(1500);
    assert!(lab.subject().is_starving() && lab.subject().is_alive());
}

#[test]
fn a_starving_agent_that_dies_and_is_revived_starves_no_more() {
    let (mut lab, agent) = famished(inert()).meter(Meter::Health, 2).build();
    lab.spend(Meter::Satiation, 1);
    lab.run(25);
    lab.command(Command::Revive { agent });
    assert_eq!(lab.deaths(), [(20, Death::Starvation)]);
    assert_eq!((bouts(&lab), lab.buffs()), ((vec![0], vec![20]), vec![]));
}
