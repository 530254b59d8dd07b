//! Maps: from text, a Moving AI file or a Tiled file to the ground of each tile.

mod files;
mod moving_ai;
mod rows;
#[cfg(feature = "tiled")]
mod tiled;

use std::{collections::BTreeMap, fmt, path::Path};

pub(crate) use files::MapFiles;
pub(crate) use files::Reading;
use thorp_core::terrain::{GroundId, LONGEST_SIDE, Tile};

use crate::{
    Names,
    text::{code_point, grouped, printable},
};

/// The most tiles that the areas or the objects of one map cover together, so that reading it
/// stays quick.
pub(crate) const MOST_COVERED: u64 = 1 << 28;

/// The ground of each tile.
#[derive(Clone)]
pub(crate) struct TileMap {
    columns: u16,
    rows: u16,
    /// Row by row.
    grounds: Vec<GroundId>,
}

impl TileMap {
    pub(crate) fn of_grass(columns: u16, rows: u16) -> Self {
        let grounds = vec![GroundId::GRASS; usize::from(columns) * usize::from(rows)];
        Self { columns, rows, grounds }
    }

    pub(crate) fn columns(&self) -> u16 {
        self.columns
    }

    pub(crate) fn rows(&self) -> u16 {
        self.rows
    }

    pub(crate) fn get(&self, tile: Tile) -> GroundId {
        self.grounds[self.index(tile)]
    }

    pub(crate) fn set(&mut self, tile: Tile, ground: GroundId) {
        let index = self.index(tile);
        self.grounds[index] = ground;
    }

    /// Row by row.
    pub(crate) fn grounds(&self) -> &[GroundId] {
        &self.grounds
    }

    fn index(&self, tile: Tile) -> usize {
        usize::from(tile.row) * usize::from(self.columns) + usize::from(tile.column)
    }
}

impl fmt::Debug for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TileMap({} by {})", self.columns, self.rows)
    }
}

/// What is wrong with a map. It prints as `FILE:LINE: PROBLEM`.
#[derive(Debug)]
pub(crate) struct MapError {
    file: Option<String>,
    /// Of the text, from 1.
    pub(crate) line: Option<usize>,
    pub(crate) problem: String,
}

impl MapError {
    fn new(problem: impl fmt::Display) -> Self {
        Self { file: None, line: None, problem: problem.to_string() }
    }

    /// `row` and `column` count from 0, and are shown from 1 as in an editor.
    fn at(row: usize, column: usize, problem: impl fmt::Display) -> Self {
        Self::new(format_args!("row {}, column {}: {problem}", row + 1, column + 1))
    }

    fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// One that is about a file which this one refers to keeps that file's name.
    fn in_file(mut self, path: &Path) -> Self {
        self.file.get_or_insert_with(|| printable(&path.to_string_lossy()).into_owned());
        self
    }
}

impl fmt::Display for MapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: {}", self.problem),
            (Some(file), None) => write!(f, "{file}: {}", self.problem),
            (None, _) => f.write_str(&self.problem),
        }
    }
}

impl std::error::Error for MapError {}

/// The columns and rows of a map, if they are within the limit.
fn sides(columns: u64, rows: u64) -> Result<[u16; 2], MapError> {
    let is_side = |side| (1..=LONGEST_SIDE.into()).contains(&side);
    if is_side(columns) && is_side(rows) {
        return Ok([columns as u16, rows as u16]);
    }
    let [columns, rows, most] = [columns, rows, LONGEST_SIDE.into()].map(grouped);
    Err(MapError::new(format_args!(
        "the map is {columns} by {rows} tiles; each side must be from 1 to {most}"
    )))
}

/// What a scenario says of the layers and the tiles of a Tiled map.
#[derive(Default)]
pub(crate) struct Legend {
    pub(crate) layers: BTreeMap<String, GroundId>,
    /// By global tile id.
    pub(crate) tiles: BTreeMap<u32, GroundId>,
}

/// A map from a file.
pub(crate) struct MapFile {
    pub(crate) tiles: TileMap,
    /// The names of its layers, if it is a Tiled map.
    pub(crate) layers: Option<Vec<String>>,
    pub(crate) warnings: Vec<String>,
}

/// Reads rows of signs.
pub(crate) fn read_text(text: &str, names: &Names) -> Result<TileMap, MapError> {
    let signs =
        Vec::from_iter(names.all_grounds().filter_map(|id| Some((names.sign_of_ground(id)?, id))));
    rows::read((1..).zip(text.lines()), None, |sign| {
        let known = signs.iter().find(|&&(own, _)| own == sign);
        known.map(|&(_, ground)| ground).ok_or_else(|| {
            let sign = code_point(sign);
            let signs = signs.iter().map(|&(own, id)| {
                format!("`{own}` for {}", crate::text::excerpt(names.of_ground(id)))
            });
            format!(
                "{sign} is the sign of no ground; expected {}, or give it to one under [grounds]",
                Vec::from_iter(signs).join(", ")
            )
        })
    })
}

/// Reads a map in any of the three formats.
pub(crate) fn read_file(
    path: &Path,
    files: &Reading<'_>,
    names: &Names,
    legend: &Legend,
) -> Result<MapFile, MapError> {
    let text = files.read(path)?;
    let is_named =
        |ending: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
    let plain = |tiles| MapFile { tiles, layers: None, warnings: Vec::new() };
    let map = if is_named("tmx") || text.trim_start().starts_with("<?xml ") {
        tiled::read(path, files, names, legend)
    } else if is_named("tmj") || is_named("json") {
        Err(MapError::new("a Tiled map in JSON is not read; save it as .tmx"))
    } else if moving_ai::has_header(&text) {
        moving_ai::read(&text).map(plain)
    } else {
        read_text(&text, names).map(plain)
    };
    map.map_err(|error| error.in_file(path))
}

#[cfg(not(feature = "tiled"))]
mod tiled {
    use super::{Legend, MapError, MapFile, Names, Path, Reading};

    pub(super) fn read(
        _: &Path,
        _: &Reading<'_>,
        _: &Names,
        _: &Legend,
    ) -> Result<MapFile, MapError> {
        Err(MapError::new("a Tiled map needs the feature `tiled` of thorp-tools"))
    }
}
