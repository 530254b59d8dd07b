//! What goes in, and what comes out.

use std::fmt::{self, Display};

use bevy_ecs::prelude::*;
use thorp_core::{Command, Event, Issuer};

/// A command for the world. Each happens once, in the order of writing: at once in a local game, and after
/// the delay in a network game. A refusal comes back as a [`ThorpEvent`].
///
/// In a local game that has been rewound, it starts another course of events from there.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThorpCommand {
    pub(crate) issuer: Option<Issuer>,
    pub(crate) command: Command,
}

impl ThorpCommand {
    /// From this machine's [player](crate::Thorp::player).
    pub fn new(command: impl Into<Command>) -> Self {
        Self { issuer: None, command: command.into() }
    }

    /// From the admin, or from one of several players at this machine. In a network game only the host may be
    /// the admin, and nobody may be another player.
    pub fn by(issuer: Issuer, command: impl Into<Command>) -> Self {
        Self { issuer: Some(issuer), command: command.into() }
    }
}

/// Something that has happened for good. It comes once: never from a prediction, and not again when a tick
/// is played again after a rewind.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThorpEvent(pub Event);

/// Another world has been started, loaded or reloaded. All entities of the one before are gone.
#[derive(Message, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ThorpStarted;

/// What the user should be told, such as a scenario's mistake, a command that was not sent, or a desync. It
/// prints as a phrase, whose wording may change. One that comes as a message is logged too.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub struct ThorpProblem(pub(crate) String);

impl ThorpProblem {
    pub(crate) fn logged(problem: impl Display) -> Self {
        tracing::error!("{problem}");
        Self(problem.to_string())
    }
}

impl Display for ThorpProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ThorpProblem {}
