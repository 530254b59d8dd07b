//! What each table shows.

use thorp_core::{Agent, Claims, Faction, Meter, Node, Store, Thing};

use super::{Cell, Column, Registry};
use crate::{desk::Desk, palette, words};

type Read = fn(&Desk<'_>, Thing) -> Option<Cell>;

const fn text(title: &'static str, width: f32, cell: Read) -> Column {
    Column { title, width, has_words: true, cell }
}

const fn figure(title: &'static str, width: f32, cell: Read) -> Column {
    Column { title, width, has_words: false, cell }
}

const NAME: Column = text("Name", 100.0, |desk, thing| Some(Cell::Text(desk.name(thing))));

fn agent<'a>(desk: &Desk<'a>, thing: Thing) -> Option<Agent<'a>> {
    if let Thing::Agent(id) = thing { desk.world().agent(id) } else { None }
}

fn node<'a>(desk: &Desk<'a>, thing: Thing) -> Option<Node<'a>> {
    if let Thing::Node(id) = thing { desk.world().node(id) } else { None }
}

fn store<'a>(desk: &Desk<'a>, thing: Thing) -> Option<Store<'a>> {
    if let Thing::Store(id) = thing { desk.world().store(id) } else { None }
}

fn meter(desk: &Desk<'_>, thing: Thing, meter: Meter) -> Option<Cell> {
    let agent = agent(desk, thing)?;
    let [level, most] = [agent.meter(meter)?, agent.max(meter)?].map(|it| it.to_f32().into());
    Some(Cell::Level(level, most, palette::of_meter(meter)))
}

fn number(number: impl Into<i64>) -> Option<Cell> {
    Some(Cell::Number(number.into()))
}

fn faction(desk: &Desk<'_>, faction: Faction) -> Option<Cell> {
    Some(Cell::Text(words::short(&desk.names().of_faction(faction))))
}

fn claims(claims: Claims) -> Option<Cell> {
    (!claims.is_empty()).then(|| Cell::Text(words::claimants(claims)))
}

pub(in crate::panels) const AGENTS: Registry = Registry {
    things: |world| world.agents().map(|it| it.id().into()).collect(),
    columns: &[
        NAME,
        text("Job", 84.0, |desk, it| {
            Some(Cell::Text(words::short(desk.names().of_job(agent(desk, it)?.job()?))))
        }),
        text("Faction", 60.0, |desk, it| faction(desk, agent(desk, it)?.faction())),
        figure("Energy", 66.0, |desk, it| meter(desk, it, Meter::Energy)),
        figure("Health", 66.0, |desk, it| meter(desk, it, Meter::Health)),
        figure("Stamina", 66.0, |desk, it| meter(desk, it, Meter::Stamina)),
        figure("Satiation", 70.0, |desk, it| meter(desk, it, Meter::Satiation)),
        text("Load", 64.0, |desk, it| {
            let (item, amount) = agent(desk, it)?.load()?;
            Some(Cell::Text(words::goods(amount, item, desk.run())))
        }),
        text("Doing", 70.0, |desk, it| Some(Cell::Text(words::state(&agent(desk, it)?).into()))),
        text("Why", 0.0, |desk, it| {
            Some(Cell::Text(words::reason(desk.session.reasons.of(&agent(desk, it)?)?, desk.run())))
        }),
    ],
};

pub(in crate::panels) const NODES: Registry = Registry {
    things: |world| world.nodes().map(|it| it.id().into()).collect(),
    columns: &[
        NAME,
        text("Item", 84.0, |desk, it| {
            Some(Cell::Text(words::short(desk.names().of_item(node(desk, it)?.item()))))
        }),
        figure("Amount", 84.0, |desk, it| {
            node(desk, it)
                .map(|it| Cell::Level(it.amount().into(), it.max().into(), palette::GREEN))
        }),
        figure("Max", 56.0, |desk, it| number(node(desk, it)?.max())),
        figure("Reserved", 74.0, |desk, it| number(node(desk, it)?.reserved())),
        figure("Held", 50.0, |desk, it| number(node(desk, it)?.held())),
        figure("Workers", 70.0, |desk, it| number(node(desk, it)?.workers())),
        figure("Priority", 66.0, |desk, it| number(node(desk, it)?.priority())),
        text("Claimed by", 0.0, |desk, it| claims(node(desk, it)?.claims())),
    ],
};

pub(in crate::panels) const STORES: Registry = Registry {
    things: |world| world.stores().map(|it| it.id().into()).collect(),
    columns: &[
        NAME,
        figure("Stock", 90.0, |desk, it| {
            let sums = store(desk, it)?.stocks().fold([0.0; 2], |[amount, room], (_, stock)| {
                [amount + f64::from(stock.amount), room + f64::from(stock.capacity)]
            });
            Some(Cell::Level(sums[0], sums[1], palette::ORANGE))
        }),
        figure("On its way", 84.0, |desk, it| {
            number(store(desk, it)?.stocks().map(|(_, it)| i64::from(it.reserved)).sum::<i64>())
        }),
        text("Faction", 66.0, |desk, it| faction(desk, store(desk, it)?.faction()?)),
        text("Claimed by", 100.0, |desk, it| claims(store(desk, it)?.claims())),
        text("Holds", 0.0, |desk, it| {
            let stocks = store(desk, it)?.stocks();
            let stocks = stocks.map(|(item, stock)| words::goods(stock.amount, item, desk.run()));
            Some(Cell::Text(stocks.collect::<Vec<_>>().join(", ")))
        }),
    ],
};
