//! Rules and values, spelt as a scenario has them.

use thorp_core::{Rate, RuleKey, TickRate, Ticks, Value, economy, extension::ExtensionKey};
use toml_writer::ToTomlKey;

use crate::{Names, Run};

/// The dotted key of a rule, such as `items.berry.food.energy`.
pub fn rule_name(key: RuleKey, names: &Names) -> String {
    let buff = |buff| format!("buffs.{}", names.of_buff(buff).to_toml_key());
    match key {
        RuleKey::World(key) => format!("rules.{key}"),
        RuleKey::Kind(kind, key) => format!("kinds.{}.{key}", names.of_kind(kind).to_toml_key()),
        RuleKey::Food(item, key) => {
            format!("items.{}.food.{key}", names.of_item(item).to_toml_key())
        }
        RuleKey::BuffPriority(id) => format!("{}.priority", buff(id)),
        RuleKey::BuffDuration(id) => format!("{}.duration", buff(id)),
        RuleKey::BuffFlat(id, stat) => format!("{}.flat.{stat}", buff(id)),
        RuleKey::BuffPercent(id, stat) => format!("{}.percent.{stat}", buff(id)),
        RuleKey::Extension(ExtensionKey::Economy(economy::Key::RecipeTime(recipe))) => {
            format!("recipes.{}.time", names.of_recipe(recipe).to_toml_key())
        }
        RuleKey::Extension(ExtensionKey::Economy(economy::Key::PlanTime(plan))) => {
            format!("plans.{}.time", names.of_plan(plan).to_toml_key())
        }
        RuleKey::Extension(key) => key.to_string(),
        _ => unreachable!("the tools are released with the core"),
    }
}

/// A value as a designer would write it, without quotes: `6/min`, `30s`, `80%`. It reads back as
/// exactly that value.
pub fn value_text(value: Value, run: &Run) -> String {
    let time = run.world().view().tick_rate();
    match value {
        Value::Flag(flag) => flag.to_string(),
        Value::Count(count) => count.to_string(),
        Value::Priority(priority) => priority.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Percent(percent) => format!("{percent}%"),
        Value::Rate(rate) => rate_text(rate, time),
        Value::Duration(ticks) => duration_text(ticks, time),
        Value::Buff(buff) => run.names().of_buff(buff).into(),
        Value::Assignment(assignment) => assignment.to_string(),
        _ => "none".into(),
    }
}

/// In the first unit in which it takes a few digits.
fn rate_text(rate: Rate, time: TickRate) -> String {
    if rate == Rate::ZERO {
        return "0".into();
    }
    let units = [("s", 1), ("min", 60), ("h", 3_600), ("day", 86_400)];
    let candidates = [2, 4, 6].into_iter().flat_map(|places| {
        units.into_iter().filter_map(move |(unit, seconds)| {
            let (amount, scale) =
                (rate.to_f64() * f64::from(time.seconds(seconds).0), 10f64.powi(places));
            let rounded = (amount * scale).round() / scale;
            (rounded.abs() >= 0.1).then(|| format!("{rounded}/{unit}"))
        })
    });
    candidates.into_iter().find(|text| time.rate(text) == Ok(rate)).unwrap_or(rate.to_string())
}

fn duration_text(ticks: Ticks, time: TickRate) -> String {
    let whole_units = [("day", 86_400), ("h", 3_600), ("min", 60), ("s", 1)]
        .into_iter()
        .map(|(unit, seconds)| (unit, time.seconds(seconds).0))
        .find(|&(_, length)| ticks.0.is_multiple_of(length));
    let in_seconds =
        format!("{}s", (f64::from(ticks.0) * 100.0 / f64::from(time.get())).round() / 100.0);
    match whole_units {
        _ if ticks.0 == 0 => "0".into(),
        Some((unit, length)) => format!("{}{unit}", ticks.0 / length),
        None if time.duration(&in_seconds) == Ok(ticks) => in_seconds,
        None => ticks.to_string(),
    }
}
