//! What a game adds to a world: its own state and logic, factions that several players command, and a
//! word for each store.
//!
//! The state and the logic are one trait, `Game`, which needs the feature `game`. The rest needs only the
//! feature `extensions`, which `alloc` brings.

#[cfg(feature = "game")]
mod hosting;
#[cfg(feature = "game")]
mod logic;
mod name;
#[cfg(feature = "game")]
mod play;
mod players;
mod view;

use core::fmt;

#[cfg(feature = "game")]
pub(crate) use hosting::Hosted;
#[cfg(feature = "game")]
pub use hosting::LogicStorage;
#[cfg(feature = "game")]
pub use logic::{Game, Turn};
#[cfg(feature = "game")]
pub(crate) use play::{Deed, Stage};

use self::{name::Name, players::Players};
use super::{Behaviour, Extension, ExtensionCommand, ExtensionKey, Reader, extension};
use crate::{
    BuildError, Builder, Capacity, Refusal, Setup, Storage, StoreId, Thing, Violation,
    state::Sim,
    wire::{named_enum, plain_data},
};

/// The most room that a game's state can have: 16 MiB.
pub const MOST_STATE_BYTES: u32 = 16 << 20;

extension! {
    Game "game", number 3, version 1;
    rules by GameRules;
    columns by game_columns, game_mut;

    /// Room in a fixed storage for co-op and for the words of so many stores, as its
    /// [`Heapless`](crate::Heapless) has. A `Game` needs a `LogicStorage` in its place, which sets `BYTES`.
    pub struct GameStorage<STORES, BYTES = 0>;

    tables {
        BYTES "bytes of a game's state" at most MOST_STATE_BYTES,
    }
    state {
        b"GAME" {
            // It comes first, so that a snapshot can tell it before it is loaded.
            name: Name [ONE, ONE],
            fault: Option<Fault> [ONE, ONE],
            players: Players [ONE, ONE],
            word: u32 [STORES, ONE],
            // One value in CBOR, and then zeros.
            state: u8 [BYTES, ONE],
        }
    }
    derived {}
}

named_enum! {
    /// A limit that a game has passed. It is a mistake in the game, and happens on every machine alike.
    pub enum Fault {
        /// Its state outgrew `Game::STATE_BYTES`, or could not be read back, and stayed as it was before.
        State = "its state outgrew STATE_BYTES or could not be read back, and a change to it was lost",
        /// More than `Game::MOST_EVENTS` waited for it, and it was not shown the rest.
        Events = "more than MOST_EVENTS waited for it, and it missed some",
    }
}

plain_data! {
    /// It has no reasons of its own, since it changes no decision.
    #[derive(Hash)]
    #[non_exhaustive]
    pub enum Reason {}

    /// What is true of every world with this extension. It prints how it is broken.
    #[non_exhaustive]
    #[doc(hidden)]
    pub enum Invariant {
        /// The game can read its state.
        State,
        /// Only a store that is there has a word.
        Word,
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl fmt::Display for Invariant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::State => {
                "the game cannot read its state, which may be from another version of it"
            }
            Self::Word => "a store that is not there has a word",
        })
    }
}

struct GameRules;

impl Behaviour for GameRules {
    type Command = ExtensionCommand;
    type Key = ExtensionKey;

    #[cfg(feature = "game")]
    fn derive(sim: &mut Sim<'_>) -> Result<(), Violation> {
        let is_read = sim.extensions.decode_game();
        is_read.then_some(()).ok_or(Violation::in_extension(Invariant::State, None))
    }

    fn check(state: &Reader<'_>) -> Result<(), Violation> {
        let words = state.game_columns().map_or(&[][..], |columns| columns.word);
        let is_sound =
            words.iter().zip(state.stores).all(|(&word, store)| word == 0 || store.is_present);
        is_sound.then_some(()).ok_or(Violation::in_extension(Invariant::Word, None))
    }
}

impl Sim<'_> {
    pub(crate) fn set_store_word(&mut self, store: StoreId, word: u32) -> Result<(), Refusal> {
        let store = self.store_slot(store);
        self.game_mut().ok_or(Refusal::WrongTarget)?.word[store?] = word;
        Ok(())
    }
}

impl Capacity {
    /// With room for the extension `game`, and for so many bytes of a game's state.
    pub const fn with_game(mut self, state_bytes: u32) -> Self {
        self.extensions = self.extensions.with(Extension::Game, &[state_bytes]);
        self
    }
}

impl Setup {
    /// With the extension `game`, so that stores have words. The builder adds it by itself when it is
    /// given a game, players for a faction, or the word of a store.
    pub const fn with_game(mut self) -> Self {
        self.extensions = self.extensions.with(Extension::Game, &[]);
        self
    }
}

impl<S: Storage> Builder<'_, S> {
    /// Sets the host's word of a thing.
    pub fn word(&mut self, thing: impl Into<Thing>, word: u32) -> Result<(), BuildError> {
        let thing = thing.into();
        if let Thing::Store(store) = thing {
            self.view().state.store_slot(store)?;
            self.add_game_extension(0)?;
        }
        Ok(self.edit(|sim| sim.set_word(thing, word))?)
    }

    /// With at least so much room for a state.
    fn add_game_extension(&mut self, state_bytes: u32) -> Result<(), BuildError> {
        let mut header = *self.view().state.header;
        let room = header.extensions.of(Extension::Game, 0).max(state_bytes);
        header.extensions = header.extensions.with(Extension::Game, &[room]);
        self.grow_to(header)
    }
}
