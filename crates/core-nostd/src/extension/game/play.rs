//! Running a game's logic after each step and command, and keeping what it makes of its state.

use super::{Fault, Game, Turn};
use crate::{Command, Event, EventKind, Issuer, Refusal, Sink, Thing, View, state::Sim};

/// What changes a world.
#[derive(Clone, Copy)]
pub(crate) enum Deed {
    Command(Issuer, Command),
    Step,
    #[cfg(feature = "plain-scan")]
    StepByPlainScan,
}

pub(super) type Outcome = Result<Option<Thing>, Refusal>;

/// A world without its game's logic, whatever its storage.
pub(crate) trait Stage {
    fn view(&self) -> View<'_>;
    fn perform(&mut self, deed: Deed, events: &mut dyn Sink) -> Outcome;
    fn edit(&mut self, edit: &mut dyn FnMut(&mut Sim<'_>));
}

/// Where events wait for the logic.
pub(super) trait Queue: Default {
    fn len(&self) -> usize;
    fn add(&mut self, event: Event);
    fn take(&mut self) -> Option<Event>;
}

impl<const N: usize> Queue for heapless::Deque<Event, N> {
    fn len(&self) -> usize {
        self.len()
    }

    fn add(&mut self, event: Event) {
        // Its storage has room for the game's limit.
        let _ = self.push_back(event);
    }

    fn take(&mut self) -> Option<Event> {
        self.pop_front()
    }
}

#[cfg(feature = "alloc")]
impl Queue for alloc::collections::VecDeque<Event> {
    fn len(&self) -> usize {
        self.len()
    }

    fn add(&mut self, event: Event) {
        self.push_back(event);
    }

    fn take(&mut self) -> Option<Event> {
        self.pop_front()
    }
}

/// Passes each event on to the host, and keeps it for the game.
struct Inbox<'a, Q> {
    host: &'a mut dyn Sink,
    waiting: Q,
    most: usize,
    has_overflowed: bool,
}

impl<Q: Queue> Sink for Inbox<'_, Q> {
    fn push(&mut self, event: Event) {
        self.host.push(event);
        match event.kind {
            EventKind::CommandRejected { .. } => {}
            _ if self.waiting.len() == self.most => self.has_overflowed = true,
            _ => self.waiting.add(event),
        }
    }
}

impl<Q: Queue> Inbox<'_, Q> {
    fn deliver(&mut self, game: &mut impl Game, stage: &mut dyn Stage) {
        while let Some(event) = self.waiting.take() {
            game.on_event(event, &mut Turn { stage, events: self });
        }
    }
}

/// Does the deed, and lets the game answer it. No event is left waiting, so a world can be saved between
/// any two calls.
pub(super) fn play<G: Game, Q: Queue>(
    stage: &mut dyn Stage,
    deed: Deed,
    host: &mut dyn Sink,
) -> Outcome {
    let mut inbox =
        Inbox { host, waiting: Q::default(), most: G::MOST_EVENTS, has_overflowed: false };
    let outcome = stage.perform(deed, &mut inbox)?;
    let Some(mut game) = stage.view().game::<G>().cloned() else { return Ok(outcome) };

    inbox.deliver(&mut game, stage);
    if !matches!(deed, Deed::Command(..)) {
        game.on_tick(&mut Turn { stage, events: &mut inbox });
        inbox.deliver(&mut game, stage);
    }
    stage.edit(&mut |sim| {
        let is_kept = sim.keep_game(&game);
        let fault =
            (!is_kept).then_some(Fault::State).or(inbox.has_overflowed.then_some(Fault::Events));
        sim.game_mut()
            .into_iter()
            .for_each(|columns| columns.fault[0] = columns.fault[0].or(fault));
    });
    Ok(outcome)
}

impl Sim<'_> {
    /// Makes `game` the state, unless it does not fit or cannot be read back. The logic and the policy are
    /// given what was read back, so they know nothing that a save lacks.
    pub(super) fn keep_game<G: Game>(&mut self, game: &G) -> bool {
        let Some((hosted, holder)) = self.extensions.game_mut() else { return false };
        let Some(columns) = super::hosting::columns_of(holder) else { return false };
        let is_kept = encode(game, columns.state) && hosted.decode(columns.state);
        if !is_kept {
            columns.state.fill(0);
            let old = hosted.state().and_then(|old| old.downcast_ref::<G>());
            old.map(|old| encode(old, columns.state));
        }
        is_kept
    }
}

fn encode(game: &impl Game, room: &mut [u8]) -> bool {
    room.fill(0);
    game.serialize(&mut minicbor_serde::Serializer::new(room)).is_ok()
}
