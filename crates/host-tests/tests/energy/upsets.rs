//! Needs at their margins and under random commands, where a stale fast path would show.

use proptest::prelude::*;
use thorp_core::*;

use crate::scene::*;

#[derive(Clone, Copy, Debug)]
enum Upset {
    None,
    Spend(Meter, i16),
    Eat(ItemId),
    Max(Meter, i16),
    Move(i16),
    Rest,
    Stop,
}

fn upset() -> impl Strategy<Value = Upset> {
    let meter = || prop_oneof![Just(Meter::Energy), Just(Meter::Satiation)];
    prop_oneof![
        30 => Just(Upset::None),
        4 => (meter(), 0..40i16).prop_map(|(meter, amount)| Upset::Spend(meter, amount)),
        3 => prop_oneof![Just(BERRY), Just(BREAD)].prop_map(Upset::Eat),
        2 => (meter(), 1..15i16).prop_map(|(meter, tens)| Upset::Max(meter, tens * 10)),
        1 => (0..60i16).prop_map(Upset::Move),
        1 => Just(Upset::Rest),
        1 => Just(Upset::Stop),
    ]
}

/// Whether a need with thresholds of 30 and 70 out of 100 is on, after a look at its meter.
fn has_need(had: bool, level: Num, max: Num) -> bool {
    let scale = if max.to_f64() > 70.0 { 100.0 } else { max.to_f64() };
    let hundredths = level.to_f64() * 100.0;
    level < max && if had { hundredths <= 70.0 * scale } else { hundredths < 30.0 * scale }
}

proptest! {
    #![proptest_config(thorp_tests::seeded())]

    #[test]
    fn needs_under_any_commands_start_and_end_at_their_thresholds(
        upsets in prop::collection::vec(upset(), 120),
    ) {
        let kind = forager()
            .idle_cost(Rate::ratio(1, 4))
            .walking_cost(Rate::ratio(1, 2))
            .rest(per_tick(2))
            .satiation_rate(Rate::ratio(-1, 2))
            .wander_radius(5);
        let (mut f, [agent], []) = Scene::of(kind, east(0)).energy(45).satiation(45).build();
        let mut needs = [false; 2];

        for upset in upsets {
            match upset {
                Upset::None => {}
                Upset::Spend(meter, amount) => {
                    let amount = Num::whole(amount).min(f.meter(agent, meter) * Num::ratio(3, 4));
                    f.command(Command::Spend { agent, meter, amount, quiet: false });
                }
                Upset::Eat(item) => {
                    f.command(Command::Give { to: agent.into(), item, amount: 1 });
                    f.command(Command::Eat { agent, item });
                }
                Upset::Max(meter, max) => f.set_stat(agent, meter.max_stat(), Num::whole(max)),
                Upset::Move(x) => _ = f.command(Command::Move { agent, to: east(x), run: false }),
                Upset::Rest => _ = f.command(Command::Rest { agent }),
                Upset::Stop => _ = f.command(Command::Stop { agent }),
            }
            for (need, meter) in needs.iter_mut().zip([Meter::Energy, Meter::Satiation]) {
                *need = has_need(*need, f.meter(agent, meter), f.agent(agent).max(meter).unwrap());
            }
            let is_free = f.agent(agent).order().is_none();
            f.run(1);
            let agent = f.agent(agent);
            if !agent.is_alive() {
                break;
            }
            prop_assert_eq!([agent.is_recovering(), agent.is_hungry()], needs);
            if is_free {
                prop_assert_eq!(agent.motion() == Motion::Resting, needs[0]);
            }
        }
    }

    #[test]
    fn an_agent_with_barely_enough_energy_for_a_walk_arrives_alive_or_stays(
        (x, y) in (3..22i16, 0..22i16),
        tenths_a_tick in 3..40,
        cost_in_ticks in 2..9u32,
        spare_costs in -2.0..2.0,
    ) {
        let (speed, cost) = (Rate::ratio(tenths_a_tick, 10), Rate::ratio(1, cost_in_ticks));
        let ticks: f64 = ((f64::from(x).hypot(y.into()) - 2.0) / speed.to_f64()).ceil();
        // Quarters of a tick's cost often hit the exact price of the walk.
        let costs = ticks + f64::round(spare_costs * 4.0) / 4.0;
        let energy = ((costs * cost.to_f64() * f64::from(ONE)).round() as i32).max(1);
        let kind = forager().low(70).walk(speed).walking_cost(cost).rest(Rate::ratio(1, 1000));
        let (mut f, [agent], []) = Scene::of(kind, Point::new(0, 0))
            .energy(Num::from_bits(energy))
            .bush(Point::new(x, y), 1)
            .build();
        f.run(ticks as u32 + 2);

        prop_assert!(f.agent(agent).is_alive());
        prop_assert!(costs <= ticks + 1.0 || f.meals(agent).len() == 1);
    }

    #[test]
    fn a_starving_agent_beside_food_eats_whoever_else_is_on_the_way(
        others in prop::collection::vec((10..200i16, 0..20i16), 1..6),
        units in 1..4u32,
        lead in 1..12u32,
    ) {
        let slow = diner().walk(Rate::ratio(1, 10));
        let first = Scene::of(diner(), east(0)).node(east(2), BREAD, units);
        let scene = others
            .iter()
            .fold(first, |scene, &(x, level)| scene.agent(slow, east(x)).satiation(level));
        let (mut f, [agent], [node]) = scene.build();
        f.run(lead);
        f.drain(agent, Meter::Satiation, 0);
        f.run(1);
        prop_assert_eq!(f.menu(agent), [(BREAD, Some(node.into()))]);
    }
}
