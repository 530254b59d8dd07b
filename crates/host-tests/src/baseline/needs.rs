//! Growth, needs, the search for food, and meals.

use bevy_ecs::{prelude::*, system::SystemParam};

use super::{
    Clock, Few,
    body::{Dead, Energy, Vitals},
    grid::{Entry, Grid},
    numbers::{Place, square},
    settings::{Settings, Thresholds},
    walking::{Motion, Walker, WalkerItem},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Energy,
    Hunger,
}

impl Need {
    pub(super) fn bit(self) -> u8 {
        1 << self as u8
    }
}

#[derive(Component, Default, PartialEq, Eq)]
pub(super) struct Needs {
    is_hungry: bool,
    /// The need that comes first.
    pub(super) aim: Option<Need>,
}

#[derive(Component, Default)]
pub(super) struct Search {
    /// When it last searched, if the next search is a repeat.
    pub(super) last: Option<u32>,
}

#[derive(Component)]
pub(super) struct LastMeal(pub(super) Option<u32>);

#[derive(Component, Clone, Copy, PartialEq, Eq)]
pub(super) enum Errand {
    None,
    Stroll(Place),
    Pause { until: u32 },
    Rest,
    Forage { node: Entity, at: Place, need: Need },
}

impl Errand {
    /// Where it leads, and how near is near enough.
    pub(super) fn destination(self, settings: &Settings) -> Option<(Place, i32)> {
        match self {
            Self::Stroll(to) => Some((to, 0)),
            Self::Forage { at, .. } => Some((at, settings.harvest_range)),
            _ => None,
        }
    }

    fn serves(self, aim: Option<Need>, is_starving: bool) -> bool {
        match self {
            Self::None => true,
            Self::Stroll(_) | Self::Pause { .. } => aim != Some(Need::Energy),
            Self::Rest => aim == Some(Need::Energy),
            Self::Forage { need, .. } => {
                aim == Some(need) || (aim == Some(Need::Energy) && is_starving)
            }
        }
    }
}

#[derive(Component)]
pub(super) struct Plant {
    food: usize,
    pub(super) amount: u32,
    pub(super) held: u32,
    max: u32,
    regrow: Option<u32>,
    growing_since: u32,
}

impl Plant {
    pub(super) fn new(food: usize, amount: u32, max: u32, regrow: Option<u32>) -> Self {
        Self { food, amount, held: 0, max, regrow, growing_since: 0 }
    }
}

/// Those who search in this tick, each with its last search and its id, which set the order.
#[derive(Resource, Default)]
pub(super) struct Searchers(Vec<(Option<u32>, u32, Entity)>);

/// What a change of errand needs besides the agent.
#[derive(SystemParam)]
pub(super) struct Land<'w, 's> {
    plants: Query<'w, 's, &'static mut Plant>,
    settings: Res<'w, Settings>,
    clock: Res<'w, Clock>,
}

impl Land<'_, '_> {
    /// Lets go of the unit that the agent holds, and takes that of the new errand.
    fn turn(&mut self, walker: &mut WalkerItem, search: &mut Search, errand: Errand) {
        if let Errand::Forage { node, .. } = *walker.errand {
            self.plants.get_mut(node).expect("nodes stay").held -= 1;
            search.last = None;
        }
        if let Errand::Forage { node, .. } = errand {
            self.plants.get_mut(node).expect("nodes stay").held += 1;
        }
        walker.start(errand, &self.settings, self.clock.0, self.clock.0 - 1);
    }

    fn rest_if_recovering(&mut self, walker: &mut WalkerItem, search: &mut Search, needs: &Needs) {
        if needs.aim == Some(Need::Energy) && *walker.errand == Errand::None {
            self.turn(walker, search, Errand::Rest);
        }
    }
}

pub(super) fn grow(mut plants: Query<&mut Plant>, clock: Res<Clock>) {
    let now = clock.0;
    plants.iter_mut().for_each(|mut plant| {
        let is_due = |regrow| now - plant.growing_since >= regrow;
        if plant.amount < plant.max && plant.regrow.is_some_and(is_due) {
            (plant.amount, plant.growing_since) = (plant.amount + 1, now);
        }
    });
}

impl Needs {
    fn updated(&self, energy: &Energy, vitals: &Vitals, settings: &Settings) -> Self {
        let is_in_need = |was_in_need, level, meter: &Thresholds| {
            if was_in_need { level <= meter.end } else { level < meter.start }
        };
        let is_tired = is_in_need(self.aim == Some(Need::Energy), energy.0, &settings.energy);
        let is_hungry = is_in_need(self.is_hungry, vitals.satiation, &settings.satiation);
        let aim = if is_tired { Some(Need::Energy) } else { is_hungry.then_some(Need::Hunger) };
        Self { is_hungry, aim }
    }
}

fn wants_search(errand: Errand, motion: Motion, aim: Need, is_starving: bool) -> bool {
    match errand {
        Errand::Forage { need, .. } if need == aim => is_starving && motion == Motion::Walking,
        _ => true,
    }
}

type Agent<'a> = (Entity, Walker, &'a mut Needs, &'a mut Search, &'a Energy, &'a Vitals);

type Sign<'a> = (&'a Needs, &'a Energy, &'a Vitals, &'a Errand, &'a Motion, &'a Search);

pub(super) fn decide(
    mut agents: Few<Sign<'static>, Agent<'static>>,
    mut land: Land,
    settings: Res<Settings>,
    mut searchers: ResMut<Searchers>,
) {
    let (settings, now) = (&*settings, land.clock.0);
    let is_due =
        |search: &Search| search.last.is_none_or(|last| now - last >= settings.retry_interval);
    let has_to_decide = |(needs, energy, vitals, &errand, &motion, search): Sign| {
        let Some(aim) = needs.aim else {
            return energy.0 < settings.energy.start || vitals.satiation < settings.satiation.start;
        };
        let is_starving = vitals.satiation == 0;
        needs.updated(energy, vitals, settings) != *needs
            || errand == Errand::None
            || !errand.serves(Some(aim), is_starving)
            || (is_due(search) && wants_search(errand, motion, aim, is_starving))
    };
    agents.each(has_to_decide, |(agent, mut walker, mut needs, mut search, energy, vitals)| {
        let updated = needs.updated(energy, vitals, settings);
        if updated.aim != needs.aim {
            search.last = None;
        }
        *needs = updated;

        let (aim, is_starving) = (needs.aim, vitals.satiation == 0);
        if !walker.errand.serves(aim, is_starving) {
            land.turn(&mut walker, &mut search, Errand::None);
        }
        if aim.is_some_and(|aim| wants_search(*walker.errand, *walker.motion, aim, is_starving)) {
            if is_due(&search) {
                searchers.0.push((search.last, walker.id.0, agent));
            } else {
                land.rest_if_recovering(&mut walker, &mut search, &needs);
            }
        }
    });
}

/// A unit to hold, and the agent that it is taken from.
type Meal = (Errand, Option<Entity>);

/// One agent's search.
struct Forager<'a, 'w, 's> {
    agents: &'a Query<'w, 's, Agent<'static>, Without<Dead>>,
    land: &'a Land<'a, 'a>,
    grid: &'a Grid,
    agent: Entity,
}

impl Forager<'_, '_, '_> {
    /// The squared distance from which it gets to a node before its energy runs out.
    fn reach_alive(&self, energy: i32) -> u64 {
        let settings = &self.land.settings;
        let Some(moves) = (i64::from((energy - 2).max(0)) << 16).checked_div(settings.walking_cost)
        else {
            return u64::MAX;
        };
        let way = (((settings.pace * moves) >> 8) - (moves >> 7) - 4).max(0);
        square((way + i64::from(settings.harvest_range)).min(i32::MAX.into()) as i32)
    }

    /// The holder, with the highest id, who is still on its way. Only the starving ask.
    fn distant_holder(&self, entry: &Entry) -> Option<Entity> {
        let holders = self.agents.iter().filter(|(_, walker, ..)| {
            matches!(*walker.errand, Errand::Forage { node, .. } if node == entry.node)
                && *walker.motion == Motion::Walking
        });
        holders.max_by_key(|(_, walker, ..)| walker.id.0).map(|(agent, ..)| agent)
    }

    fn best_meal(&self) -> Option<Meal> {
        let (_, walker, needs, search, energy, vitals) = self.agents.get(self.agent).ok()?;
        let (from, settings) = (walker.position.0, &self.land.settings);
        let (aim, range) = (needs.aim?, square(settings.harvest_range));
        let errand = |entry: Entry, need| Errand::Forage { node: entry.node, at: entry.at, need };
        let square_to =
            |errand: Errand| errand.destination(settings).map(|(at, _)| from.square_to(at));
        let reach = |need| match (aim, need) {
            (Need::Hunger, _) => u64::MAX,
            (_, Need::Hunger) => self.reach_alive(energy.0),
            (_, Need::Energy) => self.reach_alive(energy.0).min(square(settings.forage_radius)),
        };
        let own = |wanted| {
            let is_held = matches!(*walker.errand, Errand::Forage { need, .. } if need == wanted);
            let is_near =
                || search.last.is_some() || square_to(*walker.errand) <= Some(reach(wanted));
            (is_held && is_near()).then_some(*walker.errand)
        };
        let unheld = |need, reach| {
            let has_unit = |plant: &Plant| plant.amount > plant.held;
            let is_open = |entry: &Entry| self.land.plants.get(entry.node).is_ok_and(has_unit);
            self.grid.nearest(from, reach, need, is_open).map(|entry| errand(entry, need))
        };
        let in_range = |need| {
            let own = own(need).filter(|_| *walker.motion != Motion::Walking);
            own.or_else(|| unheld(need, range)).map(|meal| (meal, None)).or_else(|| {
                let is_held = |entry: &Entry| self.distant_holder(entry).is_some();
                let entry = self.grid.nearest(from, range, need, is_held)?;
                Some((errand(entry, need), self.distant_holder(&entry)))
            })
        };
        let is_starving = vitals.satiation == 0;
        let find = |need| {
            let meals = own(need).into_iter().chain(unheld(need, reach(need)));
            let meal = meals.min_by_key(|&meal| square_to(meal));
            let is_far = meal.is_none_or(|meal| square_to(meal) > Some(range));
            let beside = if is_starving && is_far { in_range(need) } else { None };
            beside.or(meal.map(|meal| (meal, None)))
        };
        if aim == Need::Energy && is_starving {
            in_range(Need::Hunger).or_else(|| find(Need::Energy)).or_else(|| find(Need::Hunger))
        } else {
            find(aim)
        }
    }
}

/// First searches in order of id, and then repeats, the oldest first.
pub(super) fn search(
    mut agents: Query<Agent<'static>, Without<Dead>>,
    mut land: Land,
    grid: Res<Grid>,
    mut searchers: ResMut<Searchers>,
) {
    searchers.0.sort_unstable();
    for (last, _, agent) in searchers.0.drain(..) {
        // One whose unit was just taken makes a first search in the next tick instead.
        if agents.get(agent).is_ok_and(|(_, _, _, search, ..)| search.last != last) {
            continue;
        }
        let meal = Forager { agents: &agents, land: &land, grid: &grid, agent }.best_meal();
        if let Some(Ok((_, mut holder, needs, mut search, ..))) =
            meal.and_then(|(_, holder)| holder).map(|holder| agents.get_mut(holder))
        {
            land.turn(&mut holder, &mut search, Errand::None);
            land.rest_if_recovering(&mut holder, &mut search, &needs);
        }
        let (_, mut walker, needs, mut search, ..) = agents.get_mut(agent).expect("it lives");
        match (meal, *walker.errand) {
            (Some((meal, _)), errand) if meal != errand => {
                land.turn(&mut walker, &mut search, meal)
            }
            (None, Errand::Forage { .. }) => land.turn(&mut walker, &mut search, Errand::None),
            _ => {}
        }
        land.rest_if_recovering(&mut walker, &mut search, &needs);
        search.last = Some(land.clock.0);
    }
}

type Eater<'a> = (Walker, &'a mut Search, &'a mut LastMeal, &'a mut Energy, &'a mut Vitals);

pub(super) fn harvest(
    mut agents: Few<(&Errand, &Motion, &LastMeal), Eater<'static>>,
    mut land: Land,
    settings: Res<Settings>,
) {
    let (settings, now) = (&*settings, land.clock.0);
    let may_eat = |(errand, motion, last_meal): (&Errand, &Motion, &LastMeal)| {
        matches!(errand, Errand::Forage { .. })
            && *motion != Motion::Walking
            && last_meal.0.is_none_or(|last| now - last >= settings.harvest_cooldown)
    };
    agents.each(may_eat, |(mut walker, mut search, mut last_meal, mut energy, mut vitals)| {
        let Errand::Forage { node, .. } = *walker.errand else { return };
        land.turn(&mut walker, &mut search, Errand::None);
        let mut plant = land.plants.get_mut(node).expect("nodes stay");
        if plant.amount == plant.max {
            plant.growing_since = now;
        }
        plant.amount -= 1;

        let food = &settings.foods[plant.food];
        last_meal.0 = Some(now);
        energy.0 = (energy.0 + food.energy).min(settings.energy.max);
        vitals.health = (vitals.health + food.health).min(settings.health.max);
        vitals.stamina = (vitals.stamina + food.stamina).min(settings.stamina.max);
        vitals.satiation = (vitals.satiation + food.satiation).min(settings.satiation.max);
    });
}
