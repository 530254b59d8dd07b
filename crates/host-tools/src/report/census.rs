use thorp_core::{Activity, ItemId, Meter, View};

use super::Share;

/// The whole world at one tick, in a few numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Census {
    pub(super) alive: u32,
    pub(super) dead: u32,
    pub(super) starving: u32,
    /// By [`Activity`].
    pub(super) busy_with: [u32; Activity::ALL.len()],
    /// By [`Meter`]: the mean over the living who have it.
    pub(super) means: [Option<f64>; Meter::ALL.len()],
    /// By item: the units in all stores, and their capacity.
    pub(super) stock: Vec<u64>,
    pub(super) capacity: Vec<u64>,
    /// By item: the units at all nodes.
    pub(super) at_nodes: Vec<u64>,
}

impl Census {
    /// Counts a world as it stands.
    pub fn take(world: &View<'_>) -> Self {
        Self::of_share(world, Share::All)
    }

    /// Counts a part of it.
    #[doc(hidden)]
    pub fn of_share(world: &View<'_>, share: Share) -> Self {
        let items = world.items().len();
        let mut census = Self {
            alive: 0,
            dead: 0,
            starving: 0,
            busy_with: Default::default(),
            means: Default::default(),
            stock: vec![0; items],
            capacity: vec![0; items],
            at_nodes: vec![0; items],
        };
        let mut sums = [(0i64, 0u32); Meter::ALL.len()];
        for agent in world.agents().filter(|agent| share.has(Some(agent.faction()))) {
            if !agent.is_alive() {
                census.dead += 1;
                continue;
            }
            census.alive += 1;
            census.starving += u32::from(agent.is_starving());
            if let Some(activity) = agent.activity() {
                census.busy_with[activity as usize] += 1;
            }
            for ((sum, count), &meter) in sums.iter_mut().zip(Meter::ALL) {
                if let Some(level) = agent.meter(meter) {
                    (*sum, *count) = (*sum + i64::from(level.to_bits()), *count + 1);
                }
            }
        }
        census.means =
            sums.map(|(sum, count)| (count > 0).then(|| sum as f64 / 65536.0 / f64::from(count)));

        let stores = world.stores().filter(|store| share.has(store.faction()));
        for (item, stock) in stores.flat_map(|store| store.stocks()) {
            census.stock[item.index()] += u64::from(stock.amount);
            census.capacity[item.index()] += u64::from(stock.capacity);
        }
        world
            .nodes()
            .filter(|_| share.has(None))
            .for_each(|node| census.at_nodes[node.item().index()] += u64::from(node.amount()));
        census
    }

    /// The agents that are not dead.
    pub fn alive(&self) -> u32 {
        self.alive
    }

    /// The agents that are dead, and not removed.
    pub fn dead(&self) -> u32 {
        self.dead
    }

    /// The agents that are starving.
    pub fn starving(&self) -> u32 {
        self.starving
    }

    /// The agents whose time goes to an activity.
    pub fn busy_with(&self, activity: Activity) -> u32 {
        self.busy_with[activity as usize]
    }

    /// The mean of a meter over the living who have it, if any do.
    pub fn mean(&self, meter: Meter) -> Option<f64> {
        self.means[meter as usize]
    }

    /// The units of an item in all stores.
    pub fn stock(&self, item: ItemId) -> u64 {
        self.stock.get(item.index()).copied().unwrap_or(0)
    }

    /// The units of an item at all nodes.
    pub fn at_nodes(&self, item: ItemId) -> u64 {
        self.at_nodes.get(item.index()).copied().unwrap_or(0)
    }

    /// The items that some store takes.
    pub fn stored_items(&self) -> impl Iterator<Item = ItemId> {
        ItemId::first(self.capacity.len()).filter(|item| self.capacity[item.index()] > 0)
    }
}
