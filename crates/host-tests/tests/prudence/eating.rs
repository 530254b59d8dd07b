//! Eating: promises 4, 6 and 7.

use thorp_core::Meter;

use crate::tale::{Tale, only_prudence};

const QUEUE: &str = "
agents = [{ kind = 'folk', count = 5, at = [10, 10], satiation = 25 }, { name = 'ada', kind = 'folk', at = [10, 10], satiation = 0, health = 30 }]
nodes = [{ name = 'bush', item = 'bread', at = [11, 10], amount = 0, max = 3, regrow = '17s' }]
";

#[test]
fn scarce_food_goes_to_the_starving_whatever_her_id_and_however_searches_are_timed() {
    let from_afar = &["agents.ada.at=[30, 10]", "agents.ada.health=50"][..];
    let one_unit = &["nodes.bush.amount=1", "nodes.bush.regrow='1h'"];
    for settings in [
        &[][..],
        from_afar,
        one_unit,
        &["rules.searches_per_tick=1"],
        &["rules.retry_interval='7 ticks'"],
    ] {
        assert!(Tale::prudent(QUEUE, settings, 120).all_live(), "{settings:?}");
    }
    only_prudence(QUEUE, &[], 120, Tale::all_live);
}

#[test]
fn the_starving_take_a_unit_from_one_who_waits_to_top_up() {
    let text = "
agents = [{ kind = 'folk', at = [10, 10], satiation = 25 }, { name = 'ada', kind = 'folk', at = [10, 10], satiation = 40, health = 20 }]
stores = [{ at = [10, 10], capacity.bread = 2, stock.bread = 2 }]
commands = [{ tick = 10, do = 'spend', agent = 'ada', meter = 'satiation', amount = 39.9 }]
";
    only_prudence(
        text,
        &["rules.harvest_cooldown='1min'", "kinds.folk.health.passive=0"],
        50,
        Tale::all_live,
    );
}

const TWO_FOODS: &str = "
items.other.food = { satiation = 20 }
buffs.after = { duration = '1min' }
agents = [{ name = 'ada', kind = 'folk', at = [10, 10], satiation = 20 }]
nodes = [{ item = 'other', at = [11, 10], amount = 99 }, { name = 'loaves', item = 'bread', at = [60, 10], amount = 99 }]
";

#[test]
fn food_that_harms_any_meter_even_through_a_buff_is_passed_over() {
    let with_buff = "items.other.food.buffs=['after']";
    for settings in [
        &["items.other.food.stamina=-30"][..],
        &[with_buff, "buffs.after.flat.active_health='-0.5/s'"],
        &[with_buff, "buffs.after.flat.satiation_rate='-1/s'"],
        &[with_buff, "buffs.after.percent.max_health=-50"],
        &[with_buff, "buffs.after.percent.speed=-100"],
    ] {
        only_prudence(TWO_FOODS, settings, 40, |it| {
            it.eaten("other") == 0 && it.eaten("bread") > 0
        });
    }
}

#[test]
fn with_no_other_way_she_takes_food_that_harms_a_little_but_none_that_kills() {
    let alone = ["nodes.loaves.amount=0", "kinds.folk.satiation.rate='-0.2/s'"];
    only_prudence(
        TWO_FOODS,
        &[&alone[..], &["items.other.food.health=-5"]].concat(),
        1000,
        Tale::all_live,
    );
    let deadly = ["items.other.food.buffs=['after']", "buffs.after.flat.active_health='-5/s'"];
    let tale = only_prudence(TWO_FOODS, &[&alone[..], &deadly].concat(), 190, Tale::all_live);
    assert_eq!(tale.eaten("other"), 0);
}

#[test]
fn a_food_that_feeds_only_through_its_buff_counts() {
    let stew = [
        "nodes.loaves.amount=0",
        "items.other.food={ buffs = ['after'] }",
        "buffs.after.flat.satiation_rate='1/s'",
    ];
    only_prudence(TWO_FOODS, &stew, 70, |it| {
        it.eaten("other") == 1 && it.level(Meter::Satiation) > 70.0
    });
}

#[test]
fn medicine_is_not_lunch_in_a_pocket_or_close_by() {
    let medicine = "items.other.food={ health = 50, satiation = 3 }";
    for settings in [&[medicine][..], &[medicine, "agents.ada.pockets.other=5"]] {
        only_prudence(TWO_FOODS, settings, 40, |it| {
            it.eaten("other") == 0 && it.level(Meter::Satiation) > 70.0
        });
    }
}

#[test]
fn out_of_need_she_stops_at_food_that_is_far_or_does_not_fit() {
    only_prudence(TWO_FOODS, &["nodes.1.amount=1"], 30, |it| {
        it.x() < 12.0 && !it.ada().is_hungry()
    });
    let feast = [
        "items.other.food.satiation=20",
        "nodes.1.amount=1",
        "nodes.loaves.at=[12, 10]",
        "items.bread.food.satiation=200",
    ];
    only_prudence(TWO_FOODS, &feast, 30, |it| it.eaten("bread") == 0);
    let close_by = Tale::prudent(TWO_FOODS, &["nodes.1.amount=1", "nodes.loaves.at=[30, 10]"], 30);
    assert!(close_by.level(Meter::Satiation) > 70.0);
}

#[test]
fn medicine_in_her_pocket_is_no_provision_for_a_trip() {
    let text = "
items.balm.food = { health = 60, satiation = 2 }
items.potion.food = { health = 50, satiation = 20 }
agents = [{ name = 'ada', kind = 'folk', job = 'miner', at = [10, 10], satiation = 55, pockets = { balm = 9, potion = 9 } }]
nodes = [{ item = 'ore', at = [250, 10], amount = 999 }]
stores = [{ name = 'camp', at = [10, 10], capacity = { ore = 999, bread = 999 }, stock.bread = 999 }]
";
    for hungry in [0, 30, 45] {
        let hunger = format!("kinds.folk.satiation={{ rate = '-20/min', hungry = {hungry} }}");
        only_prudence(text, &[&hunger], 900, |it| {
            it.eaten("balm") + it.eaten("potion") == 0 && it.stock("ore") > 0
        });
    }
}
