//! The economy: what will be short in the next minutes and why, over a graph of its chains.

mod graph;

use egui::{Label, ProgressBar, RichText, ScrollArea, Sense, Ui};
use thorp_core::{ItemId, View};
use thorp_tools::analysis::Bottleneck;

use crate::{
    action::Action,
    desk::Desk,
    palette::ALARM,
    selection::Selection,
    session::{BranchNumber, Moment, Outlook},
    task::Task,
    words,
};

const MOST_SHOWN: usize = 3;
/// It looks ahead again once the playhead is so many seconds away.
const FRESH_SECONDS: u64 = 60;

/// A branch, how many edits it has, and a moment of it.
type Standpoint = (BranchNumber, usize, Moment);

#[derive(Default)]
pub(super) struct Economy {
    task: Option<Task<(Standpoint, Outlook)>>,
    asked_from: Option<Standpoint>,
    found: Option<(Standpoint, Outlook)>,
}

impl Economy {
    pub(super) fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub(super) fn collect(&mut self) {
        self.found = Task::take_finished(&mut self.task).or(self.found.take());
    }

    /// From right to left.
    pub(super) fn options(&self, ui: &mut Ui, desk: &Desk<'_>) {
        if let Some(task) = &self.task {
            ui.add(ProgressBar::new(task.progress()).desired_width(110.0).text("Looking ahead"));
        }
        if let Some(((.., from), outlook)) =
            self.found.as_ref().filter(|(it, _)| it.0 == desk.branch().number)
        {
            let [from, to] = [*from, from.plus(outlook.watched.0.into())]
                .map(|moment| words::clock(desk.branch().calendar.seconds(moment)));
            ui.add(
                Label::new(RichText::new(format!("Units a minute, from {from} to {to}")).weak())
                    .truncate(),
            );
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        self.keep_fresh(desk);
        if desk.world().items().is_empty() {
            ui.weak("This world has no items.");
            return;
        }
        let Some((_, outlook)) = self.found.as_ref().filter(|(it, _)| it.0 == desk.branch().number)
        else {
            return;
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let mut bottlenecks = outlook.bottlenecks.iter().take(MOST_SHOWN);
            match bottlenecks.next() {
                Some(first) => sentence(ui, desk, first, true),
                None => _ = ui.label("Nothing is short for long."),
            }
            ScrollArea::horizontal().show(ui, |ui| graph::show(ui, desk, outlook));
            bottlenecks.for_each(|other| sentence(ui, desk, other, false));
        });
    }

    fn keep_fresh(&mut self, desk: &Desk<'_>) {
        let branch = desk.branch();
        let here = (branch.number, branch.edits().len(), branch.now());
        let is_same_course =
            self.asked_from.is_some_and(|(number, edits, _)| (number, edits) == (here.0, here.1));
        let is_near = self.asked_from.is_some_and(|(.., from)| {
            from.0.abs_diff(here.2.0) < branch.calendar.ticks_in(FRESH_SECONDS)
        });
        if !desk.session.is_seeking() && !(is_same_course && (is_near || self.is_busy())) {
            let run = desk.run().clone();
            self.task =
                Some(Task::start(move |progress| Some((here, Outlook::of(run, progress)?))));
            self.asked_from = Some(here);
        }
    }
}

fn sentence(ui: &mut Ui, desk: &mut Desk<'_>, bottleneck: &Bottleneck, is_first: bool) {
    let (cause, text) =
        (cause_of(bottleneck, &desk.world()), RichText::new(bottleneck.to_string()));
    ui.horizontal_top(|ui| {
        let button = ui.add_enabled(
            !cause.objects().is_empty(),
            egui::Button::new(if is_first { "Go to the cause" } else { "Go there" }),
        );
        let label = ui.add(
            Label::new(if is_first { text.color(ALARM) } else { text }).wrap().sense(Sense::CLICK),
        );
        if button.clicked() || label.clicked() {
            desk.ask(Action::RevealAll(cause));
        }
    });
}

fn cause_of(bottleneck: &Bottleneck, world: &View<'_>) -> Selection {
    let store = bottleneck.store.filter(|&store| world.store(store).is_some());
    store
        .map(|store| Selection::of([store]))
        .or(bottleneck.item.map(|item| places_of(item, world)))
        .unwrap_or_default()
}

/// Its nodes, or without any the stores that take it.
fn places_of(item: ItemId, world: &View<'_>) -> Selection {
    let nodes =
        Selection::of(world.nodes().filter(|node| node.item() == item).map(|node| node.id()));
    let stores = || {
        Selection::of(
            world.stores().filter(|store| store.stock(item).capacity > 0).map(|store| store.id()),
        )
    };
    if nodes.objects().is_empty() { stores() } else { nodes }
}
