//! What the inspector of a store adds in a world with an economy.

use egui::{Frame, RichText, Ui, vec2};
use thorp_core::{
    Thing,
    economy::{Goods, Standstill, Workplace},
};
use thorp_tools::report::workplace_state;

use super::command_button;
use crate::{
    desk::Desk,
    palette::{GREEN, GREY, WELL, YELLOW},
    panels::{
        fields,
        widgets::{bar, fact, row},
    },
    words,
};

/// Why it stands still, or how far its work is.
pub(super) fn state(ui: &mut Ui, desk: &Desk<'_>, workplace: &Workplace<'_>) {
    let standstill = workplace.standstill();
    let edge = if standstill.is_some() { YELLOW } else { GREY.gamma_multiply(0.4) };
    Frame::new().fill(WELL).stroke((1.0, edge)).corner_radius(6).inner_margin(8).show(ui, |ui| {
        // The lines come and go while time runs, and what is below should keep still.
        ui.set_min_size([ui.available_width(), 74.0].into());
        ui.label(
            RichText::new(format!("It {}", workplace_state(workplace, desk.names())))
                .strong()
                .size(15.0),
        );
        let progress = workplace.progress().to_f32();
        ui.horizontal(|ui| {
            bar(ui, vec2(ui.available_width() - 76.0, 9.0), progress, GREEN);
            ui.label(format!("{:.0}% done", (progress * 100.0).floor()));
        });
        if let Some(advice) = standstill.and_then(advice) {
            ui.weak(advice);
        }
    });
}

/// What would change it.
pub(super) fn advice(standstill: Standstill) -> Option<&'static str> {
    Some(match standstill {
        Standstill::LacksInput(_) => "The Economy tab says why.",
        Standstill::NoRoom(_) => "A porter must take that to a store with room.",
        Standstill::TargetMet => "Select nothing, and raise the target under Targets.",
        Standstill::NoWorker => "More agents need the job for it.",
        Standstill::Paused => "Raise its workers.",
        Standstill::Claimed => "Work goes on once the claim is released.",
        Standstill::Unreachable => "Open a way with “paint”, under Tools.",
        _ => return None,
    })
}

fn goods(goods: &Goods, desk: &Desk<'_>) -> String {
    let lots =
        Vec::from_iter(goods.iter().map(|(item, units)| words::goods(units, item, desk.run())));
    if lots.is_empty() { "nothing".into() } else { lots.join(" and ") }
}

/// Its recipes or its plan, and its settings.
pub(super) fn settings(ui: &mut Ui, desk: &mut Desk<'_>, workplace: &Workplace<'_>) {
    let (world, thing) = (desk.world(), Thing::from(workplace.id()));
    let Some(economy) = world.economy() else { return };
    for (id, recipe) in workplace.recipes().filter_map(|id| Some((id, economy.recipe(id)?))) {
        let [inputs, outputs] = [recipe.inputs(), recipe.outputs()].map(|it| goods(it, desk));
        let time = words::span(recipe.time(), &world);
        fact(
            ui,
            &words::short(desk.names().of_recipe(id)),
            format!("{outputs} from {inputs}, in {time}"),
        );
    }
    if let Some((id, plan)) = workplace.plan().and_then(|id| Some((id, economy.plan(id)?))) {
        let (needs, time) = (goods(plan.needs(), desk), words::span(plan.time(), &world));
        fact(ui, &words::short(desk.names().of_plan(id)), format!("from {needs}, in {time}"));
        if !workplace.is_cancelled() {
            command_button(ui, desk, "Cancel the site", "cancel", thing);
        }
    }
    let settings = [
        ("workers", workplace.most_workers().to_string()),
        ("priority", workplace.priority().to_string()),
    ];
    for (key, text) in settings {
        if let Some(value) =
            row(ui, key, |ui| fields::typed(ui, &format!("The store's {key}"), &text, 48.0))
        {
            desk.give(desk.about("set-store", thing).text("key", key).value("value", value));
        }
    }
}
