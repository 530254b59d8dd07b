//! An agent's buffs, and its stats with where each modifier comes from.

use egui::{CollapsingHeader, RichText, Ui};
use thorp_core::{Agent, BuffId, BuffSource, Num, Part, Rate, Stat, Value};
use thorp_tools::value_text;

use crate::{
    desk::Desk,
    palette::YELLOW,
    panels::widgets::{fact, heading, wide_row},
    words,
};

/// A buff, and all that gives it, in words.
type Source = (BuffId, String);

pub(super) fn show(ui: &mut Ui, desk: &Desk<'_>, agent: &Agent<'_>) {
    let sources = sources(desk, agent);
    if !sources.is_empty() {
        heading(ui, "Buffs");
        for (buff, source) in &sources {
            fact(ui, &words::short(desk.names().of_buff(*buff)), source);
        }
    }
    heading(ui, "Stats");
    let buffs = desk.world().buffs();
    let is_changed =
        |&stat: &Stat| sources.iter().any(|(buff, _)| buffs[buff.index()].changes(stat));
    let stats = Stat::ALL.iter().copied().filter(|&stat| agent.has(part_of(stat)));
    let (changed, plain): (Vec<Stat>, Vec<Stat>) = stats.partition(is_changed);
    let rows = |ui: &mut Ui, stats: &[Stat]| {
        stats.iter().for_each(|&stat| stat_row(ui, desk, agent, stat, &sources));
    };
    rows(ui, &changed);
    CollapsingHeader::new("With no modifier").show_unindented(ui, |ui| rows(ui, &plain));
}

fn part_of(stat: Stat) -> Part {
    use Stat::*;
    match stat {
        MaxEnergy | Rest | RestMultiplier => Part::Energy,
        MaxHealth | ActiveHealth | PassiveHealth => Part::Health,
        MaxStamina | ActiveStamina | PassiveStamina => Part::Stamina,
        MaxSatiation | SatiationRate => Part::Satiation,
        MaxTeleport => Part::Teleport,
        Speed => Part::Movement,
        _ => Part::Work,
    }
}

fn sources(desk: &Desk<'_>, agent: &Agent<'_>) -> Vec<Source> {
    let mut sources: Vec<Source> = Vec::new();
    agent.buff_sources(|buff, source| {
        let words = match source {
            BuffSource::Timed { left: Some(left) } => {
                format!("{} left", words::span(left, &desk.world()))
            }
            BuffSource::Equipment(item) => {
                format!("from its {}", words::short(desk.names().of_item(item)))
            }
            BuffSource::Zone => "from a zone".into(),
            BuffSource::Starving => "from starving".into(),
            _ => "until it is ended".into(),
        };
        match sources.iter_mut().find(|(own, _)| *own == buff) {
            Some((_, all)) => *all += &format!(", and {words}"),
            None => sources.push((buff, words)),
        }
    });
    sources
}

fn stat_row(ui: &mut Ui, desk: &Desk<'_>, agent: &Agent<'_>, stat: Stat, sources: &[Source]) {
    let text = |value| rounded(value, desk);
    let signed = |text: String| if text.starts_with('-') { text } else { format!("+{text}") };
    let mut modifiers = Vec::new();
    for (id, source) in sources {
        let (buff, name) =
            (&desk.world().buffs()[id.index()], words::short(desk.names().of_buff(*id)));
        let (flat, percent) = (buff.flat_of(stat), buff.percent_of(stat));
        if ![Value::Number(Num::ZERO), Value::Rate(Rate::ZERO)].contains(&flat) {
            modifiers.push(format!("{} by {name}, {source}", signed(text(flat))));
        }
        if percent != Num::ZERO {
            modifiers.push(format!("{}% by {name}, {source}", signed(percent.to_string())));
        }
    }
    wide_row(ui, &words::spaced(stat.name()), |ui| {
        if modifiers.is_empty() {
            ui.label(text(agent.stat(stat)));
            return;
        }
        ui.label(RichText::new(text(agent.stat(stat))).color(YELLOW));
        ui.weak(format!("base {}", text(agent.base_stat(stat))));
    });
    for modifier in modifiers {
        ui.horizontal_wrapped(|ui| {
            ui.add_space(12.0);
            ui.small(modifier);
        });
    }
}

/// A product of modifiers has more digits than anyone wants.
fn rounded(value: Value, desk: &Desk<'_>) -> String {
    let short = |number: f64| (number * 1_000.0).round() / 1_000.0;
    match value {
        Value::Number(number) => short(number.to_f32().into()).to_string(),
        Value::Rate(rate) if rate != Rate::ZERO => {
            let a_second = rate.to_f64() * f64::from(desk.world().tick_rate().get());
            let units = [("s", 1.0), ("min", 60.0), ("h", 3_600.0)].into_iter();
            let mut units = units.filter(|(_, seconds)| (a_second * seconds).abs() > 0.099);
            let (unit, seconds) = units.next().unwrap_or(("day", 86_400.0));
            format!("{}/{unit}", short(a_second * seconds))
        }
        _ => value_text(value, desk.run()),
    }
}
