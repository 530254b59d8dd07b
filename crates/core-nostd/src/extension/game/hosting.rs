//! A game's type in a storage: its state as a value, beside the bytes that are saved and hashed.

use core::{
    any::Any,
    marker::PhantomData,
    panic::{AssertUnwindSafe, RefUnwindSafe, UnwindSafe},
};

use super::{
    Columns, Game, GameStorage, Name,
    play::{Deed, Outcome, Queue, Stage, play},
};
use crate::{
    BuildError, Builder, Capacity, Event, Policy, Sink, Storage, View,
    extension::{AnyColumns, Extension, Holder, Holders, storage::Fixed},
    state::Unique,
};

/// A [`Game`] of any type.
pub(crate) trait Hosted: Send + Sync + UnwindSafe + RefUnwindSafe {
    fn name(&self) -> &'static str;
    fn logic(&self) -> fn(&mut dyn Stage, Deed, &mut dyn Sink) -> Outcome;
    /// That of the last world that had one.
    fn state(&self) -> Option<&dyn Any>;
    /// Takes the state from its bytes, or else says no and stays as it is.
    fn decode(&mut self, bytes: &[u8]) -> bool;
    #[cfg(feature = "alloc")]
    fn boxed(&self) -> alloc::boxed::Box<dyn Hosted>;
}

/// `Q` is where its events wait. Unlike an `Option`, the empty list is all zeros for any `G`.
struct Decoded<G, Q>(AssertUnwindSafe<heapless::Vec<G, 1>>, PhantomData<fn() -> Q>);

impl<G, Q> Decoded<G, Q> {
    const EMPTY: Self = Self(AssertUnwindSafe(heapless::Vec::new()), PhantomData);
}

impl<G: Clone, Q> Clone for Decoded<G, Q> {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(self.0.clone()), PhantomData)
    }
}

impl<G: Game, Q: Queue + 'static> Hosted for Decoded<G, Q> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn logic(&self) -> fn(&mut dyn Stage, Deed, &mut dyn Sink) -> Outcome {
        play::<G, Q>
    }

    fn state(&self) -> Option<&dyn Any> {
        Some(self.0.first()?)
    }

    fn decode(&mut self, bytes: &[u8]) -> bool {
        let state = G::deserialize(&mut minicbor_serde::Deserializer::new(bytes));
        state.map(|state| *self.0 = [state].into()).is_ok()
    }

    #[cfg(feature = "alloc")]
    fn boxed(&self) -> alloc::boxed::Box<dyn Hosted> {
        alloc::boxed::Box::new(self.clone())
    }
}

#[cfg(feature = "alloc")]
impl Clone for alloc::boxed::Box<dyn Hosted> {
    fn clone(&self) -> Self {
        self.boxed()
    }
}

pub(super) fn columns_of(holder: &mut dyn Holder) -> Option<Columns<Unique<'_>>> {
    if let AnyColumns::Game(columns) = holder.columns_mut() { Some(columns) } else { None }
}

impl dyn Holders {
    /// Brings the game's value in line with its bytes, and says whether they could be read.
    pub(crate) fn decode_game(&mut self) -> bool {
        let Some((hosted, holder)) = self.game_mut() else { return true };
        let columns =
            columns_of(holder).filter(|it| it.name.first().and_then(Name::text).is_some());
        columns.is_none_or(|columns| hosted.decode(columns.state))
    }
}

/// Room in a fixed storage for the game `G`: for so many stores as its [`Heapless`](crate::Heapless) has, and
/// for at least its [`Game::STATE_BYTES`] and [`Game::MOST_EVENTS`]. The events wait on the stack.
///
/// The world's policy must be [`Game::Policy`].
#[derive(Clone)]
pub struct LogicStorage<G, const STORES: usize, const BYTES: usize, const EVENTS: usize> {
    columns: GameStorage<STORES, BYTES>,
    game: Decoded<G, heapless::Deque<Event, EVENTS>>,
}

impl<G: Game, const STORES: usize, const BYTES: usize, const EVENTS: usize> Fixed
    for LogicStorage<G, STORES, BYTES, EVENTS>
{
    const EMPTY: Self = {
        assert!(EVENTS >= G::MOST_EVENTS, "the storage needs room for the game's MOST_EVENTS");
        Self { columns: GameStorage::EMPTY, game: Decoded::EMPTY }
    };

    fn add_to(capacity: Capacity) -> Capacity {
        GameStorage::<STORES, BYTES>::add_to(capacity)
    }
}

impl<G: Game, const STORES: usize, const BYTES: usize, const EVENTS: usize> Holders
    for LogicStorage<G, STORES, BYTES, EVENTS>
{
    fn holder(&self, extension: Extension) -> Option<&dyn Holder> {
        self.columns.holder(extension)
    }

    fn holder_mut(&mut self, extension: Extension) -> Option<&mut dyn Holder> {
        self.columns.holder_mut(extension)
    }

    fn game(&self) -> Option<&dyn Hosted> {
        Some(&self.game)
    }

    fn game_mut(&mut self) -> Option<(&mut dyn Hosted, &mut dyn Holder)> {
        Some((&mut self.game, &mut self.columns))
    }
}

#[cfg(feature = "alloc")]
impl crate::HeapWorld {
    /// An empty world with this much room, and with room for the game `G`, under its policy. Its state and
    /// its waiting events allocate as they need.
    pub fn with_game<G: Game>(capacity: Capacity) -> Result<Self, crate::OutOfMemory> {
        let room = capacity.extensions.of(Extension::Game, 0).max(G::STATE_BYTES);
        let game = Decoded::<G, alloc::collections::VecDeque<Event>>::EMPTY;
        let policy = crate::AnyPolicy::of::<G::Policy>();
        let heap = crate::Heap::new(capacity.with_game(room), Some(policy))?;
        Ok(Self::in_storage(heap.hosting(Some(game.boxed()))))
    }
}

impl<S: Storage> Builder<'_, S> {
    /// Makes the world part of a game, which starts in this state.
    pub fn game<G: Game>(&mut self, game: &G) -> Result<(), BuildError> {
        let (state, header) = (self.view().state, *self.view().state.header);
        if state.extensions.game().is_none_or(|it| it.name() != G::NAME)
            || header.policy != G::Policy::ID
        {
            return Err(BuildError::OtherGame);
        }
        self.add_game_extension(G::STATE_BYTES)?;
        if !self.edit(|sim| sim.keep_game(game)) {
            return self.grow_to(header).and(Err(BuildError::GameState));
        }
        self.edit(|sim| {
            sim.game_mut().map(|columns| columns.name[0] = const { Name::new(G::NAME) })
        });
        Ok(())
    }
}

impl<'a> View<'a> {
    /// The state of its game, if that is a `G`. While the logic runs, it is as it was before that.
    pub fn game<G: Game>(&self) -> Option<&'a G> {
        self.state.has_game().then(|| self.state.extensions.game()?.state()?.downcast_ref())?
    }
}
