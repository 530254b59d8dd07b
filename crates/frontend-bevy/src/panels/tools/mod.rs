//! A form for each command, so that all of them can be given with the mouse.

mod inputs;
mod verbs;

use std::collections::{HashMap, HashSet};

use egui::{Button, RichText, Ui};
use thorp_core::{
    Issuer, Thing,
    schema::{FieldSort, ThingSort, Verb},
    terrain::Area,
};
use thorp_tools::Instruction;
use verbs::{Field, Input};

use super::widgets::{NARROW, choice, heading, line, row};
use crate::{
    desk::Desk,
    tool::{Picking, Spot},
    words,
};

pub(super) struct Tools {
    verb: &'static Verb,
    /// What was last selected or picked, one of each sort, the newest last.
    things: Vec<Thing>,
    place: Option<[f32; 2]>,
    /// What was just picked, until the command is given for it.
    area: Option<Area>,
    /// By key: what the user has filled in for this verb.
    values: HashMap<&'static str, String>,
    /// The keys that may be left out, and are not.
    included: HashSet<&'static str>,
    /// What the next click on the map fills in.
    picking: Option<Input>,
    issuer: Issuer,
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            verb: Verb::all().next().expect("there are commands"),
            things: Vec::new(),
            place: None,
            area: None,
            values: HashMap::new(),
            included: HashSet::new(),
            picking: None,
            issuer: Issuer::Admin,
        }
    }
}

fn takes_area(verb: &Verb) -> bool {
    verb.fields.iter().any(|field| field.sort == FieldSort::Area)
}

impl Tools {
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        for (title, verbs) in
            verbs::by_heading(desk.world().verbs()).into_iter().filter(|it| !it.1.is_empty())
        {
            ui.add_space(-6.0);
            heading(ui, title);
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = [3.0, 3.0].into();
                for verb in verbs {
                    let button =
                        Button::new(verbs::title(verb)).selected(verb.name == self.verb.name);
                    if ui
                        .add(button)
                        .on_hover_text(format!("{}\nIn a file: {}", verbs::effect(verb), verb.name))
                        .clicked()
                    {
                        (self.verb, self.picking) = (verb, takes_area(verb).then_some(Input::Area));
                        self.values.clear();
                        self.included.clear();
                    }
                }
            });
        }
        ui.separator();
        ui.label(verbs::effect(self.verb));
        let mut instruction = Some(Instruction::new(self.verb.name));
        for field in &verbs::form(self.verb) {
            let keys = self.field(ui, desk, field);
            instruction = instruction.take().zip(keys).map(|(instruction, keys)| {
                keys.into_iter().fold(instruction, |it, (key, value)| it.value(key, value))
            });
        }
        // In a network game the seat says who gives it.
        if desk.session.game().is_none() {
            row(ui, "given by", |ui| self.choose_issuer(ui));
        }
        let give = |ui: &mut Ui| {
            let button = Button::new(RichText::new("Give the command").strong()).selected(true);
            let button = ui.add_enabled(instruction.is_some(), button);
            button.on_disabled_hover_text("Something above is still to be chosen.").clicked()
        };
        if takes_area(self.verb) || give(ui) {
            instruction.into_iter().for_each(|instruction| match self.issuer {
                Issuer::Player(player) => desk.give(instruction.value("player", player)),
                _ => desk.give(instruction),
            });
        }
    }

    /// It gives back the key and the value, if there is one to give. `None` if one is lacking.
    fn field(
        &mut self,
        ui: &mut Ui,
        desk: &Desk<'_>,
        field: &Field,
    ) -> Option<Option<(&'static str, String)>> {
        let was_included = !field.is_optional || self.included.contains(field.key);
        let mut is_included = was_included;
        let name = |ui: &mut Ui| {
            _ = if field.is_optional {
                ui.checkbox(&mut is_included, field.key)
            } else {
                ui.weak(field.key)
            };
        };
        let filled = line(ui, NARROW, name, |ui| {
            ui.add_enabled_ui(was_included, |ui| self.input(ui, desk, field))
        });
        if is_included != was_included && !self.included.remove(field.key) {
            self.included.insert(field.key);
        }
        // A store has its item as the key of its tables.
        let is_own_key = !(self.verb.name == "spawn-store" && field.input == Input::Item);
        if is_included { filled.inner.map(|pair| is_own_key.then_some(pair)) } else { Some(None) }
    }

    fn choose_issuer(&mut self, ui: &mut Ui) {
        let all =
            || [Issuer::Admin].into_iter().chain((0..=Issuer::LAST_PLAYER).map(Issuer::Player));
        let chosen = choice(ui, "Given by", &words::issuer(self.issuer), all().map(words::issuer));
        self.issuer = all().find(|&it| Some(words::issuer(it)) == chosen).unwrap_or(self.issuer);
    }

    pub(super) fn choose(&mut self, thing: Thing) {
        self.things.retain(|&own| words::sort_of(own) != words::sort_of(thing));
        self.things.push(thing);
    }

    pub(super) fn picking(&self) -> Option<Picking> {
        self.picking.map(|input| if input == Input::Area { Picking::Tiles } else { Picking::Spot })
    }

    pub(super) fn picking_hint(&self) -> Option<String> {
        let wanted = match self.picking? {
            Input::Thing(sorts) => {
                format!("the {}", Vec::from_iter(sorts.iter().map(|sort| sort.word())).join(" or "))
            }
            Input::Area => {
                return Some("Click a tile, or drag a rectangle. Escape ends it.".into());
            }
            _ => "the place".into(),
        };
        Some(format!("Click {wanted} on the map. Escape gives up."))
    }

    pub(super) fn stop_picking(&mut self) {
        self.picking = None;
    }

    /// It goes on picking, since one area is seldom enough.
    pub(super) fn pick_area(&mut self, area: Area) {
        self.area = Some(area);
    }

    pub(super) fn pick(&mut self, spot: Spot) {
        match (self.picking, spot.thing) {
            (Some(Input::Place), _) => self.place = Some(spot.place),
            (Some(Input::Thing(sorts)), Some(thing)) if sorts.contains(&ThingSort::of(thing)) => {
                self.choose(thing);
            }
            _ => return,
        }
        self.picking = None;
    }
}
