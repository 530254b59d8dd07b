//! What a store can spare and lacks, and what counts towards a target.

use thorp_core::{
    Faction, ItemId, View,
    economy::{Recipe, Workplace},
};

use super::{economy_of, places};

pub(super) fn is_plain(place: &Workplace<'_>) -> bool {
    !place.is_workshop() && place.plan().is_none()
}

pub(super) fn is_being_built(place: &Workplace<'_>) -> bool {
    place.plan().is_some() && !place.is_cancelled()
}

pub(super) fn recipes<'a>(
    view: View<'a>,
    place: &Workplace<'_>,
) -> impl Iterator<Item = &'a Recipe> + use<'a> {
    let all = economy_of(view).recipes();
    place.recipes().map(move |recipe| &all[recipe.index()])
}

/// The most that one batch there uses.
pub(super) fn most_input(view: View<'_>, place: &Workplace<'_>, item: ItemId) -> u32 {
    recipes(view, place).map(|recipe| recipe.inputs().of(item)).max().unwrap_or(0)
}

pub(super) fn makes(view: View<'_>, place: &Workplace<'_>, item: ItemId) -> bool {
    recipes(view, place).any(|recipe| recipe.outputs().of(item) > 0)
}

/// What its batch will make.
pub(super) fn to_be_made(view: View<'_>, place: &Workplace<'_>, item: ItemId) -> u32 {
    place.batch().map_or(0, |batch| economy_of(view).recipes()[batch.index()].outputs().of(item))
}

/// The units that neither an eater nor a porter is coming for.
pub(super) fn free(place: &Workplace<'_>, item: ItemId) -> u32 {
    let stock = place.store().stock(item);
    stock.amount - stock.held - place.outgoing(item)
}

pub(super) fn room(place: &Workplace<'_>, item: ItemId) -> u32 {
    let stock = place.store().stock(item);
    stock.capacity - stock.amount - stock.reserved
}

/// What counts towards a faction's target.
pub(super) fn holding(view: View<'_>, item: ItemId, faction: Faction) -> u64 {
    let counts = |place: &Workplace<'_>| {
        let store = place.store();
        store.claims().is_empty()
            && store.faction().is_none_or(|own| own == faction)
            && !is_being_built(place)
    };
    let in_stores = places(view).filter(counts).map(|place| {
        let units = place.store().stock(item).amount + to_be_made(view, &place, item);
        match most_input(view, &place, item) {
            0 => units,
            _ if makes(view, &place, item) => units.saturating_sub(place.want(item)),
            _ => 0,
        }
    });
    let with_agents = view.agents().filter(|agent| agent.faction() == faction).map(|agent| {
        let load = agent.load().filter(|&(own, _)| own == item).map_or(0, |(_, units)| units);
        let ticket = agent.ticket().filter(|it| it.item == item && it.node.is_some());
        load + ticket.map_or(0, |it| it.reserved)
    });
    in_stores.chain(with_agents).map(u64::from).sum()
}

/// `None` if there is no target, as in a world with no economy.
pub(crate) fn is_target_met(view: View<'_>, item: ItemId, faction: Faction) -> Option<bool> {
    let target = view.economy()?.target(item, faction)?;
    Some(holding(view, item, faction) >= u64::from(target))
}
