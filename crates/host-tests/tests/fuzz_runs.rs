//! Random worlds under random commands, each beside replicas that must agree with it.

use std::{collections::BTreeSet, fmt::Debug};

use thorp_core::{
    Command, Death, Event, EventKind, HeapWorld, Interrupt, Issuer, Policy, PolicyId, RuleKey,
    Standard, Storage, Tick, Value, World, WorldKey, terrain,
};
use thorp_tests::fuzzing::{
    self, CommandFuzzer, FuzzStorage, RandomPolicy, Recipe, Referee, read_everything,
};

const TICKS: u32 = 300;
const SEEDS: u64 = 120;
const UNREACHED_CAP: u32 = 1_000_003;

fn empty<P: Policy>() -> HeapWorld<P> {
    HeapWorld::with_capacity(fuzzing::capacity()).unwrap()
}

fn built<S: Storage, P: Policy>(recipe: Recipe, mut world: World<S, P>) -> World<S, P> {
    recipe.build(&mut world).unwrap();
    world
}

fn saved<S: Storage, P: Policy>(world: &World<S, P>) -> Vec<u8> {
    let mut bytes = vec![0; world.view().snapshot_len() as usize];
    world.view().save_into(&mut bytes).unwrap();
    bytes
}

/// One move of a fuzz run: a command, or with none a step.
type Move = Option<(Issuer, Command)>;

fn play<S: Storage, P: Policy>(world: &mut World<S, P>, next: Move) -> Vec<Event> {
    let mut events = Vec::new();
    match next {
        Some((issuer, command)) => drop(world.apply(issuer, command, &mut events)),
        None => world.step(&mut events),
    }
    events
}

/// Runs the fuzz run of each seed. `start` makes what is shown each move, with the world after it
/// and its events.
fn each_fuzz_run<P: Policy, F: FnMut(Move, &HeapWorld<P>, &[Event])>(
    mut start: impl FnMut(Recipe) -> F,
) {
    fuzzing::each_seed(fuzzing::with_variants(fuzzing::seeds(SEEDS)), |seed| {
        let (recipe, fuzzer) = (Recipe::new(seed), CommandFuzzer::new(seed));
        let (mut world, mut watch) = (built(recipe, empty::<P>()), start(recipe));
        for _ in 0..TICKS {
            for next in fuzzer.commands(world.view()).into_iter().map(Some).chain([None]) {
                let events = play(&mut world, next);
                watch(next, &world, &events);
            }
        }
    });
}

fn age<P: Policy>(world: &HeapWorld<P>) -> u64 {
    world.tick().0.wrapping_sub(world.view().start_tick().0)
}

#[track_caller]
fn assert_same<S: Storage, P: Policy>(
    next: Move,
    (world, events): (&HeapWorld<P>, &[Event]),
    (replica, replica_events): (&World<S, P>, &[Event]),
) {
    let age = age(world);
    assert_eq!(events, replica_events, "at age {age}, after {next:?}");
    if world.hash() != replica.hash() {
        let (ours, theirs) = (saved(world), saved(replica));
        let byte = ours.iter().zip(&theirs).position(|(a, b)| a != b);
        panic!("at age {age}, after {next:?}, the snapshots differ from byte {byte:?} on");
    }
}

fn stays_sound<P: Policy>() {
    each_fuzz_run::<P, _>(|recipe| {
        let mut before = built(recipe, empty::<P>()).hash();
        move |next, world, events| {
            assert_eq!(world.view().check(), Ok(()), "at age {}, after {next:?}", age(world));
            let after = world.hash();
            if events.iter().any(|event| matches!(event.kind, EventKind::CommandRejected { .. })) {
                assert_eq!((after, events.len()), (before, 1), "refused, yet applied: {next:?}");
            }
            before = after;
        }
    });
}

fn agrees_with_plain_scan<P: Policy>() {
    each_fuzz_run::<P, _>(|recipe| {
        let mut replica = built(recipe, empty::<P>());
        move |next, world, events| {
            let mut replica_events = Vec::new();
            match next {
                Some(_) => replica_events = play(&mut replica, next),
                None => replica.step_by_plain_scan(&mut replica_events),
            }
            assert_same(next, (world, events), (&replica, &replica_events));
        }
    });
}

fn agrees_with_reloaded_replica<P: Policy>() {
    each_fuzz_run::<P, _>(|recipe| {
        let mut replica = built(recipe, empty::<P>());
        move |next, world, events| {
            let replica_events = play(&mut replica, next);
            let bytes = saved(&replica);
            // A load keeps what is derived from a map that the world has already.
            if events.iter().any(|event| event.kind.name() == "painted") {
                replica = empty();
            }
            assert_eq!(replica.load(&bytes), Ok(()), "at age {}, after {next:?}", age(world));
            assert_same(next, (world, events), (&replica, &replica_events));
            if next.is_none() && age(world) % 23 == recipe.seed % 23 {
                assert_eq!(read_everything(world.view()), read_everything(replica.view()));
                assert_eq!(world.hash(), replica.hash());
            }
        }
    });
}

#[test]
fn world_in_a_fuzz_run_stays_sound_and_refusals_change_nothing() {
    stays_sound::<Standard>();
}

#[test]
fn world_under_a_random_policy_stays_sound_and_refusals_change_nothing() {
    stays_sound::<RandomPolicy>();
}

fn keeps_the_rules<P: Policy>() {
    each_fuzz_run::<P, _>(|recipe| {
        let mut before = built(recipe, empty::<P>());
        let mut referee = Referee::new(before.view());
        move |next, world, events| {
            match next {
                Some(_) => referee.after_command(world.view(), events),
                None => referee.after_step(before.view(), world.view(), events),
            }
            before.copy_from(world).unwrap();
        }
    });
}

#[test]
fn referee_finds_no_rule_broken() {
    keeps_the_rules::<Standard>();
}

#[test]
fn referee_finds_no_rule_broken_under_a_random_policy() {
    keeps_the_rules::<RandomPolicy>();
}

#[test]
fn indexed_step_agrees_with_plain_scan() {
    agrees_with_plain_scan::<Standard>();
}

#[test]
fn indexed_step_under_a_random_policy_agrees_with_plain_scan() {
    agrees_with_plain_scan::<RandomPolicy>();
}

#[test]
fn replica_reloaded_after_every_move_agrees_and_reads_alike() {
    agrees_with_reloaded_replica::<Standard>();
}

#[test]
fn replica_under_a_random_policy_reloaded_after_every_move_agrees_and_reads_alike() {
    agrees_with_reloaded_replica::<RandomPolicy>();
}

#[test]
fn heapless_replica_agrees() {
    each_fuzz_run::<Standard, _>(|recipe| {
        let mut replica = built(recipe, World::<FuzzStorage>::default());
        move |next, world, events| {
            let replica_events = play(&mut replica, next);
            assert_same(next, (world, events), (&replica, &replica_events));
        }
    });
}

#[test]
fn replica_that_runs_ahead_and_is_copied_back_agrees() {
    each_fuzz_run::<Standard, _>(|recipe| {
        let mut kept = built(recipe, World::<FuzzStorage>::default());
        // It starts as another world, of which nothing may be left.
        let mut replica = built(Recipe::new(!recipe.seed), empty::<Standard>());
        let other = CommandFuzzer::new(!recipe.seed);
        move |next, world, events| {
            replica.copy_from(&kept).unwrap();
            let replica_events = play(&mut replica, next);
            assert_same(next, (world, events), (&replica, &replica_events));
            kept.copy_from(&replica).unwrap();
            for wrong_guess in
                other.commands(replica.view()).into_iter().take(4).map(Some).chain([None])
            {
                play(&mut replica, wrong_guess);
            }
        }
    });
}

#[test]
fn policy_with_only_defaults_gives_the_standard_events() {
    struct Defaults;
    impl Policy for Defaults {
        const ID: PolicyId = PolicyId(1);
    }
    each_fuzz_run::<Standard, _>(|recipe| {
        let mut replica = built(recipe, empty::<Defaults>());
        move |next, world, events| {
            assert_eq!(events, play(&mut replica, next), "at age {}, after {next:?}", age(world));
        }
    });
}

#[test]
fn cap_that_is_never_reached_gives_the_events_of_no_cap() {
    const KEY: RuleKey = RuleKey::World(WorldKey::SearchesPerTick);
    each_fuzz_run::<Standard, _>(|recipe| {
        let searches_per_tick = recipe.searches_per_tick.or(Some(UNREACHED_CAP));
        let mut replica = built(Recipe { searches_per_tick, ..recipe }, empty::<Standard>());
        move |next, world, events| {
            let capped = match next {
                Some((Issuer::Admin, Command::SetRule { key: KEY, value: Value::None })) => Some((
                    Issuer::Admin,
                    Command::SetRule { key: KEY, value: UNREACHED_CAP.into() },
                )),
                _ => next,
            };
            assert_eq!(events, play(&mut replica, capped), "at age {}, after {next:?}", age(world));
        }
    });
}

#[test]
fn start_tick_changes_nothing_but_the_numbers_of_ticks() {
    /// The ticks of the events, the tickets and the last changes, counted from the start.
    fn ages(world: &HeapWorld, events: &[Event]) -> Vec<u64> {
        let view = world.view();
        let tickets = view.agents().filter_map(|agent| agent.ticket());
        let ticks = tickets
            .flat_map(|ticket| [ticket.issued, ticket.phase_changed, ticket.progressed])
            .chain(events.iter().map(|event| event.tick))
            .chain(view.nodes().map(|node| node.last_change()))
            .chain(view.stores().map(|store| store.last_change()));
        ticks.map(|tick| tick.0.wrapping_sub(view.start_tick().0)).collect()
    }
    let kinds = |events: &[Event]| events.iter().map(|event| event.kind).collect::<Vec<_>>();
    each_fuzz_run::<Standard, _>(|recipe| {
        let mut replica = built(Recipe { start: Tick(1234), ..recipe }, empty::<Standard>());
        move |next, world, events| {
            let replica_events = play(&mut replica, next);
            assert_eq!(kinds(events), kinds(&replica_events), "at age {}", age(world));
            assert_eq!(
                ages(world, events),
                ages(&replica, &replica_events),
                "at age {}",
                age(world)
            );
        }
    });
}

/// The name of an enum's variant.
fn variant(value: impl Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}

/// All that happens in the committed batch, by name.
fn happenings<P: Policy>() -> BTreeSet<String> {
    let mut seen = BTreeSet::new();
    for seed in fuzzing::with_variants(fuzzing::first_seeds(SEEDS)) {
        let (mut world, fuzzer) =
            (built(Recipe::new(seed), empty::<P>()), CommandFuzzer::new(seed));
        let mut events = Vec::new();
        for _ in 0..TICKS {
            for (issuer, command) in fuzzer.commands(world.view()) {
                seen.insert(match world.apply(issuer, command, &mut events) {
                    Ok(_) => format!("accepted {}", command.name()),
                    Err(refusal) => format!("refused {}", variant(refusal)),
                });
            }
            world.step(&mut events);
        }
        for event in events {
            seen.insert(format!("event {}", event.kind.name()));
            match event.kind {
                EventKind::JobInterrupted { cause, .. } => {
                    seen.insert(format!("interrupt {cause}"))
                }
                EventKind::Died { cause, .. } => seen.insert(format!("death {cause}")),
                _ => false,
            };
        }
    }
    seen
}

#[test]
fn committed_batch_meets_every_command_event_cause_and_refusal() {
    let seen = &happenings::<Standard>() | &happenings::<RandomPolicy>();
    let count = |sort: &str| seen.iter().filter(|name| name.starts_with(sort)).count();
    assert_eq!(count("accepted"), thorp_core::schema::Verb::all().count(), "{seen:?}");
    assert_eq!(
        count("event"),
        EventKind::NAMES.len()
            + terrain::Event::NAMES.len()
            + thorp_core::economy::Event::NAMES.len(),
        "{seen:?}"
    );
    // All but `Unproductive`, which takes a rate of exactly zero. The tests of prudence have that.
    assert_eq!(count("interrupt"), Interrupt::ALL.len() - 1, "{seen:?}");
    assert_eq!(count("death"), Death::ALL.len(), "{seen:?}");
    // All but `Garbled`, `NoWorld` and `NoExtension`, which take bytes, an empty world or a command
    // that the world lacks.
    assert_eq!(count("refused"), 37, "{seen:?}");
}

#[test]
#[should_panic(expected = "hides a buff")]
fn referee_that_is_denied_the_events_objects() {
    for seed in 0..SEEDS {
        let mut world = built(Recipe::new(seed), empty::<Standard>());
        let (mut referee, before) = (Referee::new(world.view()), world.clone());
        world.step(&mut ());
        if world.view().agents().all(|agent| !agent.is_starving()) {
            referee.after_step(before.view(), world.view(), &[]);
        }
    }
}

#[test]
fn indexed_step_agrees_with_plain_scan_after_the_alarms_wrap() {
    fuzzing::each_seed(
        fuzzing::with_variants(fuzzing::seeds(SEEDS).filter(|seed| seed % 40 == 0)),
        |seed| {
            let (recipe, fuzzer) =
                (Recipe { is_large: false, ..Recipe::new(seed) }, CommandFuzzer::new(seed));
            let mut world = built(recipe, empty::<Standard>());
            let mut replica = world.clone();
            // Alarms have 16 bits, and must run out with no commands, since commands set them afresh.
            for age in 0..66_400 {
                if !(200..66_200).contains(&age) {
                    for next in fuzzer.commands(world.view()).into_iter().map(Some) {
                        assert_eq!(play(&mut world, next), play(&mut replica, next));
                    }
                }
                let mut replica_events = Vec::new();
                replica.step_by_plain_scan(&mut replica_events);
                assert_eq!(play(&mut world, None), replica_events, "at age {age}");
            }
            assert_eq!((world.hash(), world.view().check()), (replica.hash(), Ok(())));
        },
    );
}
