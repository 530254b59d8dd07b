//! A small scenario, played with its invariants checked.

use std::collections::HashSet;

use thorp_core::{Agent, Conduct, Event, EventKind, Interrupt, Meter, Reason, Stock};
use thorp_tools::{Override, Run, Scenario};

/// What every tale has: a strip of land, a few items, and a kind with every part of a villager.
const COMMON: &str = "
size = [1000, 60]
items.ore = {}
items.wood = {}
items.bread.food.satiation = 20
items.tea.food.energy = 20
jobs.miner.items = ['ore']
jobs.any.items = ['ore', 'wood']
kinds.folk = { energy = {}, health = {}, stamina = {}, satiation = {}, movement = {}, work = { carry = 10 } }
";

/// The same work, at a workshop or as a haul.
pub(crate) const TRADES: &str = "
recipes.ore = { outputs.ore = 1, time = '10s' }
jobs.smith.recipes = ['ore']
jobs.porter.hauls = ['ore']
";

pub(crate) fn scenario(conduct: Conduct, text: &str, settings: &[&str]) -> Scenario {
    let settings = settings.iter().map(|it| it.parse().unwrap());
    let overrides = Vec::from_iter(settings.chain([Override::new("rules.conduct", conduct)]));
    Scenario::parse_with("tale", &format!("{COMMON}{text}"), &overrides)
        .unwrap_or_else(|it| panic!("{it}"))
}

pub(crate) struct Tale {
    pub(crate) run: Run,
    pub(crate) events: Vec<Event>,
    /// All that `ada` has given.
    pub(crate) reasons: HashSet<Reason>,
    /// The furthest right that she has been.
    pub(crate) furthest: f64,
}

impl Tale {
    pub(crate) fn new(conduct: Conduct, text: &str, settings: &[&str]) -> Self {
        Self {
            run: scenario(conduct, text, settings).start(),
            events: Vec::new(),
            reasons: HashSet::new(),
            furthest: 0.0,
        }
    }

    pub(crate) fn prudent(text: &str, settings: &[&str], seconds: u32) -> Self {
        Self::new(Conduct::Prudent, text, settings).after(seconds)
    }

    pub(crate) fn after(mut self, seconds: u32) -> Self {
        for _ in 0..seconds * 10 {
            self.run.step(&mut self.events);
            self.run.world().view().check().unwrap();
            self.reasons.insert(self.ada().reason());
            self.furthest = self.furthest.max(self.x());
        }
        assert_eq!(self.run.refused().len(), 0);
        self
    }

    pub(crate) fn agent(&self, name: &str) -> Agent<'_> {
        self.run.world().agent(self.run.names().agent(name).unwrap()).unwrap()
    }

    pub(crate) fn ada(&self) -> Agent<'_> {
        self.agent("ada")
    }

    pub(crate) fn level(&self, meter: Meter) -> f64 {
        self.ada().meter(meter).unwrap().to_f64()
    }

    pub(crate) fn x(&self) -> f64 {
        self.ada().position().x.to_f64()
    }

    pub(crate) fn all_live(&self) -> bool {
        self.run.world().view().agents().all(|it| it.is_alive())
    }

    /// In the store `camp`.
    pub(crate) fn shelf(&self, item: &str) -> Stock {
        let names = self.run.names();
        self.run
            .world()
            .store(names.store("camp").unwrap())
            .unwrap()
            .stock(names.item(item).unwrap())
    }

    pub(crate) fn stock(&self, item: &str) -> u32 {
        self.shelf(item).amount
    }

    pub(crate) fn eaten(&self, item: &str) -> u64 {
        self.run.world().view().ledger(self.run.names().item(item).unwrap()).unwrap().eaten
    }

    pub(crate) fn interrupts(&self, meant: Interrupt) -> usize {
        let is_meant = |it: &&Event| matches!(it.kind, EventKind::JobInterrupted { cause, .. } if cause == meant);
        self.events.iter().filter(is_meant).count()
    }

    /// Whether a reason of hers has had these words.
    pub(crate) fn has_said(&self, words: &str) -> bool {
        self.reasons.iter().any(|it| it.to_string().contains(words))
    }
}

/// Gives the tale under prudent conduct, which must end well where simple conduct does not.
#[track_caller]
pub(crate) fn only_prudence(
    text: &str,
    settings: &[&str],
    seconds: u32,
    ends_well: impl Fn(&Tale) -> bool,
) -> Tale {
    let [simple, prudent] =
        [Conduct::Simple, Conduct::Prudent].map(|it| Tale::new(it, text, settings).after(seconds));
    let told = |tale: &Tale| {
        format!("{settings:?}: at {:.0}, {}; {:?}", tale.x(), tale.ada().reason(), tale.reasons)
    };
    assert!(ends_well(&prudent), "{}", told(&prudent));
    assert!(!ends_well(&simple), "simple conduct does as well, {}", told(&simple));
    prudent
}
