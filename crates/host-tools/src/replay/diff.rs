//! The first tick at which two recordings part.

use thorp_core::Tick;

use super::{Fields, Mismatch, Replay, ReplayError};
use crate::Run;

/// Where two recordings part.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// The first tick for which they store different hashes, or at which the host's own sections
    /// are known to differ.
    pub tick: Tick,
    /// Whether they were given different commands on the way to that tick.
    pub commands_differ: bool,
    /// For each: where its machine computed something else than a replay does here, if that
    /// keeps its state at that tick from being known.
    pub unconfirmed: [Option<Mismatch>; 2],
    /// How they differ at that tick, or else at the next keyframe at which both are known.
    pub fields: Option<Fields>,
}

/// A run, or else the mismatch that keeps it from being known, unless that is the lack of its game.
type Known = Result<Run, Option<Mismatch>>;

fn confirmed(run: Result<Run, ReplayError>) -> Result<Known, ReplayError> {
    match run {
        Err(ReplayError::Unconfirmed(mismatch)) => Ok(Err(Some(mismatch))),
        Err(ReplayError::ReadOnly) => Ok(Err(None)),
        run => run.map(Ok),
    }
}

impl Replay<'_> {
    /// The ticks that both recordings have, in order.
    pub fn common_ticks(&self, other: &Replay<'_>) -> impl Iterator<Item = Tick> {
        (0..=self.contents.steps)
            .map(|step| self.tick_of(step))
            .filter(|&tick| other.step_of(tick).is_some())
    }

    /// Where it parts from `other`, or `None` if they agree on every tick that both have.
    pub fn diff(&self, other: &Replay<'_>) -> Result<Option<Divergence>, ReplayError> {
        let Some(tick) = self.first_difference(other)? else { return Ok(None) };
        let before = Tick(tick.0.wrapping_sub(1));
        let is_first = self.step_of(before).and(other.step_of(before)).is_none();
        let commands_differ = !is_first && self.commands_at(before).ne(other.commands_at(before));

        let both_at =
            |tick| Ok::<_, ReplayError>([confirmed(self.at(tick))?, confirmed(other.at(tick))?]);
        let fields_of = |runs: &[Known; 2]| match runs {
            [Ok(a), Ok(b)] => Some(Fields::between(a, b)),
            _ => None,
        };
        let runs = both_at(tick)?;
        let (unconfirmed, mut fields) =
            (runs.each_ref().map(|run| *run.as_ref().err()?), fields_of(&runs));

        let is_keyframe = |replay: &Replay<'_>, tick| {
            replay.step_of(tick).is_some_and(|step| {
                replay.contents.keyframes[replay.contents.keyframe_up_to(step)].page.step == step
            })
        };
        let differs = |&tick: &Tick| self.hash_at(tick) != other.hash_at(tick);
        // An unknown side is known again only from a keyframe of its own on.
        let helps = |&later: &Tick| {
            [self, other]
                .iter()
                .zip(&runs)
                .any(|(replay, run)| run.is_err() && is_keyframe(replay, later))
        };
        let mut keyframes =
            self.common_ticks(other).skip_while(|&own| own != tick).filter(helps).filter(differs);
        while fields.is_none()
            && let Some(later) = keyframes.next()
        {
            fields = fields_of(&both_at(later)?);
        }
        Ok(Some(Divergence { tick, commands_differ, unconfirmed, fields }))
    }

    fn first_difference(&self, other: &Replay<'_>) -> Result<Option<Tick>, ReplayError> {
        let steps = |tick| self.step_of(tick).zip(other.step_of(tick));
        let Some((own, theirs)) = self.common_ticks(other).next().and_then(steps) else {
            return Ok(None);
        };
        for (nth, hashes) in (0..).zip(self.hashes_from(own).zip(other.hashes_from(theirs))) {
            let sections =
                self.contents.sections_at(own + nth).zip(other.contents.sections_at(theirs + nth));
            if hashes.0? != hashes.1? || sections.is_some_and(|(own, theirs)| own != theirs) {
                return Ok(Some(self.tick_of(own + nth)));
            }
        }
        Ok(None)
    }
}
