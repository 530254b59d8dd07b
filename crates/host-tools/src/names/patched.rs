//! The names of a save, against those of a later version of its scenario.

use thorp_core::View;

use super::{Named, Names};
use crate::text::quoted;

impl Names {
    /// Each table whose entries go by their keys, with the word for an entry and the names in order of id.
    pub(crate) fn tables(&self) -> [(&'static str, &'static str, Vec<&str>); 7] {
        fn all(table: &[String]) -> Vec<&str> {
            table.iter().map(String::as_str).collect()
        }
        [
            ("items", "item", all(&self.items)),
            ("buffs", "buff", all(&self.buffs)),
            ("kinds", "kind", all(&self.kinds)),
            ("jobs", "job", all(&self.jobs)),
            ("recipes", "recipe", all(&self.recipes)),
            ("plans", "plan", all(&self.plans)),
            ("grounds", "ground", self.grounds.iter().map(|it| it.name.as_str()).collect()),
        ]
    }

    /// A list of the entries that `later` does not have, if there are any.
    pub(crate) fn entries_lacking_in(&self, later: &Self) -> Option<String> {
        let pairs = self.tables().into_iter().zip(later.tables());
        let lacking = Vec::from_iter(pairs.flat_map(|((_, word, own), (.., later))| {
            own.into_iter()
                .filter(move |it| !later.contains(it))
                .map(move |it| format!("the {word} {}", quoted(it)))
        }));
        (!lacking.is_empty()).then(|| lacking.join(", "))
    }

    /// The same things, with the tables of `later`, for the `world` that has been carried over.
    pub(crate) fn with_entries_of(&self, later: &Self, world: &View<'_>) -> Self {
        let Self { series, by_stem, by_slot, spawned, .. } = self.clone();
        let grounds = if world.terrain().is_some() { later.grounds.clone() } else { Vec::new() };
        Self { series, by_stem, by_slot, spawned, grounds, ..later.clone() }
    }

    /// For each series of placed things, those that `earlier` does not know, in words.
    pub(crate) fn placed_beyond(&self, earlier: &Self) -> impl Iterator<Item = String> {
        let placed = self.series.iter().filter(|series| matches!(series.named, Named::Placed(..)));
        placed.filter_map(|series| {
            let new = (0..series.count).filter(|&it| earlier.named(&series.name(it)).is_none());
            let [first, last] =
                [new.clone().next()?, new.clone().next_back()?].map(|it| quoted(&series.name(it)));
            Some(if first == last { first } else { format!("{first} to {last}") })
        })
    }
}
