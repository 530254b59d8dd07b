//! Workshops: which recipe can run, and a batch from its inputs to its outputs.

use super::{Economy, Event, Recipe, RecipeId, Standstill};
use crate::{Agent, Faction, Interrupt, ItemId, Phase, id::IndexSet, state::Sim};

impl Economy<'_> {
    fn missing_input(&self, store: usize, recipe: &Recipe) -> Option<ItemId> {
        recipe
            .inputs
            .iter()
            .find(|&(item, units)| self.free(store, item) < units)
            .map(|(item, _)| item)
    }

    /// The room that an output lacks, once the inputs have made theirs.
    fn room_lacking(&self, store: usize, recipe: &Recipe, item: ItemId) -> u32 {
        recipe
            .outputs
            .of(item)
            .saturating_sub(recipe.inputs.of(item))
            .saturating_sub(self.shelf(store, item).room())
    }

    /// Whether it has the inputs of a batch, and room for the outputs.
    pub(super) fn can_start(&self, store: usize, recipe: RecipeId) -> Result<(), Standstill> {
        let recipe = &self.own.recipes[recipe.index()];
        if let Some(item) = self.missing_input(store, recipe) {
            return Err(Standstill::LacksInput(item));
        }
        let cramped =
            recipe.outputs.items().find(|&item| self.room_lacking(store, recipe, item) > 0);
        cramped.map_or(Ok(()), |item| Err(Standstill::NoRoom(item)))
    }

    /// Whether it is stopped for lack of room for `item`, and the porters on their way will not end that.
    pub(super) fn is_blocked_by(&self, store: usize, item: ItemId) -> bool {
        let place = &self.own.workplace[store];
        let is_blocked = |recipe: RecipeId| {
            let recipe = &self.own.recipes[recipe.index()];
            self.room_lacking(store, recipe, item) > self.tally(store, item).outgoing
                && self.missing_input(store, recipe).is_none()
        };
        place.batch.is_none()
            && self.own.workers(store) > 0
            && place.recipes.recipes().any(is_blocked)
            && place.recipes.recipes().all(|recipe| self.can_start(store, recipe).is_err())
    }

    /// [`Self::can_start`], for a faction that may have enough.
    pub(super) fn can_run(
        &self,
        store: usize,
        recipe: RecipeId,
        faction: Faction,
    ) -> Result<(), Standstill> {
        if self.has_enough_from(recipe, faction) {
            Err(Standstill::TargetMet)
        } else {
            self.can_start(store, recipe)
        }
    }

    /// The recipe among those of a `job` whose turn it is, or else why the one that is nearest to
    /// running cannot.
    pub(super) fn next_recipe(
        &self,
        store: usize,
        job: &IndexSet,
        faction: Faction,
    ) -> Result<RecipeId, Standstill> {
        let place = &self.own.workplace[store];
        let shared = place.recipes.recipes().filter(|recipe| job.contains(recipe.index()));
        let is_after_last = |recipe: &RecipeId| Some(*recipe) > place.last_batch;
        let mut nearest = Standstill::TargetMet;
        for recipe in
            shared.clone().filter(is_after_last).chain(shared.filter(|it| !is_after_last(it)))
        {
            let Err(standstill) = self.can_run(store, recipe, faction) else { return Ok(recipe) };
            nearest = core::cmp::max_by_key(standstill, nearest, |it| it.nearness_to_work());
        }
        Err(nearest)
    }

    /// The recipes of the job that gave the agent its ticket.
    fn ticket_recipes(&self, agent: usize) -> IndexSet {
        self.own.worker[agent]
            .ticket_job
            .into_iter()
            .flat_map(|job| self.job_recipes(job))
            .map(RecipeId::index)
            .collect()
    }

    /// What the agent starts at a workshop with no batch.
    fn chosen_recipe(&self, agent: usize, store: usize) -> Result<RecipeId, Standstill> {
        let (job, faction) = (self.ticket_recipes(agent), self.state.status[agent].faction);
        let standard = self.next_recipe(store, &job, faction)?;
        let Some(hooks) = self.state.hooks else { return Ok(standard) };
        let chosen = (hooks.choose_recipe)(
            &Agent::new(self.state, agent),
            self.state.store_id(store),
            standard,
        );
        let is_allowed = job.contains(chosen.index())
            && self.own.workplace[store].recipes.contains(chosen.index())
            && self.can_run(store, chosen, faction).is_ok();
        Ok(if is_allowed { chosen } else { standard })
    }
}

impl Sim<'_> {
    /// A tick of an agent who stands at its workshop.
    pub(super) fn craft(&mut self, agent: usize, store: usize) {
        let is_joining = self.status[agent].phase != Phase::Crafting;
        match if is_joining { self.join_batch(agent, store) } else { Ok(()) } {
            Ok(()) => self.add_progress(agent, store, Phase::Crafting),
            Err(cause) => self.abandon(agent, cause),
        }
    }

    /// Begins a batch, unless one is under way.
    fn join_batch(&mut self, agent: usize, store: usize) -> Result<(), Interrupt> {
        let economy = self.economy();
        if let Some(recipe) = economy.own.workplace[store].batch {
            return economy
                .ticket_recipes(agent)
                .contains(recipe.index())
                .then_some(())
                .ok_or(Interrupt::Depleted);
        }
        let recipe =
            economy.chosen_recipe(agent, store).map_err(|standstill| match standstill {
                Standstill::NoRoom(_) => Interrupt::NoRoom,
                Standstill::TargetMet => Interrupt::TargetMet,
                _ => Interrupt::Depleted,
            })?;
        self.begin_batch(store, recipe);
        self.emit(
            Event::BatchBegan { agent: self.agent_id(agent), store: self.store_id(store), recipe }
                .into(),
        );
        Ok(())
    }

    fn begin_batch(&mut self, store: usize, id: RecipeId) {
        let own = self.own_mut();
        let (recipe, place) = (own.recipes[id.index()], &mut own.workplace[store]);
        (place.batch, place.last_batch) = (Some(id), Some(id));
        recipe.inputs.iter().for_each(|(item, units)| self.use_goods(store, item, units));
        for (item, units) in recipe.outputs.iter() {
            self.edit_shelf(store, item, |shelf| shelf.reserved += units);
        }
    }

    pub(super) fn finish_batch(&mut self, store: usize) {
        let own = self.own_mut();
        let place = &mut own.workplace[store];
        let Some(recipe) = place.batch.take() else { return };
        (place.progress, place.keeps_crew, own.is_due[store]) = (0, true, true);
        for (item, units) in own.recipes[recipe.index()].outputs.iter() {
            self.edit_shelf(store, item, |shelf| {
                (shelf.reserved, shelf.stock) = (shelf.reserved - units, shelf.stock + units)
            });
            self.book_goods(item, units, |ledger| &mut ledger.added);
            let made = &mut self.own_mut().made[item.index()];
            *made = made.wrapping_add(units.into());
        }
        self.emit(Event::BatchMade { store: self.store_id(store), recipe }.into());
        self.release_crew(store);
    }

    /// Takes inputs or materials that are in stock.
    pub(super) fn use_goods(&mut self, store: usize, item: ItemId, units: u32) {
        self.take_stock(store, item, units);
        self.book_goods(item, units, |ledger| &mut ledger.withdrawn);
        let used = &mut self.own_mut().used[item.index()];
        *used = used.wrapping_add(units.into());
    }
}
