//! Choosing a thing in a game's own picture, and showing which is chosen.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_thorp::{ThorpAgent, ThorpNode, ThorpStore};
use egui::{Painter, Pos2, Stroke};
use thorp_core::Thing;

use crate::{Viewer, action::Action, palette::YELLOW};

/// In points: how near a click must be, and the size of the ring round what is selected.
const REACH: f32 = 28.0;
const RING: f32 = 16.0;

type Markers = AnyOf<(&'static ThorpAgent, &'static ThorpNode, &'static ThorpStore)>;

#[derive(SystemParam)]
pub(crate) struct Things<'w, 's> {
    cameras: Query<'w, 's, (&'static Camera, &'static GlobalTransform)>,
    things: Query<'w, 's, (Markers, &'static GlobalTransform)>,
}

impl Things<'_, '_> {
    /// Where each is on the screen, by the first camera that draws.
    fn on_screen(&self) -> impl Iterator<Item = (Thing, Pos2)> {
        let camera =
            self.cameras.iter().filter(|(it, _)| it.is_active).min_by_key(|(it, _)| it.order);
        self.things.iter().filter_map(move |((agent, node, store), place)| {
            let (camera, eye) = camera?;
            let thing = agent
                .map(|it| Thing::from(it.0))
                .or(node.map(|it| it.0.into()))
                .or(store.map(|it| it.0.into()))?;
            Some((
                thing,
                camera.world_to_viewport(eye, place.translation()).ok()?.to_array().into(),
            ))
        })
    }

    /// `pointer` is where that is, if it is over the game.
    pub(super) fn pick_and_mark(
        &self,
        viewer: &mut Viewer,
        painter: &Painter,
        pointer: Option<Pos2>,
    ) {
        if let Some(click) =
            pointer.filter(|_| painter.ctx().input(|it| it.pointer.secondary_pressed()))
        {
            let near = self
                .on_screen()
                .map(|(thing, at)| (thing, at.distance(click)))
                .filter(|&(_, far)| far <= REACH);
            viewer.actions.push(Action::Select(
                near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(thing, _)| thing),
            ));
        }
        if let Some((_, at)) = viewer
            .selection
            .only()
            .and_then(|own| self.on_screen().find(|&(thing, _)| thing == own))
        {
            painter.circle_stroke(at, RING, Stroke::new(2.0, YELLOW));
        }
    }
}
