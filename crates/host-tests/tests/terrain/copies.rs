//! Copies, rollbacks and readers: nothing that is left over in a world changes a result.

use std::thread;

use thorp_core::{terrain::GroundId, *};
use thorp_tests::{
    fixture::Fixture,
    fuzzing::{self, Dice, FIRST_TERRAIN_SEED, Recipe, read_everything},
    terrain::{Chart, Obstacles, Surface},
};

use crate::{scene::*, village::*};

fn random_world(seed: u64) -> HeapWorld {
    let mut world = HeapWorld::with_capacity(fuzzing::capacity()).unwrap();
    Recipe { is_large: false, ..Recipe::new(seed) }.build(&mut world).unwrap();
    (0..10).for_each(|_| world.step(&mut ()));
    world
}

#[track_caller]
fn assert_go_on_alike(mut world: HeapWorld, mut twin: HeapWorld) {
    assert_eq!((twin.view().check(), saved(twin.view())), (Ok(()), saved(world.view())));
    assert_eq!(read_everything(world.view()), read_everything(twin.view()));
    for _ in 0..40 {
        world.step(&mut ());
        twin.step(&mut ());
        assert_eq!(world.hash(), twin.hash());
    }
}

#[test]
fn copy_or_load_onto_a_world_with_another_map_or_none_leaves_nothing_of_it() {
    let seeds = [0, 1].into_iter().chain((FIRST_TERRAIN_SEED..).take(6));
    let worlds = Vec::from_iter(seeds.map(random_world));
    for (world, other) in
        worlds.iter().flat_map(|world| worlds.iter().map(move |other| (world, other)))
    {
        let (mut copy, mut loaded) = (other.clone(), other.clone());
        copy.copy_from(world).unwrap();
        loaded.load(&saved(world.view())).unwrap();
        assert_go_on_alike(world.clone(), copy);
        assert_go_on_alike(world.clone(), loaded);
    }
}

#[test]
fn copy_brings_its_map_back_after_the_storage_has_held_other_worlds() {
    let (world, ..) = beyond_the_gate::<Standard>();
    let (field, ()) = village(|_| ());
    let mut copy = world.world.clone();
    copy.copy_from(&field.world).unwrap();
    copy.copy_from(&world.world).unwrap();
    assert_go_on_alike(world.world.clone(), copy.clone());
    copy.build(Drawing::new(GATE).chart.shape(thorp_tests::fixture::setup())).unwrap();
    copy.copy_from(&world.world).unwrap();
    assert_go_on_alike(world.world, copy);
}

#[test]
fn copy_tells_apart_maps_that_differ_only_in_a_speed_or_in_the_side_of_a_tile() {
    let world = |size, side, speed: i16| {
        let mut chart = Chart::new(Point::new(size, size), side);
        chart.set_speed(GroundId::MUD, speed.into());
        chart.fill(|tile| (tile.column == 4 && tile.row > 0).then_some(GroundId::MUD));
        let (mut world, agent): (Fixture, _) =
            village_on(&chart, |plan| plan.agent_at(centre(1, 7), IDLER));
        world.command(go(agent, centre(7, 0)));
        world.world
    };
    let worlds = [world(8, 1, 0), world(8, 1, 2), world(16, 2, 0), world(15, 2, 0)];
    for (world, other) in
        worlds.iter().flat_map(|world| worlds.iter().map(move |other| (world, other)))
    {
        let mut copy = other.clone();
        copy.copy_from(world).unwrap();
        assert_eq!(Chart::of(copy.view()), Chart::of(world.view()));
        assert_go_on_alike(world.clone(), copy);
    }
}

#[test]
fn storage_without_terrain_takes_no_copy_or_save_of_a_map_and_stays_as_it_was() {
    let (world, ..) = beyond_the_gate::<Standard>();
    let (Fixture { world: mut field, .. }, _) = trio::<Standard>();
    let before = field.hash();
    assert!(matches!(field.copy_from(&world.world), Err(LoadError::Extension(_))));
    assert!(matches!(field.load(&saved(world.world.view())), Err(LoadError::Extension(_))));
    assert_eq!(field.hash(), before);
}

#[test]
fn rollback_across_a_painting_undoes_it_and_another_painting_in_its_place_is_not_taken_for_it() {
    let (mut world, map, _) = beyond_the_gate::<Standard>();
    world.run(3);
    let kept = world.world.clone();
    world.command(wall_at(map['g']));
    world.run(5);
    let mut guessed = world.world.clone();

    world.world.copy_from(&kept).unwrap();
    assert_go_on_alike(kept, world.world.clone());
    world.command(grass_at(centre(8, 0)));
    guessed.copy_from(&world.world).unwrap();
    assert_go_on_alike(world.world, guessed);
}

#[test]
fn painting_that_is_undone_leaves_the_hash_as_it_was() {
    let (mut world, map, _) = beyond_the_gate::<Standard>();
    let state = |world: &Fixture| (world.world.hash(), terrain_of(world).digest());
    let before = state(&world);
    world.command(wall_at(map['g']));
    assert!(state(&world).0 != before.0 && state(&world).1 != before.1);
    world.command(grass_at(map['g']));
    assert_eq!(state(&world), before);
}

#[test]
fn rewind_goes_back_and_forth_over_paintings() {
    let (Fixture { mut world, .. }, map, _) = beyond_the_gate::<Standard>();
    let mut keyframes = vec![0; 8 * world.view().longest_snapshot_len() as usize];
    let mut log = [Logged::EMPTY; 8];
    let mut rewind = Rewind::new(&world, &mut keyframes, &mut log, Ticks(10)).unwrap();
    let paintings =
        [(4, wall_at(map['g'])), (10, grass_at(centre(8, 0))), (23, grass_at(map['g']))];
    let mut saves = Vec::new();
    for tick in 0..50 {
        saves.push(saved(world.view()));
        for &(_, command) in paintings.iter().filter(|&&(due, _)| due == tick) {
            rewind.apply(&mut world, Issuer::Admin, command, &mut ()).unwrap();
        }
        rewind.step(&mut world, &mut ());
    }
    for tick in (0..50).rev().chain([49, 3, 24, 5, 11]) {
        rewind.go_to(&mut world, Tick(tick)).unwrap();
        assert!(saved(world.view()) == saves[tick as usize], "at tick {tick}");
    }
}

#[test]
fn threads_that_search_one_world_at_once_get_the_answers_that_one_gets_alone() {
    let mut dice = Dice::new(1, 0);
    let chart = Chart::new(Point::new(70, 70), 1).landscaped(
        Obstacles::Maze,
        Surface::RoadsAndMud,
        &mut dice,
    );
    let (world, ()): (Fixture, _) = village_on(&chart, |_| ());
    let trips = [(); 200].map(|()| [(); 2].map(|()| chart.random_open_place(&mut dice)));
    let times = |world: &HeapWorld| {
        let terrain = world.view().terrain().unwrap();
        trips.map(|[from, to]| terrain.walking_time(from, to, Rate::ratio(1, 100)))
    };
    let alone = times(&world.world);
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| (0..3).for_each(|_| assert_eq!(times(&world.world), alone)));
        }
        // A clone may be taken in the middle of a search.
        scope.spawn(|| (0..3).for_each(|_| assert_eq!(times(&world.world.clone()), alone)));
    });
}

#[test]
fn world_that_is_asked_much_goes_on_as_one_that_is_asked_nothing() {
    for mut world in (FIRST_TERRAIN_SEED..).take(10).map(random_world) {
        let mut asked = world.clone();
        for _ in 0..30 {
            read_everything(asked.view());
            asked.step(&mut ());
            world.step(&mut ());
            assert_eq!(asked.hash(), world.hash());
        }
    }
}
