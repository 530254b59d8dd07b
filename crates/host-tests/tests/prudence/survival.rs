//! Staying alive: promises 1, 2, 3, 5, 11 and 12.

use thorp_core::{EventKind, Meter, Motion, Order};

use crate::tale::{TRADES, Tale, only_prudence};

/// A full belly lasts 200 seconds, which is a walk of 600.
const FAR_SEAM: &str = "
agents = [{ name = 'ada', kind = 'folk', job = 'miner', at = [10, 10], satiation = 55 }]
nodes = [{ name = 'seam', item = 'ore', at = [250, 10], amount = 9999 }]
stores = [{ name = 'camp', at = [10, 10], capacity = { ore = 9999, bread = 9999 }, stock = { bread = 9999 } }]
";
const QUICK_HUNGER: &str = "kinds.folk.satiation={ rate = '-0.5/s', hungry = 50, fed = 55 }";
const A_WALL: &str =
    "terrain={ tile = 2, areas = [{ ground = 'wall', within = [[100, 0], [104, 30]] }] }";

#[test]
fn she_eats_past_her_threshold_before_a_long_trip_on_a_field_or_round_a_wall() {
    for settings in [&[QUICK_HUNGER][..], &[QUICK_HUNGER, A_WALL]] {
        let tale =
            only_prudence(FAR_SEAM, settings, 1000, |it| it.all_live() && it.stock("ore") >= 30);
        assert!(tale.has_said("eats first: the trip needs"));
    }
}

#[test]
fn so_do_a_crafter_and_a_porter() {
    let far = |job: &str, store: &str| {
        let text = FAR_SEAM
            .replace("miner", job)
            .replace("} }]", &format!("}} }}, {{ at = [250, 10], {store} }}]"));
        format!("{TRADES}{text}")
    };
    let made = |it: &Tale| {
        it.run.world().view().economy().unwrap().made(it.run.names().item("ore").unwrap())
    };
    only_prudence(
        &far("smith", "recipes = ['ore'], capacity.ore = 99"),
        &[QUICK_HUNGER],
        1000,
        |it| it.all_live() && made(it) > 5,
    );
    let wanted = [QUICK_HUNGER, "stores.camp.want.ore=99"];
    only_prudence(&far("porter", "capacity.ore = 99, stock.ore = 99"), &wanted, 1000, |it| {
        it.all_live() && it.stock("ore") >= 30
    });
}

#[test]
fn work_that_nothing_would_do_for_is_declined_and_other_work_taken() {
    let settings = [
        "kinds.folk.satiation={ rate = '-0.5/s', hungry = 5, fed = 90 }",
        "nodes.seam.at=[700, 10]",
    ];
    let tale = only_prudence(FAR_SEAM, &settings, 1000, Tale::all_live);
    assert!(tale.x() < 20.0 && tale.has_said("too far"));

    let two = FAR_SEAM.replace(
        "9999 }]\nstores",
        "9999, priority = 1 }, { item = 'ore', at = [30, 10], amount = 999 }]\nstores",
    );
    only_prudence(&two, &settings, 1000, |it| it.all_live() && it.stock("ore") > 100);
}

#[test]
fn she_goes_from_larder_to_larder_to_work_beyond_one_belly() {
    let larders = "{ item = 'bread', at = [400, 10], amount = 999 }, { item = 'bread', at = [800, 10], amount = 999 }";
    let text = FAR_SEAM.replace("nodes = [", &format!("nodes = [{larders}, "));
    only_prudence(&text, &[QUICK_HUNGER, "nodes.seam.at=[950, 10]"], 1500, |it| {
        it.all_live() && it.stock("ore") > 0
    });
}

#[test]
fn one_loaf_beside_far_work_does_not_lure_her_there() {
    let text =
        FAR_SEAM.replace("nodes = [", "nodes = [{ item = 'bread', at = [560, 10], amount = 1 }, ");
    let settings = [
        "kinds.folk.satiation={ rate = '-0.5/s', hungry = 5, fed = 99 }",
        "nodes.seam.at=[560, 10]",
    ];
    only_prudence(&text, &settings, 1000, Tale::all_live);
}

#[test]
fn a_need_that_nothing_can_meet_keeps_nobody_from_work() {
    let tale = Tale::prudent(FAR_SEAM, &[QUICK_HUNGER, "stores.camp.stock={}"], 190);
    assert_eq!(tale.stock("ore"), 10);
}

#[test]
fn thresholds_of_zero_are_safe() {
    let settings = [
        "kinds.folk.satiation={ rate = '-0.5/s', hungry = 0, fed = 0 }",
        "kinds.folk.energy={ low = 0, safe = 0, cost = '1/s' }",
    ];
    let tale =
        only_prudence(FAR_SEAM, &settings, 2000, |it| it.all_live() && it.stock("ore") >= 30);
    assert!(tale.has_said("rests on its way"));
}

#[test]
fn hunger_with_less_time_to_spare_comes_before_a_slow_rest() {
    let settings = [
        QUICK_HUNGER,
        "kinds.folk.energy.rest='0.05/s'",
        "agents.ada.energy=25",
        "agents.ada.satiation=30",
        "agents.ada.health=20",
        "kinds.folk.health.passive=0",
        "agents.ada.at=[150, 10]",
    ];
    only_prudence(FAR_SEAM, &settings, 600, Tale::all_live);
}

const SENT_AWAY: &str = "
agents = [{ name = 'ada', kind = 'folk', at = [10, 10], satiation = 10 }]
nodes = [{ name = 'loaves', item = 'bread', at = [300, 40], amount = 999 }, { item = 'bread', at = [10, 30], amount = 999 }]
commands = [{ tick = 0, do = 'move', agent = 'ada', to = [450, 10] }]
";

#[test]
fn an_order_waits_for_a_meal_that_she_cannot_do_without_and_then_goes_on() {
    let is_there = |it: &Tale| it.all_live() && it.ada().order().is_none() && it.furthest == 450.0;
    let settings = ["kinds.folk.satiation={ rate = '-0.5/s', hungry = 0 }"];
    only_prudence(SENT_AWAY, &settings, 300, is_there);
    let tale = Tale::prudent(SENT_AWAY, &settings, 3);
    assert!(matches!(tale.ada().order(), Some(Order::Move { .. })) && tale.has_said("eats first"));
}

#[test]
fn an_order_that_she_will_survive_is_not_put_off() {
    let tale = Tale::prudent(SENT_AWAY, &[], 147);
    assert_eq!((tale.furthest, tale.eaten("bread")), (450.0, 0));
}

#[test]
fn an_order_that_nothing_would_do_for_is_held_until_it_is_stopped() {
    let text = SENT_AWAY
        .replace("[450, 10] }", "[990, 10] }, { tick = 3000, do = 'stop', agent = 'ada' }");
    let tale = only_prudence(&text, &["kinds.folk.satiation.rate='-1/s'"], 299, Tale::all_live);
    assert!(tale.ada().order().is_some() && tale.has_said("its order leads too far"));
    assert_eq!(tale.after(2).ada().order(), None);
}

#[test]
fn an_order_to_rest_outlasts_a_meal() {
    let text = SENT_AWAY.replace("'move', agent = 'ada', to = [450, 10]", "'rest', agent = 'ada'");
    only_prudence(&text, &["kinds.folk.satiation.rate='-0.5/s'"], 100, |it| {
        it.eaten("bread") > 0
            && it.ada().order() == Some(Order::Rest)
            && it.ada().motion() == Motion::Resting
    });
}

const FUMES: &str = "
buffs.fumes.flat.active_health = '-4/s'
agents = [{ name = 'ada', kind = 'folk', job = 'miner', at = [10, 30] }]
nodes = [{ name = 'seam', item = 'ore', at = [60, 30], amount = 9999, gather = '0.2/s' }]
stores = [{ name = 'camp', at = [10, 30], capacity = { ore = 9999 } }]
zones = [{ name = 'cloud', at = [60, 30], radius = 20, buff = 'fumes' }]
";

#[test]
fn she_declines_work_in_a_zone_that_would_kill_her_and_bears_a_mild_one() {
    let tale = only_prudence(FUMES, &[], 300, Tale::all_live);
    assert!(tale.level(Meter::Health) == 100.0 && tale.has_said("would kill or trap it"));
    let mild = ["buffs.fumes.flat.active_health='-0.5/s'"];
    only_prudence(FUMES, &mild, 3000, |it| it.all_live() && it.stock("ore") >= 100);
}

#[test]
fn she_prefers_a_harmless_site_even_to_a_mild_one_and_does_not_cross_a_deadly_zone() {
    let two = FUMES.replace("nodes = [", "nodes = [{ item = 'ore', at = [10, 59], amount = 9 }, ");
    only_prudence(&two, &["buffs.fumes.flat.active_health='-0.1/s'"], 25, |it| {
        it.stock("ore") == 9
    });
    let beyond = ["nodes.seam.at=[200, 30]", "buffs.fumes.flat.active_health='-10/s'"];
    only_prudence(FUMES, &beyond, 300, Tale::all_live);
}

#[test]
fn she_leaves_a_zone_that_she_idles_rests_sleeps_or_is_sent_in_and_does_not_stroll_back() {
    let idler =
        ["agents.ada.at=[58, 30]", "agents.ada.job='none'", "kinds.folk.movement.wander_radius=30"];
    for command in ["'stop'", "'rest'", "'sleep'", "'move', to = [62, 30]"] {
        let text = format!("{FUMES}commands = [{{ tick = 0, agent = 'ada', do = {command} }}]");
        let settings = [&idler[..], &["kinds.folk.health.passive=0"]].concat();
        assert!(
            only_prudence(&text, &settings, 600, Tale::all_live).has_said("leaves a zone"),
            "{command}"
        );
    }
}

#[test]
fn she_eats_outside_a_deadly_zone() {
    let text = FUMES.replace("nodes = [", "nodes = [{ item = 'bread', at = [60, 30], amount = 99 }, { item = 'bread', at = [10, 5], amount = 99 }, ");
    let settings = [
        "agents.ada={ name = 'ada', kind = 'folk', at = [36, 30], satiation = 20 }",
        "buffs.fumes.flat.active_health='-12/s'",
    ];
    only_prudence(&text, &settings, 60, |it| it.all_live() && it.level(Meter::Satiation) > 70.0);
}

#[test]
fn a_winded_runner_walks_until_she_has_a_seconds_worth() {
    let text = "
agents = [{ name = 'ada', kind = 'folk', at = [0, 10], stamina = 0 }]
commands = [{ tick = 0, do = 'move', agent = 'ada', to = [990, 10], run = true }]
";
    for autonomous in ["kinds.folk.autonomous=true", "kinds.folk.autonomous=false"] {
        let settings = [
            autonomous,
            "rules.regen_interval='1 tick'",
            "kinds.folk.stamina={ active = '0.5/s', passive = 0 }",
        ];
        // She runs for a quarter of the time.
        let tale = only_prudence(text, &settings, 100, |it| (365.0..385.0).contains(&it.x()));
        assert!(tale.has_said("walks until"));
    }
}

#[test]
fn she_eats_where_she_stands_rather_than_starve_on_the_way_to_a_further_larder() {
    let text = "
agents = [{ name = 'ada', kind = 'folk', at = [10, 10], satiation = 5 }]
nodes = [{ item = 'bread', at = [10, 10], amount = 999 }, { item = 'bread', at = [250, 10], amount = 999 }]
commands = [{ tick = 0, do = 'move', agent = 'ada', to = [500, 10] }]
";
    let tale = Tale::prudent(text, &["kinds.folk.satiation.rate='-10/min'"], 300);
    let starved = tale.events.iter().any(|it| matches!(it.kind, EventKind::StarvingBegan { .. }));
    assert!(tale.furthest > 499.0 && !starved, "{:?}", tale.reasons);
}
