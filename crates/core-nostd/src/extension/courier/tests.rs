#![cfg(all(feature = "alloc", feature = "plain-scan"))]

use alloc::{
    format,
    string::{String, ToString},
    vec,
    vec::Vec,
};

use super::{Command::SetRoute, CourierStorage, Event::PickedUp, Key, Reason};
use crate::{
    extension::{Extended, Extension},
    schema::{Argument, Verb},
    *,
};

const TIME: TickRate = TickRate::new(10);
const LIMITS: Limits = Limits::new(8, 4, 4);
const PLAIN: Setup = Setup::new(TIME, LIMITS);
const WOOD: ItemId = ItemId::from_index(0).unwrap();
const ADA: AgentId = AgentId::new(0, 0);
const FROM: StoreId = StoreId::new(0, 0);
const TO: StoreId = StoreId::new(1, 0);

type Fixed = World<Extended<Heapless<8, 4, 4>, ((), CourierStorage<8, 4, 2>)>>;

fn heap() -> HeapWorld {
    HeapWorld::with_capacity(StaticWorld::<8, 4, 4>::new().capacity().with_couriers(2)).unwrap()
}

/// Four who walk 1 a tick, two stores with a route between them, and two trees.
fn build<S: Storage>(mut world: World<S>, setup: Setup) -> World<S> {
    let mut build = world.build(setup).unwrap();
    build.item(Item::new()).unwrap();
    let jobs = [Job::gathering([]), Job::gathering([WOOD])].map(|job| build.job(job).unwrap());
    let kind = build.kind(Kind::new(TIME).walk(Rate::ratio(1, 1)).carry(3)).unwrap();
    for job in [0, 0, 0, 1] {
        build.agent(Point::new(0, 0), AgentSpec::new(kind).job(jobs[job])).unwrap();
    }
    build.store(Point::new(20, 20), None, &[StockSpec::new(WOOD, 50).amount(5)]).unwrap();
    build.store(Point::new(20, 40), None, &[StockSpec::new(WOOD, 50)]).unwrap();
    for at in [Point::new(20, 20), Point::new(35, 0)] {
        build.node(at, WOOD, NodeSpec::new(TIME, 90)).unwrap();
    }
    let has_route = build.route(0, FROM, TO, WOOD).is_ok();
    assert_eq!(has_route, setup != PLAIN);
    world
}

fn give<S: Storage>(world: &mut World<S>, command: impl Into<Command>) -> Vec<Event> {
    let mut events = Vec::new();
    world.apply(Issuer::Admin, command.into(), &mut events).unwrap();
    assert_eq!(world.view().check(), Ok(()));
    events
}

fn run<S: Storage>(world: &mut World<S>, ticks: u32) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        world.step(&mut events);
        assert_eq!(world.view().check(), Ok(()), "at tick {}", world.tick());
    }
    events
}

/// Ada has just set out for her first unit.
fn under_way() -> HeapWorld {
    let mut world = build(heap(), PLAIN.with_couriers(2));
    give(&mut world, SetRoute { agent: ADA, route: Some(0) });
    run(&mut world, 1);
    world
}

fn saved<S: Storage>(world: &World<S>) -> Vec<u8> {
    world.view().save_into(&mut vec![0; 8192]).unwrap().into()
}

/// The units that are held in the first store, and the room that is reserved in the second.
fn set_aside(world: &HeapWorld) -> [u32; 2] {
    let stock = |store| world.store(store).map(|store| store.stock(WOOD)).unwrap_or_default();
    [stock(FROM).held, stock(TO).reserved]
}

fn differences(one: &HeapWorld, other: &HeapWorld) -> Vec<String> {
    let mut lines = Vec::new();
    one.view().diff(&other.view(), |it| {
        let [own, other] = it.values();
        lines.push(format!("{} {own} != {other}", it.field()));
    });
    lines
}

#[test]
fn a_courier_reserves_both_ends_and_takes_its_unit_along_its_route() {
    let mut world = under_way();
    assert_eq!(set_aside(&world), [1, 1]);
    assert_eq!(world.agent(ADA).unwrap().reason().to_string(), "fetching a parcel");

    let events = run(&mut world, 46);
    let own = events.iter().filter(|it| matches!(it.kind, EventKind::Extension(_)));
    assert!(own.map(|it| it.kind).eq([PickedUp { agent: ADA, store: FROM, item: WOOD }.into()]));
    assert_eq!(world.store(TO).unwrap().stock(WOOD).amount, 1);
}

#[test]
fn its_rule_is_read_and_changed_like_any_other() {
    let (mut world, key) = (build(heap(), PLAIN.with_couriers(2)), Key::LongestWay.into());
    give(&mut world, Command::SetRule { key, value: Num::whole(28).into() });
    assert_eq!(world.view().rule(key), Ok(Num::whole(28).into()));
    give(&mut world, SetRoute { agent: ADA, route: Some(0) });
    run(&mut world, 1);
    assert_eq!(set_aside(&world), [0, 0]);
}

#[test]
fn whatever_ends_its_errand_frees_both_reservations() {
    for (command, cause) in [
        (Command::Claim { site: FROM.into() }, Interrupt::Claimed),
        (Command::Claim { site: TO.into() }, Interrupt::Claimed),
        (Command::Remove { thing: TO.into() }, Interrupt::Removed),
        (Command::Remove { thing: ADA.into() }, Interrupt::Removed),
        (Command::Withdraw { store: FROM, item: WOOD, amount: 5 }, Interrupt::Depleted),
        (Command::Sleep { agent: ADA }, Interrupt::Sleep),
    ] {
        let mut world = under_way();
        let events = give(&mut world, command);
        assert!(
            matches!(events[0].kind, EventKind::JobInterrupted { cause: own, .. } if own == cause)
        );
        assert_eq!(set_aside(&world), [0, 0], "{command:?}");
    }
    let mut world = under_way();
    give(&mut world, Command::SetCapacity { store: TO, item: WOOD, amount: 0 });
    assert_eq!(set_aside(&world), [1, 0]);
}

#[test]
fn a_courier_with_nothing_to_take_says_so() {
    let mut world = under_way();
    give(&mut world, Command::Withdraw { store: FROM, item: WOOD, amount: 5 });
    run(&mut world, 3);
    assert_eq!(world.agent(ADA).unwrap().reason(), Reason::NothingToTake.into());
}

fn random_command(seed: u64, tick: u64) -> Command {
    let dice = |throw, sides: u64| (random(seed, throw, tick) % sides) as u32;
    let (agent, store) = (AgentId::new(dice(1, 4), 0), StoreId::new(dice(2, 2), 0));
    match dice(0, 40) {
        0..6 => SetRoute {
            agent,
            route: [None, Some(0), Some(0), Some(1), Some(2)][dice(3, 5) as usize],
        }
        .into(),
        6 => Command::Claim { site: store.into() },
        7..14 => Command::Release { site: store.into() },
        14 => Command::SetCapacity { store, item: WOOD, amount: dice(3, 12) },
        15 => Command::Withdraw { store, item: WOOD, amount: dice(3, 4) },
        16 => Command::Give { to: store.into(), item: WOOD, amount: 2 },
        17 => Command::SetRule {
            key: Key::LongestWay.into(),
            value: Num::whole(30 + dice(3, 90) as i16).into(),
        },
        18 if dice(3, 9) == 0 => Command::Remove { thing: agent.into() },
        _ => Command::Custom { tag: 0, value: 0 },
    }
}

#[test]
fn it_goes_on_the_same_when_saved_copied_rewound_or_scanned() {
    let mut pick_ups = 0;
    for seed in 0..12 {
        let mut world = under_way();
        let (mut loaded, mut copied, mut scanned) =
            (Fixed::extended(), Fixed::extended(), world.clone());
        let mut keyframes = vec![0; 20 * world.view().longest_snapshot_len() as usize];
        let (mut log, mut hashes) = ([Logged::EMPTY; 300], Vec::new());
        let mut rewind = Rewind::new(&world, &mut keyframes, &mut log, Ticks(25)).unwrap();
        for tick in 0..300 {
            hashes.push((world.tick(), world.hash()));
            loaded.load(&saved(&world)).unwrap();
            copied.copy_from(&world).unwrap();
            let (command, mut events) = (random_command(seed, tick), Vec::new());
            assert_eq!(Command::from_bytes(&command.to_bytes()), Ok(command));
            let outcome = rewind.apply(&mut world, Issuer::Admin, command, &mut ());
            rewind.step(&mut world, &mut events);
            assert_eq!(world.view().check(), Ok(()), "seed {seed}, tick {tick}");

            for other in [&mut loaded, &mut copied] {
                assert_eq!(other.apply(Issuer::Admin, command, &mut ()), outcome);
                assert_eq!((run(other, 1), other.hash()), (events.clone(), world.hash()));
            }
            assert_eq!(scanned.apply(Issuer::Admin, command, &mut ()), outcome);
            scanned.step_by_plain_scan(&mut ());
            assert_eq!(scanned.hash(), world.hash(), "seed {seed}, tick {tick}");
            pick_ups += events.iter().filter(|it| it.kind.name() == "picked-up").count();
        }
        for &(tick, hash) in hashes.iter().rev().step_by(37) {
            rewind.go_to(&mut world, tick).unwrap();
            assert_eq!(world.hash(), hash);
        }
    }
    assert!(pick_ups > 30, "{pick_ups}");
}

#[test]
fn the_hash_and_the_diff_see_its_columns() {
    let (world, mut other) = (under_way(), under_way());
    give(&mut other, SetRoute { agent: AgentId::new(1, 0), route: Some(1) });
    assert_ne!(world.hash(), other.hash());
    assert_eq!(differences(&world, &other), ["courier.route none != 1"]);

    let [plain, fewer, more] =
        [PLAIN, PLAIN.with_couriers(1), PLAIN.with_couriers(2)].map(|it| build(heap(), it));
    assert_eq!(differences(&plain, &more), ["extensions [] != [courier]"]);
    assert_eq!(differences(&fewer, &more), ["extensions.courier.routes 1 != 2"]);
}

#[test]
fn a_world_without_it_has_the_same_bytes_in_any_storage_and_refuses_its_commands() {
    let (mut bare, mut roomy) = (build(StaticWorld::<8, 4, 4>::new(), PLAIN), Fixed::extended());
    roomy.copy_from(&under_way()).unwrap();
    let mut roomy = build(roomy, PLAIN);
    assert_eq!(run(&mut bare, 60), run(&mut roomy, 60));
    assert_eq!(saved(&bare), saved(&roomy));
    assert!(!saved(&bare).windows(4).any(|tag| tag == b"EXTN" || tag == b"COUR"));

    let set_rule = Command::SetRule { key: Key::LongestWay.into(), value: Num::ONE.into() };
    for command in [SetRoute { agent: ADA, route: None }.into(), set_rule] {
        let refusal = roomy.apply(Issuer::Admin, command, &mut ()).unwrap_err();
        assert_eq!(
            (refusal, refusal.name()),
            (Refusal::NoExtension(Extension::Courier), "no-extension")
        );
    }
}

#[test]
fn a_storage_that_lacks_it_refuses_the_world_by_name() {
    let (world, mut bare) = (under_way(), StaticWorld::<8, 4, 4>::new());
    let lacks_it = "it needs a storage with the extension `courier`";
    assert_eq!(bare.load(&saved(&world)).unwrap_err().to_string(), lacks_it);
    assert_eq!(bare.copy_from(&world).unwrap_err().to_string(), lacks_it);
    assert_eq!(bare.build(PLAIN.with_couriers(0)).err().unwrap().to_string(), lacks_it);

    let mut short = World::<Extended<Heapless<8, 4, 4>, CourierStorage<8, 4, 1>>>::extended();
    assert_eq!(
        short.copy_from(&world).unwrap_err().to_string(),
        "it needs a storage with room for 2 routes"
    );
    let mut few = World::<Extended<Heapless<8, 4, 4>, CourierStorage<7, 4, 2>>>::extended();
    assert_eq!(few.copy_from(&world), Err(LoadError::TooBig { table: Table::Agents, needed: 8 }));
    assert_eq!(
        heap().build(PLAIN.with_couriers(201)).err().unwrap().to_string(),
        "a world has at most 200 routes"
    );

    let bytes = saved(&world);
    let mut any: HeapWorld =
        HeapWorld::with_capacity(Snapshot::open(&bytes).unwrap().capacity_needed()).unwrap();
    any.load(&bytes).unwrap();
    assert!(any.view().extensions().eq([Extension::Courier]));
    assert_eq!(Fixed::extended().capacity().bytes(), size_of::<Fixed>() as u64);
}

#[test]
fn no_change_to_its_bytes_loads_as_a_world_that_breaks() {
    let (genuine, mut world) = (saved(&under_way()), heap());
    let find = |tag: &[u8]| genuine.windows(4).rposition(|it| it == tag).unwrap();
    let (mut refusals, end) = (Vec::new(), genuine.len() - 4);
    for at in (find(b"EXTN")..find(b"EXTN") + 32).chain(find(b"AGNT")..find(b"DONE")) {
        for bits in [1, 2, 0x80] {
            let mut bytes = genuine.clone();
            bytes[at] ^= bits;
            let checksum = twox_hash::XxHash32::oneshot(0, &bytes[..end]);
            bytes[end..].copy_from_slice(&checksum.to_le_bytes());
            match world.load(&bytes) {
                Ok(()) => drop(run(&mut world, 45)),
                Err(error) => refusals.push(error.to_string()),
            }
        }
    }
    for cause in [
        "a courier has no such route, at agent 0",
        "reservations do not add up",
        "from a later release",
    ] {
        assert!(refusals.iter().any(|it| it.contains(cause)), "{cause}");
    }
}

#[test]
fn its_commands_and_events_are_in_the_schema() {
    let verb = Verb::named("set-route").unwrap();
    let command = verb.command([ADA.into(), Argument::None]);
    assert_eq!(command, Some(SetRoute { agent: ADA, route: None }.into()));
    assert_eq!(command.map(|it| (it.name(), it.subject())), Some(("set-route", Some(ADA.into()))));
    assert_eq!(
        [PLAIN, PLAIN.with_couriers(1)].map(|it| build(heap(), it).view().verbs().count()),
        [0, 1].map(|own| own + Command::VERBS.len())
    );

    let keys = crate::extension::ExtensionKey::all().map(|key| key.to_string());
    assert!(keys.eq(["terrain.work_per_tick", "courier.longest_way"]));

    let mut fields = Vec::new();
    EventKind::from(PickedUp { agent: ADA, store: FROM, item: WOOD })
        .each_argument(&mut |key, _| fields.push(key));
    assert_eq!(fields, ["agent", "store", "item"]);
}
