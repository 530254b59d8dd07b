//! Changing a map, and keeping what is derived from it true.

use super::{
    CHUNK_SIDE, Cells, Chunk, ChunkAt, Labels, Layout, Map, Mix, Survey, Tiles, doors::door_offsets,
};
use crate::{
    Num, Point,
    extension::terrain::{
        Columns, Grid, GroundId, Tile, chunks, grid::Rectangle, ground::weight_of, routing::Entry,
    },
    random,
    state::Unique,
    wire::Blank,
};

/// A map that is being changed.
pub(crate) struct MapEdit<'a> {
    pub(crate) layout: &'a mut Layout,
    version: &'a mut u64,
    pub(super) survey: &'a mut Survey,
    tiles: &'a mut [Tiles],
    pub(super) chunks: &'a mut [Chunk],
    pub(super) labels: &'a mut [Labels],
    /// Scratch space, with one for each door.
    pub(super) entries: &'a [Entry],
}

/// What a painting has done.
pub(crate) struct Painted {
    pub(crate) tiles: u32,
    /// Tiles outside these are in the regions that they were in.
    pub(crate) regions_within: Rectangle,
}

impl<'a> Columns<Unique<'a>> {
    pub(crate) fn edit_map(self) -> MapEdit<'a> {
        let entries = self.door_entries.as_flattened();
        self.last_search[0].forget(entries);
        MapEdit {
            layout: &mut self.map[0],
            version: &mut self.version[0],
            survey: &mut self.survey[0],
            tiles: self.tiles,
            chunks: self.chunks,
            labels: self.labels,
            entries,
        }
    }
}

impl MapEdit<'_> {
    #[inline]
    pub(crate) fn map(&self) -> Map<'_> {
        Map { survey: self.survey, tiles: self.tiles, chunks: self.chunks, labels: self.labels }
    }

    /// Makes it all grass, with the built-in grounds.
    pub(crate) fn start(&mut self, grid: Grid) {
        self.layout.tile_side = grid.tile_side();
        for ground in GroundId::all() {
            self.layout.speeds[ground.index()] = ground.built_in_speed();
        }
        self.tiles[..chunks(grid.columns(), grid.rows())].fill(Tiles::BLANK);
        self.derive(grid);
    }

    /// Takes tiles that were just read, unless they are not those of a map of `chunk_count` chunks in
    /// a world of this size. Whether they have their digest is for the invariants to say.
    pub(crate) fn load(&mut self, size: Point, chunk_count: usize) -> Option<()> {
        let grid = Grid::new(size, self.layout.tile_side)?;
        (chunks(grid.columns(), grid.rows()) == chunk_count && self.layout.are_speeds_sound())
            .then_some(())?;
        let is_sound = |(tiles, chunk): (&Tiles, ChunkAt)| {
            let outside = !Cells::of(grid.whole(), chunk);
            (outside & !tiles.cells_with(GroundId::BLANK)).is_empty()
                && tiles
                    .grounds(Cells::ALL)
                    .all(|(ground, _)| self.layout.speeds[ground.index()].is_some())
        };
        self.tiles.iter().zip(grid.whole().chunks().each()).all(is_sound).then_some(())?;
        // A rewind mostly loads the map that is there already.
        let speeds = self.layout.speeds.map(Option::unwrap_or_default);
        let is_known =
            *self.version != u64::BLANK && (grid, speeds) == (self.survey.grid, self.survey.speeds);
        if !is_known {
            let saved = self.layout.digest;
            self.derive(grid);
            self.layout.digest = saved;
        }
        Some(())
    }

    pub(crate) fn fill(&mut self, ground_of: &dyn Fn(Tile) -> GroundId) {
        for tile in self.survey.grid.whole().each() {
            self.tiles[self.map().index(tile.chunk())].set(tile.cell(), ground_of(tile));
        }
        self.derive(self.survey.grid);
    }

    pub(crate) fn set_speed(&mut self, ground: GroundId, speed: Num) {
        self.layout.speeds[ground.index()] = Some(speed);
        if self.survey.counts[ground.index()] > 0 {
            return self.derive(self.survey.grid);
        }
        self.take_speeds();
    }

    /// `tiles` is not empty.
    pub(crate) fn paint(&mut self, ground: GroundId, tiles: Rectangle) -> Painted {
        let (touched, mut count) = (tiles.chunks(), 0);
        for chunk in touched.each() {
            let (index, before) = (self.map().index(chunk), self.tiles[self.map().index(chunk)]);
            let cells = Cells::of(tiles, chunk) & !before.cells_with(ground);
            if cells.is_empty() {
                continue;
            }
            for (old, own) in before.grounds(cells) {
                self.survey.counts[old.index()] -= own.count();
            }
            cells.each().for_each(|cell| self.tiles[index].set(cell, ground));
            count += cells.count();
            self.layout.digest = self
                .layout
                .digest
                .wrapping_sub(before.digest(index))
                .wrapping_add(self.tiles[index].digest(index));
            (self.chunks[index].open, self.chunks[index].mix) = self.map().find_grounds(chunk);
        }
        let around = touched.grown(1, self.map().all_chunks());
        let mut regions_within = around.tiles();
        if count > 0 {
            self.survey.counts[ground.index()] += count;
            self.sum_up_grounds();
            let corner = |tile: Tile| u64::from(tile.column) << 16 | u64::from(tile.row);
            self.note_change(random(self.layout.digest, corner(tiles.first), corner(tiles.last)));
            self.refresh_doors(touched);
            if self.mend_labels(tiles, self.survey.weights[ground.index()] > 0) {
                regions_within = self.survey.grid.whole();
            }
        }
        Painted { tiles: count, regions_within }
    }

    /// Works out everything afresh, from the layout and the tiles.
    fn derive(&mut self, grid: Grid) {
        let width = grid.columns().div_ceil(CHUNK_SIDE);
        *self.survey = Survey { grid, width, door_offsets: door_offsets(width), ..Survey::BLANK };
        self.layout.digest = self.map().digest();
        *self.version = self.layout.digest ^ grid.digest();
        self.take_speeds();
        let all = self.map().all_chunks();
        for (index, chunk) in all.each().enumerate() {
            for (ground, own) in self.tiles[index].grounds(Cells::of(grid.whole(), chunk)) {
                self.survey.counts[ground.index()] += own.count();
            }
            (self.chunks[index].open, self.chunks[index].mix) = self.map().find_grounds(chunk);
        }
        self.sum_up_grounds();
        self.refresh_doors(all);
        self.label_everything();
    }

    fn take_speeds(&mut self) {
        for (index, speed) in self.layout.speeds.into_iter().enumerate() {
            let speed = speed.unwrap_or_default();
            (self.survey.speeds[index], self.survey.weights[index]) = (speed, weight_of(speed));
            self.note_change(speed.to_bits() as u64);
        }
    }

    fn sum_up_grounds(&mut self) {
        let survey = &mut *self.survey;
        (survey.mix, survey.top_speed) = (Mix::NONE, Num::ZERO);
        for ground in GroundId::all().filter(|ground| survey.counts[ground.index()] > 0) {
            survey.mix = survey.mix.with(ground, survey.weights[ground.index()]);
            survey.top_speed = survey.top_speed.max(survey.speeds[ground.index()]);
        }
    }

    /// A version is never blank.
    fn note_change(&mut self, change: u64) {
        *self.version = random(*self.version, change, 0) | 1;
    }

    /// The chunks beside the changed ones need a new table only if their doors have moved.
    fn refresh_doors(&mut self, changed: Rectangle) {
        for chunk in changed.grown(1, self.map().all_chunks()).each() {
            let Rectangle { first, last } = changed;
            let is_diagonal = !(first.column..=last.column).contains(&chunk.column)
                && !(first.row..=last.row).contains(&chunk.row);
            if is_diagonal {
                continue;
            }
            let (index, doors) = (self.map().index(chunk), self.map().find_doors(chunk));
            let before = core::mem::replace(&mut self.chunks[index].doors, doors);
            if before != doors || changed.contains(chunk) {
                doors
                    .new_since(&before)
                    .for_each(|slot| self.drop_label(self.map().door(index, slot)));
                self.chunks[index].table = self.map().find_table(index);
            }
        }
    }
}

impl Map<'_> {
    /// A chunk's open tiles, and their grounds.
    fn find_grounds(&self, chunk: ChunkAt) -> (Cells, Mix) {
        let grounds = self.tiles[self.index(chunk)].grounds(Cells::of(self.grid().whole(), chunk));
        grounds.fold((Cells::NONE, Mix::NONE), |(open, mix), (ground, own)| {
            let weight = self.survey.weights[ground.index()];
            (if weight > 0 { open | own } else { open }, mix.with(ground, weight))
        })
    }

    /// Whether what is derived for a chunk is what its tiles give.
    pub(crate) fn is_chunk_true(&self, at: ChunkAt) -> bool {
        let (open, mix) = self.find_grounds(at);
        let (doors, table) = (self.find_doors(at), self.find_table(self.index(at)));
        *self.chunk(at) == Chunk { open, mix, doors, table } && self.are_labels_sound(at)
    }
}
