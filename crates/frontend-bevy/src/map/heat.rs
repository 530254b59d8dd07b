//! From afar, where the agents work, go hungry or walk.

use egui::{Color32, Pos2, Vec2};
use serde::{Deserialize, Serialize};
use thorp_core::{Activity, Agent, Thing};

use super::{
    Painter,
    atlas::Sprite,
    painter::Sight,
    scene::{Pose, Tint},
};
use crate::palette::{INK, VERMILION, YELLOW, hex};

/// The least side of a cell, in points. Cells lie still in the world, and halve as the map is zoomed.
const LEAST_CELL: f32 = 12.0;
/// From a little to the most. It grows darker throughout, so it can be read without colour.
const RAMP: [Color32; 3] = [YELLOW, VERMILION, hex(0x5c0a2e)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Heat {
    Work,
    Hunger,
    Traffic,
}

impl Heat {
    fn of(self, agent: &Agent<'_>) -> f32 {
        match self {
            Self::Work => (agent.activity() == Some(Activity::Working)).into(),
            Self::Traffic => (agent.activity() == Some(Activity::Walking)).into(),
            Self::Hunger if agent.is_starving() || !agent.is_alive() => 1.0,
            Self::Hunger => 0.5 * f32::from(agent.is_hungry()),
        }
    }
}

pub(crate) fn on_ramp(share: f32) -> Color32 {
    let [low, middle, high] = RAMP;
    if share < 0.5 {
        low.lerp_to_gamma(middle, 2.0 * share)
    } else {
        middle.lerp_to_gamma(high, 2.0 * share - 1.0)
    }
}

impl Painter<'_> {
    /// Hunger is the share of those who are there. The others are counts, against the highest in sight.
    pub(super) fn heat_map(&mut self, sight: &Sight, heat: Heat) {
        let side = (LEAST_CELL / self.camera.zoom).log2().ceil().exp2();
        let corner = self.camera.on_screen((self.camera.shown().min / side).floor() * side);
        let side = side * self.camera.zoom;
        let [columns, rows] =
            <[f32; 2]>::from(self.camera.frame.size() / side).map(|it| it.max(0.0) as usize + 2);
        let mut cells = vec![(0.0, 0.0); columns * rows];
        for &(thing, at) in sight.things.iter().filter(|&&(_, at)| self.camera.frame.contains(at)) {
            let Thing::Agent(id) = thing else { continue };
            let Vec2 { x, y } = (at - corner) / side;
            if let Some((agent, (count, sum))) =
                self.world.agent(id).zip(cells.get_mut(y as usize * columns + x as usize))
            {
                (*count, *sum) = (*count + 1.0, *sum + heat.of(&agent));
            }
        }
        let most = cells.iter().map(|&(_, sum)| sum).fold(3.0, f32::max);
        let middle = |nth: usize| -> Pos2 {
            corner
                + (Vec2::new((nth % columns) as f32, (nth / columns) as f32) + Vec2::splat(0.5))
                    * side
        };
        let mut warm =
            Vec::from_iter(cells.iter().enumerate().filter(|(_, cell)| cell.0 > 0.0).map(
                |(nth, &(count, sum))| {
                    (sum / if heat == Heat::Hunger { count } else { most }, middle(nth))
                },
            ));
        warm.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (share, at) in warm {
            let tint = if share > 0.0 {
                Tint::from(on_ramp(share)).faded(0.55 + 0.45 * share)
            } else {
                Tint::from(INK).faded(0.15)
            };
            self.scene.sprite(Sprite::Blur, Pose::around(at, 2.4 * side), tint);
        }
    }
}
