//! Any command that decodes must be refused without a trace, or leave a sound world.

#![no_main]

use thorp_core::{Command, Issuer};
use thorp_fuzz::{reloaded, show, step_checked};
use thorp_tools::{Run, Scenario};

/// A command, then a byte whose top bit is set for a player, whose next two bits are that player's
/// number, and whose rest is the steps that follow.
const ENTRY_BYTES: usize = Command::BYTES + 1;

thread_local! {
    static WORLDS: [Run; 6] = ["vitals", "jobs", "energy", "terrain", "economy", "valley"].map(|name| {
        let mut run = Scenario::parse(name, Scenario::built_in_text(name).unwrap()).unwrap().start();
        // So that the commands meet agents in the middle of something.
        (0..70).for_each(|_| run.step(&mut ()));
        run
    });
}

// The first byte chooses the world.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&world, entries)) = bytes.split_first() else { return };
    let mut run = WORLDS.with(|worlds| worlds[usize::from(world) % worlds.len()].clone());
    for [bytes @ .., how] in entries.as_chunks::<ENTRY_BYTES>().0 {
        let Ok(command) = Command::from_bytes(bytes) else { continue };
        assert_eq!(command.to_bytes(), *bytes, "{command:?} has two encodings");

        let issuer = if how & 0x80 == 0 { Issuer::Admin } else { Issuer::Player(how >> 5 & 3) };
        let before = run.world().hash();
        if run.apply(issuer, command, &mut ()).is_err() {
            assert_eq!(run.world().hash(), before, "{command:?} is refused and leaves a trace");
        }
        assert_eq!(run.world().view().check(), Ok(()), "after {command:?}");
        step_checked(&mut run, u32::from(how & 0x1f));
    }
    show(&run);
    reloaded(&run);
});
