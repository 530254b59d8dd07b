//! The map: what the mouse does on it, and the scene that shows it.

mod art;
mod atlas;
mod brush;
mod camera;
mod canvas;
mod ground;
mod ground_looks;
mod labels;
mod looks;
mod menu;
mod overlays;
mod painter;
mod routes;
mod scene;
mod sheet;
mod sites;
mod villagers;
mod workplaces;

pub use atlas::Atlas;
pub(crate) use atlas::Sprite;
use brush::Brush;
use camera::{Camera, place, point, settled_area};
use egui::{
    CursorIcon, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType,
};
pub(crate) use ground_looks::ground_looks;
pub use ground_looks::{GroundLook, Surface};
pub(crate) use looks::{BADGES, Look, badges, dress, dress_of};
pub(crate) use overlays::Overlays;
pub(crate) use painter::place_of;
use painter::{Painter, Sight};
pub use scene::Scene;
pub use sheet::{Grounds, Sheet};
pub(crate) use sites::regrowth;
use thorp_core::{Point, Thing};

use crate::{action::Action, panels::Desk, session::Session};

/// A zoom at which villagers are easy to see.
const CLOSE_ZOOM: f32 = 10.0;

/// What is under the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    /// Inside the world, to a tenth of a unit.
    pub(crate) place: [f32; 2],
    pub(crate) thing: Option<Thing>,
}

/// What the tools want from the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Picking {
    Spot,
    Tiles,
}

pub(crate) struct Map {
    pub(crate) overlays: Overlays,
    pub(crate) is_following: bool,
    /// The place under the pointer, which may be outside the world.
    pub(crate) pointed_at: Option<Point>,
    brush: Brush,
    camera: Camera,
    /// What stays fitted to the map's size, until the user moves the camera.
    fitted: Option<Rect>,
    sight: Sight,
    /// Where the open menu was asked for.
    menu_spot: Option<Spot>,
    scene: Scene,
}

impl Map {
    pub(crate) fn new(session: &Session) -> Self {
        Self {
            overlays: Overlays::AT_FIRST,
            is_following: false,
            pointed_at: None,
            brush: Brush::default(),
            camera: Camera::new(),
            fitted: Some(settled_area(&session.branch().world())),
            sight: Sight::default(),
            menu_spot: None,
            scene: Scene::default(),
        }
    }

    pub(crate) fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Where to click for a thing, if it is in sight.
    pub(crate) fn target(&self, thing: Thing) -> Option<Pos2> {
        let &sighting = self.sight.things.iter().find(|(own, _)| *own == thing)?;
        Some(self.sight.target(sighting, &self.camera).0)
            .filter(|&at| self.camera.frame.contains(at))
    }

    pub(crate) fn fit(&mut self, session: &Session) {
        (self.fitted, self.is_following) = (Some(settled_area(&session.branch().world())), false);
    }

    pub(crate) fn zoom_by(&mut self, factor: f32, anchor: Option<Pos2>, session: &Session) {
        let anchor = anchor.filter(|_| !self.is_following).unwrap_or(self.camera.frame.center());
        self.camera.zoom_by(factor, anchor, place(session.branch().world().size()));
        self.fitted = None;
    }

    /// Moves the picture by so many points.
    pub(crate) fn pan_by(&mut self, shift: Vec2, session: &Session) {
        let far_corner = place(session.branch().world().size());
        self.camera.middle =
            (self.camera.middle - shift / self.camera.zoom).clamp(Pos2::ZERO, far_corner);
        (self.fitted, self.is_following) = (None, false);
    }

    pub(crate) fn follow(&mut self) {
        (self.is_following, self.fitted) = (true, None);
        self.camera.zoom = self.camera.zoom.max(CLOSE_ZOOM);
    }

    /// Moves the camera only if the thing cannot be made out where it is.
    pub(crate) fn bring_into_sight(&mut self, thing: Thing, session: &Session) {
        let Some(at) = place_of(session, thing) else { return };
        let is_in_sight = self.camera.frame.shrink(16.0).contains(self.camera.on_screen(at));
        if !self.sight.is_close {
            self.camera.zoom = self.camera.zoom.max(CLOSE_ZOOM);
        }
        if !(is_in_sight && self.sight.is_close) {
            (self.camera.middle, self.fitted) = (at, None);
        }
    }

    /// Takes all the room that is left. While `picking`, a click is for the tools.
    pub(crate) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, picking: Option<Picking>) {
        let (session, is_picking) = (desk.session, picking.is_some());
        let terrain = desk.world().terrain().filter(|_| picking == Some(Picking::Tiles));
        let response =
            ui.allocate_rect(ui.available_rect_before_wrap(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Map"));
        self.camera.frame = response.rect;
        self.steer(ui, &response, desk, terrain.is_some());
        self.sight.look(session, &self.camera);

        let pointer = response.hover_pos().filter(|_| !response.dragged());
        let spot = pointer.or(response.interact_pointer_pos()).map(|at| self.spot_at(at, session));
        let hovered = spot.filter(|_| pointer.is_some()).and_then(|spot| spot.thing);
        self.pointed_at = response.hover_pos().map(|at| point(self.camera.in_world(at)));
        if let Some(terrain) = terrain {
            let painter = ui.painter_at(response.rect);
            let area = self.brush.show(&painter, &response, &self.camera, terrain.grid());
            area.into_iter().for_each(|area| desk.ask(Action::PickArea(area)));
        } else if let Some(spot) = spot.filter(|_| response.clicked()) {
            desk.ask(if is_picking { Action::Pick(spot) } else { Action::Select(spot.thing) });
        }
        if response.double_clicked() && matches!(hovered, Some(Thing::Agent(_))) && !is_picking {
            self.follow();
        }
        if response.secondary_clicked() {
            self.menu_spot = spot;
        }
        if let Some(spot) = self.menu_spot {
            response.context_menu(|ui| menu::show(ui, desk, spot));
        }
        if response.hovered() && (is_picking || hovered.is_some()) {
            let icon = if is_picking { CursorIcon::Crosshair } else { CursorIcon::PointingHand };
            ui.ctx().set_cursor_icon(icon);
        }

        let painter = Painter::new(&mut self.scene, session, self.camera);
        painter.paint(&self.sight, self.overlays, desk.selected, hovered);
        self.write_labels(&ui.painter_at(response.rect), desk, hovered);
    }

    fn steer(&mut self, ui: &Ui, response: &Response, desk: &Desk<'_>, has_brush: bool) {
        let is_brushing = has_brush && response.dragged_by(PointerButton::Primary);
        if !has_brush {
            self.brush = Brush::default();
        }
        if response.drag_delta() != Vec2::ZERO && !is_brushing {
            self.pan_by(response.drag_delta(), desk.session);
        }
        let factor = ui.input(|it| it.zoom_delta() * (it.smooth_scroll_delta.y * 0.004).exp());
        if response.hovered() && factor != 1.0 {
            self.zoom_by(factor, response.hover_pos(), desk.session);
        }
        if let Some(area) = self.fitted {
            self.camera.fit(area);
        }
        let followed = desk.selected.filter(|_| self.is_following);
        if let Some(at) = followed.and_then(|thing| place_of(desk.session, thing)) {
            self.camera.middle = at;
        }
    }

    fn spot_at(&self, pointer: Pos2, session: &Session) -> Spot {
        let far_corner = place(session.branch().world().size());
        // Rounded up, it could be on the next tile.
        let at = (self.camera.in_world(pointer) * 10.0).floor() / 10.0;
        let place = at.clamp(Pos2::ZERO, far_corner).into();
        Spot { place, thing: self.sight.pick(pointer, &self.camera) }
    }
}
