//! Every number of the running world's rules, foods, recipes, plans, kinds, buffs and nodes.

use egui::{CollapsingHeader, Ui};
use thorp_core::{
    BuffId, FoodKey, ItemId, KindId, KindKey, NodeId, NodeKey, RuleKey, Stat, Value, WorldKey,
    economy::{Key, PlanId, RecipeId},
    extension::ExtensionKey,
};
use thorp_tools::{Instruction, Run, rule_name};

use super::{
    fields,
    widgets::{heading, row, search_box, wide_row},
};
use crate::{action::Action, desk::Desk, session::BranchNumber, words};

/// More groups of nodes than this are found by the search.
const MOST_GROUPS: usize = 100;

/// The rules of one food, kind or buff, or those of the world.
pub(super) struct Page {
    chapter: &'static str,
    title: String,
    pub(super) keys: Vec<RuleKey>,
}

/// All that `set-rule` can change. Of a buff's stats, those that it leaves alone are left out.
pub(super) fn pages(run: &Run) -> Vec<Page> {
    let (world, names) = (run.world().view(), run.names());
    let page = |chapter, title: &str, mut keys: Vec<RuleKey>| {
        keys.retain(|&key| world.rule(key).is_ok());
        (!keys.is_empty()).then(|| Page { chapter, title: title.into(), keys })
    };
    let foods = ItemId::first(world.items().len()).map(|item| {
        let keys = FoodKey::ALL.iter().map(|&key| RuleKey::Food(item, key));
        page("Foods", names.of_item(item), keys.collect())
    });
    let kinds = KindId::first(world.kinds().len()).map(|kind| {
        let keys = KindKey::ALL.iter().map(|&key| RuleKey::Kind(kind, key));
        page("Kinds", names.of_kind(kind), keys.collect())
    });
    let buffs = BuffId::first(world.buffs().len()).map(|buff| {
        let stats = Stat::ALL.iter().filter(|&&stat| world.buffs()[buff.index()].changes(stat));
        let stats =
            stats.flat_map(|&it| [RuleKey::BuffFlat(buff, it), RuleKey::BuffPercent(buff, it)]);
        let keys =
            [RuleKey::BuffDuration(buff), RuleKey::BuffPriority(buff)].into_iter().chain(stats);
        page("Buffs", names.of_buff(buff), keys.collect())
    });
    let keys = WorldKey::ALL.iter().copied().map(RuleKey::World);
    let of_extensions = ExtensionKey::all().map(RuleKey::Extension);
    let rules = page("World", "rules", keys.chain(of_extensions).collect());
    let (recipes, plans) =
        world.economy().map_or((0, 0), |it| (it.recipes().len(), it.plans().len()));
    let recipes = RecipeId::first(recipes)
        .map(|id| page("Recipes", names.of_recipe(id), vec![Key::RecipeTime(id).into()]));
    let plans = PlanId::first(plans)
        .map(|id| page("Plans", names.of_plan(id), vec![Key::PlanTime(id).into()]));
    foods.chain(recipes).chain(plans).chain(kinds).chain([rules]).chain(buffs).flatten().collect()
}

/// Its name on its page.
fn label(key: RuleKey) -> String {
    words::spaced(&match key {
        RuleKey::World(key) => key.to_string(),
        RuleKey::Kind(_, key) => key.to_string(),
        RuleKey::Food(_, key) => key.to_string(),
        RuleKey::BuffDuration(_) => "duration".into(),
        RuleKey::BuffPriority(_) => "priority".into(),
        RuleKey::BuffFlat(_, stat) => format!("{stat} +"),
        RuleKey::BuffPercent(_, stat) => format!("{stat} %"),
        RuleKey::Extension(ExtensionKey::Economy(Key::RecipeTime(_) | Key::PlanTime(_))) => {
            "time".into()
        }
        RuleKey::Extension(key) => key.to_string(),
        _ => unreachable!("the viewer is released with the core"),
    })
}

#[derive(Default)]
pub(super) struct Rules {
    search: String,
    /// The nodes by the name that they are numbered under.
    groups: Vec<(String, Vec<NodeId>)>,
    /// The branch, and how many commands, edits and nodes it had, when they were grouped.
    grouped_at: Option<(BranchNumber, [usize; 3])>,
}

impl Rules {
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        ui.weak(match desk.branch().is_in_the_past() {
            _ if desk.session.game().is_some() => "In a network game, only the host changes these.",
            true if desk.branch().edits().iter().any(|it| it.moment == desk.branch().now()) => {
                "This tick's edits show after the next step."
            }
            true => "This is the past, so a change starts a branch.",
            false => "A change holds from this tick on.",
        });
        search_box(ui, &mut self.search, "Search the rules", f32::INFINITY);
        let search = Search(self.search.to_lowercase());

        let mut chapter = "";
        for (nth, mut page) in pages(desk.run()).into_iter().enumerate() {
            page.keys
                .retain(|&key| search.finds(|| [page.chapter, &page.title, &label(key)].join(" ")));
            if page.keys.is_empty() {
                continue;
            }
            if std::mem::replace(&mut chapter, page.chapter) != page.chapter {
                heading(ui, page.chapter);
            }
            search.fold(ui, (page.chapter, &page.title), nth == 0, |ui| {
                rule_rows(ui, desk, &page.keys)
            });
        }
        self.nodes(ui, desk, &search);
    }

    fn nodes(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, search: &Search) {
        self.group_nodes(desk);
        let is_found = |name: &str, key| search.finds(|| format!("nodes {name} {key}"));
        let keys = |name: &str| -> Vec<NodeKey> {
            let keys = NodeKey::ALL.iter().copied();
            keys.filter(|&key| key != NodeKey::Amount && is_found(name, key)).collect()
        };
        let found = self.groups.iter().map(|(name, nodes)| (name, nodes, keys(name)));
        for (nth, (name, nodes, keys)) in found.filter(|it| !it.2.is_empty()).enumerate() {
            match nth {
                0 => heading(ui, "Nodes"),
                MOST_GROUPS => return drop(ui.weak("The search finds the rest.")),
                _ => {}
            }
            search.fold(ui, ("Nodes", name), false, |ui| node_rows(ui, desk, name, nodes, &keys));
        }
    }

    /// Only a command removes a node.
    fn group_nodes(&mut self, desk: &Desk<'_>) {
        let branch = desk.branch();
        let commands = branch.journal.commands.partition_point(|it| it.moment < branch.now());
        let now =
            Some((branch.number, [commands, branch.edits().len(), desk.world().nodes().count()]));
        if std::mem::replace(&mut self.grouped_at, now) == now {
            return;
        }
        self.groups.clear();
        for node in desk.world().nodes().map(|node| node.id()) {
            let name = desk.names().of(node);
            match self.groups.last_mut() {
                Some((group, nodes)) if group == words::group_of(&name).0 => nodes.push(node),
                _ => self.groups.push((words::group_of(&name).0.into(), vec![node])),
            }
        }
    }
}

/// What the user has typed, in lower case.
struct Search(String);

impl Search {
    fn finds(&self, text: impl FnOnce() -> String) -> bool {
        self.0.trim().is_empty() || {
            let text = words::spaced(&text().to_lowercase());
            words::spaced(&self.0).split_whitespace().all(|word| text.contains(word))
        }
    }

    /// Rows under a title that folds it away, unless the user is searching.
    fn fold(&self, ui: &mut Ui, id: (&str, &str), is_open: bool, rows: impl FnOnce(&mut Ui)) {
        let is_searching = !self.0.trim().is_empty();
        CollapsingHeader::new(words::short(id.1))
            .id_salt((id, is_searching))
            .default_open(is_open || is_searching)
            .show(ui, rows);
    }
}

fn rule_rows(ui: &mut Ui, desk: &mut Desk<'_>, keys: &[RuleKey]) {
    let mut set = |ui: &mut Ui, key: RuleKey| {
        let (name, value) =
            (rule_name(key, desk.names()), desk.world().rule(key).unwrap_or(Value::None));
        if let Some(value) = fields::value(ui, &name, key.domain(), value, desk.run()) {
            desk.give(Instruction::new("set-rule").text("rule", &name).value("value", value));
        }
    };
    keys.iter().for_each(|&key| wide_row(ui, &label(key), |ui| set(ui, key)));
    if let Some(&RuleKey::BuffDuration(buff)) = keys.first() {
        CollapsingHeader::new("other stats").show_unindented(ui, |ui| {
            let all = Stat::ALL.iter().map(|&stat| RuleKey::BuffPercent(buff, stat));
            let all = all.chain(Stat::ALL.iter().map(|&stat| RuleKey::BuffFlat(buff, stat)));
            all.filter(|key| !keys.contains(key))
                .for_each(|key| wide_row(ui, &label(key), |ui| set(ui, key)));
        });
    }
}

/// They show the first node's values, and set those of all.
pub(super) fn node_rows(
    ui: &mut Ui,
    desk: &mut Desk<'_>,
    name: &str,
    nodes: &[NodeId],
    keys: &[NodeKey],
) {
    let world = desk.world();
    let Some(first) = nodes.iter().find_map(|&node| world.node(node)) else { return };
    for &key in keys {
        let (field, value) = (format!("{name}.{key}"), first.spec().get(key));
        let edited =
            row(ui, key.name(), |ui| fields::value(ui, &field, key.domain(), value, desk.run()));
        if let Some(value) = edited {
            let set = |&node: &NodeId| {
                desk.about("set-node", node.into()).text("key", key.name()).value("value", &value)
            };
            let nodes = nodes.iter().filter(|&&node| world.node(node).is_some());
            desk.ask(Action::Give(nodes.map(set).collect()));
        }
    }
}
