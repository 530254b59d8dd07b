use core::fmt;

use super::{MAGIC, NextPart, PartReader, VERSION, parts::Entries};
use crate::{Command, Issuer, LoadError, StateHash, Tick, wire::plain_data};

plain_data! {
    /// Why bytes were not read as a recording.
    #[non_exhaustive]
    pub enum RecordingError {
        /// They do not start as a recording does.
        Foreign,
        /// They are in a later format than this release reads.
        TooNew {
            /// The version of that format.
            version: u32,
        },
        /// They end before the first keyframe does.
        Cut,
        /// A checksum is wrong.
        Damaged {
            /// The first byte of that part.
            offset: u64,
        },
        /// The checksums are right, but a part is not one that a recorder writes there.
        Malformed {
            /// The first byte of that part.
            offset: u64,
        },
        /// A keyframe is not a snapshot that this release reads.
        Keyframe(LoadError),
    }
}

impl fmt::Display for RecordingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Foreign => f.write_str("it is not a Thorp recording"),
            Self::TooNew { version } => {
                write!(f, "it is in format {version}, and this release reads up to {VERSION}")
            }
            Self::Cut => f.write_str("it is cut short before its first keyframe"),
            Self::Damaged { offset } => {
                write!(f, "it is damaged: the checksum of the part at byte {offset} is wrong")
            }
            Self::Malformed { offset } => {
                write!(f, "its part at byte {offset} is not one that a recorder writes")
            }
            Self::Keyframe(error) => write!(f, "one of its keyframes cannot be read: {error}"),
        }
    }
}

impl core::error::Error for RecordingError {}

/// One thing that a recording says, in the order in which it happened.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Entry<'a> {
    /// The bytes of a [`Snapshot`](crate::Snapshot) of the world, before the commands of its tick.
    Keyframe(Tick, &'a [u8]),
    /// A command that was given at this tick.
    Command(Tick, Issuer, Command),
    /// A step to this tick, and the hash that it led to.
    Step(Tick, StateHash),
}

/// A recording whose framing and checksums are right, up to its last whole part.
#[derive(Clone, Copy)]
pub struct Recording<'a> {
    /// The whole parts.
    parts: &'a [u8],
    rules_version: u32,
    first_tick: Tick,
    last_tick: Tick,
    is_finished: bool,
}

impl<'a> Recording<'a> {
    /// The bytes that every recording starts with.
    pub const MAGIC: [u8; 8] = MAGIC;

    /// Checks every part. A recording that stops short is read up to its last whole part, and
    /// [`Self::is_finished`] then says so.
    pub fn open(bytes: &'a [u8]) -> Result<Self, RecordingError> {
        let mut reader = PartReader::start(bytes)?;
        while let NextPart::Whole(_) = reader.read(&bytes[reader.offset() as usize..])? {}
        let parts = &bytes[PartReader::START_BYTES..reader.offset() as usize];
        Ok(Self { parts, ..Self::without_entries(&reader)? })
    }

    /// One that is not in memory, as far as it has been read.
    #[doc(hidden)]
    pub fn without_entries(reader: &PartReader) -> Result<Self, RecordingError> {
        let (rules_version, [first_tick, last_tick]) =
            reader.rules_version.zip(reader.ticks).ok_or(RecordingError::Cut)?;
        Ok(Self {
            parts: &[],
            rules_version,
            first_tick,
            last_tick,
            is_finished: reader.is_finished,
        })
    }

    /// The [`RULES_VERSION`](crate::RULES_VERSION) that it was made under. Under another, its
    /// commands and keyframes can be read, but playing it again need not give its hashes.
    pub fn rules_version(&self) -> u32 {
        self.rules_version
    }

    /// The tick of its first keyframe.
    pub fn first_tick(&self) -> Tick {
        self.first_tick
    }

    /// The last tick that it has the hash of.
    pub fn last_tick(&self) -> Tick {
        self.last_tick
    }

    /// Whether it has its end. One whose writer was killed, or that was cut later, has not.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// All that it says, starting with a keyframe.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> + Clone + use<'a> {
        Entries::new(self.parts, self.first_tick)
    }
}
