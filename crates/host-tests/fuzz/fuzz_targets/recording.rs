//! Any recording that opens must play, seek and compare.

#![no_main]

use thorp_core::{Recording, Tick};
use thorp_fuzz::{is_too_big, repair_save};
use thorp_tools::{Replay, Verdict};
use twox_hash::XxHash32;

/// The magic number and the format version.
const START_BYTES: usize = Recording::MAGIC.len() + 4;

/// Gives each whole part its right checksums, and says where each part ends. `None` if a keyframe
/// is too big.
fn repair(bytes: &mut [u8]) -> Option<Vec<usize>> {
    let (len, mut seed, mut ends) = (bytes.len(), 0, Vec::new());
    let mut rest = bytes.get_mut(START_BYTES..).unwrap_or_default();
    while let Some((frame, after)) = rest.split_first_chunk_mut::<12>() {
        let checksum = XxHash32::oneshot(seed, &frame[..8]);
        frame[8..].copy_from_slice(&checksum.to_le_bytes());
        let length = u32::from_le_bytes(frame[4..8].try_into().unwrap());
        let Some((contents, after)) = after.split_at_mut_checked(length as usize) else { break };
        let Some((checksum, after)) = after.split_first_chunk_mut() else { break };
        if frame.starts_with(b"KEYF") {
            repair_save(contents);
            if is_too_big(contents) {
                return None;
            }
        }
        seed = XxHash32::oneshot(seed, contents);
        *checksum = seed.to_le_bytes();
        ends.push(len - after.len());
        rest = after;
    }
    Some(ends)
}

fn check_alone(replay: &Replay<'_>) {
    let (first, last) = (replay.recording().first_tick(), replay.recording().last_tick());
    let middle = Tick(first.0.wrapping_add(last.0.wrapping_sub(first.0) / 2));
    let is_confirmed = replay.verify() == Ok(Verdict::Confirmed);
    for tick in [middle, last] {
        match replay.at(tick) {
            Ok(run) => {
                assert_eq!(run.world().tick(), tick);
                assert_eq!(Some(run.world().hash()), replay.hash_at(tick));
                assert_eq!(run.world().view().check(), Ok(()));
            }
            Err(error) => assert!(!is_confirmed, "confirmed, but {error}"),
        }
    }
    assert!(replay.at(Tick(last.0.wrapping_add(1))).is_err());
}

fn check_pair(a: &Replay<'_>, b: &Replay<'_>) {
    if let (Ok(there), Ok(back)) = (a.diff(b), b.diff(a)) {
        assert_eq!(there.as_ref().map(|parted| parted.tick), back.map(|parted| parted.tick));
        if let Some(fields) = there.and_then(|parted| parted.fields) {
            assert!(fields.count > 0, "the hashes differ, and no field does");
        }
    }
}

// An input is one recording or two in a row, so that both sides of a diff are mutated.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let second = bytes.windows(8).rposition(|window| window == Recording::MAGIC);
    let (a, b) = bytes.split_at(second.unwrap_or(0));
    let (mut a, mut b) = (a.to_vec(), b.to_vec());
    let (Some(_), Some(ends)) = (repair(&mut a), repair(&mut b)) else { return };
    let replay = match Replay::open(&b) {
        Ok(replay) => replay,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    check_alone(&replay);
    if let Ok(cut) = Replay::open(&b[..ends[ends.len() / 2] - 1]) {
        match replay.diff(&cut) {
            Ok(parted) => assert_eq!(parted, None, "a cut changes what comes before it"),
            Err(error) => assert!(replay.verify().is_err(), "`verify` overlooks that {error}"),
        }
    }
    if let Ok(other) = Replay::open(&a) {
        check_pair(&replay, &other);
    }
});
