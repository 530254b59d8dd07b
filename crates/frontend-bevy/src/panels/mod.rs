//! The panels around the map. They read the session, and ask for changes at the [`Desk`].

mod branches;
mod build;
mod compare;
mod dialogs;
mod dock;
mod economy;
mod fields;
mod game;
mod ground_card;
mod help;
mod inspector;
mod layout;
mod log;
mod map_bar;
mod menu;
mod network_dialog;
mod notices;
mod plots;
mod problems;
mod rules;
mod scenario;
mod style;
mod tables;
mod timeline;
mod tools;
mod transport;
mod widgets;

pub(crate) use dialogs::Dialogs;
use egui::{Panel, ScrollArea, Ui};
pub(crate) use game::game_card;
pub(crate) use ground_card::ground_card;
use layout::SideTab;
pub(crate) use layout::{DockTab, Layout};
pub(crate) use map_bar::map_bar;
pub(crate) use network_dialog::{Answer, NetworkDialog};
pub(crate) use notices::Notices;
pub(crate) use style::set_style;
use thorp_core::terrain::Area;

use crate::{
    action::Action,
    design::Sort,
    desk::Desk,
    files::Files,
    selection::Selection,
    session::Session,
    tool::{Picking, Spot},
};

/// The transport under it needs so much.
const LEAST_MAP_WIDTH: f32 = 680.0;

#[derive(Default)]
pub(crate) struct Panels {
    pub(crate) is_help_open: bool,
    /// There is then no menu, and no tab that needs the map or a file.
    pub(crate) is_over_a_game: bool,
    pub(crate) layout: Layout,
    pub(crate) dock: dock::Dock,
    build: build::Build,
    rules: rules::Rules,
    tools: tools::Tools,
    scenario: scenario::Editor,
}

impl Panels {
    /// Leaves the middle of `ui` for the map, unless the dock is large.
    pub(crate) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, files: &Files) {
        let (window, is_editing) = (ui.available_size(), desk.session.is_editing());
        self.dock.keep_up(ui, desk);
        if !self.is_over_a_game {
            Panel::top("menu")
                .show(ui, |ui| menu::show(ui, desk, files, self.has_draft(), self.dock.problems()));
        }
        let usual_width = (window.x * 0.22).clamp(340.0, 420.0);
        let side = Panel::right("side")
            .default_size(self.layout.side_width.unwrap_or(usual_width))
            .size_range(320.0..=(window.x - LEAST_MAP_WIDTH).max(320.0))
            .show(
                ui,
                |ui| if is_editing { self.build.forms(ui, desk) } else { self.side(ui, desk) },
            );
        self.layout.side_width = layout::unless_usual(side.response.rect.width(), usual_width);
        if is_editing {
            let width = (window.x * 0.14).clamp(226.0, 280.0);
            Panel::left("palette")
                .resizable(false)
                .exact_size(width)
                .show(ui, |ui| self.build.palette.show(ui, desk));
            self.dock.show_problems_alone(ui, desk);
        } else {
            self.dock.show(ui, desk, &mut self.layout, window.y);
        }
        if self.is_help_open {
            self.is_help_open = help::show(ui.ctx(), desk);
        }
    }

    fn side(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        use SideTab::*;
        // The old tab is drawn once more, so that a field in it gives up what was typed.
        let shown = self.layout.side;
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let tabs =
                [(Inspect, "Inspect"), (Rules, "Rules"), (Tools, "Tools"), (Scenario, "Scenario")];
            for (tab, name) in
                tabs.into_iter().take(if self.is_over_a_game { 2 } else { tabs.len() })
            {
                ui.selectable_value(&mut self.layout.side, tab, name);
            }
        });
        ui.separator();
        if self.layout.side != Tools {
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
    pub(crate) fn selected(&mut self, selection: &Selection) {
        if selection.objects().is_empty() {
            return;
        }
        selection.only().into_iter().for_each(|thing| self.tools.choose(thing));
        self.build.show_selected();
        if self.layout.side != SideTab::Tools {
            self.layout.side = SideTab::Inspect;
        }
    }

    pub(crate) fn show_definition(&mut self, sort: Sort, name: String) {
        self.build.show_definition(sort, name);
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

    /// The branch in view has been built anew, under its old number.
    pub(crate) fn scenario_changed(&mut self) {
        self.dock.forget_results();
        self.rules = rules::Rules::default();
    }
}
