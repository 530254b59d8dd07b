//! Regions: the parts of a map between which there is no way, and the labels that tell them apart.

use super::{Cell, ChunkAt, Door, Map, MapEdit, doors::OWN_SLOTS};
use crate::{
    extension::terrain::{
        Tile,
        grid::Rectangle,
        routing::{Entry, Flood},
    },
    index::RegionMark,
};

/// A part of a map in which there is a way from every place to every other. It can only be compared
/// with others that the same world gave, with no painting in between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region(u32);

/// That of a door whose region is yet to be found.
const NO_LABEL: u32 = 0;

/// A region with no door has this bit, above its chunk and its first cell.
const ENCLOSED: u32 = 1 << 31;

/// The most groups of doors around a painting that are looked at one by one. With more, all labels
/// are found afresh.
const MOST_GROUPS: usize = 32;

impl Region {
    /// That of a blocked tile is another than any region's.
    pub(crate) fn mark(region: Option<Self>) -> RegionMark {
        RegionMark(region.map_or(u8::MAX, |Self(label)| (label % 254) as u8 + 1))
    }
}

impl Map<'_> {
    /// `None` for a blocked tile.
    pub(crate) fn region(&self, tile: Tile) -> Option<Region> {
        let index = self.index(tile.chunk());
        let chunk = &self.chunks[index];
        let part = chunk.open.part_with(tile.cell());
        Some(Region(
            match chunk.doors.slots().find(|&slot| part.contains(chunk.doors.cell(slot))) {
                Some(slot) => self.label(self.door(index, slot)),
                None => ENCLOSED | (index * Cell::COUNT + part.first()?.index()) as u32,
            },
        ))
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

    /// Shows `take` each door that `door` has a way to inside one of `chunks`.
    #[inline]
    fn each_neighbour(&self, door: Door, chunks: Rectangle, mut take: impl FnMut(Door)) {
        for (at, slot) in self.both_sides(door).into_iter().filter(|&(at, _)| chunks.contains(at)) {
            let (index, chunk) = (self.index(at), self.chunk(at));
            let others =
                chunk.doors.slots().filter(|&other| chunk.table.cost(slot, other).is_some());
            others.for_each(|other| take(self.door(index, other)));
        }
    }

    fn neighbour_in_other_region(&self, door: Door) -> Option<Door> {
        let mut found = None;
        self.each_neighbour(door, self.all_chunks(), |other| {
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
            self.each_neighbour(door, self.all_chunks(), |other| {
                match self.label(other) == label {
                    true if floods[1 - side].has(other) => have_met = true,
                    true => floods[side].add(other),
                    false => {}
                }
            });
            if have_met {
                break;
            }
        }
        None
    }
}

impl MapEdit<'_> {
    pub(super) fn label_everything(&mut self) {
        self.survey.last_label = NO_LABEL;
        let all = self.map().all_chunks();
        self.labels.fill([NO_LABEL; OWN_SLOTS]);
        self.label_groups(all, |_| {});
    }

    /// Mends the labels after a painting in the `changed` chunks. A painting either only blocks or
    /// only opens, so regions either only split or only join. Says whether a tile beyond the chunks
    /// next to those may be in another region now.
    pub(super) fn mend_labels(&mut self, changed: Rectangle, has_blocked: bool) -> bool {
        for chunk in changed.each() {
            let index = self.map().index(chunk);
            for slot in self.chunks[index].doors.slots() {
                self.set_label(self.map().door(index, slot), NO_LABEL);
            }
        }
        let around = changed.grown(1, self.map().all_chunks());
        let (mut groups, mut has_too_many) = (heapless::Vec::<Door, MOST_GROUPS>::new(), false);
        let has_joined =
            self.label_groups(around, |door| has_too_many |= groups.push(door).is_err());
        if (has_blocked && has_too_many) || self.survey.last_label >= ENCLOSED / 2 {
            self.label_everything();
            true
        } else if has_blocked {
            self.split_regions(&groups)
        } else {
            has_joined && self.join_regions(around)
        }
    }

    /// Groups the doors of `chunks` by the ways inside those. A door with no label takes one from its
    /// group, or else the group is a new region. `take` is shown a door of each of the other groups.
    /// Says whether one has different labels.
    fn label_groups(&mut self, chunks: Rectangle, mut take: impl FnMut(Door)) -> bool {
        let ([mut flood, _], mut is_mixed) = (Flood::pair(self.entries), false);
        for chunk in chunks.each() {
            let index = self.map().index(chunk);
            for slot in self.chunks[index].doors.slots() {
                let (map, first, start) = (self.map(), self.map().door(index, slot), flood.len());
                if flood.has(first) {
                    continue;
                }
                flood.add(first);
                let mut label = NO_LABEL;
                while let Some(door) = flood.next() {
                    let own = map.label(door);
                    is_mixed |= own != NO_LABEL && label != NO_LABEL && own != label;
                    label = label.max(own);
                    map.each_neighbour(door, chunks, |other| flood.add(other));
                }
                match label {
                    NO_LABEL => label = self.new_label(),
                    _ => take(first),
                }
                for door in flood.doors_from(start) {
                    if self.map().label(door) == NO_LABEL {
                        self.set_label(door, label);
                    }
                }
            }
        }
        is_mixed
    }

    /// Groups that have the same label may no longer have a way between them.
    fn split_regions(&mut self, groups: &[Door]) -> bool {
        let mut has_split = false;
        for (at, &door) in groups.iter().enumerate() {
            // All earlier groups that still have its label are known to be one region.
            let is_alike = |other: &&Door| self.map().label(**other) == self.map().label(door);
            if let Some(&earlier) = groups[..at].iter().rfind(is_alike)
                && let Some((_, part)) = self.map().smaller_part([earlier, door], self.entries)
            {
                let label = self.new_label();
                part.doors_from(0).for_each(|door| self.set_label(door, label));
                has_split = true;
            }
        }
        has_split
    }

    fn join_regions(&mut self, chunks: Rectangle) -> bool {
        for chunk in chunks.each() {
            let index = self.map().index(chunk);
            for slot in self.chunks[index].doors.slots() {
                let door = self.map().door(index, slot);
                while let Some(other) = self.map().neighbour_in_other_region(door)
                    && let Some((side, part)) = self.map().smaller_part([door, other], self.entries)
                {
                    let label = self.map().label([other, door][side]);
                    part.doors_from(0).for_each(|door| self.set_label(door, label));
                }
            }
        }
        true
    }

    fn new_label(&mut self) -> u32 {
        self.survey.last_label += 1;
        self.survey.last_label
    }

    fn set_label(&mut self, Door(door): Door, label: u32) {
        self.labels.as_flattened_mut()[door as usize] = label;
    }
}
