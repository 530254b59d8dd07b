//! Pockets and equipment. An item keeps one pocket, for its loose units and its equipped one.

use crate::{
    ItemId, Refusal, Table,
    state::{Access, Pocket, Sim, State},
    wire::Blank,
};

impl Pocket {
    pub(crate) fn units(self) -> u64 {
        u64::from(self.count) + u64::from(self.is_equipped)
    }
}

impl<A: Access> State<A> {
    fn pocket_of(&self, agent: usize, item: Option<ItemId>) -> Option<usize> {
        self.pocket_cells(agent).find(|&cell| self.pockets[cell].item == item)
    }

    /// The pocket in which the agent has a loose unit of `item`.
    pub(crate) fn pocket_with(&self, agent: usize, item: ItemId) -> Result<usize, Refusal> {
        self.known_item(item)?;
        let cell = self.pocket_of(agent, Some(item));
        cell.filter(|&cell| self.pockets[cell].count > 0).ok_or(Refusal::HasNone)
    }
}

impl Sim<'_> {
    /// All or nothing. The caller books the units.
    pub(crate) fn put_in_pocket(
        &mut self,
        agent: usize,
        item: ItemId,
        units: u32,
    ) -> Result<(), Refusal> {
        self.known_item(item)?;
        if units == 0 {
            return Ok(());
        }
        let cell = self.pocket_of(agent, Some(item)).or_else(|| self.pocket_of(agent, None));
        let pocket = &mut self.pockets[cell.ok_or(Refusal::Full(Table::Pockets))?];
        if pocket.units() + u64::from(units) > u64::from(u32::MAX) {
            return Err(Refusal::NoRoom);
        }
        *pocket = Pocket { item: Some(item), count: pocket.count + units, ..*pocket };
        Ok(())
    }

    /// Eats a loose unit of `item`, if the agent has one.
    pub(crate) fn eat_from_pocket(&mut self, agent: usize, item: ItemId) {
        let Ok(cell) = self.pocket_with(agent, item) else { return };
        let pocket = &mut self.pockets[cell];
        pocket.count -= 1;
        if pocket.units() == 0 {
            *pocket = Pocket::BLANK;
        }
        self.eat(agent, item, None);
    }

    pub(crate) fn set_equipped(
        &mut self,
        agent: usize,
        item: ItemId,
        is_equipped: bool,
    ) -> Result<(), Refusal> {
        self.known_item(item)?.equip.ok_or(Refusal::NotEquipment)?;
        let cell = self.pocket_of(agent, Some(item)).ok_or(Refusal::HasNone)?;
        let (pocket, before) = (self.pockets[cell], self.buff_set(agent));
        let count = (pocket.units() - u64::from(is_equipped)) as u32;
        self.pockets[cell] = Pocket { is_equipped, count, ..pocket };
        self.buffs_changed(agent, before);
        Ok(())
    }
}
