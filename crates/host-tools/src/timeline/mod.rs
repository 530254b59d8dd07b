//! The whole past of a run, and the other courses that it could have taken.

mod branch;
mod history;
mod hook;
mod memory;
mod transport;

use std::collections::VecDeque;

use branch::{Branch, Given, Logged};
pub use branch::{BranchId, BranchInfo};
pub use history::Sample;
pub use hook::Hook;
use memory::CLOSEST_KEYFRAMES;
use thorp_core::{Command, Event, Issuer, LoadError, Refusal, Thing, Tick};
use transport::Transport;

use crate::{Instruction, NotGiven, Run, scenario::read_instruction};

/// An event, and whether the host has been given it before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Played {
    /// What happened.
    pub event: Event,
    /// Its tick has run before on this branch, so its sound has been played.
    pub is_replay: bool,
}

/// Why a command was not carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotApplied {
    /// The past is only looked at. [`Timeline::branch`] makes it a present.
    #[error("this is the past; start a branch to change it")]
    InThePast,
    /// The world refused it.
    #[error(transparent)]
    Refused(#[from] Refusal),
}

/// Why the timeline did not go there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unreachable {
    /// The branch does not have the tick.
    #[error("the branch has only the ticks from {start} to {end}")]
    Tick {
        /// Its first tick.
        start: Tick,
        /// Its last tick.
        end: Tick,
    },
    /// There is no such branch, or it is no longer kept.
    #[error("there is no such branch")]
    Branch,
    /// One of its own keyframes did not load, which is a fault in Thorp.
    #[error("a keyframe cannot be loaded: {0}")]
    Keyframe(#[from] LoadError),
}

/// A [`Run`] that can go to any tick since its start, and take another course from there.
///
/// In the past it stands before the commands of its tick, and at the end of a branch after those
/// that it has been given there. A clone shares the keyframes, so it is cheap.
///
/// ```
/// use thorp_core::{Command, Issuer, Tick};
/// use thorp_tools::{NotApplied, Scenario, Timeline};
///
/// let mut timeline = Timeline::new(Scenario::open("village", &[])?.start());
/// (0..300).for_each(|_| timeline.step(&mut |_| {}));
/// let (first, hash) = (timeline.current_branch().id, timeline.run().world().hash());
///
/// timeline.go_to(Tick(100))?;
/// let sleep = Command::Sleep { agent: timeline.run().names().agent("ada").unwrap() };
/// assert_eq!(timeline.apply(Issuer::Admin, sleep, &mut |_| {}), Err(NotApplied::InThePast));
/// timeline.branch();
/// timeline.apply(Issuer::Admin, sleep, &mut |_| {})?;
///
/// timeline.switch_to(first, Tick(300))?;
/// assert_eq!(timeline.run().world().hash(), hash);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Timeline<H: Hook = ()> {
    run: Run,
    hook: H,
    start: Tick,
    /// The steps from the start to where the run stands.
    step: u64,
    current: Branch,
    /// The one that was left longest ago comes first.
    others: VecDeque<Branch>,
    last_id: BranchId,
    /// The events of the tick that is under way.
    events: Vec<Event>,
    keyframe_spacing: u64,
    budget: usize,
    used: usize,
    transport: Transport,
}

impl Timeline {
    /// The memory that a timeline may take at first: 64 MiB.
    pub const DEFAULT_BUDGET: usize = 64 << 20;
    /// The branches that are kept. A new one past that ends one on which nothing has happened,
    /// or else the one that was left longest ago.
    pub const MOST_BRANCHES: usize = 8;

    /// Starts at the tick that `run` stands at.
    pub fn new(run: Run) -> Self {
        Self::with_hook(run, ())
    }
}

impl<H: Hook> Timeline<H> {
    /// [`Timeline::new`], with a state of the host's own that travels along.
    pub fn with_hook(run: Run, hook: H) -> Self {
        let first = Branch {
            id: BranchId(0),
            fork: None,
            end: 0,
            commands: Vec::new(),
            keyframes: Default::default(),
        };
        let mut timeline = Self {
            start: run.world().tick(),
            run,
            hook,
            step: 0,
            last_id: first.id,
            current: first,
            others: VecDeque::new(),
            events: Vec::new(),
            keyframe_spacing: CLOSEST_KEYFRAMES,
            budget: Timeline::DEFAULT_BUDGET,
            used: 0,
            transport: Transport::PLAYING,
        };
        timeline.add_keyframe();
        timeline
    }

    /// The run, as it is at this tick of this branch.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The host's own state, as it is at this tick of this branch.
    pub fn hook(&self) -> &H {
        &self.hook
    }

    /// The first tick of every branch.
    pub fn first_tick(&self) -> Tick {
        self.start
    }

    /// The tick that it stands at.
    pub fn tick(&self) -> Tick {
        self.tick_of(self.step)
    }

    /// Whether the branch goes on after this tick.
    pub fn is_in_the_past(&self) -> bool {
        self.step < self.current.end
    }

    /// Gives a command at the end of the branch.
    pub fn apply(
        &mut self,
        issuer: Issuer,
        command: Command,
        events: &mut impl FnMut(Played),
    ) -> Result<Option<Thing>, NotApplied> {
        if self.is_in_the_past() {
            return Err(NotApplied::InThePast);
        }
        Ok(self.log_and_give(Given::Command(issuer, command), events)?)
    }

    /// [`Self::apply`], for a command in a scenario's words.
    pub fn give(
        &mut self,
        instruction: &Instruction,
        events: &mut impl FnMut(Played),
    ) -> Result<Option<Thing>, NotGiven> {
        if self.is_in_the_past() {
            return Err(NotGiven::InThePast);
        }
        let mut cues = read_instruction(instruction, &self.run)?.into_iter();
        Ok(cues.try_fold(None, |_, cue| self.log_and_give(Given::Cue(cue.into()), events))?)
    }

    /// [`Self::give`], for a command that has been read. It must not stand in the past.
    #[cfg(feature = "net")]
    pub(crate) fn give_cue(&mut self, cue: crate::cue::Cue, events: &mut impl FnMut(Played)) {
        // A refusal is among the events.
        let _ = self.log_and_give(Given::Cue(cue.into()), events);
    }

    /// Runs one tick. In the past it plays that tick again, with the commands that it had.
    pub fn step(&mut self, events: &mut impl FnMut(Played)) {
        let is_replay = self.is_in_the_past();
        if is_replay {
            self.replay_commands(events);
        }
        let known = self.events.len();
        self.run.step(&mut self.events);
        self.events[known..].iter().for_each(|&event| events(Played { event, is_replay }));
        self.hook.on_tick(&self.run, &self.events, is_replay);
        self.events.clear();

        self.step += 1;
        self.current.end = self.current.end.max(self.step);
        if self.step.is_multiple_of(self.keyframe_spacing)
            && !self.current.keyframes.contains_key(&self.step)
        {
            self.add_keyframe();
        }
        if is_replay && !self.is_in_the_past() {
            self.replay_commands(events);
        }
    }

    /// Goes to any tick of this branch. It gives no events.
    pub fn go_to(&mut self, tick: Tick) -> Result<(), Unreachable> {
        self.switch_to(self.current.id, tick)
    }

    /// Goes one tick back.
    pub fn step_back(&mut self) -> Result<(), Unreachable> {
        self.go_to(Tick(self.tick().0.wrapping_sub(1)))
    }

    /// Goes to a tick of any branch that is kept.
    pub fn switch_to(&mut self, branch: BranchId, tick: Tick) -> Result<(), Unreachable> {
        let other = self.others.iter().position(|other| other.id == branch);
        let branch = match other {
            Some(other) => &self.others[other],
            None if branch == self.current.id => &self.current,
            None => return Err(Unreachable::Branch),
        };
        let target = self.step_on(branch, tick)?;
        let (from, keyframe) = branch.keyframe_up_to(target).ok_or(self.unreachable(branch))?;
        if other.is_none() && target == self.step {
            return Ok(());
        }

        self.hook.on_rewind_start(self.tick(), tick);
        if let Some(other) = other.and_then(|other| self.others.remove(other)) {
            self.others.push_back(std::mem::replace(&mut self.current, other));
        }
        if other.is_some() || !(from..=target).contains(&self.step) {
            self.run.restore(&keyframe.run)?;
            self.hook.load(&keyframe.hook);
            self.events.clear();
            self.step = from;
            if !self.is_in_the_past() {
                self.replay_commands(&mut |_| {});
            }
        }
        (self.step..target).for_each(|_| self.step(&mut |_| {}));
        self.hook.on_rewind_end(&self.run);
        Ok(())
    }

    /// Starts a new branch here, with the same past and no future, and goes on in it. The old
    /// future is kept. The scenario's own commands still come at their ticks.
    pub fn branch(&mut self) -> BranchId {
        self.last_id.0 += 1;
        let mut branch = self.current.fork(self.last_id, self.step);
        if !self.is_in_the_past() {
            branch.commands.extend_from_slice(self.current.commands_at(self.step));
        }
        self.others.push_back(std::mem::replace(&mut self.current, branch));
        if self.others.len() == Timeline::MOST_BRANCHES {
            let is_bare = |old: &Branch| {
                old.fork.is_some_and(|(_, step)| step == old.end)
                    && old.commands_at(old.end).is_empty()
            };
            self.others.remove(self.others.iter().position(is_bare).unwrap_or(0));
        }
        self.count_memory();
        self.make_room(0);
        self.last_id
    }

    /// Ends every branch but the one that it is on.
    pub fn forget_other_branches(&mut self) {
        self.others.clear();
        self.count_memory();
    }

    /// The branch that it is on.
    pub fn current_branch(&self) -> BranchInfo {
        self.info(&self.current)
    }

    /// The branches that are kept, in order of id.
    pub fn branches(&self) -> Vec<BranchInfo> {
        let mut branches: Vec<_> = self.all_branches().map(|branch| self.info(branch)).collect();
        branches.sort_by_key(|branch| branch.id);
        branches
    }

    fn all_branches(&self) -> impl Iterator<Item = &Branch> {
        self.others.iter().chain([&self.current])
    }

    fn tick_of(&self, step: u64) -> Tick {
        Tick(self.start.0.wrapping_add(step))
    }

    fn step_on(&self, branch: &Branch, tick: Tick) -> Result<u64, Unreachable> {
        Some(tick.0.wrapping_sub(self.start.0))
            .filter(|&step| step <= branch.end)
            .ok_or(self.unreachable(branch))
    }

    fn unreachable(&self, branch: &Branch) -> Unreachable {
        Unreachable::Tick { start: self.start, end: self.tick_of(branch.end) }
    }

    fn info(&self, branch: &Branch) -> BranchInfo {
        let fork = branch.fork.map(|(parent, step)| (parent, self.tick_of(step)));
        BranchInfo { id: branch.id, fork, end: self.tick_of(branch.end) }
    }

    fn log_and_give(
        &mut self,
        given: Given,
        events: &mut impl FnMut(Played),
    ) -> Result<Option<Thing>, Refusal> {
        let known = self.events.len();
        let outcome = given.to(&mut self.run, &mut self.events);
        self.events[known..].iter().for_each(|&event| events(Played { event, is_replay: false }));
        self.current.commands.push((self.step, given));
        self.used += size_of::<Logged>();
        outcome
    }

    fn replay_commands(&mut self, events: &mut impl FnMut(Played)) {
        self.current.replay_commands(self.step, &mut self.run, &mut self.events);
        self.events.iter().for_each(|&event| events(Played { event, is_replay: true }));
    }
}
