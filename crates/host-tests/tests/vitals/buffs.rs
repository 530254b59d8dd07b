//! Groups, slots, equipment, zones, and stats of an agent's own.

use thorp_core::*;
use thorp_tests::fixture::{TIME, num};

use crate::lab::*;

fn lasting(ticks: u32) -> Buff {
    Buff::new().lasting(Ticks(ticks))
}

#[test]
fn a_second_buff_of_a_group_replaces_the_first_unless_its_priority_is_lower() {
    for (priority, first_ends, second) in
        [(4, 20, (vec![], vec![])), (5, 8, (vec![8], vec![28])), (6, 8, (vec![8], vec![28]))]
    {
        let buffs = [5, priority].map(|priority| lasting(20).in_group(0).with_priority(priority));
        let (mut lab, _) = Plan::of(inert()).buffs(buffs).build();
        lab.start(0);
        lab.run(8);
        lab.start(1);
        lab.run(30);
        assert_eq!([lab.spans(buff(0)), lab.spans(buff(1))], [(vec![0], vec![first_ends]), second]);
    }
}

#[test]
fn a_running_buff_that_is_started_again_lasts_from_then_and_counts_once() {
    let (mut lab, _) = Plan::of(inert()).buffs([hardy(10).lasting(Ticks(20))]).build();
    lab.start(0);
    lab.run(8);
    lab.start(0);
    assert_eq!(lab.max_health(), num("110"));
    lab.run(30);
    assert_eq!(lab.spans(buff(0)), (vec![0], vec![28]));
}

#[test]
fn a_meter_raised_by_a_buff_is_not_cut_when_its_equal_replaces_it() {
    let (mut lab, _) = Plan::of(inert())
        .buffs([hardy(50).in_group(0); 2])
        .carrying(1, Food::new().health(50))
        .build();
    lab.start(0);
    lab.eat(0);
    lab.start(1);
    assert_eq!((lab.health(), lab.buffs()), (num("150"), vec![buff(1)]));
}

#[test]
fn a_meter_raised_by_a_buff_is_cut_when_that_runs_out() {
    let (mut lab, _) = Plan::of(inert())
        .buffs([hardy(50).lasting(Ticks(5))])
        .carrying(1, Food::new().health(50))
        .build();
    lab.start(0);
    lab.eat(0);
    lab.run(4);
    assert_eq!(lab.health(), num("150"));
    lab.run(1);
    assert_eq!(lab.health(), num("100"));
}

#[test]
fn a_buff_given_with_all_slots_in_use_replaces_the_one_that_would_end_first() {
    let buffs = [Buff::new(), lasting(50), lasting(30), lasting(40), lasting(5)];
    let (mut lab, _) = Plan::of(inert()).buffs(buffs).build();
    lab.start(0);
    lab.start(1);
    lab.run(25);
    (2..5).for_each(|index| lab.start(index));
    assert_eq!(lab.buffs(), [0, 2, 3, 4].map(buff));
}

#[test]
fn of_buffs_that_would_end_together_the_lower_id_gives_up_its_slot() {
    let (mut lab, _) = Plan::of(inert()).buffs([lasting(50); 5]).build();
    [3, 1, 0, 2, 4].into_iter().for_each(|index| lab.start(index));
    assert_eq!(lab.buffs(), [1, 2, 3, 4].map(buff));
}

#[test]
fn a_buff_with_no_duration_lasts_until_it_is_removed() {
    let (mut lab, agent) = Plan::of(inert()).buffs([Buff::new()]).build();
    lab.start(0);
    lab.run(500);
    lab.command(Command::Unbuff { agent, buff: buff(0) });
    lab.command(Command::Unbuff { agent, buff: buff(0) });
    assert_eq!(lab.spans(buff(0)), (vec![0], vec![500]));
}

#[test]
fn a_buff_that_ends_in_the_tick_of_a_pass_adds_nothing_to_it() {
    for (ticks, health) in [(10, "50"), (11, "53")] {
        let mending = lasting(ticks).flat(Stat::PassiveHealth, TIME.per_second(3)).unwrap();
        let (mut lab, _) = Plan::of(inert()).buffs([mending]).meter(Meter::Health, 50).build();
        lab.start(0);
        lab.run(20);
        assert_eq!(lab.health(), num(health));
    }
}

#[test]
fn an_item_gives_its_buff_only_while_equipped_whatever_the_duration_and_group() {
    let buffs = [hardy(10).lasting(Ticks(3)).in_group(0), hardy(1).in_group(0).with_priority(9)];
    let (mut lab, agent) =
        Plan::of(inert()).buffs(buffs).carrying(2, Item::new().equipped_for(buff(0))).build();
    lab.start(1);
    assert_eq!(lab.max_health(), num("101"));
    lab.command(Command::Equip { agent, item: item(0) });
    lab.command(Command::Unbuff { agent, buff: buff(0) });
    lab.run(20);
    assert_eq!(lab.max_health(), num("111"));
    assert!(lab.subject().pockets().eq([(item(0), 1)]) && lab.subject().equipped().eq([item(0)]));

    lab.command(Command::Unequip { agent, item: item(0) });
    assert_eq!(lab.spans(buff(0)), (vec![0], vec![20]));
    assert!(lab.subject().pockets().eq([(item(0), 2)]));
}

#[test]
fn equipping_something_missing_or_plain_is_refused() {
    let (mut lab, agent) = Plan::of(inert())
        .buffs([Buff::new()])
        .carrying(0, Item::new().equipped_for(buff(0)))
        .carrying(1, Item::new())
        .build();
    let refusals = [0, 1].map(|index| lab.refusal(Command::Equip { agent, item: item(index) }));
    assert_eq!(refusals, [Refusal::HasNone, Refusal::NotEquipment]);
}

#[test]
fn a_gatherer_with_a_tool_works_faster_by_its_percent() {
    let (mut lab, agent) = Plan::of(inert().autonomous(true).with(Part::Work))
        .buffs([Buff::new().percent(Stat::Productivity, 50)])
        .carrying(1, Item::new().equipped_for(buff(0)))
        .build();
    lab.command(Command::Equip { agent, item: item(0) });
    lab.spawn_node(east(1), 50);
    lab.spawn_store(east(9));
    lab.run(41);
    assert_eq!(lab.subject().load(), Some((item(0), 12)));
}

#[test]
fn a_walker_is_slowed_from_entering_a_zone_until_leaving_it() {
    let swamp = Buff::new().percent(Stat::Speed, -50);
    let (mut lab, agent) = Plan::of(inert()).buffs([swamp]).zone(east(15), 5, buff(0)).build();
    lab.command(Command::Move { agent, to: east(200), run: false });
    lab.run(40);
    // It is at 10 after tick 10, and past 20 after 21 half steps.
    assert_eq!(lab.spans(buff(0)), (vec![11], vec![32]));
    assert_eq!(lab.subject().position(), east(num("29.5")));
}

#[test]
fn a_walker_rooted_by_a_buff_is_immobilized_until_that_ends() {
    let roots = lasting(10).percent(Stat::Speed, -250);
    let (mut lab, agent) = Plan::of(inert()).buffs([roots]).build();
    lab.command(Command::Move { agent, to: east(200), run: false });
    lab.start(0);
    lab.run(9);
    assert_eq!((lab.subject().position(), lab.subject().motion()), (east(0), Motion::Immobilized));
    lab.run(3);
    assert_eq!(lab.subject().position(), east(3));
}

#[test]
fn a_rester_with_buffs_on_rest_and_its_multiplier_gains_their_product() {
    let cosy = Buff::new().percent(Stat::Rest, 100).flat(Stat::RestMultiplier, num("2")).unwrap();
    let (mut lab, agent) = Plan::of(inert()).buffs([cosy]).meter(Meter::Energy, 10).build();
    lab.start(0);
    lab.command(Command::Rest { agent });
    lab.run(10);
    assert_eq!(lab.level(Meter::Energy), num("40"));
}

#[test]
fn an_agent_whose_own_base_is_cleared_has_its_kinds_again() {
    let (mut lab, agent) = Plan::of(inert()).buffs([hardy(10)]).build();
    lab.start(0);
    lab.command(Command::SetStat { agent, stat: Stat::MaxHealth, value: num("40").into() });
    assert_eq!((lab.max_health(), lab.health()), (num("50"), num("50")));
    lab.command(Command::SetStat { agent, stat: Stat::MaxHealth, value: Value::None });
    assert_eq!((lab.max_health(), lab.health()), (num("110"), num("50")));
}

#[test]
fn a_maximum_under_huge_buffs_saturates() {
    let giant = hardy(i16::MAX).percent(Stat::MaxHealth, Num::MAX);
    let (mut lab, _) = Plan::of(inert()).buffs([giant; 4]).build();
    (0..4).for_each(|index| lab.start(index));
    assert_eq!(lab.max_health(), Num::MAX);
}
