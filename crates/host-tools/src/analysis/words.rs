//! The words that the sentences about bottlenecks share.

use std::collections::BTreeSet;

use thorp_core::{ItemId, StoreId, Thing, economy::Standstill};

use crate::{
    Names,
    text::{excerpt, grouped},
};

/// A list names at most so many.
const MOST_LISTED: usize = 3;

/// Whole from 10 on, and with two digits below.
pub(crate) fn figure(number: f64) -> String {
    match number {
        9.95.. => grouped(number.round() as u64),
        1.0.. => ((number * 10.0).round() / 10.0).to_string(),
        0.005.. => ((number * 100.0).round() / 100.0).to_string(),
        _ if number > 0.0 => "<0.01".into(),
        _ => "0".into(),
    }
}

/// Such as "for 71% of the time".
pub(super) fn how_long(share: f64) -> String {
    match (share * 100.0).round() {
        100.0.. => "all the time".into(),
        percent => format!("for {percent}% of the time"),
    }
}

/// What follows the name of a workplace, such as "lacked flour".
pub(crate) fn standstill_in_the_past(
    standstill: Standstill,
    are_many: bool,
    names: &Names,
) -> String {
    let was = if are_many { "were" } else { "was" };
    match standstill {
        Standstill::LacksInput(own) => format!("lacked {}", item(own, names)),
        Standstill::NoRoom(own) => format!("had no room for {}", item(own, names)),
        Standstill::TargetMet => "had met the target".into(),
        Standstill::Paused => format!("{was} paused"),
        Standstill::Cancelled => format!("{was} cancelled"),
        Standstill::Claimed => format!("{was} claimed"),
        Standstill::Unreachable => "could not be reached".into(),
        _ => "had no worker".into(),
    }
}

pub(super) fn item(item: ItemId, names: &Names) -> String {
    excerpt(names.of_item(item))
}

/// Such as "the mill", or "mills-3".
pub(super) fn store(store: StoreId, names: &Names) -> String {
    let name = names.of(store);
    format!("{}{}", if names.group_of(store) == name { "the " } else { "" }, excerpt(&name))
}

/// Such as "the oak", or "the ponds and the bushes".
pub(super) fn nodes(nodes: &[thorp_core::Node<'_>], names: &Names) -> String {
    if let [only] = nodes {
        let name = names.of(Thing::from(only.id()));
        if names.group_of(only.id()) == name {
            return format!("the {}", excerpt(&name));
        }
    }
    let group = |node: &thorp_core::Node<'_>| match excerpt(&names.group_of(node.id())) {
        // A node without a name is numbered after its item.
        group if group != item(node.item(), names) => format!("the {group}"),
        group => format!("the {group} node{}", if nodes.len() > 1 { "s" } else { "" }),
    };
    let groups = BTreeSet::from_iter(nodes.iter().map(group));
    if groups.len() > MOST_LISTED { "the nodes".into() } else { list(groups) }
}

/// Such as "a, b and c".
pub(super) fn list(parts: impl IntoIterator<Item = String>) -> String {
    let mut parts = Vec::from_iter(parts);
    match parts.pop() {
        Some(last) if !parts.is_empty() => format!("{} and {last}", parts.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// Its first word is never a user's.
pub(super) fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
