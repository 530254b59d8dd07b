//! Fourteen properties of rest, harvest and the choice between them. Levels are in 65536ths.

use proptest::prelude::*;
use thorp_core::*;
use thorp_tests::fixture::TIME;

use crate::scene::*;

const MAX: i32 = 100 * ONE;

fn bits(bits: i32) -> Num {
    Num::from_bits(bits)
}

/// A place at a whole offset from the middle of the world.
fn beside((x, y): (i16, i16)) -> Point {
    Point::new(128 + x, 128 + y)
}

fn offset(most: i16) -> impl Strategy<Value = (i16, i16)> {
    (-most..=most, -most..=most)
}

fn square((x, y): (i16, i16)) -> i32 {
    i32::from(x).pow(2) + i32::from(y).pow(2)
}

/// A level from `range`, often one of its two ends, where a comparison would be off by one.
fn level(range: std::ops::RangeInclusive<i32>) -> impl Strategy<Value = i32> {
    prop_oneof![1 => Just(*range.start()), 1 => Just(*range.end()), 4 => range]
}

proptest! {
    #![proptest_config(thorp_tests::seeded())]

    /// It rests under an order and resting costs nothing. A rate that is finer than a meter may
    /// be one 65536th off.
    #[test]
    fn p01_resting_gains_rate_times_multiplier_times_ticks(
        start in level(1..=MAX),
        rate in prop_oneof![0..1i64 << 18, 0..1i64 << 32],
        multiplier in 0..3 * ONE,
        ticks in 1..120u32,
    ) {
        let kind = puppet().rest(Rate::from_bits(rate)).rest_multiplier(bits(multiplier));
        let (mut f, [agent], []) = Scene::of(kind, east(0)).energy(bits(start)).build();
        f.command(Command::Rest { agent });
        f.run(ticks);

        let gain = (i128::from(rate) * i128::from(multiplier) * i128::from(ticks)) >> 32;
        let expected = (start + gain as i32).min(MAX);
        let energy = f.energy(agent).to_bits();
        prop_assert!(energy.abs_diff(expected) <= 1, "{energy} is not {expected}");
    }

    /// It was under way, and then rests by order, by sleep or for want of food. Rest is a motion
    /// of its own, and nobody places the agent.
    #[test]
    fn p02_a_resting_agent_stands_still(
        to in offset(100),
        run: bool,
        lead in 0..20u32,
        way in 0..3,
        ticks in 1..60u32,
    ) {
        let (mut f, [agent], []) = Scene::of(forager().wander_radius(20), beside((0, 0))).build();
        f.command(Command::Move { agent, to: beside(to), run });
        f.run(lead);
        f.drain(agent, Meter::Energy, 10);
        let place = f.agent(agent).position();
        f.command(
            [Command::Rest { agent }, Command::Sleep { agent }, Command::Stop { agent }]
                [way as usize],
        );

        for _ in 0..ticks {
            f.run(1);
            prop_assert_eq!(f.agent(agent).motion(), Motion::Resting);
            prop_assert_eq!(f.agent(agent).position(), place);
        }
    }

    /// It rests and harvests in any order, with gains that may be far above its maximum.
    #[test]
    fn p03_energy_stops_at_the_maximum(
        max in 71..30_000i16,
        missing in 0..70i16,
        rest in 1..=i16::MAX,
        food in 1..=i16::MAX,
        harvests in prop::collection::vec(any::<bool>(), 1..12),
    ) {
        let (mut f, [agent], [node]) =
            Scene::of(puppet().max_energy(max).rest(per_tick(rest)), east(0))
                .energy(max - missing)
                .berry(Food::new().energy(food))
                .rules(rules().harvest_cooldown(Ticks(0)))
                .bush(east(1), 12)
                .build();
        let mut expected = max - missing;
        for harvests in harvests {
            f.command(if harvests {
                Command::Harvest { agent, node }
            } else {
                Command::Rest { agent }
            });
            f.run(1);
            expected = expected.saturating_add(if harvests { food } else { rest }).min(max);
            prop_assert_eq!(f.energy(agent), Num::whole(expected));
        }
    }

    /// It is not autonomous and eats nothing. From the first tick after its rest it only pays.
    #[test]
    fn p04_the_gain_stops_in_the_tick_that_rest_ends(
        rested in 1..40u32,
        cost in level(0..=ONE / 4),
        way in 0..4usize,
        ticks in 1..40,
    ) {
        let rate = per_tick(bits(cost));
        let kind = puppet().idle_cost(rate).walking_cost(rate).running_cost(rate);
        let (mut f, [agent], []) = Scene::of(kind, east(0)).energy(40).build();
        let (begin, end) = [
            (Command::Rest { agent }, Command::Stop { agent }),
            (Command::Rest { agent }, Command::Move { agent, to: east(200), run: false }),
            (Command::Rest { agent }, Command::Move { agent, to: east(200), run: true }),
            (Command::Sleep { agent }, Command::Wake { agent }),
        ][way];
        f.command(begin);
        f.run(rested);
        f.command(end);

        for tick in 1..=ticks {
            f.run(1);
            prop_assert_eq!(
                f.energy(agent),
                bits(40 * ONE + rested as i32 * ONE / 2 - tick * cost)
            );
        }
    }

    /// It is in range of a node with a unit, has not eaten before, and outlives the tick's cost,
    /// which is taken first.
    #[test]
    fn p05_a_harvest_gives_the_energy_of_the_food(
        start in level(ONE..=MAX),
        food in 1..40 * ONE,
        cost in level(0..=ONE - 1),
        at in offset(1),
    ) {
        let (mut f, [agent], [node]) =
            Scene::of(puppet().idle_cost(per_tick(bits(cost))), beside(at))
                .energy(bits(start))
                .berry(Food::new().energy(bits(food)))
                .bush(beside((0, 0)), 3)
                .build();
        f.command(Command::Harvest { agent, node });
        f.run(1);
        prop_assert_eq!(f.energy(agent), bits((start - cost + food).min(MAX)));
    }

    /// The node is empty from the start or is emptied after the order. It does not regrow, and
    /// the agent pays no costs.
    #[test]
    fn p06_an_empty_node_gives_nothing(
        start in level(1..=MAX),
        at in offset(3),
        units in 0..3u32,
        ticks in 1..30u32,
    ) {
        let (mut f, [agent], [node]) =
            Scene::of(puppet(), beside(at)).energy(bits(start)).bush(beside((0, 0)), units).build();
        f.command(Command::Harvest { agent, node });
        f.set_amount(node, 0);
        prop_assert_eq!(f.agent(agent).can_harvest(node), Err(NoHarvest::Empty));
        f.run(ticks);

        prop_assert_eq!((f.energy(agent), f.node(node).amount()), (bits(start), 0));
        prop_assert_eq!(f.agent(agent).order(), None);
        prop_assert!(f.meals(agent).is_empty());
    }

    /// One order is given, at any energy and distance. Nobody else eats, and nothing regrows.
    #[test]
    fn p07_a_harvest_takes_exactly_one_unit(
        start in level(1..=MAX),
        units in prop_oneof![1..10u32, 1..=u32::MAX],
        at in offset(15),
    ) {
        let (mut f, [agent], [node]) =
            Scene::of(puppet(), beside(at)).energy(bits(start)).bush(beside((0, 0)), units).build();
        f.command(Command::Harvest { agent, node });
        f.run(50);

        prop_assert_eq!(f.node(node).amount(), units - 1);
        prop_assert_eq!(f.menu(agent), [(BERRY, Some(node.into()))]);
        prop_assert_eq!(f.world.view().ledger(BERRY).unwrap().eaten, 1);
    }

    /// It is alive, awake and out of combat. The range includes its edge, and the cooldown has
    /// passed once as many ticks have.
    #[test]
    fn p08_the_query_says_yes_just_when_range_units_and_cooldown_allow(
        at in offset(5),
        range in 0..8i16,
        units in 0..4u32,
        cooldown in 0..6u32,
        since_meal in prop::option::of(0..8u32),
    ) {
        let (mut f, [agent], [node, first]) = Scene::of(puppet(), beside((0, 0)))
            .rules(rules().harvest_range(range).harvest_cooldown(Ticks(cooldown)))
            .bush(beside(at), units)
            .bush(beside((0, 0)), 1)
            .build();
        if let Some(ticks) = since_meal {
            f.command(Command::Harvest { agent, node: first });
            f.run(1 + ticks);
        }

        let left = since_meal.map_or(0, |ticks| cooldown.saturating_sub(ticks));
        let obstacles = [
            (units == 0).then_some(NoHarvest::Empty),
            (square(at) > square((range, 0))).then_some(NoHarvest::OutOfRange),
            (left > 0).then_some(NoHarvest::Cooldown(Ticks(left))),
        ];
        match f.agent(agent).can_harvest(node) {
            Ok(()) => prop_assert_eq!(obstacles, [None; 3]),
            Err(reason) => prop_assert!(obstacles.contains(&Some(reason)), "{reason}"),
        }
    }

    /// It is autonomous, has no order and is strictly below `low`. Food counts if it is within
    /// `forage_radius` and the agent outlives the walk.
    #[test]
    fn p09_low_energy_leads_to_food_in_reach_or_else_to_rest(
        (low, start) in (2..60i16)
            .prop_flat_map(|low| (Just(low), level(1..=i32::from(low) * ONE - 1))),
        radius in 4..50i16,
        distance in 4..50i16,
        cost in 0..2i16,
        units in 0..4u32,
    ) {
        let spare = start - i32::from((distance - 2) * cost) * ONE;
        // How much of a margin a walk needs is left open.
        prop_assume!(cost == 0 || !(1..=3 * ONE).contains(&spare));
        let kind = forager().low(low).forage_radius(radius).walking_cost(per_tick(cost));
        let (mut f, [agent], [node]) =
            Scene::of(kind, east(0)).energy(bits(start)).bush(east(distance), units).build();
        f.run(1);

        prop_assert!(f.agent(agent).is_recovering());
        let doing = (f.agent(agent).motion(), f.agent(agent).node());
        if units > 0 && distance <= radius && spare > 0 {
            prop_assert_eq!(doing, (Motion::Walking, Some(node)));
            f.run(distance as u32 - 3);
            prop_assert_eq!(f.meals(agent).len(), 1);
        } else {
            prop_assert_eq!(doing, (Motion::Resting, None));
        }
    }

    /// It is autonomous, not hungry, has no order and is strictly above `safe`, perhaps only
    /// since a meal that ended a recovery.
    #[test]
    fn p10_safe_energy_leads_to_neither_rest_nor_food(
        (safe, energy) in (30..99i16)
            .prop_flat_map(|safe| (Just(safe), level(i32::from(safe) * ONE + 1..=MAX))),
        was_recovering: bool,
        at in offset(10),
        wander in 0..10i16,
    ) {
        let start = if was_recovering { ONE } else { energy };
        let (mut f, [agent], [node]) =
            Scene::of(forager().safe(safe).wander_radius(wander), beside((0, 0)))
                .energy(bits(start))
                .pocket(BERRY, 3)
                .berry(Food::new().energy(bits(energy - ONE)))
                .bush(beside(at), 5)
                .build();
        f.run(was_recovering.into());

        for _ in 0..30 {
            f.run(1);
            prop_assert!(!f.agent(agent).is_recovering());
            prop_assert_ne!(f.agent(agent).motion(), Motion::Resting);
            prop_assert_eq!((f.energy(agent), f.node(node).held()), (bits(energy), 0));
        }
    }

    /// All are autonomous and recovering, with every node in reach. A unit that an agent of a
    /// lower id holds does not count, and a tie goes to the lower node.
    #[test]
    fn p11_each_seeker_takes_the_nearest_unit_that_nobody_holds(
        seekers in prop::collection::vec(offset(8), 1..6),
        mut bushes in prop::collection::vec((offset(8), 0..3u32), 2..10),
    ) {
        let kind = forager().walk(Rate::ratio(1, 100));
        let first = Scene::of(kind, beside(seekers[0])).energy(10);
        let scene =
            seekers[1..].iter().fold(first, |scene, &at| scene.agent(kind, beside(at)).energy(10));
        let scene = bushes.iter().fold(scene, |scene, &(at, units)| scene.bush(beside(at), units));
        let (mut f, [], []) = scene.build();
        f.run(1);

        let nodes: Vec<_> = f.world.view().nodes().map(|node| node.id()).collect();
        for (agent, &(x, y)) in f.world.view().agents().zip(&seekers) {
            let nearest = (0..bushes.len())
                .filter(|&n| bushes[n].1 > 0)
                .min_by_key(|&n| square((bushes[n].0.0 - x, bushes[n].0.1 - y)));
            let eaten_at = f.menu(agent.id()).first().and_then(|&(_, from)| from);
            prop_assert_eq!(
                agent.node().map(Thing::from).or(eaten_at),
                nearest.map(|n| nodes[n].into())
            );
            if let Some(n) = nearest {
                bushes[n].1 -= 1;
            }
        }
    }

    /// The multiplier is 1 and the rates are whole 65536ths. One agent has its kind's rate and
    /// one its own; both pay the resting cost first and outlive it.
    #[test]
    fn p12_a_tick_of_rest_gives_each_agent_its_own_rate(
        start in level(ONE..=MAX),
        rates in [level(0..=5 * ONE), level(0..=5 * ONE)],
        cost in level(0..=ONE - 1),
    ) {
        let kind = puppet().rest(per_tick(bits(rates[0]))).resting_cost(per_tick(bits(cost)));
        let (mut f, agents @ [_, special], []) = Scene::of(kind, east(0))
            .energy(bits(start))
            .agent(kind, east(0))
            .energy(bits(start))
            .build();
        f.set_stat(special, Stat::Rest, per_tick(bits(rates[1])));
        for agent in agents {
            f.command(Command::Rest { agent });
        }
        f.run(1);
        prop_assert_eq!(
            agents.map(|agent| f.energy(agent)),
            rates.map(|rate| bits((start - cost + rate).min(MAX)))
        );
    }

    /// The kinds have any sets of parts, and none is autonomous. Each agent is told to move, and
    /// may be signed out.
    #[test]
    fn p13_a_stage_touches_only_active_agents_with_its_part(
        roles in prop::collection::vec((any::<[bool; 4]>(), prop::bool::weighted(0.8)), 1..8),
    ) {
        let kind_of = |[energy, satiation, teleport, movement]: [bool; 4]| {
            let mut kind = Kind::new(TIME).autonomous(false);
            kind =
                if energy { kind.idle_cost(per_tick(1)).walking_cost(per_tick(1)) } else { kind };
            kind = if satiation { kind.satiation_rate(per_tick(-1)) } else { kind };
            kind = if teleport { kind.teleport_rate(per_tick(-1)) } else { kind };
            if movement { kind.walk(per_tick(1)) } else { kind }
        };
        let first = Scene::of(kind_of(roles[0].0), east(0));
        let scene =
            roles[1..].iter().fold(first, |scene, role| scene.agent(kind_of(role.0), east(0)));
        let (mut f, [], []) = scene.build();
        let agents: Vec<_> = f.world.view().agents().map(|agent| agent.id()).collect();
        for (&agent, &(parts, active)) in agents.iter().zip(&roles) {
            let order = f.try_as(Issuer::Admin, Command::Move { agent, to: east(50), run: false });
            prop_assert!(order.is_ok() || !parts[3]);
            f.command(Command::SetActive { agent, active });
        }
        f.run(10);

        for (&agent, &(parts, active)) in agents.iter().zip(&roles) {
            let left = Num::whole(if active { 90 } else { 100 });
            for (meter, has) in
                [Meter::Energy, Meter::Satiation, Meter::Teleport].into_iter().zip(parts)
            {
                prop_assert_eq!(f.agent(agent).meter(meter), has.then_some(left));
            }
            prop_assert_eq!(
                f.agent(agent).position(),
                east(if active && parts[3] { 10 } else { 0 })
            );
        }
    }

    /// It rests, and its gain is at least one 65536th a tick above its resting cost.
    #[test]
    fn p14_each_tick_of_rest_raises_the_meter_until_it_is_full(
        start in level(ONE..=MAX),
        cost in level(0..=ONE / 2),
        surplus in level(1..=4 * ONE),
    ) {
        let kind = puppet().rest(per_tick(bits(cost + surplus))).resting_cost(per_tick(bits(cost)));
        let (mut f, [agent], []) = Scene::of(kind, east(0)).energy(bits(start)).build();
        f.command(Command::Rest { agent });
        for _ in 0..30 {
            let before = f.energy(agent);
            f.run(1);
            let after = f.energy(agent);
            let is_right = if before == bits(MAX) { after == before } else { after > before };
            prop_assert!(is_right, "from {before} to {after}");
        }
    }
}
