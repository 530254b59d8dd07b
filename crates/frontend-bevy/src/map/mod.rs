//! The map: what the mouse does on it, and the scene that shows it.

mod art;
mod atlas;
mod brush;
mod camera;
mod canvas;
mod gestures;
mod ground;
mod ground_looks;
mod heat;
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
use gestures::Drag;
pub(crate) use ground_looks::ground_looks;
pub use ground_looks::{GroundLook, Surface};
pub(crate) use heat::{Heat, on_ramp};
pub(crate) use looks::{BADGES, Look, badges, dress, dress_of};
pub(crate) use overlays::Overlays;
use painter::{Painter, Sight};
pub use scene::Scene;
pub use sheet::{Grounds, Sheet};
pub(crate) use sites::regrowth;
use thorp_core::{Point, Thing};

use crate::{
    action::Action,
    desk::Desk,
    orders,
    selection::{Object, Selection},
    session::Session,
    tool::{Picking, Spot, Tool},
};

/// A zoom at which villagers are easy to see.
const CLOSE_ZOOM: f32 = 10.0;

pub(crate) struct Map {
    pub(crate) overlays: Overlays,
    pub(crate) is_following: bool,
    /// The place under the pointer, which may be outside the world.
    pub(crate) pointed_at: Option<Point>,
    brush: Brush,
    drag: Option<Drag>,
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
            overlays: Overlays::default(),
            is_following: false,
            pointed_at: None,
            brush: Brush::default(),
            drag: None,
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

    /// Where a place of the world is on the screen.
    pub(crate) fn on_screen(&self, at: [f32; 2]) -> Pos2 {
        self.camera.on_screen(at.into())
    }

    /// Whether things are too small or too many to be drawn as figures.
    pub(crate) fn is_far(&self) -> bool {
        !self.sight.is_close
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

    /// Moves the camera only if they cannot be made out where they are.
    pub(crate) fn bring_into_sight(&mut self, selection: &Selection, session: &Session) {
        let places = Vec::from_iter(
            selection.objects().iter().filter_map(|&it| session.place_of(it)).map(Pos2::from),
        );
        let area = Rect::from_points(&places);
        let is_in_sight = [area.min, area.max]
            .iter()
            .all(|&at| self.camera.frame.shrink(16.0).contains(self.camera.on_screen(at)));
        if places.is_empty() || is_in_sight && self.sight.is_close {
            return;
        }
        let wanted =
            if self.sight.is_close { self.camera.zoom } else { self.camera.zoom.max(CLOSE_ZOOM) };
        let fitting = ((self.camera.frame.size() - Vec2::splat(80.0)) / area.size()).min_elem();
        self.camera.zoom = if fitting > 0.0 { wanted.min(fitting) } else { wanted };
        (self.camera.middle, self.fitted) = (area.center(), None);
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
        let painter = ui.painter_at(response.rect);
        if let Some(terrain) = terrain {
            let area = self.brush.show(&painter, &response, &self.camera, terrain.grid());
            area.into_iter().for_each(|area| desk.ask(Action::PickArea(area)));
        } else if !is_picking {
            self.use_tool(&painter, &response, desk, spot);
        } else if let Some(spot) = spot.filter(|_| response.clicked()) {
            desk.ask(Action::Pick(spot));
        }
        if response.double_clicked()
            && matches!(hovered, Some(Thing::Agent(_)))
            && !is_picking
            && !session.is_editing()
        {
            self.follow();
        }
        if let Some(spot) = spot.filter(|_| response.secondary_clicked()) {
            self.menu_spot = right_click(desk, spot, ui.input(|input| input.modifiers.shift));
        }
        if let Some(spot) = self.menu_spot {
            response.context_menu(|ui| menu::show(ui, desk, spot));
        }
        if response.hovered() && (is_picking || hovered.is_some() && *desk.tool == Tool::Select) {
            let icon = if is_picking { CursorIcon::Crosshair } else { CursorIcon::PointingHand };
            ui.ctx().set_cursor_icon(icon);
        }

        let painter = Painter::new(&mut self.scene, session, self.camera);
        painter.paint(&self.sight, self.overlays, desk.selection, hovered);
        self.write_labels(&ui.painter_at(response.rect), desk, hovered);
    }

    fn steer(&mut self, ui: &Ui, response: &Response, desk: &Desk<'_>, has_brush: bool) {
        if !has_brush {
            self.brush = Brush::default();
        }
        if response.drag_delta() != Vec2::ZERO && !response.dragged_by(PointerButton::Primary) {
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
        if let Some(at) = followed.and_then(|thing| desk.session.place_of(Object::Thing(thing))) {
            self.camera.middle = at.into();
        }
    }

    fn spot_at(&self, pointer: Pos2, session: &Session) -> Spot {
        let far_corner = place(session.branch().world().size());
        // Rounded up, it could be on the next tile.
        let at = (self.camera.in_world(pointer) * 10.0).floor() / 10.0;
        let zones = session.branch().world().zones().iter().enumerate();
        let zone = zones
            .filter(|(_, zone)| place(zone.position()).distance(at) <= zone.radius().to_f32())
            .min_by_key(|(_, zone)| zone.radius());
        let place = at.clamp(Pos2::ZERO, far_corner).into();
        Spot {
            place,
            thing: self.sight.pick(pointer, &self.camera),
            zone: zone.map(|(nth, _)| nth),
        }
    }
}

/// It puts a tool down, or gives the selected agents their plain order. Else it gives the spot for a menu.
fn right_click(desk: &mut Desk<'_>, spot: Spot, wants_menu: bool) -> Option<Spot> {
    if *desk.tool != Tool::Select || desk.session.is_editing() {
        desk.ask(Action::TakeTool(Tool::Select));
        return None;
    }
    let orders =
        orders::plain_orders(&orders::living(desk.selection, &desk.world()), spot, desk.run());
    if wants_menu || orders.is_empty() {
        return Some(spot);
    }
    desk.ask(Action::Give(orders));
    None
}
