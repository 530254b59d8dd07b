//! The tutorial in `docs/game.md`. Its code is the files beside this one, which are compiled here.

#![allow(dead_code, unreachable_pub, reason = "they are a library and three programs")]

use thorp_core::{Command, Issuer};

mod shrine {
    include!("lib.rs");
}

macro_rules! programs {
    ($($name:ident $file:literal)*) => {$(
        mod $name {
            use super::shrine;
            include!($file);
        }
    )*};
}
programs!(tools "tools.rs" viewer "viewer.rs" game "main.rs");

#[test]
fn the_manual_has_just_this_code() {
    let manual = include_str!("../../../../../docs/game.md");
    let blocks = |language| {
        manual.split(language).skip(1).map(|rest: &'static str| rest.split("```").next().unwrap())
    };
    let code = [
        include_str!("lib.rs"),
        include_str!("tools.rs"),
        include_str!("viewer.rs"),
        include_str!("main.rs"),
    ];
    assert_eq!(Vec::from_iter(blocks("```rust\n")), code);
    assert!(blocks("```toml\n").any(|it| it == include_str!("shrine.toml")));
}

#[test]
fn flowers_buy_a_holiday_on_which_the_monks_sleep() {
    let scenario = shrine::LOADER.parse("shrine.toml", include_str!("shrine.toml"), &[]).unwrap();
    assert_eq!(scenario.warnings(), []);
    let mut run = scenario.start();
    let sleepers_after = |run: &mut thorp_tools::Run, ticks| {
        run.apply(Issuer::Player(0), Command::Custom { tag: shrine::HOLIDAY, value: 0 }, &mut ())
            .unwrap();
        (0..ticks).for_each(|_| run.step(&mut ()));
        run.world().view().agents().filter(|it| it.is_asleep()).count()
    };
    assert_eq!([1, 600, 200, 201].map(|ticks| sleepers_after(&mut run, ticks)), [0, 0, 3, 0]);
}
