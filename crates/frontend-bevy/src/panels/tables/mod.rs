//! Tables of the agents, the nodes and the stores.

mod columns;

use std::{cmp::Ordering, time::Instant};

pub(super) use columns::{AGENTS, NODES, STORES};
use egui::{Align, Button, Color32, Layout, RichText, Sense, Ui, WidgetType, vec2};
use egui_extras::TableBuilder;
use thorp_core::{Thing, View};
use thorp_tools::text::grouped;

use super::widgets;
use crate::{
    action::Action,
    desk::Desk,
    selection::{Object, Selection},
    session::{BranchNumber, Moment},
    words,
};

/// While time runs, rows are put in order again after so many seconds.
const SORT_INTERVAL: f64 = 0.5;
/// A large table waits so many times as long as it took to sort.
const SORT_PATIENCE: f64 = 40.0;

/// What a table lists.
pub(super) struct Registry {
    things: fn(&View<'_>) -> Vec<Thing>,
    columns: &'static [Column],
}

struct Column {
    title: &'static str,
    /// The last column takes the rest.
    width: f32,
    /// The filter looks at it.
    has_words: bool,
    cell: fn(&Desk<'_>, Thing) -> Option<Cell>,
}

enum Cell {
    Text(String),
    Number(i64),
    /// A level, its maximum, and the colour of its bar.
    Level(f64, f64, Color32),
}

impl Cell {
    /// `cutter-2` comes before `cutter-10`.
    fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Text(one), Self::Text(other)) => {
                words::group_of(one).cmp(&words::group_of(other))
            }
            (Self::Number(one), Self::Number(other)) => one.cmp(other),
            (Self::Level(one, ..), Self::Level(other, ..)) => one.total_cmp(other),
            _ => Ordering::Equal,
        }
    }

    fn show(self, ui: &mut Ui) {
        match self {
            Self::Text(text) => ui.label(text),
            Self::Number(number) => ui.label(number.to_string()),
            Self::Level(level, most, colour) => {
                widgets::bar(ui, vec2(28.0, 7.0), (level / most.max(1e-9)) as f32, colour);
                ui.label(grouped(level.round() as u64))
            }
        };
    }
}

/// What the user has asked to see.
#[derive(Clone, Default, PartialEq)]
struct Query {
    filter: String,
    /// A place among the columns. With none, things are in order of id.
    sorted_by: Option<usize>,
    is_reversed: bool,
}

#[derive(Default)]
pub(super) struct Table {
    query: Query,
    rows: Vec<Thing>,
    /// What `rows` was made for. The last of the world's is its number of edits.
    made_for: Option<(Query, (BranchNumber, Moment, usize))>,
    next_sort: f64,
    /// The row that a range starts from, and what was selected apart from that range.
    anchor: Option<(Thing, Selection)>,
}

impl Table {
    /// From right to left.
    pub(super) fn options(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        widgets::search_box(ui, &mut self.query.filter, "Filter", 140.0);
        if ui
            .link(format!("{} shown", grouped(self.rows.len() as u64)))
            .on_hover_text("Select them all")
            .clicked()
        {
            desk.ask(Action::SelectAll(Selection::of(self.rows.iter().copied())));
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, registry: &Registry) {
        self.keep_in_order(ui, desk, registry);
        let (modifiers, pointer) = ui.input(|input| (input.modifiers, input.pointer.latest_pos()));
        let (mut pressed, mut is_dragging, mut pointed_at) = (None, false, None);
        let mut table = TableBuilder::new(ui)
            .striped(true)
            .sense(Sense::CLICK | Sense::DRAG)
            .drag_to_scroll(egui::scroll_area::DragScroll::Never)
            .resizable(true);
        table = table.auto_shrink(false).min_scrolled_height(0.0);
        table = table.cell_layout(Layout::left_to_right(Align::Center));
        for column in &registry.columns[..registry.columns.len() - 1] {
            table = table.column(egui_extras::Column::initial(column.width).clip(true));
        }
        let table =
            table.column(egui_extras::Column::remainder().clip(true)).header(20.0, |mut row| {
                for (nth, column) in registry.columns.iter().enumerate() {
                    row.col(|ui| self.heading(ui, nth, column.title));
                }
            });
        table.body(|body| {
            body.rows(17.0, self.rows.len(), |mut row| {
                let thing = self.rows[row.index()];
                row.set_selected(desk.selection.has(Object::Thing(thing)));
                for column in registry.columns {
                    row.col(|ui| (column.cell)(desk, thing).into_iter().for_each(|it| it.show(ui)));
                }
                let response = row.response();
                pressed = pressed.or((response.clicked() || response.drag_started())
                    .then_some((thing, response.clicked())));
                is_dragging |= response.dragged();
                pointed_at = pointed_at.or(pointer
                    .filter(|at| response.rect.y_range().expand(2.0).contains(at.y))
                    .map(|_| thing));
            });
        });
        match (pressed, pointed_at) {
            (Some((thing, _)), _) if modifiers.shift && self.anchor.is_some() => {
                self.select_up_to(thing, desk)
            }
            (Some((thing, is_click)), _) => {
                let kept = if modifiers.command || modifiers.shift {
                    desk.selection.clone()
                } else {
                    Selection::default()
                };
                let is_alone = is_click && kept.objects().is_empty();
                desk.ask(if is_alone {
                    Action::Reveal(thing)
                } else {
                    Action::SelectAll(kept.toggled(&Selection::of([thing])))
                });
                self.anchor = Some((thing, kept));
            }
            (None, Some(thing)) if is_dragging => self.select_up_to(thing, desk),
            _ => {}
        }
    }

    fn select_up_to(&self, last: Thing, desk: &mut Desk<'_>) {
        let Some((first, kept)) = &self.anchor else { return };
        let place = |thing: Thing| self.rows.iter().position(|&own| own == thing);
        let Some(last) = place(last) else { return };
        let first = place(*first).unwrap_or(last);
        let range = self.rows[first.min(last)..=first.max(last)].iter().copied().map(Object::Thing);
        desk.ask(Action::SelectAll(kept.objects().iter().copied().chain(range).collect()));
    }

    fn heading(&mut self, ui: &mut Ui, nth: usize, title: &str) {
        let (query, is_sorted) = (&mut self.query, self.made_for.as_ref().map(|it| it.0.sorted_by));
        let is_sorted = is_sorted == Some(Some(nth));
        let arrow = match (is_sorted, query.is_reversed) {
            (false, _) => "",
            (true, false) => " ⏶",
            (true, true) => " ⏷",
        };
        let button =
            ui.add(Button::new(RichText::new(format!("{title}{arrow}")).strong()).frame(false));
        if widgets::named(button, WidgetType::Button, &format!("Sort by {title}")).clicked() {
            (query.sorted_by, query.is_reversed) = (Some(nth), is_sorted && !query.is_reversed);
            ui.ctx().request_repaint();
        }
    }

    fn keep_in_order(&mut self, ui: &Ui, desk: &Desk<'_>, registry: &Registry) {
        let (branch, time) = (desk.branch(), ui.input(|input| input.time));
        let wanted = (self.query.clone(), (branch.number, branch.now(), branch.edits().len()));
        if let Some((query, (number, ..))) = &self.made_for {
            let is_running = desk.session.pace.is_playing() || desk.session.is_busy();
            // A row must not slip away from under the pointer.
            let may_wait = time < self.next_sort || ui.rect_contains_pointer(ui.max_rect());
            let has_only_aged = (query, number) == (&wanted.0, &branch.number);
            if has_only_aged && is_running && may_wait || self.made_for.as_ref() == Some(&wanted) {
                return;
            }
        }
        let start = Instant::now();
        self.rows = self.query.rows(desk, registry);
        self.made_for = Some(wanted);
        self.next_sort = time + SORT_INTERVAL.max(start.elapsed().as_secs_f64() * SORT_PATIENCE);
        ui.ctx().request_repaint();
    }
}

impl Query {
    fn rows(&self, desk: &Desk<'_>, registry: &Registry) -> Vec<Thing> {
        let mut things = (registry.things)(&desk.world());
        for word in self.filter.to_lowercase().split_whitespace() {
            things.retain(|&thing| {
                registry.columns.iter().filter(|column| column.has_words).any(|column| {
                    let cell = (column.cell)(desk, thing);
                    matches!(cell, Some(Cell::Text(text)) if text.to_lowercase().contains(word))
                })
            });
        }
        let Some(column) = self.sorted_by.map(|nth| &registry.columns[nth]) else { return things };
        let mut rows: Vec<_> = things.into_iter().map(|it| ((column.cell)(desk, it), it)).collect();
        rows.sort_by(|(one, _), (other, _)| match (one, other) {
            (Some(one), Some(other)) if self.is_reversed => other.order(one),
            (Some(one), Some(other)) => one.order(other),
            // Those with no value go last, either way.
            _ => other.is_some().cmp(&one.is_some()),
        });
        rows.into_iter().map(|(_, thing)| thing).collect()
    }
}
