//! A heap world allocates when it is made, and never again.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    hint::black_box,
};

use thorp_core::{EventQueue, HeapWorld, Policy, Standard};
use thorp_tests::fuzzing::{self, CommandFuzzer, RandomPolicy, Recipe};

thread_local! {
    /// For each thread, since tests run side by side.
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: both calls go to `System` unchanged. The trait's other methods go through them.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations<T>(work: impl FnOnce() -> T) -> u64 {
    let before = ALLOCATIONS.get();
    black_box(work());
    ALLOCATIONS.get() - before
}

fn empty<P: Policy>() -> HeapWorld<P> {
    HeapWorld::with_capacity(fuzzing::capacity()).unwrap()
}

#[test]
fn counter_sees_a_new_world_and_a_growing_vector() {
    assert!(allocations(empty::<Standard>) > 0);
    let mut bytes = vec![0u8];
    assert_eq!(allocations(|| bytes.reserve(1000)), 1);
}

fn assert_no_allocation<P: Policy>() {
    // The same worlds serve every seed, so that they also grow and shrink.
    let (mut world, mut loaded, mut copy) = (empty::<P>(), empty::<P>(), empty::<P>().clone());
    let (mut buffer, mut events) = (vec![0; 1 << 17], EventQueue::<64>::new());
    for seed in fuzzing::first_seeds(9) {
        Recipe { is_large: seed % 2 == 1, ..Recipe::new(seed) }.build(&mut world).unwrap();
        let fuzzer = CommandFuzzer::new(seed);
        for _ in 0..100 {
            for (issuer, command) in fuzzer.commands(world.view()) {
                assert_eq!(
                    allocations(|| world.apply(issuer, command, &mut events)),
                    0,
                    "{command:?}"
                );
            }
            assert_eq!(allocations(|| world.step(&mut events)), 0, "step");
            assert_eq!(allocations(|| world.hash()), 0, "hash");
            assert_eq!(allocations(|| world.view().check().unwrap()), 0, "check");
            assert_eq!(
                allocations(|| world.view().save_into(&mut buffer).unwrap().len()),
                0,
                "save"
            );
            assert_eq!(allocations(|| loaded.load(&buffer).unwrap()), 0, "load");
            assert_eq!(allocations(|| copy.copy_from(&world).unwrap()), 0, "copy");
        }
    }
    assert!(events.dropped() > 1000, "the worlds were not busy");
}

#[test]
fn busy_world_runs_saves_loads_and_copies_with_no_allocation() {
    assert_no_allocation::<Standard>();
}

#[test]
fn busy_world_under_a_policy_does_so_too() {
    assert_no_allocation::<RandomPolicy>();
}
