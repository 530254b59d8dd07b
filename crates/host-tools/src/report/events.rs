//! Events as JSON Lines, by the core's schema.

use std::io::{self, Write};

use serde::Serializer;
use serde_json::Value;
use thorp_core::{
    Event, Issuer, Point,
    schema::{Argument, ThingSort},
    terrain::Area,
};

use crate::{Names, rule_name};

/// Writes one event as a JSON object on a line of its own.
pub fn write_event(event: &Event, names: &Names, out: &mut dyn Write) -> io::Result<()> {
    let mut line = Line { names, things: Vec::new(), verb: None, rest: Vec::new() };
    event.kind.each_argument(&mut |key, argument| line.add(key, argument));

    // What it is about comes first, and any other thing last.
    let head = [("tick", event.tick.0.into()), ("event", event.kind.name().into())];
    let mut things = line.things.into_iter();
    let entries = head.into_iter().chain(things.next()).chain(line.verb).chain(line.rest);
    serde_json::Serializer::new(&mut *out).collect_map(entries.chain(things))?;
    writeln!(out)
}

fn pair(place: Point) -> Value {
    [place.x.to_f64(), place.y.to_f64()].into()
}

type Entry = (&'static str, Value);

struct Line<'a> {
    names: &'a Names,
    things: Vec<Entry>,
    verb: Option<Entry>,
    rest: Vec<Entry>,
}

impl Line<'_> {
    fn add(&mut self, key: &'static str, argument: Argument) {
        let names = self.names;
        let entry = match argument {
            Argument::None => return,
            Argument::Thing(thing) => {
                // A second thing of the same sort goes by its field's name.
                let sort = ThingSort::of(thing).word();
                let key = if self.things.iter().any(|it| it.0 == sort) { key } else { sort };
                return self.things.push((key, names.of(thing).into()));
            }
            Argument::Command(command) => {
                self.verb = Some(("do", command.name().into()));
                return self.add("subject", command.subject().into());
            }
            Argument::Issuer(Issuer::Player(player)) => ("player", player.into()),
            Argument::Issuer(_) => ("player", Value::Null),
            Argument::Refusal(refusal) => {
                self.rest.push(("cause", refusal.name().into()));
                ("reason", refusal.to_string().into())
            }
            Argument::Cause(cause) => (key, cause.into()),
            Argument::Ticket(ticket) => (key, ticket.0.into()),
            Argument::Place(place) => (key, pair(place)),
            Argument::Area(Area::At(place)) => ("at", pair(place)),
            Argument::Area(Area::Within(a, b)) => ("within", [pair(a), pair(b)].into()),
            Argument::Area(_) => unreachable!("the tools are released with the core"),
            Argument::Ground(ground) => (key, names.of_ground(ground).into()),
            Argument::Item(item) => (key, names.of_item(item).into()),
            Argument::Buff(buff) => (key, names.of_buff(buff).into()),
            Argument::Kind(kind) => (key, names.of_kind(kind).into()),
            Argument::Job(job) => (key, names.of_job(job).into()),
            Argument::Jobs(jobs) => (key, jobs.iter().map(|job| names.of_job(job)).collect()),
            Argument::Recipe(recipe) => (key, names.of_recipe(recipe).into()),
            Argument::Plan(plan) => (key, names.of_plan(plan).into()),
            Argument::StoreKey(store_key) => (key, store_key.name().into()),
            Argument::Faction(faction) => (key, faction.0.into()),
            Argument::Flag(flag) => (key, flag.into()),
            Argument::Units(units) => (key, units.into()),
            Argument::Priority(priority) => (key, priority.into()),
            Argument::Whole(whole) => (key, whole.into()),
            Argument::Points(points) => (key, points.to_f64().into()),
            Argument::Rate(rate) => (key, rate.to_f64().into()),
            Argument::Duration(ticks) => (key, ticks.0.into()),
            Argument::Meter(meter) => (key, meter.name().into()),
            Argument::Stat(stat) => (key, stat.name().into()),
            Argument::NodeKey(node_key) => (key, node_key.name().into()),
            Argument::Rule(rule) => (key, rule_name(rule, names).into()),
            Argument::Setting(_) => unreachable!("no event has a setting"),
        };
        self.rest.push(entry);
    }
}
