//! What the user has selected.

use std::collections::HashSet;

use thorp_core::{AgentId, Point, Thing, View};

/// Anything on the map that can be selected. A zone has no id, and goes by its place in the world's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Object {
    Thing(Thing),
    Zone(usize),
}

impl Object {
    pub(crate) fn of(thing: impl Into<Thing>) -> Self {
        Self::Thing(thing.into())
    }

    pub(crate) fn position(self, world: &View<'_>) -> Option<Point> {
        match self {
            Self::Thing(Thing::Agent(id)) => world.agent(id).map(|agent| agent.position()),
            Self::Thing(Thing::Node(id)) => world.node(id).map(|node| node.position()),
            Self::Thing(Thing::Store(id)) => world.store(id).map(|store| store.position()),
            Self::Thing(_) => None,
            Self::Zone(nth) => world.zones().get(nth).map(|zone| zone.position()),
        }
    }

    pub(crate) fn thing(self) -> Option<Thing> {
        if let Self::Thing(thing) = self { Some(thing) } else { None }
    }
}

/// In the order of selecting, and each once.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Selection(Vec<Object>);

impl Selection {
    pub(crate) fn of<T: Into<Thing>>(things: impl IntoIterator<Item = T>) -> Self {
        things.into_iter().map(Object::of).collect()
    }

    pub(crate) fn objects(&self) -> &[Object] {
        &self.0
    }

    pub(crate) fn things(&self) -> impl Iterator<Item = Thing> + Clone {
        self.0.iter().filter_map(|object| object.thing())
    }

    pub(crate) fn agents(&self) -> impl Iterator<Item = AgentId> + Clone {
        self.things()
            .filter_map(|thing| if let Thing::Agent(agent) = thing { Some(agent) } else { None })
    }

    /// The thing, if it is one thing and nothing else.
    pub(crate) fn only(&self) -> Option<Thing> {
        if let [only] = self.0[..] { only.thing() } else { None }
    }

    pub(crate) fn has(&self, object: Object) -> bool {
        self.0.contains(&object)
    }

    /// Adds those of `other`, or takes them out if it has them all.
    pub(crate) fn toggled(&self, other: &Self) -> Self {
        let [own, others] = [self, other].map(|it| HashSet::<_>::from_iter(it.0.iter().copied()));
        match others.is_subset(&own) {
            true => self.0.iter().copied().filter(|it| !others.contains(it)).collect(),
            false => self.0.iter().chain(&other.0).copied().collect(),
        }
    }
}

impl FromIterator<Object> for Selection {
    fn from_iter<I: IntoIterator<Item = Object>>(objects: I) -> Self {
        let mut seen = HashSet::new();
        Self(objects.into_iter().filter(|&object| seen.insert(object)).collect())
    }
}
