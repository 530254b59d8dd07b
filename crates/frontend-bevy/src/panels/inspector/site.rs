//! The inspectors of a node and of a store.

use egui::{Ui, vec2};
use thorp_core::{Agent, AgentId, Claims, Issuer, Node, NodeKey, Point, Store, Thing};
use thorp_tools::{text::grouped, value_text};

use super::{command_button, workplace};
use crate::{
    desk::Desk,
    map::regrowth,
    palette::{ALARM, GREEN, ORANGE, PAPER},
    panels::{
        fields, rules,
        widgets::{bar, fact, heading, links, row},
    },
    words,
};

pub(super) fn node(ui: &mut Ui, desk: &mut Desk<'_>, node: &Node<'_>) {
    let (id, world) = (node.id(), desk.world());
    ui.weak(format!("node at {}", words::point(node.position())));
    entrance(ui, desk, node.position());
    ui.label(format!(
        "{} of {}",
        grouped(node.amount()),
        words::goods(node.max(), node.item(), desk.run())
    ));
    let size = |height| vec2(ui.available_width(), height);
    let (full, thin) = (size(9.0), size(4.0));
    bar(ui, full, node.amount() as f32 / node.max().max(1) as f32, GREEN);
    bar(ui, thin, regrowth(node).unwrap_or(0.0), PAPER);
    let next = node.next_unit_in().map(|left| format!("in {}", words::span(left, &world)));
    fact(ui, "next unit", next.unwrap_or("none is growing".into()));
    let (free, reserved, held) = (node.free(), node.reserved(), node.held());
    fact(ui, "units", format!("{free} free, {reserved} reserved, {held} held"));
    users(ui, desk, |agent| agent.node() == Some(id));
    claims(ui, desk, id.into(), node.claims());
    heading(ui, "Settings");
    rules::node_rows(ui, desk, &desk.names().of(id), &[id], NodeKey::ALL)
}

pub(super) fn store(ui: &mut Ui, desk: &mut Desk<'_>, store: &Store<'_>) {
    let (id, thing) = (store.id(), Thing::from(store.id()));
    let whose = store.faction().map_or("for all".into(), |it| {
        format!("of faction {}", words::short(&desk.names().of_faction(it)))
    });
    let place = desk.world().workplace(id);
    let is_site = place.is_some_and(|it| it.plan().is_some());
    let sort = match place {
        _ if is_site => "building site",
        Some(place) if place.is_workshop() => "workshop",
        _ => "store",
    };
    ui.weak(format!("{sort} {whose} at {}", words::point(store.position())));
    if place.is_none_or(|it| it.footprint().is_none()) {
        entrance(ui, desk, store.position());
    }
    if let Some(place) = &place {
        if !place.is_plain() {
            workplace::state(ui, desk, place);
        }
        workplace::settings(ui, desk, place);
    }
    users(ui, desk, |agent| agent.store() == Some(id));
    claims(ui, desk, thing, store.claims());
    for (item, stock) in store.stocks() {
        let name = desk.names().of_item(item);
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            ui.strong(words::goods(stock.amount, item, desk.run()));
            ui.weak(format!("{} on the way, {} held", stock.reserved, stock.held));
        });
        let share = stock.amount as f32 / stock.capacity.max(1) as f32;
        bar(ui, vec2(ui.available_width(), 9.0), share, ORANGE);
        let settings = [
            ("capacity", "amount", stock.capacity.to_string()),
            ("upkeep", "value", value_text(stock.upkeep.into(), desk.run())),
        ];
        let want = place.map(|it| ("want", "amount", it.want(item).to_string()));
        // A site has them from its plan.
        for (setting, key, text) in settings.into_iter().chain(want).filter(|_| !is_site) {
            let (field, is_whole) = (format!("{setting}.{name}"), key == "amount");
            if let Some(value) =
                row(ui, setting, |ui| fields::scalable(ui, &field, &text, is_whole))
            {
                let command = desk.about(&format!("set-{setting}"), thing);
                desk.give(command.text("item", name).value(key, value));
            }
        }
    }
}

/// For a site on a blocked tile.
fn entrance(ui: &mut Ui, desk: &Desk<'_>, site: Point) {
    let Some(terrain) = desk.world().terrain().filter(|it| !it.is_open(site)) else { return };
    match terrain.entrance(site) {
        Some(at) => {
            ui.label(format!("Its tile is blocked, so it is used from {}.", words::point(at)))
        }
        None => ui.colored_label(ALARM, "No open tile is near it, so nobody can reach it."),
    };
}

/// Those who use it, or are on their way to it.
fn users(ui: &mut Ui, desk: &mut Desk<'_>, is_user: impl FnMut(&Agent<'_>) -> bool) {
    let users: Vec<AgentId> = desk.world().agents().filter(is_user).map(|it| it.id()).collect();
    row(ui, "used by", |ui| {
        if users.is_empty() {
            ui.label("nobody");
        }
        links(ui, desk, &users);
    });
}

fn claims(ui: &mut Ui, desk: &mut Desk<'_>, thing: Thing, claims: Claims) {
    row(ui, "claimed by", |ui| {
        ui.label(if claims.is_empty() { "nobody".into() } else { words::claimants(claims) });
        let (label, verb) = if claims.contains(Issuer::Admin) {
            ("Release", "release")
        } else {
            ("Claim", "claim")
        };
        command_button(ui, desk, label, verb, thing);
    });
}
