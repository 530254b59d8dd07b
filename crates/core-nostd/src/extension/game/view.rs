//! Reading what a game adds.

use super::{Fault, LAYOUT, Name};
use crate::{
    Snapshot, View,
    state::{Access, State},
};

impl<A: Access> State<A> {
    pub(crate) fn game_name(&self) -> Option<&str> {
        self.game_columns()?.name.first()?.text()
    }

    /// Whether it has a [`Self::game_name`]. This is quicker, for a policy that asks for each agent.
    #[cfg(feature = "game")]
    pub(crate) fn has_game(&self) -> bool {
        self.game_columns().is_some_and(|it| it.name[0] != crate::wire::Blank::BLANK)
    }

    pub(crate) fn store_word(&self, store: usize) -> u32 {
        self.game_columns().map_or(0, |columns| columns.word[store])
    }
}

impl View<'_> {
    /// The `Game::NAME` of the game that it is part of.
    pub fn game_name(&self) -> Option<&str> {
        self.state.game_name()
    }

    /// That game's state for a program that lacks its type: one value in CBOR, and then zeros.
    pub fn game_bytes(&self) -> Option<&[u8]> {
        self.game_name().and(self.state.game_columns()).map(|columns| columns.state)
    }

    /// The first limit that its game has passed.
    pub fn game_fault(&self) -> Option<Fault> {
        *self.state.game_columns()?.fault.first()?
    }
}

impl<'a> Snapshot<'a> {
    /// The `Game::NAME` of the game that its world is part of.
    pub fn game_name(&self) -> Option<&'a str> {
        let (_, bytes) = self.state_sections().find(|&(tag, _)| tag == LAYOUT.sections[0].tag)?;
        Name::at_front_of(bytes)
    }
}
