//! The inspector of an agent.

use egui::Ui;
use thorp_core::{Agent, JobId, Part, Thing, Ticks};

use super::{command_button, meters, stats, why};
use crate::{
    panels::{
        Desk, fields,
        widgets::{choice, fact, heading, link, row},
    },
    words,
};

const NO_JOB: &str = "(no job)";

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>, agent: &Agent<'_>) {
    let (kind, at) =
        (words::short(desk.names().of_kind(agent.kind())), words::point(agent.position()));
    ui.weak(format!("{kind} of faction {}, at {at}", agent.faction().0));
    why::show(ui, desk, agent);
    ui.add_space(4.0);
    meters::show(ui, desk, agent);
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| orders(ui, desk, agent));
    if agent.has(Part::Work) {
        heading(ui, "Work");
        work(ui, desk, agent);
        ticket(ui, desk, agent);
    }
    pockets(ui, desk, agent);
    stats::show(ui, desk, agent);
}

fn orders(ui: &mut Ui, desk: &mut Desk<'_>, agent: &Agent<'_>) {
    let is_alive = agent.is_alive();
    let offers = [
        (is_alive && !agent.is_asleep(), "Sleep", "sleep"),
        (is_alive && agent.is_asleep(), "Wake", "wake"),
        (is_alive && agent.has(Part::Energy), "Rest", "rest"),
        (agent.order().is_some(), "End the order", "stop"),
        (agent.load().is_some(), "Drop the load", "drop"),
        (!is_alive, "Revive", "revive"),
    ];
    for (_, label, verb) in offers.into_iter().filter(|&(is_offered, ..)| is_offered) {
        command_button(ui, desk, label, verb, agent.id().into());
    }
}

fn work(ui: &mut Ui, desk: &mut Desk<'_>, agent: &Agent<'_>) {
    let (thing, names) = (Thing::from(agent.id()), desk.names());
    row(ui, "job", |ui| {
        let jobs = JobId::first(desk.world().jobs().len()).map(|job| names.of_job(job));
        let current = agent.job().map_or(NO_JOB, |job| names.of_job(job));
        match choice(ui, "Job", current, [NO_JOB].into_iter().chain(jobs)) {
            Some(NO_JOB) => desk.give(desk.about("set-job", thing)),
            Some(job) => desk.give(desk.about("set-job", thing).text("job", job)),
            None => {}
        }
        let mut is_available = agent.is_available();
        if ui.checkbox(&mut is_available, "available").changed() {
            desk.give(desk.about("set-available", thing).value("value", is_available));
        }
    });
    let priority = row(ui, "priority", |ui| {
        fields::typed(ui, "Priority", &agent.priority().to_string(), 48.0)
    });
    if let Some(priority) = priority {
        desk.give(desk.about("set-priority", thing).value("value", priority));
    }
}

/// Always the same rows, so that what is below keeps still.
fn ticket(ui: &mut Ui, desk: &mut Desk<'_>, agent: &Agent<'_>) {
    let (world, ticket) = (desk.world(), agent.ticket());
    let summary = ticket.map(|it| {
        let age = Ticks(world.tick().0.wrapping_sub(it.issued.0) as u32);
        format!("{}, {} old", words::spaced(it.phase.name()), words::span(age, &world))
    });
    fact(ui, "ticket", summary.unwrap_or("none".into()));
    row(ui, "route", |ui| {
        if ticket.is_none_or(|it| it.node.is_none() && it.store.is_none()) {
            ui.label("none");
        }
        ticket.and_then(|it| it.node).into_iter().for_each(|node| link(ui, desk, node));
        if let Some(store) = ticket.and_then(|it| it.store) {
            ui.weak("to");
            link(ui, desk, store);
        }
    });
    let units = ticket.map(|it| {
        format!("{} reserved, {} gathered, {} delivered", it.reserved, it.gathered, it.delivered)
    });
    row(ui, "units", |ui| ui.small(units.unwrap_or("none".into())));
    let load = agent.load().map(|(item, amount)| words::goods(amount, item, desk.run()));
    fact(ui, "load", load.unwrap_or("none".into()));
}

fn pockets(ui: &mut Ui, desk: &mut Desk<'_>, agent: &Agent<'_>) {
    heading(ui, "Pockets");
    let (items, names) = (desk.world().items(), desk.names());
    let loose = agent.pockets().map(|(item, amount)| {
        let it = &items[item.index()];
        let verbs =
            [it.food().map(|_| ("Eat", "eat")), it.equip_buff().map(|_| ("Equip", "equip"))];
        (item, words::goods(amount, item, desk.run()), verbs)
    });
    let equipped = agent.equipped().map(|item| {
        (
            item,
            format!("{}, equipped", words::short(names.of_item(item))),
            [Some(("Unequip", "unequip")), None],
        )
    });
    let lines: Vec<_> = loose.chain(equipped).collect();
    if lines.is_empty() {
        ui.weak("Empty.");
    }
    for (item, text, verbs) in lines {
        ui.horizontal_wrapped(|ui| {
            ui.label(text);
            for (label, verb) in verbs.into_iter().flatten() {
                if ui.small_button(label).clicked() {
                    desk.give(
                        desk.about(verb, agent.id().into()).text("item", names.of_item(item)),
                    );
                }
            }
        });
    }
}
