//! Regions: the parts of a map between which there is no way, and the labels that tell them apart.

use super::{Cell, Cells, ChunkAt, Door, Map, MapEdit, doors::OWN_SLOTS};
use crate::{
    extension::terrain::{
        Tile,
        grid::Rectangle,
        routing::{Entry, Flood},
    },
    index::RegionHash,
};

/// A part of a map in which there is a way from every place to every other. It can only be compared
/// with others that the same world gave, with no painting in between.
///
/// Its label depends on the world's past, so a game that went by their order would desync.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region(u32);

/// That of a door whose region is yet to be found.
const NO_LABEL: u32 = 0;

/// A region with no door has this bit, above its chunk and its first cell.
const ENCLOSED: u32 = 1 << 31;

/// The most doors beside a painting that are asked one by one whether they are still joined. With
/// more, all labels are found afresh.
const MOST_LOOSE_ENDS: usize = 32;

impl Region {
    /// That of a blocked tile is another than any region's.
    pub(crate) fn hashed(region: Option<Self>) -> RegionHash {
        RegionHash(region.map_or(u8::MAX, |Self(label)| (label % 254) as u8 + 1))
    }
}

impl Map<'_> {
    /// `None` for a blocked tile.
    pub(crate) fn region(&self, tile: Tile) -> Option<Region> {
        let index = self.index(tile.chunk());
        let chunk = &self.chunks[index];
        let part = chunk.open.part_with(tile.cell());
        Some(Region(match self.door_among(index, part) {
            Some(door) => self.label(door),
            None => ENCLOSED | (index * Cell::COUNT + part.first()?.index()) as u32,
        }))
    }

    #[inline(always)]
    fn door_among(&self, chunk: usize, cells: Cells) -> Option<Door> {
        let doors = &self.chunks[chunk].doors;
        doors
            .slots()
            .find(|&slot| cells.contains(doors.cell(slot)))
            .map(|slot| self.door(chunk, slot))
    }

    #[inline]
    pub(crate) fn connects(&self, from: Tile, to: Tile) -> bool {
        self.region(from).is_some_and(|own| self.region(to) == Some(own))
    }

    fn label(&self, Door(door): Door) -> u32 {
        self.labels.as_flattened()[door as usize]
    }

    fn doors_of(&self, chunk: ChunkAt) -> impl Iterator<Item = Door> {
        let index = self.index(chunk);
        self.chunks[index].doors.slots().map(move |slot| self.door(index, slot))
    }

    /// Shows `take` each door that `door` has a way to inside one of its chunks.
    #[inline]
    fn each_neighbour(&self, door: Door, mut take: impl FnMut(Door)) {
        for (at, slot) in self.both_sides(door) {
            let index = self.index(at);
            self.chunks[index].ways_from(slot).for_each(|(other, _)| take(self.door(index, other)));
        }
    }

    fn neighbour_in_other_region(&self, door: Door) -> Option<Door> {
        let mut found = None;
        self.each_neighbour(door, |other| {
            found = found.or(Some(other).filter(|&other| self.label(other) != self.label(door)));
        });
        found
    }

    pub(super) fn are_labels_sound(&self, chunk: ChunkAt) -> bool {
        self.doors_of(chunk).all(|door| {
            self.label(door) != NO_LABEL && self.neighbour_in_other_region(door).is_none()
        })
    }

    /// Floods from two doors in turn, each through its own label, until one has all of its part. So
    /// it takes time for the smaller of the two. `None` if they meet.
    fn smaller_part<'e>(
        &self,
        doors: [Door; 2],
        entries: &'e [Entry],
    ) -> Option<(usize, Flood<'e>)> {
        let mut floods = Flood::pair(entries);
        floods.iter_mut().zip(doors).for_each(|(flood, door)| flood.add(door));
        for side in [0, 1].into_iter().cycle() {
            let Some(door) = floods[side].next() else {
                return floods.into_iter().enumerate().nth(side);
            };
            let (label, mut have_met) = (self.label(door), false);
            self.each_neighbour(door, |other| match self.label(other) == label {
                true if floods[1 - side].has(other) => have_met = true,
                true => floods[side].add(other),
                false => {}
            });
            if have_met {
                break;
            }
        }
        None
    }

    /// A door for each part of a chunk that borders on `tiles`. Whatever those have cut off since they
    /// were blocked has one of these, unless it has no door.
    fn loose_ends(&self, tiles: Rectangle) -> Option<heapless::Vec<Door, MOST_LOOSE_ENDS>> {
        let (around, mut ends) = (tiles.grown(1, self.grid().whole()), heapless::Vec::new());
        let with_rows_of = |columns: Rectangle, rows: Rectangle| Rectangle {
            first: Tile::new(columns.first.column, rows.first.row),
            last: Tile::new(columns.last.column, rows.last.row),
        };
        for chunk in around.chunks().each() {
            let (index, open) = (self.index(chunk), self.chunk(chunk).open);
            let beside = [with_rows_of(around, tiles), with_rows_of(tiles, around)];
            let beside = beside.into_iter().filter(|it| it.chunks().contains(chunk));
            let mut left =
                beside.fold(Cells::NONE, |cells, it| cells | Cells::of(it, chunk)) & open;
            while let Some(cell) = left.first() {
                let part = open.part_with(cell);
                left = left & !part;
                self.door_among(index, part).map_or(Ok(()), |door| ends.push(door)).ok()?;
            }
        }
        Some(ends)
    }
}

impl MapEdit<'_> {
    pub(super) fn label_everything(&mut self) {
        self.survey.last_label = NO_LABEL;
        self.labels.fill([NO_LABEL; OWN_SLOTS]);
        self.label_new_doors(self.map().all_chunks());
    }

    pub(super) fn drop_label(&mut self, door: Door) {
        self.set_label(door, NO_LABEL);
    }

    /// Mends the labels after a painting of `tiles`. That either only blocks or only opens, so regions
    /// either only split or only join. Says whether a tile beyond the chunks next to those may be in
    /// another region now.
    pub(super) fn mend_labels(&mut self, tiles: Rectangle, is_open: bool) -> bool {
        self.label_new_doors(tiles.chunks());
        let has_labels_left = self.survey.last_label < ENCLOSED / 2;
        if has_labels_left && is_open {
            self.join_regions(tiles.chunks())
        } else if has_labels_left && let Some(ends) = self.map().loose_ends(tiles) {
            self.split_regions(&ends)
        } else {
            self.label_everything();
            true
        }
    }

    /// Doors with no label take one from a door that they lead to. If there is none, they are a region.
    fn label_new_doors(&mut self, chunks: Rectangle) {
        for chunk in chunks.each() {
            let index = self.map().index(chunk);
            for slot in self.chunks[index].doors.slots() {
                let (map, first) = (self.map(), self.map().door(index, slot));
                if map.label(first) != NO_LABEL {
                    continue;
                }
                let ([mut flood, _], mut label) = (Flood::pair(self.entries), NO_LABEL);
                flood.add(first);
                while let Some(door) = flood.next() {
                    map.each_neighbour(door, |other| match map.label(other) {
                        NO_LABEL => flood.add(other),
                        known => label = known,
                    });
                }
                let label = if label == NO_LABEL { self.new_label() } else { label };
                flood.doors().for_each(|door| self.set_label(door, label));
            }
        }
    }

    /// Some of these doors that have the same label may no longer have a way between them.
    fn split_regions(&mut self, doors: &[Door]) -> bool {
        let mut has_split = false;
        for (at, &door) in doors.iter().enumerate() {
            // All earlier ones that still have its label are known to be in one region.
            let is_alike = |other: &&Door| self.map().label(**other) == self.map().label(door);
            if let Some(&earlier) = doors[..at].iter().rfind(is_alike).filter(|&&it| it != door)
                && let Some((_, part)) = self.map().smaller_part([earlier, door], self.entries)
            {
                let label = self.new_label();
                part.doors().for_each(|door| self.set_label(door, label));
                has_split = true;
            }
        }
        has_split
    }

    fn join_regions(&mut self, chunks: Rectangle) -> bool {
        let mut has_joined = false;
        for chunk in chunks.each() {
            let index = self.map().index(chunk);
            for slot in self.chunks[index].doors.slots() {
                let door = self.map().door(index, slot);
                while let Some(other) = self.map().neighbour_in_other_region(door)
                    && let Some((side, part)) = self.map().smaller_part([door, other], self.entries)
                {
                    let label = self.map().label([other, door][side]);
                    part.doors().for_each(|door| self.set_label(door, label));
                    has_joined = true;
                }
            }
        }
        has_joined
    }

    fn new_label(&mut self) -> u32 {
        self.survey.last_label += 1;
        self.survey.last_label
    }

    fn set_label(&mut self, Door(door): Door, label: u32) {
        self.labels.as_flattened_mut()[door as usize] = label;
    }
}
