//! Noticing that a scenario has changed on disk.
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

pub(super) struct Watch {
    pub(super) path: PathBuf,
    /// What it said when it was last read.
    pub(super) text: Arc<str>,
    read_at: Stamp,
    last_seen: Stamp,
    next_poll: f64,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Watch {
    /// `None` for what is not a plain file, such as a pipe.
    pub(super) fn new(path: &Path, text: Arc<str>) -> Option<Self> {
        let (path, last_seen) = (std::path::absolute(path).ok()?, Some(stamp(path)?));
        // Not yet read at any stamp, since it may have changed just after `text` was taken.
        Some(Self { path, text, read_at: None, last_seen, next_poll: 0.0 })
    }

    pub(super) fn read(&self) -> Result<Arc<str>, String> {
        let text = text::read(&self.path, Scenario::MOST_BYTES);
        text.map(Arc::from).map_err(|error| format!("{}: {error}", super::shown(&self.path)))
    }

    /// A change counts once it has lasted, since an editor may empty a file before it fills it.
    pub(super) fn poll(&mut self, now: f64) -> Option<Result<Arc<str>, String>> {
        if now < self.next_poll {
            return None;
        }
        self.next_poll = now + INTERVAL;
        let seen = stamp(&self.path);
        let has_lasted = std::mem::replace(&mut self.last_seen, seen) == seen;
        (has_lasted && std::mem::replace(&mut self.read_at, seen) != seen).then(|| self.read())
    }
}
