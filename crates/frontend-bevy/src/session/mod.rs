//! The open world: its branches, and the way through their time. No drawing is in here.
//!
//! Whatever can take long is done against a [`Deadline`], and goes on in the next frame.

mod branch;
mod branching;
mod chart;
mod edit;
mod editing;
mod journal;
mod moment;
mod online;
mod outlook;
mod pace;
mod reasons;
mod shadow;
mod subject;
mod telling;
mod trail;
pub(crate) mod trial;
mod writing;

use std::{sync::OnceLock, time::Duration};

pub(crate) use branch::{Branch, BranchNumber, Recorded, Source};
pub(crate) use chart::Chart;
pub(crate) use edit::Edit;
use editing::{Editing, History};
pub(crate) use journal::{Entry, Happening, Journal};
pub(crate) use moment::{Calendar, Deadline, Moment};
pub(crate) use online::NO_BRANCHES;
pub(crate) use outlook::{Balance, Outlook};
pub(crate) use pace::{Pace, SPEEDS};
pub(crate) use reasons::Reasons;
pub(crate) use shadow::Shadow;
pub(crate) use subject::{Measure, Subject};
pub(crate) use telling::log_line;
use thorp_core::{Activity, AgentId, Event, Faction, StateHash, Thing, Tick};
use thorp_tools::{Run, net::Peer, report::Census};
pub(crate) use trail::{TRAIL_SECONDS, Trail};
pub(crate) use writing::{Keeping, with_edits};

use crate::selection::Object;

/// What the steps of one frame may take, unless drawing is slow anyway.
const STEP_TIME: Duration = Duration::from_millis(9);
const MOST_STEP_TIME: Duration = Duration::from_millis(50);
/// What the trail and the reasons may each take of a frame, while time runs.
const ASIDE_TIME: Duration = Duration::from_micros(700);
/// Nobody reads a hash that changes more often.
const HASH_INTERVAL: Duration = Duration::from_millis(250);
/// How far two branches that are compared are forecast past their fork.
const FORECAST_SECONDS: u64 = 300;

/// The label of the first branch.
pub(crate) const AS_OPENED: &str = "as opened";

pub(crate) struct Session {
    /// In order of number.
    branches: Vec<Branch>,
    current: usize,
    last_number: BranchNumber,
    /// The branch that the plots lay over the current one.
    compared: Option<BranchNumber>,
    /// The moment up to which the user wants the two compared.
    pub(crate) compared_until: Option<Moment>,
    editing: Option<Editing>,
    pub(crate) history: History,
    pub(crate) pace: Pace,
    /// Where it is on its way to.
    seeking: Option<Moment>,
    pub(crate) trail: Option<Trail>,
    pub(crate) reasons: Reasons,
    hash: OnceLock<(Tick, StateHash)>,
    hash_age: Duration,
    census: OnceLock<Census>,
    factions: OnceLock<Vec<(Faction, [u32; 3])>>,
    pub(crate) peer: Option<Peer>,
}

impl Session {
    pub(crate) fn of_run(run: Run) -> Self {
        Self::new(Branch::new(AS_OPENED, run, None, Vec::new()))
    }

    pub(crate) fn new(first: Branch) -> Self {
        let mut session = Self {
            last_number: first.number,
            branches: vec![first],
            current: 0,
            compared: None,
            compared_until: None,
            editing: None,
            history: History::default(),
            pace: Pace::new(),
            seeking: None,
            trail: None,
            reasons: Reasons::default(),
            hash: OnceLock::new(),
            hash_age: Duration::ZERO,
            census: OnceLock::new(),
            factions: OnceLock::new(),
            peer: None,
        };
        session.world_changed();
        session
    }

    pub(crate) fn branch(&self) -> &Branch {
        &self.branches[self.current]
    }

    pub(crate) fn branch_mut(&mut self) -> &mut Branch {
        &mut self.branches[self.current]
    }

    /// That of this tick, or while time runs that of a tick just past: a hash costs several steps.
    pub(crate) fn hash(&self) -> (Tick, StateHash) {
        let world = self.branch().run().world();
        *self.hash.get_or_init(|| (world.tick(), world.hash()))
    }

    pub(crate) fn census(&self) -> &Census {
        self.census.get_or_init(|| Census::take(&self.branch().world()))
    }

    /// Each faction that has an agent, with how many of those are alive, idle and dead.
    pub(crate) fn factions(&self) -> &[(Faction, [u32; 3])] {
        self.factions.get_or_init(|| {
            let mut counts = [[0; 3]; 256];
            for agent in self.branch().world().agents() {
                let is = [
                    agent.is_alive(),
                    agent.activity() == Some(Activity::Idling),
                    !agent.is_alive(),
                ];
                counts[usize::from(agent.faction().0)]
                    .iter_mut()
                    .zip(is)
                    .for_each(|(count, is)| *count += u32::from(is));
            }
            (0..=u8::MAX).map(Faction).zip(counts).filter(|&(_, counts)| counts != [0; 3]).collect()
        })
    }

    /// Where something is drawn, which for an agent may be between two ticks.
    pub(crate) fn place_of(&self, object: Object) -> Option<[f32; 2]> {
        let world = self.branch().world();
        match object {
            Object::Thing(Thing::Agent(id)) => world.agent(id).map(|agent| self.pace.place(&agent)),
            _ => object.position(&world).map(|at| [at.x.to_f32(), at.y.to_f32()]),
        }
    }

    /// Charts these subjects beside the general ones, in the branches that are shown.
    pub(crate) fn chart(&mut self, subjects: &[Subject]) {
        let shown = [Some(self.branch().number), self.compared];
        self.branches
            .iter_mut()
            .filter(|it| shown.contains(&Some(it.number)))
            .for_each(|it| it.chart.keep(subjects));
    }

    /// Where it stands, or is on its way to.
    pub(crate) fn playhead(&self) -> Moment {
        self.seeking.unwrap_or(self.branch().now())
    }

    pub(crate) fn is_seeking(&self) -> bool {
        self.seeking.is_some()
    }

    /// Whether more frames would change what is shown, even while it is paused.
    pub(crate) fn is_busy(&self) -> bool {
        let has_gap = |trail: &Trail| trail.first_gap(self.branch().now()).is_some();
        let is_short = |horizon| {
            [self.branch()].into_iter().chain(self.compared()).any(|it| !it.is_charted_to(horizon))
        };
        self.is_seeking()
            || self.reasons.is_stale()
            || self.trail.as_ref().is_some_and(has_gap)
            || self.horizon().is_some_and(is_short)
    }

    pub(crate) fn set_playing(&mut self, is_playing: bool) {
        self.pace.is_playing = is_playing && !self.is_editing();
        self.pace.settle();
        if !is_playing {
            self.seeking = None;
        }
        if !is_playing && self.is_live() {
            self.branch_mut().look_back();
            self.world_changed();
        }
    }

    /// Pauses, and sets out for any moment, also one past the end.
    pub(crate) fn go_to(&mut self, moment: Moment) {
        if !self.is_editing() && !self.join_if_past_the_end(moment) {
            self.set_playing(false);
            self.seeking = Some(moment.min(self.branch().last_to_look_at()));
        }
    }

    /// Keeps a trail for this agent, or for none.
    pub(crate) fn watch(&mut self, agent: Option<AgentId>) {
        let branch = &self.branches[self.current];
        let kept =
            self.trail.take().filter(|it| agent.is_some_and(|agent| it.is_of(agent, branch)));
        self.trail = kept.or_else(|| Some(Trail::new(agent?, branch)));
    }

    /// What the user should be told, once.
    pub(crate) fn take_problems(&mut self) -> Vec<String> {
        std::mem::take(&mut self.branch_mut().problems)
    }

    pub(crate) fn take_new_events(&mut self, events: &mut Vec<Event>) {
        self.branches.iter_mut().for_each(|branch| events.append(&mut branch.new_events));
    }

    /// Takes a local game to an earlier tick at once, and plays on as before.
    #[cfg(feature = "window")]
    pub(crate) fn rewind_to(&mut self, tick: Tick) -> Result<(), String> {
        let (calendar, end) = (self.branch().calendar, self.branch().end());
        let target = calendar.moment(tick);
        if self.peer.is_some() {
            return Err(NO_BRANCHES.into());
        } else if target > end {
            return Err(format!(
                "there are only the ticks from {} to {}",
                calendar.tick(Moment::START),
                calendar.tick(end)
            ));
        }
        self.seeking = Some(target);
        while self.is_seeking() {
            self.seek(target, Deadline::after(MOST_STEP_TIME), &mut |_| {});
        }
        self.pace.settle();
        self.world_changed();
        Ok(())
    }

    /// Does one frame's work, `elapsed` after the last.
    pub(crate) fn advance(&mut self, elapsed: Duration, on_tick: &mut dyn FnMut(&Run)) {
        let deadline = Deadline::after((elapsed / 2).clamp(STEP_TIME, MOST_STEP_TIME));
        let before = self.branch().now();
        // After a pause or a jump, this is where the first moves start from.
        self.pace.observe(&self.branches[self.current].world());
        if let Some(target) = self.seeking {
            self.seek(target, deadline, on_tick);
        } else if self.pace.is_playing && !self.is_live() {
            self.play(elapsed.as_secs_f64(), deadline, on_tick);
        }
        if self.branch().now() != before {
            self.time_passed();
        }
        self.pace.observe(&self.branches[self.current].world());
        self.age_hash(elapsed);
        if self.is_seeking() {
            return;
        }

        let branch = &self.branches[self.current];
        let aside_time = if self.pace.is_playing { ASIDE_TIME } else { STEP_TIME };
        self.reasons.refresh(&branch.world(), Deadline::after(aside_time));
        if let Some(trail) = &mut self.trail {
            trail.fill(branch, Deadline::after(aside_time));
        }
        if let Some(horizon) = self.horizon() {
            let shown = [Some(branch.number), self.compared];
            for branch in self.branches.iter_mut().filter(|it| shown.contains(&Some(it.number))) {
                branch.forecast(horizon, deadline);
            }
        }
    }

    /// How far the plots reach. Two branches that are compared both run so far.
    pub(crate) fn horizon(&self) -> Option<Moment> {
        let own = Some(self.branch()).filter(|_| !self.is_editing())?;
        let Some(other) = self.compared() else {
            return Some(own.end().min(own.last_to_look_at()));
        };
        let reach = |it: &Branch| {
            let parted = it.fork.map_or(Moment::START, |(_, moment)| moment);
            parted.plus(it.calendar.ticks_in(FORECAST_SECONDS)).max(it.end()).max(it.chart.reach())
        };
        Some(self.compared_until.unwrap_or(reach(own).max(reach(other))))
    }

    fn seek(&mut self, target: Moment, deadline: Deadline, on_tick: &mut dyn FnMut(&Run)) {
        self.branch_mut().jump_towards(target);
        while self.branch().now() < target {
            self.step(on_tick);
            if deadline.has_passed() {
                break;
            }
        }
        if self.branch().now() >= target {
            self.seeking = None;
        }
    }

    fn play(&mut self, elapsed_seconds: f64, deadline: Deadline, on_tick: &mut dyn FnMut(&Run)) {
        if elapsed_seconds <= 0.0 {
            return;
        }
        let at_normal_speed = elapsed_seconds * self.branch().calendar.ticks_in(1) as f64;
        let due = self.pace.fraction + at_normal_speed * self.pace.speed;
        let mut speed = self.pace.speed;
        self.pace.fraction = due.fract();
        for done in 1..=due as u64 {
            if self.branch().now() >= self.branch().last_to_look_at() {
                self.join_if_past_the_end(Moment(u64::MAX));
                return;
            }
            let is_last = done == due as u64;
            self.step(on_tick);
            if self.branch().recorded_to() == Some(self.branch().now()) {
                return self.set_playing(false);
            }
            // Ticks that do not fit in this frame are not made up for later.
            if !is_last && deadline.has_passed() {
                speed = done as f64 / at_normal_speed;
                self.pace.settle();
                break;
            }
        }
        self.pace.note_speed(speed, elapsed_seconds);
    }

    fn step(&mut self, on_tick: &mut dyn FnMut(&Run)) {
        let branch = &mut self.branches[self.current];
        branch.step(on_tick);
        if let Some(trail) = &mut self.trail {
            trail.observe(branch.now(), &branch.world());
        }
    }

    fn age_hash(&mut self, elapsed: Duration) {
        self.hash_age += elapsed;
        let is_running = self.pace.is_playing || self.is_seeking();
        let is_old = self.hash.get().is_some_and(|&(tick, _)| tick != self.branch().world().tick());
        if is_old && (!is_running || self.hash_age >= HASH_INTERVAL) {
            self.hash.take();
            self.hash_age = Duration::ZERO;
        }
    }

    fn world_changed(&mut self) {
        self.hash.take();
        self.pace.observe(&self.branches[self.current].world());
        self.time_passed();
    }

    fn time_passed(&mut self) {
        self.census.take();
        self.factions.take();
        self.reasons.world_changed(&self.branches[self.current].world());
    }
}
