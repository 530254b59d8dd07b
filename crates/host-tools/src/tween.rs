//! Where to draw agents between two ticks.

use thorp_core::{Agent, AgentId, Point, Tick, View};

/// A longer move in one tick is a teleport, and is not shown as a walk.
const LONGEST_STRIDE: f32 = 12.0;
/// More ticks in one frame are a jump.
const MOST_TICKS: u64 = 8;

/// Smooths the moves of agents over the frames of a tick. The picture is up to one tick behind the world.
#[derive(Clone, Debug, Default)]
pub struct Tween {
    tick: Option<Tick>,
    /// By slot, where each agent was at that tick, and at the one that was shown before it.
    now: Vec<(AgentId, Point)>,
    before: Vec<(AgentId, Point)>,
    /// How many ticks lie between the two.
    ticks: f32,
    fraction: f32,
}

impl Tween {
    /// Takes note of the world that this frame shows, and of the part of the next tick's time that has
    /// passed, from 0 to 1. With 1 the world is shown as it stands. A jump in time is not smoothed.
    pub fn observe(&mut self, world: &View<'_>, fraction: f32) {
        let last = self.tick.replace(world.tick());
        let ticks = last.map_or(u64::MAX, |last| world.tick().0.wrapping_sub(last.0));
        if ticks == 0 {
            // In a stall the clock goes round again, and nobody must walk back.
            self.fraction = self.fraction.max(fraction);
            return;
        }
        std::mem::swap(&mut self.now, &mut self.before);
        if ticks > MOST_TICKS {
            self.before.clear();
        }
        let place = |slot| match world.agent_in(slot) {
            Some(agent) => (agent.id(), agent.position()),
            None => (AgentId::DANGLING, Point::ZERO),
        };
        self.now.clear();
        self.now.extend((0..world.agent_slots()).map(place));
        (self.ticks, self.fraction) = (ticks as f32, fraction);
    }

    /// The part of a tick by which the picture is behind the world.
    #[doc(hidden)]
    pub fn lag(&self) -> f32 {
        1.0 - self.fraction
    }

    /// Where to draw an agent of the world that it has observed.
    #[inline]
    pub fn place(&self, agent: &Agent<'_>) -> [f32; 2] {
        let floats = |at: Point| [at.x.to_f32(), at.y.to_f32()];
        let (id, [x, y]) = (agent.id(), floats(agent.position()));
        let before = self.before.get(id.slot() as usize).filter(|&&(own, _)| own == id);
        let Some([from_x, from_y]) = before.map(|&(_, at)| floats(at)) else { return [x, y] };
        let [across, down] = [x - from_x, y - from_y].map(|side| side / self.ticks);
        let lag = if across.abs() + down.abs() < LONGEST_STRIDE { self.lag() } else { 0.0 };
        [x - across * lag, y - down * lag]
    }
}
