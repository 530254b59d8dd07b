//! `[terrain]`.

use std::path::Path;

use thorp_core::{
    BuildError, Builder, Num, Point, Setup, Storage,
    terrain::{Area, Grid, GroundId, LONGEST_SIDE},
};

use super::{
    error::Place,
    field::{Field, Fields, Result},
    grounds::{Grounds, NO_TERRAIN},
    open_tiles::OpenTiles,
    plan::Frame,
    values::Vocabulary,
};
use crate::{
    Names,
    map::{self, Legend, MOST_COVERED, Reading, TileMap},
    text::{excerpt, grouped},
};

const KEYS: &[&str] = &["tile", "map", "file", "areas", "work_per_tick", "layers", "tiles"];

/// A scenario's terrain, with its areas painted.
#[derive(Clone, Debug)]
pub(super) struct TerrainPlan {
    pub(super) place: Place,
    pub(super) grid: Grid,
    pub(super) tiles: TileMap,
    /// By id.
    speeds: Vec<Num>,
    work_per_tick: Option<u32>,
    pub(super) open: OpenTiles,
}

impl TerrainPlan {
    /// Also names the grounds, and gives the frame the size of the map.
    pub(super) fn read(
        root: &Fields<'_>,
        frame: &mut Frame,
        names: &mut Names,
        files: &Reading<'_>,
    ) -> Result<Option<Self>> {
        let Some(table) = root.read("terrain", Field::table)? else {
            return root.get("grounds").map_or(Ok(None), |grounds| Err(grounds.error(NO_TERRAIN)));
        };
        table.allow(&[KEYS])?;
        let Grounds { names: grounds, speeds } = Grounds::read(root)?;
        names.grounds = grounds;
        let side = table.read("tile", |tile| tile.whole(1..=longest_side()))?.unwrap_or(1);
        let work_per_tick = table.optional("work_per_tick", |work| work.whole(1..=u32::MAX))?;

        let words = Vocabulary { time: frame.time, size: frame.size, grid: None, names };
        let drawn = words.drawn_map(&table, files)?;
        if let Some(map) = &drawn {
            frame.size = size_of_map(map, side, root, &table)?;
        }
        let grid = Grid::new(frame.size, side).ok_or_else(|| {
            let least = (frame.size.x.max(frame.size.y).to_f64() / f64::from(LONGEST_SIDE)).ceil();
            let problem = format_args!(
                "a map has at most {} tiles a side; for the size {}, `tile` must be at least {least}",
                grouped(LONGEST_SIDE),
                frame.size
            );
            table.get("tile").map_or_else(|| table.error(problem), |tile| tile.error(problem))
        })?;
        let mut tiles = drawn.unwrap_or_else(|| TileMap::of_grass(grid.columns(), grid.rows()));
        Vocabulary { size: frame.size, grid: Some(grid), ..words }
            .paint_areas(&table, grid, &mut tiles)?;

        let open = OpenTiles::new(grid, &tiles, |ground| speeds[ground.index()] > Num::ZERO);
        if open.is_empty() {
            return Err(table.error("every tile is blocked; a world needs an open one"));
        }
        Ok(Some(Self { place: table.place, grid, tiles, speeds, work_per_tick, open }))
    }

    pub(super) fn speed(&self, ground: GroundId) -> Num {
        self.speeds[ground.index()]
    }

    pub(super) fn build<S: Storage>(
        &self,
        build: &mut Builder<'_, S>,
    ) -> std::result::Result<(), BuildError> {
        // Each change goes over the whole map.
        let set_speed = |build: &mut Builder<'_, S>, ground: GroundId| match self.speed(ground) {
            speed if Some(speed) == ground.built_in_speed() => Ok(()),
            speed => build.ground(ground, speed),
        };
        // Grass can block only once it is no longer all that there is.
        let mut others = (1..self.speeds.len()).filter_map(GroundId::from_index);
        others.try_for_each(|ground| set_speed(build, ground))?;
        build.map(|tile| self.tiles.get(tile))?;
        set_speed(build, GroundId::GRASS)?;
        build.work_per_tick(self.work_per_tick)
    }
}

fn longest_side() -> u16 {
    Setup::LONGEST_SIDE.to_f64() as u16
}

fn size_of_map(map: &TileMap, side: u16, root: &Fields<'_>, table: &Fields<'_>) -> Result<Point> {
    let (columns, rows) = (map.columns(), map.rows());
    let most = longest_side() / columns.max(rows);
    if side > most {
        return Err(table.require("tile")?.error(format_args!(
            "the map has {columns} by {rows} tiles, and a side of the world is at most {}; it must \
             be from 1 to {most}",
            Setup::LONGEST_SIDE
        )));
    }
    let size = Point::new((columns * side) as i16, (rows * side) as i16);
    match root.get("size") {
        Some(given) if given.pair()? != size => Err(given.error(format_args!(
            "the map has {columns} by {rows} tiles with a side of {side}; it must be {size}, or be \
             left out"
        ))),
        _ => Ok(size),
    }
}

impl Vocabulary<'_> {
    /// The map at `map` or at `file`.
    fn drawn_map(&self, table: &Fields<'_>, files: &Reading<'_>) -> Result<Option<TileMap>> {
        let given = |key| table.get(key).filter(|field| !field.is_none());
        let (tiles, layers) = match (given("map"), given("file")) {
            (None, None) => (None, None),
            (Some(map), None) => (Some(self.inline_map(&map)?), None),
            (None, Some(file)) => {
                let folder = Path::new(table.source.file).parent().unwrap_or(Path::new(""));
                let path = folder.join(file.text()?);
                let map = map::read_file(&path, files, self.names, &self.legend(table)?);
                let map = map.map_err(|error| file.error(error))?;
                map.warnings.iter().for_each(|warning| table.source.warn(&file.place, warning));
                (Some(map.tiles), map.layers)
            }
            (Some(_), Some(file)) => return Err(file.error("give `map` or `file`, and not both")),
        };
        match (layers, table.get("layers").or(table.get("tiles"))) {
            (Some(layers), _) => {
                for (name, field) in table.entries_of("layers")? {
                    field.find("layer", name, &layers)?;
                }
            }
            (None, Some(legend)) => return Err(legend.error("it goes with a Tiled map as `file`")),
            (None, None) => {}
        }
        Ok(tiles)
    }

    fn inline_map(&self, field: &Field<'_>) -> Result<TileMap> {
        let text =
            field.text().map_err(|_| field.expected("rows of signs between \"\"\" and \"\"\""))?;
        map::read_text(text, self.names).map_err(|error| {
            // Escapes aside, the map stands in the file as it is.
            let after_key = field.source.text.get(field.place.offset..).unwrap_or_default();
            let offset = after_key.find(text).zip(error.line).map_or(0, |(start, line)| {
                start + text.split_inclusive('\n').take(line - 1).map(str::len).sum::<usize>()
            });
            let place = Place { offset: field.place.offset + offset, ..field.place.clone() };
            field.source.error(&place, error)
        })
    }

    fn legend(&self, table: &Fields<'_>) -> Result<Legend> {
        let mut legend = Legend::default();
        for (name, field) in table.entries_of("layers")? {
            legend.layers.insert(name.into(), self.ground(&field)?);
        }
        for (id, field) in table.entries_of("tiles")? {
            let id = id.parse().ok().filter(|&id| id > 0).ok_or_else(|| {
                let id = excerpt(id);
                field.error(format_args!(
                    "expected a global tile id, from 1, as the key, not `{id}`"
                ))
            })?;
            legend.tiles.insert(id, self.ground(&field)?);
        }
        Ok(legend)
    }

    fn paint_areas(&self, table: &Fields<'_>, grid: Grid, tiles: &mut TileMap) -> Result<()> {
        let mut covered = 0;
        for entry in table.get("areas").map_or_else(Vec::new, |areas| areas.list()) {
            let entry = entry.table()?;
            entry.allow(&[&["ground", "at", "within"]])?;
            let ground = self.ground(&entry.require("ground")?)?;
            for tile in grid.tiles(self.area(&entry, |point| self.point(point))?) {
                tiles.set(tile, ground);
                covered += 1;
            }
            if covered > MOST_COVERED {
                let most = grouped(MOST_COVERED);
                return Err(
                    entry.error(format_args!("the areas cover at most {most} tiles together"))
                );
            }
        }
        Ok(())
    }

    /// The `at` or the `within` of an entry, with each place read by `point`.
    pub(super) fn area(
        &self,
        entry: &Fields<'_>,
        point: impl Fn(&Field<'_>) -> Result<Point>,
    ) -> Result<Area> {
        match (entry.get("at"), entry.get("within")) {
            (Some(at), None) => Ok(Area::At(point(&at)?)),
            (None, Some(within)) => {
                let [first, second] = within.corners(point)?;
                let area = Area::Within(first, second);
                if self.grid.is_some_and(|grid| grid.tiles(area).next().is_none()) {
                    let problem = "no tile has its centre in this area, so nothing is painted";
                    entry.source.warn(&within.place, problem);
                }
                Ok(area)
            }
            _ => Err(entry.error("give exactly one of `at` and `within`, such as at = [10, 10]")),
        }
    }

    pub(super) fn ground(&self, field: &Field<'_>) -> Result<GroundId> {
        if self.names.grounds.is_empty() {
            return Err(field.error(NO_TERRAIN));
        }
        let known = self.names.grounds.iter().map(|ground| &ground.name);
        super::values::id_of(field, "ground", field.text()?, known, GroundId::from_index)
    }
}
