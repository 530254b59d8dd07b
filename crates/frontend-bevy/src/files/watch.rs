//! Noticing that a scenario or its map has changed on disk.
//!
//! Asking for its time and length works on network drives too, and with editors that save by
//! putting a new file in its place.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use thorp_tools::{Scenario, text};

/// The seconds between two polls.
const INTERVAL: f64 = 0.2;

type Stamp = Option<(SystemTime, u64)>;

#[derive(PartialEq, Eq)]
pub(super) enum Change {
    Scenario,
    /// And perhaps the scenario too.
    Map,
}

pub(super) struct Watch {
    pub(super) path: PathBuf,
    /// What it said when it was last read.
    pub(super) text: Arc<str>,
    /// The scenario, and then the files that it names.
    files: Vec<Watched>,
    next_poll: f64,
}

#[derive(Clone)]
struct Watched {
    path: PathBuf,
    read_at: Stamp,
    last_seen: Stamp,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Watch {
    /// `None` for what is not a plain file, such as a pipe.
    pub(super) fn new(path: &Path, text: Arc<str>) -> Option<Self> {
        let (path, last_seen) = (path.to_path_buf(), Some(stamp(path)?));
        // Not yet read at any stamp, since it may have changed just after `text` was taken.
        let files = vec![Watched { path: path.clone(), read_at: None, last_seen }];
        Some(Self { path, text, files, next_poll: 0.0 })
    }

    /// These files have just been read with the scenario.
    pub(super) fn set_map_files(&mut self, paths: &[PathBuf]) {
        let known = self.files.split_off(1);
        self.files.extend(paths.iter().map(|path| {
            known.iter().find(|it| it.path == *path).cloned().unwrap_or_else(|| {
                let seen = stamp(path);
                Watched { path: path.clone(), read_at: seen, last_seen: seen }
            })
        }));
    }

    pub(super) fn read(&self) -> Result<Arc<str>, String> {
        let text = text::read(&self.path, Scenario::MOST_BYTES);
        text.map(Arc::from).map_err(|error| format!("{}: {error}", super::shown(&self.path)))
    }

    /// A change counts once it has lasted, since an editor may empty a file before it fills it.
    pub(super) fn poll(&mut self, now: f64) -> Option<Change> {
        if now < self.next_poll {
            return None;
        }
        self.next_poll = now + INTERVAL;
        let mut has_lasted = true;
        for file in &mut self.files {
            let seen = stamp(&file.path);
            has_lasted &= std::mem::replace(&mut file.last_seen, seen) == seen;
        }
        let last_changed = self.files.iter().rposition(|it| it.read_at != it.last_seen);
        let last_changed = last_changed.filter(|_| has_lasted)?;
        self.files.iter_mut().for_each(|file| file.read_at = file.last_seen);
        Some(if last_changed == 0 { Change::Scenario } else { Change::Map })
    }
}
