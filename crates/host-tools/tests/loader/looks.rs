//! The keys that an editor writes: pictures, colours, and the layout of a group.

use thorp_tools::{Run, Scenario};

const PLAIN: &str = "items.log = {}\nitems.coconut = { food = {} }\nkinds.monkey = {}\n";

fn start(text: &str) -> Run {
    Scenario::parse("isle", text).unwrap().start()
}

fn saved(run: &Run) -> Vec<u8> {
    let mut bytes = Vec::new();
    run.save(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_look_is_kept_by_a_save_and_changes_no_hash() {
    let text = PLAIN
        .replace("{ food", "{ picture = 'fruit-tree', colour = '#8A5a2b', food")
        .replace("monkey = {}", "monkey.picture = 'cap'");
    let run = Run::from_save(&saved(&start(&text))).unwrap();
    let names = run.names();
    let [log, coconut] =
        ["log", "coconut"].map(|item| names.look_of_item(names.item(item).unwrap()));
    assert_eq!(
        (coconut.picture.as_deref(), coconut.colour),
        (Some("fruit-tree"), Some([0x8a, 0x5a, 0x2b]))
    );
    assert_eq!(*log, Default::default());
    assert_eq!(names.look_of_kind(names.kind("monkey").unwrap()).picture.as_deref(), Some("cap"));
    assert_eq!(run.world().hash(), start(PLAIN).world().hash());
}

#[test]
fn a_colour_has_six_hexadecimal_digits() {
    for wrong in ["'brown'", "'#fff'", "'#+12345'", "'#12345é'", "123456"] {
        let error = Scenario::parse("isle", &format!("items.log.colour = {wrong}")).unwrap_err();
        assert!(
            error.key() == "items.log.colour" && error.problem().contains("#8a5a2b"),
            "{error}"
        );
    }
}

#[test]
fn a_group_with_a_layout_keeps_its_places_when_its_number_in_the_list_changes() {
    let places = |before: &str, layout: &str| {
        let run = start(&format!(
            "{PLAIN}nodes = [{before}{{ item = 'log', amount = 1, count = 5, within = [[0, 0], [90, 90]]{layout} }}]"
        ));
        Vec::from_iter(run.world().view().nodes().map(|node| node.position()))
    };
    let second = places("{ item = 'log', amount = 1, at = [1, 1] }, ", "");
    assert!(places("", ", layout = 2") == second[1..] && places("", "") != second[1..]);
}
