//! Scenarios as assets.

use std::{
    fs, thread,
    time::{Duration, Instant},
};

use bevy_app::TaskPoolPlugin;
use bevy_asset::{AssetPlugin, AssetServer};
use bevy_thorp::*;
use serde::{Deserialize, Serialize};
use thorp_core::{AgentId, Game, Standard};
use thorp_tools::Loader;

use crate::harness::{Harness, Heard, TEXT};

#[derive(Clone, Serialize, Deserialize)]
struct Tale {
    hero: AgentId,
}

impl Game for Tale {
    const NAME: &str = "tale";
    type Policy = Standard;
}

/// Bevy loads on other threads. Only a hang takes a minute.
fn wait_until(app: &mut Harness, is_done: impl Fn(&Heard) -> bool) {
    let began = Instant::now();
    while !is_done(app.heard()) {
        assert!(began.elapsed() < Duration::from_secs(60), "{:?}", app.heard().problems);
        thread::sleep(Duration::from_millis(2));
        app.frames(1);
    }
}

#[test]
fn it_starts_when_loaded_and_again_when_changed_and_a_mistake_leaves_the_world() {
    let folder = tempfile::tempdir().unwrap();
    let write = |hero: &str| {
        let text = format!("\u{feff}game.hero = '{hero}'\r\nterrain.file = 'map.txt'{TEXT}");
        fs::write(folder.path().join("tale.toml"), text).unwrap();
    };
    fs::write(folder.path().join("map.txt"), format!("{}\n", ".".repeat(32)).repeat(32)).unwrap();
    write("ada");
    let (file_path, watch_for_changes_override) =
        (folder.path().display().to_string(), Some(false));
    let mut app = Harness::with((
        TaskPoolPlugin::default(),
        AssetPlugin { file_path, watch_for_changes_override, ..AssetPlugin::default() },
        ThorpPlugin::asset("tale.toml").with_loader(Loader::of::<Tale>()),
    ));
    let hero = |app: &Harness| {
        app.thorp().names().of(app.thorp().game::<Tale>().unwrap().hero).into_owned()
    };
    wait_until(&mut app, |heard| heard.starts == 1);
    app.assert_in_step();
    assert_eq!(hero(&app), "ada");

    write("bob");
    app.0.world().resource::<AssetServer>().reload("tale.toml");
    wait_until(&mut app, |heard| !heard.problems.is_empty());
    assert!(
        app.heard().problems[0].contains("tale.toml:1: game.hero: "),
        "{:?}",
        app.heard().problems
    );
    assert_eq!((app.heard().starts, hero(&app)), (1, "ada".into()));

    write("bo");
    app.0.world().resource::<AssetServer>().reload("tale.toml");
    wait_until(&mut app, |heard| heard.starts == 2);
    assert_eq!(hero(&app), "bo");
}
