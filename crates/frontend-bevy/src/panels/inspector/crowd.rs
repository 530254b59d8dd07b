//! The inspectors of several things at once, and of a zone.

use egui::Ui;
use thorp_core::{Agent, JobId, Num, Part, Thing};
use thorp_tools::{
    Instruction,
    text::{counted, grouped},
};

use crate::{
    action::Action,
    desk::Desk,
    orders,
    panels::{
        fields,
        widgets::{choice, fact, heading, links, row},
    },
    selection::Selection,
    words::{self, NO_JOB},
};

const VARIOUS: &str = "(various)";

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let things = Vec::from_iter(desk.selection.things());
    ui.horizontal_wrapped(|ui| links(ui, desk, &things));
    let agents = orders::living(desk.selection, &desk.world());
    if !agents.is_empty() {
        heading(ui, &counted(agents.len() as u64, "agent"));
        ui.weak("Right click on the map to send them there, or to put them to work there.");
        self::agents(ui, desk, &agents);
    }
    let nodes = Vec::from_iter(
        things.iter().copied().filter(|it| matches!(it, Thing::Node(_)) && desk.exists(*it)),
    );
    let stores = Vec::from_iter(
        things.iter().copied().filter(|it| matches!(it, Thing::Store(_)) && desk.exists(*it)),
    );
    for (noun, sites) in
        [("node", nodes), ("store", stores)].into_iter().filter(|(_, sites)| !sites.is_empty())
    {
        heading(ui, &counted(sites.len() as u64, noun));
        self::sites(ui, desk, noun, &sites);
    }
}

fn give_all(
    desk: &mut Desk<'_>,
    things: impl Iterator<Item = Thing>,
    verb: &str,
    finish: impl Fn(Instruction) -> Instruction,
) {
    desk.ask(Action::Give(things.map(|thing| finish(desk.about(verb, thing))).collect()));
}

/// The value that all have, if they have the same.
fn common<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values.next().filter(|first| values.all(|value| value == *first))
}

fn agents(ui: &mut Ui, desk: &mut Desk<'_>, agents: &[Agent<'_>]) {
    let those = |is_one: fn(&&Agent<'_>) -> bool| {
        agents.iter().filter(is_one).map(|agent| Thing::from(agent.id()))
    };
    let (workers, names) = (agents.iter().filter(|agent| agent.has(Part::Work)), desk.names());
    if workers.clone().next().is_some() {
        let current = common(workers.clone().map(Agent::job))
            .map_or(VARIOUS, |job| job.map_or(NO_JOB, |job| names.of_job(job)));
        let jobs = [NO_JOB]
            .into_iter()
            .chain(JobId::first(desk.world().jobs().len()).map(|job| names.of_job(job)));
        if let Some(job) = row(ui, "job", |ui| choice(ui, "Job of all", current, jobs)) {
            give_all(desk, those(|it| it.has(Part::Work)), "set-job", |it| {
                if job == NO_JOB { it } else { it.text("job", job) }
            });
        }
        let priority =
            common(workers.map(Agent::priority)).map(|it| it.to_string()).unwrap_or_default();
        if let Some(priority) = row(ui, "priority", |ui| {
            fields::hinted(ui, "Priority of all", &priority, VARIOUS, 70.0)
        }) {
            give_all(desk, those(|it| it.has(Part::Work)), "set-priority", |it| {
                it.value("value", &priority)
            });
        }
    }
    ui.horizontal_wrapped(|ui| {
        let offers = [
            ("Sleep", "sleep", those(|it| !it.is_asleep())),
            ("Wake", "wake", those(|it| it.is_asleep())),
            ("Rest", "rest", those(|it| it.has(Part::Energy))),
            ("End their orders", "stop", those(|it| it.order().is_some())),
        ];
        for (label, verb, those) in offers {
            if ui.add_enabled(those.clone().next().is_some(), egui::Button::new(label)).clicked() {
                give_all(desk, those, verb, |it| it);
            }
        }
    });
}

fn sites(ui: &mut Ui, desk: &mut Desk<'_>, noun: &str, sites: &[Thing]) {
    let world = desk.world();
    let workplace =
        |thing: &Thing| if let Thing::Store(id) = *thing { world.workplace(id) } else { None };
    for key in
        ["priority", "workers"].into_iter().filter(|_| noun == "node" || world.economy().is_some())
    {
        if let Some(value) = row(ui, key, |ui| {
            fields::hinted(ui, &format!("{key} of all {noun}s"), "", "set for all", 70.0)
        }) {
            give_all(desk, sites.iter().copied(), &format!("set-{noun}"), |it| {
                it.text("key", key).value("value", &value)
            });
        }
    }
    let mut building = sites
        .iter()
        .filter(|it| {
            workplace(it).is_some_and(|place| place.plan().is_some() && !place.is_cancelled())
        })
        .peekable();
    if building.peek().is_some() && ui.button("Cancel the sites").clicked() {
        give_all(desk, building.copied(), "cancel", |it| it);
    }
}

pub(super) fn zone(ui: &mut Ui, desk: &mut Desk<'_>, nth: usize) {
    let world = desk.world();
    let Some(zone) = world.zones().get(nth) else { return };
    fact(ui, "buff", words::short(desk.names().of_buff(zone.buff())));
    fact(ui, "middle", words::point(zone.position()));
    fact(ui, "radius", zone.radius().to_string());
    let apart = |one: Num, other: Num| one.to_f32() - other.to_f32();
    let is_inside = |agent: &Agent<'_>| {
        let (at, middle) = (agent.position(), zone.position());
        apart(at.x, middle.x).hypot(apart(at.y, middle.y)) <= zone.radius().to_f32()
    };
    let inside = Vec::from_iter(world.agents().filter(is_inside).map(|agent| agent.id()));
    row(ui, "in it", |ui| {
        if inside.is_empty() {
            ui.label("nobody");
        } else if ui.button(format!("Select all {}", grouped(inside.len() as u64))).clicked() {
            desk.ask(Action::SelectAll(Selection::of(inside.iter().copied())));
        }
        links(ui, desk, &inside);
    });
    ui.weak("Its buff is changed under Rules, and the zone itself in the edit mode.");
}
