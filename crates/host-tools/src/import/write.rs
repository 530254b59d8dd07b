//! Writes the scenario. Users' text goes only into escaped keys and strings, never into comments.

use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use super::{
    decimal::Decimal,
    model::{Energy, Kind, MAX_ENERGY, Pair, REGROW_TICKS, RUN, WALK},
    plan::{Group, Members, Plan},
};

pub(super) fn scenario(plan: &Plan<'_>) -> String {
    let mut lines = vec![
        "# Imported from Odin blueprints. A key that is left out takes Thorp's default.".into(),
        "format = 1".into(),
    ];
    lines.extend(plan.name.map(|name| format!("name = {}", string(name))));
    lines.push("ticks_per_second = 1  # as in Odin, whose rates are per tick".into());
    lines.push(format!("size = {}", pair(plan.size)));
    for (id, energy) in &plan.foods {
        lines.push(format!("\n[items.{}.food]\nenergy = {energy}", id.to_toml_key()));
    }
    for (id, parts) in &plan.kinds {
        kind(&id.to_toml_key(), parts, plan.size, &mut lines);
    }
    let (agents, nodes): (Vec<_>, Vec<_>) =
        plan.groups.iter().partition(|group| matches!(group.members, Members::Agents { .. }));
    for each in agents.into_iter().chain(nodes) {
        group(each, &mut lines);
    }
    lines.join("\n") + "\n"
}

fn kind(key: &str, kind: &Kind, size: Pair, lines: &mut Vec<String>) {
    if kind.energy.is_none() && !kind.moves {
        lines.push(format!("\n[kinds.{key}]"));
    }
    if let Some(Energy { max, rest, costs, .. }) = &kind.energy {
        lines.push(format!("\n[kinds.{key}.energy]\nmax = {max}"));
        if *max != MAX_ENERGY {
            lines.push(format!("low = {}  # 30% of max", max.percent(30)));
            lines.push(format!("safe = {}  # 70% of max", max.percent(70)));
        }
        lines.push(match rest {
            Some(rest) => format!("rest = {}", rate(*rest)),
            None => "rest = \"0.5/tick\"  # assumed".into(),
        });
        if !costs.is_empty() {
            let cost = |&(motion, cost): &(&str, Decimal)| format!("{motion} = {}", rate(cost));
            let costs: Vec<_> = costs.iter().map(cost).collect();
            lines.push(format!("cost = {{ {} }}", costs.join(", ")));
        }
    }
    if kind.moves {
        lines.push(format!("\n[kinds.{key}.movement]"));
        lines.push(format!("walk = \"{WALK}/tick\"  # as in Odin\nrun = \"{RUN}/tick\""));
    }
    if kind.wanders {
        let [width, height] = size.map(Decimal::rounded_up);
        let diagonal = (width * width + height * height - 1).isqrt() + 1;
        lines.push(format!("wander_radius = {diagonal}  # the whole world, as in Odin"));
    }
}

fn group(group: &Group<'_>, lines: &mut Vec<String>) {
    let name = group.name.as_deref().map(|name| format!("name = {}", string(name)));
    match group.members {
        Members::Agents { id, kind } => {
            lines.push("\n[[agents]]".into());
            lines.extend(name);
            lines.push(format!("kind = {}", string(id)));
            let not_full = kind.energy.as_ref().filter(|energy| energy.start != energy.max);
            lines.extend(not_full.map(|energy| format!("energy = {}", energy.start)));
        }
        Members::Nodes { item, amount, max } => {
            lines.push("\n[[nodes]]".into());
            lines.extend(name);
            lines.push(format!("item = {}\namount = {amount}\nmax = {max}", string(item)));
            lines.push(format!("regrow = \"{REGROW_TICKS} ticks\""));
        }
    }
    let [low, high] = group.within.map(pair);
    lines.push(format!("count = {}\nwithin = [{low}, {high}]", group.count));
}

fn string(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

fn rate(per_tick: Decimal) -> String {
    format!("\"{per_tick}/tick\"")
}

fn pair([x, y]: Pair) -> String {
    format!("[{x}, {y}]")
}
