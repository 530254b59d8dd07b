//! Entities come and go with their things, and move smoothly.

use bevy_ecs::system::Command as _;
use bevy_math::Vec3;
use bevy_thorp::*;
use bevy_transform::components::Transform;
use thorp_core::{Command, Issuer, Point, Tick};

use crate::harness::{Harness, TEXT, start};

#[test]
fn each_thing_has_an_entity_at_its_place_in_either_plane() {
    let mut app = Harness::of(TEXT);
    app.assert_in_step();
    let places =
        [Vec3::new(10.0, -20.0, 0.0), Vec3::new(3.0, -4.0, 0.0), Vec3::new(5.0, -6.0, 0.0)];
    assert_eq!(["ada", "vein", "shed"].map(|it| app.place(it)), places);

    let app = Harness::with(ThorpPlugin::run(start(TEXT)).with_plane(ThorpPlane::XZ));
    assert_eq!(app.place("ada"), Vec3::new(10.0, 0.0, 20.0));
    for plane in [ThorpPlane::XY, ThorpPlane::XZ] {
        assert_eq!(plane.to_thorp(plane.to_bevy(Point::whole(3, 9))), Point::whole(3, 9));
    }
}

#[test]
fn a_walker_moves_as_far_in_each_frame_and_keeps_its_depth() {
    let mut app = Harness::of(TEXT);
    let (agent, entity) = (app.thorp().names().agent("ada").unwrap(), app.entity("ada").unwrap());
    app.0.world_mut().get_mut::<Transform>(entity).unwrap().translation.z = 5.0;
    app.give(ThorpCommand::new(Command::Steer {
        agent,
        direction: Point::whole(1, 0),
        run: false,
    }));
    app.frames(1);
    for _ in 0..40 {
        let before = app.place("ada");
        app.frames(1);
        assert!(
            (app.place("ada") - before).abs_diff_eq(Vec3::new(0.25, 0.0, 0.0), 1e-3),
            "{before}"
        );
    }
    assert_eq!(app.place("ada").z, 5.0);

    app.give(ThorpCommand::by(Issuer::Admin, Command::Place { agent, at: Point::whole(90, 90) }));
    app.frames(1);
    assert_eq!(app.place("ada").y, -90.0, "a jump is not shown as a walk");
}

#[test]
fn they_follow_spawns_and_removals_and_rewinds_over_those() {
    let script = "commands = [
        { tick = 2, do = 'spawn-agent', kind = 'mule', at = [2, 2], name = 'mule' },
        { tick = 3, do = 'remove', agent = 'ada' },
        { tick = 3, do = 'remove', node = 'vein' },
        { tick = 5, do = 'spawn-node', item = 'ore', at = [9, 9], amount = 1 },
        { tick = 6, do = 'remove', store = 'shed' },
    ]";
    let mut app = Harness::of(&format!("{TEXT}{script}"));
    let bo = app.entity("bo");
    for _ in 0..40 {
        app.frames(1);
        app.assert_in_step();
    }
    assert_eq!(["ada", "mule"].map(|it| app.entity(it).is_some()), [false, true]);
    for tick in [3, 0, 8] {
        app.thorp_mut().rewind_to(Tick(tick)).unwrap();
        app.frames(1);
        app.assert_in_step();
    }
    assert_eq!(app.entity("bo"), bo);
}

#[test]
fn another_thing_with_the_same_id_gets_another_entity() {
    let mut app = Harness::of(TEXT);
    app.frames(8);
    app.spawn("mule");
    app.frames(8);
    let mule = app.entity("agent #2.0").unwrap();
    app.thorp_mut().rewind_to(Tick(1)).unwrap();
    app.spawn("hero");
    app.frames(1);
    assert!(
        app.entity("agent #2.0").is_some_and(|it| it != mule)
            && app.0.world().get_entity(mule).is_err()
    );
}

#[test]
fn a_load_replaces_them_all() {
    let mut app = Harness::of(TEXT);
    let ada = app.entity("ada").unwrap();
    Start::from(start(&TEXT.replace("ada", "eve").replace("vein", "seam")))
        .apply(app.0.world_mut());
    app.frames(1);
    app.assert_in_step();
    assert!(app.0.world().get_entity(ada).is_err() && app.heard().starts == 2);
}
