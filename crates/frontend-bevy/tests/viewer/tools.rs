//! Giving commands with the mouse.

use std::collections::BTreeSet;

use egui::{Modifiers, PointerButton};
use thorp_core::Order;
use thorp_tools::Instruction;

use crate::user::User;

const REFERENCE: &str = include_str!("../../../../docs/scenario.md");

/// The name of a command, the things to select, and the lists to choose from.
type Clicks = (&'static str, &'static [&'static str], &'static [(&'static str, &'static str)]);

const CLICKS: &[Clicks] = &[
    ("move", &["dov"], &[]),
    ("harvest", &["bushes-1"], &[]),
    ("steer", &[], &[("direction", "north")]),
    ("move its home", &[], &[]),
    ("rest", &[], &[]),
    ("stop", &[], &[]),
    ("sleep", &[], &[]),
    ("wake", &[], &[]),
    ("give", &["dov"], &[("item", "axe")]),
    ("equip", &[], &[("item", "axe")]),
    ("unequip", &[], &[("item", "axe")]),
    ("eat", &["edda"], &[("item", "salve")]),
    ("give a job", &["ada"], &[]),
    ("worker's priority", &[], &[]),
    ("availability", &[], &[]),
    ("drop", &["cutter-1"], &[]),
    ("claim", &["yard"], &[]),
    ("release", &[], &[]),
    ("withdraw", &[], &[]),
    ("damage", &["dov"], &[]),
    ("spend", &[], &[("meter", "stamina")]),
    ("threaten", &[], &[]),
    ("buff", &[], &[("buff", "well-fed")]),
    ("end a buff", &[], &[("buff", "well-fed")]),
    ("place", &[], &[]),
    ("agent's stat", &[], &[("stat", "speed")]),
    ("sign in or out", &[], &[]),
    ("change a rule", &[], &[("rule", "items.berry.food.satiation")]),
    ("node's setting", &[], &[("key", "regrow")]),
    ("store's capacity", &["barn"], &[]),
    ("store's upkeep", &[], &[]),
    ("game's own number", &["dov"], &[]),
    ("game's own command", &[], &[]),
    ("new agent", &[], &[]),
    ("new node", &[], &[]),
    ("new store", &[], &[]),
    ("remove", &["seam"], &[]),
];

const ECONOMY_CLICKS: &[Clicks] = &[
    ("build", &[], &[]),
    ("cancel", &["granary"], &[]),
    ("store's want", &["barn"], &[]),
    ("store's crew or priority", &["mill"], &[("key", "workers")]),
    ("target", &[], &[("item", "bread")]),
    ("give several jobs", &["bakers-1"], &[("Second job", "porter")]),
    ("add a recipe", &["mill"], &[]),
];

fn give(user: &mut User, verb: &str) -> Instruction {
    let known = user.run().commands_since_step().len();
    user.click("Give the command");
    let Some(&(issuer, command)) = user.run().commands_since_step().get(known) else {
        panic!("{verb}: {:?}", user.texts().iter().find(|text| text.starts_with("Not done")));
    };
    Instruction::of(issuer, command, user.run())
}

/// It gives back the `do` of each command that the world got.
fn give_all(user: &mut User, clicks: &[Clicks]) -> BTreeSet<String> {
    let mut given = BTreeSet::new();
    for &(verb, things, choices) in clicks {
        user.click(verb);
        things.iter().for_each(|name| user.harness.state_mut().select(name).unwrap());
        user.settle();
        choices.iter().for_each(|(list, choice)| user.choose(list, choice));
        given.extend(give(user, verb).get("do"));
    }
    given
}

#[test]
fn every_command_of_the_reference_is_given_with_no_key_pressed() {
    let mut user = User::at("village", 250);
    user.click("Tools");
    user.click("Pick to");
    user.click_at(user.rect_of("Map").center(), PointerButton::Primary);
    let mut given = give_all(&mut user, CLICKS);
    user.click_on_map("edda");
    user.click("damage");
    (0..3).for_each(|_| user.click("Double amount"));
    _ = give(&mut user, "damage");
    user.click("revive");
    given.extend(give(&mut user, "revive").get("do"));

    let mut user = User::at("terrain", 0);
    user.click("Tools");
    user.click("paint");
    user.click_at(user.rect_of("Map").center(), PointerButton::Primary);
    let (issuer, command) = user.run().commands_since_step()[0];
    given.extend(Instruction::of(issuer, command, user.run()).get("do"));

    let mut user = User::at("economy", 0);
    user.click("Tools");
    user.click("build");
    user.click("Pick at");
    user.click_at(user.rect_of("Map").center(), PointerButton::Primary);
    given.extend(give_all(&mut user, ECONOMY_CLICKS));

    let chapter = REFERENCE.split("\n## ").find(|it| it.starts_with("Commands")).unwrap();
    let first_cells = chapter.lines().filter_map(|line| line.split('|').nth(1));
    let verbs =
        first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).filter(|&it| it != "do");
    assert_eq!(given, verbs.map(String::from).collect());
}

#[test]
fn a_thing_is_picked_on_the_map_and_a_player_has_only_a_players_rights() {
    let mut user = User::at("village", 50);
    user.click("Tools");
    user.click("damage");
    user.click("Pick agent");
    user.click_on_map("barn");
    user.must_see("Click the agent on the map.");
    user.click_on_map("edda");
    user.choose("Given by", "player 0");
    user.click("Give the command");
    user.must_see("Not done (damage edda: amount 20, player 0): ");
    assert!(user.run().commands_since_step().is_empty());
}

#[test]
fn with_shift_a_right_click_offers_the_other_orders() {
    let mut user = User::at("village", 50);
    user.click_on_map("edda");
    user.click_button_with(
        Modifiers::SHIFT,
        user.place_of("edda") + egui::vec2(100.0, 0.0),
        PointerButton::Secondary,
    );
    user.click("Make edda run here");
    let edda = user.agent("edda");
    let Some(Order::Move { to, run: true }) = edda.order() else { panic!("{:?}", edda.order()) };
    assert!(to.x > edda.position().x);
}
