//! A world under test, with all that must agree with it.

use std::{collections::BTreeMap, rc::Rc};

use thorp_core::{Command, Event, HeapWorld, Issuer, Rewind, View};
use thorp_tools::{BranchId, Run, Timeline};

use crate::fuzzing::Referee;

/// A world that is checked after every tick.
pub(super) struct Trial<'m> {
    pub(super) world: HeapWorld,
    /// The world before the last step.
    pub(super) before: HeapWorld,
    /// It is saved and loaded after every step.
    pub(super) replica: HeapWorld,
    pub(super) referee: Referee,
    /// Every move of `world` goes through it.
    pub(super) rewind: Rewind<'m>,
    /// It has a world of its own, which gets the same moves.
    pub(super) timeline: Timeline,
    /// Each tick of the current branch, by age.
    pub(super) course: Vec<Rc<Moment>>,
    /// Those of the branches that were left.
    pub(super) left: BTreeMap<BranchId, Vec<Rc<Moment>>>,
}

/// A tick as it first was, and what led to it from the one before.
pub(super) struct Moment {
    pub(super) commands: Vec<(Issuer, Command)>,
    pub(super) events: Vec<Event>,
    pub(super) saved: Vec<u8>,
    pub(super) referee: Referee,
}

impl<'m> Trial<'m> {
    pub(super) fn new(world: HeapWorld, rewind: Rewind<'m>) -> Self {
        let run = Run::from_save(&save(world.view())).expect("a new world loads");
        let mut trial = Self {
            before: world.clone(),
            replica: world.clone(),
            referee: Referee::new(world.view()),
            world,
            rewind,
            timeline: Timeline::new(run),
            course: Vec::new(),
            left: BTreeMap::new(),
        };
        trial.record(Vec::new(), Vec::new());
        trial
    }

    /// Gives the commands, and steps.
    pub(super) fn tick(&mut self, commands: Vec<(Issuer, Command)>) -> Rc<Moment> {
        let (mut events, mut of_replica, mut of_timeline) = (Vec::new(), Vec::new(), Vec::new());
        // Refusals are compared as events.
        for &(issuer, command) in &commands {
            let known = events.len();
            let _ = self.rewind.apply(&mut self.world, issuer, command, &mut events);
            let _ = self.replica.apply(issuer, command, &mut of_replica);
            let _ = self.timeline.apply(issuer, command, &mut |it| of_timeline.push(it.event));
            self.referee.after_command(self.world.view(), &events[known..]);
        }

        let known = events.len();
        self.before.copy_from(&self.world).expect("the same capacity");
        self.rewind.step(&mut self.world, &mut events);
        self.replica.step(&mut of_replica);
        self.timeline.step(&mut |it| of_timeline.push(it.event));

        let age = age(self.world.view());
        if let Err(violation) = self.world.view().check() {
            panic!("at age {age}, an invariant is broken: {violation}");
        }
        assert_eq!(events, of_replica, "at age {age}, the reloaded replica has other events");
        assert_eq!(events, of_timeline, "at age {age}, the timeline has other events");
        self.referee.after_step(self.before.view(), self.world.view(), &events[known..]);
        self.record(commands, events)
    }

    /// Compares the replica's state, reloads it, and keeps the tick.
    fn record(&mut self, commands: Vec<(Issuer, Command)>, events: Vec<Event>) -> Rc<Moment> {
        let saved = save(self.world.view());
        let moment = Rc::new(Moment { commands, events, saved, referee: self.referee.clone() });
        moment.assert_is(self.replica.view(), "the reloaded replica");
        // A load keeps what is derived from a map that the world has already.
        if moment.events.iter().any(|event| event.kind.name() == "painted") {
            self.replica = HeapWorld::with_capacity(self.world.capacity()).expect("memory");
        }
        moment.load_into(&mut self.replica);
        self.course.push(moment.clone());
        moment
    }
}

impl Moment {
    /// It compares snapshots, which hold all that the hash does, and show where they differ.
    pub(super) fn assert_is(&self, view: View<'_>, who: &str) {
        let saved = save(view);
        if saved != self.saved {
            let byte = saved.iter().zip(&self.saved).take_while(|(a, b)| a == b).count();
            panic!("at age {}, {who} has another state, from byte {byte} on", age(view));
        }
    }

    pub(super) fn load_into(&self, world: &mut HeapWorld) {
        let age = age(world.view());
        if let Err(error) = world.load(&self.saved) {
            panic!("at age {age}, a snapshot does not load: {error}");
        }
    }
}

pub(super) fn age(view: View<'_>) -> u64 {
    view.tick().0.wrapping_sub(view.start_tick().0)
}

fn save(view: View<'_>) -> Vec<u8> {
    let mut bytes = vec![0; view.snapshot_len() as usize];
    view.save_into(&mut bytes).expect("a buffer of the snapshot's length");
    bytes
}
