//! Properties of the meters, the regeneration pass and food.

use proptest::prelude::*;
use thorp_core::*;

use crate::lab::*;

fn any_meter() -> impl Strategy<Value = Meter> {
    prop::sample::select(Meter::ALL.to_vec())
}

fn regenerating_meter() -> impl Strategy<Value = Meter> {
    prop::sample::select(vec![Meter::Health, Meter::Stamina])
}

/// Gives health and stamina the same rates, in sixteenths a tick, which sum exactly.
fn regenerating(active: i32, passive: i32) -> Kind {
    let (active, passive) = (Rate::ratio(active, 16), Rate::ratio(passive, 16));
    inert()
        .active_health(active)
        .active_stamina(active)
        .passive_health(passive)
        .passive_stamina(passive)
}

fn sixteenths(count: i32) -> Num {
    Num::ratio(count, 16)
}

fn food_for(meter: Meter, effect: i16) -> Food {
    match meter {
        Meter::Energy => Food::new().energy(effect),
        Meter::Health => Food::new().health(effect),
        Meter::Stamina => Food::new().stamina(effect),
        Meter::Satiation => Food::new().satiation(effect),
        Meter::Teleport => Food::new().teleport(effect),
        _ => unreachable!("no food for {meter}"),
    }
}

#[derive(Clone, Copy, Debug)]
enum Mishap {
    Wait,
    Wound { points: i32, quiet: bool },
    Threat(u32),
    Fast,
    Feed,
    Interval(u32),
}

fn mishap() -> impl Strategy<Value = Mishap> {
    prop_oneof![
        20 => Just(Mishap::Wait),
        3 => (0..9, any::<bool>()).prop_map(|(points, quiet)| Mishap::Wound { points, quiet }),
        1 => (1..9u32).prop_map(Mishap::Threat),
        1 => Just(Mishap::Fast),
        2 => Just(Mishap::Feed),
        1 => (1..9u32).prop_map(Mishap::Interval),
    ]
}

proptest! {
    #![proptest_config(thorp_tests::seeded())]

    #[test]
    fn a_meter_changes_only_at_a_pass_and_by_the_whole_time_since_the_last(
        interval in 1..20,
        rate in -8..8,
        meter in any_meter().prop_filter("no pass changes energy", |&meter| meter != Meter::Energy),
    ) {
        let kind = regenerating(rate, 0)
            .satiation_rate(Rate::ratio(rate, 16))
            .teleport_rate(Rate::ratio(rate, 16));
        let (mut lab, _) = Plan::of(kind)
            .rules(rules().regen_interval(Ticks(interval as u32)))
            .meter(meter, 50)
            .build();
        for tick in 1..=60 {
            lab.run(1);
            prop_assert_eq!(lab.level(meter), sixteenths(800 + rate * (tick - tick % interval)));
        }
    }

    #[test]
    fn a_slow_rate_gives_the_same_at_any_interval(
        rate in 1..1i64 << 20,
        interval in prop::sample::select(vec![1, 2, 3, 5, 12, 40, 120]),
    ) {
        let (mut lab, _) = Plan::of(inert().passive_health(Rate::from_bits(rate)))
            .rules(rules().regen_interval(Ticks(interval)))
            .meter(Meter::Health, 50)
            .build();
        lab.run(120);
        let gain = i64::from((lab.health() - Num::whole(50)).to_bits());
        prop_assert!(gain.abs_diff((rate * 120) >> 16) <= 1);
    }

    #[test]
    fn a_meter_that_never_fell_gains_both_rates_as_one_clamped_sum(
        meter in regenerating_meter(),
        start in prop_oneof![Just(1), Just(100), 1..=100i16],
        active in -60..60,
        passive in 0..120,
    ) {
        let (mut lab, _) = Plan::of(regenerating(active, passive)).meter(meter, start).build();
        lab.run(10);
        let expected = (i32::from(start) * 16 + (active + passive) * 10).clamp(0, 1600);
        prop_assert_eq!(lab.level(meter), sixteenths(expected));
    }

    #[test]
    fn a_meter_that_fell_gains_passively_from_the_first_pass_after_its_own_delay(
        meter in regenerating_meter(),
        delays in [0..40, 0..40],
        fell in 0..15,
        interval in 1..10,
    ) {
        let rules = rules()
            .regen_interval(Ticks(interval as u32))
            .passive_health_delay(Ticks(delays[0] as u32))
            .passive_stamina_delay(Ticks(delays[1] as u32));
        let (mut lab, _) = Plan::of(regenerating(1, 4)).rules(rules).build();
        lab.run(fell as u32);
        lab.spend(meter, 50);
        lab.run(60 - fell as u32);

        let delay: i32 = delays[usize::from(meter == Meter::Stamina)];
        let passes = (fell + 1..=60).filter(|tick| tick % interval == 0);
        let gain: i32 =
            passes.map(|tick| interval * if tick - fell >= delay { 5 } else { 1 }).sum();
        prop_assert_eq!(lab.level(meter), sixteenths(800 + gain));
    }

    #[test]
    fn health_under_any_mishaps_follows_a_plain_model(
        mishaps in prop::collection::vec(mishap(), 80),
    ) {
        let rules = rules()
            .regen_interval(Ticks(4))
            .passive_health_delay(Ticks(6))
            .starving_damage(Rate::ratio(3, 16));
        let (mut lab, agent) = Plan::of(regenerating(1, 8))
            .rules(rules)
            .carrying(80, Food::new().satiation(5).in_combat(true))
            .meter(Meter::Health, 80)
            .build();
        let (mut health, mut interval, mut last_pass, mut starving) = (80 * 16, 4, 0, false);
        let (mut rested_at, mut peace_at) = (0, 0);

        for (tick, mishap) in (0..).zip(mishaps) {
            match mishap {
                Mishap::Wound { points, quiet } if points * 16 < health - 400 => {
                    let amount = sixteenths(points * 16);
                    lab.command(Command::Spend { agent, meter: Meter::Health, amount, quiet });
                    health -= points * 16;
                    rested_at = if points > 0 && !quiet { tick + 6 } else { rested_at };
                }
                Mishap::Wait | Mishap::Wound { .. } => {}
                Mishap::Threat(ticks) => {
                    lab.command(Command::Threat { agent, duration: Ticks(ticks) });
                    peace_at = peace_at.max(tick + ticks as i32);
                }
                Mishap::Fast => {
                    let all = lab.level(Meter::Satiation);
                    lab.spend(Meter::Satiation, all);
                    starving = true;
                }
                Mishap::Feed => {
                    lab.eat(0);
                    starving = false;
                }
                Mishap::Interval(ticks) => {
                    lab.set_rule(RuleKey::World(WorldKey::RegenInterval), Ticks(ticks));
                    interval = ticks as i32;
                }
            }
            lab.run(1);

            let (now, span) = (tick + 1, tick + 1 - last_pass);
            if span >= interval {
                let is_passive = now >= rested_at && now >= peace_at && !starving;
                health = (health + span * if is_passive { 9 } else { 1 }).min(1600);
                if starving {
                    (health, rested_at) = (health - span * 3, now + 6);
                }
                last_pass = now;
            }
            prop_assert_eq!(lab.health(), sixteenths(health), "at tick {}", now);
        }
    }

    #[test]
    fn an_agent_in_combat_loses_passive_health_and_nothing_else(active in 0..8, passive in 1..8) {
        let (mut lab, agent) = Plan::of(regenerating(active, passive))
            .meter(Meter::Health, 50)
            .meter(Meter::Stamina, 50)
            .build();
        lab.command(Command::Threat { agent, duration: Ticks(31) });
        lab.run(30);
        prop_assert_eq!(lab.health(), sixteenths(800 + 30 * active));
        prop_assert_eq!(lab.level(Meter::Stamina), sixteenths(800 + 30 * (active + passive)));
    }

    #[test]
    fn spending_takes_all_or_nothing(meter in any_meter(), start in 1..10i16, amount in 0..12i16) {
        let (mut lab, agent) = Plan::of(inert()).meter(meter, start).build();
        let spend = Command::Spend { agent, meter, amount: amount.into(), quiet: false };
        let expected = if amount <= start {
            (None, start - amount)
        } else {
            (Some(Refusal::NotEnough), start)
        };
        prop_assert_eq!(lab.try_as(Issuer::Admin, spend).err(), expected.0);
        prop_assert_eq!(lab.level(meter), expected.1.into());
    }

    #[test]
    fn damage_stops_at_zero_and_kills_just_there(
        start in 1..10i16,
        amount in prop_oneof![0..12i16, 0..=i16::MAX],
    ) {
        let (mut lab, agent) = Plan::of(inert()).meter(Meter::Health, start).build();
        lab.command(Command::Damage { agent, amount: amount.into() });
        prop_assert_eq!(lab.health(), (start - amount).max(0).into());
        prop_assert_eq!(lab.subject().death(), (amount >= start).then_some(Death::Damage));
    }

    #[test]
    fn a_food_moves_its_own_meter_within_bounds_and_no_other(
        meter in any_meter(),
        start in 1..=100i16,
        effect in prop_oneof![-100..100i16, any::<i16>()],
    ) {
        let (mut lab, _) =
            Plan::of(inert()).meter(meter, start).carrying(1, food_for(meter, effect)).build();
        lab.eat(0);
        for &other in Meter::ALL {
            let expected =
                if other == meter { start.saturating_add(effect).clamp(0, 100) } else { 100 };
            prop_assert_eq!(lab.level(other), expected.into());
        }
    }

    #[test]
    fn a_bounded_food_stops_at_its_bound_and_never_acts_against_its_sign(
        meter in regenerating_meter(),
        start in 1..=200i16,
        effect in -100..100i16,
        percent in 0..=100i16,
        is_percent: bool,
    ) {
        let bound = percent * 2;
        let up_to =
            if is_percent { UpTo::Percent(percent.into()) } else { UpTo::Points(bound.into()) };
        let food = food_for(meter, effect).health_up_to(up_to).stamina_up_to(up_to);
        let (mut lab, _) = Plan::of(inert().max_health(200).max_stamina(200))
            .meter(meter, start)
            .carrying(1, food)
            .build();
        lab.eat(0);

        let expected = match effect.signum() {
            1 if start < bound => (start + effect).min(bound),
            -1 if start > bound => (start + effect).max(bound),
            _ => start,
        };
        prop_assert_eq!(lab.level(meter), expected.into());
    }

    #[test]
    fn a_meal_has_the_same_effects_from_a_pocket_and_a_node(
        effects in prop::array::uniform5(-60..60i16),
    ) {
        let [energy, health, stamina, satiation, teleport] = effects;
        let food = Food::new()
            .energy(energy)
            .health(health)
            .stamina(stamina)
            .satiation(satiation)
            .teleport(teleport);
        for is_carried in [true, false] {
            let plan = Plan::of(inert()).buffs([Buff::new()]).carrying(1, food.starts(buff(0)));
            let (mut lab, agent) =
                Meter::ALL.iter().fold(plan, |plan, &meter| plan.meter(meter, 70)).build();
            let node = lab.spawn_node(east(1), 1);
            lab.command(if is_carried {
                Command::Eat { agent, item: item(0) }
            } else {
                Command::Harvest { agent, node }
            });
            lab.run(1);

            for (&meter, effect) in Meter::ALL.iter().zip(effects) {
                prop_assert_eq!(lab.level(meter), (70 + effect).min(100).into());
            }
            prop_assert_eq!(lab.buffs(), [buff(0)]);
        }
    }

    #[test]
    fn an_agent_that_never_eats_dies_at_the_pass_that_its_rates_foretell(
        satiation in 1..30u32,
        health in 1..30u32,
        interval in 1..8u32,
    ) {
        let (mut lab, _) = Plan::of(
            inert()
                .satiation_rate(per_tick(-1))
                .passive_health(per_tick(9))
                .max_health(health as i16),
        )
        .rules(rules().regen_interval(Ticks(interval)).starving_damage(per_tick(1)))
        .meter(Meter::Satiation, satiation as i16)
        .build();
        lab.run(80);

        // The pass that empties the meter also does the first damage.
        let began = satiation.next_multiple_of(interval);
        let died = began + health.next_multiple_of(interval) - interval;
        prop_assert_eq!(
            lab.ticks_of(|kind| matches!(kind, EventKind::StarvingBegan { .. })),
            [u64::from(began)]
        );
        prop_assert_eq!(lab.deaths(), [(died.into(), Death::Starvation)]);
    }

    #[test]
    fn a_runner_runs_while_it_has_stamina_and_then_walks(stamina in 0..40i16, cost in 1..5i16) {
        let (mut lab, agent) =
            Plan::of(inert().running_stamina(per_tick(cost))).meter(Meter::Stamina, stamina).build();
        lab.command(Command::Move { agent, to: east(200), run: true });
        lab.run(45);
        let ticks_run = (stamina + cost - 1) / cost;
        prop_assert_eq!(lab.subject().position(), east(45 + ticks_run));
        prop_assert_eq!(
            (lab.level(Meter::Stamina), lab.subject().motion()),
            (Num::ZERO, Motion::Walking)
        );
    }

    #[test]
    fn a_signed_out_or_dead_agent_is_left_as_it_was(
        lead in 0..25u32,
        ticks in 1..60u32,
        dies: bool,
    ) {
        let rate = Rate::ratio(-1, 3);
        let kind = regenerating(1, 2)
            .running_cost(-rate)
            .idle_cost(-rate)
            .satiation_rate(rate)
            .teleport_rate(rate);
        let (mut lab, agent) = Plan::of(kind).meter(Meter::Health, 50).build();
        lab.command(Command::Move { agent, to: east(200), run: true });
        lab.run(lead);
        lab.command(if dies {
            Command::Damage { agent, amount: Num::MAX }
        } else {
            Command::SetActive { agent, active: false }
        });

        let read = |lab: &Lab| {
            let levels: Vec<_> = Meter::ALL.iter().map(|&meter| lab.level(meter)).collect();
            (lab.subject().position(), levels, lab.events.len())
        };
        let before = read(&lab);
        lab.run(ticks);
        prop_assert_eq!(read(&lab), before);
    }
}
