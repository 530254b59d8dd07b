//! What is wrong at this tick. An entry goes when its cause does.

use egui::{Label, RichText, ScrollArea, Sense, Ui};
use thorp_core::{Agent, View, economy::Standstill};
use thorp_tools::{Run, Warning, report::workplace_state, text::grouped};
use toml_edit::{DocumentMut, Key};

use crate::{
    action::Action,
    design::{List, Sort, listed},
    desk::Desk,
    palette::{ALARM, YELLOW},
    selection::Selection,
    words,
};

/// While time runs, the world is looked over again after so many seconds.
const INTERVAL: f64 = 1.0;
const MOST_OF_A_SORT: usize = 100;

enum Problem {
    /// By its place among the branch's.
    Warning(usize),
    Live(String, Selection),
}

#[derive(Default)]
pub(super) struct Problems {
    list: Vec<Problem>,
    next_look: f64,
}

impl Problems {
    pub(super) fn count(&self) -> usize {
        self.list.len()
    }

    pub(super) fn keep_up(&mut self, ui: &Ui, desk: &Desk<'_>) {
        let now = ui.input(|input| input.time);
        if now >= self.next_look || !desk.session.pace.is_playing() {
            let warnings =
                (0..desk.branch().warnings.len().min(MOST_OF_A_SORT)).map(Problem::Warning);
            self.list = if desk.session.is_editing() { Vec::new() } else { live(desk.run()) };
            self.list.extend(warnings);
            self.next_look = now + INTERVAL;
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        // An entry must not slip away from under the pointer.
        if ui.rect_contains_pointer(ui.max_rect()) {
            self.next_look = ui.input(|input| input.time) + INTERVAL;
        }
        if self.list.is_empty() {
            ui.weak(if desk.session.is_editing() {
                "The scenario has no likely mistake."
            } else {
                "Nothing is wrong at this tick."
            });
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for problem in &self.list {
                let line = |ui: &mut Ui, text: &str, colour| {
                    let label = ui.add(
                        Label::new(RichText::new(text).color(colour)).wrap().sense(Sense::CLICK),
                    );
                    label.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
                };
                match problem {
                    Problem::Live(text, things) if line(ui, text, ALARM) => {
                        desk.ask(Action::RevealAll(things.clone()))
                    }
                    Problem::Warning(nth)
                        if let Some(warning) = desk.branch().warnings.get(*nth)
                            && line(ui, &in_words(warning), YELLOW) =>
                    {
                        way_to(warning, desk).into_iter().for_each(|action| desk.ask(action));
                    }
                    _ => {}
                }
            }
        });
    }
}

fn in_words(warning: &Warning) -> String {
    match warning.key() {
        "" => warning.problem().into(),
        key => format!("{key}: {}", warning.problem()),
    }
}

pub(super) fn agents_who(world: &View<'_>, is_one: impl FnMut(&Agent<'_>) -> bool) -> Selection {
    Selection::of(world.agents().filter(is_one).map(|agent| agent.id()))
}

/// Waiting for goods or for a worker is a part of any chain, and the Economy tab says when it is too long.
fn live(run: &Run) -> Vec<Problem> {
    let world = run.world().view();
    let agents = [
        ("dead", agents_who(&world, |it| !it.is_alive())),
        ("starving", agents_who(&world, |it| it.is_starving())),
    ];
    let agents =
        agents.into_iter().filter(|(_, who)| !who.objects().is_empty()).map(|(what, who)| {
            let text = match who.only() {
                Some(only) => format!("{} is {what}", words::name(only, run)),
                None => format!("{} agents are {what}", grouped(who.objects().len() as u64)),
            };
            Problem::Live(text, who)
        });
    let places = world
        .economy()
        .into_iter()
        .flat_map(|economy| economy.workplaces())
        .filter(|place| !place.is_plain());
    let stuck = places.filter(|place| {
        matches!(
            place.standstill(),
            Some(Standstill::Paused | Standstill::Claimed | Standstill::Unreachable)
        )
    });
    let stuck = stuck.take(MOST_OF_A_SORT).map(|place| {
        Problem::Live(
            format!(
                "{} {}",
                words::name(place.id().into(), run),
                workplace_state(&place, run.names())
            ),
            Selection::of([place.id()]),
        )
    });
    agents.chain(stuck).collect()
}

/// A warning's key starts with a list or a table, and then has the name or the number of an entry.
fn way_to(warning: &Warning, desk: &Desk<'_>) -> Option<Action> {
    let keys = Key::parse(warning.key()).ok()?;
    let (table, name, world, names) =
        (keys.first()?.get(), keys.get(1)?.get(), desk.world(), desk.names());
    if let Some(list) = List::ALL.into_iter().find(|list| list.key() == table) {
        let document: DocumentMut = desk.branch().source.as_ref()?.text.parse().ok()?;
        let named = listed(&document, table)
            .iter()
            .position(|entry| entry.get("name").and_then(|it| it.as_str()) == Some(name));
        let index = named.or_else(|| name.parse::<usize>().ok()?.checked_sub(1))?;
        return Some(Action::RevealAll(
            list.objects(list.slots(&document).get(index)?.clone()).collect(),
        ));
    }
    let sort = Sort::ALL.into_iter().find(|sort| sort.key() == table)?;
    let things = match sort {
        _ if desk.session.is_editing() => Selection::default(),
        Sort::Job => {
            agents_who(&world, |agent| agent.jobs().iter().any(|job| Some(job) == names.job(name)))
        }
        Sort::Kind => agents_who(&world, |agent| Some(agent.kind()) == names.kind(name)),
        Sort::Item => Selection::of(
            world
                .nodes()
                .filter(|node| Some(node.item()) == names.item(name))
                .map(|node| node.id()),
        ),
        _ => Selection::default(),
    };
    Some(if things.objects().is_empty() {
        Action::ShowDefinition(sort, name.into())
    } else {
        Action::RevealAll(things)
    })
}
