//! The timeline: jumps, branches, replayed events, the hook, history and the transport.

use std::time::Duration;

use thorp_core::{Command, Event, EventKind, Issuer, Meter, Point, StateHash, Tick, Ticks};
use thorp_tools::{BranchId, Hook, NotApplied, Run, Scenario, Timeline, Unreachable};

fn village() -> Run {
    Scenario::open("village", &[]).unwrap().start()
}

fn hash<H: Hook>(timeline: &Timeline<H>) -> StateHash {
    timeline.run().world().hash()
}

/// The hash before each of so many steps.
fn run<H: Hook>(timeline: &mut Timeline<H>, ticks: u32) -> Vec<StateHash> {
    let step = |_| {
        let before = hash(timeline);
        timeline.step(&mut |_| {});
        before
    };
    (0..ticks).map(step).collect()
}

fn put_to_sleep<H: Hook>(timeline: &mut Timeline<H>, name: &str) -> Result<(), NotApplied> {
    let agent = timeline.run().names().agent(name).unwrap();
    timeline.apply(Issuer::Admin, Command::Sleep { agent }, &mut |_| {}).map(drop)
}

#[test]
fn over_its_budget_it_thins_keyframes_and_still_reaches_every_tick() {
    let mut timeline = Timeline::new(village());
    timeline.set_budget(100_000);
    let mut hashes = Vec::new();
    for _ in 0..1200 {
        hashes.extend(run(&mut timeline, 1));
        assert!(timeline.memory_used() <= 100_000);
    }
    assert!(timeline.memory_used() > 40_000);
    for budget in [100_000, 0] {
        timeline.set_budget(budget);
        for tick in (0..1200).rev().step_by(53).chain([0, 1199]) {
            timeline.go_to(Tick(tick)).unwrap();
            assert_eq!(hash(&timeline), hashes[tick as usize], "tick {tick}");
        }
    }
    assert_eq!(
        timeline.go_to(Tick(1201)),
        Err(Unreachable::Tick { start: Tick(0), end: Tick(1200) })
    );
}

#[test]
fn going_back_and_forth_across_paintings_finds_every_tick_as_it_was() {
    let mut timeline = Timeline::new(Scenario::open("terrain", &[]).unwrap().start());
    let hashes = run(&mut timeline, 1600);
    for (tick, bridge) in [(599, "road"), (1499, "water"), (5, "road"), (601, "water")] {
        timeline.go_to(Tick(tick)).unwrap();
        let terrain = timeline.run().world().view().terrain().unwrap();
        let ground = terrain.ground_at(Point::new(59, 30)).unwrap();
        assert_eq!(timeline.run().names().of_ground(ground), bridge);
        assert_eq!(run(&mut timeline, 90), hashes[tick as usize..][..90], "from tick {tick}");
    }
}

#[test]
fn a_command_in_the_past_is_refused_and_one_at_the_end_outlasts_a_look_back() {
    let mut timeline = Timeline::new(village());
    run(&mut timeline, 32);
    put_to_sleep(&mut timeline, "ada").unwrap();
    let end = hash(&timeline);

    timeline.step_back().unwrap();
    let past = hash(&timeline);
    assert_eq!(
        (put_to_sleep(&mut timeline, "bram"), hash(&timeline)),
        (Err(NotApplied::InThePast), past)
    );
    timeline.step(&mut |_| {});
    assert_eq!(hash(&timeline), end);
    timeline.go_to(Tick(0)).and_then(|()| timeline.go_to(Tick(32))).unwrap();
    assert_eq!(hash(&timeline), end);
}

#[test]
fn nothing_leaks_between_branches_and_the_same_commands_give_the_same_tickets() {
    let mut timeline = Timeline::new(village());
    let plain = run(&mut timeline, 600);
    let mut course = |sleeper: &str| {
        timeline.switch_to(BranchId(0), Tick(150)).unwrap();
        let branch = timeline.branch();
        put_to_sleep(&mut timeline, sleeper).unwrap();
        let hashes = run(&mut timeline, 450);
        let tickets: Vec<_> =
            timeline.run().world().view().agents().map(|agent| agent.ticket()).collect();
        (branch, hashes, tickets)
    };
    let (first, other, again) = (course("ada"), course("cora"), course("ada"));
    assert_eq!((&first.1, &first.2), (&again.1, &again.2));
    assert_ne!(first.2, other.2);

    for (branch, hash_at_400) in
        [(BranchId(0), plain[400]), (other.0, other.1[250]), (first.0, first.1[250])]
    {
        timeline.switch_to(branch, Tick(400)).unwrap();
        assert_eq!(hash(&timeline), hash_at_400);
    }
    assert_eq!(timeline.current_branch().fork, Some((BranchId(0), Tick(150))));
}

#[test]
fn past_the_most_branches_the_one_left_longest_ago_goes() {
    let mut timeline = Timeline::new(village());
    (1..Timeline::MOST_BRANCHES).for_each(|_| _ = timeline.branch());
    timeline.switch_to(BranchId(0), Tick(0)).unwrap();
    timeline.branch();
    assert!(timeline.branches().iter().map(|branch| branch.id.0).eq([0, 2, 3, 4, 5, 6, 7, 8]));
    assert_eq!(timeline.switch_to(BranchId(1), Tick(0)), Err(Unreachable::Branch));
}

#[test]
fn names_and_refusals_of_the_scenario_travel_with_the_branch() {
    let text = r#"kinds.cat = {}
        limits.agents = 1
        commands = [{ tick = 20, do = "spawn-agent", name = "tom", kind = "cat", at = [1, 1] }]"#;
    let mut timeline = Timeline::new(Scenario::parse("test.toml", text).unwrap().start());
    run(&mut timeline, 40);
    let seen = |timeline: &Timeline| {
        (timeline.run().names().agent("tom").is_some(), timeline.run().refused().len())
    };
    timeline.go_to(Tick(10)).unwrap();
    assert_eq!(seen(&timeline), (false, 0));

    timeline.branch();
    let kind = timeline.run().names().kind("cat").unwrap();
    let spawn =
        Command::SpawnAgent { kind, at: Point::new(2, 2), job: None, faction: Default::default() };
    timeline.apply(Issuer::Admin, spawn, &mut |_| {}).unwrap();
    run(&mut timeline, 30);
    assert_eq!(seen(&timeline), (false, 1));
    timeline.switch_to(BranchId(0), Tick(40)).unwrap();
    assert_eq!(seen(&timeline), (true, 0));
}

#[test]
fn events_that_are_played_again_are_marked() {
    let mut timeline = Timeline::new(village());
    let play = |timeline: &mut Timeline, ticks| {
        let mut events = Vec::new();
        (0..ticks).for_each(|_| {
            timeline.step(&mut |played| events.push((played.event, played.is_replay)))
        });
        events
    };
    let first = play(&mut timeline, 100);
    timeline.go_to(Tick(0)).unwrap();
    let second = play(&mut timeline, 150);
    assert!(first.iter().all(|&(_, is_replay)| !is_replay) && second.len() > first.len());
    let (again, new) = second.split_at(first.len());
    assert!(again.iter().copied().eq(first.iter().map(|&(event, _)| (event, true))));
    assert!(new.iter().all(|&(_, is_replay)| !is_replay));
}

/// A score that follows from the events, and a note of each jump.
#[derive(Default)]
struct Score {
    points: i64,
    jumps: Vec<u64>,
}

impl Hook for Score {
    fn on_tick(&mut self, _: &Run, events: &[Event], _: bool) {
        for event in events {
            self.points += match event.kind {
                EventKind::Custom { value, .. } => value,
                EventKind::JobProgress { amount, .. } => amount.into(),
                _ => 0,
            };
        }
    }

    fn save(&self) -> Vec<u8> {
        self.points.to_le_bytes().into()
    }

    fn load(&mut self, saved: &[u8]) {
        self.points = i64::from_le_bytes(saved.try_into().unwrap());
    }

    fn on_rewind_start(&mut self, from: Tick, to: Tick) {
        self.jumps.extend([from.0, to.0]);
    }

    fn on_rewind_end(&mut self, run: &Run) {
        self.jumps.push(run.world().tick().0);
    }
}

#[test]
fn a_hosts_state_travels_with_the_timeline() {
    let mut timeline = Timeline::with_hook(village(), Score::default());
    let mut points = Vec::new();
    for tick in 0..300 {
        points.push(timeline.hook().points);
        if tick % 50 == 0 {
            timeline
                .apply(Issuer::Player(0), Command::Custom { tag: 0, value: 1000 }, &mut |_| {})
                .unwrap();
        }
        timeline.step(&mut |_| {});
    }
    assert!(points[299] > 6000);
    for tick in [201, 200, 299] {
        timeline.go_to(Tick(tick)).unwrap();
        assert_eq!(timeline.hook().points, points[tick as usize]);
    }
    assert_eq!(timeline.hook().jumps, [300, 201, 201, 201, 200, 200, 200, 299, 299]);
}

#[test]
fn an_agents_history_is_what_it_was_at_each_sampled_tick() {
    let mut timeline = Timeline::new(village());
    let ada = timeline.run().names().agent("ada").unwrap();
    let mut expected = Vec::new();
    for tick in 0..700 {
        let agent = timeline.run().world().agent(ada).unwrap();
        if tick % 7 == 3 {
            let ticket =
                agent.ticket().map(|ticket| (ticket.id, ticket.gathered, ticket.delivered));
            expected.push((
                Tick(tick),
                ticket,
                agent.phase(),
                agent.position(),
                agent.meter(Meter::Energy),
            ));
        }
        if tick == 601 {
            put_to_sleep(&mut timeline, "ada").unwrap();
        }
        timeline.step(&mut |_| {});
    }
    let before = hash(&timeline);
    let history = timeline.history(ada, Tick(3)..=Tick(699), Ticks(7)).unwrap();
    let seen = history.iter().map(|sample| {
        let ticket = sample.ticket.map(|id| (id, sample.gathered, sample.delivered));
        (sample.tick, ticket, sample.phase, sample.position, sample.meter(Meter::Energy))
    });
    assert_eq!(seen.collect::<Vec<_>>(), expected);
    assert!(history.iter().any(|sample| sample.gathered > 0));
    assert_eq!((timeline.tick(), hash(&timeline)), (Tick(700), before));
}

#[test]
fn playing_follows_the_speed_and_the_pause_and_never_catches_up() {
    let mut timeline = Timeline::new(village());
    let play = |timeline: &mut Timeline, millis| {
        timeline.play(Duration::from_millis(millis), 50, &mut |_| {})
    };
    assert_eq!([250, 250].map(|millis| play(&mut timeline, millis)), [2, 3]);
    timeline.pause();
    assert_eq!(play(&mut timeline, 1000), 0);
    timeline.resume();
    timeline.set_speed(0.25);
    assert_eq!((play(&mut timeline, 1000), timeline.tick_fraction()), (2, 0.5));
    for (speed, ticks) in [(f64::INFINITY, 50), (1.0, 10), (f64::NAN, 0), (-1.0, 0)] {
        timeline.set_speed(speed);
        assert_eq!(play(&mut timeline, 1000), ticks);
    }
    assert_eq!(timeline.tick(), Tick(67));

    timeline.set_speed(1.0);
    let frames = (0..100).map(|_| timeline.play(Duration::from_micros(62_500), 1, &mut |_| {}));
    assert_eq!(frames.sum::<u32>(), 62);
}

#[test]
fn after_the_budget_rises_keyframes_come_back() {
    let mut timeline = Timeline::new(village());
    let hashes = run(&mut timeline, 200);
    let full = timeline.memory_used();
    timeline.set_budget(0);
    timeline.set_budget(Timeline::DEFAULT_BUDGET);
    timeline.go_to(Tick(199)).unwrap();
    assert_eq!((timeline.memory_used(), hash(&timeline)), (full, hashes[199]));
}

#[test]
fn branches_on_which_nothing_happened_go_before_a_real_future() {
    let mut timeline = Timeline::new(village());
    run(&mut timeline, 20);
    timeline.go_to(Tick(5)).unwrap();
    (0..20).for_each(|_| _ = timeline.branch());
    assert_eq!(timeline.switch_to(BranchId(0), Tick(20)), Ok(()));
}
