//! The grid, the builder's calls and their errors, and the room that terrain takes.

use thorp_core::{
    extension::{Extended, Extension},
    terrain::{Area, Grid, GroundId, TerrainStorage, Tile, chunks},
    *,
};
use thorp_tests::{
    fixture::{self, TIME, num, setup},
    terrain::Chart,
};

use crate::scene::*;

const ICE: GroundId = GroundId::from_index(7).unwrap();

fn empty(columns: u16, rows: u16) -> HeapWorld {
    HeapWorld::with_capacity(fixture::capacity().with_terrain(columns, rows)).unwrap()
}

fn meadow() -> Setup {
    setup().size(Point::new(10, 10)).with_terrain(1)
}

#[test]
fn tile_covers_its_near_edges_and_the_last_also_the_far_ones() {
    let grid = Grid::new(Point::new(9, num("6.5")), 3).unwrap();
    assert_eq!((grid.columns(), grid.rows()), (3, 3));
    let just_under = |units: i16| Num::whole(units) - Num::DELTA;
    let columns = [Num::ZERO, just_under(3), 3.into(), just_under(6), 6.into(), 9.into()]
        .map(|x| grid.tile_at(Point::new(x, 0)).column);
    assert_eq!(columns, [0, 0, 1, 1, 2, 2]);
    assert_eq!(grid.centre(Tile::new(1, 2)), Point::new(num("4.5"), num("6.25")));
    let area = Area::Within(Point::new(9, num("6.25")), Point::new(4, 5));
    assert!(grid.tiles(area).eq([Tile::new(1, 2), Tile::new(2, 2)]));
}

#[test]
fn map_has_up_to_4096_tiles_a_side_and_a_tile_at_least_one_unit() {
    let mut world = empty(4096, 1);
    let mut build =
        |width: Num, side| world.build(setup().size(Point::new(width, 1)).with_terrain(side)).err();
    assert_eq!(build(4096.into(), 1), None);
    assert_eq!(build(Num::whole(4096) + Num::DELTA, 1), Some(BuildError::TileSide));
    assert_eq!(build(8192.into(), 2), None);
    assert_eq!(build(10.into(), u16::MAX), None);
    assert_eq!(build(10.into(), 0), Some(BuildError::TileSide));
}

#[test]
fn new_map_is_all_grass_with_the_built_in_grounds() {
    let mut world = empty(10, 10);
    world.build(meadow()).unwrap();
    assert_eq!(Chart::of(world.view()), Some(Chart::new(Point::new(10, 10), 1)));
    assert_eq!(world.view().terrain().unwrap().grounds().count(), GroundId::BUILT_IN.len());
    world.build(setup()).unwrap();
    assert!(world.view().terrain().is_none());
}

#[test]
fn builder_refuses_with_the_cause_and_leaves_the_world_as_it_was() {
    type Call = fn(&mut Builder<'_, Heap>) -> Result<(), BuildError>;
    let everywhere = || Area::Within(Point::new(0, 0), Point::new(10, 10));
    let refused = BuildError::Refused;
    let cases: [(Call, BuildError); 9] = [
        (|build| build.ground(ICE, -Num::DELTA), BuildError::GroundSpeed),
        (|build| build.ground(ICE, GroundId::SLOWEST - Num::DELTA), BuildError::GroundSpeed),
        (|build| build.ground(ICE, GroundId::FASTEST + Num::DELTA), BuildError::GroundSpeed),
        (|build| build.ground(GroundId::GRASS, 0), refused(Refusal::NoOpenTile)),
        (|build| build.map(|_| GroundId::WATER), refused(Refusal::NoOpenTile)),
        (
            |build| build.map(|tile| if tile.row == 9 { ICE } else { GroundId::ROAD }),
            refused(Refusal::UnknownGround),
        ),
        (|build| build.paint(ICE, Area::At(centre(1, 1))), refused(Refusal::UnknownGround)),
        (
            |build| build.paint(GroundId::MUD, Area::At(centre(10, 1))),
            refused(Refusal::OutsideWorld),
        ),
        (
            |build| {
                build.agent(centre(0, 0), AgentSpec::new(KindId::from_index(0).unwrap())).map(drop)
            },
            refused(Refusal::Blocked),
        ),
    ];
    let hash_after = |call: &dyn Fn(&mut Builder<'_, Heap>)| {
        let mut world = empty(10, 10);
        let mut build = world.build(meadow()).unwrap();
        build.kind(Kind::new(TIME)).unwrap();
        build.paint(GroundId::WALL, Area::At(centre(0, 0))).unwrap();
        call(&mut build);
        assert_eq!(world.view().check(), Ok(()));
        world.hash()
    };
    let untouched = hash_after(&|_| ());
    for (call, error) in cases {
        assert_eq!(
            hash_after(&|build| assert_eq!(call(build), Err(error))),
            untouched,
            "{error:?}"
        );
    }
    let after_two_more = hash_after(&|build| {
        assert_eq!(build.paint(GroundId::WALL, everywhere()), Err(refused(Refusal::NoOpenTile)));
        assert!(matches!(
            build.work_per_tick(Some(0)),
            Err(BuildError::Refused(Refusal::Value(_)))
        ));
    });
    assert_eq!(after_two_more, untouched);
}

#[test]
fn calls_for_terrain_are_refused_in_a_world_without_it() {
    let mut world = empty(10, 10);
    let mut build = world.build(setup()).unwrap();
    let outcomes = [
        build.ground(ICE, 2),
        build.map(|_| GroundId::ROAD),
        build.paint(GroundId::ROAD, Area::At(centre(1, 1))),
        build.work_per_tick(Some(9)),
    ];
    assert_eq!(outcomes, [Err(Refusal::NoExtension(Extension::Terrain).into()); 4]);
}

#[test]
fn built_in_grounds_can_be_given_other_speeds() {
    let map = Drawing::new("a~~~=b");
    let (world, agent) = map.village(|plan| {
        let agent = plan.agent_at(centre(4, 0), crate::village::IDLER);
        plan.build.ground(GroundId::WATER, num("0.25")).unwrap();
        assert!(plan.build.terrain().unwrap().can_reach(map['a'], map['b']));
        plan.build.ground(GroundId::ROAD, 0).unwrap();
        agent
    });
    assert!(!terrain_of(&world).can_reach(map['a'], map['b']));
    assert!(terrain_of(&world).is_open(world.agent(agent).position()));
}

#[test]
fn storage_without_room_for_the_map_refuses_it_and_says_what_it_needs() {
    let lacking = |error: Option<BuildError>| match error {
        Some(BuildError::Extension(shortage)) => shortage.to_string(),
        other => panic!("{other:?}"),
    };
    let mut plain: HeapWorld = HeapWorld::with_capacity(fixture::capacity()).unwrap();
    assert!(lacking(plain.build(meadow()).err()).contains("`terrain`"));
    assert!(lacking(empty(8, 24).build(meadow()).err()).contains("4 chunks"));
    // Only the number of chunks counts, and not how they lie.
    assert!(empty(32, 8).build(meadow()).is_ok());
}

type Fixed<const AGENTS: usize, const CHUNKS: usize> =
    World<Extended<Heapless<AGENTS, 8, 8>, TerrainStorage<AGENTS, CHUNKS>>>;

#[test]
fn fixed_storage_takes_the_bytes_that_its_capacity_says() {
    fn check<const AGENTS: usize, const CHUNKS: usize>() {
        let bytes = Fixed::<AGENTS, CHUNKS>::extended().capacity().bytes();
        assert_eq!(size_of::<Fixed<AGENTS, CHUNKS>>() as u64, bytes, "{AGENTS} on {CHUNKS}");
    }
    check::<1, 1>();
    check::<7, 3>();
    check::<600, { chunks(64, 64) }>();
}

#[test]
fn terrain_takes_at_most_5_bytes_a_tile_and_40_an_agent() {
    let extra = |agents: u32, side: u16| {
        let plain = Capacity::new().with(Table::Agents, agents);
        plain.with_terrain(side, side).bytes() - plain.bytes()
    };
    assert!(extra(0, 512) - extra(0, 256) <= 5 * (512 * 512 - 256 * 256));
    assert!(extra(2000, 8) - extra(1000, 8) <= 40 * 1000);
}

#[test]
fn fixed_storage_with_routes_for_fewer_agents_takes_only_so_many() {
    let mut world = World::<Extended<Heapless<8, 8, 8>, TerrainStorage<4, 4>>>::extended();
    let setup = |agents| {
        Setup::new(TIME, Limits::new(agents, 1, 1)).size(Point::new(10, 10)).with_terrain(1)
    };
    assert_eq!(world.build(setup(5)).err(), Some(BuildError::StorageTooSmall(Table::Agents)));
    assert!(world.build(setup(4)).is_ok());
}
