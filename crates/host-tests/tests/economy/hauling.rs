//! Which goods go where.

use thorp_core::{
    economy::{self, Haul, StoreSpec},
    *,
};
use thorp_tests::fixture::Fixture;

use crate::town::*;

/// The first haul of a porter at 0.
fn first_haul<T>(fill: impl FnOnce(&mut Town<'_, '_>) -> T) -> (Option<Haul>, T) {
    let (mut world, (porter, filled)) = town(|town| (town.worker(0, &[PORTER]), fill(town)));
    world.run(2);
    (world.agent(porter).haul(), filled)
}

fn holding_wanted(town: &mut Town<'_, '_>, x: i16, amount: u32, want: u32) -> StoreId {
    town.store(x, StoreSpec::new(&[room(LOG, 100).amount(amount)]).wants(&[(LOG, want)]))
}

#[test]
fn ticket_reserves_both_ends_and_no_more_than_is_wanted() {
    let (mut world, (porters, from, to)) = town(|town| {
        let porters = [0; 3].map(|x| town.worker(x, &[PORTER]));
        (porters, town.yard(10, LOG, 50), town.wanting(20, LOG, 19, 0))
    });
    world.run(2);
    let units = porters.map(|porter| world.agent(porter).haul().map(|haul| haul.amount));
    assert_eq!(units, [Some(10), None, None], "nine are less than a load, and than half of 19");
    world.command(economy::Command::SetWant { store: to, item: LOG, amount: 20 }.into());
    world.run(2);
    let set_aside = |world: &Fixture| {
        (world.workplace(from).outgoing(LOG), world.store(to).stock(LOG).reserved)
    };
    world.run_until(|world| set_aside(world).1 == 20);
    assert_eq!(world.agent(porters[2]).haul(), None);
    world.run(60);
    assert_eq!((world.stock(from, LOG), world.stock(to, LOG), set_aside(&world)), (30, 20, (0, 0)));
}

#[test]
fn want_is_served_once_it_lacks_a_load_or_half_of_itself() {
    let served = |amount, want| {
        first_haul(|town| (town.yard(10, LOG, 50), holding_wanted(town, 20, amount, want)))
            .0
            .map(|haul| haul.amount)
    };
    assert_eq!([served(41, 50), served(40, 50)], [None, Some(10)]);
    assert_eq!([served(5, 8), served(4, 8)], [None, Some(4)]);
}

#[test]
fn want_is_served_once_a_workshop_cannot_work_and_a_site_always() {
    let (haul, _) = first_haul(|town| {
        let spec = [room(LOG, 3).amount(1)];
        town.yard(10, LOG, 50);
        town.store(20, StoreSpec::new(&spec).recipes(&[PLANTING]))
    });
    assert_eq!(haul.map(|it| it.amount), Some(1));
    let (haul, _) =
        first_haul(|town| (town.yard(10, PLANK, 50), town.site(20, SHED, &[(PLANK, 9)])));
    assert_eq!(haul.map(|it| it.amount), Some(1));
}

#[test]
fn only_a_store_of_higher_priority_takes_what_another_wants_itself() {
    let taken = |priority| {
        first_haul(|town| (holding_wanted(town, 10, 23, 20), town.wanting(20, LOG, 50, priority)))
            .0
            .map(|haul| haul.amount)
    };
    assert_eq!([taken(-1), taken(0), taken(1)], [Some(3), Some(3), Some(10)]);
}

#[test]
fn highest_priority_goes_first_and_then_the_shorter_trip() {
    let (haul, [.., urgent]) = first_haul(|town| {
        town.yard(10, LOG, 50);
        [(11, 0), (90, 1), (80, 1)].map(|(x, priority)| town.wanting(x, LOG, 10, priority))
    });
    assert_eq!(haul.unwrap().to, urgent);
}

#[test]
fn trip_counts_both_its_halves() {
    let (mut world, (porter, on_the_way)) = town(|town| {
        town.yard(45, LOG, 50);
        town.wanting(90, LOG, 10, 0);
        (town.worker(50, &[PORTER]), town.yard(70, LOG, 50))
    });
    world.run(2);
    assert_eq!(world.agent(porter).haul().unwrap().from, on_the_way);
}

#[test]
fn workshop_that_cannot_work_goes_before_one_that_can() {
    let (haul, starved) = first_haul(|town| {
        town.yard(10, LOG, 50);
        town.sawmill(11, 1, 0);
        town.sawmill(90, 0, 0)
    });
    assert_eq!(haul.unwrap().to, starved);
}

#[test]
fn oldest_site_is_supplied_in_full_before_the_next_whatever_its_slot() {
    let (mut world, gone) = town(|town| {
        town.worker(0, &[PORTER]);
        town.yard(0, PLANK, 0)
    });
    let oldest = world.command(build(SHED, 60)).unwrap();
    world.command(Command::Remove { thing: gone.into() });
    world.command(build(SHED, 5));
    let Some(Thing::Store(yard)) = world.command(Command::SpawnStore { at: at(0), faction: None })
    else {
        panic!("a store")
    };
    world.command(Command::SetCapacity { store: yard, item: PLANK, amount: 9 });
    for _ in 0..2 {
        world.command(give(yard, PLANK, 5));
        world.run(200);
    }
    let supplied = Vec::from_iter(world.deposits().into_iter().map(|it| (it.0.into(), it.1)));
    assert_eq!(supplied, [(oldest, 5); 2]);
}

#[test]
fn blocked_workshop_is_cleared_before_any_want_and_other_outputs_after() {
    let item_hauled = |planks| {
        let (haul, _) = first_haul(|town| {
            town.sawmill(50, 10, planks);
            town.yard(60, PLANK, 0);
            (town.yard(10, WATER, 50), town.wanting(11, WATER, 10, 9))
        });
        haul.unwrap().item
    };
    assert_eq!([item_hauled(19), item_hauled(18)], [PLANK, WATER]);
}

#[test]
fn outputs_go_to_a_want_before_a_nearer_store_and_never_to_another_workshop() {
    let (mut world, [far, near]) = town(|town| {
        town.worker(0, &[PORTER]);
        town.sawmill(0, 0, 20);
        town.sawmill(2, 0, 0);
        [town.wanting(30, PLANK, 10, 0), town.yard(5, PLANK, 0)]
    });
    world.run(200);
    assert_eq!(world.deposits(), [(far, 10), (near, 10)]);
}

#[test]
fn want_that_cannot_be_served_holds_up_no_other() {
    let (haul, served) = first_haul(|town| {
        town.wanting(5, WATER, 10, 9);
        town.site(6, SHED, &[]);
        town.yard(10, LOG, 50);
        town.wanting(20, LOG, 10, -9)
    });
    assert_eq!(haul.unwrap().to, served);
}

#[test]
fn nothing_is_taken_from_a_site_by_a_porter_or_an_eater() {
    let (mut world, (site, porter)) = town(|town| {
        town.wanting(20, BREAD, 10, 99);
        (town.site(10, FEAST, &[(BREAD, 4)]), town.worker(0, &[PORTER]))
    });
    world.command(make_hungry(porter));
    world.run(100);
    assert_eq!(world.stock(site, BREAD), 4);
}

#[test]
fn hauling_ends_among_stores_that_all_want_more_than_there_is() {
    let (mut world, stores) = town(|town| {
        (0..3).for_each(|x| _ = town.worker(x, &[PORTER]));
        holding_wanted(town, 5, 45, 50);
        [(10, 1, 20), (20, 2, 20), (30, 1, 50)]
            .map(|(x, rank, want)| town.wanting(x, LOG, want, rank))
    });
    world.run(300);
    let trips = world.pickups().len();
    world.run(300);
    assert_eq!((world.pickups().len(), world.stock(stores[1], LOG)), (trips, 20));
    assert_eq!(world.stock(stores[0], LOG) + world.stock(stores[2], LOG), 25);
}

#[test]
fn porter_uses_only_the_stores_of_its_faction_and_of_none() {
    let (haul, (from, to)) = first_haul(|town| {
        let (full, empty) = ([room(LOG, 9).amount(9)], [room(LOG, 9)]);
        let (giver, taker) = (StoreSpec::new(&full), StoreSpec::new(&empty).wants(&[(LOG, 9)]));
        let mut place = |x, faction, spec| town.build.workplace(at(x), faction, spec).unwrap();
        // Factions 16 apart are alike to the index.
        for other in [1, 16] {
            place(5, Some(Faction(other)), giver);
            place(6, Some(Faction(other)), taker.priority(9));
        }
        (place(50, Some(Faction(0)), giver), place(60, None, taker))
    });
    assert_eq!(haul, Some(Haul::new(LOG, 9, from, to)));
}

#[test]
fn eater_comes_before_a_porter() {
    let (mut world, (porter, eater, pantry)) = town(|town| {
        town.wanting(60, BREAD, 10, 0);
        (town.worker(0, &[PORTER]), town.worker(45, &[]), town.yard(50, BREAD, 3))
    });
    world.run(2);
    assert_eq!(world.agent(porter).haul().unwrap().amount, 3);
    world.command(make_hungry(eater));
    world.run(100);
    assert_eq!((world.pickups(), world.agent(eater).is_hungry()), (vec![(pantry, 2)], false));
}

#[test]
fn after_an_interrupt_a_store_that_wants_the_load_comes_before_the_nearest() {
    let (mut world, (porter, first, second)) = town(|town| {
        town.yard(0, LOG, 10);
        (town.worker(0, &[PORTER]), town.wanting(30, LOG, 10, 1), town.wanting(60, LOG, 10, 0))
    });
    world.run_until(|world| world.agent(porter).load().is_some());

    world.command(Command::Remove { thing: first.into() });
    world.run(100);
    assert_eq!(world.deposits(), [(second, 10)]);
}
