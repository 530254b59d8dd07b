//! Runs a world, and counts what each part of the work takes. `tests/firmware/profiler.rs` starts it.
//!
//! The job is a number of ticks, the length of a save, a command, and the save. The answer, on
//! standard output, is these words and then a recording of the command and one more tick:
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

#[repr(C)]
struct Job {
    ticks: u32,
    save_len: u32,
    command: [u8; Command::BYTES],
}

pub fn run(world: &mut World<impl Storage>) -> ! {
    exit(if measure(world).is_some() { 0 } else { 1 })
}

fn measure(world: &mut World<impl Storage>) -> Option<()> {
    let start = &raw const _job;
    // SAFETY: QEMU has put a job there, with its save behind it, and nothing changes them.
    let (job, save) = unsafe {
        let job = start.cast::<Job>();
        (&*job, slice::from_raw_parts(job.add(1).cast(), (*job).save_len as usize))
    };
    let mut out = semihosting::io::stdout().ok()?;
    let write = &mut |bytes: &[u8]| out.write_all(bytes).map_err(drop);
    let mut tell = |word: u32| write(&word.to_le_bytes()).ok();

    counter::start();
    tell(count(&mut || counter::spin(500_000)))?;
    let mut is_loaded = false;
    tell(count(&mut || is_loaded = world.load(save).is_ok()))?;
    is_loaded.then_some(())?;
    for _ in 0..job.ticks {
        tell(count(&mut || world.step(&mut look_at)))?;
    }
    let mut hash = 0;
    tell(count(&mut || hash = world.hash().0))?;
    tell(hash)?;

    record(world, &job.command, write)?;
    write(&stack_depth().to_le_bytes()).ok()
}

/// Each event is made in full, as for a host that reads it.
fn look_at(event: Event) {
    black_box(&event);
}

#[inline(never)]
fn record(
    world: &mut World<impl Storage>,
    command: &[u8; Command::BYTES],
    write: &mut impl FnMut(&[u8]) -> Result<(), ()>,
) -> Option<()> {
    // The compiler must not know who gives it, or it would leave the players out of the image.
    let (issuer, command) = (black_box(Issuer::Admin), Command::from_bytes(command).ok()?);
    let mut recorder = start_recording(world, write)?;
    recorder.command(issuer, command, write).ok()?;
    world.apply(issuer, command, &mut look_at).ok()?;
    world.step(&mut look_at);
    recorder.tick(world.hash(), write).ok()?;
    recorder.finish(write).ok()
}

/// Its frame, with the view in it, is off the stack before the world steps.
#[inline(never)]
fn start_recording(
    world: &World<impl Storage>,
    write: &mut impl FnMut(&[u8]) -> Result<(), ()>,
) -> Option<Recorder> {
    Recorder::start(&world.view(), &[], write).ok()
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
