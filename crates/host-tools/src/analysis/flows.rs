//! What each faction has done with each item.

use std::{collections::BTreeMap, iter::Sum};

use thorp_core::{
    AgentId, Event, EventKind, Faction, ItemId, StoreId, View,
    economy::{self, Economy},
    extension::ExtensionEvent,
};

/// The units of one item that agents have handled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flow {
    /// Taken from nodes as work.
    pub gathered: u64,
    /// Made in batches.
    pub made: u64,
    /// Picked up by porters.
    pub hauled: u64,
    /// Used by batches and building sites.
    pub used: u64,
    /// Eaten.
    pub eaten: u64,
}

impl Flow {
    /// The names of those that time series and sweeps have.
    #[doc(hidden)]
    pub const COLUMNS: [&str; 4] = ["gathered", "made", "used", "eaten"];

    /// Their values for several items: what was gathered of each, then what was made, and so on.
    #[doc(hidden)]
    pub fn cells(items: impl Iterator<Item = Self>) -> Vec<u64> {
        let items = Vec::from_iter(items.map(|it| [it.gathered, it.made, it.used, it.eaten]));
        (0..Self::COLUMNS.len()).flat_map(|nth| items.iter().map(move |it| it[nth])).collect()
    }
}

impl Sum for Flow {
    fn sum<I: Iterator<Item = Self>>(flows: I) -> Self {
        flows.fold(Self::default(), |sum, flow| Self {
            gathered: sum.gathered + flow.gathered,
            made: sum.made + flow.made,
            hauled: sum.hauled + flow.hauled,
            used: sum.used + flow.used,
            eaten: sum.eaten + flow.eaten,
        })
    }
}

/// Adds up the events of a run. Each counts for the faction of the agent who did it.
#[derive(Clone, Debug, Default)]
pub struct Flows {
    /// By faction, and then by item.
    flows: Vec<Vec<Flow>>,
    /// Who began the batch that is under way at a workshop.
    makers: BTreeMap<StoreId, Faction>,
}

impl Flows {
    /// Takes note of the events that have led to `world`.
    pub fn observe(&mut self, world: &View<'_>, events: &[Event]) {
        let faction = |agent| world.agent(agent).map_or_else(Faction::default, |it| it.faction());
        // A site's builders are let go just before it is finished.
        let mut builder = None;
        for event in events {
            match event.kind {
                EventKind::JobProgress { agent, item, amount, .. } => {
                    self.entry(faction(agent), item).gathered += u64::from(amount)
                }
                EventKind::Ate { agent, item, .. } => self.entry(faction(agent), item).eaten += 1,
                EventKind::JobCompleted { agent, .. } => builder = Some(agent),
                EventKind::Extension(ExtensionEvent::Economy(event)) => {
                    world.economy().inspect(|it| self.add(it, event, &faction, builder));
                }
                _ => {}
            }
        }
    }

    fn add(
        &mut self,
        economy: &Economy<'_>,
        event: economy::Event,
        faction: &dyn Fn(AgentId) -> Faction,
        builder: Option<AgentId>,
    ) {
        let mut book = |faction, goods: &economy::Goods, column: fn(&mut Flow) -> &mut u64| {
            goods
                .iter()
                .for_each(|(item, units)| *column(self.entry(faction, item)) += u64::from(units))
        };
        match event {
            economy::Event::BatchBegan { agent, store, recipe, .. } => {
                book(faction(agent), economy.recipes()[recipe.index()].inputs(), |it| &mut it.used);
                self.makers.insert(store, faction(agent));
            }
            economy::Event::BatchMade { store, recipe, .. } => {
                let owner = || economy.workplace(store)?.store().faction();
                let maker = self.makers.remove(&store).or_else(owner).unwrap_or_default();
                for (item, units) in economy.recipes()[recipe.index()].outputs().iter() {
                    self.entry(maker, item).made += u64::from(units);
                }
            }
            economy::Event::SiteFinished { plan, .. } => {
                let builder = builder.map(faction).unwrap_or_default();
                book(builder, economy.plans()[plan.index()].needs(), |it| &mut it.used);
            }
            economy::Event::PickedUp { agent, item, amount, .. } => {
                self.entry(faction(agent), item).hauled += u64::from(amount)
            }
            _ => {}
        }
    }

    fn entry(&mut self, faction: Faction, item: ItemId) -> &mut Flow {
        fn grown<T: Clone + Default>(list: &mut Vec<T>, index: usize) -> &mut T {
            list.resize(list.len().max(index + 1), T::default());
            &mut list[index]
        }
        grown(grown(&mut self.flows, faction.0.into()), item.index())
    }

    /// Of all factions together.
    pub fn of(&self, item: ItemId) -> Flow {
        self.flows.iter().filter_map(|flows| flows.get(item.index())).copied().sum()
    }

    /// Of one faction.
    pub fn of_faction(&self, item: ItemId, faction: Faction) -> Flow {
        let flows = self.flows.get(usize::from(faction.0));
        flows.and_then(|flows| flows.get(item.index())).copied().unwrap_or_default()
    }

    /// The factions that have handled anything.
    pub fn factions(&self) -> impl Iterator<Item = Faction> {
        (0..=u8::MAX)
            .zip(&self.flows)
            .filter(|(_, flows)| !flows.is_empty())
            .map(|it| Faction(it.0))
    }
}
