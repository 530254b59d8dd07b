//! The map, the inspector, the tables and the log.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};
use thorp_core::{Meter, Reason};

use crate::user::{User, village_hash};

#[test]
fn the_overview_leads_to_an_idle_villager_and_the_inspector_says_why() {
    let mut user = User::at("village", 2_400);
    user.must_see("2: its job's nodes have all the workers they take");
    user.click("quarrier-2");
    user.must_see("Idle: its job's nodes have all the workers they take");
    user.must_see("No free place:");
    user.click("seam");
    user.must_see("node at 88.0, 30.0");
    assert_eq!(user.widget("seam.workers").value().as_deref(), Some("2"));

    user.click_on_map("dov");
    user.must_see("Idle: has no job");
    user.choose("Job", "woodcutter");
    user.go_to(2_430);
    assert_ne!(user.agent("dov").reason(), Reason::NoJob);
}

#[test]
fn among_many_nodes_the_inspector_judges_only_the_nearest() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wood.toml");
    let text = "items.wood = {}\njobs.cutter.items = ['wood']\nkinds.villager = { movement = {}, work = {} }
        agents = [{ name = 'ada', kind = 'villager', job = 'cutter', at = [0, 0] }]
        nodes = [
          { name = 'far', item = 'wood', amount = 0, count = 30, within = [[30, 30], [40, 40]] },
          { name = 'near', item = 'wood', amount = 5, workers = 0, at = [3, 3] },
        ]";
    std::fs::write(&path, text).unwrap();
    let mut user = User::at(&path, 5);
    user.click("ada");
    let wanted = ["Of the 24 nearest nodes", "No free place:", "Empty:", "and 17 more"];
    wanted.into_iter().for_each(|text| user.must_see(text));
}

#[test]
fn the_inspector_shows_meters_countdowns_modifiers_pockets_and_history() {
    let mut user = User::at("village", 100);
    user.harness.state_mut().select("ada").unwrap();
    user.settle();
    let energy = user.agent("ada").meter(Meter::Energy).unwrap().to_f32();
    let wanted = [
        &format!("energy {energy:.1} / 100"),
        "low 30, safe 70",
        "+50% by sharp, from its axe",
        "axe, equipped",
        "2 berry",
        "ada set out for 12 wood",
    ];
    wanted.into_iter().for_each(|text| user.must_see(text));

    user.click_on_map("dov");
    user.must_see("+50% by warm, from a zone");
    assert!(user.texts().contains(&"3/s".into()), "2/s and a half, without the last bit's error");

    user.go_to(215);
    user.harness.state_mut().select("edda").unwrap();
    user.settle();
    user.must_see("passive blocked");
    user.must_see("for 18.5 s");
}

#[test]
fn looking_at_everything_changes_no_hash() {
    let mut user = User::at("village", 300);
    user.press(Key::Space);
    for name in ["edda", "barn", "yard"] {
        user.click_on_map(name);
    }
    for key in [Key::I, Key::L, Key::Num1, Key::Num2, Key::Num4, Key::F, Key::F1, Key::F1] {
        user.press(key);
    }
    let tabs =
        ["Agents", "Nodes", "Stores", "Events", "Plots", "Rules", "Tools", "Scenario", "Inspect"];
    tabs.into_iter().for_each(|tab| user.click(tab));
    user.press(Key::Space);
    assert!(user.tick() > 340, "it stood still at {}", user.tick());
    assert_eq!(user.hash(), village_hash(&[], user.tick()));
    assert!(!user.viewer().title().contains('*'));
}

#[test]
fn the_map_zooms_to_the_pointer_pans_fits_and_follows() {
    let mut user = User::at("village", 20);
    let [barn, yard] = ["barn", "yard"].map(|name| user.place_of(name));
    user.harness.hover_at(barn);
    let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
    user.harness.event(Event::MouseWheel { unit, delta: vec2(0.0, 100.0), phase, modifiers });
    user.wait(1.0);
    assert!(user.place_of("barn").distance(barn) < 15.0);
    assert!(user.place_of("yard").distance(user.place_of("barn")) > 1.4 * yard.distance(barn));

    let (before, hand) = (user.place_of("barn"), barn + vec2(-200.0, 0.0));
    user.button(hand, PointerButton::Secondary, true);
    user.harness.hover_at(hand + vec2(60.0, 30.0));
    user.button(hand + vec2(60.0, 30.0), PointerButton::Secondary, false);
    user.settle();
    assert!(user.place_of("barn").distance(before + vec2(60.0, 30.0)) < 1.0);
    user.click("Fit");
    assert_eq!(user.place_of("barn"), barn);

    user.click_on_map("edda");
    user.click("Follow");
    let (on_screen, in_world) = (user.place_of("edda"), user.agent("edda").position());
    user.go_to(180);
    assert_ne!(user.agent("edda").position(), in_world);
    assert!(user.place_of("edda").distance(on_screen) < 0.1);
}

#[test]
fn each_overlay_adds_to_the_scene() {
    let mut user = User::at("village", 900);
    user.harness.state_mut().select("cutter-3").unwrap();
    user.press(Key::Num3);
    for overlay in ["Reservations", "Ranges", "Trail"] {
        let before = user.viewer().scene().indices.len();
        user.click(overlay);
        assert!(user.viewer().scene().indices.len() > before, "{overlay}");
    }
}

/// The names that are in sight in the table.
fn rows(user: &User) -> Vec<String> {
    let texts = user.texts().into_iter().skip_while(|text| text != "Sort by Name");
    texts.filter(|text| user.run().names().thing(text).is_some()).collect()
}

#[test]
fn tables_sort_and_filter_and_a_row_selects() {
    let mut user = User::at("village", 2_400);
    user.click("Agents");
    user.click("Sort by Energy");
    let energy = |user: &User, name: &str| user.agent(name).meter(Meter::Energy);
    let all = user.run().world().view().agents().filter_map(|it| it.meter(Meter::Energy));
    let (least, most) = all.fold((None, None), |(least, most): (Option<_>, _), it| {
        (Some(least.unwrap_or(it).min(it)), Some(it).max(most))
    });
    assert_eq!(energy(&user, &rows(&user)[0]), least);
    user.click("Sort by Energy");
    assert_eq!(energy(&user, &rows(&user)[0]), most);

    user.click("Sort by Name");
    user.fill_in("Filter", "IDLE quarrier");
    assert_eq!(rows(&user), ["quarrier-2", "quarrier-5"]);

    user.click("Nodes");
    user.click("Sort by Name");
    user.click("Sort by Name");
    assert_eq!(rows(&user)[..2], ["trees-14", "trees-13"]);
    user.click("Stores");
    user.fill_in("Filter", "fish");
    assert_eq!(rows(&user), ["barn"]);
    user.click("barn");
    user.must_see("store for all at 64.0, 58.0");
}

#[test]
fn a_click_in_the_log_goes_to_that_tick_and_thing() {
    let mut user = User::at("village", 2_400);
    user.click("Events");
    user.fill_in("Filter", "damage");
    user.click("Command: damage edda: amount 65");
    assert_eq!(user.viewer().title(), "Village, edda, tick 210 - Thorp");
    user.click("Commands");
    user.must_see("Nothing like that has happened.");
}

#[test]
fn the_help_lists_the_keys_and_takes_them_while_it_is_open() {
    let mut user = User::at("village", 10);
    user.press(Key::F1);
    for text in ["Shift+Left", "Rewind, while held", "starving", "woodcutter"] {
        user.must_see(text);
    }
    user.press(Key::ArrowRight);
    user.press(Key::Escape);
    assert!(!user.sees("Shift+Left"));
    assert_eq!(user.tick(), 10);
}

#[test]
fn every_tab_copes_with_an_empty_world_and_with_a_tiny_window() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("empty.toml");
    std::fs::write(&path, "size = [1, 1]").unwrap();
    let mut user = User::at(&path, 30);
    let tabs =
        ["Agents", "Nodes", "Stores", "Events", "Plots", "Rules", "Tools", "Scenario", "Inspect"];
    for tab in tabs {
        user.harness.set_size(crate::user::SIZE.into());
        user.settle();
        user.click(tab);
        user.harness.set_size(vec2(200.0, 120.0));
        user.press(Key::I);
    }
    user.must_see("0 alive");
    assert!(user.viewer().scene().positions.as_flattened().iter().all(|it| it.is_finite()));
}
