//! What running and gathering do to stamina.

use thorp_core::*;
use thorp_tests::fixture::{TIME, num};

use crate::lab::*;

#[test]
fn a_default_kind_spends_two_stamina_a_second_running_and_none_walking() {
    for (run, left) in [(true, "94"), (false, "100")] {
        let (mut lab, agent) = Plan::of(inert()).build();
        lab.command(Command::Move { agent, to: east(200), run });
        lab.run(30);
        assert_eq!(lab.level(Meter::Stamina), num(left));
    }
}

#[test]
fn a_kind_without_stamina_runs_all_the_way() {
    let (mut lab, agent) = Plan::of(Kind::new(TIME).run(Rate::ratio(1, 4))).build();
    lab.command(Command::Move { agent, to: east(250), run: true });
    lab.run(800);
    assert_eq!((lab.subject().position(), lab.subject().motion()), (east(200), Motion::Running));
}

#[test]
fn a_runner_that_stops_regains_stamina_only_after_the_delay() {
    let kind = inert().running_stamina(per_tick(1)).passive_stamina(TIME.per_second(1));
    let (mut lab, agent) = Plan::of(kind).build();
    lab.command(Command::Move { agent, to: east(40), run: true });
    lab.run(49);
    assert_eq!(lab.level(Meter::Stamina), num("80"));
    lab.run(1);
    assert_eq!(lab.level(Meter::Stamina), num("81"));
}

#[test]
fn a_spent_runner_that_regains_stamina_runs_again() {
    let (mut lab, agent) =
        Plan::of(inert()).meter(Meter::Stamina, 0).carrying(1, Food::new().stamina(50)).build();
    lab.command(Command::Move { agent, to: east(200), run: true });
    lab.run(5);
    lab.eat(0);
    lab.run(5);
    assert_eq!((lab.subject().position(), lab.subject().motion()), (east(15), Motion::Running));
}

#[test]
fn a_gatherer_spends_its_stamina_and_gathers_on_without_any() {
    let kind = inert().autonomous(true).with(Part::Work).gathering_stamina(per_tick(1));
    let (mut lab, _) = Plan::of(kind).meter(Meter::Stamina, 15).carrying(0, Item::new()).build();
    lab.spawn_node(east(1), 50);
    lab.spawn_store(east(9));
    lab.run(10);
    assert_eq!(lab.level(Meter::Stamina), num("5"));
    lab.run(40);
    assert_eq!((lab.level(Meter::Stamina), lab.subject().load()), (Num::ZERO, Some((item(0), 10))));
}
