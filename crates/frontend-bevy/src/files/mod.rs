//! The file that is open, and those that are written.

mod export;
mod map_file;
mod open;
mod watch;

use std::{
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

pub(crate) use export::{Export, ExportSort};
pub(crate) use map_file::with_same_map;
pub(crate) use open::{Opened, Wanted, open};
use thorp_tools::{
    Loader, Scenario, ScenarioError,
    file::{self, Draft},
    text::printable,
};
use watch::{Change, Watch};

use crate::session::{Branch, BranchNumber, Keeping, Source};

/// What a file is chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Open,
    Scenario(Keeping),
    Export(ExportSort),
}

/// The two ways into an open network game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Host,
    Join,
}

/// What touches files, or could lose work.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FileAction {
    /// Shows the file dialog.
    Choose(Purpose),
    Open(Wanted),
    /// Shows the dialog for a network game, which takes the place of the branches.
    Network(Side),
    /// Leaves a network game, and keeps its world.
    LeaveGame,
    /// Saves in the way that suits what is open.
    Save,
    /// The dialog has given this path.
    Write(Purpose, PathBuf),
    RemoveBranch(BranchNumber),
    Quit,
    /// The user has been told what it would lose.
    Confirmed(Box<FileAction>),
}

pub(crate) struct Files {
    /// Of the open file, without its folder.
    name: String,
    pub(crate) folder: Option<PathBuf>,
    /// What would open it again. A network game has none.
    pub(crate) origin: Option<Wanted>,
    /// The files that were open before, the latest first.
    pub(crate) recent: Vec<PathBuf>,
    /// The scenario on disk.
    watch: Option<Watch>,
    /// What is wrong with it now.
    scenario_error: Option<String>,
    exports: Vec<Export>,
}

/// A path in a message.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

impl Files {
    pub(crate) fn new(path: &Path, scenario_text: Option<Arc<str>>) -> Self {
        let mut files = Self {
            name: String::new(),
            folder: None,
            origin: None,
            recent: Vec::new(),
            watch: None,
            scenario_error: None,
            exports: Vec::new(),
        };
        files.move_to(path, scenario_text);
        files
    }

    fn move_to(&mut self, path: &Path, scenario_text: Option<Arc<str>>) {
        self.name = shown(path.file_name().map_or(path, Path::new));
        self.folder = std::path::absolute(path).ok().and_then(|it| Some(it.parent()?.into()));
        self.watch = scenario_text.and_then(|text| Watch::new(path, text));
        self.scenario_error = None;
    }

    /// Sees the exports of the world that was open before to their end.
    pub(crate) fn take_over(&mut self, old: &mut Self) {
        self.recent = std::mem::take(&mut old.recent);
        self.exports = std::mem::take(&mut old.exports);
        self.exports.iter_mut().for_each(|export| export.edits_kept.clear());
    }

    /// A network game cannot start again.
    pub(crate) fn stop_watching(&mut self) {
        (self.watch, self.origin) = (None, None);
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn scenario_error(&self) -> Option<&str> {
        self.scenario_error.as_deref()
    }

    pub(crate) fn set_scenario_error(&mut self, error: Option<String>) {
        self.scenario_error = error;
    }

    /// Parses the open file's text, and from then on watches the files of its map.
    pub(crate) fn parse_and_watch(&mut self, source: &Source) -> Result<Scenario, String> {
        let scenario = source.parse();
        if let Some(watch) = &mut self.watch {
            watch.set_map_files(
                scenario.as_ref().map_or_else(ScenarioError::files, Scenario::files),
            );
        }
        scenario.map_err(|error| error.to_string())
    }

    /// The scenario as it is now, once for each change to it or its map. `now` is in seconds.
    pub(crate) fn changed_source(
        &mut self,
        now: f64,
        loader: Loader,
    ) -> Option<Result<Source, String>> {
        let watch = self.watch.as_mut()?;
        let (change, text) = (watch.poll(now)?, watch.read());
        let is_same = text.as_ref().is_ok_and(|text| *text == watch.text);
        if let Ok(text) = &text {
            watch.text = text.clone();
        }
        (!is_same || change == Change::Map || self.scenario_error.is_some())
            .then(|| text.map(|text| Source::new(&watch.path, text, loader)))
    }

    /// Whether saving `branch` there would write over changes that it does not have.
    pub(crate) fn has_other_text(&self, path: &Path, branch: &Branch) -> bool {
        let is_same_file =
            |watch: &&Watch| file::resolve(&watch.path).ok() == file::resolve(path).ok();
        let on_disk = self.watch.as_ref().filter(is_same_file).and_then(|watch| watch.read().ok());
        on_disk.zip(branch.source.as_ref()).is_some_and(|(text, source)| text != source.as_read)
    }

    pub(crate) fn way_to_save(&self, branch: &Branch) -> FileAction {
        let as_scenario = Purpose::Scenario(Keeping::FromTheStart);
        match (&branch.source, &self.watch) {
            (Some(_), Some(watch)) => FileAction::Write(as_scenario, watch.path.clone()),
            (Some(_), None) => FileAction::Choose(as_scenario),
            (None, _) => FileAction::Choose(Purpose::Export(ExportSort::Recording)),
        }
    }

    /// Writes a scenario, which is the open file from then on.
    pub(crate) fn write_scenario(&mut self, path: &Path, text: &Arc<str>) -> Result<(), String> {
        let write =
            |mut draft: Draft| draft.write_all(text.as_bytes()).and_then(|()| draft.commit());
        Draft::create(path).and_then(write).map_err(|error| export::unwritten(path, &error))?;
        self.move_to(path, Some(text.clone()));
        self.origin = Some(Wanted::File(path.into()).absolute());
        Ok(())
    }

    pub(crate) fn start(&mut self, export: Export) {
        self.exports.push(export);
    }

    pub(crate) fn is_writing(&self) -> bool {
        !self.exports.is_empty()
    }

    /// The file and the share that is written, for the oldest export under way.
    pub(crate) fn progress(&self) -> Option<(&Path, f32)> {
        self.exports.first().map(|export| (export.path.as_path(), export.progress()))
    }

    pub(crate) fn finished_exports(&mut self) -> Vec<(Export, Result<(), String>)> {
        let finished = self.exports.extract_if(.., |export| export.is_finished());
        finished.map(Export::finish).collect()
    }
}
