//! The choice of a store, deposits, and upkeep.

use proptest::prelude::*;
use thorp_core::*;
use thorp_tests::{fixture::Fixture, seeded};

use crate::village::*;

/// A cutter at 0 that has a full load in tick 1, from a tree that has no more, and barns with
/// these places and capacities.
fn loaded<const N: usize>(barns: [(i16, u32); N]) -> (Fixture, AgentId, [StoreId; N]) {
    let (mut world, (agent, stores)) = village(|plan| {
        plan.node(0, WOOD, units(10).gather(Rate::ratio(10, 1)));
        (plan.cutter(0), barns.map(|(x, capacity)| plan.barn(x, capacity)))
    });
    world.run(1);
    (world, agent, stores)
}

#[test]
fn far_store_with_room_for_all_beats_a_near_one_with_less() {
    let (world, agent, [_, _, whole]) = loaded([(10, 9), (90, 500), (50, 10)]);
    assert_eq!(ticket(&world, agent).store, Some(whole));
    assert_eq!(world.store(whole).stock(WOOD).reserved, 10);
}

#[test]
fn load_that_fits_nowhere_is_shared_out_nearest_first() {
    let (mut world, agent, [far, near]) = loaded([(20, 9), (10, 3)]);
    assert_eq!((ticket(&world, agent).store, ticket(&world, agent).reserved), (Some(near), 3));
    world.run(15);
    assert_eq!(deposits(&world), [(6, near, 3), (16, far, 7)]);
    let t = ticket(&world, agent);
    assert_eq!((t.id, t.phase, t.gathered, t.delivered), (TicketId(1), Phase::Completed, 10, 10));
    assert_eq!((t.issued, t.progressed, t.reserved), (Tick(1), Tick(16), 0));
    assert!(matches!(
        world.events.last().unwrap().kind,
        EventKind::JobCompleted { ticket: TicketId(1), item: WOOD, amount: 10, .. }
    ));
    assert_eq!([near, far].map(|store| world.store(store).last_change()), [Tick(6), Tick(16)]);
    world.run(1);
    assert_eq!((world.agent(agent).phase(), world.agent(agent).ticket()), (Phase::Idle, None));
}

#[test]
fn store_at_the_edge_of_range_takes_the_load_in_the_tick_it_is_full() {
    let (world, _, [store]) = loaded([(5, 10)]);
    assert_eq!(deposits(&world), [(1, store, 10)]);
}

#[test]
fn load_filled_far_away_is_not_deposited_along_with_anothers() {
    let (mut world, store) = village(|plan| {
        for x in [0, 50] {
            plan.tree(x, 10);
            plan.cutter(x);
        }
        plan.barn(0, 20)
    });
    world.run(55);
    assert_eq!(deposits(&world), [(10, store, 10), (55, store, 10)]);
}

#[test]
fn stores_in_range_take_one_deposit_a_tick() {
    let (mut world, _, [a, b]) = loaded([(1, 6), (2, 6)]);
    world.run(1);
    assert_eq!(deposits(&world), [(1, a, 6), (2, b, 4)]);
}

#[test]
fn load_with_no_room_waits_under_its_ticket_until_there_is_some() {
    let (mut world, agent, [store]) = loaded([(0, 4)]);
    world.run(24);
    let t = ticket(&world, agent);
    assert_eq!((t.id, t.phase, t.store, t.reserved), (TicketId(1), Phase::Delivering, None, 0));
    assert_eq!(world.agent(agent).reason(), Reason::AwaitingRoom);
    world.command(Command::SetCapacity { store, item: WOOD, amount: 10 });
    world.run(6);
    assert_eq!(deposits(&world), [(1, store, 4), (31, store, 6)]);
    assert_eq!(
        (ticket(&world, agent).id, world.agent(agent).phase()),
        (TicketId(1), Phase::Completed)
    );
}

#[test]
fn room_that_came_on_the_way_is_used_too() {
    let (mut world, _, [store]) = loaded([(10, 4)]);
    world.command(Command::SetCapacity { store, item: WOOD, amount: 8 });
    world.run(5);
    assert_eq!(deposits(&world), [(6, store, 8)]);
}

#[test]
fn reserved_room_cannot_be_given_away() {
    let (mut world, _, [store]) = loaded([(50, 12)]);
    let give = |amount| Command::Give { to: store.into(), item: WOOD, amount };
    assert_eq!(world.refusal(give(3)), Refusal::NoRoom);
    world.command(give(2));
    world.run(45);
    assert_eq!(world.store(store).stock(WOOD).amount, 12);
}

#[test]
fn lowered_capacity_cuts_the_reservation_and_the_rest_goes_elsewhere() {
    let (mut world, agent, [near, far]) = loaded([(10, 10), (20, 10)]);
    world.command(Command::SetCapacity { store: near, item: WOOD, amount: 2 });
    assert_eq!(ticket(&world, agent).reserved, 2);
    world.run(15);
    assert_eq!(deposits(&world), [(6, near, 2), (16, far, 8)]);
}

#[test]
fn each_faction_delivers_to_its_own_store_or_to_an_open_one() {
    let (mut world, (agents, stores)) = village(|plan| {
        plan.tree(0, 100);
        let stores = [(20, Some(Faction(33))), (30, Some(Faction(1))), (40, None)];
        let stores = stores.map(|(x, faction)| plan.store(x, faction, StockSpec::new(WOOD, 99)));
        ([33, 1, 2].map(|faction| plan.agent(0, cutter().faction(Faction(faction)))), stores)
    });
    world.run(10);
    assert_eq!(agents.map(|agent| ticket(&world, agent).store), stores.map(Some));
}

#[test]
fn store_keeps_stock_and_reservations_for_each_of_forty_items() {
    let (mut world, (store, last)) = village(|plan| {
        let items: Vec<_> = (0..36).map(|_| plan.build.item(Item::new()).unwrap()).collect();
        let job = plan.build.job(Job::gathering([items[35]])).unwrap();
        plan.node(0, items[35], units(100));
        plan.agent(0, AgentSpec::new(WORKER).job(job));
        let stock = |item: ItemId| StockSpec::new(item, 99).amount(item.index() as u32);
        let stocks: Vec<_> = ItemId::first(40).map(stock).collect();
        (plan.build.store(at(50), None, &stocks).unwrap(), items[35])
    });
    world.run(10);
    let found = world.store(store).stocks().map(|(_, stock)| (stock.amount, stock.reserved));
    let expected =
        ItemId::first(40).map(|item| (item.index() as u32, if item == last { 10 } else { 0 }));
    assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}

#[test]
fn upkeep_makes_room_and_so_keeps_work_going() {
    let (mut world, store) = village(|plan| {
        plan.tree(0, 30);
        plan.cutter(0);
        plan.store(0, None, StockSpec::new(WOOD, 5).amount(5).upkeep(Rate::ratio(1, 4)))
    });
    world.run(400);
    assert_eq!((world.store(store).stock(WOOD).amount, ledger(&world, WOOD).withdrawn), (0, 35));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn upkeep_withdraws_its_rate_in_whole_units_while_there_is_stock(
        stock in 0..60u32,
        amount in 0..12u32,
        period in 1..30u32,
        ticks in 1..100u32,
    ) {
        let upkeep = Rate::ratio(amount as i32, period);
        let (mut world, store) =
            village(|plan| plan.store(0, None, StockSpec::new(WOOD, 60).amount(stock).upkeep(upkeep)));
        world.run(ticks);
        let used = stock.min(ticks * amount / period);
        prop_assert_eq!(world.store(store).stock(WOOD).amount, stock - used);
        prop_assert_eq!(ledger(&world, WOOD).withdrawn, u64::from(used));
    }
}
