//! The referee's rules about terrain.
//!
//! It keeps a map of its own from the events. It holds the tiles, the regions, the entrances and each
//! displacement to that map, and checks every move against it exactly.

use std::{collections::BTreeMap, rc::Rc};

use thorp_core::{AgentId, Event, EventKind, Point, View, terrain};

use crate::terrain::Chart;

/// Keeps a map of its own from the events, and holds tiles, regions and moves to it.
#[derive(Clone, Debug)]
pub(super) struct Linesman {
    /// Shared, since the simulator keeps a referee for each tick.
    chart: Rc<Chart>,
    places: BTreeMap<AgentId, Point>,
}

impl Linesman {
    /// `None` for a world without terrain.
    pub(super) fn new(view: View<'_>) -> Option<Self> {
        Some(Self { chart: Rc::new(Chart::of(view)?), places: places(view) })
    }

    pub(super) fn after_command(&mut self, view: View<'_>, events: &[Event]) {
        if let Some(displaced) = self.follow(view, events) {
            self.check_displacements(view, &displaced);
        }
        self.check_places(view);
    }

    /// If anything was painted, it gives where that has put whom.
    fn follow(&mut self, view: View<'_>, events: &[Event]) -> Option<BTreeMap<AgentId, Point>> {
        let own = events.iter().filter_map(|event| match event.kind {
            EventKind::Extension(own) => terrain::Event::try_from(own).ok(),
            _ => None,
        });
        let (mut displaced, mut is_painted) = (BTreeMap::new(), false);
        for event in own {
            match event {
                terrain::Event::Painted { ground, area, tiles, .. } => {
                    assert_eq!(
                        Rc::make_mut(&mut self.chart).paint(ground, area),
                        tiles,
                        "{event:?}"
                    );
                    is_painted = true;
                }
                terrain::Event::Displaced { agent, to, .. } => drop(displaced.insert(agent, to)),
                _ => panic!("{event:?} is new"),
            }
        }
        is_painted.then_some(displaced).inspect(|_| self.check_map(view))
    }

    /// Building sites paint before anyone moves.
    pub(super) fn after_step(&mut self, view: View<'_>, events: &[Event]) {
        let displaced = self.follow(view, events);
        self.places.extend(displaced.into_iter().flatten());
        for agent in view.agents() {
            let (id, to) = (agent.id(), agent.position());
            let from = self.places[&id];
            assert!(self.chart.allows_move(from, to), "{id:?} goes from {from:?} to {to:?}");
        }
        self.check_places(view);
    }

    fn check_map(&self, view: View<'_>) {
        let terrain = view.terrain().expect("terrain for good");
        assert!(Chart::of(view).as_ref() == Some(&self.chart), "other tiles were painted");
        self.chart.assert_regions_are(terrain);
        // The first few are enough, and a large world would take long.
        for site in view.nodes().take(6).map(|node| node.position()) {
            let entrance = terrain.entrance(site);
            assert!(self.chart.is_entrance(site, entrance), "{entrance:?} for {site:?}");
        }
    }

    fn check_displacements(&self, view: View<'_>, displaced: &BTreeMap<AgentId, Point>) {
        for agent in view.agents() {
            let (id, to) = (agent.id(), agent.position());
            let from = self.places[&id];
            let is_right = match displaced.get(&id) {
                Some(&told) => {
                    told == to
                        && !self.chart.is_open_at(from)
                        && self.chart.is_nearest_open(from, to)
                }
                None => from == to,
            };
            assert!(is_right, "a painting puts {id:?} from {from:?} at {to:?}");
        }
    }

    /// Everyone is on an open tile, and is going only where a way leads.
    fn check_places(&mut self, view: View<'_>) {
        let terrain = view.terrain().expect("terrain for good");
        for agent in view.agents() {
            let (id, at) = (agent.id(), agent.position());
            assert!(self.chart.is_open_at(at), "{id:?} is on a blocked tile, at {at:?}");
            if let Some(to) = agent.destination() {
                assert!(
                    terrain.can_reach(at, to),
                    "{id:?} at {at:?} is cut off from {to:?}: {}",
                    agent.reason()
                );
            }
        }
        self.places = places(view);
    }
}

fn places(view: View<'_>) -> BTreeMap<AgentId, Point> {
    view.agents().map(|agent| (agent.id(), agent.position())).collect()
}
