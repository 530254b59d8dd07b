//! What each extension adds to one world on each chip.

#[path = "../../profiler/src/tithe.rs"]
mod tithe;

use std::{fmt::Write, fs};

use thorp_core::Conduct;
use thorp_tests::cross;
use thorp_tools::{Loader, Override};

use crate::{
    profiler::{Chip, M0, M4, Program, Reading},
    worlds::{BOROUGH, HAMLET, Stretch},
};

/// A world on the heap keeps any number of events.
type Tithe = tithe::Tithe<{ usize::MAX }>;

/// The map that the hamlet is given: two roads, a wall and a lake, on 24 by 20 tiles.
const HAMLET_MAP: &str = r#"
[terrain]
tile = 4
areas = [
  { ground = "road", within = [[44, 0], [47, 79]] },
  { ground = "road", within = [[0, 40], [95, 43]] },
  { ground = "wall", within = [[24, 28], [39, 31]] },
  { ground = "water", within = [[56, 56], [63, 67]] },
]
"#;

/// The rules of the economy that each world is given.
const SALVES: &str = r#"
[recipes.salve]
inputs = { berry = 1 }
outputs = { salve = 1 }
time = "5s"

[jobs.smith]
recipes = ["salve"]

[jobs.porter]
hauls = ["salve"]
"#;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Addition {
    Nothing,
    /// The feature `extensions` alone.
    Seams,
    Terrain,
    Economy,
    Prudence,
    Game,
}

impl Addition {
    fn program(self) -> Program {
        match self {
            Self::Nothing => Program::plain("plain"),
            Self::Seams => Program::extended("plain"),
            Self::Terrain => Program::extended("terrain"),
            Self::Economy => Program::extended("economy"),
            Self::Prudence => Program::extended("prudence"),
            Self::Game => Program { example: "game", features: "game" },
        }
    }
}

/// A world with no extension, and where each goes into it.
struct Base {
    text: String,
    map: String,
    /// The numbers of a group of quarriers and one of pickers.
    groups: [u32; 2],
}

impl Base {
    fn hamlet() -> Self {
        Self { text: text_of(HAMLET), map: HAMLET_MAP.into(), groups: [3, 4] }
    }

    fn borough() -> Self {
        let text = text_of(BOROUGH);
        let (before, rest) = text.split_once("[terrain]").unwrap();
        let (map, after) = rest.split_at(rest.find("\n[").unwrap());
        let text = format!("size = [128, 128]\n{before}{after}");
        Self { text, map: format!("[terrain]{map}"), groups: [6, 11] }
    }

    /// The second store makes the salves, and the first uses them up.
    fn economy(&self) -> Vec<Override> {
        let [smiths, porters] = self.groups.map(|group| format!("agents.{group}.job"));
        let keys = [
            (smiths.as_str(), "['smith', 'quarrier']"),
            (&porters, "['porter', 'picker']"),
            ("stores.2.recipes", "['salve']"),
            ("stores.2.capacity.salve", "20"),
            ("stores.1.capacity.salve", "20"),
            ("stores.1.upkeep.salve", "12/min"),
        ];
        keys.map(|(key, value)| Override::new(key, value)).into()
    }

    /// Plays it on the host, where the addition must show.
    fn stretch(&self, addition: Addition) -> Stretch {
        let (mut text, mut overrides, mut loader) = (self.text.clone(), vec![], Loader::new());
        match addition {
            Addition::Nothing | Addition::Seams => {}
            Addition::Terrain => text += &self.map,
            Addition::Economy => (text, overrides) = (text + SALVES, self.economy()),
            Addition::Prudence => overrides = vec![Override::new("rules.conduct", "prudent")],
            Addition::Game => {
                (text, loader) = (text + "[game]\nreward = 'well-fed'", Loader::of::<Tithe>());
            }
        }
        let (stretch, seen) =
            Stretch::play(loader.parse("base", &text, &overrides).unwrap(), loader);
        assert_eq!(seen[1..], [true; 3], "{addition:?}: meals, buffs and deliveries");

        let (world, salve) =
            (stretch.end.world().view(), stretch.end.names().item("salve").unwrap());
        let shown = [
            (Addition::Terrain, world.terrain().is_some()),
            (Addition::Economy, world.economy().is_some_and(|it| it.made(salve) > 50)),
            (Addition::Prudence, world.conduct() == Conduct::Prudent),
            (Addition::Game, world.game::<Tithe>().is_some_and(|it| it.deliveries > 50)),
        ];
        for (extension, is_shown) in shown {
            assert_eq!(is_shown, extension == addition, "{extension:?} with {addition:?}");
        }
        stretch
    }
}

fn text_of(path: &str) -> String {
    fs::read_to_string(cross::repository().join(path)).unwrap()
}

const COLUMNS: [&str; 5] = ["flash", "world", "stack", "mean tick", "longest tick"];

fn figures(reading: &Reading) -> [u64; 5] {
    let (flash, world) = (reading.image.flash_bytes(), reading.image.world_bytes());
    [flash, world, reading.stack_bytes, reading.mean_step(), reading.worst_step()]
}

/// Prints the first row in full, and the others as what they add to it. Each row has limits on all
/// of its flash in KiB, its RAM in KiB, and its instructions for each agent and tick.
fn tabulate(title: &str, chip: &Chip, base: &Base, rows: [(Addition, [u64; 3]); 6]) {
    let heads = COLUMNS.map(|head| format!("{head:>14}")).concat();
    let (mut table, mut first, mut misses) = (format!("\n{title:<28}{heads}"), None, vec![]);
    for (addition, [flash, ram, instructions]) in rows {
        let stretch = base.stretch(addition);
        let reading = chip.measure(addition.program(), &stretch);
        write!(table, "\n  {:<26}", format!("{addition:?}")).unwrap();
        for (column, figure) in figures(&reading).into_iter().enumerate() {
            match first.map(|first: [u64; 5]| figure.checked_signed_diff(first[column]).unwrap()) {
                Some(added) => write!(table, "{added:>+14}").unwrap(),
                None => write!(table, "{figure:>14}").unwrap(),
            }
        }
        first.get_or_insert(figures(&reading));

        let agents = u64::from(stretch.end.world().view().agent_slots());
        for (what, figure, most) in [
            ("flash", reading.image.flash_bytes(), flash * 1024),
            ("RAM", reading.ram_bytes(), ram * 1024),
            ("instructions", reading.mean_step().div_ceil(agents), instructions),
        ] {
            misses.extend(
                (figure > most).then(|| format!("{addition:?}: {what} {figure} of {most}")),
            );
        }
    }
    println!("{table}");
    assert!(misses.is_empty(), "over budget: {misses:#?}");
}

#[test]
#[ignore = "needs QEMU and Rust's Arm targets, which .ci/firmware installs"]
fn each_stays_within_its_budget_on_a_cortex_m0() {
    let rows = [
        (Addition::Nothing, [80, 15, 1470]),
        (Addition::Seams, [97, 15, 1520]),
        (Addition::Terrain, [151, 28, 2950]),
        (Addition::Economy, [150, 25, 2350]),
        (Addition::Prudence, [174, 20, 2100]),
        (Addition::Game, [110, 20, 1680]),
    ];
    tabulate("Cortex-M0: the hamlet", &M0, &Base::hamlet(), rows);
}

#[test]
#[ignore = "needs QEMU and Rust's Arm targets, which .ci/firmware installs"]
fn each_stays_within_its_budget_on_a_cortex_m4() {
    let rows = [
        (Addition::Nothing, [129, 146, 275]),
        (Addition::Seams, [152, 146, 280]),
        // The aim is 700 instructions, as docs/budgets.md says.
        (Addition::Terrain, [218, 200, 1050]),
        (Addition::Economy, [217, 194, 515]),
        (Addition::Prudence, [278, 216, 405]),
        (Addition::Game, [163, 155, 290]),
    ];
    tabulate("Cortex-M4: the borough", &M4, &Base::borough(), rows);
}
