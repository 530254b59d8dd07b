//! How the time of those who have a job went.

use std::{collections::BTreeMap, iter::Sum};

use thorp_core::{Agent, Faction, JobId, Reason, View};

use super::{may_serve, share};

/// Asking why looks at every node or store, so only so many jobs are asked about in one sample.
const MOST_ASKED: usize = 8;

/// Those of one faction who have one job, or of several together.
#[derive(Clone, Debug, Default)]
pub(super) struct Shift {
    asked: u64,
    at_work: u64,
    /// Why the job had no work for them, in the order in which each first came up.
    refusals: Vec<(Reason, u64)>,
}

impl Shift {
    fn ask(&mut self, agent: &Agent<'_>, job: JobId) {
        self.asked += 1;
        let is_its_ticket = agent.ticket().is_some_and(|ticket| ticket.job == Some(job));
        let reason = match agent.job_reasons().find(|&(own, _)| own == job) {
            Some((_, reason)) if !is_its_ticket => reason,
            _ => agent.reason(),
        };
        use thorp_core::economy::Reason::{Building, Crafting, Fetching};
        let is_refusal = match reason {
            Reason::NoOpenNode(_) | Reason::AwaitingRoom | Reason::NoStoreInRange => true,
            Reason::Extension(_) => {
                ![Fetching, Crafting, Building].map(Reason::from).contains(&reason)
            }
            _ => false,
        };
        if is_refusal { self.refuse(reason, 1) } else { self.at_work += u64::from(is_its_ticket) }
    }

    fn refuse(&mut self, reason: Reason, samples: u64) {
        match self.refusals.iter_mut().find(|(own, _)| *own == reason) {
            Some((_, count)) => *count += samples,
            None => self.refusals.push((reason, samples)),
        }
    }

    /// The share of their time that went to this job.
    pub(super) fn at_work(&self) -> f64 {
        share(self.at_work, self.asked)
    }

    /// The share of the time in which the job had no work, for a reason that `is_meant` picks.
    pub(super) fn refused(&self, is_meant: impl Fn(Reason) -> bool) -> f64 {
        share(self.refusals.iter().filter(|it| is_meant(it.0)).map(|it| it.1).sum(), self.asked)
    }

    pub(super) fn commonest_refusal(&self) -> Option<Reason> {
        self.refusals.iter().max_by_key(|it| it.1).map(|it| it.0)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Shifts(pub(super) BTreeMap<(JobId, Faction), Shift>);

impl Shifts {
    /// `dice` pick the jobs that are asked about, and one holder of each.
    pub(super) fn sample(&mut self, world: &View<'_>, dice: u64) {
        let mut holders = BTreeMap::<_, Vec<_>>::new();
        for agent in world.agents().filter(|agent| agent.is_alive() && agent.is_active()) {
            for job in agent.jobs().iter() {
                holders.entry((job, agent.faction())).or_default().push(agent.id());
            }
        }

        let (first, pick) = (dice as u32 as usize, (dice >> 32) as usize);
        for (nth, (&key, agents)) in holders.iter().enumerate() {
            let shift = self.0.entry(key).or_default();

            if (first % holders.len() + nth) % holders.len() < MOST_ASKED {
                world.agent(agents[pick % agents.len()]).inspect(|agent| shift.ask(agent, key.0));
            }
        }
    }

    /// Of these jobs, and the factions that may serve `faction`.
    pub(super) fn of(&self, faction: Option<Faction>, jobs: &[JobId]) -> Shift {
        let meant = self
            .0
            .iter()
            .filter(|((job, own), _)| jobs.contains(job) && may_serve(Some(*own), faction));
        meant.map(|(_, shift)| shift).sum()
    }
}

impl<'a> Sum<&'a Shift> for Shift {
    fn sum<I: Iterator<Item = &'a Shift>>(all: I) -> Self {
        all.fold(Self::default(), |mut sum, shift| {
            (sum.asked, sum.at_work) = (sum.asked + shift.asked, sum.at_work + shift.at_work);
            shift.refusals.iter().for_each(|&(reason, samples)| sum.refuse(reason, samples));
            sum
        })
    }
}
