//! The index in worlds that keep changing, or that crowd one place, against a step by plain scan.

use thorp_core::{
    Command, Event, EventKind, HeapWorld, Interrupt, Issuer, ItemId, NodeKey, Point, RuleKey,
    Thing, Value, WorldKey,
};
use thorp_tests::{crowd, fuzzing::Dice};
use thorp_tools::Scenario;

/// Gives both the `commands` of each tick, steps both ways, and gives the events.
fn play_both(
    text: &str,
    ticks: u32,
    mut commands: impl FnMut(&HeapWorld) -> Vec<Command>,
) -> Vec<Event> {
    let mut quick: HeapWorld = Scenario::parse("index", text).unwrap().world().clone();
    let (mut plain, mut copy, mut all) = (quick.clone(), quick.clone(), Vec::new());
    for tick in 1..=ticks {
        let (mut own, mut other) = (Vec::new(), Vec::new());
        for command in commands(&quick) {
            let _ = quick.apply(Issuer::Admin, command, &mut own);
            let _ = plain.apply(Issuer::Admin, command, &mut other);
        }
        quick.step(&mut own);
        plain.step_by_plain_scan(&mut other);
        assert_eq!((quick.hash(), &own), (plain.hash(), &other), "at tick {tick}");
        assert_eq!(quick.view().check(), Ok(()), "at tick {tick}");
        all.extend(own);
        // It goes on in a world that was shorter or longer.
        if tick % 7 == 0 {
            copy.copy_from(&quick).unwrap();
            std::mem::swap(&mut copy, &mut quick);
        }
    }
    all
}

#[test]
fn things_that_are_spawned_and_removed_in_every_tick_are_found_as_by_a_scan() {
    let text = crowd::text(300) + "[limits]\nnodes = 9000\nstores = 3000";
    let mut dice = Dice::new(1, 1);
    let events = play_both(&text, 400, |world| {
        let (view, mut commands) = (world.view(), Vec::new());
        for _ in 0..dice.below(30) {
            let at = Point::new(dice.below(270) as i16, dice.below(270) as i16);
            let item = ItemId::from_index(dice.below(5) as usize).unwrap();
            let (node, store) =
                (dice.pick_from(view.nodes()).unwrap().id(), view.stores().last().unwrap().id());
            commands.push(match dice.below(10) {
                0 => Command::Remove { thing: node.into() },
                1 if dice.percent(20) => Command::Remove { thing: store.into() },
                1 | 2 => Command::SetCapacity { store, item, amount: 50 },
                3 | 4 => Command::SpawnStore { at, faction: None },
                _ => Command::SpawnNode { item, at, amount: dice.below(20) },
            });
        }
        commands
    });
    let count = |is_meant| count(&events, is_meant);
    assert!(count(|it| matches!(it, EventKind::Spawned { thing: Thing::Node(_), .. })) > 2_500);
    assert!(
        count(
            |it| matches!(it, EventKind::JobAssigned { node: Some(node), .. } if node.slot() > 500)
        ) > 50
    );
    assert!(
        count(|it| matches!(it, EventKind::JobDelivered { store, .. } if store.slot() > 100)) > 20
    );
}

#[test]
fn among_hundreds_at_one_node_the_weakest_gives_way_and_the_highest_id_loses_its_units() {
    let text = r#"items.berry.food.satiation = 5
        jobs.picker.items = ["berry"]
        kinds.villager = { satiation = { rate = "-3/s" }, movement = {}, work = { carry = 9 } }
        nodes = [{ item = "berry", at = [9, 9], amount = 3000, regrow = "1 tick", workers = 150 }]
        stores = [{ at = [30, 9], capacity = { berry = 99999 } }]
        agents = [{ kind = "villager", job = "picker", count = 400, within = [[0, 0], [60, 60]] }]"#;
    let (mut dice, mut hand_offs) = (Dice::new(2, 2), 0);
    let mut world: HeapWorld = Scenario::parse("one node", text).unwrap().world().clone();
    let (node, agents) = (
        world.view().nodes().next().unwrap().id(),
        Vec::from_iter(world.view().agents().map(|it| it.id())),
    );
    let workers = |world: &HeapWorld| {
        let at_node =
            world.view().agents().filter(|it| it.is_reserved() && it.node() == Some(node));
        Vec::from_iter(at_node.map(|it| (it.priority(), it.id(), it.ticket().unwrap().reserved)))
    };
    for _ in 0..60 {
        for _ in 0..5 {
            let priority = dice.below(40) as i16;
            let command = Command::SetPriority { agent: dice.pick(&agents), priority };
            world.apply(Issuer::Admin, command, &mut ()).unwrap();
        }
        let (before, mut events) = (workers(&world), Vec::new());
        world.step(&mut events);
        assert_eq!(world.view().check(), Ok(()));
        for event in events {
            if let EventKind::JobInterrupted { agent, cause: Interrupt::HandOff, .. } = event.kind {
                let weakest = before.iter().map(|&(priority, id, _)| (priority, id.slot())).min();
                assert_eq!(Some(agent.slot()), weakest.map(|(_, slot)| slot));
                hand_offs += 1;
                break;
            }
        }
    }
    assert!(hand_offs > 20, "{hand_offs}");

    // What is taken away is cut from the top: all below the last who loses any keep theirs.
    let (before, state) = (workers(&world), world.node(node).unwrap());
    let value = (state.reserved() + state.held() - 100).into();
    world
        .apply(
            Issuer::Admin,
            Command::SetNode { node, key: thorp_core::NodeKey::Amount, value },
            &mut (),
        )
        .unwrap();
    let mut left = 100;
    for (old, new) in before.iter().zip(workers(&world)).rev() {
        assert_eq!(new.2, old.2 - old.2.min(left));
        left -= old.2.min(left);
    }
    assert_eq!(left, 0);
}

#[test]
fn walkers_among_hundreds_of_zones_have_the_buffs_of_those_that_they_stand_in() {
    let mut text = "size = [400, 400]\nbuffs = { b0 = {}, b1 = {}, b2 = {} }\n\
        kinds.walker.movement = { walk = \"1/tick\", wander_radius = 200 }\n\
        agents = [{ kind = \"walker\", count = 60, within = [[0, 0], [400, 400]] }]\n"
        .to_owned();
    for (buff, count, radius, spread) in
        [(0, 150, 70, 30), (1, 200, 6, 150), (1, 1, 120, 9), (2, 40, 25, 99)]
    {
        text += &format!(
            "[[zones]]\nbuff = \"b{buff}\"\ncount = {count}\nradius = {radius}\naround = [200, 200]\nspread = {spread}\n"
        );
    }
    let events = play_both(&text, 600, |_| Vec::new());
    assert!(
        events.iter().filter(|it| matches!(it.kind, EventKind::BuffEnded { .. })).count() > 300
    );
}

/// The crowd, in which no node takes a worker.
fn idle_crowd() -> String {
    crowd::edited(&crowd::text(200), "workers = ", |_| "workers = 0".into())
}

/// Now and then puts a cap on searches, or lifts it, while timers are running.
fn change_of_cap(dice: &mut Dice) -> Option<Command> {
    let (key, value) =
        (RuleKey::World(WorldKey::SearchesPerTick), dice.pick(&[Value::None, 5u32.into()]));
    dice.percent(4).then_some(Command::SetRule { key, value })
}

fn count(events: &[Event], is_meant: fn(EventKind) -> bool) -> usize {
    events.iter().filter(|event| is_meant(event.kind)).count()
}

#[test]
fn those_who_wait_for_work_find_the_few_places_that_open_as_by_a_scan() {
    let mut dice = Dice::new(2, 1);
    let events = play_both(&idle_crowd(), 900, |world| {
        let (view, mut commands) = (world.view(), Vec::from_iter(change_of_cap(&mut dice)));
        if dice.percent(3) {
            let node = dice.pick_from(view.nodes()).unwrap().id();
            commands.push(Command::SetNode { node, key: NodeKey::Workers, value: 1u16.into() });
        }
        if world.tick().0 > 400 && dice.percent(5) {
            commands.push(Command::SetPriority {
                agent: dice.pick_from(view.agents()).unwrap().id(),
                priority: 1,
            });
        }
        commands
    });
    assert!(count(&events, |it| matches!(it, EventKind::JobAssigned { .. })) > 20);
    assert!(
        count(&events, |it| matches!(
            it,
            EventKind::JobInterrupted { cause: Interrupt::HandOff, .. }
        )) > 5
    );
}

#[test]
fn the_hungry_find_the_little_food_that_appears_as_by_a_scan() {
    let text = crowd::without(&idle_crowd(), &["bushes", "fields", "ponds"]);
    let text =
        crowd::edited(&text, "stock = { berry", |_| String::new()).replace("-6/min", "-60/min");
    let mut dice = Dice::new(3, 1);
    let events = play_both(&(text + "[limits]\nnodes = 200"), 900, |_| {
        let at = Point::new(dice.below(220) as i16, dice.below(220) as i16);
        let spawn = Command::SpawnNode {
            item: ItemId::from_index(dice.below(5) as usize).unwrap(),
            at,
            amount: 2,
        };
        dice.percent(8).then_some(spawn).into_iter().chain(change_of_cap(&mut dice)).collect()
    });
    assert!(count(&events, |it| matches!(it, EventKind::Ate { .. })) > 20);
    assert!(count(&events, |it| matches!(it, EventKind::StarvingBegan { .. })) > 20);
}

#[test]
fn strollers_cross_zones_of_any_size_and_number_as_by_a_scan() {
    for (zones, radius) in [(3, 40.0), (30, 7.0), (400, 1.5), (60, 90.0)] {
        let more = format!(
            "[[zones]]\ncount = {zones}\nwithin = [[0, 0], [226, 226]]\nradius = {radius}\nbuff = 'weak'"
        );
        let events = play_both(&(idle_crowd() + &more), 300, |_| Vec::new());
        assert!(
            count(&events, |it| matches!(it, EventKind::BuffEnded { .. })) > 20,
            "{zones} zones"
        );
    }
}
