//! How the cost of an economy grows with its world, also when all searches are in vain.

use thorp_core::{
    Agent, Conduct, Event, HeapWorld, ItemId,
    economy::{self, Standstill},
};
use thorp_tests::{crowd, economy::own_events};
use thorp_tools::{Override, Scenario};

use crate::{
    callgrind,
    table::{self, Target},
};

pub(crate) const PART: &str = "economy";
const AGENTS: [u32; 2] = [1_000, 10_000];
const MOST_GROWTH: f64 = 1.3;
const TICKS: u32 = 100;

#[derive(Clone, Copy, Debug)]
enum State {
    Working,
    /// No goods are to be had but food. Every store wants some, and everyone looks for a haul.
    Unserved,
    /// Likewise, but everyone looks for a workshop or a site.
    Starved,
}

/// With its words, and the instructions for each of 1,000 agents and tick under `.ci/speed`.
const STATES: [(State, &str, f64); 3] = [
    (State::Working, "`realm`", 411.3),
    (State::Unserved, "… with every want unserved", 361.7),
    (State::Starved, "… with every workshop starved", 403.9),
];

impl State {
    fn overrides(self) -> Vec<Override> {
        let jobs = match self {
            Self::Working => return Vec::new(),
            Self::Unserved => "'porter'",
            Self::Starved => "['sawyer', 'miller', 'baker', 'builder']",
        };
        let stores = ["barns", "mills", "bakeries", "yards", "sawmills"]
            .map(|name| format!("stores.{name}.stock={{}}"));
        let wants = [
            "stores.yards.want={ plank = 99, stone = 99 }",
            "stores.barns.want={ wheat = 99, flour = 9 }",
        ];
        let agents = (1..=14).map(|nth| format!("agents.{nth}.job={jobs}"));
        stores
            .into_iter()
            .chain(wants.map(String::from))
            .chain(agents)
            .map(|it| it.parse().unwrap())
            .collect()
    }

    /// Where measuring starts. In the working realm, goods have been through every chain by then.
    fn world(self, agents: u32) -> HeapWorld {
        // What prudence adds has a part of its own.
        let overrides =
            [self.overrides(), vec![Override::new("rules.conduct", Conduct::Simple)]].concat();
        let scenario = Scenario::parse_with("realm", &crowd::realm(agents), &overrides);
        let mut world = scenario.unwrap().world().clone();
        assert_eq!(world.view().agent_slots(), agents);
        let warm_up = if let Self::Working = self { 2_400 } else { 100 };
        (0..warm_up).for_each(|_| world.step(&mut ()));
        world
    }

    fn assert_as_named(self, world: &HeapWorld, events: &[Event]) {
        let (view, agents) = (world.view(), world.view().agent_slots() as usize);
        let count = |is: fn(&economy::Event) -> bool| own_events(events).filter(is).count();
        let batches = count(|it| matches!(it, economy::Event::BatchMade { .. }));
        let hauls = count(|it| matches!(it, economy::Event::PickedUp { .. }));
        let working = view.agents().filter(Agent::is_reserved).count();
        let is_as_named = match self {
            Self::Working => working > agents / 2 && batches.min(hauls) > agents / 20,
            _ => {
                let lacks = |it: economy::Workplace<'_>| {
                    matches!(it.own_standstill(), Some(Standstill::LacksInput(_)))
                        && ItemId::first(view.items().len()).any(|item| it.want(item) > 0)
                };
                working + batches + hauls == 0 && view.economy().unwrap().workplaces().all(lacks)
            }
        };
        assert!(
            is_as_named && view.agents().all(|it| it.is_alive()),
            "{self:?}: {working} work, {batches} batches, {hauls} hauls"
        );
    }
}

pub(crate) fn run_counted(task: usize, mut world: HeapWorld) {
    let mut events = Vec::with_capacity(1 << 20);
    callgrind::counted_work(&mut || (0..TICKS).for_each(|_| world.step(&mut events)));
    STATES[task].0.assert_as_named(&world, &events);
}

/// For each agent and tick, at both sizes. `None` without valgrind.
fn counts(task: usize) -> Option<[f64; 2]> {
    let count = |agents: u32| {
        let total = callgrind::count(PART, task, &callgrind::save(&STATES[task].0.world(agents)))?;
        Some(total / f64::from(agents * TICKS))
    };
    Some([count(AGENTS[0])?, count(AGENTS[1])?])
}

pub(crate) fn rows() {
    for (task, (_, what, _)) in STATES.into_iter().enumerate() {
        let measure = if task == 0 {
            format!("Instructions for each agent of {what}, 10,000 against 1,000")
        } else {
            what.into()
        };
        let Some([small, large]) = counts(task) else {
            return table::noted(&measure, "unknown", "valgrind is not installed");
        };
        let from = format!("{large:.0} instructions, against {small:.0}");
        table::judged(&measure, large / small, "x", Target::AtMost(MOST_GROWTH), &from);
    }
}

/// Fails if a count has grown, or grows too fast with the world.
pub(crate) fn guard() {
    let mut too_dear = Vec::new();
    for (task, (state, _, known)) in STATES.into_iter().enumerate() {
        let [small, large] = counts(task).expect("valgrind is not installed");
        println!(
            "Realm, {state:?}: {small:.1} instructions, against {known}; {:.2} times that with ten times the agents",
            large / small
        );
        let has_grown = small / known - 1.0 > crate::counts::TOLERANCE;
        too_dear.extend((has_grown || large / small > MOST_GROWTH).then_some(state));
    }
    assert!(too_dear.is_empty(), "the economy has grown dearer: {too_dear:?}");
}
