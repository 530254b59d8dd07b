//! The economy: workshops, hauling, building, targets, and several jobs for an agent.
//!
//! There is one new idea: a store can want things, and be worked at. A workshop is a store with
//! recipes. A building site is a store that wants its materials, and is worked at once.
//!
//! It needs the feature `extensions`, which `alloc` brings.
//!
//! ```
//! use thorp_core::{economy::*, extension::Extended, *};
//!
//! // Room for 8 agents, 4 stores, 8 items, 4 jobs, 2 recipes and no plan.
//! type Storage = Extended<Heapless<8, 4, 4>, EconomyStorage<8, 4, 8, 4, 2, 0>>;
//! let mut world = World::<Storage>::extended();
//!
//! let time = TickRate::new(10);
//! let mut build = world.build(Setup::new(time, Limits::new(8, 4, 4)).with_economy())?;
//! let (log, plank) = (build.item(Item::new())?, build.item(Item::new())?);
//! let sawing = build.recipe(&[(log, 1)], &[(plank, 2)], time.seconds(5))?;
//! build.target(plank, Some(6))?;
//!
//! let shelves = [StockSpec::new(log, 4), StockSpec::new(plank, 20)];
//! let mill = build.workplace(Point::new(20, 10), None, StoreSpec::new(&shelves).recipes(&[sawing]))?;
//! build.store(Point::new(10, 10), None, &[StockSpec::new(log, 50).amount(50)])?;
//!
//! // Ada saws when she can, and else fetches logs.
//! let jobs = Jobs::new([build.crafting_job([sawing])?, build.hauling_job([log])?]).unwrap();
//! let villager = build.kind(Kind::new(time).with(Part::Movement).carry(10))?;
//! let ada = build.agent(Point::new(10, 10), AgentSpec::new(villager))?;
//! build.jobs(ada, jobs)?;
//!
//! (0..1000).for_each(|_| world.step(&mut ()));
//! let economy = world.view().economy().unwrap();
//! assert_eq!((economy.used(log), economy.made(plank)), (3, 6));
//! assert_eq!(economy.workplace(mill).unwrap().standstill(), Some(Standstill::TargetMet));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The rules.
mod assign;
mod building;
mod crafting;
mod hauling;
mod targets;
mod workplace;
// What goes in.
mod build;
mod job;
mod key;
mod obey;
mod plan;
mod recipe;
// What comes out.
mod check;
mod explain;
mod view;
// What is derived, for speed.
mod postings;
mod tally;
// Where it joins the core.
mod seams;

pub use build::{Flaw, SiteSpec, StoreSpec};
#[doc(hidden)]
pub use check::Invariant;
pub use explain::{Reason, Standstill};
pub use hauling::Haul;
pub use job::{Jobs, Trade};
pub use key::Key;
pub use plan::{Outcome, Plan, PlanId, PlanSpec};
pub use recipe::{Goods, Recipe, RecipeId};
pub use view::{Economy, PlannedStock, Workplace};
pub use workplace::StoreKey;
#[doc(hidden)]
pub use workplace::StoreSettings;

use self::{
    job::{Duty, Worker},
    plan::PlannedShelf,
    postings::{Entry, Lists},
    tally::{AgentTally, ShelfTally, StoreTally},
    targets::{Holdings, Targets},
    workplace::WorkplaceState,
};
use super::extension;
use crate::{
    AgentId, Faction, ItemId, NodeId, Num, Point, StoreId, TicketId, Value,
    goods::Reservation,
    index::{Halves, MaybeAgent},
    schema::{commands, events},
    wire::blank,
};

extension! {
    Economy "economy", number 1, version 1;
    rules by seams::EconomyRules;
    columns by economy_columns, economy_mut;

    /// Room for an economy in a fixed storage. The first four sizes are those of its
    /// [`Heapless`](crate::Heapless).
    pub struct EconomyStorage<AGENTS, STORES, ITEMS, JOBS, RECIPES, PLANS>;

    tables {
        RECIPES "recipes" at most 255,
        PLANS "plans" at most 255,
    }
    state {
        b"ECON" {
            sites_placed: u32 [ONE, ONE],
            work_radius: Option<Num> [ONE, ONE],
            recipes: Recipe [RECIPES, ONE],
            plans: Plan [PLANS, ONE],
            planned_shelves: PlannedShelf [PLANS, ITEMS],
            duties: Duty [JOBS, ONE],
            targets: Targets [ITEMS, ONE],
            made: u64 [ITEMS, ONE],
            used: u64 [ITEMS, ONE],
            workplace: WorkplaceState [STORES, ONE],
            // `None` for the default.
            want: Option<u32> [STORES, ITEMS],
            worker: Worker [AGENTS, ONE],
            room: Option<Reservation> [AGENTS, ONE],
        }
    }
    derived {
        nodes_set_aside: u32 [ONE, ONE],
        holdings: Holdings [ITEMS, ONE],
        agent_tally: AgentTally [AGENTS, ONE],
        store_tally: StoreTally [STORES, ONE],
        shelf_tally: ShelfTally [STORES, ITEMS],
        // Whether the store must be visited after the jobs stage.
        is_due: bool [STORES, ONE],
        item_lists: Lists [STORES, ITEMS],
        recipe_list: Entry [STORES, RECIPES],
        plan_list: Entry [STORES, PLANS],
        links: Halves [AGENTS, ONE],
        tops: MaybeAgent [STORES, ONE],
    }
    tickets { room, links, tops }
    answers crate::goods::Workplaces, by workplaces;
}

commands! {
    /// A change to the economy.
    pub enum Command {
        /// Places a building site. A player's is of that player's faction.
        1 Build "build" by Player { plan: PlanId, at: Point, faction: Option<Faction> = None }
        /// Gives up a building site. Porters clear it, and it goes when it is empty.
        2 Cancel "cancel" by Player { store: StoreId }
        /// Sets how many units of an item porters bring to a store.
        3 SetWant "set-want" by Player { store: StoreId, item: ItemId, amount: u32 }
        /// Sets a store's priority or its workers, or with no value the default again.
        4 SetStore "set-store" by Player { store: StoreId, key: StoreKey, value: Value }
        /// Sets how much of an item is enough, or with no amount ends that. A player sets it for its
        /// faction, and the admin for all.
        5 SetTarget "set-target" by Player { item: ItemId, amount: Option<u32> = None }
        /// Gives an agent up to four jobs, best first.
        6 SetJobs "set-jobs" by Player { agent: AgentId, jobs: Jobs }
        /// Gives a store a recipe, which makes it a workshop. It must have the capacity for that.
        7 AddRecipe "add-recipe" by Admin { store: StoreId, recipe: RecipeId }
    }
}

blank!(Command = Command::Cancel { store: StoreId::DANGLING });

events! {
    /// What happens at workshops and building sites, and to porters.
    pub enum Event {
        /// An agent began a batch, whose inputs are used.
        BatchBegan "batch-began" { agent: AgentId, store: StoreId, recipe: RecipeId }
        /// A batch is done, and its outputs are in the workshop.
        BatchMade "batch-made" { store: StoreId, recipe: RecipeId }
        /// A porter took `amount` units from `store`.
        PickedUp "picked-up" { agent: AgentId, ticket: TicketId, item: ItemId, amount: u32, store: StoreId }
        /// A building site was placed.
        SitePlaced "site-placed" { store: StoreId, plan: PlanId }
        /// A building site is done. It is now its plan's store, or else is removed next, and may have
        /// left a `node`.
        SiteFinished "site-finished" { store: StoreId, plan: PlanId, node: Option<NodeId> }
        /// A building site was given up.
        SiteCancelled "site-cancelled" { store: StoreId, plan: PlanId }
    }
}
