//! What one click places.

use thorp_tools::Run;
use toml_edit::{DocumentMut, InlineTable, Value};

use super::{
    List, Sort,
    definitions::{STORE_ROOM, table},
    document::{add_named, copy_of, place},
    lists::{append, free_name},
};
use crate::selection::Selection;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stamp {
    Agent {
        kind: String,
        job: Option<String>,
    },
    /// An agent with a job that is made for it: the job's key, and the item or the recipe under that.
    Worker {
        kind: String,
        trade: &'static str,
        of: String,
    },
    Node(String),
    Store,
    Workshop(String),
    Site(String),
    Zone(String),
}

impl Stamp {
    /// What the palette calls it.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Agent { kind, job } => job.as_ref().unwrap_or(kind).clone(),
            Self::Worker { trade: "items", of, .. } => format!("{of}-gatherer"),
            Self::Worker { of, .. } => format!("{of}-maker"),
            Self::Node(item) => format!("{item} node"),
            Self::Store => "store".into(),
            Self::Workshop(recipe) => format!("{recipe} workshop"),
            Self::Site(plan) => format!("{plan} site"),
            Self::Zone(buff) => format!("{buff} zone"),
        }
    }

    /// It gives back what it has placed.
    pub(super) fn place(&self, document: &mut DocumentMut, run: &Run, at: [f32; 2]) -> Selection {
        let name = self.name();
        let listed = |name: &str| Value::from_iter([name]);
        let (list, keys, rest): (_, Vec<(&str, Value)>, _) = match self {
            Self::Agent { kind, job } => {
                let job = job.as_ref().map(|job| ("job", job.into()));
                (List::Agents, [("kind", kind.into())].into_iter().chain(job).collect(), "{}")
            }
            Self::Worker { kind, trade, of } => {
                if Sort::Job.entry(document, &name).is_none() {
                    add_named(
                        document,
                        Sort::Job.key(),
                        &name,
                        [(*trade, listed(of))].into_iter().collect(),
                    );
                }
                (List::Agents, vec![("kind", kind.into()), ("job", name.as_str().into())], "{}")
            }
            Self::Node(item) => (
                List::Nodes,
                vec![("item", item.into())],
                r#"{ amount = 30, regrow = "4s", gather = "0.5/s" }"#,
            ),
            Self::Store => {
                let capacity = InlineTable::from_iter(
                    Sort::Item.names(document).into_iter().map(|item| (item, STORE_ROOM)),
                );
                (List::Stores, vec![("capacity", capacity.into())], "{}")
            }
            Self::Workshop(recipe) => {
                (List::Stores, vec![("recipes", listed(recipe))], "{ workers = 2 }")
            }
            Self::Site(plan) => (List::Stores, vec![("plan", plan.into())], "{}"),
            Self::Zone(buff) => (List::Zones, vec![("buff", buff.into())], "{ radius = 10 }"),
        };
        let first =
            [("name", free_name(&name.replace(' ', "-"), document, run).into()), ("at", place(at))];
        let mut entry = InlineTable::from_iter(first.into_iter().chain(keys));
        entry.extend(copy_of(&table(rest)));
        append(document, list, entry)
    }
}
