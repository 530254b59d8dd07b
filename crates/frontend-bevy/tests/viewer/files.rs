//! Opening, saving, exporting and reloading.

use std::{fs, io::Write, path::PathBuf};

use egui::{Key, Modifiers};
use tempfile::TempDir;
use thorp_core::{HostSection, Tick};
use thorp_tools::{Replay, Run, Scenario};
use thorp_viewer::Viewer;

use crate::user::{HALVED, User, played, village_hash};

pub(crate) fn village() -> &'static str {
    Scenario::built_in_text("village").unwrap()
}

/// The village as a file of the user's.
pub(crate) fn own_village() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    fs::write(&path, village()).unwrap();
    (folder, path)
}

#[test]
fn saving_writes_the_edited_number_and_nothing_else() {
    let (_folder, path) = own_village();
    let mut user = User::at(&path, 500);
    user.halve_the_berries();
    let shown = user.hash();
    user.press_with(Modifiers::COMMAND, Key::S);
    assert_eq!(fs::read_to_string(&path).unwrap(), village().replace("energy = 12", "energy = 6"));
    user.wait(2.0);
    assert_eq!((user.viewer().title().as_str(), user.hash()), ("Village, tick 500 - Thorp", shown));
}

#[test]
fn a_scenario_saved_as_played_plays_as_the_branch_did() {
    let (folder, path) = own_village();
    let mut user = User::at(&path, 300);
    user.halve_the_berries();
    user.go_to(450);
    user.click_on_map("edda");
    user.click("Sleep");
    user.go_to(900);
    let hash = user.hash();
    user.save("Save the scenario as played…", "played.toml");
    assert_eq!(played(folder.path().join("played.toml"), &[], 900).world().hash(), hash);
    assert_eq!(fs::read_to_string(&path).unwrap(), village());
}

#[test]
fn a_save_a_recording_and_a_csv_hold_the_branch_and_open_again() {
    let (folder, path) = own_village();
    let mut user = User::at(&path, 300);
    user.halve_the_berries();
    user.go_to(700);
    user.save("Save the world at this tick…", "a.save");
    user.save("Export a recording…", "a.rec");
    user.save("Export CSV…", "a.csv");
    let (hash, read) =
        (village_hash(&[(300, HALVED)], 700), |name| fs::read(folder.path().join(name)).unwrap());
    assert_eq!(Run::from_save(&read("a.save")).unwrap().world().hash(), hash);
    assert_eq!(Replay::open(&read("a.rec")).unwrap().at(Tick(700)).unwrap().world().hash(), hash);
    let csv = String::from_utf8(read("a.csv")).unwrap();
    assert!(csv.lines().count() == 72 && csv.lines().last().unwrap().starts_with("700,"), "{csv}");

    let mut user = User::at(folder.path().join("a.save"), 700);
    user.go_to(800);
    assert_eq!(user.hash(), village_hash(&[(300, HALVED)], 800));
    user.go_to(5);
    user.must_see("tick 5 is before the first, which is 700");

    let mut user = User::at(folder.path().join("a.rec"), 0);
    user.click("To the end");
    assert_eq!(user.hash(), hash);
    user.go_to(200);
    user.click("Rules");
    user.click("Double items.berry.food.satiation");
    user.go_to(700);
    // The recorded commands are still to come on a branch.
    let doubled = r#"do = "set-rule", rule = "items.berry.food.satiation", value = 12"#;
    assert_eq!(user.hash(), village_hash(&[(200, doubled), (300, HALVED)], 700));
}

#[test]
fn a_changed_file_is_reloaded_at_the_same_tick_and_a_broken_one_is_not() {
    let (_folder, path) = own_village();
    let mut user = User::at(&path, 400);
    let line = village().lines().position(|line| line == "energy = 12").unwrap() + 1;
    fs::write(&path, village().replace("energy = 12", "energy = 'lots'")).unwrap();
    user.wait(1.0);
    user.must_see(&format!("mine.toml:{line}:"));
    assert_eq!(user.hash(), village_hash(&[], 400));

    fs::write(&path, village().replace("count = 16", "count = 5")).unwrap();
    user.wait(1.0);
    assert!(!user.sees("has an error"));
    assert_eq!(user.hash(), played(&path, &[], 400).world().hash());

    fs::remove_file(&path).unwrap();
    user.wait(1.0);
    user.must_see("the old world stays");
}

#[test]
fn saving_over_changes_from_elsewhere_asks_first() {
    let (_folder, path) = own_village();
    let mut user = User::at(&path, 10);
    user.halve_the_berries();
    fs::write(&path, "half a thought").unwrap();
    user.press_with(Modifiers::COMMAND, Key::S);
    user.must_see("The file has other changes");
    user.click("Cancel");
    assert_eq!(fs::read_to_string(&path).unwrap(), "half a thought");
}

#[test]
fn unsaved_work_is_dropped_only_by_leave() {
    let (_folder, path) = own_village();
    let mut user = User::at("vitals", 10);
    user.drop_file(&path);
    user.click("Pause");
    assert_eq!(user.run().title(), "Village");
    user.halve_the_berries();
    let hash = user.hash();

    user.drop_file(&path);
    user.must_see("No file has these changes");
    user.click("Cancel");
    user.harness.state_mut().ask_to_quit();
    user.settle();
    assert!(!user.viewer().has_quit() && user.hash() == hash);
    user.click("Quit without saving");
    assert!(user.viewer().has_quit());
}

#[test]
fn the_dialog_opens_a_file() {
    let (folder, path) = own_village();
    fs::write(folder.path().join("other.toml"), "name = 'Other'").unwrap();
    let mut user = User::at(&path, 10);
    user.press_with(Modifiers::COMMAND, Key::O);
    while !user.sees("other.toml") {
        user.settle();
    }
    let entry = user.texts().into_iter().find(|text| text.contains("other.toml")).unwrap();
    user.click(&entry);
    user.click("🗀  Open");
    assert_eq!(user.run().title(), "Other");
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_the_world_stays() {
    let (folder, path) = own_village();
    let mut save = Vec::new();
    played(&path, &[], 5).save(&mut save).unwrap();
    let files: [(&str, &[u8]); 2] =
        [("torn.save", &save[..save.len() / 2]), ("photo.png", b"\x89PNG\0\xff\xfe")];
    let mut user = User::at(&path, 10);
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
        user.drop_file(&folder.path().join(name));
        user.must_see(name);
        assert_eq!(user.hash(), village_hash(&[], 10));
    }
    let error = Viewer::open(Some("vilage".as_ref())).err().unwrap();
    assert!(error.contains("village"), "{error}");
}

#[test]
fn a_games_own_sections_are_kept_in_a_save_and_a_recording() {
    let (folder, own) = (tempfile::tempdir().unwrap(), [HostSection::new(*b"game", b"7").unwrap()]);
    let (path, scenario) =
        (folder.path().join("game.save"), Scenario::open("village", &[]).unwrap());
    let mut file = fs::File::create(&path).unwrap();
    scenario.world().view().save(&own, |piece| file.write_all(piece)).unwrap();

    let mut user = User::at(&path, 300);
    user.go_to(100);
    user.save("Save the world at this tick…", "a.save");
    user.save("Export a recording…", "a.rec");
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    assert!(Run::from_save(&read("a.save")).unwrap().host_sections().eq(own));
    assert!(Replay::open(&read("a.rec")).unwrap().at(Tick(300)).unwrap().host_sections().eq(own));
}
