//! Zones that lie on the way, and not only at the work.

use crate::tale::{Tale, only_prudence};

const MINE: &str = "
buffs.gas.flat.active_health = '-2/s'
buffs.fire.flat.active_health = '-20/s'
buffs.blight.flat.passive_health = '-40/s'
buffs.frail.percent.max_energy = -80
buffs.tar.percent.speed = -100
agents = [{ name = 'ada', kind = 'folk', job = 'miner', at = [10, 10] }]
nodes = [{ name = 'seam', item = 'ore', at = [200, 10], amount = 999 }]
stores = [{ name = 'camp', at = [10, 10], capacity.ore = 999 }]
";

#[test]
fn a_fire_counts_where_the_route_goes_and_not_where_the_crow_flies() {
    let wall = "terrain.areas=[{ ground = 'wall', within = [[100, 0], [101, 50]] }]";
    let in_the_gate = "zones=[{ buff = 'fire', at = [100, 55], radius = 14 }]";
    let tale = only_prudence(MINE, &[wall, in_the_gate], 200, Tale::all_live);
    assert!(tale.has_said("would kill or trap it"));

    let by_air = "zones=[{ buff = 'fire', at = [100, 10], radius = 14 }]";
    let tale = Tale::prudent(MINE, &[wall, by_air], 300);
    assert!(tale.all_live() && tale.stock("ore") > 0);
}

#[test]
fn gas_that_she_could_cross_on_grass_is_deadly_in_mud() {
    let gas = "zones=[{ buff = 'gas', at = [100, 10], radius = 25 }]";
    assert!(Tale::prudent(MINE, &[gas], 300).stock("ore") > 0);
    let mud = "terrain.areas=[{ ground = 'mud', within = [[75, 0], [125, 60]] }]";
    only_prudence(MINE, &[gas, mud, "grounds.mud.speed=0.2"], 300, Tale::all_live);
}

#[test]
fn she_rests_before_the_gas_and_not_in_it() {
    let text =
        format!("{MINE}commands = [{{ tick = 0, do = 'move', agent = 'ada', to = [200, 10] }}]");
    let settings = [
        "kinds.folk.energy={ rest = '1/s', cost.walking = '2/s' }",
        "agents=[{ name = 'ada', kind = 'folk', at = [10, 10], energy = 60 }]",
        "zones=[{ buff = 'gas', at = [100, 10], radius = 40 }]",
    ];
    only_prudence(&text, &settings, 300, |it| it.all_live() && it.furthest > 199.0);
}

#[test]
fn she_finds_the_one_corridor_out_of_a_gassed_room() {
    let settings = [
        "terrain.areas=[{ ground = 'wall', within = [[0, 0], [300, 60]] }, { ground = 'grass', within = [[95, 25], [105, 35]] }, { ground = 'grass', within = [[50, 25], [97, 27]] }]",
        "zones=[{ buff = 'gas', at = [100, 30], radius = 15 }]",
        "agents=[{ name = 'ada', kind = 'folk', at = [100, 30] }]",
        "nodes=[]",
        "stores=[]",
    ];
    only_prudence(MINE, &settings, 200, Tale::all_live);
}

#[test]
fn a_zone_that_harms_by_passive_health_or_cuts_her_energy_is_a_hazard_too() {
    let zone = "zones=[{ buff = 'blight', at = [200, 10], radius = 15 }]";
    only_prudence(MINE, &[zone], 600, Tale::all_live);

    let settings = [
        "zones=[{ buff = 'frail', at = [60, 10], radius = 5 }]",
        "kinds.folk.energy={ rest = 0, cost = '1/s' }",
        "nodes=[{ item = 'ore', at = [100, 10], amount = 999 }, { item = 'tea', at = [10, 10], amount = 999 }]",
    ];
    only_prudence(MINE, &settings, 600, Tale::all_live);
}

#[test]
fn a_load_goes_to_a_further_store_if_the_nearest_lies_behind_fire_or_tar() {
    for buff in ["fire", "tar"] {
        let settings = [
            &format!("zones=[{{ buff = '{buff}', at = [170, 10], radius = 15 }}]"),
            "agents=[{ name = 'ada', kind = 'folk', job = 'miner', at = [200, 10] }]",
            "stores=[{ at = [140, 10], capacity.ore = 999 }, { name = 'camp', at = [300, 10], capacity.ore = 999 }]",
        ];
        only_prudence(MINE, &settings, 300, |it| it.all_live() && it.stock("ore") > 0);
    }
}
