//! Recipes, and the lists of goods that they and plans are made of.

use core::{fmt, num::NonZeroU8};

use super::{Flaw, Key};
use crate::{
    BuildError, ItemId, Ticks,
    id::table_ids,
    wire::{Blank, blank, record, wire_as},
};

table_ids! {
    /// A recipe.
    RecipeId;
}

record! {
    struct Lot {
        item: ItemId,
        units: u32,
    }
}

record! {
    /// Some units each of up to four items.
    pub struct Goods {
        lots: [Option<Lot>; Goods::MOST],
    }
}

impl Goods {
    /// The most items in one list.
    pub const MOST: usize = 4;

    /// It is not checked yet.
    pub(super) fn new(goods: &[(ItemId, u32)]) -> Result<Self, Flaw> {
        let mut list = Self::BLANK;
        let lots = list.lots.get_mut(..goods.len()).ok_or(Flaw::TooManyGoods)?;
        lots.iter_mut()
            .zip(goods)
            .for_each(|(lot, &(item, units))| *lot = Some(Lot { item, units }));
        Ok(list)
    }

    /// Each item with its units, in the order in which they were given.
    pub fn iter(&self) -> impl Iterator<Item = (ItemId, u32)> + Clone + use<> {
        self.lots.into_iter().flatten().map(|lot| (lot.item, lot.units))
    }

    /// The items alone.
    pub fn items(&self) -> impl Iterator<Item = ItemId> + Clone + use<> {
        self.iter().map(|(item, _)| item)
    }

    /// The units of one item, which are 0 if it is not in the list.
    pub fn of(&self, item: ItemId) -> u32 {
        self.lots.iter().flatten().find(|lot| lot.item == item).map_or(0, |lot| lot.units)
    }

    /// For a world with so many `items`.
    pub(super) fn check(&self, items: usize) -> Result<(), BuildError> {
        self.iter().enumerate().try_for_each(|(nth, (item, units))| {
            if item.index() >= items {
                Err(crate::Refusal::UnknownItem.into())
            } else if self.items().take(nth).any(|earlier| earlier == item) {
                Err(BuildError::Repeated)
            } else if units == 0 {
                Err(Flaw::ZeroUnits.into())
            } else {
                Ok(())
            }
        })
    }
}

record! {
    /// What one batch at a workshop uses, makes and takes.
    pub struct Recipe {
        pub(super) inputs: Goods,
        pub(super) outputs: Goods,
        pub(super) time: Ticks,
    }
}

impl Recipe {
    /// What a batch uses when it starts. It may be nothing.
    pub const fn inputs(&self) -> &Goods {
        &self.inputs
    }

    /// What a batch makes when it ends.
    pub const fn outputs(&self) -> &Goods {
        &self.outputs
    }

    /// The work of a batch, for one fresh agent whose productivity is 1.
    pub const fn time(&self) -> Ticks {
        self.time
    }

    /// The first item of which a workshop with these capacities could not hold a batch's worth.
    pub(super) fn item_beyond(&self, capacity: impl Fn(ItemId) -> u32) -> Option<ItemId> {
        let mut all = self.inputs.iter().chain(self.outputs.iter());
        all.find(|&(item, units)| units > capacity(item)).map(|(item, _)| item)
    }

    pub(super) fn check(&self, items: usize) -> Result<(), BuildError> {
        self.inputs.check(items)?;
        self.outputs.check(items)?;
        self.outputs.items().next().ok_or(Flaw::NoOutput)?;
        Ok(Key::TIME.check(self.time.into()).map_err(Flaw::Time)?)
    }
}
