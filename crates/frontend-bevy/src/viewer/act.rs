//! Doing what the user has asked for.

use std::time::Duration;

use thorp_tools::{Instruction, Scenario, net::Peer};

use super::Viewer;
use crate::{
    action::Action,
    panels::DockTab,
    selection::Selection,
    session::{Branch, Edit, Moment, NO_BRANCHES, Source},
    tool::Tool,
    words,
};

/// A held rewind goes at the speed of play, within these.
const REWIND_SPEEDS: (f64, f64) = (5.0, 100.0);

impl Viewer {
    pub(super) fn act(&mut self, elapsed: Duration) {
        // A value that was being typed belongs in the file.
        self.actions.sort_by_key(|action| matches!(action, Action::File(_)));
        for action in std::mem::take(&mut self.actions) {
            if action.needs_the_tick() && self.session.is_seeking() {
                self.actions.push(action);
            } else if let Err(problem) = self.act_on(action, elapsed) {
                self.notices.fail(problem);
            }
        }
    }

    pub(super) fn act_on(&mut self, action: Action, elapsed: Duration) -> Result<(), String> {
        match action {
            Action::Select(None) if self.panels.picking().is_some() => self.panels.stop_picking(),
            Action::Select(None) if self.tool != Tool::Select => self.tool = Tool::Select,
            Action::Select(thing) => self.set_selected(Selection::of(thing)),
            Action::SelectAll(selection) => self.set_selected(selection),
            Action::Reveal(thing) => self.reveal(Selection::of([thing])),
            Action::RevealAll(selection) => self.reveal(selection),
            Action::NextIdle => self.reveal_next_idle(),
            Action::TakeTool(tool) => self.tool = tool,
            Action::Plot(subject) => self.panels.layout.plot(subject),
            Action::ShowEconomy => self.panels.layout.open(DockTab::Economy),
            Action::ShowProblems => self.panels.layout.open(DockTab::Problems),
            Action::Pick(spot) => self.panels.pick(spot),
            Action::PickArea(area) => self.panels.pick_area(area),
            Action::Fit => self.map.fit(&self.session),
            Action::ToggleFollow if self.map.is_following => self.map.is_following = false,
            Action::ToggleFollow if self.selection.only().is_some() => self.map.follow(),
            Action::ToggleFollow => self.notices.tell("Select an agent to follow."),
            Action::ToggleHelp => self.panels.is_help_open ^= true,
            Action::Complain(problem) => return Err(problem),

            Action::ToggleEditing => self.toggle_editing()?,
            Action::Change(change) => self.change(&change)?,
            Action::Undo => self.step_in_history(true)?,
            Action::Redo => self.step_in_history(false)?,
            Action::ShowDefinition(sort, name) => {
                if !self.session.is_editing() {
                    self.toggle_editing()?;
                }
                self.panels.show_definition(sort, name);
            }

            Action::TogglePlay if self.session.is_editing() => self.toggle_editing()?,
            Action::Fork if self.session.is_editing() => {}
            Action::TogglePlay => self.session.set_playing(!self.session.pace.is_playing()),
            Action::SetSpeed(speed) => self.session.pace.set_speed(speed),
            Action::GoTo(moment) => self.session.go_to(moment),
            Action::GoToTick(tick) => self.go_to(tick)?,
            Action::Rewind => self.rewind(elapsed),

            Action::Fork if self.session.game().is_some() => return Err(NO_BRANCHES.into()),
            Action::Give(instructions) => self.give(instructions)?,
            Action::Fork => {
                self.session.fork();
                self.tell_of_new_branch();
            }
            Action::SwitchTo(number) => self.keeping_selection(|it| it.session.switch_to(number)),
            Action::CompareWith(number) => self.session.compare_with(number),
            Action::CompareUntil(moment) => self.session.compared_until = moment,
            Action::NameBranch(number, name) => self.session.rename(number, &name),
            Action::Restart { label, source } => {
                let scenario = source.parse().map_err(|error| error.to_string())?;
                self.restart(&label, scenario, source, self.session.branch().edits().to_vec());
                self.panels.restarted(&self.session);
                self.tell_of_new_branch();
            }
            Action::TakeBack(nth) => self.take_back(nth),
            Action::PauseForAll(is_paused) => self.pause_for_all(is_paused)?,
            Action::Reconnect => self.session.peer.iter_mut().for_each(Peer::reconnect),
            Action::File(action) => self.act_on_file(action)?,
        }
        Ok(())
    }

    fn set_selected(&mut self, selection: Selection) {
        self.selection = selection;
        self.map.is_following &= self.selected_agent().is_some();
        self.panels.selected(&self.selection);
    }

    fn reveal(&mut self, selection: Selection) {
        self.set_selected(selection);
        self.panels.layout.make_room_for_the_map();
        self.map.bring_into_sight(&self.selection, &self.session);
    }

    fn reveal_next_idle(&mut self) {
        let world = self.session.branch().world();
        let after = self.selected_agent().map_or(0, |agent| agent.slot() + 1);
        let slots = (after..world.agent_slots()).chain(0..after);
        let mut agents = slots.filter_map(|slot| world.agent_in(slot));
        match agents.find(|agent| agent.activity() == Some(thorp_core::Activity::Idling)) {
            Some(agent) => self.reveal(Selection::of([agent.id()])),
            None => self.notices.tell("Nobody is idle at this tick."),
        }
    }

    fn rewind(&mut self, elapsed: Duration) {
        let speed = self.session.pace.speed.clamp(REWIND_SPEEDS.0, REWIND_SPEEDS.1);
        let a_second = self.session.branch().calendar.ticks_in(1) as f64;
        let ticks = self.rewind_owed + elapsed.as_secs_f64() * speed * a_second;
        self.rewind_owed = ticks.fract();
        self.session.go_to(self.session.playhead().minus(ticks as u64));
    }

    fn give(&mut self, instructions: Vec<Instruction>) -> Result<(), String> {
        let instructions: Vec<_> = instructions.into_iter().map(|it| self.named(it)).collect();
        let words = Edit::new(Moment::START, instructions.as_slice().into()).in_words();
        if let Some(sent) = self.session.send(&instructions) {
            return sent.map(|()| self.notices.tell(format!("Sent: {words}")));
        }
        let before = self.session.branch().number;
        let spawned = match self.session.give(instructions.clone()) {
            Ok(spawned) => spawned,
            Err(refusal) if self.raise_limit(&refusal) => {
                self.actions.push(Action::Give(instructions));
                return Ok(());
            }
            Err(error) => return Err(format!("Not done ({words}): {error}")),
        };
        // The next click of a stamp would find its panel gone.
        if let Some(thing) = spawned.filter(|_| self.tool == Tool::Select) {
            self.selection = Selection::of([thing]);
        }
        if self.session.branch().number == before {
            self.notices.tell(format!("Done: {words}"));
        } else {
            self.tell_of_new_branch();
        }
        Ok(())
    }

    /// A spawn gets a name, so that later edits find it also after a restart.
    fn named(&self, instruction: Instruction) -> Instruction {
        let verb = instruction.get("do").unwrap_or_default();
        let sort = if verb == "build" { Some("site") } else { verb.strip_prefix("spawn-") };
        let Some(sort) = sort.filter(|_| instruction.get("name").is_none()) else {
            return instruction;
        };
        let is_free = |name: &String| {
            let mut edits =
                self.session.branch().edits().iter().flat_map(|it| &it.instructions[..]);
            !self.run().names().is_taken(name)
                && edits.all(|it| it.get("name").as_ref() != Some(name))
        };
        let name = (1..).map(|nth| format!("new-{sort}-{nth}")).find(is_free);
        instruction.text("name", &name.unwrap_or_default())
    }

    /// Starts a branch from a scenario and its text, with these edits.
    pub(super) fn restart(
        &mut self,
        label: &str,
        scenario: Scenario,
        source: Source,
        edits: Vec<Edit>,
    ) {
        let start = scenario.clone().start();
        let branch = Branch::of_scenario(
            label,
            scenario,
            source,
            edits.iter().map(|edit| edit.for_start(&start)).collect(),
        );
        let size = self.run().world().view().size();
        self.keeping_selection(|it| it.session.restart(branch));
        if self.run().world().view().size() != size {
            self.map.fit(&self.session);
        }
    }

    pub(super) fn take_back(&mut self, nth: usize) {
        let branch = self.session.branch();
        let mut edits = branch.edits().to_vec();
        let Some(start) = branch.shadow_up_to(Moment::START).filter(|_| nth < edits.len()) else {
            return;
        };
        let label = format!("without {}", edits.remove(nth).in_words());
        let mut new = Branch::new(&label, start.run().clone(), branch.source.clone(), edits);
        (new.warnings, new.has_unsaved_text) = (
            branch.warnings.clone(),
            branch.source.as_ref().is_some_and(|it| it.text != it.as_read),
        );
        self.session.restart(new);
        self.tell_of_new_branch();
    }

    /// In another scenario the same thing may have another id.
    pub(super) fn keeping_selection<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let names = Vec::from_iter(
            self.selection.things().map(|it| self.run().names().of(it).into_owned()),
        );
        let outcome = change(self);
        self.selection =
            Selection::of(names.iter().filter_map(|name| self.run().names().thing(name)));
        outcome
    }

    fn tell_of_new_branch(&mut self) {
        let branch = self.session.branch();
        let time = words::clock(branch.calendar.seconds(self.session.playhead()));
        let old = self.session.compared().map_or(0, |old| old.number.0);
        self.notices.tell(format!(
            "You are on the new branch {} at {time}. In the plots, branch {old} is dashed.",
            branch.number.0
        ));
        self.panels.layout.show_new_branch();
    }
}
