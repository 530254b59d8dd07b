//! The dotted key of a `set-rule` command, which names any number of the rule tables.

use std::iter::successors;

use thorp_core::{FoodKey, KindKey, RuleKey, WorldKey, economy::Key, extension::ExtensionKey};
use toml::de::DeTable;

use super::{
    commands::CueReader,
    field::{Field, Result, split_key},
    grounds::NO_TERRAIN,
    is_too_long_to_parse,
    tables::MOTIONS,
};
use crate::text::excerpt;

fn toml_key_parts(key: &str) -> Option<Vec<String>> {
    let line = Some(format!("{key} = 0")).filter(|line| !is_too_long_to_parse(line))?;
    let root = DeTable::parse(&line).ok()?;
    let first = root.get_ref().iter().next();
    let path = successors(first, |(_, value)| value.get_ref().as_table()?.iter().next());
    Some(path.map(|(part, _)| part.get_ref().to_string()).collect())
}

impl CueReader<'_, '_> {
    /// One key, or four for a kind's whole `cost`.
    pub(super) fn rule_keys(&self, rule: &Field<'_>) -> Result<Vec<RuleKey>> {
        // A scenario's dotted keys take a backslash as it stands, but `rule_name` writes TOML's escapes.
        let text = rule.text()?;
        self.keys_at(rule, &split_key(text)).or_else(|error| {
            toml_key_parts(text).and_then(|parts| self.keys_at(rule, &parts).ok()).ok_or(error)
        })
    }

    fn keys_at(&self, rule: &Field<'_>, parts: &[String]) -> Result<Vec<RuleKey>> {
        let parts: Vec<&str> = parts.iter().map(String::as_str).collect();
        if let Some(key) = ExtensionKey::all().find(|key| key.to_string() == parts.join(".")) {
            if parts[0] == "terrain" && self.words.grid.is_none() {
                return Err(rule.error(NO_TERRAIN));
            }
            return Ok(vec![RuleKey::Extension(key)]);
        }
        match parts[..] {
            ["kinds", _, "energy", "cost"] => MOTIONS
                .iter()
                .map(|&it| self.rule_key(rule, &[&parts[..], &[it]].concat()))
                .collect(),
            _ => Ok(vec![self.rule_key(rule, &parts)?]),
        }
    }

    fn rule_key(&self, rule: &Field<'_>, parts: &[&str]) -> Result<RuleKey> {
        let words = self.words;
        Ok(match *parts {
            ["conduct"] | ["rules", "conduct"] => {
                return Err(
                    rule.error("the conduct is fixed when the world is built; set it in [rules]")
                );
            }
            [key] | ["rules", key] => {
                RuleKey::World(rule.choose("rule", key, WorldKey::ALL, WorldKey::name)?)
            }
            ["items", name, "food", key] => {
                let item = words.item_named(rule, name)?;
                if self.tables.is_some_and(|tables| tables.items[item.index()].1.food().is_none()) {
                    return Err(
                        rule.error(format_args!("the item `{}` is not food", excerpt(name)))
                    );
                }
                RuleKey::Food(
                    item,
                    rule.choose("number of a food", key, FoodKey::ALL, FoodKey::name)?,
                )
            }
            ["kinds", name, ref key @ ..] => {
                let kind = words.kind_named(rule, name)?;
                let key =
                    rule.choose("key of a kind", &key.join("."), KindKey::ALL, KindKey::name)?;
                if let Some(part) = key.part().filter(|&part| {
                    self.tables.is_some_and(|tables| !tables.kinds[kind.index()].1.has(part))
                }) {
                    return Err(
                        rule.error(format_args!("the kind `{}` has no {part} part", excerpt(name)))
                    );
                }
                RuleKey::Kind(kind, key)
            }
            ["recipes", name, "time"] => Key::RecipeTime(words.recipe_named(rule, name)?).into(),
            ["plans", name, "time"] => Key::PlanTime(words.plan_named(rule, name)?).into(),
            ["buffs", name, "priority"] => RuleKey::BuffPriority(words.buff_named(rule, name)?),
            ["buffs", name, "duration"] => RuleKey::BuffDuration(words.buff_named(rule, name)?),
            ["buffs", name, "flat", stat] => {
                RuleKey::BuffFlat(words.buff_named(rule, name)?, words.stat(rule, stat)?)
            }
            ["buffs", name, "percent", stat] => {
                RuleKey::BuffPercent(words.buff_named(rule, name)?, words.stat(rule, stat)?)
            }
            _ => {
                return Err(rule.expected(
                    "a key of [rules], or one such as \"items.berry.food.energy\", \"kinds.villager.energy.low\", \
                     \"buffs.weak.duration\", \"buffs.weak.percent.speed\", \"recipes.plank.time\" or \"terrain.work_per_tick\"",
                ));
            }
        })
    }
}
