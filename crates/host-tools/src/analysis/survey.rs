//! Watching a run: every event is counted, and the world is sampled about once a second.

use std::mem;

use thorp_core::{
    AgentId, Conduct, Death, Event, EventKind, ItemId, Ledger, Meter, StoreId, View, economy,
    extension::ExtensionEvent, random,
};

use super::{
    Bottleneck, Flows, Mishaps, Usage, hunger::Hunger, samples::Samples, shortages, trace::Tracer,
};
use crate::{Run, living::minute};

/// A sample costs about as much as a tick.
const LEAST_SPACING: u64 = 10;
/// So many samples make a window. The last whole one and the one under way are the recent past.
const WINDOW: u64 = 90;
/// How far [`Survey::ahead`] looks, in seconds, and the most agent-ticks that it spends on that.
const LOOKAHEAD: u32 = 300;
const LOOKAHEAD_WORK: u64 = 10_000_000;

/// Watches a run, to say how goods flow and what holds them up. Watching changes nothing in it.
#[derive(Clone, Debug)]
pub struct Survey {
    ticks: u64,
    next_sample: u64,

    flows: Flows,
    pub(crate) mishaps: Mishaps,
    /// At the start, by item, with what batches and sites had used.
    ledgers: Vec<(Ledger, u64)>,
    /// The window under way, the one before it, and all before that.
    window: Samples,
    last_window: Samples,
    older: Samples,
    pub(super) hunger: [Hunger; 2],
    /// As it stood at the first death of hunger. After that, the dead are missed everywhere.
    pub(super) famine: Option<Bottleneck>,
}

fn ledger_of(world: &View<'_>, item: ItemId) -> Option<(Ledger, u64)> {
    Some((world.ledger(item)?, world.economy().map_or(0, |economy| economy.used(item))))
}

impl Survey {
    /// Starts watching at the tick that the run stands at.
    pub fn new(run: &Run) -> Self {
        let world = run.world().view();
        Self {
            ticks: 0,
            next_sample: 1,

            flows: Flows::default(),
            mishaps: Mishaps::default(),
            ledgers: ItemId::first(world.items().len())
                .filter_map(|it| ledger_of(&world, it))
                .collect(),
            window: Samples::default(),
            last_window: Samples::default(),
            older: Samples::default(),
            hunger: [Meter::Satiation, Meter::Energy].map(Hunger::new),
            famine: None,
        }
    }

    /// Watches a copy of a run go on for five minutes, or for less if the world is large. It gives
    /// back the survey, and the copy as it ends.
    #[doc(hidden)]
    pub fn ahead(run: &Run) -> (Self, Run) {
        let world = run.world().view();
        let affordable = LOOKAHEAD_WORK / u64::from(world.agent_slots().max(1));
        let ticks = u64::from(world.tick_rate().seconds(LOOKAHEAD).0).min(affordable);
        let (mut survey, mut copy, mut events) = (Self::new(run), run.clone(), Vec::new());
        for _ in 0..ticks.min(u64::MAX - world.tick().0) {
            events.clear();
            copy.step(&mut events);
            survey.observe(&copy, &events);
        }
        (survey, copy)
    }

    /// Takes note of the tick that has just run, and of its events.
    pub fn observe(&mut self, run: &Run, events: &[Event]) {
        let world = &run.world().view();
        self.ticks += 1;
        self.flows.observe(world, events);
        if world.conduct() == Conduct::Simple {
            self.mishaps.observe(world, events);
        }
        self.window.ticks += 1;
        if self.ticks == self.next_sample {
            self.sample(world);
        }
        for event in events {
            match event.kind {
                EventKind::Died { agent, cause: Death::Starvation, .. } => {
                    self.note_death(run, agent, Meter::Satiation)
                }
                EventKind::Died { agent, cause: Death::Exhaustion, .. } => {
                    self.note_death(run, agent, Meter::Energy)
                }
                EventKind::Extension(ExtensionEvent::Economy(economy::Event::BatchBegan {
                    recipe,
                    store,
                    ..
                })) => *self.window.batches.entry((recipe, store)).or_default() += 1,
                _ => {}
            }
        }
    }

    fn sample(&mut self, world: &View<'_>) {
        // Dice, since a fixed stride could fall in step with the batches.
        let spacing = LEAST_SPACING.max(world.tick_rate().get().into());
        self.next_sample += 1 + random(0, 0, self.ticks) % (2 * spacing - 1);
        self.hunger.iter_mut().for_each(|hunger| hunger.sample(world));
        self.window.add(world, self.ticks);
        if self.window.count == WINDOW {
            let oldest = mem::replace(&mut self.last_window, mem::take(&mut self.window));
            self.older = mem::take(&mut self.older).and(&oldest);
        }
    }

    fn note_death(&mut self, run: &Run, agent: AgentId, meter: Meter) {
        let is_first = |it: &&mut Hunger| it.meter == meter && !it.has_anyone_died;
        if let Some(hunger) =
            self.hunger.iter_mut().find(is_first).filter(|_| self.famine.is_none())
        {
            (hunger.has_anyone_died, hunger.victim) = (true, Some(agent));
            let (hunger, samples) = (hunger.clone(), self.all_samples());
            self.famine = Tracer::new(self, &samples, run).at_hunger(&hunger);
        }
    }

    pub(super) fn all_samples(&self) -> Samples {
        self.older.clone().and(&self.last_window).and(&self.window)
    }

    /// `None` if there is no earlier time to tell them from.
    pub(super) fn recent_samples(&self) -> Option<Samples> {
        (self.older.count > 0).then(|| self.last_window.clone().and(&self.window))
    }

    /// The ticks that it has watched.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// What agents have done with goods in that time.
    pub fn flows(&self) -> &Flows {
        &self.flows
    }

    /// The units of an item that have grown, that upkeep and commands have taken, and that were lost.
    pub(crate) fn unhandled(&self, world: &View<'_>, item: ItemId) -> [u64; 3] {
        let columns =
            |(it, used): (Ledger, u64)| [it.grown, it.withdrawn.wrapping_sub(used), it.lost];
        let (start, now) =
            (columns(self.ledgers[item.index()]), ledger_of(world, item).map(columns));
        std::array::from_fn(|nth| now.unwrap_or(start)[nth].wrapping_sub(start[nth]))
    }

    /// So many units in the time that it has watched, as units a minute.
    #[doc(hidden)]
    pub fn per_minute(&self, world: &View<'_>, units: u64) -> f64 {
        units as f64 * minute(world.tick_rate()) / self.ticks.max(1) as f64
    }

    /// How busy each workshop was, in order of id.
    pub fn workshops(&self) -> Vec<(StoreId, Usage)> {
        self.all_samples().workshops.into_iter().collect()
    }

    /// What goods are short, and why: the gravest first, and each first cause once. `run` is the one
    /// that it has watched, as it stands now.
    pub fn bottlenecks(&self, run: &Run) -> Vec<Bottleneck> {
        shortages::all(self, run)
    }
}
