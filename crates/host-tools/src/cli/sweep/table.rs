//! CSV that a spreadsheet reads as it was meant.

use std::io::{self, Write};

/// To four places.
pub(super) fn figure(number: Option<f64>) -> String {
    number.map_or_else(String::new, |number| ((number * 1e4).round() / 1e4).to_string())
}

/// A value of the user's. An apostrophe keeps one such as `-6/min` from being read as a formula.
pub(super) fn text(value: &str) -> String {
    let is_formula =
        value.starts_with(['=', '+', '-', '@']) && !value.parse().is_ok_and(f64::is_finite);
    format!("{}{}", if is_formula { "'" } else { "" }, crate::text::printable(value))
}

/// Quotes keep a cell whole also where a spreadsheet splits at semicolons.
pub(super) fn write_row(
    out: &mut dyn Write,
    cells: impl IntoIterator<Item = String>,
) -> io::Result<()> {
    let cells: Vec<String> = cells.into_iter().collect();
    let has_semicolon = cells.iter().any(|cell| cell.contains(';'));
    let style =
        if has_semicolon { csv::QuoteStyle::NonNumeric } else { csv::QuoteStyle::Necessary };
    let mut line = csv::WriterBuilder::new().quote_style(style).from_writer(Vec::new());
    line.write_record(cells)?;
    out.write_all(&line.into_inner().map_err(csv::IntoInnerError::into_error)?)
}
