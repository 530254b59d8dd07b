//! What holds the economy up, from the tick in view on.

use egui::{Id, Ui};
use thorp_core::Ticks;
use thorp_tools::analysis::{Bottleneck, Survey};

use crate::{
    panels::{
        Desk,
        widgets::{heading, link},
    },
    session::{BranchNumber, Moment},
    words,
};

const MOST_SHOWN: usize = 3;

/// It takes a run to find them, so they are kept until they are asked for again.
#[derive(Clone)]
struct Found {
    branch: BranchNumber,
    from: Moment,
    watched: Ticks,
    bottlenecks: Vec<Bottleneck>,
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (id, branch) = (Id::new("bottlenecks"), desk.branch());
    heading(ui, "What is short, and why");
    if ui.button("Find the bottleneck").on_hover_text("Plays a copy on for some minutes").clicked()
    {
        let (survey, later) = Survey::ahead(desk.run());
        let (watched, bottlenecks) = (Ticks(survey.ticks() as u32), survey.bottlenecks(&later));
        let found = Found { branch: branch.number, from: branch.now(), watched, bottlenecks };
        ui.data_mut(|data| data.insert_temp(id, found));
    }
    let found = ui.data(|data| data.get_temp::<Found>(id));
    let Some(found) = found.filter(|it| it.branch == branch.number) else { return };
    let (from, watched) = (
        words::clock(branch.calendar.seconds(found.from)),
        words::span(found.watched, &desk.world()),
    );
    ui.weak(format!("From {from} on, for {watched}:"));
    if found.bottlenecks.is_empty() {
        ui.label("Nothing is short for long.");
    }
    for bottleneck in found.bottlenecks.iter().take(MOST_SHOWN) {
        ui.label(bottleneck.to_string());
        if let Some(store) = bottleneck.store.filter(|&store| desk.exists(store.into())) {
            ui.horizontal(|ui| {
                ui.weak("Go to");
                link(ui, desk, store);
            });
        }
    }
}
