//! Opening files with a game's logic at hand.

use std::{fmt, path::Path};

use thorp_core::{
    AnyPolicy, BuildError, Builder, Capacity, Game, Heap, HeapWorld, LoadError, OutOfMemory,
    Policy, PolicyId, Snapshot, Standard, View,
};

use super::State;
use crate::{
    MapFiles, Override, Replay, ReplayError, Run, SaveError, Scenario, ScenarioError,
    scenario::{GameTable, Options},
    text::quoted,
};

/// Opens scenarios, saves and recordings, for plain Thorp or for a [`Game`].
///
/// A [`Run`] that it gives has the game in it. So a [`Timeline`](crate::Timeline), a network game or a
/// recorder that takes the run needs nothing more.
///
/// A scenario's `[game]` table is read into the game's type, and is its state at the start. There, ids go
/// by their names, and numbers, rates, durations and places are written as in the rest of the file.
///
/// ```
/// use thorp_core::*;
/// use thorp_tools::Loader;
///
/// #[derive(Clone, serde::Serialize, serde::Deserialize)]
/// struct Nursery {
///     kind: KindId,
///     every: Ticks,
/// }
///
/// impl Game for Nursery {
///     const NAME: &str = "nursery";
///     type Policy = Standard;
///
///     fn on_tick(&mut self, turn: &mut Turn<'_>) {
///         if turn.world().tick().0 % u64::from(self.every.0) == 0 {
///             let (kind, at) = (self.kind, Point::whole(5, 5));
///             let _ = turn.apply(Command::SpawnAgent { kind, at, job: None, faction: Faction(0) });
///         }
///     }
/// }
///
/// let text = r#"
///     kinds.lamb = {}
///     game = { kind = "lamb", every = "3s" }
/// "#;
/// let mut run = Loader::of::<Nursery>().parse("farm.toml", text, &[])?.start();
/// (0..100).for_each(|_| run.step(&mut ()));
/// assert_eq!(run.world().view().agents().count(), 3);
/// # Ok::<(), thorp_tools::ScenarioError>(())
/// ```
#[derive(Clone, Copy, Default)]
#[must_use]
pub struct Loader {
    pub(crate) game: Option<&'static AnyGame>,
    is_for_reading: bool,
}

/// Starts a game in a world that is being built.
pub(crate) type Start = Box<dyn FnOnce(&mut Builder<'_, Heap>) -> Result<(), BuildError>>;

/// A [`Game`] as plain functions, so that the tools are compiled once.
pub(crate) struct AnyGame {
    pub(crate) name: &'static str,
    pub(crate) state_bytes: u32,
    policy: PolicyId,
    pub(crate) world: fn(Capacity) -> Result<HeapWorld, OutOfMemory>,
    pub(crate) read_table: fn(GameTable<'_>) -> Result<Start, ScenarioError>,
    pub(super) read_bytes: fn(&[u8]) -> Result<Start, String>,
    /// The state of a world, as this version of the game writes it.
    rewrite: fn(&View<'_>) -> Option<Vec<u8>>,
}

fn start<G: Game>(game: G) -> Start {
    Box::new(move |build| build.game(&game))
}

impl Loader {
    /// For worlds with no game, under the standard policy.
    pub const fn new() -> Self {
        Self { game: None, is_for_reading: false }
    }

    /// For the game `G`. A save or a recording of a world with no game opens too, and stays one.
    pub const fn of<G: Game>() -> Self {
        let game = const {
            &AnyGame {
                name: G::NAME,
                state_bytes: G::STATE_BYTES,
                policy: G::Policy::ID,
                world: HeapWorld::with_game::<G>,
                read_table: |table| table.read::<G>().map(start),
                read_bytes: |bytes| {
                    minicbor_serde::from_slice::<G>(bytes).map(start).map_err(|it| it.to_string())
                },
                rewrite: |world| minicbor_serde::to_vec(world.game::<G>()?).ok(),
            }
        };
        Self { game: Some(game), is_for_reading: false }
    }

    /// Also opens the saves and recordings of any other game or policy. Their runs can be read and compared, but
    /// stand still; [`Self::why_read_only`] tells them apart.
    pub const fn for_reading(self) -> Self {
        Self { is_for_reading: true, ..self }
    }

    /// The [`Game::NAME`] of its game.
    pub fn game_name(&self) -> Option<&'static str> {
        self.game.map(|game| game.name)
    }

    /// [`Scenario::open`], for its game.
    pub fn open_scenario(
        &self,
        path: impl AsRef<Path>,
        overrides: &[Override],
    ) -> Result<Scenario, ScenarioError> {
        let path = path.as_ref();
        self.parse(&path.to_string_lossy(), &Scenario::text_of(path)?, overrides)
    }

    /// [`Scenario::parse_with`], for its game.
    pub fn parse(
        &self,
        file: &str,
        text: &str,
        overrides: &[Override],
    ) -> Result<Scenario, ScenarioError> {
        Scenario::read_text(file, text, overrides, &MapFiles::default(), Options::new(*self))
    }

    /// [`Run::from_save`], for its game. A save from an earlier version of the game loads as long as none of its
    /// state is lost; [`Self::carry_over`] takes it further.
    pub fn load(&self, save: &[u8]) -> Result<Run, SaveError> {
        Run::from_keyframe(save, None, *self)
    }

    /// [`Replay::open`], for its game.
    pub fn replay<'a>(&self, recording: &'a [u8]) -> Result<Replay<'a>, ReplayError> {
        Replay::in_bytes(recording, *self)
    }

    /// Why a run that it has opened [for reading](Self::for_reading) cannot be stepped, if that is so.
    pub fn why_read_only(&self, run: &Run) -> Option<String> {
        let world = run.world().view();
        run.is_read_only().then(|| match world.game_name() {
            Some(name) if Some(name) == self.game_name() => {
                format!("it is from another version of the game {}; `carry` takes a save over into this one", quoted(name))
            }
            Some(name) => format!("it is part of the game {}, and only that game's own program can step it", quoted(name)),
            None => format!("it ran under the policy {}, and only a program with that can step it", world.policy().0),
        })
    }

    pub(crate) fn world_of(&self, snapshot: &Snapshot<'_>) -> Result<HeapWorld, SaveError> {
        match self.world_to_step(snapshot) {
            Err(
                SaveError::Snapshot(LoadError::OtherGame | LoadError::OtherPolicy(_))
                | SaveError::GameState,
            ) if self.is_for_reading => read_only(snapshot),
            world => world,
        }
    }

    fn world_to_step(&self, snapshot: &Snapshot<'_>) -> Result<HeapWorld, SaveError> {
        let is_own = |game: &&AnyGame| match snapshot.game_name() {
            Some(name) => name == game.name,
            None => snapshot.policy() == game.policy && game.policy != Standard::ID,
        };
        let (game, capacity) = (self.game.filter(is_own), snapshot.capacity_needed());
        let mut world =
            game.map_or(HeapWorld::with_capacity as fn(_) -> _, |game| game.world)(capacity)?;
        match world.load_snapshot(snapshot) {
            // What is sound without its game is unsound only in the game's state.
            Err(LoadError::Impossible(_)) if game.is_some() && read_only(snapshot).is_ok() => {
                Err(SaveError::GameState)
            }
            Err(error) => Err(error.into()),
            Ok(()) if game.is_some_and(|game| game.loses_state_of(&world.view())) => {
                Err(SaveError::GameState)
            }
            Ok(()) => Ok(world),
        }
    }
}

fn read_only(snapshot: &Snapshot<'_>) -> Result<HeapWorld, SaveError> {
    let mut world =
        HeapWorld::with_policy(snapshot.capacity_needed(), AnyPolicy::absent(snapshot.policy()))?;
    Ok(world.load_snapshot(snapshot).map(|()| world)?)
}

impl AnyGame {
    /// `serde` passes over a field that it does not know, and the next tick would drop that in silence.
    fn loses_state_of(&self, world: &View<'_>) -> bool {
        let (rewritten, mut has_loss) = ((self.rewrite)(world).unwrap_or_default(), false);
        if let Some((saved, kept)) = State::of(world).zip(State::at_front_of(&rewritten)) {
            saved.compare(kept, "", &mut |_, [saved, _]| has_loss |= saved.is_some());
        }
        has_loss
    }
}

/// Two are the same if they open the same files.
impl PartialEq for Loader {
    fn eq(&self, other: &Self) -> bool {
        (self.game_name(), self.is_for_reading) == (other.game_name(), other.is_for_reading)
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader")
            .field("game", &self.game_name())
            .field("is_for_reading", &self.is_for_reading)
            .finish()
    }
}
