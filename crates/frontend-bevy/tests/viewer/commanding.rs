//! Selecting several, and ordering them about.

use std::fs;

use egui::{Key, Modifiers, PointerButton, vec2};
use thorp_core::{Faction, Order};

use crate::user::{User, played};

fn jobs<'a>(user: &'a User, names: &[&str]) -> Vec<&'a str> {
    names.iter().map(|name| user.run().names().of_job(user.agent(name).job().unwrap())).collect()
}

#[test]
fn rows_are_selected_by_shift_and_by_a_drag_and_change_jobs_together() {
    let mut user = User::at("valley", 0);
    user.click("Agents");
    user.click("cutter-2");
    user.click_with(Modifiers::SHIFT, user.rect_of("cutter-4").center());
    user.must_see("3 selected");
    user.choose("Job of all", "baker");
    user.fill_in("Priority of all", "7");
    let cutters = ["cutter-1", "cutter-2", "cutter-3", "cutter-4", "cutter-5"];
    assert_eq!(jobs(&user, &cutters), ["woodcutter", "baker", "baker", "baker", "woodcutter"]);
    assert_eq!(cutters.map(|name| user.agent(name).priority()), [0, 7, 7, 7, 0]);

    user.drag(&[user.rect_of("cutter-1").center(), user.rect_of("cutter-5").center()]);
    user.must_see("5 selected");
}

#[test]
fn a_right_click_gives_the_plain_order_for_its_place() {
    let mut user = User::at("village", 0);
    user.click_on_map("ada");
    user.click_with(Modifiers::SHIFT, user.place_of("bram"));
    user.must_see("2 selected");
    user.click_at(user.place_of("seam"), PointerButton::Secondary);
    let job = user.agent("ada").job().unwrap();
    let seam =
        user.run().world().view().node(user.run().names().node("seam").unwrap()).unwrap().item();
    assert!(
        user.agent("bram").job() == Some(job)
            && user.run().world().view().jobs()[job.index()].items().any(|it| it == seam)
    );

    user.click_at(user.place_of("ada") + vec2(0.0, 60.0), PointerButton::Secondary);
    let [Some(Order::Move { to: one, .. }), Some(Order::Move { to: other, .. })] =
        ["ada", "bram"].map(|name| user.agent(name).order())
    else {
        panic!("{:?}", user.texts())
    };
    assert_ne!(one, other);
    user.click_with(Modifiers::SHIFT, user.place_of("bram"));
    assert!(user.viewer().title().contains("ada"));
}

#[test]
fn sites_and_targets_are_set_in_play() {
    let mut user = User::at("valley", 0);
    user.click("lodge site");
    [[60.0, 52.0], [72.0, 52.0]].into_iter().for_each(|place| user.click_in_world(place));
    user.press(Key::Escape);
    user.click("Targets");
    user.fill_in("Target for bread", "12");
    user.click_on_map("new-site-1");
    user.click_with(Modifiers::SHIFT, user.place_of("new-site-2"));
    user.click("Cancel the sites");
    let (economy, names) = (user.run().world().view().economy().unwrap(), user.run().names());
    assert_eq!(economy.target(names.item("bread").unwrap(), Faction(0)), Some(12));
    let is_cancelled =
        |name| economy.workplace(names.store(name).unwrap()).is_none_or(|site| site.is_cancelled());
    assert_eq!(["new-site-1", "new-site-2", "lodge"].map(is_cancelled), [true, true, false]);
}

#[test]
fn the_limits_grow_in_play_and_what_is_placed_is_saved_as_entries() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bare.toml");
    fs::write(&path, "items.nut = {}\nlimits.nodes = 2\n").unwrap();
    let mut user = User::at(&path, 30);
    for nth in 0..4_u8 {
        user.click_at(
            user.viewer().on_screen([20.0 + 20.0 * f32::from(nth), 20.0]),
            PointerButton::Secondary,
        );
        user.must_see("New agent: no kind yet");
        user.click("New node ⏵");
        user.click("nut");
    }
    assert_eq!((user.run().world().view().nodes().count(), user.tick()), (4, 30));
    user.press_with(Modifiers::COMMAND, Key::S);
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.matches("[[nodes]]").count() == 4 && !text.contains("commands"), "{text}");
    assert_eq!(played(&path, &[], 0).world().view().nodes().count(), 4);
}

#[test]
fn a_right_click_beyond_the_river_changes_no_job() {
    let mut user = User::at("valley", 0);
    user.harness.state_mut().select("baker-1").unwrap();
    user.click("Fit");
    user.click_at(user.place_of("quarry-2"), PointerButton::Secondary);
    user.must_see("no way leads there");
    assert_eq!(jobs(&user, &["baker-1"]), ["baker"]);
}

#[test]
fn what_was_saved_in_play_is_still_there_after_a_save_in_the_edit_mode() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("valley.toml");
    fs::write(&path, thorp_tools::Scenario::built_in_text("valley").unwrap()).unwrap();
    let saved = |user: &mut User| {
        user.press_with(Modifiers::COMMAND, Key::S);
        fs::read_to_string(&path).unwrap()
    };
    let mut user = User::at(&path, 3000);
    user.click("Targets");
    user.fill_in("Target for log", "33");
    user.click("lodge site");
    user.click_in_world([60.0, 50.0]);
    user.press(Key::Escape);
    user.click_on_map("new-site-1");
    user.click("Cancel the site");
    let text = saved(&mut user);
    assert!(text.contains("log = 33") && text.contains("do = \"build\""), "{text}");

    user.click_on_map("mill");
    user.click("Claim");
    user.press(Key::F5);
    user.must_see("stay on branch 1");
    assert_eq!(saved(&mut user), text);
}
