//! Tables, bars, trend lines and numbers for a terminal.

use std::io::{self, Write};

use thorp_core::TickRate;
use unicode_width::UnicodeWidthStr;

use crate::text::excerpt;
pub(super) use crate::text::{grouped, memory};

const BAR_CELLS: usize = 20;
const TREND_CELLS: usize = 32;

/// Which side of its column a cell keeps to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Left,
    Right,
}

/// Writes a heading and its rows in aligned columns, or nothing if there are no rows.
pub(super) fn section(
    out: &mut dyn Write,
    heading: &str,
    sides: &[Side],
    rows: &[Vec<String>],
) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|cell| excerpt(cell)).collect()).collect();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..sides.len()).map(width).collect();

    writeln!(out, "\n{heading}")?;
    for row in &rows {
        let cells = row.iter().zip(sides).zip(&widths).map(|((cell, &side), width)| {
            let padding = " ".repeat(width - cell.width());
            if side == Side::Left {
                format!("  {cell}{padding}")
            } else {
                format!("  {padding}{cell}")
            }
        });
        writeln!(out, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}

fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

pub(super) fn bar(part: u64, whole: u64) -> String {
    let filled = ((share(part, whole) * BAR_CELLS as f64).round() as usize).min(BAR_CELLS);
    "█".repeat(filled) + &"·".repeat(BAR_CELLS - filled)
}

pub(super) fn percent(part: u64, whole: u64) -> String {
    percent_of(share(part, whole))
}

/// A half is rounded up, as in the sentences about bottlenecks.
pub(super) fn percent_of(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 if share > 0.0 => "<1%".into(),
        percent => format!("{percent}%"),
    }
}

/// One block for each point, scaled from zero to the highest.
pub(super) fn trend_line(points: &[f64]) -> String {
    const BLOCKS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let highest = points.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let cells = points.len().min(TREND_CELLS);
    let point = |cell: usize| points[cell * (points.len() - 1) / (cells - 1).max(1)];
    (0..cells).map(|cell| BLOCKS[(point(cell) / highest * 7.0).round() as usize]).collect()
}

/// The cells of a table, row by row.
pub(super) type Rows = Vec<Vec<String>>;

/// Game time, in its two largest units.
pub(crate) fn game_time(ticks: u64, time: TickRate) -> String {
    let per_second = u64::from(time.get().max(1));
    let seconds = ticks / per_second;
    let [(large, large_unit), (small, small_unit)] = match seconds {
        ..60 => return format!("{} s", (ticks * 100 / per_second) as f64 / 100.0),
        60..3_600 => [(seconds / 60, "min"), (seconds % 60, "s")],
        3_600..172_800 => [(seconds / 3_600, "h"), (seconds / 60 % 60, "min")],
        _ => [(seconds / 86_400, "days"), (seconds / 3_600 % 24, "h")],
    };
    if small == 0 {
        format!("{large} {large_unit}")
    } else {
        format!("{large} {large_unit} {small} {small_unit}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trend_line_runs_from_zero_to_its_highest_point() {
        assert_eq!(trend_line(&[0.0, 3.0, 7.0]), "▁▄█");
        assert_eq!(trend_line(&[0.0]), "▁");
        let long: Vec<f64> = (0..64).map(f64::from).collect();
        assert_eq!(trend_line(&long).chars().count(), TREND_CELLS);
        assert!(trend_line(&long).ends_with('█'));
    }

    #[test]
    fn numbers_and_times_read_as_people_write_them() {
        assert_eq!([0u32, 999, 1_000, 1_234_567].map(grouped), ["0", "999", "1,000", "1,234,567"]);
        let times = [5, 600, 615, 36_000, 864_000, 1_764_000]
            .map(|ticks| game_time(ticks, TickRate::new(10)));
        assert_eq!(times, ["0.5 s", "1 min", "1 min 1 s", "1 h", "24 h", "2 days 1 h"]);
    }

    #[test]
    fn columns_line_up_around_wide_characters() {
        let mut out = Vec::new();
        let rows = [vec!["木材".into(), "1".into()], vec!["ore".into(), "20".into()]];
        section(&mut out, "Stock", &[Side::Left, Side::Right], &rows).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "\nStock\n  木材   1\n  ore   20\n");
    }

    #[test]
    fn half_a_percent_is_rounded_up() {
        assert_eq!(
            [0, 1, 3, 201, 231].map(|part| percent(part, 600)),
            ["0%", "<1%", "1%", "34%", "39%"]
        );
    }
}
