//! Where a recording has what: found in one pass, so that any tick is later read by itself.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    io::{BufRead, BufReader, Read},
    iter,
};

use thorp_core::{
    Command, Entry, Issuer, NextPart, PartReader, Recording, RecordingError, Snapshot, StateHash,
};

use super::{
    ReplayError,
    source::{Source, fill},
};
use crate::save::host_sections;

/// About so many bytes of commands and hashes are read at once.
const PAGE_BYTES: u64 = 16 << 10;

/// Whole parts in a row. Steps count from the first tick, since tick numbers may wrap.
#[derive(Clone, Copy)]
pub(super) struct Page {
    /// The steps before it.
    pub(super) step: u64,
    reader: PartReader,
    len: u64,
}

/// A page that is one keyframe.
pub(super) struct Keyframe {
    pub(super) page: Page,
    /// The hash that is stored for its tick. The first has none.
    pub(super) hash: Option<StateHash>,
    /// Stands for the host's own sections in it.
    pub(super) sections: u64,
}

/// A step as it was recorded.
pub(super) struct Step {
    pub(super) commands: Vec<(Issuer, Command)>,
    /// The hash that it led to. Commands at the very end have none.
    pub(super) hash: Option<StateHash>,
}

pub(super) struct Contents {
    pub(super) keyframes: Vec<Keyframe>,
    /// The commands and hashes between them.
    pages: Vec<Page>,
    pub(super) steps: u64,
}

impl Contents {
    /// Checks every part, with only one in memory at a time.
    pub(super) fn of(input: impl Read) -> Result<(Self, Recording<'static>), ReplayError> {
        let (mut input, mut part) = (BufReader::new(input), Vec::new());
        fill(&mut part, PartReader::START_BYTES as u64, &mut input)?;
        let mut reader = PartReader::start(&part)?;
        let mut contents = Self { keyframes: Vec::new(), pages: Vec::new(), steps: 0 };
        let mut hash = None;
        part.clear();
        loop {
            let page = Page { step: contents.steps, reader, len: part.len() as u64 };
            match reader.read(&part)? {
                NextPart::Whole(entries) => {
                    contents.add(page, entries, &mut hash)?;
                    part.clear();
                }
                NextPart::Cut(len) => {
                    if !fill(&mut part, len, &mut input)? {
                        break;
                    }
                }
                NextPart::Unwritten(blank) if !is_all(blank, &mut input)? => {
                    return Err(RecordingError::Damaged { offset: reader.offset() }.into());
                }
                NextPart::Unwritten(_) | NextPart::End => break,
            }
        }
        Ok((contents, Recording::without_entries(&reader)?))
    }

    fn add<'a>(
        &mut self,
        page: Page,
        entries: impl Iterator<Item = Entry<'a>>,
        hash: &mut Option<StateHash>,
    ) -> Result<(), RecordingError> {
        for entry in entries {
            match entry {
                Entry::Keyframe(_, bytes) => {
                    let snapshot = Snapshot::open(bytes).map_err(RecordingError::Keyframe)?;
                    let mut digest = DefaultHasher::new();
                    host_sections(&snapshot)
                        .for_each(|it| (it.tag(), it.bytes()).hash(&mut digest));
                    self.keyframes.push(Keyframe { page, hash: *hash, sections: digest.finish() });
                    return Ok(());
                }
                Entry::Step(_, led_to) => (self.steps, *hash) = (self.steps + 1, Some(led_to)),
                _ => {}
            }
        }
        match self.pages.last_mut() {
            Some(last) if last.len < PAGE_BYTES && last.end() == page.reader.offset() => {
                last.len += page.len;
            }
            _ => self.pages.push(page),
        }
        Ok(())
    }

    /// The place in `keyframes` of the last one that is not after `step`.
    pub(super) fn keyframe_up_to(&self, step: u64) -> usize {
        self.keyframes.partition_point(|keyframe| keyframe.page.step <= step) - 1
    }

    /// What stands for the host's own sections at `step`, unless they may have changed since
    /// the keyframe before it.
    pub(super) fn sections_at(&self, step: u64) -> Option<u64> {
        let from = &self.keyframes[self.keyframe_up_to(step)..];
        let is_known = from[0].page.step == step
            || from.get(1).is_some_and(|next| next.sections == from[0].sections);
        is_known.then_some(from[0].sections)
    }

    /// The steps from `first` on, and last the commands that no step has followed.
    pub(super) fn steps_from(
        &self,
        first: u64,
        source: &Source<'_>,
    ) -> impl Iterator<Item = Result<Step, ReplayError>> {
        // The commands of a step may start on the page that has the hash of the one before.
        let pages =
            &self.pages[self.pages.partition_point(|it| it.step < first).saturating_sub(1)..];
        let mut commands = Vec::new();
        pages.iter().map(Some).chain([None]).flat_map(move |page| {
            let Some(page) = page else {
                return vec![Ok(Step { commands: std::mem::take(&mut commands), hash: None })];
            };
            let (mut steps, mut step) = (Vec::new(), page.step);
            let read = page.each_entry(source, |entry| match entry {
                Entry::Command(_, issuer, command) if step >= first => {
                    commands.push((issuer, command))
                }
                Entry::Step(_, hash) => {
                    let commands = std::mem::take(&mut commands);
                    steps
                        .extend((step >= first).then_some(Ok(Step { commands, hash: Some(hash) })));
                    step += 1;
                }
                _ => {}
            });
            read.map_or_else(|error| iter::once(Err(error)).collect(), |()| steps)
        })
    }
}

impl Page {
    fn end(&self) -> u64 {
        self.reader.offset() + self.len
    }

    /// Its parts are checked again, since a file can change while it is open.
    pub(super) fn each_entry(
        &self,
        source: &Source<'_>,
        mut take: impl FnMut(Entry<'_>),
    ) -> Result<(), ReplayError> {
        let (mut reader, start) = (self.reader, self.reader.offset());
        let bytes = source.bytes(start, self.len)?;
        while reader.offset() < self.end() {
            match reader.read(&bytes[(reader.offset() - start) as usize..]) {
                Ok(NextPart::Whole(entries)) => entries.for_each(&mut take),
                _ => return Err(ReplayError::Changed),
            }
        }
        Ok(())
    }
}

fn is_all(blank: u8, rest: &mut impl BufRead) -> Result<bool, ReplayError> {
    let other = rest.bytes().find(|byte| !matches!(byte, Ok(byte) if *byte == blank));
    Ok(other.transpose().map_err(ReplayError::from_io)?.is_none())
}
