//! Why a workplace stands still, and why a worker has no work.

use thorp_core::{
    Command, JobId, Phase, StoreId, TurnedDown,
    economy::{self, Reason, Standstill},
};
use thorp_tests::fixture::Fixture;

use crate::town::*;

#[test]
fn workshop_and_its_worker_give_the_same_cause() {
    type Upset = fn(StoreId) -> Command;
    let upsets: [(Upset, _); 5] = [
        (|store| Command::Withdraw { store, item: LOG, amount: 1 }, Standstill::LacksInput(LOG)),
        (|store| give(store, PLANK, 19), Standstill::NoRoom(PLANK)),
        (
            |_| economy::Command::SetTarget { item: PLANK, amount: Some(0) }.into(),
            Standstill::TargetMet,
        ),
        (|store| set_workers(store, 0), Standstill::Paused),
        (|store| Command::Claim { site: store.into() }, Standstill::Claimed),
    ];
    for (upset, standstill) in upsets {
        let (mut world, (mill, sawyer)) =
            town(|town| (town.sawmill(9, 1, 0), town.worker(0, &[SAWYER])));
        world.command(upset(mill));
        world.run(3);
        assert_eq!(world.workplace(mill).standstill(), Some(standstill));
        assert_eq!(world.agent(sawyer).reason(), Reason::Workshop(standstill).into());
    }
}

#[test]
fn workshop_with_work_waits_for_a_worker_until_one_is_there() {
    let (mut world, (mill, [first, second])) =
        town(|town| (town.sawmill(9, 1, 0), [0, 0].map(|x| town.worker(x, &[SAWYER]))));
    assert_eq!(world.workplace(mill).standstill(), Some(Standstill::NoWorker));
    world.run(3);
    assert_eq!(world.workplace(mill).standstill(), Some(Standstill::WorkerOnItsWay));
    world.run_until(|world| world.agent(first).phase() == Phase::Crafting);
    assert_eq!(world.workplace(mill).standstill(), None);
    let reasons = [first, second].map(|agent| world.agent(agent).reason());
    assert_eq!(reasons, [Reason::Crafting.into(), Reason::NoWorkerSlot.into()]);
}

fn reason_of<T>(job: JobId, fill: impl FnOnce(&mut Town<'_, '_>) -> T) -> thorp_core::Reason {
    let (mut world, (agent, _)): (Fixture, _) = town(|town| (town.worker(0, &[job]), fill(town)));
    world.run(3);
    world.agent(agent).reason()
}

#[test]
fn porter_says_which_end_is_missing() {
    assert_eq!(reason_of(PORTER, |town| town.yard(9, LOG, 9)), Reason::NothingWanted.into());
    assert_eq!(reason_of(PORTER, |town| town.site(9, SHED, &[])), Reason::NoSupply(PLANK).into());
    let blocked = reason_of(PORTER, |town| town.sawmill(9, 10, 20));
    assert_eq!(blocked, Reason::NoRoomForOutputs(PLANK).into());
    let fetching = reason_of(PORTER, |town| (town.sawmill(9, 10, 20), town.yard(20, PLANK, 0)));
    assert_eq!(fetching, Reason::Fetching.into());
}

#[test]
fn each_of_several_jobs_has_its_own_reason() {
    let (mut world, agent) = town(|town| {
        town.tree(0, 9);
        town.site(9, SHED, &[]);
        town.build.target(LOG, Some(0)).unwrap();
        town.worker(0, &[SAWYER, BUILDER, CUTTER])
    });
    world.run(3);
    let reasons = [
        (SAWYER, Reason::NoWorkshop.into()),
        (BUILDER, Reason::Site(Standstill::LacksInput(PLANK)).into()),
        (CUTTER, thorp_core::Reason::NoOpenNode(TurnedDown::TargetMet)),
    ];
    assert_eq!(Vec::from_iter(world.agent(agent).job_reasons()), reasons);
    assert_eq!(world.agent(agent).reason(), reasons[0].1);
}
