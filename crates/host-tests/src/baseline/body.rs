//! Metabolism, rest, regeneration, starving and death.

use bevy_ecs::prelude::*;

use super::{
    Clock,
    agents::{DENSE, Living, column},
    alarm::Alarm,
    needs::{Needs, Review},
    numbers::{only_if, paid},
    plants::Plant,
    settings::{Regeneration, Settings},
    walking::{Errand, Motion, Walk},
};

#[derive(Component)]
pub(super) struct Energy(pub(super) i32);

#[derive(Component)]
pub(super) struct Health(pub(super) i32);

#[derive(Component)]
pub(super) struct Stamina(pub(super) i32);

#[derive(Component)]
pub(super) struct Satiation(pub(super) i32);

/// The tick from which passive health comes back.
#[derive(Component, Default)]
pub(super) struct SafeFrom(u32);

#[derive(Component)]
pub(super) struct Dead;

pub(super) fn die(mut agent: EntityWorldMut) {
    agent.insert(Dead);
    if let Some(Errand::Forage { node, .. }) = agent.get::<Walk>().map(|walk| walk.errand) {
        agent.world_scope(|world| world.get_mut::<Plant>(node).expect("nodes stay").held -= 1);
    }
}

/// What one tick costs and gives in energy.
#[derive(Clone, Copy)]
pub(super) struct Metabolism {
    /// By [`Motion`].
    costs: [i32; 3],
    rest: i32,
    max: i32,
}

impl Metabolism {
    pub(super) fn at(now: u32, settings: &Settings) -> Self {
        let in_tick = |rate| paid(rate, 1, now);
        Self {
            costs: [settings.idle_cost, settings.walking_cost, settings.resting_cost].map(in_tick),
            rest: in_tick(settings.rest),
            max: settings.energy.max,
        }
    }

    /// Gives whether the energy ran out.
    pub(super) fn spend(&self, energy: &mut Energy, motion: Motion) -> bool {
        let left = energy.0 - self.costs[motion as usize];
        let gain = only_if(motion == Motion::Resting, self.rest);
        energy.0 = if left > 0 { (left + gain).min(self.max) } else { 0 };
        left <= 0
    }

    /// The same for many. Far from empty and from full it is a sum, which the compiler vectorises.
    /// If one was not, the sums are taken back.
    pub(super) fn spend_all(&self, energies: &mut [Energy], motions: &[Motion]) -> bool {
        let ([idle, walking, resting], least) = (self.costs, self.rest + 1);
        let change = |motion: Motion| {
            only_if(motion == Motion::Walking, idle - walking)
                + only_if(motion == Motion::Resting, idle - resting + self.rest)
                - idle
        };
        let mut margins = 0;
        for (energy, &motion) in energies.iter_mut().zip(motions) {
            energy.0 += change(motion);
            margins |= (energy.0 - least) | (self.max - energy.0);
        }
        margins < 0
            && energies.iter_mut().zip(motions).fold(false, |has_any_run_out, (energy, &motion)| {
                energy.0 -= change(motion);
                has_any_run_out | self.spend(energy, motion)
            })
    }
}

pub(super) fn is_pass_due(settings: Res<Settings>, clock: Res<Clock>) -> bool {
    clock.0.is_multiple_of(settings.regen_interval)
}

type Regenerating<'a> = (
    (Entity, &'a mut Health, &'a mut Stamina, &'a mut Satiation),
    (&'a mut SafeFrom, &'a mut Needs, &'a mut Alarm<Review>),
);

/// One meter at a time, so that the compiler vectorises each loop.
pub(super) fn regenerate(
    mut agents: Living<Regenerating>,
    settings: Res<Settings>,
    clock: Res<Clock>,
    mut commands: Commands,
) {
    let (settings, now) = (&*settings, clock.0);
    let in_pass = |rate| paid(rate, settings.regen_interval, now);
    let both = |meter: &Regeneration| in_pass(meter.active + meter.passive);
    let (active_health, all_health) = (in_pass(settings.health.active), both(&settings.health));
    let (more_stamina, more_satiation) =
        (both(&settings.stamina), in_pass(settings.satiation_rate));
    let damage = in_pass(settings.starving_damage);

    for ((entities, healths, staminas, satiations), (safe_from, needs, reviews)) in
        agents.contiguous_iter_mut().expect(DENSE)
    {
        let (healths, satiations) = (column(healths), column(satiations));
        let (safe_from, needs, reviews) = (column(safe_from), column(needs), column(reviews));
        for stamina in column(staminas) {
            stamina.0 = (stamina.0 + more_stamina).min(settings.stamina.max);
        }
        for ((health, satiation), from) in healths.iter_mut().zip(&*satiations).zip(&*safe_from) {
            let is_safe = (satiation.0 > 0) & (now >= from.0);
            let more = active_health + only_if(is_safe, all_health - active_health);
            health.0 = (health.0 + more).min(settings.health.max);
        }
        // As with energy, it is a mere sum unless someone is close to empty or to full.
        let (least, mut margins) = (more_satiation.max(0) + 1, 0);
        for satiation in &mut *satiations {
            satiation.0 += more_satiation;
            margins |= (satiation.0 - least) | (settings.satiation.max - satiation.0);
        }
        if margins >= 0 {
            continue;
        }
        for (row, Satiation(level)) in satiations.iter_mut().enumerate() {
            let was_starving = *level == more_satiation;
            *level = (*level).clamp(0, settings.satiation.max);
            if was_starving != (*level == 0) {
                reviews[row] = Alarm::at(now + 1);
            }
            if *level > 0 {
                continue;
            }
            if !was_starving {
                needs[row].last_search = None;
            }
            if damage > 0 {
                healths[row].0 = (healths[row].0 - damage).max(0);
                safe_from[row].0 = now + settings.passive_health_delay;
            }
            if healths[row].0 == 0 {
                commands.entity(entities[row]).queue(die);
            }
        }
    }
}
