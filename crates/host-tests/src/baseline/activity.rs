//! What each agent does by itself in a tick: it sets out, moves, spends energy and arrives.
//!
//! That is most of the work, and no agent's touches another's. So it is what threads can share.

use bevy_ecs::prelude::*;
use bevy_tasks::ComputeTaskPool;

use super::{
    Clock,
    agents::{Agent, DENSE, Living, Parts, Table},
    alarm::Ringing,
    body::{Metabolism, die},
    settings::Settings,
};

/// So many agents stay in the processor's cache from the first pass over them to the last.
const BATCH: usize = 2_048;
/// With several each, threads that start late or run slowly hold the others up less.
const BATCHES_FOR_EACH_THREAD: usize = 4;

/// Gives whether any ran out of energy.
fn act(mut agents: Table, settings: &Settings, now: u32) -> bool {
    let (metabolism, mut is_any_exhausted) = (Metabolism::at(now, settings), false);
    let mut ringing = Ringing::with_capacity(BATCH);
    while let Some(mut batch) = agents.take(BATCH) {
        for &row in ringing.find(batch.departure, now, |row| batch.prefetch(row)) {
            batch.row(row).stroll(settings, now);
        }
        let arrivals = ringing.find(batch.arrival, now, |row| batch.prefetch(row));
        for (position, velocity) in batch.position.iter_mut().zip(&*batch.velocity) {
            position.advance(velocity, now);
        }
        is_any_exhausted |= metabolism.spend_all(batch.energy, batch.motion);
        for &row in arrivals {
            batch.row(row).end_leg(settings, now);
        }
    }
    is_any_exhausted
}

/// Runs `act` on each table, and has those die whom it exhausts.
fn by_table(
    mut agents: Living<(Entity, Parts)>,
    mut commands: Commands,
    act: impl Fn(Table) -> bool,
) {
    let tables = agents.contiguous_iter_mut().expect(DENSE);
    if tables.fold(false, |is_any_exhausted, (_, parts)| is_any_exhausted | act(Table::of(parts))) {
        for (entity, mut parts) in &mut agents {
            if Agent::of(&mut parts).energy.0 == 0 {
                commands.entity(entity).queue(die);
            }
        }
    }
}

pub(super) fn on_one_thread(
    agents: Living<(Entity, Parts)>,
    settings: Res<Settings>,
    clock: Res<Clock>,
    commands: Commands,
) {
    by_table(agents, commands, |table| act(table, &settings, clock.0));
}

pub(super) fn in_parallel_slices(
    agents: Living<(Entity, Parts)>,
    settings: Res<Settings>,
    clock: Res<Clock>,
    commands: Commands,
) {
    let (settings, now, pool) = (&*settings, clock.0, ComputeTaskPool::get());
    by_table(agents, commands, |mut table| {
        let rows = table.walk.len().div_ceil(pool.thread_num() * BATCHES_FOR_EACH_THREAD);
        let exhausted = pool.scope(|scope| {
            while let Some(slice) = table.take(rows) {
                scope.spawn(async move { act(slice, settings, now) });
            }
        });
        exhausted.contains(&true)
    });
}

pub(super) fn by_par_iter(
    mut agents: Living<(Entity, Parts)>,
    settings: Res<Settings>,
    clock: Res<Clock>,
    commands: ParallelCommands,
) {
    let (settings, now) = (&*settings, clock.0);
    let (metabolism, commands) = (Metabolism::at(now, settings), &commands);
    agents.par_iter_mut().for_each(move |(entity, mut parts)| {
        let mut agent = Agent::of(&mut parts);
        if agent.departure.rings(now) {
            agent.stroll(settings, now);
        }
        agent.position.advance(agent.velocity, now);
        if metabolism.spend(agent.energy, *agent.motion) {
            commands.command_scope(move |mut commands| _ = commands.entity(entity).queue(die));
        }
        if agent.arrival.rings(now) {
            agent.end_leg(settings, now);
        }
    });
}
