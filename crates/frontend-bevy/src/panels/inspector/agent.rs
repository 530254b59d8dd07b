//! The inspector of an agent.

use egui::{Label, RichText, Ui};
use thorp_core::{Activity, Agent, JobId, Part, Thing, Ticks, economy::Jobs};

use super::{command_button, meters, stats, why};
use crate::{
    desk::Desk,
    panels::{
        fields,
        widgets::{choice, fact, heading, link, row},
    },
    words::{self, NO_JOB, OTHER_JOBS},
};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>, agent: &Agent<'_>) {
    let (kind, at) =
        (words::short(desk.names().of_kind(agent.kind())), words::point(agent.position()));
    ui.weak(format!(
        "{kind} of faction {}, at {at}",
        words::short(&desk.names().of_faction(agent.faction()))
    ));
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
    let thing = Thing::from(agent.id());
    row(ui, "job", |ui| {
        choose_job(ui, desk, agent, (0, "Job"));
        let mut is_available = agent.is_available();
        if ui.checkbox(&mut is_available, "available").changed() {
            desk.give(desk.about("set-available", thing).value("value", is_available));
        }
    });
    if desk.world().economy().is_some() {
        other_jobs(ui, desk, agent);
    }
    let priority = row(ui, "priority", |ui| {
        fields::typed(ui, "Priority", &agent.priority().to_string(), 48.0)
    });
    if let Some(priority) = priority {
        desk.give(desk.about("set-priority", thing).value("value", priority));
    }
}

/// The list for the job of one rank, counted from 0, with the list's name.
fn choose_job(ui: &mut Ui, desk: &mut Desk<'_>, agent: &Agent<'_>, (rank, list): (usize, &str)) {
    let names = desk.names();
    let mut own = Vec::from_iter(agent.jobs().iter().map(|job| names.of_job(job)));
    let all = JobId::first(desk.world().jobs().len()).map(|job| names.of_job(job));
    let current = own.get(rank).copied().unwrap_or(NO_JOB);
    let Some(chosen) = choice(ui, list, current, [NO_JOB].into_iter().chain(all)) else { return };
    own.splice(rank..own.len().min(rank + 1), (chosen != NO_JOB).then_some(chosen));
    let command = desk.about("set-job", agent.id().into());
    desk.give(match own[..] {
        [] => command,
        [only] => command.text("job", only),
        _ => command.list("job", own),
    });
}

/// Those after the first, each with why it has no work for an agent who is idle.
fn other_jobs(ui: &mut Ui, desk: &mut Desk<'_>, agent: &Agent<'_>) {
    let is_idle = agent.activity() == Some(Activity::Idling);
    let reasons = Vec::from_iter(agent.job_reasons().take(if is_idle { Jobs::MOST } else { 0 }));
    for (rank, list) in (1..).zip(OTHER_JOBS).take(agent.jobs().iter().count()) {
        row(ui, "or else", |ui| {
            choose_job(ui, desk, agent, (rank, list));
            if let Some(&(_, reason)) = reasons.get(rank) {
                ui.add(
                    Label::new(RichText::new(words::reason(reason, desk.run())).small()).truncate(),
                );
            }
        });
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
