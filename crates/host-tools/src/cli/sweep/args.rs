//! The flags of `thorp sweep`.

use std::{num::NonZero, ops::RangeInclusive, path::PathBuf, str::FromStr};

use crate::Override;

/// A sweep has at most so many settings, and so no key has more values.
pub(super) const MOST_SETTINGS: u64 = 100_000;

#[derive(clap::Args)]
pub(crate) struct SweepArgs {
    /// A scenario file, or the name of a built-in one
    pub(super) file: PathBuf,
    /// The seeds: 0..20 (without 20), 1..=20 (with it), or just one [default: the scenario's]
    #[arg(long, value_name = "A..B", value_parser = seeds, allow_hyphen_values = true)]
    pub(super) seeds: Option<RangeInclusive<u64>>,
    /// Try each value of a key, such as nodes.bushes.count=2,4,8 or =1..=8; may be repeated
    #[arg(long, value_name = "KEY=V1,V2")]
    pub(super) vary: Vec<Axis>,
    /// Change a key of the scenario for all runs
    #[arg(long, value_name = "KEY=VALUE")]
    pub(super) set: Vec<Override>,
    /// Run each for so many ticks [default: ten minutes of game time]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(super) ticks: Option<u64>,
    /// Run each for so much game time, such as 90s or 1day
    #[arg(long = "for", value_name = "DURATION", conflicts_with = "ticks")]
    pub(super) duration: Option<String>,
    /// Print a row for each faction of each run
    #[arg(long)]
    pub(super) by_faction: bool,
    /// Do only the Ith of N parts of the sweep, counted from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", hide_default_value = true)]
    pub(super) shard: Shard,
    /// Use so many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1_024))]
    pub(super) threads: Option<u16>,
    /// Write the mean and the spread of every column, for each setting, as CSV
    #[arg(long, value_name = "FILE")]
    pub(super) summary: Option<PathBuf>,
}

/// `None` if it is no range, and an error if it is one with nothing in it.
fn range<T: FromStr + Into<i128>>(text: &str) -> Option<Result<RangeInclusive<i128>, String>> {
    let (first, end) = text.split_once("..")?;
    let number = |text: &str| text.trim().parse::<T>().ok().map(Into::into);
    let last = match end.strip_prefix('=') {
        Some(last) => number(last)?,
        None => number(end)? - 1,
    };
    let range = number(first)?..=last;
    Some(if range.is_empty() {
        Err("the range is empty; A..B leaves B out, and A..=B has it".into())
    } else {
        Ok(range)
    })
}

fn seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    match (text.parse(), range::<u64>(text)) {
        (Ok(seed), _) => Ok(seed..=seed),
        (_, Some(range)) => range.map(|it| *it.start() as u64..=*it.end() as u64),
        _ => Err("give whole numbers from 0, such as 0..20 or 1..=20".into()),
    }
}

/// A key, and the values to try.
#[derive(Clone)]
pub(super) struct Axis {
    pub(super) key: String,
    pub(super) values: Vec<String>,
}

impl FromStr for Axis {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let usage = || "expected KEY=V1,V2, such as nodes.bushes.count=2,4,8".to_owned();
        let key = split_outside_brackets(text, '=')[0];
        let list =
            text.get(key.len() + 1..).filter(|_| !key.trim().is_empty()).ok_or_else(usage)?;
        let mut values = Vec::new();
        for value in split_outside_brackets(list, ',').into_iter().map(str::trim) {
            match range::<i64>(value).transpose()? {
                Some(range) => {
                    values.extend(range.take(MOST_SETTINGS as usize + 1).map(|it| it.to_string()))
                }
                None if value.is_empty() => return Err(format!("a value is empty; {}", usage())),
                None => values.push(value.into()),
            }
            if values.len() as u64 > MOST_SETTINGS {
                return Err(format!("a key takes at most {MOST_SETTINGS} values"));
            }
        }
        Ok(Self { key: key.trim().into(), values })
    }
}

/// What is in quotes, a list or a table stays whole.
fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut quote) = (0usize, None);
    let is_cut = |c: char| {
        match c {
            _ if quote.is_some() => quote = quote.filter(|&open| open != c),
            '"' | '\'' => quote = Some(c),
            '[' | '{' => depth += 1,
            ']' | '}' => depth = depth.saturating_sub(1),
            _ => return c == separator && depth == 0,
        }
        false
    };
    text.split(is_cut).collect()
}

/// One of several even parts of a sweep.
#[derive(Clone, Copy)]
pub(super) struct Shard {
    number: u32,
    parts: NonZero<u32>,
}

impl Shard {
    /// Its runs are next to each other, so the parts need only be joined end to end.
    pub(super) fn of(self, runs: u64) -> std::ops::Range<u64> {
        let end_of = |number: u32| {
            (u128::from(runs) * u128::from(number) / u128::from(self.parts.get())) as u64
        };
        end_of(self.number - 1)..end_of(self.number)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, parts) = text.split_once('/').unwrap_or_default();
        match (number.parse(), parts.parse::<NonZero<u32>>()) {
            (Ok(number), Ok(parts)) if (1..=parts.get()).contains(&number) => {
                Ok(Self { number, parts })
            }
            _ => Err("give I/N with I from 1 to N, such as 1/8"),
        }
    }
}
