//! Warnings.

use thorp_tools::Scenario;

use super::parse;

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
            "too far to reach alive without a rest: an agent that would go there starts 3000 away, and gets 1000",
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
