//! What an agent had better not count on.

use crate::tale::{Tale, only_prudence};

/// A full meter lasts for a walk of 300, so the seam is too far to come back from unfed.
const OUTPOST: &str = "
agents = [{ name = 'ada', kind = 'folk', job = 'miner', at = [10, 10] }, { name = 'mates', kind = 'folk', job = 'miner', at = [10, 10], count = 1 }]
nodes = [
  { item = 'ore', at = [230, 10], amount = 999, workers = 6 },
  { name = 'cache', item = 'tea', at = [230, 10], amount = 10 },
  { item = 'tea', at = [10, 10], amount = 9999 },
]
stores = [{ name = 'camp', at = [10, 10], capacity.ore = 9999 }]
";
const NO_REST: &str = "kinds.folk.energy={ rest = 0, cost = '1/s' }";

#[test]
fn nobody_is_stranded_at_an_outpost_whose_food_they_have_eaten() {
    for mates in ["agents.mates.count=1", "agents.mates.count=5"] {
        only_prudence(OUTPOST, &[NO_REST, mates], 900, Tale::all_live);
    }
}

#[test]
fn she_does_not_plan_by_a_speed_that_will_wear_off() {
    let settings = [
        NO_REST,
        "buffs.fast={ duration = '30s', percent.speed = 150 }",
        "items.tea.food.buffs=['fast']",
        "nodes.cache.amount=0",
        "nodes.cache.max=1",
        "agents=[{ name = 'ada', kind = 'folk', job = 'miner', at = [10, 10], energy = 20 }]",
    ];
    only_prudence(OUTPOST, &settings, 900, Tale::all_live);
}

#[test]
fn one_who_goes_to_bed_spent_sleeps_on() {
    let text = "
agents = [{ name = 'ada', kind = 'folk', at = [10, 10], energy = 1 }]
commands = [{ tick = 0, do = 'sleep', agent = 'ada' }]
";
    assert!(
        Tale::prudent(text, &["kinds.folk.energy={ rest = '1/s', cost.walking = '1/s' }"], 10)
            .ada()
            .is_asleep()
    );
}
