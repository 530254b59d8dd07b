//! Whether the terrain parts agents from the sites that they need.

use std::collections::{BTreeMap, BTreeSet};

use thorp_core::{
    Command, Faction, ItemId, JobId, Meter, Part, Point, Thing,
    economy::{self, PlanId, RecipeId},
    extension::ExtensionCommand,
    terrain::{Region, Terrain},
};

use super::{Adviser, is_autonomous};
use crate::{
    living::food_needed,
    scenario::{
        jobs::JobPlan,
        things::{AgentPlan, Entry},
    },
    text::{excerpt, grouped},
};

/// What some sites have between them.
#[derive(Default)]
struct Offer {
    at_nodes: BTreeSet<ItemId>,
    /// Each with the faction that its store serves.
    room: BTreeSet<(ItemId, Option<Faction>)>,
    stock: BTreeSet<(ItemId, Option<Faction>)>,
    recipes: BTreeSet<RecipeId>,
    /// A command or a plan adds a store or changes one, which may then have anything.
    has_any_store: bool,
}

fn serves(shelves: &BTreeSet<(ItemId, Option<Faction>)>, item: ItemId, own: Faction) -> bool {
    shelves.contains(&(item, None)) || shelves.contains(&(item, Some(own)))
}

/// What agents may be cut off from.
#[derive(Clone, Copy)]
enum Need {
    Nodes(JobId),
    Stores(JobId),
    Workshops(JobId),
    Food(Meter),
}

/// The words for so many of an entry's things.
fn which<T>(some: u32, entry: &Entry<T>, noun: &str) -> String {
    match entry.placement.count() {
        1 => format!("the {noun}"),
        all => format!("{} of these {} {noun}s", grouped(some), grouped(all)),
    }
}

fn region_of_site(terrain: Terrain<'_>, at: Point) -> Option<Region> {
    terrain.region(terrain.entrance(at)?)
}

impl Adviser<'_> {
    pub(super) fn on_cut_offs(&self) {
        let Some(terrain) = self.world.terrain() else { return };
        let placed = self.agents().flat_map(|agents| self.plan.points(agents));
        let brought = self.commands().filter_map(|command| match *command {
            Command::SpawnAgent { at, .. } | Command::Place { at, .. } => Some(at),
            _ => None,
        });
        let peopled = placed.chain(brought).filter_map(|at| terrain.region(at)).collect();
        self.on_lone_sites(terrain, &self.plan.things.nodes, "node", &peopled);
        self.on_lone_sites(terrain, &self.plan.things.stores, "store", &peopled);
        self.on_stranded_agents(terrain);
    }

    fn on_lone_sites<T>(
        &self,
        terrain: Terrain<'_>,
        entries: &[Entry<T>],
        noun: &str,
        peopled: &BTreeSet<Region>,
    ) {
        for sites in entries {
            let (mut lone, mut first) = (0, None);
            for at in self.plan.points(sites) {
                match region_of_site(terrain, at) {
                    // Only a single site can lie on a blocked tile.
                    None => self.source.warn(
                        &sites.place,
                        format_args!(
                            "the {noun} has no entrance: it lies on blocked ground, with no open tile near enough"
                        ),
                    ),
                    Some(region) if peopled.is_empty() || peopled.contains(&region) => {}
                    Some(_) => (lone, first) = (lone + 1, first.or(Some(at))),
                }
            }
            if let Some(Point { x, y }) = first {
                let which = which(lone, sites, noun);
                let problem = format_args!(
                    "no agent can reach {which}: the terrain cuts off [{x:.1}, {y:.1}] from all of them"
                );
                self.source.warn(&sites.place, problem);
            }
        }
    }

    /// What each region offers, and under `None` what the whole world does.
    fn offers(&self, terrain: Terrain<'_>) -> BTreeMap<Option<Region>, Offer> {
        let (things, mut offers) = (&self.plan.things, BTreeMap::<_, Offer>::new());
        let mut add = |points: &mut dyn Iterator<Item = Point>, change: &dyn Fn(&mut Offer)| {
            let regions = points.flat_map(|at| [None, region_of_site(terrain, at)]);
            for region in BTreeSet::from_iter(regions) {
                change(offers.entry(region).or_default());
            }
        };
        for nodes in &things.nodes {
            add(&mut self.plan.points(nodes), &|offer| _ = offer.at_nodes.insert(nodes.plan.item));
        }
        for stores in &things.stores {
            add(&mut self.plan.points(stores), &|offer| {
                offer.recipes.extend(&stores.plan.recipes);
                if let Some(plan) = stores.plan.site {
                    self.add_result(offer, plan);
                }
                let is_made = |item| {
                    stores.plan.recipes.iter().any(|&it| self.economy().recipe(it).makes(item))
                };
                for shelf in &stores.plan.shelves {
                    let served = (shelf.item, stores.plan.faction);
                    offer.room.extend((shelf.capacity > 0).then_some(served));
                    offer.stock.extend((shelf.stock > 0 || is_made(shelf.item)).then_some(served));
                }
            });
        }
        let store_at = |store| self.world.store(store).map(|store| store.position());
        for command in self.commands() {
            let store = match *command {
                Command::SpawnNode { item, at, .. } => {
                    add(&mut [at].into_iter(), &|offer| _ = offer.at_nodes.insert(item));
                    continue;
                }
                Command::Extension(ExtensionCommand::Economy(economy::Command::Build {
                    plan,
                    at,
                    ..
                })) => {
                    add(&mut [at].into_iter(), &|offer| self.add_result(offer, plan));
                    continue;
                }
                Command::SpawnStore { at, .. } => Some(at),
                Command::SetCapacity { store, .. }
                | Command::Give { to: Thing::Store(store), .. } => store_at(store),
                _ => continue,
            };
            add(&mut store.into_iter(), &|offer| offer.has_any_store = true);
        }
        offers
    }

    fn add_result(&self, offer: &mut Offer, plan: PlanId) {
        let plan = self.economy().plan(plan);
        offer.has_any_store |= plan.store.is_some();
        offer.at_nodes.extend(plan.node.iter().map(|node| node.item));
    }

    fn needs(&self, agents: &AgentPlan) -> impl Iterator<Item = Need> {
        let kind = self.kind(agents.kind);
        let jobs = agents.jobs.iter().filter(|_| kind.has(Part::Work) && is_autonomous(kind));
        let must_eat = move |&meter: &Meter| food_needed(kind, meter) > 0.0;
        let meals = [Meter::Energy, Meter::Satiation].into_iter().filter(must_eat).map(Need::Food);
        let of_job = |job| match self.job(job) {
            JobPlan::Crafts(_) => [Some(Need::Workshops(job)), None],
            JobPlan::Gathers(_) => [Some(Need::Nodes(job)), Some(Need::Stores(job))],
            _ => [None, None],
        };
        jobs.flat_map(of_job).flatten().chain(meals)
    }

    fn meets(&self, offer: &Offer, need: Need, faction: Faction) -> bool {
        let items = |job: JobId| self.plan.tables.jobs[job.index()].1.items();
        match need {
            Need::Nodes(job) => items(job).any(|item| offer.at_nodes.contains(&item)),
            Need::Stores(job) => {
                offer.has_any_store || items(job).any(|item| serves(&offer.room, item, faction))
            }
            Need::Workshops(job) => {
                offer.has_any_store
                    || matches!(self.job(job), JobPlan::Crafts(it) if !it.is_disjoint(&offer.recipes))
            }
            Need::Food(meter) => {
                let is_had =
                    |item| offer.at_nodes.contains(&item) || serves(&offer.stock, item, faction);
                let mut items = ItemId::first(self.plan.tables.items.len());
                items.any(|item| {
                    self.food(item, meter).is_some() && (offer.has_any_store || is_had(item))
                })
            }
        }
    }

    /// What the world lacks altogether has other warnings.
    fn on_stranded_agents(&self, terrain: Terrain<'_>) {
        let offers = self.offers(terrain);
        let moved = BTreeSet::from_iter(self.commands().filter_map(|command| match command {
            Command::Place { agent, .. } => Some(agent.slot()),
            _ => None,
        }));
        let mut slots = 0..;
        for agents in self.agents() {
            let mut regions = BTreeMap::<Region, u32>::new();
            for (at, _) in
                self.plan.points(agents).zip(&mut slots).filter(|it| !moved.contains(&it.1))
            {
                terrain.region(at).into_iter().for_each(|it| *regions.entry(it).or_default() += 1);
            }
            for need in self.needs(&agents.plan) {
                let is_met = |region: Option<Region>| {
                    offers.get(&region).is_some_and(|it| self.meets(it, need, agents.plan.faction))
                };
                let stranded = regions.iter().filter(|&(&region, _)| !is_met(Some(region)));
                let stranded: u32 = stranded.map(|(_, count)| count).sum();
                if stranded == 0 || !is_met(None) {
                    continue;
                }
                let job = |job| excerpt(self.names.of_job(job));
                let what = match need {
                    Need::Nodes(id) => format!("node for the job `{}`", job(id)),
                    Need::Stores(id) => format!("store for the job `{}`", job(id)),
                    Need::Workshops(id) => format!("workshop for the job `{}`", job(id)),
                    Need::Food(meter) => format!("food for {meter}"),
                };
                let which = which(stranded, agents, "agent");
                let problem =
                    format_args!("{which} can reach no {what}: the terrain cuts off all there is");
                self.source.warn(&agents.place, problem);
            }
        }
    }
}
