//! What can be plotted, and how it is read off a world.

use serde::{Deserialize, Serialize};
use thorp_core::{Activity, Faction, ItemId, Meter, Thing, View};
use thorp_tools::{
    Run,
    report::{Census, Share},
};

use crate::words;

/// It goes by names, so that it means the same in a branch from another text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Subject {
    Meters,
    Stock,
    Time,
    Population,
    AtNodes,
    Item(String),
    Job(String),
    Faction(u8),
    /// An agent, a node or a store.
    Thing(String),
}

/// One line of a plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Meter(Meter),
    Activity(Activity),
    Item(ItemId),
    Alive,
    Starving,
    Dead,
    InStores,
    AtNodes,
    Carried,
}

impl Measure {
    pub(crate) fn name(self, run: &Run) -> String {
        match self {
            Self::Meter(meter) => meter.to_string(),
            Self::Activity(activity) => activity.to_string(),
            Self::Item(item) => words::short(run.names().of_item(item)),
            Self::Alive => "alive".into(),
            Self::Starving => "starving".into(),
            Self::Dead => "dead".into(),
            Self::InStores => "in stores".into(),
            Self::AtNodes => "at nodes".into(),
            Self::Carried => "carried".into(),
        }
    }

    /// With nobody there, a mean has no value, and a count is zero.
    pub(super) fn when_absent(self) -> f32 {
        if let Self::Meter(_) = self { f32::NAN } else { 0.0 }
    }
}

type Readings = Vec<(Measure, f32)>;

impl Subject {
    pub(crate) const GENERAL: [Self; 5] =
        [Self::Meters, Self::Stock, Self::Time, Self::Population, Self::AtNodes];

    pub(crate) fn title(&self, run: &Run) -> String {
        match self {
            Self::Meters => "Mean meters".into(),
            Self::Stock => "Stock".into(),
            Self::Time => "Use of time, %".into(),
            Self::Population => "Population".into(),
            Self::AtNodes => "At the nodes".into(),
            Self::Item(name) => format!("Item {}", words::short(name)),
            Self::Job(name) => format!("Job {}", words::short(name)),
            Self::Faction(number) => {
                format!("Faction {}", words::short(&run.names().of_faction(Faction(*number))))
            }
            Self::Thing(name) => words::short(name),
        }
    }

    /// `census` is that of the whole of `run`.
    pub(super) fn read(&self, run: &Run, census: &Census) -> Readings {
        let (world, names) = (&run.world().view(), run.names());
        match self {
            Self::Meters => Meter::ALL
                .iter()
                .filter_map(|&meter| Some((Measure::Meter(meter), census.mean(meter)? as f32)))
                .collect(),
            Self::Stock => of_items(world, |item| census.stock(item)),
            Self::Time => of_activities(|it| {
                100.0 * census.busy_with(it) as f32 / census.alive().max(1) as f32
            }),
            Self::Population => population(census),
            Self::AtNodes => of_items(world, |item| census.at_nodes(item)),
            Self::Item(name) => names.item(name).map_or_else(Vec::new, |item| {
                let loads =
                    world.agents().filter_map(|agent| agent.load().filter(|&(own, _)| own == item));
                let carried = loads.map(|(_, units)| u64::from(units)).sum();
                let places = [
                    (Measure::InStores, census.stock(item)),
                    (Measure::Carried, carried),
                    (Measure::AtNodes, census.at_nodes(item)),
                ];
                places.map(|(measure, units)| (measure, units as f32)).into()
            }),
            Self::Job(name) => names.job(name).map_or_else(Vec::new, |job| {
                let doing = Vec::from_iter(
                    world
                        .agents()
                        .filter(|agent| agent.job() == Some(job))
                        .map(|agent| agent.activity()),
                );
                of_activities(|activity| {
                    doing.iter().filter(|&&own| own == Some(activity)).count() as f32
                })
            }),
            Self::Faction(number) => {
                let own = Census::of_share(world, Share::Faction(Faction(*number)));
                [population(&own), of_items(world, |item| own.stock(item))].concat()
            }
            Self::Thing(name) => {
                names.thing(name).and_then(|thing| of_thing(world, thing)).unwrap_or_default()
            }
        }
    }
}

fn population(census: &Census) -> Readings {
    let counts = [
        (Measure::Alive, census.alive()),
        (Measure::Starving, census.starving()),
        (Measure::Dead, census.dead()),
    ];
    counts.map(|(measure, count)| (measure, count as f32)).into()
}

/// An item of which there never is any has no line.
fn of_items(world: &View<'_>, units: impl Fn(ItemId) -> u64) -> Readings {
    ItemId::first(world.items().len())
        .map(|item| (Measure::Item(item), units(item) as f32))
        .filter(|&(_, units)| units > 0.0)
        .collect()
}

fn of_activities(value: impl Fn(Activity) -> f32) -> Readings {
    Activity::ALL.iter().map(|&activity| (Measure::Activity(activity), value(activity))).collect()
}

fn of_thing(world: &View<'_>, thing: Thing) -> Option<Readings> {
    Some(match thing {
        Thing::Agent(id) => {
            let agent = world.agent(id)?;
            Meter::ALL
                .iter()
                .filter_map(|&meter| Some((Measure::Meter(meter), agent.meter(meter)?.to_f32())))
                .collect()
        }
        Thing::Node(id) => {
            world.node(id).map(|node| vec![(Measure::Item(node.item()), node.amount() as f32)])?
        }
        Thing::Store(id) => world
            .store(id)?
            .stocks()
            .map(|(item, stock)| (Measure::Item(item), stock.amount as f32))
            .collect(),
        _ => return None,
    })
}
