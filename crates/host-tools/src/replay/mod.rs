//! Recordings on a desktop: writing them, playing them again, and finding where two part.
//!
//! A replay is trusted only as far as the stored hashes confirm it.

mod contents;
mod diff;
mod error;
mod fields;
#[cfg(feature = "file")]
mod file;
mod recorder;
mod source;

use std::sync::Arc;

use contents::{Contents, Step};
pub use diff::Divergence;
pub use error::{Mismatch, ReplayError};
pub(crate) use fields::describe;
pub use fields::{FieldDiff, Fields};
pub use recorder::RunRecorder;
use source::Source;
use thorp_core::{Command, Entry, Issuer, RULES_VERSION, Recording, StateHash, Thing, Tick};

use crate::{Loader, Run, cue::Cue};

/// What playing a whole recording again has shown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every stored hash is confirmed.
    Confirmed,
    /// It was made under this other [`RULES_VERSION`], so its hashes say nothing about a desync.
    OtherRules(u32),
    /// The recording machine computed something else. The fields compare its next keyframe, if
    /// it has one, with the replay.
    Desync(Mismatch, Option<Fields>),
}

/// An open recording. It keeps a table of contents, and reads each keyframe and tick when it is
/// asked for. `file::open` gives one that stays in its file.
pub struct Replay<'a> {
    source: Source<'a>,
    contents: Contents,
    recording: Recording<'a>,
    first_hash: StateHash,
    /// The commands still to come in the first keyframe, to which the others may refer.
    first_cues: Arc<[Cue]>,
    loader: Loader,
    /// Whether the loader lacks its game, so that only its keyframes can be had.
    is_read_only: bool,
}

impl<'a> Replay<'a> {
    /// Checks the recording's bytes, and loads its first keyframe.
    pub fn open(bytes: &'a [u8]) -> Result<Self, ReplayError> {
        Self::in_bytes(bytes, Loader::new())
    }

    pub(crate) fn in_bytes(bytes: &'a [u8], loader: Loader) -> Result<Self, ReplayError> {
        let recording = Recording::open(bytes)?;
        Self::new(Source::Bytes(bytes), Contents::of(bytes)?.0, recording, loader)
    }

    fn new(
        source: Source<'a>,
        contents: Contents,
        recording: Recording<'a>,
        loader: Loader,
    ) -> Result<Self, ReplayError> {
        let (first_hash, first_cues) = (StateHash(0), Arc::default());
        let replay = Self {
            source,
            contents,
            recording,
            first_hash,
            first_cues,
            loader,
            is_read_only: false,
        };
        let first = replay.load(0)?;
        Ok(Self {
            first_hash: first.world().hash(),
            first_cues: first.all_cues().clone(),
            is_read_only: first.is_read_only(),
            ..replay
        })
    }

    /// Its ticks, its rules' version, and whether it is finished. It has no
    /// [entries](Recording::entries) if the recording stays in its file.
    pub fn recording(&self) -> &Recording<'a> {
        &self.recording
    }

    /// The ticks that it has a keyframe for. These can be had under any rules.
    pub fn keyframe_ticks(&self) -> impl Iterator<Item = Tick> {
        self.contents.keyframes.iter().map(|keyframe| self.tick_of(keyframe.page.step))
    }

    /// The commands that were given at a tick.
    pub fn commands_at(&self, tick: Tick) -> impl Iterator<Item = (Issuer, Command)> {
        let step = self.step_of(tick).and_then(|step| self.steps_from(step).next()?.ok());
        step.into_iter().flat_map(|step| step.commands)
    }

    /// Every command, with the tick that it was given at.
    pub fn commands(&self) -> impl Iterator<Item = Result<(Tick, Issuer, Command), ReplayError>> {
        (0..).zip(self.steps_from(0)).flat_map(|(nth, step)| {
            let (commands, error) =
                step.map_or_else(|error| (Vec::new(), Some(error)), |step| (step.commands, None));
            let tick = self.tick_of(nth);
            commands
                .into_iter()
                .map(move |(issuer, command)| Ok((tick, issuer, command)))
                .chain(error.map(Err))
        })
    }

    /// The hash that it stores for a tick.
    pub fn hash_at(&self, tick: Tick) -> Option<StateHash> {
        self.hashes_from(self.step_of(tick)?).next()?.ok()
    }

    /// The hash of each tick, from the first on.
    pub fn hashes(&self) -> impl Iterator<Item = Result<StateHash, ReplayError>> {
        self.hashes_from(0)
    }

    /// The run at a tick, before that tick's commands: its last keyframe, played on while the
    /// stored hashes confirm each step. The host's own sections are those of that keyframe.
    pub fn at(&self, tick: Tick) -> Result<Run, ReplayError> {
        let (first, last) = (self.recording.first_tick(), self.recording.last_tick());
        let target = self.step_of(tick).ok_or(ReplayError::NoSuchTick { first, last })?;
        let nth = self.contents.keyframe_up_to(target);
        let (mut run, mut spawned) = (self.keyframe(nth)?, Vec::new());
        let start = self.contents.keyframes[nth].page.step;
        if self.is_read_only && start < target {
            return Err(ReplayError::ReadOnly);
        }
        for (_, step) in (start..target).zip(self.steps_from(start)) {
            play(&mut run, step?, &mut spawned)?;
        }
        // The names that the host gave are not in its commands, but in the next keyframe.
        if !spawned.is_empty()
            && nth + 1 < self.contents.keyframes.len()
            && let Ok(later) = self.keyframe(nth + 1)
        {
            run.name_as_in(&later, &spawned);
        }
        Ok(run)
    }

    /// The run at its first tick, with the recorded commands still to come, as a scenario's would
    /// be. So it can go in a [`Timeline`](crate::Timeline), and on past the recording's end.
    /// Compare its hashes with [`Self::hashes`].
    pub fn start(&self) -> Result<Run, ReplayError> {
        let keyframes = &self.contents.keyframes;
        let (first, last) = (self.keyframe(0)?, self.keyframe(keyframes.len() - 1)?);
        let recorded =
            self.commands().map(|it| it.map(|(tick, by, command)| Cue::plain(tick, by, command)));
        let end = self.recording.last_tick();
        let later = last
            .cues_to_come()
            .iter()
            .filter_map(|cue| Some(Cue { tick: cue.next_from(end)?, ..cue.clone() }));
        let mut run =
            first.with_cues(recorded.chain(later.map(Ok)).collect::<Result<_, _>>()?, &last);
        for nth in (1..keyframes.len())
            .filter(|&nth| keyframes[nth].sections != keyframes[nth - 1].sections)
        {
            let changed = self.keyframe(nth)?;
            run.add_sections(changed.world().tick(), changed.host_sections());
        }
        Ok(run)
    }

    /// Plays it all again from its first keyframe, and checks each stored hash and keyframe.
    pub fn verify(&self) -> Result<Verdict, ReplayError> {
        let keyframes = &self.contents.keyframes;
        (1..keyframes.len()).try_for_each(|nth| self.keyframe(nth).map(drop))?;
        if self.recording.rules_version() != RULES_VERSION {
            return Ok(Verdict::OtherRules(self.recording.rules_version()));
        }
        if self.is_read_only {
            return Err(ReplayError::ReadOnly);
        }
        let (mut run, mut first_bad) = (self.keyframe(0)?, None);
        for (done, step) in (1..=self.contents.steps).zip(self.steps_from(0)) {
            first_bad = first_bad.or(play(&mut run, step?, &mut Vec::new()).err());
            let Some(mismatch) = first_bad else { continue };
            // The two have parted, and the next keyframe tells in which fields.
            let nth = keyframes.partition_point(|keyframe| keyframe.page.step < done);
            match keyframes.get(nth) {
                None => return Ok(Verdict::Desync(mismatch, None)),
                Some(next) if next.page.step > done => {}
                Some(_) => {
                    let fields = Fields::of_worlds(&self.keyframe(nth)?, &run);
                    return Ok(Verdict::Desync(mismatch, Some(fields)));
                }
            }
        }
        Ok(Verdict::Confirmed)
    }

    fn tick_of(&self, step: u64) -> Tick {
        Tick(self.recording.first_tick().0.wrapping_add(step))
    }

    fn step_of(&self, tick: Tick) -> Option<u64> {
        Some(tick.0.wrapping_sub(self.recording.first_tick().0))
            .filter(|&step| step <= self.contents.steps)
    }

    fn steps_from(&self, first: u64) -> impl Iterator<Item = Result<Step, ReplayError>> {
        self.contents.steps_from(first, &self.source)
    }

    /// The hash after `step` steps, and after each later one.
    fn hashes_from(&self, step: u64) -> impl Iterator<Item = Result<StateHash, ReplayError>> {
        let steps = self.steps_from(step.saturating_sub(1));
        let later = steps.filter_map(|step| step.map(|step| step.hash).transpose());
        (step == 0).then_some(Ok(self.first_hash)).into_iter().chain(later)
    }

    fn load(&self, nth: usize) -> Result<Run, ReplayError> {
        let mut loaded = Err(ReplayError::Changed);
        self.contents.keyframes[nth].page.each_entry(&self.source, |entry| {
            if let Entry::Keyframe(tick, bytes) = entry {
                let run = Run::from_keyframe(
                    bytes,
                    Some(&self.first_cues).filter(|_| nth > 0),
                    self.loader,
                );
                loaded = run.map_err(|error| ReplayError::Keyframe(tick, error));
            }
        })?;
        loaded
    }

    fn keyframe(&self, nth: usize) -> Result<Run, ReplayError> {
        let (run, keyframe) = (self.load(nth)?, &self.contents.keyframes[nth]);
        if run.world().hash() == keyframe.hash.unwrap_or(self.first_hash) {
            Ok(run)
        } else {
            Err(ReplayError::FalseKeyframe(self.tick_of(keyframe.page.step)))
        }
    }
}

/// Makes a step, whether or not its hash is then confirmed, and adds what it spawns to `spawned`.
fn play(run: &mut Run, step: Step, spawned: &mut Vec<Thing>) -> Result<(), Mismatch> {
    for (issuer, command) in step.commands {
        spawned.extend(run.apply_recorded(issuer, command));
    }
    run.step_without_cues(&mut ());
    let (tick, computed) = (run.world().tick(), run.world().hash());
    match step.hash {
        Some(stored) if stored != computed => Err(Mismatch { tick, stored, computed }),
        _ => Ok(()),
    }
}
