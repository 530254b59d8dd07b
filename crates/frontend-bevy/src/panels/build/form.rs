//! A form for the keys of one table of the scenario.

use egui::{Button, Color32, Ui, WidgetType, color_picker, vec2};
use thorp_core::{Stat, terrain::GroundId};
use toml_edit::{Item, TableLike, Value};

use crate::{
    action::Action,
    design::{Change, Field, Input, Owner, Sort, loosely, names_in, spelling},
    desk::Desk,
    palette::{self, GREY},
    panels::{
        fields,
        widgets::{choice, line, named},
    },
    words,
};

pub(super) const LABEL_WIDTH: f32 = 88.0;
const NONE: &str = "(none)";
const ALL: &str = "(all)";

struct Form<'a, 'b> {
    desk: &'a mut Desk<'b>,
    owner: &'a Owner,
    /// It ends the name of each field, for screen readers.
    title: &'a str,
    /// Of the table whose fields are being shown.
    path: Vec<String>,
}

pub(super) fn show(
    ui: &mut Ui,
    desk: &mut Desk<'_>,
    owner: &Owner,
    title: &str,
    table: &dyn TableLike,
    fields: &[Field],
) {
    Form { desk, owner, title, path: Vec::new() }.fields(ui, Some(table), fields);
}

impl<'b> Form<'_, 'b> {
    fn fields(&mut self, ui: &mut Ui, table: Option<&dyn TableLike>, fields: &[Field]) {
        for field in fields {
            let item = table.and_then(|table| table.get(field.key));
            self.path.push(field.key.into());
            let label = |ui: &mut Ui| _ = ui.weak(words::spaced(field.label));
            let inner = item.and_then(Item::as_table_like);
            match field.input {
                Input::Group(fields) => self.fields(ui, inner, fields),
                Input::Amounts(sort, first) => line(ui, LABEL_WIDTH, label, |ui| {
                    self.amounts(ui, inner, &self.names(sort), first)
                }),
                Input::Stats => {
                    let stats = Vec::from_iter(Stat::ALL.iter().map(|stat| stat.name()));
                    line(ui, LABEL_WIDTH, label, |ui| self.amounts(ui, inner, &stats, "0"));
                }
                input => line(ui, LABEL_WIDTH, label, |ui| self.input(ui, item, input)),
            }
            if let (Input::Part(fields, _), Some(_)) = (field.input, inner) {
                ui.indent(field.key, |ui| self.fields(ui, inner, fields));
            }
            self.path.pop();
        }
    }

    fn input(&mut self, ui: &mut Ui, item: Option<&Item>, input: Input) {
        let (name, text) = (&self.name(), item.map(spelling).unwrap_or_default());
        let unless_empty = |text: String| Some(text).filter(|text| !text.is_empty());
        let mut choose = |choices: Vec<&str>| {
            let chosen = choice(
                ui,
                name,
                if text.is_empty() { NONE } else { &text },
                [NONE].into_iter().chain(choices),
            );
            chosen.map(|word| (word != NONE).then(|| words::quoted(word)))
        };
        let edited = match input {
            Input::Word(words) => choose(words()),
            Input::One(sort) => choose(self.names(sort)),
            Input::Plain(default) => {
                fields::hinted(ui, name, &text, default, 110.0).map(unless_empty)
            }
            Input::Text => fields::typed(ui, name, &text, 150.0)
                .map(|text| unless_empty(text).as_deref().map(words::quoted)),
            Input::Flag(default) => {
                fields::flag(ui, name, item.and_then(Item::as_bool).unwrap_or(default))
                    .map(|flag| (flag != default).then(|| flag.to_string()))
            }
            Input::Part(_, first) => fields::flag(ui, name, item.is_some())
                .map(|is_there| is_there.then(|| first.into())),
            Input::Colour => colour(ui, name, &text),
            Input::Many(sort) => self.many(ui, item, self.names(sort)),
            Input::ManyOrAll(sort) => {
                self.many(ui, item, [ALL].into_iter().chain(self.names(sort)).collect())
            }
            Input::Amounts(..) | Input::Stats | Input::Group(_) => None,
        };
        edited.into_iter().for_each(|value| self.set(None, value));
    }

    /// A click on a name takes it out.
    fn many(&self, ui: &mut Ui, item: Option<&Item>, choices: Vec<&str>) -> Option<Option<String>> {
        let is_all = item.and_then(Item::as_bool) == Some(true);
        let before = if is_all { vec![ALL] } else { item.map(names_in).unwrap_or_default() };
        let mut own = before.clone();
        own.retain(|name| {
            let button = ui.add(Button::new(words::short(name)).right_text("🗙"));
            !named(button, WidgetType::Button, &format!("Take {name} from {}", self.name()))
                .clicked()
        });
        match self.add_menu(ui, choices.into_iter().filter(|name| !before.contains(name))) {
            Some(ALL) => return Some(Some("true".into())),
            Some(name) if is_all => own = vec![name],
            name => own.extend(name),
        }
        (own != before).then(|| match own[..] {
            [] => None,
            // A list of jobs would give the world an economy.
            [only] if self.path == ["job"] => Some(words::quoted(only)),
            _ => Some(Value::from_iter(own).to_string()),
        })
    }

    fn amounts(
        &mut self,
        ui: &mut Ui,
        table: Option<&dyn TableLike>,
        choices: &[&str],
        first: &str,
    ) {
        ui.vertical(|ui| {
            for (key, item) in table.into_iter().flat_map(TableLike::iter) {
                ui.horizontal(|ui| {
                    let name = format!("{key} in {}", self.name());
                    if let Some(text) = fields::typed(ui, &name, &spelling(item), 52.0) {
                        self.set(Some(key), Some(loosely(&text).to_string()));
                    }
                    let button = ui.add(Button::new(words::short(key)).right_text("🗙").truncate());
                    if named(
                        button,
                        WidgetType::Button,
                        &format!("Take {key} from {}", self.name()),
                    )
                    .clicked()
                    {
                        self.set(Some(key), None);
                    }
                });
            }
            let missing = choices
                .iter()
                .copied()
                .filter(|key| table.is_none_or(|table| !table.contains_key(key)));
            if let Some(key) = self.add_menu(ui, missing) {
                self.set(Some(key), Some(first.into()));
            }
        });
    }

    fn add_menu<'c>(&self, ui: &mut Ui, choices: impl Iterator<Item = &'c str>) -> Option<&'c str> {
        let choices = Vec::from_iter(choices);
        let button =
            ui.add_enabled(!choices.is_empty(), Button::new("+").min_size(vec2(26.0, 0.0)));
        let button = named(button, WidgetType::Button, &format!("Add to {}", self.name()))
            .on_disabled_hover_text("There is no other to add.");
        let list = |ui: &mut Ui| {
            choices.into_iter().fold(None, |chosen, it| {
                if ui.button(words::short(it)).clicked() { Some(it) } else { chosen }
            })
        };
        egui::Popup::menu(&button)
            .show(|ui| egui::ScrollArea::vertical().max_height(400.0).show(ui, list).inner)?
            .inner
    }

    fn names(&self, sort: Sort) -> Vec<&'b str> {
        let own =
            self.desk.session.document().map(|document| sort.names(document)).unwrap_or_default();
        let built_in = GroundId::BUILT_IN
            .into_iter()
            .filter(|name| sort == Sort::Ground && !own.contains(name));
        Vec::from_iter(built_in).into_iter().chain(own).collect()
    }

    fn name(&self) -> String {
        format!("{} of {}", self.path.join(" "), self.title)
    }

    fn set(&mut self, key: Option<&str>, value: Option<String>) {
        let path = self.path.iter().cloned().chain(key.map(Into::into)).collect();
        self.desk.ask(Action::Change(Change::Set(self.owner.clone(), path, value)));
    }
}

/// A row of swatches, and a field for any other.
fn colour(ui: &mut Ui, name: &str, text: &str) -> Option<Option<String>> {
    let in_toml = |colour: Color32| Some(words::quoted(&colour.to_hex()[..7]));
    let mut chosen = None;
    ui.spacing_mut().item_spacing.x = 3.0;
    for colour in (0..8).map(palette::nth).chain([palette::BROWN, GREY]) {
        let is_chosen = Color32::from_hex(text) == Ok(colour);
        let swatch = ui.add(
            Button::new("")
                .fill(colour)
                .min_size(vec2(15.0, 15.0))
                .stroke((if is_chosen { 2.0 } else { 0.0 }, Color32::WHITE)),
        );
        if named(swatch, WidgetType::Button, &format!("{} as {name}", &colour.to_hex()[..7]))
            .clicked()
        {
            chosen = Some(in_toml(colour).filter(|_| !is_chosen));
        }
    }
    if let Ok(colour) = Color32::from_hex(text) {
        color_picker::show_color(ui, colour, vec2(20.0, 20.0));
    }
    let typed = fields::hinted(ui, name, text, "#rrggbb", 70.0);
    chosen.or(typed.map(|text| (!text.is_empty()).then(|| words::quoted(&text))))
}
