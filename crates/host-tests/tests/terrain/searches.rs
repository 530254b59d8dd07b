//! Random maps, against a search over every tile.

use thorp_core::{
    terrain::{Area, GroundId},
    *,
};
use thorp_tests::{
    fixture::Fixture,
    fuzzing::{self, Dice},
    terrain::{Chart, Obstacles, Surface, distance},
};

use crate::{scene::*, village::*};

/// With their third, that is each sort of obstacle on each surface four times.
const SEEDS: u64 = 60;

struct Land {
    chart: Chart,
    surface: Surface,
    dice: Dice,
}

impl Land {
    /// Few sides are a multiple of eight tiles, or of one.
    fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed, 0);
        let tile_side = dice.pick(&[1, 1, 1, 2, 3, 7, 100]);
        let mut side = || {
            let tiles = dice.pick(&[1..=12, 13..=40, 30..=70, 30..=70].each_ref()).clone();
            let whole = dice.within(tiles) * (i32::from(tile_side) << 16);
            let any = dice.below(u32::from(tile_side) << 16) as i32;
            Num::from_bits(whole - dice.pick(&[0, 0, any, (i32::from(tile_side) << 16) - 1]))
        };
        let size = Point { x: side(), y: side() };
        let (obstacles, surface) =
            (Obstacles::ALL[seed as usize % 5], Surface::ALL[seed as usize % 4]);
        let chart = Chart::new(size, tile_side).landscaped(obstacles, surface, &mut dice);
        Self { chart, surface, dice }
    }

    fn tile_side(&self) -> f64 {
        self.chart.grid().tile_side().into()
    }

    /// The pace that covers so many tiles of grass in a tick.
    fn pace(&self, tiles: f64) -> Rate {
        Rate::from_bits((tiles * self.tile_side() * 2f64.powi(32)) as i64).min(Rate::MAX)
    }

    fn open_place(&mut self) -> Point {
        self.chart.random_open_place(&mut self.dice)
    }

    fn open_centre(&mut self) -> Point {
        let grid = self.chart.grid();
        grid.centre(grid.tile_at(self.open_place()))
    }

    /// Places that can be reached from `from`, with the least time to each. Half are near it.
    fn trips_from(
        &mut self,
        from: Point,
        count: usize,
        place: fn(&mut Self) -> Point,
    ) -> Vec<(Point, f64)> {
        let places = Vec::from_iter((0..8 * count).map(|_| place(self)));
        let times = self.chart.times_from(from);
        let mut trips =
            Vec::from_iter(places.into_iter().filter_map(|to| Some((to, times.to(to)?))));
        let far = trips.split_off(trips.len().saturating_sub(count / 2));
        trips.sort_by(|one, other| one.1.total_cmp(&other.1));
        trips.into_iter().take(count / 2).chain(far).collect()
    }
}

fn each_land(mut test: impl FnMut(Land)) {
    fuzzing::each_seed(fuzzing::seeds(SEEDS), |seed| test(Land::new(seed)));
}

/// The mean of some times, each against the least that it could be.
#[derive(Debug, Default)]
struct Mean {
    sum: f64,
    count: f64,
}

impl Mean {
    fn add(&mut self, time: f64, least: f64) {
        (self.sum, self.count) = (self.sum + time / least, self.count + 1.0);
    }

    #[track_caller]
    fn assert_at_most(&self, most: f64, what: &str) {
        println!("{what}: {:.3} of the least, over {}", self.sum / self.count, self.count);
        // A few seeds that were chosen to look into say nothing of the mean.
        assert!(self.count < 100.0 || self.sum <= most * self.count, "{what}: {self:?}");
    }
}

#[test]
fn reachability_is_that_of_a_plain_search() {
    each_land(|mut land| {
        let (world, ()): (Fixture, _) = village_on(&land.chart, |_| ());
        let (terrain, from) = (terrain_of(&world), land.open_place());
        land.chart.assert_regions_are(terrain);
        let times = land.chart.times_from(from);
        for _ in 0..100 {
            let to = land.chart.random_place(&mut land.dice);
            let has_way = times.to(to).is_some();
            assert_eq!([terrain.can_reach(from, to), terrain.can_reach(to, from)], [has_way; 2]);
            assert_eq!(terrain.walking_time(from, to, ONE_A_TICK).is_some(), has_way);
        }
    });
}

#[test]
fn entrances_are_those_of_a_look_at_every_tile() {
    each_land(|mut land| {
        // A sea, so that some places are too far out.
        let corners = [land.chart.random_place(&mut land.dice), land.chart.size()];
        let spared = land.open_place();
        land.chart.paint(GroundId::WATER, Area::Within(corners[0], corners[1]));
        land.chart.paint(GroundId::GRASS, Area::At(spared));
        let (world, ()): (Fixture, _) = village_on(&land.chart, |_| ());
        for _ in 0..40 {
            let site = land.chart.random_place(&mut land.dice);
            let entrance = terrain_of(&world).entrance(site);
            assert!(land.chart.is_entrance(site, entrance), "{entrance:?} for {site:?}");
        }
    });
}

#[test]
fn painted_map_has_the_regions_and_the_routes_of_one_that_was_built_so() {
    each_land(|mut land| {
        let (mut world, ()): (Fixture, _) = village_on(&land.chart, |_| ());
        let grounds = Vec::from_iter(terrain_of(&world).grounds().map(|(ground, _)| ground));
        for round in 1..=60 {
            let [from, far] = [(); 2].map(|()| land.chart.random_place(&mut land.dice));
            let line = land.dice.pick(&[Point { x: from.x, ..far }, Point { y: from.y, ..far }]);
            let [from, line] =
                [from, line].map(|end| land.chart.grid().centre(land.chart.grid().tile_at(end)));
            let area = match land.dice.below(20) {
                0 => Area::Within(from, far),
                1..8 => Area::Within(from, line),
                _ => Area::At(from),
            };
            let ground = land.dice.pick(&grounds);
            if world.try_as(Issuer::Admin, paint(ground, area)).is_ok() {
                land.chart.paint(ground, area);
            }
            if round % 15 > 0 {
                continue;
            }
            let (fresh, ()): (Fixture, _) = village_on(&land.chart, |_| ());
            assert_eq!(world.world.hash(), fresh.world.hash());
            land.chart.assert_regions_are(terrain_of(&world));
            for _ in 0..20 {
                let (from, to, pace) = (land.open_place(), land.open_place(), land.pace(0.001));
                let [painted, built] =
                    [&world, &fresh].map(|it| terrain_of(it).walking_time(from, to, pace));
                assert_eq!(painted, built, "from {from:?} to {to:?}");
            }
        }
    });
}

/// Sends a walker on each trip, and gives the ticks that each takes. Every move is checked.
fn walk_all(land: &Land, pace: Rate, from: Point, ends: &[Point], most_ticks: f64) -> Vec<f64> {
    let (mut world, walkers): (Fixture, Vec<_>) =
        village_on(&land.chart, |plan| ends.iter().map(|_| plan.walker_at(from, pace)).collect());
    for (&agent, &to) in walkers.iter().zip(ends) {
        world.command(go(agent, to));
    }
    let (mut places, mut ticks) = (vec![from; ends.len()], vec![0.0; ends.len()]);
    let mut world = world.world;
    for tick in 1..=most_ticks as u64 {
        if places == ends {
            break;
        }
        world.step(&mut ());
        for (((agent, from), &end), ticks) in
            world.view().agents().zip(&mut places).zip(ends).zip(&mut ticks)
        {
            let (from, to) = (std::mem::replace(from, agent.position()), agent.position());
            assert!(land.chart.allows_move(from, to), "a move from {from:?} to {to:?} at {pace:?}");
            assert_eq!(agent.order().is_none(), to == end, "at {to:?}, for {end:?} at {pace:?}");
            *ticks += f64::from(from != end);
        }
        if tick % 64 == 1 {
            assert_eq!(world.view().check(), Ok(()), "at {pace:?}");
        }
    }
    assert_eq!(places, ends, "from {from:?} at {pace:?}, after {most_ticks} ticks");
    ticks
}

#[test]
fn everyone_who_can_arrive_does_at_any_speed_and_touches_no_blocked_tile() {
    each_land(|mut land| {
        for tiles_a_tick in [0.2, 0.5, 1.0, 1.7, 9.0, 70.0, 30_000.0] {
            let (from, pace) = (land.open_place(), land.pace(tiles_a_tick));
            let mut trips = land.trips_from(from, 6, Land::open_place);
            trips.retain(|&(_, time)| time < 1000.0 * pace.to_f64());
            let longest = trips.iter().map(|&(_, time)| time).fold(0.0, f64::max);
            // The fastest make one move for each leg.
            let most_ticks =
                3.0 * longest / pace.to_f64() + land.chart.tiles().count() as f64 + 500.0;
            let ends = Vec::from_iter(trips.into_iter().map(|(to, _)| to));
            walk_all(&land, pace, from, &ends, most_ticks);
        }
    });
}

/// A move is then a few 65536ths long, and so is mostly rounding.
#[test]
fn crawlers_get_round_the_corners_that_they_start_and_end_at() {
    let map = Drawing::new("..#. #... ..## .#..");
    let land = Land { chart: map.chart, surface: Surface::Grass, dice: Dice::new(0, 0) };
    let steps = [-3, -1, 0, 2].map(Num::from_bits);
    let around = |corner: Point| {
        let places = steps
            .into_iter()
            .flat_map(|x| steps.map(|y| Point { x: corner.x + x, y: corner.y + y }));
        Vec::from_iter(places.filter(|&place| land.chart.is_open_at(place)))
    };
    for (corner, pace) in
        [(Point::new(1, 1), 3_001), (Point::new(2, 1), 997), (Point::new(2, 2), 1_499)]
    {
        let places = around(corner);
        for &from in places.iter().step_by(4) {
            walk_all(&land, Rate::ratio(1, pace), from, &places, 4.0 * f64::from(pace));
        }
    }
}

#[test]
fn walked_time_is_near_the_least_and_is_what_the_query_says() {
    let mut means = Surface::ALL.map(|_| Mean::default());
    each_land(|mut land| {
        if land.surface == Surface::Extremes {
            return;
        }
        let (world, ()): (Fixture, _) = village_on(&land.chart, |_| ());
        // From other places the plain search would make a detour to a centre, and be easy to beat.
        let (from, pace, tile) = (land.open_centre(), land.pace(0.125), land.tile_side());
        let (ends, least): (Vec<_>, Vec<_>) =
            land.trips_from(from, 16, Land::open_centre).into_iter().unzip();
        let walked = walk_all(&land, pace, from, &ends, 100_000.0);
        for ((to, least), ticks) in ends.into_iter().zip(least).zip(walked) {
            let time = ticks * pace.to_f64();
            let most = if land.surface == Surface::Grass { 1.1 } else { 1.35 };
            assert!(time <= most * least + tile, "{time} for {least}, from {from:?} to {to:?}");
            if least > 5.0 * tile {
                means[land.surface as usize].add(time, least);
            }
            let said = f64::from(terrain_of(&world).walking_time(from, to, pace).unwrap().0);
            // A move from a fast ground gets well into a slow one at the old speed.
            let slack = if land.surface == Surface::Patchwork {
                0.2 * ticks + 40.0
            } else {
                0.1 * ticks + 16.0
            };
            assert!((said - ticks).abs() <= slack, "{said} said, and {ticks} taken");
        }
    });
    means[Surface::Grass as usize].assert_at_most(0.98, "on grass");
    means[Surface::RoadsAndMud as usize].assert_at_most(1.03, "with roads and mud");
    means[Surface::Patchwork as usize].assert_at_most(1.03, "with other grounds");
}

#[test]
fn node_that_is_chosen_is_nearly_the_nearest_by_walking() {
    let mut mean = Mean::default();
    each_land(|mut land| {
        if land.surface == Surface::Extremes {
            return;
        }
        let sites = [(); 8].map(|()| land.chart.random_place(&mut land.dice));
        let starts = [(); 6].map(|()| land.open_place());
        let (mut world, cutters): (Fixture, _) = village_on(&land.chart, |plan| {
            plan.ranges(0);
            for site in sites {
                plan.build.node(site, WOOD, units(1000).workers(6)).unwrap();
            }
            starts.map(|at| (plan.barn_at(at), plan.cutter_at(at)).1)
        });
        world.run(1);
        for (cutter, start) in cutters.into_iter().zip(starts) {
            let times = land.chart.times_from(start);
            let time_to =
                |site: Point| terrain_of(&world).entrance(site).and_then(|to| times.to(to));
            let least = sites.into_iter().filter_map(time_to).reduce(f64::min);
            let chosen = world.agent(cutter).node().map(|node| world.node(node).position());
            assert_eq!(chosen.and_then(time_to).is_some(), least.is_some(), "from {start:?}");
            let Some((chosen, least)) = chosen.zip(least) else { continue };
            let time = time_to(chosen).unwrap();
            assert!(
                time <= 1.25 * least + 3.0 * land.tile_side(),
                "{time} for {least}, from {start:?}"
            );
            if distance(start, chosen) > 3.0 * land.tile_side() {
                mean.add(time, least);
            }
        }
    });
    mean.assert_at_most(1.01, "to the node that is chosen");
}
