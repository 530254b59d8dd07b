//! The public API against that of the last release. See `docs/releases.md`.

mod listing;

use std::fs;

use thorp_tests::cross;

/// Writes the present listing into the target folder, and gives the released lines that it lacks.
fn broken_in(package: &str, now: &listing::Listing) -> Vec<String> {
    let file = format!("{package}.txt");
    let text: String = now.iter().map(|line| format!("{line}\n")).collect();
    fs::write(cross::scratch("api").join(&file), text).unwrap();

    let released =
        fs::read_to_string(cross::repository().join("data/releases/api").join(file)).unwrap();
    assert!(released.contains("\npub fn "), "{package} has no released listing");
    listing::broken(released.lines(), now).into_iter().map(str::to_owned).collect()
}

#[test]
#[ignore = "runs rustdoc on both libraries, and needs a Rust whose JSON `public-api` reads"]
fn every_released_line_of_the_core_and_the_tools_still_holds() {
    let broken = ["thorp-core", "thorp-tools"]
        .map(|package| broken_in(package, &listing::of(cross::repository(), package)))
        .concat();
    assert!(broken.is_empty(), "the release had these:\n{}", broken.join("\n"));
}

#[test]
#[ignore = "builds Bevy, and needs bash and a Rust whose JSON `public-api` reads"]
fn every_released_line_of_the_plugin_and_the_viewer_still_holds() {
    let [plugin, viewer] = listing::as_built(cross::repository(), ["bevy_thorp", "thorp-viewer"]);
    let broken = [broken_in("bevy_thorp", &plugin), broken_in("thorp-viewer", &viewer)].concat();
    assert!(broken.is_empty(), "the release had these:\n{}", broken.join("\n"));
}

const MANIFEST: &str = "[package]\nname = 'planted'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n\
    [workspace]\n[features]\ndefault = ['more']\nmore = []\n";

const LIBRARY: &str = "
    pub const fn step(ticks: u32) -> u32 { ticks }
    pub fn hash() {}
    pub enum Closed { A { x: u8 }, B }
    #[non_exhaustive] pub enum Open { C, }
    pub struct Plain { pub y: u8, }
    #[derive(Clone)] pub struct Opaque { z: u8 }
    pub trait Policy { fn choose() {} }
    pub struct Id(u8);
    impl Id { pub fn first() -> Self { panic!() } }
    pub trait Marker {}
    pub trait Post { fn send(to: u8); }
    impl Marker for Id where u8: Copy {}
    impl<T> Marker for [T] where T: Clone {}
";

#[test]
#[ignore = "runs rustdoc, and needs a Rust whose JSON `public-api` reads"]
fn each_planted_break_is_found_and_no_addition_is() {
    let folder = tempfile::tempdir().unwrap();
    let listing_with = |old: &str, new: &str| {
        assert!(MANIFEST.contains(old) || LIBRARY.contains(old), "{old}");
        fs::write(folder.path().join("Cargo.toml"), MANIFEST.replace(old, new)).unwrap();
        fs::write(folder.path().join("lib.rs"), LIBRARY.replace(old, new)).unwrap();
        listing::of(folder.path(), "planted")
    };
    let released = listing_with("pub", "pub");
    for (old, new, is_a_break) in [
        ("fn step", "fn advance", true),
        ("(ticks: u32) -> u32 { ticks }", "(ticks: u64) -> u32 { 0 }", true),
        ("pub const fn", "pub fn", true),
        ("pub fn hash", "#[cfg(feature = \"more\")] pub fn hash", true),
        ("pub fn hash", "#[doc(hidden)] pub fn hash", true),
        (", B }", ", B, D }", true),
        ("x: u8", "x: u8, w: u8", true),
        ("pub y: u8,", "pub y: u8, w: u8", true),
        ("pub struct Plain", "#[non_exhaustive] pub struct Plain", true),
        ("#[derive(Clone)]", "", true),
        ("z: u8", "z: std::rc::Rc<u8>", true),
        ("fn choose() {}", "fn choose();", true),
        ("fn choose() {}", "fn choose() {} const ID: u8;", true),
        ("default = ['more']", "default = []", true),
        ("first() -> Self", "first() -> Opaque", true),
        ("where T: Clone", "where T: Copy", true),
        ("Post { fn send(to: u8)", "Post<A> { fn send(to: A)", true),
        ("Post { fn send(to: u8)", "Post<A = u16> { fn send(to: A)", true),
        ("Post { fn send(to: u8)", "Post<A = u8> { fn send(to: A)", false),
        ("first() -> Self", "first() -> Id", false),
        ("where u8: Copy", "where u8: Copy, u16: Copy", false),
        ("Id(u8);", "Id { slot: u8 }", false),
        ("(ticks: u32) -> u32 { ticks }", "(count: u32) -> u32 { count }", false),
        ("pub fn hash() {}", "pub const fn hash() {} pub fn save() {}", false),
        ("C,", "C, D", false),
        ("z: u8", "z: u8, w: u16", false),
        ("fn choose() {}", "fn choose() {} fn allow() {}", false),
    ] {
        let broken = listing::broken(released.iter().map(String::as_str), &listing_with(old, new));
        assert_eq!(!broken.is_empty(), is_a_break, "`{old}` made `{new}`: {broken:?}");
    }
}

#[test]
fn a_library_may_name_a_lower_ones_type_by_another_module_but_not_another_type() {
    for (own, lower) in [("thorp_tools", "thorp_core"), ("bevy_thorp", "thorp_tools")] {
        let line = |step, sink| format!("pub fn {own}::{step}(&mut impl {lower}::{sink})");
        let released = line("step", "event::Sink");
        let holds = |step, sink| {
            listing::broken([&*released].into_iter(), &[line(step, sink)].into()).is_empty()
        };
        assert!(holds("step", "event::sink::Sink"));
        assert!(!holds("step", "event::Queue") && !holds("moved::step", "event::Sink"));
    }
}
