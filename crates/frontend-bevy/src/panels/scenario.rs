//! What no command can change: the scenario itself. A change starts the world again.

use std::sync::Arc;

use egui::{Button, CollapsingHeader, ScrollArea, TextEdit, Ui, WidgetType};
use thorp_tools::text::memory;
use toml_edit::{DocumentMut, Item};

use super::{
    fields,
    widgets::{heading, icon_button, named, wide_row},
};
use crate::{
    action::Action,
    design,
    desk::Desk,
    palette::YELLOW,
    session::{Session, Source},
    words,
};

/// Laying out a longer text would make typing slow.
const LONGEST_TEXT: usize = 200 << 10;
const MOST_COUNTS: usize = 40;
const MOST_EDITS: usize = 50;

/// How many agents, nodes or stores one entry of the scenario makes.
struct Count {
    list: &'static str,
    place: usize,
    name: String,
    count: i64,
}

#[derive(Default)]
pub(super) struct Editor {
    /// What the user has typed over the scenario's text.
    draft: Option<String>,
    /// What it was typed over, which a reload does not change.
    under_draft: Source,
    /// The text that `counts` were read from.
    read: Arc<str>,
    counts: Vec<Count>,
}

impl Editor {
    pub(super) fn has_draft(&self) -> bool {
        self.draft.is_some()
    }

    pub(super) fn way_to_apply_draft(&self) -> Option<Action> {
        let source = Source { text: self.draft.as_deref()?.into(), ..self.under_draft.clone() };
        Some(Action::Restart { label: "edited text".into(), source })
    }

    pub(super) fn restarted(&mut self, session: &Session) {
        let source = session.branch().source.as_ref();
        self.draft.take_if(|draft| source.is_some_and(|source| *source.text == **draft));
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let Some(source) = &desk.branch().source else {
            ui.weak(match desk.session.game() {
                Some(_) => "A network game cannot start again.",
                None => {
                    "This world came from a save or a recording, so it has no scenario to edit."
                }
            });
            return edits(ui, desk);
        };
        ui.weak(
            "A change here starts the world again, on a new branch, and comes back to this tick.",
        );
        if source.text.len() > LONGEST_TEXT {
            let most = memory(LONGEST_TEXT as u64);
            ui.label(format!("This one is over {most}. Edit its file, and it is reloaded."));
            return edits(ui, desk);
        }
        if !Arc::ptr_eq(&self.read, &source.text) {
            (self.read, self.counts) = (source.text.clone(), counts(&source.text));
        }
        if self.draft.is_none() {
            self.under_draft = source.clone();
        }
        ui.add_enabled_ui(self.draft.is_none(), |ui| self.form(ui, desk));
        edits(ui, desk);
        ui.add_space(8.0);
        CollapsingHeader::new("The whole text").show_unindented(ui, |ui| self.text(ui, desk));
    }

    fn form(&self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let (world, size) = (desk.world(), desk.world().size());
        heading(ui, "World");
        let keys = [
            ("seed", world.seed().to_string()),
            ("size", format!("[{}, {}]", size.x, size.y)),
            ("ticks_per_second", world.tick_rate().get().to_string()),
        ];
        for (key, text) in keys {
            let edited = wide_row(ui, &words::spaced(key), |ui| {
                let typed = fields::typed(ui, key, &text, 90.0);
                let is_next = key == "seed" && ui.button("Next seed").clicked();
                typed.or(is_next.then(|| world.seed().wrapping_add(1).to_string()))
            });
            if let Some(text) = edited {
                desk.ask(self.with(None, key, &text));
            }
        }
        if !self.counts.is_empty() {
            heading(ui, "How many");
        }
        for it in &self.counts {
            let (field, text) = (format!("{}.count", it.name), it.count.to_string());
            if let Some(text) =
                wide_row(ui, &it.name, |ui| fields::scalable(ui, &field, &text, true))
            {
                desk.ask(self.with(Some(it), "count", &text));
            }
        }
    }

    /// Starts again with a key of the scenario, or of one of its entries, set to `text`.
    fn with(&self, entry: Option<&Count>, key: &str, text: &str) -> Action {
        let value = design::loosely(text);
        let mut document: DocumentMut = self.read.parse().unwrap_or_default();
        let table = match entry {
            Some(it) => document
                .get_mut(it.list)
                .and_then(|list| design::entries(list).into_iter().nth(it.place)),
            None => Some(document.as_table_mut() as _),
        };
        table.and_then(|table| design::set(table, &[key.into()], value));
        let label = format!("{} {}", entry.map_or(key, |it| &it.name), words::short(text));
        let source = Source { text: document.to_string().into(), ..self.under_draft.clone() };
        Action::Restart { label, source }
    }

    fn text(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        ui.horizontal(|ui| {
            if ui.add_enabled(self.draft.is_some(), Button::new("Apply")).clicked() {
                self.way_to_apply_draft().into_iter().for_each(|apply| desk.ask(apply));
            }
            if ui.add_enabled(self.draft.is_some(), Button::new("Discard")).clicked() {
                self.draft = None;
            }
        });
        if self.under_draft.text != self.read {
            ui.colored_label(YELLOW, "The scenario has changed since you began to type.");
        }
        let mut text = self.draft.take().unwrap_or_else(|| self.read.to_string());
        ScrollArea::vertical().id_salt("text").min_scrolled_height(420.0).max_height(420.0).show(
            ui,
            |ui| {
                let editor =
                    TextEdit::multiline(&mut text).code_editor().desired_width(f32::INFINITY);
                named(ui.add(editor), WidgetType::TextEdit, "Scenario text");
            },
        );
        self.draft = (*text != *self.read).then_some(text);
    }
}

fn counts(text: &str) -> Vec<Count> {
    let mut document: DocumentMut = text.parse().unwrap_or_default();
    let mut counts = Vec::new();
    for list in ["agents", "nodes", "stores"] {
        let entries = document.get_mut(list).map(design::entries).unwrap_or_default();
        counts.extend(entries.iter().enumerate().filter_map(|(place, entry)| {
            let name = entry.get("name").and_then(Item::as_str);
            let name = name.map_or_else(|| format!("{list} {}", place + 1), words::short);
            Some(Count { list, place, name, count: entry.get("count")?.as_integer()? })
        }));
    }
    counts.truncate(MOST_COUNTS);
    counts
}

/// The newest first.
fn edits(ui: &mut Ui, desk: &mut Desk<'_>) {
    let branch = desk.branch();
    if !branch.edits().is_empty() {
        heading(ui, "Edits on this branch");
    }
    for (nth, edit) in branch.edits().iter().enumerate().rev().take(MOST_EDITS) {
        ui.horizontal_wrapped(|ui| {
            if icon_button(ui, "⟲", &format!("Take back edit {}", nth + 1)).clicked() {
                desk.ask(Action::TakeBack(nth));
            }
            ui.weak(words::clock(branch.calendar.seconds(edit.moment)));
            ui.label(edit.in_words());
        });
    }
}
