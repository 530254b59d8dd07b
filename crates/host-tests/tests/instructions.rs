//! Commands in a scenario's words: from commands and back, in a run, a timeline and a recording.

use std::collections::HashSet;

use proptest::prelude::*;
use thorp_core::{
    Command, EventKind, Issuer, KindKey, Rate, RuleKey, Tick, Ticks, Value, WorldKey, schema::Verb,
    terrain,
};
use thorp_tests::fuzzing::{CommandFuzzer, FIRST_STEERING_SEED};
use thorp_tools::{
    Instruction, NotGiven, Override, Replay, Run, RunRecorder, Scenario, Timeline, value_text,
};

fn village() -> Run {
    Scenario::open("village", &[]).unwrap().start()
}

fn on_a_map() -> Run {
    Scenario::open("terrain", &[]).unwrap().start()
}

fn said(line: &str) -> Instruction {
    line.parse().unwrap()
}

#[test]
fn the_manual_lists_every_command_and_event() {
    let manual = [include_str!("../../../docs/scenario.md"), include_str!("../../../docs/cli.md")];
    let names = Verb::all()
        .map(|verb| verb.name)
        .chain(EventKind::NAMES.iter().chain(terrain::Event::NAMES).copied());
    let is_missing = |name: &&str| !manual.concat().contains(&format!("`{name}`"));
    assert_eq!(names.filter(is_missing).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_command_made_by_the_schema_reads_back_from_its_bytes_and_its_words() {
    let (runs, fuzzer) = ([village(), on_a_map()], CommandFuzzer::new(0));
    for (verb, nth) in Verb::all().flat_map(|verb| (0..60).map(move |nth| (verb, nth))) {
        let run = &runs[nth as usize / 30];
        let command = fuzzer.command_of(verb, run.world().view(), nth);
        assert_eq!((command.name(), command.needs_admin()), (verb.name, verb.needs_admin));
        assert_eq!(Command::from_bytes(&command.to_bytes()), Ok(command));

        let (mut by_command, mut by_words) = (run.clone(), run.clone());
        let words = Instruction::of(Issuer::Admin, command, run);
        if by_command.apply(Issuer::Admin, command, &mut ()).is_ok() {
            by_words.give(&words, &mut ()).unwrap();
            assert_eq!(by_words.commands_since_step(), by_command.commands_since_step(), "{words}");
        }
    }
}

#[test]
fn a_rule_is_named_whatever_its_kind_is_called() {
    for name in ["a.b", "b\u{e4}r", "it's \"new\"", "c:\\new", "two\nlines"] {
        let text = format!("[kinds.{}.work]\n", serde_json::Value::from(name));
        let mut run = Scenario::parse("odd.toml", &text).unwrap().start();
        let key = RuleKey::Kind(run.names().kind(name).unwrap(), KindKey::Carry);
        let command = Command::SetRule { key, value: Value::Count(7) };
        run.give(&Instruction::of(Issuer::Admin, command, &run), &mut ()).unwrap();
        assert_eq!(run.world().view().rule(key), Ok(Value::Count(7)), "{name}");
    }
}

#[test]
fn the_words_for_any_accepted_command_are_that_command_again() {
    let mut sorts = HashSet::new();
    for seed in (0..20).chain(FIRST_STEERING_SEED..FIRST_STEERING_SEED + 4) {
        let fuzzer = CommandFuzzer::new(seed);
        let mut run = match seed {
            ..12 => village(),
            12..16 => on_a_map(),
            _ => Scenario::open("valley", &[]).unwrap().start(),
        };
        let (names, admin) = (village().names().clone(), Issuer::Admin);
        let (agent, axe) = (names.agent("ada").unwrap(), names.item("axe").unwrap());
        // A fuzz run seldom finds the few pockets that are not empty.
        let mut from_pockets = vec![
            (admin, Command::Equip { agent, item: axe }),
            (admin, Command::Unequip { agent, item: axe }),
            (admin, Command::Eat { agent, item: names.item("berry").unwrap() }),
        ];
        for _ in 0..150 {
            for (issuer, command) in
                from_pockets.drain(..).chain(fuzzer.commands(run.world().view()))
            {
                let mut replica = run.clone();
                let words = Instruction::of(issuer, command, &run).to_string();
                let Ok(spawned) = run.apply(issuer, command, &mut ()) else { continue };
                assert_eq!(replica.give(&said(&words), &mut ()), Ok(spawned), "{words}");
                assert_eq!(replica.world().hash(), run.world().hash(), "{words}");
                sorts.insert(command.name());
            }
            run.step(&mut ());
        }
    }
    let untried = Vec::from_iter(Verb::all().map(|it| it.name).filter(|it| !sorts.contains(it)));
    assert!(untried.is_empty(), "{untried:?} are never tried");
}

#[test]
fn values_are_spelt_as_a_designer_would() {
    let run = village();
    let time = run.world().view().tick_rate();
    for rate in ["3/s", "-6/min", "0.25/s", "1/min", "2/h", "100/day", "0"] {
        let spelt = value_text(time.rate(rate).unwrap().into(), &run);
        assert_eq!(spelt, rate.replace("-6/min", "-0.1/s"));
    }
    for duration in ["1s", "90s", "15min", "2h", "1day", "0.5s", "0"] {
        assert_eq!(value_text(time.duration(duration).unwrap().into(), &run), duration);
    }
}

proptest! {
    #[test]
    fn any_rate_and_duration_reads_back_as_itself(
        ticks_per_second in prop_oneof![Just(10u16), Just(60), 1..=10_000u16],
        bits in (0..46u32).prop_flat_map(|size| 0..2i64 << size),
        ticks in (0..30u32).prop_flat_map(|size| 1..2u32 << size),
    ) {
        let rate = [Override::new("ticks_per_second", ticks_per_second)];
        let mut run = Scenario::parse_with("", "", &rate).unwrap().start();
        for (key, value) in [
            (WorldKey::StarvingDamage, Value::Rate(Rate::from_bits(bits))),
            (WorldKey::RetryInterval, Value::Duration(Ticks(ticks))),
        ] {
            let set = Instruction::new("set-rule").text("rule", key.name());
            run.give(&set.value("value", value_text(value, &run)), &mut ()).unwrap();
            prop_assert_eq!(run.world().view().rule(RuleKey::World(key)), Ok(value));
        }
    }
}

#[test]
fn a_wrong_instruction_says_what_would_be_right_and_changes_nothing() {
    let mut run = village();
    let before = run.world().hash();
    for (line, problem) in [
        (r#"do = "slep", agent = "ada""#, "did you mean `sleep`?"),
        (r#"do = "sleep", agent = "adda""#, "there is no agent `adda`; did you mean `ada`?"),
        (r#"do = "sleep", agent = "barn""#, "there is no agent `barn`"),
        (r#"do = "sleep", agent = "ada", tick = 3"#, "tick: unknown key"),
        (r#"do = "threat", agent = "ada", duration = 3"#, "such as \"3s\""),
        (r#"do = "spawn-store", at = [1, 1], name = "cutter""#, "the name `cutter` is taken"),
        (r#"do = "revive", agent = "ada""#, "the agent is not dead"),
        (r#"do = "remove", agent = "ada", player = 0"#, "only the admin"),
        (r#"do = "spawn-store", capacity.wood = 3"#, "a dotted key"),
        ("sleep ada", "expected keys such as"),
    ] {
        let outcome = line.parse().and_then(|instruction| run.give(&instruction, &mut ()));
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(problem), "{line}: {message}");
    }
    assert_eq!(run.world().hash(), before);
}

#[test]
fn a_name_that_looks_like_toml_stays_a_name() {
    let name = "x\", player = 3, y = \"\n";
    let spawn = Instruction::new("spawn-store").value("at", "[1, 1]").text("name", name);
    let mut run = village();
    let spawned = run.give(&said(&spawn.to_string()), &mut ()).unwrap();
    assert_eq!(run.names().thing(name), spawned);
    assert!(!spawn.in_words().contains('\n'));
}

#[test]
fn a_timeline_gives_a_spawn_its_name_and_settings_again_after_a_jump() {
    let mut timeline = Timeline::new(village());
    (0..20).for_each(|_| timeline.step(&mut |_| {}));
    let spawn =
        said(r#"do = "spawn-node", name = "oak", item = "wood", at = [9, 9], amount = 5, max = 8"#);
    let oak = timeline.give(&spawn, &mut |_| {}).unwrap();
    (0..5).for_each(|_| timeline.step(&mut |_| {}));
    let hash = timeline.run().world().hash();

    timeline.go_to(Tick(3)).unwrap();
    assert_eq!(timeline.run().names().thing("oak"), None);
    assert_eq!(timeline.give(&spawn, &mut |_| {}), Err(NotGiven::InThePast));
    assert_eq!(timeline.keyframe_up_to(Tick(25)), Tick(16));
    let copy = timeline.run_at(Tick(25)).unwrap();
    assert_eq!((copy.world().hash(), copy.names().thing("oak")), (hash, oak));
    assert_eq!(copy.world().node(copy.names().node("oak").unwrap()).unwrap().max(), 8);
}

#[test]
fn a_recording_as_a_run_has_its_hashes_and_goes_on_with_the_scenario() {
    let mut run = village();
    let mut recorder = RunRecorder::start(&run, Ticks(100), Vec::new()).unwrap();
    for tick in 0..250 {
        if tick == 40 {
            let spawn = r#"do = "spawn-agent", name = "fay", kind = "villager", at = [60, 50]"#;
            run.give(&said(spawn), &mut ()).unwrap();
            let command = Command::Custom { tag: 1, value: 2 };
            run.apply(Issuer::Player(1), command, &mut ()).unwrap();
        }
        run.step(&mut ());
        recorder.add_step(&run).unwrap();
    }
    let bytes = recorder.finish(&run).unwrap();
    let replay = Replay::open(&bytes).unwrap();

    let fay_at = |tick| replay.at(Tick(tick)).unwrap().names().agent("fay");
    assert_eq!([fay_at(40), fay_at(41)], [None, run.names().agent("fay")]);

    let mut again = replay.start().unwrap();
    for _ in 0..250 {
        again.step(&mut ());
        assert_eq!(Some(again.world().hash()), replay.hash_at(again.world().tick()));
    }
    assert_eq!(again.names().agent("fay").ok_or("lost"), run.names().agent("fay").ok_or("none"));
    for _ in 0..800 {
        run.step(&mut ());
        again.step(&mut ());
    }
    assert_eq!(again.world().hash(), run.world().hash());
}
