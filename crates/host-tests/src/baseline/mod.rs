//! The survival loop on `bevy_ecs`: a yardstick for Thorp's speed, and a second opinion on its rules.
//!
//! It has metabolism, needs, foraging, strolling, movement, rest, harvest, growth, regeneration,
//! starving and death, for one kind of agent. It shares no code with the core but the dice.

mod activity;
mod agents;
mod alarm;
mod body;
mod foraging;
mod grid;
mod needs;
mod numbers;
mod plants;
mod settings;
mod walking;

use bevy_ecs::{prelude::*, schedule::SingleThreadedExecutor};
use bevy_tasks::{ComputeTaskPool, TaskPool};
use thorp_core::{Meter, NodeKey, View};

use alarm::Alarm;
use body::{Dead, Energy, Health, SafeFrom, Satiation, Stamina};
use foraging::{Grids, Meal};
use grid::{Entry, Grid};
use needs::{Need, Needs, Review};
use numbers::Place;
use plants::Plant;
use settings::{Settings, ticks};
use walking::{Arrival, Departure, Motion, Position, Velocity, Walk};

/// The tick that is being made.
#[derive(Resource, Default)]
struct Clock(u32);

/// The place of an agent or a node in the scenario.
#[derive(Component)]
struct Id(u32);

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

/// How a [`Baseline`] runs what each agent does by itself. Searches and meals go in order, on one
/// thread, since agents contend for food.
#[derive(Clone, Copy, Debug)]
pub enum Threads {
    /// On one thread, by whole tables.
    One,
    /// On all cores, entity by entity, with `par_iter_mut`.
    ParIter,
    /// On all cores, with a slice of a table for each task of Bevy's pool.
    Slices,
}

/// A world and the schedule that steps it.
pub struct Baseline {
    world: World,
    schedule: Schedule,
}

impl Baseline {
    /// The same world as `start`, which is at its first tick and like [`crate::crowd::survival`].
    pub fn new(start: View<'_>, threads: Threads) -> Self {
        let (mut world, settings) = (World::new(), Settings::of(start));
        spawn_agents(&mut world, start);
        let grids = spawn_plants(&mut world, start, &settings);
        world.insert_resource(grids);
        world.insert_resource(settings);
        world.init_resource::<Clock>();

        if !matches!(threads, Threads::One) {
            ComputeTaskPool::get_or_init(TaskPool::new);
        }
        let act = match threads {
            Threads::One => activity::on_one_thread.into_configs(),
            Threads::ParIter => activity::by_par_iter.into_configs(),
            Threads::Slices => activity::in_parallel_slices.into_configs(),
        };
        let regenerate = body::regenerate.run_if(body::is_pass_due);
        let mut schedule = Schedule::default();
        // Each system needs the one before, so the other executor would only add its cost.
        schedule
            .set_executor(SingleThreadedExecutor::new())
            .add_systems((plants::grow, needs::decide, act, foraging::harvest, regenerate).chain());
        Self { world, schedule }
    }

    /// Runs one tick.
    pub fn step(&mut self) {
        self.world.resource_mut::<Clock>().0 += 1;
        self.schedule.run(&mut self.world);
    }

    /// How things stand.
    pub fn outcome(&mut self) -> Outcome {
        type Meters<'a> = (&'a Energy, &'a Health, &'a Stamina, &'a Satiation);
        let mut agents = self.world.query::<(&Id, &Position, Meters, Has<Dead>)>();
        let agents = agents.iter(&self.world).sort_by_key::<&Id, _>(|id| id.0);
        let agents =
            agents.map(|(_, at, (energy, health, stamina, satiation), is_dead)| AgentOutcome {
                is_alive: !is_dead,
                position: at.0.into(),
                meters: [energy.0, health.0, stamina.0, satiation.0],
            });
        let agents = agents.collect();
        let mut plants = self.world.query::<(&Id, &Plant)>();
        let plants = plants.iter(&self.world).sort_by_key::<&Id, _>(|id| id.0);
        Outcome { agents, amounts: plants.map(|(_, plant)| plant.amount).collect() }
    }
}

fn spawn_agents(world: &mut World, start: View<'_>) {
    world.spawn_batch((0..).zip(Outcome::of(start).agents).map(|(id, agent)| {
        let ([x, y], [energy, health, stamina, satiation]) = (agent.position, agent.meters);
        let at = Place { x, y };
        (
            (Id(id), Position(at), Velocity::default(), Motion::Idle, Walk::new(id, at)),
            (Energy(energy), Health(health), Stamina(stamina), Satiation(satiation)),
            (Needs::default(), SafeFrom::default()),
            (Alarm::<Review>::at(1), Alarm::<Departure>::at(1)),
            (Alarm::<Arrival>::default(), Alarm::<Meal>::default()),
        )
    }));
}

fn spawn_plants(world: &mut World, start: View<'_>, settings: &Settings) -> Grids {
    let entries = Vec::from_iter((0..).zip(start.nodes()).map(|(id, node)| {
        let (food, regrow) = (node.item().index(), ticks(node.spec().get(NodeKey::Regrow)));
        let plant = Plant::new(food, node.amount(), node.max(), regrow);
        let (at, node) = (node.position().into(), world.spawn((Id(id), plant.alarm(), plant)).id());
        (&settings.foods[food], Entry { at, id, node })
    }));
    Grids([Need::Energy, Need::Hunger].map(|need| {
        let entries = entries.iter().filter(|(food, _)| food.meets(need));
        Grid::new(settings.size, entries.map(|&(_, entry)| entry).collect())
    }))
}
