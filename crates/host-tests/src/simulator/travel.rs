//! Rewinds and branches. Each starts and ends at the last tick of a branch.

use std::rc::Rc;

use thorp_core::{Command, Issuer, Tick};
use thorp_tools::{NotApplied, Timeline};

use super::{
    Tally,
    trial::{Moment, Trial},
};
use crate::fuzzing::Dice;

impl Trial<'_> {
    /// Takes the world back, a tick further and a tick on, and then to where it was.
    pub(super) fn look_back(&mut self, dice: &mut Dice, tally: &mut Tally) {
        let (earliest, latest) = (self.rewind.earliest(), self.rewind.latest());
        for beyond in [earliest.0.wrapping_sub(1), latest.0.wrapping_add(1)] {
            let outcome = self.rewind.go_to(&mut self.world, Tick(beyond));
            assert!(outcome.is_err(), "the ring goes to tick {beyond}, which it does not cover");
        }
        let age = self.go_back(dice, tally);
        if self.tick_at(age) != earliest {
            self.rewind.step_back(&mut self.world).expect("a tick that the ring covers");
            self.course[age - 1].assert_is(self.world.view(), "the world that stepped back");
            let mut events = Vec::new();
            self.rewind.step(&mut self.world, &mut events);
            assert_eq!(events, self.course[age].events, "the ring replays age {age} otherwise");
        }
        self.rewind_to(self.course.len() - 1);
    }

    /// Takes the timeline to any tick of any branch that it keeps, and then to where it was.
    pub(super) fn visit_a_branch(&mut self, dice: &mut Dice, tally: &mut Tally) {
        self.timeline.set_budget(dice.pick(&[0, 20_000, Timeline::DEFAULT_BUDGET, usize::MAX]));
        let (home, kept) = (self.timeline.current_branch(), self.timeline.branches());
        assert_eq!(kept.len(), Timeline::MOST_BRANCHES.min(self.left.len() + 1), "branches kept");
        let branch = dice.pick(&kept);
        let course = self.left.get(&branch.id).unwrap_or(&self.course);
        assert_eq!(branch.end, self.tick_at(course.len() - 1), "the end of {:?}", branch.id);
        tally.visits += u64::from(branch.id != home.id);

        let age = dice.below(course.len() as u32) as usize;
        self.timeline.switch_to(branch.id, self.tick_at(age)).expect("a tick of a kept branch");
        course[age].assert_is(self.timeline.run().world().view(), "a visited branch");
        if let Some(next) = course.get(age + 1) {
            let command = Command::Custom { tag: 0, value: 0 };
            let outcome = self.timeline.apply(Issuer::Admin, command, &mut |_| {});
            assert_eq!(outcome, Err(NotApplied::InThePast), "a command at age {age}");
            let mut events = Vec::new();
            self.timeline.step(&mut |it| events.push(it.event));
            assert_eq!(events, next.events, "the timeline replays age {} otherwise", age + 1);
            self.timeline.step_back().expect("the tick that it came from");
            course[age].assert_is(self.timeline.run().world().view(), "a branch that stepped back");
        }

        self.timeline.switch_to(home.id, home.end).expect("the tick that it came from");
        let last = &self.course[self.course.len() - 1];
        last.assert_is(self.timeline.run().world().view(), "the timeline that came back");
    }

    /// Takes everything back, to go on from there afresh. Gives the future that was left.
    pub(super) fn branch(&mut self, dice: &mut Dice, tally: &mut Tally) -> Vec<Rc<Moment>> {
        let age = self.go_back(dice, tally);
        self.rewind.forget_future(&self.world);
        self.timeline.go_to(self.tick_at(age)).expect("a tick of its own branch");
        self.left.insert(self.timeline.current_branch().id, self.course.clone());
        self.timeline.branch();

        let fork = &self.course[age];
        fork.assert_is(self.timeline.run().world().view(), "a new branch");
        fork.load_into(&mut self.replica);
        self.referee = fork.referee.clone();
        self.course.split_off(age + 1)
    }

    /// Branches, and gives the same commands again for a while.
    pub(super) fn repeat_on_a_branch(&mut self, dice: &mut Dice, tally: &mut Tally) {
        for first in self.branch(dice, tally).into_iter().take(20) {
            let again = self.tick(first.commands.clone());
            first.assert_is(self.world.view(), "a branch with the same commands");
            assert_eq!(again.events, first.events, "a branch with the same commands");
            tally.ticks_repeated += 1;
        }
    }

    /// Takes the world to a tick that the ring covers, and gives its age.
    fn go_back(&mut self, dice: &mut Dice, tally: &mut Tally) -> usize {
        let now = self.course.len() - 1;
        assert_eq!(self.rewind.latest(), self.tick_at(now), "the ring's latest tick");
        let reach = self.rewind.latest().0.wrapping_sub(self.rewind.earliest().0) as usize;
        // The far edge is where an overflow would show.
        let back = if dice.percent(25) { reach } else { dice.below(reach as u32 + 1) as usize };
        self.rewind_to(now - back);
        tally.rewinds += u64::from(back > 0);
        tally.overflows += u64::from(reach < now);
        now - back
    }

    fn rewind_to(&mut self, age: usize) {
        let tick = self.tick_at(age);
        self.rewind.go_to(&mut self.world, tick).expect("a tick that the ring covers");
        self.course[age].assert_is(self.world.view(), "the rewound world");
    }

    fn tick_at(&self, age: usize) -> Tick {
        Tick(self.timeline.first_tick().0.wrapping_add(age as u64))
    }
}
