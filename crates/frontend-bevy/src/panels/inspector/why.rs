//! Why an agent does what it does, or nothing.

use std::collections::BTreeMap;

use egui::{Color32, Frame, RichText, Ui};
use thorp_core::{
    Activity, Agent, NodeId, Order, Part, Reason, TurnedDown, economy, extension::ExtensionReason,
    prudence, terrain,
};
use thorp_tools::report::{nearest_work, no_meal_text};

use super::workplace;
use crate::{
    desk::Desk,
    map::{BADGES, Sprite, badges},
    palette::{GREY, WELL, YELLOW},
    panels::widgets::{link, links, picture},
    words,
};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>, agent: &Agent<'_>) {
    let (reason, is_idle) = (agent.reason(), agent.activity() == Some(Activity::Idling));
    let edge = if is_idle { YELLOW } else { GREY.gamma_multiply(0.4) };
    Frame::new().fill(WELL).stroke((1.0, edge)).corner_radius(6).inner_margin(8).show(ui, |ui| {
        // The lines come and go while time runs, and what is below should keep still.
        ui.set_min_size([ui.available_width(), 62.0].into());
        let (state, mut text) = (words::state(agent), words::reason(reason, desk.run()));
        if !text.starts_with(state) {
            text = format!("{state}: {text}");
        }
        for mut line in no_meal_text(agent).into_iter().chain([text]) {
            line[..1].make_ascii_uppercase();
            ui.label(RichText::new(line).strong().size(15.0));
        }
        if !is_idle || agent.order().is_some() || badges(agent).any(|it| it != Sprite::Idle) {
            ui.horizontal_wrapped(|ui| errand(ui, desk, agent));
        }
        if let Some(advice) = advice(reason) {
            ui.weak(advice);
        }
        if matches!(
            reason,
            Reason::NoOpenNode(_) | Reason::Declines(_) | Reason::AboutToSearch | Reason::Policy
        ) {
            verdicts(ui, desk, agent);
        }
    });
}

/// Where it is bound, and the signs over its head.
fn errand(ui: &mut Ui, desk: &mut Desk<'_>, agent: &Agent<'_>) {
    match agent.order() {
        Some(Order::Move { to, .. }) => _ = ui.label(format!("to {}", words::point(to))),
        Some(Order::Steer { direction, .. }) => {
            _ = ui.label(format!("in the direction {}", words::point(direction)))
        }
        _ => {}
    }
    agent.node().into_iter().for_each(|node| link(ui, desk, node));
    agent.store().into_iter().for_each(|store| link(ui, desk, store));
    let signs = badges(agent).filter(|_| agent.is_alive());
    for &(sprite, meaning) in signs.filter_map(|sign| BADGES[1..].iter().find(|it| it.0 == sign)) {
        picture(ui, sprite, Color32::WHITE, 18.0);
        ui.label(meaning);
    }
    if let Some(left) = agent.combat_left() {
        ui.weak(format!("for {}", words::span(left, &desk.world())));
    }
}

/// What would change it.
fn advice(reason: Reason) -> Option<&'static str> {
    use TurnedDown::*;
    Some(match reason {
        Reason::NoJob => "Choose a job for it below.",
        Reason::Unavailable => "Tick “available” below.",
        Reason::NotAutonomous => "It waits for a command, such as a move.",
        Reason::MissingPart(Part::Work) => "Its kind needs a `work` table in the scenario.",
        Reason::RestingWithoutFood => "More food nearby, or a wider forage radius, would help.",
        Reason::AwaitingRoom | Reason::NoOpenNode(NoStoreRoom) => {
            "A store needs more capacity or more upkeep for the item."
        }
        Reason::NoOpenNode(WrongItem) => "Add a node with such an item.",
        Reason::NoOpenNode(Empty | NoFreeUnits) => "More nodes, or faster regrowth, would help.",
        Reason::NoOpenNode(Claimed) => "It can work there once the claim is released.",
        Reason::NoOpenNode(NoWorkerSlot) => {
            "Raise a node's workers. Or raise its priority, and it takes another's place."
        }
        Reason::NoOpenNode(TargetMet) => return workplace::advice(economy::Standstill::TargetMet),
        Reason::Extension(ExtensionReason::Economy(
            economy::Reason::Workshop(standstill) | economy::Reason::Site(standstill),
        )) => return workplace::advice(standstill),
        Reason::Declines(TooFar)
        | Reason::Extension(ExtensionReason::Prudence(prudence::Reason::OrderTooFar)) => {
            "Food on the way there, or slower hunger, would help."
        }
        Reason::Declines(Unproductive) => "Its productivity, or the node's `gather`, is zero.",
        Reason::NoOpenNode(OutOfReach) => "Raise the work range, or place it nearer.",
        Reason::Extension(ExtensionReason::Terrain(terrain::Reason::AwaitingRoute)) => {
            "Raise the terrain's work per tick, under Rules."
        }
        Reason::NoOpenNode(Unreachable) | Reason::Extension(ExtensionReason::Terrain(_)) => {
            "Open a way with “paint”, under Tools."
        }
        _ => return None,
    })
}

/// What stands in the way at the nearest nodes that have its job's items.
fn verdicts(ui: &mut Ui, desk: &mut Desk<'_>, agent: &Agent<'_>) {
    // A prudent agent plans a trip to each, in every frame.
    const MOST: usize = 24;
    let (nearest, more) = nearest_work(agent, MOST);
    let mut groups: BTreeMap<&str, Vec<NodeId>> = BTreeMap::new();
    for (node, verdict) in agent.node_verdicts_among(nearest) {
        let words = match verdict {
            Ok(()) => "Open:",
            Err(TurnedDown::OutOfReach) => "Out of reach:",
            Err(TurnedDown::Unreachable) => "Cut off:",
            Err(TurnedDown::Empty) => "Empty:",
            Err(TurnedDown::Claimed) => "Claimed:",
            Err(TurnedDown::NoFreeUnits) => "All spoken for:",
            Err(TurnedDown::NoWorkerSlot) => "No free place:",
            Err(TurnedDown::NoStoreRoom) => "No room in a store:",
            Err(TurnedDown::TargetMet) => "Target met:",
            Err(TurnedDown::TooFar) => "Too far:",
            Err(TurnedDown::Deadly) => "Deadly:",
            Err(TurnedDown::Unproductive) => "Yields nothing:",
            Err(TurnedDown::LeftToNearer) => "Left to a nearer worker:",
            Err(TurnedDown::Harmful) => "Passed over as harmful:",
            Err(TurnedDown::Growing) => "Passed over until there is more:",
            Err(other) => other.name(),
        };
        groups.entry(words).or_default().push(node);
    }
    if more > 0 {
        ui.weak(format!("Of the {MOST} nearest nodes for its work:"));
    }
    for (words, nodes) in groups {
        ui.horizontal_wrapped(|ui| {
            ui.label(words);
            links(ui, desk, &nodes);
        });
    }
}
