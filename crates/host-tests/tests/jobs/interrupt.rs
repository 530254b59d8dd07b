//! What ends a ticket early, and what becomes of its reservations and its load.

use thorp_core::*;
use thorp_tests::fixture::{Fixture, TIME};

use crate::village::*;

/// The ticks at which the trio's cutter is on its way, gathers and delivers, with its load then.
const WALKING: (u32, u32) = (3, 0);
const GATHERING: (u32, u32) = (11, 4);
const DELIVERING: (u32, u32) = (20, 10);
const ALWAYS: &[(u32, u32)] = &[WALKING, GATHERING, DELIVERING];

fn after(ticks: u32) -> (Fixture, Trio) {
    let (mut world, trio) = trio();
    world.run(ticks);
    (world, trio)
}

#[track_caller]
fn assert_nothing_reserved(world: &Fixture) {
    let view = world.world.view();
    assert!(view.nodes().all(|node| node.reserved() == 0 && node.workers() == 0));
    assert!(view.stores().all(|store| store.stock(WOOD).reserved == 0));
}

/// The command ends the ticket at once, and the load stays.
#[track_caller]
fn assert_interrupts(moments: &[(u32, u32)], cause: Interrupt, command: impl Fn(Trio) -> Command) {
    for &(tick, load) in moments {
        let (mut world, trio) = after(tick);
        world.command(command(trio));
        assert_eq!(interrupts(&world), [(tick.into(), trio.agent, load, cause)]);
        assert_nothing_reserved(&world);
        world.run(1);
        let agent = world.agent(trio.agent);
        assert_eq!(agent.phase(), Phase::Interrupted);
        assert_eq!(agent.load(), (load > 0).then_some((WOOD, load)));
        world.run(1);
        assert_ne!(world.agent(trio.agent).phase(), Phase::Interrupted);
    }
}

#[test]
fn claim_on_the_tickets_node_or_store_interrupts() {
    let cause = Interrupt::Claimed;
    assert_interrupts(&[WALKING, GATHERING], cause, |trio| Command::Claim {
        site: trio.node.into(),
    });
    assert_interrupts(&[DELIVERING], cause, |trio| Command::Claim { site: trio.store.into() });
}

#[test]
fn removal_of_the_tickets_node_or_store_interrupts() {
    let cause = Interrupt::Removed;
    assert_interrupts(&[WALKING, GATHERING], cause, |trio| Command::Remove {
        thing: trio.node.into(),
    });
    assert_interrupts(&[DELIVERING], cause, |trio| Command::Remove { thing: trio.store.into() });
}

#[test]
fn sleep_interrupts() {
    assert_interrupts(ALWAYS, Interrupt::Sleep, |Trio { agent, .. }| Command::Sleep { agent });
}

#[test]
fn order_interrupts() {
    assert_interrupts(ALWAYS, Interrupt::Order, |Trio { agent, .. }| Command::Rest { agent });
    assert_interrupts(ALWAYS, Interrupt::Order, |Trio { agent, .. }| Command::Move {
        agent,
        to: at(99),
        run: false,
    });
}

#[test]
fn change_of_job_interrupts() {
    assert_interrupts(ALWAYS, Interrupt::JobChanged, |Trio { agent, .. }| Command::SetJob {
        agent,
        job: Some(HAULER),
    });
}

#[test]
fn becoming_unavailable_interrupts() {
    assert_interrupts(ALWAYS, Interrupt::Unavailable, |Trio { agent, .. }| Command::SetAvailable {
        agent,
        available: false,
    });
    let key = RuleKey::Kind(MORTAL, KindKey::Autonomous);
    assert_interrupts(ALWAYS, Interrupt::Unavailable, |_| Command::SetRule {
        key,
        value: false.into(),
    });
}

#[test]
fn sign_out_interrupts() {
    assert_interrupts(ALWAYS, Interrupt::SignedOut, |Trio { agent, .. }| Command::SetActive {
        agent,
        active: false,
    });
}

#[test]
fn being_immobilized_interrupts_only_out_of_range() {
    let freeze = |trio: Trio| set_stat(trio.agent, Stat::Speed, Num::ZERO);
    assert_interrupts(&[WALKING, DELIVERING], Interrupt::Immobilized, freeze);
    let (mut world, trio) = after(GATHERING.0);
    world.command(freeze(trio));
    world.run(3);
    assert_eq!((interrupts(&world), world.agent(trio.agent).load()), (vec![], Some((WOOD, 7))));
}

#[test]
fn commands_that_change_nothing_for_the_ticket_do_not_interrupt() {
    let (mut world, Trio { agent, node, store }) = after(DELIVERING.0);
    world.command(Command::SetJob { agent, job: Some(CUTTER) });
    world.command(Command::SetAvailable { agent, available: true });
    world.command(Command::SetActive { agent, active: true });
    world.command(Command::Wake { agent });
    world.command(Command::Stop { agent });
    world.command(Command::Claim { site: node.into() });
    world.command(Command::Remove { thing: node.into() });
    world.run(15);
    assert_eq!((interrupts(&world), deposits(&world)), (vec![], vec![(35, store, 10)]));
}

#[test]
fn recovering_interrupts_before_another_unit_moves() {
    let (mut world, Trio { agent, .. }) = after(GATHERING.0);
    world.command(spend(agent, Meter::Energy, 71));
    world.run(1);
    assert_eq!(interrupts(&world), [(12, agent, 4, Interrupt::Need)]);
    assert_nothing_reserved(&world);
}

#[test]
fn hunger_interrupts_only_once_there_is_food_to_set_out_for() {
    let (mut world, Trio { agent, .. }) = after(GATHERING.0);
    world.command(spend(agent, Meter::Satiation, 71));
    world.run(3);
    world.command(Command::SpawnNode { item: BERRY, at: at(99), amount: 5 });
    world.run(10);
    assert_eq!(interrupts(&world), [(22, agent, 10, Interrupt::Need)]);
    assert_nothing_reserved(&world);
}

#[test]
fn starving_worker_sets_out_for_food_even_with_a_hunger_threshold_of_zero() {
    let (mut world, Trio { agent, .. }) = after(GATHERING.0);
    let key = RuleKey::Kind(MORTAL, KindKey::Hungry);
    world.command(Command::SetRule { key, value: Num::ZERO.into() });
    world.command(Command::SpawnNode { item: BERRY, at: at(7), amount: 1 });
    world.command(spend(agent, Meter::Satiation, 100));
    world.run(1);
    assert_eq!(interrupts(&world), [(12, agent, 4, Interrupt::Need)]);
    assert_eq!(world.meter(agent, Meter::Satiation), Num::whole(50));
}

#[test]
fn starving_worker_eats_at_a_store_in_range_before_a_nearer_node_out_of_range() {
    let (mut world, (agent, store)) = village(|plan| {
        plan.node(4, BERRY, units(1));
        let agent = plan.agent(0, AgentSpec::new(MORTAL).meter(Meter::Satiation, 0));
        (agent, plan.store(5, None, StockSpec::new(BERRY, 1).amount(1)))
    });
    world.run(1);
    assert_eq!(world.meter(agent, Meter::Satiation), Num::whole(50));
    assert_eq!(world.store(store).stock(BERRY).amount, 0);
}

#[test]
fn death_and_removal_interrupt_and_lose_the_load() {
    for (tick, load) in [GATHERING, DELIVERING] {
        for cause in [Interrupt::Death, Interrupt::Removed] {
            let (mut world, Trio { agent, .. }) = after(tick);
            world.command(match cause {
                Interrupt::Death => Command::Damage { agent, amount: Num::MAX },
                _ => Command::Remove { thing: agent.into() },
            });
            assert_eq!(interrupts(&world), [(tick.into(), agent, load, cause)]);
            assert_eq!(losses(&world), [(agent.into(), WOOD, load)]);
            assert_eq!(ledger(&world, WOOD).lost, u64::from(load));
            assert_nothing_reserved(&world);
        }
    }
}

#[test]
fn drop_loses_the_load_and_ends_a_delivery() {
    let (mut world, Trio { agent, .. }) = after(DELIVERING.0);
    world.command(Command::Drop { agent });
    assert_eq!(losses(&world), [(agent.into(), WOOD, 10)]);
    assert_eq!(interrupts(&world), [(20, agent, 0, Interrupt::Dropped)]);
    assert_nothing_reserved(&world);
}

#[test]
fn gatherer_that_drops_its_load_fills_up_again() {
    let (mut world, Trio { agent, node, .. }) = after(GATHERING.0);
    world.command(Command::Drop { agent });
    world.run(10);
    assert_eq!((world.agent(agent).load(), world.node(node).amount()), (Some((WOOD, 10)), 86));
}

#[test]
fn removal_books_all_that_a_thing_held_as_lost() {
    let (mut world, Trio { agent, node, store }) = after(35);
    world.command(Command::Give { to: agent.into(), item: BOOTS, amount: 3 });
    world.command(Command::Equip { agent, item: BOOTS });
    let expected = [(agent.into(), BOOTS, 3), (node.into(), WOOD, 90), (store.into(), WOOD, 10)];
    for (thing, ..) in expected {
        world.command(Command::Remove { thing });
    }
    assert_eq!(losses(&world), expected);
    assert_eq!([WOOD, BOOTS].map(|item| ledger(&world, item).lost), [100, 3]);
}

#[test]
fn node_stays_closed_until_its_last_claim_is_released() {
    let (mut world, Trio { agent, node, .. }) = after(0);
    let (site, [red, blue]) = (node.into(), [3, 15].map(Issuer::Player));
    for issuer in [red, red, blue] {
        world.try_as(issuer, Command::Claim { site }).unwrap();
    }
    world.try_as(red, Command::Release { site }).unwrap();
    world.run(5);
    assert_eq!(world.node(node).claims().iter().collect::<Vec<_>>(), [blue]);
    world.try_as(blue, Command::Release { site }).unwrap();
    world.run(10);
    assert_eq!(assignments(&world), [(11, agent)]);
}

#[test]
fn player_at_its_cap_claims_again_after_a_release_or_a_removal() {
    let limits = Limits::new(1, 4, 1).claims(1);
    let (mut world, [a, b, c]): (Fixture, [Thing; 3]) =
        village_with(Setup::new(TIME, limits), |plan| {
            [plan.tree(0, 1).into(), plan.barn(0, 1).into(), plan.tree(0, 1).into()]
        });
    let claim = |world: &mut Fixture, player, site| {
        world.try_as(Issuer::Player(player), Command::Claim { site })
    };
    assert_eq!(claim(&mut world, 0, a), Ok(None));
    assert_eq!(claim(&mut world, 0, a), Ok(None));
    assert_eq!(claim(&mut world, 0, b), Err(Refusal::TooManyClaims));
    assert_eq!(claim(&mut world, 1, a), Ok(None));
    world.command(Command::Release { site: a });
    assert_eq!(claim(&mut world, 0, b), Ok(None));
    assert_eq!(claim(&mut world, 1, b), Ok(None));
    world.command(Command::Remove { thing: b });
    assert_eq!(claim(&mut world, 0, c), Ok(None));
}
