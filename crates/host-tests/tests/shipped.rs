//! The scenarios that come with Thorp do what they are there to show.

use thorp_core::{
    Activity, Event, EventKind, Heapless, Interrupt, ItemId, Motion, StaticWorld, Thing, World,
};
use thorp_tools::{Override, Run, Scenario};

fn open(name: &str, overrides: &[Override]) -> Scenario {
    Scenario::parse_with(name, Scenario::built_in_text(name).unwrap(), overrides).unwrap()
}

fn run_checked(run: &mut Run, ticks: u32) -> Vec<EventKind> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        run.step(&mut |event: Event| events.push(event.kind));
        run.world().view().check().unwrap();
    }
    events
}

#[test]
fn none_has_a_warning_a_refused_command_or_a_death() {
    for name in Scenario::built_in_names() {
        let scenario = open(name, &[]);
        assert_eq!(scenario.warnings(), [], "{name}");
        let mut run = scenario.start();
        run_checked(&mut run, if matches!(name, "crowd" | "realm") { 20 } else { 6000 });
        assert_eq!(run.refused(), [], "{name}");
        assert!(run.world().view().agents().all(|agent| agent.is_alive()), "{name}");
    }
}

/// A hash changes only with a commit that says which rule, or which scenario, changed.
#[test]
fn each_ends_on_its_golden_hash_beside_its_meals_and_its_stock() {
    for (name, ticks, hash, meals, stock) in [
        ("village", 6000, "5f64f6c8", 212, 677),
        ("crowd", 300, "14ad3cd0", 10_831, 78_181),
        ("energy", 6000, "690f1e29", 176, 0),
        ("vitals", 6000, "1093b503", 2, 0),
        ("jobs", 6000, "44d2e2f6", 0, 398),
    ] {
        let mut run = open(name, &[]).start();
        (0..ticks).for_each(|_| run.step(&mut ()));
        let world = run.world().view();
        let eaten: u64 =
            ItemId::first(world.items().len()).map(|item| world.ledger(item).unwrap().eaten).sum();
        let stored: u32 =
            world.stores().flat_map(|store| store.stocks()).map(|(_, stock)| stock.amount).sum();
        assert_eq!(
            (name, world.hash().to_string().as_str(), eaten, stored),
            (name, hash, meals, stock)
        );
    }
}

macro_rules! assert_shows {
    ($events:expr, $($pattern:pat $(if $guard:expr)?),* $(,)?) => {$(
        let is_shown = $events.iter().any(|&event| matches!(event, $pattern $(if $guard)?));
        assert!(is_shown, "no {}", stringify!($pattern $(if $guard)?));
    )*};
}

#[test]
fn the_village_shows_every_system_within_two_minutes() {
    let mut run = open("village", &[]).start();
    let (mut events, mut motions) = (Vec::new(), Vec::new());
    for _ in 0..1200 {
        events.extend(run_checked(&mut run, 1));
        motions.extend(run.world().view().agents().map(|agent| agent.motion()));
    }
    let buff = |name| run.names().buff(name).unwrap();

    use EventKind::*;
    assert_shows!(
        events,
        JobAssigned { .. },
        JobProgress { .. },
        JobCompleted { .. },
        JobInterrupted { cause: Interrupt::Need, .. },
        JobInterrupted { cause: Interrupt::Claimed, .. },
        JobInterrupted { cause: Interrupt::HandOff, .. },
        Harvested { .. },
        Ate { from: Some(Thing::Store(_)), .. },
        Ate { from: None, .. },
        StarvingBegan { .. },
        StarvingEnded { .. },
        GoodsLost { .. },
        BuffBegan { buff: id, .. } if id == buff("sharp"),
        BuffBegan { buff: id, .. } if id == buff("mired"),
        BuffEnded { buff: id, .. } if id == buff("weak"),
        BuffEnded { buff: id, .. } if id == buff("well-fed"),
    );
    assert_shows!(motions, Motion::Walking, Motion::Running, Motion::Resting);
    let wood = run.world().view().ledger(run.names().item("wood").unwrap()).unwrap();
    assert!(wood.grown > 0 && wood.withdrawn > 0);
}

#[test]
fn the_small_scenario_for_jobs_shows_its_claim_and_its_hand_off() {
    let events = run_checked(&mut open("jobs", &[]).start(), 1000);
    assert_shows!(
        events,
        EventKind::JobInterrupted { cause: Interrupt::Claimed, .. },
        EventKind::JobInterrupted { cause: Interrupt::HandOff, .. },
    );
}

#[test]
fn on_the_map_wood_arrives_over_the_bridge_and_after_the_flood_through_the_ford() {
    let mut run = open("terrain", &[]).start();
    let (ford, wood) = (run.names().ground("ford").unwrap(), run.names().item("wood").unwrap());
    for (ticks, is_flooded) in [(600, false), (900, true)] {
        let (mut has_waded, mut has_delivered) = (false, false);
        for _ in 0..ticks {
            let is_wood = |it: &EventKind| matches!(it, EventKind::JobDelivered { item, .. } if *item == wood);
            has_delivered |= run_checked(&mut run, 1).iter().any(is_wood);
            let world = run.world().view();
            let mut grounds =
                world.agents().filter_map(|it| world.terrain()?.ground_at(it.position()));
            has_waded |= grounds.any(|it| it == ford);
        }
        assert!(has_delivered && (has_waded || !is_flooded));
    }
}

fn live_a_day(seed: u64) {
    const TICKS_AN_HOUR: u32 = 36_000;
    let mut run = open("village", &[Override::new("seed", seed)]).start();
    for hour in 0..24 {
        let mut delivered = [0; 5];
        let gathered =
            ["wood", "stone", "berry", "wheat", "fish"].map(|item| run.names().item(item));
        for _ in 0..TICKS_AN_HOUR {
            run.step(&mut |event: Event| match event.kind {
                EventKind::Died { cause, .. } => {
                    panic!("seed {seed}: a death of {cause} in hour {hour}")
                }
                EventKind::JobDelivered { item, amount, .. } => {
                    delivered[gathered.iter().position(|&own| own == Some(item)).unwrap()] +=
                        amount;
                }
                _ => {}
            });
        }
        run.world().view().check().unwrap();
        assert!(
            delivered.iter().all(|&units| units > 1000),
            "seed {seed}, hour {hour}: {delivered:?}"
        );
    }
}

#[test]
fn the_village_lives_and_works_for_a_day_on_twenty_seeds() {
    thorp_tests::side_by_side(1..=20, live_a_day);
}

#[test]
fn in_the_crowd_most_work_and_goods_keep_arriving() {
    let mut run = open("crowd", &[]).start();
    assert_eq!(run.world().view().agents().count(), 10_000);
    for minute in 0..10 {
        let mut delivered = 0;
        for _ in 0..600 {
            run.step(&mut |event: Event| {
                if let EventKind::JobDelivered { amount, .. } = event.kind {
                    delivered += amount;
                }
            });
        }
        let world = run.world().view();
        world.check().unwrap();
        let working =
            world.agents().filter(|agent| agent.activity() == Some(Activity::Working)).count();
        assert!(
            working > 4000 && delivered > 50_000,
            "minute {minute}: {working} at work, {delivered} delivered"
        );
        assert!(world.agents().filter(|agent| agent.is_reserved()).count() > 7500);
        assert!(world.agents().all(|agent| agent.is_alive()));
    }
}

#[test]
fn the_crowd_goes_the_same_way_by_the_index_and_by_plain_scan() {
    let mut indexed = open("crowd", &[]).world().clone();
    for _ in 0..3 {
        let mut plain = indexed.clone();
        for _ in 0..2 {
            indexed.step(&mut ());
            plain.step_by_plain_scan(&mut ());
            assert_eq!(indexed.hash(), plain.hash());
        }
        (0..400).for_each(|_| indexed.step(&mut ()));
    }
}

#[test]
fn the_village_goes_the_same_way_in_both_storages() {
    let scenario = open("village", &[Override::new("limits.own_stats", 16)]);
    let (mut on_heap, mut fixed) = (scenario.world().clone(), StaticWorld::<64, 72, 18>::new());
    let too_small = scenario.build(&mut fixed).unwrap_err();
    assert_eq!(too_small.to_string(), "the storage has too little room for jobs");

    let mut fixed = World::<Heapless<64, 72, 18, 8, 8, 2, 5>>::new();
    scenario.build(&mut fixed).unwrap();
    for _ in 0..3000 {
        on_heap.step(&mut ());
        fixed.step(&mut ());
        assert_eq!(on_heap.hash(), fixed.hash());
    }
    assert!(fixed.capacity().bytes() >= size_of_val(&fixed) as u64);
    #[cfg(target_pointer_width = "64")]
    assert_eq!(fixed.capacity().bytes(), size_of_val(&fixed) as u64);
}
