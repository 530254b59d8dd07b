//! The sorts of job, and the several jobs of an agent.

use super::{PlanId, RecipeId};
use crate::{
    JobId, Point,
    id::IndexSet,
    wire::{Blank, named_enum, record},
};

named_enum! {
    /// What sort of work a job is.
    pub enum Trade {
        /// Taking its items from nodes to stores.
        Gathering = "gathering",
        /// Making batches of its recipes at workshops.
        Crafting = "crafting",
        /// Taking its items from store to store.
        Hauling = "hauling",
        /// Working at the building sites of its plans.
        Building = "building",
    }
}

record! {
    /// What the economy adds to a job.
    pub(super) struct Duty {
        pub(super) trade: Trade,
        /// Its recipes, the items that it hauls, or its plans.
        pub(super) covers: IndexSet,
    }
}

impl IndexSet {
    pub(super) fn recipes(self) -> impl Iterator<Item = RecipeId> + Clone {
        self.iter().map_while(RecipeId::from_index)
    }

    pub(super) fn plans(self) -> impl Iterator<Item = PlanId> + Clone {
        self.iter().map_while(PlanId::from_index)
    }
}

record! {
    /// An agent's jobs, best first. It takes work from the first that has any.
    #[derive(Default)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    #[cfg_attr(feature = "defmt", derive(defmt::Format))]
    pub struct Jobs {
        ranked: [Option<JobId>; Jobs::MOST],
    }
}

impl Jobs {
    /// The most that an agent has.
    pub const MOST: usize = 4;

    /// `None` if there are too many.
    pub fn new(jobs: impl IntoIterator<Item = JobId>) -> Option<Self> {
        let mut jobs = jobs.into_iter().fuse();
        let ranked = core::array::from_fn(|_| jobs.next());
        jobs.next().is_none().then_some(Self { ranked })
    }

    /// Best first.
    pub fn iter(&self) -> impl Iterator<Item = JobId> + Clone + use<> {
        self.ranked.into_iter().flatten()
    }

    pub(super) fn joined(first: Option<JobId>, [second, third, fourth]: OtherJobs) -> Self {
        Self { ranked: [first, second, third, fourth] }
    }

    /// Without the gaps that its bytes may have.
    pub(super) fn split(self) -> (Option<JobId>, OtherJobs) {
        let [first, others @ ..] = Self::new(self.iter()).unwrap_or(Self::BLANK).ranked;
        (first, others)
    }
}

impl From<Option<JobId>> for Jobs {
    fn from(job: Option<JobId>) -> Self {
        Self::joined(job, Blank::BLANK)
    }
}

type OtherJobs = [Option<JobId>; Jobs::MOST - 1];

record! {
    /// What the economy adds to an agent.
    pub(super) struct Worker {
        pub(super) other_jobs: OtherJobs,
        /// The job that gave its last ticket, until its jobs change.
        pub(super) ticket_job: Option<JobId>,
        /// Its load came from a store.
        pub(super) is_porter: bool,
        /// Where its errand leads, if that is beside a footprint.
        pub(super) approach: Option<Point>,
    }
}
