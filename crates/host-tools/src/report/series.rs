//! A run as a time series in CSV.

use std::io::{self, Write};

use csv::QuoteStyle;
use thorp_core::{Activity, ItemId, Meter, View};

use super::census::Census;
use crate::{Run, text::printable};

/// Writes a CSV row for each tick that it is shown.
pub struct Series<W: Write> {
    csv: csv::Writer<W>,
}

impl<W: Write> Series<W> {
    /// Writes the header. A name never starts a cell, so no spreadsheet takes one for a formula.
    pub fn new(run: &Run, out: W) -> io::Result<Self> {
        let items = ItemId::first(run.world().view().items().len());
        let for_each_item = |prefix| {
            items
                .clone()
                .map(move |item| format!("{prefix}.{}", printable(run.names().of_item(item))))
        };
        let header = ["tick", "seconds", "alive", "dead", "starving"]
            .into_iter()
            .map(String::from)
            .chain(Activity::ALL.iter().map(Activity::to_string))
            .chain(Meter::ALL.iter().map(|meter| format!("mean_{meter}")))
            .chain(for_each_item("stock"))
            .chain(for_each_item("nodes"));

        // Quotes keep a name in one cell also where a spreadsheet splits at semicolons.
        let header: Vec<String> = header.collect();
        let has_semicolon = header.iter().any(|cell| cell.contains(';'));
        let style = if has_semicolon { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary };
        let mut csv = csv::WriterBuilder::new().quote_style(style).from_writer(out);
        csv.write_record(header)?;
        Ok(Self { csv })
    }

    /// Writes the row for the tick that the world stands at.
    pub fn add_row(&mut self, world: &View<'_>) -> io::Result<()> {
        let census = Census::take(world);
        let ticks = world.tick().0.wrapping_sub(world.start_tick().0);
        let rounded = |number: f64| ((number * 1e4).round() / 1e4).to_string();
        let row =
            [world.tick().to_string(), rounded(ticks as f64 / f64::from(world.tick_rate().get()))]
                .into_iter()
                .chain(
                    [census.alive, census.dead, census.starving]
                        .iter()
                        .chain(&census.busy_with)
                        .map(u32::to_string)
                        .collect::<Vec<_>>(),
                )
                .chain(census.means.map(|mean| mean.map_or_else(String::new, rounded)))
                .chain(census.stock.iter().chain(&census.at_nodes).map(u64::to_string));
        Ok(self.csv.write_record(row)?)
    }

    /// Flushes it, and gives the writer back.
    pub fn finish(self) -> io::Result<W> {
        self.csv.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}
