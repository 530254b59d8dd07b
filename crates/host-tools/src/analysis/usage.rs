//! How the time of a workshop or a building site went.

use std::{collections::BTreeMap, iter::Sum};

use thorp_core::economy::{PlanId, RecipeId, Standstill, Workplace};

use super::share;

/// What is done at a workplace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Work {
    Recipe(RecipeId),
    Plan(PlanId),
}

/// How often a workshop or a building site was found at work, and why not otherwise.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    samples: u64,
    busy: u64,
    /// While it was busy: the agents at work, and how many it takes.
    at_work: u64,
    places: u64,
    standstills: BTreeMap<Standstill, u64>,
}

impl Usage {
    pub(super) fn add(&mut self, workplace: &Workplace<'_>, standstill: Option<Standstill>) {
        self.samples += 1;
        match standstill {
            Some(Standstill::WorkerOnItsWay) => self.count(Standstill::NoWorker, 1),
            Some(standstill) => self.count(standstill, 1),
            None => {
                self.busy += 1;
                self.at_work += u64::from(workplace.at_work().max(1));
                self.places += u64::from(workplace.most_workers());
            }
        }
    }

    fn count(&mut self, standstill: Standstill, samples: u64) {
        *self.standstills.entry(standstill).or_default() += samples;
    }

    /// The share of the time, from 0 to 1, in which someone worked there.
    pub fn busy(&self) -> f64 {
        share(self.busy, self.samples)
    }

    /// Each reason for which it stood still, with its share of all the time, commonest first.
    /// Waiting for a worker who is on the way counts as having none.
    pub fn standstills(&self) -> Vec<(Standstill, f64)> {
        let mut all = Vec::from_iter(self.standstills.keys().map(|&it| (it, self.share_of(it))));
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all
    }

    pub(super) fn share_of(&self, standstill: Standstill) -> f64 {
        share(self.standstills.get(&standstill).copied().unwrap_or(0), self.samples)
    }

    pub(super) fn samples(&self) -> u64 {
        self.samples
    }

    /// The share of its places for workers that were filled while it was busy.
    pub(super) fn staffing(&self) -> f64 {
        share(self.at_work, self.places)
    }
}

impl<'a> Sum<&'a Usage> for Usage {
    fn sum<I: Iterator<Item = &'a Usage>>(all: I) -> Self {
        all.fold(Self::default(), |mut sum, usage| {
            sum.samples += usage.samples;
            sum.busy += usage.busy;
            sum.at_work += usage.at_work;
            sum.places += usage.places;
            usage
                .standstills
                .iter()
                .for_each(|(&standstill, &samples)| sum.count(standstill, samples));
            sum
        })
    }
}
