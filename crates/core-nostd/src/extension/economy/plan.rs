//! Plans: what a building site needs, and what it becomes.

use core::{fmt, num::NonZeroU8};

use super::{Flaw, Goods, Key, RecipeId, StoreSpec, workplace::StoreSettings};
use crate::{
    BuildError, ItemId, NodeSpec, Rate, Refusal, Ticks,
    id::{IndexSet, table_ids},
    terrain::GroundId,
    wire::{blank, record, wire_as, wire_enum},
};

table_ids! {
    /// A plan.
    PlanId;
}

/// What a building site becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It goes, and leaves at most its ground.
    Nothing,
    /// A store with the same id; see [`Economy::planned_stocks`](super::Economy::planned_stocks).
    Store,
    /// A node of this item.
    Node(ItemId, NodeSpec),
}

blank!(Outcome = Outcome::Nothing);
wire_enum!(Outcome {
    0 => Nothing,
    1 => Store,
    2 => Node(item: ItemId, spec: NodeSpec),
});

record! {
    /// The tiles that a building site paints.
    pub(super) struct Footprint {
        pub(super) ground: GroundId,
        pub(super) size: [u16; 2],
    }
}

record! {
    /// What a plan's store has of one item.
    pub(super) struct PlannedShelf {
        pub(super) capacity: u32,
        pub(super) stock: u32,
        pub(super) upkeep: Rate,
        pub(super) want: Option<u32>,
    }
}

record! {
    /// Something that can be built.
    pub struct Plan {
        pub(super) needs: Goods,
        pub(super) time: Ticks,
        pub(super) workers: u16,
        pub(super) outcome: Outcome,
        /// These two are those of the store that it becomes.
        pub(super) recipes: IndexSet,
        pub(super) settings: StoreSettings,
        pub(super) footprint: Option<Footprint>,
    }
}

impl Plan {
    /// The most tiles along a side of what a plan paints.
    pub const LONGEST_SIDE: u16 = 64;

    /// The materials.
    pub const fn needs(&self) -> &Goods {
        &self.needs
    }

    /// The work, for one fresh agent whose productivity is 1.
    pub const fn time(&self) -> Ticks {
        self.time
    }

    /// How many may build at once, unless a site says otherwise.
    pub const fn most_workers(&self) -> u16 {
        self.workers
    }

    /// What a site becomes.
    pub const fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The recipes of the store that a site becomes.
    pub fn recipes(&self) -> impl Iterator<Item = RecipeId> + Clone + use<> {
        self.recipes.recipes()
    }

    /// The ground that is painted at the end, with its columns and rows from the site's tile on.
    pub fn ground(&self) -> Option<(GroundId, [u16; 2])> {
        self.footprint.map(|it| (it.ground, it.size))
    }

    pub(super) fn makes_a_node(&self) -> bool {
        matches!(self.outcome, Outcome::Node(..))
    }

    /// All but its store and its ground, for a world with so many `items`.
    pub(super) fn check(&self, items: usize) -> Result<(), BuildError> {
        if items == 0 {
            return Err(Flaw::NoItems.into());
        }
        self.needs.check(items)?;
        Key::TIME.check(self.time.into()).map_err(Flaw::Time)?;
        if let Outcome::Node(item, spec) = self.outcome {
            spec.check().map_err(|(key, invalid)| BuildError::Node(key, invalid))?;
            if item.index() >= items {
                return Err(Refusal::UnknownItem.into());
            }
        }
        let mut sides = self.footprint.iter().flat_map(|it| it.size);
        if sides.all(|side| (1..=Self::LONGEST_SIDE).contains(&side)) {
            Ok(())
        } else {
            Err(Flaw::Footprint.into())
        }
    }
}

/// A plan to add.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct PlanSpec<'a> {
    needs: &'a [(ItemId, u32)],
    time: Ticks,
    workers: u16,
    outcome: Outcome,
    pub(super) store: StoreSpec<'a>,
    footprint: Option<Footprint>,
}

impl<'a> PlanSpec<'a> {
    /// A plan for one worker that leaves nothing behind. It needs up to four items.
    pub const fn new(needs: &'a [(ItemId, u32)], time: Ticks) -> Self {
        Self {
            needs,
            time,
            workers: 1,
            outcome: Outcome::Nothing,
            store: StoreSpec::new(&[]),
            footprint: None,
        }
    }

    /// Sets how many may build at once.
    pub const fn workers(mut self, workers: u16) -> Self {
        self.workers = workers;
        self
    }

    /// A site becomes this store. Any stock that it starts with is booked as added.
    pub const fn store(mut self, store: StoreSpec<'a>) -> Self {
        (self.outcome, self.store) = (Outcome::Store, store);
        self
    }

    /// A site becomes this node instead, whose units are booked as added.
    pub const fn node(mut self, item: ItemId, spec: NodeSpec) -> Self {
        (self.outcome, self.store) = (Outcome::Node(item, spec), StoreSpec::new(&[]));
        self
    }

    /// With terrain: so many columns and rows, from the site's tile on, are painted at the end. The
    /// site is then reached from any open tile beside them.
    pub const fn ground(mut self, ground: GroundId, size: [u16; 2]) -> Self {
        self.footprint = Some(Footprint { ground, size });
        self
    }

    /// It is not checked yet.
    pub(super) fn to_plan(self) -> Result<Plan, Flaw> {
        let Self { time, workers, outcome, store, footprint, .. } = self;
        let (recipes, settings) = (store.recipe_set(), store.settings);
        Ok(Plan {
            needs: Goods::new(self.needs)?,
            time,
            workers,
            outcome,
            recipes,
            settings,
            footprint,
        })
    }
}
