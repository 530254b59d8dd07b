//! The flash that `memory.x` sets aside for saves, as two banks.

use core::{
    ptr, slice,
    sync::atomic::{Ordering::SeqCst, compiler_fence},
};

use microbit::pac::{
    NVMC,
    nvmc::{RegisterBlock, config::WEN_A as Mode},
};

/// What is erased at once.
const PAGE_BYTES: usize = 1024;

unsafe extern "C" {
    static _saves_start: u8;
    static _saves_end: u8;
}

/// Whole pages of flash.
pub struct Bank {
    start: usize,
    len: usize,
}

/// A write past the end of a bank.
#[derive(defmt::Format)]
pub struct BankFull;

impl Bank {
    /// Taking the controller makes sure that there is only one of each bank.
    pub(super) fn both(_: NVMC) -> [Self; 2] {
        let (start, end) = ((&raw const _saves_start).addr(), (&raw const _saves_end).addr());
        let len = (end - start) / PAGE_BYTES / 2 * PAGE_BYTES;
        [Self { start, len }, Self { start: start + len, len }]
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: flash is mapped into memory, and this bank changes only through `&mut self`.
        unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(self.start), self.len) }
    }

    /// Sets every byte to `FF`, the first page first.
    pub fn erase(&mut self) {
        for page in (self.start..self.start + self.len).step_by(PAGE_BYTES) {
            // SAFETY: the page is this bank's.
            in_mode(Mode::EEN, |nvmc| nvmc.erasepage().write(|w| unsafe { w.bits(page as u32) }));
        }
    }

    /// Writes the erased word with this number.
    pub fn write(&mut self, word: usize, bytes: [u8; 4]) -> Result<(), BankFull> {
        if word >= self.len / 4 {
            return Err(BankFull);
        }
        let place = ptr::with_exposed_provenance_mut::<u32>(self.start + 4 * word);
        // SAFETY: the word is this bank's, and aligned.
        in_mode(Mode::WEN, |_| unsafe { place.write_volatile(u32::from_ne_bytes(bytes)) });
        Ok(())
    }
}

fn in_mode(mode: Mode, change: impl FnOnce(&RegisterBlock)) {
    // SAFETY: the banks own the controller, and no interrupt uses them.
    let nvmc = unsafe { &*NVMC::ptr() };
    nvmc.config.write(|w| w.wen().variant(mode));
    change(nvmc);
    while nvmc.ready.read().ready().is_busy() {}
    nvmc.config.write(|w| w.wen().ren());
    compiler_fence(SeqCst);
}
