//! What clicks and drags of the left button do on the map, by the tool in hand.

use egui::{
    Color32, CursorIcon, Painter, PointerButton, Pos2, Rect, Response, StrokeKind, Vec2, pos2,
};
use thorp_core::{Thing, terrain::Tile};
use thorp_tools::Instruction;

use super::{
    Map,
    camera::{place, point},
};
use crate::{
    action::Action,
    design::{self, Change, Stamp, Stroke},
    desk::Desk,
    palette::{INK, PAPER, SKY, YELLOW},
    selection::{Object, Selection},
    tool::{Shape, Spot, Tool},
    words,
};

/// More would only be slow to draw.
const MOST_MARKS: usize = 2_000;

/// Its places are in the world, so that the map can be moved meanwhile.
pub(super) enum Drag {
    Box(Pos2),
    Move(Pos2),
    Paint(Vec<Tile>),
}

impl Map {
    pub(super) fn use_tool(
        &mut self,
        painter: &Painter,
        response: &Response,
        desk: &mut Desk<'_>,
        spot: Option<Spot>,
    ) {
        let pressed_at = response
            .ctx
            .input(|input| input.pointer.press_origin())
            .filter(|_| response.drag_started_by(PointerButton::Primary));
        match desk.tool {
            Tool::Select => self.select(painter, response, desk, spot, pressed_at),
            Tool::Stamp(stamp) => {
                let pointer = response.hover_pos().filter(|&at| self.is_in_the_world(at, desk));
                pointer.into_iter().for_each(|at| {
                    _ = painter.circle_stroke(at, 1.5 * self.camera.unit(), (2.0, YELLOW))
                });
                if let Some(spot) = spot.filter(|_| response.clicked() && pointer.is_some()) {
                    desk.ask(match stamp {
                        Stamp::Site(plan) if !desk.session.is_editing() => Action::Give(vec![
                            Instruction::new("build")
                                .text("plan", plan)
                                .value("at", words::place(spot.place)),
                        ]),
                        _ => Action::Change(Change::Stamp(stamp.clone(), spot.place)),
                    });
                }
            }
            Tool::Paint(shape, ground, width) => {
                let stroke = self.paint(painter, response, desk, (*shape, *width), pressed_at);
                stroke.into_iter().for_each(|stroke| {
                    desk.ask(Action::Change(Change::Paint { ground: ground.clone(), stroke }))
                });
            }
        }
        if response.hovered() && *desk.tool != Tool::Select {
            response.ctx.set_cursor_icon(CursorIcon::Crosshair);
        }
        if !response.dragged_by(PointerButton::Primary) {
            self.drag = None;
        }
    }

    fn is_in_the_world(&self, pointer: Pos2, desk: &Desk<'_>) -> bool {
        Rect::from_min_max(Pos2::ZERO, place(desk.world().size()))
            .contains(self.camera.in_world(pointer))
    }

    fn select(
        &mut self,
        painter: &Painter,
        response: &Response,
        desk: &mut Desk<'_>,
        spot: Option<Spot>,
        pressed_at: Option<Pos2>,
    ) {
        let adds = response.ctx.input(|input| input.modifiers.shift);
        let choose = |desk: &mut Desk<'_>, objects: Selection| {
            desk.ask(Action::SelectAll(if adds {
                desk.selection.toggled(&objects)
            } else {
                objects
            }));
        };
        if let Some(spot) = spot.filter(|_| response.clicked()) {
            let group = desk.session.document().filter(|_| response.double_clicked());
            let clicked = Selection::from_iter(spot.object());
            let entry = group.and_then(|document| design::covered_by(&clicked, document).pop());
            choose(desk, entry.map_or(clicked, |entry| entry.list.objects(entry.slots).collect()));
        }
        if let Some(at) = pressed_at {
            // A zone is large, so a drag in one that is not selected is a box.
            let grabbed = self
                .spot_at(at, desk.session)
                .object()
                .filter(|&it| it.thing().is_some() || desk.selection.has(it));
            let grabbed = grabbed.filter(|_| desk.session.is_editing() && !adds);
            if let Some(object) = grabbed.filter(|&object| !desk.selection.has(object)) {
                choose(desk, Selection::from_iter([object]));
            }
            self.drag = Some(if grabbed.is_some() { Drag::Move } else { Drag::Box }(
                self.camera.in_world(at),
            ));
        }

        let Some(pointer) = response.interact_pointer_pos() else { return };
        match self.drag {
            Some(Drag::Box(from)) => {
                let rect = Rect::from_two_pos(self.camera.on_screen(from), pointer);
                painter.rect(rect, 0, SKY.gamma_multiply(0.2), (1.5, PAPER), StrokeKind::Inside);
                if response.drag_stopped() {
                    choose(desk, self.objects_in(rect, desk));
                }
            }
            Some(Drag::Move(from)) => {
                let by = self.camera.in_world(pointer) - from;
                for at in desk
                    .selection
                    .objects()
                    .iter()
                    .take(MOST_MARKS)
                    .filter_map(|&it| desk.session.place_of(it))
                {
                    let (old, new) = (
                        self.camera.on_screen(at.into()),
                        self.camera.on_screen(Pos2::from(at) + by),
                    );
                    painter.line_segment([old, new], (1.0, INK.gamma_multiply(0.5)));
                    painter.circle_stroke(new, 1.5 * self.camera.unit(), (2.0, YELLOW));
                }
                if response.drag_stopped() {
                    desk.ask(Action::Change(Change::Move(by.into())));
                }
            }
            _ => {}
        }
    }

    /// In play a box with agents in it takes only those, since they are whom one commands.
    fn objects_in(&self, rect: Rect, desk: &Desk<'_>) -> Selection {
        let is_in = |&&sighting: &&(Thing, Pos2)| {
            rect.contains(sighting.1) || rect.contains(self.sight.target(sighting, &self.camera).0)
        };
        let things = Selection::of(self.sight.things.iter().filter(is_in).map(|&(thing, _)| thing));
        if !desk.session.is_editing() && things.agents().next().is_some() {
            return Selection::of(things.agents());
        }
        let zones = desk.world().zones().iter().enumerate().filter(|(_, zone)| {
            let size = Vec2::splat(2.0 * zone.radius().to_f32() * self.camera.zoom);
            rect.contains_rect(
                Rect::from_center_size(self.camera.on_screen(place(zone.position())), size)
                    .shrink(size.x / 4.0),
            )
        });
        things.objects().iter().copied().chain(zones.map(|(nth, _)| Object::Zone(nth))).collect()
    }

    /// Shows the tiles that the pointer means, and gives them back when the button is let go.
    fn paint(
        &mut self,
        painter: &Painter,
        response: &Response,
        desk: &Desk<'_>,
        (shape, width): (Shape, u16),
        pressed_at: Option<Pos2>,
    ) -> Option<Stroke> {
        let (grid, camera) = (design::grid_of(&desk.world())?, self.camera);
        let tile_at = |pointer| grid.tile_at(point(camera.in_world(pointer)));
        if let Some(at) = pressed_at {
            self.drag = Some(Drag::Paint(vec![tile_at(at)]));
        }
        let pointer = response.interact_pointer_pos().or(response.hover_pos())?;
        let here = tile_at(pointer);
        // A drag may end beyond the edge of the world, but a click there means nothing.
        let is_inside = self.is_in_the_world(pointer, desk);
        let path = match &mut self.drag {
            Some(Drag::Paint(path)) => {
                path.extend(Some(here).filter(|here| path.last() != Some(here)));
                path.clone()
            }
            _ if is_inside => vec![here],
            _ => return None,
        };
        let stroke = match shape {
            Shape::Brush => Stroke::Path(path, width),
            Shape::Line => Stroke::Path(vec![path[0], here], width),
            Shape::Rectangle => Stroke::Rectangle(path[0], here),
            Shape::Fill => Stroke::Fill(here),
        };
        let shown = if shape == Shape::Fill { &Stroke::Rectangle(here, here) } else { &stroke };
        let corner = |column: u16, row: u16| {
            camera.on_screen(pos2(column.into(), row.into()) * f32::from(grid.tile_side()))
        };
        for (row, columns) in shown.spans(&desk.world()) {
            let rect = Rect::from_min_max(corner(columns.start, row), corner(columns.end, row + 1));
            painter.rect_filled(rect, 0, Color32::from_white_alpha(130));
        }
        (response.clicked() || self.drag.is_some() && response.drag_stopped()).then_some(stroke)
    }
}
