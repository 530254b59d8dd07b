//! The panels around the map. They read the session, and ask for changes at the [`Desk`].

mod branches;
mod desk;
mod fields;
mod game;
mod ground_card;
mod help;
mod inspector;
mod log;
mod map_bar;
mod menu;
mod notices;
mod plots;
mod rules;
mod scenario;
mod style;
mod tables;
mod timeline;
mod tools;
mod transport;
mod widgets;

pub(crate) use desk::Desk;
use egui::{Align, Layout, Panel, ScrollArea, Ui};
pub(crate) use game::game_card;
pub(crate) use ground_card::ground_card;
pub(crate) use map_bar::map_bar;
pub(crate) use notices::Notices;
pub(crate) use style::set_style;
use thorp_core::{Thing, terrain::Area};

use crate::{
    action::Action,
    files::Files,
    map::{Picking, Spot},
    session::Session,
};

/// The transport under it needs so much.
const LEAST_MAP_WIDTH: f32 = 680.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum SideTab {
    #[default]
    Inspect,
    Rules,
    Tools,
    Scenario,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum DockTab {
    #[default]
    Plots,
    Agents,
    Nodes,
    Stores,
    Events,
}

#[derive(Default)]
pub(crate) struct Panels {
    pub(crate) is_help_open: bool,
    /// There is then no menu, and no tab that needs the map or a file.
    pub(crate) is_over_a_game: bool,
    side: SideTab,
    dock: DockTab,
    is_dock_shut: bool,
    rules: rules::Rules,
    tools: tools::Tools,
    scenario: scenario::Editor,
    plots: plots::Plots,
    agents: tables::Table,
    nodes: tables::Table,
    stores: tables::Table,
    log: log::Log,
}

impl Panels {
    /// Leaves the middle of `ui` for the map.
    pub(crate) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, files: &Files) {
        let window = ui.available_size();
        if !self.is_over_a_game {
            Panel::top("menu").show(ui, |ui| menu::show(ui, desk, files, self.has_draft()));
        }
        Panel::right("side")
            .default_size((window.x * 0.22).clamp(340.0, 420.0))
            .size_range(320.0..=(window.x - LEAST_MAP_WIDTH).max(320.0))
            .show(ui, |ui| self.side(ui, desk));
        if self.is_dock_shut {
            Panel::bottom("shut dock").show(ui, |ui| self.dock_tabs(ui, desk));
        } else {
            Panel::bottom("dock")
                .resizable(true)
                .default_size((window.y * 0.28).clamp(200.0, 300.0))
                .size_range(150.0..=(window.y * 0.7).max(150.0))
                .show(ui, |ui| self.dock(ui, desk));
        }
        Panel::bottom("transport").show(ui, |ui| {
            ui.add_space(4.0);
            transport::show(ui, desk);
            timeline::show(ui, desk);
        });
        if self.is_help_open {
            self.is_help_open = help::show(ui.ctx(), desk);
        }
    }

    fn side(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        use SideTab::*;
        // The old tab is drawn once more, so that a field in it gives up what was typed.
        let shown = self.side;
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let tabs =
                [(Inspect, "Inspect"), (Rules, "Rules"), (Tools, "Tools"), (Scenario, "Scenario")];
            for (tab, name) in
                tabs.into_iter().take(if self.is_over_a_game { 2 } else { tabs.len() })
            {
                ui.selectable_value(&mut self.side, tab, name);
            }
        });
        ui.separator();
        if self.side != Tools {
            self.tools.stop_picking();
        }
        // Each thing is read from its top.
        let place = (shown as u8, desk.selected.filter(|_| shown == Inspect));
        ScrollArea::vertical().id_salt(place).auto_shrink(false).show(ui, |ui| match shown {
            Inspect => inspector::show(ui, desk, self.is_over_a_game),
            Rules => self.rules.show(ui, desk),
            Tools => self.tools.show(ui, desk),
            Scenario => self.scenario.show(ui, desk),
        });
    }

    fn dock_tabs(&mut self, ui: &mut Ui, desk: &Desk<'_>) {
        use DockTab::*;
        ui.horizontal(|ui| {
            let tabs = [
                (Plots, "Plots"),
                (Agents, "Agents"),
                (Nodes, "Nodes"),
                (Stores, "Stores"),
                (Events, "Events"),
            ];
            for (tab, name) in tabs {
                if ui.selectable_label(self.dock == tab && !self.is_dock_shut, name).clicked() {
                    (self.dock, self.is_dock_shut) = (tab, false);
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let (icon, name) =
                    if self.is_dock_shut { ("⏶", "Show") } else { ("⏷", "Hide") };
                self.is_dock_shut ^= widgets::icon_button(ui, icon, name).clicked();
                match self.dock {
                    _ if self.is_dock_shut => {}
                    Plots => self.plots.options(ui, desk),
                    Agents => self.agents.options(ui),
                    Nodes => self.nodes.options(ui),
                    Stores => self.stores.options(ui),
                    Events => self.log.options(ui),
                }
            });
        });
    }

    fn dock(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        ui.add_space(2.0);
        self.dock_tabs(ui, desk);
        widgets::in_the_rest(ui, self.dock as u8, |ui| match self.dock {
            DockTab::Plots => self.plots.show(ui, desk),
            DockTab::Agents => self.agents.show(ui, desk, &tables::AGENTS),
            DockTab::Nodes => self.nodes.show(ui, desk, &tables::NODES),
            DockTab::Stores => self.stores.show(ui, desk, &tables::STORES),
            DockTab::Events => self.log.show(ui, desk),
        });
    }

    /// What the next click on the map chooses, if it is for the tools.
    pub(crate) fn picking(&self) -> Option<Picking> {
        self.tools.picking()
    }

    pub(crate) fn picking_hint(&self) -> Option<String> {
        self.tools.picking_hint()
    }

    pub(crate) fn stop_picking(&mut self) {
        self.tools.stop_picking();
    }

    pub(crate) fn pick(&mut self, spot: Spot) {
        self.tools.pick(spot);
    }

    pub(crate) fn pick_area(&mut self, area: Area) {
        self.tools.pick_area(area);
    }

    /// The user has selected something.
    pub(crate) fn selected(&mut self, thing: Option<Thing>) {
        let Some(thing) = thing else { return };
        self.tools.choose(thing);
        if self.side != SideTab::Tools {
            self.side = SideTab::Inspect;
        }
    }

    /// Whether something is typed and not applied.
    pub(crate) fn has_draft(&self) -> bool {
        self.scenario.has_draft()
    }

    pub(crate) fn way_to_apply_draft(&self) -> Option<Action> {
        self.scenario.way_to_apply_draft()
    }

    pub(crate) fn restarted(&mut self, session: &Session) {
        self.scenario.restarted(session);
    }

    pub(crate) fn show_plots(&mut self) {
        (self.dock, self.is_dock_shut) = (DockTab::Plots, false);
    }
}
