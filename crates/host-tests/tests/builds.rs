//! The core's other builds, on this machine: `small`, and the code that a 32-bit chip runs.

use thorp_core::{Command, HeapWorld, Issuer, Snapshot, Thing};
use thorp_tests::fuzzing::{self, CommandFuzzer, Recipe};
use thorp_tools::Scenario;
use twox_hash::XxHash32;

/// Plays a world in the usual build and in another. Their types differ, so all passes as bytes.
macro_rules! plays_the_same {
    ($build:ident, $world:expr, $seed:expr, $ticks:expr) => {{
        let (mut world, fuzzer): (HeapWorld, _) = ($world, CommandFuzzer::new($seed));
        let mut buffer = vec![0; world.view().longest_snapshot_len() as usize];
        let bytes = world.view().save_into(&mut buffer).unwrap();
        let capacity = $build::Snapshot::open(bytes).unwrap().capacity_needed();
        let mut other: $build::HeapWorld = $build::HeapWorld::with_capacity(capacity).unwrap();
        other.load(bytes).unwrap();

        for _ in 0..$ticks {
            let (mut events, mut other_events) = (Vec::new(), Vec::new());
            for (issuer, command) in fuzzer.commands(world.view()) {
                let other_issuer = match issuer {
                    Issuer::Player(player) => $build::Issuer::Player(player),
                    _ => $build::Issuer::Admin,
                };
                let other_command = $build::Command::from_bytes(&command.to_bytes()).unwrap();
                _ = world.apply(issuer, command, &mut events);
                _ = other.apply(other_issuer, other_command, &mut other_events);
            }
            world.step(&mut events);
            other.step(&mut other_events);
            assert_eq!(format!("{other_events:?}"), format!("{events:?}"));
            assert_eq!(
                other.hash().to_string(),
                world.hash().to_string(),
                "at tick {}",
                world.tick()
            );
        }
    }};
}

fn random_world(seed: u64) -> HeapWorld {
    let mut world = HeapWorld::with_capacity(fuzzing::capacity()).unwrap();
    Recipe::new(seed).build(&mut world).unwrap();
    world
}

#[test]
fn random_worlds_play_the_same_in_every_build() {
    fuzzing::each_seed(fuzzing::seeds(40), |seed| {
        plays_the_same!(thorp_core_small, random_world(seed), seed, 150);
        plays_the_same!(thorp_core_narrow, random_world(seed), seed, 150);
    });
}

#[test]
fn the_shipped_scenarios_play_the_same_in_every_build() {
    for (name, ticks) in [("village", 1_000), ("terrain", 300), ("valley", 300)] {
        let scenario = Scenario::open(name, &[]).unwrap();
        plays_the_same!(thorp_core_small, scenario.world().clone(), 1, ticks);
        plays_the_same!(thorp_core_narrow, scenario.world().clone(), 1, ticks);
    }
}

/// A small build reads bytes, and tells a blank slot, by other code.
#[test]
fn a_small_build_takes_and_refuses_the_same_saves() {
    let mut world = Scenario::open("village", &[]).unwrap().world().clone();
    let view = world.view();
    let things: [Thing; 3] = [
        view.agents().next().unwrap().id().into(),
        view.nodes().next().unwrap().id().into(),
        view.stores().next().unwrap().id().into(),
    ];
    for thing in things {
        world.apply(Issuer::Admin, Command::Remove { thing }, &mut ()).unwrap();
    }
    let mut save = vec![0; world.view().snapshot_len() as usize];
    world.view().save_into(&mut save).unwrap();
    let capacity = thorp_core_small::Snapshot::open(&save).unwrap().capacity_needed();
    let mut small: thorp_core_small::HeapWorld =
        thorp_core_small::HeapWorld::with_capacity(capacity).unwrap();
    let mut usual: HeapWorld =
        HeapWorld::with_capacity(Snapshot::open(&save).unwrap().capacity_needed()).unwrap();
    small.load(&save).unwrap();

    let (contents, mut refused) = (save.len() - size_of::<u32>(), 0);
    for at in 0..contents {
        let mut changed = save[..contents].to_vec();
        changed[at] ^= 1 << (at % 8);
        changed.extend(XxHash32::oneshot(0, &changed).to_le_bytes());
        let outcome = usual.load(&changed);
        assert_eq!(format!("{:?}", small.load(&changed)), format!("{outcome:?}"), "byte {at}");
        refused += usize::from(outcome.is_err());
    }
    assert!((contents / 10..contents).contains(&refused), "{refused} of {contents}");
}
