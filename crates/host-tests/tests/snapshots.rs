//! Saving and loading, and bytes that are not what was saved.

#[path = "jobs/village.rs"]
mod village;

use std::convert::Infallible;

use proptest::prelude::*;
use thorp_core::*;
use thorp_tests::{
    fixture::Fixture,
    fuzzing::{self, CommandFuzzer, Dice, FuzzStorage, RandomPolicy, Recipe, read_everything},
    seeded,
};
use twox_hash::XxHash32;
use village::*;

fn saved_with(view: View<'_>, sections: &[HostSection<'_>]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let Ok(()) = view.save::<Infallible>(sections, |piece| {
        bytes.extend_from_slice(piece);
        Ok(())
    });
    bytes
}

fn saved(view: View<'_>) -> Vec<u8> {
    saved_with(view, &[])
}

/// A world in which a load is on its way.
fn busy<P: Policy>() -> HeapWorld<P> {
    let (mut world, _) = trio::<P>();
    world.run(20);
    world.world
}

/// Runs a fuzz run, with the invariants checked after each move.
fn weather(world: &mut HeapWorld, seed: u64, ticks: u32) {
    let fuzzer = CommandFuzzer::new(seed);
    for _ in 0..ticks {
        for (issuer, command) in fuzzer.commands(world.view()) {
            let _ = world.apply(issuer, command, &mut ());
            assert_eq!(world.view().check(), Ok(()), "after {command:?}");
        }
        world.step(&mut ());
        assert_eq!(world.view().check(), Ok(()), "at tick {}", world.tick());
    }
}

fn weathered(seed: u64) -> HeapWorld {
    let mut world = HeapWorld::with_capacity(fuzzing::capacity()).unwrap();
    Recipe { is_large: false, ..Recipe::new(seed) }.build(&mut world).unwrap();
    weather(&mut world, seed, (seed % 60) as u32);
    world
}

fn repair_checksum(bytes: &mut [u8]) {
    let (front, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = XxHash32::oneshot(0, front).to_le_bytes();
}

/// The error that a running world gives for the bytes. It must stay as it was.
#[track_caller]
fn refusal(bytes: &[u8]) -> LoadError {
    let (Fixture { mut world, .. }, _) = village(|plan| plan.cutter(1));
    let before = world.hash();
    let error = world.load(bytes).expect_err("an error");
    assert_eq!(world.hash(), before);
    error
}

fn position_of(tag: &[u8; 4], bytes: &[u8]) -> usize {
    bytes.windows(4).position(|window| window == tag).unwrap()
}

#[test]
fn snapshot_is_framed_as_documented_and_its_state_sections_give_the_hash() {
    let world = busy::<Standard>();
    let bytes = saved(world.view());
    let end = bytes.len() - 12;
    assert_eq!(bytes[..16], *b"\x89THORP\r\n\x01\0\0\0WRLD");
    assert_eq!(bytes[end..end + 8], *b"DONE\x04\0\0\0");
    assert_eq!(bytes[end + 8..], XxHash32::oneshot(0, &bytes[..end + 8]).to_le_bytes());
    assert_eq!(world.hash(), StateHash(XxHash32::oneshot(0, &bytes[12..end])));
}

#[test]
fn buffer_one_byte_short_is_refused_with_the_length_needed() {
    let world = busy::<Standard>();
    let (bytes, view) = (saved(world.view()), world.view());
    let mut buffer = vec![0; bytes.len()];
    assert_eq!(view.save_into(&mut buffer[1..]).unwrap_err().needed, bytes.len() as u64);
    assert_eq!(view.save_into(&mut buffer), Ok(&bytes[..]));
}

#[test]
fn failing_writer_is_not_called_again() {
    let mut calls = 0;
    let outcome = busy::<Standard>().view().save(&[], |_| {
        calls += 1;
        if calls == 3 { Err("full") } else { Ok(()) }
    });
    assert_eq!((outcome, calls), (Err("full"), 3));
}

#[test]
fn snapshot_cut_anywhere_is_refused_as_cut() {
    let bytes = saved(busy::<Standard>().view());
    (0..bytes.len()).for_each(|len| assert_eq!(refusal(&bytes[..len]), LoadError::Cut, "{len}"));
}

#[test]
fn snapshot_with_a_bit_flipped_in_any_byte_is_refused() {
    let mut bytes = saved(busy::<Standard>().view());
    for at in 0..bytes.len() {
        bytes[at] ^= 1 << (at % 8);
        let error = refusal(&bytes);
        let is_expected = match at {
            0..8 => error == LoadError::Foreign,
            8..12 => matches!(error, LoadError::TooNew { .. } | LoadError::Damaged),
            // A wrong length leads past the end.
            _ => matches!(error, LoadError::Damaged | LoadError::Cut),
        };
        assert!(is_expected, "{error:?} for byte {at}");
        bytes[at] ^= 1 << (at % 8);
    }
}

#[test]
fn foreign_later_and_other_policy_snapshots_are_refused_with_their_cause() {
    assert_eq!(refusal(b"[world]\nsize = [1, 1]"), LoadError::Foreign);
    assert_eq!(
        refusal(&saved(busy::<RandomPolicy>().view())),
        LoadError::OtherPolicy(RandomPolicy::ID)
    );
    let bytes = saved(busy::<Standard>().view());
    let edited = |at: usize, new: &[u8]| {
        let mut bytes = bytes.clone();
        bytes[at..at + new.len()].copy_from_slice(new);
        repair_checksum(&mut bytes);
        refusal(&bytes)
    };
    let nodes = position_of(b"NODE", &bytes);
    assert_eq!(edited(8, &[2]), LoadError::TooNew { version: 2 });
    assert_eq!(edited(nodes, b"ROAD"), LoadError::UnknownSection { tag: *b"ROAD" });
    assert_eq!(edited(nodes, b"ZONE"), LoadError::Malformed);
}

#[test]
fn world_too_big_for_the_storage_is_neither_loaded_nor_copied() {
    let (big, mut small) = (busy::<Standard>(), StaticWorld::<32, 31, 8>::new());
    small.build(Setup::new(TickRate::new(1), Limits::new(1, 1, 1))).unwrap();
    let (before, error) = (small.hash(), LoadError::TooBig { table: Table::Nodes, needed: 32 });
    assert_eq!(small.load(&saved(big.view())), Err(error));
    assert_eq!(small.copy_from(&big), Err(error));
    assert_eq!(small.hash(), before);
}

#[test]
fn impossible_contents_are_named_and_leave_an_empty_world() {
    let mut world = busy::<Standard>();
    let mut bytes = saved(world.view());
    // The ledger ends the items' section, and `lost` of the last item ends that.
    let lost = position_of(b"BUFF", &bytes) - 8;
    bytes[lost] = 1;
    repair_checksum(&mut bytes);
    let Err(LoadError::Impossible(violation)) = world.load(&bytes) else { panic!("not refused") };
    assert_eq!((violation.invariant, violation.item), (Invariant::Ledger, Some(BOOTS)));
    assert_eq!(world.hash(), StaticWorld::<1, 1, 1>::new().hash());
}

#[test]
fn host_sections_come_back_and_leave_the_hash_alone() {
    let world = busy::<Standard>();
    let sections = [(*b"name", &b"DONE"[..]), (*b"todo", &[])];
    let bytes = saved_with(
        world.view(),
        &sections.map(|(tag, bytes)| HostSection::new(tag, bytes).unwrap()),
    );
    let snapshot = Snapshot::open(&bytes).unwrap();
    assert!(snapshot.host_sections().map(|section| (section.tag(), section.bytes())).eq(sections));
    let mut loaded: HeapWorld = HeapWorld::with_capacity(snapshot.capacity_needed()).unwrap();
    loaded.load_snapshot(&snapshot).unwrap();
    assert_eq!((loaded.hash(), snapshot.tick()), (world.hash(), Tick(20)));
    assert!(HostSection::new(*b"NODE", &[]).is_none());
}

#[test]
fn erased_flash_after_a_snapshot_is_left_alone() {
    let bytes = saved(busy::<Standard>().view());
    let page = [&bytes[..], &[0xff; 100]].concat();
    assert_eq!(Snapshot::open(&page).unwrap().bytes(), bytes);
}

#[test]
fn snapshot_of_an_empty_world_empties_a_busy_one() {
    let (empty, mut world) = (StaticWorld::<1, 1, 1>::new(), busy::<Standard>());
    world.load(&saved(empty.view())).unwrap();
    assert_eq!((world.hash(), world.view().agents().count()), (empty.hash(), 0));
}

/// Changes a few bytes, mostly in the header and in the sections of things, and not the rules'
/// long tables, where little can go wrong.
fn forge(bytes: &mut [u8], dice: &mut Dice) {
    let things = position_of(b"AGNT", bytes) as i32;
    let last = bytes.len() as i32 - 21;
    for _ in 0..dice.pick(&[1, 1, 2, 4]) {
        let (from, to) = dice.pick(&[(20, 180), (20, last), (things, last), (things, last)]);
        let (at, bits) = (dice.within(from..=to) as usize, dice.bits());
        match dice.below(6) {
            0 => bytes[at] ^= 1 << (bits % 8),
            1 => bytes[at] = bits as u8 % 13,
            2 => bytes[at] = bytes[at].wrapping_add(dice.pick(&[1, 255])),
            3 => bytes[at..at + 4].fill(dice.pick(&[0, 0xff])),
            4 => bytes[at..at + 4]
                .copy_from_slice(&dice.pick(&[i32::MAX, i32::MIN, -2]).to_le_bytes()),
            _ => bytes[at] = bits as u8,
        }
    }
    repair_checksum(bytes);
}

#[test]
fn those_whom_a_snapshot_leaves_unable_to_move_stop_as_in_a_plain_scan() {
    let text = thorp_tests::crowd::text(200)
        .replace("wander_radius = 6", "wander_radius = 6, walk = '2.71/s'");
    let mut world: HeapWorld =
        thorp_tools::Scenario::parse("crowd", &text).unwrap().world().clone();
    (0..200).for_each(|_| world.step(&mut ()));
    for store in Vec::from_iter(world.view().stores().map(|store| store.id())) {
        world.apply(Issuer::Admin, Command::Remove { thing: store.into() }, &mut ()).unwrap();
    }
    (0..400).for_each(|_| world.step(&mut ()));
    let count =
        |world: &HeapWorld, is: fn(&Agent<'_>) -> bool| world.view().agents().filter(is).count();
    assert!(count(&world, |it| it.phase() == Phase::Delivering && it.motion() == Motion::Idle) > 5);
    assert!(count(&world, |it| it.phase() == Phase::Idle && it.motion() == Motion::Walking) > 5);

    let walk = world.view().rule(RuleKey::Kind(KindId::from_index(0).unwrap(), KindKey::Walk));
    let (Ok(Value::Rate(walk)), mut bytes) = (walk, saved(world.view())) else {
        panic!("{walk:?}")
    };
    let at = bytes.windows(8).position(|it| it == walk.to_bits().to_le_bytes()).unwrap();
    bytes[at..at + 8].fill(0);
    repair_checksum(&mut bytes);
    world.load(&bytes).unwrap();

    let mut plain = world.clone();
    for _ in 0..60 {
        world.step(&mut ());
        plain.step_by_plain_scan(&mut ());
        assert_eq!(world.hash(), plain.hash());
    }
    assert!(count(&world, |it| it.motion() == Motion::Immobilized) > 100);
}

#[test]
fn forged_snapshot_is_refused_or_runs_soundly() {
    let (mut loaded, mut refused) = (0, 0);
    fuzzing::each_seed(fuzzing::seeds(200), |seed| {
        let (mut world, mut dice) = (weathered(seed), Dice::new(seed, 1 << 40));
        let genuine = saved(world.view());
        for _ in 0..25 {
            let mut bytes = genuine.clone();
            forge(&mut bytes, &mut dice);
            if world.load(&bytes).is_err() {
                assert_eq!(world.view().check(), Ok(()));
                refused += 1;
                continue;
            }
            loaded += u32::from(bytes != genuine);
            read_everything(world.view());
            weather(&mut world, dice.bits(), 50);
        }
    });
    assert!(loaded > refused / 10 && refused > loaded / 10, "{loaded} loaded, {refused} refused");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn snapshot_loaded_over_another_world_saves_to_the_same_bytes(seed: u64, other: u64) {
        let world = weathered(seed);
        let bytes = saved(world.view());
        prop_assert_eq!(bytes.len() as u64, world.view().snapshot_len());
        let mut loaded = World::<FuzzStorage>::default();
        Recipe::new(other).build(&mut loaded).unwrap();
        prop_assert_eq!(loaded.load(&bytes), Ok(()));
        prop_assert_eq!(saved(loaded.view()), bytes);
    }
}
