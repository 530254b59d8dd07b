//! Saves and recordings on their way in. A file is known by its first bytes, not by its name.

use std::{fs::File, io::Read, path::Path};

use thorp_core::{Recording, Snapshot};
use thorp_tools::{Replay, Run, text::printable};

use crate::console::{Failure, tell};

/// The longest save or recording that is read.
const MOST_BYTES: u64 = 4 << 30;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Save,
    Recording,
    Other,
}

impl Format {
    /// No text starts with the first byte of the two magic numbers, so a file that does is one
    /// of them, however it is damaged.
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            _ if bytes.starts_with(&Recording::MAGIC[..4]) => Self::Recording,
            [first, ..] if *first == Snapshot::MAGIC[0] => Self::Save,
            _ => Self::Other,
        }
    }

    /// A pipe is not looked into, since that would use up its bytes.
    pub(crate) fn of_file(path: &Path) -> Self {
        let mut start = Vec::new();
        let is_read = path.is_file()
            && File::open(path).and_then(|file| file.take(8).read_to_end(&mut start)).is_ok();
        if is_read { Self::of(&start) } else { Self::Other }
    }
}

/// The bytes of a save or a recording.
pub(crate) struct Input<'a> {
    pub(crate) path: &'a Path,
    pub(crate) format: Format,
    bytes: Vec<u8>,
}

impl<'a> Input<'a> {
    pub(crate) fn read(path: &'a Path) -> Result<Self, Failure> {
        let unread = |error| Failure::of_file(path, format_args!("cannot be read: {error}"));
        let (file, mut bytes) = (File::open(path).map_err(unread)?, Vec::new());
        (&file).take(8).read_to_end(&mut bytes).map_err(unread)?;
        let format = Format::of(&bytes);
        if format == Format::Other {
            return Err(Failure::of_file(
                path,
                "is not a save or a recording; `thorp run --save` and `--record` write those",
            ));
        }
        if file.metadata().map_err(unread)?.len() > MOST_BYTES
            || file.take(MOST_BYTES).read_to_end(&mut bytes).map_err(unread)? as u64 >= MOST_BYTES
        {
            return Err(Failure::of_file(
                path,
                format_args!("is larger than the limit of {} GiB", MOST_BYTES >> 30),
            ));
        }
        Ok(Self { path, format, bytes })
    }

    pub(crate) fn name(&self) -> String {
        printable(&self.path.to_string_lossy()).into_owned()
    }

    pub(crate) fn failure(&self, problem: impl std::fmt::Display) -> Failure {
        Failure::of_file(self.path, problem)
    }

    pub(crate) fn save(&self) -> Result<Run, Failure> {
        Run::from_save(&self.bytes).map_err(|error| self.failure(error))
    }

    pub(crate) fn replay(&self) -> Result<Replay<'_>, Failure> {
        let replay = Replay::open(&self.bytes).map_err(|error| self.failure(error))?;
        if !replay.recording().is_finished() {
            let last = replay.recording().last_tick();
            tell(
                "warning",
                format_args!("{}: it is cut short, and is read up to tick {last}", self.name()),
            );
        }
        Ok(replay)
    }
}
