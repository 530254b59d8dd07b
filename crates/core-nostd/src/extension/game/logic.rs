//! What a game implements, and what it is given.

use serde::{Serialize, de::DeserializeOwned};

use super::play::{Deed, Stage};
use crate::{Command, Event, Issuer, Policy, Refusal, Sink, Thing, View};

/// A game's own state, with the logic that changes it and the policy that reads it.
///
/// The state is part of its world. So it is saved, hashed, copied, rewound and compared with that, and
/// the logic runs again wherever a tick is played again.
///
/// The logic must depend on the state and its arguments alone, and keep clear of floats and of hash maps,
/// whose order differs between machines. Only what `serde` writes is kept from one call to the next.
///
/// ```
/// use thorp_core::{extension::Extended, game::LogicStorage, *};
///
/// /// The shrine gets a coin each ten ticks, and a player may spend one.
/// #[derive(Clone, serde::Serialize, serde::Deserialize)]
/// struct Shrine {
///     coins: u32,
/// }
///
/// impl Game for Shrine {
///     const NAME: &str = "shrine";
///     const STATE_BYTES: u32 = 16;
///     const MOST_EVENTS: usize = 8;
///     type Policy = Standard;
///
///     fn on_tick(&mut self, turn: &mut Turn<'_>) {
///         self.coins += u32::from(turn.world().tick().0 % 10 == 0);
///     }
///
///     fn on_event(&mut self, event: Event, _: &mut Turn<'_>) {
///         if let EventKind::Custom { tag: 1, .. } = event.kind {
///             self.coins = self.coins.saturating_sub(1);
///         }
///     }
/// }
///
/// // With no allocator: room for 1 store, 16 bytes of state and 8 events.
/// let mut world = World::<Extended<Heapless<8, 4, 1>, LogicStorage<Shrine, 1, 16, 8>>>::extended();
/// world.build(Setup::new(TickRate::new(10), Limits::new(8, 4, 1)))?.game(&Shrine { coins: 0 })?;
///
/// (0..30).for_each(|_| world.step(&mut ()));
/// world.apply(Issuer::Player(0), Command::Custom { tag: 1, value: 0 }, &mut ())?;
/// assert_eq!(world.view().game::<Shrine>().unwrap().coins, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Game: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Goes into snapshots, so that no other program steps its worlds. It has 1 to 32 bytes.
    const NAME: &'static str;

    /// The room for the state, in CBOR and with the names of its fields. All of it is saved and hashed. A
    /// state that outgrows it is a [`Fault`](super::Fault).
    const STATE_BYTES: u32 = 4096;

    /// The most events that can wait for [`Self::on_event`]; more are a [`Fault`](super::Fault). Only a
    /// fixed storage needs a limit.
    const MOST_EVENTS: usize = usize::MAX;

    /// [`Standard`](crate::Standard), or a policy of its own, which may be `Self`. That reads the state by
    /// [`View::game`].
    type Policy: Policy;

    /// Runs at the end of each step, after the step's events.
    fn on_tick(&mut self, turn: &mut Turn<'_>) {
        let _ = turn;
    }

    /// Is shown each event in order, once the step or the command that gave it is over. A player's
    /// [`Command::Custom`] comes as [`EventKind::Custom`](crate::EventKind::Custom), and the events of the
    /// game's own commands come too. A refused command changes nothing, so it is not shown.
    fn on_event(&mut self, event: Event, turn: &mut Turn<'_>) {
        let _ = (event, turn);
    }
}

/// The world, while a [`Game`]'s logic runs.
pub struct Turn<'a> {
    pub(super) stage: &'a mut dyn Stage,
    pub(super) events: &'a mut dyn Sink,
}

impl Turn<'_> {
    /// The world as it stands now.
    pub fn world(&self) -> View<'_> {
        self.stage.view()
    }

    /// Carries out a command at once, as the admin. A spawn gives the new id.
    pub fn apply(&mut self, command: impl Into<Command>) -> Result<Option<Thing>, Refusal> {
        self.apply_as(Issuer::Admin, command)
    }

    /// [`Self::apply`], with the rights of a player.
    pub fn apply_as(
        &mut self,
        issuer: Issuer,
        command: impl Into<Command>,
    ) -> Result<Option<Thing>, Refusal> {
        self.stage.perform(Deed::Command(issuer, command.into()), self.events)
    }
}
