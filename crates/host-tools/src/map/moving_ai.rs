//! The `.map` files of the Moving AI Lab's benchmarks.

use thorp_core::terrain::GroundId;

use super::{MapError, TileMap, rows, sides};
use crate::text::quoted;

/// A space is no sign, so a text map never starts so.
pub(super) fn has_header(text: &str) -> bool {
    let first = text.trim_start().lines().next().unwrap_or_default();
    let key = first.trim_end().split_once(char::is_whitespace).map_or("", |(key, _)| key);
    ["type", "height", "width"].iter().any(|known| key.eq_ignore_ascii_case(known))
}

pub(super) fn read(text: &str) -> Result<TileMap, MapError> {
    let mut lines = (1..).zip(text.lines());
    let (mut width, mut height) = (None, None);
    for (line, entry) in lines.by_ref().filter(|(_, entry)| !entry.trim().is_empty()) {
        let error = |expected: &str| {
            MapError::new(format_args!("expected {expected}, not {}", quoted(entry))).on_line(line)
        };
        let (key, value) = entry.trim().split_once(char::is_whitespace).unwrap_or((entry, ""));
        let side = || value.trim().parse::<u64>().map_err(|_| error("a whole number of tiles"));
        match key.trim().to_ascii_lowercase().as_str() {
            "type" => {}
            "width" => width = Some(side()?),
            "height" => height = Some(side()?),
            "map" => break,
            _ => return Err(error("`type octile`, `height H`, `width W` and then `map`")),
        }
    }
    let missing = |key| MapError::new(format_args!("expected a line `{key} N` before `map`"));
    let sides = sides(width.ok_or(missing("width"))?, height.ok_or(missing("height"))?)?;
    rows::read(lines, Some(sides), |sign| {
        Ok(match sign {
            '.' | 'G' | 'S' => GroundId::GRASS,
            'W' => GroundId::WATER,
            _ => GroundId::WALL,
        })
    })
}
