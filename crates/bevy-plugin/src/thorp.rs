//! The world that is under way, and the system that steps it.

use std::{
    any::Any,
    io::{self, Write},
    time::Duration,
};

use bevy_ecs::prelude::*;
use bevy_time::{Real, Time, Virtual};
use thorp_core::{Game, Issuer, Tick, View};
use thorp_tools::{
    Names, Run, RunRecorder,
    net::{NotSent, Peer, State},
};

use crate::{Driver, Elapsed, ThorpCommand, ThorpEvent, ThorpProblem};

const KEYFRAME_SECONDS: u32 = 60;

type Recorder = RunRecorder<Box<dyn Write + Send + Sync>>;

/// The world that is under way. The resource is there from the first [`Start`](crate::Start) on, and the
/// [`ThorpSystems`](crate::ThorpSystems) run only while it is.
#[derive(Resource)]
pub struct Thorp {
    driver: Box<dyn Driver>,
    recorder: Option<Recorder>,
    /// Of a local game.
    is_paused: bool,
    has_told_of_fault: bool,
    has_told_of_end: bool,
}

impl Thorp {
    pub(crate) fn new(driver: Box<dyn Driver>) -> Self {
        Self {
            driver,
            recorder: None,
            is_paused: false,
            has_told_of_fault: false,
            has_told_of_end: false,
        }
    }

    /// The run that the entities show. Under rollback it is a prediction, which the next frame may take back.
    pub fn run(&self) -> &Run {
        self.driver.run()
    }

    /// The world of [`Self::run`].
    pub fn world(&self) -> View<'_> {
        self.run().world().view()
    }

    /// The names of what is in it.
    pub fn names(&self) -> &Names {
        self.run().names()
    }

    /// The state of its game, if that is a `G`.
    pub fn game<G: Game>(&self) -> Option<&G> {
        self.world().game()
    }

    /// The run with no prediction in it, which is the one to [save](Run::save).
    pub fn confirmed(&self) -> &Run {
        self.peer().map_or(self.run(), Peer::confirmed)
    }

    /// This machine's part in a network game, which has its status.
    pub fn peer(&self) -> Option<&Peer> {
        self.driver.peer()
    }

    /// The number of this machine's player: 0 in a local game, and none for a spectator.
    pub fn player(&self) -> Option<u8> {
        self.peer().map_or(Some(0), |peer| peer.seat().player())
    }

    /// Whether it stands still after [`Self::set_paused`], which in a network game may have been another player's.
    pub fn is_paused(&self) -> bool {
        self.peer().map_or(self.is_paused, |peer| peer.status().paused_by.is_some())
    }

    /// Pauses or resumes: a local game at once, and a network game for all at one tick. Bevy's own time goes on.
    pub fn set_paused(&mut self, is_paused: bool) -> Result<(), NotSent> {
        match self.driver.peer_mut() {
            Some(peer) if is_paused => return peer.pause(),
            Some(peer) => return peer.resume(),
            None => self.is_paused = is_paused,
        }
        Ok(())
    }

    /// [`Peer::reconnect`], if this is a network game.
    pub fn reconnect(&mut self) {
        self.driver.peer_mut().into_iter().for_each(Peer::reconnect);
        self.has_told_of_end &= self.peer().is_some_and(Peer::is_over);
    }

    /// Takes a local game to an earlier tick, from which it plays on as it did until it is given a command.
    pub fn rewind_to(&mut self, tick: Tick) -> Result<(), ThorpProblem> {
        self.driver.go_to(tick).map_err(ThorpProblem)
    }

    /// Records the game from here on, for its viewer and for `verify` and `diff`. That ends with
    /// [`Self::stop_recording`], with this world, or with a command that changes its past.
    pub fn record(&mut self, out: impl Write + Send + Sync + 'static) -> io::Result<()> {
        self.stop_recording()?;
        let interval = self.world().tick_rate().seconds(KEYFRAME_SECONDS);
        self.recorder = Some(RunRecorder::start(self.confirmed(), interval, Box::new(out) as _)?);
        Ok(())
    }

    /// Writes the end of the recording, if there is one.
    pub fn stop_recording(&mut self) -> io::Result<()> {
        self.recorder.take().map_or(Ok(()), |recorder| recorder.finish(self.confirmed()).map(drop))
    }

    #[doc(hidden)]
    pub fn driver<D: Driver>(&self) -> Option<&D> {
        (&*self.driver as &dyn Any).downcast_ref()
    }

    #[doc(hidden)]
    pub fn driver_mut<D: Driver>(&mut self) -> Option<&mut D> {
        (&mut *self.driver as &mut dyn Any).downcast_mut()
    }

    pub(crate) fn tick_fraction(&self) -> f32 {
        self.driver.tick_fraction()
    }

    fn send(&mut self, ThorpCommand { issuer, command }: ThorpCommand) -> Result<(), String> {
        // A spectator's peer refuses any issuer.
        let issuer = issuer.unwrap_or(Issuer::Player(self.player().unwrap_or_default()));
        self.driver
            .send(issuer, command)
            .map_err(|why| format!("`{}` was not sent: {why}", command.name()))
    }

    fn advance(
        &mut self,
        elapsed: Elapsed,
        events: &mut Vec<thorp_core::Event>,
    ) -> Result<(), String> {
        let mut recorded = Ok(());
        self.driver.advance(elapsed, events, &mut |run| {
            if let (Some(recorder), Ok(())) = (&mut self.recorder, &recorded) {
                // So a crash loses a second at most.
                let is_due = run
                    .world()
                    .tick()
                    .0
                    .is_multiple_of(run.world().view().tick_rate().get().into());
                recorded = recorder
                    .add_step(run)
                    .and_then(|()| if is_due { recorder.flush() } else { Ok(()) });
            }
        });
        let Err(error) = recorded else { return Ok(()) };
        // It has ended already, and this only keeps what it has.
        let _ = self.stop_recording();
        Err(match error.kind() {
            io::ErrorKind::InvalidInput => {
                "the recording ends, since the past has been changed".into()
            }
            _ => format!("the recording cannot be written: {error}"),
        })
    }

    /// What has gone wrong for good, once.
    fn bad_news(&mut self) -> impl Iterator<Item = String> {
        let fault =
            self.confirmed().world().view().game_fault().filter(|_| !self.has_told_of_fault);
        let state = self.peer().filter(|_| !self.has_told_of_end).map(|peer| peer.status().state);
        let end = state.filter(|it| !it.is_on() && *it != State::Finished);
        self.has_told_of_fault |= fault.is_some();
        self.has_told_of_end |= end.is_some();
        let fault = fault.map(|fault| format!("the game has a fault: {fault}"));
        fault.into_iter().chain(end.map(|state| format!("the network game has stopped: {state}")))
    }
}

impl Drop for Thorp {
    fn drop(&mut self) {
        if let Err(error) = self.stop_recording() {
            tracing::error!("the recording cannot be written: {error}");
        }
    }
}

pub(crate) fn step(
    mut thorp: ResMut<Thorp>,
    (in_game, real): (Res<Time<Virtual>>, Res<Time<Real>>),
    mut commands: MessageReader<ThorpCommand>,
    mut events: MessageWriter<ThorpEvent>,
    mut problems: MessageWriter<ThorpProblem>,
    mut new_events: Local<Vec<thorp_core::Event>>,
) {
    let mut outcomes = Vec::from_iter(commands.read().map(|&command| thorp.send(command)));
    let in_game = if thorp.is_paused { Duration::ZERO } else { in_game.delta() };
    outcomes.push(thorp.advance(Elapsed { in_game, real: real.delta() }, &mut new_events));
    events.write_batch(new_events.drain(..).map(ThorpEvent));
    let failures = outcomes.into_iter().filter_map(Result::err);
    problems.write_batch(failures.chain(thorp.bad_news()).map(ThorpProblem::logged));
}
