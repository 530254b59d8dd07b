//! Worlds in which a careless step would cost more than the work: each at two sizes, ten times apart.

use thorp_core::{Command, Event, EventKind, HeapWorld, Interrupt, Issuer, ItemId, Point, random};
use thorp_tests::crowd;

use crate::{
    callgrind,
    table::{self, Target},
    workload::start,
};

pub(crate) const PART: &str = "growth";

const AGENTS: [u32; 2] = [5_000, 50_000];

#[derive(Clone, Copy, Debug)]
enum Strain {
    OneNode,
    HandOffs,
    EatersAtOneNode,
    StarvingAtOneNode,
    SpawnedNodes,
    SpawnedStores,
    Zones,
    Limits,
}

use Strain::*;

/// With what grows, and the most that ten times as much may cost.
const STRAINS: [(Strain, &str, f64); 8] = [
    (OneNode, "workers at one node", 20.0),
    (HandOffs, "hand-offs at one node", 20.0),
    (EatersAtOneNode, "eaters who cut reservations at one node", 20.0),
    (StarvingAtOneNode, "starving agents at one node with too little", 20.0),
    (SpawnedNodes, "agents, and nodes spawned in each tick", 20.0),
    (SpawnedStores, "agents, and stores spawned in each tick", 20.0),
    (Zones, "agents, and large zones that overlap", 20.0),
    (Limits, "unused limits, with the invariants checked", 1.1),
];

const TICKS: u32 = 50;

/// Half of the agents are `second`, and are only let loose once the first have their tickets.
fn one_node(agents: u32, units: u32, places: u32, second: &str) -> String {
    let half = agents / 2;
    format!(
        r#"items.berry.food.satiation = 50
        jobs.picker.items = ["berry"]
        kinds.villager = {{ satiation = {{}}, movement = {{}}, work = {{ carry = 8 }} }}
        nodes = [{{ item = "berry", at = [9, 9], amount = {units}, workers = {places} }}]
        stores = [{{ at = [9, 9], capacity = {{ berry = {units} }} }}]
        agents = [
          {{ kind = "villager", job = "picker", count = {half}, at = [5, 9] }},
          {{ kind = "villager", count = {half}, at = [5, 9], {second} }},
        ]"#
    )
}

impl Strain {
    fn world(self, agents: u32) -> HeapWorld {
        let limits =
            |most: u32| format!("[limits]\nagents = {most}\nnodes = {most}\nstores = 9000");
        let text = match self {
            OneNode => one_node(agents, 99 * agents, agents, r#"job = "picker""#),
            HandOffs => {
                one_node(agents, 99 * agents, agents / 2, r#"job = "picker", priority = 1"#)
            }
            EatersAtOneNode => one_node(agents, 4 * agents, agents, "satiation = 5"),
            StarvingAtOneNode => {
                one_node(agents, agents / 4, 0, "satiation = 0").replace("[5, 9]", "[9, 9]")
            }
            SpawnedNodes | SpawnedStores => crowd::text(agents) + &limits(2 * agents),
            Zones => {
                let text = crowd::text(agents);
                let side = start(&text).view().size().x.to_f64();
                let zones = format!("count = {}\nwithin = [[0, 0], [{side}, {side}]]", agents / 25);
                format!("{text}[[zones]]\n{zones}\nradius = {}\nbuff = \"warm\"", side / 4.0)
            }
            Limits => crowd::text(100) + &limits(50 * agents),
        };
        let mut world = start(&text);
        if let HandOffs | EatersAtOneNode = self {
            let set_active = |world: &mut HeapWorld, active| {
                for agent in Vec::from_iter(
                    world.view().agents().skip(agents as usize / 2).map(|it| it.id()),
                ) {
                    world
                        .apply(Issuer::Admin, Command::SetActive { agent, active }, &mut ())
                        .unwrap();
                }
            };
            set_active(&mut world, false);
            world.step(&mut ());
            set_active(&mut world, true);
        }
        world
    }

    /// The command that is given in each tick, once for every thousand agents.
    fn spawn(self, world: &HeapWorld, nth: u64) -> Option<Command> {
        let (view, dice) = (world.view(), random(1, nth, world.tick().0));
        let place = |dice: u64| (dice as u32 % view.size().x.to_f64() as u32) as i16;
        let at = Point::new(place(dice), place(dice >> 32));
        let item = ItemId::from_index(nth as usize % view.items().len())?;
        match self {
            SpawnedNodes => Some(Command::SpawnNode { item, at, amount: 30 }),
            SpawnedStores => Some(Command::SpawnStore { at, faction: None }),
            _ => None,
        }
    }

    /// Whether the event shows that the world is what its name says.
    fn is_shown_by(self, kind: EventKind) -> bool {
        match self {
            OneNode => matches!(kind, EventKind::JobCompleted { .. }),
            HandOffs => matches!(kind, EventKind::JobInterrupted { cause: Interrupt::HandOff, .. }),
            EatersAtOneNode | StarvingAtOneNode => matches!(kind, EventKind::Harvested { .. }),
            SpawnedNodes | SpawnedStores => matches!(kind, EventKind::Spawned { .. }),
            Zones => matches!(kind, EventKind::BuffBegan { .. }),
            Limits => matches!(kind, EventKind::JobAssigned { .. }),
        }
    }
}

pub(crate) fn run_counted(task: usize, mut world: HeapWorld) {
    let (strain, agents, mut shown) = (STRAINS[task].0, world.view().agent_slots(), 0);
    let events = &mut |event: Event| shown += u32::from(strain.is_shown_by(event.kind));
    callgrind::counted_work(&mut || {
        for _ in 0..TICKS {
            for nth in 0..agents / 1_000 {
                if let Some(command) = strain.spawn(&world, nth.into()) {
                    world.apply(Issuer::Admin, command, events).unwrap();
                }
            }
            world.step(events);
            if let Limits = strain {
                world.view().check().unwrap();
            }
        }
    });
    assert!(shown >= agents / 20, "{strain:?}: only {shown} of its events");
}

fn ratio(task: usize) -> Option<f64> {
    let count =
        |agents| callgrind::count(PART, task, &callgrind::save(&STRAINS[task].0.world(agents)));
    Some(count(AGENTS[1])? / count(AGENTS[0])?)
}

pub(crate) fn rows() {
    for (task, (_, what, most)) in STRAINS.into_iter().enumerate() {
        let measure = format!("Instructions for ten times the {what}");
        match ratio(task) {
            Some(ratio) => table::judged(&measure, ratio, "x", Target::AtMost(most), "callgrind"),
            None => table::noted(&measure, "unknown", "valgrind is not installed"),
        }
    }
}

/// Fails if a cost grows faster than its work.
pub(crate) fn guard() {
    let mut too_dear = Vec::new();
    for (task, (strain, what, most)) in STRAINS.into_iter().enumerate() {
        let ratio = ratio(task).expect("valgrind is not installed");
        println!("{ratio:>6.2} times the instructions for ten times the {what}");
        too_dear.extend((ratio > most).then_some(strain));
    }
    assert!(too_dear.is_empty(), "the cost grows faster than the work: {too_dear:?}");
}
