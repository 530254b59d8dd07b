//! The viewer's side of the workspace.

use std::path::PathBuf;

use super::Viewer;
use crate::{files, workspace::Workspace};

impl Viewer {
    /// From here on it keeps its layout, its recent files and its branches in `folder`, and takes up what is
    /// there. With `may_recover`, unsaved work that the last viewer was not asked about is opened in the place of
    /// this world.
    pub fn keep_in(&mut self, folder: PathBuf, may_recover: bool) {
        let workspace = Workspace::in_folder(folder);
        let lost = workspace
            .to_recover()
            .filter(|_| may_recover)
            .and_then(|origin| files::open(origin, self.loader).ok());
        lost.into_iter().for_each(|opened| self.replace_with(opened));
        (self.panels.layout, self.map.overlays) =
            (workspace.settings.layout.clone(), workspace.settings.overlays);
        self.workspace = Some(workspace);
        self.restore_branches();
    }

    pub(super) fn restore_branches(&mut self) {
        let kept = self.workspace.as_mut().zip(self.files.origin.as_ref());
        match kept.and_then(|(workspace, origin)| workspace.restore(origin, &mut self.session)) {
            Some(restored) if restored.is_recovered => {
                self.map.fit(&self.session);
                self.notices
                    .tell("The viewer ended with work that was not saved. This is that work.");
            }
            Some(restored) if restored.branches > 0 => {
                self.notices.tell("The branches from last time are in the list of branches.")
            }
            _ => {}
        }
    }

    /// `now` is in seconds.
    pub(super) fn tend_workspace(&mut self, now: f64) {
        let Some(workspace) = &mut self.workspace else { return };
        (workspace.settings.layout, workspace.settings.overlays) =
            (self.panels.layout.clone(), self.map.overlays);
        let problem = workspace.keep_up(
            now,
            self.files.origin.as_ref().filter(|_| !self.has_quit),
            &self.session,
        );
        self.files.recent.clone_from(&workspace.settings.recent);
        problem.into_iter().for_each(|problem| self.notices.fail(problem));
    }

    /// The user is leaving this world or its file, and has been asked about any unsaved work.
    pub(super) fn close_world(&mut self) {
        if let Some(workspace) = &mut self.workspace {
            workspace.settings.layout = self.panels.layout.clone();
            workspace.close(self.files.origin.as_ref(), &self.session);
        }
    }
}
