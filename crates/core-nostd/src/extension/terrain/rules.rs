//! Where terrain joins the core.

use super::{Command, Grid, Invariant, Key, dim, paint::NO_TERRAIN, routing::Stage};
use crate::{
    Issuer, Reason, Refusal, Setup, Thing, Value, Violation,
    extension::Behaviour,
    state::{Shared, Sim, State},
};

pub(super) struct TerrainRules;

impl Behaviour for TerrainRules {
    type Command = Command;
    type Key = Key;

    fn start(sim: &mut Sim<'_>, setup: &Setup) {
        let grid = setup.tile_side.and_then(|side| Grid::new(setup.size, side));
        if let Some((columns, grid)) = sim.terrain_mut().zip(grid) {
            columns.edit_map().start(grid);
        }
    }

    fn derive(sim: &mut Sim<'_>) -> Result<(), Violation> {
        let (size, chunks) = (sim.header.size, sim.header.shape().len(dim::CHUNKS, dim::ONE));
        let Some(columns) = sim.terrain_mut() else { return Ok(()) };
        columns.waiting[0] =
            columns.route.iter().filter(|route| route.stage == Stage::Waiting).count() as u32;
        columns.edit_map().load(size, chunks).ok_or(Violation::in_extension(Invariant::Map, None))
    }

    fn begin_tick(sim: &mut Sim<'_>) {
        sim.plan_waiting_routes();
    }

    fn obey(sim: &mut Sim<'_>, _: Issuer, command: Command) -> Result<Option<Thing>, Refusal> {
        let Command::Paint { ground, area } = command;
        sim.paint(ground, area).map(|()| None)
    }

    fn rule(state: &State<Shared<'_>>, key: Key) -> Result<Value, Refusal> {
        Ok(state.terrain().ok_or(NO_TERRAIN)?.rules[0].get(key))
    }

    fn set_rule(sim: &mut Sim<'_>, key: Key, value: Value) -> Result<(), Refusal> {
        Ok(sim.terrain_mut().ok_or(NO_TERRAIN)?.rules[0].set(key, value)?)
    }

    fn check(state: &State<Shared<'_>>) -> Result<(), Violation> {
        state.check_terrain()
    }

    fn explain(state: &State<Shared<'_>>, agent: usize, reason: Reason) -> Reason {
        state.hindrance(agent, reason).map_or(reason, Reason::from)
    }
}
