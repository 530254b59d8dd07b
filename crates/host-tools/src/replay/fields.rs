//! The fields in which two runs differ, by name.

use std::fmt;

use thorp_core::{Subject, Tick};

use crate::{Names, Run, names::Sort, text::excerpt};

/// One field with two values. It prints as `agents[ada].health 71.25 != 71.5`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldDiff {
    /// The thing and the field. Their names are for people, and may change.
    pub field: String,
    /// Its value in each of the two.
    pub values: [String; 2],
}

impl fmt::Display for FieldDiff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} != {}", self.field, self.values[0], self.values[1])
    }
}

/// How two worlds differ. It prints a line for each of the first fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fields {
    /// The tick of the first world.
    pub tick: Tick,
    /// The first that differ, up to [`Fields::MOST`].
    pub first: Vec<FieldDiff>,
    /// How many differ in all.
    pub count: u64,
}

impl Fields {
    /// The most fields that are named.
    pub const MOST: usize = 20;

    /// Compares the worlds of two runs, by the names of the first.
    pub fn between(a: &Run, b: &Run) -> Self {
        let mut fields = Self { tick: a.world().tick(), first: Vec::new(), count: 0 };
        a.world().view().diff(&b.world().view(), |difference| {
            fields.count += 1;
            if fields.first.len() < Self::MOST {
                let field =
                    format!("{}{}", prefix(difference.subject(), a.names()), difference.field());
                fields.first.push(FieldDiff {
                    field,
                    values: difference.values().map(|value| value.to_string()),
                });
            }
        });
        fields
    }
}

fn prefix(subject: Subject, names: &Names) -> String {
    let entry = |table: &str, name: &str| format!("{table}s[{}].", excerpt(name));
    let thing =
        |thing| entry(Sort::of(thing).map_or("thing", |(sort, ..)| sort.word()), &names.of(thing));
    match subject {
        Subject::Thing(own) => thing(own),
        Subject::Stock(store, item) => thing(store) + &entry("item", names.of_item(item)),
        Subject::Item(item) => entry("item", names.of_item(item)),
        Subject::Buff(buff) => entry("buff", names.of_buff(buff)),
        Subject::Kind(kind) => entry("kind", names.of_kind(kind)),
        Subject::Job(job) => entry("job", names.of_job(job)),
        Subject::Zone(index) => entry("zone", &index.to_string()),
        Subject::OwnStat(index) => format!("pool[{index}]."),
        _ => String::new(),
    }
}

impl fmt::Display for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.first.iter().try_for_each(|field| writeln!(f, "tick {}: {field}", self.tick))?;
        match self.count - self.first.len() as u64 {
            0 => Ok(()),
            more => writeln!(f, "and {more} more fields"),
        }
    }
}
