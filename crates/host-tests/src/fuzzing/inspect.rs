//! Reading all that a world shows.

use std::hash::{DefaultHasher, Hash, Hasher};

use thorp_core::{Agent, ItemId, Meter, NodeId, Part, Rate, RuleKey, Stat, View, WorldKey};

/// Calls every reader and every explanation, and gives a digest of the answers. Worlds with the
/// same state give the same digest, within one build of the tests.
pub fn read_everything(view: View<'_>) -> u64 {
    let mut digest = DefaultHasher::new();
    let mut note = |answer: &dyn std::fmt::Debug| format!("{answer:?}").hash(&mut digest);
    note(&(view.tick(), view.start_tick(), view.tick_rate(), view.seed(), view.size()));
    note(&(view.policy(), view.limits(), view.capacity_needed(), view.snapshot_len()));
    note(&(view.rules(), view.items().len(), view.buffs().len(), view.kinds().len()));
    note(&(view.jobs().len(), view.zones(), view.agent_slots()));
    WorldKey::ALL.iter().for_each(|&key| note(&view.rule(RuleKey::World(key))));
    ItemId::first(view.items().len() + 1).for_each(|item| note(&view.ledger(item)));
    for node in view.nodes() {
        note(&(node.id(), node.item(), node.position(), node.amount(), node.max(), node.word()));
        note(&(node.priority(), node.spec(), node.next_unit_in(), node.last_change()));
        note(&(node.reserved(), node.held(), node.free(), node.workers(), node.claims()));
    }
    for store in view.stores() {
        note(&(store.id(), store.position(), store.faction(), store.claims(), store.last_change()));
        store.stocks().for_each(|stock| note(&stock));
    }
    view.agents().for_each(|agent| read_agent(&agent, &mut note));
    read_terrain(view, &mut note);
    read_economy(view, &mut note);
    digest.finish()
}

/// Regions are left out, since they are only for comparing within one world.
fn read_terrain(view: View<'_>, note: &mut impl FnMut(&dyn std::fmt::Debug)) {
    let Some(terrain) = view.terrain() else { return };
    note(&(terrain.grid(), terrain.digest(), Vec::from_iter(terrain.grounds())));
    for (agent, node) in view.agents().zip(view.nodes().chain(view.nodes())) {
        let (from, entrance) = (agent.position(), terrain.entrance(node.position()));
        let time = entrance.map(|to| terrain.walking_time(from, to, Rate::ratio(1, 64)));
        note(&(terrain.ground_at(from), entrance, time));
    }
}

fn read_economy(view: View<'_>, note: &mut impl FnMut(&dyn std::fmt::Debug)) {
    let Some(economy) = view.economy() else { return };
    let items = || ItemId::first(view.items().len() + 1);
    for (item, agent) in items().zip(view.agents()) {
        note(&(economy.made(item), economy.used(item)));
        note(&(economy.target(item, agent.faction()), economy.holding(item, agent.faction())));
    }
    for place in crate::economy::places(view) {
        note(&(place.plan(), place.batch(), place.progress(), place.footprint(), place.settings()));
        note(&(
            place.priority(),
            place.most_workers(),
            place.crew(),
            place.at_work(),
            place.standstill(),
        ));
        place.recipes().for_each(|recipe| note(&place.standstill_of(recipe)));
        items().for_each(|item| note(&(place.want(item), place.outgoing(item), place.takes(item))));
    }
    for agent in view.agents() {
        note(&(agent.jobs(), agent.haul()));
    }
    // A prudent agent may plan for every node, so in a large world only some are asked.
    for agent in view.agents().step_by(1 + view.nodes().count() / 50) {
        note(&Vec::from_iter(agent.job_reasons()));
    }
}

fn read_agent(agent: &Agent<'_>, note: &mut impl FnMut(&dyn std::fmt::Debug)) {
    note(&(agent.id(), agent.kind(), agent.faction(), agent.word(), agent.death()));
    note(&(agent.is_alive(), agent.is_active(), agent.is_asleep(), agent.is_recovering()));
    note(&(agent.is_hungry(), agent.is_starving(), agent.combat_left(), agent.position()));
    note(&(agent.home(), agent.destination(), agent.motion(), agent.order(), agent.node()));
    note(&(agent.store(), agent.load(), agent.job(), agent.priority(), agent.is_available()));
    note(&(agent.is_reserved(), agent.phase(), agent.ticket(), agent.activity()));
    note(&agent.reason().to_string());
    note(&agent.why_no_meal().map(|why| why.to_string()));
    agent.route().for_each(|bend| note(&bend));
    Part::ALL.iter().for_each(|&part| note(&agent.has(part)));
    for &meter in Meter::ALL {
        note(&(
            agent.meter(meter),
            agent.max(meter),
            agent.thresholds(meter),
            agent.passive_in(meter),
        ));
    }
    Stat::ALL.iter().for_each(|&stat| note(&(agent.stat(stat), agent.base_stat(stat))));
    agent.buffs().for_each(|buff| note(&buff));
    agent.buff_sources(|buff, source| note(&(buff, source)));
    agent.pockets().for_each(|pocket| note(&pocket));
    agent.equipped().for_each(|item| note(&item));
    note(&agent.can_harvest(NodeId::DANGLING));
    // The first few are enough, and a large world would take long.
    for (node, verdict) in agent.node_verdicts().take(12) {
        note(&(verdict, agent.can_harvest(node)));
    }
}
