//! `KEY=VALUE` in the place of what a scenario says.

use thorp_core::{Food, KindKey, Point, Rules};

use super::{TIME, with};

#[test]
fn overrides_reach_rules_tables_and_named_entries() {
    let text = "kinds.cat.energy.cost = 0\nitems.\"a.b\".food = {}\nnodes = [{ name = \"n\", item = \"a.b\", amount = 1, at = [1, 1] }]";
    let sets = [
        "rules.assignment=nearest",
        "kinds.cat.energy.cost.idle=3/s",
        "items.\"a.b\".food.energy = 2",
        "nodes.n.count=8",
        "nodes.1.at=[2, 3]",
    ];
    let scenario = with(text, &sets).unwrap();
    let world = scenario.world().view();
    assert_eq!(*world.rules(), Rules::new(TIME).assignment(thorp_core::Assignment::Nearest));
    assert_eq!(
        [KindKey::IdleCost, KindKey::WalkingCost].map(|key| world.kinds()[0].get(key)),
        [3, 0].map(|n| TIME.per_second(n).into())
    );
    assert_eq!(world.items()[0].food(), Some(&Food::new().energy(2)));
    assert_eq!(world.nodes().filter(|node| node.position() == Point::new(2, 3)).count(), 8);

    for (set, advice) in [
        ("rules.harvest_rnage=3", "did you mean `harvest_range`?"),
        ("kinds.cta.energy.low=3", "did you mean `cat`?"),
        ("nodes.m.count=3", "has no entry `m`"),
        ("nodes.n.at=[1, 999]", "outside the world"),
        ("nodes.n.amount.x=1", "is one value"),
    ] {
        let message = with(text, &[set]).unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("test.toml, with {set}: ")) && message.contains(advice),
            "{message}"
        );
    }
}

#[test]
fn a_key_that_takes_text_takes_any_value_as_it_was_typed() {
    for name in
        ["2024", "true", "1.50", "0x10", "1_000", "+1e3", "inf", "2024-05-01", "07:30", "[1]"]
    {
        assert_eq!(with("", &[&format!("name={name}")]).unwrap().title(), name);
    }
    assert_eq!(with("", &["name='2024'"]).unwrap().title(), "2024");
    assert_eq!(
        with("name = 2024", &[]).unwrap_err().problem(),
        "expected text in quotes, not 2024"
    );
    assert_eq!(
        with("", &["name.a=1"]).unwrap_err().problem(),
        "expected text in quotes, not a table"
    );
}

#[test]
fn things_may_be_named_and_found_by_what_looks_like_a_number() {
    let text = r#"kinds = { a = {}, 7 = { work = {} } }
        items.007 = {}
        buffs.true = {}
        jobs.1 = {}
        agents = [{ kind = "a", at = [1, 1] }]"#;
    let sets = [
        "agents.1.name=2024",
        "agents.2024.kind=7",
        "agents.2024.job=1",
        "jobs.1.items=007",
        "rules.starving_buff=true",
    ];
    let scenario = with(text, &sets).unwrap();
    let (world, names) = (scenario.world(), scenario.names());
    let agent = world.agent(names.agent("2024").unwrap()).unwrap();
    assert_eq!(agent.job(), Some(names.job("1").unwrap()));
    assert_eq!(*world.view().rules(), Rules::new(TIME).starving_buff(names.buff("true").unwrap()));

    let error = with(text, &["agents.1.kind=8"]).unwrap_err();
    assert_eq!(error.problem(), "there is no kind `8`; expected one of `a`, `7`");
}
