//! How the user has arranged the panels. It is kept from one start to the next.

use serde::{Deserialize, Serialize};

use crate::session::Subject;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum SideTab {
    #[default]
    Inspect,
    Rules,
    Tools,
    Scenario,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum DockTab {
    #[default]
    Plots,
    Economy,
    Compare,
    Problems,
    Agents,
    Nodes,
    Stores,
    Events,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum DockSize {
    Shut,
    #[default]
    Usual,
    /// It takes the map's place.
    Large,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Layout {
    pub(super) side: SideTab,
    pub(super) dock: DockTab,
    pub(super) dock_size: DockSize,
    /// In points, if the user has dragged them.
    pub(super) side_width: Option<f32>,
    pub(super) dock_height: Option<f32>,
    pub(crate) plots: [Subject; 4],
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            side: SideTab::default(),
            dock: DockTab::default(),
            dock_size: DockSize::default(),
            side_width: None,
            dock_height: None,
            plots: [Subject::Meters, Subject::Stock, Subject::Time, Subject::Population],
        }
    }
}

/// A size that nobody has chosen should follow the window's.
pub(super) fn unless_usual(size: f32, usual: f32) -> Option<f32> {
    ((size - usual).abs() > 2.0).then_some(size.round())
}

impl Layout {
    pub(crate) fn open(&mut self, tab: DockTab) {
        self.dock = tab;
        if self.dock_size == DockSize::Shut {
            self.dock_size = DockSize::Usual;
        }
    }

    /// It goes first, and the others move along.
    pub(crate) fn plot(&mut self, subject: Subject) {
        let place =
            self.plots.iter().position(|own| *own == subject).unwrap_or(self.plots.len() - 1);
        self.plots[place] = subject;
        self.plots[..=place].rotate_right(1);
        self.open(DockTab::Plots);
    }

    /// The Economy and Compare tabs tell of a new branch themselves, and commands are given from the tables.
    pub(crate) fn show_new_branch(&mut self) {
        self.open(
            if matches!(
                self.dock,
                DockTab::Economy
                    | DockTab::Compare
                    | DockTab::Agents
                    | DockTab::Nodes
                    | DockTab::Stores
            ) {
                self.dock
            } else {
                DockTab::Plots
            },
        );
    }

    pub(crate) fn make_room_for_the_map(&mut self) {
        if self.dock_size == DockSize::Large {
            self.dock_size = DockSize::Usual;
        }
    }

    pub(crate) fn hides_the_map(&self) -> bool {
        self.dock_size == DockSize::Large
    }
}
