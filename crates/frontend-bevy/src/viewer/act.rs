//! Doing what the user has asked for.

use std::{sync::Arc, time::Duration};

use thorp_core::Thing;
use thorp_tools::{Instruction, Scenario, net::Peer};

use super::Viewer;
use crate::{
    action::Action,
    session::{Moment, NO_BRANCHES, Source},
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
            Action::Select(thing) => self.set_selected(thing),
            Action::Reveal(thing) => self.reveal(thing),
            Action::NextIdle => self.reveal_next_idle(),
            Action::Pick(spot) => self.panels.pick(spot),
            Action::PickArea(area) => self.panels.pick_area(area),
            Action::Fit => self.map.fit(&self.session),
            Action::ToggleFollow if self.map.is_following => self.map.is_following = false,
            Action::ToggleFollow if self.selected.is_some() => self.map.follow(),
            Action::ToggleFollow => self.notices.tell("Select an agent to follow."),
            Action::ToggleHelp => self.panels.is_help_open ^= true,
            Action::Complain(problem) => return Err(problem),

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
            Action::Restart { label, source } => {
                let scenario = source.parse().map_err(|error| error.to_string())?;
                self.restart(&label, scenario, source, true);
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

    fn set_selected(&mut self, thing: Option<Thing>) {
        self.selected = thing;
        self.map.is_following &= matches!(thing, Some(Thing::Agent(_)));
        self.panels.selected(thing);
    }

    fn reveal(&mut self, thing: Thing) {
        self.set_selected(Some(thing));
        self.map.bring_into_sight(thing, &self.session);
    }

    fn reveal_next_idle(&mut self) {
        let world = self.session.branch().world();
        let after = self.selected_agent().map_or(0, |agent| agent.slot() + 1);
        let slots = (after..world.agent_slots()).chain(0..after);
        let mut agents = slots.filter_map(|slot| world.agent_in(slot));
        match agents.find(|agent| agent.activity() == Some(thorp_core::Activity::Idling)) {
            Some(agent) => self.reveal(agent.id().into()),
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
        let words = instructions.first().map(words::command).unwrap_or_default();
        if let Some(sent) = self.session.send(&instructions) {
            return sent.map(|()| self.notices.tell(format!("Sent: {words}")));
        }
        let before = self.session.branch().number;
        let given = self.session.give(instructions);
        let spawned = given.map_err(|error| format!("Not done ({words}): {error}"))?;
        self.selected = spawned.or(self.selected);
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

    /// Starts a branch from a scenario and its text, with this branch's edits or with none.
    pub(super) fn restart(
        &mut self,
        label: &str,
        scenario: Scenario,
        source: Source,
        keeps_edits: bool,
    ) {
        self.notices.warn_of(scenario.warnings());
        let (run, own) = (scenario.start(), self.session.branch().edits());
        let edits = own.iter().filter(|_| keeps_edits).map(|edit| edit.for_start(&run)).collect();
        let size = self.run().world().view().size();
        self.keeping_selection(|it| it.session.restart(label, run, Some(source), edits));
        if self.run().world().view().size() != size {
            self.map.fit(&self.session);
        }
    }

    fn take_back(&mut self, nth: usize) {
        let branch = self.session.branch();
        let mut edits = branch.edits().to_vec();
        let Some(start) = branch.shadow_up_to(Moment::START).filter(|_| nth < edits.len()) else {
            return;
        };
        let label = format!("without {}", edits.remove(nth).in_words());
        let (run, source) = (start.run().clone(), branch.source.clone());
        self.session.restart(&label, run, source, edits);
        self.tell_of_new_branch();
    }

    /// In another scenario the same thing may have another id.
    fn keeping_selection(&mut self, change: impl FnOnce(&mut Self)) {
        let name: Option<Arc<str>> = self.selected.map(|it| self.run().names().of(it).into());
        change(self);
        self.selected = name.and_then(|name| self.run().names().thing(&name));
    }

    fn tell_of_new_branch(&mut self) {
        let branch = self.session.branch();
        let time = words::clock(branch.calendar.seconds(self.session.playhead()));
        let old = self.session.compared().map_or(0, |old| old.number.0);
        self.notices.tell(format!(
            "You are on the new branch {} at {time}. In the plots, branch {old} is dashed.",
            branch.number.0
        ));
        self.panels.show_plots();
    }
}
