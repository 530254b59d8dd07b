//! The worlds of the budgets, played on the host: they must be what the budgets say they are.

use std::fs;

use thorp_core::{
    Activity, Agent, Capacity, Command, Event, EventKind, Point, Table,
    terrain::{self, Area, GroundId, Tile},
};
use thorp_tests::{cross, terrain::Chart};
use thorp_tools::{Loader, Override, Run, Scenario, report::Census};

pub(crate) const HAMLET: &str = "crates/firmware/hamlet.toml";
pub(crate) const TOWN: &str = "crates/host-tests/tests/firmware/town.toml";
pub(crate) const YARD: &str = "crates/host-tests/tests/firmware/yard.toml";
pub(crate) const BOROUGH: &str = "crates/host-tests/tests/firmware/borough.toml";

/// The measured stretch, from the first tick: ten minutes of game time.
pub(crate) const STRETCH_TICKS: u64 = 6_000;

pub(crate) fn scenario(path: &str) -> Scenario {
    Scenario::open(cross::repository().join(path), &[]).unwrap()
}

/// The measured stretch, as the host plays it.
pub(crate) struct Stretch {
    /// A save.
    pub(crate) start: Vec<u8>,
    pub(crate) end: Run,
    pub(crate) loader: Loader,
    /// Of all agents and ticks. Walking to and from work does not count.
    pub(crate) percent_working: u64,
}

impl Stretch {
    /// Checks that at least half of the agents work, and that all three systems do.
    pub(crate) fn of(path: &str) -> Self {
        let (stretch, seen) = Self::play(scenario(path), Loader::new());
        assert_eq!(seen, [true; 4], "{path}: harvests, meals, buffs and deliveries");
        assert!(stretch.percent_working >= 50, "{path}: only {}% work", stretch.percent_working);
        stretch
    }

    /// The yard has no buffs, and its few agents mostly walk.
    pub(crate) fn of_the_yard() -> Self {
        let (stretch, seen) = Self::play(scenario(YARD), Loader::new());
        assert_eq!(seen, [true, true, false, true], "harvests, meals and deliveries");
        stretch
    }

    /// What the chip is given after it. With terrain that is a painting, which takes more stack than
    /// other commands.
    pub(crate) fn last_command(&self) -> Command {
        let area = Area::Within(Point::whole(6, 2), Point::whole(12, 6));
        match self.end.world().view().terrain() {
            Some(_) => terrain::Command::Paint { ground: GroundId::WALL, area }.into(),
            None => Command::Custom { tag: 0, value: 0 },
        }
    }

    /// Also tells whether there were harvests, meals, buffs and deliveries.
    pub(crate) fn play(scenario: Scenario, loader: Loader) -> (Self, [bool; 4]) {
        let (mut run, mut start) = (scenario.start(), Vec::new());
        run.save(&mut start).unwrap();
        let (mut working, mut all, mut seen) = (0, 0, [false; 4]);
        for _ in 0..STRETCH_TICKS {
            run.step(&mut |event: Event| match event.kind {
                EventKind::Harvested { .. } => seen[0] = true,
                EventKind::Ate { .. } => seen[1] = true,
                EventKind::BuffEnded { .. } => seen[2] = true,
                EventKind::JobDelivered { .. } => seen[3] = true,
                _ => {}
            });
            let world = run.world().view();
            let is_working = |agent: &Agent| agent.activity() == Some(Activity::Working);
            working += world.agents().filter(is_working).count() as u64;
            all += u64::from(world.agent_slots());
        }
        (Self { start, end: run, loader, percent_working: 100 * working / all }, seen)
    }
}

#[test]
fn each_has_the_villages_rules_and_the_sizes_of_the_budgets() {
    for (path, sizes) in [(HAMLET, [32, 16, 2]), (TOWN, [1000, 200, 8]), (BOROUGH, [600, 120, 8])] {
        let scenario = scenario(path);
        let world = scenario.world().view();
        let cap = (path != HAMLET).then(|| Override::new("rules.searches_per_tick", 12));
        let village = Scenario::open("village", cap.as_slice()).unwrap();
        let village = village.world().view();

        assert_eq!((world.tick_rate(), world.rules()), (village.tick_rate(), village.rules()));
        assert_eq!((world.items(), world.buffs()), (village.items(), village.buffs()));
        assert_eq!((world.kinds(), world.jobs()), (village.kinds(), village.jobs()));
        assert_eq!([world.agents().count(), world.nodes().count(), world.stores().count()], sizes);
        let room = scenario.capacity();
        assert_eq!([room.of(Table::Pockets), room.of(Table::TimedBuffs)], [4, 4]);
    }
}

#[test]
fn the_borough_has_64_by_64_tiles_with_roads_and_about_a_tenth_blocked() {
    let scenario = scenario(BOROUGH);
    let chart = Chart::of(scenario.world().view()).unwrap();
    let count = |is_meant: &dyn Fn(Tile) -> bool| chart.tiles().filter(|&it| is_meant(it)).count();
    assert_eq!([chart.grid().columns(), chart.grid().rows()], [64; 2]);
    assert!(count(&|tile| chart.ground(tile) == GroundId::ROAD) > 200);
    assert!((400..500).contains(&count(&|tile| !chart.is_open(tile))));
    assert_eq!(scenario.warnings(), []);
}

#[test]
#[ignore = "it belongs with the budgets, and plays 1,000 agents for an hour"]
fn nobody_starves_or_dies_of_the_cap_on_searches_in_an_hour() {
    let mut run = scenario(TOWN).start();
    for _ in 0..run.world().view().tick_rate().seconds(3600).0 {
        run.step(&mut |event: Event| {
            assert!(!matches!(event.kind, EventKind::StarvingBegan { .. }), "{event:?}");
        });
    }
    assert_eq!(Census::take(&run.world().view()).alive(), 1000);
}

#[test]
fn the_built_in_save_is_of_the_hamlet() {
    let mut save = Vec::new();
    scenario(HAMLET).start().save(&mut save).unwrap();
    let built_in = fs::read(cross::repository().join("crates/firmware/hamlet.save")).unwrap();
    assert!(save == built_in, "run `thorp run hamlet.toml --ticks 0 --save hamlet.save`");
}

/// The terms of the formula for RAM: what the manual calls each, and the tables that it multiplies.
const TERMS: [(&str, &[Table]); 12] = [
    ("agents", &[Table::Agents]),
    ("agents × pockets", &[Table::Agents, Table::Pockets]),
    ("agents × timed buffs", &[Table::Agents, Table::TimedBuffs]),
    ("nodes", &[Table::Nodes]),
    ("stores", &[Table::Stores]),
    ("stores × items", &[Table::Stores, Table::Items]),
    ("items", &[Table::Items]),
    ("buffs", &[Table::Buffs]),
    ("kinds", &[Table::Kinds]),
    ("jobs", &[Table::Jobs]),
    ("zones", &[Table::Zones]),
    ("own stats", &[Table::OwnStats]),
];

/// What the formula in the manual gives.
pub(crate) fn bytes_by_formula(capacity: Capacity) -> u64 {
    let page = fs::read_to_string(cross::repository().join("docs/budgets.md")).unwrap();
    let (_, formula) = page.split_once("```text\nbytes =").expect("the formula");
    let (formula, _) = formula.split_once("```").unwrap();
    let term = |term: &str| {
        let (bytes, name) = term.trim().split_once(" × ").unwrap_or((term.trim(), ""));
        let tables = TERMS.iter().find(|(it, _)| *it == name).map_or(&[][..], |(_, it)| it);
        assert_eq!(tables.is_empty(), name.is_empty(), "{term}");
        let cells = tables.iter().map(|&table| u64::from(capacity.of(table))).product::<u64>();
        bytes.parse::<u64>().unwrap() * cells
    };
    formula.split('+').map(term).sum()
}

#[test]
fn the_formula_for_ram_is_that_of_the_storage() {
    // Multiples of eight leave no column in need of padding.
    let eights = Table::ALL.iter().fold(Capacity::new(), |it, &table| it.with(table, 8));
    let grown = Table::ALL.iter().map(|&table| eights.with(table, 24));
    for capacity in grown.chain([Capacity::new(), eights]) {
        assert_eq!(bytes_by_formula(capacity), capacity.bytes(), "{capacity:?}");
    }
}
