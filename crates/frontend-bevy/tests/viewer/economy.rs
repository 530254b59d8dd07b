//! Workshops, building sites and bottlenecks.

use egui::PointerButton;

use crate::user::{User, played};

fn select(user: &mut User, name: &str) {
    user.harness.state_mut().select(name).unwrap();
    user.settle();
}

#[test]
fn a_workshop_and_a_site_say_why_they_stand_still_and_how_far_they_are() {
    let mut user = User::at("economy", 0);
    select(&mut user, "bakery");
    user.must_see("It lacks flour");
    user.must_see("3 bread from 2 flour, in 5.0 s");
    select(&mut user, "granary");
    user.must_see("It lacks log");
    user.go_to(200);
    user.must_see("It is being built");
    let site = user.run().names().store("granary").unwrap();
    let progress = user.run().world().view().economy().unwrap().workplace(site).unwrap().progress();
    assert!(progress > 0.into());
    user.must_see(&format!("{}% done", (progress.to_f32() * 100.0).floor()));
}

#[test]
fn a_paused_mill_is_named_as_the_bottleneck_and_a_click_goes_there() {
    let mut user = User::at("economy", 50);
    select(&mut user, "mill");
    user.fill_in("The store's workers", "0");
    user.click("Select nothing");
    let before = user.hash();
    user.click("Find the bottleneck");
    user.must_see("because the mill was paused all the time.");
    assert_eq!(user.hash(), before);
    user.click("Go to the cause");
    user.must_see("It is paused");
}

#[test]
fn jobs_wants_recipes_and_sites_are_changed_as_by_their_commands() {
    let mut user = User::at("economy", 50);
    select(&mut user, "bakers-1");
    user.choose("Second job", "porter");
    select(&mut user, "granary");
    user.click("Cancel the site");
    select(&mut user, "mill");
    user.click("Halve want.wheat");
    user.click("Rules");
    user.click("Halve recipes.flour.time");
    user.go_to(400);
    let commands = [
        r#"do = "set-job", agent = "bakers-1", job = ["baker", "porter"]"#,
        r#"do = "cancel", store = "granary""#,
        r#"do = "set-want", store = "mill", item = "wheat", amount = 10"#,
        r#"do = "set-rule", rule = "recipes.flour.time", value = "2.5s""#,
    ];
    assert_eq!(user.hash(), played("economy", &commands.map(|it| (50, it)), 400).world().hash());
}

#[test]
fn a_right_click_places_a_site() {
    let mut user = User::at("economy", 0);
    user.click_at(user.place_of("mill") + egui::vec2(0.0, 150.0), PointerButton::Secondary);
    user.click("New building site ⏵");
    user.click("granary");
    user.must_see("building site for all");
    assert!(user.run().names().store("new-site-1").is_some());
}
