//! How much is enough.

use thorp_core::{
    economy::{self, StoreSpec},
    *,
};

use crate::town::*;

fn set_target(item: ItemId, amount: Option<u32>) -> Command {
    economy::Command::SetTarget { item, amount }.into()
}

#[test]
fn crowd_passes_a_target_by_less_than_one_load() {
    let (mut world, yard) = town(|town| {
        (0..8).for_each(|x| _ = (town.worker(x, &[CUTTER]), town.tree(x, 100)));
        town.build.target(LOG, Some(25)).unwrap();
        town.yard(20, LOG, 0)
    });
    world.run(200);
    assert_eq!(world.stock(yard, LOG), 30);
    world.command(Command::Withdraw { store: yard, item: LOG, amount: 6 });
    world.run(200);
    assert_eq!(world.stock(yard, LOG), 34);
    world.command(set_target(LOG, None));
    world.run(200);
    assert_eq!(world.stock(yard, LOG), 100);
}

#[test]
fn batches_under_way_count() {
    let (mut world, ()) = town(|town| {
        (0..5).for_each(|x| _ = (town.worker(x * 9, &[SAWYER]), town.sawmill(x * 9, 9, 0)));
        town.build.target(PLANK, Some(5)).unwrap();
    });
    world.run(100);
    assert_eq!(world.economy().made(PLANK), 6);
}

#[test]
fn inputs_materials_and_the_stores_of_others_do_not_count() {
    let (mut world, yard) = town(|town| {
        town.sawmill(0, 7, 3);
        town.site(5, SHED, &[(PLANK, 9)]);
        town.build.store(at(9), Some(Faction(1)), &[room(PLANK, 50).amount(50)]).unwrap();
        town.yard(20, PLANK, 20)
    });
    let held = [(LOG, 0), (PLANK, 0), (PLANK, 1), (PLANK, 200)];
    assert_eq!(held.map(|(item, of)| world.economy().holding(item, Faction(of))), [0, 23, 73, 23]);
    world.command(Command::Claim { site: yard.into() });
    assert_eq!(world.economy().holding(PLANK, Faction(0)), 3);
}

#[test]
fn recipe_runs_while_one_output_with_a_target_is_below_it() {
    let batches = |planks, water| {
        let (mut world, _) = town(|town| {
            town.build.target(PLANK, planks).unwrap();
            town.build.target(WATER, water).unwrap();
            let stocks = [room(LOG, 9).amount(9), room(PLANK, 9), room(WATER, 9)];
            (
                town.store(0, StoreSpec::new(&stocks).recipes(&[PRESSING])),
                town.worker(0, &[CRAFTER]),
            )
        });
        world.run(200);
        world.batches().len()
    };
    assert_eq!([batches(Some(2), None), batches(Some(2), Some(5)), batches(None, None)], [2, 5, 9]);
}

#[test]
fn player_sets_its_own_target_and_the_admin_everyones() {
    let (mut world, ()) = town(|_| ());
    world.command(set_target(LOG, Some(5)));
    world.try_as(Issuer::Player(1), set_target(LOG, Some(9))).unwrap();
    world.try_as(Issuer::Player(2), set_target(LOG, None)).unwrap();
    let targets = [0, 1, 2, 200].map(|faction| world.economy().target(LOG, Faction(faction)));
    assert_eq!(targets, [Some(5), Some(9), None, Some(5)]);
}
