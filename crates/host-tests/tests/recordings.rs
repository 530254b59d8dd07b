//! Saves and recordings: round trips, bad bytes, desyncs, and the files of each format version.

use std::convert::Infallible;

use proptest::prelude::*;
use thorp_core::{
    Command, HeapWorld, HostSection, Issuer, Num, RULES_VERSION, Recorder, Recording,
    RecordingError, StateHash, Tick, Ticks,
};
use thorp_tests::{
    fuzzing::{self, CommandFuzzer, Recipe},
    seeded,
};
use thorp_tools::{
    Fields, Override, Replay, ReplayError, Run, RunRecorder, SaveError, Scenario, Verdict,
};
use twox_hash::XxHash32;

const SPAWNS: &str = r#"kinds.cat = { health = {}, movement = { wander_radius = 5 } }
    commands = [
      { tick = 50, do = "spawn-agent", name = "tom", kind = "cat", at = [9, 9] },
      { tick = 100, do = "spawn-agent", name = "tib", kind = "cat", at = [9, 9] },
      { tick = 150, do = "damage", agent = "tom", amount = 5 },
      { tick = 160, do = "damage", agent = "tib", amount = 7 },
    ]"#;

fn open(name: &str) -> Run {
    Scenario::open(name, &[]).unwrap().start()
}

fn spawns() -> Run {
    Scenario::parse("spawns", SPAWNS).unwrap().start()
}

fn after(mut run: Run, ticks: u32) -> Run {
    (0..ticks).for_each(|_| run.step(&mut ()));
    run
}

fn save(run: &Run) -> Vec<u8> {
    let mut bytes = Vec::new();
    run.save(&mut bytes).unwrap();
    bytes
}

fn record(mut run: Run, ticks: u32) -> Vec<u8> {
    let mut recorder = RunRecorder::start(&run, Ticks(100), Vec::new()).unwrap();
    for _ in 0..ticks {
        run.step(&mut ());
        recorder.add_step(&run).unwrap();
    }
    recorder.finish(&run).unwrap()
}

/// A recording of `vitals` from a machine that, at one tick, does something that it does not note.
fn record_with_fault(ticks: u64, fault: Option<u64>) -> Vec<u8> {
    let mut run = open("vitals");
    let agent = run.names().agent("faster").unwrap();
    let names = save(&run);
    let sections: Vec<_> =
        thorp_core::Snapshot::open(&names).unwrap().host_sections().take(1).collect();
    let mut bytes = Vec::new();
    let write = &mut |piece: &[u8]| {
        bytes.extend(piece);
        Ok::<_, Infallible>(())
    };
    let Ok(mut recorder) = Recorder::start(&run.world().view(), &sections, write);
    for tick in 0..ticks {
        let is_faulty = fault == Some(tick);
        if is_faulty {
            run.apply(Issuer::Admin, Command::SetPriority { agent, priority: 3 }, &mut ()).unwrap();
        }
        run.step(&mut ());
        for &(issuer, command) in &run.last_commands()[usize::from(is_faulty)..] {
            let Ok(()) = recorder.command(issuer, command, write);
        }
        let Ok(()) = recorder.tick(run.world().hash(), write);
        if tick % 100 == 99 {
            let Ok(()) = recorder.keyframe(&run.world().view(), &sections, write);
        }
    }
    let Ok(()) = recorder.finish(write);
    bytes
}

/// Works out every part's two checksums afresh, as the manual describes them.
fn reseal(bytes: &mut [u8]) {
    let (mut at, mut seed) = (12, 0);
    while at < bytes.len() {
        let len = u32::from_le_bytes(bytes[at + 4..at + 8].try_into().unwrap()) as usize;
        let of_frame = XxHash32::oneshot(seed, &bytes[at..at + 8]);
        bytes[at + 8..at + 12].copy_from_slice(&of_frame.to_le_bytes());
        seed = XxHash32::oneshot(seed, &bytes[at + 12..at + 12 + len]);
        bytes[at + 12 + len..at + 16 + len].copy_from_slice(&seed.to_le_bytes());
        at += 16 + len;
    }
}

#[test]
fn a_hundred_ticks_a_save_and_a_hundred_more_are_two_hundred() {
    for start in [|| open("village"), || open("jobs"), || open("vitals"), spawns] {
        let halfway = save(&after(start(), 100));
        let resumed = Run::from_save(&halfway).unwrap();
        assert_eq!(save(&resumed), halfway);
        let (resumed, whole) = (after(resumed, 100), after(start(), 200));
        assert_eq!((resumed.world().hash(), resumed.refused()), (whole.world().hash(), &[][..]));
        assert_eq!(save(&resumed), save(&whole));
    }
}

#[test]
fn a_bare_snapshot_opens_with_numbered_names_and_sections_that_do_not_fit_are_refused() {
    let run = open("jobs");
    let with = |sections: &[HostSection<'_>]| {
        let mut bytes = Vec::new();
        run.world()
            .view()
            .save(sections, |piece| std::io::Write::write_all(&mut bytes, piece))
            .unwrap();
        Run::from_save(&bytes)
    };
    let bare = with(&[]).unwrap();
    assert_eq!(bare.names().agent("agent-5"), run.names().agent("foreman"));
    assert_eq!(bare.names().item("item-1"), run.names().item("wood"));

    let other = save(&open("village"));
    let others: Vec<_> = thorp_core::Snapshot::open(&other).unwrap().host_sections().collect();
    assert_eq!(with(&others).unwrap_err(), SaveError::Names);
    assert_eq!(
        with(&[HostSection::new(*b"cues", b"[1]").unwrap()]).unwrap_err(),
        SaveError::Commands
    );
}

#[test]
fn a_recording_gives_the_run_at_any_tick_with_its_names() {
    let bytes = record(spawns(), 230);
    let replay = Replay::open(&bytes).unwrap();
    assert_eq!(replay.verify(), Ok(Verdict::Confirmed));
    assert!(replay.keyframe_ticks().eq([0, 100, 200, 230].map(Tick)));
    for tick in [0, 50, 51, 100, 101, 155, 230] {
        assert_eq!(
            save(&replay.at(Tick(tick)).unwrap()),
            save(&after(spawns(), tick as u32)),
            "tick {tick}"
        );
    }
    assert_eq!(
        replay.at(Tick(231)).unwrap_err(),
        ReplayError::NoSuchTick { first: Tick(0), last: Tick(230) }
    );
}

#[test]
fn a_recording_cut_anywhere_opens_up_to_its_last_whole_part() {
    let bytes = record(spawns(), 230);
    let mut reached = Vec::new();
    for len in 0..bytes.len() {
        match Replay::open(&bytes[..len]) {
            Ok(replay) => {
                assert!(!replay.recording().is_finished());
                if reached.last() != Some(&replay.recording().last_tick()) {
                    assert_eq!(replay.verify(), Ok(Verdict::Confirmed));
                    reached.push(replay.recording().last_tick());
                }
            }
            Err(error) => assert_eq!((error, reached.len()), (RecordingError::Cut.into(), 0)),
        }
    }
    assert!(
        reached.is_sorted() && reached.len() > 5 && reached.last() == Some(&Tick(230)),
        "{reached:?}"
    );

    let torn = [&bytes[..bytes.len() - 99], &[0; 4096]].concat();
    assert_eq!(Recording::open(&torn).unwrap().last_tick(), Tick(230));

    let in_flash = [&bytes[..bytes.len() - 16], &[0xff; 64]].concat();
    assert_eq!(Recording::open(&in_flash).unwrap().last_tick(), Tick(230));
}

#[test]
fn a_recording_with_any_one_bit_flipped_is_refused() {
    let mut bytes = record(spawns(), 110);
    for at in 0..bytes.len() {
        bytes[at] ^= 1 << (at % 8);
        let error = Recording::open(&bytes).err();
        match at {
            ..=7 => assert_eq!(error, Some(RecordingError::Foreign)),
            9..12 => assert!(matches!(error, Some(RecordingError::TooNew { .. }))),
            _ => assert!(
                matches!(error, Some(RecordingError::Damaged { offset }) if offset <= at as u64),
                "{at}"
            ),
        }
        bytes[at] ^= 1 << (at % 8);
    }
}

#[test]
fn a_diff_names_the_first_tick_and_the_field() {
    let hurt = |amount: &str| {
        let sets =
            [Override::new("commands.3.amount", amount), Override::new("commands.3.tick", 411)];
        record(Scenario::open("vitals", &sets).unwrap().start(), 500)
    };
    let (a, b) = (hurt("30"), hurt("29.75"));
    let (a, b) = (Replay::open(&a).unwrap(), Replay::open(&b).unwrap());
    assert_eq!(a.diff(&a), Ok(None));

    let parted = a.diff(&b).unwrap().unwrap();
    assert_eq!(
        (parted.tick, parted.commands_differ, parted.unconfirmed),
        (Tick(412), true, [None, None])
    );
    let before = a.at(Tick(411)).unwrap();
    let health =
        before.world().view().agent_in(0).unwrap().meter(thorp_core::Meter::Health).unwrap()
            - Num::from(30);
    let expected =
        format!("tick 412: agents[fighter].health {health} != {}\n", health + Num::ratio(1, 4));
    assert_eq!(parted.fields.unwrap().to_string(), expected);
}

#[test]
fn fields_of_rules_tables_nodes_and_stores_go_by_their_names() {
    let fields = |set: &str| {
        let other = Scenario::open("village", &[set.parse().unwrap()]).unwrap().start();
        Fields::between(&open("village"), &other)
            .first
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
    };
    assert_eq!(fields("rules.work_range=4"), ["rules.work_range 3 != 4"]);
    assert_eq!(fields("items.berry.food.energy=6"), ["items[berry].food.energy 12 != 6"]);
    assert_eq!(fields("nodes.seam.workers=5"), ["nodes[seam].workers 2 != 5"]);
    assert_eq!(
        fields("stores.barn.capacity.fish=151"),
        ["stores[barn].items[fish].capacity 150 != 151"]
    );
    assert_eq!(
        fields("agents.ada.pockets.berry=3"),
        ["items[berry].ledger.initial 254 != 255", "agents[ada].pockets[1].count 2 != 3"]
    );
}

#[test]
fn where_the_recording_machine_computed_something_else_the_tick_and_the_next_keyframe_are_named() {
    let (sound, faulty) = (record_with_fault(300, None), record_with_fault(300, Some(141)));
    let (sound, faulty) = (Replay::open(&sound).unwrap(), Replay::open(&faulty).unwrap());
    let Ok(Verdict::Desync(mismatch, Some(fields))) = faulty.verify() else { panic!("no desync") };
    assert_eq!(
        (mismatch.tick, fields.to_string().as_str()),
        (Tick(142), "tick 200: agents[faster].priority 3 != 0\n")
    );

    assert!(faulty.at(Tick(141)).is_ok() && faulty.at(Tick(250)).is_ok());
    assert_eq!(faulty.at(Tick(150)).unwrap_err(), ReplayError::Unconfirmed(mismatch));

    let parted = sound.diff(&faulty).unwrap().unwrap();
    assert_eq!(
        (parted.tick, parted.commands_differ, parted.unconfirmed),
        (Tick(142), false, [None, Some(mismatch)])
    );
    assert_eq!(parted.fields.unwrap().to_string(), "tick 200: agents[faster].priority 0 != 3\n");

    let short = record_with_fault(180, Some(141));
    assert_eq!(Replay::open(&short).unwrap().verify(), Ok(Verdict::Desync(mismatch, None)));
}

#[test]
fn a_recording_under_other_rules_is_no_desync_and_stays_readable() {
    let mut bytes = record_with_fault(300, Some(141));
    bytes[24..28].copy_from_slice(&(RULES_VERSION + 1).to_le_bytes());
    reseal(&mut bytes);
    let replay = Replay::open(&bytes).unwrap();
    assert_eq!(replay.verify(), Ok(Verdict::OtherRules(RULES_VERSION + 1)));
    assert!(replay.keyframe_ticks().all(|tick| replay.at(tick).is_ok()));
    assert_eq!(replay.commands_at(Tick(60)).count(), 1);
}

#[test]
fn a_recording_has_the_bytes_that_the_manual_gives() {
    let mut bytes = Vec::new();
    let write = &mut |piece: &[u8]| std::io::Write::write_all(&mut bytes, piece);
    let mut recorder = Recorder::start(&open("jobs").world().view(), &[], write).unwrap();
    recorder.command(Issuer::Player(2), Command::Custom { tag: 7, value: 1 }, write).unwrap();
    recorder.tick(StateHash(0x0403_0201), write).unwrap();
    recorder.finish(write).unwrap();

    assert_eq!(bytes[..20], *b"\x89THREC\r\n\x01\0\0\0HEAD\x04\0\0\0");
    assert_eq!(bytes[32..36], *b"KEYF");
    let (ticks, end) = bytes[bytes.len() - 72..].split_at(56);
    assert_eq!((&ticks[..8], &end[..8]), (&b"TICK\x28\0\0\0"[..], &b"DONE\0\0\0\0"[..]));
    assert_eq!(
        ticks[12..52],
        [&[1, 1, 2, 17, 7, 0, 0, 0, 1][..], &[0; 26], &[2, 1, 2, 3, 4]].concat()
    );
    let written = bytes.clone();
    reseal(&mut bytes);
    assert_eq!(bytes, written);
}

fn fuzzed(seed: u64, ticks: u32) -> HeapWorld {
    let mut world = HeapWorld::with_capacity(fuzzing::capacity()).unwrap();
    Recipe::new(seed).build(&mut world).unwrap();
    for _ in 0..ticks {
        for (issuer, command) in CommandFuzzer::new(seed).commands(world.view()) {
            let _ = world.apply(issuer, command, &mut ());
        }
        world.step(&mut ());
    }
    world
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn two_worlds_have_no_differing_field_just_when_they_have_one_hash(seed in 0..500u64, other in 0..500u64, mix in 0..3u8) {
        let a = fuzzed(seed, 20);
        let b = match mix {
            0 => a.clone(),
            1 => fuzzed(seed, 21),
            _ => fuzzed(other, 20),
        };
        let mut fields = Vec::new();
        a.view().diff(&b.view(), |field| fields.push((field.field().to_string(), field.values().map(|value| value.to_string()))));
        prop_assert_eq!(fields.is_empty(), a.hash() == b.hash());
        for (field, [own, other]) in fields {
            prop_assert!(!field.is_empty() && own != other, "{}: {}", field, own);
        }
    }

    #[test]
    fn forged_commands_and_hashes_are_refused_or_replayed_soundly(edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4)) {
        let mut bytes = record(open("vitals"), 40);
        let start = bytes.windows(4).position(|tag| tag == b"TICK").unwrap() + 12;
        let len = u32::from_le_bytes(bytes[start - 8..start - 4].try_into().unwrap()) as usize;
        edits.iter().for_each(|(at, byte)| bytes[start + at.index(len)] = *byte);
        reseal(&mut bytes);
        if let Ok(replay) = Replay::open(&bytes) {
            let honest = after(open("vitals"), 30).world().hash();
            prop_assert!(replay.verify().is_ok());
            prop_assert!(replay.at(Tick(30)).map_or(true, |run| run.world().hash() == honest));
        }
    }
}

#[test]
fn a_thing_that_only_one_has_is_one_difference_under_its_own_name() {
    let text = |commands| {
        format!(
            "kinds.cat.health = {{}}\nagents = [{{ name = 'tom', kind = 'cat', at = [1, 1] }}]\n{commands}"
        )
    };
    let [gone, kept] = ["commands = [{ tick = 0, do = 'remove', agent = 'tom' }]", ""]
        .map(|commands| after(Scenario::parse("test.toml", &text(commands)).unwrap().start(), 1));
    assert_eq!(
        Fields::between(&gone, &kept).to_string(),
        "tick 1: agents[tom].exists false != true\n"
    );
}

#[test]
fn commands_beside_the_recorders_calls_never_make_a_false_recording() {
    let mut run = open("vitals");
    let agent = run.names().agent("faster").unwrap();
    let hurt = |run: &mut Run| {
        run.apply(Issuer::Admin, Command::Damage { agent, amount: Num::ONE }, &mut ()).unwrap();
    };
    hurt(&mut run);
    let mut recorder = RunRecorder::start(&run, Ticks(100), Vec::new()).unwrap();
    for _ in 0..2 {
        hurt(&mut run);
        run.step(&mut ());
        recorder.add_step(&run).unwrap();
    }
    let (hash, twice) = (run.world().hash(), recorder.add_step(&run));
    run.step(&mut ());
    hurt(&mut run);
    for refused in [twice, recorder.add_step(&run)] {
        assert_eq!(refused.unwrap_err().kind(), std::io::ErrorKind::InvalidInput);
    }

    let bytes = recorder.finish(&run).unwrap();
    let replay = Replay::open(&bytes).unwrap();
    assert_eq!(replay.verify(), Ok(Verdict::Confirmed));
    assert_eq!(replay.at(replay.recording().last_tick()).unwrap().world().hash(), hash);
}

#[test]
fn commands_that_repeat_are_recorded_once_and_go_on_past_the_end() {
    let text = "items.coin = {}
        kinds.cat = { health = {} }
        agents = [{ name = 'cats', kind = 'cat', count = 2, at = [9, 9] }]
        commands = [{ tick = 10, every = 70, do = 'give', agent = 'cats', item = 'coin', amount = 1 }]";
    let start = || Scenario::parse("cats", text).unwrap().start();
    let bytes = record(start(), 220);
    let replay = Replay::open(&bytes).unwrap();
    let hash = after(start(), 500).world().hash();
    assert_eq!(after(replay.start().unwrap(), 500).world().hash(), hash);
    assert_eq!(after(replay.at(Tick(150)).unwrap(), 350).world().hash(), hash);
}
