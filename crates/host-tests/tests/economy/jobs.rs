//! Several jobs for one agent.

use thorp_core::{economy, *};

use crate::town::*;

#[test]
fn work_comes_from_the_first_job_that_has_any() {
    let (mut world, (agent, mill)) = town(|town| {
        town.tree(9, 3);
        town.yard(20, PLANK, 0);
        (town.worker(0, &[SAWYER, PORTER, CUTTER]), town.sawmill(0, 2, 0))
    });
    let mut taken = Vec::new();
    for _ in 0..200 {
        world.run(1);
        taken.extend(world.agent(agent).ticket().map(|it| (it.id, it.job.unwrap())));
    }
    taken.dedup();
    let order = [SAWYER, SAWYER, PORTER, CUTTER, SAWYER, SAWYER, SAWYER, PORTER];
    assert_eq!(Vec::from_iter(taken.into_iter().map(|it| it.1)), order);
    assert_eq!(world.stock(mill, PLANK), 0);
}

#[test]
fn ticket_is_not_broken_off_for_a_better_job() {
    let (mut world, (mill, yard)) = town(|town| {
        town.worker(0, &[SAWYER, CUTTER]);
        town.tree(30, 10);
        (town.sawmill(0, 0, 0), town.yard(35, LOG, 0))
    });
    world.run(5);
    world.command(give(mill, LOG, 1));
    world.run_until(|world| !world.batches().is_empty());
    assert_eq!((world.deposits(), world.interrupts()), (vec![(yard, 10)], vec![]));
}

#[test]
fn one_whose_load_has_nowhere_to_go_still_builds_and_keeps_the_load() {
    let (mut world, (agent, yard, site)) = town(|town| {
        town.tree(0, 10);
        let agent = town.worker(0, &[CUTTER, BUILDER]);
        (agent, town.yard(30, LOG, 0), town.site(9, SHED, &[(PLANK, 10)]))
    });
    world.run_until(|world| world.agent(agent).phase() == Phase::Delivering);
    world.command(Command::Remove { thing: yard.into() });
    world.run_until(|world| world.agent(agent).phase() == Phase::Building);
    assert_eq!(world.agent(agent).load(), Some((LOG, 10)));
    world.run(50);
    assert_eq!(world.deposits(), [(site, 10)]);
}

#[test]
fn same_jobs_again_change_nothing_and_one_job_replaces_all() {
    let ranked = [SAWYER, PORTER];
    let (mut world, (agent, _)) = town(|town| (town.worker(0, &ranked), town.sawmill(0, 1, 0)));
    world.run(3);
    world.command(economy::Command::SetJobs { agent, jobs: jobs(&ranked) }.into());
    assert_eq!(world.interrupts(), []);
    world.command(Command::SetJob { agent, job: Some(SAWYER) });
    assert_eq!(world.agent(agent).jobs(), jobs(&[SAWYER]));
    assert_eq!(world.interrupts(), [Interrupt::JobChanged]);
}
