//! The edit mode.

use std::{fs, path::Path};

use egui::{Key, Modifiers, PointerButton};
use thorp_core::{Order, Point};
use thorp_tools::{Run, Scenario};

use crate::user::{User, played};

const REDO: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

fn editing(path: &Path, text: &str) -> User {
    fs::write(path, text).unwrap();
    let mut user = User::at(path, 0);
    user.press(Key::F5);
    user
}

fn saved(user: &mut User, path: &Path) -> String {
    user.press_with(Modifiers::COMMAND, Key::S);
    fs::read_to_string(path).unwrap()
}

fn stamp(user: &mut User, name: &str, places: &[[f32; 2]]) {
    user.click(name);
    places.iter().for_each(|&place| user.click_in_world(place));
}

fn ground_at(run: &Run, x: i16, y: i16) -> &str {
    run.names()
        .of_ground(run.world().view().terrain().unwrap().ground_at(Point::whole(x, y)).unwrap())
}

fn places(run: &Run) -> Vec<(String, Point)> {
    run.world()
        .view()
        .nodes()
        .map(|node| (run.names().of(node.id()).into(), node.position()))
        .collect()
}

#[test]
fn a_village_is_made_from_nothing_mended_commanded_and_saved_with_no_toml_typed() {
    let mut user = User::at("jobs", 0);
    user.click("File");
    user.click("New ⏵");
    user.click("Empty Ctrl+N");
    assert!(user.viewer().title().contains("editing"));

    user.click("water");
    user.drag_in_world(&[[70.0, 1.0], [74.0, 35.0], [70.0, 71.0]]);
    user.click("bridge");
    user.click("Line");
    user.drag_in_world(&[[66.0, 35.0], [82.0, 35.0]]);
    assert_eq!(
        [(71, 9), (74, 35), (20, 20)].map(|(x, y)| ground_at(user.run(), x, y)),
        ["water", "bridge", "grass"]
    );

    user.fill_in("New item", "wheat");
    for (recipe, input) in [("flour", "wheat"), ("bread", "flour")] {
        user.fill_in("New recipe", recipe);
        user.choose(&format!("Add to inputs of {recipe}"), input);
    }
    user.click("The item bread");
    user.click("food of bread");
    stamp(&mut user, "wheat node", &[[10.0, 10.0], [18.0, 10.0], [26.0, 10.0]]);
    stamp(&mut user, "flour workshop", &[[20.0, 30.0]]);
    stamp(&mut user, "bread workshop", &[[36.0, 30.0]]);
    stamp(&mut user, "store", &[[50.0, 30.0]]);
    stamp(&mut user, "wheat-gatherer", &[[12.0, 50.0], [16.0, 50.0], [20.0, 50.0], [24.0, 50.0]]);
    let button = user.rect_of("bread-maker");
    stamp(&mut user, "bread-maker", &[[28.0, 50.0], [32.0, 50.0]]);
    assert_eq!(user.rect_of("bread-maker"), button, "the palette stays as it is");
    stamp(&mut user, "porter", &[[36.0, 50.0], [40.0, 50.0], [44.0, 50.0], [48.0, 50.0]]);

    let before = user.hash();
    user.click("wall");
    user.click("Fill");
    user.click_in_world([90.0, 10.0]);
    assert_eq!(ground_at(user.run(), 95, 60), "wall");
    user.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.hash(), before);

    user.press(Key::F5);
    user.press(Key::Space);
    user.click("Economy");
    user.must_see("making flour: 0 batches a minute, the bottleneck");
    user.click("Go to the cause");
    assert!(user.viewer().title().contains("flour-workshop"));

    user.press(Key::F5);
    user.press(Key::F);
    stamp(&mut user, "flour-maker", &[[20.0, 40.0]]);
    user.press(Key::F5);
    user.press(Key::Space);
    assert!(!user.sees("making bread: 0 batches") && user.sees("making bread: "));

    user.press(Key::Home);
    user.press(Key::F);
    user.drag_in_world(&[[6.0, 45.0], [56.0, 56.0]]);
    user.must_see("10 selected");
    user.click_at(user.viewer().on_screen([90.0, 35.0]), PointerButton::Secondary);
    let is_sent = |agent: &thorp_core::Agent<'_>| matches!(agent.order(), Some(Order::Move { .. }));
    assert_eq!(user.run().world().view().agents().filter(is_sent).count(), 10);
    let mut has_crossed = [false; 11];
    for tick in (150..400).step_by(25) {
        user.go_to(tick);
        let agents = user.run().world().view().agents();
        has_crossed
            .iter_mut()
            .zip(agents)
            .for_each(|(has, agent)| *has |= agent.position().x > 80.into());
    }
    assert_eq!(has_crossed.iter().filter(|&&has| has).count(), 10);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    user.save("Save the scenario as…", path.to_str().unwrap());
    assert_eq!(fs::read_to_string(&path).unwrap().matches("[[agents]]").count(), 11);
    assert_eq!(played(&path, &[], user.tick()).world().hash(), user.hash());
    let run = played(&path, &[], 3000);
    assert!(run.world().view().economy().unwrap().made(run.names().item("bread").unwrap()) > 20);
}

#[test]
fn a_file_keeps_its_comments_and_its_order_and_all_is_undone_and_redone() {
    let (folder, valley) =
        (tempfile::tempdir().unwrap(), Scenario::built_in_text("valley").unwrap());
    let path = folder.path().join("valley.toml");
    let mut user = editing(&path, valley);
    let (start, before) = (user.hash(), places(user.run()));
    stamp(&mut user, "stone node", &[[60.0, 50.0]]);
    let added = "\n[[nodes]]\nname = \"stone-node\"\n";
    let text = saved(&mut user, &path);
    let (head, tail) = text.split_once(added).unwrap();
    assert_eq!(format!("{head}\n[[stores]]{}", tail.split_once("\n[[stores]]").unwrap().1), valley);

    user.press(Key::Escape);
    user.click_on_map("fields-1");
    user.click("Select its group of 10");
    user.press(Key::Delete);
    assert_eq!(places(user.run())[..before.len() - 10], before[10..], "no other group has moved");
    user.click_on_map("copse-2");
    user.press(Key::Delete);
    assert!(
        user.run().names().node("copse-2").is_none()
            && user.run().names().node("copse-6").is_some()
    );
    user.click("Definitions");
    user.click("The item log");
    user.fill_in("name of log", "oak log");
    let (end, text) = (user.hash(), saved(&mut user, &path));
    assert!(
        text.contains(r#"inputs = { flour = 3, "oak log" = 1 }   # the log heats the oven"#),
        "{text}"
    );
    let comments = |text: &str| {
        Vec::from_iter(text.lines().filter(|line| line.starts_with("# ")).map(String::from))
    };
    assert!(comments(&text) == comments(valley) && !text.contains("[[commands]]"), "{text}");

    (0..4).for_each(|_| user.press_with(Modifiers::COMMAND, Key::Z));
    assert_eq!((user.hash(), saved(&mut user, &path).as_str()), (start, valley));
    (0..4).for_each(|_| user.press_with(REDO, Key::Z));
    assert_eq!(user.hash(), end);
}

const PEN: &str = "size = [60, 40]\nlimits.nodes = 1\nitems.coconut.food = {}\nbuffs.shade = {}\nkinds.monkey = {}
nodes = [{ name = 'palm', item = 'coconut', amount = 5, at = [10, 10] }]
zones = [{ name = 'grove', buff = 'shade', radius = 6, at = [30, 20] }]
agents = [{ name = 'kong', kind = 'monkey', at = [50, 30] }]
commands = [{ tick = 5, do = 'claim', node = 'palm' }]\n";

#[test]
fn any_selection_is_dragged_duplicated_renamed_and_deleted_and_limits_grow() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pen.toml");
    let mut user = editing(&path, PEN);
    user.drag_in_world(&[[7.0, 6.0], [38.0, 28.0]]);
    user.must_see("2 selected");
    user.drag_in_world(&[[30.0, 20.0], [35.0, 18.0]]);
    let world = user.run().world().view();
    assert_eq!(
        [world.zones()[0].position(), world.nodes().next().unwrap().position()],
        [Point::whole(35, 18), Point::whole(15, 8)]
    );

    user.press_with(Modifiers::COMMAND, Key::D);
    assert_eq!((user.run().world().view().zones().len(), places(user.run()).len()), (2, 2));
    user.press(Key::Delete);
    user.click_on_map("palm");
    user.fill_in("name of the selected", "old palm");
    user.press(Key::Delete);
    user.must_see("Not done (delete): commands.1.node");
    let text = saved(&mut user, &path);
    assert!(
        text.contains("node = \"old palm\"")
            && !text.contains("nodes = 1\n")
            && !text.contains("grove2"),
        "{text}"
    );
}

#[test]
fn the_file_keeps_a_chosen_picture_and_colour_and_painting_gives_terrain() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pen.toml");
    let mut user = editing(&path, PEN);
    user.click("The item coconut");
    user.choose("picture of coconut", "fruit-tree");
    user.click("#8a5a2b as colour of coconut");
    user.click("The kind monkey");
    user.choose("picture of monkey", "beret");
    user.click("water");
    user.click("Rectangle");
    user.drag_in_world(&[[47.0, 25.0], [53.0, 34.0]]);
    saved(&mut user, &path);

    let run = played(&path, &[], 0);
    let (names, kong) = (run.names(), run.world().view().agents().next().unwrap().position());
    let look = names.look_of_item(names.item("coconut").unwrap());
    assert_eq!(
        (look.picture.as_deref(), look.colour),
        (Some("fruit-tree"), Some([0x8a, 0x5a, 0x2b]))
    );
    assert_eq!(names.look_of_kind(names.kind("monkey").unwrap()).picture.as_deref(), Some("beret"));
    assert!(
        ground_at(&run, 50, 30) == "water" && run.world().view().terrain().unwrap().is_open(kong)
    );
}

#[test]
fn each_sort_of_definition_is_made_and_placed_by_its_form() {
    let mut user = User::at("jobs", 0);
    user.press_with(Modifiers::COMMAND, Key::N);
    for sort in ["item", "recipe", "job", "kind", "buff", "ground", "plan"] {
        user.fill_in(&format!("New {sort}"), &format!("my {sort}"));
    }
    user.click("node of my plan");
    user.click("store of my plan");
    user.choose("Add to store recipes of my plan", "my recipe");
    user.click("The job my job");
    user.choose("Add to items of my job", "my item");
    user.choose("Kind to place", "my kind");
    let stamps = [
        "my job",
        "my item node",
        "my recipe workshop",
        "my plan site",
        "my buff zone",
        "my ground",
    ];
    (1_u8..)
        .zip(stamps)
        .for_each(|(nth, name)| stamp(&mut user, name, &[[f32::from(nth) * 14.0, 30.0]]));
    let world = user.run().world().view();
    assert_eq!(
        [
            world.agents().count(),
            world.nodes().count(),
            world.stores().count(),
            world.zones().len()
        ],
        [1, 1, 2, 1]
    );
    assert!(ground_at(user.run(), 84, 30) == "my ground" && user.agent("my-job").job().is_some());
    assert_eq!(Some(user.agent("my-job").kind()), user.run().names().kind("my kind"));
}

#[test]
fn a_look_at_the_edit_mode_changes_nothing_and_numbers_from_play_come_along() {
    let mut user = User::at("village", 300);
    user.halve_the_berries();
    user.go_to(400);
    let before = user.hash();
    user.press(Key::F5);
    user.click("The item berry");
    assert_eq!(
        (user.tick(), user.widget("food energy of berry").value().as_deref()),
        (0, Some("6"))
    );
    user.press(Key::F5);
    user.go_to(400);
    assert_eq!(
        (user.hash(), user.viewer().title().as_str()),
        (before, "Village*, tick 400 - Thorp")
    );
}
