//! Items and recipes from left to right, with what flows between them in a minute.

use egui::{
    Align2, Color32, FontId, Image, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetType,
    epaint::CubicBezierShape, pos2, vec2,
};
use thorp_core::{
    ItemId, View,
    economy::{Recipe, RecipeId},
};
use thorp_tools::analysis::Cause;

use super::places_of;
use crate::{
    action::Action,
    desk::Desk,
    map::{Look, Sprite},
    palette::{ALARM, GREEN, GREY, INK, PANEL, PAPER, WELL, YELLOW, hex},
    panels::widgets::named,
    selection::Selection,
    session::{Balance, Outlook},
    words,
};

const BOX: Vec2 = vec2(132.0, 40.0);
/// The least and the most room between two boxes.
const GAPS: [Vec2; 2] = [vec2(46.0, 9.0), vec2(130.0, 44.0)];
/// Supply that meets less of the demand than this is short.
const ENOUGH: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Vertex {
    Item(ItemId),
    Recipe(RecipeId),
}

/// From one vertex to another, by their places, with the units of a batch.
type Edge = (usize, usize, u32);

fn graph_of(items: usize, recipes: &[Recipe]) -> (Vec<Vertex>, Vec<Edge>) {
    let vertices = ItemId::first(items)
        .map(Vertex::Item)
        .chain(RecipeId::first(recipes.len()).map(Vertex::Recipe));
    let edges = (items..).zip(recipes).flat_map(|(own, recipe)| {
        let inputs = recipe.inputs().iter().map(move |(item, units)| (item.index(), own, units));
        inputs.chain(recipe.outputs().iter().map(move |(item, units)| (own, item.index(), units)))
    });
    (vertices.collect(), edges.collect())
}

/// The column and the row of each vertex. It stands right of all that feed it, but for where a loop is broken. A
/// chain keeps its row as far as it can, and the longest chains are at the top.
fn lay_out(count: usize, edges: &[Edge]) -> Vec<[usize; 2]> {
    let feeders =
        |vertex: usize| edges.iter().filter(move |edge| edge.1 == vertex).map(|edge| edge.0);
    let (mut columns, mut order): (Vec<Option<usize>>, _) = (vec![None; count], Vec::new());
    while let Some(first) = columns.iter().position(Option::is_none) {
        let is_ready = |&vertex: &usize| {
            columns[vertex].is_none() && feeders(vertex).all(|feeder| columns[feeder].is_some())
        };
        let vertex = (first..count).find(is_ready).unwrap_or(first);
        columns[vertex] = Some(
            feeders(vertex).filter_map(|feeder| Some(columns[feeder]? + 1)).max().unwrap_or(0),
        );
        order.push(vertex);
    }
    let mut lengths = vec![0; count];
    for &vertex in order.iter().rev() {
        lengths[vertex] = edges
            .iter()
            .filter(|edge| edge.0 == vertex)
            .map(|edge| lengths[edge.1] + 1)
            .max()
            .unwrap_or(0);
    }
    order.sort_by_key(|&vertex| (columns[vertex], std::cmp::Reverse(lengths[vertex])));
    let mut cells: Vec<Option<[usize; 2]>> = vec![None; count];
    for vertex in order {
        let wanted = feeders(vertex)
            .filter_map(|feeder| cells[feeder])
            .max_by_key(|cell| cell[0])
            .map_or(0, |cell| cell[1]);
        let cell = (wanted..)
            .map(|row| Some([columns[vertex].unwrap_or(0), row]))
            .find(|cell| !cells.contains(cell));
        cells[vertex] = cell.flatten();
    }
    cells.into_iter().flatten().collect()
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>, outlook: &Outlook) {
    let (world, looks) = (desk.world(), Look::of_items(desk.run()));
    let (vertices, edges) =
        graph_of(world.items().len(), world.economy().map_or(&[], |economy| economy.recipes()));
    let cells = lay_out(vertices.len(), &edges);
    let counts = Vec2::from(
        [0, 1].map(|axis| cells.iter().map(|cell| cell[axis] + 1).max().unwrap_or(1) as f32),
    );
    let room = vec2(ui.clip_rect().width(), ui.clip_rect().bottom() - ui.cursor().top())
        - vec2(16.0, 12.0);
    let gap = ((room - BOX * counts) / (counts - Vec2::splat(1.0)).max(Vec2::splat(1.0)))
        .clamp(GAPS[0], GAPS[1]);
    let corner =
        ui.allocate_space((BOX + gap) * counts - gap + vec2(4.0, 10.0)).1.min + vec2(2.0, 8.0);
    let rect_of = |vertex: usize| {
        Rect::from_min_size(
            corner + (BOX + gap) * Vec2::from(cells[vertex].map(|it| it as f32)),
            BOX,
        )
    };

    for &(from, to, units) in &edges {
        let flow = outlook.batches[from.max(to) - world.items().len()] * f64::from(units);
        arrow(ui, rect_of(from).right_center(), rect_of(to).left_center(), gap.x, flow);
    }
    for (nth, &vertex) in vertices.iter().enumerate() {
        let (title, picture, figures) = match vertex {
            Vertex::Item(item) => {
                let Balance { supply, demand } = outlook.balances[item.index()];
                let figures = format!("{} made, {} wanted", figure(supply), figure(demand));
                (words::short(desk.names().of_item(item)), looks[item.index()].goods(), figures)
            }
            Vertex::Recipe(recipe) => {
                let figures = format!("{} batches", figure(outlook.batches[recipe.index()]));
                (
                    format!("making {}", words::short(desk.names().of_recipe(recipe))),
                    (Sprite::Cog, Color32::WHITE),
                    figures,
                )
            }
        };
        let (rect, is_marked) = (rect_of(nth), is_bottleneck(vertex, outlook, &world));
        let said = format!(
            "{title}: {figures} a minute{}",
            if is_marked { ", the bottleneck" } else { "" }
        );
        let response =
            named(ui.interact(rect, ui.id().with(nth), Sense::CLICK), WidgetType::Button, &said)
                .on_hover_text(&said);
        let edge = if is_marked {
            (2.5, ALARM)
        } else if response.hovered() {
            (1.5, PAPER)
        } else {
            (1.0, hex(0x4a535d))
        };
        let (fill, rounding) =
            if let Vertex::Recipe(_) = vertex { (hex(0x303740), 14) } else { (WELL, 4) };
        ui.painter().rect(rect, rounding, fill, edge, StrokeKind::Inside);
        caption(ui, rect, picture, &title, &figures);
        if let Vertex::Item(item) = vertex {
            gauge(ui, rect, outlook.balances[item.index()]);
        }
        if is_marked {
            tag(ui, rect.right_top() - vec2(40.0, 4.0), "bottleneck", INK, ALARM);
        }
        if response.clicked() {
            desk.ask(Action::RevealAll(things_of(vertex, &world)));
        }
    }
}

fn is_bottleneck(vertex: Vertex, outlook: &Outlook, world: &View<'_>) -> bool {
    let Some(first) = outlook.bottlenecks.first() else { return false };
    let workshop =
        first.store.and_then(|store| world.workplace(store)).filter(|place| place.is_workshop());
    let is_of_the_workshop = matches!(first.cause, Cause::NoWorker | Cause::Busy | Cause::Paused);
    match (vertex, workshop.filter(|_| is_of_the_workshop || first.item.is_none())) {
        (Vertex::Recipe(recipe), Some(workshop)) => workshop.recipes().any(|own| own == recipe),
        (Vertex::Item(item), None) => first.item == Some(item),
        _ => false,
    }
}

fn things_of(vertex: Vertex, world: &View<'_>) -> Selection {
    match vertex {
        Vertex::Item(item) => places_of(item, world),
        Vertex::Recipe(recipe) => {
            let places = world.economy().into_iter().flat_map(|economy| economy.workplaces());
            Selection::of(
                places
                    .filter(|place| place.recipes().any(|own| own == recipe))
                    .map(|place| place.id()),
            )
        }
    }
}

fn figure(units: f64) -> String {
    format!("{units:.*}", usize::from(units > 0.0 && units < 9.95))
}

/// One that passes over columns runs level for as long as it can, below the boxes of its own row.
fn arrow(ui: &Ui, from: Pos2, to: Pos2, gap: f32, flow: f64) {
    let stroke = Stroke::new(
        (1.0 + (flow as f32).sqrt() * 0.25).min(5.0),
        if flow > 0.0 { GREY } else { GREY.gamma_multiply(0.4) },
    );
    let curve = |from: Pos2, to: Pos2| {
        let pull = vec2(gap * 0.5, 0.0);
        ui.painter().add(CubicBezierShape::from_points_stroke(
            [from, from + pull, to - pull, to],
            false,
            Color32::TRANSPARENT,
            stroke,
        ));
    };
    let end = to - vec2(5.0, 0.0);
    let last_bend = if (to.x - from.x - gap).abs() < 1.0 {
        from
    } else {
        let level = from.y + BOX.y / 2.0 + GAPS[0].y / 2.0;
        let bends = [pos2(from.x + gap, level), pos2(to.x - gap, level)];
        curve(from, bends[0]);
        ui.painter().line_segment(bends, stroke);
        bends[1]
    };
    curve(last_bend, end);
    ui.painter().add(egui::Shape::convex_polygon(
        vec![to, to - vec2(8.0, 5.0), to - vec2(8.0, -5.0)],
        stroke.color,
        Stroke::NONE,
    ));
    tag(ui, last_bend.lerp(end, 0.45), &figure(flow), PAPER, PANEL);
}

fn tag(ui: &Ui, middle: Pos2, text: &str, colour: Color32, fill: Color32) {
    let text = ui.painter().layout_no_wrap(text.into(), FontId::proportional(11.0), colour);
    let rect = Align2::CENTER_CENTER.anchor_size(middle, text.size());
    ui.painter().rect_filled(rect.expand2(vec2(3.0, 0.0)), 4, fill);
    ui.painter().galley(rect.min, text, colour);
}

fn caption(ui: &Ui, rect: Rect, (sprite, tint): (Sprite, Color32), title: &str, figures: &str) {
    let (corner, painter) = (rect.min + vec2(8.0, 3.0), ui.painter_at(rect.shrink(3.0)));
    Image::new((sprite.texture(ui.ctx()).id(), Vec2::splat(16.0)))
        .tint(tint)
        .paint_at(ui, Rect::from_min_size(corner, Vec2::splat(16.0)));
    painter.text(
        corner + vec2(20.0, 0.0),
        Align2::LEFT_TOP,
        title,
        FontId::proportional(13.5),
        PAPER,
    );
    painter.text(
        corner + vec2(0.0, 17.0),
        Align2::LEFT_TOP,
        figures,
        FontId::proportional(11.0),
        GREY,
    );
}

/// How much of the demand is met.
fn gauge(ui: &Ui, rect: Rect, Balance { supply, demand }: Balance) {
    let track = Rect::from_min_max(rect.left_bottom() + vec2(4.0, -6.0), rect.max - vec2(4.0, 3.0));
    if demand > 0.0 {
        let met = (supply / demand).min(1.0);
        ui.painter().rect_filled(track, 1, hex(0x4a535d));
        ui.painter().rect_filled(
            track.with_max_x(track.left() + track.width() * met as f32),
            1,
            if met < ENOUGH { YELLOW } else { GREEN },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_runs_along_one_row_and_a_loop_is_laid_out_too() {
        // 0 stands alone, 1 to 3 are a chain, and 4 and 5 feed each other.
        let cells = lay_out(6, &[(1, 2, 1), (2, 3, 1), (4, 5, 1), (5, 4, 1)]);
        assert_eq!(cells, [[0, 2], [0, 0], [1, 0], [2, 0], [0, 1], [1, 1]]);
    }
}
