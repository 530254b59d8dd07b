//! The referee's rules about an economy: its books, its batches and its targets.

use std::collections::{BTreeMap, BTreeSet};

use thorp_core::{
    Event, EventKind, Faction, ItemId, KindKey, Phase, Rate, StoreId, Thing, Value, View,
    economy::{self, Goods, Outcome},
};

use super::{
    Ending, economy_of, is_site, own_event, own_events, places,
    stock::{holding, is_being_built},
    tickets::Tickets,
};

/// Keeps books of its own from the events, and holds the views to them.
#[derive(Clone, Debug)]
pub struct Auditor {
    tickets: Tickets,
    /// By item.
    made: Vec<u64>,
    used: Vec<u64>,
    endings: Vec<Ending>,
}

impl Auditor {
    /// For a world that has just been built. `None` if it has no economy.
    pub fn new(view: View<'_>) -> Option<Self> {
        let none = view.economy().map(|_| vec![0; view.items().len()])?;
        Some(Self { tickets: Tickets::default(), made: none.clone(), used: none, endings: vec![] })
    }

    /// How the tickets ended that did in the last command or step.
    pub fn endings(&self) -> &[Ending] {
        &self.endings
    }

    /// Takes the world after a command, and the command's events.
    pub fn after_command(&mut self, view: View<'_>, events: &[Event]) {
        self.endings = self.tickets.follow(view, events);
        self.check_ledger(view);
    }

    /// Takes the world before and after a step, and the step's events.
    pub fn after_step(&mut self, before: View<'_>, after: View<'_>, events: &[Event]) {
        self.endings = self.tickets.follow(after, events);
        self.check_flows(before, after, events);
        self.check_ledger(after);
        check_work(before, after, events);
        check_targets(before, after, events);
    }

    /// All that has come in has gone out, or is somewhere.
    fn check_ledger(&self, view: View<'_>) {
        let mut present = vec![0u64; view.items().len()];
        let mut count = |(item, units): (ItemId, u32)| present[item.index()] += u64::from(units);
        view.nodes().map(|node| (node.item(), node.amount())).for_each(&mut count);
        view.stores().flat_map(|it| it.stocks()).for_each(|(item, it)| count((item, it.amount)));
        for agent in view.agents() {
            let equipped = agent.equipped().map(|item| (item, 1));
            agent.pockets().chain(equipped).chain(agent.load()).for_each(&mut count);
        }
        let economy = economy_of(view);
        for (item, present) in ItemId::first(present.len()).zip(present) {
            let it = view.ledger(item).expect("a known item");
            let (came, went) =
                (it.initial + it.grown + it.added, it.eaten + it.withdrawn + it.lost);
            assert_eq!(came, went + present, "the ledger of {item:?}");
            let (made, used) = (self.made[item.index()], self.used[item.index()]);
            assert_eq!((economy.made(item), economy.used(item)), (made, used), "{item:?}");
            assert!(made <= it.added && used <= it.withdrawn, "{item:?}: {it:?}");
        }
    }

    /// Each shelf changes by what the events tell of, and by its upkeep.
    fn check_flows(&mut self, before: View<'_>, after: View<'_>, events: &[Event]) {
        let economy = economy_of(before);
        let mut flows = BTreeMap::<(StoreId, ItemId), i64>::new();
        let mut added = vec![0u64; self.made.len()];
        let mut flow = |store, item, units: i64| *flows.entry((store, item)).or_default() += units;
        for event in events {
            let mut inputs = None::<(StoreId, &Goods)>;
            match (event.kind, own_event(event.kind)) {
                (EventKind::JobDelivered { store, item, amount, .. }, _) => {
                    assert!(super::takes(before, store, item), "it is not taken: {event:?}");
                    flow(store, item, amount.into());
                }
                (EventKind::Ate { item, from: Some(Thing::Store(store)), .. }, _) => {
                    assert!(!is_site(after, store), "a meal at a site: {event:?}");
                    flow(store, item, -1);
                }
                (_, Some(economy::Event::PickedUp { store, item, amount, .. })) => {
                    let place = economy.workplace(store).expect("a store");
                    assert!(!is_being_built(&place), "taken from a site: {event:?}");
                    flow(store, item, -i64::from(amount));
                }
                (_, Some(economy::Event::BatchBegan { store, recipe, .. })) => {
                    inputs = Some((store, economy.recipes()[recipe.index()].inputs()));
                }
                (_, Some(economy::Event::BatchMade { store, recipe, .. })) => {
                    for (item, units) in economy.recipes()[recipe.index()].outputs().iter() {
                        flow(store, item, units.into());
                        self.made[item.index()] += u64::from(units);
                        added[item.index()] += u64::from(units);
                    }
                }
                (_, Some(economy::Event::SiteFinished { store, plan: id, node, .. })) => {
                    let plan = &economy.plans()[id.index()];
                    inputs = Some((store, plan.needs()));
                    for (item, stock) in economy.planned_stocks(id) {
                        flow(store, item, stock.amount.into());
                        added[item.index()] += u64::from(stock.amount);
                    }
                    if let Outcome::Node(item, spec) = plan.outcome() {
                        let Value::Count(units) = spec.get(thorp_core::NodeKey::Amount) else {
                            panic!("an amount is a count");
                        };
                        assert_eq!(
                            node.and_then(|it| after.node(it)).map(|it| it.item()),
                            Some(item)
                        );
                        added[item.index()] += u64::from(units);
                    }
                    assert_eq!(after.store(store).is_some(), plan.outcome() == Outcome::Store);
                }
                _ => {}
            }
            for (store, goods) in inputs.into_iter() {
                for (item, units) in goods.iter() {
                    flow(store, item, -i64::from(units));
                    self.used[item.index()] += u64::from(units);
                }
            }
        }
        for (item, added) in ItemId::first(added.len()).zip(added) {
            let [old, new] =
                [before.ledger(item), after.ledger(item)].map(|it| it.expect("a known item"));
            assert_eq!(new.added - old.added, added, "what a step adds of {item:?}");
            for store in before.stores() {
                let (id, old) = (store.id(), store.stock(item));
                let told = i64::from(old.amount) + flows.get(&(id, item)).unwrap_or(&0);
                let gone = told - after.store(id).map_or(0, |it| it.stock(item).amount.into());
                let most_upkeep =
                    if old.upkeep == Rate::ZERO { 0 } else { (old.upkeep.to_bits() >> 32) + 1 };
                assert!((0..=most_upkeep).contains(&gone), "{id:?} loses {gone} of {item:?}");
            }
        }
    }
}

/// A batch is made once, and progress is never lost, and comes only from a crew.
fn check_work(before: View<'_>, after: View<'_>, events: &[Event]) {
    let has_new_ticket = events.iter().any(|it| matches!(it.kind, EventKind::JobAssigned { .. }));
    for old in places(before) {
        let (id, mut batch, mut plan, mut has_ended) = (old.id(), old.batch(), old.plan(), false);
        for event in own_events(events) {
            let is_in_turn = match event {
                economy::Event::BatchBegan { store, recipe, .. } if store == id => {
                    batch.replace(recipe).is_none() && old.recipes().any(|own| own == recipe)
                }
                economy::Event::BatchMade { store, recipe, .. } if store == id => {
                    has_ended = true;
                    batch.take() == Some(recipe)
                }
                economy::Event::SiteFinished { store, plan: own, .. } if store == id => {
                    has_ended = true;
                    plan.take() == Some(own) && !old.is_cancelled()
                }
                _ => true,
            };
            assert!(is_in_turn, "out of turn: {event:?}");
        }
        let Some(new) = economy_of(after).workplace(id) else {
            assert!(has_ended || old.is_cancelled(), "{id:?} is gone");
            continue;
        };
        assert_eq!((new.batch(), new.plan()), (batch, plan), "{id:?}");
        assert!(has_ended || new.progress() >= old.progress(), "{id:?} loses progress");
        let may_get_on = old.crew() > 0 || has_new_ticket;
        assert!(may_get_on || new.progress() <= old.progress(), "{id:?} works by itself");
        let is_cleared = new.is_cancelled() && new.store().stocks().all(|(_, it)| it.amount == 0);
        // One that a porter or a meal empties after its turn goes in the next step.
        let was_cleared = old.store().stocks().all(|(_, it)| it.amount == 0);
        assert!(!(is_cleared && was_cleared), "{id:?} is cancelled and empty, and stays");
    }
    for agent in after.agents().filter(|it| matches!(it.phase(), Phase::Crafting | Phase::Building))
    {
        let place = agent.store().and_then(|it| economy_of(after).workplace(it));
        let has_work = place.is_some_and(|it| it.batch().is_some() || is_being_built(&it));
        assert!(has_work, "{:?} works on nothing", agent.id());
    }
}

/// A faction's own work passes a target by less than one load or batch, unless by a by-product.
fn check_targets(before: View<'_>, after: View<'_>, events: &[Event]) {
    let economy = economy_of(after);
    let factions = BTreeSet::from_iter(after.agents().map(|agent| agent.faction().0));
    for (item, faction) in ItemId::first(after.items().len())
        .flat_map(|item| factions.iter().map(move |&faction| (item, Faction(faction))))
    {
        let Some(target) = economy.target(item, faction) else { continue };
        let new = holding(after, item, faction);
        assert_eq!(economy.holding(item, faction), new, "{item:?} of {faction:?}");

        let is_foreign = |agent| after.agent(agent).is_some_and(|it| it.faction() != faction);
        let brings_more = |event: &Event| match (event.kind, own_event(event.kind)) {
            (EventKind::JobDelivered { agent, item: own, .. }, _) => {
                own == item && is_foreign(agent)
            }
            // They may have been a workshop's inputs.
            (_, Some(economy::Event::PickedUp { item: own, .. })) => own == item,
            (_, Some(economy::Event::BatchBegan { agent, recipe, .. })) => {
                let outputs = economy.recipes()[recipe.index()].outputs();
                outputs.of(item) > 0 && (is_foreign(agent) || outputs.iter().count() > 1)
            }
            (_, Some(economy::Event::SiteFinished { .. })) => true,
            _ => false,
        };
        let loads = after.kinds().iter().map(|kind| match kind.get(KindKey::Carry) {
            Value::Count(carry) => carry,
            _ => 0,
        });
        let most = loads.chain(economy.recipes().iter().map(|it| it.outputs().of(item))).max();
        let is_within = new < u64::from(target) + u64::from(most.unwrap_or(0));
        assert!(
            is_within || events.iter().any(brings_more) || new <= holding(before, item, faction),
            "{faction:?} has {new} of {item:?}, for a target of {target}"
        );
    }
}
