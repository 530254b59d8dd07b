//! An economy is the same in any storage, and after a save or a copy.

use thorp_core::{economy::EconomyStorage, extension::Extended, *};
use thorp_tests::fixture::{self, TIME};

use crate::town::*;

type Fixed = Extended<Heapless<8, 8, 8, 8, 8, 4, 8>, EconomyStorage<8, 8, 8, 8, 4, 4>>;

fn busy<S: Storage>(mut world: World<S>) -> World<S> {
    let mut build = world.build(Setup::new(TIME, Limits::new(8, 8, 8)).with_economy()).unwrap();
    let mut town = Town::new(&mut build);
    for ranked in [[CUTTER, PORTER], [SAWYER, CUTTER], [BUILDER, PORTER], [PORTER, CRAFTER]] {
        town.worker(0, &ranked);
    }
    town.tree(0, 40);
    town.sawmill(9, 0, 0);
    town.yard(5, PLANK, 0);
    [SHED, GROVE, WELL].into_iter().zip(12..).for_each(|(plan, x)| _ = town.site(x, plan, &[]));
    world
}

fn heap() -> HeapWorld {
    HeapWorld::with_capacity(capacity()).unwrap()
}

fn saved(view: View<'_>) -> Vec<u8> {
    let mut bytes = vec![0; view.snapshot_len() as usize];
    view.save_into(&mut bytes).unwrap();
    bytes
}

#[test]
fn it_goes_on_the_same_in_a_fixed_storage_and_when_saved_or_copied_in_every_tick() {
    let (mut world, mut fixed) = (busy(heap()), busy(World::<Fixed>::extended()));
    let (mut loaded, mut copy) = (heap(), heap());
    for _ in 0..400 {
        loaded.load(&saved(fixed.view())).unwrap();
        copy.copy_from(&world).unwrap();
        fixed.step(&mut ());
        [&mut world, &mut loaded, &mut copy].into_iter().for_each(|it| it.step(&mut ()));
        assert_eq!([fixed.hash(), loaded.hash(), copy.hash()], [world.hash(); 3]);
    }
    let economy = world.view().economy().unwrap();
    assert_eq!((economy.used(PLANK), economy.made(WATER)), (14, 3));
}

#[test]
fn storage_without_room_for_an_economy_refuses_it_by_name() {
    let mut plain: HeapWorld = HeapWorld::with_capacity(fixture::capacity()).unwrap();
    let error = plain.load(&saved(busy(heap()).view())).unwrap_err();
    assert!(error.to_string().contains("economy"), "{error}");
}

#[test]
fn world_without_one_has_the_same_bytes_in_a_storage_with_room_for_one() {
    let [with, without] = [capacity(), fixture::capacity()].map(|capacity| {
        let mut world: HeapWorld = HeapWorld::with_capacity(capacity).unwrap();
        world.build(fixture::setup()).unwrap().item(Item::new()).unwrap();
        saved(world.view())
    });
    assert_eq!(with, without);
}
