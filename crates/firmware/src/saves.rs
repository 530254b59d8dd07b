//! Saves in flash that outlast a power cut.
//!
//! Two banks take turns, so a new save never touches the last one. A bank holds a seal and then a
//! save. The seal is written last: a number that goes up with each save, and its complement, which
//! a write or an erase that is cut short cannot leave right.

use core::mem;

use defmt::warn;
use lzss::SliceReader;
use thorp_core::{HostSection, LoadError, Snapshot};

use crate::{
    World,
    board::{Bank, BankFull},
    packing::Packing,
};

/// The world to start from, as `build.rs` has packed it.
static BUILT_IN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/packed"));

const SEAL_BYTES: usize = 8;

pub struct Saves {
    /// The save to fall back on. A new one goes to `spare`, and then the two change places.
    kept: Bank,
    spare: Bank,
}

impl Saves {
    pub fn new([kept, spare]: [Bank; 2]) -> Self {
        if seal(&kept) >= seal(&spare) {
            Self { kept, spare }
        } else {
            Self { kept: spare, spare: kept }
        }
    }

    /// Loads the newest save that is sealed and whole, if there is one.
    pub fn load_newest(&mut self, world: &mut World) -> bool {
        if seal(&self.spare).is_none() && contents(&self.spare).starts_with(&Snapshot::MAGIC[..4]) {
            warn!("an unfinished save is refused");
        }
        for _ in 0..2 {
            match seal(&self.kept).map(|_| world.load(contents(&self.kept))) {
                Some(Ok(())) => return true,
                Some(Err(error)) => warn!("a save in flash is refused: {}", error),
                None => {}
            }
            mem::swap(&mut self.kept, &mut self.spare);
        }
        false
    }

    /// The save goes to flash in the core's small pieces: RAM has no room for the whole of it.
    pub fn save(&mut self, world: &World) -> Result<(), BankFull> {
        let (names, mut draft) = (section(&self.kept, *b"name"), Draft::new(&mut self.spare));
        world.view().save(names.as_slice(), |piece| draft.write(piece))?;
        draft.finish().map(|()| self.keep_draft())
    }

    /// Erases the spare bank, for a save from elsewhere.
    pub fn draft(&mut self) -> Draft<'_> {
        Draft::new(&mut self.spare)
    }

    // Inlined, the window would lie under each load.
    #[inline(never)]
    pub fn draft_built_in(&mut self) -> Result<(), BankFull> {
        Packing::decompress_stack(SliceReader::new(BUILT_IN), self.draft()).or(Err(BankFull))
    }

    /// Loads the finished draft, and keeps it if that works.
    pub fn load_draft(&mut self, world: &mut World) -> Result<(), LoadError> {
        world.load(contents(&self.spare)).map(|()| self.keep_draft())
    }

    fn keep_draft(&mut self) {
        let number = seal(&self.kept).map_or(1, |number| number.saturating_add(1));
        defmt::unwrap!(self.spare.write(0, number.to_le_bytes()));
        defmt::unwrap!(self.spare.write(1, (!number).to_le_bytes()));
        mem::swap(&mut self.kept, &mut self.spare);
    }

    /// The scenario's names. They stay in flash, and are passed on so that the tools can show them.
    pub fn names(&self) -> Option<HostSection<'_>> {
        self.section(*b"name")
    }

    pub fn section(&self, tag: [u8; 4]) -> Option<HostSection<'_>> {
        section(&self.kept, tag)
    }
}

fn seal(bank: &Bank) -> Option<u32> {
    let [number, complement, ..] = *bank.bytes().as_chunks().0 else { return None };
    let number = u32::from_le_bytes(number);
    (complement == (!number).to_le_bytes()).then_some(number)
}

/// Its save, and the erased flash after it.
fn contents(bank: &Bank) -> &[u8] {
    &bank.bytes()[SEAL_BYTES..]
}

fn section(bank: &Bank, tag: [u8; 4]) -> Option<HostSection<'_>> {
    Snapshot::open(contents(bank)).ok()?.host_sections().find(|section| section.tag() == tag)
}

/// Takes a save in pieces of any length, and writes it in words.
pub struct Draft<'a> {
    bank: &'a mut Bank,
    word: [u8; 4],
    len: usize,
}

impl<'a> Draft<'a> {
    fn new(bank: &'a mut Bank) -> Self {
        bank.erase();
        Self { bank, word: [0xff; 4], len: SEAL_BYTES }
    }

    pub fn write(&mut self, piece: &[u8]) -> Result<(), BankFull> {
        for &byte in piece {
            self.word[self.len % 4] = byte;
            self.len += 1;
            if self.len.is_multiple_of(4) {
                self.bank.write(self.len / 4 - 1, self.word)?;
            }
        }
        Ok(())
    }

    /// Fills up the last word. It fails if any of the save did not fit.
    pub fn finish(mut self) -> Result<(), BankFull> {
        self.write(&[0xff; 3])?;
        if self.len - 3 <= self.bank.bytes().len() { Ok(()) } else { Err(BankFull) }
    }
}

impl lzss::Write for Draft<'_> {
    type Output = ();
    type Error = BankFull;

    fn write(&mut self, byte: u8) -> Result<(), BankFull> {
        self.write(&[byte])
    }

    fn finish(self) -> Result<(), BankFull> {
        self.finish()
    }
}
