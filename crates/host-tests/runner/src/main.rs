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

use thorp_core::{Heapless, LoadError, Snapshot, Storage, World};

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

#[cfg(target_has_atomic = "32")]
fn load_and_play(script: &[u8]) -> Result<(), LoadError> {
    use thorp_core::{extension::Extended, terrain::TerrainStorage};

    /// Room for `crowd` or for 64 by 64 tiles, in less than 4 MiB.
    type Large = Heapless<12_000, 5000, 1000, 8, 8, 4, 8, 500, 4, 4, 32>;
    static mut WORLD: World<Extended<Large, TerrainStorage<12_000, 64>>> = World::extended();
    let world = &raw mut WORLD;
    // SAFETY: this runs once, so there is no other reference.
    play_in(unsafe { &mut *world }, script)
}

/// The Cortex-M0, which is the target with no atomic swap, has the RAM for any of three storages
/// but not for one that holds all. So each is on the stack, and only while it is tried.
#[cfg(not(target_has_atomic = "32"))]
fn load_and_play(script: &[u8]) -> Result<(), LoadError> {
    #[inline(never)]
    fn as_fuzz_run(script: &[u8]) -> Result<(), LoadError> {
        play_in(&mut World::<Heapless<15, 12, 6, 5, 6, 4, 3, 12, 4, 4, 16>>::new(), script)
    }
    #[inline(never)]
    fn as_scenario(script: &[u8]) -> Result<(), LoadError> {
        play_in(&mut World::<Heapless<23, 21, 17, 3, 4, 1, 1, 1, 4, 4, 16>>::new(), script)
    }
    #[inline(never)]
    fn with_terrain(script: &[u8]) -> Result<(), LoadError> {
        play_in(&mut World::<protocol::SmallMap>::extended(), script)
    }
    match as_fuzz_run(script) {
        Err(LoadError::Extension(_)) => with_terrain(script),
        Err(LoadError::TooBig { .. }) => as_scenario(script),
        outcome => outcome,
    }
}

fn play_in<S: Storage>(world: &mut World<S>, script: &[u8]) -> Result<(), LoadError> {
    load(world, script).map(|orders| play::play(world, orders))
}

/// Gives what follows the save. Its own frame is off the stack before the first step.
#[inline(never)]
fn load<'s, S: Storage>(world: &mut World<S>, script: &'s [u8]) -> Result<&'s [u8], LoadError> {
    let start = Snapshot::open(script)?;
    world.load_snapshot(&start)?;
    Ok(&script[start.bytes().len()..])
}
