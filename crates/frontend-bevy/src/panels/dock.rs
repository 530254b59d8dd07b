//! The tabs under the map, and the transport over them.

use egui::{Align, CentralPanel, Panel, Ui};

use super::{
    DockTab::{self, *},
    compare, economy,
    layout::{DockSize, Layout, unless_usual},
    log, plots, problems, tables, timeline, transport,
    widgets::{heading, icon_button, in_the_rest},
};
use crate::desk::Desk;

const TABS: [(DockTab, &str); 8] = [
    (Plots, "Plots"),
    (Economy, "Economy"),
    (Compare, "Compare"),
    (Problems, "Problems"),
    (Agents, "Agents"),
    (Nodes, "Nodes"),
    (Stores, "Stores"),
    (Events, "Events"),
];

#[derive(Default)]
pub(crate) struct Dock {
    plots: plots::Plots,
    economy: economy::Economy,
    compare: compare::Compare,
    problems: problems::Problems,
    agents: tables::Table,
    nodes: tables::Table,
    stores: tables::Table,
    log: log::Log,
}

impl Dock {
    /// Whether work for a tab goes on in the background.
    pub(crate) fn is_busy(&self) -> bool {
        self.economy.is_busy() || self.compare.is_busy()
    }

    pub(super) fn problems(&self) -> usize {
        self.problems.count()
    }

    pub(super) fn keep_up(&mut self, ui: &Ui, desk: &Desk<'_>) {
        self.economy.collect();
        self.compare.collect();
        self.problems.keep_up(ui, desk);
    }

    pub(super) fn forget_results(&mut self) {
        *self = Self { plots: std::mem::take(&mut self.plots), ..Self::default() };
    }

    /// For the edit mode. Its height is fixed, so that the map keeps still under a tool.
    pub(super) fn show_problems_alone(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        Panel::bottom("problems").resizable(true).default_size(92.0).size_range(60.0..=400.0).show(
            ui,
            |ui| {
                heading(ui, "Problems");
                in_the_rest(ui, "problems", |ui| self.problems.show(ui, desk));
            },
        );
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk<'_>,
        layout: &mut Layout,
        window_height: f32,
    ) {
        let size = layout.dock_size;
        match size {
            DockSize::Shut => {
                _ = Panel::bottom("shut dock").show(ui, |ui| self.tabs(ui, desk, layout))
            }
            // The graph needs more height than the rest, and has a panel of its own to keep that.
            DockSize::Usual if layout.dock == Economy => {
                let panel = Panel::bottom("tall dock")
                    .resizable(true)
                    .default_size((window_height * 0.4).clamp(200.0, 380.0));
                panel
                    .size_range(150.0..=(window_height * 0.7).max(150.0))
                    .show(ui, |ui| self.contents(ui, desk, layout));
            }
            DockSize::Usual => {
                let usual = (window_height * 0.28).clamp(200.0, 300.0);
                let panel = Panel::bottom("dock")
                    .resizable(true)
                    .default_size(layout.dock_height.unwrap_or(usual));
                let panel = panel
                    .size_range(150.0..=(window_height * 0.7).max(150.0))
                    .show(ui, |ui| self.contents(ui, desk, layout));
                layout.dock_height = unless_usual(panel.response.rect.height(), usual);
            }
            DockSize::Large => {}
        }
        Panel::bottom("transport").show(ui, |ui| {
            ui.add_space(4.0);
            transport::show(ui, desk);
            timeline::show(ui, desk);
        });
        if size == DockSize::Large {
            CentralPanel::default().show(ui, |ui| self.contents(ui, desk, layout));
        }
    }

    fn tabs(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, layout: &mut Layout) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (tab, name) in TABS {
                if ui
                    .selectable_label(
                        layout.dock == tab && layout.dock_size != DockSize::Shut,
                        name,
                    )
                    .clicked()
                {
                    layout.open(tab);
                }
            }
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
                let buttons = [
                    (DockSize::Shut, [("⏷", "Hide"), ("⏶", "Show")]),
                    (DockSize::Large, [("🗖", "Make large"), ("🗗", "Show the map")]),
                ];
                for (size, faces) in buttons {
                    let (icon, name) = faces[usize::from(layout.dock_size == size)];
                    if icon_button(ui, icon, name).clicked() {
                        layout.dock_size =
                            if layout.dock_size == size { DockSize::Usual } else { size };
                    }
                }
                match layout.dock {
                    _ if layout.dock_size == DockSize::Shut => {}
                    Plots => self.plots.options(ui, desk),
                    Economy => self.economy.options(ui, desk),
                    Compare | Problems => {}
                    Agents => self.agents.options(ui, desk),
                    Nodes => self.nodes.options(ui, desk),
                    Stores => self.stores.options(ui, desk),
                    Events => self.log.options(ui),
                }
            });
        });
    }

    fn contents(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, layout: &mut Layout) {
        // The old tab is drawn once more, so that a field in it gives up what was typed.
        let shown = layout.dock;
        ui.add_space(2.0);
        self.tabs(ui, desk, layout);
        in_the_rest(ui, shown as u8, |ui| match shown {
            Plots => self.plots.show(ui, desk, &mut layout.plots),
            Economy => self.economy.show(ui, desk),
            Compare => self.compare.show(ui, desk),
            Problems => self.problems.show(ui, desk),
            Agents => self.agents.show(ui, desk, &tables::AGENTS),
            Nodes => self.nodes.show(ui, desk, &tables::NODES),
            Stores => self.stores.show(ui, desk, &tables::STORES),
            Events => self.log.show(ui, desk),
        });
    }
}
