//! Files on disk: what sort each is, and opening saves and recordings.

mod draft;

use std::{fs::File, io::Read, path::Path};

pub use draft::Draft;
#[doc(hidden)]
pub use draft::resolve;
use thorp_core::{Recording, Snapshot};

use crate::{Loader, Replay, ReplayError, Run, SaveError};

/// The longest file that is read into memory: 4 GiB. [`open`] takes a recording of any length.
pub const MOST_BYTES: u64 = crate::save::MOST_BYTES;

/// What [`open`] has found.
#[non_exhaustive]
pub enum Opened {
    /// A save, or a bare snapshot.
    Save(Box<Run>),
    /// A recording, which stays in its file.
    Recording(Box<Replay<'static>>),
}

/// What a file is. That is known by its first bytes, not by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A save, or a bare snapshot.
    Save,
    /// A recording.
    Recording,
    /// Anything else, such as a scenario.
    Other,
}

/// Why a save or a recording was not read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Unread {
    /// The system could not read it.
    #[error("cannot be read: {0}")]
    Io(#[from] std::io::Error),
    /// It is neither.
    #[error("is not a save or a recording; `thorp run --save` and `--record` write those")]
    OtherFormat,
    /// It is longer than [`MOST_BYTES`].
    #[error("is larger than the limit of {} GiB", MOST_BYTES >> 30)]
    TooLarge,
    /// It is a save that does not load.
    #[error(transparent)]
    Save(#[from] SaveError),
    /// It is a recording that does not open.
    #[error(transparent)]
    Recording(#[from] ReplayError),
}

impl Format {
    /// No text starts with the first byte of the two magic numbers, so bytes that do are one of
    /// them, however they are damaged.
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            _ if bytes.starts_with(&Recording::MAGIC[..4]) => Self::Recording,
            [first, ..] if *first == Snapshot::MAGIC[0] => Self::Save,
            _ => Self::Other,
        }
    }

    /// A pipe is not looked into, since that would use up its bytes.
    pub fn of_file(path: &Path) -> Self {
        let mut start = Vec::new();
        let is_read = path.is_file()
            && File::open(path).and_then(|file| file.take(8).read_to_end(&mut start)).is_ok();
        if is_read { Self::of(&start) } else { Self::Other }
    }
}

/// Loads a save, or opens a recording in memory that follows one keyframe and not the file. Any
/// other file is refused by its first bytes.
pub fn open(path: impl AsRef<Path>) -> Result<Opened, Unread> {
    Loader::new().open_file(path)
}

impl Loader {
    /// [`file::open`](open), for its game.
    pub fn open_file(&self, path: impl AsRef<Path>) -> Result<Opened, Unread> {
        let (file, start) = begin(path.as_ref())?;
        Ok(match Format::of(&start) {
            Format::Recording => Opened::Recording(Replay::in_file(&start, file, *self)?.into()),
            _ => Opened::Save(self.load(&read_on(file, start)?)?.into()),
        })
    }
}

/// Reads all the bytes of a save or a recording. Any other file is refused by its first bytes.
pub fn read(path: &Path) -> Result<Vec<u8>, Unread> {
    let (file, start) = begin(path)?;
    read_on(file, start)
}

/// A save or a recording, and its first bytes.
fn begin(path: &Path) -> Result<(File, Vec<u8>), Unread> {
    let (file, mut start) = (File::open(path)?, Vec::new());
    (&file).take(8).read_to_end(&mut start)?;
    if Format::of(&start) == Format::Other { Err(Unread::OtherFormat) } else { Ok((file, start)) }
}

fn read_on(file: File, mut bytes: Vec<u8>) -> Result<Vec<u8>, Unread> {
    // A pipe has no length, so the reading is bounded too.
    if file.metadata()?.len() > MOST_BYTES
        || file.take(MOST_BYTES).read_to_end(&mut bytes)? as u64 >= MOST_BYTES
    {
        return Err(Unread::TooLarge);
    }
    Ok(bytes)
}
