//! Thorp against the same rules on `bevy_ecs`, tick by tick.

use thorp_core::{Death, View};
use thorp_tests::{
    baseline::{Baseline, Outcome},
    crowd::{edited, survival},
};
use thorp_tools::{Run, Scenario};

/// Plays both, and gives Thorp's end.
fn play_both(text: &str, ticks: u32) -> Run {
    let mut run = Scenario::parse("survival", text).unwrap().start();
    let mut baseline = Baseline::new(run.world().view());
    for tick in 1..=ticks {
        run.step(&mut ());
        baseline.step();
        let (own, other) = (Outcome::of(run.world().view()), baseline.outcome());
        for (id, (own, other)) in own.agents.iter().zip(&other.agents).enumerate() {
            assert_eq!(own, other, "agent {id} at tick {tick}");
        }
        assert_eq!(own, other, "at tick {tick}");
    }
    run
}

fn deaths(world: View<'_>, cause: Death) -> usize {
    world.agents().filter(|agent| agent.death() == Some(cause)).count()
}

fn eaten(run: &Run, item: &str) -> u64 {
    run.world().view().ledger(run.names().item(item).unwrap()).unwrap().eaten
}

fn with(text: &str, part: &str, line: &str) -> String {
    edited(text, part, |_| line.into())
}

#[test]
fn a_fed_crowd_has_the_same_meters_positions_and_amounts() {
    let run = play_both(&survival(200), 4_000);
    assert!(run.world().view().agents().all(|agent| agent.is_alive()));
    for item in ["berry", "wheat", "fish"] {
        assert!(eaten(&run, item) > 20, "{} of {item} were eaten", eaten(&run, item));
    }
}

#[test]
fn so_does_one_that_starves_and_contends_for_each_unit() {
    let text = with(&survival(200), "amount = ", "amount = 1");
    let text = with(&text, "regrow = ", "regrow = \"20s\"");
    let text = with(&text, "satiation = {", "satiation = { rate = \"-1/s\" }");
    let run = play_both(&(text + "[rules]\nharvest_range = 9"), 3_000);
    let starved = deaths(run.world().view(), Death::Starvation);
    assert!((20..190).contains(&starved), "{starved} starved");
}

#[test]
fn so_does_one_that_is_worn_out() {
    let energy =
        r#"energy = { low = 0.03, rest = "2/s", cost = { idle = "0.7/s", walking = "1.3/s" } }"#;
    let run = play_both(&with(&survival(200), "energy = {", energy), 1_500);
    assert!(deaths(run.world().view(), Death::Exhaustion) > 20);
}
