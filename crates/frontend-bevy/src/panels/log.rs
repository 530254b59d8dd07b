//! The log of events and commands.

use std::{collections::VecDeque, time::Duration};

use egui::{Align, Layout, RichText, Sense, Ui};
use egui_extras::{Column, TableBuilder};
use thorp_core::{EventKind, Thing, extension::ExtensionEvent, terrain};

use super::widgets::search_box;
use crate::{
    action::Action,
    desk::Desk,
    palette::{ALARM, SKY, YELLOW},
    session::{BranchNumber, Deadline, Entry, Happening, log_line},
    words,
};

/// What a search through the log may take of a frame.
const SEARCH_TIME: Duration = Duration::from_micros(1_500);
const TOPICS: [&str; 4] = ["Work", "Food", "Life", "Commands"];

/// A place in [`TOPICS`].
fn topic(entry: &Entry) -> usize {
    use EventKind::*;
    match entry.what {
        Happening::Command(..) | Happening::Event(CommandRejected { .. } | Custom { .. }) => 3,
        Happening::Event(Extension(ExtensionEvent::Terrain(terrain::Event::Painted {
            ..
        }))) => 3,
        Happening::Event(Ate { .. } | BuffBegan { .. } | BuffEnded { .. }) => 1,
        Happening::Event(
            JobAssigned { .. }
            | JobDelivered { .. }
            | JobCompleted { .. }
            | JobInterrupted { .. }
            | GoodsLost { .. }
            | Extension(ExtensionEvent::Economy(_)),
        ) => 0,
        Happening::Event(_) => 2,
    }
}

#[derive(Clone, Default, PartialEq)]
struct Filter {
    text: String,
    hidden: [bool; TOPICS.len()],
    is_of_selected: bool,
}

#[derive(Default)]
pub(super) struct Log {
    filter: Filter,
    /// What `rows` was made for.
    search: Option<(Filter, Option<Thing>, BranchNumber)>,
    /// The numbers of the entries that pass, up to `searched_to`.
    rows: VecDeque<usize>,
    searched_to: usize,
}

impl Log {
    /// From right to left.
    pub(super) fn options(&mut self, ui: &mut Ui) {
        search_box(ui, &mut self.filter.text, "Filter", 130.0);
        ui.checkbox(&mut self.filter.is_of_selected, "Of the selected");
        for (is_hidden, name) in self.filter.hidden.iter_mut().zip(TOPICS).rev() {
            *is_hidden ^= ui.checkbox(&mut !*is_hidden, name).clicked();
        }
    }

    /// False if there is more to search in the next frame.
    fn search(&mut self, desk: &Desk<'_>) -> bool {
        let (journal, only) = (&desk.branch().journal, desk.selected);
        let only = only.filter(|_| self.filter.is_of_selected);
        let search = Some((self.filter.clone(), only, desk.branch().number));
        if self.search != search {
            (self.search, self.rows, self.searched_to) = (search, VecDeque::new(), 0);
        }
        let numbers = journal.numbers();
        self.rows.drain(..self.rows.partition_point(|&number| number < numbers.start));

        let (text, deadline) =
            (self.filter.text.trim().to_lowercase(), Deadline::after(SEARCH_TIME));
        let passes = |entry: &Entry| {
            !self.filter.hidden[topic(entry)]
                && only.is_none_or(|thing| entry.concerns(thing))
                && (text.is_empty() || log_line(entry, desk.run()).to_lowercase().contains(&text))
        };
        for number in self.searched_to.max(numbers.start)..numbers.end {
            self.rows.extend(journal.get(number).is_some_and(passes).then_some(number));
            self.searched_to = number + 1;
            if number % 256 == 255 && deadline.has_passed() {
                return false;
            }
        }
        true
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        if !self.search(desk) {
            ui.ctx().request_repaint();
        }
        if self.rows.is_empty() {
            ui.weak("Nothing like that has happened.");
            return;
        }
        let (branch, mut clicked) = (desk.branch(), None);
        let table = TableBuilder::new(ui).striped(true).sense(Sense::CLICK).stick_to_bottom(true);
        let table = table.auto_shrink(false).min_scrolled_height(0.0).animate_scrolling(false);
        let table = table.cell_layout(Layout::left_to_right(Align::Center));
        table.column(Column::exact(150.0)).column(Column::remainder().clip(true)).body(|body| {
            body.rows(17.0, self.rows.len(), |mut row| {
                let Some(entry) = branch.journal.get(self.rows[row.index()]) else { return };
                let time = words::clock(branch.calendar.seconds(entry.moment));
                let when = format!("{time:>6}  tick {}", branch.calendar.tick(entry.moment));
                let is_now = entry.moment == branch.now() && !desk.session.pace.is_playing();
                let when = RichText::new(when).monospace();
                row.col(|ui| _ = ui.label(if is_now { when.color(YELLOW) } else { when.weak() }));
                row.col(|ui| _ = ui.label(line(entry, desk)));
                clicked = clicked.or(row.response().clicked().then_some(entry));
            });
        });
        clicked.into_iter().for_each(|entry| visit(entry, desk));
    }
}

/// What is still to come is faint.
pub(super) fn line(entry: &Entry, desk: &Desk<'_>) -> RichText {
    let text = RichText::new(log_line(entry, desk.run()));
    match entry.what {
        _ if entry.moment > desk.branch().now() => text.weak().italics(),
        Happening::Command(..) => text.color(SKY),
        Happening::Event(
            EventKind::Died { .. }
            | EventKind::StarvingBegan { .. }
            | EventKind::CommandRejected { .. },
        ) => text.color(ALARM),
        Happening::Event(_) => text,
    }
}

/// Goes to its tick and its thing.
pub(super) fn visit(entry: &Entry, desk: &mut Desk<'_>) {
    desk.ask(Action::GoTo(entry.moment));
    if let Some(thing) = entry.subject() {
        desk.ask(Action::Reveal(thing));
    }
}
