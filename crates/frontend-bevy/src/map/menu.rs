//! The commands that a right click on the map offers.

use egui::Ui;
use thorp_core::{ItemId, KindId, Thing, economy::PlanId};
use thorp_tools::Instruction;

use crate::{desk::Desk, tool::Spot, words};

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
            Thing::Store(id)
                if world
                    .workplace(id)
                    .is_some_and(|it| it.plan().is_some() && !it.is_cancelled()) =>
            {
                &[
                    ("Cancel", "cancel"),
                    ("Claim", "claim"),
                    ("Release", "release"),
                    ("Remove", "remove"),
                ]
            }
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
    let kinds = KindId::first(world.kinds().len()).map(|kind| names.of_kind(kind));
    submenu(
        ui,
        desk,
        "New agent",
        "kind",
        kinds.map(|it| (words::short(it), spawn("spawn-agent").text("kind", it))).collect(),
    );
    let node = |item| spawn("spawn-node").text("item", item).value("amount", NODE_UNITS);
    submenu(
        ui,
        desk,
        "New node",
        "item",
        items.clone().map(|item| (words::short(item), node(item))).collect(),
    );
    let store = |item| spawn("spawn-store").value("capacity", words::table_of(item, STORE_ROOM));
    submenu(
        ui,
        desk,
        "New store",
        "item",
        items.map(|item| (format!("for {}", words::short(item)), store(item))).collect(),
    );
    let plans = PlanId::first(world.economy().map_or(0, |economy| economy.plans().len()))
        .map(|plan| names.of_plan(plan));
    submenu(
        ui,
        desk,
        "New building site",
        "plan",
        plans.map(|it| (words::short(it), spawn("build").text("plan", it))).collect(),
    );
}

/// Each offer needs one of what is `needed`.
fn submenu(
    ui: &mut Ui,
    desk: &mut Desk<'_>,
    title: &str,
    needed: &str,
    offers: Vec<(String, Instruction)>,
) {
    if offers.is_empty() {
        ui.add_enabled(false, egui::Button::new(format!("{title}: no {needed} yet")))
            .on_disabled_hover_text("F5 goes to the edit mode, which makes one.");
    } else {
        ui.menu_button(title, |ui| offer(ui, desk, offers));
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
