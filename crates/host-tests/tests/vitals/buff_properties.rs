//! Properties of stats and of the buffs that change them.

use proptest::prelude::*;
use thorp_core::*;
use thorp_tests::fixture::setup;

use crate::lab::*;

fn as_float(value: Value) -> f64 {
    match value {
        Value::Number(number) => number.to_f64(),
        Value::Rate(rate) => rate.to_f64(),
        other => panic!("{other:?} is no stat"),
    }
}

/// `amount` in the unit of `stat`.
fn value_for(stat: Stat, amount: i16) -> Value {
    if stat.domain().unit() == Unit::Rate {
        per_tick(amount).into()
    } else {
        Num::whole(amount).into()
    }
}

/// Whether the events say that the agent has a buff now. Beginnings and ends must take turns.
fn has_by_events(lab: &Lab, id: BuffId) -> bool {
    lab.events.iter().fold(false, |has, event| match event.kind {
        EventKind::BuffBegan { buff, .. } if buff == id => {
            assert!(!has, "it began twice");
            true
        }
        EventKind::BuffEnded { buff, .. } if buff == id => {
            assert!(has, "it ended twice");
            false
        }
        _ => has,
    })
}

proptest! {
    #![proptest_config(thorp_tests::seeded())]

    #[test]
    fn a_stat_is_its_base_and_flats_times_its_percents(
        stat in prop::sample::select(Stat::ALL.to_vec()),
        base in 40..100i16,
        modifiers in prop::collection::vec((-10..30i16, -80..80i16), 0..=4),
    ) {
        let buff_of = |&(flat, percent)| {
            Buff::new().flat(stat, value_for(stat, flat)).unwrap().percent(stat, percent)
        };
        let (mut lab, agent) =
            Plan::of(inert().with(Part::Work)).buffs(modifiers.iter().map(buff_of)).build();
        lab.command(Command::SetStat { agent, stat, value: value_for(stat, base) });
        (0..modifiers.len()).for_each(|index| lab.start(index));

        let (flat, percent) =
            modifiers.iter().fold((base, 100), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        let least = if Meter::ALL.iter().any(|meter| meter.max_stat() == stat) { 1.0 } else { 0.0 };
        let expected = (f64::from(flat) * f64::from(percent.max(0)) / 100.0).max(least);
        let actual = as_float(lab.subject().stat(stat));
        prop_assert!(
            (actual - expected).abs() <= Num::DELTA.to_f64(),
            "{actual} is not {expected}"
        );
    }

    #[test]
    fn a_lowered_maximum_cuts_its_meter_at_once_and_gives_nothing_back(
        meter in prop::sample::select(Meter::ALL.to_vec()),
        start in 1..=100i16,
        change in -150..50i16,
    ) {
        let change_max = Buff::new().flat(meter.max_stat(), Num::whole(change)).unwrap();
        let (mut lab, agent) = Plan::of(inert()).buffs([change_max]).meter(meter, start).build();
        let max = (100 + change).max(1);
        lab.start(0);
        prop_assert_eq!(
            (lab.subject().max(meter), lab.level(meter)),
            (Some(max.into()), start.min(max).into())
        );
        lab.command(Command::Unbuff { agent, buff: buff(0) });
        prop_assert_eq!(
            (lab.subject().max(meter), lab.level(meter)),
            (Some(100.into()), start.min(max).into())
        );
    }

    #[test]
    fn a_timed_buff_ends_when_its_duration_has_passed_at_any_tick_count(
        start in prop::sample::select(vec![0, (1 << 29) - 20, (1 << 32) - 20, (1 << 63) - 20]),
        lead in 0..30u32,
        duration in 1..40u32,
    ) {
        let (mut lab, _) = Plan::of(inert())
            .setup(setup().start_tick(Tick(start)))
            .buffs([hardy(9).lasting(Ticks(duration))])
            .build();
        lab.run(lead);
        lab.start(0);
        lab.run(45);
        let began = start + u64::from(lead);
        prop_assert_eq!(lab.spans(buff(0)), (vec![began], vec![began + u64::from(duration)]));
    }

    #[test]
    fn timed_buffs_started_in_any_order_follow_a_plain_model(
        specs in prop::collection::vec((prop::option::of(0..3u8), -1..2i16, 1..8u32), 8),
        starts in prop::collection::vec((0..8usize, 0..3u32), 1..30),
    ) {
        // No two buffs can end in one tick, so which would end first is never a tie.
        let duration = |index: usize| specs[index].2 * 8 + index as u32;
        let buff_of = |index: usize| {
            let buff =
                hardy(1 << index).with_priority(specs[index].1).lasting(Ticks(duration(index)));
            specs[index].0.map_or(buff, |group| buff.in_group(group))
        };
        let (mut lab, _) = Plan::of(inert()).buffs((0..8).map(buff_of)).build();
        let (mut now, mut running) = (0, Vec::<(u32, usize)>::new());

        for (new, wait) in starts {
            lab.start(new);
            let is_rival =
                |old: usize| old == new || specs[old].0.is_some() && specs[old].0 == specs[new].0;
            let entry = (now + duration(new), new);
            running.sort_unstable();
            match running.iter().position(|&(_, old)| is_rival(old)) {
                Some(slot) if specs[running[slot].1].1 > specs[new].1 => {}
                Some(slot) => running[slot] = entry,
                None if running.len() == 4 => running[0] = entry,
                None => running.push(entry),
            }
            lab.run(wait * 8);
            now += wait * 8;
            running.retain(|&(end, _)| end > now);

            let bonus: i16 = running.iter().map(|&(_, index)| 1 << index).sum();
            prop_assert_eq!(lab.max_health(), (100 + bonus).into());
            for index in 0..8 {
                prop_assert_eq!(has_by_events(&lab, buff(index)), bonus >> index & 1 == 1);
            }
        }
    }

    #[test]
    fn a_buff_from_any_set_of_sources_counts_once(
        toggles in prop::collection::vec(0..5usize, 1..30),
    ) {
        let charm = Item::new().equipped_for(buff(0));
        let (mut lab, agent) = Plan::of(inert())
            .buffs([hardy(10)])
            .rules(rules().starving_buff(buff(0)))
            .carrying(1, charm)
            .carrying(1, charm)
            .carrying(30, Food::new().satiation(100))
            .zone(east(50), 5, buff(0))
            .zone(east(52), 5, buff(0))
            .build();
        let fast =
            Command::Spend { agent, meter: Meter::Satiation, amount: 100.into(), quiet: false };
        let switches = [
            [Command::Equip { agent, item: item(0) }, Command::Unequip { agent, item: item(0) }],
            [Command::Equip { agent, item: item(1) }, Command::Unequip { agent, item: item(1) }],
            [Command::Buff { agent, buff: buff(0) }, Command::Unbuff { agent, buff: buff(0) }],
            [Command::Place { agent, at: east(51) }, Command::Place { agent, at: east(0) }],
            [fast, Command::Eat { agent, item: item(2) }],
        ];
        let mut is_on = [false; 5];
        for source in toggles {
            lab.command(switches[source][usize::from(is_on[source])]);
            lab.run(1);
            is_on[source] ^= true;
            let has = is_on.contains(&true);
            prop_assert_eq!(lab.max_health(), Num::whole(if has { 110 } else { 100 }));
            prop_assert_eq!(has_by_events(&lab, buff(0)), has);
        }
    }

    #[test]
    fn a_walker_has_the_buffs_of_the_zones_it_stood_in_when_the_step_began(
        zones in prop::collection::vec((0..120i16, -10..10i16, 0..15i16, 0..3usize), 1..6),
        speed in 1..9i16,
    ) {
        let plan = Plan::of(inert().walk(per_tick(speed))).buffs([Buff::new(); 3]);
        let add = |plan: Plan, &(x, y, radius, index): &(i16, i16, i16, usize)| {
            plan.zone(Point::new(x, 50 + y), radius, buff(index))
        };
        let (mut lab, agent) = zones.iter().fold(plan, add).build();
        lab.command(Command::Move { agent, to: east(120), run: false });

        for tick in 0..120 / speed + 3 {
            let here = (tick * speed).min(120);
            lab.run(1);
            let is_in = |index: &usize| {
                zones.iter().any(|&(x, y, radius, own)| {
                    own == *index && (x - here).pow(2) + y * y <= radius * radius
                })
            };
            let expected: Vec<_> = (0..3).filter(is_in).map(buff).collect();
            prop_assert_eq!(lab.buffs(), expected, "at {}", here);
        }
    }

    #[test]
    fn an_agent_that_turns_speeds_up_and_is_placed_never_misses_a_zone(
        zones in prop::collection::vec((0..60i16, 0..60i16, 1..15i16), 3),
        legs in prop::collection::vec((0..60i16, 0..60i16, 0..5, 1..15), 1..12),
    ) {
        let centre = |index: usize| Point::new(zones[index].0, zones[index].1);
        let plan = Plan::of(inert())
            .buffs([-50, 0, 200].map(|percent| Buff::new().percent(Stat::Speed, percent)));
        let (mut lab, agent) = (0..3)
            .fold(plan, |plan, index| plan.zone(centre(index), zones[index].2, buff(index)))
            .build();

        for (x, y, way, ticks) in legs {
            let to = Point::new(x, y);
            lab.command(match way {
                0 => Command::Place { agent, at: to },
                1 => Command::SetStat {
                    agent,
                    stat: Stat::Speed,
                    value: Num::ratio(x.into(), 10).into(),
                },
                _ => Command::Move { agent, to, run: way == 2 },
            });
            for _ in 0..ticks {
                let here = lab.subject().position();
                lab.run(1);
                let is_in = |&index: &usize| here.is_within(zones[index].2.into(), centre(index));
                prop_assert_eq!(lab.buffs(), (0..3).filter(is_in).map(buff).collect::<Vec<_>>());
            }
        }
    }
}
