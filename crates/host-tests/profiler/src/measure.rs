//! Runs a world, and counts what each part of the work takes. `tests/firmware/profiler.rs` starts it.
//!
//! The job is a number of ticks, the length of a save, and the save. The answer, on standard
//! output, is these words and then a recording of one more tick:
//!
//! - the instructions of a loop of a million, of the load, of each step, and of a hash
//! - that hash
//!
//! The last word, after the recording, is the depth of the stack.

use core::{hint::black_box, panic::PanicInfo, slice};

use semihosting::{io::Write, process::exit};
use thorp_core::{Command, Event, Issuer, Recorder, Storage, World};

use crate::counter::{self, count};

unsafe extern "C" {
    static _job: u32;
    static _stack_end: u32;
    static _stack_start: u32;
}

pub fn run(world: &mut World<impl Storage>) -> ! {
    exit(if measure(world).is_some() { 0 } else { 1 })
}

fn measure(world: &mut World<impl Storage>) -> Option<()> {
    let (ticks, save) = job();
    let mut out = semihosting::io::stdout().ok()?;
    let mut write = |bytes: &[u8]| out.write_all(bytes).map_err(drop);
    let mut tell = |word: u32| write(&word.to_le_bytes()).ok();
    // Each event is made in full, as for a host that reads it.
    let events = &mut |event: Event| _ = black_box(&event);

    counter::start();
    tell(count(&mut || counter::spin(500_000)))?;
    let mut is_loaded = false;
    tell(count(&mut || is_loaded = world.load(save).is_ok()))?;
    is_loaded.then_some(())?;
    for _ in 0..ticks {
        tell(count(&mut || world.step(events)))?;
    }
    let mut hash = 0;
    tell(count(&mut || hash = world.hash().0))?;
    tell(hash)?;

    // The compiler must not know the command, or it would leave the others out of the image.
    let bytes = black_box(Command::Custom { tag: 0, value: 0 }.to_bytes());
    let (issuer, command) = (black_box(Issuer::Admin), Command::from_bytes(&bytes).ok()?);
    let mut recorder = Recorder::start(&world.view(), &[], &mut write).ok()?;
    recorder.command(issuer, command, &mut write).ok()?;
    world.apply(issuer, command, events).ok()?;
    world.step(events);
    recorder.tick(world.hash(), &mut write).ok()?;
    recorder.finish(&mut write).ok()?;
    write(&stack_depth().to_le_bytes()).ok()
}

fn job() -> (u32, &'static [u8]) {
    let words = &raw const _job;
    // SAFETY: QEMU has put a job there, and nothing changes it.
    unsafe { (*words, slice::from_raw_parts(words.add(2).cast(), *words.add(1) as usize)) }
}

/// How much of the paint from start-up is gone.
fn stack_depth() -> u32 {
    let mut word = &raw const _stack_end;
    // SAFETY: all of the stack is RAM, and this function's own frame ends the search.
    while unsafe { word.read_volatile() } == cortex_m_rt::STACK_PAINT_VALUE {
        word = word.wrapping_add(1);
    }
    ((&raw const _stack_start).addr() - word.addr()) as u32
}

#[panic_handler]
fn panic(_: &PanicInfo) -> ! {
    exit(2)
}
