//! All that the user can ask for. Panels only ask; the viewer acts once they are drawn.

use thorp_core::{Thing, Tick, terrain::Area};
use thorp_tools::Instruction;

use crate::{
    design::{Change, Sort},
    files::FileAction,
    selection::Selection,
    session::{BranchNumber, Moment, Source, Subject},
    tool::{Spot, Tool},
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Select(Option<Thing>),
    SelectAll(Selection),
    /// Selects it, and brings it into sight.
    Reveal(Thing),
    RevealAll(Selection),
    NextIdle,
    TakeTool(Tool),
    Plot(Subject),
    ShowEconomy,
    ShowProblems,
    /// A click on the map that the tools have asked for.
    Pick(Spot),
    PickArea(Area),
    Fit,
    ToggleFollow,
    ToggleHelp,
    /// Says what is wrong with something that the user typed.
    Complain(String),

    ToggleEditing,
    /// These are for the edit mode, and the last goes there.
    Change(Change),
    Undo,
    Redo,
    ShowDefinition(Sort, String),

    TogglePlay,
    SetSpeed(f64),
    GoTo(Moment),
    GoToTick(Tick),
    /// Goes back for as long as this frame took.
    Rewind,

    /// The only way in which the viewer changes a running world.
    Give(Vec<Instruction>),
    Fork,
    SwitchTo(BranchNumber),
    CompareWith(Option<BranchNumber>),
    CompareUntil(Option<Moment>),
    NameBranch(BranchNumber, String),
    /// Starts again from another text of the scenario.
    Restart {
        label: String,
        source: Source,
    },
    /// Starts again without the edit at this place in the branch's list.
    TakeBack(usize),

    /// Pauses or resumes a network game.
    PauseForAll(bool),
    Reconnect,

    File(FileAction),
}

impl Action {
    /// Whether it is meant for the tick that the playhead shows, and so must wait for a seek.
    pub(crate) fn needs_the_tick(&self) -> bool {
        matches!(
            self,
            Self::Give(_) | Self::Fork | Self::Reveal(_) | Self::RevealAll(_) | Self::NextIdle
        )
    }
}
