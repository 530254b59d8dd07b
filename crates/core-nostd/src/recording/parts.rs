//! Reading a recording one part at a time, so that it need not be in memory.

use twox_hash::XxHash32;

use super::{
    COMMAND_MARK, END_TAG, Entry, FRAME_BYTES, HASH_MARK, HEAD_TAG, KEYFRAME_TAG, MAGIC,
    RecordingError, TICKS_TAG, VERSION, frame,
};
use crate::{
    Command, Snapshot, StateHash, Tick,
    state::Tag,
    wire::{Fields, Wire, take_next},
};

/// A place between two parts of a recording, with all that is needed to check the next.
#[derive(Clone, Copy, Debug)]
pub struct PartReader {
    offset: u64,
    /// The checksum that ended the last part.
    seed: u32,
    pub(super) rules_version: Option<u32>,
    /// The first and the last so far.
    pub(super) ticks: Option<[Tick; 2]>,
    /// Commands have come since the last step.
    has_open_commands: bool,
    pub(super) is_finished: bool,
}

/// What [`PartReader::read`] has found.
#[derive(Clone)]
pub enum NextPart<'a> {
    /// A whole part, and what it says.
    Whole(Entries<'a>),
    /// The bytes end in the part, which is at least so long.
    Cut(u64),
    /// From its checksum on the bytes are all this one, as in a file or a flash page that is yet to
    /// be written. Should any other follow, it is damaged.
    Unwritten(u8),
    /// Nothing, since the recording has ended.
    End,
}

/// What some whole parts say. Their checksums are not looked at.
#[derive(Clone)]
pub struct Entries<'a> {
    parts: &'a [u8],
    /// What is left of the last part that was begun.
    contents: &'a [u8],
    tick: Tick,
}

impl<'a> Entries<'a> {
    pub(super) fn new(parts: &'a [u8], tick: Tick) -> Self {
        Self { parts, contents: &[], tick }
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = Entry<'a>;

    fn next(&mut self) -> Option<Entry<'a>> {
        while self.contents.is_empty() {
            match next_part(&mut self.parts)? {
                (KEYFRAME_TAG, snapshot, _) => return Some(Entry::Keyframe(self.tick, snapshot)),
                (TICKS_TAG, contents, _) => self.contents = contents,
                _ => {}
            }
        }
        next_entry(&mut self.contents, &mut self.tick)
    }
}

/// The tag, the contents and the last checksum of the next part.
fn next_part<'a>(bytes: &mut &'a [u8]) -> Option<(Tag, &'a [u8], u32)> {
    let mut rest = *bytes;
    let (tag, len, _) =
        (take_next(&mut rest)?, take_next::<u32>(&mut rest)?, take_next::<u32>(&mut rest)?);
    let (contents, checksum) =
        (rest.split_off(..usize::try_from(len).ok()?)?, take_next(&mut rest)?);
    *bytes = rest;
    Some((tag, contents, checksum))
}

fn next_entry(contents: &mut &[u8], tick: &mut Tick) -> Option<Entry<'static>> {
    match take_next(contents)? {
        COMMAND_MARK => Some(Entry::Command(
            *tick,
            take_next(contents)?,
            Command::from_bytes(&take_next(contents)?).ok()?,
        )),
        HASH_MARK => {
            tick.0 = tick.0.wrapping_add(1);
            Some(Entry::Step(*tick, StateHash(take_next(contents)?)))
        }
        _ => None,
    }
}

impl PartReader {
    /// The bytes before the first part.
    pub const START_BYTES: usize = MAGIC.len() + size_of::<u32>();

    /// Checks the magic number and the version at the front of `bytes`.
    pub fn start(bytes: &[u8]) -> Result<Self, RecordingError> {
        let Some(mut rest) = bytes.strip_prefix(&MAGIC) else {
            let is_cut = MAGIC.starts_with(bytes);
            return Err(if is_cut { RecordingError::Cut } else { RecordingError::Foreign });
        };
        match take_next(&mut rest).ok_or(RecordingError::Cut)? {
            VERSION => Ok(Self {
                offset: Self::START_BYTES as u64,
                seed: 0,
                rules_version: None,
                ticks: None,
                has_open_commands: false,
                is_finished: false,
            }),
            0 => Err(RecordingError::Damaged { offset: 0 }),
            version => Err(RecordingError::TooNew { version }),
        }
    }

    /// The first byte of the next part.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Checks the part at the front of `bytes`, and moves past it if it is whole.
    pub fn read<'a>(&mut self, bytes: &'a [u8]) -> Result<NextPart<'a>, RecordingError> {
        if self.is_finished {
            return Ok(NextPart::End);
        }
        let unless_unwritten = |from: usize| {
            let is_all = |blank: &u8| bytes[from..].iter().all(|byte| byte == blank);
            let blank = [0, 0xff].into_iter().find(is_all);
            blank.map(NextPart::Unwritten).ok_or(RecordingError::Damaged { offset: self.offset })
        };
        let Some(start) = bytes.first_chunk::<FRAME_BYTES>() else {
            return Ok(NextPart::Cut(FRAME_BYTES as u64));
        };
        let mut fields = Fields::new(start);
        let (tag, len) = (Tag::take(&mut fields), u32::take(&mut fields));
        if frame(tag, len, self.seed) != *start {
            return unless_unwritten(FRAME_BYTES - 1);
        }
        let len = (FRAME_BYTES + size_of::<u32>()) as u64 + u64::from(len);
        let Some((tag, contents, checksum)) = next_part(&mut &*bytes) else {
            return Ok(NextPart::Cut(len));
        };
        if XxHash32::oneshot(self.seed, contents) != checksum {
            return unless_unwritten(FRAME_BYTES + contents.len());
        }

        let before = self.ticks.map(|[_, last]| last);
        self.take_in(tag, contents)?;
        (self.offset, self.seed) = (self.offset + len, checksum);
        let tick = before.or(self.ticks.map(|[first, _]| first)).unwrap_or_default();
        Ok(NextPart::Whole(Entries::new(&bytes[..len as usize], tick)))
    }

    /// Checks that a recorder writes such a part here.
    fn take_in(&mut self, tag: Tag, mut contents: &[u8]) -> Result<(), RecordingError> {
        let malformed = RecordingError::Malformed { offset: self.offset };
        match (tag, self.rules_version, &mut self.ticks) {
            (HEAD_TAG, None, _) => {
                let version = contents.try_into().map_err(|_| malformed)?;
                self.rules_version = Some(u32::from_le_bytes(version));
            }
            (KEYFRAME_TAG, Some(_), ticks) => {
                let tick = Snapshot::open(contents).map_err(RecordingError::Keyframe)?.tick();
                if ticks.get_or_insert([tick; 2])[1] != tick || self.has_open_commands {
                    return Err(malformed);
                }
            }
            (TICKS_TAG, _, Some([_, last])) => {
                while !contents.is_empty() {
                    let entry = next_entry(&mut contents, last).ok_or(malformed)?;
                    self.has_open_commands = matches!(entry, Entry::Command(..));
                }
            }
            (END_TAG, _, Some(_)) if contents.is_empty() => self.is_finished = true,
            _ => return Err(malformed),
        }
        Ok(())
    }
}
