//! From the layers of a Tiled map to the ground of each tile.

use std::collections::HashMap;

use thorp_core::terrain::{GroundId, Tile};
use tiled::{
    ChunkData, Layer, LayerTile, LayerType, Map, Object, ObjectLayer, Orientation, Properties,
    PropertyValue, TileLayer, Tileset,
};

use super::shape::{Shape, Spot};
use crate::{
    Names,
    map::{Legend, MOST_COVERED, MapError, MapFile, TileMap, sides},
    text::{counted, grouped, listed, quoted, suggestion},
};

type Result<T> = std::result::Result<T, MapError>;

/// A column and a row as Tiled counts them. In an infinite map they may be negative.
type Cell = [i64; 2];

/// A layer, with what it takes from the groups that it is in.
struct Sheet<'m> {
    layer: Layer<'m>,
    ground: Option<GroundId>,
    offset: Spot,
}

/// Says which ground a part of a map gives.
struct Meanings<'a> {
    map: &'a Map,
    first_ids: &'a [u32],
    names: &'a Names,
    legend: &'a Legend,
}

impl<'m> Meanings<'m> {
    /// A class may mean something else to a game, but a property `ground` must name one.
    fn of(&self, class: &str, properties: &Properties) -> Result<Option<GroundId>> {
        let names = self.names;
        let named = |name: &str| {
            let is_alike = |&id: &GroundId| names.of_ground(id).eq_ignore_ascii_case(name.trim());
            names.ground(name).or_else(|| names.all_grounds().find(is_alike))
        };
        match properties.get("ground") {
            Some(PropertyValue::StringValue(name)) if !name.is_empty() => {
                named(name).map(Some).ok_or_else(|| {
                    let advice =
                        suggestion(name, names.all_grounds().map(|id| names.of_ground(id)));
                    MapError::new(format_args!("there is no ground {}; {advice}", quoted(name)))
                })
            }
            _ => Ok(named(class)),
        }
    }

    /// The tileset of a template is a copy of the map's, and has its name.
    fn global_id(&self, tileset: &Tileset, id: u32) -> Option<u32> {
        let own = || self.map.tilesets().iter();
        let index = own().position(|own| std::ptr::eq(&**own, tileset));
        let index = index.or_else(|| own().position(|own| own.name == tileset.name))?;
        self.first_ids[index].checked_add(id)
    }

    fn of_tile(&self, tileset: &Tileset, id: u32) -> Result<Option<GroundId>> {
        match self.global_id(tileset, id).and_then(|id| self.legend.tiles.get(&id)) {
            Some(&ground) => Ok(Some(ground)),
            None => {
                tileset.get_tile(id).map_or(Ok(None), |it| self.of(&it.user_type, &it.properties))
            }
        }
    }

    fn of_object(&self, object: &Object<'_>) -> Result<Option<GroundId>> {
        match (self.of(&object.user_type, &object.properties)?, object.get_tile()) {
            (None, Some(tile)) => self.of_tile(tile.get_tileset(), tile.id()),
            (own, _) => Ok(own),
        }
    }

    /// Adds a layer and all that are in it, from the bottom up.
    fn add_sheets(&self, outer: Sheet<'m>, sheets: &mut Vec<Sheet<'m>>) -> Result<()> {
        let Sheet { layer, mut ground, mut offset } = outer;
        ground = match self.legend.layers.get(&layer.name) {
            Some(&own) => Some(own),
            None => {
                self.of(&layer.user_type, &layer.properties).map_err(in_layer(layer))?.or(ground)
            }
        };
        // In an isometric map an offset stands for height.
        if self.map.orientation == Orientation::Orthogonal {
            offset = [offset[0] + f64::from(layer.offset_x), offset[1] + f64::from(layer.offset_y)];
        }
        sheets.push(Sheet { layer, ground, offset });
        let mut inner = layer.as_group_layer().into_iter().flat_map(|group| group.layers());
        inner.try_for_each(|layer| self.add_sheets(Sheet { layer, ground, offset }, sheets))
    }
}

fn in_layer(layer: Layer<'_>) -> impl Fn(MapError) -> MapError {
    move |error| MapError::new(format_args!("layer {}: {}", quoted(&layer.name), error.problem))
}

/// The cells of a layer that have a tile, in an order that is always the same.
fn drawn_cells(layer: TileLayer<'_>) -> impl Iterator<Item = (Cell, LayerTile<'_>)> {
    let (corners, [columns, rows]) = match &layer {
        TileLayer::Finite(finite) => (vec![[0, 0]], [finite.width(), finite.height()]),
        TileLayer::Infinite(infinite) => {
            let side = ChunkData::WIDTH as i32;
            let mut corners =
                Vec::from_iter(infinite.chunks().map(|((x, y), _)| [x * side, y * side]));
            corners.sort_unstable();
            (corners, [ChunkData::WIDTH, ChunkData::HEIGHT])
        }
    };
    let cells = corners.into_iter().flat_map(move |[left, top]| {
        (top..top + rows as i32)
            .flat_map(move |y| (left..left + columns as i32).map(move |x| (x, y)))
    });
    cells.filter_map(move |(x, y)| Some(([x.into(), y.into()], layer.get_tile(x, y)?)))
}

/// The first cell of the map, and its columns and rows. An infinite map reaches from Tiled's origin
/// as far as tiles are drawn.
fn extent(map: &Map, sheets: &[Sheet<'_>]) -> Result<(Cell, [u16; 2])> {
    let layers = sheets.iter().filter(|_| map.infinite()).filter_map(|it| it.layer.as_tile_layer());
    let drawn = layers.flat_map(drawn_cells).fold(None, |so_far, (cell, _)| {
        let [low, high]: [Cell; 2] = so_far.unwrap_or([[0, 0], cell]);
        Some([[0, 1].map(|i| low[i].min(cell[i])), [0, 1].map(|i| high[i].max(cell[i]))])
    });
    Ok(match drawn {
        Some([low, high]) => {
            let [columns, rows] = [0, 1].map(|axis| high[axis].abs_diff(low[axis]) + 1);
            (low, sides(columns, rows)?)
        }
        None => ([0, 0], sides(map.width.into(), map.height.into())?),
    })
}

struct Painter<'a> {
    meanings: &'a Meanings<'a>,
    tiles: TileMap,
    origin: Cell,
    /// The sides of a cell, in the pixels that objects are measured in.
    pixels: Spot,
    /// What each tile that is used gives, by its tileset and its id there.
    known: HashMap<(usize, u32), Option<GroundId>>,
    covered: u64,
    has_painted: bool,
    warnings: Vec<String>,
}

impl Painter<'_> {
    /// Says whether the cell is on the map.
    fn paint(&mut self, cell: Cell, ground: GroundId) -> bool {
        let [column, row] = [0, 1].map(|axis| u16::try_from(cell[axis] - self.origin[axis]));
        let (Ok(column), Ok(row)) = (column, row) else { return false };
        let is_on_map = column < self.tiles.columns() && row < self.tiles.rows();
        if is_on_map {
            self.tiles.set(Tile::new(column, row), ground);
            self.has_painted = true;
        }
        is_on_map
    }

    fn paint_tiles(&mut self, sheet: &Sheet<'_>, layer: TileLayer<'_>) -> Result<()> {
        let shift = [0, 1].map(|axis| (sheet.offset[axis] / self.pixels[axis]).round() as i32);
        for (cell, tile) in drawn_cells(layer) {
            let key = (tile.tileset_index(), tile.id());
            let own = match self.known.get(&key) {
                Some(&own) => own,
                None => {
                    let own = self.meanings.of_tile(tile.get_tileset(), tile.id());
                    let [column, row] =
                        [0, 1].map(|axis| (cell[axis] - self.origin[axis]) as usize);
                    let own = own.map_err(|error| MapError::at(row, column, error.problem))?;
                    *self.known.entry(key).or_insert(own)
                }
            };
            if let Some(ground) = own.or(sheet.ground) {
                self.paint([0, 1].map(|axis| cell[axis] + i64::from(shift[axis])), ground);
            }
        }
        Ok(())
    }

    fn paint_objects(&mut self, sheet: &Sheet<'_>, layer: ObjectLayer<'_>) -> Result<()> {
        let is_isometric = self.meanings.map.orientation == Orientation::Isometric;
        let mut idle = Vec::new();
        for object in layer.objects() {
            let own = self.meanings.of_object(&object).map_err(|error| {
                MapError::new(format_args!("object {}: {}", object.id(), error.problem))
            })?;
            let Some(ground) = own.or(sheet.ground) else { continue };
            let shape = Shape::of(&object, is_isometric);
            if !shape.map_or(Ok(false), |shape| self.paint_shape(&shape, sheet.offset, ground))? {
                idle.push(object.id());
            }
        }
        if let Some(first) = idle.first() {
            self.warnings.push(format!(
                "layer {} has {} that should give a ground and cannot, such as the one with id \
                 {first}; it takes a rectangle, an ellipse or a polygon over the centre of a tile",
                quoted(&sheet.layer.name),
                counted(idle.len() as u64, "object"),
            ));
        }
        Ok(())
    }

    /// Says whether it covers the centre of a tile.
    fn paint_shape(&mut self, shape: &Shape, offset: Spot, ground: GroundId) -> Result<bool> {
        let ([low, high], pixels) = (shape.bounds(), self.pixels);
        let sides = [self.tiles.columns(), self.tiles.rows()];
        let [columns, rows] = [0, 1].map(|axis| {
            let (first, end) = (self.origin[axis], self.origin[axis] + i64::from(sides[axis]));
            let cell = |at: f64| ((at + offset[axis]) / pixels[axis]).floor() as i64;
            cell(low[axis]).clamp(first, end)..cell(high[axis]).saturating_add(1).clamp(first, end)
        });
        self.covered += (columns.clone().count() * rows.clone().count()) as u64 * shape.steps();
        if self.covered > MOST_COVERED {
            let most = grouped(MOST_COVERED);
            return Err(MapError::new(format_args!(
                "the objects of a map cover at most {most} tiles together"
            )));
        }
        let mut has_painted = false;
        for cell in rows.flat_map(|row| columns.clone().map(move |column| [column, row])) {
            let centre = [0, 1].map(|axis| (cell[axis] as f64 + 0.5) * pixels[axis] - offset[axis]);
            has_painted |= shape.contains(centre) && self.paint(cell, ground);
        }
        Ok(has_painted)
    }
}

pub(super) fn read(
    map: &Map,
    first_ids: &[u32],
    names: &Names,
    legend: &Legend,
) -> Result<MapFile> {
    let (meanings, mut sheets) = (&Meanings { map, first_ids, names, legend }, Vec::new());
    for layer in map.layers() {
        meanings.add_sheets(Sheet { layer, ground: None, offset: [0.0; 2] }, &mut sheets)?;
    }
    let (origin, [columns, rows]) = extent(map, &sheets)?;
    let is_isometric = map.orientation == Orientation::Isometric;
    let width = if is_isometric { map.tile_height } else { map.tile_width };
    let mut painter = Painter {
        meanings,
        tiles: TileMap::of_grass(columns, rows),
        origin,
        pixels: [width, map.tile_height].map(f64::from),
        known: HashMap::new(),
        covered: 0,
        has_painted: false,
        warnings: Vec::new(),
    };
    for sheet in &sheets {
        let painted = match sheet.layer.layer_type() {
            LayerType::Tiles(layer) => painter.paint_tiles(sheet, layer),
            LayerType::Objects(layer) => painter.paint_objects(sheet, layer),
            LayerType::Image(_) | LayerType::Group(_) => Ok(()),
        };
        painted.map_err(in_layer(sheet.layer))?;
    }

    let Painter { tiles, has_painted, mut warnings, .. } = painter;
    let layers = Vec::from_iter(sheets.iter().map(|sheet| sheet.layer.name.clone()));
    if !has_painted {
        let layers = if layers.is_empty() { "none".into() } else { listed(&layers) };
        warnings.push(format!(
            "nothing in the map gives a ground, so it is all grass; name its layers in \
             terrain.layers, or its tiles in terrain.tiles. Its layers: {layers}"
        ));
    }
    Ok(MapFile { tiles, layers: Some(layers), warnings })
}
