//! A run as a time series in CSV.

use std::io::{self, Write};

use csv::QuoteStyle;
use thorp_core::{Activity, ItemId, Meter, View};

use super::{Census, Share};
use crate::{
    Run,
    analysis::{Flow, Flows},
    text::printable,
};

/// Which columns and rows a [`Series`] has.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Census,
    WithFlows,
    ByFaction,
}

/// Writes a CSV row for each tick that it is shown.
pub struct Series<W: Write> {
    csv: csv::Writer<W>,
    layout: Layout,
}

impl<W: Write> Series<W> {
    /// Writes the header. A name never starts a cell, so no spreadsheet takes one for a formula.
    pub fn new(run: &Run, out: W) -> io::Result<Self> {
        Self::with_layout(run, Layout::Census, out)
    }

    /// The same, with columns for what was gathered, made, used and eaten. Its rows are for
    /// [`Self::add_rows`] to write.
    #[doc(hidden)]
    pub fn with_flows(run: &Run, out: W) -> io::Result<Self> {
        Self::with_layout(run, Layout::WithFlows, out)
    }

    /// [`Self::with_flows`], with a row for each faction, and one for what belongs to none.
    #[doc(hidden)]
    pub fn by_faction(run: &Run, out: W) -> io::Result<Self> {
        Self::with_layout(run, Layout::ByFaction, out)
    }

    fn with_layout(run: &Run, layout: Layout, out: W) -> io::Result<Self> {
        let items = ItemId::first(run.world().view().items().len());
        let for_each_item = |prefix| {
            items
                .clone()
                .map(move |item| format!("{prefix}.{}", printable(run.names().of_item(item))))
        };
        let flows = Flow::COLUMNS.into_iter().filter(|_| layout != Layout::Census);
        let header = ["tick", "seconds"]
            .into_iter()
            .chain((layout == Layout::ByFaction).then_some("faction"))
            .chain(["alive", "dead", "starving"])
            .map(String::from)
            .chain(Activity::ALL.iter().map(Activity::to_string))
            .chain(Meter::ALL.iter().map(|meter| format!("mean_{meter}")))
            .chain(["stock", "nodes"].into_iter().chain(flows).flat_map(for_each_item));
        // Quotes keep a name in one cell also where a spreadsheet splits at semicolons.
        let header: Vec<String> = header.collect();
        let has_semicolon = header.iter().any(|cell| cell.contains(';'));
        let style = if has_semicolon { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary };
        let mut csv = csv::WriterBuilder::new().quote_style(style).from_writer(out);
        csv.write_record(header)?;
        Ok(Self { csv, layout })
    }

    /// Writes the row for the tick that the world stands at.
    pub fn add_row(&mut self, world: &View<'_>) -> io::Result<()> {
        self.add_rows(world, &Flows::default())
    }

    /// The same, with the flows up to that tick.
    #[doc(hidden)]
    pub fn add_rows(&mut self, world: &View<'_>, flows: &Flows) -> io::Result<()> {
        let shares = if self.layout == Layout::ByFaction {
            Share::each(world, flows)
        } else {
            vec![Share::All]
        };
        shares.into_iter().try_for_each(|share| self.write(world, flows, share))
    }

    fn write(&mut self, world: &View<'_>, flows: &Flows, share: Share) -> io::Result<()> {
        let census = Census::of_share(world, share);
        let ticks = world.tick().0.wrapping_sub(world.start_tick().0);
        let rounded = |number: f64| ((number * 1e4).round() / 1e4).to_string();
        let counts =
            [census.alive, census.dead, census.starving].into_iter().chain(census.busy_with);
        let items = ItemId::first(world.items().len()).filter(|_| self.layout != Layout::Census);
        let flows = Flow::cells(items.map(|item| share.flow(flows, item)));
        let row =
            [world.tick().to_string(), rounded(ticks as f64 / f64::from(world.tick_rate().get()))]
                .into_iter()
                .chain(share.cell())
                .chain(counts.map(|count| count.to_string()))
                .chain(census.means.map(|mean| mean.map_or_else(String::new, rounded)))
                .chain(
                    census.stock.iter().chain(&census.at_nodes).chain(&flows).map(u64::to_string),
                );
        Ok(self.csv.write_record(row)?)
    }

    /// Flushes it, and gives the writer back.
    pub fn finish(self) -> io::Result<W> {
        self.csv.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}
