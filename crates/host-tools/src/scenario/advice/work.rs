//! Whether nodes, jobs and workers fit together.

use std::collections::BTreeSet;

use thorp_core::{Command, ItemId, JobId, NodeKey, Part};

use super::{Adviser, is_autonomous, size};
use crate::text::excerpt;

impl Adviser<'_> {
    pub(super) fn on_nodes(&self) {
        if self.commands().any(|command| matches!(command, Command::SetNode { .. })) {
            return;
        }
        for nodes in &self.plan.things.nodes {
            let is_zero = |key| size(nodes.plan.spec.get(key)) == 0.0;
            let is_food = self.plan.tables.items[nodes.plan.item.index()].1.food().is_some();
            let problem = if is_zero(NodeKey::Max) {
                "the node can never have a unit: its `max` is 0, as `amount` by default"
            } else if is_zero(NodeKey::Workers) && !is_food {
                "the node is of no use: it is not food, and its `workers` is 0"
            } else if is_zero(NodeKey::Gather) && !is_zero(NodeKey::Workers) {
                "a worker would stay at the node for ever: its `gather` is 0; set `workers` to 0"
            } else {
                continue;
            };
            self.source.warn(&nodes.place, problem);
        }
    }

    pub(super) fn on_jobs(&self) {
        let (at_nodes, room) = (self.items_at_nodes(), self.room_in_stores());
        let workers: BTreeSet<_> = self
            .agents()
            .flat_map(|agents| agents.plan.jobs.iter().map(|job| (job, agents.plan.faction)))
            .collect();

        let jobs = JobId::first(usize::MAX).zip(&self.plan.tables.jobs);
        for (id, (place, job)) in jobs.filter(|(_, (_, job))| job.is_gathering()) {
            let names = |items: &[ItemId]| {
                let quoted: Vec<_> = items
                    .iter()
                    .map(|&item| format!("`{}`", excerpt(self.names.of_item(item))))
                    .collect();
                if quoted.is_empty() {
                    "anything, since it lists no `items`".into()
                } else {
                    quoted.join(" or ")
                }
            };
            let items: Vec<ItemId> = job.items().collect();
            let mut gathered: Vec<ItemId> =
                job.items().filter(|item| at_nodes.contains(item)).collect();
            if gathered.is_empty() {
                self.source
                    .warn(place, format_args!("the job has no node: none has {}", names(&items)));
                gathered = items;
            }

            let has_room = |faction| {
                gathered.iter().any(|&item| {
                    room.contains(&(item, None)) || room.contains(&(item, Some(faction)))
                })
            };
            if !room.iter().any(|(item, _)| gathered.contains(item)) {
                self.source.warn(
                    place,
                    format_args!("the job has no store: none takes {}", names(&gathered)),
                );
            } else if let Some((_, faction)) =
                workers.iter().find(|&&(job, faction)| job == id && !has_room(faction))
            {
                let problem = format_args!(
                    "the job has no store for faction {}: none of its own takes {}",
                    faction.0,
                    names(&gathered)
                );
                self.source.warn(place, problem);
            }
        }
    }

    pub(super) fn on_workers(&self) {
        let mut seen = BTreeSet::new();
        let placed = self.agents().filter_map(|agents| {
            Some((agents.plan.kind, agents.plan.jobs.iter().next()?, &agents.place))
        });
        let spawned = self.commands().filter_map(|command| match *command {
            Command::SpawnAgent { kind, job: Some(job), .. } => {
                Some((kind, job, &self.plan.tables.jobs[job.index()].0))
            }
            _ => None,
        });
        for (kind, job, place) in placed.chain(spawned) {
            let cause = match self.kind(kind) {
                rules if !rules.has(Part::Work) => "it has no `work` part",
                rules if !is_autonomous(rules) => "it is not autonomous",
                _ => continue,
            };
            if seen.insert((kind, job)) {
                let (kind, job) =
                    (excerpt(self.names.of_kind(kind)), excerpt(self.names.of_job(job)));
                self.source.warn(
                    place,
                    format_args!("the job `{job}` is for a `{kind}`, which cannot work: {cause}"),
                );
            }
        }
    }
}
