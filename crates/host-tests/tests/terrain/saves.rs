//! Terrain in a snapshot: bytes that are not what was saved, and how two maps differ.

use std::ops::Range;

use thorp_core::{
    terrain::{Area, GroundId, Tile},
    *,
};
use thorp_tests::{
    fixture::Fixture,
    fuzzing::{self, CommandFuzzer, read_everything},
    terrain::Chart,
};
use twox_hash::XxHash32;

use crate::{scene::*, village::*};

/// One agent is on a route with bends, one waits for its own, and one stands.
fn busy() -> HeapWorld {
    let map = Drawing::new(GATE);
    let (mut world, ()) = map.village(|plan| {
        plan.build.work_per_tick(Some(1)).unwrap();
        plan.build.paint(GroundId::ROAD, Area::Within(centre(10, 4), centre(17, 4))).unwrap();
        plan.build.node(map['t'], WOOD, units(100).workers(2)).unwrap();
        plan.barn_at(map['s']);
        (0..3).for_each(|_| _ = plan.cutter_at(map['a']));
    });
    world.run(1);
    let reasons = Vec::from_iter(world.world.view().agents().map(|agent| agent.reason()));
    assert_eq!(reasons[..2], [Reason::GoingToWork, terrain::Reason::AwaitingRoute.into()]);
    world.world
}

/// Where the contents of a section lie.
fn section(tag: &[u8; 4], bytes: &[u8]) -> Range<usize> {
    let mut start = 20;
    loop {
        let end = start + u32::from_le_bytes(bytes[start - 4..start].try_into().unwrap()) as usize;
        if bytes[start - 8..].starts_with(tag) {
            return start..end;
        }
        start = end + 8;
    }
}

fn forged(bytes: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    change(&mut bytes);
    let (front, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = XxHash32::oneshot(0, front).to_le_bytes();
    bytes
}

#[test]
fn tiles_take_half_a_byte_each_and_a_world_without_terrain_has_no_trace_of_it() {
    let (world, ()): (Fixture, _) = village_on(&Chart::new(Point::new(64, 32), 1), |_| ());
    assert_eq!(section(b"TILE", &saved(world.world.view())).len(), 64 * 32 / 2);

    let ((field, _), mut roomy) = (trio::<Standard>(), busy());
    roomy.copy_from(&field.world).unwrap();
    assert_eq!(saved(roomy.view()), saved(field.world.view()));
}

#[test]
fn any_change_to_the_tiles_is_refused_though_the_checksum_is_right() {
    let genuine = saved(busy().view());
    let mut world = busy();
    for (at, bit) in section(b"TILE", &genuine).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
        let outcome = world.load(&forged(&genuine, |bytes| bytes[at] ^= 1 << bit));
        assert!(
            matches!(outcome, Err(LoadError::Impossible(_))),
            "bit {bit} of byte {at}: {outcome:?}"
        );
    }
}

#[test]
fn section_of_terrain_that_is_left_out_or_cut_short_is_refused() {
    let genuine = saved(busy().view());
    for tag in [b"EXTN", b"TERR", b"TILE"] {
        let Range { start, end } = section(tag, &genuine);
        let left_out = forged(&genuine, |bytes| drop(bytes.drain(start - 8..end)));
        let cut = forged(&genuine, |bytes| {
            bytes.drain(end - 4..end);
            bytes[start - 4..start].copy_from_slice(&((end - start - 4) as u32).to_le_bytes());
        });
        assert!(busy().load(&left_out).is_err() && busy().load(&cut).is_err(), "{tag:?}");
    }
}

#[test]
fn agent_that_is_saved_inside_a_wall_is_refused_by_name() {
    let map = Drawing::new("a.W");
    let (mut world, agent) = map.village(|plan| plan.agent_at(map['a'], IDLER));
    let genuine = saved(world.world.view());
    let [here, there] = ['a', 'W'].map(|it| map[it].x.to_bits().to_le_bytes());
    let agents = section(b"AGNT", &genuine);
    let at =
        agents.start + genuine[agents].windows(8).position(|it| it == [here; 2].concat()).unwrap();
    let outcome =
        world.world.load(&forged(&genuine, |bytes| bytes[at..at + 4].copy_from_slice(&there)));
    let Err(LoadError::Impossible(violation)) = outcome else { panic!("{outcome:?}") };
    let expected = (Some(agent.into()), Some(terrain::Invariant::OpenGround.into()));
    assert_eq!((violation.thing, violation.of_extension), expected);
}

#[test]
fn any_byte_of_the_layout_the_routes_or_the_agents_changed_is_refused_or_runs_soundly() {
    let genuine = saved(busy().view());
    let mut world: HeapWorld = HeapWorld::with_capacity(
        fuzzing::capacity().with(Table::Kinds, 8).with(Table::Jobs, 8).with(Table::OwnStats, 64),
    )
    .unwrap();
    world.load(&genuine).unwrap();
    let (mut loaded, mut refused) = (0, 0);
    let changes: [fn(u8) -> u8; 4] = [|it| it ^ 1, |it| it ^ 2, |it| it ^ 0x80, |it| !it];
    let places = [b"EXTN", b"TERR", b"AGNT"].into_iter().flat_map(|tag| section(tag, &genuine));
    for (at, change) in places.flat_map(|at| changes.map(|change| (at, change))) {
        if world.load(&forged(&genuine, |bytes| bytes[at] = change(bytes[at]))).is_err() {
            refused += 1;
            continue;
        }
        loaded += 1;
        read_everything(world.view());
        let (chart, fuzzer) = (Chart::of(world.view()).unwrap(), CommandFuzzer::new(at as u64));
        for _ in 0..12 {
            let before = Vec::from_iter(world.view().agents().map(|agent| agent.position()));
            world.step(&mut ());
            for (from, agent) in before.into_iter().zip(world.view().agents()) {
                assert!(chart.allows_move(from, agent.position()), "with byte {at} changed");
            }
        }
        for (issuer, command) in fuzzer.commands(world.view()) {
            _ = world.apply(issuer, command, &mut ());
        }
        assert_eq!(world.view().check(), Ok(()), "with byte {at} changed");
    }
    assert!(loaded > 100 && refused > 100, "{loaded} loaded, {refused} refused");
}

fn differences(one: &Fixture, other: &Fixture) -> Vec<(Subject, String)> {
    let mut all = Vec::new();
    one.world.view().diff(&other.world.view(), |difference| {
        let (field, [own, other]) = (difference.field(), difference.values());
        all.push((difference.subject(), format!("{field} {own} {other}")));
    });
    all
}

#[test]
fn diff_names_each_tile_that_differs_with_both_grounds() {
    let (world, map, _) = beyond_the_gate::<Standard>();
    let mut other = world.clone();
    assert_eq!(differences(&world, &other), []);
    other.command(paint(GroundId::ROAD, Area::Within(centre(8, 5), map['g'])));
    let mut tiles = differences(&world, &other);
    tiles.retain(|(subject, _)| matches!(subject, Subject::Tile(_)));
    let expected = [(5, "ground wall road"), (6, "ground grass road")];
    assert_eq!(
        tiles,
        expected.map(|(row, text)| (Subject::Tile(Tile::new(8, row)), text.to_owned()))
    );
}

#[test]
fn diff_finds_worlds_with_other_sizes_speeds_or_no_map_to_differ() {
    let grass = |width| Chart::new(Point::new(width, 256), 16);
    let mut icy = grass(256);
    icy.set_speed(GroundId::MUD, 3.into());
    let maps = [grass(256), grass(100), icy].map(|chart| village_on(&chart, |_| ()).0);
    let worlds = Vec::from_iter(maps.into_iter().chain([village(|_| ()).0]));
    for (one, other) in (0..4).flat_map(|one| (0..4).map(move |other| (one, other))) {
        assert_eq!(
            differences(&worlds[one], &worlds[other]).is_empty(),
            one == other,
            "{one}, {other}"
        );
    }
}

#[test]
fn no_snapshot_has_one_who_waits_for_its_route_at_work() {
    let (mut world, mut refused) = (busy(), 0);
    let bytes = saved(world.view());
    for at in section(b"AGNT", &bytes).filter(|&at| bytes[at] == Phase::Assigned as u8) {
        refused +=
            u32::from(world.load(&forged(&bytes, |it| it[at] = Phase::Gathering as u8)).is_err());
        assert!(world.view().agents().all(|agent| agent.phase() != Phase::Gathering), "byte {at}");
    }
    assert!(refused >= 2);
}
