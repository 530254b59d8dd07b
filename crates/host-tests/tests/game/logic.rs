//! The state travels with its world, and the logic runs wherever a tick does.

use serde::{Deserialize, Serialize};
use thorp_core::{
    extension::Extended,
    game::{Fault, LogicStorage},
    *,
};
use thorp_tools::{Fields, Loader, Run, RunRecorder, Timeline, Verdict};

use crate::orchard::*;

type Fixed = World<Extended<Heapless<17, 17, 17>, LogicStorage<Orchard, 17, 512, 64>>, Orchard>;

fn fixed() -> Box<Fixed> {
    let mut world = Box::new(Fixed::extended());
    LOADER.parse("orchard", TEXT, &[]).unwrap().build_game::<Orchard, _, _>(&mut world).unwrap();
    world
}

#[test]
fn the_logic_reads_events_and_custom_commands_and_gives_commands() {
    let mut run = start();
    play(&mut run, 600);
    let (orchard, world) = (state(&run), run.world().view());
    let stock = world.stores().next().unwrap().stock(run.names().item("apple").unwrap()).amount;
    assert!(orchard.hired.len() >= 3, "{orchard:?}");
    assert!(world.agents().skip(1).map(|it| it.id()).eq(orchard.hired.iter().copied()));
    assert_eq!(orchard.picked.values().sum::<u32>(), stock);
    assert_eq!(orchard.purse + 8 * orchard.hired.len() as u32, stock);
}

#[test]
fn the_host_hears_the_events_of_the_games_commands() {
    let (mut run, mut events) = (start(), Vec::new());
    (0..300).for_each(|_| run.step(&mut ()));
    run.apply(Issuer::Player(0), custom(HIRE, 0), &mut events).unwrap();
    assert_eq!(Vec::from_iter(events.iter().map(|it| it.kind.name())), ["custom", "spawned"]);
    assert_eq!(run.commands_since_step().len(), 1, "a recording has only the player's");
}

#[test]
fn its_policy_reads_its_state() {
    let mut run = start();
    run.apply(Issuer::Player(0), custom(STRIKE, 20), &mut ()).unwrap();
    wait(&mut run, 20);
    assert_eq!(
        (agent(&run, "ada").reason(), agent(&run, "ada").motion()),
        (Reason::Policy, Motion::Resting)
    );
    wait(&mut run, 1);
    assert_eq!(agent(&run, "ada").reason(), Reason::GoingToWork);
}

#[test]
fn the_state_is_hashed_and_diff_names_its_field() {
    let (mut a, mut b) = (start(), start());
    b.apply(Issuer::Player(0), custom(STRIKE, 3), &mut ()).unwrap();
    assert_ne!(a.world().hash(), b.world().hash());
    assert_eq!(Fields::between(&a, &b).to_string(), "tick 0: game.strike_left 0 != 3\n");

    play(&mut a, 150);
    b = a.clone();
    give(&mut b, "do = 'spawn-agent', kind = 'hand', at = [1, 1]").unwrap();
    let (first, nth) = (Fields::between(&a, &b).first.remove(0), state(&a).hired.len());
    let new = format!("#{}.0", nth + 1);
    assert_eq!(
        (first.field, first.values),
        (format!("game.hired[{nth}]"), ["nothing".into(), new])
    );
}

#[test]
fn a_save_at_any_moment_goes_on_the_same_also_between_a_command_and_its_step() {
    let mut run = start();
    for tick in 0..300 {
        command_at(Tick(tick)).map(|it| run.apply(Issuer::Player(0), it, &mut ()));
        let mut loaded = LOADER.load(&save(&run)).unwrap();
        [&mut run, &mut loaded].into_iter().for_each(|it| it.step(&mut ()));
        assert_eq!((loaded.world().hash(), state(&loaded)), (run.world().hash(), state(&run)));
    }
}

#[test]
fn a_fixed_storage_a_plain_scan_a_rollback_and_the_rewind_ring_all_agree_with_the_heap() {
    let (mut run, mut world, mut scanned, mut past) = (start(), fixed(), fixed(), Vec::new());
    let (mut keyframes, mut log) = (vec![0; 1 << 18], [Logged::EMPTY; 16]);
    let mut rewind = Rewind::new(&*world, &mut keyframes, &mut log, Ticks(40)).unwrap();
    let mut earlier = world.clone();
    for tick in 0..400 {
        past.push((run.world().hash(), state(&run).clone()));
        if tick == 100 {
            earlier.copy_from(&*world).unwrap();
        }
        if let Some(command) = command_at(Tick(tick)) {
            rewind.apply(&mut world, Issuer::Player(0), command, &mut ()).unwrap();
            scanned.apply(Issuer::Player(0), command, &mut ()).unwrap();
        }
        play(&mut run, 1);
        rewind.step(&mut world, &mut ());
        scanned.step_by_plain_scan(&mut ());
        assert_eq!([world.hash(), scanned.hash()], [run.world().hash(); 2]);
    }
    let as_it_is = |world: &Fixed| (world.hash(), world.view().game::<Orchard>().unwrap().clone());
    for tick in [215, 3, 399] {
        rewind.go_to(&mut world, Tick(tick)).unwrap();
        assert_eq!(as_it_is(&world), past[tick as usize]);
    }
    world.copy_from(&*earlier).unwrap();
    assert_eq!(as_it_is(&world), past[100]);
}

#[test]
fn a_timeline_and_a_recording_give_the_state_of_any_tick() {
    let (mut timeline, mut states) = (Timeline::new(start()), Vec::new());
    let mut recorder = RunRecorder::start(timeline.run(), Ticks(100), Vec::new()).unwrap();
    for tick in 0..400 {
        states.push(state(timeline.run()).clone());
        command_at(Tick(tick)).map(|it| timeline.apply(Issuer::Player(0), it, &mut |_| {}));
        timeline.step(&mut |_| {});
        recorder.add_step(timeline.run()).unwrap();
    }
    let recording = recorder.finish(timeline.run()).unwrap();
    let replay = LOADER.replay(&recording).unwrap();
    assert_eq!(replay.verify(), Ok(Verdict::Confirmed));
    for tick in [213, 7, 390] {
        timeline.go_to(Tick(tick)).unwrap();
        assert_eq!(
            [state(timeline.run()), state(&replay.at(Tick(tick)).unwrap())],
            [&states[tick as usize]; 2]
        );
    }
}

#[test]
fn no_other_storage_takes_its_world() {
    let (bytes, game) = (save(&start()), start());
    let capacity = game.world().capacity();
    let mut with_its_policy = HeapWorld::<Orchard>::with_capacity(capacity).unwrap();
    assert_eq!(with_its_policy.load(&bytes), Err(LoadError::OtherGame));
    assert_eq!(
        HeapWorld::with_game::<Hoard>(capacity).unwrap().copy_from(game.world()),
        Err(LoadError::OtherGame)
    );
    assert_eq!(Run::from_save(&bytes).err(), Some(LoadError::OtherGame.into()));
    let mut build =
        with_its_policy.build(Setup::new(TickRate::new(10), Limits::new(1, 1, 1))).unwrap();
    assert_eq!(build.game(state(&game)), Err(BuildError::OtherGame));
}

/// A custom command with the tag 0 adds to its hoard, and any other gives so many more of those.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Hoard {
    coins: Vec<u8>,
    #[serde(skip)]
    unsaved: u32,
    most_unsaved: u32,
}

impl Game for Hoard {
    const NAME: &str = "hoard";
    const STATE_BYTES: u32 = 40;
    const MOST_EVENTS: usize = 4;
    type Policy = Standard;

    fn on_tick(&mut self, _: &mut Turn<'_>) {
        self.unsaved += 1;
        self.most_unsaved = self.most_unsaved.max(self.unsaved);
    }

    fn on_event(&mut self, event: Event, turn: &mut Turn<'_>) {
        match event.kind {
            EventKind::Custom { tag: 0, .. } => self.coins.push(1),
            EventKind::Custom { tag, .. } => (0..tag).for_each(|_| _ = turn.apply(custom(0, 0))),
            _ => panic!("it was shown {event:?}"),
        }
    }
}

fn hoard() -> Run {
    Loader::of::<Hoard>().parse("hoard", "", &[]).unwrap().start()
}

fn coins_and_fault(run: &Run) -> (usize, Option<Fault>) {
    let world = run.world().view();
    (world.game::<Hoard>().unwrap().coins.len(), world.game_fault())
}

#[test]
fn a_state_that_outgrows_its_room_stays_as_it_was_and_is_a_fault() {
    let mut run = hoard();
    // The map, the two keys, the empty list and the 0 take 22 bytes.
    (0..18).for_each(|_| _ = run.apply(Issuer::Admin, custom(0, 0), &mut ()));
    assert_eq!(coins_and_fault(&run), (18, None));
    run.apply(Issuer::Admin, custom(0, 0), &mut ()).unwrap();
    assert_eq!(coins_and_fault(&run), (18, Some(Fault::State)));
    assert_eq!(
        coins_and_fault(&Loader::of::<Hoard>().load(&save(&run)).unwrap()),
        (18, Some(Fault::State))
    );
}

#[test]
fn events_past_its_limit_are_a_fault() {
    let mut run = hoard();
    run.apply(Issuer::Admin, custom(4, 0), &mut ()).unwrap();
    assert_eq!(coins_and_fault(&run), (4, None));
    run.apply(Issuer::Admin, custom(5, 0), &mut ()).unwrap();
    assert_eq!(coins_and_fault(&run), (8, Some(Fault::Events)));
}

#[test]
fn it_keeps_nothing_that_a_save_lacks_and_is_not_shown_a_refused_command() {
    let mut run = hoard();
    wait(&mut run, 5);
    assert_eq!(run.world().view().game::<Hoard>().unwrap().most_unsaved, 1);
    let before = run.world().hash();
    assert!(run.apply(Issuer::Admin, Command::Wake { agent: AgentId::DANGLING }, &mut ()).is_err());
    assert_eq!(run.world().hash(), before);
}
