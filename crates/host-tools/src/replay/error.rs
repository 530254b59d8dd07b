//! What can keep a recording from being played.

use std::io;

use thorp_core::{RecordingError, StateHash, Tick};

use crate::SaveError;

/// A tick at which playing a recording again does not give the hash that it stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at tick {tick} the recording has the hash {stored}, and playing it here gives {computed}")]
#[non_exhaustive]
pub struct Mismatch {
    /// When.
    pub tick: Tick,
    /// What the recording machine computed.
    pub stored: StateHash,
    /// What this one does.
    pub computed: StateHash,
}

/// Why a recording, or a tick of it, cannot be had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The core does not read it.
    #[error(transparent)]
    Recording(#[from] RecordingError),
    /// One of its keyframes does not load.
    #[error("its keyframe of tick {0} cannot be loaded: {1}")]
    Keyframe(Tick, SaveError),
    /// A keyframe is not the state whose hash is stored for its tick.
    #[error("its keyframe of tick {0} does not have the hash that it stores for that tick")]
    FalseKeyframe(Tick),
    /// It does not have the tick.
    #[error("it has only the ticks from {first} to {last}")]
    NoSuchTick {
        /// Its first tick.
        first: Tick,
        /// Its last tick.
        last: Tick,
    },
    /// The stored hashes do not confirm the way from the last keyframe to the tick.
    #[error(transparent)]
    Unconfirmed(#[from] Mismatch),
    /// The system cannot read its file.
    #[error("cannot be read: {0}")]
    Io(io::ErrorKind),
    /// Its file is no longer as it was when it was opened.
    #[error("it has changed while it was being read")]
    Changed,
    /// It was opened [for reading](crate::Loader::for_reading), and this needs steps.
    #[error("this needs steps, which only the program with its game can make")]
    ReadOnly,
}

impl ReplayError {
    pub(super) fn from_io(error: io::Error) -> Self {
        Self::Io(error.kind())
    }
}
