//! From one of the core's commands to its words, by the core's schema.

use thorp_core::{
    Command, Issuer, Value,
    schema::{Argument, Field, ThingSort},
    terrain::Area,
};

use super::{Instruction, rule_name, value_text};
use crate::Run;

impl Instruction {
    /// The words for a command, by the names that `run` knows. Given to that run, they are the
    /// same command again.
    pub fn of(issuer: Issuer, command: Command, run: &Run) -> Self {
        let mut fields = Vec::new();
        command.each_field(|field, argument| fields.push((field, argument)));
        let add = |words: Self, (field, argument)| words.with_argument(field, argument, run);
        let words = fields.into_iter().fold(Self::new(command.name()), add);
        match issuer {
            Issuer::Player(player) => words.value("player", player),
            _ => words,
        }
    }

    fn with_argument(self, field: &Field, argument: Argument, run: &Run) -> Self {
        let (key, names) = (field.key, run.names());
        match argument {
            Argument::None => self,
            Argument::Flag(false) | Argument::Setting(Value::None) if field.is_optional => self,
            Argument::Thing(thing) => self.text(ThingSort::of(thing).word(), &names.of(thing)),
            Argument::Place(place) => self.value(key, place),
            Argument::Area(Area::At(place)) => self.value("at", place),
            Argument::Area(Area::Within(a, b)) => self.value("within", format_args!("[{a}, {b}]")),
            Argument::Area(_) => unreachable!("the tools are released with the core"),
            Argument::Ground(ground) => self.text(key, names.of_ground(ground)),
            Argument::Item(item) => self.text(key, names.of_item(item)),
            Argument::Buff(buff) | Argument::Setting(Value::Buff(buff)) => {
                self.text(key, names.of_buff(buff))
            }
            Argument::Kind(kind) => self.text(key, names.of_kind(kind)),
            Argument::Job(job) => self.text(key, names.of_job(job)),
            Argument::Jobs(jobs) => self.list(key, jobs.iter().map(|job| names.of_job(job))),
            Argument::Recipe(recipe) => self.text(key, names.of_recipe(recipe)),
            Argument::Plan(plan) => self.text(key, names.of_plan(plan)),
            Argument::StoreKey(store_key) => self.text(key, store_key.name()),
            Argument::Faction(faction)
                if names.faction(&names.of_faction(faction)) == Some(faction) =>
            {
                self.text(key, &names.of_faction(faction))
            }
            Argument::Faction(faction) => self.value(key, faction.0),
            Argument::Flag(flag) => self.value(key, flag),
            Argument::Units(units) => self.value(key, units),
            Argument::Priority(priority) => self.value(key, priority),
            Argument::Whole(whole) => self.value(key, whole),
            Argument::Points(points) => self.value(key, points),
            Argument::Rate(rate) => self.value(key, value_text(rate.into(), run)),
            Argument::Duration(ticks) => self.value(key, value_text(ticks.into(), run)),
            Argument::Meter(meter) => self.text(key, meter.name()),
            Argument::Stat(stat) => self.text(key, stat.name()),
            Argument::NodeKey(node_key) => self.text(key, node_key.name()),
            Argument::Rule(rule) => self.text(key, &rule_name(rule, names)),
            Argument::Setting(value) => self.value(key, value_text(value, run)),
            Argument::Cause(_)
            | Argument::Ticket(_)
            | Argument::Issuer(_)
            | Argument::Command(_)
            | Argument::Refusal(_) => unreachable!("only an event has such a field"),
        }
    }
}
