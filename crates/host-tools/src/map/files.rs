//! The files that a scenario refers to.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use super::MapError;
use crate::text;

/// The most bytes of a map with its tilesets and templates.
const MOST_BYTES: u64 = 64 << 20;

/// The texts of map files. Each is read once, so scenarios that share this see the same maps
/// whatever happens to the files.
#[derive(Default)]
pub(crate) struct MapFiles(Mutex<HashMap<PathBuf, Arc<str>>>);

impl MapFiles {
    /// The files that have been read, in no order.
    #[cfg(feature = "cli")]
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).keys().cloned().collect()
    }

    fn text(&self, path: &Path) -> Result<Arc<str>, MapError> {
        let mut texts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(text) = texts.get(path) {
            return Ok(text.clone());
        }
        // A pipe or a terminal would keep the reader waiting.
        if path.exists() && !path.is_file() {
            return Err(MapError::new("is not a file"));
        }
        let text = text::read(path, MOST_BYTES).map_err(MapError::new)?;
        Ok(texts.entry(path.into()).or_insert(text.into()).clone())
    }
}

/// The files that one scenario has asked for so far.
pub(crate) struct Reading<'a> {
    files: &'a MapFiles,
    paths: RefCell<BTreeSet<PathBuf>>,
    bytes: Cell<u64>,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(files: &'a MapFiles) -> Self {
        Self { files, paths: RefCell::default(), bytes: Cell::new(0) }
    }

    pub(super) fn read(&self, path: &Path) -> Result<Arc<str>, MapError> {
        let is_new = self.paths.borrow_mut().insert(path.into());
        let text = self.files.text(path).map_err(|error| error.in_file(path))?;
        self.bytes.update(|bytes| bytes + if is_new { text.len() as u64 } else { 0 });
        if self.bytes.get() > MOST_BYTES {
            let problem =
                format!("takes the map's files past the limit of {} MiB", MOST_BYTES >> 20);
            return Err(MapError::new(problem).in_file(path));
        }
        Ok(text)
    }

    /// Those that could not be read too.
    pub(crate) fn into_paths(self) -> Vec<PathBuf> {
        self.paths.into_inner().into_iter().collect()
    }
}
