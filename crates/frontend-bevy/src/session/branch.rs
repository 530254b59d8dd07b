//! One course of events, with all that the viewer keeps of it.

use std::{path::Path, sync::Arc};

use thorp_core::{Event, StateHash, View};
use thorp_tools::{
    Loader, Played, Run, Scenario, ScenarioError, Timeline, Warning, net::Confirmed,
};

use super::{Calendar, Chart, Deadline, Edit, Happening, Journal, Moment, Shadow, online::Online};

/// What the keyframes of the branch in view may take, and those of each other one.
pub(super) const BUDGET_IN_VIEW: usize = 256 << 20;
pub(super) const BUDGET_ASIDE: usize = 32 << 20;

/// The characters of a label that are shown.
const LONGEST_LABEL: usize = 64;

/// Branches are numbered from 1, and no number is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BranchNumber(pub(crate) u32);

/// The scenario that a branch started from.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Source {
    pub(crate) text: Arc<str>,
    /// What its file said when it was last read or saved.
    pub(crate) as_read: Arc<str>,
    /// The path of its file, beside which its map is looked for, or else its built-in name.
    pub(crate) file: Arc<str>,
    pub(crate) loader: Loader,
    /// Its file has been saved with these, so a reload must not give them again.
    pub(crate) edits_in_file: Vec<Edit>,
}

impl Source {
    /// What a file says, with no change.
    pub(crate) fn new(file: &Path, text: Arc<str>, loader: Loader) -> Self {
        Self {
            as_read: text.clone(),
            text,
            file: file.to_string_lossy().into(),
            loader,
            edits_in_file: Vec::new(),
        }
    }

    pub(crate) fn parse(&self) -> Result<Scenario, ScenarioError> {
        self.loader.parse(&self.file, &self.text, &[])
    }
}

/// What a recording says of each tick.
#[derive(Clone)]
pub(crate) struct Recorded {
    /// By moment.
    pub(crate) hashes: Vec<StateHash>,
    /// What a differing hash means.
    pub(crate) explanation: String,
    pub(crate) first_mismatch: Option<Moment>,
}

pub(crate) struct Branch {
    pub(crate) number: BranchNumber,
    /// What sets it apart from the branch that it came from.
    pub(crate) label: String,
    /// The user has given the label. It then stays, and so does the branch.
    pub(crate) is_named: bool,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) fork: Option<(BranchNumber, Moment)>,
    pub(crate) calendar: Calendar,
    pub(crate) source: Option<Source>,
    pub(crate) recorded: Option<Recorded>,
    pub(crate) journal: Journal,
    pub(crate) chart: Chart,
    pub(crate) has_unsaved_edits: bool,
    pub(crate) has_unsaved_text: bool,
    /// What the user should be told.
    pub(super) problems: Vec<String>,
    /// The events that have happened for the first time, until they are taken.
    pub(super) new_events: Vec<Event>,
    pub(super) online: Option<Online>,
    timeline: Timeline,
    /// In order of moment. After a restart, the last ones are still to be given.
    edits: Vec<Edit>,
    edits_given: usize,
    forecast: Option<Shadow>,
}

impl Branch {
    pub(crate) fn new(label: &str, run: Run, source: Option<Source>, edits: Vec<Edit>) -> Self {
        let calendar = Calendar::starting_at(&run.world().view());
        let mut chart = Chart::new(calendar.ticks_in(1));
        chart.observe(Moment::START, &run);
        let mut branch = Self {
            number: BranchNumber(1),
            label: label.into(),
            is_named: false,
            warnings: Vec::new(),
            fork: None,
            calendar,
            source,
            recorded: None,
            journal: Journal::default(),
            chart,
            has_unsaved_edits: false,
            has_unsaved_text: false,
            problems: Vec::new(),
            new_events: Vec::new(),
            online: None,
            timeline: Timeline::new(run),
            edits,
            edits_given: 0,
            forecast: None,
        };
        branch.set_budget(BUDGET_IN_VIEW);
        branch.give_due_edits();
        branch
    }

    pub(crate) fn of_scenario(
        label: &str,
        scenario: Scenario,
        source: Source,
        edits: Vec<Edit>,
    ) -> Self {
        let (warnings, has_unsaved_text) =
            (scenario.warnings().into(), source.text != source.as_read);
        Self {
            warnings,
            has_unsaved_text,
            ..Self::new(label, scenario.start(), Some(source), edits)
        }
    }

    /// A branch with this one's past, and no future.
    pub(super) fn fork(&self) -> Self {
        let now = self.now();
        let mut timeline = self.timeline.clone();
        timeline.branch();
        timeline.forget_other_branches();
        let (mut journal, mut chart) = (self.journal.clone(), self.chart.clone());
        chart.forget_after(now);
        // In the past, the edits of this tick are yet to be given.
        let edits: Vec<Edit> =
            self.edits.iter().take_while(|it| it.moment <= now).cloned().collect();
        let mut edits_given = edits.len();
        if self.timeline.is_in_the_past() {
            journal.cut_at(now);
            edits_given = edits.partition_point(|edit| edit.moment < now);
        }
        let mut fork = Self {
            number: self.number,
            label: String::new(),
            is_named: false,
            warnings: self.warnings.clone(),
            fork: Some((self.number, now)),
            calendar: self.calendar,
            source: self.source.clone(),
            recorded: None,
            journal,
            chart,
            has_unsaved_edits: self.has_unsaved_edits && !edits.is_empty(),
            has_unsaved_text: self.has_unsaved_text,
            problems: Vec::new(),
            new_events: Vec::new(),
            online: None,
            timeline,
            edits_given,
            edits,
            forecast: None,
        };
        fork.give_due_edits();
        fork
    }

    pub(crate) fn run(&self) -> &Run {
        self.online.as_ref().map_or(self.timeline.run(), Online::run)
    }

    pub(crate) fn world(&self) -> View<'_> {
        self.run().world().view()
    }

    pub(crate) fn now(&self) -> Moment {
        self.calendar.moment(self.run().world().tick())
    }

    /// The last moment that it has been played to.
    fn played_to(&self) -> Moment {
        self.calendar.moment(self.timeline.current_branch().end)
    }

    /// The last moment of the recording that it shows.
    pub(crate) fn recorded_to(&self) -> Option<Moment> {
        self.recorded.as_ref().map(|recorded| Moment(recorded.hashes.len() as u64).minus(1))
    }

    /// The last moment that has happened.
    pub(crate) fn end(&self) -> Moment {
        let newest = self.online.as_ref().map(|it| self.calendar.moment(it.newest.world().tick()));
        let ends = [self.recorded_to(), newest, self.edits.last().map(|edit| edit.moment)];
        ends.into_iter().flatten().fold(self.played_to(), Moment::max)
    }

    /// In a network game that is the last confirmed one. Any other world can be played on.
    pub(crate) fn last_to_look_at(&self) -> Moment {
        if self.online.is_some() { self.played_to() } else { Moment(u64::MAX) }
    }

    pub(crate) fn is_in_the_past(&self) -> bool {
        self.now() < self.end()
    }

    pub(crate) fn edits(&self) -> &[Edit] {
        &self.edits
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.has_unsaved_edits || self.has_unsaved_text
    }

    /// Its number and its label.
    pub(crate) fn name(&self) -> String {
        let label = if self.label.is_empty() { "no change yet" } else { &self.label };
        let cut =
            label.char_indices().nth(LONGEST_LABEL).map(|(cut, _)| format!("{}…", &label[..cut]));
        format!("{}: {}", self.number.0, cut.as_deref().unwrap_or(label))
    }

    /// The bytes that its past takes.
    pub(crate) fn bytes(&self) -> usize {
        self.timeline.memory_used() + self.journal.bytes()
    }

    pub(super) fn set_budget(&mut self, bytes: usize) {
        self.timeline.set_budget(bytes);
    }

    /// Gives commands at its end.
    pub(super) fn give(&mut self, edit: Edit) {
        if self.label.is_empty() {
            self.label = edit.in_words();
        } else if !self.is_named
            && self.fork.is_none()
            && self.edits.is_empty()
            && edit.played.is_none()
        {
            self.label = format!("edited: {}", edit.in_words());
        }
        self.chart.forget_after(edit.moment);
        self.edits.insert(self.edits_given, edit);
        (self.forecast, self.has_unsaved_edits) = (None, true);
        self.give_due_edits();
    }

    /// It shows `on_tick` the run after a tick that is new.
    pub(super) fn step(&mut self, on_tick: &mut dyn FnMut(&Run)) {
        if self.online.is_some() {
            let next = self.now().plus(1);
            return self.timeline_in_view(next).step(&mut |_| {});
        }
        if self.timeline.is_in_the_past() {
            return self.timeline.step(&mut |_| {});
        }
        self.extend(|timeline, mut events| timeline.step(&mut events));
        on_tick(self.timeline.run());
        self.check_against_recording();
        self.give_due_edits();
    }

    pub(super) fn add_confirmed(&mut self, tick: &Confirmed<'_>) {
        // In a network game this timeline never leaves its end.
        self.extend(|timeline, mut events| _ = tick.play_on(timeline, &mut events));
    }

    /// Has `step` play a new tick, and notes what came of it.
    fn extend(&mut self, step: impl FnOnce(&mut Timeline, &mut dyn FnMut(Played))) {
        let (before, known) = (self.played_to(), self.timeline.run().commands_since_step().len());
        let mut events = Vec::new();
        step(&mut self.timeline, &mut |played| events.push(played.event));
        for &(issuer, command) in &self.timeline.run().last_commands()[known..] {
            self.journal.add(before, true, Happening::Command(issuer, command));
        }
        self.note(&events, before);
        self.chart.observe(self.played_to(), self.timeline.run());
    }

    /// Leaves the newest tick of a network game for the last confirmed one.
    pub(super) fn look_back(&mut self) {
        self.timeline_in_view(Moment::START);
    }

    /// In a network game that is a copy, which is made anew if it ends before `needed`.
    fn timeline_in_view(&mut self, needed: Moment) -> &mut Timeline {
        let Some(online) = &mut self.online else { return &mut self.timeline };
        let is_short =
            |past: &mut Timeline| self.calendar.moment(past.current_branch().end) < needed;
        let tick = online.past.take_if(is_short).map(|old| old.tick());
        let past = online.past.get_or_insert_with(|| self.timeline.clone());
        self.problems.extend(tick.and_then(|tick| past.go_to(tick).err()).map(|it| it.to_string()));
        past
    }

    /// Goes as near to `target` as it can with no step, and not past it.
    pub(super) fn jump_towards(&mut self, target: Moment) {
        let keyframe = self.keyframe_up_to(target);
        let tick = self.calendar.tick(keyframe);
        let is_on_its_way = (keyframe..=target).contains(&self.now());
        if !is_on_its_way && let Err(error) = self.timeline_in_view(target).go_to(tick) {
            self.problems.push(error.to_string());
        }
    }

    pub(super) fn keyframe_up_to(&self, moment: Moment) -> Moment {
        self.calendar.moment(self.timeline.keyframe_up_to(self.calendar.tick(moment)))
    }

    /// A copy of its run at the last keyframe up to `moment`.
    pub(crate) fn shadow_up_to(&self, moment: Moment) -> Option<Shadow> {
        let tick = self.calendar.tick(self.keyframe_up_to(moment));
        if self.online.is_some() {
            return Shadow::of_timeline(self.timeline.clone(), self.calendar, tick);
        }
        Some(Shadow::new(self.timeline.run_at(tick).ok()?, self.calendar, &self.edits))
    }

    pub(super) fn is_charted_to(&self, moment: Moment) -> bool {
        self.chart.next_due() > moment
    }

    /// Charts what will come up to `moment` if nobody steps in.
    pub(super) fn forecast(&mut self, moment: Moment, deadline: Deadline) {
        if self.is_charted_to(moment) {
            return;
        }
        // The timeline may have played on, and charted more, since the last call.
        let (due, from) =
            (self.chart.next_due(), self.keyframe_up_to(self.chart.next_due().minus(1)));
        if !self
            .forecast
            .as_ref()
            .is_some_and(|shadow| (from..due).contains(&shadow.now()) && shadow.reaches(due))
        {
            self.forecast = self.shadow_up_to(from);
        }
        let Some(shadow) = &mut self.forecast else { return };
        self.chart.observe(shadow.now(), shadow.run());
        while self.chart.next_due() <= moment && shadow.reaches(self.chart.next_due()) {
            shadow.step(&mut ());
            self.chart.observe(shadow.now(), shadow.run());
            if deadline.has_passed() {
                break;
            }
        }
    }

    fn give_due_edits(&mut self) {
        let now = self.now();
        while let Some(edit) = self.edits.get(self.edits_given).filter(|edit| edit.moment == now) {
            let (mut events, mut problem) = (Vec::new(), None);
            let known = self.timeline.run().commands_since_step().len();
            if let Some((issuer, command)) = edit.played {
                // A refusal is among the events.
                let _ =
                    self.timeline.apply(issuer, command, &mut |played| events.push(played.event));
            }
            for instruction in edit.instructions.iter().filter(|_| edit.played.is_none()) {
                let given =
                    self.timeline.give(instruction, &mut |played| events.push(played.event));
                problem = problem.or(given.err().map(|error| (instruction.in_words(), error)));
            }
            if let Some((words, error)) = problem {
                self.problems.push(format!("The edit “{words}” no longer applies: {error}"));
            }
            for &(issuer, command) in &self.timeline.run().commands_since_step()[known..] {
                self.journal.add(now, true, Happening::Command(issuer, command));
            }
            self.note(&events, now);
            self.edits_given += 1;
        }
    }

    /// Events of the tick `commanded` came of its commands.
    fn note(&mut self, events: &[Event], commanded: Moment) {
        self.new_events.extend_from_slice(events);
        for event in events {
            let moment = self.calendar.moment(event.tick);
            self.journal.add(moment, moment == commanded, Happening::Event(event.kind));
        }
    }

    fn check_against_recording(&mut self) {
        let (now, world) = (self.now(), self.timeline.run().world());
        if let Some(recorded) = &mut self.recorded
            && recorded.first_mismatch.is_none()
            && recorded.hashes.get(now.0 as usize).is_some_and(|&hash| hash != world.hash())
        {
            recorded.first_mismatch = Some(now);
            self.problems.push(format!(
                "From tick {} on, this is not what was recorded. {}",
                world.tick(),
                recorded.explanation
            ));
        }
    }
}
