//! Random economies, against the rules as they are worked out the slow way.

use std::collections::BTreeSet;

use thorp_core::{
    Command, HeapWorld, Interrupt, Issuer, Policy, Standard, WorldKey,
    economy::{self, Jobs, Trade},
    extension::ExtensionCommand,
};
use thorp_tests::{
    economy::{Examined, Examiner, Stage, offers, workplaces_with_work},
    fuzzing::{self, CommandFuzzer, Recipe, Referee},
    simulator::relief,
    terrain::reach::can_get_to,
};

const SEEDS: u64 = 240;
const FUZZ_TICKS: u32 = 200;

fn recipes() -> impl Iterator<Item = u64> + Clone {
    fuzzing::seeds(SEEDS).filter(|&seed| Recipe::new(seed).has_economy)
}

fn is_whole_batch() -> bool {
    recipes().count() as u64 >= SEEDS / 2
}

fn built<P: Policy>(recipe: Recipe) -> HeapWorld<P> {
    let mut world = HeapWorld::with_capacity(fuzzing::capacity()).unwrap();
    recipe.build(&mut world).unwrap();
    world
}

#[test]
fn every_choice_is_the_one_that_the_manual_gives() {
    fuzzing::each_seed(recipes(), |seed| {
        let (mut world, fuzzer) = (built::<Examiner>(Recipe::new(seed)), CommandFuzzer::new(seed));
        Examiner::start(world.view());
        for _ in 0..FUZZ_TICKS {
            let mut events = Vec::new();
            for (issuer, command) in fuzzer.commands(world.view()) {
                _ = world.apply(issuer, command, &mut events);
            }
            Examiner::follow(&std::mem::take(&mut events), false);
            world.step(&mut events);
            Examiner::follow(&events, true);
        }
    });
    let Examined { hauls, unblockings, older_sites, trips, workplaces, recipes, later_jobs } =
        Examiner::examined();
    let all = [hauls, unblockings, older_sites, trips, workplaces, recipes, later_jobs];
    assert!(!is_whole_batch() || all.iter().all(|&count| count >= 5), "{all:?}");
}

/// The referee holds each reservation to its ticket after every move, so none can leak.
#[test]
fn tickets_are_interrupted_in_every_stage_and_leak_nothing() {
    let mut endings = BTreeSet::new();
    fuzzing::each_seed(recipes(), |seed| {
        let (mut world, fuzzer) = (built::<Standard>(Recipe::new(seed)), CommandFuzzer::new(seed));
        let (mut referee, mut before) = (Referee::new(world.view()), world.clone());
        for _ in 0..FUZZ_TICKS {
            for (issuer, command) in fuzzer.commands(world.view()) {
                let mut events = Vec::new();
                _ = world.apply(issuer, command, &mut events);
                referee.after_command(world.view(), &events);
                endings.extend(referee.endings());
            }
            let mut events = Vec::new();
            before.copy_from(&world).unwrap();
            world.step(&mut events);
            referee.after_step(before.view(), world.view(), &events);
            endings.extend(referee.endings());
        }
    });
    use Stage::*;
    for stage in [ToWorkshop, Crafting, ToSite, Building, Fetching, Hauling] {
        let causes = endings
            .iter()
            .filter_map(|&(own, cause): &(_, Option<Interrupt>)| cause.filter(|_| own == stage));
        let causes = Vec::from_iter(causes);
        assert!(!is_whole_batch() || causes.len() >= 3, "{stage:?}: {causes:?}");
    }
}

/// Whether a world comes to rest within so many ticks.
fn settles(world: &mut HeapWorld, ticks: u32) -> bool {
    // Longer than any `retry_interval` of a tame world, with a queue under a cap.
    const CALM: u32 = 150;
    let mut calm = 0;
    (0..ticks).any(|_| {
        let mut events = Vec::new();
        world.step(&mut events);
        let is_busy =
            world.view().agents().any(|agent| agent.store().is_some() || agent.node().is_some());
        calm = if events.is_empty() && !is_busy { calm + 1 } else { 0 };
        calm == CALM
    })
}

fn assert_nothing_is_left_to_do(world: &HeapWorld) {
    for agent in world.view().agents() {
        for job in agent.jobs().iter() {
            let mut places = workplaces_with_work(&agent, job);
            places.retain(|place| {
                can_get_to(&agent, WorldKey::WorkRange, &place.store()) == Some(true)
            });
            assert_eq!(Vec::from_iter(places.iter().map(|it| it.id())), [], "for {:?}", agent.id());
            let hauls = offers(&agent, job, |store| {
                can_get_to(&agent, WorldKey::DepositRange, store) == Some(true)
            });
            assert!(agent.load().is_some() || hauls.is_empty(), "{hauls:?} for {:?}", agent.id());
        }
    }
}

#[test]
fn once_commands_stop_hauling_ends_and_all_that_can_be_made_or_built_is() {
    let mut at_rest = 0;
    fuzzing::each_seed(recipes(), |seed| {
        let mut world =
            built::<Standard>(Recipe { is_tame: true, is_large: false, ..Recipe::new(seed) });
        let fuzzer = CommandFuzzer::new(seed);
        let is_tame = |command: &Command| {
            matches!(
                command,
                Command::Extension(ExtensionCommand::Economy(_))
                    | Command::Claim { .. }
                    | Command::Remove { .. }
            )
        };
        for _ in 0..FUZZ_TICKS {
            for (issuer, command) in
                fuzzer.commands(world.view()).into_iter().filter(|it| is_tame(&it.1))
            {
                _ = world.apply(issuer, command, &mut ());
            }
            world.step(&mut ());
        }
        for (issuer, command) in relief(world.view()) {
            world.apply(issuer, command, &mut ()).unwrap();
        }
        if settles(&mut world, 5_000) {
            at_rest += 1;
        } else {
            // Recipes may feed each other for ever. Without them, nothing is made or used.
            let economy = world.view().economy().unwrap();
            let orders = Vec::from_iter(world.view().agents().map(|agent| {
                let jobs = Jobs::new(
                    agent.jobs().iter().filter(|&job| economy.trade(job) != Trade::Crafting),
                );
                economy::Command::SetJobs { agent: agent.id(), jobs: jobs.unwrap() }
            }));
            orders
                .into_iter()
                .for_each(|order| _ = world.apply(Issuer::Admin, order.into(), &mut ()).unwrap());
            assert!(settles(&mut world, 100_000), "hauling never ends");
        }
        assert_nothing_is_left_to_do(&world);
    });
    assert!(
        !is_whole_batch() || at_rest >= SEEDS / 4,
        "only {at_rest} came to rest with their crafters"
    );
}
