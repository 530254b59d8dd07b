//! Rows of one character for each tile.

use thorp_core::terrain::{GroundId, Tile};

use super::{MapError, TileMap, sides};
use crate::text::counted;

/// Reads `lines`, each with its number, into a map of the `declared` columns and rows, or else of
/// as many as there are. Blanks round the rows do not count.
pub(super) fn read<'t>(
    lines: impl Iterator<Item = (usize, &'t str)> + Clone,
    declared: Option<[u16; 2]>,
    ground_of: impl Fn(char) -> Result<GroundId, String>,
) -> Result<TileMap, MapError> {
    let lines = lines.map(|(line, row)| (line, row.trim())).skip_while(|(_, row)| row.is_empty());
    let last = lines.clone().enumerate().filter(|(_, (_, row))| !row.is_empty()).last();
    let (Some((_, first)), Some((last, (last_line, _)))) = (lines.clone().next(), last) else {
        return Err(MapError::new("the map has no rows; expected a line of signs for each"));
    };
    let [columns, rows] = match declared {
        Some([_, rows]) if usize::from(rows) != last + 1 => {
            let found = counted(last as u64 + 1, "row");
            let problem = format!("the map has {found}; expected {rows}, as `height` says");
            return Err(MapError::new(problem).on_line(last_line));
        }
        Some(sides) => sides,
        None => sides(first.chars().count() as u64, last as u64 + 1)?,
    };
    let model = if declared.is_some() { "`width` says" } else { "in the first row" };

    let mut map = TileMap::of_grass(columns, rows);
    for (row, (line, signs)) in (0..rows).zip(lines) {
        let error =
            |column: usize, problem| MapError::at(row.into(), column, problem).on_line(line);
        for (column, sign) in (0..columns).zip(signs.chars()) {
            let ground = ground_of(sign).map_err(|problem| error(column.into(), problem))?;
            map.set(Tile::new(column, row), ground);
        }
        let len = signs.chars().count();
        if len != usize::from(columns) {
            let found = counted(len as u64, "tile");
            let problem = format!("the row has {found}; expected {columns}, as {model}");
            return Err(error(len.min(columns.into()), problem));
        }
    }
    Ok(map)
}
