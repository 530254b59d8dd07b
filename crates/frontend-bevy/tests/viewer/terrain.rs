//! Seeing and painting grounds, and the files of maps.

use std::{collections::HashSet, fs, path::PathBuf, sync::Arc};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, emath::RectTransform, pos2, vec2};
use tempfile::TempDir;
use thorp_core::{
    Refusal,
    terrain::{GroundId, Tile},
};
use thorp_viewer::{Sheet, Surface};

use crate::user::{SIZE, User, played};

const MAP: &str = "\
###.................
#...................
....................
....................
....................
....................
..............~~~~..
..............~~~~..
=====.........~~~~..
,,..................
";

/// It has tiles of 2 units, and Ada sets out along the fourth row.
const SCENARIO: &str = r#"name = "Field"
[terrain]
tile = 2
file = "field.txt"
[items.fish]
[jobs.fisher]
items = ["fish"]
[kinds.villager]
movement = { wander_radius = 0 }
work = {}
[[agents]]
name = "ada"
kind = "villager"
at = [5, 7]
[[nodes]]
name = "perch"
item = "fish"
at = [29, 15]
amount = 50
[[stores]]
name = "barn"
at = [9, 17]
capacity = { fish = 50 }
[[commands]]
tick = 0
do = "move"
agent = "ada"
to = [37, 7]
"#;

const WALL: &str = r#"do = "paint", ground = "wall", within = [[21, 1], [21, 13]]"#;

pub(crate) fn field() -> (TempDir, PathBuf) {
    with_files(SCENARIO, MAP)
}

fn with_files(scenario: &str, map: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("field.toml");
    fs::write(&path, scenario).unwrap();
    fs::write(folder.path().join("field.txt"), map).unwrap();
    (folder, path)
}

impl User {
    fn sheet(&self) -> Arc<Sheet> {
        self.viewer().scene().grounds.as_ref().unwrap().sheet.clone()
    }

    /// Its middle, in the window.
    pub(crate) fn tile(&self, column: u16, row: u16) -> Pos2 {
        let grounds = self.viewer().scene().grounds.as_ref().unwrap();
        let middle = pos2(column.into(), row.into()) + vec2(0.5, 0.5);
        RectTransform::from_to(grounds.shown, grounds.frame) * middle
    }

    /// The sheet as a text map.
    fn drawn(&self) -> String {
        let (sheet, names) = (self.sheet(), self.run().names());
        let sign = |texel: &[u8; 4]| names.sign_of_ground(GroundId::from_index(texel[3].into())?);
        let rows = sheet.texels.chunks(sheet.spans[0].len());
        rows.flat_map(|row| row.iter().filter_map(sign).chain(['\n'])).collect()
    }

    fn take_the_brush(&mut self, ground: &str) {
        self.click("Tools");
        self.click("paint");
        self.choose("ground", ground);
    }

    fn point_at(&mut self, at: Pos2) {
        self.harness.event(Event::PointerMoved(at));
        self.settle();
    }

    fn zoom_by(&mut self, factor: f32) {
        self.harness.event(Event::Zoom(factor));
        self.settle();
    }

    fn drag_with(&mut self, from: Pos2, to: Pos2, button: PointerButton) {
        self.button(from, button, true);
        self.point_at(to);
        self.button(to, button, false);
        self.settle();
    }

    fn paint_the_wall(&mut self) {
        self.take_the_brush("wall");
        self.drag_with(self.tile(10, 6), self.tile(10, 0), PointerButton::Primary);
    }

    /// Whether a triangle of the scene has a corner there.
    fn has_line_to(&self, at: Pos2) -> bool {
        self.viewer().scene().positions.iter().any(|&[x, y, _]| pos2(x, y).distance(at) < 0.01)
    }
}

#[test]
fn a_text_map_is_shown_as_it_is_written_and_the_pointer_names_its_grounds() {
    let (_folder, path) = field();
    let mut user = User::at(&path, 0);
    assert_eq!(user.drawn(), MAP);
    let (first, last) = (user.tile(0, 0), user.tile(19, 9));
    assert!(first.x < last.x && first.y < last.y);
    assert!([first, last].iter().all(|&at| user.rect_of("Map").contains(at)));
    user.point_at(user.tile(2, 0));
    user.must_see("wall, blocked; column 2, row 0");
    user.point_at(user.tile(4, 8));
    user.must_see("road, speed 1.5; column 4, row 8");
    user.press(Key::F1);
    user.must_see("mud, speed 0.5");
}

#[test]
fn the_sheet_follows_painting_rewinding_and_opening_and_nothing_else() {
    let (folder, path) = field();
    let mut user = User::at(&path, 0);
    let first = user.sheet();
    user.go_to(10);
    user.drag_with(user.tile(8, 8), user.tile(9, 9), PointerButton::Primary);
    assert!(Arc::ptr_eq(&first, &user.sheet()));

    user.paint_the_wall();
    let painted = user.drawn();
    assert_eq!(painted.matches('#').count(), MAP.matches('#').count() + 7);
    user.go_to(5);
    assert_eq!(user.drawn(), MAP);
    user.go_to(200);
    assert_eq!(user.drawn(), painted);

    user.save("Save the world at this tick…", "a.save");
    let mut user = User::at("village", 0);
    assert!(user.viewer().scene().grounds.is_none());
    user.drop_file(&folder.path().join("a.save"));
    assert_eq!(user.drawn(), painted);
    user.choose("File", "Open an example ⏵");
    user.click("village");
    assert!(user.viewer().scene().grounds.is_none());
}

#[test]
fn a_wall_that_is_dragged_in_front_of_an_agent_bends_its_route() {
    let (_folder, path) = field();
    let mut user = User::at(&path, 10);
    user.click_on_map("ada");
    assert_eq!(user.agent("ada").route().count(), 1);
    let corner = user.tile(0, 0);
    user.paint_the_wall();
    assert_eq!(user.tile(0, 0), corner, "the drag has moved the map");

    user.go_to(11);
    assert_eq!(user.hash(), played(&path, &[(10, WALL)], 11).world().hash());
    let grid = user.sheet().grid;
    let route = Vec::from_iter(user.agent("ada").route().map(|bend| grid.tile_at(bend)));
    assert!(route.iter().any(|bend| bend.row > 6), "{route:?}");
    assert!(route.iter().all(|bend| user.has_line_to(user.tile(bend.column, bend.row))));
    user.click("Events");
    user.must_see("7 tiles became wall");
}

#[test]
fn a_click_paints_one_tile_until_escape_and_whoever_stood_there_is_moved() {
    let (_folder, path) = field();
    let mut user = User::at(&path, 0);
    user.take_the_brush("water");
    user.click_at(user.tile(2, 3), PointerButton::Primary);
    user.click_at(user.tile(19, 0), PointerButton::Primary);
    user.click_at(user.tile(22, 0), PointerButton::Primary);
    user.press(Key::Escape);
    user.click_at(user.tile(10, 1), PointerButton::Primary);
    let at = |place| format!(r#"do = "paint", ground = "water", at = {place}"#);
    let expected = played(&path, &[(0, &at("[5, 7]")), (0, &at("[39, 1]"))], 0);
    assert_eq!(user.hash(), expected.world().hash());
    assert_eq!(user.run().commands_since_step().len(), 2);
    user.click("Events");
    user.must_see("1 tile became water");
    user.must_see("ada was moved off a blocked tile, to ");
}

#[test]
fn what_terrain_refuses_is_shown_and_changes_nothing() {
    let (_folder, path) = field();
    let mut user = User::at(&path, 10);
    user.click_on_map("ada");
    user.take_the_brush("wall");
    // It ends beyond the edge of the world.
    user.drag_with(user.tile(0, 0), user.tile(22, 11), PointerButton::Primary);
    user.must_see(&format!("): {}", Refusal::NoOpenTile));
    user.press(Key::Escape);
    user.click_button_with(Modifiers::SHIFT, user.tile(17, 6), PointerButton::Secondary);
    user.click("Put ada here");
    user.must_see(&format!("): {}", Refusal::Blocked));
    user.click_at(user.tile(17, 6), PointerButton::Secondary);
    user.must_see(&format!("): {}", Refusal::Unreachable));
    assert_eq!(user.hash(), played(&path, &[], 10).world().hash());
}

#[test]
fn a_site_in_the_water_shows_its_entrance_and_one_that_is_cut_off_is_explained() {
    let fisher = SCENARIO.split("[[commands]]").next().unwrap();
    let (_folder, path) =
        with_files(&fisher.replace("at = [5, 7]", "at = [5, 7]\njob = 'fisher'"), MAP);
    let mut user = User::at(&path, 0);
    user.click_on_map("perch");
    user.must_see("it is used from 27.0, 15.0.");
    assert!(user.has_line_to(user.tile(13, 7)));

    user.take_the_brush("wall");
    user.drag_with(user.tile(10, 0), user.tile(10, 9), PointerButton::Primary);
    user.go_to(20);
    user.click("Inspect");
    user.click_on_map("ada");
    user.must_see("Cut off:");
    user.must_see("Open a way");
}

#[test]
fn every_ground_has_its_own_colour_and_looks_blocked_only_if_it_is() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h", "thin-ice", "ice", "ford"];
    let own = names.iter().enumerate().map(|(nth, name)| format!("{name}.speed = {}\n", nth % 2));
    let grounds = format!("[grounds]\nwall.speed = 1\nmud.speed = 0\n{}", own.collect::<String>());
    let (_folder, path) = with_files(&format!("{SCENARIO}{grounds}"), MAP);
    let user = User::at(&path, 0);
    let looks = user.sheet().looks;
    assert_eq!(HashSet::from(looks.map(|look| look.colour)).len(), GroundId::COUNT);
    for (ground, speed) in user.run().world().view().terrain().unwrap().grounds() {
        let surface = looks[ground.index()].surface;
        let looks_blocked = matches!(surface, Surface::Water | Surface::Wall | Surface::Hatched);
        assert_eq!(looks_blocked, speed.to_bits() == 0, "{ground:?}");
    }
    let ice = looks[user.run().names().ground("thin-ice").unwrap().index()].colour;
    assert!(ice.b() > 220 && ice.r() > 200, "{ice:?}");
}

/// The pointer is on a wall that is one tile thick.
fn on_the_largest_map() -> (TempDir, User) {
    let wall = "{ ground = 'wall', within = [[2051, 0], [2052, 4096]] }";
    let (folder, path) = with_files(&format!("size = [4096, 4096]\nterrain.areas = [{wall}]"), "");
    let mut user = User::at(&path, 0);
    user.point_at(user.tile(2051, 2000));
    (folder, user)
}

#[test]
fn the_largest_map_takes_no_more_texels_than_the_window_has_pixels_at_any_zoom() {
    let (_folder, mut user) = on_the_largest_map();
    let mut strides = HashSet::new();
    for _ in 0..10 {
        let sheet = user.sheet();
        assert!(sheet.texels.len() as f32 <= SIZE[0] * SIZE[1], "{:?}", sheet.spans);
        let wall = (2051 / sheet.stride - sheet.spans[0].start) as usize;
        let [grass, with_wall] = [wall - 1, wall].map(|column| sheet.texels[column]);
        assert_ne!(grass[..3], with_wall[..3], "the wall is lost at {}", sheet.stride);
        strides.insert(sheet.stride);
        user.zoom_by(2.0);
    }
    assert!(strides.contains(&1) && strides.len() > 3, "{strides:?}");
}

#[test]
fn the_middle_button_pans_while_painting_and_only_a_long_way_takes_a_new_sheet() {
    let (_folder, mut user) = on_the_largest_map();
    user.zoom_by(100.0);
    user.take_the_brush("wall");
    let before = user.sheet();
    user.drag_with(pos2(200.0, 200.0), pos2(220.0, 200.0), PointerButton::Middle);
    assert!(Arc::ptr_eq(&before, &user.sheet()));
    user.drag_with(pos2(200.0, 200.0), pos2(900.0, 200.0), PointerButton::Middle);
    assert!(user.sheet().spans[0].start < before.spans[0].start);
    assert!(user.run().commands_since_step().is_empty());
}

#[test]
fn a_changed_map_file_is_reloaded_and_a_broken_one_is_not() {
    let (folder, path) = field();
    let (mut user, map) = (User::at(&path, 30), folder.path().join("field.txt"));
    user.wait(1.0);
    assert_eq!(user.viewer().title(), "Field, tick 30 - Thorp");
    fs::write(&map, MAP.replace(",,", "?")).unwrap();
    user.wait(1.0);
    user.must_see("the old world stays");
    assert_eq!(user.drawn(), MAP);

    let longer = MAP.to_owned() + "====================\n";
    fs::write(&map, &longer).unwrap();
    user.wait(1.0);
    assert!(!user.sees("has an error"));
    assert_eq!((user.drawn(), user.hash()), (longer, played(&path, &[], 30).world().hash()));

    // A map that the scenario names is waited for.
    fs::write(&path, SCENARIO.replace("field.txt", "later.txt")).unwrap();
    user.wait(1.0);
    user.must_see("later.txt");
    fs::write(folder.path().join("later.txt"), MAP).unwrap();
    user.wait(1.0);
    assert_eq!(user.drawn(), MAP);
}

#[test]
fn a_painting_is_saved_as_a_command_and_the_map_is_found_from_another_folder() {
    let (folder, path) = field();
    let mut user = User::at(&path, 10);
    user.paint_the_wall();
    user.go_to(50);
    let (hash, map) = (user.hash(), folder.path().join("field.txt"));

    fs::remove_file(&map).unwrap();
    user.press_with(Modifiers::COMMAND, Key::S);
    user.must_see("The scenario is not saved");
    assert_eq!(fs::read_to_string(&path).unwrap(), SCENARIO);
    fs::write(&map, MAP).unwrap();
    user.press_with(Modifiers::COMMAND, Key::S);
    assert!(fs::read_to_string(&path).unwrap().starts_with(SCENARIO));
    assert_eq!(played(&path, &[], 50).world().hash(), hash);

    fs::create_dir(folder.path().join("other")).unwrap();
    user.save("Save the scenario as…", "other/copy.toml");
    let copy = played(folder.path().join("other/copy.toml"), &[], 50);
    assert_eq!(copy.world().hash(), hash);
    let terrain = copy.world().view().terrain().unwrap();
    assert_eq!(terrain.ground_of(Tile::new(10, 3)), Some(GroundId::WALL));
}
