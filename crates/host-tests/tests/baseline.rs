//! Thorp against the same rules on `bevy_ecs`, tick by tick.

use thorp_core::{Death, View};
use thorp_tests::{
    baseline::{Baseline, Outcome, Threads},
    crowd::{edited, survival},
};
use thorp_tools::{Run, Scenario};

/// Plays Thorp and the baseline in each of its ways, and gives Thorp's end.
fn play_both(text: &str, ticks: u32) -> Run {
    let mut run = Scenario::parse("survival", text).unwrap().start();
    let mut baselines = [Threads::One, Threads::ParIter, Threads::Slices]
        .map(|threads| (threads, Baseline::new(run.world().view(), threads)));
    for tick in 1..=ticks {
        run.step(&mut ());
        let own = Outcome::of(run.world().view());
        for (threads, baseline) in &mut baselines {
            baseline.step();
            let other = baseline.outcome();
            for (id, (own, other)) in own.agents.iter().zip(&other.agents).enumerate() {
                assert_eq!(own, other, "agent {id} at tick {tick}, with {threads:?}");
            }
            assert_eq!(own, other, "at tick {tick}, with {threads:?}");
        }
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

#[test]
fn so_does_one_whose_waits_are_longer_than_an_alarm_can_count() {
    let text = with(&survival(100), "seed = ", "seed = 1\nticks_per_second = 100");
    let text = with(&with(&text, "amount = ", "amount = 2"), "regrow = ", "regrow = \"7s\"");
    let text = with(&text, "satiation = {", "satiation = { rate = \"-2/s\" }");
    let rules =
        "[rules]\nstarving_damage = \"20/s\"\nretry_interval = \"3s\"\nharvest_cooldown = \"2.7s\"";
    let run = play_both(&(text + rules), 6_000);
    assert!(eaten(&run, "berry") > 20 && deaths(run.world().view(), Death::Starvation) > 0);
}

#[test]
fn so_does_one_that_never_strolls_and_whose_meters_run_over() {
    let energy = r#"energy = { low = 60, safe = 99, rest = "30/s", cost = { idle = "2/s" } }"#;
    let text = with(&survival(100), "energy = {", energy);
    let text = with(&text, "satiation = {", "satiation = { rate = \"1/s\", hungry = 50 }");
    let run = play_both(&with(&text, "movement = ", "movement = { wander_radius = 0 }"), 1_000);
    assert!(run.world().view().agents().all(|agent| agent.is_alive()) && eaten(&run, "berry") > 20);
}

#[test]
fn so_does_one_of_several_batches() {
    assert!(eaten(&play_both(&survival(4_500), 300), "berry") > 20);
}
