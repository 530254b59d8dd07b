//! One run, and the numbers that it comes to.

use std::collections::BTreeMap;

use crate::{
    Run,
    analysis::{Flow, Flows},
    report::{Census, Share},
    text::printable,
};
use thorp_core::{Activity, Death, Event, EventKind, Faction, Meter, StateHash, View};

/// A run reports its progress after so many ticks.
const STRIDE: u64 = 64;

/// The names of the items that have columns.
#[derive(Default)]
pub(super) struct Items {
    /// Those that a store takes in some setting.
    pub(super) stored: Vec<String>,
    pub(super) all: Vec<String>,
    /// Those that a recipe makes, and no other uses.
    pub(super) products: Vec<String>,
}

impl Items {
    pub(super) fn join(&mut self, other: Self) {
        let lists = [
            (&mut self.stored, other.stored),
            (&mut self.all, other.all),
            (&mut self.products, other.products),
        ];
        for (own, mut other) in lists {
            other.retain(|item| !own.contains(item));
            own.extend(other);
        }
    }

    /// Those of the figures. No name starts one, so no spreadsheet takes it for a formula.
    pub(super) fn titles(&self) -> Vec<String> {
        let flows =
            Flow::COLUMNS.iter().flat_map(|flow| self.all.iter().map(|item| title(flow, item)));
        ["alive", "starving", "deaths"]
            .into_iter()
            .map(String::from)
            .chain(Death::ALL.iter().map(|cause| format!("died_of_{cause}")))
            .chain(Activity::ALL.iter().map(Activity::to_string))
            .chain(Meter::ALL.iter().map(|meter| format!("mean_{meter}")))
            .chain(["stock".into()])
            .chain(self.stored.iter().map(|item| title("stock", item)))
            .chain(flows)
            .collect()
    }

    /// The cells for the titles, with `hash` before the flows, where the first release has it.
    pub(super) fn with_hash(&self, mut cells: Vec<String>, hash: String) -> Vec<String> {
        cells.insert(cells.len() - Flow::COLUMNS.len() * self.all.len(), hash);
        cells
    }
}

pub(super) fn title(figure: &str, item: &str) -> String {
    format!("{figure}.{}", printable(item))
}

pub(super) struct Outcome {
    pub(super) seed: u64,
    /// In the order of [`Items::titles`]. `None` where there is nothing to measure.
    pub(super) figures: Vec<(Share, Vec<Option<f64>>)>,
    pub(super) hash: StateHash,
}

/// What the end of a run does not show of one faction.
#[derive(Default)]
struct Course {
    /// By cause.
    deaths: [u32; Death::ALL.len()],
    time: [u64; Activity::ALL.len()],
}

#[derive(Default)]
struct Watch {
    courses: BTreeMap<Faction, Course>,
    flows: Flows,
}

impl Watch {
    /// After so many ticks are `done`.
    fn observe(&mut self, world: &View<'_>, events: &[Event], done: u64) {
        self.flows.observe(world, events);
        for event in events {
            if let EventKind::Died { agent, cause, .. } = event.kind {
                let faction = world.agent(agent).map(|it| it.faction()).unwrap_or_default();
                self.courses.entry(faction).or_default().deaths[cause as usize] += 1;
            }
        }
        // Each second sees each agent once, and each at another tick of it than the second before.
        let second = u64::from(world.tick_rate().get());
        let slots =
            ((done + done / second) % second..world.agent_slots().into()).step_by(second as usize);
        for agent in slots.filter_map(|slot| world.agent_in(slot as u32)) {
            if let Some(activity) = agent.activity() {
                self.courses.entry(agent.faction()).or_default().time[activity as usize] += 1;
            }
        }
    }

    fn figures(&self, run: &Run, items: &Items, share: Share) -> Vec<Option<f64>> {
        let courses = || self.courses.iter().filter(|it| share.has(Some(*it.0))).map(|it| it.1);
        let deaths: [u32; Death::ALL.len()] =
            std::array::from_fn(|nth| courses().map(|it| it.deaths[nth]).sum());
        let time: [u64; Activity::ALL.len()] =
            std::array::from_fn(|nth| courses().map(|it| it.time[nth]).sum());
        let (census, all_time) =
            (Census::of_share(&run.world().view(), share), time.iter().sum::<u64>());
        let counts =
            [census.alive(), census.starving(), deaths.iter().sum()].into_iter().chain(deaths);
        let stock = |name: &String| run.names().item(name).map_or(0, |item| census.stock(item));
        let whole_stock: u64 = census.stored_items().map(|item| census.stock(item)).sum();
        let flow = |name: &String| {
            run.names().item(name).map(|item| share.flow(&self.flows, item)).unwrap_or_default()
        };
        let flows = Flow::cells(items.all.iter().map(flow));
        let units = [whole_stock].into_iter().chain(items.stored.iter().map(stock)).chain(flows);
        counts
            .map(|count| Some(count.into()))
            .chain(time.map(|own| (all_time > 0).then(|| own as f64 / all_time as f64)))
            .chain(Meter::ALL.iter().map(|&meter| census.mean(meter)))
            .chain(units.map(|units| Some(units as f64)))
            .collect()
    }
}

/// `may_go_on` is told of the ticks since its last call. `None` if it says no.
pub(super) fn play(
    mut run: Run,
    ticks: u64,
    items: &Items,
    by_faction: bool,
    may_go_on: impl Fn(u64) -> bool,
) -> Option<Outcome> {
    let (mut watch, mut events) = (Watch::default(), Vec::new());
    for done in 1..=ticks {
        events.clear();
        run.step(&mut events);
        watch.observe(&run.world().view(), &events, done);
        if (done % STRIDE == 0 || done == ticks) && !may_go_on((done - 1) % STRIDE + 1) {
            return None;
        }
    }
    let world = run.world().view();
    let mut shares = vec![Share::All];
    if by_faction {
        // A faction may have died out and been removed.
        shares = Share::each(&world, &watch.flows);
        shares.extend(watch.courses.keys().copied().map(Share::Faction));
        shares.sort();
        shares.dedup();
    }
    let figures =
        shares.into_iter().map(|share| (share, watch.figures(&run, items, share))).collect();
    Some(Outcome { seed: world.seed(), figures, hash: run.world().hash() })
}
