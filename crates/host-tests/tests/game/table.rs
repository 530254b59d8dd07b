//! A scenario's `[game]` table.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use thorp_core::{economy::PlanId, *};
use thorp_tools::{Loader, Override, Scenario, ScenarioError};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Reward {
    Nothing,
    Goods(ItemId, u32),
    Blessing { buff: BuffId },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Price(Num);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Saga {
    title: String,
    hero: AgentId,
    sights: Vec<Thing>,
    house: Option<PlanId>,
    side: Faction,
    gate: Point,
    day: Ticks,
    tithe: Rate,
    prices: BTreeMap<ItemId, Price>,
    rewards: Vec<Reward>,
    lives: u8,
}

impl Game for Saga {
    const NAME: &str = "saga";
    type Policy = Standard;
}

const TEXT: &str = "items = { ore = {}, gem = {} }
buffs.luck = {}
kinds.hero = {}
factions.south.number = 3
agents = [{ name = 'bo', kind = 'hero', at = [1, 1] }, { name = 'ada', kind = 'hero', at = [2, 2] }]
stores = [{ name = 'vault', at = [3, 3] }]
[game]
title = 'The long way'
hero = 'ada'
sights = ['vault', 'bo']
side = 'south'
gate = [4.5, 6]
day = '2min'
tithe = '3/s'
prices = { gem = 2.5 }
rewards = ['nothing', { goods = ['gem', 2] }, { blessing = { buff = 'luck' } }]
lives = 3
";

fn read(text: &str, overrides: &[Override]) -> Result<Saga, ScenarioError> {
    let scenario = Loader::of::<Saga>().parse("saga.toml", text, overrides)?;
    Ok(scenario.world().view().game::<Saga>().unwrap().clone())
}

#[test]
fn ids_go_by_name_and_values_are_written_as_elsewhere() {
    let (gem, time) = (ItemId::from_index(1).unwrap(), TickRate::new(10));
    let buff = BuffId::from_index(0).unwrap();
    let expected = Saga {
        title: "The long way".into(),
        hero: AgentId::new(1, 0),
        sights: vec![StoreId::new(0, 0).into(), AgentId::new(0, 0).into()],
        house: None,
        side: Faction(3),
        gate: Point::new("4.5".parse::<Num>().unwrap(), 6),
        day: Ticks(1200),
        tithe: time.per_second(3),
        prices: [(gem, Price("2.5".parse().unwrap()))].into(),
        rewards: vec![Reward::Nothing, Reward::Goods(gem, 2), Reward::Blessing { buff }],
        lives: 3,
    };
    assert_eq!(read(TEXT, &[]), Ok(expected));
    assert_eq!(read(TEXT, &[Override::new("game.day", "1s")]).unwrap().day, Ticks(10));
}

#[test]
fn a_mistake_is_named_with_its_line_and_its_key() {
    for (right, wrong, line, key, problem) in [
        ("hero = 'ada'", "hero = 'adda'", 9, "game.hero", "did you mean `ada`"),
        ("hero = 'ada'", "hero = 'vault'", 9, "game.hero", "no agent `vault`"),
        ("day = '2min'", "day = 2", 13, "game.day", "a duration such as"),
        ("gem = 2.5", "gen = 2.5", 15, "game.prices.gen", "there is no item `gen`"),
        ("'nothing'", "'nothin'", 16, "game.rewards.1", "did you mean `nothing`"),
        ("['gem', 2]", "['gem']", 16, "game.rewards.2.goods", "a list of 2"),
        ("lives = 3", "lives = 300", 17, "game.lives", "from 0 to 255"),
        ("lives = 3", "live = 3", 17, "game.live", "did you mean `lives`"),
        ("lives = 3", "", 7, "game", "the key `lives` is missing"),
        ("The long way", &"long ".repeat(1000), 7, "game", "STATE_BYTES"),
    ] {
        let error = read(&TEXT.replace(right, wrong), &[]).unwrap_err();
        assert_eq!((error.line(), error.key()), (Some(line), key), "{error}");
        assert!(error.problem().contains(problem), "{error}");
    }
    let error = read("", &[]).unwrap_err().to_string();
    assert_eq!(error, "saga.toml: the game needs a [game] table: the key `title` is missing");
}

#[test]
fn a_program_without_the_game_says_that_it_leaves_the_table_alone() {
    let scenario = Scenario::parse("saga.toml", TEXT).unwrap();
    assert!(scenario.warnings().iter().any(|it| it.line() == Some(7)));
    assert_eq!(scenario.world().view().extensions().count(), 0);
}
