//! The registries of nodes and stores.

use crate::{
    Claims, Faction, ItemId, NodeId, NodeSpec, Point, Rate, StoreId, Tick, Ticks,
    state::{NodeState, Shared, Shelf, State, StoreState},
    time::Stamp,
    wire::plain_data,
};

/// One node of a world, for reading.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    id: NodeId,
    item: ItemId,
    state: &'a NodeState,
    now: Tick,
}

impl<'a> Node<'a> {
    pub(crate) fn new(world: &State<Shared<'a>>, node: usize) -> Option<Self> {
        let state = &world.nodes[node];
        Some(Self { id: world.node_id(node), item: state.item?, state, now: world.header.tick })
    }

    /// Its id.
    pub fn id(&self) -> NodeId {
        self.id
    }

    /// What it has.
    pub fn item(&self) -> ItemId {
        self.item
    }

    /// Where it is.
    pub fn position(&self) -> Point {
        self.state.at
    }

    /// The units that it has.
    pub fn amount(&self) -> u32 {
        self.state.spec.amount
    }

    /// The units that it grows to.
    pub fn max(&self) -> u32 {
        self.state.spec.max
    }

    /// Its rank in a worker's choice.
    pub fn priority(&self) -> i16 {
        self.state.spec.priority
    }

    /// All its settings, by key.
    pub fn spec(&self) -> &'a NodeSpec {
        &self.state.spec
    }

    /// The time until the next unit, if one is growing.
    pub fn next_unit_in(&self) -> Option<Ticks> {
        self.state.growth_left(Stamp::of(self.now))
    }

    /// The units that tickets have reserved.
    pub fn reserved(&self) -> u32 {
        self.state.reserved
    }

    /// The units that eaters hold.
    pub fn held(&self) -> u32 {
        self.state.held
    }

    /// The units that are neither reserved nor held.
    pub fn free(&self) -> u32 {
        self.state.free()
    }

    /// The agents that have a ticket for it.
    pub fn workers(&self) -> u32 {
        self.state.workers.into()
    }

    /// Who claims it.
    pub fn claims(&self) -> Claims {
        self.state.claims
    }

    /// When any of this last changed. A tick more than 2^30 ago reads as later.
    pub fn last_change(&self) -> Tick {
        self.state.changed.before(self.now)
    }

    /// The host's own word.
    pub fn word(&self) -> u32 {
        self.state.word
    }
}

plain_data! {
    /// What a store has of one item.
    #[derive(Default)]
    #[non_exhaustive]
    pub struct Stock {
        /// The units that it has room for in all.
        pub capacity: u32,
        /// The units that it has.
        pub amount: u32,
        /// The room that is reserved for loads on their way.
        pub reserved: u32,
        /// The units that eaters hold.
        pub held: u32,
        /// How fast it uses them up.
        pub upkeep: Rate,
    }
}

/// One store of a world, for reading.
#[derive(Clone, Copy)]
pub struct Store<'a> {
    id: StoreId,
    state: &'a StoreState,
    shelves: &'a [Shelf],
    #[cfg(feature = "extensions")]
    word: u32,
    now: Tick,
}

impl<'a> Store<'a> {
    pub(crate) fn new(world: &State<Shared<'a>>, store: usize) -> Option<Self> {
        world.stores[store].is_present.then(|| Self::in_slot(world, store))
    }

    /// For a slot that has one.
    pub(crate) fn in_slot(world: &State<Shared<'a>>, store: usize) -> Self {
        let (state, shelves) = (&world.stores[store], &world.shelves[world.shelf_cells(store)]);
        Self {
            id: world.store_id(store),
            state,
            shelves,
            #[cfg(feature = "extensions")]
            word: world.store_word(store),
            now: world.header.tick,
        }
    }

    /// Its id.
    pub fn id(&self) -> StoreId {
        self.id
    }

    /// Where it is.
    pub fn position(&self) -> Point {
        self.state.at
    }

    /// The faction that it serves, unless it is open to all.
    pub fn faction(&self) -> Option<Faction> {
        self.state.faction
    }

    /// The host's own word. It is 0 in a world without the extension `game`.
    #[cfg(feature = "extensions")]
    pub fn word(&self) -> u32 {
        self.word
    }

    /// What it has of an item. All is zero for one that it does not take.
    pub fn stock(&self, item: ItemId) -> Stock {
        self.shelves.get(item.index()).map_or_else(Stock::default, |shelf| Stock {
            capacity: shelf.capacity,
            amount: shelf.stock,
            reserved: shelf.reserved,
            held: shelf.held,
            upkeep: shelf.upkeep,
        })
    }

    /// What it has of each item that it takes.
    pub fn stocks(&self) -> impl Iterator<Item = (ItemId, Stock)> + use<'a> {
        let store = *self;
        let all = ItemId::first(self.shelves.len()).map(move |item| (item, store.stock(item)));
        all.filter(|(_, stock)| stock.capacity > 0)
    }

    /// Who claims it.
    pub fn claims(&self) -> Claims {
        self.state.claims
    }

    /// When any of this last changed. A tick more than 2^30 ago reads as later.
    pub fn last_change(&self) -> Tick {
        self.state.changed.before(self.now)
    }
}
