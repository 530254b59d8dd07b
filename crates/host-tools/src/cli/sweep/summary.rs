//! The mean and the spread of each figure, for each setting.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use crate::{
    report::Share,
    text::{grouped, printable},
};
use unicode_width::UnicodeWidthStr;

use super::{outcome, plan::Plan, table};

/// A terminal is shown so many settings.
const MOST_SHOWN: usize = 60;
/// It is also shown what was made of so many of the items at the ends of chains.
const MOST_PRODUCTS: usize = 2;
/// The figures that it is shown, each with its factor and its unit.
const SHOWN: [(&str, f64, &str); 5] = [
    ("alive", 1.0, ""),
    ("deaths", 1.0, ""),
    ("working", 100.0, "%"),
    ("idling", 100.0, "%"),
    ("stock", 1.0, ""),
];

/// By Welford's method, which loses no digits to large numbers.
#[derive(Clone, Copy, Default)]
struct Spread {
    count: u64,
    mean: f64,
    squares: f64,
    range: Option<(f64, f64)>,
}

impl Spread {
    fn add(&mut self, value: f64) {
        let miss = value - self.mean;
        self.count += 1;
        self.mean += miss / self.count as f64;
        self.squares += miss * (value - self.mean);
        self.range = Some(
            self.range.map_or((value, value), |(least, most)| (least.min(value), most.max(value))),
        );
    }

    fn mean(&self) -> Option<f64> {
        (self.count > 0).then_some(self.mean)
    }

    /// The standard deviation of a sample.
    fn deviation(&self) -> Option<f64> {
        (self.count > 1).then(|| (self.squares / (self.count - 1) as f64).sqrt())
    }
}

#[derive(Default)]
struct Setting {
    runs: u64,
    figures: Vec<Spread>,
}

#[derive(Default)]
pub(super) struct Summary {
    /// By number.
    settings: BTreeMap<(u64, Share), Setting>,
}

impl Summary {
    /// Runs come in order, so the sums do not depend on the threads.
    pub(super) fn add(&mut self, number: u64, share: Share, figures: &[Option<f64>]) {
        let setting = self.settings.entry((number, share)).or_default();
        setting.figures.resize(figures.len(), Spread::default());
        setting.runs += 1;
        for (spread, figure) in setting.figures.iter_mut().zip(figures) {
            figure.iter().for_each(|&figure| spread.add(figure));
        }
    }

    pub(super) fn write_csv(&self, plan: &Plan<'_>, out: &mut dyn Write) -> io::Result<()> {
        let rest = ["figure", "runs", "mean", "sd", "min", "max"];
        table::write_row(
            out,
            plan.keys().chain(plan.faction_title()).chain(rest).map(table::text),
        )?;
        let titles = plan.items.titles();
        for (&(number, share), setting) in &self.settings {
            for (title, it) in titles.iter().zip(&setting.figures) {
                let figures =
                    [it.mean(), it.deviation(), it.range.map(|it| it.0), it.range.map(|it| it.1)];
                let values = plan.values(number).into_iter().map(table::text).chain(share.cell());
                table::write_row(
                    out,
                    values
                        .chain([title.clone(), it.count.to_string()])
                        .chain(figures.map(table::figure)),
                )?;
            }
        }
        Ok(())
    }

    pub(super) fn write_table(&self, plan: &Plan<'_>, out: &mut dyn Write) -> io::Result<()> {
        let titles = plan.items.titles();
        let made = Vec::from_iter(
            plan.items.products.iter().take(MOST_PRODUCTS).map(|item| outcome::title("made", item)),
        );
        let shown = Vec::from_iter(
            SHOWN.into_iter().chain(made.iter().map(|title| (title.as_str(), 1.0, ""))),
        );
        let head = plan
            .keys()
            .chain(plan.faction_title())
            .chain(["runs"])
            .chain(shown.iter().map(|it| it.0));
        let mut rows: Vec<Vec<String>> = vec![head.map(|it| printable(it).into()).collect()];
        rows.extend(self.settings.iter().take(MOST_SHOWN).map(|(&(number, share), setting)| {
            let figures = shown.iter().map(|&(title, factor, unit)| {
                let (_, spread) = titles.iter().zip(&setting.figures).find(|it| it.0 == title)?;
                let deviation = spread.deviation().map(|it| format!(" ± {:.1}", it * factor));
                Some(format!(
                    "{:.1}{unit}{}",
                    spread.mean()? * factor,
                    deviation.unwrap_or_default()
                ))
            });
            let values = plan.values(number).into_iter().map(|it| printable(it).into());
            values
                .chain(share.cell())
                .chain([grouped(setting.runs)])
                .chain(figures.map(Option::unwrap_or_default))
                .collect()
        }));

        let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
        for row in &rows {
            let cells = row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| " ".repeat(width - cell.width()) + cell);
            writeln!(out, "{}", cells.collect::<Vec<_>>().join("  "))?;
        }
        match self.settings.len().saturating_sub(MOST_SHOWN) {
            0 => Ok(()),
            more => {
                writeln!(out, "and {} more settings, which --summary writes", grouped(more as u64))
            }
        }
    }
}
