//! Tiredness and hunger, and when they send an agent to search for food.

use bevy_ecs::prelude::*;

use super::{
    agents::{Agent, DENSE, Living, Parts, Table},
    alarm::{Alarm, Ringing},
    foraging::{Land, Searchers, Seat},
    settings::{Settings, Thresholds},
    walking::{Errand, Motion},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Energy,
    Hunger,
}

#[derive(Component, Default)]
pub(super) struct Needs {
    is_hungry: bool,
    /// The need that comes first.
    pub(super) aim: Option<Need>,
    /// When it last searched, if the next search is a repeat.
    pub(super) last_search: Option<u32>,
    /// The tick from which it may eat again.
    pub(super) next_meal: u32,
}

/// A need may have begun or ended, or a search is due.
#[derive(Default)]
pub(super) struct Review;

/// No alarm can be set further ahead.
const LONGEST_SLEEP: u32 = 256;

impl Thresholds {
    /// Whether the meter is in need, and the ticks for which it surely stays as it is, meals aside.
    fn judge(&self, was_in_need: bool, level: i32) -> (bool, u32) {
        let is_in_need = if was_in_need { level <= self.end } else { level < self.start };
        let (margin, most) = if is_in_need {
            (self.end - level, self.rise)
        } else {
            (level - self.start, self.fall)
        };
        let changes = (margin.max(0) as u32).checked_div(most).unwrap_or(LONGEST_SLEEP);
        (is_in_need, changes.saturating_mul(self.period))
    }
}

impl Errand {
    fn serves(self, aim: Option<Need>, is_starving: bool) -> bool {
        match self {
            Self::None => true,
            Self::Stroll(_) | Self::Pause => aim != Some(Need::Energy),
            Self::Rest => aim == Some(Need::Energy),
            Self::Forage { need, .. } => {
                aim == Some(need) || (aim == Some(Need::Energy) && is_starving)
            }
        }
    }
}

impl Agent<'_> {
    pub(super) fn is_starving(&self) -> bool {
        self.satiation.0 == 0
    }

    /// Gives the ticks for which the needs surely stay as they now are.
    fn update_needs(&mut self, settings: &Settings) -> u32 {
        let needs = &mut *self.needs;
        let (is_tired, steady) =
            settings.energy.judge(needs.aim == Some(Need::Energy), self.energy.0);
        let (is_hungry, also_steady) = settings.satiation.judge(needs.is_hungry, self.satiation.0);
        let aim = if is_tired { Some(Need::Energy) } else { is_hungry.then_some(Need::Hunger) };
        if aim != needs.aim {
            needs.last_search = None;
        }
        (needs.aim, needs.is_hungry) = (aim, is_hungry);
        steady.min(also_steady)
    }

    fn wants_search(&self) -> bool {
        self.needs.aim.is_some_and(|aim| match self.walk.errand {
            Errand::Forage { need, .. } if need == aim => {
                self.is_starving() && *self.motion == Motion::Walking
            }
            _ => true,
        })
    }
}

pub(super) fn decide(
    mut agents: Living<Parts>,
    mut land: Land,
    settings: Res<Settings>,
    mut ringing: Local<Ringing>,
    mut searchers: Local<Searchers>,
) {
    let (settings, now) = (&*settings, land.clock.0);
    let mut tables = Vec::from_iter(agents.contiguous_iter_mut().expect(DENSE).map(Table::of));
    for (table, agents) in tables.iter_mut().enumerate() {
        for &row in ringing.find(agents.review, now, |row| agents.prefetch(row)) {
            let mut agent = agents.row(row);
            let mut next_review = now + agent.update_needs(settings).min(LONGEST_SLEEP - 1) + 1;
            if !agent.walk.errand.serves(agent.needs.aim, agent.is_starving()) {
                land.turn(&mut agent, Errand::None);
            }
            if agent.wants_search() {
                let last = agent.needs.last_search;
                let mut due = last.map_or(now, |last| last + settings.retry_interval);
                if due <= now {
                    searchers.add(&agent, Seat { table, row });
                    due = now + settings.retry_interval;
                }
                next_review = next_review.min(due);
            }
            *agent.review = Alarm::at(next_review);
        }
    }
    searchers.search(&mut tables, &mut land);
}
