//! The widget for each sort of input.

use egui::{DragValue, TextEdit, Ui, WidgetType};
use thorp_core::{
    BuffId, Domain, ItemId, JobId, KindId, Meter, NodeKey, RuleKey, Stat, Thing, Value,
    economy::{PlanId, RecipeId, StoreKey},
    schema::{FieldSort, ThingSort},
    terrain::Area,
};
use thorp_tools::{rule_name, value_text};

use super::{Field, Input, Tools};
use crate::{
    desk::Desk,
    panels::{fields, rules, widgets},
    words::{self, NO_JOB, OTHER_JOBS},
};

/// North is up on the map.
const COMPASS: [(&str, &str); 8] = [
    ("east", "[1, 0]"),
    ("south-east", "[1, 1]"),
    ("south", "[0, 1]"),
    ("south-west", "[-1, 1]"),
    ("west", "[-1, 0]"),
    ("north-west", "[-1, -1]"),
    ("north", "[0, -1]"),
    ("north-east", "[1, -1]"),
];

impl Tools {
    /// It gives back the key, and its value as [`thorp_tools::Instruction::value`] takes it.
    pub(super) fn input(
        &mut self,
        ui: &mut Ui,
        desk: &Desk<'_>,
        field: &Field,
    ) -> Option<(&'static str, String)> {
        let (key, world, names) = (field.key, desk.world(), desk.names());
        let value = match field.input {
            Input::Thing(sorts) => {
                let thing = self.thing(desk, sorts);
                self.pick_button(ui, field, thing.map(|thing| desk.name(thing)));
                return thing.map(|it| (words::sort_of(it), words::quoted(&names.of(it))));
            }
            Input::Place => {
                self.pick_button(ui, field, self.place.map(words::place));
                words::place(self.place?)
            }
            Input::Direction => {
                let chosen = self.list(ui, key, COMPASS.iter().map(|(name, _)| name))?;
                COMPASS.iter().find(|(name, _)| words::quoted(name) == chosen)?.1.into()
            }
            Input::Area => {
                self.pick_button(ui, field, None);
                return match self.area.take()? {
                    Area::At(at) => Some(("at", at.to_string())),
                    Area::Within(one, other) => Some(("within", format!("[{one}, {other}]"))),
                    _ => unreachable!("the viewer is released with the core"),
                };
            }
            Input::Ground => {
                let grounds = world.terrain().into_iter().flat_map(|terrain| terrain.grounds());
                self.list(ui, key, grounds.map(|(it, _)| names.of_ground(it)))?
            }
            Input::Item => {
                self.list(ui, key, ItemId::first(world.items().len()).map(|it| names.of_item(it)))?
            }
            Input::Job => {
                self.list(ui, key, JobId::first(world.jobs().len()).map(|it| names.of_job(it)))?
            }
            Input::Jobs => {
                let jobs = || JobId::first(world.jobs().len()).map(|it| names.of_job(it));
                let first = self.list(ui, key, jobs())?;
                let others = OTHER_JOBS
                    .iter()
                    .filter_map(|rank| self.list(ui, rank, [NO_JOB].into_iter().chain(jobs())));
                let others = others.filter(|job| *job != words::quoted(NO_JOB));
                format!("[{}]", Vec::from_iter([first].into_iter().chain(others)).join(", "))
            }
            Input::Recipe => self.list(
                ui,
                key,
                RecipeId::first(world.economy()?.recipes().len()).map(|it| names.of_recipe(it)),
            )?,
            Input::Plan => self.list(
                ui,
                key,
                PlanId::first(world.economy()?.plans().len()).map(|it| names.of_plan(it)),
            )?,
            Input::StoreKey => self.list(ui, key, StoreKey::ALL.iter().map(|it| it.name()))?,
            Input::Kind => {
                self.list(ui, key, KindId::first(world.kinds().len()).map(|it| names.of_kind(it)))?
            }
            Input::Buff => {
                self.list(ui, key, BuffId::first(world.buffs().len()).map(|it| names.of_buff(it)))?
            }
            Input::Meter => self.list(ui, key, Meter::ALL.iter().map(|it| it.name()))?,
            Input::Stat => self.list(ui, key, Stat::ALL.iter().map(|it| it.name()))?,
            Input::NodeKey => self.list(ui, key, NodeKey::ALL.iter().map(|it| it.name()))?,
            Input::Rule => self.list(ui, key, all_rules(desk).map(|it| rule_name(it, names)))?,
            Input::Setting => {
                let (domain, value) = self.setting(desk)?;
                let run = desk.run();
                self.edit(key, value_text(value, run), |it| fields::spelt(ui, key, domain, it, run))
            }
            Input::Flag => self.edit(key, false.to_string(), |it| {
                fields::flag(ui, key, it == "true").map(|flag| flag.to_string())
            }),
            Input::Whole(at_first) => self.edit(key, at_first.to_string(), |it| {
                let mut number = it.parse().unwrap_or(at_first);
                let response = ui.add(DragValue::new(&mut number).speed(0.2));
                widgets::named(response, WidgetType::DragValue, key)
                    .changed()
                    .then(|| number.to_string())
            }),
            Input::Amount(at_first) => {
                self.edit(key, at_first.into(), |it| fields::scalable(ui, key, it, false))
            }
            Input::OfItem(at_first) => {
                let amount =
                    self.edit(key, at_first.into(), |it| fields::scalable(ui, key, it, true));
                words::table_of(
                    self.values.get("item")?,
                    amount.parse().unwrap_or_else(|_| toml_edit::Value::from(amount)),
                )
            }
            Input::Name => {
                let name = self.values.entry(key).or_default();
                widgets::named(
                    ui.add(TextEdit::singleline(name).desired_width(120.0)),
                    WidgetType::TextEdit,
                    key,
                );
                words::quoted(name)
            }
        };
        Some((key, value))
    }

    /// The newest of those chosen that is of one of these sorts.
    fn thing(&self, desk: &Desk<'_>, sorts: &[ThingSort]) -> Option<Thing> {
        let fits = |&thing: &Thing| sorts.contains(&ThingSort::of(thing)) && desk.exists(thing);
        self.things.iter().copied().rfind(fits)
    }

    fn pick_button(&mut self, ui: &mut Ui, field: &Field, picked: Option<String>) {
        let is_picking = self.picking == Some(field.input);
        let text = picked.unwrap_or("pick on the map".into());
        let button = ui.add(egui::Button::new(format!("⌖ {text}")).selected(is_picking).truncate());
        if widgets::named(button, WidgetType::Button, &format!("Pick {}", field.key)).clicked() {
            self.picking = (!is_picking).then_some(field.input);
        }
    }

    /// One of `choices`, in quotes. `None` if there are none.
    fn list<T: AsRef<str>>(
        &mut self,
        ui: &mut Ui,
        key: &'static str,
        choices: impl Iterator<Item = T>,
    ) -> Option<String> {
        let choices: Vec<T> = choices.collect();
        let is_kept = |it: &&T| self.values.get(key).is_some_and(|own| own == it.as_ref());
        let Some(current) = choices.iter().find(is_kept).or(choices.first()) else {
            ui.weak("this world has none");
            return None;
        };
        let chosen = widgets::choice(ui, key, current.as_ref(), &choices);
        if chosen.is_some() && self.verb.fields.iter().any(|it| it.sort == FieldSort::Setting) {
            self.values.remove("value");
        }
        let chosen = chosen.unwrap_or(current).as_ref();
        self.values.insert(key, chosen.into());
        Some(words::quoted(chosen))
    }

    fn edit(
        &mut self,
        key: &'static str,
        at_first: String,
        widget: impl FnOnce(&str) -> Option<String>,
    ) -> String {
        let current = self.values.get(key).cloned().unwrap_or(at_first);
        let edited = widget(&current);
        self.values.extend(edited.clone().map(|value| (key, value)));
        edited.unwrap_or(current)
    }

    /// What the chosen rule, stat or key takes, and has now.
    fn setting(&self, desk: &Desk<'_>) -> Option<(Domain, Value)> {
        let (world, chosen) = (desk.world(), |key| self.values.get(key).map(String::as_str));
        if let Some(name) = chosen("rule") {
            let key = all_rules(desk).find(|&key| rule_name(key, desk.names()) == name)?;
            return Some((key.domain(), world.rule(key).ok()?));
        }
        let FieldSort::Thing(owner) = self.verb.fields.first()?.sort else { return None };
        match self.thing(desk, owner)? {
            Thing::Store(store) => {
                let (&key, store) = (
                    StoreKey::ALL.iter().find(|it| Some(it.name()) == chosen("key"))?,
                    world.workplace(store)?,
                );
                Some((
                    key.domain(),
                    if key == StoreKey::Workers {
                        store.most_workers().into()
                    } else {
                        Value::Priority(store.priority())
                    },
                ))
            }
            Thing::Agent(agent) => {
                let &stat = Stat::ALL.iter().find(|it| Some(it.name()) == chosen("stat"))?;
                Some((stat.domain(), world.agent(agent)?.base_stat(stat)))
            }
            Thing::Node(node) => {
                let &key = NodeKey::ALL.iter().find(|it| Some(it.name()) == chosen("key"))?;
                Some((key.domain(), world.node(node)?.spec().get(key)))
            }
            _ => None,
        }
    }
}

fn all_rules(desk: &Desk<'_>) -> impl Iterator<Item = RuleKey> {
    rules::pages(desk.run()).into_iter().flat_map(|page| page.keys)
}
