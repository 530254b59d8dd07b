//! Workshops and their batches.

use thorp_core::{
    economy::{Key, StoreSpec},
    *,
};
use thorp_tests::fixture::num;

use crate::town::*;

#[test]
fn batch_uses_its_inputs_at_the_start_and_makes_its_outputs_at_the_end() {
    let (mut world, (mill, sawyer)) =
        town(|town| (town.sawmill(5, 1, 0), town.worker(0, &[SAWYER])));
    world.run_until(|world| world.agent(sawyer).phase() == Phase::Crafting);
    let planks = world.store(mill).stock(PLANK);
    assert_eq!((world.stock(mill, LOG), planks.amount, planks.reserved), (0, 0, 2));
    world.run(4);
    assert_eq!(world.workplace(mill).progress(), num("0.5"));
    world.run(5);
    assert_eq!((world.stock(mill, PLANK), world.agent(sawyer).phase()), (2, Phase::Completed));
    assert_eq!(world.meter(sawyer, Meter::Stamina), num("90"));

    let ledger = |item| world.world.view().ledger(item).unwrap();
    assert_eq!((ledger(LOG).withdrawn, ledger(PLANK).added), (1, 2));
    assert_eq!((world.economy().used(LOG), world.economy().made(PLANK)), (1, 2));
}

fn ticks_of_a_batch(workers: u16, productivities: &[&str]) -> u64 {
    let (mut world, mill) = town(|town| {
        for productivity in productivities {
            let stats = [(Stat::Productivity, num(productivity).into())];
            town.agent(0, &[SAWYER], AgentSpec::new(WORKER).stats(&stats));
        }
        town.sawmill(0, 1, 0)
    });
    world.command(set_workers(mill, workers));
    world.run(40);
    let [(began, _), (made, _)] = world.news()[..] else { panic!("one batch") };
    made - began + 1
}

#[test]
fn workers_add_progress_by_productivity_up_to_the_number_that_it_takes() {
    assert_eq!(ticks_of_a_batch(1, &["1"]), 10);
    assert_eq!(ticks_of_a_batch(1, &["0.5"]), 20);
    assert_eq!(ticks_of_a_batch(1, &["1", "1"]), 10);
    assert_eq!(ticks_of_a_batch(2, &["1", "1", "1"]), 5);
}

#[test]
fn progress_belongs_to_the_workshop() {
    let (mut world, (mill, first, second)) =
        town(|town| (town.sawmill(0, 1, 0), town.worker(0, &[SAWYER]), town.worker(0, &[])));
    world.run_until(|world| world.workplace(mill).progress() == num("0.5"));
    world.command(Command::Remove { thing: first.into() });
    world.run(30);
    assert_eq!(world.workplace(mill).progress(), num("0.5"));
    world.command(Command::SetJob { agent: second, job: Some(SAWYER) });
    world.run(30);
    assert_eq!((world.stock(mill, PLANK), world.meter(second, Meter::Stamina)), (2, num("95")));
}

#[test]
fn recipes_take_turns_among_those_that_can_run_and_that_the_job_has() {
    let made_by = |job| {
        let (mut world, _) = town(|town| {
            let stocks = [room(LOG, 9).amount(2), room(PLANK, 9), room(WATER, 3)];
            town.store(0, StoreSpec::new(&stocks).recipes(&[SAWING, DRAWING]));
            town.worker(0, &[job])
        });
        world.run(100);
        Vec::from_iter(world.batches().into_iter().map(|(_, recipe)| recipe))
    };
    assert_eq!(made_by(CRAFTER), [SAWING, DRAWING, SAWING, DRAWING, DRAWING]);
    assert_eq!(made_by(SAWYER), [SAWING, SAWING]);
}

#[test]
fn batch_needs_room_for_all_its_outputs() {
    let (mut world, (mill, _)) = town(|town| (town.sawmill(0, 5, 19), town.worker(0, &[SAWYER])));
    world.run(30);
    assert_eq!(world.batches(), []);
    world.command(Command::Withdraw { store: mill, item: PLANK, amount: 1 });
    world.run(30);
    assert_eq!((world.stock(mill, LOG), world.stock(mill, PLANK)), (4, 20));
}

#[test]
fn inputs_make_room_for_outputs_of_the_same_item_and_one_batch_is_kept() {
    let (mut world, (nursery, yard)) = town(|town| {
        town.worker(0, &[CRAFTER, PORTER]);
        let stocks = [room(LOG, 3).amount(2)];
        (town.store(0, StoreSpec::new(&stocks).recipes(&[PLANTING])), town.yard(5, LOG, 0))
    });
    assert_eq!(world.workplace(nursery).want(LOG), 2);
    world.run_until(|world| world.stock(yard, LOG) == 3);
    assert_eq!(world.pickups(), [(nursery, 1); 3]);
}

#[test]
fn highest_priority_is_served_first_and_then_the_nearest() {
    let (mut world, (mills, sawyer)) =
        town(|town| ([60, 10, 20].map(|x| town.sawmill(x, 1, 0)), town.worker(0, &[SAWYER])));
    world.command(set_priority(mills[0], 2));
    for next in [0, 2, 1] {
        world.run_until(|world| world.agent(sawyer).phase() == Phase::Assigned);
        assert_eq!(world.agent(sawyer).store(), Some(mills[next]));
        world.run_until(|world| world.agent(sawyer).phase() == Phase::Completed);
    }
}

#[test]
fn worker_at_the_workshop_does_not_lose_the_next_batch_to_one_far_away() {
    let (mut world, (far, near)) = town(|town| {
        town.sawmill(0, 4, 0);
        (town.worker(100, &[]), town.worker(0, &[SAWYER]))
    });
    world.run(2);
    world.command(Command::SetJob { agent: far, job: Some(SAWYER) });
    world.run(50);
    assert_eq!((world.batches().len(), world.meter(near, Meter::Stamina)), (4, num("60")));
}

#[test]
fn new_time_keeps_the_work_that_a_batch_has_had() {
    let (mut world, (mill, _)) = town(|town| (town.sawmill(0, 1, 0), town.worker(0, &[SAWYER])));
    let key = Key::RecipeTime(SAWING).into();
    world.run_until(|world| world.workplace(mill).progress() == num("0.5"));
    world.command(Command::SetRule { key, value: Ticks(20).into() });
    assert_eq!(world.world.view().rule(key), Ok(Ticks(20).into()));
    assert_eq!(world.workplace(mill).progress(), num("0.25"));
    world.command(Command::SetRule { key, value: Ticks(2).into() });
    world.run(1);
    assert_eq!(world.stock(mill, PLANK), 2);
}

#[test]
fn gathered_load_goes_only_to_a_workshop_that_uses_it() {
    let (mut world, (mill, yard)) = town(|town| {
        town.worker(0, &[CUTTER]);
        town.tree(0, 20);
        town.store(3, StoreSpec::new(&[room(WATER, 1), room(LOG, 50)]).recipes(&[DRAWING]));
        (town.sawmill(6, 0, 0), town.yard(20, LOG, 0))
    });
    world.run(100);
    assert_eq!(world.deposits(), [(mill, 10), (yard, 10)]);
}
