//! The scenario's items, recipes and the like, each with its form.

use egui::{Button, Frame, Ui, WidgetType};
use toml_edit::DocumentMut;

use super::form;
use crate::{
    action::Action,
    design::{Change, Owner, Sort},
    desk::Desk,
    palette::WELL,
    panels::{
        fields,
        widgets::{heading, icon_button, named, row},
    },
    words,
};

pub(super) fn show(
    ui: &mut Ui,
    desk: &mut Desk<'_>,
    document: &DocumentMut,
    open: &mut Option<(Sort, String)>,
) {
    if Sort::Item.names(document).is_empty() {
        ui.label("Start with an item that grows, such as wheat. Then add a recipe that uses it, such as flour. The palette gets a node, a workshop and a worker for each.");
    }
    // The old form is drawn once more, so that a field in it gives up what was typed.
    let shown = open.clone();
    for sort in Sort::ALL {
        heading(ui, sort.key());
        ui.horizontal_wrapped(|ui| {
            for name in sort.names(document) {
                let is_open = open
                    .as_ref()
                    .is_some_and(|(own, own_name)| (*own, &**own_name) == (sort, name));
                let button = ui.add(Button::new(words::short(name)).selected(is_open));
                if named(button, WidgetType::Button, &format!("The {} {name}", sort.noun()))
                    .clicked()
                {
                    *open = (!is_open).then(|| (sort, name.into()));
                }
            }
            let label = format!("New {}", sort.noun());
            if let Some(name) =
                fields::hinted(ui, &label, "", &format!("+ new {}", sort.noun()), 92.0)
                    .filter(|name| !name.is_empty())
            {
                desk.ask(Action::Change(Change::Define(sort, name)));
            }
        });
        if let Some((_, name)) = shown.as_ref().filter(|(own, _)| *own == sort) {
            definition(ui, desk, document, sort, name);
        }
    }
}

fn definition(ui: &mut Ui, desk: &mut Desk<'_>, document: &DocumentMut, sort: Sort, name: &str) {
    let Some(entry) = sort.entry(document, name) else { return };
    Frame::new().fill(WELL.gamma_multiply(0.5)).corner_radius(6).inner_margin(7).show(ui, |ui| {
        ui.set_width(ui.available_width());
        row(ui, "name", |ui| {
            if let Some(new) = fields::typed(ui, &format!("name of {name}"), name, 150.0) {
                desk.ask(Action::Change(Change::Rename(sort, name.into(), new)));
            }
            if icon_button(ui, "🗑", &format!("Delete the {}", sort.noun())).clicked() {
                desk.ask(Action::Change(Change::Undefine(sort, name.into())));
            }
        });
        form::show(ui, desk, &Owner::Definition(sort, name.into()), name, entry, sort.fields());
    });
}
