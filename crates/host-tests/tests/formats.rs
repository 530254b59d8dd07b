//! The files in `data/formats`, which show each version of each format. They are never written again.

use std::{fs, path::PathBuf};

use serde::{Deserialize, Serialize};
use thorp_core::{extension::Extension, *};
use thorp_tests::cross;
use thorp_tools::{Loader, Replay, Run, Verdict};

/// Each has a scenario, a save of its tick 250, and a recording of its first 600 ticks.
const SAMPLES: [(&str, &[Extension]); 6] = [
    ("terrain-1", &[Extension::Terrain]),
    ("economy-1", &[Extension::Economy]),
    ("prudence-1", &[Extension::Prudence]),
    ("co-op-1", &[Extension::Game]),
    ("game-1", &[Extension::Game]),
    ("cues-1", &[]),
];

/// The game of `game-1`, which like the files must stay as it is. Its villagers sleep once it has enough.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tithe {
    barn: StoreId,
    enough: u32,
    #[serde(default)]
    paid: u32,
}

impl Game for Tithe {
    const NAME: &str = "tithe";
    const STATE_BYTES: u32 = 64;
    type Policy = Self;

    fn on_event(&mut self, event: Event, turn: &mut Turn<'_>) {
        if let EventKind::JobDelivered { item, amount, .. } = event.kind {
            self.paid += amount;
            turn.apply(Command::Withdraw { store: self.barn, item, amount }).unwrap();
        }
    }
}

impl Policy for Tithe {
    const ID: PolicyId = PolicyId(1);

    fn choose_goal(agent: &Agent<'_>, standard: Goal) -> Goal {
        let has_enough = agent.world().game::<Self>().is_some_and(|it| it.paid >= it.enough);
        if has_enough { Goal::Sleep } else { standard }
    }
}

fn loader(sample: &str) -> Loader {
    if sample == "game-1" { Loader::of::<Tithe>() } else { Loader::new() }
}

fn path(sample: &str, sort: &str) -> PathBuf {
    cross::repository().join(format!("data/formats/{sample}.{sort}"))
}

fn bytes(sample: &str, sort: &str) -> Vec<u8> {
    fs::read(path(sample, sort)).unwrap()
}

fn saved(sample: &str) -> Run {
    loader(sample).load(&bytes(sample, "save")).unwrap()
}

fn save_of(run: &Run) -> Vec<u8> {
    let mut bytes = Vec::new();
    run.save(&mut bytes).unwrap();
    bytes
}

fn after(mut run: Run, ticks: u64) -> Run {
    (0..ticks).for_each(|_| run.step(&mut ()));
    run
}

fn agent<'a>(run: &'a Run, name: &str) -> Agent<'a> {
    run.world().agent(run.names().agent(name).unwrap()).unwrap()
}

#[test]
fn the_files_of_the_first_release_open_whole() {
    let run = saved("village-1");
    assert_eq!(
        (run.title(), run.world().tick(), run.world().view().agents().count()),
        ("Village", Tick(250), 40)
    );
    assert!(agent(&run, "ada").equipped().eq(run.names().item("axe")));
    let later = after(run, 60);
    assert!(!later.world().node(later.names().node("seam").unwrap()).unwrap().claims().is_empty());

    let recording = bytes("vitals-1", "recording");
    let replay = Replay::open(&recording).unwrap();
    let commands = replay.recording().entries().filter(|entry| matches!(entry, Entry::Command(..)));
    assert_eq!((replay.recording().last_tick(), commands.count()), (Tick(1000), 6));
    assert!(replay.keyframe_ticks().all(|tick| replay.at(tick).is_ok()));
    assert_eq!(
        replay.verify(),
        Ok(if RULES_VERSION == 1 { Verdict::Confirmed } else { Verdict::OtherRules(1) })
    );
}

#[test]
fn each_extension_has_a_sample_with_no_other() {
    for &extension in Extension::ALL {
        assert!(SAMPLES.iter().any(|(_, has)| *has == [extension]), "{extension} has no files");
    }
}

#[test]
fn each_save_and_keyframe_opens_and_is_written_back_byte_for_byte() {
    for (sample, extensions) in SAMPLES {
        let (run, save) = (saved(sample), bytes(sample, "save"));
        assert_eq!(Vec::from_iter(run.world().view().extensions()), extensions, "{sample}");
        assert!(save_of(&run) == save, "{sample}: the save is written back with other bytes");

        let recording = bytes(sample, "recording");
        let replay = loader(sample).replay(&recording).unwrap();
        assert_eq!(Vec::from_iter(replay.keyframe_ticks()), [0, 250, 500, 600].map(Tick));
        assert!(replay.keyframe_ticks().all(|tick| replay.at(tick).is_ok()), "{sample}");
        assert!(save_of(&replay.at(Tick(250)).unwrap()) == save, "{sample}: the keyframe differs");
    }
}

#[test]
fn each_scenario_save_and_recording_plays_to_the_recorded_end() {
    for (sample, _) in SAMPLES {
        let recording = bytes(sample, "recording");
        let replay = loader(sample).replay(&recording).unwrap();
        assert_eq!(replay.verify(), Ok(Verdict::Confirmed), "{sample}");

        let end = save_of(&replay.at(Tick(600)).unwrap());
        let start = loader(sample).open_scenario(path(sample, "toml"), &[]).unwrap().start();
        assert!(save_of(&after(start, 600)) == end, "{sample}: the scenario ends elsewhere");
        assert!(save_of(&after(saved(sample), 350)) == end, "{sample}: the save ends elsewhere");
    }
}

#[test]
fn the_save_with_terrain_has_its_grounds_its_painting_and_a_route() {
    let run = saved("terrain-1");
    let terrain = run.world().view().terrain().unwrap();
    let ground = |x, y| run.names().of_ground(terrain.ground_at(Point::whole(x, y)).unwrap());
    assert_eq!([ground(4, 0), ground(8, 5), ground(13, 9)], ["wall", "ice", "water"]);
    assert_eq!(terrain.speed(run.names().ground("ice").unwrap()), Some(Num::ratio(5, 4)));
    assert_eq!(agent(&run, "ada").route().count(), 3);
}

#[test]
fn the_save_with_an_economy_has_a_batch_a_site_jobs_and_looks() {
    let run = saved("economy-1");
    let (names, plank) = (run.names(), run.names().item("plank").unwrap());
    let workplace = |name| run.world().view().workplace(names.store(name).unwrap()).unwrap();
    assert_eq!(workplace("sawmill").batch(), Some(names.recipe("plank").unwrap()));
    assert_eq!(workplace("sawmill").progress(), Num::ratio(1, 3));
    assert_eq!(workplace("shed").standstill(), Some(economy::Standstill::LacksInput(plank)));
    assert_eq!(agent(&run, "bo").jobs().iter().count(), 2);
    assert_eq!(names.look_of_item(plank).colour, Some([0xc8, 0x9b, 0x5a]));
}

#[test]
fn the_prudent_save_has_kept_room_and_an_order_that_is_put_off() {
    let run = saved("prudence-1");
    let (barn, wood) = (run.names().store("barn").unwrap(), run.names().item("wood").unwrap());
    assert_eq!(agent(&run, "ada").kept_room(barn, wood), 10);
    let reason = agent(&run, "bo").reason().to_string();
    assert!(reason.contains("the trip needs 98 satiation"), "{reason}");
}

#[test]
fn the_co_op_save_has_its_players_a_word_and_steering() {
    let run = saved("co-op-1");
    let (world, barn) = (run.world().view(), run.names().store("barn").unwrap());
    assert_eq!(world.faction_of(1), Some(run.names().faction("north").unwrap()));
    assert_eq!(world.store(barn).unwrap().word(), 7);
    assert!(matches!(agent(&run, "ada").order(), Some(Order::Steer { .. })));
}

#[test]
fn the_games_save_has_its_state_and_opens_for_reading_without_the_game() {
    let run = saved("game-1");
    let barn = run.names().store("barn").unwrap();
    assert_eq!(run.world().view().game(), Some(&Tithe { barn, enough: 30, paid: 25 }));

    let save = bytes("game-1", "save");
    let foreign = Loader::new().for_reading().load(&save).unwrap();
    assert_eq!(foreign.world().view().game_name(), Some("tithe"));
    assert!(foreign.is_read_only() && save_of(&foreign) == save);
}
