//! The search for food, and meals.

use bevy_ecs::{prelude::*, system::SystemParam};

use super::{
    Clock,
    agents::{Agent, DENSE, Living, Parts, Table, column},
    alarm::{Alarm, Ringing},
    body::{Health, Stamina},
    grid::{Entry, Grid},
    needs::Need,
    numbers::{Place, square},
    plants::{Growth, Plant},
    settings::Settings,
    walking::{Errand, Motion},
};

/// An agent stands at its food, and may eat.
#[derive(Default)]
pub(super) struct Meal;

/// For each [`Need`], the nodes whose food meets it.
#[derive(Resource)]
pub(super) struct Grids(pub(super) [Grid; 2]);

/// Where an agent lies among the tables of a query.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Seat {
    pub(super) table: usize,
    pub(super) row: usize,
}

/// Those who search in this tick, each with its last search and its id, which set the order. First
/// searches and repeats are kept apart, so that each list comes almost sorted.
#[derive(Default)]
pub(super) struct Searchers([Vec<(Option<u32>, u32, Seat)>; 2]);

impl Searchers {
    pub(super) fn add(&mut self, agent: &Agent, seat: Seat) {
        let last = agent.needs.last_search;
        self.0[usize::from(last.is_some())].push((last, agent.walk.id, seat));
    }

    /// First searches in order of id, and then repeats, the oldest first.
    pub(super) fn search(&mut self, tables: &mut [Table], land: &mut Land) {
        for searchers in &mut self.0 {
            searchers.sort_by_key(|&(last, id, _)| (last, id));
            for (last, _, seat) in searchers.drain(..) {
                search(tables, seat, last, land);
            }
        }
    }
}

/// What a search and a change of errand need besides the agent.
#[derive(SystemParam)]
pub(super) struct Land<'w, 's> {
    plants: Query<'w, 's, &'static mut Plant>,
    grids: Res<'w, Grids>,
    settings: Res<'w, Settings>,
    pub(super) clock: Res<'w, Clock>,
}

impl Land<'_, '_> {
    /// Lets go of the unit that the agent holds, and takes that of the new errand.
    #[inline(always)]
    pub(super) fn turn(&mut self, agent: &mut Agent, errand: Errand) {
        let now = self.clock.0;
        if let Errand::Forage { node, .. } = agent.walk.errand {
            self.plants.get_mut(node).expect("nodes stay").held -= 1;
            (agent.needs.last_search, *agent.review) = (None, Alarm::at(now + 1));
        }
        if let Errand::Forage { node, .. } = errand {
            self.plants.get_mut(node).expect("nodes stay").held += 1;
        }
        agent.start(errand, &self.settings, now, now - 1);
    }

    #[inline(always)]
    fn rest_if_recovering(&mut self, agent: &mut Agent) {
        if agent.needs.aim == Some(Need::Energy) && agent.walk.errand == Errand::None {
            self.turn(agent, Errand::Rest);
        }
    }
}

/// A unit to hold, and the agent that it is taken from.
type Find = (Errand, Option<Seat>);

/// One agent's search.
struct Forager<'a> {
    land: &'a Land<'a, 'a>,
    from: Place,
    errand: Errand,
    motion: Motion,
    energy: i32,
    aim: Need,
    is_repeat: bool,
}

impl Forager<'_> {
    fn reach(&self, need: Need) -> u32 {
        match (self.aim, need) {
            (Need::Hunger, _) => u32::MAX,
            (_, Need::Hunger) => self.reach_alive(),
            (_, Need::Energy) => self.reach_alive().min(self.land.settings.forage_radius as u32),
        }
    }

    /// The distance from which it gets to a node before its energy runs out.
    fn reach_alive(&self) -> u32 {
        let (settings, spare) = (&self.land.settings, i64::from((self.energy - 2).max(0)));
        let Some(moves) = (spare << 16).checked_div(settings.walking_cost) else { return u32::MAX };
        let way = (((settings.pace * moves) >> 8) - (moves >> 7) - 4).max(0);
        (way + i64::from(settings.harvest_range)).min(i32::MAX.into()) as u32
    }

    fn square_to(&self, meal: Errand) -> Option<u64> {
        meal.destination(&self.land.settings).map(|(at, _)| self.from.square_to(at))
    }

    /// The unit that it holds, if that still serves.
    fn own(&self, wanted: Need) -> Option<Errand> {
        let is_held = matches!(self.errand, Errand::Forage { need, .. } if need == wanted);
        let is_near = || self.square_to(self.errand) <= Some(u64::from(self.reach(wanted)).pow(2));
        (is_held && (self.is_repeat || is_near())).then_some(self.errand)
    }

    fn nearest(&self, need: Need, reach: u32, is_open: impl Fn(Entity) -> bool) -> Option<Errand> {
        let entry =
            self.land.grids.0[need as usize].nearest(self.from, reach, |it| is_open(it.node));
        entry.map(|&Entry { node, at, .. }| Errand::Forage { node, at, need })
    }

    fn unheld(&self, need: Need, reach: u32) -> Option<Errand> {
        let has_unit = |plant: &Plant| plant.amount > plant.held;
        self.nearest(need, reach, |node| self.land.plants.get(node).is_ok_and(has_unit))
    }

    fn best(&self, need: Need) -> Option<Errand> {
        let unheld = self.unheld(need, self.reach(need));
        let Some(own) = self.own(need) else { return unheld };
        unheld.filter(|&meal| self.square_to(meal) < self.square_to(own)).or(Some(own))
    }

    /// The starving eat what is in range before they walk, and take it from a holder who is not.
    fn best_when_starving(&self, tables: &[Table]) -> Option<Find> {
        let range = self.land.settings.harvest_range;
        let distant_holder = |node| distant_holder(tables, node);
        let in_range = |need| {
            let own = self.own(need).filter(|_| self.motion != Motion::Walking);
            let free = own.or_else(|| self.unheld(need, range as u32));
            free.map(|meal| (meal, None)).or_else(|| {
                let meal =
                    self.nearest(need, range as u32, |node| distant_holder(node).is_some())?;
                Some((meal, distant_holder(meal.node()?)))
            })
        };
        let find = |need| {
            let meal = self.best(need);
            let is_far = meal.is_none_or(|meal| self.square_to(meal) > Some(square(range)));
            is_far.then(|| in_range(need)).flatten().or(meal.map(|meal| (meal, None)))
        };
        match self.aim {
            Need::Hunger => find(Need::Hunger),
            Need::Energy => {
                in_range(Need::Hunger).or_else(|| find(Need::Energy)).or_else(|| find(Need::Hunger))
            }
        }
    }
}

/// The holder of one of a node's units, with the highest id, who is still on its way.
fn distant_holder(tables: &[Table], node: Entity) -> Option<Seat> {
    let holders = tables.iter().enumerate().flat_map(|(table, agents)| {
        let rows = agents.walk.iter().zip(&*agents.motion).enumerate();
        rows.filter(|(_, (walk, motion))| {
            walk.errand.node() == Some(node) && **motion == Motion::Walking
        })
        .map(move |(row, (walk, _))| (walk.id, Seat { table, row }))
    });
    holders.max().map(|(_, seat)| seat)
}

fn search(tables: &mut [Table], seat: Seat, last: Option<u32>, land: &mut Land) {
    let agent = tables[seat.table].row(seat.row);
    // One whose unit was just taken makes a first search in the next tick instead.
    let Some(aim) = agent.needs.aim.filter(|_| agent.needs.last_search == last) else { return };
    let forager = Forager {
        land,
        from: agent.position.0,
        errand: agent.walk.errand,
        motion: *agent.motion,
        energy: agent.energy.0,
        aim,
        is_repeat: last.is_some(),
    };
    let (meal, holder) = match agent.is_starving() {
        true => forager.best_when_starving(tables).unzip(),
        false => (forager.best(aim), None),
    };
    if let Some(Seat { table, row }) = holder.flatten() {
        let mut holder = tables[table].row(row);
        land.turn(&mut holder, Errand::None);
        land.rest_if_recovering(&mut holder);
    }
    let mut agent = tables[seat.table].row(seat.row);
    match (meal, agent.walk.errand) {
        (Some(meal), errand) if meal != errand => land.turn(&mut agent, meal),
        (None, Errand::Forage { .. }) => land.turn(&mut agent, Errand::None),
        _ => {}
    }
    land.rest_if_recovering(&mut agent);
    agent.needs.last_search = Some(land.clock.0);
}

pub(super) fn harvest(
    mut agents: Living<(Parts, &mut Health, &mut Stamina)>,
    mut plants: Query<(&mut Plant, &mut Alarm<Growth>)>,
    settings: Res<Settings>,
    clock: Res<Clock>,
    mut ringing: Local<Ringing>,
) {
    let (settings, now) = (&*settings, clock.0);
    for (parts, healths, staminas) in agents.contiguous_iter_mut().expect(DENSE) {
        let (mut table, healths, staminas) = (Table::of(parts), column(healths), column(staminas));
        for &row in ringing.find(table.meal, now, |row| table.prefetch(row)) {
            let mut agent = table.row(row);
            let may_eat = *agent.motion == Motion::Idle && agent.needs.next_meal <= now;
            let Some(node) = may_eat.then(|| agent.walk.errand.node()).flatten() else { continue };
            let (mut plant, mut growth) = plants.get_mut(node).expect("nodes stay");
            plant.held -= 1;
            plant.pick(now);
            *growth = plant.alarm();

            let food = &settings.foods[plant.food];
            let raise = |level: &mut i32, by: i32, max| *level = (*level + by).min(max);
            raise(&mut agent.energy.0, food.energy, settings.energy.max);
            raise(&mut healths[row].0, food.health, settings.health.max);
            raise(&mut staminas[row].0, food.stamina, settings.stamina.max);
            raise(&mut agent.satiation.0, food.satiation, settings.satiation.max);
            (agent.needs.last_search, *agent.review) = (None, Alarm::at(now + 1));
            agent.needs.next_meal = now + settings.harvest_cooldown;
            agent.start(Errand::None, settings, now, now);
        }
    }
}
