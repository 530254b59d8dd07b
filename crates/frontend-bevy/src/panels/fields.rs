//! Fields for the values of rules, stats and nodes, in a scenario's spelling.

use egui::{Button, Key, TextEdit, Ui, WidgetType};
use thorp_core::{Assignment, BuffId, Domain, Unit, Value};
use thorp_tools::{Run, value_text};

use super::widgets::{choice, named};
use crate::words;

/// It gives back a new value, as [`Instruction::value`](thorp_tools::Instruction::value) takes it.
pub(super) fn value(
    ui: &mut Ui,
    name: &str,
    domain: Domain,
    value: Value,
    run: &Run,
) -> Option<String> {
    spelt(ui, name, domain, &value_text(value, run), run)
}

/// The same, for a value that is text already.
pub(super) fn spelt(
    ui: &mut Ui,
    name: &str,
    domain: Domain,
    text: &str,
    run: &Run,
) -> Option<String> {
    match domain.unit() {
        Unit::Flag => flag(ui, name, text == "true").map(|flag| flag.to_string()),
        Unit::Assignment => {
            choice(ui, name, text, Assignment::ALL.iter().map(|it| it.name())).map(Into::into)
        }
        Unit::Buff => {
            let buffs = BuffId::first(run.world().view().buffs().len());
            let buffs = buffs.map(|buff| run.names().of_buff(buff));
            choice(ui, name, text.trim_matches('"'), ["none"].into_iter().chain(buffs))
                .map(words::quoted)
        }
        unit => {
            let is_whole = matches!(unit, Unit::Count { .. } | Unit::Priority | Unit::Duration);
            scalable(ui, name, text, is_whole)
        }
    }
}

pub(super) fn flag(ui: &mut Ui, name: &str, mut flag: bool) -> Option<bool> {
    named(ui.checkbox(&mut flag, ""), WidgetType::Checkbox, name).changed().then_some(flag)
}

/// A number with or without a unit, and buttons that halve and double it.
pub(super) fn scalable(ui: &mut Ui, name: &str, text: &str, is_whole: bool) -> Option<String> {
    let mut edited = typed(ui, name, text, 68.0);
    for (icon, verb, factor) in [("½", "Halve", 0.5), ("×2", "Double", 2.0)] {
        let scaled = scaled(text, factor, is_whole).filter(|scaled| scaled != text);
        let button = ui.add_enabled(scaled.is_some(), Button::new(icon));
        if named(button, WidgetType::Button, &format!("{verb} {name}"))
            .on_hover_text(verb)
            .clicked()
        {
            edited = scaled;
        }
    }
    edited
}

/// It shows `text` until the user types, and gives theirs back when they leave it, unless by Escape.
pub(super) fn typed(ui: &mut Ui, name: &str, text: &str, width: f32) -> Option<String> {
    hinted(ui, name, text, "", width)
}

/// The same, with a faint `hint` while it is empty.
pub(super) fn hinted(
    ui: &mut Ui,
    name: &str,
    text: &str,
    hint: &str,
    width: f32,
) -> Option<String> {
    let id = ui.id().with(name);
    let typed: Option<String> = ui.data_mut(|data| data.remove_temp(id));
    let is_left = !ui.memory(|memory| memory.has_focus(id) || memory.had_focus_last_frame(id));
    let typed = typed.filter(|_| !is_left);
    let mut shown = typed.clone().unwrap_or_else(|| text.into());
    let response =
        ui.add(TextEdit::singleline(&mut shown).id(id).hint_text(hint).desired_width(width));
    let response = named(response, WidgetType::TextEdit, name);
    if typed.is_none() && !response.changed() {
        return None;
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, shown));
        return None;
    }
    let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
    Some(shown.trim().to_owned()).filter(|new| new != text && !is_cancelled)
}

/// Scaling the text keeps its unit, and half of `0.2/s` is then `0.1/s` to the last bit.
fn scaled(text: &str, factor: f64, is_whole: bool) -> Option<String> {
    let is_of_number = |c: char| c.is_ascii_digit() || matches!(c, '-' | '.');
    let (number, unit) = text.split_at(text.find(|c| !is_of_number(c)).unwrap_or(text.len()));
    let number = number.parse::<f64>().ok()? * factor;
    let precision = if is_whole && unit.is_empty() { 1.0 } else { 1e6 };
    Some(format!("{}{unit}", (number * precision).round() / precision))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_of_a_value_keeps_its_unit_and_its_sign() {
        let half = |text, is_whole| scaled(text, 0.5, is_whole);
        let halves = ["12", "0.2/s", "-6/min", "80%", "25"].map(|text| half(text, false).unwrap());
        assert_eq!(halves, ["6", "0.1/s", "-3/min", "40%", "12.5"]);
        assert_eq!(["25", "1s"].map(|text| half(text, true).unwrap()), ["13", "0.5s"]);
        assert_eq!(half("none", true), None);
    }
}
