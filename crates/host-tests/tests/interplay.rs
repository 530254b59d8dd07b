//! Places where two rules meet, as small scenarios.

use thorp_core::{Agent, Command, Issuer, Reason};
use thorp_tools::{Run, Scenario};

fn run(text: &str, ticks: u32) -> Run {
    let mut run = Scenario::parse("test.toml", text).unwrap().start();
    (0..ticks).for_each(|_| run.step(&mut ()));
    run.world().view().check().unwrap();
    run
}

fn agent<'r>(run: &'r Run, name: &str) -> Agent<'r> {
    run.world().agent(run.names().agent(name).unwrap()).unwrap()
}

const WORKERS: &str = r#"items.wood = {}
    jobs.cut.items = ["wood"]
    kinds.rooted = { work = {} }
"#;

#[test]
fn a_starving_and_tired_agent_eats_the_bread_beside_it_before_it_goes_for_tea() {
    let text = r#"items.bread.food.satiation = 80
        items.tea.food.energy = 15
        kinds.hero = { energy = {}, satiation = {}, health = {}, movement = {} }
        agents = [{ name = "ada", kind = "hero", at = [10, 10], satiation = 0, energy = 25, health = 8 }]
        nodes = [{ item = "bread", at = [10, 10], amount = 5 }, { name = "pot", item = "tea", at = [40, 10], amount = 50 }]"#;
    assert!(!agent(&run(text, 1), "ada").is_starving());
    let run = run(text, 2);
    assert_eq!(agent(&run, "ada").node(), run.names().node("pot"));
}

#[test]
fn a_worker_that_cannot_move_says_that_the_store_is_out_of_range() {
    let world = r#"agents = [{ name = "ada", kind = "rooted", at = [1, 1], job = "cut" }]
        nodes = [{ item = "wood", at = [2, 1], amount = 99 }]
        stores = [{ at = [100, 1], capacity = { wood = 1000 } }]"#;
    assert_eq!(
        agent(&run(&format!("{WORKERS}{world}"), 5), "ada").reason(),
        Reason::NoStoreInRange
    );
}

#[test]
fn time_without_a_job_does_not_count_as_waiting_for_work() {
    let world = r#"agents = [{ name = "late", kind = "rooted", at = [1, 1] }, { name = "early", kind = "rooted", at = [1, 1], job = "cut" }]
        nodes = [{ name = "oak", item = "wood", at = [2, 1], amount = 99, workers = 0 }]
        stores = [{ at = [1, 1], capacity = { wood = 1000 } }]
        commands = [
          { tick = 20, do = "set-job", agent = "late", job = "cut" },
          { tick = 25, do = "set-node", node = "oak", key = "workers", value = 1 },
        ]"#;
    let run = run(&format!("{WORKERS}{world}"), 31);
    assert_eq!(["early", "late"].map(|name| agent(&run, name).is_reserved()), [true, false]);
}

#[test]
fn two_a_day_are_gathered_and_used_up_within_the_day() {
    let world = r#"agents = [{ name = "ada", kind = "rooted", at = [1, 1], job = "cut" }]
        nodes = [{ item = "wood", at = [2, 1], amount = 99, gather = "2/day" }]
        stores = [{ at = [1, 1], capacity = { wood = 9 }, stock = { wood = 5 }, upkeep = { wood = "2/day" } }]"#;
    let run = run(&format!("{WORKERS}{world}"), 864_000);
    let wood = run.names().item("wood").unwrap();
    assert_eq!(agent(&run, "ada").load(), Some((wood, 2)));
    assert_eq!(run.world().view().ledger(wood).unwrap().withdrawn, 2);
}

#[test]
fn nodes_and_stores_stacked_on_a_few_points_are_searched_as_a_plain_scan_does() {
    let text = r#"items.berry.food.satiation = 30
        jobs.pick.items = ["berry"]
        kinds.hero = { satiation = { rate = "-3/s" }, movement = {}, work = { carry = 3 } }
        agents = [{ kind = "hero", job = "pick", count = 60, within = [[0, 0], [20, 20]] }]
        nodes = [
          { item = "berry", count = 40, at = [5, 5], amount = 2, max = 4, regrow = "9s", workers = 1 },
          { item = "berry", count = 30, at = [15, 5], amount = 3, regrow = "7s" },
          { name = "more", item = "berry", count = 20, at = [5, 5], amount = 3 },
        ]
        stores = [{ count = 25, at = [10, 10], capacity = { berry = 4 }, upkeep = { berry = "6/min" } }]"#;
    let mut indexed = Scenario::parse("test.toml", text).unwrap().world().clone();
    let mut plain = indexed.clone();
    for tick in 0..600 {
        if tick % 20 == 19 {
            let thing = indexed.view().nodes().nth(tick % 23).unwrap().id().into();
            for world in [&mut indexed, &mut plain] {
                world.apply(Issuer::Admin, Command::Remove { thing }, &mut ()).unwrap();
            }
        }
        indexed.step(&mut ());
        plain.step_by_plain_scan(&mut ());
        assert_eq!(indexed.hash(), plain.hash(), "tick {tick}");
    }
}
