//! Warnings, and the runs that bear them out.

use thorp_core::Meter;
use thorp_tools::Scenario;

use super::{BASE, parse, with};

fn warnings(text: &str, sets: &[&str]) -> Vec<String> {
    with(text, sets).unwrap().warnings().iter().map(ToString::to_string).collect()
}

/// The warnings, and how many have died after so many ticks.
fn outcome(text: &str, sets: &[&str], ticks: u32) -> (Vec<String>, usize) {
    let mut run = with(text, sets).unwrap().start();
    (0..ticks).for_each(|_| run.step(&mut ()));
    let is_empty = |meter| meter == Some(0.into());
    let agents = run.world().view().agents();
    let dead =
        agents.filter(|it| is_empty(it.meter(Meter::Energy)) || is_empty(it.meter(Meter::Health)));
    (warnings(text, sets), dead.count())
}

#[track_caller]
fn assert_deadly((warnings, deaths): (Vec<String>, usize), warning: &str) {
    assert!(warnings.iter().any(|it| it.contains(warning)), "{warnings:#?}");
    assert!(deaths > 0, "a false alarm: {warnings:#?}");
}

const SAFE: (Vec<String>, usize) = (Vec::new(), 0);

#[test]
fn a_world_that_cannot_work_is_warned_of() {
    let sound = r#"size = [4000, 100]
        items.berry.food = { energy = 15, satiation = 5 }
        items.wood = {}
        jobs.cut.items = ["wood"]
        kinds.hero = { energy = {}, health = {}, satiation = {}, movement = {}, work = {} }
        kinds.cow = { movement = {} }
        agents = [{ name = "ada", kind = "hero", job = "cut", at = [1, 1] }]
        nodes = [{ name = "oak", item = "wood", at = [9, 9], amount = 5 },
                 { name = "bush", item = "berry", at = [5, 5], amount = 5, regrow = "1min" }]
        stores = [{ name = "barn", at = [3, 3], capacity = { wood = 9 } }]"#;
    assert_eq!(parse(sound).warnings(), []);
    for (set, line, warning) in [
        (
            "kinds.hero.energy.cost.idle=2/tick",
            Some(2),
            "`berry`, gives 15 energy, and a `hero` spends 20 in the 10 ticks",
        ),
        (
            "nodes.bush.regrow=1h",
            Some(7),
            "regrow 0.0833 satiation a minute, and the agents need 1",
        ),
        ("nodes.oak.amount=0", Some(8), "can never have a unit"),
        ("nodes.oak.workers=0", Some(8), "is of no use"),
        ("nodes.oak.gather=0", Some(8), "would stay at the node for ever"),
        ("items.berry.food.satiation=0", Some(7), "no food for satiation"),
        (
            "commands=[{tick=0,do='spawn-agent',kind='cow',job='cut',at=[1,1]}]",
            Some(4),
            "cannot work",
        ),
        ("nodes.oak.count=0", Some(4), "the job has no node: none has `wood`"),
        ("stores.barn.capacity.wood=0", Some(4), "the job has no store: none takes `wood`"),
        ("stores.barn.faction=2", Some(4), "no store for faction 0"),
        ("agents.ada.kind=cow", Some(7), "cannot work: it has no `work` part"),
        ("kinds.hero.autonomous=false", Some(7), "cannot work: it is not autonomous"),
        (
            "nodes.oak.at=[3001, 1]",
            Some(8),
            "too far to reach alive without a rest: an agent that would go there starts 3000 away, and gets 1003",
        ),
        ("kinds.hero.energy.rest=0.0005/day", None, "is rounded by 19.5%"),
        ("kinds.cow.movement.walk=0.1/day", None, "is rounded by 3.0%"),
    ] {
        let scenario = Scenario::parse_with("test.toml", sound, &[set.parse().unwrap()]).unwrap();
        let found = scenario.warnings().iter().find(|found| found.to_string().contains(warning));
        assert_eq!(
            found.map(|found| found.line()),
            Some(line),
            "{set}: {:#?}",
            scenario.warnings()
        );
    }
}

#[test]
fn a_low_that_leaves_no_tick_to_act_in_is_warned_of() {
    let village = Scenario::built_in_text("village").unwrap();
    let low = |low: &str| outcome(village, &[&format!("kinds.villager.energy.low={low}")], 6000);
    assert_deadly(low("0"), "it is 0, and a `villager` can spend 0.06 energy before it rests");
    assert_deadly(low("0.02"), "`low` is too low to act on in time: it is 0.02,");
    assert_eq!(low("0.1"), SAFE);
    let prudent = ["kinds.villager.energy.low=0", "rules.conduct='prudent'"];
    assert_eq!(outcome(village, &prudent, 6000), SAFE);

    let hermit = "kinds.hermit.energy = { cost = { idle = '2/tick' }, rest = '2/tick' }
        agents = [{ kind = 'hermit', at = [1, 1] }]";
    assert_deadly(
        outcome(hermit, &["kinds.hermit.energy.low=2"], 500),
        "it is 2, and a `hermit` can spend 2 ",
    );
    assert_eq!(outcome(hermit, &["kinds.hermit.energy.low=2.01"], 500), SAFE);
    assert_eq!(outcome(hermit, &["kinds.hermit.energy={ low = 0, cost = 0 }"], 500), SAFE);
    assert_deadly(
        outcome(hermit, &["kinds.hermit.energy.rest=0", "kinds.hermit.energy.cost=2/tick"], 500),
        "they gain nothing by resting, and the world has no food for energy",
    );
}

#[test]
fn an_empty_stomach_is_warned_of_only_where_it_kills() {
    let village = Scenario::built_in_text("village").unwrap();
    let (late, harsh) = ("kinds.villager.satiation.hungry=0", "rules.starving_damage=100/s");
    assert_eq!(outcome(village, &[late], 12_000), SAFE);
    assert_deadly(outcome(village, &[late, harsh], 12_000), "starving for as long kills it");
}

#[test]
fn a_threshold_must_last_for_the_walk_to_food() {
    let text = "size = [1000, 10]
        items = { berry.food = { energy = 50, satiation = 50 }, wood = {} }
        kinds.ox = { movement = {}, health = {}, satiation = { rate = '-1/s', hungry = 0 } }
        kinds.elk = { movement = {}, energy = { rest = 0, cost = '1/s', low = 10 } }
        agents = [{ kind = 'ox', at = [0, 0] }]
        nodes = [{ item = 'berry', at = [332, 0], amount = 99 }]";
    let run = |sets: &[&str]| outcome(text, sets, 3000);
    assert_deadly(
        run(&[]),
        "food for satiation is a walk of at least 330 away, and a `ox` that sets out then dies after 300",
    );
    assert_eq!(run(&["kinds.ox.satiation.hungry=15"]), SAFE);
    assert_eq!(run(&["agents.1.stats.speed=2"]), SAFE);

    let elk = ["agents.1.kind=elk", "nodes.1.at=[35, 0]", "kinds.elk.energy.low=12"];
    assert_deadly(
        run(&elk[..2]),
        "`low` is too low to act on in time: food for energy is a walk of at least 33 away",
    );
    assert_eq!(run(&elk), SAFE);
}

#[test]
fn a_world_with_nobody_in_it_is_warned_of() {
    let nobody = "test.toml: nobody lives in the world: no [[agents]] places an agent, and no command spawns one";
    assert_eq!(warnings("", &[]), [nobody]);
    let one = format!("{BASE}agents = [{{ kind = 'hero', at = [1, 1] }}]");
    assert_eq!(warnings(&one, &[]), [""; 0]);
    assert_eq!(warnings(&one, &["agents.1.count=0"]), [nobody]);
    assert!(
        warnings(&one, &["agents.1.health=0"])[0].ends_with("starts with no energy or no health")
    );
    let spawn = "commands=[{ tick = 5, do = 'spawn-agent', kind = 'hero', at = [1, 1] }]";
    assert_eq!(warnings(BASE, &[spawn]), [""; 0]);
}

#[test]
fn the_figures_of_a_warning_bear_out_its_words() {
    let text = "size = [2000, 10]
        items.berry.food = { satiation = 6, energy = 5 }
        kinds.ox = { satiation = {}, energy = {}, movement = {} }
        agents = [{ kind = 'ox', at = [0, 0] }]
        nodes = [{ item = 'berry', at = [1, 0], amount = 9, regrow = '3s' }]";
    // Rounding takes some of these rates up, and others down.
    for count in [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 24, 30, 40, 60, 120] {
        let rate = format!("kinds.ox.satiation.rate=-{}/min", 120 / count);
        assert_eq!(warnings(text, &[&rate, &format!("agents.1.count={count}")]), [""; 0]);
    }
    for (set, figures) in [
        (
            "kinds.ox.satiation.rate=-120.2/min",
            "regrow 120 satiation a minute, and the agents need 120.2",
        ),
        ("kinds.ox.energy.cost.idle=5/s", "gives 5 energy, and a `ox` spends 5 in the 10 ticks"),
        ("kinds.ox.energy.cost.idle=5.001/s", "gives 5 energy, and a `ox` spends 5.001 in"),
        ("nodes.1.at=[1003.4, 0]", "starts 1003.4 away, and gets 1003 on"),
    ] {
        assert!(warnings(text, &[set])[0].contains(figures), "{:?}", warnings(text, &[set]));
    }
    for gain in 1..=20 {
        let sets = [
            format!("items.berry.food.energy={gain}"),
            format!("kinds.ox.energy.cost.idle={gain}/s"),
        ];
        assert!(warnings(text, &[&sets[0], &sets[1]])[0].contains("gives no more than"), "{gain}");
    }
}
