//! What the fuzz targets share.

use std::io;

use thorp_core::Snapshot;
use thorp_tools::{Run, analysis::Survey, report};
use twox_hash::XxHash32;

/// A header may ask for a huge world, which is lawful but would take all the time.
const MOST_WORLD_BYTES: u64 = 2 << 20;

/// Gives a save its right checksum, since no mutation would get past a wrong one.
pub fn repair_save(bytes: &mut [u8]) {
    if let Some((contents, checksum)) = bytes.split_last_chunk_mut() {
        *checksum = XxHash32::oneshot(0, contents).to_le_bytes();
    }
}

/// Whether the bytes are a save whose world is not worth its memory.
pub fn is_too_big(bytes: &[u8]) -> bool {
    Snapshot::open(bytes).is_ok_and(|save| save.capacity_needed().bytes() > MOST_WORLD_BYTES)
}

/// The bytes of a run's save.
pub fn save_of(run: &Run) -> Vec<u8> {
    let mut bytes = Vec::new();
    run.save(&mut bytes).unwrap();
    bytes
}

/// Steps a run with the invariants checked, and with each event and bottleneck put into words.
pub fn step_checked(run: &mut Run, steps: u32) {
    let (mut events, mut survey) = (Vec::new(), Survey::new(run));
    for _ in 0..steps {
        run.step(&mut events);
        survey.observe(run, &events);
        assert_eq!(run.world().view().check(), Ok(()));
        for event in events.drain(..) {
            report::write_event(&event, run.names(), &mut io::sink()).unwrap();
        }
    }
    report::write_survey(&survey, run, &mut io::sink()).unwrap();
}

/// Writes all that `thorp inspect` can show.
pub fn show(run: &Run) {
    let out = &mut io::sink();
    report::write_json(run, out).unwrap();
    report::write_state(run, out).unwrap();
    for agent in run.world().view().agents() {
        report::write_explanation(&agent, run.names(), out).unwrap();
    }
}

/// The run after a save and a load, which must save as the same bytes.
pub fn reloaded(run: &Run) -> Run {
    let bytes = save_of(run);
    let replica = Run::from_save(&bytes).expect("a run's own save loads");
    assert!(save_of(&replica) == bytes, "save, load, save gives other bytes");
    replica
}
