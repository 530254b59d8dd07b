//! A policy's say in the choices of an economy.

use thorp_core::{
    economy::{Haul, RecipeId, StoreSpec},
    *,
};

use crate::town::*;

/// Takes the last workplace that it can, always saws, and hauls all it can from store 0 to store 1.
struct Wilful;

impl Policy for Wilful {
    const ID: PolicyId = PolicyId(7);

    fn choose_workplace(agent: &Agent<'_>, job: JobId, _: Option<StoreId>) -> Option<StoreId> {
        agent.world().stores().map(|it| it.id()).filter(|&it| agent.can_work_at(job, it)).last()
    }

    fn choose_recipe(_: &Agent<'_>, _: StoreId, _: RecipeId) -> RecipeId {
        SAWING
    }

    fn choose_haul(_: &Agent<'_>, _: JobId, _: Option<Haul>) -> Option<Haul> {
        Some(Haul::new(PLANK, u32::MAX, StoreId::new(0, 0), StoreId::new(1, 0)))
    }
}

#[test]
fn policy_chooses_the_workplace() {
    let (mut world, (mills, sawyer)) = town_with::<Wilful, _>(setup(), |town| {
        (
            [(5, 1), (50, 1), (60, 0)].map(|(x, logs)| town.sawmill(x, logs, 0)),
            town.worker(0, &[SAWYER]),
        )
    });
    world.run(2);
    assert_eq!(world.agent(sawyer).store(), Some(mills[1]));
}

#[test]
fn policy_chooses_the_recipe_while_that_can_run() {
    let (mut world, _) = town_with::<Wilful, _>(setup(), |town| {
        let stocks = [room(LOG, 9).amount(2), room(PLANK, 9), room(WATER, 1)];
        town.store(0, StoreSpec::new(&stocks).recipes(&[SAWING, DRAWING]));
        town.worker(0, &[CRAFTER])
    });
    world.run(100);
    let made = Vec::from_iter(world.batches().into_iter().map(|(_, recipe)| recipe));
    assert_eq!(made, [SAWING, SAWING, DRAWING]);
}

#[test]
fn policys_haul_is_cut_to_the_load_the_stock_and_the_room() {
    let deposits = |stock, capacity| {
        let (mut world, _) = town_with::<Wilful, _>(setup(), |town| {
            town.yard(5, PLANK, stock);
            (town.store(9, StoreSpec::new(&[room(PLANK, capacity)])), town.worker(0, &[PORTER]))
        });
        world.run(100);
        Vec::from_iter(world.deposits().into_iter().map(|(_, units)| units))
    };
    assert_eq!([deposits(13, 99), deposits(99, 14)], [[10, 3], [10, 4]]);
}

#[test]
fn policy_cannot_take_a_sites_materials() {
    let (mut world, (.., porter)) = town_with::<Wilful, _>(setup(), |town| {
        (town.site(5, SHED, &[(PLANK, 9)]), town.yard(9, PLANK, 1), town.worker(0, &[PORTER]))
    });
    world.run(50);
    assert_eq!((world.pickups(), world.agent(porter).reason()), (vec![], Reason::Policy));
}
