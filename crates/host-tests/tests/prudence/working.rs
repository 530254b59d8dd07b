//! Working: promises 8, 9 and 10.

use thorp_core::{Conduct, Interrupt, Meter, Phase};

use crate::tale::{TRADES, Tale, only_prudence};

const MINE: &str = "
agents = [{ name = 'ada', kind = 'folk', job = 'miner', at = [10, 10] }, { name = 'bo', kind = 'folk', job = 'miner', at = [10, 10] }]
nodes = [{ name = 'seam', item = 'ore', at = [70, 10], amount = 999 }]
stores = [{ name = 'camp', at = [10, 10], capacity = { ore = 13, wood = 999, bread = 99 }, stock.bread = 99 }]
";

fn with(command: &str) -> String {
    format!("{MINE}commands = [{command}]")
}

fn has_no_loads(tale: &Tale) -> bool {
    tale.run.world().view().agents().all(|it| it.load().is_none())
}

#[test]
fn tickets_reserve_room_with_their_units() {
    assert_eq!(Tale::prudent(MINE, &[], 1).shelf("ore").reserved, 13);
    only_prudence(MINE, &[], 100, |it| it.stock("ore") == 13 && has_no_loads(it));
}

#[test]
fn a_load_keeps_its_room_through_a_rest_a_meal_and_a_sleep() {
    let tired = "{ tick = 220, do = 'spend', agent = 'ada', meter = 'energy', amount = 80 }";
    let hungry = "{ tick = 220, do = 'spend', agent = 'ada', meter = 'satiation', amount = 80 }";
    let asleep =
        "{ tick = 300, do = 'sleep', agent = 'ada' }, { tick = 1500, do = 'wake', agent = 'ada' }";
    for command in [tired, hungry, asleep] {
        let settings = [
            "kinds.folk.energy.rest='0.5/s'",
            "stores.camp.capacity.ore=20",
            "rules.harvest_cooldown='20s'",
        ];
        only_prudence(&with(command), &settings, 400, |it| {
            it.stock("ore") == 20 && has_no_loads(it)
        });
    }
}

#[test]
fn room_is_freed_with_the_load_or_the_store_and_found_again() {
    for command in ["'drop'", "'remove'", "'set-active', value = false"] {
        let text = with(&format!("{{ tick = 200, agent = 'bo', do = {command} }}"));
        assert_eq!(Tale::prudent(&text, &[], 200).stock("ore"), 13, "{command}");
    }
    let claimed = with(
        "{ tick = 50, do = 'claim', store = 'camp' }, { tick = 60, do = 'release', store = 'camp' }",
    );
    assert_eq!(Tale::prudent(&claimed, &[], 6).shelf("ore").reserved, 0);
    assert_eq!(Tale::prudent(&claimed, &[], 200).stock("ore"), 13);
}

#[test]
fn part_of_a_unit_outlasts_a_rest() {
    let settings = [
        "nodes.seam.gather='1/min'",
        "kinds.folk.energy={ cost = '2/s', rest = '12/s' }",
        "kinds.folk.work.carry=1",
    ];
    only_prudence(MINE, &settings, 600, |it| it.stock("ore") >= 6);
}

#[test]
fn a_ticket_ends_at_once_when_its_units_go_or_its_worker_can_do_nothing() {
    let emptied = with("{ tick = 20, do = 'set-node', node = 'seam', key = 'amount', value = 0 }");
    only_prudence(&emptied, &[], 3, |it| it.interrupts(Interrupt::Depleted) == 2);
    let lamed = "{ tick = 220, do = 'set-stat', agent = 'ada', stat = 'productivity', value = 0 }";
    only_prudence(&with(lamed), &[], 23, |it| it.ada().phase() == Phase::Delivering);

    let smiths = format!("{TRADES}{}", with(lamed).replace("miner", "smith"));
    let forge = ["stores.camp.recipes=['ore']", "stores.camp.workers=1"];
    let tale = only_prudence(&smiths, &forge, 100, |it| it.stock("ore") >= 8);
    assert!(
        tale.interrupts(Interrupt::Unproductive) == 1 && tale.has_said("it would get nothing done")
    );
}

#[test]
fn a_far_nearer_equal_gets_the_place_in_every_trade_and_keeps_it() {
    let far = ["agents.ada.at=[900, 10]", "agents.bo.at=[68, 10]", "stores.camp.capacity.ore=999"];
    let miners = [&far[..], &["nodes.seam.workers=1"]].concat();
    let tale = only_prudence(MINE, &miners, 200, |it| it.stock("ore") >= 40);
    assert!(tale.interrupts(Interrupt::HandOff) == 1 && tale.has_said("far nearer"));

    let smiths = format!("{TRADES}{}", MINE.replace("miner", "smith"));
    let forge = [
        &far[..],
        &["stores.camp.recipes=['ore']", "stores.camp.workers=1", "stores.camp.at=[70, 10]"],
    ]
    .concat();
    only_prudence(&smiths, &forge, 60, |it| it.stock("ore") >= 4);
    let depot = "{ at = [70, 10], capacity.ore = 10, stock.ore = 10 }, ";
    let porters = format!(
        "{TRADES}{}",
        MINE.replace("miner", "porter").replace("stores = [", &format!("stores = [{depot}"))
    );
    only_prudence(&porters, &[&far[..], &["stores.camp.want.ore=10"]].concat(), 30, |it| {
        it.stock("ore") == 10
    });
}

#[test]
fn she_fills_her_load_close_by_but_makes_no_long_way_for_the_last_unit() {
    let text = "
agents = [{ name = 'ada', kind = 'folk', job = 'miner', at = [10, 10] }]
nodes = [{ name = 'first', item = 'ore', at = [110, 10], amount = 5 }, { name = 'next', item = 'ore', at = [110, 25], amount = 5 }]
stores = [{ name = 'camp', at = [10, 10], capacity.ore = 99 }]
";
    assert!(only_prudence(text, &[], 80, |it| it.stock("ore") == 10).has_said("to fill its load"));
    assert_eq!(Tale::prudent(text, &["nodes.first.amount=9"], 80).stock("ore"), 9);
}

const TWO_GOODS: &str = "
agents = [{ name = 'ada', kind = 'folk', job = 'any', at = [10, 10] }]
nodes = [{ name = 'seam', item = 'ore', at = [40, 10], amount = 9999 }, { item = 'wood', at = [60, 10], amount = 9999 }]
stores = [{ name = 'camp', at = [10, 10], capacity = { ore = 9999, wood = 9999 } }]
";

#[test]
fn a_node_that_is_growing_back_is_passed_over_only_while_other_work_is_open() {
    let trickle = "nodes.seam={ name = 'seam', item = 'ore', at = [40, 10], amount = 4, max = 20, regrow = '1h', priority = 5 }";
    only_prudence(TWO_GOODS, &[trickle], 200, |it| it.stock("ore") == 0 && it.stock("wood") > 0);
    assert_eq!(Tale::prudent(TWO_GOODS, &[trickle, "agents.ada.job='miner'"], 60).stock("ore"), 4);
    let two_jobs = [trickle, "jobs.any.items=['wood']", "agents.ada.job=['miner', 'any']"];
    only_prudence(TWO_GOODS, &two_jobs, 200, |it| it.stock("ore") == 0 && it.stock("wood") > 0);
}

#[test]
fn an_item_that_has_run_out_gets_its_turn_unless_its_priority_is_lower() {
    only_prudence(TWO_GOODS, &[], 200, |it| it.stock("wood") == 10 && it.stock("ore") > 40);
    assert_eq!(Tale::prudent(TWO_GOODS, &["nodes.seam.priority=1"], 200).stock("wood"), 0);
}

#[test]
fn a_worker_who_grows_hungry_on_her_way_sees_the_trip_through() {
    let settings = ["kinds.folk.satiation={ rate = '-0.2/s', hungry = 98, fed = 99 }"];
    let [simple, prudent] =
        [Conduct::Simple, Conduct::Prudent].map(|it| Tale::new(it, MINE, &settings).after(60));
    assert_eq!([simple.stock("ore"), prudent.stock("ore")], [0, 13]);
    assert!(prudent.level(Meter::Satiation) > 95.0);
}

#[test]
fn near_work_is_found_behind_any_number_of_better_nodes_that_are_too_far() {
    let far = |row| format!("{{ item = 'ore', at = [990, {row}], amount = 999, priority = 1 }}, ");
    let text = format!(
        "agents = [{{ name = 'ada', kind = 'folk', job = 'miner', at = [10, 10] }}]
nodes = [{}{{ item = 'ore', at = [30, 10], amount = 999 }}]
stores = [{{ name = 'camp', at = [10, 10], capacity = {{ ore = 999, bread = 99 }}, stock.bread = 99 }}]",
        String::from_iter((0..50).map(far))
    );
    let tale = Tale::prudent(&text, &["kinds.folk.satiation.rate='-1/s'"], 100);
    assert!(tale.stock("ore") > 0 && tale.furthest < 40.0, "{}", tale.furthest);
}

#[test]
fn a_trickle_of_room_does_not_keep_her_from_other_work() {
    let text = "
agents = [{ name = 'ada', kind = 'folk', job = 'any', at = [10, 10] }]
nodes = [{ item = 'ore', at = [55, 10], amount = 999, priority = 1 }, { item = 'wood', at = [14, 10], amount = 999 }]
stores = [{ name = 'camp', at = [10, 10], capacity = { ore = 100, wood = 999 }, stock.ore = 100, upkeep.ore = '3/min' }]
";
    let tale = Tale::prudent(text, &[], 600);
    assert!(tale.stock("wood") > 200 && tale.stock("ore") > 90, "{}", tale.stock("wood"));
}
