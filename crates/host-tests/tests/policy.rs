//! What a host can replace: the goal, the node, the store, and what work does.

#[path = "jobs/village.rs"]
mod village;

use thorp_core::*;
use thorp_tests::fixture::{Fixture, setup};
use village::*;

/// Does what the words say, so that a test can change its mind with a command.
struct ByWord;

const GOALS: [Goal; 7] = [
    Goal::Work,
    Goal::Recover,
    Goal::Eat,
    Goal::Rest,
    Goal::Idle,
    Goal::GoTo(Point { x: Num::whole(20), y: Num::ZERO }),
    Goal::GoTo(Point { x: Num::MIN, y: Num::ZERO }),
];
const LABOURS: [Labour; 4] = [Labour::GATHER, Labour::USE_UP, Labour::CONTINUE, Labour::FINISH];

impl Policy for ByWord {
    const ID: PolicyId = PolicyId(7);

    fn choose_goal(agent: &Agent<'_>, standard: Goal) -> Goal {
        GOALS.get((agent.word() as usize).wrapping_sub(1)).copied().unwrap_or(standard)
    }

    fn work(_: &Agent<'_>, node: &Node<'_>) -> Labour {
        LABOURS[node.word() as usize]
    }
}

fn set_goal(world: &mut Fixture<ByWord>, agent: AgentId, goal: Goal) {
    let word = 1 + GOALS.iter().position(|&own| own == goal).unwrap() as u32;
    world.command(Command::SetWord { thing: agent.into(), word });
}

/// The trio after tick 11, when the cutter stands at 7 with a load of 4.
fn gathering() -> (Fixture<ByWord>, Trio) {
    let (mut world, trio) = trio();
    world.run(11);
    (world, trio)
}

#[test]
fn work_goal_overrides_recovering() {
    let (mut world, Trio { agent, .. }) = gathering();
    set_goal(&mut world, agent, Goal::Work);
    world.command(spend(agent, Meter::Energy, 75));
    world.run(4);
    assert_eq!((interrupts(&world), world.agent(agent).load()), (vec![], Some((WOOD, 6))));
}

#[test]
fn recover_goal_gives_up_work_and_rests_with_no_food() {
    let (mut world, Trio { agent, .. }) = gathering();
    set_goal(&mut world, agent, Goal::Recover);
    world.run(2);
    assert_eq!(interrupts(&world), [(12, agent, 4, Interrupt::Need)]);
    assert_eq!(world.agent(agent).reason(), Reason::RestingWithoutFood);
}

#[test]
fn eat_goal_works_on_until_there_is_food() {
    let (mut world, Trio { agent, .. }) = gathering();
    set_goal(&mut world, agent, Goal::Eat);
    world.run(2);
    assert_eq!(world.agent(agent).load(), Some((WOOD, 6)));
    world.command(Command::SpawnNode { item: BERRY, at: at(99), amount: 1 });
    world.run(9);
    assert_eq!(world.agent(agent).reason(), Reason::GoingToEat(Meter::Satiation));
}

#[test]
fn rest_idle_and_go_to_goals_give_up_work_until_the_goal_is_work_again() {
    let ends = [(Motion::Resting, 7), (Motion::Idle, 7), (Motion::Idle, 20), (Motion::Idle, 0)];
    for (&goal, (motion, x)) in GOALS[3..].iter().zip(ends) {
        let (mut world, Trio { agent, .. }) = gathering();
        set_goal(&mut world, agent, goal);
        world.run(30);
        assert_eq!(interrupts(&world), [(12, agent, 4, Interrupt::Goal)]);
        let view = world.agent(agent);
        assert_eq!(
            (view.motion(), view.position(), view.reason()),
            (motion, at(x), Reason::Policy)
        );
        set_goal(&mut world, agent, Goal::Work);
        world.run(1);
        assert_eq!(assignments(&world), [(1, agent), (42, agent)]);
    }
}

#[test]
fn order_outranks_the_goal() {
    let (mut world, Trio { agent, .. }) = gathering();
    set_goal(&mut world, agent, Goal::Rest);
    world.command(Command::Move { agent, to: at(12), run: false });
    world.run(6);
    assert_eq!(
        (world.agent(agent).position(), world.agent(agent).motion()),
        (at(12), Motion::Resting)
    );
}

#[test]
fn starving_agent_eats_what_it_carries_under_any_goal() {
    for goal in GOALS {
        let (mut world, Trio { agent, .. }) = gathering();
        set_goal(&mut world, agent, goal);
        world.command(spend(agent, Meter::Satiation, 100));
        world.command(Command::Give { to: agent.into(), item: BERRY, amount: 1 });
        world.run(1);
        assert_eq!(world.meter(agent, Meter::Satiation), Num::whole(50), "{goal:?}");
    }
}

fn labouring(labour: Labour, from_tick: u32) -> (Fixture<ByWord>, Trio) {
    let (mut world, trio) = trio();
    world.run(from_tick);
    let word = LABOURS.iter().position(|&own| own == labour).unwrap() as u32;
    world.command(Command::SetWord { thing: trio.node.into(), word });
    (world, trio)
}

#[test]
fn using_up_withdraws_a_loads_worth_and_completes_on_the_spot() {
    let (mut world, Trio { agent, node, .. }) = labouring(Labour::USE_UP, 0);
    world.run(17);
    assert_eq!((world.agent(agent).phase(), world.agent(agent).load()), (Phase::Completed, None));
    assert_eq!((world.node(node).amount(), ledger(&world, WOOD).withdrawn), (90, 10));
}

#[test]
fn continuing_spends_stamina_and_moves_no_goods() {
    let (mut world, Trio { agent, node, .. }) = labouring(Labour::CONTINUE, 0);
    world.run(37);
    assert_eq!((world.agent(agent).phase(), world.node(node).amount()), (Phase::Gathering, 100));
    assert_eq!(world.meter(agent, Meter::Stamina), Num::whole(70));
}

#[test]
fn finishing_delivers_a_load_or_else_completes() {
    for (from_tick, phase) in [(7, Phase::Completed), (11, Phase::Delivering)] {
        let (mut world, Trio { agent, node, .. }) = labouring(Labour::FINISH, from_tick);
        world.run(1);
        assert_eq!((world.agent(agent).phase(), world.node(node).workers()), (phase, 0));
    }
}

#[test]
fn builder_with_no_store_counts_its_work_in_the_words() {
    struct Building;
    impl Policy for Building {
        const ID: PolicyId = PolicyId(8);

        fn choose_node(choice: &NodeChoice<'_>) -> Option<NodeId> {
            choice.workable().find(|site| site.word() < 5).map(|site| site.id())
        }

        fn work(agent: &Agent<'_>, site: &Node<'_>) -> Labour {
            let labour = if site.word() < 4 { Labour::CONTINUE } else { Labour::FINISH };
            labour.with_node_word(site.word() + 1).with_agent_word(agent.word() + 1)
        }
    }
    let (mut world, (agent, sites)) = village_with::<Building, _>(setup(), |plan| {
        (plan.cutter(0), [plan.tree(0, 1), plan.tree(9, 1)])
    });
    world.run(40);
    assert_eq!(
        (world.agent(agent).word(), sites.map(|site| world.node(site).word())),
        (10, [5, 5])
    );
}

#[test]
fn policy_picks_among_the_open_nodes_and_the_stores_with_room() {
    struct Last;
    impl Policy for Last {
        const ID: PolicyId = PolicyId(9);

        fn choose_node(choice: &NodeChoice<'_>) -> Option<NodeId> {
            choice.open().last().map(|node| node.id())
        }

        fn choose_store(choice: &StoreChoice<'_>) -> Option<StoreId> {
            choice.with_room().last().map(|store| store.id())
        }
    }
    let (mut world, (agent, nodes, stores)) = village_with::<Last, _>(setup(), |plan| {
        let nodes =
            [plan.tree(0, 9), plan.tree(9, 2), plan.tree(0, 0), plan.node(0, STONE, units(9))];
        let stores = [plan.barn(0, 9), plan.barn(50, 1), plan.barn(0, 0)];
        (plan.agent(0, AgentSpec::new(WORKER).job(HAULER)), nodes, stores)
    });
    world.run(1);
    assert_eq!(ticket(&world, agent).node, Some(nodes[1]));
    world.run(8);
    assert_eq!((ticket(&world, agent).store, ticket(&world, agent).reserved), (Some(stores[1]), 1));
}

/// Takes the node and the store in the slot of the agent's word, whatever they are like.
struct Stubborn;

impl Policy for Stubborn {
    const ID: PolicyId = PolicyId(10);

    fn choose_node(choice: &NodeChoice<'_>) -> Option<NodeId> {
        Some(NodeId::new(choice.agent().word(), 0))
    }

    fn choose_store(choice: &StoreChoice<'_>) -> Option<StoreId> {
        Some(StoreId::new(choice.agent().word(), 0))
    }
}

#[test]
fn choices_that_the_rules_forbid_count_as_none_and_displace_nobody() {
    let (mut world, agents) = village_with::<Stubborn, _>(setup(), |plan| {
        plan.tree(0, 2);
        plan.node(0, STONE, units(9));
        plan.tree(0, 9);
        plan.store(0, Some(Faction(1)), StockSpec::new(WOOD, 9));
        plan.barn(0, 9);
        [(0, 0), (1, 5), (u32::MAX, 5)]
            .map(|(word, priority)| plan.agent(0, cutter().word(word).priority(priority)))
    });
    world.run(15);
    let reasons = agents.map(|agent| world.agent(agent).reason());
    assert_eq!(reasons, [Reason::Policy; 3]);
    assert_eq!((interrupts(&world), deposits(&world)), (vec![], vec![]));
}

/// Nobody displaces a worker whose word is 1.
struct Tenure;

impl Policy for Tenure {
    const ID: PolicyId = PolicyId(11);

    fn allows_hand_off(agent: &Agent<'_>, worker: &Agent<'_>) -> bool {
        assert!(worker.priority() < agent.priority() && worker.node().is_some());
        worker.word() != 1
    }
}

#[test]
fn a_hand_off_passes_over_the_workers_that_the_policy_protects() {
    for (words, displaced) in [([0, 0, 0], Some(0)), ([1, 0, 0], Some(1)), ([1, 1, 0], None)] {
        let (mut world, (workers, chief)) = village_with::<Tenure, _>(setup(), |plan| {
            plan.node(0, WOOD, units(99).workers(3));
            plan.barn(0, 99);
            let workers = [0, 1, 2]
                .map(|nth| plan.agent(0, cutter().priority(nth).word(words[nth as usize])));
            (workers, plan.agent(0, AgentSpec::new(WORKER).priority(2)))
        });
        world.run(1);
        world.command(Command::SetJob { agent: chief, job: Some(CUTTER) });
        world.run(1);
        assert_eq!(workers.iter().position(|&it| !world.agent(it).is_reserved()), displaced);
        assert_eq!(world.agent(chief).is_reserved(), displaced.is_some());
    }
}

#[test]
fn one_who_waits_with_a_load_says_whether_there_is_room() {
    let (mut world, (agent, store)) = village(|plan| {
        plan.tree(0, 99);
        (plan.cutter(0), plan.barn(0, 1))
    });
    world.run(15);
    assert_eq!(world.agent(agent).reason(), Reason::AwaitingRoom);
    world.command(Command::SetCapacity { store, item: WOOD, amount: 50 });
    assert_eq!(world.agent(agent).reason(), Reason::AboutToSearch);
}

#[test]
fn a_policy_chosen_at_run_time_plays_as_it_does_in_the_type() {
    use thorp_tests::fuzzing::{self, CommandFuzzer, RandomPolicy, Recipe};

    let capacity = fuzzing::capacity();
    let mut typed = HeapWorld::<RandomPolicy>::with_capacity(capacity).unwrap();
    let mut chosen = HeapWorld::with_policy(capacity, AnyPolicy::of::<RandomPolicy>()).unwrap();
    for seed in 0..8 {
        Recipe::new(seed).build(&mut typed).unwrap();
        Recipe::new(seed).build(&mut chosen).unwrap();
        for _ in 0..100 {
            for (issuer, command) in CommandFuzzer::new(seed).commands(typed.view()) {
                assert_eq!(
                    chosen.apply(issuer, command, &mut ()),
                    typed.apply(issuer, command, &mut ())
                );
            }
            typed.step(&mut ());
            chosen = chosen.clone();
            chosen.step(&mut ());
            assert_eq!(chosen.hash(), typed.hash());
        }
    }
    assert_eq!(chosen.policy().id(), RandomPolicy::ID);
    let mut standard = HeapWorld::with_policy(capacity, AnyPolicy::of::<Standard>()).unwrap();
    assert!(standard.copy_from(&chosen).is_err());
}
