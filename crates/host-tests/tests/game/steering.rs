//! `steer`: an order to keep going.

use thorp_core::{Meter, Motion, Order, Point, Reason};
use thorp_tools::Run;

use crate::orchard::{agent, give, plain, save, wait};

const HERO: &str = "
size = [64, 64]
kinds.hero = { autonomous = false, stamina = {}, movement = { walk = '5/s', run = '10/s' } }
agents = [{ name = 'hero', kind = 'hero', at = [10, 10] }]
";
const WALL: &str =
    "terrain = { tile = 1, areas = [{ ground = 'wall', within = [[20, 0], [21, 30]] }] }";

fn steered(land: &str, keys: &str) -> Run {
    let mut run = plain(&format!("{HERO}{land}"));
    steer(&mut run, keys);
    run
}

fn steer(run: &mut Run, keys: &str) {
    give(run, &format!("do = 'steer', agent = 'hero', player = 0, direction = {keys}")).unwrap();
}

#[track_caller]
fn assert_near(run: &mut Run, ticks: u32, expected: [f32; 2]) {
    wait(run, ticks);
    let Point { x, y } = agent(run, "hero").position();
    let off = (x.to_f32() - expected[0]).hypot(y.to_f32() - expected[1]);
    assert!(off < 0.1, "it is at {x}, {y}");
}

#[test]
fn it_goes_at_its_speed_whatever_the_length_of_the_direction() {
    for land in ["", "[terrain]"] {
        for keys in ["[3, 4]", "[0.03, 0.04]", "[15000, 20000]"] {
            assert_near(&mut steered(land, keys), 20, [16.0, 18.0]);
        }
        assert_near(&mut steered(land, "[32767, 32767]"), 20, [17.07, 17.07]);
        assert_near(&mut steered(land, "[0.00002, 0.00002]"), 20, [17.07, 17.07]);
    }
    let road = "terrain.areas = [{ ground = 'road', within = [[0, 0], [64, 64]] }]\ngrounds.road.speed = 2";
    assert_near(&mut steered(road, "[1, 0]"), 20, [30.0, 10.0]);
}

#[test]
fn it_runs_on_its_stamina() {
    let mut run = steered("", "[1, 0], run = true");
    assert_near(&mut run, 20, [30.0, 10.0]);
    let hero = agent(&run, "hero");
    assert!(
        hero.motion() == Motion::Running && hero.meter(Meter::Stamina) < hero.max(Meter::Stamina)
    );
}

#[test]
fn a_direction_of_zero_ends_the_order() {
    let mut run = steered("", "[0, 1]");
    assert_near(&mut run, 4, [10.0, 12.0]);
    assert_eq!(
        agent(&run, "hero").order(),
        Some(Order::Steer { direction: Point::whole(0, 1), run: false })
    );
    steer(&mut run, "[0, 0]");
    assert_near(&mut run, 4, [10.0, 12.0]);
    assert_eq!(agent(&run, "hero").reason(), Reason::NotAutonomous);
}

#[test]
fn it_slides_along_the_edge_of_the_world_into_the_corner() {
    let mut run = steered("", "[-4, 3]");
    assert_near(&mut run, 50, [0.0, 25.0]);
    assert_near(&mut run, 200, [0.0, 64.0]);
    assert_eq!(
        (agent(&run, "hero").motion(), agent(&run, "hero").reason()),
        (Motion::Idle, Reason::Ordered)
    );
}

#[test]
fn it_slides_along_a_wall_and_goes_on_past_its_end() {
    let mut run = steered(WALL, "[4, 3]");
    wait(&mut run, 50);
    let Point { x, y } = agent(&run, "hero").position();
    assert!((19.5..20.0).contains(&x.to_f32()) && (y.to_f32() - 25.0).abs() < 0.1, "{x}, {y}");
    wait(&mut run, 50);
    assert!(agent(&run, "hero").position().x.to_f32() > 30.0);
}

#[test]
fn it_stands_against_a_wall_until_that_is_gone_also_after_a_load() {
    let mut run = steered(WALL, "[1, 0]");
    assert_near(&mut run, 40, [19.95, 10.0]);
    assert_eq!(agent(&run, "hero").motion(), Motion::Idle);
    run = Run::from_save(&save(&run)).unwrap();
    give(&mut run, "do = 'paint', ground = 'grass', within = [[20, 0], [21, 30]]").unwrap();
    assert_near(&mut run, 10, [24.95, 10.0]);
}

#[test]
fn a_prudent_villager_rests_and_eats_on_the_way() {
    let mut run = plain(
        "size = [4000, 16]
        rules.conduct = 'prudent'
        items.nut.food.satiation = 50
        kinds.hero = { energy.cost.walking = '4/s', health = {}, satiation.rate = '-1/s', movement = {} }
        agents = [{ name = 'hero', kind = 'hero', at = [1, 8] }]
        nodes = [{ item = 'nut', amount = 9, count = 200, within = [[0, 0], [4000, 16]] }]",
    );
    steer(&mut run, "[1, 0]");
    wait(&mut run, 6000);
    let hero = agent(&run, "hero");
    assert!(hero.is_alive() && hero.position().x.to_f32() > 500.0, "{hero:?}");
    assert!(matches!(hero.order(), Some(Order::Steer { .. })));
}
