//! Any save that loads must be a world that runs on soundly.

#![no_main]

use thorp_fuzz::{is_too_big, reloaded, repair_save, show, step_checked};
use thorp_tools::Run;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    repair_save(&mut bytes);
    if is_too_big(&bytes) {
        return;
    }
    let mut run = match Run::from_save(&bytes) {
        Ok(run) => run,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    assert_eq!(run.world().view().check(), Ok(()));
    show(&run);

    step_checked(&mut run, 4);
    let mut replica = reloaded(&run);
    step_checked(&mut run, 12);
    (0..12).for_each(|_| replica.step(&mut ()));
    assert_eq!(run.world().hash(), replica.world().hash(), "a save and a load change the future");
    reloaded(&run);
});
