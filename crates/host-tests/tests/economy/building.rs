//! Building sites, and what they become.

use thorp_core::{
    economy::{self, PlanSpec, SiteSpec, Standstill, StoreSpec},
    terrain::GroundId,
    *,
};
use thorp_tests::{
    fixture::{Fixture, num},
    terrain::Chart,
};

use crate::town::*;

#[test]
fn work_waits_for_all_materials_and_the_site_becomes_its_store_with_the_same_id() {
    let (mut world, site) = town(|town| {
        (0..3).for_each(|_| _ = town.worker(0, &[BUILDER]));
        town.site(0, SHED, &[(PLANK, 9)])
    });
    world.run(20);
    assert_eq!(world.workplace(site).progress(), Num::ZERO);
    world.command(give(site, PLANK, 1));
    world.run_until(|world| world.workplace(site).progress() == num("0.5"));
    assert_eq!((world.workplace(site).at_work(), world.economy().used(PLANK)), (2, 0));
    world.run(5);
    let capacities = world.store(site).stocks().map(|(item, stock)| (item, stock.capacity));
    assert_eq!(Vec::from_iter(capacities), [(LOG, 50)]);
    assert_eq!((world.workplace(site).plan(), world.economy().used(PLANK)), (None, 10));
    assert_eq!(world.interrupts(), []);
}

#[test]
fn site_becomes_a_workshop_a_node_or_nothing() {
    let (mut world, [well, grove, feast]) = town(|town| {
        town.worker(0, &[BUILDER, CRAFTER]);
        let (planks, all) = ([(PLANK, 2)], [(PLANK, 4), (BREAD, 4)]);
        [town.site(0, WELL, &planks), town.site(3, GROVE, &planks), town.site(6, FEAST, &all)]
    });
    world.run(150);
    assert_eq!((world.stock(well, WATER), world.workplace(well).priority()), (3, 5));
    assert!(world.world.store(grove).is_none() && world.world.store(feast).is_none());
    let nodes = world.world.view().nodes().map(|node| (node.position(), node.amount()));
    assert_eq!(Vec::from_iter(nodes), [(at(3), 7)]);
    assert_eq!(world.world.view().ledger(LOG).unwrap().added, 7);
}

#[test]
fn room_for_its_node_is_set_aside_when_a_site_is_placed() {
    let setup = Setup::new(thorp_tests::fixture::TIME, Limits::new(4, 1, 4)).with_economy();
    let (mut world, site) = town_with::<Standard, _>(setup, |town| town.site(0, GROVE, &[]));
    let spawn = Command::SpawnNode { item: LOG, at: at(9), amount: 1 };
    assert_eq!(
        [spawn, build(GROVE, 5)].map(|it| world.refusal(it)),
        [Refusal::Full(Table::Nodes); 2]
    );
    world.command(cancel(site));
    world.command(spawn);
}

#[test]
fn cancelled_site_is_cleared_and_goes_when_it_is_empty() {
    let (mut world, (site, yard)) = town(|town| {
        town.worker(0, &[BUILDER, PORTER]);
        (town.site(0, SHED, &[(PLANK, 10)]), town.yard(9, PLANK, 0))
    });
    world.run(5);
    world.command(cancel(site));
    assert_eq!(world.workplace(site).standstill(), Some(Standstill::Cancelled));
    world.run(50);
    assert_eq!((world.world.store(site).is_none(), world.stock(yard, PLANK)), (true, 10));
    assert_eq!(world.interrupts(), [Interrupt::Cancelled]);
}

#[test]
fn players_site_is_of_that_players_faction() {
    let (mut world, ()) = town(|_| ());
    let order = |faction| economy::Command::Build { plan: SHED, at: at(0), faction }.into();
    let mut faction_of = |issuer, faction| {
        let Some(Thing::Store(site)) = world.try_as(issuer, order(faction))? else { panic!() };
        Ok(world.store(site).faction())
    };
    assert_eq!(faction_of(Issuer::Player(2), None), Ok(Some(Faction(2))));
    assert_eq!(faction_of(Issuer::Player(2), Some(Faction(3))), Err(Refusal::OtherFaction));
    assert_eq!(faction_of(Issuer::Admin, None), Ok(None));
    assert_eq!(faction_of(Issuer::Admin, Some(Faction(3))), Ok(Some(Faction(3))));
}

#[test]
fn builder_whose_materials_are_withdrawn_stops_and_the_work_is_kept() {
    let (mut world, (site, _)) =
        town(|town| (town.site(0, SHED, &[(PLANK, 10)]), town.worker(0, &[BUILDER])));
    world.run_until(|world| world.workplace(site).progress() == num("0.5"));
    world.command(Command::Withdraw { store: site, item: PLANK, amount: 1 });
    world.run(30);
    assert_eq!(world.interrupts(), [Interrupt::Depleted]);
    assert_eq!(world.workplace(site).progress(), num("0.5"));
}

/// A river fills columns 8 to 15 of 24. A bridge is to cross it in row 2, with planks from the `bank`.
fn river(bank: i16) -> (Fixture, StoreId, AgentId) {
    let mut chart = Chart::new(Point::new(24, 5), 1);
    for tile in chart.tiles().filter(|tile| (8..16).contains(&tile.column)) {
        chart.set(tile, GroundId::WATER);
    }
    let (capacity, setup) = (chart.make_room(capacity()), chart.shape(setup()));
    let (world, (site, agent)) = Fixture::with_capacity(capacity, setup, |build| {
        chart.lay_out(build).unwrap();
        let mut town = Town::new(build);
        let plan = PlanSpec::new(&[(PLANK, 4)], Ticks(10)).ground(GroundId::ROAD, [8, 1]);
        let bridge = town.build.plan(plan).unwrap();
        let builder = town.build.building_job([bridge]).unwrap();
        town.store(bank, StoreSpec::new(&[room(PLANK, 4).amount(4)]));
        let site = town.build.site(Point::new(8, 2), None, SiteSpec::new(bridge)).unwrap();
        (site, town.worker(bank, &[builder, PORTER]))
    });
    (world, site, agent)
}

#[test]
fn bridge_is_built_from_either_bank() {
    for (bank, other) in [(1, 22), (22, 1)] {
        let (mut world, site, agent) = river(bank);
        world.run_until(|world| world.world.store(site).is_none());
        let terrain = world.world.view().terrain().unwrap();
        let is_road =
            |column: i16| terrain.ground_at(Point::new(column, 2)) == Some(GroundId::ROAD);
        assert_eq!(Vec::from_iter((0..24).filter(|&it| is_road(it))), Vec::from_iter(8..16));
        world.command(Command::Move { agent, to: at(other), run: false });
        world.run_until(|world| world.agent(agent).position() == at(other));
    }
}

#[test]
fn footprint_must_lie_on_the_map() {
    let (mut world, site, _) = river(1);
    let bridge = world.workplace(site).plan().unwrap();
    assert_eq!(world.refusal(build(bridge, 17)), Refusal::OutsideWorld);
    world.command(build(bridge, 16));
}
