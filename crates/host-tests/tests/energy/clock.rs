//! Very slow rates, and very high tick numbers.

use thorp_core::*;
use thorp_tests::fixture::{TIME, setup};

use crate::scene::*;

#[test]
fn a_rate_of_100_a_day_at_60_ticks_a_second_gives_100_in_a_day() {
    let time = TickRate::new(60);
    let rate = time.rate("100/day").unwrap();
    let kind = puppet().max_energy(500).rest(rate).walk(rate).walking_cost(rate);
    let (mut f, [walker, rester], []) =
        Scene::of(kind.max_satiation(500).satiation_rate(-rate), east(0))
            .agent(kind, east(0))
            .energy(100)
            .setup(Setup::new(time, Limits::new(2, 1, 1)).size(Point::new(256, 256)))
            .rules(Rules::new(time))
            .store(east(0), None, StockSpec::new(WOOD, 500).amount(500).upkeep(rate))
            .build();
    f.command(Command::Move { agent: walker, to: Point::new(120, 210), run: false });
    f.command(Command::Rest { agent: rester });
    // Checking the invariants five million times would take minutes.
    for _ in 0..time.seconds(86_400).0 {
        f.world.step(&mut ());
    }

    for (what, amount) in [
        ("walking", f.agent(walker).position().distance(east(0)).to_f64()),
        ("metabolism", 500.0 - f.energy(walker).to_f64()),
        ("hunger", 500.0 - f.meter(walker, Meter::Satiation).to_f64()),
        ("rest", f.energy(rester).to_f64() - 100.0),
        ("upkeep", f.world.view().ledger(WOOD).unwrap().withdrawn as f64),
    ] {
        assert!((99.0..=101.0).contains(&amount), "{what} came to {amount}");
    }
}

type Sample = (Point, Motion, Vec<Option<Num>>);

/// Every agent at every tick, and the events by their age, of a world that uses each timer.
fn history(start: u64) -> (Vec<Sample>, Vec<(u64, EventKind)>) {
    let kind = Kind::new(TIME)
        .with(Part::Energy)
        .with(Part::Health)
        .with(Part::Stamina)
        .satiation_rate(Rate::ratio(-1, 3))
        .wander_radius(7)
        .carry(3);
    let growing = NodeSpec::new(TIME, 2).regrow(Ticks(37));
    let (mut f, [agent], []) = Scene::of(kind, east(0))
        .energy(20)
        .agent(kind, east(9))
        .job(LOGGER)
        .agent(kind, east(20))
        .satiation(3)
        .setup(setup().start_tick(Tick(start)))
        .node_with(east(5), BERRY, growing)
        .node_with(east(30), BREAD, growing)
        .node_with(east(14), WOOD, growing)
        .store(east(3), None, StockSpec::new(WOOD, 9).amount(5).upkeep(Rate::ratio(1, 70)))
        .build();
    f.command(Command::Damage { agent, amount: Num::whole(9) });
    f.command(Command::Threat { agent, duration: Ticks(45) });

    let mut samples = Vec::new();
    for _ in 0..500 {
        f.run(1);
        samples.extend(f.world.view().agents().map(|agent| {
            let meters = Meter::ALL.iter().map(|&meter| agent.meter(meter)).collect();
            (agent.position(), agent.motion(), meters)
        }));
    }
    (samples, f.events.iter().map(|event| (event.tick.0 - start, event.kind)).collect())
}

#[test]
fn a_world_that_starts_at_a_high_tick_runs_like_one_that_starts_at_zero() {
    let expected = history(0);
    assert!(expected.1.len() > 20, "too little happens to compare");
    for edge in [1u64 << 29, 1 << 31, 1 << 32, 1 << 63] {
        for start in [edge - 203, edge - 17, edge - 1, edge, edge + 1] {
            assert!(history(start) == expected, "from tick {start}");
        }
    }
}
