//! The survival loop on `bevy_ecs`: a yardstick for Thorp's speed, and a second opinion on its rules.
//!
//! It has metabolism, needs, foraging, strolling, movement, rest, harvest, growth, regeneration,
//! starving and death, for one kind of agent. It shares no code with the core but the dice.

mod body;
mod grid;
mod needs;
mod numbers;
mod settings;
mod walking;

use bevy_ecs::{
    prelude::*,
    query::{IterQueryData, QueryItem, ReadOnlyQueryData},
    schedule::SingleThreadedExecutor,
    system::SystemParam,
};
use thorp_core::{Meter, NodeKey, View};

use body::{Dead, Energy, Vitals};
use grid::{Entry, Grid};
use needs::{Errand, LastMeal, Needs, Plant, Search};
use numbers::Place;
use settings::{Settings, ticks};
use walking::{Home, Leg, Motion, Position, Velocity};

/// The tick that is being made.
#[derive(Resource, Default)]
struct Clock(u32);

/// The place of an agent or a node in the scenario. Ties and dice go by it.
#[derive(Component, Clone, Copy)]
struct Id(u32);

/// Most systems have work for few agents in a tick. Reading the `Sign` of each, and fetching the
/// `Whole` of those few, is several times as fast as one query for all that they may change.
#[derive(SystemParam)]
struct Few<'w, 's, Sign: ReadOnlyQueryData + 'static, Whole: IterQueryData + 'static> {
    queries: ParamSet<'w, 's, (Signs<'w, 's, Sign>, Living<'w, 's, Whole>)>,
    picked: Local<'s, Vec<Entity>>,
}

type Living<'w, 's, Data> = Query<'w, 's, Data, Without<Dead>>;
type Signs<'w, 's, Sign> = Living<'w, 's, (Entity, Sign)>;

impl<Sign: ReadOnlyQueryData, Whole: IterQueryData> Few<'_, '_, Sign, Whole> {
    #[inline(always)]
    fn each(
        &mut self,
        has_work: impl Fn(QueryItem<Sign>) -> bool,
        mut work: impl FnMut(QueryItem<Whole>),
    ) {
        let picked = &mut *self.picked;
        self.queries.p0().into_iter().for_each(|(agent, sign)| {
            if has_work(sign) {
                picked.push(agent);
            }
        });
        let mut wholes = self.queries.p1();
        for agent in picked.drain(..) {
            work(wholes.get_mut(agent).expect("it was just seen"));
        }
    }
}

/// What both simulations must agree on. Numbers are in 65536ths.
#[derive(Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Each agent, in order of id.
    pub agents: Vec<AgentOutcome>,
    /// The amount of each node, in order of id.
    pub amounts: Vec<u32>,
}

/// One agent of an [`Outcome`].
#[derive(Debug, PartialEq, Eq)]
pub struct AgentOutcome {
    /// Whether it lives.
    pub is_alive: bool,
    /// Its x and y.
    pub position: [i32; 2],
    /// Its energy, health, stamina and satiation.
    pub meters: [i32; 4],
}

impl Outcome {
    /// That of a world of Thorp's.
    pub fn of(world: View<'_>) -> Self {
        let agents = world.agents().map(|agent| AgentOutcome {
            is_alive: agent.is_alive(),
            position: Place::from(agent.position()).into(),
            meters: [Meter::Energy, Meter::Health, Meter::Stamina, Meter::Satiation].map(|meter| {
                agent.meter(meter).expect("the baseline's kind has four meters").to_bits()
            }),
        });
        Self {
            agents: agents.collect(),
            amounts: world.nodes().map(|node| node.amount()).collect(),
        }
    }
}

/// A world and the schedule that steps it, on one thread.
pub struct Baseline {
    world: World,
    schedule: Schedule,
}

impl Baseline {
    /// The same world as `start`, which is at its first tick and like [`crate::crowd::survival`].
    pub fn new(start: View<'_>) -> Self {
        let (mut world, settings) = (World::new(), Settings::of(start));
        for (id, agent) in (0..).zip(Outcome::of(start).agents) {
            let ([x, y], [energy, health, stamina, satiation]) = (agent.position, agent.meters);
            let at = Place { x, y };
            world.spawn((
                (Id(id), Position(at), Home(at), Velocity::default(), Leg::default(), Motion::Idle),
                (Energy(energy), Vitals { health, stamina, satiation, health_fell: None }),
                (Needs::default(), Search::default(), Errand::None, LastMeal(None)),
            ));
        }
        let entries = (0..).zip(start.nodes()).map(|(id, node)| {
            let (food, regrow) = (node.item().index(), ticks(node.spec().get(NodeKey::Regrow)));
            let plant = Plant::new(food, node.amount(), node.max(), regrow);
            let (at, node) = (node.position().into(), world.spawn((Id(id), plant)).id());
            Entry { at, id, node, meets: settings.foods[food].meets() }
        });
        let grid = Grid::new(settings.size, entries.collect());
        world.insert_resource(grid);
        world.insert_resource(settings);
        world.init_resource::<Clock>();
        world.init_resource::<needs::Searchers>();

        let mut schedule = Schedule::default();
        schedule.set_executor(SingleThreadedExecutor::new()).add_systems(
            (
                needs::grow,
                needs::decide,
                needs::search,
                walking::stroll,
                walking::advance,
                // Who dies in this tick still ends its move.
                (body::metabolise, walking::end_legs).chain_ignore_deferred(),
                needs::harvest,
                body::regenerate.run_if(body::is_pass_due),
            )
                .chain(),
        );
        Self { world, schedule }
    }

    /// Runs one tick.
    pub fn step(&mut self) {
        self.world.resource_mut::<Clock>().0 += 1;
        self.schedule.run(&mut self.world);
    }

    /// How things stand.
    pub fn outcome(&mut self) -> Outcome {
        let mut agents = self.world.query::<(&Id, &Position, &Energy, &Vitals, Has<Dead>)>();
        let agents = agents.iter(&self.world).sort_by_key::<&Id, _>(|id| id.0);
        let agents = agents.map(|(_, at, energy, vitals, is_dead)| AgentOutcome {
            is_alive: !is_dead,
            position: at.0.into(),
            meters: [energy.0, vitals.health, vitals.stamina, vitals.satiation],
        });
        let agents = agents.collect();
        let mut plants = self.world.query::<(&Id, &Plant)>();
        let plants = plants.iter(&self.world).sort_by_key::<&Id, _>(|id| id.0);
        Outcome { agents, amounts: plants.map(|(_, plant)| plant.amount).collect() }
    }
}
