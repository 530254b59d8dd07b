//! What each command of the economy does, and what it adds to the core's. Every check comes before the
//! first change.

use super::{Command, Jobs, Key, RecipeId, StoreKey, targets::place_in_targets};
use crate::{
    Faction, Interrupt, Issuer, ItemId, Refusal, StoreId, Thing, Value, rules::Setting, state::Sim,
};

impl Sim<'_> {
    pub(super) fn obey_economy(
        &mut self,
        issuer: Issuer,
        command: Command,
    ) -> Result<Option<Thing>, Refusal> {
        let player = match issuer {
            Issuer::Player(player) => Some(self.faction_of(player).ok_or(Refusal::OtherFaction)),
            Issuer::Admin => None,
        };
        match command {
            Command::Build { plan, at, faction } => {
                let player = player.transpose()?;
                if player.zip(faction).is_some_and(|(own, named)| own != named) {
                    return Err(Refusal::OtherFaction);
                }
                let store = self.place_site(plan, at, player.or(faction))?;
                return Ok(Some(self.store_id(store).into()));
            }
            Command::Cancel { store } => self.cancel_site(self.store_slot(store)?)?,
            Command::SetWant { store, item, amount } => {
                self.set_want(self.finished_store(store)?, item, amount)?
            }
            Command::SetStore { store, key, value } => {
                self.set_store(self.store_slot(store)?, key, value)?
            }
            Command::SetTarget { item, amount } => {
                self.set_target(player.transpose()?, item, amount)?
            }
            Command::SetJobs { agent, jobs } => self.set_jobs(self.agent_slot(agent)?, jobs)?,
            Command::AddRecipe { store, recipe } => {
                self.add_recipe(self.finished_store(store)?, recipe)?
            }
        }
        Ok(None)
    }

    pub(super) fn before_core_command(&mut self, command: crate::Command) -> Result<(), Refusal> {
        match command {
            crate::Command::SetJob { agent, job } => {
                self.known_job(job)?;
                self.set_jobs(self.agent_slot(agent)?, Jobs::from(job))
            }
            crate::Command::SetUpkeep { store, .. } => self.finished_store(store).map(drop),
            crate::Command::SetCapacity { store, item, amount } => {
                self.require_room_for_recipes(self.finished_store(store)?, item, amount)
            }
            _ => Ok(()),
        }
    }

    /// The slot of a store that is not a building site.
    fn finished_store(&self, id: StoreId) -> Result<usize, Refusal> {
        let store = self.store_slot(id)?;
        if self.is_building_site(store) { Err(Refusal::BuildingSite) } else { Ok(store) }
    }

    /// For a store that is to have this `capacity` for one item.
    fn require_room_for_recipes(
        &self,
        store: usize,
        item: ItemId,
        capacity: u32,
    ) -> Result<(), Refusal> {
        self.known_item(item)?;
        let economy = self.economy();
        let mut recipes = economy.own.workplace[store]
            .recipes
            .recipes()
            .map(|it| &economy.own.recipes[it.index()]);
        let room =
            capacity.checked_sub(economy.shelf(store, item).stock).ok_or(Refusal::BelowStock)?;
        let is_too_small = recipes.any(|it| it.inputs.of(item).max(it.outputs.of(item)) > capacity)
            || economy.own.batch_of(store).is_some_and(|batch| batch.outputs.of(item) > room);
        if is_too_small { Err(Refusal::NeededByRecipe) } else { Ok(()) }
    }

    fn set_want(&mut self, store: usize, item: ItemId, amount: u32) -> Result<(), Refusal> {
        self.known_item(item)?;
        let cell = self.shelf_cell(store, item);
        if amount > self.shelves[cell].capacity {
            return Err(Refusal::NoRoom);
        }
        self.own_mut().want[cell] = Some(amount);
        self.workplace_changed(store);
        self.send_away_unwanted(store, Interrupt::NoRoom);
        Ok(())
    }

    fn set_store(&mut self, store: usize, key: StoreKey, value: Value) -> Result<(), Refusal> {
        self.own_mut().workplace[store].settings.set(key, value)?;
        self.workplace_changed(store);
        self.send_away_unwanted(store, Interrupt::Paused);
        Ok(())
    }

    fn add_recipe(&mut self, store: usize, id: RecipeId) -> Result<(), Refusal> {
        let economy = self.economy();
        let recipe = economy.recipe(id).ok_or(Refusal::UnknownRecipe)?;
        if recipe.item_beyond(|item| economy.shelf(store, item).capacity).is_some() {
            return Err(Refusal::NeededByRecipe);
        }
        self.own_mut().workplace[store].recipes.insert(id.index());
        self.workplace_changed(store);
        self.send_away_unwanted(store, Interrupt::NoRoom);
        Ok(())
    }

    /// For one faction, or else for all.
    pub(super) fn set_target(
        &mut self,
        faction: Option<Faction>,
        item: ItemId,
        amount: Option<u32>,
    ) -> Result<(), Refusal> {
        self.known_item(item)?;
        let targets = &mut self.own_mut().targets[item.index()];
        match faction {
            Some(faction) => targets[place_in_targets(faction)] = amount,
            None => targets.fill(amount),
        }
        Ok(())
    }

    /// What the key names is there, and the value is in its domain.
    pub(super) fn set_economy_rule(&mut self, key: Key, value: Value) -> Result<(), Refusal> {
        let own = self.own_mut();
        match key {
            Key::RecipeTime(recipe) => own.recipes[recipe.index()].time.assign(&value)?,
            Key::PlanTime(plan) => own.plans[plan.index()].time.assign(&value)?,
            Key::WorkRadius => own.work_radius[0].assign(&value)?,
        }
        // Some may have had all their work now.
        own.is_due.fill(true);
        Ok(())
    }
}
