use core::{fmt, hash::Hasher, ops::Range};

use twox_hash::XxHash32;

use super::{END_TAG, FRAME_BYTES, HASH_SEED, HEADER_TAG, HostSection, MAGIC, StateHash, VERSION};
use crate::{
    View,
    extension::Sizes,
    profile::{FAVOURS_SPEED, IS_VECTORISED},
    state::{ColumnWriter, Header, Tag},
    wire::{Coder, Wire, plain_data},
};

/// The most bytes that are encoded at once. It is the only buffer, and holds the widest cell.
const PIECE_BYTES: usize = 256;

plain_data! {
    /// A snapshot does not fit in the buffer.
    #[non_exhaustive]
    pub struct BufferTooSmall {
        /// The length of the snapshot.
        pub needed: u64,
    }
}

impl fmt::Display for BufferTooSmall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the snapshot needs a buffer of {} bytes", self.needed)
    }
}

impl core::error::Error for BufferTooSmall {}

pub(crate) struct Pieces<'a> {
    buffer: [u8; PIECE_BYTES],
    /// The bytes in it that a small build has yet to hand on.
    waiting: usize,
    take: &'a mut dyn FnMut(&[u8]),
    /// Columns that have a digest are left out then.
    pub(crate) is_for_hash: bool,
}

impl Pieces<'_> {
    /// Hands on `count` cells of `width` bytes, which `put` encodes by their places.
    #[inline]
    fn hand_on(&mut self, count: usize, width: usize, put: &dyn Fn(Range<usize>, &mut [u8])) {
        let mut start = 0;
        while start < count {
            let end = count.min(start + PIECE_BYTES / width);
            let bytes = &mut self.buffer[..(end - start) * width];
            put(start..end, bytes);
            (self.take)(bytes);
            start = end;
        }
    }

    /// Room for so many more bytes to wait in.
    #[inline(always)]
    fn next(&mut self, count: usize) -> &mut [u8] {
        if self.waiting + count > PIECE_BYTES {
            self.hand_on_waiting();
        }
        self.waiting += count;
        &mut self.buffer[self.waiting - count..self.waiting]
    }

    fn hand_on_waiting(&mut self) {
        if !FAVOURS_SPEED && self.waiting > 0 {
            (self.take)(&self.buffer[..core::mem::take(&mut self.waiting)]);
        }
    }
}

/// A small build goes field by field, and so needs no loop over the pieces for each type.
impl Coder for Pieces<'_> {
    fn bytes(&mut self, bytes: &mut [u8]) {
        self.next(bytes.len()).iter_mut().zip(bytes).for_each(|(cell, byte)| *cell = *byte);
    }

    fn zeros(&mut self, count: usize) {
        self.next(count).fill(0);
    }
}

impl ColumnWriter for Pieces<'_> {
    fn column<T: Wire>(&mut self, cells: &[T]) {
        const { assert!(T::WIDTH <= PIECE_BYTES) };
        if !FAVOURS_SPEED {
            return cells.iter().for_each(|cell| self.pass(&mut { *cell }));
        }
        self.hand_on(cells.len(), T::WIDTH, &|places, out| {
            if !IS_VECTORISED {
                cells[places].iter().fold(out, |out, &cell| T::put(out, cell));
            } else {
                // In this form the compiler sees that a narrow column is a plain copy.
                out.chunks_exact_mut(T::WIDTH)
                    .zip(&cells[places])
                    .for_each(|(out, &cell)| _ = T::put(out, cell));
            }
        });
    }
}

fn write_frame(tag: Tag, len: u64, take: &mut dyn FnMut(&[u8])) {
    take(&tag);
    take(&(len as u32).to_le_bytes());
}

#[inline(never)]
fn snapshot_len(header: &Header) -> u64 {
    let frames = MAGIC.len() + size_of_val(&VERSION) + 2 * FRAME_BYTES;
    let fixed = frames + Header::WIDTH + size_of::<u32>();
    let listed = Some((Sizes::TAG, header.extensions.section_len())).filter(|&(_, len)| len > 0);
    header
        .sections()
        .chain(listed)
        .fold(fixed as u64, |sum, (_, len)| sum + FRAME_BYTES as u64 + len)
}

impl View<'_> {
    fn write_state(&self, is_for_hash: bool, take: &mut dyn FnMut(&[u8])) {
        let mut pieces = Pieces { buffer: [0; PIECE_BYTES], waiting: 0, take, is_for_hash };
        write_frame(HEADER_TAG, Header::WIDTH as u64, pieces.take);
        pieces.column(core::slice::from_ref(self.state.header));
        pieces.hand_on_waiting();
        let extensions = self.state.header.extensions;
        if extensions.section_len() > 0 {
            write_frame(Sizes::TAG, extensions.section_len(), pieces.take);
            extensions.write_section(pieces.take);
        }
        for (tag, len) in self.state.header.sections() {
            write_frame(tag, len, pieces.take);
            self.write_section(tag, &mut pieces);
        }
    }

    #[inline(never)]
    fn write_section(&self, tag: Tag, pieces: &mut Pieces<'_>) {
        for holder in self.state.holders() {
            holder.write_section(tag, &self.state.header.used(), pieces);
        }
        self.state.write_section(tag, pieces);
        pieces.hand_on_waiting();
    }

    /// The hash of the whole state, the same on any machine and in any storage. Two different
    /// states have the same one about once in 2^32. It takes time in proportion to the snapshot's
    /// length, without the tiles of its terrain.
    pub fn hash(&self) -> StateHash {
        let mut hasher = XxHash32::with_seed(HASH_SEED);
        self.write_state(true, &mut |bytes| hasher.write(bytes));
        StateHash(hasher.finish_32())
    }

    /// The length of its snapshot, without sections of the host's.
    pub fn snapshot_len(&self) -> u64 {
        snapshot_len(self.state.header)
    }

    /// The length that its snapshot has once commands have grown it to its limits.
    pub fn longest_snapshot_len(&self) -> u64 {
        let (header, limits) = (*self.state.header, self.limits());
        snapshot_len(&Header {
            agent_slots: limits.agents,
            node_slots: limits.nodes,
            store_slots: limits.stores,
            own_stats: limits.own_stats,
            ..header
        })
    }

    /// Hands `write` its snapshot in small pieces, with the host's own sections in it. It stops
    /// writing at the first error.
    pub fn save<E>(
        &self,
        host_sections: &[HostSection<'_>],
        mut write: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut outcome = Ok(());
        self.write_snapshot(host_sections, &mut |bytes| {
            if outcome.is_ok() {
                outcome = write(bytes);
            }
        });
        outcome
    }

    /// Writes its snapshot at the front of `buffer`, and gives that part.
    pub fn save_into<'b>(&self, buffer: &'b mut [u8]) -> Result<&'b [u8], BufferTooSmall> {
        let needed = self.snapshot_len();
        let front = usize::try_from(needed).ok().and_then(|len| buffer.get_mut(..len));
        let (front, mut at) = (front.ok_or(BufferTooSmall { needed })?, 0);
        self.write_snapshot(&[], &mut |bytes| {
            front[at..at + bytes.len()].copy_from_slice(bytes);
            at += bytes.len();
        });
        Ok(front)
    }

    pub(crate) fn write_snapshot(
        &self,
        host_sections: &[HostSection<'_>],
        write: &mut dyn FnMut(&[u8]),
    ) {
        let mut checksum = XxHash32::with_seed(HASH_SEED);
        let take = &mut |bytes: &[u8]| {
            checksum.write(bytes);
            write(bytes);
        };
        take(&MAGIC);
        take(&VERSION.to_le_bytes());
        self.write_state(false, take);
        for section in host_sections {
            write_frame(section.tag, section.bytes.len() as u64, take);
            take(section.bytes);
        }
        write_frame(END_TAG, size_of::<u32>() as u64, take);
        write(&checksum.finish_32().to_le_bytes());
    }
}
