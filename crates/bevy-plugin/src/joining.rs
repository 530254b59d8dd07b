//! Joining an open game, which gives the world to start with.

use bevy_ecs::prelude::*;
use bevy_time::{Real, Time};
use thorp_tools::net::{Joining, Progress};

use crate::{Start, ThorpProblem};

/// While this resource is there, the plugin joins a game. It then removes it, and starts that game in place of
/// the one before, or writes a [`ThorpProblem`]. Insert it to join, and remove it to give up.
#[derive(Resource, Debug)]
pub struct ThorpJoining(Joining);

impl ThorpJoining {
    /// How far it has come, for a loading screen.
    pub fn progress(&self) -> Progress {
        self.0.progress()
    }
}

impl From<Joining> for ThorpJoining {
    fn from(joining: Joining) -> Self {
        Self(joining)
    }
}

pub(crate) fn join(
    mut joining: ResMut<ThorpJoining>,
    time: Res<Time<Real>>,
    mut commands: Commands,
    mut problems: MessageWriter<ThorpProblem>,
) {
    match joining.0.update(time.delta()) {
        Ok(None) => return,
        Ok(Some(peer)) => commands.queue(Start::from(peer)),
        Err(error) => {
            _ = problems.write(ThorpProblem::logged(format_args!("cannot join: {error}")))
        }
    }
    commands.remove_resource::<ThorpJoining>();
}
