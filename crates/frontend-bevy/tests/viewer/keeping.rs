//! What is kept from one start to the next.

use std::{fs, path::Path};

use egui::{Key, Modifiers};
use thorp_viewer::Viewer;

use crate::{
    files::own_village,
    user::{HALVED, User, village_hash},
};

fn start(file: Option<&Path>, state: &Path) -> User {
    let mut viewer = Viewer::open(file).unwrap();
    viewer.keep_in(state.into(), file.is_none());
    let mut user = User::with(viewer);
    user.settle();
    user
}

#[test]
fn quitting_loses_no_comparison_no_layout_and_no_recent_file() {
    let ((folder, path), state) = (own_village(), tempfile::tempdir().unwrap());
    let mut user = start(Some(&path), state.path());
    user.go_to(400);
    user.go_to(300);
    user.halve_the_berries();
    user.click("Compare");
    user.fill_in("Name of this branch", "lean");
    user.press_with(Modifiers::COMMAND, Key::Q);
    user.click("Quit without saving");
    assert!(user.viewer().has_quit());

    let mut user = start(None, state.path());
    assert_eq!(user.run().title(), "Valley");
    user.click("File");
    user.click("Open a recent file ⏵");
    user.click(path.file_name().unwrap().to_str().unwrap());
    user.go_to(500);
    user.must_see("Only in 2, at 0:30: items.berry.food.energy = 6");
    assert!(user.hash() == village_hash(&[], 500) && !user.viewer().title().contains('*'));
    user.choose("Branches", "2: lean");
    assert_eq!(user.hash(), village_hash(&[(300, HALVED)], 500));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn work_that_nobody_was_asked_about_is_there_at_the_next_start() {
    let state = tempfile::tempdir().unwrap();
    let mut user = start(None, state.path());
    user.press_with(Modifiers::COMMAND, Key::N);
    user.click("porter");
    user.click_in_world([20.0, 20.0]);
    user.wait(1.0);
    let hash = user.hash();
    drop(user);

    let mut user = start(None, state.path());
    user.must_see("This is that work.");
    let title = user.viewer().title();
    assert!(user.hash() == hash && title.contains('*') && title.contains("editing"), "{title}");
    user.press_with(Modifiers::COMMAND, Key::Q);
    user.click("Quit without saving");
    assert_eq!(start(None, state.path()).run().title(), "Valley");
}

#[test]
fn damaged_records_are_passed_over_and_a_folder_that_cannot_be_written_is_named() {
    let ((_folder, path), state) = (own_village(), tempfile::tempdir().unwrap());
    start(Some(&path), state.path()).wait(1.0);
    let record = state.path().join("branches-1.json");
    assert!(record.exists());
    fs::write(&record, "{ \"branches\": [").unwrap();
    assert_eq!(start(Some(&path), state.path()).run().title(), "Village");

    let mut user = start(Some(&path), &record.join("below a file"));
    user.wait(1.0);
    user.must_see("There is no recovery copy, since");
}
