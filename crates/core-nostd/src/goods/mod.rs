//! Where goods lie, grow and go: nodes, stores, claims and the ledger.

mod claims;
mod nodes;
mod reservations;
mod stores;
mod workplaces;

pub(crate) use reservations::{Reservation, Share};
pub(crate) use workplaces::{Change, Workplaces};

use crate::{EventKind, ItemId, Ledger, Thing, state::Sim};

impl Sim<'_> {
    /// Adds to one column of an item's ledger. Sums wrap, which keeps them balanced for ever.
    pub(crate) fn book_goods(
        &mut self,
        item: ItemId,
        units: u32,
        column: fn(&mut Ledger) -> &mut u64,
    ) {
        let sum = column(&mut self.ledger[item.index()]);
        *sum = sum.wrapping_add(units.into());
    }

    /// Books units that `thing` no longer has as lost.
    pub(crate) fn lose_goods(&mut self, thing: Thing, item: ItemId, amount: u32) {
        if amount > 0 {
            self.book_goods(item, amount, |ledger| &mut ledger.lost);
            self.emit(EventKind::GoodsLost { thing, item, amount });
        }
    }
}
