//! The entries of what is selected, in the edit mode.

use egui::Ui;
use thorp_tools::text::grouped;
use toml_edit::DocumentMut;

use super::form;
use crate::{
    action::Action,
    design::{Change, Owner, covered_by, listed, spelling},
    desk::Desk,
    panels::{fields, widgets::line},
    words,
};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>, document: &DocumentMut) {
    let covered = covered_by(desk.selection, document);
    let Some(first) = covered.first() else {
        ui.weak("Nothing is selected. Click something on the map, or drag a box. Shift adds to the selection.");
        return;
    };
    let same_list = listed(document, first.list.key());
    let (entry, count) = (same_list[first.index], desk.selection.objects().len());
    let own_name =
        entry.get("name").map(spelling).filter(|_| covered.len() == 1 && first.is_whole());
    let name = own_name
        .or(desk.selection.only().map(|thing| desk.names().of(thing).into()))
        .unwrap_or_default();
    ui.heading(match count {
        1 if name.is_empty() => "A zone".into(),
        1 => words::short(&name),
        _ => format!("{} selected", grouped(count as u64)),
    });
    ui.horizontal_wrapped(|ui| {
        for (label, keys, change) in
            [("Duplicate", "Ctrl+D", Change::Duplicate), ("Delete", "Delete", Change::Delete)]
        {
            if ui.button(label).on_hover_text(keys).clicked() {
                desk.ask(Action::Change(change));
            }
        }
        if !first.is_whole()
            && ui
                .button(format!("Select its group of {}", grouped(first.slots.len() as u64)))
                .clicked()
        {
            desk.ask(Action::SelectAll(first.list.objects(first.slots.clone()).collect()));
        }
    });
    if !first.is_whole() {
        ui.weak("A change to a part of a group splits that into single entries.");
    }
    ui.separator();

    let mut field = |key: &str, text: &str, spell: fn(&str) -> String| {
        let typed = line(
            ui,
            form::LABEL_WIDTH,
            |ui| _ = ui.weak(key),
            |ui| fields::typed(ui, &format!("{key} of the selected"), text, 150.0),
        );
        let value = typed.filter(|text| !text.is_empty()).map(|text| Some(spell(&text)));
        value.into_iter().for_each(|value| {
            desk.ask(Action::Change(Change::Set(Owner::Selected, vec![key.into()], value)))
        });
    };
    field("name", &name, words::quoted);
    for key in ["count", "spread"].into_iter().filter(|_| covered.len() == 1 && first.is_whole()) {
        entry.get(key).into_iter().for_each(|item| field(key, &spelling(item), str::to_owned));
    }
    let fields = first.list.fields_of(entry);
    let are_alike = |entry| first.list.fields_of(entry)[0].key == fields[0].key;
    if covered.iter().all(|it| it.list == first.list && are_alike(same_list[it.index])) {
        form::show(ui, desk, &Owner::Selected, "the selected", entry, fields);
    } else {
        ui.weak("Select things of one sort to change their other keys together.");
    }
}
