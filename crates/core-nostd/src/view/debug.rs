//! What `{:?}` prints of the views: enough to know a thing by, and not the whole world behind it.

use core::fmt::{self, Debug, Formatter};

use super::{Agent, Node, Store, View};
use crate::Meter;

impl Debug for View<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("View")
            .field("tick", &self.tick().0)
            .field("size", &format_args!("{}", self.size()))
            .field("agents", &self.agents().count())
            .field("nodes", &self.nodes().count())
            .field("stores", &self.stores().count())
            .finish_non_exhaustive()
    }
}

impl Debug for Agent<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut agent = f.debug_struct("Agent");
        agent
            .field("id", &self.id())
            .field("kind", &self.kind())
            .field("position", &format_args!("{}", self.position()))
            .field("motion", &self.motion());
        for &meter in Meter::ALL {
            if let Some(level) = self.meter(meter) {
                agent.field(meter.name(), &level);
            }
        }
        agent.field("job", &self.job()).field("load", &self.load()).finish_non_exhaustive()
    }
}

impl Debug for Node<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node")
            .field("id", &self.id())
            .field("item", &self.item())
            .field("position", &format_args!("{}", self.position()))
            .field("amount", &self.amount())
            .finish_non_exhaustive()
    }
}

impl Debug for Store<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let stock = fmt::from_fn(|f| {
            f.debug_map().entries(self.stocks().map(|(item, it)| (item, it.amount))).finish()
        });
        f.debug_struct("Store")
            .field("id", &self.id())
            .field("position", &format_args!("{}", self.position()))
            .field("faction", &self.faction())
            .field("stock", &stock)
            .finish_non_exhaustive()
    }
}
