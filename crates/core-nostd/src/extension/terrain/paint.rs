//! Painting, and what it does to sites and agents.

use super::{
    Area, Event, GroundId,
    grid::Rectangle,
    map::{ENTRANCE_TILES, Map, Painted},
    routing::Stage,
};
use crate::{
    Num, Point, Refusal, errand::Errand, extension::Extension, number::Square, state::Sim,
};

pub(super) const NO_TERRAIN: Refusal = Refusal::NoExtension(Extension::Terrain);

/// What a change to the map means for one agent.
enum Effect {
    Buried {
        to: Point,
    },
    /// It needs another route, if there is a way at all.
    RouteCut,
    /// Its speed or its site's entrance may be another.
    GroundChanged,
}

/// Where a map has changed.
#[derive(Clone, Copy)]
struct Change {
    tiles: Rectangle,
    /// A site in these may have another entrance.
    entrances: Rectangle,
    /// A tile or the entrance of a site in these may be in another region.
    regions: Rectangle,
}

impl Sim<'_> {
    pub(super) fn paint(&mut self, ground: GroundId, area: Area) -> Result<(), Refusal> {
        area.corners().into_iter().try_for_each(|corner| self.inside(corner))?;
        let mut edit = self.terrain_mut().ok_or(NO_TERRAIN)?.edit_map();
        let speed = edit.layout.speeds[ground.index()].ok_or(Refusal::UnknownGround)?;
        let (map, tiles) = (edit.map(), edit.map().grid().rectangle(area));
        let painted = match tiles.is_empty() {
            true => Painted { tiles: 0, regions_within: tiles },
            false if speed == Num::ZERO && map.open_tiles_in(tiles) == map.open_tiles() => {
                return Err(Refusal::NoOpenTile);
            }
            false => edit.paint(ground, tiles),
        };
        self.emit(Event::Painted { ground, area, tiles: painted.tiles }.into());
        if painted.tiles > 0 {
            self.map_changed(tiles, painted.regions_within);
        }
        Ok(())
    }

    /// Brings sites and agents in line with `tiles`. No tile outside `regions` is in another region.
    pub(super) fn map_changed(&mut self, tiles: Rectangle, regions: Rectangle) {
        let Some(grid) = self.terrain().map(|columns| *columns.map().grid()) else { return };
        let [entrances, regions] =
            [tiles, regions].map(|it| it.grown(ENTRANCE_TILES + 1, grid.whole()));
        self.refresh_entrances(&|site| regions.contains(grid.tile_at(site)));
        for agent in 0..self.agent_slots() {
            let Some(effect) = self.effect_on(agent, Change { tiles, entrances, regions }) else {
                continue;
            };
            self.wake_wholly(agent);
            match effect {
                Effect::Buried { to } => {
                    self.emit(Event::Displaced { agent: self.agent_id(agent), to }.into());
                    self.place(agent, to);
                }
                Effect::RouteCut => self.place(agent, self.position[agent]),
                Effect::GroundChanged => self.way_changed(agent),
            }
        }
    }

    fn effect_on(&self, agent: usize, change: Change) -> Option<Effect> {
        let columns = self.terrain().filter(|_| self.status[agent].is_present())?;
        let (map, from) = (columns.map(), self.position[agent]);
        let tile = map.grid().tile_at(from);
        if change.tiles.contains(tile) && !map.is_open(tile) {
            return map.nearest_open(from, Square::ANY).map(|to| Effect::Buried { to });
        }
        // The wall that it stands against may be gone.
        if let Errand::SteerOrder { .. } = self.errand[agent] {
            return Some(Effect::GroundChanged);
        }
        let (to, _) = self.destination(agent)?;
        let site =
            self.errand[agent].site().map(|site| map.grid().tile_at(self.site_position(site)));
        let ends = [tile, map.grid().tile_at(to)];
        if ends.into_iter().chain(site).any(|end| change.regions.contains(end))
            && !map.has_way(from, to)
        {
            return Some(Effect::RouteCut);
        }
        let route = &columns.route[agent];
        let legs = || {
            let bends = route.bends().map(|bend| map.grid().centre(bend));
            let ends = bends.chain(Some(to).filter(|_| route.stage != Stage::Partial));
            ends.scan(from, |from, to| Some([core::mem::replace(from, to), to]))
        };
        let is_touched = site.is_some_and(|site| change.entrances.contains(site))
            || legs().any(|leg| map.tiles_around(leg).overlaps(change.tiles));
        is_touched.then(|| match legs().all(|[from, to]| map.is_walkable(from, to)) {
            true => Effect::GroundChanged,
            false => Effect::RouteCut,
        })
    }
}

impl Map<'_> {
    fn tiles_around(&self, [from, to]: [Point; 2]) -> Rectangle {
        Rectangle::around(self.grid().tile_at(from), self.grid().tile_at(to))
    }
}
