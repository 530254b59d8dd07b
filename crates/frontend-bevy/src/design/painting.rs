//! Painting terrain into a scenario: into its own map if it has one, and else as areas.

use std::ops::Range;

use thorp_core::{
    View,
    terrain::{Grid, Tile},
};
use thorp_tools::Run;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value};

use super::{
    List, Sort,
    document::{entries, number, place, set},
};

/// A world without terrain gets a map if it has at most so many tiles.
const MOST_TILES_IN_TEXT: usize = 256 * 256;
const BUILT_IN_SIGNS: [(&str, char); 5] =
    [("grass", '.'), ("road", '='), ("mud", ','), ("wall", '#'), ("water", '~')];
/// For a ground that has none. There are as many as a world has grounds.
const FREE_SIGNS: &str = "+*^%&@$!?:;oxvsw";
/// How far an agent is moved to get off a tile that is now blocked.
const MOST_DISPLACED: i16 = 64;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stroke {
    /// Straight lines through these tiles, so many tiles wide.
    Path(Vec<Tile>, u16),
    Rectangle(Tile, Tile),
    /// All that is joined to this tile and has its ground.
    Fill(Tile),
}

/// A row, and columns of it.
type Span = (u16, Range<u16>);

/// That of its terrain, or the one that painting would give it.
pub(crate) fn grid_of(world: &View<'_>) -> Option<Grid> {
    world
        .terrain()
        .map(|terrain| terrain.grid())
        .or_else(|| [2, 4].into_iter().find_map(|side| Grid::new(world.size(), side)))
}

impl Stroke {
    /// In order, and each tile once.
    pub(crate) fn spans(&self, world: &View<'_>) -> Vec<Span> {
        let Some(grid) = grid_of(world) else { return Vec::new() };
        let mut spans = match self {
            Self::Path(tiles, width) => {
                let legs = tiles.iter().zip(tiles.iter().skip(1).chain(tiles.last()));
                legs.flat_map(|(&from, &to)| line(from, to))
                    .flat_map(|tile| dab(tile, *width, grid))
                    .collect()
            }
            Self::Rectangle(a, b) => (a.row.min(b.row)..=a.row.max(b.row))
                .map(|row| (row, a.column.min(b.column)..a.column.max(b.column) + 1))
                .collect(),
            Self::Fill(start) => flood(*start, grid, world),
        };
        spans.sort_by_key(|(row, columns)| (*row, columns.start));
        spans.dedup_by(|next, kept| {
            let is_joined = next.0 == kept.0 && next.1.start <= kept.1.end;
            kept.1.end = if is_joined { kept.1.end.max(next.1.end) } else { kept.1.end };
            is_joined
        });
        spans
    }
}

/// Each tile shares a side with the next, so that a wall has no gap and a bridge can be walked.
fn line(from: Tile, to: Tile) -> Vec<Tile> {
    let apart = |tile: Tile| {
        (u32::from(tile.column.abs_diff(from.column)), u32::from(tile.row.abs_diff(from.row)))
    };
    let toward = |own: u16, goal: u16| if own < goal { own + 1 } else { own - 1 };
    let step = |&tile: &Tile| {
        let ((across, down), (done_across, done_down)) = (apart(to), apart(tile));
        (tile != to).then(|| match (2 * done_across + 1) * down < (2 * done_down + 1) * across {
            true => Tile::new(toward(tile.column, to.column), tile.row),
            false => Tile::new(tile.column, toward(tile.row, to.row)),
        })
    };
    std::iter::successors(Some(from), step).collect()
}

fn dab(tile: Tile, width: u16, grid: Grid) -> impl Iterator<Item = Span> {
    let around = move |middle: u16, end: u16| {
        middle.saturating_sub((width - 1) / 2)..(middle + width / 2 + 1).min(end)
    };
    around(tile.row, grid.rows()).map(move |row| (row, around(tile.column, grid.columns())))
}

fn flood(start: Tile, grid: Grid, world: &View<'_>) -> Vec<Span> {
    let terrain = world.terrain();
    let ground =
        |column, row| terrain.and_then(|terrain| terrain.ground_of(Tile::new(column, row)));
    let (wanted, columns) = (ground(start.column, start.row), usize::from(grid.columns()));
    let (mut is_done, mut seeds, mut spans) =
        (vec![false; columns * usize::from(grid.rows())], vec![start], Vec::new());
    while let Some(Tile { column, row, .. }) = seeds.pop() {
        let is_done = &mut is_done[usize::from(row) * columns..][..columns];
        if is_done[usize::from(column)] {
            continue;
        }
        let first = (0..column).rfind(|&it| ground(it, row) != wanted).map_or(0, |it| it + 1);
        let end = (column..grid.columns())
            .find(|&it| ground(it, row) != wanted)
            .unwrap_or(grid.columns());
        is_done[first.into()..end.into()].fill(true);
        for next in
            row.checked_sub(1).into_iter().chain(Some(row + 1).filter(|&it| it < grid.rows()))
        {
            let starts_a_span = |&it: &u16| {
                ground(it, next) == wanted && (it == first || ground(it - 1, next) != wanted)
            };
            seeds.extend((first..end).filter(starts_a_span).map(|it| Tile::new(it, next)));
        }
        spans.push((row, first..end));
    }
    spans
}

pub(super) fn paint(document: &mut DocumentMut, run: &Run, ground: &str, stroke: &Stroke) {
    let world = run.world().view();
    let (Some(grid), spans) = (grid_of(&world), stroke.spans(&world)) else { return };
    if world.terrain().is_none() {
        add_terrain(document, grid);
    }
    let has_areas = document["terrain"].get("areas").is_some();
    match rows_of(document)
        .filter(|_| !has_areas)
        .and_then(|rows| Some((rows, sign_for(ground, document)?)))
    {
        Some((mut rows, sign)) => {
            spans.iter().for_each(|(row, columns)| {
                rows[usize::from(*row)][columns.start.into()..columns.end.into()].fill(sign)
            });
            set_rows(document, &rows);
        }
        None => add_areas(document, grid, ground, &spans),
    }
    let speed = run.names().ground(ground).and_then(|id| world.terrain()?.speed(id));
    if speed.map_or(["wall", "water"].contains(&ground), |speed| speed == 0.into()) {
        displace_agents(document, &world, grid, &spans);
    }
}

fn add_terrain(document: &mut DocumentMut, grid: Grid) {
    document.insert("terrain", Table::from_iter([("tile", i64::from(grid.tile_side()))]).into());
    let (columns, rows) = (usize::from(grid.columns()), usize::from(grid.rows()));
    let has_whole_tiles = size_in(document)
        .is_none_or(|size| size.iter().all(|side| side % f64::from(grid.tile_side()) == 0.0));
    if columns * rows <= MOST_TILES_IN_TEXT && has_whole_tiles {
        set_rows(document, &vec![vec!['.'; columns]; rows]);
    }
}

fn rows_of(document: &DocumentMut) -> Option<Vec<Vec<char>>> {
    Some(
        document
            .get("terrain")?
            .get("map")?
            .as_str()?
            .trim()
            .lines()
            .map(|row| row.trim().chars().collect())
            .collect(),
    )
}

fn set_rows(document: &mut DocumentMut, rows: &[Vec<char>]) {
    let text = String::from_iter(rows.iter().flat_map(|row| row.iter().chain(&['\n'])));
    set(document.as_table_mut(), &["terrain".into(), "map".into()], text.into());
}

/// It gives one to a ground that has none.
fn sign_for(ground: &str, document: &mut DocumentMut) -> Option<char> {
    let sign_of =
        |name: &str| Sort::Ground.entry(document, name)?.get("sign")?.as_str()?.chars().next();
    let built_in =
        BUILT_IN_SIGNS.into_iter().find(|&(name, _)| name == ground).map(|(_, sign)| sign);
    if let Some(sign) = sign_of(ground).or(built_in) {
        return Some(sign);
    }
    let taken = Vec::from_iter(Sort::Ground.names(document).into_iter().filter_map(sign_of));
    let sign = FREE_SIGNS.chars().find(|sign| !taken.contains(sign))?;
    set(Sort::Ground.entry_mut(document, ground)?, &["sign".into()], sign.to_string().into())
        .map(|()| sign)
}

fn centre(grid: Grid, column: u16, row: u16) -> Value {
    let at = grid.centre(Tile::new(column, row));
    place([at.x.to_f32(), at.y.to_f32()])
}

/// Spans that lie exactly under each other make one rectangle.
fn add_areas(document: &mut DocumentMut, grid: Grid, ground: &str, spans: &[Span]) {
    let mut by_columns = spans.to_vec();
    by_columns.sort_by_key(|(row, columns)| (columns.start, columns.end, *row));
    let areas = by_columns
        .chunk_by(|above, below| above.1 == below.1 && above.0 + 1 == below.0)
        .map(|stack| {
            let (top, columns) = &stack[0];
            let corners = [
                centre(grid, columns.start, *top),
                centre(grid, columns.end - 1, top + stack.len() as u16 - 1),
            ];
            InlineTable::from_iter([
                ("ground", ground.into()),
                ("within", Value::from_iter(corners)),
            ])
        });
    let Some(terrain) = document["terrain"].as_table_like_mut() else { return };
    match terrain.entry("areas").or_insert(Array::new().into()) {
        Item::ArrayOfTables(tables) => tables.extend(areas.map(InlineTable::into_table)),
        Item::Value(Value::Array(values)) => {
            areas.for_each(|area| values.push_formatted(Value::from(area).decorated("\n  ", "")));
            values.set_trailing_comma(true);
            values.set_trailing("\n");
        }
        _ => {}
    }
}

/// An agent must start on an open tile, so one that is painted over steps aside.
fn displace_agents(document: &mut DocumentMut, world: &View<'_>, grid: Grid, spans: &[Span]) {
    let is_painted = |tile: Tile| {
        let next =
            spans.partition_point(|(row, columns)| (*row, columns.end) <= (tile.row, tile.column));
        spans
            .get(next)
            .is_some_and(|(row, columns)| *row == tile.row && columns.contains(&tile.column))
    };
    let is_open = |&tile: &Tile| {
        !is_painted(tile)
            && world.terrain().is_none_or(|terrain| terrain.is_open(grid.centre(tile)))
    };
    let slots = List::Agents.slots(document);
    for (entry, slots) in document.get_mut("agents").map(entries).into_iter().flatten().zip(slots) {
        let agent = world.agent_in(slots.start as u32).filter(|_| entry.contains_key("at"));
        let Some(from) =
            agent.map(|agent| grid.tile_at(agent.position())).filter(|&tile| is_painted(tile))
        else {
            continue;
        };
        let around =
            (1..=MOST_DISPLACED).flat_map(|far| [(far, 0), (-far, 0), (0, far), (0, -far)]);
        let mut around = around.filter_map(|(across, down)| {
            let along = |own: u16, by, end: u16| own.checked_add_signed(by).filter(|&it| it < end);
            Some(Tile::new(
                along(from.column, across, grid.columns())?,
                along(from.row, down, grid.rows())?,
            ))
        });
        around
            .find(is_open)
            .and_then(|tile| set(entry, &["at".into()], centre(grid, tile.column, tile.row)));
    }
}

fn size_in(document: &DocumentMut) -> Option<[f64; 2]> {
    let size = document.get("size")?.as_array()?;
    Some([number(size.get(0)?)?, number(size.get(1)?)?])
}

/// A map must be as large as the world, so it is cut or filled up with grass at its right and its bottom.
pub(super) fn fit_map_to_size(document: &mut DocumentMut, run: &Run) -> Option<()> {
    let (side, mut rows) =
        (f64::from(grid_of(&run.world().view())?.tile_side()), rows_of(document)?);
    let [columns, count] = size_in(document)?.map(|length| (length / side).ceil() as usize);
    let is_other = (columns, count) != (rows.first()?.len(), rows.len());
    (is_other && columns.saturating_mul(count) <= 16 * MOST_TILES_IN_TEXT && columns.min(count) > 0)
        .then(|| {
            rows.resize(count, Vec::new());
            rows.iter_mut().for_each(|row| row.resize(columns, '.'));
            set_rows(document, &rows);
            set(
                document.as_table_mut(),
                &["size".into()],
                place([columns, count].map(|tiles| (tiles as f64 * side) as f32)),
            );
        })
}

#[cfg(test)]
mod tests {
    use thorp_tools::Scenario;

    use super::*;

    fn spans_on(map: &str, stroke: Stroke) -> Vec<Span> {
        let run = Scenario::parse("map", &format!("terrain.map = '''\n{map}'''")).unwrap().start();
        stroke.spans(&run.world().view())
    }

    #[test]
    fn a_line_joins_its_ends_by_tiles_that_share_sides() {
        let tiles = || (0..5).flat_map(|column| (0..5).map(move |row| Tile::new(column, row)));
        for (from, to) in tiles().flat_map(|from| tiles().map(move |to| (from, to))) {
            let (line, apart) =
                (line(from, to), from.column.abs_diff(to.column) + from.row.abs_diff(to.row));
            assert!(line.last() == Some(&to) && line.len() == usize::from(apart) + 1);
        }
    }

    #[test]
    fn a_fill_goes_round_corners_and_not_between_them() {
        let spans = spans_on(".#..\n.#.#\n...#\n###.", Stroke::Fill(Tile::new(0, 0)));
        assert_eq!(spans, [(0, 0..1), (0, 2..4), (1, 0..1), (1, 2..3), (2, 0..3)]);
    }

    #[test]
    fn a_wide_brush_stays_on_the_map() {
        let spans =
            spans_on("....\n....\n....", Stroke::Path(vec![Tile::new(0, 0), Tile::new(3, 0)], 3));
        assert_eq!(spans, [(0, 0..4), (1, 0..4)]);
    }
}
