//! Metabolism, rest, regeneration, starving and death.

use bevy_ecs::prelude::*;

use super::{
    Clock,
    needs::{Errand, Plant, Search},
    numbers::paid,
    settings::{Regeneration, Settings},
    walking::Motion,
};

#[derive(Component)]
pub(super) struct Energy(pub(super) i32);

#[derive(Component)]
pub(super) struct Vitals {
    pub(super) health: i32,
    pub(super) stamina: i32,
    pub(super) satiation: i32,
    pub(super) health_fell: Option<u32>,
}

#[derive(Component)]
pub(super) struct Dead;

fn die(mut agent: EntityWorldMut) {
    agent.insert(Dead);
    if let Some(&Errand::Forage { node, .. }) = agent.get() {
        agent.world_scope(|world| world.get_mut::<Plant>(node).expect("nodes stay").held -= 1);
    }
}

pub(super) fn metabolise(
    mut agents: Query<(Entity, &mut Energy, &Motion), Without<Dead>>,
    settings: Res<Settings>,
    clock: Res<Clock>,
    mut commands: Commands,
) {
    let in_tick = |rate| paid(rate, 1, clock.0);
    let costs = [settings.idle_cost, settings.walking_cost, settings.resting_cost].map(in_tick);
    let (gains, max) = ([0, 0, in_tick(settings.rest)], settings.energy.max);
    for (entities, mut energies, motions) in
        agents.contiguous_iter_mut().expect("they are in tables")
    {
        let energies = energies.bypass_change_detection();
        for ((&agent, energy), &motion) in entities.iter().zip(energies).zip(motions) {
            let left = energy.0 - costs[motion as usize];
            if left > 0 {
                energy.0 = (left + gains[motion as usize]).min(max);
            } else {
                energy.0 = 0;
                commands.entity(agent).queue(die);
            }
        }
    }
}

pub(super) fn is_pass_due(settings: Res<Settings>, clock: Res<Clock>) -> bool {
    clock.0.is_multiple_of(settings.regen_interval)
}

pub(super) fn regenerate(
    mut agents: Query<(Entity, &mut Vitals, &mut Search), Without<Dead>>,
    settings: Res<Settings>,
    clock: Res<Clock>,
    mut commands: Commands,
) {
    let (settings, now) = (&*settings, clock.0);
    let in_pass = |rate| paid(rate, settings.regen_interval, now);
    let both = |meter: &Regeneration| in_pass(meter.active + meter.passive);
    let (active_health, all_health) = (in_pass(settings.health.active), both(&settings.health));
    let (stamina, satiation) = (both(&settings.stamina), in_pass(settings.satiation_rate));
    let damage = in_pass(settings.starving_damage);

    agents.iter_mut().for_each(|(agent, vitals, mut search)| {
        let vitals = vitals.into_inner();
        let was_starving = vitals.satiation == 0;
        let is_safe = !was_starving
            && vitals.health_fell.is_none_or(|fell| now - fell >= settings.passive_health_delay);
        let health = if is_safe { all_health } else { active_health };
        vitals.health = (vitals.health + health).min(settings.health.max);
        vitals.stamina = (vitals.stamina + stamina).min(settings.stamina.max);
        vitals.satiation = (vitals.satiation + satiation).max(0).min(settings.satiation.max);
        if vitals.satiation > 0 {
            return;
        }
        if !was_starving {
            search.last = None;
        }
        if damage > 0 {
            (vitals.health, vitals.health_fell) = ((vitals.health - damage).max(0), Some(now));
        }
        if vitals.health == 0 {
            commands.entity(agent).queue(die);
        }
    });
}
