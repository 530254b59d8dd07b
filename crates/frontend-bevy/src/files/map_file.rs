//! Keeping a scenario's map when the scenario is saved in another folder.

use std::path::{Path, PathBuf};

use toml_edit::DocumentMut;

use crate::design::set;

/// The text of the scenario at `old`, for the file `new`. `None` if it can stay as it is.
pub(crate) fn with_same_map(text: &str, old: &Path, new: &Path) -> Option<String> {
    let folder = |file: &Path| -> Option<PathBuf> {
        std::path::absolute(file).ok()?.parent()?.canonicalize().ok()
    };
    let (old, new) = folder(old).zip(folder(new)).filter(|(old, new)| old != new)?;
    let mut document: DocumentMut = text.parse().ok()?;
    let terrain = document.get_mut("terrain")?.as_table_like_mut()?;
    let map = old.join(terrain.get("file")?.as_str().filter(|&file| file != "none")?);
    set(terrain, &["file".into()], map.strip_prefix(new).unwrap_or(&map).to_str()?.into())?;
    Some(document.to_string())
}
