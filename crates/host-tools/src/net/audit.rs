//! Comparing hashes, and keeping the states that a difference may turn out to be about.

use std::{
    collections::VecDeque,
    io,
    path::{Path, PathBuf},
};

use thorp_core::{StateHash, Tick, Ticks};

use super::{
    Desync, Seat,
    config::{MOST_PLAYERS, WIDEST_WINDOW},
    input::Turn,
};
use crate::{Run, RunRecorder, file::Draft, text::printable};

/// No player's hashes are later than this, unless it has stopped playing.
const MOST_STATES: usize = 2 * WIDEST_WINDOW as usize;

pub(super) struct Audit {
    /// From the last state that all have vouched for, up to the latest.
    states: VecDeque<(Run, StateHash)>,
    /// How many ticks were played before the first of them.
    first: u64,
    /// The memory of a state that is no longer needed.
    spare: Option<Run>,
    /// Up to how many ticks each seat has reported, while it is not absent.
    reported: [Option<u64>; MOST_PLAYERS],
    seat: Seat,
    folder: PathBuf,
    pub(super) desync: Option<Desync>,
}

impl Audit {
    /// `ticks` have been played before `start`.
    pub(super) fn new(start: &Run, ticks: u64, seat: Seat, folder: PathBuf) -> Self {
        Self {
            states: [(start.clone(), start.world().hash())].into(),
            first: ticks,
            spare: None,
            reported: [Some(0); MOST_PLAYERS],
            seat,
            folder,
            desync: None,
        }
    }

    pub(super) fn reported_by(&self, seat: usize) -> Option<u64> {
        self.reported[seat]
    }

    /// Up to which tick all have reported the same hashes as this peer has.
    pub(super) fn agreed_until(&self) -> Tick {
        self.states[0].0.world().tick()
    }

    /// Whether all have reported on every tick that has been played here.
    pub(super) fn is_complete(&self) -> bool {
        self.states.len() == 1
    }

    pub(super) fn keep(&mut self, run: &Run, hash: StateHash) {
        let spare = self.spare.take().map(|mut spare| {
            spare.copy_from(run);
            spare
        });
        self.states.push_back((spare.unwrap_or_else(|| run.clone()), hash));
        if self.states.len() > MOST_STATES {
            self.forget_first();
        }
    }

    pub(super) fn check(&mut self, turn: &Turn, players: &[u8]) {
        for (seat, input) in turn.iter().enumerate() {
            self.reported[seat] = players.get(seat).filter(|_| !input.is_absent).map(|&player| {
                input.hashes().fold(input.hashed_before, |before, hash| {
                    let ticks = before.saturating_add(1);
                    self.compare(ticks, player, hash);
                    ticks
                })
            });
        }
        while self.desync.is_none()
            && self.states.len() > 1
            && self.reported.iter().flatten().all(|&reported| reported > self.first)
        {
            self.forget_first();
        }
    }

    fn forget_first(&mut self) {
        self.spare = self.states.pop_front().map(|(run, _)| run);
        self.first += 1;
    }

    fn compare(&mut self, ticks: u64, player: u8, there: StateHash) {
        let Some(nth) = ticks.checked_sub(self.first + 1).map(|nth| nth as usize) else { return };
        let Some(&(ref after, here)) = self.states.get(nth.saturating_add(1)) else { return };
        if here == there || self.desync.is_some() {
            return;
        }
        let tick = after.world().tick();
        let path = free_path(&self.folder, &format!("desync-{tick}-{}", self.seat));
        let recording = match record(&self.states[nth].0, after, &path) {
            Ok(()) => Ok(path),
            Err(error) => {
                Err(format!("{} cannot be written: {error}", printable(&path.to_string_lossy())))
            }
        };
        self.desync = Some(Desync { tick, player, here, there, recording });
    }
}

/// A path that no file has yet, so that the recording of an earlier desync stays.
fn free_path(folder: &Path, stem: &str) -> PathBuf {
    let stem = stem.replace(' ', "-");
    let (mut path, mut number) = (folder.join(format!("{stem}.rec")), 1);
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = folder.join(format!("{stem}.{number}.rec"));
    }
    path
}

/// Records one step, with a keyframe on each side of it.
fn record(before: &Run, after: &Run, path: &Path) -> io::Result<()> {
    let mut recorder = RunRecorder::start(before, Ticks(1), Draft::create(path)?)?;
    recorder.add_step(after)?;
    recorder.finish(after)?.commit()
}
