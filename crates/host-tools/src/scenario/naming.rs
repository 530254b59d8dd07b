//! Giving every thing of a scenario a name that no other has.

use thorp_core::{Command, economy, extension::ExtensionCommand};

use super::{
    commands::{spawned_sort, verb_of},
    document::Document,
    error::{Place, Source},
    field::Result,
    things::{Entry, Things},
};
use crate::{
    Names, ScenarioError,
    cue::Cue,
    names::{Named, Sort},
    text::excerpt,
};

fn taken(source: &Source<'_>, place: &Place, name: &str) -> ScenarioError {
    source.error(
        place,
        format_args!("the name `{}` is taken; each name stands once in a file", excerpt(name)),
    )
}

/// Each entry, with what its first name stands for.
fn with_slots<T>(entries: &[Entry<T>], sort: Sort) -> impl Iterator<Item = (&Entry<T>, Named)> {
    entries.iter().scan(0, move |slot, entry| {
        let first = std::mem::replace(slot, *slot + entry.placement.count());
        Some((entry, Named::Placed(sort, first)))
    })
}

impl Names {
    /// Takes the names that the file gives, and then makes up the rest, so that a made-up name
    /// never stands in the way.
    pub(super) fn name_things(&mut self, document: &Document<'_>, things: &Things) -> Result<()> {
        self.take_given(document.source, with_slots(&things.agents, Sort::Agent))?;
        self.take_given(document.source, with_slots(&things.nodes, Sort::Node))?;
        self.take_given(document.source, with_slots(&things.stores, Sort::Store))?;
        self.take_given(document.source, things.zones.iter().map(|zone| (zone, Named::Group)))?;
        document.each_entry("commands", |_, command| {
            let verb = verb_of(command)?;
            if let (Some(sort), Some(name)) = (spawned_sort(verb), command.get("name")) {
                self.add(name.name()?, Named::Spawned(sort))
                    .map_err(|other| taken(document.source, &name.place, &other))?;
            }
            Ok(())
        })?;

        self.make_up(with_slots(&things.agents, Sort::Agent), |names, agent| {
            names.of_kind(agent.kind)
        });
        self.make_up(with_slots(&things.nodes, Sort::Node), |names, node| names.of_item(node.item));
        self.make_up(with_slots(&things.stores, Sort::Store), |names, store| {
            store.site.map_or(Sort::Store.word(), |plan| names.of_plan(plan))
        });
        Ok(())
    }

    /// Makes up a name for what each command spawns without one, unless it repeats.
    pub(super) fn name_spawns(&mut self, cues: &mut [Cue]) {
        for cue in cues.iter_mut().filter(|cue| cue.spawn_name.is_none() && !cue.repeats()) {
            let (sort, stem) = match cue.command {
                Command::SpawnAgent { kind, .. } => (Sort::Agent, self.of_kind(kind).to_owned()),
                Command::SpawnNode { item, .. } => (Sort::Node, self.of_item(item).to_owned()),
                Command::SpawnStore { .. } => (Sort::Store, Sort::Store.word().to_owned()),
                Command::Extension(ExtensionCommand::Economy(economy::Command::Build {
                    plan,
                    ..
                })) => (Sort::Store, self.of_plan(plan).to_owned()),
                _ => continue,
            };
            cue.spawn_name = Some(self.add_generated(&stem, 1, Named::Spawned(sort)));
        }
    }

    fn take_given<'e, T: 'e>(
        &mut self,
        source: &Source<'_>,
        entries: impl Iterator<Item = (&'e Entry<T>, Named)>,
    ) -> Result<()> {
        for (entry, named) in entries {
            let Some((place, name)) = &entry.name else { continue };
            let outcome = match entry.placement.group_size {
                Some(count) => self.add_group(name, count, named),
                None => self.add(name, named),
            };
            outcome.map_err(|other| taken(source, place, &other))?;
        }
        Ok(())
    }

    fn make_up<'e, T: 'e>(
        &mut self,
        entries: impl Iterator<Item = (&'e Entry<T>, Named)>,
        stem: for<'n> fn(&'n Self, &T) -> &'n str,
    ) {
        for (entry, named) in entries.filter(|(entry, _)| entry.name.is_none()) {
            let stem = stem(self, &entry.plan).to_owned();
            self.add_generated(&stem, entry.placement.count(), named);
        }
    }
}
