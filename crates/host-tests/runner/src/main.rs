//! Plays a script on any target, and answers with what it computed. `tests/targets` builds it,
//! writes its scripts and judges its answers.

#![cfg_attr(any(target_os = "none", target_arch = "powerpc"), no_std, no_main)]

#[cfg_attr(
    all(target_os = "none", any(target_arch = "arm", target_arch = "riscv32")),
    path = "machine/board.rs"
)]
#[cfg_attr(target_arch = "wasm32", path = "machine/wasm.rs")]
#[cfg_attr(target_arch = "powerpc", path = "machine/powerpc.rs")]
#[cfg_attr(not(any(target_os = "none", target_arch = "powerpc")), path = "machine/desktop.rs")]
mod machine;
mod mistake;
mod play;
mod protocol;

use thorp_core::{LoadError, Snapshot, Storage, World};

use protocol::reply;

#[cfg(not(any(target_os = "none", target_arch = "powerpc")))]
fn main() {
    machine::main();
}

/// It is called once.
fn run(script: &[u8]) {
    let (is_big_endian, is_debug) = (cfg!(target_endian = "big"), cfg!(debug_assertions));
    machine::write(&[reply::MACHINE, usize::BITS as u8, is_big_endian.into(), is_debug.into()]);
    if let Err(error) = load_and_play(script) {
        panic!("the start does not load: {error}");
    }
}

fn load_and_play(script: &[u8]) -> Result<(), LoadError> {
    // The Cortex-M0 is the target with no atomic swap.
    #[cfg(target_has_atomic = "32")]
    type Room = protocol::LargeStorage;
    #[cfg(not(target_has_atomic = "32"))]
    type Room = protocol::SmallStorage;

    static mut WORLD: World<Room> = World::extended();
    let world = &raw mut WORLD;
    // SAFETY: this runs once, so there is no other reference.
    let world = unsafe { &mut *world };
    load(world, script).map(|orders| play::play(world, orders))
}

/// Gives what follows the save. Its own frame is off the stack before the first step.
#[inline(never)]
fn load<'s, S: Storage>(world: &mut World<S>, script: &'s [u8]) -> Result<&'s [u8], LoadError> {
    let start = Snapshot::open(script)?;
    world.load_snapshot(&start)?;
    Ok(&script[start.bytes().len()..])
}
