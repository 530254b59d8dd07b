//! The order of service, checked at the moment of each choice.
//!
//! The views before and after a step do not show what an agent had to choose from. A policy sees just
//! that, with the standard answer.

use std::{
    cell::RefCell,
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use thorp_core::{
    Agent, Event, JobId, NodeChoice, NodeId, Point, Policy, PolicyId, Store, StoreId, View,
    WorldKey,
    economy::{self, Haul, RecipeId, Workplace},
};

use super::{
    Offer, economy_of,
    hauls::Urgency,
    is_target_met, offers, own_events,
    work::{runnable, workplaces_with_work},
};
use crate::terrain::reach;

/// A porter weighs the whole trip from so many of the sources that are nearest to it.
const SOURCES_WEIGHED: usize = 4;

/// What rounding may add to the length of a trip.
const HAIR: f64 = 0.001;

/// A policy that gives the standard answers, and panics at one that the manual does not give.
///
/// A policy has no state, so it watches one world in each thread.
#[derive(Clone, Copy, Debug)]
pub struct Examiner;

/// How many choices there were that a wrong order could have shown in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Examined {
    /// A haul was taken before one of a lower rank.
    pub hauls: u64,
    /// Of those, the ones that cleared a workshop that was stopped.
    pub unblockings: u64,
    /// Of those, the ones that went to a site while a younger one wanted the item.
    pub older_sites: u64,
    /// A haul was taken before a longer one of its rank.
    pub trips: u64,
    /// A workshop or a site was taken before another.
    pub workplaces: u64,
    /// A recipe was taken before another.
    pub recipes: u64,
    /// Work was taken from a job that is not the agent's first.
    pub later_jobs: u64,
}

/// What the views do not show, and the events do.
#[derive(Default)]
struct Notes {
    /// Oldest first.
    sites: Vec<StoreId>,
    last_batches: BTreeMap<StoreId, RecipeId>,
    /// The workshops whose batch ended in the last step.
    keeping_their_crews: BTreeSet<StoreId>,
    examined: Examined,
}

thread_local! {
    static NOTES: RefCell<Notes> = RefCell::default();
}

impl Examiner {
    /// Starts to watch a world that has just been built.
    pub fn start(view: View<'_>) {
        let sites = view.stores().map(|it| it.id()).filter(|&it| super::is_site(view, it));
        NOTES.with_borrow_mut(|notes| {
            *notes = Notes { sites: sites.collect(), examined: notes.examined, ..Notes::default() };
        });
    }

    /// Takes the events of each command and each step.
    pub fn follow(events: &[Event], is_step: bool) {
        NOTES.with_borrow_mut(|notes| {
            notes.keeping_their_crews.retain(|_| !is_step);
            for event in own_events(events) {
                match event {
                    economy::Event::SitePlaced { store, .. } => notes.sites.push(store),
                    economy::Event::BatchMade { store, recipe, .. } => {
                        notes.last_batches.insert(store, recipe);
                        notes.keeping_their_crews.insert(store);
                    }
                    _ => {}
                }
            }
        });
    }

    /// In all the worlds that this thread has watched.
    pub fn examined() -> Examined {
        NOTES.with_borrow(|notes| notes.examined)
    }
}

impl Policy for Examiner {
    const ID: PolicyId = PolicyId(0x4578_616d);

    fn choose_node(choice: &NodeChoice<'_>) -> Option<NodeId> {
        let (agent, standard) = (choice.agent(), choice.standard());
        let view = agent.world();
        if let Some(item) = standard.and_then(|it| view.node(it)).map(|it| it.item()) {
            let is_met = is_target_met(view, item, agent.faction());
            assert_ne!(is_met, Some(true), "{:?} gathers {item:?} past its target", agent.id());
            let gathers = |job: &JobId| view.jobs()[job.index()].items().any(|own| own == item);
            let job = agent.jobs().iter().find(gathers).expect("a job that gathers it");
            NOTES.with_borrow_mut(|notes| notes.check_better_jobs(agent, job));
        }
        standard
    }

    fn choose_workplace(
        agent: &Agent<'_>,
        job: JobId,
        standard: Option<StoreId>,
    ) -> Option<StoreId> {
        NOTES.with_borrow_mut(|notes| {
            notes.check_workplace(agent, job, standard);
            standard.inspect(|_| notes.check_better_jobs(agent, job))
        })
    }

    fn choose_recipe(agent: &Agent<'_>, workshop: StoreId, standard: RecipeId) -> RecipeId {
        NOTES.with_borrow_mut(|notes| notes.check_recipe(agent, workshop, standard));
        standard
    }

    fn choose_haul(agent: &Agent<'_>, job: JobId, standard: Option<Haul>) -> Option<Haul> {
        NOTES.with_borrow_mut(|notes| {
            notes.check_haul(agent, job, standard);
            standard.inspect(|_| notes.check_better_jobs(agent, job))
        })
    }
}

/// `None` if it is a matter of a hair whether some store is in reach.
fn open_hauls(agent: &Agent<'_>, job: JobId) -> Option<Vec<Offer>> {
    let can_get_to = |store: &Store<'_>| reach::can_get_to(agent, WorldKey::DepositRange, store);
    let is_clear = agent.world().stores().all(|store| can_get_to(&store).is_some());
    is_clear.then(|| offers(agent, job, |store| can_get_to(store) == Some(true)))
}

fn distance(from: Point, to: Point) -> f64 {
    (from.x.to_f64() - to.x.to_f64()).hypot(from.y.to_f64() - to.y.to_f64())
}

fn place_of(view: View<'_>, store: StoreId) -> Point {
    view.store(store).expect("a store that there is").position()
}

impl Notes {
    /// `None` if it is a matter of a hair whether one of them is in reach.
    fn open_workplaces<'a>(&self, agent: &Agent<'a>, job: JobId) -> Option<Vec<Workplace<'a>>> {
        let mut open = Vec::new();
        for place in workplaces_with_work(agent, job) {
            let is_in_reach = match self.keeping_their_crews.contains(&place.id()) {
                true => reach::is_at(agent, WorldKey::WorkRange, &place.store()),
                false => reach::can_get_to(agent, WorldKey::WorkRange, &place.store()),
            };
            open.extend(is_in_reach?.then_some(place));
        }
        Some(open)
    }

    fn check_better_jobs(&mut self, agent: &Agent<'_>, taken: JobId) {
        let view = agent.world();
        for job in
            agent.jobs().iter().take_while(|&job| job != taken).filter(|_| view.economy().is_some())
        {
            let is_open_node = |(node, verdict): (NodeId, Result<(), _>)| {
                let item = view.node(node).map(|node| node.item());
                verdict.is_ok() && view.jobs()[job.index()].items().any(|own| Some(own) == item)
            };
            let has_work_with_no_load = || {
                open_hauls(agent, job).is_some_and(|it| !it.is_empty())
                    || agent.node_verdicts().any(is_open_node)
            };
            let has_work = self.open_workplaces(agent, job).is_some_and(|it| !it.is_empty())
                || (agent.load().is_none() && has_work_with_no_load());
            assert!(!has_work, "{:?} takes {taken:?}, though {job:?} has work", agent.id());
            self.examined.later_jobs += 1;
        }
    }

    fn check_workplace(&mut self, agent: &Agent<'_>, job: JobId, standard: Option<StoreId>) {
        let Some(open) = self.open_workplaces(agent, job) else { return };
        let ids = Vec::from_iter(open.iter().map(Workplace::id));
        let wrong = || format!("{:?} takes {standard:?} of {ids:?}", agent.id());
        let Some(taken) = open.iter().find(|it| Some(it.id()) == standard) else {
            return assert!(standard.is_none() && open.is_empty(), "{}", wrong());
        };
        let way = |place: &Workplace<'_>| distance(agent.position(), place.store().position());
        for other in &open {
            let is_nearer = agent.world().terrain().is_none() && way(other) + HAIR < way(taken);
            let is_better = (other.priority(), is_nearer) > (taken.priority(), false);
            assert!(!is_better, "{}", wrong());
        }
        self.examined.workplaces += u64::from(open.len() > 1);
    }

    fn check_recipe(&mut self, agent: &Agent<'_>, workshop: StoreId, standard: RecipeId) {
        let place = economy_of(agent.world()).workplace(workshop).expect("a workshop");
        let job = agent.ticket().and_then(|it| it.job).expect("the job of its ticket");
        let (runnable, last) = (runnable(agent, job, &place), self.last_batches.get(&workshop));
        let next = runnable.iter().find(|&recipe| Some(recipe) > last).or(runnable.first());
        assert_eq!(Some(&standard), next, "at {workshop:?}, of {runnable:?} after {last:?}");
        self.examined.recipes += u64::from(runnable.len() > 1);
    }

    /// Higher for what is served first.
    fn rank(&self, offer: &Offer) -> impl Ord + use<> {
        let age = self.sites.iter().position(|&site| site == offer.haul.to);
        let age = age.filter(|_| offer.urgency == Urgency::Site);
        (offer.unblocks, offer.priority, offer.urgency, Reverse(age))
    }

    fn check_haul(&mut self, agent: &Agent<'_>, job: JobId, standard: Option<Haul>) {
        let Some(open) = open_hauls(agent, job) else { return };
        let wrong = |other: &dyn std::fmt::Debug| {
            format!("{:?} takes {standard:?}, beside {other:?}", agent.id())
        };
        let Some(taken) = open.iter().find(|it| Some(it.haul) == standard) else {
            return assert!(standard.is_none() && open.is_empty(), "{}", wrong(&open));
        };
        let (equals, others): (Vec<&Offer>, Vec<_>) =
            open.iter().partition(|it| self.rank(it) == self.rank(taken));
        for other in &others {
            assert!(self.rank(other) < self.rank(taken), "{}, as {taken:?}", wrong(other));
        }
        let is_younger = |it: &&Offer| {
            (it.haul.item, it.priority, it.urgency)
                == (taken.haul.item, taken.priority, Urgency::Site)
        };
        self.examined.hauls += u64::from(!others.is_empty());
        self.examined.unblockings +=
            u64::from(taken.unblocks && others.iter().any(|it| !it.unblocks));
        self.examined.older_sites += u64::from(others.iter().any(is_younger));

        // On a map a choice goes by estimates.
        let view = agent.world();
        if view.terrain().is_some() || !reach::can_move(agent) {
            return;
        }
        let way_to = |it: &Offer| distance(agent.position(), place_of(view, it.haul.from));
        let trip = |it: &Offer| {
            way_to(it) + distance(place_of(view, it.haul.from), place_of(view, it.haul.to))
        };
        for other in equals.iter().filter(|it| trip(it) + HAIR < trip(taken)) {
            let is_as_near = |it: &&&Offer| {
                it.haul.item == other.haul.item && way_to(it) <= way_to(other) + HAIR
            };
            let sources =
                BTreeSet::from_iter(equals.iter().filter(is_as_near).map(|it| it.haul.from));
            assert!(sources.len() > SOURCES_WEIGHED, "{}, which is shorter", wrong(other));
        }
        self.examined.trips += u64::from(equals.iter().any(|it| trip(it) > trip(taken) + HAIR));
    }
}
