//! Who may give a command, what is refused, and how commands and the builder report it.

#[path = "jobs/village.rs"]
mod village;

use proptest::prelude::*;
use thorp_core::*;
use thorp_tests::{
    fixture::{Fixture, TIME, setup},
    fuzzing::{self, CommandFuzzer, Recipe},
    seeded,
};
use village::*;

/// An agent and a store of faction 1, in a state in which each command below is accepted.
fn ready() -> (Fixture, Trio) {
    village(|plan| {
        let pockets = [(BERRY, 1), (BOOTS, 1)];
        let dead = AgentSpec::new(MORTAL).faction(Faction(1)).meter(Meter::Health, 0);
        plan.agent(0, dead);
        Trio {
            agent: plan.agent(0, AgentSpec::new(MORTAL).faction(Faction(1)).pockets(&pockets)),
            node: plan.node(5, BERRY, units(5)),
            store: plan.store(9, Some(Faction(1)), StockSpec::new(WOOD, 10).amount(5)),
        }
    })
}

fn owners_commands(Trio { agent, node, store }: Trio) -> [Command; 16] {
    [
        Command::Move { agent, to: at(3), run: true },
        Command::Harvest { agent, node },
        Command::Rest { agent },
        Command::Stop { agent },
        Command::Drop { agent },
        Command::Sleep { agent },
        Command::Wake { agent },
        Command::Eat { agent, item: BERRY },
        Command::Equip { agent, item: BOOTS },
        Command::Unequip { agent, item: BOOTS },
        Command::SetJob { agent, job: Some(CUTTER) },
        Command::SetPriority { agent, priority: 1 },
        Command::SetAvailable { agent, available: false },
        Command::Claim { site: store.into() },
        Command::Release { site: store.into() },
        Command::Withdraw { store, item: WOOD, amount: 1 },
    ]
}

fn anyones_commands(Trio { node, .. }: Trio) -> [Command; 3] {
    let site = node.into();
    [Command::Claim { site }, Command::Release { site }, Command::Custom { tag: 1, value: -1 }]
}

fn admins_commands(Trio { agent, node, store }: Trio) -> [Command; 19] {
    [
        Command::Place { agent, at: at(3) },
        Command::SetNode { node, key: NodeKey::Amount, value: 1u32.into() },
        Command::SetCapacity { store, item: WOOD, amount: 20 },
        Command::SetUpkeep { store, item: WOOD, rate: ONE_A_TICK },
        Command::Damage { agent, amount: Num::ONE },
        spend(agent, Meter::Stamina, 1),
        Command::Give { to: store.into(), item: WOOD, amount: 1 },
        Command::Threat { agent, duration: Ticks(5) },
        Command::Buff { agent, buff: HASTE },
        Command::Unbuff { agent, buff: HASTE },
        set_stat(agent, Stat::Speed, Num::ONE),
        Command::SetActive { agent, active: false },
        Command::Revive { agent: AgentId::new(0, 0) },
        Command::SetRule { key: RuleKey::World(WorldKey::WorkRange), value: Num::ONE.into() },
        Command::SpawnAgent { kind: WORKER, at: at(1), job: None, faction: Faction(1) },
        Command::SpawnNode { item: WOOD, at: at(1), amount: 1 },
        Command::SpawnStore { at: at(1), faction: None },
        Command::Remove { thing: agent.into() },
        Command::SetWord { thing: node.into(), word: 7 },
    ]
}

/// The refusals for the admin, the owner, another player and an unknown one.
fn refusals(command: Command) -> [Option<Refusal>; 4] {
    let issuers = [Issuer::Admin, Issuer::Player(1), Issuer::Player(0), Issuer::Player(16)];
    issuers.map(|issuer| ready().0.try_as(issuer, command).err())
}

#[test]
fn each_command_is_accepted_only_from_those_with_the_authority() {
    use Refusal::*;
    let trio = ready().1;
    let groups = [
        (&anyones_commands(trio)[..], [None, None, None, Some(UnknownPlayer)]),
        (&owners_commands(trio), [None, None, Some(OtherFaction), Some(UnknownPlayer)]),
        (&admins_commands(trio), [None, Some(NeedsAdmin), Some(NeedsAdmin), Some(UnknownPlayer)]),
    ];
    for (commands, expected) in groups {
        commands.iter().for_each(|&command| assert_eq!(refusals(command), expected, "{command:?}"));
    }
}

#[test]
fn store_of_no_faction_obeys_any_player() {
    let (mut world, store) = village(|plan| plan.store(0, None, StockSpec::new(WOOD, 5).amount(5)));
    world.try_as(Issuer::Player(15), Command::Withdraw { store, item: WOOD, amount: 2 }).unwrap();
    assert_eq!((world.store(store).stock(WOOD).amount, ledger(&world, WOOD).withdrawn), (3, 2));
}

#[test]
fn refused_and_custom_commands_come_out_as_events_of_their_tick() {
    let (mut world, Trio { agent, .. }) = ready();
    world.run(3);
    let player = Issuer::Player(0);
    world.try_as(player, Command::Rest { agent }).unwrap_err();
    let before = world.world.hash();
    world.try_as(player, Command::Custom { tag: 9, value: -4 }).unwrap();
    assert_eq!(world.world.hash(), before);
    assert_eq!(world.ticks_of(|_| true), [3, 3]);
    assert!(matches!(
        world.events[0].kind,
        EventKind::CommandRejected {
            issuer: Issuer::Player(0),
            command: Command::Rest { .. },
            refusal: Refusal::OtherFaction,
            ..
        }
    ));
    assert!(matches!(
        world.events[1].kind,
        EventKind::Custom { issuer: Issuer::Player(0), tag: 9, value: -4, .. }
    ));
}

#[test]
fn give_withdraw_and_spend_are_all_or_nothing() {
    let (mut world, Trio { agent, store, .. }) = ready();
    let give = |amount| Command::Give { to: store.into(), item: WOOD, amount };
    let pocket = |amount| Command::Give { to: agent.into(), item: BERRY, amount };
    let withdraw = |amount| Command::Withdraw { store, item: WOOD, amount };
    let pairs = [
        (give(6), Refusal::NoRoom, give(5)),
        (withdraw(11), Refusal::NotEnough, withdraw(10)),
        (pocket(u32::MAX), Refusal::NoRoom, pocket(u32::MAX - 1)),
        (spend(agent, Meter::Stamina, 101), Refusal::NotEnough, spend(agent, Meter::Stamina, 100)),
    ];
    for (too_much, refusal, all) in pairs {
        assert_eq!(world.refusal(too_much), refusal);
        world.command(all);
    }
    assert_eq!((ledger(&world, WOOD).added, ledger(&world, WOOD).withdrawn), (5, 10));
    assert_eq!(world.agent(agent).pockets().next(), Some((BERRY, u32::MAX)));
    assert_eq!(world.meter(agent, Meter::Stamina), Num::ZERO);
}

#[test]
fn removed_ids_stay_invalid_for_every_command_when_their_slots_are_used_again() {
    let (mut world, old) = ready();
    let stale = [Thing::from(old.agent), old.node.into(), old.store.into()];
    for thing in stale {
        world.command(Command::Remove { thing });
    }
    let new = [14, 15, 16].map(|spawn| world.command(admins_commands(old)[spawn]).unwrap());
    assert_eq!(
        new,
        [AgentId::new(1, 1).into(), NodeId::new(0, 1).into(), StoreId::new(0, 1).into()]
    );
    let all =
        owners_commands(old).into_iter().chain(anyones_commands(old)).chain(admins_commands(old));
    for command in all {
        let expected = match command.subject().filter(|thing| stale.contains(thing)) {
            Some(Thing::Agent(_)) => Refusal::UnknownAgent,
            Some(Thing::Node(_)) => Refusal::UnknownNode,
            Some(_) => Refusal::UnknownStore,
            None => continue,
        };
        assert_eq!(world.refusal(command), expected, "{command:?}");
    }
    let world = &world.world;
    assert!(
        world.agent(old.agent).is_none()
            && world.node(old.node).is_none()
            && world.store(old.store).is_none()
    );
}

#[test]
fn world_at_its_limits_refuses_more_though_its_storage_has_room() {
    let limits = Limits::new(1, 1, 1).pockets(1).timed_buffs(0).own_stats(1);
    let (mut world, agent): (Fixture, _) = village_with(Setup::new(TIME, limits), |plan| {
        plan.tree(0, 1);
        plan.barn(0, 1);
        plan.agent(0, cutter().pockets(&[(WOOD, 1)]).stats(&[(Stat::Speed, Num::ONE.into())]))
    });
    let cases = [
        (
            Command::SpawnAgent { kind: WORKER, at: at(0), job: None, faction: Faction(0) },
            Table::Agents,
        ),
        (Command::SpawnNode { item: WOOD, at: at(0), amount: 1 }, Table::Nodes),
        (Command::SpawnStore { at: at(0), faction: None }, Table::Stores),
        (Command::Give { to: agent.into(), item: STONE, amount: 1 }, Table::Pockets),
        (Command::Buff { agent, buff: HASTE }, Table::TimedBuffs),
        (set_stat(agent, Stat::Productivity, Num::ONE), Table::OwnStats),
    ];
    for (command, table) in cases {
        assert_eq!(world.refusal(command), Refusal::Full(table));
    }
}

#[test]
fn wrong_fields_are_refused_with_their_reason() {
    use Refusal::*;
    let (mut world, Trio { agent, node, store }) = ready();
    let rule = |key, value| Command::SetRule { key, value };
    let amount = |value| Command::SetNode { node, key: NodeKey::Amount, value };
    let cases = [
        (Command::Move { agent, to: at(257), run: false }, OutsideWorld),
        (Command::Place { agent, at: at(-1) }, OutsideWorld),
        (Command::Rest { agent: AgentId::DANGLING }, UnknownAgent),
        (Command::Rest { agent: AgentId::new(0, 0) }, Dead),
        (Command::Revive { agent }, NotDead),
        (Command::Eat { agent, item: ItemId::from_index(4).unwrap() }, UnknownItem),
        (Command::Eat { agent, item: BOOTS }, NotFood),
        (Command::Eat { agent, item: WOOD }, HasNone),
        (Command::Equip { agent, item: BERRY }, NotEquipment),
        (Command::SetJob { agent, job: JobId::from_index(4) }, UnknownJob),
        (Command::Claim { site: agent.into() }, WrongTarget),
        (Command::Give { to: node.into(), item: BERRY, amount: 1 }, WrongTarget),
        (Command::SetCapacity { store, item: WOOD, amount: 4 }, BelowStock),
        (spend(agent, Meter::Teleport, 1), MissingPart(Part::Teleport)),
        (spend(agent, Meter::Health, -1), Value(Invalid::Negative)),
        (amount(6u32.into()), Value(Invalid::OutOfOrder)),
        (amount(true.into()), Value(Invalid::WrongUnit)),
        (rule(RuleKey::World(WorldKey::RetryInterval), Ticks(0).into()), Value(Invalid::Zero)),
        (rule(RuleKey::Kind(WORKER, KindKey::Carry), 65_536u32.into()), Value(Invalid::TooLarge)),
    ];
    for (command, refusal) in cases {
        assert_eq!(world.refusal(command), refusal, "{command:?}");
    }
}

#[test]
fn empty_world_refuses_commands_and_stands_still() {
    let mut world = StaticWorld::<1, 1, 1>::new();
    let outcome = world.apply(Issuer::Admin, Command::Custom { tag: 0, value: 0 }, &mut ());
    world.step(&mut ());
    assert_eq!(
        (outcome, world.tick(), world.view().check()),
        (Err(Refusal::NoWorld), Tick(0), Ok(()))
    );
}

#[test]
fn wrong_setup_is_refused_and_the_old_world_stays() {
    let (Fixture { mut world, .. }, _) = ready();
    let before = world.hash();
    let cases = [
        (Setup::new(TickRate::new(0), Limits::new(1, 1, 1)), BuildError::TickRate),
        (setup().size(Point::new(0, 5)), BuildError::Size),
        (setup().size(Point::new(5, 16_385)), BuildError::Size),
        (Setup::new(TIME, Limits::new(1, 1, 1).pockets(33)), BuildError::PastLimit(Table::Pockets)),
        (Setup::new(TIME, Limits::new(1, 65, 1)), BuildError::StorageTooSmall(Table::Nodes)),
    ];
    for (setup, error) in cases {
        assert_eq!(world.build(setup).err(), Some(error));
        assert_eq!(world.hash(), before);
    }
}

#[test]
fn wrong_parts_are_refused_by_the_builder_and_leave_no_trace() {
    use {BuildError as E, Invalid::*};
    let (clean, _) = village(|plan| plan.barn(0, 1));
    let (world, ()) = village(|plan| {
        plan.barn(0, 1);
        let (build, wood) = (&mut *plan.build, StockSpec::new(WOOD, 1));
        let (no_item, no_buff) = (ItemId::from_index(9).unwrap(), BuffId::from_index(9).unwrap());
        let mortal = AgentSpec::new(MORTAL);
        let cases = [
            (
                build.rules(Rules::new(TIME).work_range(-1)).err(),
                E::Rule(WorldKey::WorkRange, Negative),
            ),
            (
                build.rules(Rules::new(TIME).starving_buff(no_buff)).err(),
                Refusal::UnknownBuff.into(),
            ),
            (build.buff(Buff::new().lasting(Ticks(0))).err(), E::Duration(Zero)),
            (build.item(Item::new()).err(), E::ItemAfterStore),
            (build.item(Food::new().starts(no_buff)).err(), Refusal::UnknownBuff.into()),
            (build.kind(Kind::new(TIME).low(71)).err(), E::Kind(KindKey::Low, OutOfOrder)),
            (build.job(Job::gathering([no_item])).err(), Refusal::UnknownItem.into()),
            (build.zone(Zone::new(at(0), -1, HASTE)).err(), E::Radius),
            (build.node(at(0), WOOD, units(2).max(1)).err(), E::Node(NodeKey::Amount, OutOfOrder)),
            (build.node(at(300), WOOD, units(1)).err(), Refusal::OutsideWorld.into()),
            (build.store(at(0), None, &[wood, wood]).err(), E::Repeated),
            (build.store(at(0), None, &[wood.amount(2)]).err(), E::Stock(TooLarge)),
            (
                build.agent(at(0), mortal.meter(Meter::Energy, 101)).err(),
                E::Meter(Meter::Energy, TooLarge),
            ),
            (
                build.agent(at(0), mortal.pockets(&[(no_item, 1)])).err(),
                Refusal::UnknownItem.into(),
            ),
            (
                build.agent(at(0), mortal.stats(&[(Stat::Speed, Value::None)])).err(),
                E::Stat(Stat::Speed, WrongUnit),
            ),
        ];
        cases.into_iter().for_each(|(found, error)| assert_eq!(found, Some(error)));
    });
    assert_eq!(world.world.hash(), clean.world.hash());
}

#[test]
fn full_event_queue_keeps_the_oldest_and_counts_the_rest() {
    let (Fixture { mut world, .. }, _) = ready();
    let mut queue = EventQueue::<2>::new();
    for tag in 0..5 {
        world.apply(Issuer::Admin, Command::Custom { tag, value: 0 }, &mut queue).unwrap();
    }
    assert!(matches!(queue.pop().unwrap().kind, EventKind::Custom { tag: 0, .. }));
    assert!(matches!(queue.pop().unwrap().kind, EventKind::Custom { tag: 1, .. }));
    assert_eq!((queue.pop(), queue.dropped()), (None, 3));
}

fn padded(front: &[u8]) -> [u8; Command::BYTES] {
    std::array::from_fn(|at| front.get(at).copied().unwrap_or(0))
}

#[test]
fn commands_have_these_very_bytes() {
    let (agent, to) = (AgentId::new(0x0102, 3), Point::new(Num::ratio(3, 2), -1));
    let key = RuleKey::Kind(MORTAL, KindKey::MaxEnergy);
    let cases: [(Command, &[u8]); 5] = [
        (
            Command::Move { agent, to, run: true },
            &[1, 2, 1, 0, 0, 3, 0, 0, 0, 0, 0x80, 1, 0, 0, 0, 0xff, 0xff, 1],
        ),
        (Command::SetJob { agent, job: Some(MINER) }, &[11, 2, 1, 0, 0, 3, 0, 0, 0, 1, 1]),
        (Command::Claim { site: StoreId::new(5, 6).into() }, &[14, 2, 5, 0, 0, 0, 6]),
        (Command::Custom { tag: 7, value: 258 }, &[17, 7, 0, 0, 0, 2, 1]),
        (Command::SetRule { key, value: Num::whole(80).into() }, &[31, 1, 1, 1, 4, 0, 0, 80]),
    ];
    for (command, bytes) in cases {
        assert_eq!(command.to_bytes(), padded(bytes));
        assert_eq!(Command::from_bytes(&padded(bytes)), Ok(command));
    }
}

#[test]
fn bytes_with_an_unknown_tag_a_wrong_flag_or_dirty_padding_are_garbled() {
    let (mut flag, mut padding) = (padded(&[13]), padded(&[3]));
    (flag[9], padding[31]) = (2, 1);
    for bytes in [padded(&[0]), padded(&[39]), flag, padding] {
        assert_eq!(Command::from_bytes(&bytes), Err(Refusal::Garbled));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn commands_of_a_fuzz_run_survive_their_encoding(seed: u64) {
        let mut world: HeapWorld = HeapWorld::with_capacity(fuzzing::capacity()).unwrap();
        Recipe::new(seed).build(&mut world).unwrap();
        let fuzzer = CommandFuzzer::new(seed);
        for _ in 0..30 {
            for (_, command) in fuzzer.commands(world.view()) {
                prop_assert_eq!(Command::from_bytes(&command.to_bytes()), Ok(command));
            }
            world.step(&mut ());
        }
    }

    #[test]
    fn arbitrary_bytes_are_garbled_or_the_one_encoding_of_a_harmless_command(
        attempts in proptest::collection::vec(
            (0..38u8, proptest::collection::vec(prop_oneof![8 => Just(0u8), 3 => 1..5u8, 1 => any::<u8>()], 0..32)),
            40,
        ),
    ) {
        let (mut world, _) = ready();
        for (tag, fields) in attempts {
            let bytes = padded(&[&[tag], &fields[..]].concat());
            match Command::from_bytes(&bytes) {
                Ok(command) => {
                    prop_assert_eq!(command.to_bytes(), bytes);
                    // The fixture checks the invariants, whether it is accepted or not.
                    let _ = world.try_as(Issuer::Admin, command);
                    world.run(1);
                }
                Err(refusal) => prop_assert_eq!(refusal, Refusal::Garbled),
            }
        }
    }
}
