//! The commands that a right click on the map offers.

use egui::Ui;
use thorp_core::{ItemId, KindId, Thing, economy::PlanId};
use thorp_tools::Instruction;

use super::Spot;
use crate::{panels::Desk, words};

/// What a node starts with, and what a store has room for of each item.
const NODE_UNITS: u32 = 20;
const STORE_ROOM: i64 = 200;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>, spot: Spot) {
    let (world, names, at) = (desk.world(), desk.names(), words::place(spot.place));
    let mut offers = Vec::new();
    if let Some(agent @ Thing::Agent(_)) = desk.selected.filter(|&it| desk.exists(it)) {
        let (name, order) = (desk.name(agent), |verb| desk.about(verb, agent));
        offers.push((format!("Send {name} here"), order("move").value("to", &at)));
        offers.push((
            format!("Make {name} run here"),
            order("move").value("to", &at).value("run", true),
        ));
        offers.push((format!("Put {name} here"), order("place").value("at", &at)));
        if let Some(node @ Thing::Node(_)) = spot.thing {
            let harvest = order("harvest").text("node", &names.of(node));
            offers.push((format!("Make {name} eat at {}", desk.name(node)), harvest));
        }
    }
    if let Some(thing) = spot.thing {
        let verbs = match thing {
            Thing::Agent(_) => &[("Remove", "remove")][..],
            _ => &[("Claim", "claim"), ("Release", "release"), ("Remove", "remove")],
        };
        let offer = |(label, verb): &(&str, &str)| {
            (format!("{label} {}", desk.name(thing)), desk.about(verb, thing))
        };
        offers.extend(verbs.iter().map(offer));
    }
    if !offers.is_empty() {
        offer(ui, desk, offers);
        ui.separator();
    }

    let spawn = |verb| Instruction::new(verb).value("at", &at);
    let items = ItemId::first(world.items().len()).map(|item| names.of_item(item));
    ui.menu_button("New agent", |ui| {
        let kinds = KindId::first(world.kinds().len()).map(|kind| names.of_kind(kind));
        offer(ui, desk, kinds.map(|it| (words::short(it), spawn("spawn-agent").text("kind", it))));
    });
    ui.menu_button("New node", |ui| {
        let node = |item| spawn("spawn-node").text("item", item).value("amount", NODE_UNITS);
        offer(ui, desk, items.clone().map(|item| (words::short(item), node(item))));
    });
    ui.menu_button("New store", |ui| {
        let store =
            |item| spawn("spawn-store").value("capacity", words::table_of(item, STORE_ROOM));
        offer(ui, desk, items.map(|item| (format!("for {}", words::short(item)), store(item))));
    });
    if let Some(economy) = world.economy().filter(|it| !it.plans().is_empty()) {
        ui.menu_button("New building site", |ui| {
            let plans = PlanId::first(economy.plans().len()).map(|plan| names.of_plan(plan));
            offer(ui, desk, plans.map(|it| (words::short(it), spawn("build").text("plan", it))));
        });
    }
}

fn offer(
    ui: &mut Ui,
    desk: &mut Desk<'_>,
    offers: impl IntoIterator<Item = (String, Instruction)>,
) {
    for (label, instruction) in offers {
        if ui.button(label).clicked() {
            desk.give(instruction);
        }
    }
}
