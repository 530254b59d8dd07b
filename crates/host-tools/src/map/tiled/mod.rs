//! The `.tmx` files of the Tiled editor.

mod cells;
mod layers;
mod screen;
mod shape;

use std::{io::Cursor, path::Path};

use screen::Screen;
use tiled::{Loader, ResourceReader};

use super::{Legend, MapError, MapFile, Reading};
use crate::{Names, text::printable};

pub(super) fn read(
    path: &Path,
    files: &Reading<'_>,
    names: &Names,
    legend: &Legend,
) -> Result<MapFile, MapError> {
    let mut loader = Loader::with_reader(ScreenedFiles { files, screen: Screen::default() });
    let map = loader.load_tmx_map(path).map_err(|error| match error {
        tiled::Error::ResourceLoadingError { err, .. } => {
            err.downcast().map_or_else(MapError::new, |error| *error)
        }
        error => MapError::new(printable(&error.to_string())),
    })?;
    layers::read(&map, loader.reader().screen.first_ids(), names, legend)
}

/// Hands the crate the map, its tilesets and its templates.
struct ScreenedFiles<'a> {
    files: &'a Reading<'a>,
    screen: Screen,
}

impl ResourceReader for ScreenedFiles<'_> {
    type Resource = Cursor<String>;
    type Error = MapError;

    fn read_from(&mut self, path: &Path) -> Result<Self::Resource, MapError> {
        let passed = self.screen.pass(&self.files.read(path)?);
        passed.map(Cursor::new).map_err(|error| error.in_file(path))
    }
}
