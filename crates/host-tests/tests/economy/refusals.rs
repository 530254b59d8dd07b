//! What the builder and the commands refuse.

use thorp_core::{
    economy::{self, Flaw, PlanId, PlanSpec, RecipeId, SiteSpec, StoreKey, StoreSpec},
    extension::Extension,
    terrain::GroundId,
    *,
};
use thorp_tests::fixture::Fixture;

use crate::town::*;

/// The error of a call to the builder, which must have changed nothing.
#[track_caller]
fn error<T: std::fmt::Debug>(
    call: impl FnOnce(&mut Builder<'_, Heap>) -> Result<T, BuildError>,
) -> BuildError {
    let (world, error) = town(|town| call(town.build).unwrap_err());
    assert_eq!(world.world.hash(), town(|_| ()).0.world.hash());
    error
}

#[test]
fn unsound_recipe_is_refused() {
    let of =
        |inputs: &[_], outputs: &[_], time| error(|it| it.recipe(inputs, outputs, Ticks(time)));
    let (one, unknown) = ([(LOG, 1)], [(ItemId::from_index(9).unwrap(), 1)]);
    assert_eq!(of(&one, &[], 1), Flaw::NoOutput.into());
    assert_eq!(of(&[(LOG, 0)], &one, 1), Flaw::ZeroUnits.into());
    assert_eq!(of(&[(LOG, 1); 5], &one, 1), Flaw::TooManyGoods.into());
    assert_eq!(of(&[(LOG, 1); 2], &one, 1), BuildError::Repeated);
    assert_eq!(of(&one, &unknown, 1), Refusal::UnknownItem.into());
    assert!(matches!(of(&one, &one, 0), BuildError::Economy(Flaw::Time(_))));
}

#[test]
fn unsound_store_or_site_is_refused() {
    let cramped = [room(LOG, 1), room(PLANK, 1)];
    let spec = StoreSpec::new(&cramped);
    let of = |spec| error(|it| it.workplace(at(0), None, spec));
    assert_eq!(of(spec.recipes(&[SAWING])), Flaw::NoCapacity(PLANK).into());
    assert_eq!(of(spec.wants(&[(LOG, 2)])), Flaw::WantAboveCapacity(LOG).into());
    let overfull = error(|it| it.site(at(0), None, SiteSpec::new(SHED).stock(&[(PLANK, 11)])));
    assert_eq!(overfull, BuildError::Stock(Invalid::TooLarge));
}

#[test]
fn unsound_plan_is_refused() {
    let plan = PlanSpec::new(&[], Ticks(1));
    let of = |spec| error(|it| it.plan(spec));
    assert_eq!(
        of(plan.store(StoreSpec::new(&[]).recipes(&[SAWING]))),
        Flaw::NoCapacity(LOG).into()
    );
    assert_eq!(of(plan.ground(GroundId::ROAD, [65, 1])), Flaw::Footprint.into());
    let on_a_field = of(plan.ground(GroundId::ROAD, [1, 1]));
    assert_eq!(on_a_field, Refusal::NoExtension(Extension::Terrain).into());
}

#[test]
fn tables_come_in_their_order() {
    assert_eq!(error(|it| it.item(Item::new())), Flaw::ItemAfterPlan.into());
    let (_, late) = town(|town| {
        town.yard(0, LOG, 0);
        town.build.recipe(&[], &[(LOG, 1)], Ticks(1))
    });
    assert_eq!(late, Err(Flaw::AfterStore.into()));
}

#[test]
fn command_that_does_not_fit_its_store_is_refused() {
    let (mut world, (mill, site)) = town(|town| (town.sawmill(0, 0, 0), town.site(9, SHED, &[])));
    let want = |store, amount| economy::Command::SetWant { store, item: PLANK, amount }.into();
    let add = |recipe| economy::Command::AddRecipe { store: mill, recipe }.into();
    for (command, refusal) in [
        (cancel(mill), Refusal::NotABuildingSite),
        (want(site, 1), Refusal::BuildingSite),
        (want(mill, 21), Refusal::NoRoom),
        (Command::SetCapacity { store: site, item: PLANK, amount: 99 }, Refusal::BuildingSite),
        (Command::SetCapacity { store: mill, item: PLANK, amount: 1 }, Refusal::NeededByRecipe),
        (add(DRAWING), Refusal::NeededByRecipe),
        (add(RecipeId::from_index(9).unwrap()), Refusal::UnknownRecipe),
        (build(PlanId::from_index(9).unwrap(), 0), Refusal::UnknownPlan),
    ] {
        assert_eq!(world.refusal(command), refusal, "{command:?}");
    }
    let (key, value) = (StoreKey::Workers, Ticks(1).into());
    let wrong_unit = economy::Command::SetStore { store: mill, key, value }.into();
    assert_eq!(world.refusal(wrong_unit), Refusal::Value(Invalid::WrongUnit));
}

#[test]
fn player_cannot_command_the_workplaces_or_workers_of_another() {
    let (mut world, (store, agent)) = town(|town| {
        (
            town.build.site(at(0), Some(Faction(0)), SiteSpec::new(SHED)).unwrap(),
            town.worker(0, &[]),
        )
    });
    let set_jobs = economy::Command::SetJobs { agent, jobs: jobs(&[PORTER]) }.into();
    for command in [set_priority(store, 1), set_jobs, cancel(store)] {
        assert_eq!(world.try_as(Issuer::Player(1), command), Err(Refusal::OtherFaction));
        assert_eq!(world.try_as(Issuer::Player(0), command), Ok(None));
    }
}

#[test]
fn world_without_an_economy_refuses_its_commands() {
    let (mut world, ()) = Fixture::new(|_| ());
    assert_eq!(world.refusal(build(SHED, 0)), Refusal::NoExtension(Extension::Economy));
}
