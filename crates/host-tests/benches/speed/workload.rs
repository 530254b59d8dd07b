//! The worlds that are measured, and the proof that each is what its name says.

use thorp_core::{Agent, Event, EventKind, HeapWorld, ItemId, Motion, Phase, Sink, View};
use thorp_tests::crowd::{self, edited};
use thorp_tools::Scenario;

use crate::{lakes, suite::SUITE};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Workload {
    Crowd,
    /// One of the suite, by its place there.
    Busy(usize),
    Survival,
    /// No node takes a worker.
    NoWork,
    /// Every node holds less than a load.
    NoFullLoad,
    /// The stores use nothing up, and are full. Everyone is fed, so that none eats from them.
    StoresFull,
    /// Nothing edible is anywhere, and everyone is hungry.
    NoFood,
    /// The crowd, all starting in the middle of the land.
    OneSpot,
    /// The crowd, with a tenth of its land blocked by lakes and walls.
    Lakes,
    /// That, with roads.
    Roads,
    /// The built-in `realm`, with terrain, the economy and prudent conduct.
    Realm,
    /// A river parts the agents, their stores and their food from all their work.
    WorkCutOff,
    /// That, but no node takes a worker anyway.
    NoWorkByRiver,
}

/// What happened in a stretch of ticks. As a sink, it makes the core put every event together.
#[derive(Default)]
pub(crate) struct Tally {
    delivered: u64,
    eaten: u64,
}

impl Sink for Tally {
    fn push(&mut self, event: Event) {
        match event.kind {
            EventKind::JobDelivered { amount, .. } => self.delivered += u64::from(amount),
            EventKind::Ate { .. } => self.eaten += 1,
            _ => {}
        }
    }
}

impl Workload {
    fn text(self, agents: u32) -> String {
        let text = crowd::text(agents);
        let set = |text: &str, part, line: &str| edited(text, part, |_| line.into());
        let each_agent = |text: &str, from, keys: &str| {
            edited(text, "{ kind = ", |line| {
                format!("{}{keys} }},", line.split(from).next().unwrap())
            })
        };
        let satiation = |text: &str, level: u32| {
            edited(text, "{ kind = ", |line| {
                let (before, after) = line.split_once("satiation = ").unwrap();
                format!("{before}satiation = {level},{}", after.split_once(',').unwrap().1)
            })
        };
        match self {
            Self::Crowd => text,
            Self::Busy(nth) => SUITE[nth].text(agents),
            Self::Realm => crowd::realm(agents),
            Self::Survival => crowd::survival(agents),
            Self::NoWork => set(&text, "workers = ", "workers = 0"),
            Self::NoFullLoad => set(&text, "amount = ", "amount = 11"),
            Self::StoresFull => {
                let text = set(&set(&text, "stock = ", ""), "upkeep = ", "");
                let full = |line: &str| format!("{line}\n{}", line.replace("capacity", "stock"));
                let text = satiation(&edited(&text, "capacity = ", full), 100);
                set(&text, "energy = 12", "")
            }
            Self::NoFood => {
                let text = crowd::without(&text, &["bushes", "fields", "ponds"]);
                satiation(&set(&text, "stock = { berry", ""), 25)
            }
            Self::Lakes | Self::Roads => {
                let terrain = lakes::terrain(crowd::side(agents), matches!(self, Self::Roads));
                text + &terrain
            }
            Self::WorkCutOff => lakes::with_work_across_a_river(&text, crowd::side(agents)),
            Self::NoWorkByRiver => set(&Self::WorkCutOff.text(agents), "workers = ", "workers = 0"),
            Self::OneSpot => {
                let middle = start(&text).view().size().x.to_f64() / 2.0;
                each_agent(&text, "within", &format!("at = [{middle}, {middle}]"))
            }
        }
    }

    /// The ticks before it is measured. In the crowd, the first loads have come in by then.
    fn warm_up(self) -> u32 {
        match self {
            Self::Crowd | Self::Busy(_) | Self::NoFullLoad | Self::Lakes | Self::Roads => 1_000,
            Self::Realm => 2_400,
            Self::NoWork
            | Self::StoresFull
            | Self::NoFood
            | Self::WorkCutOff
            | Self::NoWorkByRiver => 100,
            Self::Survival | Self::OneSpot => 0,
        }
    }

    /// Its world, where measuring starts.
    pub(crate) fn world(self, agents: u32) -> HeapWorld {
        let mut world = start(&self.text(agents));
        (0..self.warm_up()).for_each(|_| world.step(&mut ()));
        world
    }

    /// Idle agents are cheap, so a stretch counts only if this passes at its end.
    pub(crate) fn assert_alive(self, world: View<'_>, tally: &Tally) {
        let agents = world.agents().count();
        let percent = |is: fn(&Agent<'_>) -> bool| world.agents().filter(is).count() * 100 / agents;
        let working = percent(|agent| agent.is_reserved());
        let is_nobody_working = !world.agents().any(|agent| agent.is_reserved());
        let are_stores_full = world.stores().all(|store| {
            let mut stocks = ItemId::first(world.items().len()).map(|item| store.stock(item));
            stocks.all(|stock| stock.amount == stock.capacity)
        });
        let walking = percent(|agent| agent.motion() == Motion::Walking);
        let Tally { delivered, eaten } = *tally;
        let is_as_named = match self {
            Self::Crowd | Self::Lakes | Self::Roads | Self::Realm => working >= 50 && delivered > 0,
            Self::Busy(nth) => {
                working >= 70 && delivered > 0 && walking >= SUITE[nth].least_walking
            }
            Self::Survival => walking >= 25 && eaten > 0,
            Self::NoFullLoad => {
                working >= 50 && delivered > 0 && world.nodes().all(|node| node.amount() < 12)
            }
            Self::NoWork | Self::WorkCutOff | Self::NoWorkByRiver => {
                is_nobody_working && walking >= 25
            }
            Self::StoresFull => are_stores_full && is_nobody_working && walking >= 25,
            Self::NoFood => percent(|agent| agent.is_hungry()) == 100 && eaten == 0,
            Self::OneSpot => percent(|agent| agent.phase() != Phase::Idle) >= 50,
        };
        assert!(
            is_as_named && percent(|agent| agent.is_alive()) == 100,
            "{self:?}: {working}% work, {walking}% walk, {delivered} delivered, {eaten} eaten"
        );
    }
}

pub(crate) fn start(text: &str) -> HeapWorld {
    Scenario::parse("workload", text).unwrap().world().clone()
}
