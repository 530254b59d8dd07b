//! A copy of a branch's run, which goes through its ticks while the branch stays put.

use thorp_core::{Sink, Tick};
use thorp_tools::{Run, Timeline};

use super::{Calendar, Edit, Moment};

pub(crate) struct Shadow {
    course: Course,
    calendar: Calendar,
}

enum Course {
    /// With the edits still to come, the next one last.
    Edited(Box<Run>, Vec<Edit>),
    /// Only its timeline has the commands of a network game.
    Logged(Box<Timeline>),
}

impl Shadow {
    /// `run` stands before the commands of its tick.
    pub(super) fn new(run: Run, calendar: Calendar, edits: &[Edit]) -> Self {
        let now = calendar.moment(run.world().tick());
        let edits = edits.iter().rev().take_while(|edit| edit.moment >= now).cloned().collect();
        Self { course: Course::Edited(Box::new(run), edits), calendar }
    }

    pub(super) fn of_timeline(
        mut timeline: Timeline,
        calendar: Calendar,
        tick: Tick,
    ) -> Option<Self> {
        timeline.go_to(tick).ok()?;
        Some(Self { course: Course::Logged(Box::new(timeline)), calendar })
    }

    pub(crate) fn run(&self) -> &Run {
        match &self.course {
            Course::Edited(run, _) => run,
            Course::Logged(timeline) => timeline.run(),
        }
    }

    pub(crate) fn now(&self) -> Moment {
        self.calendar.moment(self.run().world().tick())
    }

    /// A copy of a network game knows only the commands up to when it was made.
    pub(super) fn reaches(&self, moment: Moment) -> bool {
        match &self.course {
            Course::Edited(..) => true,
            Course::Logged(timeline) => {
                self.calendar.moment(timeline.current_branch().end) >= moment
            }
        }
    }

    pub(crate) fn step(&mut self, events: &mut impl Sink) {
        let now = self.now();
        match &mut self.course {
            Course::Logged(timeline) => timeline.step(&mut |played| events.push(played.event)),
            Course::Edited(run, edits) => {
                while let Some(edit) = edits.pop_if(|edit| edit.moment == now) {
                    // The branch itself reports one that is refused.
                    match edit.played {
                        Some((issuer, command)) => _ = run.apply(issuer, command, events),
                        None => edit.instructions.iter().for_each(|it| _ = run.give(it, events)),
                    }
                }
                run.step(events);
            }
        }
    }
}
